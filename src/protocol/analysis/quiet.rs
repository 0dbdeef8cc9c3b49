//! What is proved about a quiet configuration: one in which only timers and countdowns change.

use super::meeting::RoleVariable;
use super::timer::Timer;
use crate::language::Diagnostic;

/// A variable that can only lose 1 in an interaction, down to the minimum of its range, as a shield does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Countdown {
    pub subject: RoleVariable,
    /// Whether it always loses 1 when its agent is the initiator, and when it is the responder.
    pub is_decremented_as: [bool; 2],
}

/// For each coin, the meetings at which its success has an effect.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct CoinEffects {
    /// The mask of the coins that matter, by whether x is a leader, and then by whether y is.
    masks: [[u32; 2]; 2],
}

impl CoinEffects {
    pub(super) fn insert(&mut self, coin_index: u32, [x_leads, y_leads]: [bool; 2]) {
        self.masks[usize::from(x_leads)][usize::from(y_leads)] |= 1 << coin_index;
    }

    /// Returns the mask of the coins that matter if x, and if y, is a leader.
    #[inline]
    pub fn get_mask(&self, [x_leads, y_leads]: [bool; 2]) -> u32 {
        self.masks[usize::from(x_leads)][usize::from(y_leads)]
    }

    /// Returns the mask of the coins that matter at some meeting.
    pub fn compute_total_mask(&self) -> u32 {
        self.masks.as_flattened().iter().fold(0, |total, mask| total | mask)
    }
}

/// The proof that a set of configurations is closed under a step, unless a coin of `coin_effects` succeeds or a timer
/// would reach `timeout_level`. In any other step:
///
/// - the timers follow the timer rule;
/// - no output changes, and the step does not fail;
/// - no other variable changes, but for `countdowns`, and for the one that `irregular_change` reports.
#[derive(Clone, Debug)]
pub(crate) struct QuietProof {
    pub timer: Timer,
    /// The level that a leader gives a timer. Without a leader, it is the highest level of the timer's range.
    pub full_level: i128,
    /// The highest level at which the proof does not apply.
    pub timeout_level: i128,
    /// What can happen at that level, if anything can.
    pub timeout: Option<Diagnostic>,
    pub countdowns: Vec<Countdown>,
    /// A change of a variable that is no countdown, such as a spreading virus. It leaves the timer rule and the outputs
    /// intact, but no step can be skipped.
    pub irregular_change: Option<Diagnostic>,
    pub coin_effects: CoinEffects,
}

impl QuietProof {
    /// Returns the number of levels from a full timer to a timeout, which is the paper's tmax.
    pub fn level_count(&self) -> u128 {
        (self.full_level - self.timeout_level) as u128
    }
}
