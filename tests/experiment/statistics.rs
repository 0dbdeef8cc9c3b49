//! Tests of summary statistics: the coverage of confidence intervals, and the handling of censored trials.

use tenure::experiment::{Experiment, Fields, MeanKind, Measure, Outcome, Status, Summary, collect_sample};

use crate::common::{parse_json_lines, parse_json_scenario};
use crate::{parse_experiment, run_trials};

/// Splits `outcomes` into groups of `trial_count`, and returns the fraction whose interval contains `exact`.
pub fn measure_coverage(measure: &Measure, outcomes: &[Outcome], trial_count: usize, exact: f64) -> f64 {
    let covers = |group: &&[Outcome]| {
        Summary::from_slice(measure, group).interval.is_none_or(|interval| interval.contains(exact))
    };
    let group_count = outcomes.len() / trial_count;
    outcomes.chunks_exact(trial_count).filter(covers).count() as f64 / group_count as f64
}

#[test]
fn intervals_have_95_percent_coverage() {
    let mut coverages_by_trial_count = [3, 5, 10, 30, 200].map(|trial_count| (trial_count, Vec::new()));
    for row in parse_json_lines(include_str!("../reference/expected-times.jsonl")) {
        let Some(exact) = row["expected_steps"].as_f64().filter(|&steps| steps < 1e6) else { continue };
        let scenario = parse_json_scenario(&row["scenario"]);
        let fields = [
            ("measure", row["measure"].as_str().unwrap().to_owned()),
            ("trials", (1e8 / exact).min(1e5).round().to_string()),
        ];
        let experiment =
            Experiment::new(scenario, &Fields::from(fields.map(|(key, text)| (key.to_owned(), text))))
                .unwrap();
        let outcomes = run_trials(&experiment, 0);
        for (trial_count, coverages) in
            coverages_by_trial_count.iter_mut().filter(|(trial_count, _)| outcomes.len() >= 40 * trial_count)
        {
            let coverage = measure_coverage(&experiment.measure, &outcomes, *trial_count, exact);
            let group_count = (outcomes.len() / *trial_count) as f64;
            // 3.5 standard errors of a binomial proportion of 0.95.
            let tolerance = 3.5 * (0.95 * 0.05 / group_count).sqrt();
            println!("{} with {trial_count}: {coverage:.3}", row["name"]);
            // The interval is conservative for very few trials, and where times are small integers.
            let max_coverage = if *trial_count < 5 || exact < 3.0 { 1.0 } else { 0.975 + tolerance };
            assert!(
                (0.925 - tolerance..max_coverage).contains(&coverage),
                "{} with {trial_count} trials: {coverage}",
                row["name"]
            );
            coverages.push(coverage);
        }
    }
    assert_eq!(coverages_by_trial_count[0].1.len(), 21);
    for (trial_count, coverages) in coverages_by_trial_count {
        let mean = coverages.iter().sum::<f64>() / coverages.len() as f64;
        assert!((0.94..0.97).contains(&mean), "with {trial_count} trials: {mean}");
    }
}

#[test]
fn censored_holding_times_are_extrapolated_with_nominal_coverage() {
    // The exact mean holding time on `path:3` is 2^(tmax + 1) − 2.
    const EXACT_MEAN: f64 = 2046.0;
    for (limit, trial_count) in [(300, 200), (1500, 20), (1500, 200), (6000, 50)] {
        let experiment = parse_experiment(&format!(
            "graph=path:3&tmax=10&start=safe&measure=holding&max-steps={limit}&trials={}",
            400 * trial_count
        ))
        .unwrap();
        let outcomes = run_trials(&experiment, 0);
        let coverage = measure_coverage(&Measure::Holding, &outcomes, trial_count, EXACT_MEAN);
        assert!((0.92..0.99).contains(&coverage), "up to {limit}, with {trial_count} trials: {coverage}");
        let pooled = Summary::from_slice(&Measure::Holding, &outcomes);
        assert_eq!(pooled.mean_kind, MeanKind::Extrapolated);
        assert!((pooled.mean.unwrap() / EXACT_MEAN - 1.0).abs() < 0.05, "{pooled:?}");
        assert!(pooled.observed_mean.unwrap() < EXACT_MEAN, "{pooled:?}");
    }
}

#[test]
fn censored_convergence_gives_a_lower_bound() {
    let summarise = |limit: &str| {
        Summary::from_slice(
            &Measure::Convergence,
            &run_trials(&parse_experiment(&format!("graph=ring:12&trials=500{limit}")).unwrap(), 0),
        )
    };
    let uncensored = summarise("");
    let censored = summarise(&format!("&max-steps={}", uncensored.quantiles[3].unwrap()));
    assert_eq!(uncensored.mean_kind, MeanKind::Sample);
    assert_eq!(censored.mean_kind, MeanKind::AtLeast);
    assert_eq!(censored.trial_count, 500);
    assert!((100..=125).contains(&censored.censored_count));
    assert!(censored.mean < uncensored.mean);
    assert!(censored.interval.unwrap().upper.is_infinite());
    assert_eq!(censored.quantiles[..4], uncensored.quantiles[..4]);
    assert_eq!(censored.quantiles[4], None);
}

#[test]
fn mean_is_a_lower_bound_when_no_trial_finishes() {
    let summarise = |fragment| {
        Summary::from_slice(&Measure::Holding, &run_trials(&parse_experiment(fragment).unwrap(), 0))
    };
    let all_censored = summarise("graph=ring:12&start=safe&measure=holding&trials=3");
    assert_eq!(all_censored.censored_count, 3);
    assert_eq!(all_censored.interval, None);
    assert_eq!(all_censored.format_mean().as_str(), "at least 10³⁶");
    let never_safe = summarise("graph=path:9&tmax=2&measure=holding&trials=4&max-steps=1000");
    assert_eq!(never_safe.never_safe_count, 4);
    assert_eq!(never_safe.censored_count, 0);
    assert_eq!(never_safe.mean, None);
}

#[test]
fn censored_trial_is_at_risk_until_its_last_step() {
    let create_outcome = |steps, status| Outcome::from_time(status, steps);
    let sample = collect_sample(
        [
            create_outcome(9, Status::Finished),
            create_outcome(3, Status::Censored),
            create_outcome(1, Status::Finished),
            create_outcome(5, Status::Finished),
            create_outcome(5, Status::Censored),
            create_outcome(0, Status::NeverSafe),
        ]
        .into_iter(),
    );
    let curve: Vec<[f64; 2]> =
        sample.estimate_survival().map(|point| [point.time, (15.0 * point.survival).round()]).collect();
    assert_eq!(curve, [[1.0, 12.0], [5.0, 8.0]], "of the three that passed 5, only one was still at risk");
}

#[test]
fn quantile_is_omitted_when_few_trials_remain_at_risk() {
    let compute_quantiles = |limit| {
        let fragment = format!("graph=ring:8&tmax=8&measure=holding&trials=1000&max-steps={limit}");
        let outcomes = run_trials(&parse_experiment(&fragment).unwrap(), 0);
        Summary::from_slice(&Measure::Holding, &outcomes).quantiles
    };
    let censored = compute_quantiles(100);
    let uncensored = compute_quantiles(100_000);
    assert_eq!(censored[3], None);
    assert_eq!(censored[4], None);
    assert!((censored[1].unwrap() / uncensored[1].unwrap() - 1.0).abs() < 0.1);
}
