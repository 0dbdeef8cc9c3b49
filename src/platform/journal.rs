//! Reads and writes the journal of unconfirmed saves in `localStorage`. `storage/journal.rs` has its format.

use std::cell::RefCell;
use std::rc::Rc;

use gloo_events::{EventListener, EventListenerOptions};

use super::browser::{get_local_storage, list_storage_keys, window};
use super::document_store::has_database;
use crate::storage::{JOURNAL_KEY_PREFIX, StorageQueue};

/// Returns the key and the value of each record, and leaves them in the journal.
pub fn read_records() -> impl Iterator<Item = (String, String)> {
    list_record_keys().into_iter().filter_map(|key| {
        let json = get_local_storage()?.get_item(&key).ok()??;
        Some((key, json))
    })
}

/// Removes the record with `key`, if there is one.
pub fn remove_record(key: &str) {
    if let Some(storage) = get_local_storage() {
        storage.remove_item(key).ok();
    }
}

/// Journals the unconfirmed saves of `queue` when the page unloads. If one is too large, the browser asks the user first.
pub fn listen_for_unload(queue: &Rc<RefCell<StorageQueue>>) -> [EventListener; 2] {
    let on_pagehide = {
        let queue = queue.clone();
        move |_: &_| write_records(&queue.borrow())
    };
    let queue = queue.clone();
    let on_beforeunload = move |event: &web_sys::Event| {
        if queue.borrow().has_oversized_save() {
            event.prevent_default();
        }
    };
    let cancelable = EventListenerOptions::enable_prevent_default();
    [
        EventListener::new(&window(), "pagehide", on_pagehide),
        EventListener::new_with_options(&window(), "beforeunload", cancelable, on_beforeunload),
    ]
}

/// Returns whether IndexedDB or the journal may hold a document. It starts no worker and creates no database.
pub async fn has_stored_documents() -> bool {
    !list_record_keys().is_empty() || has_database().await
}

fn write_records(queue: &StorageQueue) {
    let Some(storage) = get_local_storage() else { return };
    for (key, json) in queue.encode_journal() {
        // The page is unloading, so a failure cannot be shown.
        storage.set_item(&key, &json).ok();
    }
}

fn list_record_keys() -> Vec<String> {
    get_local_storage().map_or_else(Vec::new, |storage| list_storage_keys(&storage, JOURNAL_KEY_PREFIX))
}
