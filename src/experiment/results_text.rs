//! The results of an experiment as text for people: the table of a sweep, and the notes below a result.

use serde::{Deserialize, Serialize};

use super::summary::MEDIAN_INDEX;
use super::summary_text::describe_never_safe;
use super::{ExperimentResults, MeanKind, Quantity, Row, Series, Variation, describe_events};
use crate::graph::generator::Family;
use crate::number_format::{format_count, format_grouped};
use crate::scenario::Direction;

/// The table of a sweep.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Table {
    /// The name of each column. The variations come first.
    pub header: Vec<String>,
    /// One for each point that has been set up.
    pub rows: Vec<TableRow>,
}

/// One line of a [`Table`].
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct TableRow {
    /// The index of its point.
    pub point: usize,
    /// One for each column.
    pub cells: Vec<String>,
}

struct Column {
    name: &'static str,
    is_shown: bool,
    format_cell: fn(Row) -> String,
}

impl ExperimentResults<'_> {
    fn has_row(&self, predicate: impl Fn(Row) -> bool) -> bool {
        self.iter_rows().any(predicate)
    }

    fn is_varied(&self, key: &str) -> bool {
        self.experiment.variations.iter().any(|variation| variation.key == key)
    }

    /// Builds the table of a sweep. Columns that would say nothing are left out.
    pub fn build_table(&self) -> Table {
        let mut columns = self.list_columns();
        columns.retain(|column| column.is_shown);
        let variations = &self.experiment.variations;
        let build_row = |row: Row| {
            let values = variations.iter().zip(&row.point.values);
            let values = values.map(|(variation, value)| format_value(variation, value, row));
            let statistics = columns.iter().map(|column| (column.format_cell)(row));
            TableRow { point: row.index, cells: values.chain(statistics).collect() }
        };
        let keys = variations.iter().map(|variation| variation.key.clone());
        Table {
            header: keys.chain(columns.iter().map(|column| column.name.to_owned())).collect(),
            rows: self.iter_rows().map(build_row).collect(),
        }
    }

    fn list_columns(&self) -> Vec<Column> {
        let column = |name, is_shown, format_cell| Column { name, is_shown, format_cell };
        let first_node_count = self.iter_rows().next().map(|row| row.metadata.metrics.node_count);
        let has_several_sizes = self.has_row(|row| Some(row.metadata.metrics.node_count) != first_node_count);
        vec![
            column("n", has_several_sizes && !self.is_varied("n"), |row| {
                format_grouped(row.metadata.metrics.node_count.into())
            }),
            column("mean", true, |row| row.summary.format_mean()),
            column("95% interval", true, |row| row.summary.format_interval()),
            column("median", self.experiment.measure.quantity() != Quantity::Probability, |row| {
                row.summary.format_quantiles()[MEDIAN_INDEX].clone()
            }),
            column("trials", true, |row| format_grouped(row.summary.trial_count as u128)),
            column("trials needed", self.has_row(|row| row.summary.find_required_count().is_some()), |row| {
                row.summary.find_required_count().map(format_grouped).unwrap_or_default()
            }),
            column("censored", self.has_row(|row| row.summary.censored_count > 0), |row| {
                format_grouped(row.summary.censored_count as u128)
            }),
            column("never safe", self.has_row(|row| row.summary.never_safe_count > 0), |row| {
                format_grouped(row.summary.never_safe_count as u128)
            }),
            column("ended early", self.has_row(|row| row.event_reach.early_trial_count > 0), |row| {
                format_grouped(row.event_reach.early_trial_count as u128)
            }),
            column("theorem", self.has_row(|row| row.metadata.is_outside_theorem), |row| {
                if row.metadata.is_outside_theorem { "outside" } else { "" }.to_owned()
            }),
        ]
    }

    /// Returns the sentences below the table of a sweep: each series' fit, and what each mark means.
    pub fn list_sweep_notes(&self) -> Vec<String> {
        let series = self.build_series();
        let variable = self.experiment.variations.first().map_or("", |variation| &variation.key);
        let mut notes: Vec<String> =
            series.iter().filter_map(|series| describe_fit(series, variable)).collect();
        let never_safe = format!(
            "Trials that were never safe within the limit {}",
            describe_never_safe(self.experiment.measure.quantity())
        );
        let is_directed = self.experiment.transform.direction == Direction::Directed;
        let explanations = [
            (
                self.has_row(|row| row.summary.mean_kind == MeanKind::Extrapolated),
                "“About” marks an estimate, which takes censored terms to go on ending at the rate seen late in the trials.",
            ),
            (
                self.has_row(|row| row.summary.mean_kind == MeanKind::AtLeast),
                "“At least” marks a lower bound, which counts censored trials only as far as they ran. Fits leave it out.",
            ),
            (
                self.has_row(|row| row.metadata.is_outside_theorem),
                "“Outside” marks a point that breaks an assumption of the theorem, most often with a small tmax.",
            ),
            (self.has_row(|row| row.summary.never_safe_count > 0), &never_safe),
            (
                self.has_row(|row| row.summary.find_required_count().is_some()),
                "“Trials needed” marks a mean that a few slow trials decide. With fewer, its interval may be too narrow.",
            ),
            (
                self.has_row(|row| row.event_reach.early_trial_count > 0),
                "“Ended early” counts the trials that ended before the last event.",
            ),
            (
                is_directed && self.is_varied("graph"),
                "Every graph runs as directed, with one arc for each edge.",
            ),
        ];
        notes.extend(
            explanations.into_iter().filter(|(applies, _)| *applies).map(|(_, text)| text.to_owned()),
        );
        notes
    }

    /// Returns sentences that name the scenario's events, and those that were dropped or never reached.
    ///
    /// Returns none if the scenario has no event.
    pub fn list_event_notes(&self) -> Vec<String> {
        let events = &self.experiment.scenario.settings.events;
        if events.is_empty() {
            return Vec::new();
        }
        let event_count = format_count(events.len() as u128, "event");
        let mut notes = vec![format!("The scenario has {event_count}: {}.", describe_events(events))];
        if self.has_row(|row| row.metadata.event_count < events.len()) {
            notes.push("Events of agents outside the largest component are dropped.".to_owned());
        }
        let rows_with_trials = self.iter_rows().filter(|row| row.summary.trial_count > 0);
        let total_reach = rows_with_trials.map(|row| row.event_reach).reduce(|mut total, reach| {
            total.unreached_event_count = total.unreached_event_count.min(reach.unreached_event_count);
            total.early_trial_count += reach.early_trial_count;
            total
        });
        let trial_count = self.iter_rows().map(|row| row.summary.trial_count).sum();
        notes.extend(total_reach.and_then(|reach| reach.format_warning(events, trial_count)));
        notes
    }
}

