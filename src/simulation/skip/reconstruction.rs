//! Reconstructs the exact timers at the end of a quiet stretch from a window of its last steps.
//!
//! An interaction is monotone in the timers. So the window is run from full timers, with a flag on each value that
//! derives from those and not from a reset by a leader. A value without the flag is the same for every earlier state.
//!
//! Each agent is one `u32` key: its deficit tmax − timer, above two flag bits. The smaller of two keys then has the
//! higher timer, and of equal timers the one that is determined.

use crate::graph::Agent;
use crate::scheduler::UniformScheduler;

/// The flag of a leader.
const LEADER_FLAG: u32 = 1;
/// The flag of a value that still depends on the timers before the window.
const UNDETERMINED_FLAG: u32 = 2;
/// A deficit of 1.
const DEFICIT_UNIT: u32 = 4;
/// Keys are capped at this before they are incremented. It has the undetermined flag, so an overflow is detected.
const MAX_KEY: u32 = u32::MAX - DEFICIT_UNIT - LEADER_FLAG;
/// The work of drawing and running one step of the window, in steps.
const STEP_COST: u64 = 2;

/// A resumable run of one window.
#[derive(Clone, Debug)]
pub(super) struct TimerReconstruction {
    keys: Vec<u32>,
    step: u128,
    end_step: u128,
}

impl TimerReconstruction {
    /// Creates the reconstruction of the timers at `end_step` from the `window_length` steps before it.
    pub fn new(
        node_count: u32,
        leaders: &[Agent],
        crashed_agents: &[Agent],
        end_step: u128,
        window_length: u128,
    ) -> Self {
        let mut keys = vec![UNDETERMINED_FLAG; node_count as usize];
        for &leader in leaders {
            keys[leader as usize] |= LEADER_FLAG;
        }
        // A crashed agent has only self-loops. As a determined leader, it keeps the deficit 0.
        for &agent in crashed_agents {
            keys[agent as usize] = LEADER_FLAG;
        }
        Self { keys, step: end_step - window_length, end_step }
    }

    pub fn end_step(&self) -> u128 {
        self.end_step
    }

    pub fn is_done(&self) -> bool {
        self.step == self.end_step
    }

    /// Spends about `budget` on the window, and returns the work done.
    pub fn advance(&mut self, scheduler: &mut UniformScheduler, budget: u64) -> u64 {
        let keys = &mut self.keys[..];
        let mut work = 0;
        while self.step < self.end_step && work < budget {
            let arcs = scheduler.get_arcs(self.step, self.end_step);
            for &[x, y] in arcs {
                let x_key = keys[x as usize];
                let y_key = keys[y as usize];
                // No bits if either agent is a leader, and otherwise all bits.
                let follower_mask = ((x_key | y_key) & LEADER_FLAG).wrapping_sub(1);
                let key = (x_key.min(y_key).min(MAX_KEY) + DEFICIT_UNIT) & follower_mask;
                keys[x as usize] = key | x_key & LEADER_FLAG;
                keys[y as usize] = key | y_key & LEADER_FLAG;
            }
            self.step += arcs.len() as u128;
            work += STEP_COST * arcs.len() as u64;
        }
        work
    }

    /// Returns whether the timer of `agent` still depends on the timers before the window.
    pub fn is_undetermined(&self, agent: Agent) -> bool {
        self.keys[agent as usize] & UNDETERMINED_FLAG != 0
    }

    /// Returns each agent's deficit, if all are determined.
    pub fn get_deficits(&self) -> Option<Vec<u32>> {
        self.keys.iter().map(|key| (key & UNDETERMINED_FLAG == 0).then_some(key / DEFICIT_UNIT)).collect()
    }
}
