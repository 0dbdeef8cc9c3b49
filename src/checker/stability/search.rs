//! Decides stability by following the reachable configurations one by one, up to the first step that ends the term.

use super::decider::{Decision, Stability};
use crate::checker::error::CheckError;
use crate::checker::options::CheckLimits;
use crate::checker::space::{Explorer, Space};
use crate::checker::states::{StateIndex, StateSet};
use crate::checker::status::{Classifier, Status};

/// The work of one transition of an enumerated space, in compiled steps.
const TRANSITION_WORK: u64 = 2;
/// The memory that the search may use for each unit of its limit on work, in bytes.
const BYTES_PER_WORK: u64 = 2;

/// Searches from `configuration`, the state of each agent, for about `work_limit` steps of work. Fails if it reaches a
/// runtime error.
pub(super) fn search_term_end(
    states: &mut StateSet,
    configuration: &[StateIndex],
    work_limit: u64,
) -> Result<Decision, CheckError> {
    let mut work = 0;
    match follow_configurations(states, configuration, work_limit, &mut work) {
        Ok(stability) => Ok(Decision { stability, work }),
        Err(CheckError::TooLarge(_)) => Ok(Decision { stability: Stability::Undecided, work: work_limit }),
        Err(error) => Err(error),
    }
}

fn follow_configurations(
    states: &mut StateSet,
    configuration: &[StateIndex],
    work_limit: u64,
    work: &mut u64,
) -> Result<Stability, CheckError> {
    let is_election = states.model.is_election();
    let limits = CheckLimits { max_bytes: BYTES_PER_WORK * work_limit, ..CheckLimits::PAGE };
    let mut explorer = Explorer::new(states, configuration, limits)?;
    let mut classifier = Classifier::default();
    let mut groups = Vec::new();
    while let Some(expansion_work) = explorer.expand_next()? {
        *work += TRANSITION_WORK * expansion_work as u64;
        for transition in &explorer.transitions {
            let ends_term = if is_election {
                transition.changes_leaders
            } else {
                explorer.space.read_groups(transition.target, &mut groups);
                classifier.classify(&groups, explorer.states) == Status::NoTerm
            };
            if ends_term {
                return Ok(Stability::Unstable);
            }
        }
        if *work > work_limit && !explorer.is_finished() {
            return Ok(Stability::Undecided);
        }
    }
    Ok(Stability::Stable)
}
