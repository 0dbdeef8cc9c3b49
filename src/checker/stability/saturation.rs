//! Computes the reachable configurations as a decision diagram, by the saturation of Ciardo, Lüttgen and Siminiceanu.
//!
//! A node is *saturated* if its set is closed under the arcs among the agents from its level on. The diagram stays
//! small where few arcs cross each level, as on a ring, although the set may be exponential.

use std::rc::Rc;

use hashbrown::HashMap;

use super::attempt::{Abort, Attempt};
use super::diagram::{Diagram, Edge, Node, TERMINAL};
use crate::checker::states::StateIndex;
use crate::graph::{Agent, Pair};

/// The most agents. The recursion has a few calls for each.
const MAX_NODE_COUNT: usize = 256;
/// The work of finding an image in the cache, in compiled steps.
const LOOKUP_WORK: u64 = 10;

/// Succeeds if `configuration`, the state of each agent, is stable. It considers no interaction that cannot occur.
pub(super) fn prove_by_saturation(attempt: &mut Attempt, configuration: &[StateIndex]) -> Result<(), Abort> {
    if configuration.len() > MAX_NODE_COUNT {
        return Err(Abort::Inconclusive);
    }
    let mut level_arcs = vec![Vec::new(); configuration.len()];
    for arc in attempt.states.model.population.graph.to_arcs() {
        level_arcs[arc[0].min(arc[1]) as usize].push(arc);
    }
    let mut saturation =
        Saturation { attempt, diagram: Diagram::new(), level_arcs: &level_arcs, images: HashMap::new() };
    let mut child = TERMINAL;
    for (level, &state) in configuration.iter().enumerate().rev() {
        child = saturation.saturate_edges(level as Agent, vec![Edge { state, child }])?;
    }
    Ok(())
}

/// An interaction that has been applied to the upper agent's level, and not yet to the lower agent's.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct PendingInteraction {
    arc: Pair,
    /// The state of the agent with the smaller index.
    upper_state: StateIndex,
}

struct Saturation<'a, 'states, 'model> {
    attempt: &'a mut Attempt<'states, 'model>,
    diagram: Diagram,
    /// For each agent, the arcs between it and later ones.
    level_arcs: &'a [Vec<Pair>],
    /// The results of [`Self::compute_image`].
    images: HashMap<(PendingInteraction, Node), Rc<[Edge]>>,
}

impl Saturation<'_, '_, '_> {
    /// Returns the least saturated node of `level` that contains the sorted `edges`, whose children are saturated.
    fn saturate_edges(&mut self, level: Agent, mut edges: Vec<Edge>) -> Result<Node, Abort> {
        let mut pending_states: Vec<StateIndex> = edges.iter().map(|edge| edge.state).collect();
        while let Some(upper_state) = pending_states.pop() {
            for &arc in &self.level_arcs[level as usize] {
                let child = edges[edges.partition_point(|edge| edge.state < upper_state)].child;
                let image = self.compute_image(PendingInteraction { arc, upper_state }, level + 1, child)?;
                for &edge in &*image {
                    let has_grown = self.diagram.merge_edge(&mut edges, edge, self.attempt)?;
                    if has_grown && !pending_states.contains(&edge.state) {
                        pending_states.push(edge.state);
                    }
                }
            }
        }
        self.diagram.insert_node(&edges, self.attempt)
    }

    /// Applies `interaction` to `node`, which is of `level`. Returns an edge for each new state of the upper agent, to
    /// the saturated set that results with it.
    fn compute_image(
        &mut self,
        interaction: PendingInteraction,
        level: Agent,
        node: Node,
    ) -> Result<Rc<[Edge]>, Abort> {
        self.attempt.spend_work(LOOKUP_WORK)?;
        if let Some(image) = self.images.get(&(interaction, node)) {
            return Ok(image.clone());
        }
        // Each result is a new state of the upper agent, and an edge of this level.
        let mut results: Vec<(StateIndex, Edge)> = Vec::new();
        for &edge in &*self.diagram.get_edges(node) {
            let Some(lower_role) = interaction.arc.iter().position(|&agent| agent == level) else {
                for &Edge { state, child } in &*self.compute_image(interaction, level + 1, edge.child)? {
                    results.push((state, Edge { child, ..edge }));
                }
                continue;
            };
            let mut pair = [interaction.upper_state; 2];
            pair[lower_role] = edge.state;
            for outcome in self.attempt.find_outcomes(pair)? {
                let new_states = self.attempt.get_new_states(outcome);
                results.push((new_states[1 - lower_role], Edge { state: new_states[lower_role], ..edge }));
            }
        }

        let mut image = Vec::new();
        while let Some(&(upper_state, _)) = results.first() {
            let mut edges = Vec::new();
            for (_, edge) in results.extract_if(.., |(state, _)| *state == upper_state) {
                self.diagram.merge_edge(&mut edges, edge, self.attempt)?;
            }
            image.push(Edge { state: upper_state, child: self.saturate_edges(level, edges)? });
        }
        let image: Rc<[Edge]> = image.into();
        self.images.insert((interaction, node), image.clone());
        Ok(image)
    }
}
