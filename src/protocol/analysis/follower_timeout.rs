//! Proves that two followers in any states create a leader, if they meet only each other for long enough.
//!
//! The proof is a lexicographic ranking function. Its components are the pair's highest value of a variable, which must
//! fall, or its lowest, which must rise. On every path that creates no leader, the first component that changes does so.

use std::ops::ControlFlow;

use super::symbolic::{Context, Path, SymbolicAgent, Value, Zone, explore_paths};
use crate::language::ast::BOTH_AGENTS;
use crate::protocol::bound_program::BoundProgram;

/// The most consecutive interactions that count as one step of the ranking function.
const MAX_INTERACTION_COUNT: usize = 2;

/// What one path does to the components. Bit 2k is the highest value of variable k, and bit 2k + 1 its lowest.
#[derive(Clone, Copy, Default, PartialEq)]
struct PathEffect {
    /// The components that may move the wrong way.
    regressing_mask: u64,
    /// Those that move the right way.
    progressing_mask: u64,
}

impl BoundProgram {
    /// Returns whether it is proved that, while another agent leads, some sequence of interactions on any one arc between
    /// two followers makes one of them a leader.
    pub fn prove_follower_timeout(&self) -> bool {
        (1..=MAX_INTERACTION_COUNT)
            .any(|count| self.list_path_effects(count).is_some_and(has_ranking_function))
    }

    /// Returns the effects of `interaction_count` interactions of two followers that create no leader. Returns `None` if
    /// there are too many paths, or if one has a runtime error.
    fn list_path_effects(&self, interaction_count: usize) -> Option<Vec<PathEffect>> {
        let mut symbol_ranges = Vec::new();
        let agents = BOTH_AGENTS
            .map(|_| SymbolicAgent::from_ranges(self.id_range.into(), &self.ranges, &mut symbol_ranges));
        // The sequence may choose that every coin fails, if it can.
        let mut avoidable_coin_mask = 0;
        for (index, coin) in self.coins.iter().enumerate() {
            avoidable_coin_mask |= u32::from(coin.numerator < coin.denominator) << index;
        }
        let has_leader = |path: &mut Path| BOTH_AGENTS.into_iter().any(|agent| path.is_leader(agent));

        let mut effects = Vec::new();
        let visit_path = |path: &mut Path| {
            for _ in 0..interaction_count {
                if has_leader(path) {
                    return ControlFlow::Continue(());
                }
                if path.interact().is_err() {
                    return ControlFlow::Break(());
                }
            }
            if path.lucky_coin_mask & avoidable_coin_mask == 0 && !has_leader(path) {
                let effect = compute_effect(path, &agents);
                if !effects.contains(&effect) {
                    effects.push(effect);
                }
            }
            ControlFlow::Continue(())
        };
        let context = Context { id_range: self.id_range, has_leader: true };
        let result = explore_paths(self, context, &Zone::new(&symbol_ranges), &agents, &mut 0, visit_path);
        matches!(result, Ok(None)).then_some(effects)
    }
}

/// Compares the agents at the end of `path` with `before`.
fn compute_effect(path: &Path, before: &[SymbolicAgent; 2]) -> PathEffect {
    let orientations: [fn(Value) -> Value; 2] = [std::convert::identity, Value::negate];
    let mut effect = PathEffect::default();
    let mut bit = 1;
    for variable in 0..before[0].values.len() {
        for orient in orientations {
            // A new value exceeds the highest old one by at most its least excess over either.
            let bound_excess = |agent: &SymbolicAgent| {
                let new_value = orient(agent.values[variable]);
                let [over_x, over_y] = before
                    .each_ref()
                    .map(|old| path.compute_difference(new_value, orient(old.values[variable])).max);
                over_x.min(over_y)
            };
            let max_change = bound_excess(&path.agents[0]).max(bound_excess(&path.agents[1]));
            if max_change > 0 {
                effect.regressing_mask |= bit;
            } else if max_change < 0 {
                effect.progressing_mask |= bit;
            }
            bit <<= 1;
        }
    }
    effect
}

/// Removes the paths on which a component progresses that regresses on none of those left. Returns whether none is left.
fn has_ranking_function(mut effects: Vec<PathEffect>) -> bool {
    while !effects.is_empty() {
        let regressing_mask = effects.iter().fold(0, |mask, effect| mask | effect.regressing_mask);
        let old_count = effects.len();
        effects.retain(|effect| effect.progressing_mask & !regressing_mask == 0);
        if effects.len() == old_count {
            return false;
        }
    }
    true
}
