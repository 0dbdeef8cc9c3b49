//! The results of an experiment as tidy CSV. Every row names its scenario and its seed.

use std::io::{self, Write};

use super::{ExperimentResults, OWN, Quantity, Row, compute_trial_seed};
use crate::csv_text::{escape_formulas, start_table};
use crate::limits::MAX_LINK_LENGTH;
use crate::protocol::{LIBRARY, ProtocolKind};
use crate::scenario::{GraphSource, GraphTransform, Link, View};

/// A longer fragment is written only in the first row of its point, or it would be most of the file.
const MAX_REPEATED_FRAGMENT_LENGTH: usize = 200;
/// A listed graph with more arcs cannot fit a link, so it is not even packed.
const MAX_LINKED_ARC_COUNT: u64 = (2 * MAX_LINK_LENGTH) as u64;

const POINT_COLUMNS: [&str; 17] = [
    "seed",
    "first_seed",
    "trials",
    "censored",
    "never_safe",
    "mean_kind",
    "mean",
    "ci95_low",
    "ci95_high",
    "at_least",
    "q05",
    "q25",
    "median",
    "q75",
    "q95",
    "slowest_seed",
    "outside_theorem",
];
const TRIAL_COLUMNS: [&str; 5] = ["trial", "seed", "status", "steps", "last_step"];
/// It follows [`TRIAL_COLUMNS`] if a value is measured.
const VALUE_COLUMN: &str = "value";

/// Writes a row for each point to `output`.
pub fn write_points(results: &ExperimentResults, output: &mut dyn Write) -> io::Result<()> {
    let scenario_columns = ScenarioColumns::new(results);
    let mut writer = scenario_columns.start_table(&POINT_COLUMNS, output)?;
    for row in results.iter_rows() {
        let summary = row.summary;
        let seed = row.point.seed;
        let low = summary.interval.map(|interval| interval.lower);
        let high = summary.interval.map(|interval| interval.upper).filter(|high| high.is_finite());
        let mut cells = scenario_columns.format_cells(row);
        cells.extend([seed, compute_trial_seed(seed, 0)].map(|seed| seed.to_string()));
        cells.extend(
            [summary.trial_count, summary.censored_count, summary.never_safe_count]
                .map(|count| count.to_string()),
        );
        cells.push(<&str>::from(summary.mean_kind).to_owned());
        cells.extend([summary.reportable_mean(), low, high, summary.observed_mean].map(format_optional));
        cells.extend(summary.quantiles.map(format_optional));
        cells
            .push(format_optional(summary.slowest_trial.map(|trial| compute_trial_seed(seed, trial as u32))));
        cells.push(row.metadata.is_outside_theorem.to_string());
        cells.push(format_optional(format_fragment(results, row)));
        writer.write_record(cells)?;
    }
    writer.flush()
}

/// Writes a row for each trial to `output`. The row's `scenario` with its `seed` replays the trial.
pub fn write_trials(results: &ExperimentResults, output: &mut dyn Write) -> io::Result<()> {
    let scenario_columns = ScenarioColumns::new(results);
    let has_values = results.experiment.measure.quantity() != Quantity::Time;
    let columns: Vec<&str> = TRIAL_COLUMNS.into_iter().chain(has_values.then_some(VALUE_COLUMN)).collect();
    let mut writer = scenario_columns.start_table(&columns, output)?;
    for row in results.iter_rows() {
        let scenario_cells = scenario_columns.format_cells(row);
        let seed = row.point.seed;
        let fragment = format_optional(format_fragment(results, row));
        // A typed fragment ends with the experiment's seed, which is not the trial's.
        let fragment = fragment.strip_suffix(&format!("&seed={seed}")).unwrap_or(&fragment);
        for (trial, outcome) in (0..).zip(results.queue.iter_outcomes(row.index)) {
            let has_fragment = trial == 0 || fragment.len() <= MAX_REPEATED_FRAGMENT_LENGTH;
            let trial_cells: [&str; _] = [
                &(trial + 1).to_string(),
                &compute_trial_seed(seed, trial).to_string(),
                <&str>::from(outcome.status),
                &outcome.steps.to_string(),
                &outcome.last_step().to_string(),
            ];
            let value_cell = has_values.then(|| format_optional(outcome.value));
            let cells =
                scenario_cells.iter().map(String::as_str).chain(trial_cells).chain(value_cell.as_deref());
            writer.write_record(cells.chain([if has_fragment { fragment } else { "" }]))?;
        }
    }
    writer.flush()
}

