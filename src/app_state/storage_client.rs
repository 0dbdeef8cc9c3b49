//! Connects the page's state to the queue of storage requests: changes become saves, and replies become actions.

use std::collections::HashMap;

use super::action::Action;
use super::notice::{Notice, NoticeKind};
use super::state::AppState;
use crate::number_format::format_count;
use crate::storage::{
    Document, DraftText, Entry, RequestId, Save, SaveTarget, StorageOutcome, StorageQueue, StorageReply,
    StorageRequest,
};

/// What the page knows of the stored documents.
#[derive(Debug, Default)]
pub struct StoredDrawings {
    /// All entries, newest first.
    pub entries: Vec<Entry>,
    /// Where each of this page's drawings is stored, by the drawing's key.
    pub(super) targets: HashMap<u64, SaveTarget>,
}

/// A document that was read from storage.
#[derive(Debug)]
pub struct LoadedDocument {
    /// The document, whose drawing has the key that it has in this page.
    pub(super) document: Document,
    /// Its revision, unless this page has read or written that before.
    pub(super) unseen_revision: Option<u64>,
}

/// What the page has to do after a storage reply.
#[derive(Debug)]
pub enum StorageEffect {
    /// Applies this action.
    Dispatch(Action),
    /// Removes the journal record with this `localStorage` key.
    RemoveJournalRecord(String),
    /// Tells the other tabs that the entries have changed.
    AnnounceWrite,
    /// Downloads a backup file with this text.
    DownloadBackup(String),
    /// Stores those of these drafts that are not stored.
    RestoreDrafts(Vec<DraftText>),
}

impl AppState {
    /// Returns the request that saves the document at `now_ms`, if the last action calls for one.
    pub fn create_save_request(&self, now_ms: u64) -> Option<StorageRequest> {
        let cause = self.save_cause?;
        let is_storable = self.drawing().has_user_content() && !self.is_embedded;
        is_storable.then(|| {
            let id = (self.generate_key)();
            let save = Save { id, document: self.document.clone(), saved_at: now_ms, cause, target: None };
            StorageRequest::Save(Box::new(save))
        })
    }

    /// Returns where `queue` stores the drawing, unless it is not the user's or its generator reproduces it.
    pub fn find_storage_location(&self, queue: &StorageQueue) -> Option<SaveTarget> {
        if self.drawing().has_user_content() { queue.find_location(self.drawing().key) } else { None }
    }

    /// Returns the entry of the open drawing, unless it is not stored or another tab has changed it since.
    pub fn find_open_entry(&self) -> Option<&Entry> {
        let target = self.stored.targets.get(&self.drawing().key)?;
        let entry = self.stored.entries.iter().find(|entry| target.is_based_on(entry))?;
        self.drawing().has_user_content().then_some(entry)
    }

    /// Ends the active request of `queue` with `reply`, and returns what follows from that, in order.
    pub fn handle_storage_reply(&self, queue: &mut StorageQueue, reply: StorageReply) -> Vec<StorageEffect> {
        let Some(request) = queue.finish_request() else { return Vec::new() };
        let (outcome, entries) = match reply {
            StorageReply::Done { outcome, entries } => (outcome, entries),
            StorageReply::Failed(cause) => {
                return handle_failure(queue, request, &cause)
                    .into_iter()
                    .map(StorageEffect::Dispatch)
                    .collect();
            }
        };
        let mut effects = Vec::new();
        if request.is_write() {
            effects.push(StorageEffect::AnnounceWrite);
        }
        let action = match (request, outcome) {
            (StorageRequest::Load(request_id, _), outcome) => self.finish_load(queue, request_id, outcome),
            (StorageRequest::Save(save), outcome) => {
                let stored_key = if let StorageOutcome::Saved(key) = outcome { Some(key) } else { None };
                effects.push(StorageEffect::RemoveJournalRecord(queue.confirm_save(&save, stored_key)));
                describe_copy(&save, stored_key, &entries).map(|notice| Action::SetNotice(Some(notice)))
            }
            (_, StorageOutcome::Exported(text)) => {
                effects.push(StorageEffect::DownloadBackup(text));
                None
            }
            (_, StorageOutcome::Restored { added_count, damaged_titles, drafts }) => {
                let notice = describe_restoration(added_count, drafts.len(), &damaged_titles);
                effects.push(StorageEffect::RestoreDrafts(drafts));
                Some(Action::SetNotice(Some(notice)))
            }
            _ => None,
        };
        let stored = StoredDrawings { entries, targets: queue.targets().clone() };
        effects.push(StorageEffect::Dispatch(Action::SetStoredDrawings(stored)));
        effects.extend(action.map(StorageEffect::Dispatch));
        effects
    }

