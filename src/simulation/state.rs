//! The state of a simulation, and the queries on it. `init`, `advance`, `faults` and `checkpoint` change it.

use serde::{Deserialize, Serialize};

use super::engine::{CoinSuccess, Engine, ExecutionMode};
use super::event::Event;
use super::history::{HistoryBucket, PredicateSummary};
use super::recorder::{LogEntry, Recorder, Recovery};
use super::skip::Skipper;
use super::terms::{FinishedTerm, TermStatistics};
use crate::graph::{Agent, Pair};
use crate::language::Diagnostic;
use crate::protocol::ExecutedLines;
use crate::rng::mix_bits;
use crate::scheduler::{BernoulliProcess, UniformScheduler};

/// A runtime error of a protocol, which ends its simulation.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("the run stopped after step {step}, at {error}")]
pub struct RuntimeFailure {
    /// The number of steps that were completed.
    pub step: u128,
    /// The cause, with its location in the source.
    pub error: Diagnostic,
}

/// The details of one interaction.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Interaction {
    /// The initiator and the responder.
    pub arc: Pair,
    /// The lines that were executed.
    pub lines: ExecutedLines,
    /// Those of the lines that changed a value.
    pub effective_lines: ExecutedLines,
    /// The values of each agent of `arc` before the interaction.
    pub before: [Vec<i128>; 2],
    /// The values of each agent of `arc` after the interaction.
    pub after: [Vec<i128>; 2],
}

/// One execution of a protocol on a graph, at some step.
pub struct Simulation {
    pub(super) engine: Engine,
    pub(super) scheduler: UniformScheduler,
    /// The cursor of each is at its first success at or after `step`.
    pub(super) coins: Vec<BernoulliProcess>,
    /// The successes in the current batch. It is a field so that its allocation is reused.
    pub(super) coin_successes: Vec<CoinSuccess>,
    pub(super) skipper: Skipper,
    pub(super) is_skipping_enabled: bool,
    /// Sorted by step.
    pub(super) events: Vec<Event>,
    pub(super) applied_event_count: usize,
    pub(super) node_count: u32,
    pub(super) seed: u64,
    pub(super) step: u128,
    pub(super) skipped_steps: u128,
    pub(super) work: u64,
    pub(super) recorder: Recorder,
    pub(super) last_interaction: Option<Interaction>,
}

impl Simulation {
    /// Enables or disables the skipping of quiet steps, which affects the running time but not the states.
    pub fn set_skipping(&mut self, is_enabled: bool) {
        self.is_skipping_enabled = is_enabled;
    }

    /// Chooses the backends that execute the steps, which affects the running time but not the states.
    pub fn set_execution_mode(&mut self, mode: ExecutionMode) {
        self.engine.set_mode(mode);
    }

    /// The number of steps taken, including skipped ones.
    pub fn step(&self) -> u128 {
        self.step
    }

    /// The furthest step that it has been at with the current events. That exceeds [`Self::step`] after going back.
    pub fn furthest_step(&self) -> u128 {
        self.step.max(self.recorder.history.end_step())
    }

    /// n, the number of agents, including crashed ones.
    pub fn node_count(&self) -> u32 {
        self.node_count
    }

    /// The number of steps up to [`Self::step`] that were skipped.
    pub fn skipped_steps(&self) -> u128 {
        self.skipped_steps
    }

    /// The computation so far, in units of about one executed step. It includes replays and the cost of skips.
    pub fn work(&self) -> u64 {
        self.work
    }

    /// The engine, which holds the current configuration.
    pub fn engine(&self) -> &Engine {
        &self.engine
    }

    /// The summary of the terms up to the current step.
    pub fn terms(&self) -> &TermStatistics {
        &self.recorder.state.terms
    }

    /// The length of the current term, or 0 if there is none.
    pub fn holding_time(&self) -> u128 {
        self.terms().get_holding_time(self.step)
    }

    /// The latest log entries up to [`Self::furthest_step`], oldest first.
    pub fn log(&self) -> impl DoubleEndedIterator<Item = &LogEntry> {
        self.recorder.log.iter()
    }

    /// The terms that ended up to [`Self::furthest_step`], but only the first
    /// [`MAX_LISTED_TERMS`](super::MAX_LISTED_TERMS).
    pub fn finished_terms(&self) -> &[FinishedTerm] {
        &self.recorder.finished_terms
    }

    /// The runtime error that ended it, if there was one.
    pub fn failure(&self) -> Option<RuntimeFailure> {
        self.engine.failure().map(|error| RuntimeFailure { step: self.step, error: error.clone() })
    }

