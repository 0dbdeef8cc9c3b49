//! The importance function for the path of a virus: the expected number of ways in which it goes on to kill the leader.
//!
//! Each interaction on the path is discounted by a factor z. The table decides only how paths are drawn. A poor one
//! raises the variance of the estimate, and does not bias it.

use libm::{exp, log};

use crate::estimate::bounds::VirusParameters;
use crate::estimate::minimization::minimize_unimodal;
use crate::estimate::rooted_graph::RootedGraph;
use crate::graph::Agent;

/// The edges that are visited to solve all rows of a table without lifetimes, within the two limits that follow.
const SOLVER_WORK: usize = 300_000;
const MIN_SWEEP_COUNT: usize = 2;
const MAX_SWEEP_COUNT: usize = 20;
/// Without lifetimes, values are raised to this, so that none underflows.
const MIN_VALUE: f64 = 1e-200;

/// A state of the path that is followed.
#[derive(Clone, Copy)]
pub(super) struct PathState {
    /// The agent that has the virus.
    pub agent: Agent,
    /// The leader's shield.
    pub shield: usize,
    /// The number of further interactions that the virus survives. Always 0 in a table without lifetimes.
    pub lifetime: usize,
}

/// What a step does to the path.
#[derive(Clone, Copy)]
pub(super) enum PathStep {
    /// The path's agent interacts with `partner`, and the path goes on at one of the two.
    Interaction {
        partner: Agent,
        next: PathState,
        /// The share of its due weight with which this step is drawn.
        damping: f64,
    },
    /// The virus reaches the leader, whose shield is 0.
    Death { partner: Agent },
    /// The step does not involve the path's agent.
    Elsewhere { decrements_shield: bool },
}

/// The value of each [`PathState`].
///
/// A table with lifetimes counts only paths that arrive in time. One without them is smaller, and counts paths of
/// any length, with z chosen so that they typically have the right one.
pub(super) struct ImportanceTable<'a> {
    graph: &'a RootedGraph,
    /// z.
    pub discount: f64,
    /// 1 − p.
    no_release_probability: f64,
    /// The agents from which the virus can return in time, nearest to the leader first.
    agents: Vec<Agent>,
    /// By agent, the rate of steps that decrement the shield and do not involve that agent.
    decrement_rates_elsewhere: Vec<f64>,
    /// The number of lifetimes that a row has: 1 for a table without lifetimes.
    lifetime_count: usize,
    /// By shield, then lifetime and agent. Each row is scaled to a largest value of 1.
    rows: Vec<Vec<f64>>,
    /// The scale of each row, divided by that of the row before.
    row_ratios: Vec<f64>,
}

impl<'a> ImportanceTable<'a> {
    /// Creates a table without lifetimes, for shields up to `max_shield`. Its z minimizes Chernoff's bound on the
    /// probability that a virus outlasts the whole shield.
    pub fn without_lifetimes(graph: &'a RootedGraph, parameters: VirusParameters, max_shield: usize) -> Self {
        let compute_bound = |log_discount: f64| {
            let table = Self::new(graph, parameters, exp(log_discount), max_shield, 1);
            let further_shield = (parameters.tshld - max_shield as u128) as f64;
            table.compute_log_start_value() + further_shield * table.get_log_row_ratio(max_shield)
                - (parameters.tvirus - 1) as f64 * log_discount
        };
        let discount = exp(minimize_unimodal(-14.0..=-0.1, 11, compute_bound));
        Self::new(graph, parameters, discount, max_shield, 1)
    }

    /// Creates a table with lifetimes, which has n·tvirus·(tshld + 1) values.
    pub fn with_lifetimes(graph: &'a RootedGraph, parameters: VirusParameters, discount: f64) -> Self {
        Self::new(graph, parameters, discount, parameters.tshld as usize, parameters.tvirus as usize)
    }