    fn finish_load(
        &self,
        queue: &mut StorageQueue,
        request_id: RequestId,
        outcome: StorageOutcome,
    ) -> Option<Action> {
        // The page never shows the revision of a cancelled request, so it must not overwrite that one.
        if self.pending_open.as_ref()?.request_id != request_id {
            return None;
        }
        Some(match outcome {
            StorageOutcome::Loaded(mut document, entry) => {
                let known_key = queue.find_drawing_key(&entry);
                document.drawing.key = known_key.unwrap_or_else(self.generate_key);
                queue.record_load(document.drawing.key, &entry);
                let unseen_revision = known_key.is_none().then_some(entry.saved_at);
                Action::FinishLoad(Box::new(LoadedDocument { document: *document, unseen_revision }))
            }
            StorageOutcome::Damaged(cause) => {
                Action::AbortOpen(format!("The stored drawing cannot be opened: {cause}."))
            }
            _ => Action::FinishOpen(request_id, Ok(None)),
        })
    }
}

/// Returns the action that reports the failure of `request`, and keeps a save for the journal.
fn handle_failure(queue: &mut StorageQueue, request: StorageRequest, cause: &str) -> Option<Action> {
    let message = match request {
        // Where the browser allows no storage, nothing is stored.
        StorageRequest::Load(request_id, _) => return Some(Action::FinishOpen(request_id, Ok(None))),
        StorageRequest::List => return None,
        StorageRequest::Save(save) => {
            queue.retain_failed_save(*save);
            format!("This browser could not store your drawing ({cause}). Export it to keep it.")
        }
        StorageRequest::Delete(_) => format!("The drawing could not be removed ({cause})."),
        StorageRequest::Rename(..) => format!("The drawing could not be renamed ({cause})."),
        StorageRequest::ExportBackup(_) => format!("Your drawings could not be read ({cause})."),
        StorageRequest::RestoreBackup { name, .. } => format!("{name} could not be restored: {cause}."),
    };
    Some(Action::show_error(message))
}

/// Returns the notice for `save`, if it was stored under a `stored_key` other than its target's.
fn describe_copy(save: &Save, stored_key: Option<u64>, entries: &[Entry]) -> Option<Notice> {
    let find_title = |key: u64| entries.iter().find(|entry| entry.key == key).map(|entry| &entry.title);
    let target_key = save.target.as_ref()?.key;
    if stored_key? == target_key {
        return None;
    }
    let text = format!(
        "Another tab has changed “{}”, so your version is now “{}”. Both are under “Your drawings”.",
        find_title(target_key)?,
        find_title(stored_key?)?,
    );
    Some(Notice { text, kind: NoticeKind::Lasting })
}

fn describe_restoration(added_count: usize, draft_count: usize, damaged_titles: &[String]) -> Notice {
    let drawings = format_count(added_count as u128, "drawing");
    let drafts = format_count(draft_count as u128, "draft");
    let text = format!("Added {drawings} that this browser lacked, and restored {drafts}.");
    if damaged_titles.is_empty() {
        Notice::from_info(text)
    } else {
        Notice::from_error(format!("{text} These are damaged: {}.", damaged_titles.join(", ")))
    }
}
