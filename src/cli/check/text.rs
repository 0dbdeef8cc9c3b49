//! The report of `tenure check`, as text.

use crate::checker::{CheckReport, Counterexample, GraphsReport};
use crate::cli::text::{format_table, sanitize_text};
use crate::scenario::{GraphSource, Link, Scenario, View};

/// Returns the fragment of the link that opens `scenario` in the page.
pub(super) fn format_fragment(scenario: &Scenario) -> String {
    Link::format_fragment(scenario, &View::default())
}

/// Returns whether it converges, a table of the times, and the witness.
pub(super) fn format_report(report: &CheckReport) -> String {
    let mut text = format!("{}\n{}", report.describe_convergence(), format_table(&report.list_rows()));
    text += &format_witness(report.witness_title(), &report.witness, report.counterexample.as_ref());
    if let Some(scenario) = &report.weakest_safe
        && report.least_holding.is_finite()
    {
        text += &format_witness("Safe configuration with the least holding time", scenario, None);
    }
    text
}

/// Returns whether it converges, and the smallest counterexample with its graph.
pub(super) fn format_graphs_report(report: &GraphsReport) -> String {
    let mut text = report.describe_convergence() + "\n";
    if let Some((scenario, counterexample)) = &report.counterexample
        && let GraphSource::Explicit(population) = &scenario.graph
    {
        let separator = if population.graph.is_directed() { '→' } else { '–' };
        let edges: Vec<String> =
            population.graph.iterate_edges().map(|[a, b]| format!("{a}{separator}{b}")).collect();
        text += &format_witness(
            &format!("Counterexample on {}", edges.join(", ")),
            scenario,
            Some(counterexample),
        );
    }
    text
}

/// Returns a paragraph with `title`, the explanation of a counterexample or else the listed start, and the link.
fn format_witness(title: &str, scenario: &Scenario, counterexample: Option<&Counterexample>) -> String {
    let lines = match counterexample {
        Some(counterexample) => counterexample.sentences.clone(),
        None => describe_start(scenario),
    };
    let mut text = format!("\n{title}:\n");
    for line in lines {
        text += &format!("  {}\n", sanitize_text(&line));
    }
    text + &format!("  #{}\n", format_fragment(scenario))
}

/// Returns a line for each group of agents that start in the same state.
fn describe_start(scenario: &Scenario) -> Vec<String> {
    let population = scenario.graph.build_connected().expect("the check has built this graph");
    scenario
        .settings
        .create_run(&population)
        .expect("a witness is a valid start")
        .describe_states(&population)
}
