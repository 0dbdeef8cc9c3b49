//! The language's integer arithmetic: checked operations on 128 bits, and the width to which a run limits results.

use super::ast::{BinaryOp, UnaryOp};
use super::interval::Interval;
use crate::limits::MAX_COUNT;

/// The message for a zero divisor.
pub(crate) const DIVISION_BY_ZERO: &str = "division by zero";
/// The largest magnitude of a result in a wide run. It leaves room for sums of variables, and sums of such results
/// still fit an `i128`.
const MAX_WIDE_RESULT: i128 = 10 * MAX_COUNT as i128;

/// The range of the results of an expression. A result outside it is a runtime error.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Width {
    /// Signed 64 bits, for a run whose variables all fit those. Such a run can be compiled.
    Narrow,
    /// ±10³⁷, for any other run.
    Wide,
    /// Signed 128 bits, for constants, starts and faults.
    #[default]
    Unrestricted,
}

impl Width {
    #[inline]
    pub fn limits(self) -> Interval {
        match self {
            Self::Narrow => Interval::I64,
            Self::Wide => Interval { min: -MAX_WIDE_RESULT, max: MAX_WIDE_RESULT },
            Self::Unrestricted => Interval::I128,
        }
    }

    /// Returns the message for a value outside the limits. `subject` names that value.
    pub fn describe_overflow(self, subject: &str) -> String {
        let range = match self {
            Self::Narrow => "signed 64-bit range",
            Self::Wide => "range of ±10^37",
            Self::Unrestricted => "signed 128-bit range",
        };
        format!("{subject} exceeds the {range}")
    }
}

/// Returns `left op right`, or why it has no value. For `and` and `or`, `left` is the value that does not
/// short-circuit. `op` must not be `Random`.
#[inline]
pub(crate) fn apply_binary(op: BinaryOp, left: i128, right: i128) -> Result<i128, String> {
    let require_no_overflow = |result: Option<i128>, symbol: &str| {
        result.ok_or_else(|| describe_overflow(&format!("{left} {symbol} {right}")))
    };
    // Rust's division rounds towards zero, and the language's rounds down.
    let needs_floor_correction = || left.wrapping_rem(right) != 0 && (left < 0) != (right < 0);
    Ok(match op {
        BinaryOp::Divide | BinaryOp::Modulo if right == 0 => return Err(DIVISION_BY_ZERO.to_owned()),
        BinaryOp::Power if right < 0 => return Err(format!("the exponent {right} is negative")),
        BinaryOp::And | BinaryOp::Or => right,
        BinaryOp::Equal => (left == right).into(),
        BinaryOp::NotEqual => (left != right).into(),
        BinaryOp::Less => (left < right).into(),
        BinaryOp::LessOrEqual => (left <= right).into(),
        BinaryOp::Greater => (left > right).into(),
        BinaryOp::GreaterOrEqual => (left >= right).into(),
        BinaryOp::Add => require_no_overflow(left.checked_add(right), "+")?,
        BinaryOp::Subtract => require_no_overflow(left.checked_sub(right), "-")?,
        BinaryOp::Multiply => require_no_overflow(left.checked_mul(right), "*")?,
        BinaryOp::Divide => {
            require_no_overflow(left.checked_div(right), "/")? - i128::from(needs_floor_correction())
        }
        // A start often has `id mod k`, and a 128-bit division is several times slower.
        BinaryOp::Modulo if let (Ok(left), Ok(right)) = (u64::try_from(left), u64::try_from(right)) => {
            (left % right).into()
        }
        BinaryOp::Modulo => left.wrapping_rem(right) + if needs_floor_correction() { right } else { 0 },
        BinaryOp::Power => {
            let power = u32::try_from(right).ok().and_then(|exponent| left.checked_pow(exponent));
            require_no_overflow(power, "^")?
        }
        BinaryOp::Min => left.min(right),
        BinaryOp::Max => left.max(right),
        BinaryOp::Random => unreachable!("`random` needs a generator"),
    })
}

/// Returns `op(value)`, or why it has no value.
pub(super) fn apply_unary(op: UnaryOp, value: i128) -> Result<i128, String> {
    match op {
        UnaryOp::Abs => value.checked_abs().ok_or_else(|| describe_overflow(&format!("abs({value})"))),
        UnaryOp::CeilSqrt if value < 0 => Err(format!("the operand {value} of a square root is negative")),
        UnaryOp::CeilSqrt if value == 0 => Ok(0),
        UnaryOp::CeilSqrt => Ok((value - 1).isqrt() + 1),
        UnaryOp::CeilLog | UnaryOp::CeilLog2 if value < 1 => {
            Err(format!("the operand {value} of a logarithm is less than 1"))
        }
        // The constants in the paper's proofs require the natural logarithm.
        UnaryOp::CeilLog => Ok(libm::log(value as f64).ceil() as i128),
        UnaryOp::CeilLog2 => Ok((i128::BITS - (value - 1).leading_zeros()).into()),
        UnaryOp::Log | UnaryOp::Exp => unreachable!("an expression with {op:?} is evaluated in real numbers"),
    }
}

fn describe_overflow(operation: &str) -> String {
    Width::Unrestricted.describe_overflow(&format!("integer overflow: `{operation}`"))
}
