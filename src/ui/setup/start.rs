//! The initial configuration, the seed, and the option to skip quiet stretches.

use yew::prelude::*;

use crate::app_state::Action;
use crate::platform::browser::is_checked;
use crate::protocol::StartPreset;
use crate::ui::use_app;
use crate::ui::widgets::{Select, SettingField, render_setting_error};

/// The section with the start, the seed and the skip checkbox.
#[component]
pub fn StartSection() -> Html {
    let app = use_app();
    let settings = app.state.settings();
    let start_name = settings.start.name().unwrap_or_default();
    let mut options: Vec<_> =
        settings.protocol.list_start_names().into_iter().map(build_start_option).collect();
    let selected_option = build_start_option(start_name);
    if !options.contains(&selected_option) {
        options.push(selected_option);
    }
    // A seed of more than seven digits needs a wider field.
    let has_long_seed = settings.seed > 9_999_999;
    let skipping_obstacle = settings.protocol.features().timer.as_ref().err();
    html! {
        <section>
            <div class={classes!("field-pair", "start", has_long_seed.then_some("long"))}>
                <label for="start">{"Start"}</label>
                <label for="seed">{"Seed"}</label>
                <Select id="start" {options} value={start_name.to_owned()} onchange={app.bind_action(|name| Action::set_field("start", name))} />
                <SettingField name="seed" value={settings.seed.to_string()} />
            </div>
            {render_setting_error(&app.state, "start")}
            {render_setting_error(&app.state, "seed")}
            // Only a leader keeps a configuration quiet.
            if app.state.program().has_leader() {
                <label class="check" title="Jumps over stretches in which provably nothing happens, and lands in the exact state">
                    <input type="checkbox" checked={app.state.allows_skipping}
                        onchange={app.bind_action(|event| Action::SetSkipping(is_checked(&event)))} />
                    {"Skip quiet stretches"}
                </label>
                if let Some(obstacle) = skipping_obstacle {
                    <p class="hint" data-testid="skipping-obstacle">{format!("Skipping is off, because of {obstacle}.")}</p>
                }
            }
        </section>
    }
}

/// Returns the `(value, displayed text)` of the start `name`. An explicit list of states has an empty name.
fn build_start_option(name: &str) -> (AttrValue, String) {
    let text = match StartPreset::from_name(name) {
        Some(StartPreset::AllLeaders) => "Everyone leads",
        Some(StartPreset::NoLeader) => "Nobody leads",
        Some(StartPreset::FalseId) => "A false identifier",
        Some(StartPreset::Safe) => "Already safe",
        Some(StartPreset::Random) => "Random states",
        None if name.is_empty() => "As listed",
        None => name,
    };
    (AttrValue::from(name.to_owned()), text.to_owned())
}
