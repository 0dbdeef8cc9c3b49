//! Detects quiet configurations, runs them in the timer loop, and lets the skipper read and replace them.
//!
//! An attempt to prove a configuration quiet takes O(n). So the next one waits for steps that amortize it, and for a
//! share of the steps since the last quiet stretch.

use std::rc::Rc;

use super::batch::Batch;
use super::state::{Engine, ExecutionMode};
use super::status::Aggregates;
use super::timer_column::TimerColumn;
use crate::backend::timer_loop::AgentTimer;
use crate::graph::Agent;
use crate::protocol::analysis::{ConfigurationSummary, Countdown, QuietAttempt, QuietProof};

/// An attempt is amortized by this many steps for each agent,
const DELAY_STEPS_PER_AGENT: u64 = 16;
/// and this many more,
const MIN_DELAY_STEPS: u64 = 1000;
/// and if its symbolic proof fails again, by this many for each operation. The first failure is often a near miss.
const DELAY_STEPS_PER_OPERATION: u64 = 8;
/// The delay is also at least the steps since the last quiet stretch divided by this,
const BACKOFF_DIVISOR: u64 = 8;
/// up to this many times the least delay.
const MAX_BACKOFF_FACTOR: u64 = 256;

/// What an engine knows about whether it is quiet.
#[derive(Clone, Debug)]
pub(super) struct QuietState {
    /// The proof for the current configuration. Without a column, it is dropped at the next step.
    proof: Option<Rc<QuietProof>>,
    /// The timers, while nothing else changes.
    column: Option<TimerColumn>,
    /// The mask of the watched conditions that may change under `proof`. Steps in the timer loop would miss that.
    unsettled_conditions: u32,
    /// The allocation of the last column.
    spare_timers: Vec<AgentTimer>,
    schedule: AttemptSchedule,
}

/// When the next attempt is due, in steps outside the timer loop.
#[derive(Clone, Copy, Debug)]
struct AttemptSchedule {
    min_delay: u64,
    steps_until_attempt: u64,
    /// The steps since the last quiet stretch that was long enough to pay for its attempt.
    active_step_count: u64,
    /// Whether a symbolic proof has failed during those.
    has_failed_proof: bool,
    /// The steps of the current column.
    quiet_step_count: u64,
}

impl AttemptSchedule {
    fn restart(&mut self) {
        self.steps_until_attempt = self.min_delay;
        self.active_step_count = 0;
        self.has_failed_proof = false;
    }

    /// Schedules the next attempt. `wasted_operation_count` is that of the last one's symbolic proof, if that failed.
    fn schedule_attempt(&mut self, wasted_operation_count: u64) {
        let backoff = (self.active_step_count / BACKOFF_DIVISOR).min(MAX_BACKOFF_FACTOR * self.min_delay);
        let proof_cost =
            if self.has_failed_proof { DELAY_STEPS_PER_OPERATION * wasted_operation_count } else { 0 };
        self.steps_until_attempt = self.min_delay.max(backoff).max(proof_cost);
        self.has_failed_proof |= wasted_operation_count > 0;
        self.quiet_step_count = 0;
    }
}

impl QuietState {
    pub fn new(node_count: u32) -> Self {
        let min_delay = DELAY_STEPS_PER_AGENT * u64::from(node_count) + MIN_DELAY_STEPS;
        let schedule = AttemptSchedule {
            min_delay,
            steps_until_attempt: min_delay,
            active_step_count: 0,
            has_failed_proof: false,
            quiet_step_count: 0,
        };
        Self { proof: None, column: None, unsettled_conditions: 0, spare_timers: Vec::new(), schedule }
    }

    /// Discards the proof and the column, and restarts the schedule.
    pub fn reset(&mut self) {
        self.proof = None;
        self.column = None;
        self.schedule.restart();
    }

