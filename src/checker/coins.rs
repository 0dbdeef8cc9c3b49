//! The limits of a check on the coins of one interaction.

use super::arcs::round_probability;
use crate::language::ast::{Guard, Statement};
use crate::number_format::format_grouped;
use crate::protocol::BoundProgram;
use crate::scenario::ScenarioError;

/// The maximum number of outcomes that the coins of one interaction may have.
const MAX_OUTCOME_COUNT: u64 = 4096;
/// The minimum probability of an outcome, which keeps the probability of a transition within the range of `f64`.
const MIN_OUTCOME_PROBABILITY: f64 = 1e-250;

/// Returns an upper bound on the number of outcomes of the coins of `bound` in one interaction. Fails if they have too
/// many, or too improbable ones.
pub(super) fn validate_coins(bound: &BoundProgram) -> Result<u64, ScenarioError> {
    let max_outcome_count = count_outcomes(&bound.interaction);
    if max_outcome_count > MAX_OUTCOME_COUNT {
        let message = format!(
            "the coins of one interaction have up to {} outcomes, and the limit of a check is {}",
            format_grouped(max_outcome_count.into()),
            format_grouped(MAX_OUTCOME_COUNT.into())
        );
        return Err(ScenarioError::for_field("protocol", message));
    }
    let sides = bound.coins.iter().flat_map(|&coin| [coin, coin.complement()]);
    let product: f64 = sides.map(round_probability).filter(|&probability| probability > 0.0).product();
    if product < MIN_OUTCOME_PROBABILITY {
        let message =
            "the product of the coins' probabilities is below 10^-250, which is the limit of a check";
        return Err(ScenarioError::for_field("protocol", message));
    }
    Ok(max_outcome_count)
}

/// Returns an upper bound on the number of outcomes of the coins that one execution of `statements` reaches.
fn count_outcomes(statements: &[Statement]) -> u64 {
    let mut total: u64 = 1;
    for statement in statements {
        let Statement::Conditional(branches) = statement else { continue };
        let mut later_count = 1;
        for branch in branches.iter().rev() {
            let body_count = count_outcomes(&branch.body);
            later_count = match branch.guard {
                Guard::Coin(_) => body_count + later_count,
                Guard::If(_) | Guard::Else => body_count.max(later_count),
            };
        }
        total *= later_count;
    }
    total
}
