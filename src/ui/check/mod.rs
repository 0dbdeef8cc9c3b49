//! The Check view: the exact check of a small instance, and the search for the worst start of a large one.

mod form;
mod outcome;
mod plan;
mod suggestions;
mod witness;

use gloo_timers::callback::Timeout;
use yew::prelude::*;

use super::AppContext;
use super::graph_view::{render_blocking_error, render_example_description};
use super::protocol::render_unrun_draft_notice;
use super::widgets::render_error;
use crate::app_state::{Action, CheckSession, CheckStatus, WorkerChange};
use crate::platform::{Worker, WorkerError};
use crate::scenario::{CheckMode, Tab};
use crate::service::check::{CheckAction, CheckReply, CheckService};

/// The time for which the input must be unchanged before a worker starts, so that dragging a slider starts none.
const DEBOUNCE_MS: u32 = 100;

/// An input of the view.
pub enum Message {
    /// The page's state has changed.
    AppChanged(AppContext),
    /// Starts a new worker with this action.
    Start(CheckAction),
    /// Terminates the worker.
    Cancel,
    /// Changes to the search for the worst start, and starts it.
    Search,
    /// Downloads the model in the PRISM language.
    ExportPrism,
    /// A reply of the worker with this generation.
    Reply(u32, Result<CheckReply, WorkerError>),
}

/// The component of the view. It stays mounted while another view is shown.
pub struct CheckView {
    app: AppContext,
    _app_subscription: ContextHandle<AppContext>,
    session: CheckSession,
    /// It lives for one request, since WebAssembly memory is released only with its worker.
    worker: Option<Worker<CheckService>>,
    /// The number of workers that have been stopped. It identifies the replies of the current one.
    generation: u32,
    debounce_timer: Option<Timeout>,
    /// A second worker, since the first handles no request during a check.
    export_worker: Option<Worker<CheckService>>,
}

impl CheckView {
    fn sync_session(&mut self, context: &Context<Self>) {
        match self.session.sync_state(&self.app.state) {
            WorkerChange::Keep => {}
            WorkerChange::Stop => self.stop_worker(),
            WorkerChange::Restart(action) => {
                self.stop_worker();
                let link = context.link().clone();
                self.debounce_timer =
                    Some(Timeout::new(DEBOUNCE_MS, move || link.send_message(Message::Start(action))));
            }
        }
    }

    fn stop_worker(&mut self) {
        self.worker = None;
        self.debounce_timer = None;
        self.generation += 1;
    }

    fn start_worker(&mut self, action: CheckAction, context: &Context<Self>) {
        self.stop_worker();
        let Some(request) = self.session.create_request(action) else { return };
        self.session.status = CheckStatus::Planning;
        let link = context.link().clone();
        let generation = self.generation;
        self.worker = Worker::start(move |reply| link.send_message(Message::Reply(generation, reply)));
        if let Some(worker) = &self.worker {
            worker.send(&request);
        }
    }

    fn export_prism(&mut self) {
        let Some(request) = self.session.create_request(CheckAction::ExportPrism) else { return };
        let dispatch = self.app.dispatch.clone();
        self.export_worker = Worker::start(move |reply| {
            if let CheckReply::Failed(message) = unwrap_reply(reply) {
                dispatch.emit(Action::show_error(message));
            }
        });
        if let Some(worker) = &self.export_worker {
            worker.send(&request);
        }
    }
}

/// Returns `reply`, or the failure that reports the worker's error.
fn unwrap_reply(reply: Result<CheckReply, WorkerError>) -> CheckReply {
    reply.unwrap_or_else(|error| {
        let crash_message =
            "The check stopped, perhaps for lack of memory. Try smaller parameters, or the command line.";
        CheckReply::Failed(error.choose_message(crash_message).to_owned())
    })
}

impl Component for CheckView {
    type Message = Message;
    type Properties = ();

    fn create(context: &Context<Self>) -> Self {
        let link = context.link();
        let (app, subscription) =
            link.context(link.callback(Message::AppChanged)).expect("an ancestor provides the context");
        let mut view = Self {
            app,
            _app_subscription: subscription,
            session: CheckSession::default(),
            worker: None,
            generation: 0,
            debounce_timer: None,
            export_worker: None,
        };
        view.sync_session(context);
        view
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        let was_shown = self.app.state.tab == Tab::Check;
        match message {
            Message::AppChanged(app) => {
                self.app = app;
                self.sync_session(context);
            }
            Message::Start(action) => self.start_worker(action, context),
            Message::Cancel => {
                self.stop_worker();
                self.session.status = CheckStatus::Cancelled;
            }
            Message::Search => {
                self.session.request_next_run();
                self.app
                    .dispatch
                    .emit(Action::SetCheckField("check-over", CheckMode::Search.name().to_owned()));
            }
            Message::ExportPrism => self.export_prism(),
            Message::Reply(generation, _) if generation != self.generation => {}
            Message::Reply(_, reply) => {
                self.session.handle_reply(unwrap_reply(reply));
                if !self.session.is_busy() {
                    self.stop_worker();
                }
            }
        }
        was_shown || self.app.state.tab == Tab::Check
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let Self { app, session, .. } = self;
        if app.state.tab != Tab::Check {
            return Html::default();
        }
        let send = &context.link().callback(std::convert::identity);
        let has_outcome = matches!(session.status, CheckStatus::Finished(_));
        let result = match &session.status {
            _ if app.state.drawing().find_run_error().is_some() => render_blocking_error(app),
            CheckStatus::Finished(outcome) => outcome::render_outcome(app, outcome),
            CheckStatus::Failed(message) => render_error(message),
            _ => Html::default(),
        };
        html! {
            <main class="view check-view" aria-label="Check">
                {render_example_description(app)}
                {form::render_form(app, session, send)}
                {render_unrun_draft_notice(app, "a check")}
                {plan::render_plan(app, session, send)}
                {result}
                {suggestions::render_suggestions(has_outcome)}
            </main>
        }
    }
}
