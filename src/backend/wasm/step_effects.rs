//! Generates the effects that a step has in a fast loop and in the general step alike.

use super::dataflow::{IntegerType, Operator, Value};
use super::function_builder::{FunctionBuilder, TypedLocal};
use super::memory::AgentRecord;
use super::transition::Transition;
use crate::language::ast::BOTH_AGENTS;

impl FunctionBuilder<'_> {
    /// Gives both agents their new flags in `transition`. Returns, for each, 1 if it becomes a leader, −1 if it ceases
    /// to be one, and otherwise 0.
    pub fn update_flags(&mut self, agents: &[AgentRecord; 2], transition: &mut Transition) -> [Value; 2] {
        let condition = &self.bound.leader_condition;
        BOTH_AGENTS.map(|agent| {
            let is_leader = self.test_agent(condition, &transition.fields[agent]);
            if is_leader == self.test_agent(condition, &agents[agent].fields) {
                return Value::Constant(0);
            }
            let was_leader =
                std::mem::replace(&mut transition.fields[agent][self.layout.flags_field], is_leader);
            self.values.subtract(is_leader, was_leader)
        })
    }

    /// Adds the record address of `agent`, times `factor`, to the `i32` in `sum`.
    pub fn add_address(&mut self, sum: TypedLocal, agent: &AgentRecord, factor: Value) {
        self.push(factor, IntegerType::I32);
        self.emit().local_get(agent.address_local).i32_mul();
        self.emit().local_get(sum.index).i32_add().local_set(sum.index);
    }

    /// Returns the lowest value that `transition` assigns to the ring variable, if it can assign one.
    pub fn find_min_new_timer(
        &mut self,
        agents: &[AgentRecord; 2],
        transition: &Transition,
    ) -> Option<Value> {
        let ring = self.bound.program().display.ring?;
        let altered = BOTH_AGENTS
            .into_iter()
            .filter(|&agent| transition.fields[agent][ring] != agents[agent].fields[ring]);
        altered
            .map(|agent| transition.fields[agent][ring])
            .reduce(|x, y| self.values.apply(Operator::Min, x, y))
    }

    /// Stores each field that `transition` can alter.
    pub fn commit_step(&mut self, agents: &[AgentRecord; 2], transition: &Transition) {
        let mut stores = Vec::new();
        for (agent, new_fields) in agents.iter().zip(&transition.fields) {
            for (field_index, &value) in new_fields.iter().enumerate() {
                if value != agent.fields[field_index] {
                    stores.push((self.locate_field(agent, field_index), value));
                }
            }
        }
        self.store_all(&stores);
    }
}
