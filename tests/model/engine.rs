//! Compares the built-in engine with the naive one, state for state.

use proptest::collection::vec;
use proptest::prelude::*;
use tenure::scenario::Scenario;
use tenure::simulation::{HistoryBucket, Milestone, Phase, Simulation, StopCondition, StopReason};

use crate::advance_to;
use crate::common::{collect_states, create_proptest_config};
use crate::naive_engine::{Snapshot, simulate_naively};
use crate::strategies::{generate_scenario, generate_small_parameters};
use tenure::statistics::Bounds;

const STEP_COUNT: u128 = 2500;
/// The index of `timer` and of `timerL` among an agent's values.
const TIMER_INDEX: usize = 1;

fn take_snapshot(simulation: &Simulation) -> Snapshot {
    let status = simulation.engine().leader_status();
    Snapshot {
        states: collect_states(simulation),
        leader_count: status.leader_count,
        phase: status.phase(),
        terms: *simulation.terms(),
    }
}

/// Returns the snapshots of the steps that `bucket` covers.
fn select_snapshots<'a>(snapshots: &'a [Snapshot], bucket: &HistoryBucket) -> &'a [Snapshot] {
    &snapshots[bucket.start as usize..=bucket.end as usize]
}

/// Returns the minimum and the maximum of the number of leaders.
fn find_leader_count_range(snapshots: &[Snapshot]) -> Bounds<u32> {
    let counts = snapshots.iter().map(|snapshot| snapshot.leader_count);
    Bounds { lower: counts.clone().min().unwrap(), upper: counts.max().unwrap() }
}

proptest! {
    #![proptest_config(create_proptest_config(600))]

    #[test]
    fn every_step_matches_the_naive_engine(scenario in generate_scenario(9, generate_small_parameters()), uses_step_once in any::<bool>()) {
        let mut simulation = scenario.create_run().unwrap();
        for expected in simulate_naively(&scenario, 400) {
            let step = simulation.step();
            prop_assert_eq!(take_snapshot(&simulation), expected, "step {}", step);
            if uses_step_once {
                simulation.step_once();
            } else {
                advance_to(&mut simulation, step + 1);
            }
        }
    }

    #[test]
    fn result_is_independent_of_slice_lengths_and_budgets(
        scenario in generate_scenario(40, generate_small_parameters()),
        slices in vec((0..1500u128, 1..2000u64), 0..6),
    ) {
        let expected = simulate_naively(&scenario, STEP_COUNT);
        let mut simulation = scenario.create_run().unwrap();
        for (length, budget) in slices {
            simulation.advance(StopCondition::at_step((simulation.step() + length).min(STEP_COUNT)), budget);
            prop_assert_eq!(&take_snapshot(&simulation), &expected[simulation.step() as usize]);
        }
        advance_to(&mut simulation, STEP_COUNT);
        prop_assert_eq!(&take_snapshot(&simulation), &expected[STEP_COUNT as usize]);
    }

    #[test]
    fn simulation_stops_at_the_exact_step_of_a_milestone(scenario in generate_scenario(9, generate_small_parameters())) {
        let expected = simulate_naively(&scenario, STEP_COUNT);
        let safe_step = expected.iter().position(|snapshot| snapshot.phase == Phase::Safe);
        let safe_term_end = expected
            .iter()
            .position(|snapshot| snapshot.terms.last_finished.is_some_and(|last| last.term.safe_step.is_some()));
        for (milestone, expected_step) in [(Milestone::Safe, safe_step), (Milestone::SafeTermEnded, safe_term_end)] {
            let mut simulation = scenario.create_run().unwrap();
            let reason = simulation.advance(StopCondition { step: STEP_COUNT, milestone: Some(milestone) }, u64::MAX);
            let expected_reason = if expected_step.is_some() { StopReason::Milestone(milestone) } else { StopReason::Step };
            prop_assert_eq!(reason, Some(expected_reason));
            prop_assert_eq!(simulation.step(), expected_step.map_or(STEP_COUNT, |step| step as u128));
        }
    }

    #[test]
    fn history_keeps_every_extreme(
        scenario in generate_scenario(40, generate_small_parameters()),
        column_count in 1..60u32,
        is_logarithmic in any::<bool>(),
    ) {
        let expected = simulate_naively(&scenario, STEP_COUNT);
        let mut simulation = scenario.create_run().unwrap();
        simulation.set_skipping(false);
        advance_to(&mut simulation, STEP_COUNT);
        let buckets = simulation.downsample_history(column_count, is_logarithmic);
        prop_assert!(buckets.len() <= column_count as usize + 2);
        prop_assert_eq!(buckets[0].start, 0.0);
        prop_assert_eq!(buckets[buckets.len() - 1].end, STEP_COUNT as f64);
        for bucket in buckets {
            let snapshots = select_snapshots(&expected, &bucket);
            prop_assert_eq!(bucket.leader_count_range, find_leader_count_range(snapshots));
            let timers = snapshots.iter().flat_map(|snapshot| &snapshot.states).map(|values| values[TIMER_INDEX]);
            prop_assert_eq!(bucket.min_timer, timers.min().unwrap() as f64);
            let term_ends = snapshots.windows(2).filter(|pair| pair[0].terms.finished_count < pair[1].terms.finished_count);
            let max_length = term_ends.map(|pair| pair[1].terms.last_finished.unwrap().length).max();
            prop_assert_eq!(bucket.max_finished_term, max_length.unwrap_or(0) as f64);
        }
    }
}

/// A tiny tmax selects the loops that are not guarded. The second set of identifiers needs 64 bits.
#[test]
fn tiny_tmax_matches_the_naive_engine_over_many_batches() {
    for ids in ["[4,0,2,9,1,3,8]", "[-1000000000000000000,5,2,1000000000000000000,1,3,8]"] {
        for (tmax, start) in [(1, "safe"), (3, "random"), (5, "false-id"), (7, "no-leader")] {
            let graph =
                format!(r#"{{"nodes":7,"edges":[[0,1],[1,2],[2,3],[3,4],[4,5],[5,6],[2,5]],"ids":{ids}}}"#);
            let json = format!(r#"{{"graph":{graph},"parameters":{{"tmax":{tmax}}},"start":"{start}"}}"#);
            let scenario = Scenario::from_json(json.as_bytes(), None).unwrap();
            let expected = simulate_naively(&scenario, 200_000);
            let mut simulation = scenario.create_run().unwrap();
            for step in [70_001, 200_000] {
                advance_to(&mut simulation, step);
                assert_eq!(take_snapshot(&simulation), expected[step as usize], "{json}");
            }
            for bucket in simulation.downsample_history(1_000_000, false) {
                assert_eq!(
                    bucket.leader_count_range,
                    find_leader_count_range(select_snapshots(&expected, &bucket)),
                    "{json}"
                );
            }
        }
    }
}
