//! Enumerates small connected graphs up to isomorphism.

use hashbrown::HashSet;

use crate::graph::{Graph, Pair};

/// The maximum number of agents, for which an adjacency matrix fits a `u64`.
pub(super) const MAX_NODE_COUNT: u32 = 8;

/// An order of the agents. Only a prefix may be in use.
type Ordering = [u32; MAX_NODE_COUNT as usize];

/// A simple digraph. An undirected graph has both arcs of each edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct SmallGraph {
    node_count: u32,
    /// Bit a·[`MAX_NODE_COUNT`] + b is set if there is an arc from a to b.
    matrix: u64,
}

/// The graphs that are isomorphic to one.
#[derive(Clone, Copy, Debug)]
pub(super) struct IsomorphismClass {
    /// The same for all members.
    pub representative: SmallGraph,
    /// The number of members: n! divided by the number of automorphisms.
    pub labelling_count: u64,
}

impl IsomorphismClass {
    /// The class of the graph with one agent.
    pub const SINGLE_AGENT: Self =
        Self { representative: SmallGraph { node_count: 1, matrix: 0 }, labelling_count: 1 };
}

/// Returns the classes of connected graphs with one more agent than `classes`, which are all those of their size.
/// They are in the order of their numbers of arcs. A digraph is connected if it is weakly so.
///
/// Every connected graph stays connected without some agent, so it extends one of `classes`.
pub(super) fn extend_classes(classes: &[IsomorphismClass], is_directed: bool) -> Vec<IsomorphismClass> {
    let mut seen_graphs = HashSet::new();
    let mut extended = Vec::new();
    for class in classes {
        let old_count = class.representative.node_count;
        let choice_bit_count = if is_directed { 2 * old_count } else { old_count };
        for choice in 1u32..1 << choice_bit_count {
            let incoming_mask = if is_directed { choice >> old_count } else { choice };
            let mut graph = SmallGraph { node_count: old_count + 1, ..class.representative };
            for agent in 0..old_count {
                graph.set_arc([old_count, agent], choice >> agent & 1 == 1);
                graph.set_arc([agent, old_count], incoming_mask >> agent & 1 == 1);
            }
            let new_class = graph.classify();
            if seen_graphs.insert(new_class.representative) {
                extended.push(new_class);
            }
        }
    }
    extended.sort_by_key(|class| class.representative.matrix.count_ones());
    extended
}

impl SmallGraph {
    fn has_arc(self, [source, target]: Pair) -> bool {
        self.matrix >> (source * MAX_NODE_COUNT + target) & 1 == 1
    }

    /// Adds `arc` if `is_present`.
    fn set_arc(&mut self, [source, target]: Pair, is_present: bool) {
        self.matrix |= u64::from(is_present) << (source * MAX_NODE_COUNT + target);
    }

    fn list_pairs(self) -> impl Iterator<Item = Pair> {
        (0..self.node_count).flat_map(move |source| (0..self.node_count).map(move |target| [source, target]))
    }

    /// Returns the graph in which agent k is agent `ordering[k]` of this one.
    fn reorder(self, ordering: &Ordering) -> Self {
        let mut reordered = Self { matrix: 0, ..self };
        for arc in self.list_pairs() {
            reordered.set_arc(arc, self.has_arc(arc.map(|agent| ordering[agent as usize])));
        }
        reordered
    }

    /// Finds the orderings whose sequences of keys are the largest. They give one graph, and differ by automorphisms.
    fn classify(self) -> IsomorphismClass {
        let mut orderings = vec![Ordering::default()];
        for position in 0..self.node_count as usize {
            let mut best_key = 0;
            for mut ordering in std::mem::take(&mut orderings) {
                for agent in 0..self.node_count {
                    if ordering[..position].contains(&agent) {
                        continue;
                    }
                    let key = self.compute_key(agent, &ordering[..position]);
                    if key > best_key {
                        best_key = key;
                        orderings.clear();
                    }
                    if key == best_key {
                        ordering[position] = agent;
                        orderings.push(ordering);
                    }
                }
            }
        }
        let permutation_count: u64 = (1..=u64::from(self.node_count)).product();
        IsomorphismClass {
            representative: self.reorder(&orderings[0]),
            labelling_count: permutation_count / orderings.len() as u64,
        }
    }

    /// Packs the out-degree of `agent` and its arcs to and from each of `earlier_agents`.
    fn compute_key(self, agent: u32, earlier_agents: &[u32]) -> u32 {
        let mut key = ((self.matrix >> (agent * MAX_NODE_COUNT)) as u8).count_ones();
        for &other in earlier_agents {
            key = key << 1 | u32::from(self.has_arc([agent, other]));
            key = key << 1 | u32::from(self.has_arc([other, agent]));
        }
        key
    }

    /// Returns every graph that is isomorphic to it, itself first.
    pub fn list_labellings(self) -> Vec<Self> {
        let mut labellings = vec![self];
        let mut seen_graphs: HashSet<Self> = [self].into();
        let mut next_index = 0;
        while let Some(&graph) = labellings.get(next_index) {
            next_index += 1;
            // Exchanges of consecutive agents generate every permutation.
            for agent in 1..self.node_count as usize {
                let mut ordering: Ordering = std::array::from_fn(|index| index as u32);
                ordering.swap(agent - 1, agent);
                let reordered = graph.reorder(&ordering);
                if seen_graphs.insert(reordered) {
                    labellings.push(reordered);
                }
            }
        }
        labellings
    }

    pub fn to_graph(self, is_directed: bool) -> Graph {
        let arcs = self.list_pairs().filter(|&arc| self.has_arc(arc)).collect();
        Graph::new(self.node_count, arcs, is_directed).expect("a small graph is within the limits")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Compares the numbers of classes and of labelled graphs, from two agents on, with the known sequences.
    fn assert_counts(is_directed: bool, class_counts: &[usize], labelled_counts: &[u64]) {
        let mut classes = vec![IsomorphismClass::SINGLE_AGENT];
        for (&class_count, &labelled_count) in class_counts.iter().zip(labelled_counts) {
            classes = extend_classes(&classes, is_directed);
            assert_eq!(classes.len(), class_count);
            assert_eq!(classes.iter().map(|class| class.labelling_count).sum::<u64>(), labelled_count);
            for class in classes.iter().take(20) {
                assert_eq!(class.representative.list_labellings().len() as u64, class.labelling_count);
            }
        }
    }

    #[test]
    fn connected_graphs_have_their_known_counts() {
        assert_counts(false, &[1, 2, 6, 21, 112, 853], &[1, 4, 38, 728, 26_704, 1_866_256]);
    }

    #[test]
    fn weakly_connected_digraphs_have_their_known_counts() {
        assert_counts(true, &[2, 13, 199, 9364], &[3, 54, 3834, 1_027_080]);
    }
}
