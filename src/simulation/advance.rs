//! Advances a simulation: by skips, or by batches of steps.

use super::engine::{Batch, CoinSuccess};
use super::milestone::{Milestone, MilestoneSet};
use super::recorder::LogEntryKind;
use super::skip::SkipOutcome;
use super::state::{Interaction, Simulation};
use crate::limits::MAX_COUNT;
use crate::protocol::{CORRECT_BIT, ExecutedLines, PREDICATE_BITS, SAFE_BIT};

/// Where [`Simulation::advance`] stops: at a step, or earlier at a milestone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StopCondition {
    /// The step to stop at. No simulation passes [`MAX_COUNT`].
    pub step: u128,
    /// The milestone to stop at, if it comes first.
    pub milestone: Option<Milestone>,
}

impl StopCondition {
    /// Creates the condition that stops at `step` only.
    pub fn at_step(step: u128) -> Self {
        Self { step, milestone: None }
    }

    /// Creates the condition that stops at the next `milestone`, or else at [`MAX_COUNT`].
    pub fn at_milestone(milestone: Milestone) -> Self {
        Self { step: MAX_COUNT, milestone: Some(milestone) }
    }
}

/// Why [`Simulation::advance`] stopped before its budget was spent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StopReason {
    /// It reached the step of the stop condition.
    Step,
    /// It reached the milestone of the stop condition.
    Milestone(Milestone),
    /// The protocol had a runtime error, which [`Simulation::failure`] returns.
    Failed,
}

impl Simulation {
    /// Advances until `condition` is met, or until about `budget` units of [work](Self::work) are spent. Returns why
    /// it stopped, or `None` if the budget ran out. [`Self::new`] has an example.
    pub fn advance(&mut self, condition: StopCondition, budget: u64) -> Option<StopReason> {
        let milestone = condition.milestone;
        let last_step = condition.step.min(MAX_COUNT);
        let work_limit = self.work.saturating_add(budget);
        if self.engine.failure().is_some() {
            return Some(StopReason::Failed);
        }
        if milestone.is_some_and(|milestone| milestone.is_reached_in(self.engine.leader_status())) {
            return milestone.map(StopReason::Milestone);
        }
        while self.step < last_step {
            if self.work >= work_limit {
                return None;
            }
            let remaining_budget = work_limit - self.work;
            let bucket = &self.recorder.history.open_bucket;
            let skip_end = last_step.min(self.next_event_step()).min(bucket.limit_step);
            let batch_end = skip_end.min(bucket.due_step).min(self.step + u128::from(remaining_budget));
            let step_milestones = if self.try_skip(skip_end, milestone, remaining_budget) {
                MilestoneSet::EMPTY
            } else {
                self.run_batch(batch_end, milestone)
            };
            let milestones = step_milestones | self.finish_step();
            if self.engine.failure().is_some() {
                return Some(StopReason::Failed);
            }
            if milestones.contains(milestone) {
                return milestone.map(StopReason::Milestone);
            }
        }
        Some(StopReason::Step)
    }

    /// Executes one step, and keeps its details as [`Self::last_interaction`]. At [`MAX_COUNT`], or after a failure,
    /// it does nothing.
    pub fn step_once(&mut self) {
        if self.step < MAX_COUNT && self.engine.failure().is_none() {
            let arc = self.scheduler.get_arcs(self.step, self.step + 1)[0];
            let before = arc.map(|agent| self.get_values(agent));
            let successes = self.coins.iter().rev().map(|coin| coin.next_success() == self.step);
            let coin_mask = successes.fold(0, |mask, succeeds| mask << 1 | u32::from(succeeds));
            let (trace, _) = self.engine.trace_step(arc, coin_mask);
            self.run_batch(self.step + 1, None);
            let to_listing_lines =
                |source_lines| ExecutedLines::from_source_lines(self.engine.syntax_tree(), source_lines);
            self.last_interaction = Some(Interaction {
                arc,
                lines: to_listing_lines(&trace.executed),
                effective_lines: to_listing_lines(&trace.effective),
                before,
                after: arc.map(|agent| self.get_values(agent)),
            });
            self.finish_step();
        }
    }

    /// Applies the events of the step just reached, closes the history bucket if it is due, and returns the events'
    /// milestones.
    fn finish_step(&mut self) -> MilestoneSet {
        let milestones = self.apply_due_events();
        if self.step >= self.recorder.history.open_bucket.due_step {
            self.close_history_bucket();
        }
        milestones
    }

