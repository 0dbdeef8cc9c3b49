//! Enumerates the outcomes of the coins of one interaction.
//!
//! An outcome is named by the mask of the coins that are reached and fail. All other coins succeed. Coins are reached
//! in the order of their indices, so failing one more, after the last that fails, visits each outcome once. The first
//! outcome has the mask 0.

use super::bound_program::BoundProgram;
use super::probability::Probability;

impl BoundProgram {
    /// Returns each coin's bit with its probability.
    fn list_coins(&self) -> impl Iterator<Item = (u32, Probability)> {
        self.coins.iter().enumerate().map(|(index, &probability)| (1 << index, probability))
    }

    /// Returns the mask of the coins that succeed in the outcome `failing_mask`, if they are reached.
    pub fn compute_success_mask(&self, failing_mask: u32) -> u32 {
        let possible_coins = self.list_coins().filter(|(_, coin)| coin.numerator > 0);
        possible_coins.fold(0, |mask, (bit, _)| mask | bit) & !failing_mask
    }

    /// Returns the factors of the probability of the outcome `failing_mask`, in which the branches of the coins of
    /// `taken_mask` were taken.
    pub fn list_outcome_factors(
        &self,
        failing_mask: u32,
        taken_mask: u32,
    ) -> impl Iterator<Item = Probability> {
        let reached_coins = self.list_coins().filter(move |(bit, _)| (failing_mask | taken_mask) & bit != 0);
        reached_coins.map(move |(bit, coin)| if taken_mask & bit != 0 { coin } else { coin.complement() })
    }

    /// Returns the outcomes in which one more coin fails than in that one, after the last that does.
    pub fn list_next_outcomes(&self, failing_mask: u32, taken_mask: u32) -> impl Iterator<Item = u32> {
        let can_fail = move |&(bit, coin): &(u32, Probability)| {
            taken_mask & bit != 0 && bit > failing_mask && coin.numerator < coin.denominator
        };
        self.list_coins().filter(can_fail).map(move |(bit, _)| failing_mask | bit)
    }
}
