//! Fault injection during a run. Each fault is stored as an event of the scenario, so that links replay it.

use yew::prelude::*;

use super::{AppContext, use_app};
use crate::app_state::{Action, describe_preset};
use crate::graph::Agent;
use crate::number_format::format_count;
use crate::platform::browser::generate_random_bits;
use crate::protocol::Fill;
use crate::simulation::{Event, EventKind, SeekTarget};

/// Adds events of `kinds` at the displayed step, or shows an error notice if the result is invalid.
///
/// If one is a forced interaction, a paused run advances by one step to execute it.
pub fn inject_events(app: &AppContext, kinds: impl IntoIterator<Item = EventKind>) {
    let Some(status) = app.snapshots.get_latest().status else { return };
    let step = status.step;
    let new_events: Vec<Event> = kinds.into_iter().map(|kind| Event { step, kind }).collect();
    let has_forced_interaction = new_events.iter().any(|event| !event.kind.is_fault());

    let settings = app.state.settings().with_added_events(new_events.clone());
    if let Ok(config) = settings.to_simulation_config(&app.state.drawing().population)
        && let Err(error) = config.validate_events(&status.variables)
    {
        return app.dispatch.emit(Action::show_error(format!("That cannot be done: {error}.")));
    }
    app.dispatch.emit(Action::AddEvents(new_events));
    if has_forced_interaction && !app.state.is_playing {
        app.dispatch.emit(Action::Seek(Some(SeekTarget::Step(step + 1))));
    }
}

/// Returns the selected agents. With none selected, returns one random agent that has not crashed and
/// is a leader exactly if `is_leader`, if there is one.
fn choose_targets(app: &AppContext, is_leader: bool) -> Vec<Agent> {
    if !app.state.selection.agents.is_empty() {
        return app.state.selection.agents.clone();
    }
    let styles = app.snapshots.get_latest().styles;
    let candidates: Vec<Agent> = (0..)
        .zip(styles.iter())
        .filter(|(_, style)| style.fill != Fill::Crashed && style.is_leader == is_leader)
        .map(|(agent, _)| agent)
        .collect();
    if candidates.is_empty() {
        return Vec::new();
    }
    vec![candidates[generate_random_bits() as usize % candidates.len()]]
}

/// The content of the Faults menu: crash, scramble, and the protocol's fault presets.
#[component]
pub fn FaultMenuItems() -> Html {
    let app = use_app();
    let selected_agents = &app.state.selection.agents;
    let has_selection = !selected_agents.is_empty();

    let has_leader = app.state.program().has_leader();
    let crash_label = match (has_selection, has_leader) {
        (true, _) => "Crash",
        (false, true) => "Crash the leader",
        (false, false) => "Crash an agent",
    };
    let crash_button = render_fault_button(&app, crash_label, move |app| {
        choose_targets(app, has_leader).into_iter().map(EventKind::Crash).collect()
    });
    let scramble_label = if has_selection { "Scramble" } else { "Scramble all agents" };
    let scramble = EventKind::Scramble(has_selection.then(|| selected_agents.clone()));
    let scramble_button = render_fault_button(&app, scramble_label, move |_| vec![scramble.clone()]);
    let presets = &app.state.settings().protocol.description().fault_presets;
    let preset_buttons = presets.iter().map(|&preset| {
        render_fault_button(&app, &format!("Plant {}", describe_preset(preset)), move |app| {
            let targets = choose_targets(app, false);
            targets.into_iter().map(|agent| EventKind::Preset(agent, preset)).collect()
        })
    });
    let target_hint = match selected_agents.len() {
        0 => "Select agents to aim at them.".to_owned(),
        count => format!("For the {} selected.", format_count(count as u128, "agent")),
    };
    html! {
        <>
            {crash_button}
            {scramble_button}
            {for preset_buttons}
            <p class="hint">{target_hint}{" Select an edge to force a meeting."}</p>
        </>
    }
}

/// Renders a button that injects the events which `build_events` returns at the time of the click.
fn render_fault_button(
    app: &AppContext,
    label: &str,
    build_events: impl Fn(&AppContext) -> Vec<EventKind> + 'static,
) -> Html {
    let app = app.clone();
    let onclick = move |_| {
        let kinds = build_events(&app);
        if kinds.is_empty() {
            app.dispatch.emit(Action::show_info("No agent fits that just now. Select one."));
        } else {
            inject_events(&app, kinds);
        }
    };
    html! { <button type="button" class="choice" {onclick}>{label}</button> }
}