/// The leading columns of both tables, which describe a point's scenario.
struct ScenarioColumns<'a> {
    results: &'a ExperimentResults<'a>,
    /// The parameters of all points, in the order of their first occurrence.
    parameter_names: Vec<&'a str>,
}

impl<'a> ScenarioColumns<'a> {
    fn new(results: &'a ExperimentResults<'a>) -> Self {
        let mut parameter_names = Vec::new();
        for (name, _) in results.iter_rows().flat_map(|row| &row.metadata.parameters) {
            if !parameter_names.contains(&name.as_str()) {
                parameter_names.push(name.as_str());
            }
        }
        Self { results, parameter_names }
    }

    /// Writes the names of these columns, then `result_columns`, and last `scenario`. Returns the writer of the rows.
    fn start_table<W: Write>(&self, result_columns: &[&str], output: W) -> io::Result<csv::Writer<W>> {
        let has_ascii_rows = self.results.experiment.measure.to_string().is_ascii()
            && self.results.iter_rows().all(|row| format_protocol(&row.point.protocol).is_ascii());
        let graph_columns = ["protocol", "graph", "n", "m", "max_degree"];
        let run_columns = ["start", "measure", "max_steps"];
        let header = [&graph_columns, &self.parameter_names[..], &run_columns, result_columns, &["scenario"]];
        start_table(&header.concat(), has_ascii_rows, output)
    }

    fn format_cells(&self, Row { point, metadata, .. }: Row) -> Vec<String> {
        let experiment = self.results.experiment;
        let metrics = metadata.metrics;
        let mut cells = vec![
            format_protocol(&point.protocol),
            point.graph.as_generator().map_or(OWN.to_owned(), ToString::to_string),
        ];
        cells.extend(
            [metrics.node_count.into(), metrics.arc_count, metrics.max_degree.into()]
                .map(|count| count.to_string()),
        );
        for name in &self.parameter_names {
            let parameter = metadata.parameters.iter().find(|(key, _)| key == name);
            cells.push(format_optional(parameter.map(|(_, value)| value)));
        }
        cells.push(point.get_start(&experiment.scenario).name().unwrap_or(OWN).to_owned());
        cells.push(escape_formulas(&experiment.measure.to_string()));
        cells.push(format_optional(experiment.max_steps));
        cells
    }
}

/// Returns the fragment of the scenario of `row`, unless it is too large for a link.
fn format_fragment(results: &ExperimentResults, row: Row) -> Option<String> {
    let experiment = results.experiment;
    let is_listed = matches!(row.point.graph, GraphSource::Explicit(_))
        || experiment.transform != GraphTransform::default();
    if is_listed && row.metadata.metrics.arc_count > MAX_LINKED_ARC_COUNT {
        return None;
    }
    let scenario = experiment.build_scenario(row.index).ok()?.without_display_attributes();
    Some(Link::format_fragment(&scenario, &View::default()))
        .filter(|fragment| fragment.len() <= MAX_LINK_LENGTH)
}

/// Returns the name of `protocol`. The user's own text goes by its title, unless that is another protocol's name.
fn format_protocol(protocol: &ProtocolKind) -> String {
    if !protocol.is_user_defined() {
        return protocol.description().name.to_owned();
    }
    let is_unused = |title: &&str| LIBRARY.iter().all(|entry| entry.name != *title);
    let title = protocol.definition().program.title.as_deref().filter(is_unused).unwrap_or(OWN);
    escape_formulas(title)
}

fn format_optional(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}
