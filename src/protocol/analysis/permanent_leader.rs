//! Proves that an agent leads for ever, whatever states its partners have.
//!
//! The proof finds an interval for each of the agent's variables that no interaction leaves, and in which the leader
//! condition holds. The intervals begin at the present values. One that is left grows, and then becomes the whole range.

use std::ops::ControlFlow;

use super::symbolic::{Context, Path, SymbolicAgent, Zone, explore_paths};
use crate::language::Interval;
use crate::protocol::bound_program::BoundProgram;

/// An interval grows by what was observed in this many rounds, and in any later one to the whole range.
const EXACT_ROUND_COUNT: usize = 2;

/// One agent, with the roles that its arcs give it.
pub(crate) struct AgentDescription<'a> {
    pub id: i64,
    pub values: &'a [i128],
    /// `INITIATOR`, `RESPONDER` or both.
    pub roles: &'a [usize],
}

/// Returns whether `agent` is proved to be a leader after any sequence of interactions without crashes. The symbolic
/// operations are added to `operation_count`.
pub(crate) fn prove_permanent_leader(
    bound: &BoundProgram,
    agent: &AgentDescription,
    operation_count: &mut u64,
) -> bool {
    let mut invariant: Vec<Interval> =
        agent.values.iter().map(|&value| Interval::from_exact(value)).collect();
    for round in 0.. {
        let mut successor = invariant.clone();
        for &role in agent.roles {
            let mut symbol_ranges = Vec::new();
            let own = SymbolicAgent::from_ranges(
                Interval::from_exact(agent.id.into()),
                &invariant,
                &mut symbol_ranges,
            );
            let partner =
                SymbolicAgent::from_ranges(bound.id_range.into(), &bound.ranges, &mut symbol_ranges);
            let mut agents = [own, partner];
            agents.rotate_right(role);
            let visit_path = |path: &mut Path| {
                if !path.is_leader(role) || path.interact().is_err() {
                    return ControlFlow::Break(());
                }
                for ((range, &value), &declared) in
                    successor.iter_mut().zip(&path.agents[role].values).zip(&bound.ranges)
                {
                    let Interval { min, max } = path.compute_range(value);
                    *range = range.join(Interval { min: min.max(declared.min), max: max.min(declared.max) });
                }
                ControlFlow::Continue(())
            };
            // Ω? is true as long as this agent leads.
            let context = Context { id_range: bound.id_range, has_leader: true };
            let zone = Zone::new(&symbol_ranges);
            if !matches!(explore_paths(bound, context, &zone, &agents, operation_count, visit_path), Ok(None))
            {
                return false;
            }
        }
        if successor == invariant {
            break;
        }
        for ((range, grown), &declared) in invariant.iter_mut().zip(successor).zip(&bound.ranges) {
            if grown != *range {
                *range = if round < EXACT_ROUND_COUNT { grown } else { declared };
            }
        }
    }
    true
}
