//! The checklist of the assumptions that the protocol makes of a scenario.

use yew::prelude::*;

use crate::protocol::Assumption;
use crate::ui::use_app;
use crate::ui::widgets::render_notation;

/// The checklist, which is expanded unless every assumption holds. An invalid scenario has none.
#[component]
pub fn AssumptionsSection() -> Html {
    let state = use_app().state;
    if state.drawing().find_run_error().is_some() {
        return Html::default();
    }
    let Some(parameters) = state.resolve_parameters() else { return Html::default() };
    let protocol = &state.settings().protocol;
    let assumptions = protocol.check_assumptions(&parameters, &state.get_graph_metrics());
    if assumptions.is_empty() {
        return Html::default();
    }
    let heading = if protocol.has_theorem() { "The theorem assumes" } else { "The protocol assumes" };
    let (all_hold, summary) = summarize_assumptions(&assumptions);
    let items = assumptions.iter().map(|Assumption { claim, values, holds }| {
        html! {
            <li>
                {render_status_mark(*holds)}
                <span class="math">{render_notation(claim)}</span>
                <span class="hint">{values}</span>
            </li>
        }
    });
    html! {
        <section>
            <details class="checklist" open={all_hold != Some(true)}>
                <summary>
                    <h2>{heading}</h2>
                    <span class={classes!("checklist-summary", get_status_class(all_hold))}>{summary}</span>
                </summary>
                <ul>{for items}</ul>
            </details>
        </section>
    }
}

/// Returns whether all `assumptions` hold (`None` if that is undecided), and the text that says so.
fn summarize_assumptions(assumptions: &[Assumption]) -> (Option<bool>, String) {
    let count_with_status = |holds| assumptions.iter().filter(|assumption| assumption.holds == holds).count();
    match (count_with_status(Some(false)), count_with_status(None)) {
        (0, 0) => (Some(true), "all met".to_owned()),
        (0, undecided_count) => (None, format!("{undecided_count} open")),
        (violated_count, _) => (Some(false), format!("{violated_count} not met")),
    }
}

fn get_status_class(holds: Option<bool>) -> &'static str {
    match holds {
        Some(true) => "met",
        Some(false) => "unmet",
        None => "open",
    }
}

fn render_status_mark(holds: Option<bool>) -> Html {
    let (symbol, label) = match holds {
        Some(true) => ("✓", "met"),
        Some(false) => ("✗", "not met"),
        None => ("?", "open"),
    };
    html! { <span class={get_status_class(holds)} role="img" aria-label={label}>{symbol}</span> }
}
