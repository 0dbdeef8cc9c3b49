//! Keeps the URL consistent with the page, so that a reload, a copied URL or Back restores the scenario.
//!
//! Opening a graph or changing the view pushes a history entry, and every other change replaces the current one. An
//! entry's state has the storage key of its drawing, and an ID under which its bookmark is stored when it is left.
//!
//! Writes are debounced, and a reload loads the URL of the moment at which it was requested. So the final entry goes
//! to `sessionStorage` at `pagehide`, and the reloaded page puts it into the history before it reads the URL.

mod history;

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use gloo_events::EventListener;
use gloo_timers::callback::Timeout;
use wasm_bindgen_futures::spawn_local;
use yew::Callback;

use super::GraphController;
use super::context::AppContext;
use super::snapshot_store::SnapshotStore;
use crate::app_state::{
    Action, AppState, Bookmark, HistoryTarget, Navigation, ViewPosition, starts_history_entry,
};
use crate::platform::browser::{document, generate_random_bits, get_page_url, window};
use crate::platform::journal::has_stored_documents;
use crate::scenario::{Example, Link};
use crate::storage::SaveTarget;
use history::{HistoryEntry, LeftEntry, UnloadRecord};

/// Milliseconds for which a write waits for further changes. Browsers limit the rate of history updates.
const DEBOUNCE_MS: u32 = 100;

/// Writes the page's state to the session history.
pub struct UrlSync {
    writer: Rc<RefCell<HistoryWriter>>,
    /// Ends the debounce of the pending write.
    _timer: Option<Timeout>,
    _listeners: [EventListener; 3],
}

struct HistoryWriter {
    /// The ID of the entry that `shown` belongs to.
    entry_id: u64,
    /// What the page shows, or `None` until it has opened the current entry.
    shown: Option<ShownState>,
    pending_write: Option<WriteKind>,
    /// The keys of the drawings that have had an entry.
    entered_keys: BTreeSet<u64>,
    /// The URL that the last write replaced.
    previous_url: String,
    graph_view: GraphController,
    snapshots: SnapshotStore,
}

struct ShownState {
    state: Rc<AppState>,
    /// Where its drawing is stored.
    location: Option<SaveTarget>,
}

#[derive(Clone, Copy, PartialEq)]
enum WriteKind {
    Replace,
    Push,
}

impl UrlSync {
    /// Opens what the URL names, now and whenever it changes.
    pub fn new(app: &AppContext) -> Self {
        UnloadRecord::apply_after_reload();
        let writer = Rc::new(RefCell::new(HistoryWriter {
            entry_id: 0,
            shown: None,
            pending_write: None,
            entered_keys: BTreeSet::new(),
            previous_url: String::new(),
            graph_view: app.graph_view.clone(),
            snapshots: app.snapshots.clone(),
        }));
        let on_popstate = {
            let writer = writer.clone();
            let dispatch = app.dispatch.clone();
            move || {
                let (entry, bookmark) = writer.borrow_mut().enter_current_entry();
                spawn_local(open_entry(entry, bookmark, dispatch.clone()));
            }
        };
        on_popstate();
        let on_hide = {
            let writer = writer.clone();
            move |_: &_| writer.borrow().prepare_for_unload()
        };
        let _listeners = [
            EventListener::new(&window(), "popstate", move |_| on_popstate()),
            EventListener::new(&window(), "pagehide", on_hide.clone()),
            // A browser can discard a hidden tab without `pagehide`.
            EventListener::new(&document(), "visibilitychange", on_hide),
        ];
        Self { writer, _timer: None, _listeners }
    }

    /// Schedules a write if the URL no longer describes `state`, whose drawing is stored at `location`.
    pub fn sync_state(&mut self, before: &AppState, state: &Rc<AppState>, location: Option<SaveTarget>) {
        let mut writer = self.writer.borrow_mut();
        let shown = ShownState { state: state.clone(), location };
        let is_outdated = if state.is_navigating {
            writer.shown = None;
            writer.pending_write = None;
            return;
        } else if before.is_navigating {
            is_outdated_after_navigation(before, &shown)
        } else if let Some(previous) = &writer.shown {
            let has_new_key = previous.get_storage_key() != shown.get_storage_key();
            let starts_entry = starts_history_entry(before, state, &writer.entered_keys);
            if starts_entry {
                writer.start_entry();
            }
            starts_entry || has_new_key || has_linked_change(before, state)
        } else {
            // The entry has changed, and the action that starts the navigation is still on its way.
            return;
        };
        writer.entered_keys.insert(state.drawing().key);
        writer.shown = Some(shown);
        if is_outdated {
            writer.pending_write.get_or_insert(WriteKind::Replace);
            let writer = self.writer.clone();
            self._timer = Some(Timeout::new(DEBOUNCE_MS, move || writer.borrow_mut().write_pending_entry()));
        }
    }
}

impl ShownState {
    fn get_storage_key(&self) -> Option<u64> {
        self.location.as_ref().map(|target| target.key)
    }
}

