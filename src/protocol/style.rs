//! How an agent is drawn, in terms that apply to any protocol.

use serde::{Deserialize, Serialize};

use super::variable::VariableKind;

/// A variable with more values than this is drawn in shades of one colour.
pub const MAX_DISTINCT_COLOURS: usize = 14;
/// Levels are computed from this many leading bits, so that a product with a level fits a `u32`.
const LEVEL_INPUT_BITS: u32 = u32::BITS - u8::BITS;

/// The visible state of an agent. A level is from 0 to 255, and is 0 only for the variable's minimum.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct AgentStyle {
    /// Whether the agent is a leader.
    pub is_leader: bool,
    /// The colour of the agent's disc.
    pub fill: Fill,
    /// The level of the timer, which is drawn as a ring.
    pub timer_level: u8,
    /// The level of the shield.
    pub shield_level: u8,
}

/// The colour of an agent's disc, by meaning. The renderer maps it to the theme.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Fill {
    /// The neutral colour.
    #[default]
    Plain,
    /// The accent colour: a leader, a follower of the smallest identifier, or a flag that is set.
    Accent,
    /// The categorical colour with this index: a follower of another true identifier.
    Category(u8),
    /// The value at this offset from the minimum of a variable with few values.
    Value(u8),
    /// A follower of an identifier that no agent has.
    FalseId,
    /// An agent with a virus at this level.
    Virus(u8),
    /// An agent whose displayed variable is at this level.
    Shade(u8),
    /// An agent that has crashed.
    Crashed,
}

impl AgentStyle {
    /// The style of an agent that has crashed.
    pub const CRASHED: Self = Self { is_leader: false, fill: Fill::Crashed, timer_level: 0, shield_level: 0 };
}

impl VariableKind {
    /// Returns whether each of its values has a colour of its own.
    pub(crate) fn has_few_values(self) -> bool {
        let (min, max) = self.range().into_inner();
        max - min < MAX_DISTINCT_COLOURS as i128
    }

    /// Returns the fill of an agent whose displayed variable has `value`. For an identifier, use
    /// `Identifiers::choose_fill` instead.
    pub(crate) fn choose_fill(self, value: i128) -> Fill {
        let (min, max) = self.range().into_inner();
        match (self, value - min) {
            (_, offset) if !self.has_few_values() => {
                Fill::Shade(quantize_level(offset as u128, (max - min) as u128))
            }
            (Self::Flag, 0) => Fill::Plain,
            (Self::Flag, _) => Fill::Accent,
            (_, offset) => Fill::Value(offset as u8),
        }
    }
}

/// Maps `value` in `0..=max` to a level: 0 for 0, 255 for `max`, and at least 1 in between.
pub(crate) fn quantize_level(value: u128, max: u128) -> u8 {
    if value == 0 {
        return 0;
    }
    if value == max {
        return u8::MAX;
    }
    // This avoids 128-bit division and conversion to a float, which are both slow.
    let shift = (u128::BITS - max.leading_zeros()).saturating_sub(LEVEL_INPUT_BITS);
    let [value, max] = [value, max].map(|timer| (timer >> shift) as u32);
    (1 + value * u32::from(u8::MAX - 1) / max) as u8
}
