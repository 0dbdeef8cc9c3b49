//! What the view says before and during a check: its size or its refusal, and its progress.

use yew::prelude::*;

use super::Message;
use crate::app_state::{CheckSession, CheckStatus};
use crate::service::check::CheckPlan;
use crate::ui::AppContext;

/// Renders the plan and the progress of `session`.
pub(super) fn render_plan(app: &AppContext, session: &CheckSession, send: &Callback<Message>) -> Html {
    let plan = match &session.plan {
        None => Html::default(),
        Some(CheckPlan::Accepted(size)) => {
            html! { <p class="hint" data-testid="check-plan" data-value="accepted">{size}</p> }
        }
        Some(CheckPlan::Refused { reason, offer }) => html! {
            <div class="refusal" data-testid="check-plan" data-value="refused">
                <p>{reason}if let Some(offer) = offer { {format!(" A reduced instance fits, with {}.", offer.changes)} }</p>
                if let Some(offer) = offer { <p class="hint">{&offer.size}</p> }
                <p class="row wrap">
                    if let Some(offer) = offer {
                        <a href={format!("#{}", offer.fragment)}>{"Make that the scenario"}</a>
                    }
                    if !app.state.check.mode.enumerates_graphs() {
                        <button type="button" class="link" onclick={send.reform(|_| Message::Search)}>
                            {"Search the full scenario for its worst start"}
                        </button>
                    }
                </p>
            </div>
        },
    };
    let progress = match &session.status {
        CheckStatus::Running(progress) => html! {
            <p class="progress row" data-testid="check-progress">
                <progress aria-label="Progress" value={progress.fraction.map(|fraction| fraction.to_string())} />
                {&progress.activity}{"…"}
            </p>
        },
        CheckStatus::Cancelled => html! { <p role="status">{"Cancelled."}</p> },
        _ => Html::default(),
    };
    html! { <>{plan}{progress}</> }
}