    /// Executes at most one scheduler block of the steps before `end`, and stops at `milestone`. Returns the milestones
    /// of the last step that had any.
    fn run_batch(&mut self, end: u128, milestone: Option<Milestone>) -> MilestoneSet {
        let start = self.step;
        let arcs = self.scheduler.get_arcs(start, end);
        let batch_end = start + arcs.len() as u128;
        self.coin_successes.clear();
        for (coin_index, coin) in (0..).zip(&mut self.coins) {
            while coin.next_success() < batch_end {
                self.coin_successes
                    .push(CoinSuccess { step_index: (coin.next_success() - start) as u32, coin_index });
                coin.seek(coin.next_success() + 1);
            }
        }
        self.coin_successes.sort();

        let batch = Batch {
            arcs,
            coin_successes: &self.coin_successes,
            may_stop: milestone.is_some(),
            reports_timeouts: milestone == Some(Milestone::Timeout),
        };
        // A run is usually quiet once it has converged, so a skip is attempted there, whatever the backoff.
        let skips_at_convergence = self.is_skipping_enabled
            && self.recorder.state.terms.convergence_step.is_none()
            && self.skipper.is_worth_trying(start, MAX_COUNT);
        let mut milestones = MilestoneSet::EMPTY;
        let step_count = self.engine.run_batch(
            &batch,
            #[inline(always)]
            |event| {
                let step = start + event.step_count as u128;
                let has_release = event.releases[0] | event.releases[1];
                if has_release {
                    let agents = arcs[event.step_count - 1].into_iter().zip(event.releases);
                    for (agent, _) in agents.filter(|&(_, has_released)| has_released) {
                        self.recorder.append_log(step, LogEntryKind::VirusReleased, Some(agent));
                    }
                }
                milestones = self
                    .recorder
                    .record_status(step, event.status)
                    .with(Milestone::Timeout, event.is_timeout)
                    .with(Milestone::VirusReleased, has_release);
                milestones.contains(milestone) || (skips_at_convergence && event.status.is_safe)
            },
        );
        if skips_at_convergence && self.terms().convergence_step.is_some() {
            self.engine.expedite_quiet_proof();
        }
        self.step += step_count as u128;
        self.work += step_count as u64;
        self.last_interaction = None;

        // After an early stop, the cursors may be past successes that have not been used.
        if self.coin_successes.last().is_some_and(|success| success.step_index as usize >= step_count) {
            for coin in &mut self.coins {
                coin.rewind(self.step);
            }
        }
        milestones
    }

    /// Spends about `budget` on a skip that ends at or before `end`, and applies it if it is ready. Returns `false`
    /// if the next steps must be executed instead, as they must if they could have a term's change or `milestone`.
    fn try_skip(&mut self, end: u128, milestone: Option<Milestone>, budget: u64) -> bool {
        if !self.is_skipping_enabled
            || !self.skipper.is_worth_trying(self.step, end)
            || self.scheduler.is_forced(self.step)
        {
            return false;
        }
        let status = self.engine.leader_status();
        let awaited_safe_bit = if status.is_correct && !status.is_safe { SAFE_BIT } else { 0 };
        let exact_conditions =
            CORRECT_BIT | awaited_safe_bit | milestone.map_or(0, Milestone::to_predicate_mask);
        let Some(configuration) = self.engine.find_quiet_view() else { return false };
        let unsettled_conditions = configuration.unsettled_conditions();
        if unsettled_conditions & exact_conditions != 0 {
            return false;
        }
        // The proofs require a path from every survivor to a leader.
        if self.scheduler.is_disconnected() {
            return false;
        }
        let (outcome, work) =
            self.skipper.advance(&configuration, &mut self.scheduler, &self.coins, self.step..end, budget);
        self.work += work;
        match outcome {
            SkipOutcome::InProgress => true,
            SkipOutcome::Declined => false,
            SkipOutcome::Ready { end_step, deficits } => {
                self.apply_skip(end_step, &deficits, unsettled_conditions & PREDICATE_BITS)
            }
        }
    }

    /// Jumps to `end_step`, at which each timer is tmax minus its entry in `deficits`. Returns `false`, and stays
    /// at the current step, if the engine rejects those timers. The mask of `undecided_predicates` may change meanwhile.
    fn apply_skip(&mut self, end_step: u128, deficits: &[u32], undecided_predicates: u32) -> bool {
        // A skip that outlasts the open bucket gets its own, so that charts show where it began.
        if end_step > self.recorder.history.open_bucket.due_step {
            self.close_history_bucket();
        }
        if !self.engine.apply_skip(deficits) {
            self.skipper.postpone_until(end_step);
            return false;
        }
        self.skipped_steps += end_step - self.step;
        self.recorder.history.open_bucket.skipped_steps += end_step - self.step;
        self.recorder.history.open_bucket.undecided_predicates |= undecided_predicates;
        self.recorder.record_status(end_step, self.engine.leader_status());
        self.step = end_step;
        self.last_interaction = None;
        for coin in &mut self.coins {
            coin.seek(end_step);
        }
        true
    }

    /// In a quiet configuration, returns the next step at which a coin's success has an effect, if that is before the
    /// next event. The search spends about `budget`, and resumes at the next call.
    pub(super) fn find_next_effective_success(&mut self, budget: u64) -> Option<u128> {
        if self.scheduler.is_forced(self.step) {
            return None;
        }
        self.engine.attempt_quiet_proof();
        let configuration = self.engine.find_quiet_view()?;
        let step = self.skipper.find_next_effective_success(
            &configuration,
            &self.scheduler,
            &self.coins,
            self.step,
            budget,
        )?;
        (step < self.next_event_step()).then_some(step)
    }
}