    /// Becomes equal to `source`, without a new allocation.
    pub fn copy_from(&mut self, source: &Self) {
        if let Some(column) = self.column.take() {
            self.spare_timers = column.timers;
        }
        self.column =
            source.column.as_ref().map(|column| column.copy_into(std::mem::take(&mut self.spare_timers)));
        self.proof.clone_from(&source.proof);
        self.unsettled_conditions = source.unsettled_conditions;
        self.schedule = source.schedule;
    }

    #[inline]
    pub fn column(&self) -> Option<&TimerColumn> {
        self.column.as_ref()
    }

    pub fn column_mut(&mut self) -> Option<&mut TimerColumn> {
        self.column.as_mut()
    }

    /// Accounts for `step_count` steps outside the timer loop.
    #[inline]
    pub fn record_active_steps(&mut self, step_count: usize) {
        self.schedule.steps_until_attempt =
            self.schedule.steps_until_attempt.saturating_sub(step_count as u64);
        self.schedule.active_step_count += step_count as u64;
    }
}

impl Engine {
    /// Returns the kinds of the survivors. Takes O(n).
    pub(super) fn summarize_configuration(&self) -> ConfigurationSummary {
        let mut summary = ConfigurationSummary::new(self.bound(), self.ids.range());
        self.visit_survivors(|agent, is_leader, values| {
            summary.add_agent(is_leader, self.agent_ids[agent as usize], values)
        });
        summary
    }

    pub(super) fn prove_quiet(&self, summary: &ConfigurationSummary) -> QuietAttempt {
        let known_timer = self.program.reference_proof.as_ref().map(|proof| proof.timer);
        self.program.prover.prove(self.bound(), summary, known_timer)
    }

    /// Tries to prove the configuration quiet, unless it is proved or a skip could pass its step of convergence. If
    /// nothing but the timers changes, it moves those into a column. Takes O(n).
    pub(in crate::simulation) fn attempt_quiet_proof(&mut self) {
        let may_be_quiet = self.syntax_tree().has_leader() && self.mode != ExecutionMode::Interpreted;
        if !may_be_quiet || self.quiet.proof.is_some() || self.awaits_safe_set() {
            return;
        }
        let summary = self.summarize_configuration();
        let is_irregular =
            |proof: &Rc<QuietProof>| summary.observe_changes(self.bound(), proof.timer).is_irregular;
        let must_fail = self.program.reference_proof.as_ref().is_some_and(is_irregular);
        let attempt = (!must_fail).then(|| self.prove_quiet(&summary));
        let operation_count = attempt.as_ref().map_or(0, |attempt| attempt.operation_count);
        let proof =
            attempt.and_then(|attempt| attempt.result.ok()).filter(|proof| proof.irregular_change.is_none());

        self.quiet.schedule.schedule_attempt(if proof.is_some() { 0 } else { operation_count });

        if let Some(proof) = proof {
            self.leave_state_column();
            let has_ended = |countdown: &Countdown| {
                let subject = countdown.subject;
                summary
                    .find_range(subject.variable, subject.is_leader)
                    .is_none_or(|range| range.max == self.bound().ranges[subject.variable].min)
            };
            let active_countdowns = proof.countdowns.iter().filter(|countdown| !has_ended(countdown));
            let mut changing_variables: Vec<usize> =
                active_countdowns.map(|countdown| countdown.subject.variable).collect();
            let has_active_countdown = !changing_variables.is_empty();
            changing_variables.push(proof.timer.variable);
            self.update_unsettled_conditions(&changing_variables);
            if !has_active_countdown && self.quiet.unsettled_conditions == 0 {
                self.move_timers_to_column(&proof, &summary);
            }
            self.quiet.proof = Some(proof);
        }
    }

    fn update_unsettled_conditions(&mut self, changing_variables: &[usize]) {
        let bound = self.bound();
        if bound.has_watched_conditions() {
            self.quiet.unsettled_conditions =
                bound.find_unsettled_conditions(changing_variables, &self.ids, &self.get_totals());
        }
    }

