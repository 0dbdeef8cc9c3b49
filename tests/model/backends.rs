//! Compares compiled code and the timer loop with the interpreter, on P_ID and P_RD with faults, state for state.

use proptest::prelude::*;
use tenure::scenario::Scenario;
use tenure::simulation::{ExecutionMode, Milestone, SeekTarget, Simulation, StopCondition};

use crate::advance_to;
use crate::common::{collect_states, create_proptest_config, parse_link_scenario};
use crate::strategies::{add_many_events, generate_scenario};
use crate::timeline::{create_timeline, seek_to};

/// Yields tmax, tvirus, tshld and 1/p. Most are small, and a few exceed 32 bits. All fit a compiled variable.
fn generate_parameters() -> impl Strategy<Value = [u128; 4]> {
    let generate_value =
        |min: u128| prop_oneof![8 => min..8, 8 => 8..40u128, 1 => (1u128 << 31) - 2..1 << 33];
    [1, 0, 0, 1].map(generate_value)
}

/// Returns the run of `scenario` in `mode`, without skipping.
fn start_in_mode(scenario: &Scenario, mode: ExecutionMode) -> Simulation {
    let mut simulation = scenario.create_run().unwrap();
    simulation.set_skipping(false);
    simulation.set_execution_mode(mode);
    simulation
}

/// Returns everything that the page displays about the current step.
fn observe_state(simulation: &Simulation) -> impl PartialEq + std::fmt::Debug + use<> {
    let engine = simulation.engine();
    (
        collect_states(simulation),
        simulation.compute_digest(),
        engine.leader_status(),
        *simulation.terms(),
        simulation.recovery(),
        engine.compute_styles(None),
    )
}

proptest! {
    #![proptest_config(create_proptest_config(150))]

    #[test]
    fn single_steps_reach_the_same_states(
        scenario in add_many_events(generate_scenario(9, generate_parameters()), 300),
    ) {
        let mut interpreted = start_in_mode(&scenario, ExecutionMode::Interpreted);
        let mut compiled = start_in_mode(&scenario, ExecutionMode::Compiled);
        for _ in 0..300 {
            prop_assert_eq!(observe_state(&compiled), observe_state(&interpreted), "step {}", compiled.step());
            interpreted.step_once();
            compiled.step_once();
            prop_assert_eq!(compiled.last_interaction(), interpreted.last_interaction());
        }
    }

    #[test]
    fn batches_reach_the_same_states_terms_log_and_history(
        scenario in add_many_events(generate_scenario(40, generate_parameters()), 4000),
        slices in proptest::collection::vec((0..3000u128, 1..4000u64), 0..6),
        mode in prop_oneof![Just(ExecutionMode::Compiled), Just(ExecutionMode::Automatic)],
    ) {
        let mut interpreted = start_in_mode(&scenario, ExecutionMode::Interpreted);
        let mut compiled = start_in_mode(&scenario, mode);
        for (length, budget) in slices {
            compiled.advance(StopCondition::at_step(compiled.step() + length), budget);
            advance_to(&mut interpreted, compiled.step());
            prop_assert_eq!(observe_state(&compiled), observe_state(&interpreted), "step {}", compiled.step());
        }
        advance_to(&mut interpreted, 20_000);
        advance_to(&mut compiled, 20_000);
        prop_assert_eq!(observe_state(&compiled), observe_state(&interpreted));
        prop_assert!(compiled.log().eq(interpreted.log()));
        prop_assert_eq!(compiled.downsample_history(50, false), interpreted.downsample_history(50, false));
    }
}

#[test]
fn both_backends_stop_at_the_same_milestones_and_lose_no_coin_success() {
    let scenario = parse_link_scenario("protocol=random&graph=directed-ring:5&tmax=9&tshld=6&inverse_p=20");
    let mut interpreted = start_in_mode(&scenario, ExecutionMode::Interpreted);
    let mut compiled = start_in_mode(&scenario, ExecutionMode::Compiled);
    let milestones =
        [Milestone::StatusChanged, Milestone::Timeout, Milestone::VirusReleased, Milestone::Convergence];
    for milestone in milestones.into_iter().cycle().take(2000) {
        for simulation in [&mut interpreted, &mut compiled] {
            assert!(simulation.advance(StopCondition::at_milestone(milestone), 1_000_000).is_some());
        }
        assert_eq!(compiled.step(), interpreted.step(), "{milestone:?}");
        assert_eq!(observe_state(&compiled), observe_state(&interpreted));
    }
}

/// These have too many agents for a loop to sum the leaders' addresses afterwards.
#[test]
fn large_populations_with_many_terms_have_the_same_terms_log_and_history() {
    for link in [
        "graph=complete:150&tmax=9",
        "protocol=random&graph=star:1500&tmax=60&tshld=3&inverse_p=9",
        "protocol=timer&graph=complete:130&s=10",
        "protocol=ranking&graph=complete:130&states=129&start=random",
    ] {
        let scenario = parse_link_scenario(link);
        let [interpreted, compiled] = [ExecutionMode::Interpreted, ExecutionMode::Compiled].map(|mode| {
            let mut simulation = start_in_mode(&scenario, mode);
            advance_to(&mut simulation, 300_000);
            simulation
        });
        assert!(compiled.terms().finished_count > 1, "{link}");
        assert_eq!(observe_state(&compiled), observe_state(&interpreted), "{link}");
        assert_eq!(compiled.finished_terms(), interpreted.finished_terms(), "{link}");
        assert!(compiled.log().eq(interpreted.log()), "{link}");
        assert_eq!(
            compiled.downsample_history(50, false),
            interpreted.downsample_history(50, false),
            "{link}"
        );
    }
}

#[test]
fn backward_seek_restores_the_earlier_states() {
    for link in [
        "graph=ring:12&tmax=9",
        "graph=ring:12&tmax=19",
        "protocol=random&graph=directed-ring:9&tmax=12&tshld=30&inverse_p=20",
    ] {
        let scenario = parse_link_scenario(link);
        let mut timeline = create_timeline(&scenario);
        for step in [900_000, 17, 654_321, 0, 250_000] {
            seek_to(&mut timeline, SeekTarget::Step(step));
            let mut expected = start_in_mode(&scenario, ExecutionMode::Compiled);
            advance_to(&mut expected, step);
            assert_eq!(observe_state(&timeline.simulation), observe_state(&expected), "{link} at {step}");
        }
    }
}
