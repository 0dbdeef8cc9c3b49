//! Statistics of terms. A term is a maximal interval of steps in which the specification holds: in an
//! election, that the same agent is the only leader.

use serde::{Deserialize, Serialize};

use crate::graph::Agent;

/// An interval of steps in which the specification holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Term {
    /// The only leader, if the specification is an election.
    pub leader: Option<Agent>,
    /// The step of its first configuration.
    pub start_step: u128,
    /// The step of its first safe configuration, if it has had one.
    pub safe_step: Option<u128>,
}

/// A term that has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FinishedTerm {
    /// Its leader and its beginning.
    pub term: Term,
    /// The holding time in steps, including the step that ended the term.
    pub length: u128,
}

/// A summary of the terms up to the current step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TermStatistics {
    /// The term in progress, if the specification holds.
    pub current: Option<Term>,
    /// The first step with a safe configuration, which is the convergence time.
    pub convergence_step: Option<u128>,
    /// The latest finished term.
    pub last_finished: Option<FinishedTerm>,
    /// The number of finished terms.
    pub finished_count: u64,
    /// The sum of the lengths of the finished terms.
    pub total_length: u128,
    /// The greatest length of a finished term, or 0.
    pub max_length: u128,
}

impl TermStatistics {
    /// Ends the current term, if there is one, after `step` steps, and returns it.
    #[inline(always)]
    pub(super) fn finish_term(&mut self, step: u128) -> Option<&FinishedTerm> {
        let term = self.current.take()?;
        let length = step - term.start_step;
        self.finished_count += 1;
        self.total_length += length;
        self.max_length = self.max_length.max(length);
        Some(self.last_finished.insert(FinishedTerm { term, length }))
    }

    /// Records that the configuration after `step` steps is safe.
    pub(super) fn record_safe_step(&mut self, step: u128) {
        if let Some(term) = &mut self.current {
            term.safe_step.get_or_insert(step);
            self.convergence_step.get_or_insert(step);
        }
    }

    /// Returns the length of the current term at `step`, or 0 if there is none.
    pub fn get_holding_time(&self, step: u128) -> u128 {
        self.current.map_or(0, |term| step - term.start_step)
    }

    /// Returns the mean length of the finished terms, if there are any.
    pub fn compute_mean_length(&self) -> Option<f64> {
        (self.finished_count > 0).then(|| self.total_length as f64 / self.finished_count as f64)
    }
}