    /// The recovery from the latest fault, if there has been one.
    pub fn recovery(&self) -> Option<Recovery> {
        self.recorder.state.recovery
    }

    /// The interaction that led to the current step, if [`Self::step_once`] executed it.
    pub fn last_interaction(&self) -> Option<&Interaction> {
        self.last_interaction.as_ref()
    }

    /// Returns whether crashes have disconnected the survivors. The first call after a crash takes O(n + m).
    pub fn is_disconnected(&self) -> bool {
        self.scheduler.is_disconnected()
    }

    /// If there is no leader and the timers are proved to be counting down, returns the decrements that the highest
    /// one needs until a timeout. Takes O(n).
    pub fn find_timeout_distance(&self) -> Option<u128> {
        if self.engine.leader_status().leader_count > 0 {
            return None;
        }
        Some(self.engine.find_expiry()?.remaining)
    }

    /// Returns the values of `agent`, in the order of [`Engine::variables`].
    pub fn get_values(&self, agent: Agent) -> Vec<i128> {
        let mut values = vec![0; self.engine.variables().len()];
        self.engine.read_values(agent, &mut values);
        values
    }

    /// Returns the surviving leaders, in ascending order. Takes O(n).
    pub fn list_leaders(&self) -> Vec<Agent> {
        self.engine.list_leaders()
    }

    /// Returns a hash of every value of every agent, as `docs/model.md` defines it, in hexadecimal. Takes O(n).
    pub fn compute_digest(&self) -> String {
        let mut hash = 0;
        let mut values = vec![0; self.engine.variables().len()];
        for agent in 0..self.node_count {
            self.engine.read_values(agent, &mut values);
            for &value in &values {
                hash = mix_bits(hash ^ value as u64 ^ mix_bits((value >> 64) as u64));
            }
        }
        format!("{hash:016x}")
    }

    /// Returns the history up to [`Self::furthest_step`], in about `column_count` buckets of equal width on a linear
    /// or logarithmic axis.
    pub fn downsample_history(&self, column_count: u32, is_logarithmic: bool) -> Vec<HistoryBucket> {
        let history = &self.recorder.history;
        // An open bucket of no steps would repeat the end of the last one.
        let is_redundant = history.records_plots && self.step == history.end_step();
        let open_bucket =
            (self.step >= self.furthest_step() && !is_redundant).then(|| self.summarize_open_bucket());
        history.downsample(open_bucket, column_count, is_logarithmic)
    }

    /// Returns whether more than half of the steps up to [`Self::furthest_step`] were skipped.
    pub fn is_mostly_skipped(&self) -> bool {
        self.recorder.history.count_skipped_steps(self.step) > 0.5 * self.furthest_step() as f64
    }

    /// Ends the open history bucket at the current step, unless it is empty.
    pub(super) fn close_history_bucket(&mut self) {
        if self.step > self.recorder.history.open_bucket.start {
            self.recorder.history.close_bucket(self.summarize_open_bucket(), self.step);
            self.engine.reset_extremes();
        }
    }

    /// At step 0, begins a history that records plots with a bucket of no steps, so that it has their first values.
    pub(super) fn record_initial_plots(&mut self) {
        let history = &self.recorder.history;
        if history.records_plots && history.bucket_count() == 0 {
            self.recorder.history.close_bucket(self.summarize_open_bucket(), self.step);
        }
    }

    /// Returns the open history bucket as if it ended at the current step.
    fn summarize_open_bucket(&self) -> HistoryBucket {
        let bucket = self.recorder.history.open_bucket;
        let extremes = self.engine.extremes();
        let holding_predicates = self.engine.leader_status().predicates;
        HistoryBucket {
            start: bucket.start as f64,
            end: self.step as f64,
            leader_count_range: extremes.leader_counts,
            final_leader_count: self.engine.leader_status().leader_count,
            min_timer: extremes.min_timer.max(0) as f64,
            holding_time: self.holding_time() as f64,
            max_finished_term: bucket.max_finished_term as f64,
            skipped_steps: bucket.skipped_steps as f64,
            plots: if self.recorder.history.records_plots {
                self.engine.evaluate_plots()
            } else {
                Vec::new()
            },
            predicates: PredicateSummary {
                has_held: holding_predicates | bucket.changed_predicates,
                has_failed: (self.engine.watched_predicates() & !holding_predicates)
                    | bucket.changed_predicates,
                is_undecided: bucket.undecided_predicates,
            },
        }
    }
}
