//! The deficits of all agents, forwards in time. An agent's deficit is tmax − timer.

use crate::estimate::rooted_graph::RootedGraph;
use crate::graph::{Agent, Pair};
use crate::rng::SeededRng;
use crate::work::WorkMeter;

/// The number of configurations over which [`StationaryDeficits`] averages.
const SAMPLE_COUNT: u32 = 32;

/// One deficit for each agent. While one leader holds, their evolution does not depend on tmax.
#[derive(Clone)]
pub(in crate::estimate) struct Deficits(Vec<u32>);

impl Deficits {
    /// Returns the deficits of the `safe` start, which are all 0.
    pub fn new(graph: &RootedGraph) -> Self {
        Self(vec![0; graph.node_count()])
    }

    #[inline]
    pub fn get(&self, agent: Agent) -> u32 {
        self.0[agent as usize]
    }

    /// Applies the timer rule on an edge, and returns the deficit that both of its agents then have.
    #[inline]
    pub fn interact(&mut self, graph: &RootedGraph, [first, second]: Pair) -> u32 {
        let has_leader = (first == graph.leader) | (second == graph.leader);
        let deficit = (self.get(first).min(self.get(second)) + 1) * u32::from(!has_leader);
        self.0[first as usize] = deficit;
        self.0[second as usize] = deficit;
        deficit
    }

    /// Applies the timer rule on a random edge, and returns the deficit of that step.
    #[inline]
    pub fn step(&mut self, graph: &RootedGraph, rng: &mut SeededRng) -> u32 {
        self.interact(graph, graph.draw_edge(rng))
    }

    /// Runs `step_count` random steps.
    pub fn run(&mut self, graph: &RootedGraph, step_count: u64, rng: &mut SeededRng) {
        for _ in 0..step_count {
            self.step(graph, rng);
        }
    }
}

/// The deficits long after the start.
pub(super) struct StationaryDeficits {
    /// One configuration from the stationary distribution.
    pub sample: Deficits,
    /// Each agent's mean deficit.
    pub means: Vec<f64>,
}

impl StationaryDeficits {
    /// Simulates about nine mixing times.
    pub async fn simulate(graph: &RootedGraph, rng: &mut SeededRng, meter: &WorkMeter) -> Self {
        let mut sample = Deficits::new(graph);
        let mut means = vec![0.0; graph.node_count()];
        for index in 0..SAMPLE_COUNT {
            let step_count = if index == 0 { graph.mixing_steps() } else { graph.mixing_steps() / 4 };
            sample.run(graph, step_count, rng);
            for (mean, &deficit) in means.iter_mut().zip(&sample.0) {
                *mean += f64::from(deficit) / f64::from(SAMPLE_COUNT);
            }
            meter.spend(step_count).await;
        }
        Self { sample, means }
    }
}
