//! The loop for steps that only apply the timer rule. No branch in it depends on the data.

use std::hint::cold_path;

use crate::graph::Pair;

/// One agent's timer, and whether the agent is a leader.
#[derive(Clone, Copy, Debug)]
pub(crate) struct AgentTimer {
    /// The number of levels by which the timer is below the highest one.
    pub deficit: u32,
    /// No bits for a leader and all bits for a follower, so that a reset needs no branch.
    follower_mask: u32,
}

impl AgentTimer {
    pub fn new(deficit: u32, is_leader: bool) -> Self {
        Self { deficit, follower_mask: if is_leader { 0 } else { u32::MAX } }
    }

    pub fn is_leader(self) -> bool {
        self.follower_mask == 0
    }
}

/// For each of `arcs`, sets both deficits to the smaller plus 1, or to 0 if either agent is a leader. Stops before a
/// step that would give `deficit_limit`, and returns the number of steps executed.
///
/// `max_deficit` is raised to the largest deficit that is reached. Like every deficit, it must be below the limit.
#[inline(never)]
pub(crate) fn run_timer_loop(
    timers: &mut [AgentTimer],
    arcs: &[Pair],
    deficit_limit: u32,
    max_deficit: &mut u32,
) -> usize {
    // One comparison with this detects both the limit and a new maximum.
    let mut threshold = *max_deficit;
    let mut try_step = |arc: &Pair| {
        let [x, y] = arc.map(|agent| agent as usize);
        let x_timer = timers[x];
        let y_timer = timers[y];
        let deficit =
            (x_timer.deficit.min(y_timer.deficit) + 1) & x_timer.follower_mask & y_timer.follower_mask;
        if deficit > threshold {
            cold_path();
            if deficit >= deficit_limit {
                return false;
            }
            threshold = deficit;
        }
        timers[x].deficit = deficit;
        timers[y].deficit = deficit;
        true
    };
    let step_count = arcs.iter().position(|arc| !try_step(arc)).unwrap_or(arcs.len());
    *max_deficit = threshold;
    step_count
}
