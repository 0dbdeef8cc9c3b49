//! The advice on tmax.

use tenure::estimate::{NoEstimateReason, Report, TmaxAdvice, TmaxConstraint, parse_log10_steps};
use tenure::experiment::Measure;

use crate::common::parse_link_scenario;
use crate::support::{
    choose_leader, create_estimator, estimate_holding, run_trials, run_until, simulate_holding,
};

/// Stops once the search is done, before the trials that measure the convergence.
fn estimate_with_advice(link: &str, duration: &str) -> Report {
    let mut estimator = create_estimator(&parse_link_scenario(link));
    estimator.request_advice(parse_log10_steps(duration, "1e6").unwrap());
    run_until(estimator, |report| report.advice.as_ref().is_some_and(|advice| advice.is_done))
}

fn get_advice(link: &str, duration: &str) -> TmaxAdvice {
    TmaxAdvice {
        convergence: None,
        paper_convergence: None,
        ..estimate_with_advice(link, duration).advice.unwrap()
    }
}

#[test]
fn advice_matches_the_closed_form_of_a_path_of_three() {
    // The holding time is 2^(tmax + 1) − 2, and a century has 2^51.5 steps.
    let advice = get_advice("graph=path:3", "a century");
    assert_eq!((advice.tmax, advice.too_small, advice.proved_tmax), (Some(51), Some(50), Some(53)));
    assert_eq!(advice.describe_caveat(), None);
}

#[test]
fn applied_advice_reaches_the_target_and_is_given_again() {
    let cases = [
        ("graph=grid:3x5", "1 year"),
        ("graph=grid:4x6", "1 year"),
        ("graph=ring:9", "1 day"),
        ("graph=complete:7", "a century"),
        ("graph=barbell:4", "1 minute"),
        ("graph=tree:15@3", "1 hour"),
        ("graph=directed-ring:6", "1e5 steps"),
        ("protocol=random&graph=path:5", "1 hour"),
    ];
    for (link, duration) in cases {
        let advice = get_advice(link, duration);
        let report = estimate_with_advice(&format!("{link}&tmax={}", advice.tmax.unwrap()), duration);
        let holding = report.worst_leader.map_or(report.holding, |worst| worst.holding);
        assert!(holding.interval().unwrap().lower >= advice.target_log10, "{link}: {holding:?}");
        assert_eq!(report.advice.unwrap().tmax, advice.tmax, "{link}");
        assert_eq!(advice.too_small, advice.tmax.map(|tmax| tmax - 1), "{link}");
    }
}

#[test]
fn advice_for_the_anonymous_protocol_holds_for_every_leader_and_converges() {
    for (graph, distinct_leaders) in [("star:12", vec![1]), ("lollipop:6,4", vec![0, 5, 6, 7, 8, 9])] {
        let link = format!("protocol=random&graph={graph}");
        let advice = get_advice(&link, "a century");
        let advised = parse_link_scenario(&format!("{link}&tmax={}&seed=77", advice.tmax.unwrap()));
        let proved = parse_link_scenario(&format!("{link}&tmax={}", advice.proved_tmax.unwrap()));
        for leader in distinct_leaders {
            let holding = estimate_holding(&choose_leader(&advised, leader)).holding;
            assert!(holding.log10().unwrap() >= advice.target_log10, "{graph}, leader {leader}: {holding:?}");
            let floor = create_estimator(&choose_leader(&proved, leader)).report().holding.floor.unwrap();
            assert!(floor >= advice.target_log10, "{graph}, leader {leader}: {floor}");
        }
        assert_eq!(run_trials(&advised, Measure::Convergence, 3).censored_count, 0, "{graph}");
    }
}

#[test]
fn advice_for_a_short_target_is_raised_until_the_run_becomes_safe() {
    let advice = get_advice("graph=path:30", "3000 steps");
    let tmax = advice.tmax.unwrap();
    assert_eq!(advice.constraint, Some(TmaxConstraint::Convergence));
    assert!(advice.describe_caveat().unwrap().contains("safe set"));
    let summary =
        run_trials(&parse_link_scenario(&format!("graph=path:30&tmax={tmax}")), Measure::Convergence, 10);
    assert!(summary.censored_count == 0 && summary.mean.unwrap() < 1e6, "{tmax}: {summary:?}");
}

#[test]
fn advice_on_a_long_ring_is_far_below_the_proved_value() {
    let advice = get_advice("graph=ring:50", "1 year");
    assert!(4 * advice.tmax.unwrap() < 3 * advice.proved_tmax.unwrap(), "{advice:?}");
}

#[test]
fn advice_for_a_short_target_agrees_with_trials() {
    let tmax = get_advice("graph=ring:6", "7000 steps").tmax.unwrap();
    let simulate =
        |tmax: u128| simulate_holding(&parse_link_scenario(&format!("graph=ring:6&tmax={tmax}")), 400);
    assert!(simulate(tmax) >= 7000f64.log10(), "{tmax}");
    // One less either falls short, or is within the width of an interval.
    assert!(simulate(tmax - 1) < 7000f64.log10() + 0.15, "{tmax}");
}

#[test]
fn advice_finds_the_few_values_that_a_fixed_shield_allows() {
    // The virus lives longer as tmax grows, so that both 32 and 64 fall short.
    let advice = get_advice("protocol=random&graph=ring:6&tmax=20&tshld=50", "1e14 steps");
    assert!(advice.tmax.is_some_and(|tmax| (33..35).contains(&tmax)), "{advice:?}");
}

#[test]
fn advice_without_an_estimate_says_why() {
    let too_large = get_advice("graph=ring:20000", "1 year");
    assert!(too_large.tmax.is_some() && too_large.tmax == too_large.proved_tmax);
    let caveat = too_large.describe_caveat().unwrap();
    assert!(
        caveat.ends_with(NoEstimateReason::GraphTooLarge.describe()) || caveat.contains("safe set"),
        "{caveat}"
    );

    let unshielded = get_advice("protocol=random&graph=star:5&tvirus=4&tshld=0&inverse_p=9", "1 year");
    assert_eq!((unshielded.tmax, unshielded.proved_tmax), (None, None));
    assert!(unshielded.describe_caveat().unwrap().contains("falls short"));
}

#[test]
fn no_tmax_is_advised_if_rivals_cannot_be_killed() {
    // A virus that cannot cross the graph, and shields that are always renewed.
    for parameters in ["tvirus=3", "inverse_p=1"] {
        let advice = get_advice(&format!("protocol=random&graph=ring:12&{parameters}"), "1 hour");
        assert_eq!((advice.tmax, advice.proved_tmax), (None, None), "{parameters}");
        assert!(advice.describe_caveat().unwrap().contains("does not converge"), "{parameters}");
    }
}
