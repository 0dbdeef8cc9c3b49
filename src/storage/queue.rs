//! The page's queue of storage requests, which keeps each save until it is confirmed.
//!
//! A drawing's key identifies one chain of versions in this page, and the queue maps it to a [`SaveTarget`]. Reading a
//! revision that no chain ends at starts a new chain. So no version, not even one that Undo brings back, overwrites a
//! revision that it does not derive from.

use std::collections::{HashMap, HashSet, VecDeque};

use super::entry::{Entry, SaveTarget};
use super::journal;
use super::request::{Save, SaveCause, StorageRequest};

/// Sends requests one at a time and in order, so that each sees the outcome of those before it.
#[derive(Default)]
pub struct StorageQueue {
    /// The request that the worker has yet to answer.
    active: Option<StorageRequest>,
    waiting: VecDeque<StorageRequest>,
    /// Saves that failed. They are journaled, until a later save of the same drawing replaces them.
    interrupted: Vec<Save>,
    /// For the key of each drawing that is the user's, where this page last read or wrote it.
    targets: HashMap<u64, SaveTarget>,
    /// The keys of the drawings that this page has saved.
    changed_keys: HashSet<u64>,
}

impl StorageQueue {
    /// Creates a queue that starts with the saves in `records`, oldest first. Malformed records are skipped.
    ///
    /// Each record is a `localStorage` key with its value. It must stay there until its save is confirmed, so that
    /// another tab that starts meanwhile sees it too.
    pub fn from_journal(records: impl IntoIterator<Item = (String, String)>) -> Self {
        let mut saves: Vec<Save> =
            records.into_iter().filter_map(|(key, json)| journal::decode_record(&key, &json)).collect();
        saves.sort_by_key(|save| save.saved_at);
        let waiting = saves.into_iter().map(|save| StorageRequest::Save(Box::new(save))).collect();
        Self { waiting, ..Self::default() }
    }

    /// The target of each drawing that is the user's, by the drawing's key.
    pub fn targets(&self) -> &HashMap<u64, SaveTarget> {
        &self.targets
    }

    /// Returns the target of the drawing `key`, with the revisions of its unconfirmed saves, if it is the user's.
    pub fn find_location(&self, key: u64) -> Option<SaveTarget> {
        let mut target = self.targets.get(&key)?.clone();
        let own_saves = self.iter_unconfirmed_saves().filter(|save| save.document.drawing.key == key);
        target.known_revisions.extend(own_saves.map(|save| save.saved_at));
        Some(target)
    }

    /// Appends `request`, unless it is a save that its cause does not call for or a repeated listing.
    ///
    /// A save replaces an earlier one of the same drawing if nothing lies between them.
    pub fn push_request(&mut self, request: StorageRequest) {
        match request {
            StorageRequest::Save(save) => self.push_save(save),
            // The reply to any request lists the entries.
            StorageRequest::List if !self.waiting.is_empty() => {}
            request => self.waiting.push_back(request),
        }
    }

    fn push_save(&mut self, mut save: Box<Save>) {
        let key = save.document.drawing.key;
        let is_due = match save.cause {
            SaveCause::FollowUp => self.changed_keys.contains(&key),
            SaveCause::Settings => self.targets.contains_key(&key),
            SaveCause::Edit => true,
        };
        if !is_due {
            return;
        }
        self.changed_keys.insert(key);
        self.targets.entry(key).or_insert_with(|| SaveTarget::new(key));
        for earlier in self.interrupted.extract_if(.., |earlier| earlier.document.drawing.key == key) {
            save.cause = save.cause.max(earlier.cause);
        }
        let is_same_drawing = |request: &mut StorageRequest| matches!(request, StorageRequest::Save(last) if last.document.drawing.key == key);
        if let Some(StorageRequest::Save(earlier)) = self.waiting.pop_back_if(is_same_drawing) {
            save.cause = save.cause.max(earlier.cause);
        }
        self.waiting.push_back(StorageRequest::Save(save));
    }

