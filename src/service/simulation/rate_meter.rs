//! Measures the speed of a run.

/// The shortest interval over which a rate is measured.
const WINDOW_MS: f64 = 500.0;

#[derive(Clone, Copy)]
struct Sample {
    time_ms: f64,
    step: u128,
}

/// The steps a second over consecutive windows of time.
#[derive(Default)]
pub(super) struct RateMeter {
    window_start: Option<Sample>,
    /// The rate in the last complete window.
    pub steps_per_second: Option<f64>,
}

impl RateMeter {
    /// Records that the run was at `step` at `time_ms`. Neither may decrease between calls.
    pub(super) fn record_step(&mut self, time_ms: f64, step: u128) {
        let sample = Sample { time_ms, step };
        let start = *self.window_start.get_or_insert(sample);
        let elapsed_ms = time_ms - start.time_ms;
        if elapsed_ms >= WINDOW_MS {
            self.window_start = Some(sample);
            self.steps_per_second = Some((step - start.step) as f64 * 1000.0 / elapsed_ms);
        }
    }
}
