//! The side panel of a run: its charts and statistics, and the pseudocode, event log or selected agent.

mod chart_canvas;
mod event_log;
mod inspector;
mod listing;
mod statistics;

pub use chart_canvas::{build_run_chart, get_screen_style, get_steps_per_unit};

use yew::prelude::*;

use super::use_app;
use super::widgets::{render_protocol_title, render_toggle};
use event_log::EventLog;
use inspector::AgentInspector;
use listing::PseudocodeListing;
use statistics::RunStatistics;

use crate::app_state::{Action, Panel};
use crate::ui::widgets::ToggleLabels;

/// The side panel. While exactly one agent is selected, its inspector replaces the pseudocode or log.
#[component]
pub fn Readouts() -> Html {
    let app = use_app();
    let state = &app.state;
    let shows_log = state.open_panels.contains(&Panel::EventLog);
    let set_shows_log = app.bind_action(|is_open| Action::ShowPanel(Panel::EventLog, is_open));
    let node_count = state.drawing().graph().node_count();
    let selected_agent = state.selection.get_single_agent().filter(|&agent| agent < node_count);
    html! {
        <aside class="readouts" aria-label="The run">
            <RunStatistics />
            if let Some(agent) = selected_agent {
                <AgentInspector key={agent} {agent} />
            } else {
                <section class="account">
                    <div class="heading">
                        <h2>{"Protocol "}<span class="math">{render_protocol_title(&state.settings().protocol)}</span></h2>
                        {render_toggle("Panel", ToggleLabels { off: "pseudocode", on: "event log" }, shows_log, &set_shows_log)}
                    </div>
                    if shows_log { <EventLog /> } else { <PseudocodeListing /> }
                </section>
            }
        </aside>
    }
}