    /// Does nothing if the timers are too far apart for a column.
    fn move_timers_to_column(&mut self, proof: &QuietProof, summary: &ConfigurationSummary) {
        let timer = proof.timer;
        let ranges =
            [true, false].into_iter().filter_map(|is_leader| summary.find_range(timer.variable, is_leader));
        let levels =
            timer.orient_range(ranges.reduce(|all, range| all.join(range)).expect("there is a survivor"));
        let deficit_limit = TimerColumn::compute_deficit_limit(levels.max, proof.timeout_level);
        if levels.max - levels.min < deficit_limit.into() {
            let view = self.memory.view();
            let deficits = (0..self.node_count())
                .map(|agent| (levels.max - timer.orient(view.read_field(agent, timer.variable))) as u32);
            let timers = self.collect_timers(deficits);
            self.install_column(TimerColumn::new(timer, levels.max, deficit_limit, timers));
        }
    }

    /// Returns the timers of a column in which each survivor has its entry of `deficits`.
    fn collect_timers(&self, deficits: impl Iterator<Item = u32>) -> Vec<AgentTimer> {
        let view = self.memory.view();
        let create_timer = |(agent, deficit)| {
            if view.has_crashed(agent) {
                AgentTimer::new(0, true)
            } else {
                AgentTimer::new(deficit, view.is_leader(agent))
            }
        };
        (0..).zip(deficits).map(create_timer).collect()
    }

    fn install_column(&mut self, column: TimerColumn) {
        self.extremes = self.extremes();
        self.quiet.column = Some(column);
        self.aggregates = Aggregates::Stale;
    }

    /// Drops the proof, and moves the timers of the column, if there is one, back into memory.
    #[inline]
    pub(super) fn leave_quiet_configuration(&mut self) {
        self.quiet.proof = None;
        self.extremes = self.extremes();
        let Some(column) = self.quiet.column.take() else { return };
        let mut view = self.memory.view_mut();
        for agent in 0..self.program.bound.node_count {
            if !view.has_crashed(agent) {
                view.write_field(agent, column.timer.variable, column.get_value(agent));
            }
        }
        self.quiet.spare_timers = column.timers;
        let schedule = &mut self.quiet.schedule;
        if schedule.quiet_step_count >= schedule.min_delay {
            schedule.restart();
        }
    }

    /// Makes the next attempt due before the next step.
    pub(in crate::simulation) fn expedite_quiet_proof(&mut self) {
        self.quiet.schedule.steps_until_attempt = 0;
    }

    #[inline]
    fn attempt_quiet_proof_if_due(&mut self) {
        if self.quiet.schedule.steps_until_attempt == 0 {
            self.attempt_quiet_proof();
        }
    }

    /// Executes the longest prefix of `batch` that the timer loop can, and returns its length. Unless that is the whole
    /// batch, the timers are then in memory.
    #[inline]
    pub(super) fn run_quiet_steps(&mut self, batch: &Batch) -> usize {
        self.attempt_quiet_proof_if_due();
        let QuietState { proof: Some(proof), column, unsettled_conditions, schedule, .. } = &mut self.quiet
        else {
            return 0;
        };
        let step_count = match column {
            Some(column) if *unsettled_conditions == 0 => column.run_batch(batch, &proof.coin_effects),
            _ => 0,
        };
        schedule.quiet_step_count += step_count as u64;
        if step_count < batch.arcs.len() {
            self.leave_quiet_configuration();
        }
        step_count
    }

