//! Generates the accesses to the header cells, the arcs and the agents' records.

use super::dataflow::{IntegerType, Location, Operation, Value};
use super::function_builder::{BASE, CURSOR, FunctionBuilder, Label, TypedLocal};
use crate::backend::layout::{CRASHED_FLAGS, HeaderCell, I64_SIZE, U32_SIZE};
use crate::language::Interval;
use crate::language::ast::BOTH_AGENTS;
use crate::protocol::SAFE_BIT;

/// An agent that the code works on.
#[derive(Clone, Debug)]
pub(super) struct AgentRecord {
    /// The local with its [record address](crate::backend::layout::MemoryLayout::compute_record_address).
    pub address_local: u32,
    /// The stored value of each field. Its first use must come before that field is stored.
    pub fields: Vec<Value>,
}

/// Returns the location of `cell`, for a store.
pub(super) fn locate_cell(cell: HeaderCell) -> Location {
    Location { address_local: BASE, offset: cell.offset(), size: I64_SIZE }
}

impl FunctionBuilder<'_> {
    fn find_cell_range(&self, cell: HeaderCell) -> Interval {
        let node_count = i128::from(self.bound.node_count);
        match cell {
            HeaderCell::SurvivorCount if !self.allows_crashes => Interval::from_exact(node_count),
            HeaderCell::MinId if !self.allows_crashes => Interval::from_exact(self.bound.id_range.min.into()),
            HeaderCell::MaxId if !self.allows_crashes => Interval::from_exact(self.bound.id_range.max.into()),
            HeaderCell::LeaderCount
            | HeaderCell::MinLeaderCount
            | HeaderCell::MaxLeaderCount
            | HeaderCell::SurvivorCount
            | HeaderCell::DistinctCount(_) => Interval { min: 0, max: node_count },
            HeaderCell::Conditions => Interval { min: 0, max: (2 * SAFE_BIT - 1).into() },
            HeaderCell::Witness => Interval { min: 0, max: node_count - 1 },
            HeaderCell::LeaderAddressSum => Interval::I32,
            HeaderCell::MinTimer => {
                self.bound.program().display.ring.map_or(Interval::I64, |ring| self.bound.ranges[ring])
            }
            HeaderCell::MinId | HeaderCell::MaxId => self.bound.id_range.into(),
            HeaderCell::AwaitsSafeSet
            | HeaderCell::HasAggregates
            | HeaderCell::IsGuarded { .. }
            | HeaderCell::StopsAtEvent
            | HeaderCell::ReportsTimeouts
            | HeaderCell::HasFailed => Interval::CONDITION,
            HeaderCell::CountWord(word_index) => {
                let max_contribution =
                    self.layout.fields[self.layout.first_count_field + word_index].range.max;
                Interval { min: 0, max: ((max_contribution + 1) << (self.layout.count_bits - 1)) - 1 }
            }
            HeaderCell::RecountDebt
            | HeaderCell::EventCount
            | HeaderCell::NeedlessExitCount { .. }
            | HeaderCell::OccupiedSlots(_) => Interval { min: 0, max: Interval::I64.max },
        }
    }

    /// Returns the location of the bytes of `cell` that its `range` needs.
    fn locate_significant_bytes(cell: HeaderCell, range: Interval) -> Location {
        Location {
            size: if range.is_within(Interval::I32) { U32_SIZE } else { I64_SIZE },
            ..locate_cell(cell)
        }
    }

    /// Returns the value of `cell`. Its first use must come before any store to it.
    pub fn get_cell(&mut self, cell: HeaderCell) -> Value {
        let range = self.find_cell_range(cell);
        self.values.insert(Operation::Load(Self::locate_significant_bytes(cell, range)), range)
    }

    /// Returns the value that `cell` has here.
    pub fn load_cell(&mut self, cell: HeaderCell) -> Value {
        self.copy_cell(cell).value
    }

    /// Copies `cell` to a local.
    pub fn copy_cell(&mut self, cell: HeaderCell) -> CellCopy {
        let range = self.find_cell_range(cell);
        let integer_type = self.emit_load(Self::locate_significant_bytes(cell, range));
        let local = self.pop_to_local(integer_type);
        CellCopy { cell, local, value: self.read_local(local, range) }
    }

    pub fn store_cell(&mut self, cell: HeaderCell, value: Value) {
        self.store_all(&[(locate_cell(cell), value)]);
    }

    /// Writes `copy` back to its cell.
    pub fn store_copy(&mut self, copy: CellCopy) {
        self.store_cell(copy.cell, copy.value);
    }

    pub fn add_to_cell(&mut self, cell: HeaderCell, addend: Value) {
        let old_value = self.load_cell(cell);
        let new_value = self.values.add(old_value, addend);
        self.store_cell(cell, new_value);
    }

    /// Returns a new local with the address `BASE + index · stride`.
    pub fn compute_address(&mut self, index: Value, stride: u32) -> u32 {
        self.push(index, IntegerType::I32);
        self.emit().i32_const(stride as i32).i32_mul().local_get(BASE).i32_add();
        self.pop_to_local(IntegerType::I32).index
    }

    /// Returns the initiator and the responder of the step at [`CURSOR`]. Unless they are the same, neither has crashed.
    pub fn select_arc(&mut self) -> [AgentRecord; 2] {
        BOTH_AGENTS.map(|agent| {
            let offset = self.layout.arcs_offset + U32_SIZE * agent as u32;
            let integer_type = self.emit_load(Location { address_local: CURSOR, offset, size: U32_SIZE });
            let address_local = self.pop_to_local(integer_type).index;
            self.select_record(address_local, Interval::CONDITION)
        })
    }

    /// Jumps to `label` if the arc of `agents` is a self-loop, which stands for an arc of a crashed agent.
    pub fn jump_if_disabled(&mut self, [x, y]: &[AgentRecord; 2], label: Label) {
        if self.allows_crashes {
            self.emit().local_get(x.address_local).local_get(y.address_local).i32_eq();
            self.pop_and_jump(label);
        }
    }

    /// Returns the index of an agent that is in [`CURSOR`].
    pub fn get_agent_at_cursor(&mut self) -> Value {
        let range = Interval { min: 0, max: self.bound.node_count.into() };
        self.values.insert(Operation::Local(CURSOR, IntegerType::I32), range)
    }

    /// Returns the agent with `index`, which may have crashed.
    pub fn select_agent(&mut self, index: Value) -> AgentRecord {
        let address_local = self.compute_address(index, self.layout.record_size);
        let flags_range = if self.allows_crashes {
            self.layout.fields[self.layout.flags_field].range
        } else {
            Interval::CONDITION
        };
        self.select_record(address_local, flags_range)
    }

    fn select_record(&mut self, address_local: u32, flags_range: Interval) -> AgentRecord {
        let mut agent = AgentRecord { address_local, fields: Vec::new() };
        for (field_index, field) in self.layout.fields.iter().enumerate() {
            let location = self.locate_field(&agent, field_index);
            let range = if field_index == self.layout.flags_field { flags_range } else { field.range };
            agent.fields.push(self.values.insert(Operation::Load(location), range));
        }
        agent
    }

    pub fn test_has_crashed(&mut self, agent: &AgentRecord) -> Value {
        self.values.test_equal(agent.fields[self.layout.flags_field], i64::from(CRASHED_FLAGS))
    }

    pub fn locate_field(&self, agent: &AgentRecord, field_index: usize) -> Location {
        let field = self.layout.fields[field_index];
        let offset = self.layout.records_offset + field.offset;
        Location { address_local: agent.address_local, offset, size: field.size }
    }

    /// Returns whether the coin with `coin_index` succeeds at the step at [`CURSOR`].
    pub fn get_coin(&mut self, coin_index: usize) -> Value {
        let location = Location { address_local: CURSOR, offset: self.layout.coins_offset, size: U32_SIZE };
        let max_mask = (1 << self.bound.coins.len()) - 1;
        let range =
            if Interval::I32.contains(max_mask) { Interval { min: 0, max: max_mask } } else { Interval::I32 };
        let mask = self.values.insert(Operation::Load(location), range);
        self.values.extract_bits(mask, coin_index as u32, 1)
    }
}

/// A header cell that a loop keeps in a local.
#[derive(Clone, Copy)]
pub(super) struct CellCopy {
    cell: HeaderCell,
    pub local: TypedLocal,
    /// The content of `local`. Its first use in a block must come before that block writes `local`.
    pub value: Value,
}
