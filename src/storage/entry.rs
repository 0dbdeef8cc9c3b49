//! The index entry of a stored document, and the choice of the key and the title that a save writes.

use serde::{Deserialize, Serialize};

use super::preview::Preview;
use crate::rng::mix_bits;

/// What the list of stored documents shows of one. IndexedDB holds it as JSON.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// The key in both object stores.
    pub key: u64,
    /// The name of the document. A change of it is no new revision.
    pub title: String,
    /// The number of agents.
    #[serde(rename = "nodes")]
    pub node_count: u32,
    /// Milliseconds since 1970. It also identifies the revision.
    pub saved_at: u64,
    /// The thumbnail. The first release stored none, and the store adds it to such entries.
    pub preview: Option<Preview>,
}

/// Where a document is to be stored. The journal holds it as JSON.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SaveTarget {
    /// The key in both object stores.
    pub key: u64,
    /// The `saved_at` of each revision that the document derives from, and may therefore overwrite.
    pub known_revisions: Vec<u64>,
    /// Whether nothing is written if the entry has been removed.
    #[serde(default)]
    pub must_exist: bool,
}

/// What a save does, given the entries that are stored.
#[derive(Debug, PartialEq)]
pub(super) enum WritePlan<'a> {
    /// Replaces the revision of this entry.
    Replace(&'a Entry),
    /// Creates the entry with the target's key.
    Create,
    /// The target holds a revision that is to be kept, so the document gets a new key.
    Copy { key: u64, original: &'a Entry },
    /// This revision was copied before, to this entry, which may have been edited since.
    AlreadyCopied(&'a Entry),
    /// The document has been removed, and stays so.
    Skip,
}

impl SaveTarget {
    /// Creates the target of a document that has never been stored.
    pub fn new(key: u64) -> Self {
        Self { key, known_revisions: Vec::new(), must_exist: false }
    }

    /// Returns whether `entry` is a revision that the document derives from.
    pub fn is_based_on(&self, entry: &Entry) -> bool {
        self.key == entry.key && self.known_revisions.contains(&entry.saved_at)
    }

    /// Decides how the revision `saved_at` is written beside the stored `entries`.
    pub(super) fn plan_write<'a>(&self, entries: &'a [Entry], saved_at: u64) -> WritePlan<'a> {
        let find_entry = |key| entries.iter().find(|entry| entry.key == key);
        match find_entry(self.key) {
            None if self.must_exist => WritePlan::Skip,
            None => WritePlan::Create,
            Some(entry) if self.is_based_on(entry) || entry.saved_at == saved_at => WritePlan::Replace(entry),
            Some(original) => {
                let key = mix_bits(self.key ^ saved_at);
                find_entry(key).map_or(WritePlan::Copy { key, original }, WritePlan::AlreadyCopied)
            }
        }
    }
}

/// Returns a title that none of `entries` has: `preferred_title`, that with a number, or else `Drawing 1` and so on.
pub(super) fn choose_unique_title(preferred_title: &str, entries: &[Entry]) -> String {
    let mut candidates = (1..).map(|number: usize| match (preferred_title, number) {
        ("", _) => format!("Drawing {number}"),
        (_, 1) => preferred_title.to_owned(),
        _ => format!("{preferred_title} ({number})"),
    });
    candidates
        .find(|title| entries.iter().all(|entry| entry.title != *title))
        .expect("the entries are finite")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn create_entry(title: &str, saved_at: u64) -> Entry {
        Entry { key: 7, title: title.to_owned(), node_count: 5, saved_at, preview: None }
    }

    #[test]
    fn entry_keeps_its_json_field_names() {
        let json = r#"{"key":7,"title":"ring","nodes":5,"saved_at":100,"preview":null}"#;
        assert_eq!(serde_json::to_string(&create_entry("ring", 100)).unwrap(), json);
        let released_json = r#"{"key":7,"title":"ring","nodes":5,"saved_at":100}"#;
        assert_eq!(serde_json::from_str::<Entry>(released_json).unwrap(), create_entry("ring", 100));
    }

    #[test]
    fn save_is_copied_only_beside_an_unknown_revision() {
        let target = SaveTarget { known_revisions: vec![100, 200], ..SaveTarget::new(7) };
        assert_eq!(target.plan_write(&[], 300), WritePlan::Create);
        assert_eq!(SaveTarget { must_exist: true, ..target.clone() }.plan_write(&[], 300), WritePlan::Skip);
        let known = [create_entry("", 100)];
        assert_eq!(target.plan_write(&known, 300), WritePlan::Replace(&known[0]));

        let unknown = [create_entry("", 150)];
        let WritePlan::Copy { key, .. } = target.plan_write(&unknown, 300) else { panic!("expected a copy") };
        assert_ne!(key, 7);
        assert_ne!(target.plan_write(&unknown, 301), target.plan_write(&unknown, 300));
        let with_edited_copy = [create_entry("", 150), Entry { key, ..create_entry("", 400) }];
        assert_eq!(target.plan_write(&with_edited_copy, 300), WritePlan::AlreadyCopied(&with_edited_copy[1]));
    }

    #[test]
    fn titles_are_numbered_until_they_are_unique() {
        let entries = ["Drawing 1", "ring:5", "ring:5 (2)"].map(|title| create_entry(title, 1));
        assert_eq!(choose_unique_title("", &entries), "Drawing 2");
        assert_eq!(choose_unique_title("ring:5", &entries), "ring:5 (3)");
        assert_eq!(choose_unique_title("star:5", &entries), "star:5");
    }
}
