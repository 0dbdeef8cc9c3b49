//! The checker against the naive one, on generated programs.

use std::collections::BTreeMap;

use tenure::checker::{CheckError, CheckOptions, Stability, StabilityDecider, Time};
use tenure::language::Specification;
use tenure::rng::{SeededRng, Stream};
use tenure::scenario::Scenario;

use crate::common::collect_states;
use crate::generator::ProtocolGenerator;
use crate::naive::Chain;
use crate::support::{EVERY_START, FROM_START, assert_time, create_scenario, try_check};

const GRAPHS: [&str; 6] = ["path:2", "path:3", "complete:3", "directed-ring:3", "star:4", "complete:4"];
const MAX_CONFIGURATION_COUNT: usize = 256;
const TOLERANCE: f64 = 1e-9;

/// The expected times of each configuration of a chain.
struct NaiveTimes {
    is_safe: Vec<bool>,
    convergence: Vec<f64>,
    /// It is 0 without a term.
    holding: Vec<f64>,
    is_stable: Vec<bool>,
    stabilization: Vec<f64>,
}

impl NaiveTimes {
    fn new(chain: &Chain) -> Self {
        let mut holding = vec![0.0; chain.statuses.len()];
        let mut is_stable = vec![false; chain.statuses.len()];
        // A term has a leader only in an election.
        for leader in (0..chain.configurations[0].len() as u32).map(Some).chain([None]) {
            let has_ended: Vec<bool> = chain
                .statuses
                .iter()
                .map(|status| !status.is_correct || status.term_leader() != leader)
                .collect();
            let times = chain.compute_hitting_times(&has_ended);
            let can_end = chain.find_predecessors(&has_ended);
            for index in chain.list_indices() {
                holding[index] += times[index];
                is_stable[index] |= !can_end[index];
            }
        }
        let is_safe: Vec<bool> = chain.statuses.iter().map(|status| status.is_safe).collect();
        Self {
            convergence: chain.compute_hitting_times(&is_safe),
            stabilization: chain.compute_hitting_times(&is_stable),
            is_safe,
            is_stable,
            holding,
        }
    }
}

fn find_start_index(chain: &Chain, scenario: &Scenario) -> usize {
    chain.configurations.binary_search(&collect_states(&scenario.create_run().unwrap())).unwrap()
}

/// Compares the check of `scenario` with `chain`, and returns the kinds of result that it had.
fn compare_check(
    scenario: &Scenario,
    chain: &Chain,
    times: &NaiveTimes,
    options: CheckOptions,
) -> Vec<&'static str> {
    let context =
        &format!("{options:?} on {:?}\n{}", scenario.graph, scenario.settings.protocol.definition().source);
    let is_reachable = chain.find_reachable();
    let covered: Vec<usize> =
        chain.list_indices().filter(|&index| !options.from_start || is_reachable[index]).collect();
    let report = match try_check(scenario, options) {
        Ok(report) => report,
        Err(CheckError::Runtime(failure)) => {
            assert!(covered.iter().any(|&index| chain.can_fail[index]), "{context}");
            assert!(chain.can_fail[find_start_index(chain, &failure.scenario)], "{context}");
            return vec!["runtime error"];
        }
        Err(error) => panic!("{error}: {context}"),
    };
    assert!(!covered.iter().any(|&index| chain.can_fail[index]), "{context}");

    let find_max = |values: &[f64]| covered.iter().map(|&index| values[index]).fold(0.0, f64::max);
    let safe_indices = covered.iter().filter(|&&index| times.is_safe[index]);
    let least_holding = safe_indices.map(|&index| times.holding[index]).fold(f64::INFINITY, f64::min);
    assert_time(report.worst_convergence, find_max(&times.convergence), TOLERANCE, context);
    assert_time(report.worst_stabilization, find_max(&times.stabilization), TOLERANCE, context);
    assert_time(report.least_holding, least_holding, TOLERANCE, context);

    let can_be_safe = chain.find_predecessors(&times.is_safe);
    let witness = find_start_index(chain, &report.witness);
    assert_time(report.worst_convergence, times.convergence[witness], TOLERANCE, context);
    assert_eq!(can_be_safe[witness], report.counterexample.is_none(), "{context}");
    if !(options.from_start && report.uses_symmetry) {
        let never_safe_count = covered.iter().filter(|&&index| !can_be_safe[index]).count();
        assert_eq!(report.configuration_count.to_f64(), covered.len() as f64, "{context}");
        assert_eq!(report.never_safe_count.to_f64(), never_safe_count as f64, "{context}");
    }
    if let Some(start) = report.start {
        assert_time(start.convergence, times.convergence[chain.start], TOLERANCE, context);
        assert_time(start.stabilization, times.stabilization[chain.start], TOLERANCE, context);
        assert_eq!(start.holding.is_some(), start.convergence.is_finite(), "{context}");
        if let Some(holding) = start.holding {
            let target_values: Vec<_> = chain
                .list_indices()
                .map(|index| times.is_safe[index].then_some(times.holding[index]))
                .collect();
            assert_time(
                holding,
                chain.compute_expectations(&target_values, 0.0)[chain.start],
                TOLERANCE,
                context,
            );
        }
    }

    let is_nontrivial = |time: Time| time.is_finite() && time.to_f64() > 1.0;
    let kinds = [
        ("counterexample", !report.converges()),
        ("convergence", is_nontrivial(report.worst_convergence)),
        ("holding", is_nontrivial(report.least_holding)),
        ("stabilization", is_nontrivial(report.worst_stabilization)),
        ("symmetry", report.uses_symmetry),
        ("condition", report.specification == Specification::Condition),
    ];
    kinds.into_iter().filter_map(|(kind, is_present)| is_present.then_some(kind)).collect()
}

