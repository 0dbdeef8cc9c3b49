//! The event log: the scenario's events and the run's milestones, latest first. A click seeks to an entry.

use yew::prelude::*;

use crate::app_state::{Action, LogRow, list_log_rows};
use crate::language::Specification;
use crate::simulation::SeekTarget;
use crate::ui::widgets::{Icon, IconButton};
use crate::ui::{AppContext, use_app, use_latest_snapshot};

/// The event log.
#[component]
pub fn EventLog() -> Html {
    let app = use_app();
    let snapshot = use_latest_snapshot();
    let population = &app.state.drawing().population;
    let events = &app.state.settings().events;
    let current_step = snapshot.status.as_ref().map_or(0, |status| status.step);
    let rows = list_log_rows(events, &snapshot.history.log, population);
    html! {
        if rows.is_empty() {
            <p class="hint">{describe_contents(app.state.program().specification())}</p>
        } else {
            <ol class="log">{for rows.into_iter().map(|row| render_row(&app, row, current_step))}</ol>
        }
    }
}

fn describe_contents(specification: Specification) -> &'static str {
    match specification {
        Specification::Election => "Elections, losses, viruses and faults will be listed here.",
        Specification::Condition => "Faults, and when the specification holds or fails, will be listed here.",
        Specification::Absent => "Faults will be listed here.",
    }
}

fn render_row(app: &AppContext, row: LogRow, current_step: u128) -> Html {
    let step_text = row.format_step();
    let LogRow { step, text, event_index } = row;
    let remove_button = event_index.map(|index| {
        let app = app.clone();
        let onclick = move |_| {
            let mut events = app.state.settings().events.clone();
            events.remove(index);
            app.dispatch.emit(Action::SetEvents(events));
        };
        html! { <IconButton icon={Icon::Close} label={format!("Remove: {text}")} {onclick} /> }
    });
    let seek_to_step = app.bind_action(move |_| Action::Seek(Some(SeekTarget::Step(step))));
    html! {
        <li class={classes!(event_index.is_some().then_some("event"), (step > current_step).then_some("future"))}>
            <button type="button" class="choice" onclick={seek_to_step}>
                <span class="log-step">{step_text}</span>{" "}<span>{text}</span>
            </button>
            {remove_button}
        </li>
    }
}
