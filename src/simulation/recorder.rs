//! Records what happens in a simulation: its terms, the history for charts, and a log.
//!
//! Steps that are replayed from a checkpoint are not recorded a second time.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::history::History;
use super::leader_status::LeaderStatus;
use super::milestone::{Milestone, MilestoneSet};
use super::terms::{FinishedTerm, Term, TermStatistics};
use crate::graph::Agent;

/// The log keeps this many of the latest entries.
const MAX_LOG_ENTRIES: usize = 100;
/// The list of finished terms keeps this many of the earliest.
pub const MAX_LISTED_TERMS: usize = 100_000;

/// An entry of a simulation's log.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LogEntry {
    /// The step after which it happened.
    pub step: u128,
    /// What happened.
    pub kind: LogEntryKind,
    /// The leader that it happened to. A term has none unless the specification is an election.
    pub agent: Option<Agent>,
}

/// What a [`LogEntry`] reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum LogEntryKind {
    /// The agent became the only leader, or the specification began to hold.
    TermStarted,
    /// The configuration entered the safe set.
    SafeSetEntered,
    /// The agent ceased to be the only leader, or the specification ceased to hold.
    TermEnded,
    /// The agent released a virus.
    VirusReleased,
}

/// The recovery from the latest fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Recovery {
    /// The step of the fault.
    pub fault_step: u128,
    /// The first safe step at or after the fault, if there has been one.
    pub safe_step: Option<u128>,
}

impl Recovery {
    /// Returns the number of steps that the recovery took, if it is complete.
    pub fn step_count(self) -> Option<u128> {
        Some(self.safe_step? - self.fault_step)
    }
}

/// The part of the record that describes the current step, and that a checkpoint restores.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct RecorderState {
    pub terms: TermStatistics,
    pub recovery: Option<Recovery>,
    /// Whether the last recorded status was safe.
    is_safe: bool,
    /// The mask of the watched predicates that held in the last recorded status, if there has been one.
    predicates: Option<u32>,
}

pub(super) struct Recorder {
    pub state: RecorderState,
    pub history: History,
    pub log: VecDeque<LogEntry>,
    pub finished_terms: Vec<FinishedTerm>,
    /// The steps before this one are already in `log` and `finished_terms`.
    pub first_unrecorded_step: u128,
}

impl Recorder {
    pub fn new(history: History) -> Self {
        Self {
            state: RecorderState::default(),
            history,
            log: VecDeque::new(),
            finished_terms: Vec::new(),
            first_unrecorded_step: 0,
        }
    }

    /// Creates a recorder that keeps only its `state`: no history bucket closes, and nothing is logged or listed.
    pub fn without_history() -> Self {
        let mut recorder = Self { first_unrecorded_step: u128::MAX, ..Self::new(History::new(0, None)) };
        recorder.history.open_bucket.due_step = u128::MAX;
        recorder
    }

    /// Records the `status` after `step` steps, and returns the milestones of its change.
    #[inline(always)]
    pub fn record_status(&mut self, step: u128, status: LeaderStatus) -> MilestoneSet {
        let leader = status.term_leader();
        let is_same_term = match &self.state.terms.current {
            Some(term) => status.is_correct && term.leader == leader,
            None => !status.is_correct,
        };
        let was_safe = self.state.is_safe && is_same_term;
        self.state.is_safe = status.is_safe;
        let mut milestones =
            MilestoneSet::EMPTY.with(Milestone::StatusChanged, !is_same_term || was_safe != status.is_safe);
        if !is_same_term {
            milestones = milestones | self.finish_term(step);
            if status.is_correct {
                self.state.terms.current = Some(Term { leader, start_step: step, safe_step: None });
                self.append_log(step, LogEntryKind::TermStarted, leader);
            }
        }
        if status.is_safe && !was_safe {
            self.state.terms.record_safe_step(step);
            if let Some(recovery) = &mut self.state.recovery {
                recovery.safe_step.get_or_insert(step);
            }
            self.append_log(step, LogEntryKind::SafeSetEntered, leader);
            milestones = milestones.with(Milestone::Safe, true).with(Milestone::Convergence, true);
        }
        let changed_predicates =
            self.state.predicates.replace(status.predicates).map_or(0, |old| old ^ status.predicates);
        self.history.open_bucket.changed_predicates |= changed_predicates;
        milestones.with_predicates(changed_predicates, status.predicates)
    }

    /// Ends the current term, if there is one, and returns the milestones of that.
    #[inline(always)]
    fn finish_term(&mut self, step: u128) -> MilestoneSet {
        let Some(finished) = self.state.terms.finish_term(step) else { return MilestoneSet::EMPTY };
        let bucket = &mut self.history.open_bucket;
        bucket.max_finished_term = bucket.max_finished_term.max(finished.length);
        if self.finished_terms.len() < MAX_LISTED_TERMS && step >= self.first_unrecorded_step {
            self.finished_terms.push(*finished);
        }
        let leader = finished.term.leader;
        let was_safe = finished.term.safe_step.is_some();
        self.append_log(step, LogEntryKind::TermEnded, leader);
        MilestoneSet::EMPTY.with(Milestone::TermEnded, true).with(Milestone::SafeTermEnded, was_safe)
    }

    /// Records the `status` after a fault at `step`, which begins a new recovery, and returns the milestones.
    pub fn record_fault(&mut self, step: u128, status: LeaderStatus) -> MilestoneSet {
        self.state.recovery = Some(Recovery { fault_step: step, safe_step: status.is_safe.then_some(step) });
        self.record_status(step, status).with(Milestone::StatusChanged, true)
    }

    /// Appends an entry to the log, unless `step` is being replayed.
    #[inline(always)]
    pub fn append_log(&mut self, step: u128, kind: LogEntryKind, agent: Option<Agent>) {
        if step >= self.first_unrecorded_step {
            if self.log.len() == MAX_LOG_ENTRIES {
                self.log.pop_front();
            }
            self.log.push_back(LogEntry { step, kind, agent });
        }
    }
}
