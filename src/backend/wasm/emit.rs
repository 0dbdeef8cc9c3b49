//! Emits the instructions that compute values, and that load and store them.
//!
//! Each node is computed once into a local of its own, and a WebAssembly engine allocates the registers.

use wasm_encoder::{InstructionSink, MemArg};

use super::dataflow::{Comparison, IntegerType, Location, Node, Operation, Operator, Value};
use super::function_builder::FunctionBuilder;
use crate::backend::layout::{I64_SIZE, U8_SIZE, U16_SIZE, U32_SIZE};

/// Returns the immediate of a memory access of `size` bytes at `offset`.
pub(super) fn create_memarg(offset: u32, size: u32) -> MemArg {
    MemArg { offset: offset.into(), align: size.ilog2(), target: Default::default(), ordering: None }
}

impl Location {
    fn integer_type(self) -> IntegerType {
        if self.size == I64_SIZE { IntegerType::I64 } else { IntegerType::I32 }
    }
}

impl FunctionBuilder<'_> {
    /// Computes `value` here, unless the code before has. Later stores in the current block then do not affect it.
    pub fn materialize(&mut self, value: Value) {
        // A long interaction has a deep graph, so this does not recurse.
        let mut pending = vec![value];
        while let Some(&value) = pending.last() {
            let index = match value {
                Value::Node(index) if self.find_node_local(index).is_none() => index,
                _ => {
                    pending.pop();
                    continue;
                }
            };
            let node = self.values.nodes[index];
            let operands: &[Value] = match node.operation {
                Operation::Local(..) | Operation::Load(_) => &[],
                Operation::Binary(_, left, right) => &[left, right],
                Operation::Select { condition, if_true, if_false } => &[if_true, if_false, condition],
            };
            let is_missing = |operand: &&Value| matches!(**operand, Value::Node(index) if self.find_node_local(index).is_none());
            match operands.iter().find(is_missing) {
                Some(&operand) => pending.push(operand),
                None => {
                    let integer_type = self.emit_node(node);
                    let local = self.pop_to_local(integer_type);
                    self.set_node_local(index, local);
                }
            }
        }
    }

    /// Pushes `value` as an `integer_type`. An `I32` gets its low 32 bits.
    pub fn push(&mut self, value: Value, integer_type: IntegerType) {
        self.materialize(value);
        match (value, integer_type) {
            (Value::Constant(constant), IntegerType::I32) => _ = self.emit().i32_const(constant as i32),
            (Value::Constant(constant), IntegerType::I64) => _ = self.emit().i64_const(constant),
            (Value::Node(node_index), _) => self.push_node(node_index, integer_type),
        }
    }

    fn push_node(&mut self, node_index: usize, integer_type: IntegerType) {
        let local = self.find_node_local(node_index).expect("the value has been materialized");
        let is_non_negative = self.values.nodes[node_index].range.min >= 0;
        let mut sink = self.emit();
        sink.local_get(local.index);
        match (local.integer_type, integer_type) {
            (IntegerType::I64, IntegerType::I32) => _ = sink.i32_wrap_i64(),
            (IntegerType::I32, IntegerType::I64) if is_non_negative => _ = sink.i64_extend_i32_u(),
            (IntegerType::I32, IntegerType::I64) => _ = sink.i64_extend_i32_s(),
            _ => {}
        }
    }

    /// Writes each value to its location, after it has computed all of them.
    pub fn store_all(&mut self, stores: &[(Location, Value)]) {
        for &(_, value) in stores {
            self.materialize(value);
        }
        for &(location, value) in stores {
            self.emit().local_get(location.address_local);
            self.push(value, location.integer_type());
            let memarg = create_memarg(location.offset, location.size);
            let mut sink = self.emit();
            match location.size {
                U8_SIZE => sink.i32_store8(memarg),
                U16_SIZE => sink.i32_store16(memarg),
                U32_SIZE => sink.i32_store(memarg),
                _ => sink.i64_store(memarg),
            };
        }
    }

    /// Pushes the content of `location`, and returns its type.
    pub fn emit_load(&mut self, location: Location) -> IntegerType {
        let memarg = create_memarg(location.offset, location.size);
        let mut sink = self.emit();
        sink.local_get(location.address_local);
        match location.size {
            U8_SIZE => sink.i32_load8_s(memarg),
            U16_SIZE => sink.i32_load16_s(memarg),
            U32_SIZE => sink.i32_load(memarg),
            _ => sink.i64_load(memarg),
        };
        location.integer_type()
    }

    /// Pushes the result of `node`, whose operands have been materialized, and returns its type.
    fn emit_node(&mut self, Node { operation, range }: Node) -> IntegerType {
        match operation {
            Operation::Local(index, integer_type) => {
                self.emit().local_get(index);
                integer_type
            }
            Operation::Load(location) => self.emit_load(location),
            Operation::Select { condition, if_true, if_false } => {
                let integer_type = IntegerType::from_range(range);
                self.push(if_true, integer_type);
                self.push(if_false, integer_type);
                self.push(condition, IntegerType::I32);
                self.emit().select();
                integer_type
            }
            Operation::Binary(operator, left, right) => {
                let operand_range = self.values.get_range(left).join(self.values.get_range(right));
                let integer_type = IntegerType::from_range(operand_range.join(range));
                // A minimum or a maximum compares its operands, and then selects one.
                let copy_count = if matches!(operator, Operator::Min | Operator::Max) { 2 } else { 1 };
                for _ in 0..copy_count {
                    self.push(left, integer_type);
                    self.push(right, integer_type);
                }
                match integer_type {
                    IntegerType::I32 => emit_i32_operator(&mut self.emit(), operator),
                    IntegerType::I64 => emit_i64_operator(&mut self.emit(), operator),
                }
                if matches!(operator, Operator::Compare(_)) { IntegerType::I32 } else { integer_type }
            }
        }
    }
}

