//! Gauss-Seidel iteration on a chain that is cut at a few much-visited states, the pivots.
//!
//! Plain iteration needs as many sweeps as the chain takes steps to exit. Cut at the pivots, it needs as many as the
//! chain takes to return to one. After any number of sweeps the solution x satisfies
//!
//! ```text
//! x(s) = reward(s) + Σ hit(s, p) · x(p) + unresolved(s) · (some average of x)
//! ```
//!
//! where `hit(s, p)` is the probability that the paths unrolled so far end at the pivot p, and `unresolved(s)` that they
//! have ended neither at a pivot nor at an exit. Dropping the last term leaves a small system on the pivots, and a
//! lower bound y. If `unresolved(s)` · max y ≤ ε · `reward(s)` for all s, then x ≤ y / (1 − ε).

use super::elimination::eliminate;
use super::number::{Number, OutOfRange};
use super::system::{RowBuilder, System};
use crate::checker::progress::ProgressReporter;

/// ε, the bound on the relative error.
const TOLERANCE: f64 = 1e-10;
/// The number of quantities that are swept together, as one vector operation.
const LANE_COUNT: usize = 4;
const REWARD_LANE: usize = 0;
const EXIT_LANE: usize = 1;
const UNRESOLVED_LANE: usize = 2;
/// The lane of `hit` for the first pivot. Those of the others follow, and continue in the next blocks.
const FIRST_PIVOT_LANE: usize = 3;

type Lanes<N> = [N; LANE_COUNT];

/// The state of the iteration for one set of pivots.
pub struct Iteration<'a, N> {
    system: &'a System<N>,
    pivots: Vec<u32>,
    is_pivot: Vec<bool>,
    /// For each block of lanes, their values in each state.
    blocks: Vec<Vec<Lanes<N>>>,
}

impl<'a, N: Number> Iteration<'a, N> {
    /// Creates the state before the first sweep, in which all paths from other states than `pivots` are unresolved.
    pub fn new(system: &'a System<N>, pivots: &[u32]) -> Self {
        let row_count = system.row_count();
        let block_count = (FIRST_PIVOT_LANE + pivots.len()).div_ceil(LANE_COUNT);
        let mut blocks = vec![vec![[N::ZERO; LANE_COUNT]; row_count]; block_count];
        for lanes in &mut blocks[0] {
            lanes[UNRESOLVED_LANE] = N::ONE;
        }
        let mut is_pivot = vec![false; row_count];
        for (lane, &pivot) in (FIRST_PIVOT_LANE..).zip(pivots) {
            is_pivot[pivot as usize] = true;
            blocks[0][pivot as usize][UNRESOLVED_LANE] = N::ZERO;
            blocks[lane / LANE_COUNT][pivot as usize][lane % LANE_COUNT] = N::ONE;
        }
        Self { system, pivots: pivots.to_vec(), is_pivot, blocks }
    }

    /// Returns the number of pivots for which an iteration on `system` fits in `max_bytes`.
    pub fn compute_max_pivot_count(system: &System<N>, max_bytes: usize) -> usize {
        let block_count = max_bytes / (system.row_count() * size_of::<Lanes<N>>());
        block_count.max(1) * LANE_COUNT - FIRST_PIVOT_LANE
    }

    /// Returns the work of one sweep, in entries.
    pub fn compute_sweep_work(&self) -> usize {
        self.blocks.len() * self.system.entry_count()
    }

    /// Unrolls the paths from every state but the pivots by at least one step.
    pub fn sweep(&mut self) {
        for (block_index, block) in self.blocks.iter_mut().enumerate() {
            for (state, &is_pivot) in self.is_pivot.iter().enumerate() {
                if !is_pivot {
                    block[state] = apply_row(self.system, state, block_index, block);
                }
            }
        }
    }

    /// Returns the probability that a path from `state` is unresolved.
    pub fn get_unresolved(&self, state: usize) -> N {
        self.blocks[0][state][UNRESOLVED_LANE]
    }

    /// Returns the lower bound y, if it is within [`TOLERANCE`] of the solution.
    pub fn find_solution(&self, progress: &mut ProgressReporter) -> Result<Option<Vec<N>>, OutOfRange> {
        let first_block = &self.blocks[0];
        let pivot_values = eliminate(&self.build_pivot_system()?, u64::MAX, usize::MAX, progress)?;
        let mut values: Vec<N> = first_block.iter().map(|lanes| lanes[REWARD_LANE]).collect();
        for (lane, pivot_value) in (FIRST_PIVOT_LANE..).zip(pivot_values.expect("there is no limit")) {
            for (value, lanes) in values.iter_mut().zip(&self.blocks[lane / LANE_COUNT]) {
                *value = *value + lanes[lane % LANE_COUNT] * pivot_value;
            }
        }

        let max_value = values.iter().copied().fold(N::ZERO, N::select_max).require_in_range()?;
        let is_accurate =
            |lanes: Lanes<N>| lanes[UNRESOLVED_LANE] * max_value <= N::from(TOLERANCE) * lanes[REWARD_LANE];
        let pivot_rows =
            self.pivots.iter().map(|&pivot| apply_row(self.system, pivot as usize, 0, first_block));
        let is_converged =
            max_value > N::ZERO && pivot_rows.chain(first_block.iter().copied()).all(is_accurate);
        Ok(is_converged.then_some(values))
    }

    /// Returns the chain from pivot to pivot, in which unresolved paths exit.
    fn build_pivot_system(&self) -> Result<System<N>, OutOfRange> {
        let mut pivot_system = System::new();
        let mut builder = RowBuilder::new(self.pivots.len());
        for &pivot in &self.pivots {
            let blocks = self.blocks.iter().enumerate();
            let lanes: Vec<N> = blocks
                .flat_map(|(index, block)| apply_row(self.system, pivot as usize, index, block))
                .collect();
            builder.reward = lanes[REWARD_LANE];
            builder.exit = lanes[EXIT_LANE] + lanes[UNRESOLVED_LANE];
            for (column, &probability) in (0..).zip(&lanes[FIRST_PIVOT_LANE..][..self.pivots.len()]) {
                if probability > N::ZERO {
                    builder.add_weight(column, probability);
                }
            }
            builder.finish_row(&mut pivot_system)?;
        }
        Ok(pivot_system)
    }
}

/// Returns the lanes of `block` for the paths that take one step from `state`, and then continue as `block` has them.
#[inline]
fn apply_row<N: Number>(
    system: &System<N>,
    state: usize,
    block_index: usize,
    block: &[Lanes<N>],
) -> Lanes<N> {
    let row = system.get_row(state);
    let mut sums = [N::ZERO; LANE_COUNT];
    if block_index == 0 {
        sums[REWARD_LANE] = row.reward;
        sums[EXIT_LANE] = row.exit;
    }
    for entry in row.entries {
        let lanes = &block[entry.column as usize];
        sums = std::array::from_fn(|lane| sums[lane] + entry.probability * lanes[lane]);
    }
    sums
}
