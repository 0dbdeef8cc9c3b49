//! Runs the stages of a layout in order: on each connected component, and then on the whole graph.

use super::coarsening::CoarseGraph;
use super::collision::{MIN_SPACING, TARGET_SPACING, separate_nodes};
use super::component::Component;
use super::component_list::ComponentList;
use super::embedding::Embedding;
use super::iteration_limits::IterationLimits;
use super::job::JobContext;
use super::pivot_mds::PivotMds;
use super::spatial_hash::measure_spacing;
use super::stress::StressModel;
use super::{closed_form, edge_clearance, folding, forces, orientation, packing};
use crate::graph::{Agent, Point};
use crate::rng::SeededRng;

/// The jitter before the forces run on positions interpolated from a coarser graph, where many nodes coincide.
const INTERPOLATION_JITTER: f32 = 0.4;
/// The jitter before the forces run on any other positions.
const FORCE_JITTER: f32 = 0.1;
/// The jitter that separates coincident nodes before the optimal scale is computed.
const SCALING_JITTER: f32 = 1e-3;
/// The jitter before stress is minimised.
const STRESS_JITTER: f32 = 0.05;
/// The quantile of the nearest-neighbour distances by which crowding is measured.
const CROWDING_QUANTILE: f32 = 0.05;
/// An embedding with less spacing than this needs the forces. One with more is only enlarged.
const CROWDED_SPACING: f32 = 0.6 * MIN_SPACING;
/// Components with at most this many agents finish too quickly for intermediate positions to be useful.
const MAX_UNPUBLISHED_NODES: usize = 500;

/// Existing positions from which a layout continues.
pub(super) struct WarmStart {
    /// The position of each agent.
    pub positions: Vec<Point>,
    /// The agents that must not move, sorted.
    pub pinned: Vec<Agent>,
}

/// Lays out each of `components`, combines them without overlap, and publishes the positions to `context`.
pub(super) async fn lay_out_graph(
    components: &ComponentList,
    warm_start: Option<WarmStart>,
    mut rng: SeededRng,
    context: &JobContext,
) {
    let all_agents = components.agents();
    let mut positions = Vec::new();
    for range in components.ranges() {
        let component = components.get_component(range.clone());
        let agents = &all_agents[range];
        let agent_fraction = agents.len() as f32 / all_agents.len() as f32;
        let mut layout = ComponentLayout { agents, agent_fraction, rng: &mut rng, context };
        positions.append(&mut match &warm_start {
            Some(warm_start) => layout.continue_from(component, warm_start).await,
            None => layout.compute_from_scratch(component).await,
        });
        context.spend(100 + 5 * agents.len()).await;
    }
    match warm_start {
        // Packing would move pinned agents, or translate a single component for no reason.
        Some(WarmStart { pinned, .. }) if !pinned.is_empty() || components.ranges().len() == 1 => {
            let is_pinned = |index: usize| pinned.binary_search(&all_agents[index]).is_ok();
            let limits = IterationLimits::new(all_agents.len(), components.edge_count(), 1.0);
            separate_nodes(&mut positions, is_pinned, limits.collision_iterations, context).await;
        }
        _ => packing::pack_components(components, &mut positions, context).await,
    }
    context.publish_positions(all_agents, &positions).await;
}

/// Lays out one connected component. Its methods take that component or one of its coarse graphs.
struct ComponentLayout<'a> {
    /// The agent of each node of the component.
    agents: &'a [Agent],
    /// The fraction of the graph's agents that are in the component.
    agent_fraction: f32,
    rng: &'a mut SeededRng,
    context: &'a JobContext,
}

