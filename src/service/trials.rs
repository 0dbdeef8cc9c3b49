//! The worker that runs batches of trials for the coordinator of an experiment.
//!
//! A batch cannot be interrupted. The page cancels it by terminating the worker.

use serde::{Deserialize, Serialize};

use super::host::{Host, Service};
use crate::experiment::{Batch, BatchRequest, Experiment, Fields, PointMetadata, TrialExecutor};
use crate::scenario::{Scenario, ScenarioError};

/// What the coordinator asks of a trial worker.
#[derive(Debug, Serialize, Deserialize)]
pub enum TrialRequest {
    /// Sets the experiment. It must be the first request.
    SetExperiment(Box<Scenario>, Fields),
    /// Runs these trials.
    RunBatch(BatchRequest),
}

/// What a trial worker answers.
#[derive(Debug, Serialize, Deserialize)]
pub enum TrialReply {
    /// The metadata of the point with this index. It is sent before that point's first trial, which may take long.
    Metadata(usize, PointMetadata),
    /// The outcomes of a request.
    Finished(Batch),
    /// An error, with the point and the index of the trial, if one had begun.
    Failed(ScenarioError, Option<(usize, u32)>),
}

/// The state of a trial worker.
#[derive(Default)]
pub struct TrialService {
    experiment: Option<Experiment>,
    executor: TrialExecutor,
}

impl Service for TrialService {
    const NAME: &str = "trials";
    type Request = TrialRequest;
    type Reply = TrialReply;

    fn handle_request(&mut self, request: TrialRequest, host: &impl Host<TrialReply>) {
        let result = match request {
            TrialRequest::SetExperiment(scenario, fields) => {
                Experiment::new(*scenario, &fields).map(|experiment| self.experiment = Some(experiment))
            }
            TrialRequest::RunBatch(request) => self.run_batch(&request, host),
        };
        if let Err(error) = result {
            host.send_reply(TrialReply::Failed(error, self.executor.get_last_trial()));
        }
    }
}

impl TrialService {
    fn run_batch(
        &mut self,
        request: &BatchRequest,
        host: &impl Host<TrialReply>,
    ) -> Result<(), ScenarioError> {
        let experiment = self.experiment.as_ref().expect("the coordinator has set a valid experiment");
        if request.trials.start == 0 {
            let metadata = self.executor.prepare_runner(experiment, request.point)?.compute_metadata();
            host.send_reply(TrialReply::Metadata(request.point, metadata));
        }
        if let Some(batch) = self.executor.run_batch(experiment, request, || false)? {
            host.send_reply(TrialReply::Finished(batch));
        }
        Ok(())
    }
}
