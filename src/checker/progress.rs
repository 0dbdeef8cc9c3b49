//! Reports the progress of a check at intervals of work.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::number_format::format_count;

/// The work between two reports, in units of about one transition.
const REPORT_INTERVAL: u64 = 1_000_000;

/// A part of a check. They run in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Phase {
    /// Finds the configurations that the start can reach.
    Exploring,
    /// Interprets the interaction for every pair of states, unless the check is from a start.
    Tabulating,
    /// Finds the safe set.
    Classifying,
    /// Computes the convergence times.
    Convergence,
    /// Computes the holding times.
    Holding,
    /// Computes the stabilization times.
    Stabilization,
}

impl Phase {
    /// Returns the fractions of a typical check at which the phase begins and ends, unless its length is unknown.
    fn get_span(self) -> Option<Range<f64>> {
        match self {
            Self::Exploring => None,
            Self::Tabulating => Some(0.0..0.05),
            Self::Classifying => Some(0.05..0.2),
            Self::Convergence => Some(0.2..0.6),
            Self::Holding => Some(0.6..0.8),
            Self::Stabilization => Some(0.8..1.0),
        }
    }
}

/// How far a check has come.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    /// The current phase.
    pub phase: Phase,
    /// The finished fraction of the whole check. It is `None` in [`Phase::Exploring`].
    pub fraction: Option<f64>,
    /// The number of configurations, or of pairs of states, that the phase has processed.
    pub count: u64,
}

impl Progress {
    /// Says what the check is doing, without a full stop.
    pub fn describe(&self) -> String {
        match self.phase {
            Phase::Exploring => format!("Exploring: {} so far", format_count(self.count, "configuration")),
            Phase::Tabulating => "Tabulating the interaction".to_owned(),
            Phase::Classifying => "Finding the safe set".to_owned(),
            Phase::Convergence => "Computing convergence times".to_owned(),
            Phase::Holding => "Computing holding times".to_owned(),
            Phase::Stabilization => "Computing stabilization times".to_owned(),
        }
    }
}

/// Counts work, and calls a callback after each [`REPORT_INTERVAL`].
pub(super) struct ProgressReporter<'a> {
    on_progress: &'a mut dyn FnMut(Progress),
    phase: Phase,
    finished_count: u64,
    total_count: u64,
    unreported_work: u64,
}

impl<'a> ProgressReporter<'a> {
    pub fn new(on_progress: &'a mut dyn FnMut(Progress)) -> Self {
        Self { on_progress, phase: Phase::Exploring, finished_count: 0, total_count: 0, unreported_work: 0 }
    }

    /// Reports the beginning of `phase`, which has `total_count` items.
    pub fn begin_phase(&mut self, phase: Phase, total_count: usize) {
        self.phase = phase;
        self.finished_count = 0;
        self.total_count = total_count as u64;
        self.report();
    }

    /// Records an item that took `work`.
    #[inline]
    pub fn finish_item(&mut self, work: usize) {
        self.finished_count += 1;
        self.add_work(work);
    }

    /// Records that `count` items are finished in all.
    pub fn set_finished_count(&mut self, count: u32) {
        self.finished_count = count.into();
    }

    /// Records `work` that finishes no item.
    #[inline]
    pub fn add_work(&mut self, work: usize) {
        self.unreported_work += work as u64;
        if self.unreported_work >= REPORT_INTERVAL {
            self.report();
        }
    }

    #[cold]
    fn report(&mut self) {
        self.unreported_work = 0;
        let share = (self.finished_count as f64 / self.total_count.max(1) as f64).min(1.0);
        let fraction = self.phase.get_span().map(|span| span.start * (1.0 - share) + span.end * share);
        (self.on_progress)(Progress { phase: self.phase, fraction, count: self.finished_count });
    }
}
