//! Builds the body of one function: its locals and its control flow.

use wasm_encoder::{BlockType, Function, InstructionSink, ValType};

use super::dataflow::{Dataflow, IntegerType, Operation, Value};
use crate::backend::layout::MemoryLayout;
use crate::language::Interval;
use crate::protocol::BoundProgram;

/// `i32` parameter: the address of the simulation's memory.
pub(super) const BASE: u32 = 0;
/// `i32` parameter: the start of the range to work on, and then the position in it.
pub(super) const CURSOR: u32 = 1;
/// `i32` parameter: the end of that range.
pub(super) const END: u32 = 2;
const PARAMETER_COUNT: u32 = 3;
/// One condition is split into disjuncts at most this often, since shared operands can make them exponentially many.
const MAX_SPLIT_COUNT: usize = 8;

/// A local with its type.
#[derive(Clone, Copy, Debug)]
pub(super) struct TypedLocal {
    pub index: u32,
    pub integer_type: IntegerType,
}

/// The target of a jump: the end of an enclosing block, or the start of an enclosing loop.
#[derive(Clone, Copy, Debug)]
pub(super) struct Label {
    depth: u32,
}

pub(super) struct FunctionBuilder<'a> {
    pub bound: &'a BoundProgram,
    pub layout: &'a MemoryLayout,
    /// Whether the code must allow for crashed agents.
    pub allows_crashes: bool,
    pub values: Dataflow,
    /// The instructions emitted so far.
    bytes: Vec<u8>,
    /// The type of each local after the parameters.
    local_types: Vec<ValType>,
    /// The number of open blocks.
    depth: u32,
    /// By the index of a node, the local that has its result on every path to the current instruction.
    node_locals: Vec<Option<TypedLocal>>,
    /// The indices of the nodes that have a local, in the order in which they got it.
    materialized_nodes: Vec<usize>,
}

impl<'a> FunctionBuilder<'a> {
    pub fn new(bound: &'a BoundProgram, layout: &'a MemoryLayout, allows_crashes: bool) -> Self {
        Self {
            bound,
            layout,
            allows_crashes,
            values: Dataflow::default(),
            bytes: Vec::new(),
            local_types: Vec::new(),
            depth: 0,
            node_locals: Vec::new(),
            materialized_nodes: Vec::new(),
        }
    }

    /// Returns the function, with the declarations of its locals.
    pub fn finish(self) -> Function {
        let mut function = Function::new_with_locals_types(self.local_types);
        function.raw(self.bytes).instructions().end();
        function
    }

