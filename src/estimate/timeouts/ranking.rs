//! Pilot runs that rank the candidate sets by their decay.

use super::candidate_search::CandidateSearch;
use super::candidate_set::CandidateSet;
use crate::estimate::log_estimate::LogEstimate;
use crate::estimate::rooted_graph::RootedGraph;
use crate::graph::Agent;
use crate::rng::SeededRng;
use crate::work::WorkMeter;

const ROUND_COUNT: u32 = 4;
/// A decay that is known to this share of itself gets no further pilot runs.
const SUFFICIENT_RELATIVE_ERROR: f64 = 0.004;
/// A pilot run is taken to overstate a decay by at most this share, however wide its interval is.
const MAX_OVERSTATEMENT: f64 = 0.15;
/// A pilot run is taken to understate a decay by at most this share.
const MAX_UNDERSTATEMENT: f64 = 0.1;
/// The work of following one edge in the search for candidates.
const SEARCH_EDGE_WORK: u64 = 20;

fn compute_upper_decay(set: &CandidateSet) -> f64 {
    let decay = set.estimate_decay();
    decay.log + decay.error.min(MAX_UNDERSTATEMENT * decay.log)
}

fn compute_lower_decay(set: &CandidateSet) -> f64 {
    let decay = set.estimate_decay();
    decay.lower().max((1.0 - MAX_OVERSTATEMENT) * decay.log).max(set.min_decay)
}

/// Searches the graph, and returns the candidates that may matter, in increasing order of decay.
///
/// Each of four rounds spends about `round_work` on the sets that may still have the least decay.
pub(super) async fn find_ranked_sets(
    graph: &RootedGraph,
    round_work: u64,
    rng: &mut SeededRng,
    meter: &WorkMeter,
) -> Vec<CandidateSet> {
    let mut search = CandidateSearch::new(graph);
    meter.spend(SEARCH_EDGE_WORK * search.search_graph(rng)).await;
    let mut sets = search.into_sets();
    let is_measured = |set: &CandidateSet| set.estimate_decay().error.is_finite();
    for round in 0..ROUND_COUNT {
        let work_limit = meter.spent() + round_work;
        let mut least_decay =
            sets.iter().filter(|set| is_measured(set)).map(compute_upper_decay).fold(f64::INFINITY, f64::min);
        for set in &mut sets {
            let LogEstimate { log: decay, error } = set.estimate_decay();
            let is_imprecise = error > SUFFICIENT_RELATIVE_ERROR * decay;
            if is_imprecise && meter.spent() < work_limit && compute_lower_decay(set) < least_decay {
                set.measure_decay(graph, 2 + 2 * round, rng, meter).await;
                least_decay = least_decay.min(compute_upper_decay(set));
            }
        }
        sets.retain(is_measured);
        CandidateSet::sort_by_decay(&mut sets);
    }
    sets
}

/// Returns a core of one of `regions` whose decay is less than that of every set in `known_sets`, if pilot runs of
/// about `work` in total find one. `known_sets` is in increasing order of decay.
pub(super) async fn find_weaker_set(
    graph: &RootedGraph,
    regions: Vec<Vec<Agent>>,
    known_sets: &[CandidateSet],
    work: u64,
    rng: &mut SeededRng,
    meter: &WorkMeter,
) -> Option<CandidateSet> {
    let mut search = CandidateSearch::new(graph);
    for region in regions {
        search.add_cores(region);
    }
    let least_decay = known_sets[0].estimate_decay().log;
    let work_limit = meter.spent() + work;
    for mut set in search.into_sets() {
        let is_known =
            known_sets.iter().any(|known| known.shape == set.shape && known.min_decay == set.min_decay);
        if is_known || set.min_decay >= least_decay || meter.spent() > work_limit {
            continue;
        }
        set.measure_decay(graph, 2, rng, meter).await;
        if set.estimate_decay().log < least_decay {
            set.measure_decay(graph, 8, rng, meter).await;
        }
        let decay = set.estimate_decay();
        if decay.log + decay.error / 2.0 < least_decay {
            return Some(set);
        }
    }
    None
}