    /// Returns the request to send to the worker now, or `None` if one is unanswered or none is waiting.
    pub fn start_next_request(&mut self) -> Option<StorageRequest> {
        if self.active.is_some() {
            return None;
        }
        let mut request = self.waiting.pop_front()?;
        if let StorageRequest::Save(save) = &mut request {
            let mut target = self.find_target(save);
            // If the reply is lost, this revision may be stored all the same.
            target.known_revisions.push(save.saved_at);
            if let Some(known_target) = self.targets.get_mut(&save.document.drawing.key) {
                known_target.clone_from(&target);
            }
            save.target = Some(target);
        }
        self.active = Some(request.clone());
        Some(request)
    }

    /// Ends the active request, and returns it.
    pub fn finish_request(&mut self) -> Option<StorageRequest> {
        self.active.take()
    }

    /// Records that `save` is stored under `stored_key`, or with `None` that its drawing has been removed.
    ///
    /// Returns the `localStorage` key of the journal record that the caller must remove.
    #[must_use]
    pub fn confirm_save(&mut self, save: &Save, stored_key: Option<u64>) -> String {
        if let Some(key) = stored_key {
            self.redirect_loads(self.find_target(save).key, key);
            if let Some(target) = self.targets.get_mut(&save.document.drawing.key) {
                *target = SaveTarget { key, known_revisions: vec![save.saved_at], must_exist: true };
            }
        }
        journal::format_key(save)
    }

    /// Keeps `save`, which has failed, for the journal.
    pub fn retain_failed_save(&mut self, save: Save) {
        let key = save.document.drawing.key;
        if !self.iter_unconfirmed_saves().any(|later| later.document.drawing.key == key) {
            self.interrupted.push(save);
        }
    }

    /// Returns the key of the drawing whose latest stored version is `entry`, if this page has had it.
    pub fn find_drawing_key(&self, entry: &Entry) -> Option<u64> {
        self.targets.iter().find(|(_, target)| target.is_based_on(entry)).map(|(&key, _)| key)
    }

    /// Records that the drawing `key` was read from `entry`.
    pub fn record_load(&mut self, key: u64, entry: &Entry) {
        self.targets.insert(
            key,
            SaveTarget { key: entry.key, known_revisions: vec![entry.saved_at], must_exist: true },
        );
    }

    /// Drops all requests after the worker has failed, but keeps the saves for the journal.
    pub fn abort_requests(&mut self) {
        for request in self.active.take().into_iter().chain(self.waiting.drain(..)) {
            if let StorageRequest::Save(save) = request {
                self.interrupted.push(*save);
            }
        }
    }

    /// Makes the waiting reads of `old_key` open `new_key`, where a save that they follow was stored.
    fn redirect_loads(&mut self, old_key: u64, new_key: u64) {
        for request in &mut self.waiting {
            if let StorageRequest::Load(_, Some(key)) = request
                && *key == old_key
            {
                *key = new_key;
            }
        }
    }

    fn find_target(&self, save: &Save) -> SaveTarget {
        let known = save.target.as_ref().or(self.targets.get(&save.document.drawing.key));
        let mut target = known.expect("a save is from the journal, or its drawing has a target").clone();
        target.must_exist &= save.cause != SaveCause::Edit;
        target
    }

    /// Returns the saves that have not been confirmed, oldest first.
    fn iter_unconfirmed_saves(&self) -> impl Iterator<Item = &Save> {
        let queued = self.active.iter().chain(&self.waiting).filter_map(|request| match request {
            StorageRequest::Save(save) => Some(&**save),
            _ => None,
        });
        self.interrupted.iter().chain(queued)
    }

    /// Returns the latest unconfirmed save of each drawing.
    fn collect_unconfirmed_saves(&self) -> Vec<&Save> {
        let latest: HashMap<u64, &Save> =
            self.iter_unconfirmed_saves().map(|save| (save.document.drawing.key, save)).collect();
        latest.into_values().collect()
    }

