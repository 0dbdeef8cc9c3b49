//! The uniformly random scheduler: the arc of every step, with random access.
//!
//! The steps are divided into blocks, and each block has its own substream. Released links replay only as long as
//! this file yields the same arcs.

use std::cell::OnceCell;

use super::arc_set::{ArcSet, GROUP_SIZE};
use crate::graph::{Agent, Components, Graph, Pair};
use crate::rng::{SeededRng, Stream};

/// The number of steps in a block.
pub(crate) const BLOCK_SIZE: usize = 1024;
/// Many trials end within a few dozen steps, so block 0 is drawn in prefixes. The prefix for a step is
/// `PREFIX_GROWTH` times as long as the steps before it, plus `MIN_PREFIX_LENGTH`.
const MIN_PREFIX_LENGTH: usize = 48;
const PREFIX_GROWTH: usize = 4;

/// An arc that replaces the random ones for a number of steps.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ForcedArc {
    pub arc: Pair,
    /// The first step that has a random arc again.
    pub end_step: u128,
}

/// Draws each step's arc uniformly and independently. Step 0 is the first interaction.
///
/// An arc of a crashed agent is drawn as often as before, but is disabled: it is returned as a self-loop on that agent.
#[derive(Clone, Debug)]
pub struct UniformScheduler {
    graph: Graph,
    arcs: ArcSet,
    seed: u64,
    /// The index of the block in `cached_arcs`.
    cached_block: Option<u128>,
    cached_arcs: Box<[Pair; BLOCK_SIZE]>,
    /// The length of the valid prefix of `cached_arcs`.
    cached_count: usize,
    pub(crate) forced_arc: Option<ForcedArc>,
    /// In the order of their crashes.
    crashed_agents: Vec<Agent>,
    /// Whether each agent has crashed.
    is_crashed: Vec<bool>,
    /// After a crash, this many more arcs are disabled as they are drawn. That amortizes the O(m) pass that then
    /// disables them in `arcs`. If those are not listed, it does not decrease.
    lazy_check_count: u64,
    /// The index and the original value of each entry of `arcs` that is disabled.
    disabled_arcs: Vec<(usize, Pair)>,
    /// The cached result of [`Self::is_disconnected`].
    is_disconnected: OnceCell<bool>,
}

impl UniformScheduler {
    /// Creates the scheduler of `graph`, which must have an arc, for `seed`. Takes O([`Graph::element_count`]).
    pub fn new(graph: &Graph, seed: u64) -> Self {
        Self {
            graph: graph.clone(),
            arcs: ArcSet::new(graph),
            seed,
            cached_block: None,
            cached_arcs: Box::new([[0; 2]; BLOCK_SIZE]),
            cached_count: 0,
            forced_arc: None,
            crashed_agents: Vec::new(),
            is_crashed: vec![false; graph.node_count() as usize],
            lazy_check_count: 0,
            disabled_arcs: Vec::new(),
            is_disconnected: OnceCell::new(),
        }
    }

    /// Switches to `seed`, and removes the forced arc. Crashes remain.
    pub(crate) fn reseed(&mut self, seed: u64) {
        self.seed = seed;
        self.cached_block = None;
        self.forced_arc = None;
    }

    /// Returns whether an arc from this scheduler involves a crashed agent, so that its step has no effect.
    pub fn is_disabled_arc([initiator, responder]: Pair) -> bool {
        initiator == responder
    }

    /// The agents that have crashed, in the order of their crashes.
    pub(crate) fn crashed_agents(&self) -> &[Agent] {
        &self.crashed_agents
    }

    /// Returns whether `agent` has not crashed.
    pub(crate) fn is_alive(&self, agent: Agent) -> bool {
        !self.is_crashed[agent as usize]
    }

    /// Disables the arcs of `agent`.
    pub(crate) fn crash_agent(&mut self, agent: Agent) {
        if !self.is_crashed[agent as usize] {
            self.is_crashed[agent as usize] = true;
            self.crashed_agents.push(agent);
            self.restore_disabled_arcs();
        }
    }

    /// Undoes every crash.
    pub(crate) fn clear_crashes(&mut self) {
        for agent in self.crashed_agents.drain(..) {
            self.is_crashed[agent as usize] = false;
        }
        self.restore_disabled_arcs();
    }

    /// Restores the original `arcs`, and invalidates everything that was derived from the set of crashed agents.
    fn restore_disabled_arcs(&mut self) {
        if let ArcSet::Listed(arcs) = &mut self.arcs {
            for (index, arc) in self.disabled_arcs.drain(..) {
                arcs[index] = arc;
            }
        }
        self.lazy_check_count = if self.crashed_agents.is_empty() { 0 } else { self.graph.arc_count() };
        self.cached_block = None;
        self.is_disconnected = OnceCell::new();
    }

    /// Disables the crashed agents' arcs in the cached block, and in `arcs` once `lazy_check_count` reaches 0.
    #[cold]
    fn disable_cached_arcs(&mut self) {
        for arc in &mut self.cached_arcs[..self.cached_count] {
            *arc = disable_if_crashed(*arc, &self.is_crashed);
        }
        let ArcSet::Listed(arcs) = &mut self.arcs else { return };
        self.lazy_check_count = self.lazy_check_count.saturating_sub(self.cached_count as u64);
        if self.lazy_check_count == 0 {
            for (index, arc) in arcs.iter_mut().enumerate() {
                let replacement = disable_if_crashed(*arc, &self.is_crashed);
                if Self::is_disabled_arc(replacement) {
                    self.disabled_arcs.push((index, *arc));
                    *arc = replacement;
                }
            }
        }
    }

