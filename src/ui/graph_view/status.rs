//! The status line under the graph: the phase, the state of the specification, and what the run is doing.

use yew::prelude::*;

use super::blocking_error::render_blocking_error;
use crate::app_state::{Action, AppState, format_sentence};
use crate::language::Specification;
use crate::limits::MAX_COUNT;
use crate::number_format::{
    format_compact, format_count, format_duration, format_rounded, format_scientific,
};
use crate::protocol::Variable;
use crate::scheduler::UniformScheduler;
use crate::service::simulation::SimulationStatus;
use crate::simulation::{AwaitedEvent, EventForecast, Interaction, Phase, SeekTarget, Speed};
use crate::ui::playback::format_milestone;
use crate::ui::widgets::{ReadoutValue, render_error, render_parameter_symbol, render_readout};
use crate::ui::{AppContext, use_app, use_latest_snapshot};

/// If the forecast event is more seconds away than this at full speed, a smaller tmax is offered.
const MAX_WAIT_SECONDS: f64 = 30.0;
/// The approximate wait with the offered tmax.
const TARGET_WAIT_SECONDS: f64 = 5.0;
/// The smallest tmax that is offered.
const MIN_OFFERED_TMAX: f64 = 2.0;
/// Interactions are described only up to this many steps per second, at which the text can be read.
const MAX_DESCRIBED_RATE: f64 = 2.0;
/// A forecast of at least this many steps is in scientific notation.
const MIN_SCIENTIFIC_STEPS: f64 = 1e4;

/// The status line.
#[component]
pub fn StatusLine() -> Html {
    let app = use_app();
    let Some(status) = use_latest_snapshot().status else {
        return html! { <div class="status">{render_blocking_error(&app)}</div> };
    };
    html! {
        <div class="status">
            {render_phase(status.leader_status.phase(), &app.state)}
            if let Some(failure) = &status.failure {
                {render_error(format_sentence(&failure.to_string()))}
            } else {
                <p>
                    {describe_configuration(&status, &app.state)}{" "}
                    <span class="activity">{render_recovery(&status)}{describe_activity(&status, &app.state)}</span>
                </p>
                {render_action_button(&status, &app)}
            }
        </div>
    }
}

fn render_phase(phase: Phase, state: &AppState) -> Html {
    let (label, tooltip) = match phase {
        Phase::NoLeader => ("no leader", "No agent is a leader"),
        Phase::Contested => ("contested", "Two or more agents are leaders"),
        Phase::OneLeader => {
            ("one leader", "One agent leads, but the protocol's safe set has not been reached in this term")
        }
        Phase::Safe if state.is_election() => {
            ("safe", "One agent leads, and the protocol's safe set was reached in this term")
        }
        Phase::Safe => ("safe", "The specification holds, and the protocol's safe set has been reached"),
        Phase::Correct => {
            ("correct", "The specification holds, but the protocol's safe set has not been reached")
        }
        Phase::Incorrect => ("incorrect", "The specification does not hold"),
        Phase::Running => ("running", "The protocol has no specification"),
    };
    html! {
        <span class={classes!("phase", phase.name())} role="status" title={tooltip}
            data-testid="phase" data-value={phase.name()}>{label}</span>
    }
}

/// Returns the sentence that says whether the specification holds, and for how long it has.
fn describe_configuration(status: &SimulationStatus, state: &AppState) -> String {
    let holding_time = status.terms.get_holding_time(status.step);
    match status.leader_status.specification {
        Specification::Election => describe_leaders(status, state),
        Specification::Absent => {
            let agents = format_count(state.drawing().graph().node_count(), "agent");
            format!("{agents} have had {}.", format_count(status.step, "interaction"))
        }
        _ if holding_time > 0 => {
            format!("The specification has held for {}.", format_count(holding_time, "step"))
        }
        _ if status.leader_status.is_correct => "The specification now holds.".to_owned(),
        _ if status.terms.finished_count > 0 => "The specification no longer holds.".to_owned(),
        _ => "The specification does not hold yet.".to_owned(),
    }
}

