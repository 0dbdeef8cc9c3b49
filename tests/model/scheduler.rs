//! The arcs and the coin successes have the distributions that the model specifies.

use std::collections::BTreeMap;

use tenure::protocol::Probability;
use tenure::scheduler::{BernoulliProcess, UniformScheduler};

use crate::common::build_graph;

/// Returns Pearson's χ² of `samples` against the uniform distribution on `cell_count` values, as a z-score.
fn compute_chi_squared_score<K: Ord>(samples: impl Iterator<Item = K>, cell_count: usize) -> f64 {
    let mut counts = BTreeMap::new();
    for sample in samples {
        *counts.entry(sample).or_insert(0.0) += 1.0;
    }
    assert_eq!(counts.len(), cell_count);
    let expected_count = counts.values().sum::<f64>() / cell_count as f64;
    let statistic: f64 = counts.values().map(|count| (count - expected_count).powi(2) / expected_count).sum();
    (statistic - (cell_count - 1) as f64) / (2.0 * (cell_count - 1) as f64).sqrt()
}

#[test]
fn arcs_are_uniform_and_independent() {
    // The rings lie on both sides of 4,096 arcs, above which 32 bits yield one draw instead of two.
    for generator in ["path:3", "ring:7", "ring:2047", "ring:2049"] {
        let graph = build_graph(generator);
        let mut scheduler = UniformScheduler::new(&graph, 5);
        let arcs: Vec<_> = (0..400_000).map(|step| scheduler.get_arcs(step, step + 1)[0]).collect();
        let m = graph.arc_count() as usize;
        assert!(compute_chi_squared_score(arcs.iter(), m).abs() < 4.0, "{generator}");
        for lag in [1, 2, 1024] {
            let pairs = arcs.chunks_exact(2 * lag).flat_map(|chunk| chunk.iter().zip(&chunk[lag..]));
            let score = if m < 20 {
                compute_chi_squared_score(pairs, m * m)
            } else {
                compute_chi_squared_score(
                    pairs.map(|(first, second)| (first[0] + 3 * second[0]) % graph.node_count()),
                    graph.node_count() as usize,
                )
            };
            assert!(score.abs() < 4.0, "{generator} at lag {lag}: {score}");
        }
    }
}

#[test]
fn random_access_matches_sequential_access() {
    for generator in ["ring:2047", "complete:300"] {
        let mut scheduler = UniformScheduler::new(&build_graph(generator), 9);
        for step in (0..3000).chain(10u128.pow(36) - 50..10u128.pow(36)) {
            assert_eq!(scheduler.peek_arc(step), scheduler.get_arcs(step, step + 1)[0]);
        }
    }
}

#[test]
fn gaps_between_successes_are_geometric_at_any_scale() {
    for inverse_p in [2, 30, 10u128.pow(13), 10u128.pow(30)] {
        let mut coin = BernoulliProcess::new(3, 0, Probability { numerator: 1, denominator: inverse_p });
        let mut sample_gap = || {
            let last = coin.next_success();
            coin.seek(last + 1);
            coin.next_success() - last
        };
        let gaps: Vec<u128> = (0..40_000).map(|_| sample_gap()).collect();
        let log_failure_probability = (-1.0 / inverse_p as f64).ln_1p();
        for bound in [inverse_p / 2, inverse_p, 3 * inverse_p] {
            let expected = (log_failure_probability * bound as f64).exp();
            let share = gaps.iter().filter(|&&gap| gap > bound).count() as f64 / 4e4;
            assert!(
                (share - expected).abs() < 4.0 * (expected * (1.0 - expected) / 4e4).sqrt(),
                "{inverse_p}"
            );
        }
        if inverse_p > 1000 {
            assert!(
                compute_chi_squared_score(gaps.iter().map(|gap| gap % 64), 64).abs() < 4.0,
                "low bits at {inverse_p}"
            );
        }
    }
}

#[test]
fn coin_with_probability_one_always_succeeds() {
    let mut coin = BernoulliProcess::new(1, 0, Probability { numerator: 1, denominator: 1 });
    for step in 0..100 {
        coin.seek(step);
        assert_eq!(coin.next_success(), step);
    }
}

#[test]
fn one_long_seek_matches_many_short_seeks() {
    let mut sequential = BernoulliProcess::new(8, 1, Probability { numerator: 1, denominator: 50 });
    for step in (0..20_000).step_by(7) {
        let mut direct = BernoulliProcess::new(8, 1, Probability { numerator: 1, denominator: 50 });
        direct.seek(step);
        sequential.seek(step);
        assert_eq!(direct.next_success(), sequential.next_success());
    }
}
