//! Evaluates plots and predicates in the current configuration, by a pass over the agents.

use std::collections::BTreeSet;

use super::state::Engine;
use crate::language::ast::{Expr, Statistic};
use crate::protocol::PREDICATE_BITS;

/// If the variables that the plots read have at most this many combinations of values, the agents are first counted
/// by combination, and each statistic is evaluated once for each.
const MAX_HISTOGRAM_SIZE: u128 = 4096;
/// Evaluating one statistic with the interpreter takes about as long as this many compiled steps.
const STATISTIC_COST: u64 = 8;

/// A statistic over the agents so far.
#[derive(Clone, Default)]
struct Accumulator {
    value: Option<f64>,
    distinct_values: BTreeSet<i128>,
}

impl Accumulator {
    /// Adds `agent_count` agents at which the operand of `statistic` is `operand`.
    fn add(&mut self, statistic: &Statistic, operand: i128, agent_count: u32) {
        let real_operand = operand as f64;
        self.value = Some(match statistic {
            Statistic::Sum(_) => self.value.unwrap_or(0.0) + real_operand * f64::from(agent_count),
            Statistic::Min(_) => self.value.unwrap_or(real_operand).min(real_operand),
            Statistic::Max(_) => self.value.unwrap_or(real_operand).max(real_operand),
            Statistic::Distinct(_) => {
                self.distinct_values.insert(operand);
                self.distinct_values.len() as f64
            }
        });
    }
}

impl Engine {
    /// Returns the names of the plots: the declared ones, or else the counts of [`Self::counted_variable`].
    pub fn list_plot_names(&self) -> Vec<&str> {
        self.program.plot_set.plots.iter().map(|plot| plot.name.as_str()).collect()
    }

    /// The index of the variable with a plot for each of its values, in ascending order, if no plot is declared.
    pub fn counted_variable(&self) -> Option<usize> {
        self.program.plot_set.counted_variable
    }

    /// The mask of the predicates that [`LeaderStatus::predicates`](crate::simulation::LeaderStatus) reports.
    pub fn watched_predicates(&self) -> u32 {
        self.bound().watched_predicates
    }

    /// Returns the mask of the predicates that hold, whether they are watched or not. Takes O(n).
    pub fn evaluate_predicates(&self) -> u32 {
        let mut bound = self.bound().clone();
        bound.bind_conditions(PREDICATE_BITS);
        bound.test_watched_conditions(&self.ids, &self.count_aggregates(&bound).totals) & PREDICATE_BITS
    }

    /// Returns the value of each plot. One that has none, as after a division by 0, is NaN. Takes O(n).
    pub fn evaluate_plots(&self) -> Vec<f64> {
        let bound = self.bound();
        let plot_set = &self.program.plot_set;
        if plot_set.plots.is_empty() {
            return Vec::new();
        }
        let mut accumulators = vec![Accumulator::default(); plot_set.statistics.len()];
        let mut add_agents = |id: i64, values: &mut [i128], agent_count: u32| {
            for (statistic, accumulator) in plot_set.statistics.iter().zip(&mut accumulators) {
                let operand = bound.evaluate_operand(statistic.operand(), &self.ids, id, values);
                accumulator.add(statistic, operand, agent_count);
            }
        };
        if let Some(variables) = self.find_histogram_variables() {
            self.visit_histogram(&variables, &mut |values, agent_count| add_agents(0, values, agent_count));
        } else {
            self.visit_survivors(|agent, _, values| add_agents(self.agent_ids[agent as usize], values, 1));
        }
        let statistics: Vec<f64> =
            accumulators.iter().map(|accumulator| accumulator.value.expect("there is a survivor")).collect();
        plot_set.evaluate(bound, &self.ids, &statistics)
    }

    /// Returns the approximate cost of [`Self::evaluate_plots`], in steps.
    pub(in crate::simulation) fn estimate_plot_cost(&self) -> u64 {
        let cost_per_agent = match self.find_histogram_variables() {
            Some(variables) => variables.len() as u64,
            None => STATISTIC_COST * self.program.plot_set.statistics.len() as u64,
        };
        cost_per_agent * u64::from(self.node_count())
    }

    /// Returns the variables that the plots read, unless they read identifiers, or a histogram would be too large.
    fn find_histogram_variables(&self) -> Option<Vec<usize>> {
        let operands = self.program.plot_set.statistics.iter().map(Statistic::operand);
        let is_read = |&index: &usize| operands.clone().any(|operand| operand.reads_variable(index));
        let variables: Vec<usize> = (0..self.variables().len()).filter(is_read).collect();
        let size = variables
            .iter()
            .fold(1, |size: u128, &index| size.saturating_mul(self.bound().ranges[index].count_values()));
        let reads_id = operands.clone().any(Expr::reads_id);
        (size <= MAX_HISTOGRAM_SIZE && !reads_id).then_some(variables)
    }

    /// Calls `visit` with each combination of values of `variables` that a survivor has, and the number of those.
    /// The other variables are 0.
    fn visit_histogram(&self, variables: &[usize], visit: &mut dyn FnMut(&mut [i128], u32)) {
        /// One position of a mixed-radix index into the histogram.
        struct Digit {
            variable: usize,
            min: i128,
            radix: usize,
        }
        let create_digit = |&variable: &usize| Digit {
            variable,
            min: self.bound().ranges[variable].min,
            radix: self.bound().ranges[variable].count_values() as usize,
        };
        let digits: Vec<Digit> = variables.iter().map(create_digit).collect();
        let mut histogram = vec![0; digits.iter().map(|digit| digit.radix).product()];
        self.visit_groups(false, &mut |_, values, agent_count| {
            let append_digit =
                |index, digit: &Digit| index * digit.radix + (values[digit.variable] - digit.min) as usize;
            histogram[digits.iter().fold(0, append_digit)] += agent_count;
        });

        let mut values = vec![0; self.variables().len()];
        for (mut index, agent_count) in histogram.into_iter().enumerate().filter(|&(_, count)| count > 0) {
            for digit in digits.iter().rev() {
                values[digit.variable] = digit.min + (index % digit.radix) as i128;
                index /= digit.radix;
            }
            visit(&mut values, agent_count);
        }
    }
}
