//! Remembers the outcomes of the pairs of states that have occurred.

use std::ops::Range;

use hashbrown::HashMap;

use super::states::{Outcome, StateIndex, StateSet};
use crate::language::Diagnostic;

/// The outcomes of the pairs of states that have occurred, numbered in the order of their computation.
#[derive(Default)]
pub(super) struct OutcomeCache {
    /// The range of `outcomes` for each pair of states and value of Ω?.
    ranges: HashMap<([StateIndex; 2], bool), Range<u32>>,
    outcomes: Vec<Outcome>,
    new_outcomes: Vec<Outcome>,
}

impl OutcomeCache {
    /// Returns the indices of the outcomes of `pair`, after computing them if they are new.
    pub fn find_outcomes(
        &mut self,
        states: &mut StateSet,
        pair: [StateIndex; 2],
        has_leader: bool,
    ) -> Result<Range<u32>, Diagnostic> {
        if let Some(range) = self.ranges.get(&(pair, has_leader)) {
            return Ok(range.clone());
        }
        states.compute_outcomes(pair, has_leader, &mut self.new_outcomes)?;
        let start = self.outcomes.len() as u32;
        self.outcomes.extend_from_slice(&self.new_outcomes);
        let range = start..self.outcomes.len() as u32;
        self.ranges.insert((pair, has_leader), range.clone());
        Ok(range)
    }

    #[inline]
    pub fn get_outcome(&self, index: u32) -> Outcome {
        self.outcomes[index as usize]
    }

    /// The number of pairs whose outcomes it has.
    pub fn pair_count(&self) -> usize {
        self.ranges.len()
    }

    /// Estimates its memory.
    pub fn count_bytes(&self) -> usize {
        self.ranges.allocation_size() + size_of_val(&*self.outcomes)
    }
}
