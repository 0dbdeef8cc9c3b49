//! Alternates between elimination and iteration, so that a system costs little more than the better of the two.

use super::elimination::eliminate;
use super::iteration::Iteration;
use super::number::{Number, OutOfRange};
use super::pivots::PivotSearch;
use super::system::System;
use crate::checker::progress::ProgressReporter;

/// The work of the first elimination, which solves small systems. It gives up on a large one early.
const FIRST_ELIMINATION_WORK: u64 = 100_000;
/// Elimination is retried with the work of the iteration divided by this, whenever that has grown by this factor.
const WORK_GROWTH: u64 = 4;
/// The number of sweeps between two tests for convergence.
const SWEEPS_PER_TEST: u64 = 8;
/// More pivots are sought after this many sweeps, and after each doubling of that,
const MIN_SWEEPS_BEFORE_SEARCH: u64 = 32;
/// from the states whose paths are still unresolved with this probability.
const TRAPPED_PROBABILITY: f64 = 0.1;
/// A search may double the number of pivots, or raise it to this, which fills two blocks of lanes.
const MIN_PIVOT_BATCH: usize = 5;
/// The maximum number of pivots. Their own system is dense, and is solved at each test.
const MAX_PIVOT_COUNT: usize = 1024;

/// Returns the solution of `system`, using about `max_bytes` at most beside it.
pub fn solve_system<N: Number>(
    system: &System<N>,
    max_bytes: usize,
    progress: &mut ProgressReporter,
) -> Result<Vec<N>, OutOfRange> {
    // Elimination runs while an iteration holds its memory.
    let max_bytes = max_bytes / 2;
    let mut elimination_work = FIRST_ELIMINATION_WORK;
    if let Some(values) = eliminate(system, elimination_work, max_bytes, progress)? {
        return Ok(values);
    }

    let states = 0..system.row_count() as u32;
    let max_pivot_count = Iteration::compute_max_pivot_count(system, max_bytes).min(MAX_PIVOT_COUNT);
    let mut search = PivotSearch::new(system);
    search.add_pivots(vec![states.end - 1], 1);
    let mut iteration_work = 0;
    loop {
        let mut iteration = Iteration::new(system, &search.pivots);
        for sweep_count in 1u64.. {
            iteration.sweep();
            iteration_work += iteration.compute_sweep_work() as u64;
            progress.add_work(iteration.compute_sweep_work());
            if sweep_count.is_multiple_of(SWEEPS_PER_TEST)
                && let Some(values) = iteration.find_solution(progress)?
            {
                return Ok(values);
            }

            if iteration_work >= WORK_GROWTH * WORK_GROWTH * elimination_work {
                elimination_work = iteration_work / WORK_GROWTH;
                if let Some(values) = eliminate(system, elimination_work, max_bytes, progress)? {
                    return Ok(values);
                }
            }

            if sweep_count >= MIN_SWEEPS_BEFORE_SEARCH && sweep_count.is_power_of_two() {
                let is_trapped =
                    |&state: &u32| iteration.get_unresolved(state as usize) > TRAPPED_PROBABILITY.into();
                let pivot_count = (2 * search.pivots.len()).max(MIN_PIVOT_BATCH).min(max_pivot_count);
                if search.add_pivots(states.clone().filter(is_trapped).collect(), pivot_count) {
                    break;
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::checker::magnitude::Magnitude;
    use crate::checker::solver::RowBuilder;
    use crate::rng::{SeededRng, Stream};

    const WELL_SIZE: u32 = 60;

    /// Returns a chain of `well_count` random graphs in a ring. Each leads to the next with `crossing_probability`
    /// from one state, and the first has the only exit.
    fn create_wells<N: Number>(well_count: u32, crossing_probability: N, exit_probability: N) -> System<N> {
        let row_count = well_count * WELL_SIZE;
        let mut rng = SeededRng::new(1, Stream::Graph);
        let mut system = System::new();
        let mut builder = RowBuilder::new(row_count as usize);
        // The wells are interleaved.
        for state in 0..row_count {
            builder.reward = N::ONE;
            builder.add_weight((state + well_count) % row_count, 0.2.into());
            for _ in 0..4 {
                builder.add_weight(rng.sample_below(WELL_SIZE) * well_count + state % well_count, 0.2.into());
            }
            if state < well_count {
                builder.add_weight((state + 1) % well_count, crossing_probability);
            }
            if state == 0 {
                builder.exit = exit_probability;
            }
            builder.finish_row(&mut system).unwrap();
        }
        system
    }

    /// Iterates on `system` with `pivots` until it converges, and compares the result with that of elimination.
    fn assert_iteration_matches_elimination<N: Number>(system: &System<N>, pivots: &[u32]) {
        let mut ignore = |_| {};
        let progress = &mut ProgressReporter::new(&mut ignore);
        let expected = eliminate(system, u64::MAX, usize::MAX, progress).unwrap().unwrap();
        let mut iteration = Iteration::new(system, pivots);
        let actual = loop {
            iteration.sweep();
            if let Some(values) = iteration.find_solution(progress).unwrap() {
                break values;
            }
        };
        for (actual, expected) in actual.into_iter().zip(expected) {
            let ratio = (actual.into() / expected.into()).to_f64();
            assert!((ratio - 1.0).abs() < 2e-10, "the ratio is {ratio}");
        }
    }

    #[test]
    fn search_gives_each_well_a_pivot_and_iteration_then_matches_elimination() {
        let system = create_wells(7, 1e-12, 1e-30);
        let mut search = PivotSearch::new(&system);
        while search.add_pivots((0..system.row_count() as u32).collect(), MAX_PIVOT_COUNT) {}
        for well in 0..7 {
            assert!(search.pivots.iter().any(|pivot| pivot % 7 == well), "well {well} has no pivot");
        }
        assert_iteration_matches_elimination(&system, &search.pivots);
    }

    #[test]
    fn iteration_without_pivots_solves_a_system_with_a_likely_exit() {
        assert_iteration_matches_elimination(&create_wells(1, 0.0, 1.0), &[]);
    }

    #[test]
    fn overflow_of_f64_is_reported_and_magnitudes_solve_the_system() {
        let mut ignore = |_| {};
        let progress = &mut ProgressReporter::new(&mut ignore);
        assert_eq!(solve_system(&create_wells(1, 0.0, 1e-290), usize::MAX, progress), Err(OutOfRange));
        let exit_probability = Magnitude::from(1e-200).pow(2);
        let system = create_wells(1, Magnitude::ZERO, exit_probability);
        assert_iteration_matches_elimination(&system, &(0..WELL_SIZE).step_by(3).collect::<Vec<_>>());
    }
}
