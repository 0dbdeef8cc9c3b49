//! Finds the step that ends a quiet stretch: the first at which a coin's success has an effect.

use crate::graph::Agent;
use crate::protocol::analysis::CoinEffects;
use crate::scheduler::{BernoulliProcess, UniformScheduler};

/// The work of looking up the arc of one step, in steps.
const ARC_LOOKUP_COST: u64 = 256;

/// A resumable search over copies of a simulation's coins.
#[derive(Clone, Debug)]
pub(super) struct CoinLookahead {
    /// Each coin that has an effect at some meeting, with its index.
    coins: Vec<(u32, BernoulliProcess)>,
    pub effects: CoinEffects,
    has_found: bool,
}

impl CoinLookahead {
    /// Creates a search from the current positions of `coins`.
    pub fn new(coins: &[BernoulliProcess], effects: &CoinEffects) -> Self {
        let mask = effects.compute_total_mask();
        let coins = (0..).zip(coins.iter().cloned()).filter(|&(index, _)| mask >> index & 1 == 1).collect();
        Self { coins, effects: effects.clone(), has_found: false }
    }

    /// Returns the probability that none of its coins succeeds at a step.
    pub fn compute_no_success_probability(&self) -> f64 {
        self.coins.iter().map(|(_, coin)| coin.compute_failure_probability()).product()
    }

    /// The first step at which a success may have an effect. The search has ruled out all earlier ones.
    pub fn candidate_step(&self) -> u128 {
        self.coins.iter().map(|(_, coin)| coin.next_success()).min().unwrap_or(u128::MAX)
    }

    /// Whether a success does have an effect at [`Self::candidate_step`].
    pub fn has_found(&self) -> bool {
        self.has_found
    }

    /// Spends about `budget` on searching the steps before `end`, and returns the work done. `leaders` is sorted.
    pub fn advance(
        &mut self,
        scheduler: &UniformScheduler,
        leaders: &[Agent],
        end: u128,
        budget: u64,
    ) -> u64 {
        let mut work = 0;
        while !self.has_found && self.candidate_step() < end && work < budget {
            let step = self.candidate_step();
            let arc = scheduler.peek_arc(step);
            let mask = self.effects.get_mask(arc.map(|agent| leaders.binary_search(&agent).is_ok()));
            self.has_found = !UniformScheduler::is_disabled_arc(arc)
                && self
                    .coins
                    .iter()
                    .any(|(index, coin)| coin.next_success() == step && mask >> index & 1 == 1);
            if !self.has_found {
                for (_, coin) in &mut self.coins {
                    coin.seek(step + 1);
                }
            }
            work += ARC_LOOKUP_COST;
        }
        work
    }
}
