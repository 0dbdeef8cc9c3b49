//! Keeps the leader status: the counters of the leaders, and the aggregates with the conditions on them.
//!
//! Unless a condition is watched, the aggregates matter only while a leader's term is not yet safe. They are recounted
//! when that begins, unless earlier recounts have been so frequent that they are still maintained.

use std::borrow::Cow;

use super::state::Engine;
use crate::backend::interpreter::AggregateCounts;
use crate::backend::layout::{LEADER_FLAGS, MAX_RECOUNT_DEBT, MemoryLayout};
use crate::graph::Agent;
use crate::language::ast::{Aggregate, Expr};
use crate::language::{Diagnostic, Specification};
use crate::protocol::{BoundProgram, CORRECT_BIT, PREDICATE_BITS, SAFE_BIT};
use crate::simulation::leader_status::LeaderStatus;

/// The number of leaders, and a sum that identifies the leader if there is exactly one.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct LeaderCounters {
    pub count: u32,
    /// The sum of the leaders' record addresses in a memory at address 0, modulo 2^32.
    offset_sum: u32,
}

impl LeaderCounters {
    /// Creates the counters from the sum of the record addresses in a memory at `base_address`.
    #[inline]
    pub fn from_address_sum(count: u32, address_sum: u32, base_address: u32) -> Self {
        Self { count, offset_sum: address_sum.wrapping_sub(count.wrapping_mul(base_address)) }
    }

    /// The inverse of [`Self::from_address_sum`].
    #[inline]
    pub fn to_address_sum(self, base_address: u32) -> u32 {
        self.offset_sum.wrapping_add(self.count.wrapping_mul(base_address))
    }

    /// Adds the leader `agent` if `sign` is 1, removes it if `sign` is −1, and does nothing if `sign` is 0.
    #[inline]
    pub fn count_leader(&mut self, layout: &MemoryLayout, agent: Agent, sign: i32) {
        self.count = self.count.strict_add_signed(sign);
        self.offset_sum =
            self.offset_sum.wrapping_add_signed(sign * layout.compute_record_address(0, agent) as i32);
    }

    /// Returns the status under `specification`, in which the mask of `conditions` holds. It is safe if there is a
    /// term and `is_term_safe`.
    #[inline]
    pub fn to_status(
        self,
        layout: &MemoryLayout,
        specification: Specification,
        conditions: u32,
        is_term_safe: bool,
    ) -> LeaderStatus {
        let sole_leader = (self.count == 1).then_some(self.offset_sum / layout.record_size);
        let is_correct = if specification == Specification::Election {
            sole_leader.is_some()
        } else {
            conditions & CORRECT_BIT != 0
        };
        LeaderStatus {
            leader_count: self.count,
            sole_leader,
            specification,
            is_correct,
            is_safe: is_correct && is_term_safe,
            predicates: conditions & PREDICATE_BITS,
        }
    }
}

/// Where the current values of the aggregates are.
#[derive(Clone, Debug)]
pub(super) enum Aggregates {
    Stale,
    /// With the interpreter.
    Interpreted(AggregateCounts),
    /// In the engine's memory.
    Compiled,
}

impl Engine {
    /// Returns the aggregates for a copy of this engine, whose memory has no hash tables.
    pub(super) fn copy_aggregates(&self) -> Aggregates {
        if self.needs_aggregates() && self.program.layout.tables.is_empty() {
            self.aggregates.clone()
        } else {
            Aggregates::Stale
        }
    }

    /// Returns whether there is one leader whose term is not yet safe.
    #[inline]
    pub(super) fn awaits_safe_set(&self) -> bool {
        self.status.term_leader().is_some() && !self.status.is_safe
    }

    #[inline]
    pub(super) fn needs_aggregates(&self) -> bool {
        self.awaits_safe_set() || self.bound().has_watched_conditions()
    }

    /// Sets the `aggregates` that a recount has produced, and adds its cost to the debt.
    pub(super) fn set_recounted_aggregates(&mut self, aggregates: Aggregates) {
        self.aggregates = aggregates;
        self.recount_debt += u64::from(self.program.layout.recount_cost);
    }

    /// Accounts for `step_count` executed steps, and drops the aggregates unless they must be kept.
    #[inline]
    pub(super) fn repay_recount_debt(&mut self, step_count: usize) {
        self.recount_debt = self.recount_debt.saturating_sub(step_count as u64);
        if !self.needs_aggregates() && self.recount_debt <= MAX_RECOUNT_DEBT.into() {
            self.aggregates = Aggregates::Stale;
        }
    }

