//! A graph of operations without side effects, in which equal operations are one node and each node has an interval.
//!
//! `simplify` adds the nodes of operators, and `emit` turns nodes into instructions.

use std::ops::Not;

use hashbrown::HashMap;

use crate::language::Interval;
use crate::language::ast::BinaryOp;

/// An operand. A condition is a value that is 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Value {
    Constant(i64),
    /// The result of the node with this index. The operands of a node have smaller indices.
    Node(usize),
}

impl Value {
    pub const FALSE: Self = Self::Constant(0);
    pub const TRUE: Self = Self::Constant(1);
}

impl From<i64> for Value {
    fn from(constant: i64) -> Self {
        Self::Constant(constant)
    }
}

/// The WebAssembly type in which a value is computed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum IntegerType {
    I32,
    I64,
}

impl IntegerType {
    /// Returns the narrowest type that holds `range`.
    pub fn from_range(range: Interval) -> Self {
        if range.is_within(Interval::I32) { Self::I32 } else { Self::I64 }
    }
}

/// A location in memory: `size` bytes at `offset` from the address in a local.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Location {
    pub address_local: u32,
    pub offset: u32,
    /// 1, 2, 4 or 8. The bytes are a signed integer.
    pub size: u32,
}

/// An operation on two signed 64-bit integers. Arithmetic wraps around.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Operator {
    Add,
    Subtract,
    Multiply,
    /// Rounds towards 0. It traps on a zero divisor, and on overflow.
    Quotient,
    /// Has the sign of the dividend. It traps on a zero divisor.
    Remainder,
    Min,
    Max,
    And,
    Or,
    /// The right operand must be a constant below the width of the left one.
    ShiftRight,
    Compare(Comparison),
}

/// An operator that yields a condition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Comparison {
    Equal,
    NotEqual,
    Less,
    GreaterOrEqual,
}

impl Not for Comparison {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Equal => Self::NotEqual,
            Self::NotEqual => Self::Equal,
            Self::Less => Self::GreaterOrEqual,
            Self::GreaterOrEqual => Self::Less,
        }
    }
}

/// What a node computes. It is evaluated at its first use, so the local or the memory that it reads must not have
/// changed by then.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Operation {
    Local(u32, IntegerType),
    Load(Location),
    Binary(Operator, Value, Value),
    Select { condition: Value, if_true: Value, if_false: Value },
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    pub operation: Operation,
    /// It holds even in a branch that is evaluated but not taken.
    pub range: Interval,
}

/// The nodes of one function.
#[derive(Default)]
pub(super) struct Dataflow {
    pub nodes: Vec<Node>,
    node_indices: HashMap<Operation, usize>,
}

impl Dataflow {
    /// Returns the value of `operation`, which is within `range`.
    pub fn insert(&mut self, operation: Operation, range: Interval) -> Value {
        if let Some(constant) = range.get_exact() {
            return Value::Constant(constant as i64);
        }
        let index = *self.node_indices.entry(operation).or_insert_with(|| {
            self.nodes.push(Node { operation, range });
            self.nodes.len() - 1
        });
        Value::Node(index)
    }

    /// Makes each later insertion of the operation of `value` return `replacement`, which must be equal to it.
    pub fn substitute(&mut self, value: Value, replacement: Value) {
        if let (Some(operation), Value::Node(index)) = (self.get_operation(value), replacement) {
            self.node_indices.insert(operation, index);
        }
    }

    pub fn get_range(&self, value: Value) -> Interval {
        match value {
            Value::Constant(constant) => Interval::from_exact(constant.into()),
            Value::Node(index) => self.nodes[index].range,
        }
    }

    /// Returns the operation that computes `value`, unless it is a constant.
    pub fn get_operation(&self, value: Value) -> Option<Operation> {
        match value {
            Value::Constant(_) => None,
            Value::Node(index) => Some(self.nodes[index].operation),
        }
    }

    pub fn is_condition(&self, value: Value) -> bool {
        self.get_range(value).is_within(Interval::CONDITION)
    }
}

impl Operator {
    /// Returns an interval of the result for operands in `left` and `right`.
    pub fn infer_range(self, left: Interval, right: Interval) -> Interval {
        let is_non_negative = left.min >= 0 && right.min >= 0;
        let apply = |op| left.apply_binary(op, right);
        let range = match self {
            Self::Add => left + right,
            Self::Subtract => left - right,
            Self::Multiply => left * right,
            Self::Quotient if is_non_negative => apply(BinaryOp::Divide),
            Self::Quotient => left.join(-left),
            Self::Remainder if is_non_negative => apply(BinaryOp::Modulo),
            Self::Remainder => right.join(-right),
            Self::Min => apply(BinaryOp::Min),
            Self::Max => apply(BinaryOp::Max),
            Self::And if is_non_negative => Interval { min: 0, max: left.max.min(right.max) },
            Self::And if right.min >= 0 => Interval { min: 0, max: right.max },
            Self::Or if left.join(right).is_within(Interval::CONDITION) => apply(BinaryOp::Max),
            Self::And | Self::Or if left.join(right).is_within(Interval::I32) => Interval::I32,
            Self::And | Self::Or => Interval::I64,
            Self::ShiftRight => Interval { min: left.min >> right.min, max: left.max >> right.min },
            Self::Compare(comparison) => comparison
                .decide(left, right)
                .map_or(Interval::CONDITION, |holds| Interval::from_exact(holds.into())),
        };
        if range.is_within(Interval::I64) { range } else { Interval::I64 }
    }
}

impl Comparison {
    /// Returns the result, if it is the same for all operands in `left` and `right`.
    pub fn decide(self, left: Interval, right: Interval) -> Option<bool> {
        match self {
            Self::Less if left.max < right.min => Some(true),
            Self::Less => (left.min >= right.max).then_some(false),
            Self::Equal if left.max < right.min || right.max < left.min => Some(false),
            Self::Equal => left.join(right).get_exact().map(|_| true),
            Self::NotEqual | Self::GreaterOrEqual => (!self).decide(left, right).map(bool::not),
        }
    }
}
