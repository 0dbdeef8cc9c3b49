//! The details of the expected holding time: its bounds, its likely failure site, and its dependence on tmax.

use yew::prelude::*;

use super::curve::render_curve;
use super::job::EstimateJob;
use super::time_unit::TimeUnit;
use super::tmax_advice::{TargetInput, render_tmax_advice};
use crate::app_state::{Action, AppState, format_sentence};
use crate::estimate::text::{Rounding, format_bound};
use crate::estimate::{EstimateResult, FailureSite, MAX_EFFORT, Report};
use crate::graph::Population;
use crate::service::estimate::EstimateRequest;
use crate::ui::widgets::{
    ReadoutValue, ToggleLabels, render_parameter_symbol, render_readout, render_toggle,
};
use crate::ui::{AppContext, use_app};

/// Properties of [`EstimateDetails`].
#[derive(Clone, PartialEq, Properties)]
pub struct EstimateDetailsProps {
    /// The running estimate.
    pub(super) job: EstimateJob,
    /// The displayed unit of time.
    pub(super) unit: TimeUnit,
    /// Whether the panel is open.
    pub(super) is_open: bool,
    /// The target of the advice on tmax.
    pub(super) target_input: UseStateHandle<TargetInput>,
}

/// The body of the estimate panel.
///
/// It renders nothing while the panel is closed or has no report, but stays mounted to preserve its input.
#[component]
pub fn EstimateDetails(
    &EstimateDetailsProps { ref job, unit, is_open, ref target_input }: &EstimateDetailsProps,
) -> Html {
    let app = use_app();
    let is_zoomed = use_state_eq(|| false);
    let effort = use_state_eq(|| 0);
    let report = if is_open { job.report() } else { None };
    let failure_site = report.and_then(|report| report.failure_site.as_ref());

    // A new worker starts at the lowest effort.
    let effort_setter = effort.setter();
    use_effect_with(job.report().is_some(), move |_| effort_setter.set(0));
    // The outer `Option` is whether details are needed; the inner is the target, if it is valid.
    use_effect_with(report.is_some().then(|| target_input.parse().ok()), {
        let job = job.clone();
        move |request| {
            if let Some(target_log10) = *request {
                job.send_request(EstimateRequest::ComputeDetails(target_log10));
            }
        }
    });
    let controller = app.graph_view.clone();
    use_effect_with(failure_site.map(|site| site.agents.clone()), move |agents| {
        controller.highlight_agents(agents.clone().unwrap_or_default())
    });

    let Some(report) = report else { return Html::default() };
    let increase_effort = {
        let job = job.clone();
        let effort = effort.clone();
        move |_| {
            job.send_request(EstimateRequest::SetEffort(*effort + 1));
            effort.set(*effort + 1);
        }
    };
    let zoom_setter = is_zoomed.setter();
    let set_zoomed = Callback::from(move |is_zoomed| zoom_setter.set(is_zoomed));
    let has_curve = report.curve.iter().any(|holding| holding.floor.or(holding.ceiling).is_some());
    let curve_parameter = if has_curve { report.timer_parameter.as_deref() } else { None };
    let default_title = describe_default_tmax(&app.state, curve_parameter);
    html! {
        <>
            {render_explanation(report, unit, &app.state.drawing().population)}
            if report.holding.result != EstimateResult::Infinite {
                <button type="button" class="tool" onclick={increase_effort}
                    disabled={!report.is_settled || *effort == MAX_EFFORT}>
                    {if report.is_settled { "Sharpen" } else { "Sharpening…" }}
                </button>
            }
            if let Some(parameter) = curve_parameter && report.can_advise() {
                {render_tmax_advice(&app, report, parameter, &default_title, target_input)}
            }
            if let Some(site) = failure_site { {render_failure_site(&app, site)} }
            if let Some(parameter) = curve_parameter {
                <div class="heading">
                    <h3>{"Against "}{render_parameter_symbol(parameter)}</h3>
                    if !report.simulated_points.is_empty() {
                        {render_toggle("Range of the curve", ToggleLabels { off: "whole", on: "simulated" }, *is_zoomed, &set_zoomed)}
                    }
                </div>
                {render_curve(report, parameter, &default_title, *is_zoomed, app.state.palette)}
            }
        </>
    }
}

/// Returns the title of the default value of the timer's `parameter`: the paper's formula, if it is from the paper.
fn describe_default_tmax(state: &AppState, parameter: Option<&str>) -> String {
    let protocol = &state.settings().protocol;
    if protocol.has_theorem()
        && !protocol.is_user_defined()
        && let Some(parameters) = state.resolve_parameters()
        && let Some(tmax) = parameter.and_then(|name| parameters.find(name))
    {
        format!("paper's {}", tmax.formula)
    } else {
        "default".to_owned()
    }
}

/// Returns the sentence with the estimate's interval, or with the reason why it has none.
fn describe_interval(report: &Report, unit: TimeUnit) -> String {
    match report.holding.result {
        EstimateResult::Infinite => {
            "It takes part in every interaction, so no timer runs out, and nothing can kill it.".to_owned()
        }
        EstimateResult::Estimate { interval, .. } => {
            let lower = format_bound(interval.lower - unit.log10_steps, Rounding::Down);
            let upper = format_bound(interval.upper - unit.log10_steps, Rounding::Up);
            format!("Likely from {lower} to {upper} {}.", unit.suffix)
        }
        EstimateResult::BoundsOnly(reason) if report.is_settled => {
            format!("There is no estimate: {}.", reason.describe())
        }
        EstimateResult::BoundsOnly(_) => String::new(),
    }
}

/// Renders what is estimated, the proved bounds, and the worst leader that can be elected.
fn render_explanation(report: &Report, unit: TimeUnit, population: &Population) -> Html {
    let leader = population.format_id_and_label(report.leader);
    let interval = describe_interval(report, unit);
    html! {
        <>
            <p>{format!("The mean term of agent {leader}, from the safe start. {interval}")}</p>
            if let Some(caveat) = report.coverage.describe_caveat() {
                <p data-testid="estimate-caveat">{caveat}</p>
            }
            if let Some(bound) = report.holding.floor.or(report.holding.ceiling) {
                <p>
                    {"Proved: "}
                    {render_readout("estimate-floor", Some(ReadoutValue::new(bound, report.holding.describe_bounds(unit.log10_steps))))}
                    {"."}
                </p>
            }
            if let Some(worst) = &report.worst_leader {
                <p data-testid="worst-leader" data-value={worst.agent.to_string()}>
                    {format!("Any agent can be elected. At worst, {}.", worst.describe(population, unit.log10_steps, unit.suffix))}
                </p>
            }
        </>
    }
}

fn render_failure_site(app: &AppContext, site: &FailureSite) -> Html {
    let onclick = {
        let site = site.clone();
        app.bind_action(move |_| Action::StartDemonstration(site.events.clone(), site.step_count))
    };
    let agents: Vec<String> = site.agents.iter().map(u32::to_string).collect();
    html! {
        <>
            <h3 class="failure-site">{"Weak spot"}</h3>
            <p data-testid="weak-spot" data-value={agents.join(",")}>
                {format_sentence(&format!("most likely, {}", site.describe(&app.state.drawing().population)))}
            </p>
            if !site.events.is_empty() {
                <button type="button" class="tool" {onclick}>{"Show me how it fails"}</button>
            }
        </>
    }
}
