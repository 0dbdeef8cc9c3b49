//! The unit in which estimates are displayed.

/// Steps or parallel time.
#[derive(Clone, Copy, PartialEq)]
pub struct TimeUnit {
    /// The base-10 logarithm of the number of steps in one unit.
    pub log10_steps: f64,
    /// The words that follow a value in this unit.
    pub suffix: &'static str,
}

impl TimeUnit {
    /// Returns the unit of `steps_per_unit` steps: 1 for steps, or the number of agents for parallel time.
    pub fn new(steps_per_unit: f64) -> Self {
        let suffix = if steps_per_unit > 1.0 { "in parallel time" } else { "steps" };
        Self { log10_steps: libm::log10(steps_per_unit), suffix }
    }
}
