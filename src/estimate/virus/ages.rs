//! The age of the virus at each agent: tvirus − timerV, which is the least number of interactions on a path from a
//! release. Ages evolve independently of tvirus.

use crate::estimate::rooted_graph::RootedGraph;
use crate::graph::{Agent, Pair};

/// One age for each agent.
#[derive(Clone)]
pub(in crate::estimate) struct VirusAges(Vec<u32>);

impl VirusAges {
    /// The age at an agent that has no virus.
    pub const UNINFECTED: u32 = 1 << 30;

    /// Returns the ages just after the leader's first release.
    pub fn after_release(graph: &RootedGraph) -> Self {
        let mut ages = vec![Self::UNINFECTED; graph.node_count()];
        ages[graph.leader as usize] = 0;
        Self(ages)
    }

    /// Applies another release by `leader`, and removes the virus where its age exceeds `max_age`.
    pub fn release(&mut self, leader: Agent, max_age: u32) {
        for age in self.0.iter_mut().filter(|age| **age > max_age) {
            *age = Self::UNINFECTED;
        }
        self.0[leader as usize] = 0;
    }

    #[inline]
    pub fn get(&self, agent: Agent) -> u32 {
        self.0[agent as usize]
    }

    /// Returns the ages by agent.
    pub fn as_slice(&self) -> &[u32] {
        &self.0
    }

    /// Applies line 8 of P_RD on an edge, and returns the age that both of its agents then have.
    #[inline]
    pub fn interact(&mut self, [first, second]: Pair) -> u32 {
        let age = (self.get(first).min(self.get(second)) + 1).min(Self::UNINFECTED);
        self.0[first as usize] = age;
        self.0[second as usize] = age;
        age
    }
}
