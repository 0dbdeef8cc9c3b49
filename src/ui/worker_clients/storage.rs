//! The page's side of storage: the queue with its journal, the channel to other tabs, and drafts.

use std::cell::RefCell;
use std::rc::Rc;

use gloo_events::EventListener;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::spawn_local;
use web_sys::BroadcastChannel;

use crate::app_state::{Action, AppState, StorageEffect};
use crate::platform::drafts::Draft;
use crate::platform::persistence::{is_storage_persistent, request_persistence};
use crate::platform::{Download, journal};
use crate::storage::{DraftText, StorageQueue, StorageReply, StorageRequest};
use crate::ui::context::AppContext;

/// A message on this channel says that a tab has changed the stored documents.
const CHANNEL_NAME: &str = "tenure-drawings";
const BACKUP_FILE_NAME: &str = "tenure-backup.json";

/// Holds the queue of storage requests, and carries out what follows from their replies.
pub(super) struct StorageClient {
    pub queue: Rc<RefCell<StorageQueue>>,
    channel: BroadcastChannel,
    /// Present once the page has opened its first document, unless it is embedded.
    channel_listener: Option<EventListener>,
    _unload_listeners: [EventListener; 2],
}

impl StorageClient {
    /// Queues the journal's saves. They are sent before the first request.
    pub(super) fn new() -> Self {
        let queue = Rc::new(RefCell::new(StorageQueue::from_journal(journal::read_records())));
        Self {
            _unload_listeners: journal::listen_for_unload(&queue),
            queue,
            channel: BroadcastChannel::new(CHANNEL_NAME).expect("a window can open a BroadcastChannel"),
            channel_listener: None,
        }
    }

    /// Lists the stored documents, if there are any, and again whenever another tab changes them. It acts once.
    pub(super) fn start_listing(&mut self, app: &AppContext) {
        if self.channel_listener.is_some() {
            return;
        }
        let dispatch = app.dispatch.clone();
        let request_list = move || dispatch.emit(Action::SendRequest(StorageRequest::List.into()));
        let on_message = request_list.clone();
        self.channel_listener = Some(EventListener::new(&self.channel, "message", move |_| on_message()));
        let dispatch = app.dispatch.clone();
        spawn_local(async move {
            if journal::has_stored_documents().await {
                request_list();
            }
            dispatch.emit(Action::SetStoragePersistent(is_storage_persistent().await));
        });
    }

    /// Ends the active request with `reply`, and returns the actions that follow.
    pub(super) fn handle_reply(&self, reply: StorageReply, app: &AppContext) -> Vec<Action> {
        let effects = app.state.handle_storage_reply(&mut self.queue.borrow_mut(), reply);
        let mut actions = Vec::new();
        for effect in effects {
            match effect {
                StorageEffect::Dispatch(action) => actions.push(action),
                StorageEffect::RemoveJournalRecord(key) => journal::remove_record(&key),
                StorageEffect::AnnounceWrite => {
                    self.channel.post_message(&JsValue::NULL).expect("the channel is open");
                    request_persistence(app.dispatch.reform(Action::SetStoragePersistent));
                }
                StorageEffect::DownloadBackup(text) => {
                    Download::from_text(&text).save(BACKUP_FILE_NAME, "application/json")
                }
                StorageEffect::RestoreDrafts(drafts) => {
                    if !drafts.iter().all(Draft::store_if_missing) {
                        app.dispatch.emit(Action::show_error(
                            "This browser could not store the drafts of the backup.",
                        ));
                    }
                }
            }
        }
        actions
    }
}

/// Stores the source that the last action of `state` displaced as a draft. Returns the error action if that fails.
pub(super) fn keep_displaced_source(state: &AppState) -> Option<Action> {
    let draft = DraftText { saved_at: js_sys::Date::now() as u64, text: state.displaced_source.clone()? };
    let message = "This browser could not store the protocol that you replaced. Undo brings it back.";
    (!Draft::store_if_missing(&draft)).then(|| Action::show_error(message))
}
