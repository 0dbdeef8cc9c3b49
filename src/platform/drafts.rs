//! Protocol drafts in web storage.
//!
//! Each draft is one `localStorage` item with the value `{saved_at}\n{text}`. One `sessionStorage` item,
//! with the value `{protocol hash} {draft key}`, records which draft the tab has open.

use std::cmp::Reverse;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::browser::{generate_random_bits, get_local_storage, get_session_storage, list_storage_keys};
use crate::protocol::ProtocolKind;
use crate::storage::DraftText;

/// The prefix of every draft's `localStorage` key.
const DRAFT_KEY_PREFIX: &str = "tenure-draft-";
/// The `sessionStorage` key of the open draft's record.
const OPEN_DRAFT_KEY: &str = "tenure-open-draft";

/// A stored protocol source.
#[derive(Clone, Debug, PartialEq)]
pub struct Draft {
    /// Its `localStorage` key.
    pub key: String,
    /// The time of the last save, in milliseconds since the Unix epoch.
    pub saved_at: u64,
    /// The source, which can have errors.
    pub text: String,
}

impl Draft {
    fn load(key: &str) -> Option<Self> {
        let item = get_local_storage()?.get_item(key).ok()??;
        let (saved_at, text) = item.split_once('\n')?;
        Some(Self { key: key.to_owned(), saved_at: saved_at.parse().ok()?, text: text.to_owned() })
    }

    /// Returns all stored drafts, newest first.
    pub fn load_all() -> Vec<Self> {
        let Some(storage) = get_local_storage() else { return Vec::new() };
        let keys = list_storage_keys(&storage, DRAFT_KEY_PREFIX);
        let mut drafts: Vec<Self> = keys.iter().filter_map(|key| Self::load(key)).collect();
        drafts.sort_by_key(|draft| Reverse(draft.saved_at));
        drafts
    }

    /// Returns the newest stored draft whose source is `text`.
    pub fn find_by_text(text: &str) -> Option<Self> {
        Self::load_all().into_iter().find(|draft| draft.text == text)
    }

    /// Stores `text` and returns its draft, or `None` if storage is unavailable or full.
    ///
    /// It overwrites `previous`, unless another tab has modified that draft. Then it gets a new key.
    pub fn save(text: &str, previous: Option<&Self>) -> Option<Self> {
        let key = match previous {
            Some(previous) if !previous.has_changed_in_storage() => previous.key.clone(),
            _ => generate_draft_key(),
        };
        Self { key, saved_at: js_sys::Date::now() as u64, text: text.to_owned() }.write()
    }

    /// Stores `draft` under a new key, unless a draft has its text. Returns `false` if storage is unavailable or full.
    pub fn store_if_missing(draft: &DraftText) -> bool {
        let create =
            || Self { key: generate_draft_key(), saved_at: draft.saved_at, text: draft.text.clone() }.write();
        Self::find_by_text(&draft.text).or_else(create).is_some()
    }

    fn write(self) -> Option<Self> {
        get_local_storage()?.set_item(&self.key, &format!("{}\n{}", self.saved_at, self.text)).ok()?;
        Some(self)
    }

    fn has_changed_in_storage(&self) -> bool {
        Self::load(&self.key).is_some_and(|stored| stored.text != self.text)
    }

    /// Removes this draft from storage.
    pub fn delete(&self) {
        if let Some(storage) = get_local_storage() {
            storage.remove_item(&self.key).ok();
        }
    }

    /// Records that this tab has `draft` open, or none, while it runs `protocol`.
    pub fn record_open(draft: Option<&Self>, protocol: &ProtocolKind) {
        let item = format!("{} {}", hash_protocol(protocol), draft.map_or("", |draft| &draft.key));
        if let Some(storage) = get_session_storage() {
            storage.set_item(OPEN_DRAFT_KEY, &item).ok();
        }
    }

    /// Returns the draft of the last [`Self::record_open`], if that was called with the same `protocol`.
    pub fn load_open(protocol: &ProtocolKind) -> Option<Self> {
        let item = get_session_storage()?.get_item(OPEN_DRAFT_KEY).ok()??;
        let key = item.strip_prefix(&format!("{} ", hash_protocol(protocol)))?;
        Self::load(key)
    }
}

fn generate_draft_key() -> String {
    format!("{DRAFT_KEY_PREFIX}{}", generate_random_bits())
}

fn hash_protocol(protocol: &ProtocolKind) -> u64 {
    let mut hasher = DefaultHasher::new();
    (protocol.description().name, &protocol.definition().source).hash(&mut hasher);
    hasher.finish()
}