    /// Returns those of the graph's listed edges that join two survivors.
    pub(crate) fn list_surviving_edges(&self) -> Vec<Pair> {
        let edges = self.graph.listed_edges().iter().copied();
        edges.filter(|&[a, b]| self.is_alive(a) && self.is_alive(b)).collect()
    }

    /// Returns whether crashes have disconnected the survivors. The first call after a crash takes O(n + m).
    pub(crate) fn is_disconnected(&self) -> bool {
        !self.crashed_agents.is_empty()
            && !self.graph.is_implicit_clique()
            && *self.is_disconnected.get_or_init(|| {
                let components =
                    Components::from_edges(self.graph.node_count(), &self.list_surviving_edges());
                // Each crashed agent is a component by itself.
                components.count() as usize > self.crashed_agents.len() + 1
            })
    }

    /// Returns whether `step` has the forced arc.
    pub(crate) fn is_forced(&self, step: u128) -> bool {
        self.forced_arc.is_some_and(|forced| step < forced.end_step)
    }

    /// The graph, including the agents that have crashed.
    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    /// Returns the arcs of a non-empty prefix of the steps `start..end`, which must not be empty. The prefix is at
    /// most one block, and that block stays cached.
    pub fn get_arcs(&mut self, start: u128, end: u128) -> &[Pair] {
        if let Some(ForcedArc { arc, end_step }) = self.forced_arc
            && start < end_step
        {
            let count = (end.min(end_step) - start).min(BLOCK_SIZE as u128) as usize;
            let repeated = &mut self.cached_arcs[..count];
            repeated.fill(disable_if_crashed(arc, &self.is_crashed));
            self.cached_block = None;
            return repeated;
        }
        let (block, offset) = locate_step(start);
        if self.cached_block != Some(block) || offset >= self.cached_count {
            self.cached_count = if block == 0 {
                (PREFIX_GROWTH * offset + MIN_PREFIX_LENGTH).next_multiple_of(GROUP_SIZE).min(BLOCK_SIZE)
            } else {
                BLOCK_SIZE
            };
            self.cached_block = Some(block);
            let rng = SeededRng::from_substream(self.seed, Stream::Arcs, block);
            self.arcs.sample_arcs(rng, &mut self.cached_arcs[..self.cached_count]);
            if self.lazy_check_count > 0 {
                self.disable_cached_arcs();
            }
        }
        let count = (end - start).min((self.cached_count - offset) as u128) as usize;
        &self.cached_arcs[offset..offset + count]
    }

    /// Returns the random arc of `step`, ignoring a forced arc, and without changing the cached block. Takes time
    /// linear in the block size.
    pub fn peek_arc(&self, step: u128) -> Pair {
        let (block, offset) = locate_step(step);
        let rng = SeededRng::from_substream(self.seed, Stream::Arcs, block);
        disable_if_crashed(self.arcs.sample_arc_at(rng, &mut [[0; 2]; BLOCK_SIZE], offset), &self.is_crashed)
    }
}

/// Returns a self-loop on the first crashed agent of `arc`, or `arc` itself if both are alive.
fn disable_if_crashed(arc: Pair, is_crashed: &[bool]) -> Pair {
    arc.into_iter().find(|&agent| is_crashed[agent as usize]).map_or(arc, |agent| [agent; 2])
}

/// Returns the index of the block that contains `step`, and the step's offset in it.
fn locate_step(step: u128) -> (u128, usize) {
    (step / BLOCK_SIZE as u128, (step % BLOCK_SIZE as u128) as usize)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lazily_and_eagerly_disabled_arcs_are_equal() {
        // The arcs of the first are listed, and those of the second computed.
        for node_count in [60, 70] {
            let graph = Graph::new_clique(node_count, false).unwrap();
            let mut scheduler = UniformScheduler::new(&graph, 1);
            let mut without_crashes = UniformScheduler::new(&graph, 1);
            let mut step = 0;
            for (agent, step_count) in [(7, 10), (3, 6000), (59, 300), (3, 6000), (0, 6000)] {
                scheduler.crash_agent(agent);
                for _ in 0..step_count {
                    let arc = without_crashes.get_arcs(step, step + 1)[0];
                    let crashed_agent =
                        arc.into_iter().find(|agent| scheduler.crashed_agents.contains(agent));
                    let expected = crashed_agent.map_or(arc, |agent| [agent; 2]);
                    assert_eq!(scheduler.peek_arc(step), expected, "{step}");
                    assert_eq!(scheduler.get_arcs(step, step + 1)[0], expected, "{step}");
                    step += 1;
                }
                // The pass over a list of all arcs happens only after about m steps.
                assert_eq!(scheduler.disabled_arcs.is_empty(), step_count < 1000 || node_count == 70);
            }
            scheduler.clear_crashes();
            assert_eq!(scheduler.arcs, without_crashes.arcs);
            assert_eq!(scheduler.lazy_check_count, 0);
        }
    }
}
