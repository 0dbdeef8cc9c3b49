//! The input and the output of a batch of steps.

use crate::graph::Pair;
use crate::simulation::leader_status::LeaderStatus;

/// The success of one coin at one step of a batch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::simulation) struct CoinSuccess {
    /// The index of the step in the batch.
    pub step_index: u32,
    pub coin_index: u32,
}

/// The steps to execute, and what to report of them.
#[derive(Clone, Copy, Debug)]
pub(in crate::simulation) struct Batch<'a> {
    /// At most one block of the scheduler. A self-loop on a crashed agent has no effect, and no other arc may involve one.
    pub arcs: &'a [Pair],
    /// In ascending order.
    pub coin_successes: &'a [CoinSuccess],
    /// Whether the observer can stop compiled code, which makes each event slower. It can always stop the interpreter.
    pub may_stop: bool,
    /// Whether a timeout is an event.
    pub reports_timeouts: bool,
}

impl Batch<'_> {
    /// Returns the mask in which bit k is set if coin k succeeds at `step_index`.
    pub fn find_coin_mask(&self, step_index: usize) -> u32 {
        let first = self.coin_successes.partition_point(|success| (success.step_index as usize) < step_index);
        let successes = self.coin_successes[first..]
            .iter()
            .take_while(|success| success.step_index as usize == step_index);
        successes.fold(0, |mask, success| mask | 1 << success.coin_index)
    }
}

/// A step at which a term begins, ends or becomes safe, a watched condition changes, a virus is released, or a reported timeout happens.
#[derive(Clone, Copy, Debug)]
pub(in crate::simulation) struct StepEvent {
    /// The number of steps of the batch up to and including this one.
    pub step_count: usize,
    /// The status after the step.
    pub status: LeaderStatus,
    pub is_timeout: bool,
    /// Whether the initiator, and whether the responder, released a virus.
    pub releases: [bool; 2],
}
