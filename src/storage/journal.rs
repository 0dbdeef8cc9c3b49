//! The format of the journal, which holds unconfirmed saves in `localStorage`.
//!
//! A save goes through a worker and an IndexedDB transaction, and both end when the page unloads. So the page keeps
//! each document until its save is confirmed. At `pagehide` it writes the unconfirmed ones to `localStorage`, which
//! is synchronous, and the next page to start saves them before it opens anything.

use serde::{Deserialize, Serialize};

use super::entry::SaveTarget;
use super::request::{Document, Save, SaveCause};
use crate::editor::GraphDocument;

/// The prefix of the `localStorage` keys of journal records.
pub const JOURNAL_KEY_PREFIX: &str = "tenure-unsaved-";
/// The largest count of agents plus edges that is journaled. It takes about 2 MB of the usual quota of 5 MB.
const MAX_JOURNALED_ELEMENTS: usize = 50_000;

/// An unconfirmed save, as `localStorage` holds it in JSON.
#[derive(Serialize, Deserialize)]
struct JournalRecord {
    target: SaveTarget,
    saved_at: u64,
    /// The document, as `editor/storage.rs` encodes it.
    #[serde(rename = "drawing")]
    encoded_document: String,
}

/// Returns whether `save` is small enough for the journal.
pub(super) fn is_within_size_limit(save: &Save) -> bool {
    save.document.drawing.element_count() <= MAX_JOURNALED_ELEMENTS
}

/// Returns the `localStorage` key of `save`, which stays the same when another page takes the save from the journal.
pub(super) fn format_key(save: &Save) -> String {
    format!("{JOURNAL_KEY_PREFIX}{}", save.id)
}

/// Returns the JSON of the record that repeats `save` at `target`.
pub(super) fn encode_record(save: &Save, target: SaveTarget) -> String {
    let encoded_document = save.document.drawing.to_stored(&save.document.settings);
    let record = JournalRecord { target, saved_at: save.saved_at, encoded_document };
    serde_json::to_string(&record).expect("a JournalRecord has no map")
}

/// Returns the save in a record, or `None` if `journal_key` or `json` is malformed.
pub(super) fn decode_record(journal_key: &str, json: &str) -> Option<Save> {
    let id = journal_key.strip_prefix(JOURNAL_KEY_PREFIX)?.parse().ok()?;
    let JournalRecord { target, saved_at, encoded_document } = serde_json::from_str(json).ok()?;
    let (drawing, settings) = GraphDocument::from_stored(id, &encoded_document).ok()?;
    let cause = if target.must_exist { SaveCause::Settings } else { SaveCause::Edit };
    Some(Save { id, document: Document { drawing, settings }, saved_at, cause, target: Some(target) })
}