/// Compares the decisions about the stability of the start of `scenario`, and any proof that nothing is stable, with `times`.
/// Returns the kinds of result that they had.
fn compare_stability(scenario: &Scenario, chain: &Chain, times: &NaiveTimes) -> Vec<&'static str> {
    if chain.can_fail.contains(&true) {
        return Vec::new();
    }
    let context = format!("{:?}\n{}", scenario.graph, scenario.settings.protocol.definition().source);
    let mut decider =
        StabilityDecider::new(scenario, scenario.graph.clone().into_population().unwrap().into()).unwrap();
    let stability = decider.decide_current(&scenario.create_run().unwrap()).unwrap().stability;
    let is_stable = times.is_stable[chain.start];
    assert_eq!(stability, if is_stable { Stability::Stable } else { Stability::Unstable }, "{context}");
    let is_never_stable = decider.prove_none_stable();
    assert!(!(is_never_stable && times.is_stable.contains(&true)), "{context}");
    let kinds = [
        ("stable start", is_stable),
        ("unstable term", !is_stable && chain.statuses[chain.start].is_correct),
        ("never stable", is_never_stable),
    ];
    kinds.into_iter().filter_map(|(kind, is_present)| is_present.then_some(kind)).collect()
}

/// Compares the checks of `sources` on the graphs in turn, and asserts that each of `expected_kinds` occurs 20 times.
fn compare_programs(sources: impl Iterator<Item = String>, expected_kinds: &[&str]) {
    let mut kind_counts = BTreeMap::new();
    for (seed, source) in sources.enumerate() {
        let fragment = format!("graph={}&start=random&seed={seed}", GRAPHS[seed % GRAPHS.len()]);
        let scenario = create_scenario(&source, &fragment);
        let Some(chain) = Chain::build(&scenario, MAX_CONFIGURATION_COUNT) else { continue };
        if chain.statuses[0].specification == Specification::Absent {
            assert!(try_check(&scenario, EVERY_START).unwrap_err().to_string().contains("no specification"));
            continue;
        }
        let times = NaiveTimes::new(&chain);
        let mut kinds = compare_stability(&scenario, &chain, &times);
        for options in [EVERY_START, FROM_START] {
            kinds.extend(compare_check(&scenario, &chain, &times, options));
        }
        for kind in kinds {
            *kind_counts.entry(kind).or_insert(0) += 1;
        }
    }
    for kind in expected_kinds {
        assert!(kind_counts.get(kind) >= Some(&20), "too few cases of {kind}: {kind_counts:?}");
    }
}

#[test]
fn programs_of_the_whole_language_match_the_naive_checker() {
    let sources = (0..3000)
        .map(|seed| ProtocolGenerator::generate_protocol(SeededRng::new(seed, Stream::Start), false));
    let kinds = [
        "runtime error",
        "counterexample",
        "convergence",
        "holding",
        "stabilization",
        "symmetry",
        "never stable",
    ];
    compare_programs(sources, &kinds);
}

/// Returns a program whose configurations form large components, some of them stiff.
fn generate_mixing_program(seed: u64) -> String {
    let mut rng = SeededRng::new(seed, Stream::Start);
    let state_count = [16, 6, 6, 6, 4, 4][seed as usize % GRAPHS.len()];
    let mut generate_update = |target: &str| {
        let [x_factor, y_factor, offset] = [(); 3].map(|()| rng.sample_below(state_count));
        format!("{target}.v <- ({x_factor} * x.v + {y_factor} * y.v + {offset} + Ω?) mod {state_count}")
    };
    format!(
        "variable v in 0..{state_count} - 1\nleader when v = 0\nsafe when all(v <= 1)\n\
         interaction\n{}\nwith probability 1/{}: {}\nelse {}",
        generate_update("y"),
        [2, 10, 1000, 3, 1][seed as usize % 5],
        generate_update("x"),
        generate_update("y"),
    )
}

#[test]
fn programs_with_large_components_match_the_naive_checker() {
    compare_programs((0..60).map(generate_mixing_program), &["convergence", "holding", "symmetry"]);
}

#[test]
fn programs_with_any_specification_match_the_naive_checker() {
    let sources =
        (0..1500).map(|seed| ProtocolGenerator::generate_protocol(SeededRng::new(seed, Stream::Start), true));
    compare_programs(
        sources,
        &["condition", "counterexample", "convergence", "stable start", "unstable term"],
    );
}

#[test]
fn programs_with_large_components_and_a_condition_match_the_naive_checker() {
    let sources = (0..36).map(|seed| {
        let source = generate_mixing_program(seed);
        match seed % 7 % 3 {
            0 => source + "\ncorrect when count(v = 0) = 1",
            1 => source + "\ncorrect when distinct(v) <= 2",
            _ => source.replace("leader when v = 0\n", "").replace(" + Ω?", ""),
        }
    });
    compare_programs(sources, &["condition", "convergence", "holding"]);
}
