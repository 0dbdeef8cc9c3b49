//! A simulation with skipping reaches exactly the same states as one without.

use proptest::prelude::*;
use serde_json::json;
use tenure::limits::MAX_COUNT;
use tenure::scenario::Scenario;
use tenure::simulation::{Milestone, Phase, Simulation, StopCondition};

use crate::common::{collect_states, create_proptest_config, parse_json_scenario, parse_link_scenario};
use crate::strategies::{add_events, generate_scenario};
use crate::{advance_to, start_simulation};

/// Simulates `scenario` with and without skipping, compares the two at each of `stops`, and returns the former.
pub fn compare_skipping(scenario: &Scenario, stops: &[u128], budget: u64) -> Simulation {
    let mut skipping = scenario.create_run().unwrap();
    let mut unskipped = scenario.create_run().unwrap();
    unskipped.set_skipping(false);
    for &stop in stops {
        while skipping.advance(StopCondition::at_step(stop), budget).is_none() {}
        advance_to(&mut unskipped, stop);
        assert_eq!(skipping.step(), stop);
        assert_eq!(
            collect_states(&skipping),
            collect_states(&unskipped),
            "at {stop} of {}",
            scenario.to_json()
        );
        assert_eq!(skipping.terms(), unskipped.terms(), "at {stop} of {}", scenario.to_json());
        assert_eq!(skipping.engine().leader_status(), unskipped.engine().leader_status());
    }
    assert_eq!(unskipped.skipped_steps(), 0);
    skipping
}

#[test]
fn random_scenarios_end_in_the_same_state() {
    let parameters = [20..1500u128, 0..300, 0..20_000, 200..200_000];
    let inputs = (generate_scenario(14, parameters), 1..300_000u128, 50..100_000u64);
    let long_skip_count = std::cell::Cell::new(0);
    proptest!(create_proptest_config(400), |((scenario, stop, budget) in inputs)| {
        let simulation = compare_skipping(&scenario, &[stop, 300_000], budget);
        long_skip_count.set(long_skip_count.get() + u32::from(simulation.skipped_steps() > 100_000));
    });
    assert!(long_skip_count.get() > 150, "only {} runs skipped over 100,000 steps", long_skip_count.get());
}

#[test]
fn faults_and_crashes_are_not_skipped_over() {
    let scenarios = add_events(generate_scenario(10, [60..400u128, 0..100, 0..2000, 2000..200_000]), 200_000);
    let skipped_after_crash = std::cell::Cell::new(0);
    proptest!(create_proptest_config(300), |(scenario in scenarios)| {
        let simulation = compare_skipping(&scenario, &[100_000, 600_000], 30_000);
        let has_skipped_after_crash = simulation.skipped_steps() > 300_000 && !simulation.engine().crashed_agents().is_empty();
        skipped_after_crash.set(skipped_after_crash.get() + u32::from(has_skipped_after_crash));
    });
    assert!(skipped_after_crash.get() > 20, "only {}", skipped_after_crash.get());
}

#[test]
fn steps_are_skipped_only_where_the_timeout_bound_holds() {
    for protocol in ["id", "random&inverse_p=1e5&tshld=300"] {
        let count_skipped_steps = |tmax| {
            let scenario =
                parse_link_scenario(&format!("protocol={protocol}&graph=ring:6&start=safe&tmax={tmax}"));
            compare_skipping(&scenario, &[1_000_000], u64::MAX).skipped_steps()
        };
        let skipped_counts: Vec<u128> = (12..=90).step_by(2).map(count_skipped_steps).collect();
        // At tmax = 40 the bound on a timeout is about 10^-9 a step, which is far above the allowance.
        assert!(skipped_counts[..=14].iter().all(|&skipped| skipped == 0), "{skipped_counts:?}");
        assert!(
            skipped_counts.iter().any(|skipped| (1..500_000).contains(skipped)),
            "no tmax has a horizon within the simulation: {skipped_counts:?}"
        );
        assert!(skipped_counts[skipped_counts.len() - 1] > 900_000, "{skipped_counts:?}");
    }
}

#[test]
fn tiny_tmax_is_skipped_once_no_two_followers_are_adjacent() {
    let link = "protocol=random&inverse_p=1e5&tshld=300&graph=ring:6&start=safe&tmax=10";
    let simulation = compare_skipping(&parse_link_scenario(link), &[1_000_000], u64::MAX);
    assert_eq!(simulation.list_leaders(), [0, 2, 4]);
    assert!(simulation.skipped_steps() > 500_000);
}

