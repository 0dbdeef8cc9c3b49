//! The Experiment view. Its results outlive changes to the scenario, until the next experiment is run.

mod form;
mod message;
mod results;
mod snapshot;
mod suggestions;
mod trial_pool;

use std::rc::Rc;

use wasm_bindgen::JsCast;
use yew::prelude::*;

use super::AppContext;
use super::graph_view::render_blocking_error;
use super::widgets::render_error;
use crate::app_state::Action;
use crate::number_format::format_count;
use crate::platform::WorkerError;
use crate::platform::browser::{document, window};
use crate::render::DARK;
use crate::scenario::{ScenarioError, Tab};
use crate::service::experiment::{
    DisplayOptions, ExperimentReply, ExperimentRequest, Export, Replay, Report,
};
use form::{Form, RunStatus};
use message::Message;
use results::ResultsView;
use snapshot::ExperimentSnapshot;
use trial_pool::TrialPool;

/// Exporting more rows than this takes long enough to be announced.
const SLOW_EXPORT_ROW_COUNT: usize = 500_000;

/// The component of the view. It stays mounted while another view is shown.
pub struct ExperimentView {
    app: AppContext,
    _app_subscription: ContextHandle<AppContext>,
    /// Started by the first request.
    pool: Option<TrialPool>,
    /// The experiment that the coordinator has not accepted yet.
    requested: Option<ExperimentSnapshot>,
    /// The experiment whose stored trials the coordinator is looking for, without running any.
    restored: Option<ExperimentSnapshot>,
    /// The experiment that `report` is of.
    reported: Option<ExperimentSnapshot>,
    report: Option<Rc<Report>>,
    display: DisplayOptions,
    error: Option<ScenarioError>,
    /// Why the trials of `report` could not be stored.
    storage_error: Option<String>,
}

impl ExperimentView {
    fn send_request(&mut self, request: &ExperimentRequest, context: &Context<Self>) {
        if self.pool.is_none() {
            self.pool = TrialPool::start(context.link().callback(std::convert::identity));
            self.send_display_options();
        }
        if let Some(pool) = &self.pool {
            pool.send_request(request);
        }
    }

    fn send_display_options(&self) {
        if let Some(pool) = &self.pool {
            pool.send_request(&ExperimentRequest::SetDisplay(self.display.clone()));
        }
    }

    /// Sends the page's experiment to the coordinator, to be run on `core_count` workers, and returns it.
    fn send_experiment(&mut self, core_count: usize, context: &Context<Self>) -> ExperimentSnapshot {
        let snapshot = ExperimentSnapshot::from_state(&self.app.state);
        let scenario = Box::new(snapshot.to_scenario());
        self.send_request(
            &ExperimentRequest::Run { scenario, fields: snapshot.fields.clone(), core_count },
            context,
        );
        snapshot
    }

    fn handle_app_change(&mut self, app: AppContext, context: &Context<Self>) {
        let previous = std::mem::replace(&mut self.app, app).state;
        let state = self.app.state.clone();
        self.display.is_dark = state.palette == &DARK;
        self.display.axes = state.experiment.get("axes").cloned();
        let is_error_of_results = self.report.as_ref().is_some_and(|report| report.has_failed);
        let has_new_input = previous.experiment != state.experiment
            || previous.run_id != state.run_id
            || previous.settings().events != state.settings().events;
        if has_new_input && !is_error_of_results {
            self.error = None;
        }
        let is_newly_shown = previous.tab != state.tab || previous.linked_view != state.linked_view;
        if previous.experiment_run_id != state.experiment_run_id {
            let core_count = (window().navigator().hardware_concurrency() as usize).max(1);
            self.requested = Some(self.send_experiment(core_count, context));
            self.error = None;
            self.storage_error = None;
        } else if state.tab == Tab::Experiment
            && is_newly_shown
            && self.report.is_none()
            && self.requested.is_none()
        {
            self.restored = Some(self.send_experiment(0, context));
        }
    }

    fn restore_reported_experiment(&self) {
        if let Some(ExperimentSnapshot { document, fields }) = self.reported.clone() {
            self.app.dispatch.emit(Action::SetDocument(Box::new(document)));
            self.app.dispatch.emit(Action::SetExperiment(fields));
        }
    }

    fn forward_request(&mut self, request: &ExperimentRequest, context: &Context<Self>) {
        // The error of a failed trial stays while that trial is watched.
        if !matches!(request, ExperimentRequest::ReplayFailure) {
            self.error = None;
        }
        let row_count = self.report.as_ref().map_or(0, |report| report.progress.counted);
        if matches!(request, ExperimentRequest::Export(Export::Trials)) && row_count > SLOW_EXPORT_ROW_COUNT {
            self.app
                .dispatch
                .emit(Action::show_info(format!("Writing {}…", format_count(row_count as u128, "row"))));
        }
        self.send_request(request, context);
    }

