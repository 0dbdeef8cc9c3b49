//! After any sequence of seeks, a timeline shows each step as a simulation that went there directly does.

use proptest::collection::vec;
use proptest::prelude::*;
use tenure::scenario::Scenario;
use tenure::simulation::{Milestone, SeekTarget, Simulation, StopCondition, Timeline};

use crate::advance_to;
use crate::common::{create_proptest_config, parse_link_scenario};
use crate::strategies::{add_events, generate_scenario, generate_small_parameters};

/// The budget of one slice of a seek.
const SEEK_BUDGET: u64 = 40_000;

pub fn create_timeline(scenario: &Scenario) -> Timeline {
    let population = scenario.graph.clone().into_population().unwrap();
    Timeline::new(&scenario.settings.to_simulation_config(&population).unwrap()).unwrap()
}

/// Completes a seek to `target`, and returns the step that it ends at.
pub fn seek_to(timeline: &mut Timeline, target: SeekTarget) -> u128 {
    timeline.start_seek(Some(target));
    while timeline.continue_seek(SEEK_BUDGET) {}
    timeline.simulation.step()
}

/// Simulates `scenario` up to `step` without a timeline. Like a seek, it keeps the last interaction.
fn simulate_directly(scenario: &Scenario, step: u128) -> Simulation {
    let mut simulation = scenario.create_run().unwrap();
    if step > 0 {
        advance_to(&mut simulation, step - 1);
        simulation.step_once();
    }
    simulation
}

fn assert_matches_direct_simulation(actual: &Simulation, scenario: &Scenario) {
    let context = format!("at {} of {}", actual.step(), scenario.to_json());
    let expected = simulate_directly(scenario, actual.step());
    assert_eq!(actual.compute_digest(), expected.compute_digest(), "{context}");
    assert_eq!(actual.terms(), expected.terms(), "{context}");
    assert_eq!(actual.engine().leader_status(), expected.engine().leader_status(), "{context}");
    assert_eq!(actual.last_interaction(), expected.last_interaction(), "{context}");
    assert_eq!(actual.recovery(), expected.recovery(), "{context}");

    // The record extends to the furthest step.
    let furthest = simulate_directly(scenario, actual.furthest_step());
    assert!(actual.log().eq(furthest.log()), "{context}");
    assert!(actual.finished_terms() == furthest.finished_terms(), "{context}");
    let buckets = actual.downsample_history(u32::MAX, true);
    assert!(buckets.windows(2).all(|pair| pair[0].end == pair[1].start), "{context}");
    assert_eq!(buckets[buckets.len() - 1].end, actual.furthest_step() as f64, "{context}");
    let max_length = buckets.iter().map(|bucket| bucket.max_finished_term).fold(0.0, f64::max);
    assert_eq!(max_length, furthest.terms().max_length as f64, "{context}");
}

proptest! {
    #![proptest_config(create_proptest_config(60))]

    #[test]
    fn seeks_in_any_order_reach_the_same_states(
        scenario in add_events(generate_scenario(12, generate_small_parameters()), 300_000),
        steps in vec(0..400_000u128, 5),
    ) {
        let mut timeline = create_timeline(&scenario);
        for step in steps.into_iter().chain([0]) {
            prop_assert_eq!(seek_to(&mut timeline, SeekTarget::Step(step)), step);
            assert_matches_direct_simulation(&timeline.simulation, &scenario);
        }
    }

    #[test]
    fn events_can_be_added_and_removed_at_any_step(
        scenario in add_events(generate_scenario(12, generate_small_parameters()), 300_000),
        step in 0..400_000u128,
    ) {
        let mut timeline = create_timeline(&scenario);
        seek_to(&mut timeline, SeekTarget::Step(350_000));
        seek_to(&mut timeline, SeekTarget::Step(step));
        let event_count = scenario.settings.events.len();
        for kept_count in [event_count / 2, 0, event_count] {
            let mut edited = scenario.clone();
            edited.settings.events.truncate(kept_count);
            timeline.set_events(edited.settings.events.clone());
            while timeline.continue_seek(SEEK_BUDGET) {}
            prop_assert_eq!(timeline.simulation.step(), step);
            assert_matches_direct_simulation(&timeline.simulation, &edited);
        }
    }
}