fn describe_leaders(status: &SimulationStatus, state: &AppState) -> String {
    let Some(leader) = status.leader_status.sole_leader else {
        return match status.leader_status.leader_count {
            0 => "Nobody leads.".to_owned(),
            leader_count => format!("{} claim to lead.", format_count(leader_count, "agent")),
        };
    };
    let leader = state.drawing().population.format_id_and_label(leader);
    match status.terms.get_holding_time(status.step) {
        0 => format!("Agent {leader} is now the only leader."),
        steps => format!("Agent {leader} has been the only leader for {}.", format_count(steps, "step")),
    }
}

/// Renders the state of the recovery from the last fault, if there was one.
fn render_recovery(status: &SimulationStatus) -> Html {
    let Some(recovery) = status.recovery else { return Html::default() };
    html! {
        if status.is_disconnected {
            {"Crashes have disconnected the survivors. "}
        } else if let Some(steps) = recovery.step_count() {
            {"Recovered from the fault in "}
            {render_readout("recovery", Some(ReadoutValue::new(steps, format_count(steps, "step"))))}
            {". "}
        } else {
            {format!("{} since the fault. ", format_count(status.step - recovery.fault_step, "step"))}
        }
    }
}

/// Describes the first that applies: the seek in progress, the forecast event, or what has just happened.
fn describe_activity(status: &SimulationStatus, state: &AppState) -> String {
    if let Some(target) = status.seek_target {
        describe_seek_progress(target, status.step, state)
    } else if let Some(forecast) = status.forecast {
        describe_forecast(forecast, status, state)
    } else {
        describe_last_outcome(status, state).unwrap_or_default()
    }
}

/// Renders the button that cancels a seek or shortens a long wait, if either applies.
fn render_action_button(status: &SimulationStatus, app: &AppContext) -> Html {
    let offer = status.forecast.and_then(|forecast| find_tmax_offer(forecast, status, &app.state));
    if status.seek_target.is_some() {
        let onclick = app.bind_action(|_| Action::Seek(None));
        html! { <button type="button" class="link" {onclick}>{"Stop here"}</button> }
    } else if let Some(TmaxOffer { parameter, tmax_text, .. }) = offer {
        html! {
            <button type="button" class="link" onclick={app.bind_field(parameter, tmax_text)}>
                {"Use a smaller "}{render_parameter_symbol(parameter)}
            </button>
        }
    } else {
        Html::default()
    }
}

fn describe_seek_progress(target: SeekTarget, current_step: u128, state: &AppState) -> String {
    match target {
        SeekTarget::Step(target_step) | SeekTarget::Back(target_step) => {
            let percentage = 100.0 * current_step as f64 / (target_step as f64).max(1.0);
            format!("Going to step {}: {percentage:.0}%.", format_compact(target_step))
        }
        SeekTarget::Next(milestone) => {
            format!("Looking for the next {}.", format_milestone(milestone, state.program()))
        }
        SeekTarget::Previous(milestone) => {
            format!("Looking for the last {}.", format_milestone(milestone, state.program()))
        }
    }
}

/// Describes a seek that found nothing, the end of the run, or the last interaction.
fn describe_last_outcome(status: &SimulationStatus, state: &AppState) -> Option<String> {
    match status.failed_search {
        Some(SeekTarget::Next(milestone)) => Some(format!(
            "No {} comes before the last step, 10³⁶.",
            format_milestone(milestone, state.program())
        )),
        Some(SeekTarget::Previous(milestone)) => {
            Some(format!("No {} came before this step.", format_milestone(milestone, state.program())))
        }
        _ if status.step == MAX_COUNT => Some("This is the last step.".to_owned()),
        _ => describe_last_interaction(status, state),
    }
}

