//! Reads and writes entries of the session history, and what `sessionStorage` holds about them.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::app_state::Bookmark;
use crate::platform::browser::{generate_random_bits, get_session_storage, is_reload, window};

/// The `sessionStorage` key of the [`UnloadRecord`].
const UNLOAD_RECORD_KEY: &str = "tenure-address";
/// The `sessionStorage` key of the list of [`LeftEntry`], oldest first.
const LEFT_ENTRIES_KEY: &str = "tenure-bookmarks";
/// Browsers keep about this many entries of a tab's history.
const MAX_LEFT_ENTRY_COUNT: usize = 50;

/// One entry of the session history. Its state is the text `{storage_key}/{id}`, or in the first release the key alone.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct HistoryEntry {
    /// A random number that identifies the entry.
    pub id: u64,
    pub url: String,
    /// The storage key of the drawing, or `None` if the drawing is not stored.
    pub storage_key: Option<u64>,
    /// Whether it is pushed, as opposed to replacing the current entry.
    pub is_new: bool,
}

/// What the history should have held when the page unloaded.
#[derive(Serialize, Deserialize)]
pub(super) struct UnloadRecord {
    pub entry: HistoryEntry,
    /// The URLs that a reload of that page can have requested. Other frames of the tab share `sessionStorage`.
    pub reloadable_urls: Vec<String>,
}

/// What is known of an entry that the user has left. The history can be written only at the current entry.
#[derive(Serialize, Deserialize)]
pub(super) struct LeftEntry {
    pub id: u64,
    pub bookmark: Bookmark,
    /// The write that was still waiting for its debounce.
    pub unwritten: Option<HistoryEntry>,
}

impl HistoryEntry {
    /// Returns the current entry, with a new ID if it has none.
    pub fn read() -> Self {
        let state = window().history().and_then(|history| history.state()).ok();
        let text = state.and_then(|state| state.as_string()).unwrap_or_default();
        let (key_text, id_text) = text.split_once('/').unwrap_or((&text, ""));
        Self {
            id: id_text.parse().unwrap_or_else(|_| generate_random_bits()),
            url: window().location().href().unwrap_or_default(),
            storage_key: key_text.parse().ok(),
            is_new: false,
        }
    }

    /// Pushes this entry, or replaces the current one with it.
    pub fn write(&self) {
        let key_text = self.storage_key.map(|key| key.to_string()).unwrap_or_default();
        let state = format!("{key_text}/{}", self.id).into();
        let write = if self.is_new {
            web_sys::History::push_state_with_url
        } else {
            web_sys::History::replace_state_with_url
        };
        // This fails in a sandboxed iframe, which then keeps the URL that it was given.
        window().history().and_then(|history| write(&history, &state, "", Some(&self.url))).ok();
    }
}

impl UnloadRecord {
    pub fn store(&self) {
        write_item(UNLOAD_RECORD_KEY, self);
    }

    /// Removes the stored record, and writes its entry if this page is the reload of the one that stored it.
    pub fn apply_after_reload() {
        let Some(record) = read_item::<Self>(UNLOAD_RECORD_KEY) else { return };
        if let Some(storage) = get_session_storage() {
            storage.remove_item(UNLOAD_RECORD_KEY).ok();
        }
        if is_reload() && record.reloadable_urls.contains(&HistoryEntry::read().url) {
            record.entry.write();
        }
    }
}

impl LeftEntry {
    /// Returns what was stored about the entry `id`.
    pub fn load(id: u64) -> Option<Self> {
        read_item::<Vec<Self>>(LEFT_ENTRIES_KEY)?.into_iter().find(|entry| entry.id == id)
    }

    /// Stores this, and drops the oldest entries if there is no room for them.
    pub fn store(self) {
        let mut entries: Vec<Self> = read_item(LEFT_ENTRIES_KEY).unwrap_or_default();
        entries.retain(|entry| entry.id != self.id);
        entries.push(self);
        for first_index in entries.len().saturating_sub(MAX_LEFT_ENTRY_COUNT)..=entries.len() {
            if write_item(LEFT_ENTRIES_KEY, &&entries[first_index..]) {
                break;
            }
        }
    }
}

fn read_item<T: DeserializeOwned>(key: &str) -> Option<T> {
    serde_json::from_str(&get_session_storage()?.get_item(key).ok()??).ok()
}

/// Returns whether `value` was stored.
fn write_item(key: &str, value: &impl Serialize) -> bool {
    let json = serde_json::to_string(value).expect("every map in it has text keys");
    get_session_storage().is_some_and(|storage| storage.set_item(key, &json).is_ok())
}
