//! The step counter.

use yew::prelude::*;

use crate::number_format::{format_compact, format_grouped, format_rounded};
use crate::simulation::Speed;
use crate::ui::widgets::{ReadoutValue, render_readout};
use crate::ui::{use_app, use_latest_snapshot};

/// The current step, with the state's digest while paused or the measured rate while unthrottled.
#[component]
pub fn StepCounter() -> Html {
    let state = use_app().state;
    let snapshot = use_latest_snapshot();
    let status = snapshot.status.as_deref();
    let digest = if state.is_playing { None } else { status.and_then(|status| status.digest.clone()) };
    let measured_rate = status
        .filter(|status| status.is_fast_forwarding || state.get_playback().speed == Speed::Max)
        .and_then(|status| status.steps_per_second);
    let step = status.map(|status| status.step);
    html! {
        <div class="counter">
            if let Some(digest) = digest {
                <span class="annotation" title="A hash of every variable. The command line gives the same at this step.">
                    {"digest "}<code>{render_readout("digest", Some(ReadoutValue::new(digest.clone(), digest)))}</code>
                </span>
            } else if let Some(rate) = measured_rate {
                <span class="annotation">{format!("{} steps/s", format_rounded(rate))}</span>
            }
            <span class="step" title={step.map(format_grouped)}>
                {"step "}{render_readout("step", step.map(|step| ReadoutValue::new(step, format_compact(step))))}
            </span>
        </div>
    }
}
