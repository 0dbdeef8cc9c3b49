//! The measures `first:` and `final:`, and the options of `tenure run` that report plots and predicates.

use std::fs;

use serde_json::json;
use tenure::experiment::{Experiment, Fields, Summary};
use tenure::protocol::ProtocolKind;
use tenure::scenario::Link;

use crate::command_line::{assert_refused, prepare_path, run_json, run_text};
use crate::common::unwrap_scenario;
use crate::statistics::measure_coverage;
use crate::{parse_experiment, run_trials};

const RUMOUR: &str = "variable told in 0..1\npredicate everyone when all(told)\nplot \"share\" = count(told) / n\n\
                      plot \"=lead, é\" = count(told) - count(not told)\nplot \"end\" = 1 / count(not told)\n\
                      interaction\nif x.told then y.told <- 1\nstart one: told <- id = 0\n";
const NODE_COUNT: usize = 6;

fn create_experiment(keys: &str) -> Experiment {
    let protocol = ProtocolKind::from_source(RUMOUR).unwrap();
    let link = Link::parse_with_protocol(&format!("graph=complete:{NODE_COUNT}&{keys}"), Some(protocol));
    let fields: Fields = link.view.experiment.clone();
    Experiment::new(unwrap_scenario(link), &fields).unwrap()
}

/// Writes the text to the file `name`, and returns the arguments that run it on a complete graph.
fn prepare_scenario(name: &str) -> String {
    fs::write(prepare_path(name), RUMOUR).unwrap();
    format!("graph=complete:{NODE_COUNT} --protocol {name}")
}

/// Returns the probability that a step adds to `told_count`.
fn compute_growth_probability(told_count: usize) -> f64 {
    (told_count * (NODE_COUNT - told_count)) as f64 / (NODE_COUNT * (NODE_COUNT - 1)) as f64
}

/// Returns the exact probability of each number of told agents after `step_count` steps.
fn compute_distribution(step_count: u32) -> [f64; NODE_COUNT + 1] {
    let mut distribution = [0.0; NODE_COUNT + 1];
    distribution[1] = 1.0;
    for _ in 0..step_count {
        for told_count in (1..NODE_COUNT).rev() {
            let flow = distribution[told_count] * compute_growth_probability(told_count);
            distribution[told_count] -= flow;
            distribution[told_count + 1] += flow;
        }
    }
    distribution
}

#[test]
fn first_step_of_a_predicate_has_its_exact_mean() {
    let experiment = create_experiment("measure=first:everyone&trials=20000");
    let expected: f64 = (1..NODE_COUNT).map(|count| 1.0 / compute_growth_probability(count)).sum();
    let interval = Summary::from_slice(&experiment.measure, &run_trials(&experiment, 0)).interval.unwrap();
    assert!(interval.contains(expected) && interval.upper - interval.lower < 0.02 * expected, "{interval:?}");
}

#[test]
fn interval_of_a_probability_covers_it_near_zero_and_one() {
    for step_count in [5, 20, 70] {
        let experiment =
            create_experiment(&format!("measure=final:everyone&max-steps={step_count}&trials=10000"));
        let outcomes = run_trials(&experiment, 0);
        let expected = compute_distribution(step_count)[NODE_COUNT];
        for trial_count in [5, 50] {
            let coverage = measure_coverage(&experiment.measure, &outcomes, trial_count, expected);
            assert!(coverage > 0.94, "{expected} is covered by {coverage} with {trial_count} trials");
        }
        let interval = Summary::from_slice(&experiment.measure, &outcomes).interval.unwrap();
        assert!(interval.contains(expected) && interval.upper - interval.lower < 0.021, "{interval:?}");
    }
}

#[test]
fn interval_of_a_plot_covers_its_exact_mean() {
    let experiment = create_experiment("measure=final:share&max-steps=10&trials=20000");
    let shares =
        (0..).zip(compute_distribution(10)).map(|(count, probability)| f64::from(count) * probability);
    let expected = shares.sum::<f64>() / NODE_COUNT as f64;
    let coverage = measure_coverage(&experiment.measure, &run_trials(&experiment, 0), 20, expected);
    assert!((0.925..0.975).contains(&coverage), "{coverage}");
}