    fn new(
        graph: &'a RootedGraph,
        parameters: VirusParameters,
        discount: f64,
        max_shield: usize,
        lifetime_count: usize,
    ) -> Self {
        let can_return = |agent: &Agent| 2 * u128::from(graph.distance(*agent)) < parameters.tvirus.max(3);
        let mut agents: Vec<Agent> = graph.agents().filter(can_return).collect();
        agents.sort_by_key(|&agent| graph.distance(agent));
        let mut decrement_rates_elsewhere = vec![graph.decrement_rate(); graph.node_count()];
        decrement_rates_elsewhere[graph.leader as usize] = 0.0;
        for &neighbour in graph.neighbours(graph.leader) {
            decrement_rates_elsewhere[neighbour as usize] -= graph.decrement_probability();
        }
        let mut table = Self {
            graph,
            discount,
            no_release_probability: exp(parameters.log_no_release()),
            agents,
            decrement_rates_elsewhere,
            lifetime_count,
            rows: Vec::new(),
            row_ratios: Vec::new(),
        };
        let sweep_count =
            (SOLVER_WORK / (max_shield * graph.edges.len())).clamp(MIN_SWEEP_COUNT, MAX_SWEEP_COUNT);
        table.add_row(MAX_SWEEP_COUNT);
        for _ in 0..max_shield {
            table.add_row(sweep_count);
        }
        table
    }

    pub fn has_lifetimes(&self) -> bool {
        self.lifetime_count > 1
    }

    /// Solves the row of the next shield. With lifetimes one pass is exact, since each interaction shortens the
    /// lifetime. Without them it takes `sweep_count` Gauss-Seidel sweeps from the row before.
    fn add_row(&mut self, sweep_count: usize) {
        let shield = self.rows.len();
        let row_length = self.lifetime_count * self.graph.node_count();
        self.rows.push(self.rows.last().cloned().unwrap_or_else(|| vec![0.0; row_length]));
        self.row_ratios.push(self.row_ratios.last().copied().unwrap_or(1.0));
        let (lifetimes, pass_count, min_value) = if self.has_lifetimes() {
            (1..self.lifetime_count, 1, 0.0)
        } else {
            (0..1, sweep_count, MIN_VALUE)
        };
        for lifetime in std::iter::repeat_n(lifetimes, pass_count).flatten() {
            for agent_index in 0..self.agents.len() {
                let state = PathState { agent: self.agents[agent_index], shield, lifetime };
                let index = self.compute_index(state);
                self.rows[shield][index] = self.solve_state(state).max(min_value);
            }
        }
        let max_value = self.rows[shield].iter().copied().fold(0.0, f64::max);
        for value in &mut self.rows[shield] {
            *value /= max_value;
        }
        self.row_ratios[shield] *= max_value;
    }

    /// Returns the mean value after the next step that changes `state`.
    fn solve_state(&self, state: PathState) -> f64 {
        let mut weight_sum = 0.0;
        self.visit_steps(state, |step, weight| match step {
            PathStep::Elsewhere { decrements_shield } if !decrements_shield || state.shield == 0 => {}
            _ => weight_sum += weight,
        });
        let decrement_rate =
            if state.shield > 0 { self.decrement_rates_elsewhere[state.agent as usize] } else { 0.0 };
        weight_sum / (f64::from(self.graph.degree(state.agent)) + decrement_rate)
    }

    #[inline]
    fn compute_index(&self, state: PathState) -> usize {
        state.lifetime * self.graph.node_count() + state.agent as usize
    }

    /// Returns the value of `state`, on the scale of its row.
    #[inline]
    pub fn get_value(&self, state: PathState) -> f64 {
        self.rows[state.shield][self.compute_index(state)]
    }

    /// Returns the logarithm of the scale of the row of `shield`. Takes O(`shield`).
    pub fn compute_log_scale(&self, shield: usize) -> f64 {
        self.row_ratios[..=shield].iter().map(|&ratio| log(ratio)).sum()
    }

