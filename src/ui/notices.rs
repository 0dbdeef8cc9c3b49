//! Notices: progress, the current message, and the errors of a link. They stay in view while the page scrolls.

use gloo_timers::callback::Timeout;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::app_state::{Action, AppState, Notice, NoticeKind};
use crate::ui::widgets::{Icon, IconButton, render_error};
use crate::ui::{AppContext, save, use_app};

/// The time after which an informational notice is dismissed automatically.
const AUTO_DISMISS_MS: u32 = 12_000;

/// The stack of all current notices.
#[component]
pub fn Notices() -> Html {
    let app = use_app();
    let state = &app.state;
    let dispatch = app.dispatch.clone();
    use_effect_with(state.notice.clone(), |notice| {
        let is_informational = notice.as_ref().is_some_and(|notice| notice.kind == NoticeKind::Info);
        let timer = is_informational
            .then(|| Timeout::new(AUTO_DISMISS_MS, move || dispatch.emit(Action::SetNotice(None))));
        move || drop(timer)
    });
    let errors_without_field = state.iter_errors_without_field().map(|setting_error| {
        html! { <div class="notice">{render_error(setting_error)}{render_dismiss_button(&app)}</div> }
    });
    html! {
        <div class="notices" role="region" aria-label="Notices">
            if let Some(progress) = describe_progress(state) {
                <div class="notice busy" role="status"><p>{progress}</p></div>
            }
            if let Some(notice) = &state.notice { {render_notice(&app, notice)} }
            <>{for errors_without_field}</>
        </div>
    }
}

/// Returns the text for the background task that is in progress, if any.
fn describe_progress(state: &AppState) -> Option<String> {
    match &state.pending_open {
        Some(opening) => Some(format!("Opening {}…", opening.title)),
        None => state.drawing().needs_worker_layout().then(|| "Laying out…".to_owned()),
    }
}

fn render_dismiss_button(app: &AppContext) -> Html {
    html! { <IconButton icon={Icon::Close} label="Dismiss" onclick={app.bind_action(|_| Action::SetNotice(None))} /> }
}

fn render_notice(app: &AppContext, notice: &Notice) -> Html {
    let select_text = |event: FocusEvent| event.target_unchecked_into::<HtmlInputElement>().select();
    let save_file = {
        let app = app.clone();
        move |_| save::save_scenario(&app)
    };
    html! {
        <div class="notice">
            if notice.kind == NoticeKind::Error {
                {render_error(&notice.text)}
            } else if notice.kind == NoticeKind::ManualCopy {
                <label class="row manual-copy">
                    {"Copy this:"}
                    <input type="text" readonly=true value={notice.text.clone()} onfocus={select_text} />
                </label>
            } else {
                <p role="status">{&notice.text}</p>
            }
            if notice.kind == NoticeKind::OfferDownload {
                <button type="button" onclick={save_file}>{"Save the file"}</button>
            }
            {render_dismiss_button(app)}
        </div>
    }
}