/// Returns whether anything that a link holds differs between `before` and `state`.
fn has_linked_change(before: &AppState, state: &AppState) -> bool {
    let old_drawing = before.drawing();
    let new_drawing = state.drawing();
    (new_drawing.has_user_content() && old_drawing.placement != new_drawing.placement)
        || old_drawing.population != new_drawing.population
        || old_drawing.has_manual_layout != new_drawing.has_manual_layout
        || before.settings() != state.settings()
        || before.to_view() != state.to_view()
}

/// Returns whether the URL must be written as a navigation ends. Otherwise a link stays as it was typed.
fn is_outdated_after_navigation(before: &AppState, shown: &ShownState) -> bool {
    let state = &shown.state;
    let drawing = state.drawing();
    let has_new_view = before.linked_view != state.linked_view;
    let has_new_graph = before.drawing().population != drawing.population;
    // A link without a graph gives only a view, and a stored drawing that has changed since gives only a graph.
    let differs_from_link = if get_hash().is_empty() {
        drawing.has_user_content() && drawing.graph().node_count() > 0
    } else {
        has_new_view != has_new_graph
    };
    differs_from_link
        || HistoryEntry::read().storage_key != shown.get_storage_key()
        || !state.has_followed_url
}

impl HistoryWriter {
    fn build_pending_entry(&self) -> Option<HistoryEntry> {
        let is_new = self.pending_write? == WriteKind::Push;
        let shown = self.shown.as_ref()?;
        // If the scenario is too large for a link, no fragment is better than that of another scenario.
        let url = match shown.state.build_fragment(&shown.state.to_view()) {
            Some(fragment) => format!("{}#{fragment}", get_page_url()),
            None => get_page_url(),
        };
        Some(HistoryEntry { id: self.entry_id, url, storage_key: shown.get_storage_key(), is_new })
    }

    fn write_pending_entry(&mut self) {
        if let Some(entry) = self.build_pending_entry() {
            self.pending_write = None;
            self.previous_url = HistoryEntry::read().url;
            entry.write();
        }
    }

    /// Stores where the user is in the entry that is shown. An embedded page stores nothing.
    fn store_bookmark(&self) {
        let Some(ShownState { state, location }) = &self.shown else { return };
        if state.is_embedded {
            return;
        }
        let position = ViewPosition {
            step: self.snapshots.get_latest().status.map(|status| status.get_target_step()),
            frame: self.graph_view.get_manual_frame(),
        };
        let bookmark = state.create_bookmark(position, location.as_ref());
        let unwritten = self.build_pending_entry().map(|entry| HistoryEntry { is_new: false, ..entry });
        LeftEntry { id: self.entry_id, bookmark, unwritten }.store();
    }

    /// Leaves the entry that is shown for a new one, unless it is new itself and has yet to be written.
    fn start_entry(&mut self) {
        if self.pending_write != Some(WriteKind::Push) {
            self.store_bookmark();
            self.entry_id = generate_random_bits();
            self.pending_write = Some(WriteKind::Push);
        }
    }

    /// Leaves the entry that is shown for the history's current one, and returns that with its bookmark.
    fn enter_current_entry(&mut self) -> (HistoryEntry, Option<Bookmark>) {
        self.store_bookmark();
        self.shown = None;
        self.pending_write = None;
        let mut entry = HistoryEntry::read();
        let mut bookmark = None;
        if let Some(left_entry) = LeftEntry::load(entry.id) {
            entry = left_entry.unwritten.unwrap_or(entry);
            bookmark = Some(left_entry.bookmark);
        }
        entry.write();
        self.entry_id = entry.id;
        (entry, bookmark)
    }

    fn prepare_for_unload(&self) {
        if self.shown.as_ref().is_some_and(|shown| shown.state.is_embedded) {
            return;
        }
        self.store_bookmark();
        let current_entry = HistoryEntry::read();
        let reloadable_urls = vec![current_entry.url.clone(), self.previous_url.clone()];
        UnloadRecord { entry: self.build_pending_entry().unwrap_or(current_entry), reloadable_urls }.store();
    }
}

/// Dispatches the actions that open `entry`, which is the current one.
async fn open_entry(entry: HistoryEntry, bookmark: Option<Bookmark>, dispatch: Callback<Action>) {
    let hash = get_hash();
    let has_link = hash.len() > 1;
    dispatch.emit(Action::StartNavigation);
    let has_stored_documents = has_link || has_stored_documents().await;
    if get_hash() == hash {
        let link = Link::parse(&hash);
        let navigation = has_link.then(|| Navigation { example: Example::from_link(&link), link });
        let target =
            HistoryTarget { navigation, storage_key: entry.storage_key, bookmark, has_stored_documents };
        dispatch.emit(Action::Navigate(Box::new(target)));
    }
}

fn get_hash() -> String {
    window().location().hash().unwrap_or_default()
}
