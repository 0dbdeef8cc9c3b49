//! The page's state, and the one reducer that changes it. It makes no browser calls.
//!
//! [`AppState::reduce`] applies an [`Action`]. The page compares the states before and after it to update the workers,
//! the URL and the canvas. Frames and drags do not pass through the reducer.

mod action;
mod bookmark;
mod check_session;
mod derived;
mod editing;
mod editor_link;
mod event_log;
mod failure_display;
mod import;
mod keys;
mod notice;
mod observables;
mod opening;
mod pending;
mod reducer;
mod sharing;
mod speed;
mod state;
mod storage_client;
#[cfg(test)]
mod tests;
mod trial;

pub use action::{Action, WorkerRequest};
pub use bookmark::{Bookmark, ViewPosition, starts_history_entry};
pub use check_session::{CheckSession, CheckStatus, WorkerChange};
pub use derived::has_field;
pub use editor_link::EditorLink;
pub use event_log::{LogRow, describe_preset, list_log_rows};
pub use import::{ImportAction, ImportDialog, ImportState};
pub use keys::normalize_key;
pub use notice::{Notice, NoticeKind, format_sentence};
pub use pending::{DocumentSource, HistoryTarget, Navigation, PendingOpen};
pub use sharing::{DraftSharing, extract_title};
pub use speed::{STEP_RATES, find_rate_index};
pub use state::{AppState, Panel};
pub use storage_client::{LoadedDocument, StorageEffect, StoredDrawings};
pub use trial::OpenTrial;
