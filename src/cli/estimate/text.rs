//! The report of `tenure estimate`, as text.

use crate::cli::text::{format_table, sanitize_text};
use crate::estimate::text::{
    NO_PROVED_TMAX, Rounding, describe_elapsed_time, format_bound, format_magnitude,
};
use crate::estimate::{EstimateResult, Log10Interval, Report, SimulatedTime, TmaxAdvice};
use crate::graph::Population;
use crate::number_format::format_compact;

/// A label and its value.
type Row<'a> = (&'a str, String);

/// Returns one sentence, a table, and the curve if there is one.
pub(super) fn format_report(
    report: &Report,
    failure_link: Option<String>,
    population: &Population,
) -> String {
    let holding = &report.holding;
    let tmax_name = report.timer_parameter.as_deref().unwrap_or("timer levels");
    let leader = population.format_id_and_label(report.leader);
    let mut rows: Vec<Row> = vec![(tmax_name, format_compact(holding.tmax))];
    let headline = match holding.result {
        EstimateResult::Infinite => {
            format!("Agent {leader} holds for ever: the expected holding time is infinite.")
        }
        EstimateResult::BoundsOnly(reason) => {
            format!("There is no estimate for agent {leader}: {}.", reason.describe())
        }
        EstimateResult::Estimate { log10, interval: Log10Interval { lower, upper }, is_extrapolated } => {
            let suffix = if is_extrapolated { ", extrapolated" } else { "" };
            rows.push(("log10", format!("{log10:.2} ({lower:.2} to {upper:.2}){suffix}")));
            rows.push((
                "interval",
                format!(
                    "{} to {} steps",
                    format_bound(lower, Rounding::Down),
                    format_bound(upper, Rounding::Up)
                ),
            ));
            rows.push((
                "in time",
                format!("{}, at a million interactions a second", describe_elapsed_time(log10)),
            ));
            format!(
                "Agent {leader} is expected to hold for {}about {} steps.",
                report.coverage.qualifier(),
                format_magnitude(log10)
            )
        }
    };
    rows.extend(report.coverage.describe_caveat().map(|caveat| ("coverage", sanitize_text(&caveat))));
    if holding.floor.or(holding.ceiling).is_some() {
        rows.push(("proved", format!("{} steps", holding.describe_bounds(0.0))));
    }
    if let Some(site) = &report.failure_site {
        rows.push(("weak spot", sanitize_text(&site.describe(population))));
    }
    if let Some(link) = failure_link {
        rows.push(("forced failure", link));
    }
    if let Some(worst) = &report.worst_leader {
        rows.push(("worst leader", sanitize_text(&worst.describe(population, 0.0, "steps"))));
        if let Some(floor) = worst.floor {
            rows.push((
                "any leader",
                format!("at least {} steps, proved", format_bound(floor, Rounding::Down)),
            ));
        }
    }
    if let Some(advice) = &report.advice {
        rows.extend(list_advice_rows(advice, report.paper_tmax));
    }
    format!("{}\n{}{}", sanitize_text(&headline), format_table(&rows), format_curve(report))
}

fn list_advice_rows(advice: &TmaxAdvice, paper_tmax: Option<u128>) -> Vec<Row<'static>> {
    let format_tmax = |tmax: Option<u128>, convergence: Option<SimulatedTime>| match (tmax, convergence) {
        (None, _) => "none found".to_owned(),
        (Some(tmax), None) => format_compact(tmax),
        (Some(tmax), Some(time)) => {
            format!("{}, converging from a random start in {}", format_compact(tmax), time.describe())
        }
    };
    let mut rows = vec![
        ("wanted", format!("{} steps", format_magnitude(advice.target_log10))),
        ("smallest tmax", format_tmax(advice.tmax, advice.convergence)),
    ];
    rows.extend(advice.describe_caveat().map(|caveat| ("note", caveat)));
    rows.push((
        "proved enough",
        advice.proved_tmax.map_or_else(|| NO_PROVED_TMAX.to_owned(), format_compact),
    ));
    rows.push(("paper's tmax", format_tmax(paper_tmax, advice.paper_convergence)));
    rows
}

fn format_curve(report: &Report) -> String {
    if report.curve.is_empty() {
        return String::new();
    }
    let format_cell = |log10: Option<f64>| log10.map_or("-".to_owned(), |log10| format!("{log10:.2}"));
    let format_row = |cells: [&str; 5], note: &str| {
        format!("{}{note}\n", cells.map(|cell| format!("{cell:>10}")).join(" "))
    };
    let mut text = "\nlog10 of the holding time:\n".to_owned();
    text += &format_row(
        [report.timer_parameter.as_deref().unwrap_or_default(), "floor", "estimate", "ceiling", "simulated"],
        "",
    );
    for holding in &report.curve {
        let simulated = report.find_simulated_time(holding.tmax).map(|time| time.log10);
        let [floor, estimate, ceiling, simulated] =
            [holding.floor, holding.log10(), holding.ceiling, simulated].map(format_cell);
        let note = match holding.result {
            EstimateResult::Infinite => "  infinite",
            EstimateResult::Estimate { is_extrapolated: true, .. } => "  extrapolated",
            _ => "",
        };
        text += &format_row([&holding.tmax.to_string(), &floor, &estimate, &ceiling, &simulated], note);
    }
    text
}
