//! The backup of all drawings and drafts, and the line that says how long the browser keeps them.

use yew::prelude::*;

use super::{AppContext, use_app};
use crate::app_state::Action;
use crate::platform::drafts::Draft;
use crate::storage::{DraftText, StorageRequest};

/// Requests the download of one file with all drawings and drafts.
pub fn save_backup(app: &AppContext) {
    let drafts =
        Draft::load_all().into_iter().map(|Draft { saved_at, text, .. }| DraftText { saved_at, text });
    app.dispatch.emit(Action::SendRequest(StorageRequest::ExportBackup(drafts.collect()).into()));
}

/// Says whether the browser has granted persistent storage, and offers the backup.
#[component]
pub fn StorageStatus() -> Html {
    let app = use_app();
    let is_persistent = app.state.is_storage_persistent == Some(true);
    let text = if is_persistent {
        "This browser has granted persistent storage: it keeps these until you remove them or clear its data."
    } else {
        "This browser has not granted persistent storage. It may delete these when space is short, and Safari does after a week without a visit."
    };
    html! {
        <p class="hint" data-testid="storage" data-value={if is_persistent { "persistent" } else { "evictable" }}>
            {text}{" "}
            <button type="button" class="link" onclick={move |_| save_backup(&app)}>{"Download all drawings and drafts"}</button>
        </p>
    }
}