    /// Returns the configuration if steps can be skipped from it: it has a leader, and is proved quiet.
    #[inline]
    pub(in crate::simulation) fn find_quiet_view(&mut self) -> Option<QuietView<'_>> {
        self.attempt_quiet_proof_if_due();
        let proof = self.quiet.proof.as_deref()?;
        (self.leaders.count > 0).then_some(QuietView { engine: self, proof })
    }

    /// Returns whether the protocol, under one leader, is quiet for ever unless a timer runs out.
    pub(in crate::simulation) fn has_endless_quiet_stretch(&self) -> bool {
        self.program
            .reference_proof
            .as_ref()
            .is_some_and(|proof| proof.coin_effects.compute_total_mask() == 0)
    }

    /// Ends a skip from a [`QuietView`]: sets each countdown to its minimum, and each timer to `deficits` below a full
    /// one. If a timer would have run out, it changes nothing and returns `false`.
    pub(in crate::simulation) fn apply_skip(&mut self, deficits: &[u32]) -> bool {
        let Some(proof) = self.quiet.proof.clone() else { return false };
        let deficit_limit = TimerColumn::compute_deficit_limit(proof.full_level, proof.timeout_level);
        if deficits.iter().any(|&deficit| deficit >= deficit_limit) {
            return false;
        }
        let bound = &self.program.bound;
        let mut view = self.memory.view_mut();
        for Countdown { subject, .. } in &proof.countdowns {
            let min = bound.ranges[subject.variable].min;
            for agent in 0..bound.node_count {
                if !view.has_crashed(agent) && view.is_leader(agent) == subject.is_leader {
                    view.write_field(agent, subject.variable, min);
                    if bound.program().display.ring == Some(subject.variable) {
                        self.extremes.min_timer = min;
                    }
                }
            }
        }
        let timers = self.collect_timers(deficits.iter().copied());
        self.install_column(TimerColumn::new(proof.timer, proof.full_level, deficit_limit, timers));
        self.quiet.schedule.quiet_step_count = self.quiet.schedule.min_delay;
        if self.quiet.unsettled_conditions != 0 {
            self.failure = self.update_status().err();
            self.update_unsettled_conditions(&[proof.timer.variable]);
            // The timer loop does not maintain them.
            self.aggregates = Aggregates::Stale;
        }
        true
    }
}

/// A countdown that has not reached its minimum at one agent.
pub(in crate::simulation) struct ActiveCountdown {
    pub agent: Agent,
    /// The decrements that it still needs.
    pub remaining: u128,
    /// Whether it always loses 1 when the agent is the initiator, and when it is the responder.
    pub is_decremented_as: [bool; 2],
}

/// An engine in a quiet configuration with a leader. Each method takes O(n).
pub(in crate::simulation) struct QuietView<'a> {
    engine: &'a Engine,
    pub proof: &'a QuietProof,
}

impl QuietView<'_> {
    /// The mask of the watched conditions that may change during a skip. Takes O(1).
    pub fn unsettled_conditions(&self) -> u32 {
        self.engine.quiet.unsettled_conditions
    }

    /// Returns the leaders, in ascending order.
    pub fn list_leaders(&self) -> Vec<Agent> {
        self.engine.list_leaders()
    }

    /// Returns the number of levels between the lowest timer and a timeout.
    pub fn find_min_timer(&self) -> u128 {
        let timer = self.proof.timer;
        let min_level = self.engine.quiet.column().map(TimerColumn::find_min_level).unwrap_or_else(|| {
            let mut min_level = i128::MAX;
            self.engine.visit_survivors(|_, _, values| {
                min_level = min_level.min(timer.orient(values[timer.variable]))
            });
            min_level
        });
        (min_level - self.proof.timeout_level) as u128
    }

    pub fn list_active_countdowns(&self) -> Vec<ActiveCountdown> {
        let mut active_countdowns = Vec::new();
        if self.engine.quiet.column().is_none() {
            self.engine.visit_survivors(|agent, is_leader, values| {
                for &Countdown { subject, is_decremented_as } in &self.proof.countdowns {
                    let remaining =
                        values[subject.variable].abs_diff(self.engine.bound().ranges[subject.variable].min);
                    if subject.is_leader == is_leader && remaining > 0 {
                        active_countdowns.push(ActiveCountdown { agent, remaining, is_decremented_as });
                    }
                }
            });
        }
        active_countdowns
    }
}
