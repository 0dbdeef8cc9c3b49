//! Exports the data of a run's charts as CSV.

use std::io::{self, Write};

use crate::csv_text::{escape_formulas, start_table};
use crate::graph::Population;
use crate::simulation::{Simulation, Term};

const TERMS_HEADER: &str = "agent,id,start,safe_at,length,ended\n";
const HISTORY_COLUMNS: [&str; 9] = [
    "start",
    "end",
    "fewest_leaders",
    "most_leaders",
    "leaders",
    "lowest_timer",
    "holding",
    "longest_lost",
    "skipped",
];

/// Returns a row for each recorded term that has ended, and then one for the current term, with `ended` false.
pub fn format_terms_csv(run: &Simulation, population: &Population) -> String {
    let format_row =
        |Term { leader, start_step: start, safe_step: safe_at }: Term, length: u128, has_ended: bool| {
            let id = leader.map(|agent| population.get_id(agent).to_string()).unwrap_or_default();
            let leader = leader.map(|agent| agent.to_string()).unwrap_or_default();
            let safe_at = safe_at.map(|step| step.to_string()).unwrap_or_default();
            format!("{leader},{id},{start},{safe_at},{length},{has_ended}\n")
        };
    // After a rewind, the record also holds terms that end after the current step.
    let ended_count = run.terms().finished_count.try_into().unwrap_or(usize::MAX);
    let mut csv = TERMS_HEADER.to_owned();
    for finished in run.finished_terms().iter().take(ended_count) {
        csv += &format_row(finished.term, finished.length, true);
    }
    if let Some(term) = run.terms().current {
        csv += &format_row(term, run.holding_time(), false);
    }
    csv
}

/// Writes a row for each bucket of the history at its finest resolution to `output`, with a column for each plot if
/// `run` records them. A column that the protocol has no use for, such as `lowest_timer` without a timer, is empty.
pub fn write_history_csv(run: &Simulation, output: &mut dyn Write) -> io::Result<()> {
    let buckets = run.downsample_history(u32::MAX, true);
    let mut header = HISTORY_COLUMNS.map(str::to_owned).to_vec();
    for name in run.engine().list_plot_names().into_iter().take(buckets[0].plots.len()) {
        let mut column = escape_formulas(name);
        while header.contains(&column) {
            column.insert_str(0, "plot_");
        }
        header.push(column);
    }
    let mut writer = start_table(&header.iter().map(String::as_str).collect::<Vec<_>>(), true, output)?;

    let program = run.engine().syntax_tree();
    let format_cell = |value: f64| if value.is_nan() { String::new() } else { value.to_string() };
    let to_leader_cell = |count: u32| if program.has_leader() { count.into() } else { f64::NAN };
    for bucket in buckets {
        let values = [
            bucket.start,
            bucket.end,
            to_leader_cell(bucket.leader_count_range.lower),
            to_leader_cell(bucket.leader_count_range.upper),
            to_leader_cell(bucket.final_leader_count),
            if program.display.ring.is_some() { bucket.min_timer } else { f64::NAN },
            bucket.holding_time,
            bucket.max_finished_term,
            bucket.skipped_steps,
        ];
        writer.write_record(values.into_iter().chain(bucket.plots).map(format_cell))?;
    }
    writer.flush()
}