    /// Evaluates the leader condition of every survivor, and marks the aggregates as stale. Takes O(n).
    pub(super) fn recount_leaders(&mut self) {
        let bound = &self.program.bound;
        let id_range = self.ids.range();
        let mut view = self.memory.view_mut();
        let mut values = vec![0; bound.variables.len()];
        self.leaders = LeaderCounters::default();
        for (agent, &id) in (0..).zip(self.agent_ids.iter()) {
            if !view.has_crashed(agent) {
                view.read_values(agent, &mut values);
                let is_leader = bound.test_agent(&bound.leader_condition, id_range, id, &mut values);
                view.write_flags(agent, if is_leader { LEADER_FLAGS } else { 0 });
                if is_leader {
                    self.leaders.count_leader(view.layout, agent, 1);
                }
            }
        }
        self.aggregates = Aggregates::Stale;
        self.needs_recount = false;
    }

    /// Derives the status from the counters, and returns whether a term has begun, ended or become safe, or a watched
    /// predicate has changed.
    pub(super) fn update_status(&mut self) -> Result<bool, Diagnostic> {
        if self.bound().has_watched_conditions() {
            self.refresh_aggregates()?;
            self.conditions = self.bound().test_watched_conditions(&self.ids, &self.get_totals());
        }
        let previous = self.status;
        let is_term_safe = previous.is_safe || self.conditions & SAFE_BIT != 0;
        self.status = self.leaders.to_status(
            &self.program.layout,
            self.bound().specification,
            self.conditions,
            is_term_safe,
        );
        let has_same_leader = self.status.term_leader() == previous.term_leader();
        self.status.is_safe &= has_same_leader;
        self.extremes.leader_counts.include(self.leaders.count);
        if self.awaits_safe_set() {
            self.status.is_safe = self.evaluate_safe_condition()?;
        }
        Ok(!has_same_leader
            || self.status.is_correct != previous.is_correct
            || self.status.is_safe != previous.is_safe
            || self.status.predicates != previous.predicates)
    }

    /// Returns whether the safe condition holds now. It does if the program declares none.
    fn evaluate_safe_condition(&mut self) -> Result<bool, Diagnostic> {
        if self.bound().safe_condition.is_none() {
            return Ok(true);
        }
        self.refresh_aggregates()?;
        Ok(self.bound().test_safe_condition(self.ids.range(), self.ids.count(), &self.get_totals()))
    }

    /// Recounts the aggregates if they are stale.
    fn refresh_aggregates(&mut self) -> Result<(), Diagnostic> {
        if matches!(self.aggregates, Aggregates::Stale) {
            self.program.interpreted_count.update(|count| count + u64::from(self.node_count()));
            // Compiled code cannot read either kind of column.
            if self.uses_compiled_code() && self.quiet.column().is_none() && self.state_column.is_none() {
                self.recount_compiled_aggregates()?;
            } else {
                self.recount_interpreted_aggregates();
            }
        }
        Ok(())
    }

    /// Returns the value of each aggregate. Takes O(n) if they are stale.
    pub(super) fn get_totals(&self) -> Cow<'_, [i64]> {
        match &self.aggregates {
            Aggregates::Stale => self.count_aggregates(self.bound()).totals.into(),
            Aggregates::Interpreted(counts) => Cow::Borrowed(&counts.totals),
            Aggregates::Compiled => self.read_compiled_aggregates().into(),
        }
    }

    pub(super) fn recount_interpreted_aggregates(&mut self) {
        self.set_recounted_aggregates(Aggregates::Interpreted(self.count_aggregates(self.bound())));
    }

    /// Counts the aggregates of `bound`, which may watch other conditions than this engine does. Takes O(n).
    pub(super) fn count_aggregates(&self, bound: &BoundProgram) -> AggregateCounts {
        let mut counts = AggregateCounts::new(bound);
        let reads_id = bound.aggregates.iter().filter_map(Aggregate::counted_condition).any(Expr::reads_id);
        self.visit_groups(reads_id, &mut |id, values, agent_count| {
            counts.count_agent(bound, &self.ids, id, values, agent_count as i32)
        });
        counts
    }
}
