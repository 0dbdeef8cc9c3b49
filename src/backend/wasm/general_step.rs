//! Generates the code for a step that no fast loop executes. It makes no assumption, and records the step's event.

use super::dataflow::{Location, Operator, Value};
use super::function_builder::{FunctionBuilder, Label};
use super::interface::TimeoutWatch;
use super::memory::{AgentRecord, locate_cell};
use super::transition::Exclusions;
use crate::backend::layout::{ARC_SIZE, EVENT_SIZE, EventBit, EventField, HeaderCell, U32_SIZE};
use crate::language::Specification;

impl FunctionBuilder<'_> {
    /// Executes the step at the cursor, which is no self-loop, advances the cursor, and returns whether the step has an event. If it has a
    /// runtime error, it jumps to `failure` without an effect.
    pub fn emit_general_step(&mut self, timeout_watch: Option<TimeoutWatch>, failure: Label) -> Value {
        let agents = &self.select_arc();
        let mut transition = self.translate_interaction(agents, Exclusions::default(), failure);
        let differences = self.update_flags(agents, &mut transition);
        let is_timeout =
            timeout_watch.map_or(Value::FALSE, |watch| self.test_timeout(watch, agents, differences));
        let mut event_bits = Value::Constant(0);
        for (is_set, bit) in [
            (transition.releases[0], EventBit::InitiatorReleases),
            (transition.releases[1], EventBit::ResponderReleases),
            (is_timeout, EventBit::Timeout),
        ] {
            event_bits = self.set_event_bit(event_bits, bit, is_set);
        }

        // These read the state before the step.
        let new_fields = transition.fields.iter().flat_map(|fields| &fields[..self.bound.variables.len()]);
        for &value in new_fields.chain(&differences).chain([&event_bits]) {
            self.materialize(value);
        }
        if !self.bound.aggregates.is_empty() {
            let has_aggregates = self.load_cell(HeaderCell::HasAggregates);
            self.emit_if(has_aggregates, |builder| {
                for (agent, fields) in agents.iter().zip(&transition.fields) {
                    builder.update_aggregates(agent, fields);
                }
            });
        }
        self.commit_step(agents, &transition);
        if let Some(new_timer) = self.find_min_new_timer(agents, &transition) {
            let old_min_timer = self.load_cell(HeaderCell::MinTimer);
            let min_timer = self.values.apply(Operator::Min, old_min_timer, new_timer);
            self.store_cell(HeaderCell::MinTimer, min_timer);
        }

        let has_term_changed = self.update_status(agents, differences);
        let have_conditions_changed = self.update_conditions();
        let has_status_changed = self.values.or(has_term_changed, have_conditions_changed);
        let has_event_bit = self.values.test_not_equal(event_bits, 0);
        let has_event = self.values.or(has_status_changed, has_event_bit);
        self.advance_cursor(ARC_SIZE);
        self.append_event(event_bits, has_event);
        has_event
    }

    /// Returns whether the step is a timeout that the host has asked to hear of.
    fn test_timeout(
        &mut self,
        watch: TimeoutWatch,
        agents: &[AgentRecord; 2],
        differences: [Value; 2],
    ) -> Value {
        let is_reported = self.get_cell(HeaderCell::ReportsTimeouts);
        self.test_if(is_reported, |builder| {
            builder.test_creates_leader_at_low_timer(watch, agents, differences)
        })
    }

    fn test_creates_leader_at_low_timer(
        &mut self,
        TimeoutWatch { timer, max_level }: TimeoutWatch,
        agents: &[AgentRecord; 2],
        differences: [Value; 2],
    ) -> Value {
        let limit = Value::Constant(timer.orient(max_level) as i64);
        let [x_value, y_value] = agents.each_ref().map(|agent| agent.fields[timer.variable]);
        let are_both_high = if timer.counts_up {
            let larger = self.values.apply(Operator::Max, x_value, y_value);
            self.values.test_less(larger, limit)
        } else {
            let smaller = self.values.apply(Operator::Min, x_value, y_value);
            self.values.test_less(limit, smaller)
        };
        let max_difference = self.values.apply(Operator::Max, differences[0], differences[1]);
        let has_new_leader = self.values.test_less(0, max_difference);
        self.values.select(are_both_high, 0, has_new_leader)
    }

    fn set_event_bit(&mut self, bits: Value, bit: EventBit, is_set: Value) -> Value {
        let mask = self.values.multiply(is_set, 1 << bit as u32);
        self.values.add(bits, mask)
    }

    /// Evaluates the watched conditions, and returns whether one has changed.
    fn update_conditions(&mut self) -> Value {
        if !self.bound.has_watched_conditions() {
            return Value::FALSE;
        }
        let old_conditions = self.load_cell(HeaderCell::Conditions);
        let words = self.load_count_words();
        let new_conditions = self.test_watched_conditions(&words);
        self.store_cell(HeaderCell::Conditions, new_conditions);
        self.values.test_not_equal(new_conditions, old_conditions)
    }

    /// Updates the leaders' count, sum and extremes, and returns whether the term of an election has begun, ended or
    /// become safe.
    fn update_status(&mut self, agents: &[AgentRecord; 2], differences: [Value; 2]) -> Value {
        let [old_count, old_min, old_max, was_awaiting] = [
            HeaderCell::LeaderCount,
            HeaderCell::MinLeaderCount,
            HeaderCell::MaxLeaderCount,
            HeaderCell::AwaitsSafeSet,
        ]
        .map(|cell| self.load_cell(cell));
        let count =
            differences.into_iter().fold(old_count, |sum, difference| self.values.add(sum, difference));
        let address_sum = self.copy_cell(HeaderCell::LeaderAddressSum);
        for (agent, difference) in agents.iter().zip(differences) {
            self.add_address(address_sum.local, agent, difference);
        }
        self.store_copy(address_sum);
        let stores = [
            (HeaderCell::LeaderCount, count),
            (HeaderCell::MinLeaderCount, self.values.apply(Operator::Min, old_min, count)),
            (HeaderCell::MaxLeaderCount, self.values.apply(Operator::Max, old_max, count)),
        ];
        self.store_all(&stores.map(|(cell, value)| (locate_cell(cell), value)));

        if self.bound.specification != Specification::Election {
            return Value::FALSE;
        }
        let [was_in_term, is_in_term] = [old_count, count].map(|count| self.values.test_equal(count, 1));
        let [has_x_changed, has_y_changed] =
            differences.map(|difference| self.values.test_not_equal(difference, 0));
        let have_leaders_changed = self.values.or(has_x_changed, has_y_changed);
        let involves_term = self.values.or(was_in_term, is_in_term);
        let has_term_changed = self.values.and(have_leaders_changed, involves_term);
        let may_be_unsafe = self.values.or(has_term_changed, was_awaiting);
        let needs_test = self.values.and(is_in_term, may_be_unsafe);
        let awaits_safe_set = self.test_if(needs_test, |builder| {
            let is_safe = builder.call_safety_test();
            builder.values.not(is_safe)
        });
        self.store_cell(HeaderCell::AwaitsSafeSet, awaits_safe_set);
        let has_safety_changed = self.values.test_not_equal(awaits_safe_set, was_awaiting);
        self.values.or(has_term_changed, has_safety_changed)
    }

    /// Writes an event for the step before the cursor, with the status in the header. It only counts if `has_event`
    /// holds, which needs no jump.
    pub fn append_event(&mut self, bits: Value, has_event: Value) {
        let [event_count, leader_count, address_sum, awaits_safe_set] = [
            HeaderCell::EventCount,
            HeaderCell::LeaderCount,
            HeaderCell::LeaderAddressSum,
            HeaderCell::AwaitsSafeSet,
        ]
        .map(|cell| self.load_cell(cell));
        let mut bits = self.set_event_bit(bits, EventBit::AwaitsSafeSet, awaits_safe_set);
        if self.bound.has_watched_conditions() {
            let conditions = self.load_cell(HeaderCell::Conditions);
            bits = self.set_event_bit(bits, EventBit::Conditions, conditions);
        }
        let address_local = self.compute_address(event_count, EVENT_SIZE);
        let stores = [
            (EventField::StepCount, self.compute_step_index()),
            (EventField::LeaderCount, leader_count),
            (EventField::LeaderAddressSum, address_sum),
            (EventField::Bits, bits),
        ];
        self.store_all(&stores.map(|(field, value)| {
            let offset = self.layout.events_offset + U32_SIZE * field as u32;
            (Location { address_local, offset, size: U32_SIZE }, value)
        }));
        let new_event_count = self.values.add(event_count, has_event);
        self.store_cell(HeaderCell::EventCount, new_event_count);
    }
}
