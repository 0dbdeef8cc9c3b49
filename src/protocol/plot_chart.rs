//! Groups a protocol's plots into charts, and gives their series the colours that the agents have in the picture.

use serde::{Deserialize, Serialize};

use super::bound_program::BoundProgram;
use super::plots::PlotSet;
use super::style::{Fill, MAX_DISTINCT_COLOURS};
use crate::language::ast::{BinaryOp, Expr, ExprKind, Statistic};

/// Plots that share a value axis.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlotChart {
    /// What the value axis shows.
    pub title: String,
    /// One for each of its plots. It is not empty.
    pub series: Vec<PlotSeries>,
}

/// One plot in its chart.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlotSeries {
    /// The index among the protocol's plots.
    pub plot_index: usize,
    /// Its text in the chart's key.
    pub label: String,
    /// Its colour, unless it is the only series and counts no value of the colour variable.
    pub fill: Option<Fill>,
}

impl PlotSet {
    /// Returns one chart of all plots that count agents, in the position of the first, and one for each other plot.
    pub fn list_charts(&self, bound: &BoundProgram) -> Vec<PlotChart> {
        if let Some(index) = self.counted_variable {
            let variable = &bound.variables[index];
            let series = variable.kind.range().enumerate().map(|(plot_index, value)| PlotSeries {
                plot_index,
                label: variable.format_value(value),
                fill: Some(variable.kind.choose_fill(value)),
            });
            return vec![PlotChart {
                title: format!("Agents by {}", variable.name),
                series: series.collect(),
            }];
        }
        let mut charts: Vec<PlotChart> = Vec::new();
        let mut count_chart_index = None;
        for (plot_index, plot) in self.plots.iter().enumerate() {
            let condition = self.find_counted_condition(&plot.expr);
            let fill = condition.and_then(|condition| find_value_fill(condition, bound));
            let series = PlotSeries { plot_index, label: plot.name.clone(), fill };
            let chart_index = if condition.is_some() {
                *count_chart_index.get_or_insert(charts.len())
            } else {
                charts.len()
            };
            match charts.get_mut(chart_index) {
                Some(chart) => chart.series.push(series),
                None => charts.push(PlotChart { title: plot.name.clone(), series: vec![series] }),
            }
        }
        if let Some(chart) = charts.iter_mut().find(|chart| chart.series.len() > 1) {
            chart.title = "Agents".to_owned();
            assign_spare_fills(&mut chart.series, bound);
        }
        charts
    }

    /// Returns `condition` if `expr` is `count(condition)`.
    fn find_counted_condition(&self, expr: &Expr) -> Option<&Expr> {
        let ExprKind::Aggregate(index) = expr.kind else { return None };
        match &self.statistics[index] {
            Statistic::Sum(operand) if operand.is_condition => Some(operand),
            _ => None,
        }
    }
}

/// Returns the index of the colour variable, if each of its values has a colour of its own.
fn find_categorical_variable(bound: &BoundProgram) -> Option<usize> {
    bound.program().display.colour.filter(|&index| bound.variables[index].kind.has_few_values())
}

/// Returns the fill of the agents that meet `condition`, if that selects one value of the colour variable.
fn find_value_fill(condition: &Expr, bound: &BoundProgram) -> Option<Fill> {
    let index = find_categorical_variable(bound)?;
    let is_variable =
        |expr: &Expr| matches!(expr.kind, ExprKind::Variable(reference) if reference.variable == index);
    let value = match &condition.kind {
        ExprKind::Binary(BinaryOp::Equal, left, right) if is_variable(left) => match right.kind {
            ExprKind::Number(value) => value,
            _ => return None,
        },
        _ if is_variable(condition) => 1,
        _ => return None,
    };
    bound.ranges[index].contains(value).then(|| bound.variables[index].kind.choose_fill(value))
}

/// Gives each of `series` without a fill the next colour after those of the colour variable.
fn assign_spare_fills(series: &mut [PlotSeries], bound: &BoundProgram) {
    let used_count =
        find_categorical_variable(bound).map_or(0, |index| bound.variables[index].kind.range().count());
    let unassigned = series.iter_mut().filter(|series| series.fill.is_none());
    for (offset, series) in (used_count..).zip(unassigned) {
        series.fill = Some(Fill::Value((offset % MAX_DISTINCT_COLOURS) as u8));
    }
}
