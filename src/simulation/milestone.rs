//! The occurrences at which a simulation can stop.

use std::ops::BitOr;

use serde::{Deserialize, Serialize};

use super::leader_status::LeaderStatus;
use crate::language::{MAX_PREDICATES, Specification};
use crate::protocol::ProtocolKind;

/// Something that can happen at a step. A term is an interval of steps in which the specification holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Milestone {
    /// The phase is `safe`. Unlike `Convergence`, it is reached at once if the phase is `safe` already.
    Safe,
    /// A term that was safe ends.
    SafeTermEnded,
    /// A term begins, ends or becomes safe, or a fault happens.
    StatusChanged,
    /// The phase becomes `safe`.
    Convergence,
    /// A term ends.
    TermEnded,
    /// A timer reaches zero and creates a leader.
    Timeout,
    /// A leader releases a virus.
    VirusReleased,
    /// The watched predicate with this index holds. It is reached at once if that holds already.
    PredicateHolds(u8),
    /// The watched predicate with this index begins or ceases to hold.
    PredicateChanged(u8),
}

/// In a [`MilestoneSet`], the index of the bit of `PredicateHolds(0)`.
const FIRST_HOLDS_BIT: u32 = 8;
/// In a [`MilestoneSet`], the index of the bit of `PredicateChanged(0)`.
const FIRST_CHANGED_BIT: u32 = FIRST_HOLDS_BIT + MAX_PREDICATES as u32;

impl Milestone {
    /// Returns the mask of the predicate that it refers to, or 0.
    pub fn to_predicate_mask(self) -> u32 {
        match self {
            Self::PredicateHolds(index) | Self::PredicateChanged(index) => 1 << index,
            _ => 0,
        }
    }

    /// Returns whether a simulation with `status` has reached it without a further step.
    pub(super) fn is_reached_in(self, status: LeaderStatus) -> bool {
        match self {
            Self::Safe => status.is_safe,
            Self::PredicateHolds(_) => status.predicates & self.to_predicate_mask() != 0,
            _ => false,
        }
    }

    #[inline]
    fn to_bit_index(self) -> u32 {
        match self {
            Self::Safe => 0,
            Self::SafeTermEnded => 1,
            Self::StatusChanged => 2,
            Self::Convergence => 3,
            Self::TermEnded => 4,
            Self::Timeout => 5,
            Self::VirusReleased => 6,
            Self::PredicateHolds(index) => FIRST_HOLDS_BIT + u32::from(index),
            Self::PredicateChanged(index) => FIRST_CHANGED_BIT + u32::from(index),
        }
    }

    /// Returns the milestones that a user can seek under `protocol`.
    pub fn list_seekable(protocol: &ProtocolKind) -> Vec<Self> {
        let features = protocol.features();
        let mut milestones = Vec::new();
        if protocol.definition().program.specification() != Specification::Absent {
            milestones.extend([Self::Convergence, Self::TermEnded]);
        }
        if features.timer.is_ok() {
            milestones.push(Self::Timeout);
        }
        if features.releases_viruses {
            milestones.push(Self::VirusReleased);
        }
        milestones
    }
}

/// The milestones of one step, as a bit set.
#[derive(Clone, Copy, Debug)]
pub(super) struct MilestoneSet(u64);

impl MilestoneSet {
    pub const EMPTY: Self = Self(0);

    /// Returns this set, with `milestone` added if `has_happened`.
    #[inline]
    pub fn with(self, milestone: Milestone, has_happened: bool) -> Self {
        Self(self.0 | u64::from(has_happened) << milestone.to_bit_index())
    }

    /// Returns this set, with the milestones of the mask of `changed` predicates, given the mask of those `holding`.
    #[inline]
    pub fn with_predicates(self, changed: u32, holding: u32) -> Self {
        Self(
            self.0
                | u64::from(changed & holding) << FIRST_HOLDS_BIT
                | u64::from(changed) << FIRST_CHANGED_BIT,
        )
    }

    /// Returns whether `milestone` is `Some` and in this set.
    #[inline]
    pub fn contains(self, milestone: Option<Milestone>) -> bool {
        milestone.is_some_and(|milestone| self.0 >> milestone.to_bit_index() & 1 == 1)
    }
}

impl BitOr for MilestoneSet {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}
