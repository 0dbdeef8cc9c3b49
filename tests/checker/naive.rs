//! A naive checker, which shares no code with the real one: the reference interpreter, a dense matrix, reachability by
//! fixed points, and the elimination of one configuration after another.

use tenure::protocol::GraphMetrics;
use tenure::scenario::Scenario;
use tenure::simulation::LeaderStatus;

use crate::common::collect_states;
use crate::interpreter::Interpreter;

type Configuration = Vec<Vec<i128>>;

/// The maximum number of coins, all of whose combinations are tried.
const MAX_COIN_COUNT: usize = 3;

/// The Markov chain of a scenario, over every configuration.
pub struct Chain {
    pub configurations: Vec<Configuration>,
    /// The index of the scenario's start.
    pub start: usize,
    /// The probability of each step, by source and target.
    matrix: Vec<Vec<f64>>,
    pub statuses: Vec<LeaderStatus>,
    /// Whether some step from each configuration has a runtime error.
    pub can_fail: Vec<bool>,
}

/// Returns every list that takes its k-th item from `choices[k]`.
fn list_combinations<T: Clone>(choices: &[Vec<T>]) -> Vec<Vec<T>> {
    let Some((last_choices, earlier_choices)) = choices.split_last() else { return vec![Vec::new()] };
    let mut combinations = Vec::new();
    for prefix in list_combinations(earlier_choices) {
        combinations
            .extend(last_choices.iter().map(|item| [prefix.as_slice(), std::slice::from_ref(item)].concat()));
    }
    combinations
}

impl Chain {
    /// Builds the chain, unless `scenario` does not start, or has too many coins or over `max_size` configurations.
    pub fn build(scenario: &Scenario, max_size: usize) -> Option<Self> {
        let simulation = scenario.create_run().ok()?;
        let population = scenario.graph.clone().into_population().unwrap();
        let node_count = population.graph.node_count() as usize;
        let variables = simulation.engine().variables().to_vec();
        let coins = simulation.engine().coins();
        let ranges: Vec<_> = variables.iter().map(|variable| variable.kind.range()).collect();
        let state_count: f64 = ranges.iter().map(|range| (range.end() - range.start() + 1) as f64).product();
        if state_count.powi(node_count as i32) > max_size as f64 || coins.len() > MAX_COIN_COUNT {
            return None;
        }
        let states = list_combinations(&ranges.into_iter().map(Vec::from_iter).collect::<Vec<_>>());
        let configurations = list_combinations(&vec![states; node_count]);

        let metrics = GraphMetrics::from_graph(&population.graph);
        let mut interpreter = Interpreter {
            program: &scenario.settings.protocol.definition().program,
            constants: scenario.settings.resolve_parameters(&metrics).unwrap().to_constants(&metrics),
            variables,
            ids: population.collect_ids(),
            states: Vec::new(),
            survivors: (0..node_count).collect(),
        };
        let size = configurations.len();
        let mut chain = Self {
            start: configurations.binary_search(&collect_states(&simulation)).unwrap(),
            matrix: vec![vec![0.0; size]; size],
            statuses: Vec::new(),
            can_fail: vec![false; size],
            configurations,
        };
        let arcs = population.graph.to_arcs();
        for (source, configuration) in chain.configurations.iter().enumerate() {
            interpreter.states = configuration.clone();
            chain.statuses.push(interpreter.compute_status(LeaderStatus::default()));
            for coin_outcomes in list_combinations(&vec![vec![false, true]; coins.len()]) {
                let mut probability = 1.0 / arcs.len() as f64;
                for (coin, &is_success) in coins.iter().zip(&coin_outcomes) {
                    let success_probability = coin.numerator as f64 / coin.denominator as f64;
                    probability *= if is_success { success_probability } else { 1.0 - success_probability };
                }
                if probability == 0.0 {
                    continue;
                }
                for arc in &arcs {
                    interpreter.states = configuration.clone();
                    let result = interpreter.interact(arc.map(|agent| agent as usize), coin_outcomes.clone());
                    chain.can_fail[source] |= result.is_err();
                    let target = chain.configurations.binary_search(&interpreter.states).unwrap();
                    chain.matrix[source][target] += probability;
                }
            }
        }
        Some(chain)
    }

