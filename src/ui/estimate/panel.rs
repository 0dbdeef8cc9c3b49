//! The collapsible estimate panel: decides when to estimate, and renders the summary line.

use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

use super::details::EstimateDetails;
use super::job::{EstimateInput, use_estimate_job};
use super::time_unit::TimeUnit;
use super::tmax_advice::TargetInput;
use crate::app_state::{Action, Panel, format_sentence};
use crate::estimate::text::{Rounding, describe_time_at_rate, format_bound, format_magnitude};
use crate::estimate::{EstimateResult, Report};
use crate::graph::Population;
use crate::platform::browser::document;
use crate::scenario::Tab;
use crate::ui::use_app;
use crate::ui::widgets::{ReadoutValue, render_readout};

/// A graph with more edges than this is estimated only while the panel is open.
const MAX_AUTOMATIC_EDGE_COUNT: u64 = 20_000;

/// The `id` of the panel's `<details>` element.
const PANEL_ID: &str = "estimate";

/// Properties of [`EstimatePanel`].
#[derive(PartialEq, Properties)]
pub struct EstimatePanelProps {
    /// The number of steps in the displayed unit of time.
    pub steps_per_unit: f64,
}

/// The expected holding time of the current scenario, with details that are mounted when first opened.
#[component]
pub fn EstimatePanel(&EstimatePanelProps { steps_per_unit }: &EstimatePanelProps) -> Html {
    let app = use_app();
    let state = &app.state;
    let is_open = state.open_panels.contains(&Panel::Estimate);
    let was_opened = use_mut_ref(|| false);
    *was_opened.borrow_mut() |= is_open;
    let was_opened = *was_opened.borrow();
    let target_input = use_state_eq(TargetInput::default);

    let is_automatic = !state.is_embedded && state.drawing().graph().edge_count() <= MAX_AUTOMATIC_EDGE_COUNT;
    // Only the Watch view estimates, because an experiment uses every core.
    let is_requested = (is_open || is_automatic) && state.tab == Tab::Watch;
    let has_valid_graph = state.is_ready && state.drawing().find_run_error().is_none();
    let should_estimate = is_requested && has_valid_graph;
    let job = use_estimate_job(should_estimate.then(|| EstimateInput::from_state(state)));

    let unit = TimeUnit::new(steps_per_unit);
    let summary = match &job.result {
        Some(Ok(report)) => {
            render_summary(report, unit, target_input.get_log10_rate(), &state.drawing().population)
        }
        Some(Err(_)) => "not available".into(),
        None if !has_valid_graph => "–".into(),
        None if !is_requested => "open to work it out".into(),
        None => "…".into(),
    };
    let progress = job.report().map(|report| if report.is_done { "done" } else { "working" });
    let ontoggle = app.bind_action(|event: Event| {
        Action::ShowPanel(Panel::Estimate, event.target_unchecked_into::<Element>().has_attribute("open"))
    });
    html! {
        <details id={PANEL_ID} class="estimate" open={is_open} {ontoggle} data-testid="estimate-state" data-value={progress}>
            <summary><b>{"Expected"}</b>{" "}{summary}</summary>
            if was_opened {
                <EstimateDetails job={job.clone()} {unit} {is_open} {target_input} />
            }
            if let Some(Err(message)) = &job.result {
                <p>{format_sentence(&message.to_string())}</p>
            }
        </details>
    }
}

/// Opens the panel, scrolls it into view and focuses its summary.
pub fn reveal_estimate_panel() {
    let Some(panel) = document().get_element_by_id(PANEL_ID) else { return };
    panel.set_attribute("open", "").ok();
    panel.scroll_into_view();
    if let Some(summary) = panel.first_element_child() {
        summary.unchecked_into::<HtmlElement>().focus().ok();
    }
}

/// Renders the summary line, with the time at 10^`log10_rate` steps a second.
///
/// If any agent can be elected, it also names the leader that it assumes, and the worst one if that is another.
fn render_summary(report: &Report, unit: TimeUnit, log10_rate: f64, population: &Population) -> Html {
    let render_value = |exact: String, formatted: String| {
        render_readout("estimate", Some(ReadoutValue::new(exact, formatted)))
    };
    let (value, remark) = match report.holding.result {
        EstimateResult::Infinite => {
            (render_value("infinite".to_owned(), "for ever".to_owned()), String::new())
        }
        EstimateResult::Estimate { log10, is_extrapolated, .. } => {
            let formatted = format!("{} {}", format_magnitude(log10 - unit.log10_steps), unit.suffix);
            let value = html! {
                <>
                    {report.coverage.qualifier()}{render_value(log10.to_string(), formatted)}{" once safe"}
                    if is_extrapolated { {", extrapolated"} }
                </>
            };
            (value, describe_time_at_rate(log10, log10_rate))
        }
        EstimateResult::BoundsOnly(_) => match report.holding.floor {
            Some(floor) => {
                let lower_bound = format_bound(floor - unit.log10_steps, Rounding::Down);
                let status =
                    if report.is_settled { "proved; there is no estimate" } else { "proved; estimating…" };
                (html! { {format!("at least {lower_bound} {}", unit.suffix)} }, status.to_owned())
            }
            None => (if report.is_settled { "not available" } else { "…" }.into(), String::new()),
        },
    };
    let mut leader_remark = None;
    if let Some(worst_leader) = report.worst_leader
        && worst_leader.agent != report.leader
    {
        let leader = population.format_id_and_label(report.leader);
        // The line above has the unit, and this one has no room for it.
        let worst_case = worst_leader.describe(population, unit.log10_steps, "");
        leader_remark = Some(format!("if agent {leader} leads; at worst, {}", worst_case.trim_end()));
    }
    html! {
        <>
            {value}
            if !remark.is_empty() {
                <span class={classes!("annotation", leader_remark.is_some().then_some("secondary"))}>{remark}</span>
            }
            if let Some(text) = leader_remark { <span class="annotation">{text}</span> }
        </>
    }
}
