//! Decides whether compiled code uses its guarded loop, which is the fastest unless it often has to return.

/// If the guarded loop returns needlessly at more than one step in this many, that costs more than it saves.
const MIN_STEPS_PER_NEEDLESS_EXIT: usize = 16;
/// A call with fewer steps than this says too little about how often the loop returns.
const MIN_MEASURED_STEP_COUNT: usize = 256;
/// The number of steps without the guarded loop, before it is measured again.
const UNGUARDED_PERIOD: usize = 131_072;

/// The choice of the loop. Steps within a term and outside one differ, so each have their own.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct GuardPolicy {
    /// The number of further steps without the guarded loop, indexed by whether there is a sole leader.
    unguarded_steps_left: [usize; 2],
}

impl GuardPolicy {
    #[inline]
    pub fn is_guarded(self, is_in_term: bool) -> bool {
        self.unguarded_steps_left[usize::from(is_in_term)] == 0
    }

    /// Accounts for a call of `step_count` steps. `count_needless_exits` takes whether there was a sole leader.
    #[inline]
    pub fn record_call(&mut self, step_count: usize, count_needless_exits: impl Fn(bool) -> usize) {
        for (is_in_term, steps_left) in [false, true].into_iter().zip(&mut self.unguarded_steps_left) {
            let exits_often = step_count >= MIN_MEASURED_STEP_COUNT
                && MIN_STEPS_PER_NEEDLESS_EXIT * count_needless_exits(is_in_term) > step_count;
            *steps_left = if exits_often { UNGUARDED_PERIOD } else { steps_left.saturating_sub(step_count) };
        }
    }
}
