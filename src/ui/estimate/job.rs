//! The hook that runs the estimator in a dedicated worker, so that it never delays the simulation.

use std::cell::RefCell;
use std::rc::Rc;

use gloo_timers::callback::Timeout;
use yew::prelude::*;

use crate::app_state::AppState;
use crate::editor::Shared;
use crate::estimate::Report;
use crate::graph::Population;
use crate::platform::{Worker, WorkerError};
use crate::protocol::StartPreset;
use crate::scenario::Settings;
use crate::service::estimate::{EstimateReply, EstimateRequest, EstimateService};
use crate::simulation::Start;

/// The time for which the input must be unchanged before a worker starts. The simulation therefore starts
/// first, and dragging a slider starts no workers.
const DEBOUNCE_MS: u32 = 100;

/// The scenario whose holding time is estimated.
#[derive(Clone, PartialEq)]
pub struct EstimateInput {
    population: Shared<Population>,
    settings: Settings,
}

impl EstimateInput {
    /// Returns the scenario of `state` with the safe start and no events.
    pub fn from_state(state: &AppState) -> Self {
        let settings = Settings {
            start: Start::Preset(StartPreset::Safe),
            events: Vec::new(),
            demonstration: None,
            ..state.settings().clone()
        };
        Self { population: state.drawing().population.clone(), settings }
    }
}

/// A report, or the error message to display.
type JobResult = Result<Rc<Report>, String>;

/// A handle to the estimator's worker and its latest result. Handles are equal if they share one report.
#[derive(Clone)]
pub struct EstimateJob {
    /// The latest result for the current input, or `None` before the first reply.
    pub result: Option<JobResult>,
    worker: Rc<RefCell<Option<Worker<EstimateService>>>>,
}

impl PartialEq for EstimateJob {
    fn eq(&self, other: &Self) -> bool {
        self.report().map(std::ptr::from_ref) == other.report().map(std::ptr::from_ref)
    }
}

impl EstimateJob {
    /// Returns the latest report, or `None` before the first reply and after an error.
    pub fn report(&self) -> Option<&Report> {
        self.result.as_ref()?.as_deref().ok()
    }

    /// Sends `request` to the worker. Does nothing if no worker is running.
    pub fn send_request(&self, request: EstimateRequest) {
        if let Some(worker) = &*self.worker.borrow() {
            worker.send(&request);
        }
    }

    /// Starts a worker on `input`. Each reply is stored in `latest_reply`, together with `input`.
    fn start_worker(
        &self,
        input: EstimateInput,
        latest_reply: UseStateSetter<Option<(EstimateInput, JobResult)>>,
    ) {
        let request = EstimateRequest::Start(input.population.clone(), Box::new(input.settings.clone()));
        let handle_reply = move |reply: Result<EstimateReply, WorkerError>| {
            let result = match reply {
                Ok(reply) => reply.map(Rc::from).map_err(|error| error.message),
                Err(error) => Err(error.choose_message("The estimate has stopped.").to_owned()),
            };
            latest_reply.set(Some((input.clone(), result)));
        };
        self.worker.replace(Worker::start(handle_reply));
        self.send_request(request);
    }
}

/// Estimates `input`, if any. When `input` changes, the worker is terminated and its result is discarded.
#[hook]
pub fn use_estimate_job(input: Option<EstimateInput>) -> EstimateJob {
    let latest_reply = use_state(|| None::<(EstimateInput, JobResult)>);
    let worker = use_mut_ref(|| None);
    use_effect_with(input.clone(), {
        let latest_reply = latest_reply.setter();
        let worker = worker.clone();
        move |input| {
            latest_reply.set(None);
            let job = EstimateJob { result: None, worker: worker.clone() };
            let timer = input
                .clone()
                .map(|input| Timeout::new(DEBOUNCE_MS, move || job.start_worker(input, latest_reply)));
            move || {
                drop(timer);
                worker.take();
            }
        }
    });
    // Effects run after the render, so the stored reply can still belong to the previous input.
    let current_reply = latest_reply.as_ref().filter(|(reply_input, _)| Some(reply_input) == input.as_ref());
    EstimateJob { result: current_reply.map(|(_, result)| result.clone()), worker }
}
