//! Minimization of a function of one variable.

use std::ops::RangeInclusive;

/// The distance between the two probes of an iteration, as a share of the remaining range.
const PROBE_SPACING: f64 = 0.04;

/// Returns the argument in `range` that minimizes the unimodal `function`. Each iteration about halves the range.
pub(super) fn minimize_unimodal(
    range: RangeInclusive<f64>,
    iteration_count: u32,
    mut function: impl FnMut(f64) -> f64,
) -> f64 {
    let (mut low, mut high) = range.into_inner();
    for _ in 0..iteration_count {
        let middle = low.midpoint(high);
        let offset = (high - low) * PROBE_SPACING / 2.0;
        if function(middle - offset) < function(middle + offset) {
            high = middle + offset;
        } else {
            low = middle - offset;
        }
    }
    low.midpoint(high)
}