#[test]
fn values_survive_shards_and_reach_the_csv() {
    let command = format!(
        "trials {} --measure final:share --max-steps 7 --trials 40",
        prepare_scenario("shards.protocol")
    );
    for index in 1..=2 {
        prepare_path(&format!("values-{index}.jsonl"));
        run_text(&format!("{command} --shard {index}/2 --output values-{index}.jsonl"));
    }
    assert_eq!(run_json("merge values-1.jsonl values-2.jsonl"), run_json(&command));
    let csv = run_text(&format!("{command} --csv"));
    assert!(csv.lines().next().unwrap().ends_with("last_step,value,scenario"), "{csv}");
    assert!(csv.contains(",finished,7,7,0.5,"), "{csv}");
}

#[test]
fn value_at_convergence_is_that_of_the_safe_configuration() {
    let report = run_json("trials graph=ring:6 --measure final:L_lid --trials 30");
    assert_eq!((&report["mean"], &report["ci95"][1]), (&json!(1.0), &json!(1.0)));
    assert!(report["ci95"][0].as_f64().unwrap() < 0.89);
}

#[test]
fn measure_that_the_protocol_lacks_is_refused_with_those_that_it_has() {
    let scenario = prepare_scenario("refused.protocol");
    assert_refused(
        &format!("trials {scenario}"),
        "never converges; its measures are first:everyone, final:everyone",
    );
    assert_refused(&format!("trials {scenario} --measure first:share"), "no predicate `share`");
    assert_refused(&format!("trials {scenario} --measure final:share"), "max-steps");
    assert_refused(
        &format!("trials {scenario} --measure final:end --max-steps 900"),
        "has no value at step 900",
    );
    assert_refused(&format!("run {scenario}"), "give --steps");
    assert_refused(&format!("run {scenario} --until nobody"), "not one of safe, lost, everyone");
    assert_refused(&format!("run {scenario} --steps 1e30 --history missing/h.csv"), "cannot write");
}

#[test]
fn run_stops_at_a_predicate_and_reports_states_and_history() {
    let scenario = prepare_scenario("run.protocol");
    let path = prepare_path("history.csv");
    let report = run_json(&format!("run {scenario} --until everyone --states --history history.csv"));
    assert_eq!(report["stopped"], "predicate");
    assert_eq!(report["states"], json!(vec![json!({ "told": 1 }); NODE_COUNT]));
    assert_eq!(report["plots"], json!({ "share": 1, "=lead, é": 6, "end": null }));
    let step: u32 = report["step"].as_str().unwrap().parse().unwrap();
    let earlier = run_json(&format!("run {scenario} --steps {} --states", step - 1));
    assert_eq!(earlier["predicates"], json!({ "everyone": false }));

    let csv = fs::read_to_string(path).unwrap();
    let lines: Vec<&str> = csv.lines().collect();
    assert!(lines[0].starts_with('\u{feff}') && lines[0].ends_with(",share,\"'=lead, é\",plot_end"), "{csv}");
    assert!(lines[1].starts_with("0,0,") && lines[1].ends_with(",-4,0.2"), "{csv}");
    assert_eq!(lines.len(), step as usize + 2);
    assert!(lines.last().unwrap().ends_with(",1,6,"), "{csv}");
}

#[test]
fn each_link_of_a_lemma_starts_within_the_theorem_and_in_the_lemmas_set() {
    let manual = include_str!("../../docs/measurements.md");
    let section = manual.split("\n## ").find(|section| section.starts_with("The lemmas")).unwrap();
    let fragments: Vec<&str> = section.split('`').filter_map(|code| code.strip_prefix('#')).collect();
    let initial_sets = [Some("L_lid"), None, Some("C_lid"), Some("L_lid"), Some("safe")];
    assert_eq!(fragments.len(), 2 * initial_sets.len());
    for (index, fragment) in fragments.into_iter().enumerate() {
        let runner = parse_experiment(fragment).unwrap().create_runner(0).unwrap();
        assert!(!runner.compute_metadata().is_outside_theorem, "{fragment}");
        if let Some(name) = initial_sets[index / 2] {
            assert_eq!(run_json(&format!("run #{fragment} --until {name}"))["step"], "0", "{fragment}");
        }
    }
}
