//! The label under the graph that marks a run whose first interactions are scripted.

use yew::prelude::*;

use crate::app_state::Action;
use crate::number_format::format_compact;
use crate::protocol::StartPreset;
use crate::simulation::{Event, EventKind, Start};
use crate::ui::use_app;

/// Is shown when a run from the safe start begins with forced interactions, as a failure demonstration does.
///
/// It is derived from the scenario's events, so it also appears in a shared link.
#[component]
pub fn ForcedScheduleLabel() -> Html {
    let app = use_app();
    let settings = app.state.settings();
    let forced_step_count = count_initial_forced_steps(&settings.events);
    let onclick = app.bind_action(|_| Action::EndDemonstration);
    html! {
        if forced_step_count > 0 && settings.start == Start::Preset(StartPreset::Safe) {
            <p class="forced-label" data-testid="forced" data-value={forced_step_count.to_string()}>
                <b>{"Forced schedule"}</b>{format!(" up to step {}", format_compact(forced_step_count))}
                if !app.state.is_embedded {
                    <button type="button" class="tool" {onclick}>{"Leave it to chance"}</button>
                }
            </p>
        }
    }
}

/// Returns the number of consecutive steps, from step 0, whose interactions `events` force.
fn count_initial_forced_steps(events: &[Event]) -> u128 {
    let mut step_count = 0;
    for event in events {
        if let EventKind::Interact { count, .. } = event.kind
            && event.step == step_count
        {
            step_count += count;
        }
    }
    step_count
}