#[test]
fn searches_find_the_same_steps_as_single_stepping() {
    let scenario = parse_link_scenario(
        "protocol=random&graph=ring:8&tmax=15&tvirus=30&tshld=400&inverse_p=30000&start=safe",
    );
    let milestones =
        [Milestone::Timeout, Milestone::VirusReleased, Milestone::TermEnded, Milestone::Convergence];
    let mut steps_by_milestone = milestones.map(|_| Vec::new());
    let mut simulation = scenario.create_run().unwrap();
    while simulation.step() < 3_000_000 {
        let previous_term_count = simulation.terms().finished_count;
        let was_safe = simulation.engine().leader_status().is_safe;
        simulation.step_once();
        // Line 5 of P_RD is a timeout, and line 11 releases a virus.
        let lines = simulation.last_interaction().unwrap().lines;
        let has_term_ended = simulation.terms().finished_count > previous_term_count;
        let has_converged = simulation.engine().leader_status().is_safe && !was_safe;
        let occurrences = [lines.contains(5), lines.contains(11), has_term_ended, has_converged];
        for (steps, has_occurred) in steps_by_milestone.iter_mut().zip(occurrences) {
            if has_occurred && steps.len() < 8 {
                steps.push(simulation.step());
            }
        }
    }
    for (milestone, steps) in milestones.into_iter().zip(steps_by_milestone) {
        assert!(steps.len() >= 3, "{milestone:?}");
        let mut timeline = create_timeline(&scenario);
        for &step in &steps {
            assert_eq!(seek_to(&mut timeline, SeekTarget::Next(milestone)), step);
        }
        for &step in steps.iter().rev().skip(1) {
            assert_eq!(seek_to(&mut timeline, SeekTarget::Previous(milestone)), step);
            assert_eq!(timeline.failed_search(), None);
        }
        assert_eq!(seek_to(&mut timeline, SeekTarget::Previous(milestone)), steps[0]);
        assert_eq!(timeline.failed_search(), Some(SeekTarget::Previous(milestone)));
    }
}

#[test]
fn failed_search_returns_to_its_origin_and_discards_its_history() {
    let mut timeline = create_timeline(&parse_link_scenario("graph=ring:12"));
    seek_to(&mut timeline, SeekTarget::Step(500));
    assert_eq!(seek_to(&mut timeline, SeekTarget::Next(Milestone::TermEnded)), 500);
    assert_eq!(timeline.simulation.furthest_step(), 500);
    assert_eq!(timeline.failed_search(), Some(SeekTarget::Next(Milestone::TermEnded)));
    assert!(!timeline.simulation.is_mostly_skipped());
    seek_to(&mut timeline, SeekTarget::Step(1_000_000_000));
    assert!(timeline.simulation.is_mostly_skipped());
}

#[test]
fn failed_search_keeps_the_steps_that_were_reached_before_it() {
    let scenario = parse_link_scenario("graph=ring:12");
    for furthest_step in [501, 700_000, 10u128.pow(20)] {
        for target in [SeekTarget::Next(Milestone::TermEnded), SeekTarget::Previous(Milestone::Timeout)] {
            let mut timeline = create_timeline(&scenario);
            seek_to(&mut timeline, SeekTarget::Step(furthest_step));
            seek_to(&mut timeline, SeekTarget::Step(500));
            assert_eq!(seek_to(&mut timeline, target), 500);
            assert_eq!(timeline.failed_search(), Some(target));
            assert_eq!(timeline.simulation.furthest_step(), furthest_step);
            assert_matches_direct_simulation(&timeline.simulation, &scenario);
        }
    }
}

#[test]
fn seek_replays_a_small_fraction_of_a_long_simulation() {
    let mut timeline = create_timeline(&parse_link_scenario("graph=ring:12&tmax=30"));
    timeline.simulation.set_skipping(false);
    while timeline.simulation.advance(StopCondition::at_step(120_000_000), 50_000).is_none() {
        timeline.save_checkpoint_if_due();
    }
    for step in [119_999_999, 3, 60_000_001, 99_000_000] {
        let previous_work = timeline.simulation.work();
        seek_to(&mut timeline, SeekTarget::Step(step));
        assert!(timeline.simulation.work() - previous_work < 120_000_000 / 200, "{step}");
    }
}
