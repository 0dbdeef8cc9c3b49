//! The root component. It runs the reducer, and then updates storage, the URL, the workers and the graph view.

use std::rc::Rc;

use gloo_events::EventListener;
use yew::prelude::*;

use super::check::CheckView;
use super::context::AppContext;
use super::experiment::ExperimentView;
use super::graph_canvas::EditorMessage;
use super::graph_view::GraphView;
use super::header::Header;
use super::import::ImportDialogView;
use super::notices::Notices;
use super::playback::PlaybackBar;
use super::protocol::ProtocolView;
use super::readouts::Readouts;
use super::setup::SetupPanel;
use super::snapshot_store::SnapshotStore;
use super::url_sync::UrlSync;
use super::worker_clients::{WorkerClients, WorkerEvent};
use super::{GraphController, file_input, shortcuts};
use crate::app_state::{Action, AppState};
use crate::platform::browser::{generate_random_bits, match_media};
use crate::render::{DARK, LIGHT};
use crate::scenario::Tab;

/// The root component, which owns the state.
pub(super) struct App {
    app: AppContext,
    workers: WorkerClients,
    url_sync: UrlSync,
    /// The Experiment view stays mounted once it has been shown, so that it keeps its results.
    is_experiment_mounted: bool,
    /// The same holds for the Check view.
    is_check_mounted: bool,
    _palette_listener: EventListener,
    /// Absent in an embedded page.
    file_listeners: Option<[EventListener; 3]>,
}

/// An input of the root component.
pub(super) enum Message {
    /// An action for the reducer.
    Action(Action),
    /// A command for the graph editor, or word of its changes.
    Editor(EditorMessage),
    /// An event for the worker clients, which may turn it into actions.
    Worker(WorkerEvent),
}

impl App {
    /// Applies `action`, and then the changes with which the graph editor follows it.
    fn apply_action(&mut self, action: Action) {
        self.reduce_and_sync(action);
        self.apply_editor_changes();
    }

    fn apply_editor_changes(&mut self) {
        while let Some(action) = self.app.graph_view.take_action() {
            self.reduce_and_sync(action);
        }
    }

    fn reduce_and_sync(&mut self, action: Action) {
        let before = self.app.state.clone();
        let request = Rc::make_mut(&mut self.app.state).reduce(action);
        self.workers.save_changes(&before, &self.app);
        // It reads the step and the camera of `before`, which the calls after it replace.
        self.url_sync.sync_state(
            &before,
            &self.app.state,
            self.workers.find_storage_location(&self.app.state),
        );
        self.workers.sync_state(&before, &self.app);
        if let Some(request) = request {
            self.workers.send_request(request);
        }
        self.app.graph_view.sync(&before, &self.app.state);
        self.is_experiment_mounted |= self.app.state.tab == Tab::Experiment;
        self.is_check_mounted |= self.app.state.tab == Tab::Check;
        if self.app.state.is_embedded {
            self.file_listeners = None;
        } else {
            self.file_listeners
                .get_or_insert_with(|| file_input::add_drop_and_paste_listeners(&self.app.dispatch));
        }
    }
}

impl Component for App {
    type Message = Message;
    type Properties = ();

    fn create(context: &Context<Self>) -> Self {
        let state = AppState::new(generate_random_bits);
        let snapshots = SnapshotStore::default();
        let link = context.link();
        let graph_view = GraphController::new(&state, snapshots.clone(), link.callback(Message::Editor));
        let app = AppContext {
            state: Rc::new(state),
            dispatch: link.callback(Message::Action),
            graph_view,
            snapshots,
        };

        let dark_query = match_media("(prefers-color-scheme: dark)");
        let update_palette = {
            let dark_query = dark_query.clone();
            let dispatch = app.dispatch.clone();
            move || dispatch.emit(Action::SetPalette(if dark_query.matches() { &DARK } else { &LIGHT }))
        };
        update_palette();
        Self {
            workers: WorkerClients::new(link.callback(Message::Worker)),
            url_sync: UrlSync::new(&app),
            app,
            is_experiment_mounted: false,
            is_check_mounted: false,
            _palette_listener: EventListener::new(&dark_query, "change", move |_| update_palette()),
            file_listeners: None,
        }
    }

    fn update(&mut self, _: &Context<Self>, message: Message) -> bool {
        let previous_state = self.app.state.clone();
        self.apply_editor_changes();
        match message {
            Message::Action(action) => self.apply_action(action),
            Message::Editor(EditorMessage::Command(command)) => self.app.graph_view.execute_command(command),
            Message::Editor(EditorMessage::Changed) => {}
            Message::Worker(event) => {
                for action in self.workers.handle_event(event, &self.app) {
                    self.apply_action(action);
                }
            }
        }
        self.apply_editor_changes();
        !Rc::ptr_eq(&previous_state, &self.app.state)
    }

    fn view(&self, _: &Context<Self>) -> Html {
        let state = &self.app.state;
        html! {
            <ContextProvider<AppContext> context={self.app.clone()}>
                <div class={classes!("app", state.is_embedded.then_some("embed"))} data-view={state.tab.name()}>
                    <Header />
                    <Notices />
                    <GraphView />
                    <PlaybackBar />
                    <Readouts />
                    // A view that is unmounted must precede those that can render nothing. Yew would otherwise insert a
                    // new view before the node that it has just removed, and panic.
                    if state.tab == Tab::Protocol { <ProtocolView /> }
                    if self.is_experiment_mounted { <ExperimentView /> }
                    if self.is_check_mounted { <CheckView /> }
                    <SetupPanel />
                </div>
                <shortcuts::Shortcuts />
                <ImportDialogView />
            </ContextProvider<AppContext>>
        }
    }
}