/// Formats the `value` of a variation, with what it became where the value alone does not tell.
fn format_value(variation: &Variation, value: &str, row: Row) -> String {
    let node_count = row.metadata.metrics.node_count.to_string();
    if variation.key == "n" && node_count != value {
        return format!("{node_count} (for {value})");
    }
    let is_bare_family = variation.key == "graph" && Family::from_name(value).is_some();
    match row.point.graph.as_generator().map(ToString::to_string) {
        // Such a generator has a probability, a degree or a tail besides its size.
        Some(generator) if is_bare_family && generator.contains(',') => generator,
        _ => value.to_owned(),
    }
}

/// Returns a sentence on how the means of `series` grow with `variable`, if they have a fit.
fn describe_fit(series: &Series, variable: &str) -> Option<String> {
    let growth = series.growth?;
    let subject =
        if series.title.is_empty() { "The".to_owned() } else { format!("With {} the", series.title) };
    let mut sentence =
        format!("{subject} mean goes as {} (R² = {:.3})", growth.format_formula(variable), growth.r_squared);
    if let Some(late_growth) = series.late_growth {
        sentence += &format!(", and as {} in the upper half", late_growth.format_formula(variable));
    }
    if let (Some(bound_growth), Some(bound)) = (series.bound_growth, &series.rows[0].metadata.bound) {
        sentence += &format!(
            "; the paper's {} goes as {} here",
            bound.formula,
            bound_growth.format_formula(variable)
        );
    }
    Some(sentence + ".")
}
