//! The Yew context through which every component reads the state and dispatches actions.

use std::rc::Rc;

use yew::prelude::*;

use super::GraphController;
use super::snapshot_store::{LatestSnapshot, SnapshotStore};
use crate::app_state::{Action, AppState};
use crate::editor::Command;

/// What the root component provides. Two are equal if they share one state.
#[derive(Clone)]
pub(super) struct AppContext {
    /// The state after the last action.
    pub state: Rc<AppState>,
    /// Queues an action for the reducer.
    pub dispatch: Callback<Action>,
    /// The graph editor and its canvas.
    pub graph_view: GraphController,
    /// The latest snapshot of the run.
    pub snapshots: SnapshotStore,
}

impl PartialEq for AppContext {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.state, &other.state)
    }
}

impl AppContext {
    /// Returns an event handler that dispatches the result of `to_action`.
    pub(super) fn bind_action<E: 'static>(&self, to_action: impl Fn(E) -> Action + 'static) -> Callback<E> {
        self.dispatch.reform(to_action)
    }

    /// Returns an event handler that sets the field `key` to `value`.
    pub(super) fn bind_field<E: 'static>(&self, key: &str, value: impl ToString) -> Callback<E> {
        let key = key.to_owned();
        let text = value.to_string();
        self.bind_action(move |_| Action::set_field(&key, &text))
    }

    /// Returns an event handler that sends `command` to the graph editor.
    pub(super) fn bind_command<E>(&self, command: Command) -> Callback<E> {
        let graph_view = self.graph_view.clone();
        Callback::from(move |_| graph_view.run_command(command.clone()))
    }
}

/// Returns the context. The component renders again after each action.
#[hook]
pub(super) fn use_app() -> AppContext {
    use_context().expect("every component is a descendant of the root component")
}

/// Returns the latest snapshot. The component renders again when there is a newer one.
#[hook]
pub(super) fn use_latest_snapshot() -> LatestSnapshot {
    let store = use_app().snapshots;
    let update_handle = use_force_update();
    use_memo((), |()| store.subscribe(update_handle));
    store.get_latest()
}