    /// Returns the logarithm of the value of a release with the highest shield, in a table without lifetimes.
    pub fn compute_log_start_value(&self) -> f64 {
        let shield = self.rows.len() - 1;
        self.compute_log_scale(shield)
            + log(self.get_value(PathState { agent: self.graph.leader, shield, lifetime: 0 }))
    }

    /// Returns by how much the logarithm of the scale grows from the row before `shield` to that of `shield`.
    pub fn get_log_row_ratio(&self, shield: usize) -> f64 {
        log(self.row_ratios[shield])
    }

    /// Returns the agent at which a virus best waits for the shield to reach 0.
    pub fn find_best_agent(&self) -> Agent {
        let shield = self.rows.len() - 1;
        let get_value_after_travel = |agent: Agent| {
            let distance = self.graph.distance(agent) as usize;
            let value = self.get_value(PathState {
                agent,
                shield,
                lifetime: (self.lifetime_count - 1).saturating_sub(distance),
            });
            log(value) + distance as f64 * log(self.discount)
        };
        let candidates = self.agents.iter().copied().filter(|&agent| agent != self.graph.leader);
        let best = candidates
            .max_by(|&left, &right| get_value_after_travel(left).total_cmp(&get_value_after_travel(right)));
        best.unwrap_or(self.graph.leader)
    }

    /// Calls `visit` with each step from `state` and its weight: its rate in edges, times the value after it.
    #[inline]
    pub fn visit_steps(&self, state: PathState, mut visit: impl FnMut(PathStep, f64)) {
        let graph = self.graph;
        let agent = state.agent;
        // A step that decrements the shield must not release a new virus, and leads to a row with another scale.
        let decremented_shield = state.shield.saturating_sub(1);
        let row_ratio = if state.shield > 0 { self.row_ratios[state.shield] } else { 1.0 };
        let decrement_factor = self.no_release_probability / row_ratio;

        let decrement_rate = self.decrement_rates_elsewhere[agent as usize];
        let idle_rate = graph.edge_count() - f64::from(graph.degree(agent)) - decrement_rate;
        visit(PathStep::Elsewhere { decrements_shield: false }, idle_rate * self.get_value(state));
        let decremented_value = self.get_value(PathState { shield: decremented_shield, ..state });
        visit(
            PathStep::Elsewhere { decrements_shield: true },
            decrement_rate * decrement_factor * decremented_value,
        );

        for &partner in graph.neighbours(agent) {
            if agent != graph.leader && partner != graph.leader {
                self.visit_interaction(state, partner, 1.0, &mut visit);
                continue;
            }
            let probability = graph.decrement_probability();
            for (shield, factor) in
                [(state.shield, 1.0 - probability), (decremented_shield, probability * decrement_factor)]
            {
                if shield > 0 {
                    self.visit_interaction(PathState { shield, ..state }, partner, factor, &mut visit);
                } else {
                    // With lifetimes the unused ones are discounted too, so that all paths have the same discount.
                    let discount = libm::pow(self.discount, state.lifetime.max(1) as f64);
                    visit(PathStep::Death { partner }, factor * discount / self.row_ratios[0]);
                }
            }
        }
    }

    /// Visits the two ways to go on after an interaction with `partner`. `state` has the shield after it.
    #[inline]
    fn visit_interaction(
        &self,
        state: PathState,
        partner: Agent,
        factor: f64,
        visit: &mut impl FnMut(PathStep, f64),
    ) {
        let staying = PathState { lifetime: state.lifetime.saturating_sub(1), ..state };
        let moving = PathState { agent: partner, ..staying };
        let is_staying_better = self.get_value(staying) >= self.get_value(moving);
        for (next, is_better) in [(staying, is_staying_better), (moving, !is_staying_better)] {
            // The two copies often meet again and merge, so the less valuable one counts for less.
            let damping = if is_better { 1.0 } else { 1.0 - self.discount };
            visit(
                PathStep::Interaction { partner, next, damping },
                factor * self.discount * damping * self.get_value(next),
            );
        }
    }
}
