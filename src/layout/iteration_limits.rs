//! The number of iterations of each stage, as a function of the graph's size and never of elapsed time.

/// Traversing this many edges costs about as much as moving one node.
const EDGES_PER_NODE_COST: usize = 4;
/// A component with at least 1 / this of all agents gets the full budgets. A smaller one gets proportionally less.
const FULL_BUDGET_COMPONENTS: f32 = 10.0;
/// A component with more edges per node has no free space between its edges.
const MAX_CLEARANCE_DENSITY: usize = 4;
const CLEARANCE_ITERATIONS: usize = 40;
/// A component with at most this many nodes uses stress, whatever its budget.
const ALWAYS_STRESS_NODES: usize = 30;

// The budget of each stage, in node updates. A stage's iteration count is its budget divided by the graph's size.
const STRESS_MATRIX_BUDGET: f32 = 1.5e6;
const START_BUDGET: f32 = 3e3;
const STRESS_BUDGET: f32 = 3e4;
const FORCE_BUDGET: f32 = 8e4;
/// Overrides the usual minimum of force iterations in very large graphs.
const MAX_FORCE_BUDGET: f32 = 1e6;
const CLEARANCE_BUDGET: f32 = 6e4;
const COLLISION_BUDGET: f32 = 2e6;

/// The limits of each stage for one component.
#[derive(Clone, Copy)]
pub(super) struct IterationLimits {
    /// Whether the component is small enough for the O(n²) stress model.
    pub uses_stress: bool,
    /// The number of initial embeddings from which stress is minimised.
    pub start_count: usize,
    /// The maximum iterations of each stress minimisation.
    pub stress_iterations: usize,
    /// The iterations of the force simulation.
    pub force_iterations: usize,
    /// The iterations that move nodes off edges.
    pub clearance_iterations: usize,
    /// The maximum iterations that separate overlapping nodes.
    pub collision_iterations: usize,
}

impl IterationLimits {
    /// Returns the limits for a component that contains `agent_fraction` of all agents.
    ///
    /// The budgets scale with that fraction, so that many components cost little more than one.
    pub fn new(node_count: usize, edge_count: usize, agent_fraction: f32) -> Self {
        let size = node_count.max(edge_count / EDGES_PER_NODE_COST).max(1);
        let budget_scale = (FULL_BUDGET_COMPONENTS * agent_fraction).min(1.0);
        let count_iterations = |budget: f32| (budget * budget_scale) as usize / size;
        let max_clearance_edges = count_iterations(CLEARANCE_BUDGET).min(MAX_CLEARANCE_DENSITY * node_count);
        let force_iterations = count_iterations(FORCE_BUDGET).clamp(80, 400);
        Self {
            uses_stress: node_count <= count_iterations(STRESS_MATRIX_BUDGET).max(ALWAYS_STRESS_NODES),
            start_count: (count_iterations(START_BUDGET) / size.isqrt().div_ceil(4)).clamp(1, 24),
            stress_iterations: count_iterations(STRESS_BUDGET).clamp(36, 300),
            force_iterations: force_iterations.min(count_iterations(MAX_FORCE_BUDGET)).max(6),
            clearance_iterations: if edge_count <= max_clearance_edges { CLEARANCE_ITERATIONS } else { 0 },
            collision_iterations: count_iterations(COLLISION_BUDGET).clamp(6, 60),
        }
    }
}
