//! The results of an experiment as text for the terminal.

use crate::cli::text::{format_table, sanitize_text};
use crate::experiment::{Experiment, ExperimentResults, QUANTILES, Quantity, Row, Table, TrialCount};
use crate::number_format::{format_compact, format_count, format_grouped};

/// Formats the table of a sweep or the statistics of the only point, and then the notes on events.
pub(super) fn format_results(results: &ExperimentResults) -> String {
    let body = match results.get_row(0) {
        Some(row) if !results.experiment.is_sweep() => format_row(results, row),
        _ => format_sweep(results),
    };
    body + &join_lines(results.list_event_notes())
}

fn format_heading(experiment: &Experiment) -> String {
    let unit = if experiment.measure.quantity() == Quantity::Time { " in steps" } else { "" };
    sanitize_text(&experiment.format_title()) + unit
}

fn join_lines(lines: impl IntoIterator<Item = String>) -> String {
    lines.into_iter().map(|line| line + "\n").collect()
}

fn format_row(results: &ExperimentResults, row: Row) -> String {
    let Row { summary, metadata, .. } = row;
    let quantiles = QUANTILES.iter().zip(summary.format_quantiles());
    let quantiles: Vec<String> =
        quantiles.map(|(probability, time)| format!("{}%: {time}", 100.0 * probability)).collect();
    let mut parameters: Vec<String> =
        metadata.parameters.iter().map(|(name, value)| format!("{name}={value}")).collect();
    if metadata.is_outside_theorem {
        parameters.push("(outside the theorem)".to_owned());
    }
    let slowest = results.find_slowest_trial(row).map_or("–".to_owned(), |slowest| {
        format!(
            "{}, in trial {}; seed={} replays it",
            format_compact(slowest.steps),
            slowest.number,
            slowest.seed
        )
    });
    let mut rows = vec![("mean", summary.format_mean()), ("95% interval", summary.format_interval())];
    if summary.quantity != Quantity::Probability {
        rows.push(("quantiles", quantiles.join("   ")));
    }
    if summary.quantity == Quantity::Time {
        rows.push(("slowest", slowest));
    }
    rows.push(("parameters", parameters.join(" ")));
    format!(
        "{}, from {}.\n{}{}",
        format_heading(results.experiment),
        format_count(summary.trial_count as u128, "trial"),
        format_table(&rows),
        join_lines(summary.format_caveat())
    )
}

fn format_sweep(results: &ExperimentResults) -> String {
    let trial_count = match results.experiment.trial_count {
        TrialCount::Fixed(count) if results.queue.is_complete() => {
            format!(", with {} trials at each point", format_grouped(count.into()))
        }
        _ => String::new(),
    };
    format!(
        "{}{trial_count}.\n{}{}",
        format_heading(results.experiment),
        align_columns(&results.build_table()),
        join_lines(results.list_sweep_notes())
    )
}

/// Formats a table with each column aligned to the right.
fn align_columns(Table { header, rows }: &Table) -> String {
    let lines: Vec<&Vec<String>> = [header].into_iter().chain(rows.iter().map(|row| &row.cells)).collect();
    let measure_column =
        |column: usize| lines.iter().map(|cells| cells[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..header.len()).map(measure_column).collect();
    join_lines(lines.iter().map(|cells| {
        let padded = cells.iter().zip(&widths).map(|(cell, &width)| format!("{cell:>width$}"));
        padded.collect::<Vec<_>>().join("  ")
    }))
}
