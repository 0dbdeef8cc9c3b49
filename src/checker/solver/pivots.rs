//! Finds much-visited states by random walks. The choice affects the speed of the iteration, and not its error bound.

use super::number::Number;
use super::system::System;
use crate::rng::{SeededRng, Stream};

/// A state becomes a pivot when one walk has visited it this many times.
const MIN_VISIT_COUNT: u8 = 32;
/// One search takes at most this many steps for each row of the system,
const STEPS_PER_ROW: usize = 16;
/// and this many more.
const MIN_STEP_COUNT: usize = 4096;

/// The pivots of one system.
pub struct PivotSearch<'a, N> {
    system: &'a System<N>,
    pub pivots: Vec<u32>,
    is_pivot: Vec<bool>,
    /// The number of visits to each state in the current walk.
    visit_counts: Vec<u8>,
    rng: SeededRng,
}

impl<'a, N: Number> PivotSearch<'a, N> {
    /// Creates a search that has no pivots.
    pub fn new(system: &'a System<N>) -> Self {
        Self {
            system,
            pivots: Vec::new(),
            is_pivot: vec![false; system.row_count()],
            visit_counts: vec![0; system.row_count()],
            rng: SeededRng::new(0, Stream::Start),
        }
    }

    /// Walks from `starts` in a random order, until there are `max_pivot_count` pivots. Returns whether it added any.
    ///
    /// A walk ends at an exit or a pivot, so each region that traps walks gets a pivot of its own.
    pub fn add_pivots(&mut self, mut starts: Vec<u32>, max_pivot_count: usize) -> bool {
        let old_pivot_count = self.pivots.len();
        let mut steps_left = STEPS_PER_ROW * self.system.row_count() + MIN_STEP_COUNT;
        let mut path = Vec::new();
        while steps_left > 0 && self.pivots.len() < max_pivot_count && !starts.is_empty() {
            let start = starts.swap_remove(self.rng.sample_below(starts.len() as u32) as usize);
            let mut position = Some(start);
            while let Some(state) = position
                && !self.is_pivot[state as usize]
                && steps_left > 0
            {
                steps_left -= 1;
                if self.visit_counts[state as usize] == 0 {
                    path.push(state);
                }
                self.visit_counts[state as usize] += 1;
                if self.visit_counts[state as usize] == MIN_VISIT_COUNT {
                    self.is_pivot[state as usize] = true;
                    self.pivots.push(state);
                    break;
                }
                position = self.sample_successor(state);
            }
            for state in path.drain(..) {
                self.visit_counts[state as usize] = 0;
            }
        }
        self.pivots.len() > old_pivot_count
    }

    /// Returns the state after a random step from `state`, or `None` for an exit.
    fn sample_successor(&mut self, state: u32) -> Option<u32> {
        let threshold = N::from(self.rng.sample_unit_interval());
        let mut total = N::ZERO;
        for entry in self.system.get_row(state as usize).entries {
            total = total + entry.probability;
            if total >= threshold {
                return Some(entry.column);
            }
        }
        None
    }
}
