//! A page without a browser: the reducer, the editor and the storage queue, connected as the root component does.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::app_state::{
    Action, AppState, Bookmark, EditorLink, HistoryTarget, Navigation, StorageEffect, ViewPosition,
    WorkerRequest,
};
use crate::editor::Command;
use crate::scenario::{Example, Link};
use crate::service::graph::{GraphReply, GraphRequest};
use crate::storage::{MemoryStore, StorageQueue, StorageReply, StorageRequest};

/// Returns a number that is greater at each call. It serves as key and as time.
pub(super) fn generate_key() -> u64 {
    static NEXT_KEY: AtomicU64 = AtomicU64::new(1);
    NEXT_KEY.fetch_add(1, Ordering::Relaxed)
}

/// What the tabs of one browser share.
#[derive(Default)]
pub(super) struct Browser {
    pub store: MemoryStore,
    journal: BTreeMap<String, String>,
}

/// An entry of a tab's history, after it was left.
#[derive(Clone, Default)]
pub(super) struct HistoryEntry {
    fragment: Option<String>,
    storage_key: Option<u64>,
    bookmark: Option<Bookmark>,
}

impl HistoryEntry {
    pub fn from_link(fragment: &str) -> Self {
        Self { fragment: Some(fragment.to_owned()), ..Self::default() }
    }
}

/// One tab.
pub(super) struct Page {
    pub state: AppState,
    pub link: EditorLink,
    queue: StorageQueue,
    /// The reply that the worker has sent and the page has yet to handle.
    reply: Option<StorageReply>,
}

impl Page {
    /// Loads a page at `entry`, and lets it finish its storage requests.
    pub fn load(browser: &mut Browser, entry: HistoryEntry) -> Self {
        let state = AppState::new(generate_key);
        let queue = StorageQueue::from_journal(browser.journal.clone());
        let mut page = Self { link: EditorLink::new(&state), state, queue, reply: None };
        page.navigate(entry);
        page.refresh_list(browser);
        page
    }

    pub fn navigate(&mut self, entry: HistoryEntry) {
        let HistoryEntry { fragment, storage_key, bookmark } = entry;
        // The bookmark passes through `sessionStorage`.
        let bookmark = serde_json::from_str(&serde_json::to_string(&bookmark).unwrap()).unwrap();
        let link = fragment.map(|fragment| Link::parse(&fragment));
        let navigation = link.map(|link| Navigation { example: Example::from_link(&link), link });
        self.dispatch(Action::StartNavigation);
        let target = HistoryTarget { navigation, storage_key, bookmark, has_stored_documents: true };
        self.dispatch(Action::Navigate(Box::new(target)));
    }

    /// Returns the current history entry, with the run and the camera at `position`.
    pub fn leave_entry(&self, position: ViewPosition) -> HistoryEntry {
        let location = self.state.find_storage_location(&self.queue);
        HistoryEntry {
            fragment: self.state.build_fragment(&self.state.to_view()),
            storage_key: location.as_ref().map(|target| target.key),
            bookmark: Some(self.state.create_bookmark(position, location.as_ref())),
        }
    }

    /// Unloads the page with whatever is in flight, and loads its entry again.
    pub fn reload(&mut self, browser: &mut Browser, position: ViewPosition) {
        browser.journal.extend(self.queue.encode_journal());
        *self = Self::load(browser, self.leave_entry(position));
    }

    pub fn dispatch(&mut self, action: Action) {
        self.apply_editor_changes();
        self.reduce_and_sync(action);
        self.apply_editor_changes();
    }

    pub fn execute(&mut self, command: Command) {
        self.link.execute_command(command);
        self.apply_editor_changes();
    }

    /// Runs any layout to its end, as the canvas does.
    pub fn finish_layout(&mut self) {
        while self.link.with_editor(None, |editor| editor.advance_layout(false)) {}
        self.apply_editor_changes();
    }

    fn apply_editor_changes(&mut self) {
        while let Some(action) = self.link.take_action() {
            self.reduce_and_sync(action);
        }
    }

    fn reduce_and_sync(&mut self, action: Action) {
        let before = self.state.clone();
        let request = self.state.reduce(action);
        if let Some(save) = self.state.create_save_request(generate_key()) {
            self.queue.push_request(save);
        }
        self.link.sync_state(&before, &self.state);
        match request {
            Some(WorkerRequest::Graph(GraphRequest::Storage(request))) => self.queue.push_request(request),
            Some(WorkerRequest::Graph(request)) => {
                let Some(GraphReply::Opened(request_id, result)) = request.try_handle_inline() else {
                    panic!("expected a request to open a small graph, got {request:?}")
                };
                self.dispatch(Action::FinishOpen(request_id, result));
            }
            _ => {}
        }
    }

    /// Handles the reply that is under way, or else has `browser` carry out a request. Returns whether there was one.
    pub fn advance_storage(&mut self, browser: &mut Browser) -> bool {
        let Some(reply) = self.reply.take() else {
            self.reply = self.queue.start_next_request().map(|request| browser.store.handle_request(request));
            return self.reply.is_some();
        };
        for effect in self.state.handle_storage_reply(&mut self.queue, reply) {
            match effect {
                StorageEffect::Dispatch(action) => self.dispatch(action),
                StorageEffect::RemoveJournalRecord(key) => _ = browser.journal.remove(&key),
                _ => {}
            }
        }
        true
    }

    /// Makes the next storage request fail with `cause`.
    pub fn fail_next_request(&mut self, cause: &str) {
        self.queue.start_next_request().unwrap();
        self.reply = Some(StorageReply::Failed(cause.to_owned()));
    }

    /// Finishes all storage requests and lists the entries, as a page does when another tab has written.
    pub fn refresh_list(&mut self, browser: &mut Browser) {
        self.queue.push_request(StorageRequest::List);
        while self.advance_storage(browser) {}
    }

    pub fn get_node_count(&self) -> u32 {
        self.state.drawing().graph().node_count()
    }

    pub fn get_notice_text(&self) -> &str {
        self.state.notice.as_ref().map_or("", |notice| &notice.text)
    }
}

/// Returns a page at the link `fragment`, in a browser of its own.
pub(super) fn open_page(fragment: &str) -> (Browser, Page) {
    let mut browser = Browser::default();
    let page = Page::load(&mut browser, HistoryEntry::from_link(fragment));
    (browser, page)
}
