//! The names of faults and initial configurations that have the same meaning in every protocol.

use serde::{Deserialize, Serialize};
use strum::{EnumString, IntoStaticStr};

/// A fault that a protocol defines with a `plant` declaration.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, EnumString, IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum FaultPreset {
    /// Makes an agent a leader.
    Leader,
    /// Makes an agent follow an identifier that no agent has.
    FalseId,
    /// Infects an agent with a virus.
    Virus,
}

impl FaultPreset {
    /// Every variant, in display order.
    pub const ALL: [Self; 3] = [Self::Leader, Self::FalseId, Self::Virus];

    /// Returns its name in sources and scenarios, such as `false-id`.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// An initial configuration with a standard name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, EnumString, IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum StartPreset {
    /// Every agent is a leader.
    AllLeaders,
    /// No agent is a leader.
    NoLeader,
    /// Every agent follows an identifier that no agent has.
    FalseId,
    /// A safe configuration, in which the agent with the smallest identifier is the leader.
    Safe,
    /// Every variable is uniformly random.
    Random,
}

impl StartPreset {
    /// Every variant, in display order.
    pub const ALL: [Self; 5] = [Self::AllLeaders, Self::NoLeader, Self::FalseId, Self::Safe, Self::Random];

    /// Returns its name in sources, scenarios and links, such as `all-leaders`.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Returns the preset called `name`, if there is one.
    pub fn from_name(name: &str) -> Option<Self> {
        name.parse().ok()
    }
}