    pub fn list_indices(&self) -> std::ops::Range<usize> {
        0..self.configurations.len()
    }

    /// Returns the least superset of `set` that has the second index of every link from a member.
    fn close_set(&self, mut set: Vec<bool>, is_link: impl Fn(usize, usize) -> bool) -> Vec<bool> {
        let mut pending: Vec<usize> = self.list_indices().filter(|&index| set[index]).collect();
        while let Some(member) = pending.pop() {
            for other in self.list_indices() {
                if !set[other] && is_link(member, other) {
                    set[other] = true;
                    pending.push(other);
                }
            }
        }
        set
    }

    /// Returns whether the start can reach each configuration.
    pub fn find_reachable(&self) -> Vec<bool> {
        let starts = self.list_indices().map(|index| index == self.start).collect();
        self.close_set(starts, |source, target| self.matrix[source][target] > 0.0)
    }

    /// Returns whether each configuration can reach one of `targets`.
    pub fn find_predecessors(&self, targets: &[bool]) -> Vec<bool> {
        self.close_set(targets.to_vec(), |target, source| self.matrix[source][target] > 0.0)
    }

    /// Returns the expected number of steps until one of `targets`.
    pub fn compute_hitting_times(&self, targets: &[bool]) -> Vec<f64> {
        let target_values: Vec<_> = targets.iter().map(|&is_target| is_target.then_some(0.0)).collect();
        self.compute_expectations(&target_values, 1.0)
    }

    /// Returns the expected sum of `step_reward` until a configuration with a value in `target_values`, plus that value.
    pub fn compute_expectations(&self, target_values: &[Option<f64>], step_reward: f64) -> Vec<f64> {
        let finite_targets: Vec<bool> =
            target_values.iter().map(|value| value.is_some_and(f64::is_finite)).collect();
        let is_reverse_step = |target: usize, source: usize| {
            target_values[source].is_none() && self.matrix[source][target] > 0.0
        };
        let traps =
            self.close_set(finite_targets, is_reverse_step).into_iter().map(|reaches| !reaches).collect();
        let is_infinite = self.close_set(traps, is_reverse_step);
        let mut values: Vec<f64> = target_values.iter().map(|value| value.unwrap_or(f64::INFINITY)).collect();

        let unknowns: Vec<usize> = self
            .list_indices()
            .filter(|&index| target_values[index].is_none() && !is_infinite[index])
            .collect();
        let create_row = |&source: &usize| {
            let probabilities = &self.matrix[source];
            let mut row = Row {
                weights: unknowns.iter().map(|&target| probabilities[target]).collect(),
                exit: 0.0,
                reward: step_reward,
            };
            for target in self.list_indices().filter(|&target| values[target].is_finite()) {
                row.exit += probabilities[target];
                row.reward += probabilities[target] * values[target];
            }
            row
        };
        let solution = solve_rows(unknowns.iter().map(create_row).collect());
        for (&index, value) in unknowns.iter().zip(solution) {
            values[index] = value;
        }
        values
    }
}

/// The equation x = `reward` + Σ `weights[k]` · x(k), whose weights and `exit` sum to 1.
#[derive(Clone)]
struct Row {
    weights: Vec<f64>,
    exit: f64,
    reward: f64,
}

/// Substitutes each equation into all others, after solving it for its own unknown.
fn solve_rows(mut rows: Vec<Row>) -> Vec<f64> {
    for pivot in 0..rows.len() {
        rows[pivot].weights[pivot] = 0.0;
        let pivot_row = rows[pivot].clone();
        let total = pivot_row.exit + pivot_row.weights.iter().sum::<f64>();
        rows[pivot] = Row { weights: vec![0.0; rows.len()], exit: 0.0, reward: 0.0 };
        rows[pivot].weights[pivot] = 1.0;
        for row in &mut rows {
            let factor = std::mem::take(&mut row.weights[pivot]) / total;
            if factor > 0.0 {
                row.exit += factor * pivot_row.exit;
                row.reward += factor * pivot_row.reward;
                for (weight, pivot_weight) in row.weights.iter_mut().zip(&pivot_row.weights) {
                    *weight += factor * pivot_weight;
                }
            }
        }
    }
    rows.iter().map(|row| row.reward).collect()
}
