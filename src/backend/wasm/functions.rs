//! The functions that a module can have, and their indices.

use super::fast_loop::{FastLoop, LeaderPolicy, SafetyPolicy};

/// A function of a module. All but the first take `(base, start, end)`, and return an `i32`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ModuleFunction {
    UpdateTable,
    Recount,
    RecountAgent,
    SafetyTest,
    Driver,
    FastLoop(FastLoop),
}

impl ModuleFunction {
    /// In the order of their indices. Each calls only earlier ones, so a module has those up to the one that it exports.
    pub const ALL: [Self; 12] = [
        Self::UpdateTable,
        Self::Recount,
        Self::RecountAgent,
        Self::SafetyTest,
        Self::from_policies(LeaderPolicy::Counted, SafetyPolicy::Ignored),
        Self::from_policies(LeaderPolicy::Guarded, SafetyPolicy::Ignored),
        Self::from_policies(LeaderPolicy::Constant, SafetyPolicy::Ignored),
        Self::from_policies(LeaderPolicy::Guarded, SafetyPolicy::Witness),
        Self::from_policies(LeaderPolicy::Constant, SafetyPolicy::Witness),
        Self::from_policies(LeaderPolicy::Guarded, SafetyPolicy::Aggregates),
        Self::from_policies(LeaderPolicy::Constant, SafetyPolicy::Aggregates),
        Self::Driver,
    ];

    const fn from_policies(leader_policy: LeaderPolicy, safety_policy: SafetyPolicy) -> Self {
        Self::FastLoop(FastLoop { leader_policy, safety_policy })
    }

    pub fn to_index(self) -> u32 {
        Self::ALL.iter().position(|&function| function == self).expect("each function is listed") as u32
    }
}