impl ComponentLayout<'_> {
    async fn compute_from_scratch(&mut self, component: Component<'_>) -> Vec<Point> {
        let mut positions = self.compute_multilevel(component).await;
        self.context.spend(5 * component.node_count()).await;
        folding::fold_into_rows(&mut positions);
        positions
    }

    /// Uses a closed form if there is one, stress if `component` is small, and otherwise recurses on a coarse graph.
    async fn compute_multilevel(&mut self, component: Component<'_>) -> Vec<Point> {
        if let Some(positions) = closed_form::find_positions(component, self.context).await {
            return positions;
        }
        let mut embedding;
        if self.get_limits(component).uses_stress {
            embedding = self.find_least_stress_embedding(component).await;
            orientation::align_with_axes(component, &mut embedding.positions);
            self.resolve_crowding(&mut embedding).await;
        } else {
            let coarse = CoarseGraph::new(component, self.rng, self.context).await;
            let coarse_positions = Box::pin(self.compute_multilevel(coarse.as_component())).await;
            let positions = coarse.interpolate_positions(component, coarse_positions, self.context).await;
            embedding = Embedding::new(component, positions);
            self.apply_forces(&mut embedding, INTERPOLATION_JITTER).await;
        }
        self.post_process(&mut embedding).await;
        embedding.positions
    }

    /// Improves the positions of `warm_start`, keeping its pinned agents fixed.
    async fn continue_from(&mut self, component: Component<'_>, warm_start: &WarmStart) -> Vec<Point> {
        let previous: Vec<Point> =
            self.agents.iter().map(|&agent| warm_start.positions[agent as usize]).collect();
        let pinned: Vec<bool> =
            self.agents.iter().map(|agent| warm_start.pinned.binary_search(agent).is_ok()).collect();
        let has_pins = pinned.contains(&true);
        let mut embedding = Embedding::new(component, previous.clone());
        if has_pins {
            embedding.pinned = &pinned;
        }
        if !has_pins && let Some(positions) = closed_form::find_positions(component, self.context).await {
            embedding.positions = positions;
        } else {
            if self.get_limits(component).uses_stress {
                let stress = StressModel::new(component, self.context).await;
                self.minimise_stress(&mut embedding, &stress).await;
                self.resolve_crowding(&mut embedding).await;
            } else {
                self.apply_forces(&mut embedding, FORCE_JITTER).await;
            }
            self.post_process(&mut embedding).await;
        }
        if !has_pins {
            folding::fold_into_rows(&mut embedding.positions);
            orientation::align_with_reference(&mut embedding.positions, &previous);
        }
        embedding.positions
    }

    /// Minimises stress from several projections of pivot MDS, and returns the result with the least energy.
    async fn find_least_stress_embedding<'c>(&mut self, component: Component<'c>) -> Embedding<'c> {
        let stress = StressModel::new(component, self.context).await;
        let mds = PivotMds::new(stress.distances(), self.rng, self.context).await;
        let mut best = Embedding::new(component, mds.project_on_principal_axes());
        self.minimise_stress(&mut best, &stress).await;
        for _ in 1..self.get_limits(component).start_count {
            let mut candidate = Embedding::new(component, mds.project_on_random_axes(self.rng));
            self.minimise_stress(&mut candidate, &stress).await;
            if stress.compute_energy(&candidate.positions) < stress.compute_energy(&best.positions) {
                best = candidate;
            }
        }
        best
    }

    async fn minimise_stress(&mut self, embedding: &mut Embedding<'_>, stress: &StressModel) {
        embedding.add_jitter(SCALING_JITTER, self.rng);
        embedding.scale(stress.compute_optimal_scale(&embedding.positions));
        embedding.add_jitter(STRESS_JITTER, self.rng);
        let iterations = self.get_limits(embedding.component).stress_iterations;
        stress.minimise(embedding, iterations, self.context).await;
    }

    /// Enlarges a stress embedding until its nodes are well spaced, or runs the forces if it is too crowded.
    async fn resolve_crowding(&mut self, embedding: &mut Embedding<'_>) {
        embedding.scale(1.0 / embedding.compute_median_edge_length().max(1.0));
        closed_form::regularise_pendant_cliques(embedding, self.context).await;
        let spacing = measure_spacing(&embedding.positions, CROWDING_QUANTILE, self.context).await;
        if spacing < CROWDED_SPACING {
            self.apply_forces(embedding, FORCE_JITTER).await;
        } else {
            embedding.scale((TARGET_SPACING / spacing).max(1.0));
        }
    }

    async fn apply_forces(&mut self, embedding: &mut Embedding<'_>, jitter: f32) {
        embedding.add_jitter(jitter, self.rng);
        self.context.spend(5 * embedding.positions.len()).await;
        // Components overlap until they are packed, so only a majority component publishes intermediate positions.
        let is_majority = self.agent_fraction > 0.5;
        let is_finest_level = embedding.positions.len() == self.agents.len();
        let is_published = is_majority && is_finest_level && self.agents.len() > MAX_UNPUBLISHED_NODES;
        let published_agents = if is_published { self.agents } else { &[] };
        let iterations = self.get_limits(embedding.component).force_iterations;
        forces::simulate_forces(embedding, iterations, published_agents, self.context).await;
    }

    /// Removes overlaps of nodes with edges and with each other, and aligns the result with the axes.
    async fn post_process(&self, embedding: &mut Embedding<'_>) {
        let limits = self.get_limits(embedding.component);
        edge_clearance::move_nodes_off_edges(embedding, limits.clearance_iterations, self.context).await;
        closed_form::regularise_pendant_cliques(embedding, self.context).await;
        let is_pinned = |node: usize| embedding.pinned.get(node) == Some(&true);
        separate_nodes(&mut embedding.positions, is_pinned, limits.collision_iterations, self.context).await;
        if embedding.pinned.is_empty() {
            self.context.spend(10 * embedding.positions.len()).await;
            orientation::align_with_axes(embedding.component, &mut embedding.positions);
        }
    }

    fn get_limits(&self, component: Component) -> IterationLimits {
        IterationLimits::new(component.node_count(), component.edge_count(), self.agent_fraction)
    }
}
