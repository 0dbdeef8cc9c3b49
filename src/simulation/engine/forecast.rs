//! Finds the timer that must expire before the leaders of a configuration can change.

use serde::{Deserialize, Serialize};

use super::state::Engine;
use crate::protocol::{Fill, Variable, VariableKind};

/// A timer that no agent resets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::simulation) struct Expiry {
    /// What happens when it runs out.
    pub event: AwaitedEvent,
    /// The decrements that it needs at the agent where it is highest.
    pub remaining: u128,
}

/// An occurrence before which the leaders cannot change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum AwaitedEvent {
    /// A timer runs out while the agents follow a false identifier.
    FalseIdExpires,
    /// A timer runs out while there is no leader.
    Timeout,
    /// A virus that has reached every leader expires.
    VirusExpires,
    /// A coin succeeds that releases a virus.
    NextVirus,
    /// A coin succeeds that has another effect.
    NextCoin,
}

impl AwaitedEvent {
    /// Returns whether it is the success of a coin, whose step is known, and not the expiry of a timer.
    pub fn is_coin_success(self) -> bool {
        matches!(self, Self::NextVirus | Self::NextCoin)
    }
}

impl Engine {
    /// Returns the timer that must expire before anything else can happen, if one is known. Takes O(n).
    pub(in crate::simulation) fn find_expiry(&self) -> Option<Expiry> {
        if self.leaders.count == 0 { self.find_timeout() } else { self.find_virus_expiry() }
    }

    /// Without a leader, the timers count down if the analysis proves that they follow the timer rule.
    fn find_timeout(&self) -> Option<Expiry> {
        let summary = self.summarize_configuration();
        let proof = self.prove_quiet(&summary).result.ok()?;
        proof.timeout.as_ref()?;
        let levels = proof.timer.orient_range(summary.find_range(proof.timer.variable, false)?);
        let is_false_id = |(index, variable): (usize, &Variable)| {
            let id = summary.find_range(index, false).and_then(|range| range.get_exact());
            variable.kind == VariableKind::Identifier
                && id.is_some_and(|id| self.ids.choose_fill(id as i64) == Fill::FalseId)
        };
        let has_false_id = self.variables().iter().enumerate().any(is_false_id);
        Some(Expiry {
            event: if has_false_id { AwaitedEvent::FalseIdExpires } else { AwaitedEvent::Timeout },
            remaining: (levels.max - proof.timeout_level) as u128,
        })
    }

    /// The variable that is shown as a virus can only expire once it has reached every leader.
    fn find_virus_expiry(&self) -> Option<Expiry> {
        let virus = self.bound().program().display.virus?;
        if self.quiet.column().is_some() {
            return None;
        }
        let min = self.bound().ranges[virus].min;
        let mut remaining = 0;
        let mut has_uninfected_leader = false;
        self.visit_survivors(|_, is_leader, values| {
            remaining = remaining.max(values[virus].abs_diff(min));
            has_uninfected_leader |= is_leader && values[virus] == min;
        });
        (!has_uninfected_leader).then_some(Expiry { event: AwaitedEvent::VirusExpires, remaining })
    }

    /// Returns what the success of a coin is called that ends a quiet stretch.
    pub(in crate::simulation) fn classify_coin_success(&self) -> AwaitedEvent {
        if self.bound().releasing_coins == [0; 2] { AwaitedEvent::NextCoin } else { AwaitedEvent::NextVirus }
    }
}
