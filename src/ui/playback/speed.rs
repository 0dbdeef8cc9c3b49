//! The speed slider.

use yew::prelude::*;

use crate::app_state::{Action, STEP_RATES, find_rate_index};
use crate::number_format::format_rounded;
use crate::platform::browser;
use crate::simulation::Speed;
use crate::ui::AppContext;

/// Renders the slider with the current speed beside it.
pub fn render_speed_slider(app: &AppContext) -> Html {
    let (position, speed_text) = match app.state.get_playback().speed {
        Speed::Rate(1.0) => (0, "1 step/s".to_owned()),
        Speed::Rate(rate) => (find_rate_index(rate), format!("{} steps/s", format_rounded(rate))),
        Speed::Max => (STEP_RATES.len(), "flat out".to_owned()),
    };
    let oninput = app.bind_action(|event: InputEvent| {
        let rate = browser::get_target_value(&event)
            .parse()
            .ok()
            .and_then(|position: usize| STEP_RATES.get(position));
        Action::SetSpeed(rate.map_or(Speed::Max, |&rate| Speed::Rate(rate)))
    });
    html! {
        <div class="speed">
            <label for="speed" class="visually-hidden">{"Speed"}</label>
            <input type="range" id="speed" min="0" max={STEP_RATES.len().to_string()} value={position.to_string()}
                aria-valuetext={speed_text.clone()} {oninput} />
            <span>{speed_text}</span>
        </div>
    }
}