/// Describes the last interaction, unless the run plays at more than [`MAX_DESCRIBED_RATE`].
fn describe_last_interaction(status: &SimulationStatus, state: &AppState) -> Option<String> {
    let interaction = status.last_interaction.as_ref()?;
    if state.is_playing && !matches!(state.get_playback().speed, Speed::Rate(..=MAX_DESCRIBED_RATE)) {
        return None;
    }
    let [x, y] = interaction.arc.map(|agent| state.drawing().population.get_id(agent));
    if UniformScheduler::is_disabled_arc(interaction.arc) {
        return Some(format!("An edge of the crashed agent {x} was drawn, so nothing happened."));
    }
    let sentences = state.settings().protocol.list_sentences(interaction.effective_lines);
    let effects = if sentences.is_empty() {
        describe_changed_variables(interaction, &status.variables)
    } else {
        sentences.join("; ")
    };
    Some(format!("x = {x} met y = {y}: {effects}."))
}

fn describe_changed_variables(interaction: &Interaction, variables: &[Variable]) -> String {
    let mut clauses = Vec::new();
    for (role_index, role_name) in ["x", "y"].into_iter().enumerate() {
        let values = interaction.before[role_index].iter().zip(&interaction.after[role_index]);
        for (variable, (before, after)) in variables.iter().zip(values) {
            if before != after {
                clauses.push(format!(
                    "{role_name}.{} became {}",
                    variable.name,
                    variable.format_value(*after)
                ));
            }
        }
    }
    if clauses.is_empty() { "nothing changed".to_owned() } else { clauses.join(", ") }
}

fn describe_forecast(forecast: EventForecast, status: &SimulationStatus, state: &AppState) -> String {
    let event_text = match forecast.event {
        AwaitedEvent::NextVirus => "Next virus",
        AwaitedEvent::NextCoin => "Next coin success",
        AwaitedEvent::VirusExpires => "The virus wears off",
        AwaitedEvent::FalseIdExpires => "The false id expires",
        AwaitedEvent::Timeout => "A timer runs out",
    };
    let steps_text = if forecast.remaining_steps < MIN_SCIENTIFIC_STEPS {
        // Rounds up to a multiple of ten.
        format_rounded((forecast.remaining_steps / 10.0).ceil() * 10.0)
    } else {
        format_scientific(forecast.remaining_steps)
    };
    let suffix = match find_tmax_offer(forecast, status, state) {
        Some(offer) => format!(", or {}", format_duration(offer.wait_seconds)),
        None if status.is_fast_forwarding => "; going there".to_owned(),
        None => String::new(),
    };
    format!("{event_text} in about {steps_text} steps{suffix}.")
}

/// A smaller tmax that shortens a long wait.
struct TmaxOffer<'a> {
    /// The name of the parameter that bounds the timer.
    parameter: &'a str,
    /// The wait with the current tmax.
    wait_seconds: f64,
    /// The offered value. It has one significant digit, so that it is stable while the rate fluctuates.
    tmax_text: String,
}

/// Returns an offer if `forecast` is a timer's expiry that takes over [`MAX_WAIT_SECONDS`] at full speed.
fn find_tmax_offer<'a>(
    forecast: EventForecast,
    status: &SimulationStatus,
    state: &'a AppState,
) -> Option<TmaxOffer<'a>> {
    let is_unthrottled = status.is_fast_forwarding || state.get_playback().speed == Speed::Max;
    let wait_seconds = forecast.remaining_steps / status.steps_per_second?;
    let is_long_wait = wait_seconds > MAX_WAIT_SECONDS && wait_seconds.is_finite();
    if !is_unthrottled || !is_long_wait || forecast.event.is_coin_success() {
        return None;
    }
    let parameter = state.settings().protocol.features().timer_parameter()?;
    let current_tmax = state.resolve_parameters()?.find(parameter)?.value as f64;
    let offered_tmax = (current_tmax * TARGET_WAIT_SECONDS / wait_seconds).max(MIN_OFFERED_TMAX);
    Some(TmaxOffer { parameter, wait_seconds, tmax_text: format!("{offered_tmax:.0e}") })
}