    fn handle_reply(&mut self, reply: Result<ExperimentReply, WorkerError>) {
        match reply {
            Ok(ExperimentReply::Started) => {
                self.reported = self.requested.take().or(self.restored.take()).or(self.reported.take());
                self.restored = None;
            }
            Ok(ExperimentReply::Report(report)) => self.report = Some(Rc::from(report)),
            Ok(ExperimentReply::Failed(error)) => {
                self.requested = None;
                self.error = Some(error);
            }
            Ok(ExperimentReply::Replay(replay)) => self.open_trial(replay),
            Ok(
                ExperimentReply::ReplacePool { .. }
                | ExperimentReply::SendToWorker(..)
                | ExperimentReply::LoadTrials(_)
                | ExperimentReply::StoreTrials(_),
            ) => {
                unreachable!("TrialPool handles these replies")
            }
            Err(worker_error) => {
                let text = worker_error
                    .choose_message("The experiment stopped, perhaps for lack of memory. Try fewer trials.");
                self.error = Some(ScenarioError::new(text));
                self.pool = None;
                self.report = None;
                self.reported = None;
                self.requested = None;
            }
        }
    }

    fn open_trial(&self, replay: Box<Replay>) {
        let Some(snapshot) = &self.reported else { return };
        self.app.dispatch.emit(Action::OpenTrial(Box::new(snapshot.document.clone()), replay));
        // The pressed button is no longer shown, so the focus moves. This also scrolls a phone to the top.
        if let Ok(Some(first_tab)) = document().query_selector("header nav button") {
            first_tab.unchecked_into::<web_sys::HtmlElement>().focus().ok();
        }
    }

    fn get_run_status(&self, is_current: bool) -> RunStatus {
        match self.report.as_deref() {
            _ if self.requested.is_some() => RunStatus::Running,
            Some(report) if report.worker_count > 0 => RunStatus::Running,
            Some(Report { has_failed: false, progress, .. })
                if is_current && progress.counted < progress.due =>
            {
                RunStatus::Cancelled
            }
            _ => RunStatus::Idle,
        }
    }
}

impl Component for ExperimentView {
    type Message = Message;
    type Properties = ();

    fn create(context: &Context<Self>) -> Self {
        let link = context.link();
        let (app, subscription) =
            link.context(link.callback(Message::AppChanged)).expect("an ancestor provides App");
        // The component is created when it is first shown, so it handles the present state as a change.
        let mut view = Self {
            app: AppContext {
                state: Rc::new(crate::app_state::AppState::new(
                    crate::platform::browser::generate_random_bits,
                )),
                ..AppContext::clone(&app)
            },
            _app_subscription: subscription,
            pool: None,
            requested: None,
            restored: None,
            reported: None,
            report: None,
            display: DisplayOptions::default(),
            error: None,
            storage_error: None,
        };
        view.handle_app_change(app, context);
        view
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        let previous_display = self.display.clone();
        let was_shown = self.app.state.tab == Tab::Experiment;
        match message {
            Message::AppChanged(app) => self.handle_app_change(app, context),
            Message::Cancel => {
                self.app.dispatch.emit(Action::RequestExperiment(false));
                self.forward_request(&ExperimentRequest::Cancel, context);
            }
            Message::StoredTrials(key, text) => {
                self.send_request(&ExperimentRequest::StoredTrials(key, text), context)
            }
            Message::StorageFailed(cause) => self.storage_error = Some(cause),
            Message::Request(request) => self.forward_request(&request, context),
            Message::Reply(reply) => self.handle_reply(reply),
            Message::SelectPoint(point) => self.display.selected_point = point,
            Message::ResizeSweepPlot(width) => self.display.sweep_width = width,
            Message::ResizePointPlot(width) => self.display.point_width = width,
            Message::Restore => self.restore_reported_experiment(),
        }
        if self.display != previous_display {
            self.send_display_options();
        }
        was_shown || self.app.state.tab == Tab::Experiment
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let app = &self.app;
        if app.state.tab != Tab::Experiment {
            return Html::default();
        }
        let send = &context.link().callback(std::convert::identity);
        let is_current = self.reported.as_ref().is_some_and(|snapshot| snapshot.matches_state(&app.state));
        let form = Form { app, status: self.get_run_status(is_current), error: self.error.as_ref(), send };
        let results = self.report.as_ref().zip(self.reported.as_ref()).map(|(report, snapshot)| {
            ResultsView { app, report, is_current, send }.render(snapshot.render_description())
        });
        html! {
            <main class="view experiment" aria-label="Experiment">
                {form.render()}
                {super::protocol::render_unrun_draft_notice(app, "an experiment")}
                // Each optional part is one node, since Yew rebuilds the form if the number of its siblings changes.
                if let Some(error) = &self.error {
                    {render_error(error)}
                } else if app.state.drawing().element_count() > 0 {
                    {render_blocking_error(app)}
                }
                if let Some(cause) = &self.storage_error {
                    <p class="warning">{format!("This browser could not store the trials ({cause}), so a reload loses them.")}</p>
                }
                if let Some(results) = results { {results} }
                {suggestions::render_suggestions(&app.state, self.report.is_some())}
            </main>
        }
    }
}
