//! Builds the link to the current scenario and view, and copies it to the clipboard.

use std::rc::Rc;

use wasm_bindgen_futures::{JsFuture, spawn_local};
use yew::prelude::*;

use super::{AppContext, use_app};
use crate::app_state::{Action, AppState, DraftSharing, Notice, NoticeKind, extract_title};
use crate::number_format::format_grouped;
use crate::platform::browser::{get_page_url, window};
use crate::platform::drafts::Draft;
use crate::scenario::{Tab, View};

/// What is copied to the clipboard.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ShareFormat {
    /// The URL.
    Link,
    /// An `<iframe>` element that embeds the compact view in another page.
    Iframe,
}

/// The scenario that leaves the page as a link or a file.
pub struct SharedScenario {
    /// The state that has it.
    pub state: Rc<AppState>,
    /// A sentence that says whether it has the open draft, if that had not been run.
    pub draft_note: Option<String>,
}

/// Returns the scenario to share. A draft that is shown and has not run is run first.
///
/// If that draft has an error, it shows the error and returns `None`.
pub fn prepare_shared_scenario(app: &AppContext) -> Option<SharedScenario> {
    let draft = Draft::load_open(&app.state.settings().protocol);
    let draft_text = draft.as_ref().map(|draft| draft.text.as_str());
    let title = extract_title(draft_text.unwrap_or_default());
    let mut state = app.state.clone();
    let draft_note = match state.plan_draft_sharing(draft_text) {
        DraftSharing::Current => None,
        DraftSharing::Omit => Some(format!("It has the protocol that runs, not your draft “{title}”.")),
        DraftSharing::Run(protocol) => {
            state = Rc::new(state.with_protocol(protocol.clone()));
            app.dispatch.emit(Action::SetProtocol(protocol));
            Some(format!("It has your draft “{title}”, which now runs."))
        }
        DraftSharing::Refuse(diagnostic) => {
            let line = diagnostic.location.line;
            app.dispatch.emit(Action::show_error(format!(
                "Your draft “{title}” has an error in line {line}, so it was not shared. Correct it, or send the file from Download."
            )));
            return None;
        }
    };
    Some(SharedScenario { state, draft_note })
}

/// Copies the current scenario and view to the clipboard in `format`, and reports the result in a notice.
pub fn copy_to_clipboard(app: &AppContext, format: ShareFormat) {
    let Some(SharedScenario { state, draft_note }) = prepare_shared_scenario(app) else { return };
    let app = AppContext { state, ..app.clone() };
    spawn_local(async move {
        let mut notice = write_clipboard(&app, format).await;
        if notice.kind == NoticeKind::Info
            && let Some(note) = draft_note
        {
            notice.text = format!("{} {note}", notice.text);
        }
        app.dispatch.emit(Action::SetNotice(Some(notice)));
    });
}

/// The link from an embedded page to the full page with the same scenario.
#[component]
pub fn FullPageLink() -> Html {
    let state = use_app().state;
    let view = View { embed: false, ..state.to_view() };
    let fragment =
        use_memo((state.document.clone(), view), |(_, view)| state.build_fragment(view).unwrap_or_default());
    html! { <a class="full-page" href={format!("{}#{fragment}", get_page_url())} target="_blank">{"Open in Tenure"}</a> }
}

/// Returns the view to share. A link opens at the displayed step; an iframe only if the run is paused.
fn build_shared_view(app: &AppContext, format: ShareFormat) -> View {
    let is_iframe = format == ShareFormat::Iframe;
    let includes_step = app.state.tab == Tab::Watch && !(is_iframe && app.state.is_playing);
    let step = app.snapshots.get_latest().status.map(|status| status.get_target_step());
    View {
        at: if includes_step { step } else { None },
        tab: if is_iframe { Tab::Watch } else { app.state.tab },
        embed: is_iframe,
        frame: app.graph_view.get_manual_frame(),
        ..app.state.to_view()
    }
}

/// Writes to the clipboard and returns the notice to show. If the clipboard is unavailable, the notice
/// contains the text for copying manually.
async fn write_clipboard(app: &AppContext, format: ShareFormat) -> Notice {
    let view = build_shared_view(app, format);
    let Some(fragment) = app.state.build_fragment(&view) else {
        let text = "This scenario is too large for a link. Send it as a file, which opens when it is dropped on the page.";
        return Notice { text: text.to_owned(), kind: NoticeKind::OfferDownload };
    };
    let link = format!("{}#{fragment}", get_page_url());
    let text = match format {
        ShareFormat::Link => link,
        ShareFormat::Iframe => {
            let source = quick_xml::escape::escape(link);
            format!(r#"<iframe src="{source}" title="Tenure" width="960" height="540"></iframe>"#)
        }
    };
    let clipboard = window().navigator().clipboard();
    if !clipboard.is_undefined() && JsFuture::from(clipboard.write_text(&text)).await.is_ok() {
        Notice { text: format_confirmation(format, &view), kind: NoticeKind::Info }
    } else {
        Notice { text, kind: NoticeKind::ManualCopy }
    }
}

fn format_confirmation(format: ShareFormat, view: &View) -> String {
    match (format, view.at) {
        (ShareFormat::Iframe, _) => "The HTML for a frame is copied.".to_owned(),
        _ if view.tab == Tab::Experiment => "Link copied. It runs this experiment.".to_owned(),
        _ if view.tab == Tab::Check => "Link copied. It runs this check.".to_owned(),
        (_, Some(step)) => format!("Link copied. It opens at step {}.", format_grouped(step)),
        (_, None) => "Link copied.".to_owned(),
    }
}