#[test]
fn skip_does_not_end_before_every_shield_expires() {
    let create_state = |alive, shield| json!({"alive": alive, "timerL": 400, "timerV": 0, "timerS": shield});
    let scenario = parse_json_scenario(&json!({
        "protocol": "random", "graph": "path:4",
        "parameters": {"tmax": 400, "tshld": 50_000, "inverse_p": "1e12"},
        "start": [create_state(true, 20_000), create_state(false, 0), create_state(false, 7), create_state(false, 50_000)],
    }));
    // The last agent initiates one step in six, so its shield lasts about 300,000.
    for stop in [50_000, 290_000, 299_000, 301_000, 305_000] {
        assert!(compare_skipping(&scenario, &[stop], u64::MAX).skipped_steps() < 200_000, "{stop}");
    }
    assert!(compare_skipping(&scenario, &[330_000], u64::MAX).skipped_steps() > 300_000);
}

#[test]
fn leaders_that_only_respond_still_release_viruses() {
    for seed in 1..=20 {
        let create_state = |alive| json!({"alive": alive, "timerL": 300, "timerV": 0, "timerS": 0});
        let scenario = parse_json_scenario(&json!({
            "protocol": "random", "seed": seed,
            "graph": {"nodes": 4, "edges": [[1, 0], [1, 2], [3, 2]], "directed": true},
            "parameters": {"tmax": 300, "tvirus": 40, "tshld": 200, "inverse_p": 40_000},
            "start": [create_state(true), create_state(false), create_state(true), create_state(false)],
        }));
        let simulation = compare_skipping(&scenario, &[1_000_000], 10_000);
        assert!(simulation.skipped_steps() > 800_000);
        assert_eq!(simulation.engine().leader_status().phase(), Phase::Safe);
    }
}

#[test]
fn quiet_unsafe_configuration_converges_at_the_exact_step() {
    for seed in 1..=20 {
        let start: Vec<_> =
            (0..30).map(|agent| json!({"lid": 0, "timer": if agent == 0 { 4000 } else { 1500 }})).collect();
        let scenario = parse_json_scenario(
            &json!({"graph": "path:30", "parameters": {"tmax": 4000}, "start": start, "seed": seed}),
        );
        assert_eq!(scenario.create_run().unwrap().engine().leader_status().phase(), Phase::OneLeader);
        let simulation = compare_skipping(&scenario, &[200_000], u64::MAX);
        assert!(simulation.terms().convergence_step > Some(100) && simulation.skipped_steps() > 150_000);
    }
}

#[test]
fn default_parameters_skip_to_the_exact_state() {
    for link in [
        "protocol=random&graph=ring:12&start=random",
        "protocol=random&graph=directed-ring:10",
        "graph=grid:9x9",
    ] {
        assert!(
            compare_skipping(&parse_link_scenario(link), &[30_000_000], u64::MAX).skipped_steps()
                > 25_000_000,
            "{link}"
        );
    }
}

#[test]
fn reconstruction_on_a_long_path_uses_a_nearly_minimal_window() {
    for seed in 1..=3 {
        let scenario = parse_link_scenario(&format!("graph=path:1100&start=safe&seed={seed}"));
        let simulation = compare_skipping(&scenario, &[15_000_000], u64::MAX);
        // About 1.8·n² steps determine the far end's timer, at a work of 2 each. Doubling the window takes over 6.5·n².
        assert!(
            simulation.skipped_steps() == 15_000_000 && simulation.work() < 6 * 1100 * 1100,
            "{}",
            simulation.work()
        );
    }
}

#[test]
fn p_rd_on_a_ring_of_a_thousand_converges_with_little_work() {
    for start in ["all-leaders", "no-leader", "safe", "random"] {
        let mut simulation = start_simulation(&format!("protocol=random&graph=ring:1000&start={start}"));
        assert!(
            simulation.advance(StopCondition::at_milestone(Milestone::Safe), 150_000_000).is_some(),
            "{start}"
        );
        assert_eq!(simulation.engine().leader_status().phase(), Phase::Safe);
    }
}

#[test]
fn simulation_stops_at_the_maximum_step() {
    for link in [
        "graph=ring:100&start=safe",
        "graph=star:5&tmax=2",
        "protocol=random&graph=ring:9&tmax=999&inverse_p=1e35",
    ] {
        let mut simulation = start_simulation(link);
        assert!(simulation.advance(StopCondition::at_step(u128::MAX), 10_000_000).is_some(), "{link}");
        simulation.step_once();
        assert_eq!(simulation.step(), MAX_COUNT);
        assert!(simulation.downsample_history(200, true).iter().any(|bucket| bucket.is_mostly_skipped()));
    }
}

/// The virus lasts about 15,000 steps. A proof that narrowly fails at its end must not delay the next one for long.
#[test]
fn skipping_resumes_soon_after_a_virus_has_expired() {
    for seed in 1..=8 {
        let link = format!("protocol=random&graph=ring:32&start=random&seed={seed}");
        let mut simulation = parse_link_scenario(&link).create_run().unwrap();
        simulation.advance(StopCondition::at_milestone(Milestone::Safe), u64::MAX);
        let executed_count = simulation.step() - simulation.skipped_steps();
        assert!(executed_count < 25_000, "seed {seed} executed {executed_count} steps");
    }
}
