//! The leaders of a configuration, the conditions that hold in it, and the phase that follows from them.

use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use crate::graph::Agent;
use crate::language::Specification;

/// The leaders among the surviving agents at one step, and what else holds then.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct LeaderStatus {
    /// The number of leaders.
    pub leader_count: u32,
    /// The leader, if there is exactly one.
    pub sole_leader: Option<Agent>,
    /// What must hold throughout a term.
    pub specification: Specification,
    /// Whether that holds, so that a term is in progress.
    pub is_correct: bool,
    /// Whether the safe set was entered during this term, and since the last fault.
    pub is_safe: bool,
    /// The mask of the watched predicates that hold.
    pub predicates: u32,
}

/// How far a run has come. The first three are those of an election.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Phase {
    /// There is no leader.
    NoLeader,
    /// There are two or more leaders.
    Contested,
    /// There is one leader, and the safe set has not been entered during its term.
    OneLeader,
    /// The specification is a condition, which does not hold.
    Incorrect,
    /// That condition holds, and the safe set has not been entered during this term.
    Correct,
    /// The specification holds, and the safe set was entered during this term.
    Safe,
    /// There is no specification.
    Running,
}

impl LeaderStatus {
    /// Returns the phase of this status.
    pub fn phase(self) -> Phase {
        match self.specification {
            _ if self.is_safe => Phase::Safe,
            Specification::Election if self.leader_count == 0 => Phase::NoLeader,
            Specification::Election if self.is_correct => Phase::OneLeader,
            Specification::Election => Phase::Contested,
            Specification::Condition if self.is_correct => Phase::Correct,
            Specification::Condition => Phase::Incorrect,
            Specification::Absent => Phase::Running,
        }
    }

    /// The leader whose term is in progress, if the specification is an election.
    #[inline]
    pub fn term_leader(self) -> Option<Agent> {
        if self.specification == Specification::Election { self.sole_leader } else { None }
    }
}

impl Phase {
    /// Returns its name in reports, such as `one-leader`.
    pub fn name(self) -> &'static str {
        self.into()
    }
}
