//! The workers of an experiment: its coordinator, and the trial workers, whose messages the page forwards.
//!
//! The page also reads and writes the stored trials for the coordinator.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use wasm_bindgen_futures::spawn_local;
use yew::Callback;

use super::message::Message;
use crate::platform::Worker;
use crate::platform::trial_store::{load_trials, store_trials};
use crate::scenario::ScenarioError;
use crate::service::experiment::{ExperimentCoordinator, ExperimentReply, ExperimentRequest};
use crate::service::trials::{TrialReply, TrialService};
use crate::storage::RequestId;

const WORKER_CRASH_MESSAGE: &str =
    "A worker stopped, perhaps for lack of memory. The finished trials are kept.";

/// Owns the coordinator, whose reply handler owns the trial workers. Dropping it terminates them all.
pub(super) struct TrialPool {
    coordinator: Rc<Worker<ExperimentCoordinator>>,
}

impl TrialPool {
    /// Starts the coordinator. `send` gets each of its replies that is not meant for the trial workers or storage.
    pub(super) fn start(send: Callback<Message>) -> Option<Self> {
        let workers: RefCell<Vec<Option<Worker<TrialService>>>> = RefCell::default();
        // The handler needs the coordinator, which does not exist until the handler does.
        let coordinator_slot = Rc::new(RefCell::new(Weak::new()));
        let handler_slot = coordinator_slot.clone();
        let handle_reply = move |reply| match reply {
            Ok(ExperimentReply::ReplacePool { pool_id, worker_count }) => {
                let start = |worker| start_trial_worker(pool_id, worker, handler_slot.borrow().clone());
                *workers.borrow_mut() = (0..worker_count).map(start).collect();
            }
            Ok(ExperimentReply::SendToWorker(index, request)) => {
                if let Some(Some(worker)) = workers.borrow().get(index) {
                    worker.send(&request);
                }
            }
            Ok(ExperimentReply::LoadTrials(key)) => {
                let send = send.clone();
                spawn_local(async move {
                    send.emit(Message::StoredTrials(key, load_trials(key).await));
                });
            }
            Ok(ExperimentReply::StoreTrials(trials)) => {
                let send = send.clone();
                spawn_local(async move {
                    if let Err(error) = store_trials(trials).await {
                        send.emit(Message::StorageFailed(error.to_string()));
                    }
                });
            }
            reply => send.emit(Message::Reply(reply)),
        };
        let coordinator = Rc::new(Worker::start(handle_reply)?);
        coordinator_slot.replace(Rc::downgrade(&coordinator));
        Some(Self { coordinator })
    }

    /// Sends `request` to the coordinator.
    pub(super) fn send_request(&self, request: &ExperimentRequest) {
        self.coordinator.send(request);
    }
}

fn start_trial_worker(
    pool_id: RequestId,
    worker: usize,
    coordinator: Weak<Worker<ExperimentCoordinator>>,
) -> Option<Worker<TrialService>> {
    Worker::start(move |reply| {
        let reply = reply.unwrap_or_else(|error| {
            TrialReply::Failed(ScenarioError::new(error.choose_message(WORKER_CRASH_MESSAGE)), None)
        });
        if let Some(coordinator) = coordinator.upgrade() {
            coordinator.send(&ExperimentRequest::WorkerReply { pool_id, worker, reply });
        }
    })
}
