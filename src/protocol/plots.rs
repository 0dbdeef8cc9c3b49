//! The plots of a bound program: the declared ones, or else the counts of the values of one variable.

use super::bound_program::BoundProgram;
use super::identifiers::Identifiers;
use crate::language::ast::{BinaryOp, Expr, ExprKind, Formula, INITIATOR, Statistic, VariableRef};
use crate::language::evaluate_real;
use crate::statistics::Bounds;

/// Plots with the statistics that they refer to.
#[derive(Clone, Debug)]
pub(crate) struct PlotSet {
    pub plots: Vec<Formula>,
    pub statistics: Vec<Statistic>,
    /// The variable whose values the plots count, in ascending order, if the program declares none.
    pub counted_variable: Option<usize>,
}

impl PlotSet {
    pub fn new(bound: &BoundProgram) -> Self {
        let program = bound.program();
        let mut plot_set = Self {
            plots: program.plots.clone(),
            statistics: program.statistics.clone(),
            counted_variable: None,
        };
        if program.plots.is_empty()
            && let Some(variable) = choose_counted_variable(bound)
        {
            plot_set.add_value_counts(bound, variable);
        }
        plot_set
    }

    /// Adds the plot `count(variable = value)` for each value of the variable with `variable_index`.
    fn add_value_counts(&mut self, bound: &BoundProgram, variable_index: usize) {
        let create_expr = |kind| Expr { kind, ..Expr::default() };
        let variable = &bound.variables[variable_index];
        let reference = VariableRef { agent: INITIATOR, variable: variable_index };
        for value in variable.kind.range() {
            let [left, right] = [ExprKind::Variable(reference), ExprKind::Number(value)]
                .map(|kind| Box::new(create_expr(kind)));
            let name = format!("{} = {}", variable.name, variable.format_value(value));
            let expr = create_expr(ExprKind::Aggregate(self.statistics.len()));
            self.plots.push(Formula { text: format!("count({name})"), name, expr });
            self.statistics.push(Statistic::Sum(create_expr(ExprKind::Binary(BinaryOp::Equal, left, right))));
        }
        self.counted_variable = Some(variable_index);
    }

    /// Returns the value of each plot, given that of each of its `statistics` and the `ids` of the survivors. A plot
    /// without a value, as after a division by 0, is NaN.
    pub fn evaluate(&self, bound: &BoundProgram, ids: &Identifiers, statistics: &[f64]) -> Vec<f64> {
        let read_leaf = |leaf: &ExprKind| {
            Bounds::from_exact(match leaf {
                &ExprKind::Aggregate(index) => statistics[index],
                ExprKind::MinId => ids.range().min as f64,
                ExprKind::MaxId => ids.range().max as f64,
                ExprKind::SurvivorCount => ids.count() as f64,
                _ => unreachable!("{leaf:?} does not occur in a plot"),
            })
        };
        let evaluate = |plot: &Formula| evaluate_real(&plot.expr, &bound.constants, &read_leaf);
        self.plots.iter().map(|plot| evaluate(plot).map_or(f64::NAN, |bounds| bounds.lower)).collect()
    }
}

/// Returns the colour variable if it has few values, or else the first such variable that no other chart or glyph shows.
fn choose_counted_variable(bound: &BoundProgram) -> Option<usize> {
    let display = bound.program().display;
    let is_shown = |&index: &usize| {
        [display.ring, display.virus, display.shield].contains(&Some(index))
            || bound.leader_condition.reads_variable(index)
    };
    let other_variables = (0..bound.variables.len()).filter(|index| !is_shown(index));
    display.colour.into_iter().chain(other_variables).find(|&index| {
        let range = bound.ranges[index];
        range.min < range.max && bound.variables[index].kind.has_few_values()
    })
}