    /// Returns the `localStorage` key and value of each unconfirmed save that is small enough for the journal.
    pub fn encode_journal(&self) -> impl Iterator<Item = (String, String)> {
        self.collect_unconfirmed_saves()
            .into_iter()
            .filter(|save| journal::is_within_size_limit(save))
            .map(|save| (journal::format_key(save), journal::encode_record(save, self.find_target(save))))
    }

    /// Returns whether an unconfirmed save is too large for the journal, so that an unload would lose it.
    pub fn has_oversized_save(&self) -> bool {
        !self.collect_unconfirmed_saves().into_iter().all(journal::is_within_size_limit)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::editor::GraphDocument;
    use crate::scenario::Settings;
    use crate::storage::Document;

    const KEY: u64 = 7;

    fn create_save(generator: &str, saved_at: u64) -> StorageRequest {
        let drawing = GraphDocument::from_generator(KEY, generator.parse().unwrap()).unwrap();
        let document = Document { drawing, settings: Settings::default() };
        StorageRequest::Save(Box::new(Save {
            id: saved_at,
            document,
            saved_at,
            cause: SaveCause::Edit,
            target: None,
        }))
    }

    fn create_queue(saved_at: u64) -> StorageQueue {
        let mut queue = StorageQueue::default();
        queue.push_request(create_save("ring:5", saved_at));
        queue
    }

    fn start_save(queue: &mut StorageQueue) -> Save {
        match queue.start_next_request() {
            Some(StorageRequest::Save(save)) => *save,
            other => panic!("expected a save, got {other:?}"),
        }
    }

    fn confirm_active_save(queue: &mut StorageQueue, stored_key: u64) -> String {
        let Some(StorageRequest::Save(save)) = queue.finish_request() else { panic!("expected a save") };
        queue.confirm_save(&save, Some(stored_key))
    }

    #[test]
    fn waiting_saves_are_merged_and_sent_after_the_active_one() {
        let mut queue = create_queue(100);
        start_save(&mut queue);
        queue.push_request(create_save("ring:5", 200));
        queue.push_request(create_save("ring:5", 300));
        assert!(queue.start_next_request().is_none());
        assert_eq!(confirm_active_save(&mut queue, KEY), "tenure-unsaved-100");
        let expected = SaveTarget { known_revisions: vec![100, 300], ..SaveTarget::new(KEY) };
        assert_eq!(start_save(&mut queue).target, Some(expected));
    }

    #[test]
    fn fork_redirects_later_loads_and_saves() {
        let forked_key = 99;
        let mut queue = create_queue(100);
        start_save(&mut queue);
        queue.push_request(StorageRequest::Load(1, Some(KEY)));
        queue.push_request(create_save("ring:5", 200));
        confirm_active_save(&mut queue, forked_key);
        assert_eq!(queue.find_location(KEY).unwrap().key, forked_key);
        assert!(
            matches!(queue.start_next_request(), Some(StorageRequest::Load(1, Some(key))) if key == forked_key)
        );
        queue.finish_request();
        assert_eq!(start_save(&mut queue).target.unwrap().key, forked_key);
    }

    #[test]
    fn interrupted_save_is_restored_from_the_journal() {
        let mut queue = create_queue(100);
        start_save(&mut queue);
        queue.abort_requests();
        let mut records: Vec<_> = queue.encode_journal().collect();
        assert!(records[0].1.starts_with(
            r#"{"target":{"key":7,"known_revisions":[100],"must_exist":false},"saved_at":100,"drawing":"#
        ));
        // The first release wrote no `must_exist`.
        records[0].1 = records[0].1.replace(r#","must_exist":false"#, "");
        records.insert(0, ("tenure-unsaved-1".to_owned(), "malformed".to_owned()));
        let save = start_save(&mut StorageQueue::from_journal(records));
        assert_eq!(save.id, 100);
        assert_eq!(save.document.drawing.graph().node_count(), 5);
    }

    #[test]
    fn oversized_save_is_reported_and_not_journaled() {
        let mut queue = create_queue(100);
        assert!(!queue.has_oversized_save());
        queue.push_request(create_save("ring:25001", 200));
        assert!(queue.has_oversized_save());
        assert_eq!(queue.encode_journal().count(), 0);
    }
}
