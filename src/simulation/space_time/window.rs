//! The steps that a space-time diagram shows.

use serde::{Deserialize, Serialize};

use crate::limits::MAX_COUNT;
use crate::statistics::Bounds;

/// The least and the greatest number of steps in a window. The greatest bounds the work of one diagram.
pub const WINDOW_LENGTH_LIMITS: Bounds<u64> = Bounds { lower: 20, upper: 1_000_000_000 };
/// A default window has at most this many steps, which take under a second.
const MAX_DEFAULT_LENGTH: u64 = 20_000_000;
/// A default window is long enough for an epidemic to cross the graph at least this many times.
const MIN_CROSSING_COUNT: f64 = 2.5;
const MAX_COLUMN_COUNT: u64 = 500;

/// Evenly spaced steps, one for each column of a diagram.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StepWindow {
    /// The step of the first column.
    pub start: u128,
    /// The number of steps from one column to the next.
    pub stride: u64,
    /// The number of columns.
    pub column_count: u64,
}

impl StepWindow {
    /// Returns a window of about `length` steps that has `step` in its middle half, where the run's ends allow it.
    ///
    /// It is the same for half of `length` consecutive steps, so that the picture stands still while the run plays.
    pub(super) fn around(step: u128, length: u64) -> Self {
        let length = length.clamp(WINDOW_LENGTH_LIMITS.lower, WINDOW_LENGTH_LIMITS.upper);
        let stride = length.div_ceil(MAX_COLUMN_COUNT);
        let column_count = length.div_ceil(stride);
        let quarter = u128::from(column_count / 4 * stride);
        let start = (step - step % (2 * quarter)).saturating_sub(quarter);
        let last_start = MAX_COUNT - u128::from((column_count - 1) * stride);
        Self { start: start.min(last_start), stride, column_count }
    }

    /// The number of steps that its columns cover.
    pub fn length(self) -> u64 {
        self.stride * self.column_count
    }

    /// Returns the step that the column with `index` shows.
    pub fn get_column_step(self, index: usize) -> u128 {
        self.start + index as u128 * u128::from(self.stride)
    }

    /// Returns the next round length above `length`, if the limits allow one.
    pub fn find_longer_length(length: u64) -> Option<u64> {
        list_round_lengths().find(|&other| other > length)
    }

    /// Returns the next round length below `length`, if the limits allow one.
    pub fn find_shorter_length(length: u64) -> Option<u64> {
        list_round_lengths().take_while(|&other| other < length).last()
    }
}

/// Returns 1, 2 and 5 times each power of ten within [`WINDOW_LENGTH_LIMITS`], in ascending order.
fn list_round_lengths() -> impl Iterator<Item = u64> {
    let powers = (0..=WINDOW_LENGTH_LIMITS.upper.ilog10()).map(|exponent| 10u64.pow(exponent));
    let lengths = powers.flat_map(|power| [power, 2 * power, 5 * power]);
    lengths.filter(|&length| WINDOW_LENGTH_LIMITS.contains(length))
}

/// Returns the default length of a window on `node_count` agents, the furthest of which is at `max_distance`.
pub(super) fn choose_default_length(node_count: u32, max_distance: u32) -> u64 {
    // An epidemic takes about n steps for each edge of a path, and n ln n steps to reach the last agents.
    let node_count = f64::from(node_count);
    let crossing_steps = node_count * (f64::from(max_distance) + libm::log(node_count));
    let length = list_round_lengths().find(|&length| length as f64 >= MIN_CROSSING_COUNT * crossing_steps);
    length.unwrap_or(u64::MAX).min(MAX_DEFAULT_LENGTH)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn window_contains_its_step_within_the_limits() {
        for length in [0, 20, 23, 501, 5000, 77_777, u64::MAX] {
            for step in [0, 1, 2499, 2500, 10u128.pow(20) + 7, MAX_COUNT - 1, MAX_COUNT] {
                let window = StepWindow::around(step, length);
                let column_count = window.column_count as usize;
                assert!((window.start..window.get_column_step(column_count)).contains(&step), "{window:?}");
                assert!(window.get_column_step(column_count - 1) <= MAX_COUNT && column_count <= 500);
                assert!(WINDOW_LENGTH_LIMITS.contains(window.length()));
            }
        }
        assert_eq!([5000, 20].map(StepWindow::find_shorter_length), [Some(2000), None]);
        assert_eq!([5000, 1_000_000_000].map(StepWindow::find_longer_length), [Some(10_000), None]);
    }
}