fn emit_i32_operator(sink: &mut InstructionSink, operator: Operator) {
    match operator {
        Operator::Add => sink.i32_add(),
        Operator::Subtract => sink.i32_sub(),
        Operator::Multiply => sink.i32_mul(),
        Operator::Quotient => sink.i32_div_s(),
        Operator::Remainder => sink.i32_rem_s(),
        Operator::Min => sink.i32_lt_s().select(),
        Operator::Max => sink.i32_gt_s().select(),
        Operator::And => sink.i32_and(),
        Operator::Or => sink.i32_or(),
        Operator::ShiftRight => sink.i32_shr_s(),
        Operator::Compare(Comparison::Equal) => sink.i32_eq(),
        Operator::Compare(Comparison::NotEqual) => sink.i32_ne(),
        Operator::Compare(Comparison::Less) => sink.i32_lt_s(),
        Operator::Compare(Comparison::GreaterOrEqual) => sink.i32_ge_s(),
    };
}

fn emit_i64_operator(sink: &mut InstructionSink, operator: Operator) {
    match operator {
        Operator::Add => sink.i64_add(),
        Operator::Subtract => sink.i64_sub(),
        Operator::Multiply => sink.i64_mul(),
        Operator::Quotient => sink.i64_div_s(),
        Operator::Remainder => sink.i64_rem_s(),
        Operator::Min => sink.i64_lt_s().select(),
        Operator::Max => sink.i64_gt_s().select(),
        Operator::And => sink.i64_and(),
        Operator::Or => sink.i64_or(),
        Operator::ShiftRight => sink.i64_shr_s(),
        Operator::Compare(Comparison::Equal) => sink.i64_eq(),
        Operator::Compare(Comparison::NotEqual) => sink.i64_ne(),
        Operator::Compare(Comparison::Less) => sink.i64_lt_s(),
        Operator::Compare(Comparison::GreaterOrEqual) => sink.i64_ge_s(),
    };
}
