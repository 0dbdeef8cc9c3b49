//! Lower and upper bounds on the diameter, tightened by one breadth-first search at a time.

use super::{Adjacency, Agent, BreadthFirstSearch, Graph};
use crate::statistics::Bounds;

/// The work limit is this divided by the arc count, because cache misses make each arc of a larger graph slower.
const WORK_LIMIT_NUMERATOR: u64 = 50_000_000_000_000;
/// The arcs traversed in about a second when the graph is far larger than the cache.
const MIN_WORK_LIMIT: u64 = 25_000_000;
/// The arcs traversed in about a second when the graph fits in the cache.
const MAX_WORK_LIMIT: u64 = 500_000_000;

/// An incremental computation of the diameter of a connected graph, ignoring the direction of arcs.
///
/// Each search bounds every agent's eccentricity by the triangle inequality (Takes and Kosters, 2011).
/// Real networks need a few searches; a vertex-transitive graph needs n.
#[derive(Clone, Debug)]
pub struct DiameterSearch {
    adjacency: Adjacency,
    eccentricities: Vec<Bounds<u32>>,
    diameter: Bounds<u32>,
    search_count: u32,
}

impl Graph {
    /// Returns the trivial upper bound on the diameter of a connected graph: 1 for an implicit clique, and else n − 1.
    pub(crate) fn bound_diameter(&self) -> u32 {
        if self.is_implicit_clique() { 1 } else { self.node_count().saturating_sub(1) }
    }
}

impl DiameterSearch {
    /// Returns a budget for [`Self::advance`] that takes about a second on `graph`.
    pub fn compute_work_limit(graph: &Graph) -> u64 {
        let arc_count = graph.arc_count().max(1);
        (WORK_LIMIT_NUMERATOR / arc_count).clamp(MIN_WORK_LIMIT, MAX_WORK_LIMIT)
    }

    /// Starts from the trivial bounds. `graph` must be weakly connected. Takes O(n + m).
    pub fn new(graph: &Graph) -> Self {
        let max_distance = graph.bound_diameter();
        Self {
            adjacency: graph.to_adjacency(),
            eccentricities: vec![Bounds { lower: 0, upper: max_distance }; graph.node_count() as usize],
            diameter: Bounds { lower: max_distance.min(1), upper: max_distance },
            search_count: 0,
        }
    }

    /// Returns the interval that is known to contain the diameter.
    pub fn bounds(&self) -> Bounds<u32> {
        self.diameter
    }

    /// Returns the diameter if the bounds are equal.
    pub fn get_exact_diameter(&self) -> Option<u32> {
        self.diameter.get_exact()
    }

    /// Runs complete searches until the diameter is known or about `budget` arcs have been traversed.
    ///
    /// Returns the number traversed, which can exceed `budget` by up to one search.
    pub fn advance(&mut self, budget: u64) -> u64 {
        let mut spent = 0;
        while spent < budget && self.get_exact_diameter().is_none() {
            let mut search = BreadthFirstSearch::new(self.adjacency.node_count(), vec![self.choose_source()]);
            spent += search.finish(&self.adjacency);
            let source_eccentricity = search.depth();
            let mut max_upper = 0;
            for (bounds, &distance) in self.eccentricities.iter_mut().zip(search.distances()) {
                bounds.lower = bounds.lower.max(distance).max(source_eccentricity.saturating_sub(distance));
                bounds.upper = bounds.upper.min(source_eccentricity.saturating_add(distance));
                max_upper = max_upper.max(bounds.upper);
            }
            self.diameter.lower = self.diameter.lower.max(source_eccentricity);
            self.diameter.upper = max_upper;
            self.search_count += 1;
        }
        spent
    }

    /// Returns an agent of unknown eccentricity to search from. Ties go to the highest degree.
    ///
    /// Alternates between central agents, which reduce the upper bound, and peripheral agents, which raise the
    /// lower bound.
    fn choose_source(&self) -> Agent {
        let prefers_central = self.search_count.is_multiple_of(2);
        let candidates = (0..).zip(&self.eccentricities).filter(|(_, bounds)| bounds.lower < bounds.upper);
        let source = candidates.max_by_key(|&(agent, bounds)| {
            let priority = if prefers_central { u32::MAX - bounds.lower } else { bounds.upper };
            (priority, self.adjacency.degree(agent))
        });
        source.map_or(0, |(agent, _)| agent)
    }
}
