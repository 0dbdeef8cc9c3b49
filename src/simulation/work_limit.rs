//! The limit at which a simulation without a last step is abandoned.

use super::state::Simulation;

/// The default limit on the computation of one simulation.
pub struct WorkLimit;

impl WorkLimit {
    /// The limit on steps that are not skipped.
    const MAX_EXECUTED_STEPS: u128 = 1_000_000_000;
    /// The limit on work of any kind, which is needed because skips can be many and short.
    const MAX_WORK: u64 = 4_000_000_000;

    /// Returns the largest budget that `simulation` may still be given, which is 0 at the limit.
    pub fn compute_remaining_budget(simulation: &Simulation) -> u64 {
        if simulation.work >= Self::MAX_WORK {
            return 0;
        }
        Self::MAX_EXECUTED_STEPS.saturating_sub(simulation.step - simulation.skipped_steps) as u64
    }
}
