//! The playback speeds that the page offers.

use crate::protocol::GraphMetrics;
use crate::simulation::Speed;

/// The positions of the speed slider, in steps a second. One more position stands for [`Speed::Max`].
pub const STEP_RATES: [f64; 18] =
    [1., 2., 5., 10., 20., 50., 100., 200., 500., 1e3, 2e3, 5e3, 1e4, 3e4, 1e5, 1e6, 1e7, 1e8];
/// At the default speed, each arc is used about once in this many seconds.
const DEFAULT_SECONDS_PER_ARC: u64 = 4;
/// In a dense graph it is at most this many steps a second for each agent, so that an epidemic can still be watched.
const MAX_DEFAULT_RATE_PER_AGENT: u64 = 10;
/// The default speed of the smallest graphs, in steps a second.
const MIN_DEFAULT_RATE: f64 = 10.0;

/// Returns the index of the largest of [`STEP_RATES`] that is at most `rate`, or 0 if there is none.
pub fn find_rate_index(rate: f64) -> usize {
    STEP_RATES.iter().rposition(|&offered_rate| offered_rate <= rate).unwrap_or(0)
}

/// Returns the default speed for a graph with `metrics`.
pub(super) fn choose_default_speed(metrics: &GraphMetrics) -> Speed {
    let max_rate = u64::from(metrics.node_count) * MAX_DEFAULT_RATE_PER_AGENT;
    let rate = ((metrics.arc_count / DEFAULT_SECONDS_PER_ARC).min(max_rate) as f64).max(MIN_DEFAULT_RATE);
    Speed::Rate(STEP_RATES[find_rate_index(rate)])
}

/// Returns the lowest offered speed at which `step_count` steps take at most `seconds`, or else the highest.
pub(super) fn choose_speed_for_duration(step_count: f64, seconds: f64) -> Speed {
    let index = STEP_RATES.partition_point(|rate| rate * seconds < step_count);
    Speed::Rate(STEP_RATES[index.min(STEP_RATES.len() - 1)])
}
