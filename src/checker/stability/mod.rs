//! Decides whether a configuration is stable: whether no execution from it ends its term.
//!
//! | Method | Covers | Proves |
//! |---|---|---|
//! | `counting` | A superset of the reachable configurations, by the numbers of agents in each state | Stable |
//! | `search` | The reachable configurations, one by one | Stable or unstable |
//! | `saturation` | The reachable configurations, as a decision diagram | Stable, and for an election unstable |
//!
//! `docs/stabilization.md` has the argument and the sizes that they reach.

mod attempt;
mod counting;
mod decider;
mod diagram;
mod saturation;
mod search;
#[cfg(test)]
mod tests;

pub use decider::{Decision, Stability, StabilityDecider};
