//! Generates the code with which a fast loop counts the leaders outside a term.

use super::dataflow::{IntegerType, Operator, Value};
use super::function_builder::{FunctionBuilder, Label, TypedLocal};
use super::memory::{AgentRecord, CellCopy};
use super::transition::Transition;
use crate::backend::layout::{HeaderCell, LEADER_FLAGS};
use crate::language::Interval;

/// Up to this many agents, summing the leaders' addresses after the loop costs less than updating the sum in it.
const MAX_RESUMMED_NODE_COUNT: u32 = 128;

/// The state of a loop that counts leaders. The count stays among those that begin no term, change no extreme, and
/// leave Ω? as it is.
pub(super) struct LeaderCounter {
    min_count: Value,
    /// The largest such count, less `min_count`.
    max_excess: Value,
    /// The count less `min_count`.
    excess: TypedLocal,
    address_sum: CellCopy,
}

impl FunctionBuilder<'_> {
    pub fn create_leader_counter(&mut self) -> LeaderCounter {
        let [count, min_so_far, max_so_far] =
            [HeaderCell::LeaderCount, HeaderCell::MinLeaderCount, HeaderCell::MaxLeaderCount]
                .map(|cell| self.load_cell(cell));
        let has_no_leader = self.values.test_equal(count, 0);
        let min_contested = self.values.apply(Operator::Max, min_so_far, 2);
        let min_count = self.values.select(has_no_leader, 0, min_contested);
        let max_count = self.values.select(has_no_leader, 0, max_so_far);
        let max_excess = self.values.subtract(max_count, min_count);
        self.materialize(max_excess);
        let excess = self.add_local(IntegerType::I32);
        let initial_excess = self.values.subtract(count, min_count);
        self.write_local(excess, initial_excess);
        LeaderCounter {
            min_count,
            max_excess,
            excess,
            address_sum: self.copy_cell(HeaderCell::LeaderAddressSum),
        }
    }

    /// Updates `counter` and the flags in `transition`, or jumps to `exit` if the count would leave its limits.
    pub fn count_leaders(
        &mut self,
        counter: &LeaderCounter,
        agents: &[AgentRecord; 2],
        transition: &mut Transition,
        exit: Label,
    ) {
        let differences = self.update_flags(agents, transition);
        let old_excess =
            self.read_local(counter.excess, Interval { min: 0, max: self.bound.node_count.into() });
        let excess =
            differences.into_iter().fold(old_excess, |sum, difference| self.values.add(sum, difference));
        // One unsigned comparison tests both limits.
        self.push(excess, IntegerType::I32);
        self.push(counter.max_excess, IntegerType::I32);
        self.emit().i32_gt_u();
        self.pop_and_jump(exit);
        self.write_local(counter.excess, excess);
        if self.bound.node_count > MAX_RESUMMED_NODE_COUNT {
            for (agent, difference) in agents.iter().zip(differences) {
                self.add_address(counter.address_sum.local, agent, difference);
            }
        }
    }

    /// Writes `counter` back to the header.
    pub fn store_leader_counter(&mut self, counter: LeaderCounter) {
        let excess = self.read_local(counter.excess, Interval::I32);
        let count = self.values.add(excess, counter.min_count);
        self.store_cell(HeaderCell::LeaderCount, count);
        if self.bound.node_count <= MAX_RESUMMED_NODE_COUNT {
            self.write_local(counter.address_sum.local, Value::Constant(0));
            for index in 0..self.bound.node_count {
                let agent = self.select_agent(Value::Constant(index.into()));
                let is_leader = self.values.apply(
                    Operator::And,
                    agent.fields[self.layout.flags_field],
                    i64::from(LEADER_FLAGS),
                );
                self.add_address(counter.address_sum.local, &agent, is_leader);
            }
        }
        self.store_copy(counter.address_sum);
    }
}