    /// Returns a sink that appends instructions to the body.
    pub fn emit(&mut self) -> InstructionSink<'_> {
        InstructionSink::new(&mut self.bytes)
    }

    pub fn add_local(&mut self, integer_type: IntegerType) -> TypedLocal {
        let index = PARAMETER_COUNT + self.local_types.len() as u32;
        self.local_types.push(if integer_type == IntegerType::I32 { ValType::I32 } else { ValType::I64 });
        TypedLocal { index, integer_type }
    }

    /// Pops an `integer_type` into a new local, and returns that.
    pub fn pop_to_local(&mut self, integer_type: IntegerType) -> TypedLocal {
        let local = self.add_local(integer_type);
        self.emit().local_set(local.index);
        local
    }

    /// Returns the content of `local`, which is within `range`.
    pub fn read_local(&mut self, local: TypedLocal, range: Interval) -> Value {
        self.values.insert(Operation::Local(local.index, local.integer_type), range)
    }

    pub fn write_local(&mut self, local: TypedLocal, value: Value) {
        self.push(value, local.integer_type);
        self.emit().local_set(local.index);
    }

    pub fn find_node_local(&self, node_index: usize) -> Option<TypedLocal> {
        *self.node_locals.get(node_index)?
    }

    /// Records that `local` has the result of a node, until the current block ends.
    pub fn set_node_local(&mut self, node_index: usize, local: TypedLocal) {
        self.node_locals.resize(self.values.nodes.len(), None);
        self.node_locals[node_index] = Some(local);
        self.materialized_nodes.push(node_index);
    }

    /// Emits the contents of a block that has just been opened, without its `end`.
    fn emit_contents<T>(&mut self, emit_body: impl FnOnce(&mut Self, Label) -> T) -> T {
        let outer_count = self.materialized_nodes.len();
        self.depth += 1;
        let result = emit_body(self, Label { depth: self.depth });
        self.depth -= 1;
        for node_index in self.materialized_nodes.drain(outer_count..) {
            self.node_locals[node_index] = None;
        }
        result
    }

    /// Emits a block. `emit_body` gets the label of its end.
    pub fn emit_block<T>(&mut self, emit_body: impl FnOnce(&mut Self, Label) -> T) -> T {
        self.emit().block(BlockType::Empty);
        let result = self.emit_contents(emit_body);
        self.emit().end();
        result
    }

    /// Executes the code of `emit_body` if `condition` holds.
    pub fn emit_if(&mut self, condition: Value, emit_body: impl FnOnce(&mut Self)) {
        if condition != Value::FALSE {
            self.push(condition, IntegerType::I32);
            self.emit().if_(BlockType::Empty);
            self.emit_contents(|builder, _| emit_body(builder));
            self.emit().end();
        }
    }

    /// Returns whether both `condition` and that of `emit_test` hold. The code of the latter runs only if the former does.
    pub fn test_if(&mut self, condition: Value, emit_test: impl FnOnce(&mut Self) -> Value) -> Value {
        let result = self.add_local(IntegerType::I32);
        self.write_local(result, Value::FALSE);
        self.emit_if(condition, |builder| {
            let holds = emit_test(builder);
            builder.write_local(result, holds);
        });
        self.read_local(result, Interval::CONDITION)
    }

    /// Executes the code that `emit_arm` emits for `true` if `condition` holds, and otherwise that for `false`.
    pub fn emit_if_else(&mut self, condition: Value, mut emit_arm: impl FnMut(&mut Self, bool)) {
        self.push(condition, IntegerType::I32);
        self.emit().if_(BlockType::Empty);
        self.emit_contents(|builder, _| emit_arm(builder, true));
        self.emit().else_();
        self.emit_contents(|builder, _| emit_arm(builder, false));
        self.emit().end();
    }

    /// Executes the code of `emit_body` at least once, and adds `stride` to [`CURSOR`] after each time, until that
    /// reaches [`END`]. `emit_body` gets the label of the end of the iteration.
    pub fn emit_loop(&mut self, stride: u32, emit_body: impl FnOnce(&mut Self, Label)) {
        self.emit_repeatable(|builder, start| {
            builder.emit_block(emit_body);
            builder.advance_cursor(stride);
            builder.jump_unless_at_end(start);
        });
    }

    /// Emits code that a jump to the label that `emit_body` gets repeats.
    pub fn emit_repeatable(&mut self, emit_body: impl FnOnce(&mut Self, Label)) {
        self.emit().loop_(BlockType::Empty);
        self.emit_contents(emit_body);
        self.emit().end();
    }

    /// Adds `stride` to [`CURSOR`].
    pub fn advance_cursor(&mut self, stride: u32) {
        self.emit().local_get(CURSOR).i32_const(stride as i32).i32_add().local_set(CURSOR);
    }

    /// Jumps to `label` unless [`CURSOR`] has reached [`END`].
    pub fn jump_unless_at_end(&mut self, label: Label) {
        self.emit().local_get(CURSOR).local_get(END).i32_lt_u();
        self.pop_and_jump(label);
    }

    /// Jumps to `label` if `condition` holds. Each disjunct gets a jump of its own, so it should be predictable.
    pub fn jump_if(&mut self, condition: Value, label: Label) {
        let mut conditions = vec![condition];
        let mut split_count = 0;
        while let Some(condition) = conditions.pop() {
            if split_count < MAX_SPLIT_COUNT
                && let Some([first, second]) = self.values.find_disjuncts(condition)
            {
                conditions.extend([second, first]);
                split_count += 1;
            } else if condition != Value::FALSE {
                self.push(condition, IntegerType::I32);
                self.pop_and_jump(label);
            }
        }
    }

    /// Pops an `i32`, and jumps to `label` if it is not 0.
    pub fn pop_and_jump(&mut self, label: Label) {
        let relative_depth = self.depth - label.depth;
        self.emit().br_if(relative_depth);
    }
}
