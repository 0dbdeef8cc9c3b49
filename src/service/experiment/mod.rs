//! The worker that coordinates an experiment for the page: it assigns trials to a worker for each core, and
//! reports the results.
//!
//! The workers share no memory, so the host needs to send no special headers. The page starts them and forwards
//! their messages, because Firefox can hang when one worker starts another.

mod message;
mod results;
mod stored;

pub use message::*;

use super::host::{Host, NextWork, Service};
use super::throttle::{Throttle, ThrottleLimits};
use super::trials::{TrialReply, TrialRequest};
use crate::chart::experiment::Axes;
use crate::experiment::{Experiment, Fields};
use crate::scenario::{Scenario, ScenarioError};
use crate::storage::RequestId;
use results::ExperimentState;
use stored::compute_storage_key;

/// The interval between reports is half the elapsed time, within these bounds. Rendering one competes with the
/// trials for a core.
const MIN_REPORT_INTERVAL_MS: f64 = 250.0;
const MAX_REPORT_INTERVAL_MS: f64 = 1000.0;
/// The interval is also at least this multiple of the time that a report takes.
const REPORT_COST_RATIO: f64 = 25.0;
/// A worker holds a second request, so that it never waits for the page.
const MAX_PENDING_BATCHES: u32 = 2;

/// Each save encodes all trials, so the interval between two grows with its cost.
const SAVE_LIMITS: ThrottleLimits = ThrottleLimits { min_interval_ms: 0.0, cost_ratio: 25.0 };

/// An experiment that waits for its stored trials.
struct PendingRun {
    experiment: Experiment,
    storage_key: u64,
    /// Sets the experiment in a trial worker.
    scenario: Scenario,
    fields: Fields,
    core_count: usize,
    /// Whether it is dropped if no trials are stored.
    needs_stored_trials: bool,
}

/// The state of the coordinator.
#[derive(Default)]
pub struct ExperimentCoordinator {
    pending_run: Option<PendingRun>,
    state: Option<ExperimentState>,
    /// The key under which the trials of `state` are stored.
    storage_key: u64,
    /// The number of finished trials at the last save.
    saved_trial_count: usize,
    save_throttle: Throttle,
    display: DisplayOptions,
    /// For each trial worker, the number of requests that it has not answered.
    pending_counts: Vec<u32>,
    /// Changes with each pool, so that a late reply from an earlier one is dropped.
    pool_id: RequestId,
    /// The time for which pools of this experiment had run at `measured_at_ms`.
    elapsed_ms: f64,
    measured_at_ms: f64,
    throttle: Throttle,
    /// Whether a reply has arrived since the last report.
    is_report_stale: bool,
}

impl Service for ExperimentCoordinator {
    const NAME: &str = "experiment";
    type Request = ExperimentRequest;
    type Reply = ExperimentReply;

    fn handle_request(&mut self, request: ExperimentRequest, host: &impl Host<ExperimentReply>) {
        match (request, &mut self.state) {
            (ExperimentRequest::Run { scenario, fields, core_count }, _) => {
                self.pending_run = None;
                if let Err(error) = self.request_stored_trials(*scenario, fields, core_count, host)
                    && core_count > 0
                {
                    host.send_reply(ExperimentReply::Failed(error));
                }
            }
            (ExperimentRequest::StoredTrials(key, text), _) => {
                let stored_state = text.and_then(|text| ExperimentState::from_stored(&text));
                if let Some(run) = self.pending_run.take_if(|run| run.storage_key == key)
                    && (stored_state.is_some() || !run.needs_stored_trials)
                {
                    self.start_experiment(run, stored_state, host);
                }
            }
            (ExperimentRequest::WorkerReply { pool_id, worker, reply }, _) => {
                if pool_id == self.pool_id {
                    self.handle_worker_reply(worker, reply, host);
                    self.is_report_stale = true;
                }
            }
            (ExperimentRequest::Cancel, _) => {
                if let Some(run) = &mut self.pending_run {
                    run.core_count = 0;
                }
                self.stop_workers(host);
                self.send_report(host);
            }
            (ExperimentRequest::SetDisplay(display), _) => {
                self.display = display;
                self.send_report(host);
            }
            (ExperimentRequest::Export(export), Some(state)) => {
                state.send_export(export, &self.display, host)
            }
            (ExperimentRequest::Replay(trial), Some(state)) => {
                Self::send_replay(state.build_replay(trial, &self.display), host)
            }
            (ExperimentRequest::ReplayFailure, Some(state)) => {
                Self::send_replay(state.build_failure_replay(), host)
            }
            (_, None) => {}
        }
    }

    fn work(&mut self, host: &impl Host<ExperimentReply>) -> NextWork {
        if self.is_report_stale && (self.pending_counts.is_empty() || self.throttle.is_due(host)) {
            self.send_report(host);
        }
        if self.is_report_stale { NextWork::Soon } else { NextWork::OnRequest }
    }
}

impl ExperimentCoordinator {
    /// Validates an experiment, and asks the page for its stored trials.
    fn request_stored_trials(
        &mut self,
        scenario: Scenario,
        fields: Fields,
        core_count: usize,
        host: &impl Host<ExperimentReply>,
    ) -> Result<(), ScenarioError> {
        let experiment = Experiment::new(scenario.clone(), &fields)?;
        Axes::choose(&experiment, fields.get("axes").map(String::as_str))?;
        let storage_key = compute_storage_key(&experiment);
        let needs_stored_trials = core_count == 0;
        self.pending_run =
            Some(PendingRun { experiment, storage_key, scenario, fields, core_count, needs_stored_trials });
        host.send_reply(ExperimentReply::LoadTrials(storage_key));
        Ok(())
    }

    /// Replaces the current experiment with `run`, which begins with the trials of both that and `stored_state`.
    fn start_experiment(
        &mut self,
        run: PendingRun,
        stored_state: Option<ExperimentState>,
        host: &impl Host<ExperimentReply>,
    ) {
        let PendingRun { experiment, storage_key, scenario, fields, core_count, .. } = run;
        self.stop_workers(host);
        self.save_trials(host);
        self.storage_key = storage_key;
        self.saved_trial_count =
            stored_state.as_ref().map_or(0, |stored| stored.queue.get_progress().finished);
        self.save_throttle = Throttle::default();
        let state = ExperimentState::new(experiment, self.state.take().into_iter().chain(stored_state));
        let worker_count = if core_count == 0 { 0 } else { state.choose_worker_count(core_count) };
        self.state = Some(state);
        self.elapsed_ms = 0.0;
        self.measured_at_ms = host.now_ms();
        host.send_reply(ExperimentReply::Started);
        self.replace_pool(worker_count, host);
        for worker in 0..worker_count {
            let request = TrialRequest::SetExperiment(Box::new(scenario.clone()), fields.clone());
            host.send_reply(ExperimentReply::SendToWorker(worker, request));
            self.assign_batches(worker, host);
        }
        self.send_report(host);
    }

    /// Has the page store the trials if there are new ones. While workers run, that is throttled.
    fn save_trials(&mut self, host: &impl Host<ExperimentReply>) {
        let Some(state) = &self.state else { return };
        let trial_count = state.queue.get_progress().finished;
        let is_due = self.pending_counts.is_empty() || self.save_throttle.is_due(host);
        if is_due && trial_count > self.saved_trial_count {
            self.saved_trial_count = trial_count;
            self.save_throttle.run(host, SAVE_LIMITS, || {
                host.send_reply(ExperimentReply::StoreTrials(state.to_stored(self.storage_key)));
            });
        }
    }

    fn replace_pool(&mut self, worker_count: usize, host: &impl Host<ExperimentReply>) {
        self.pending_counts = vec![0; worker_count];
        self.pool_id += 1;
        host.send_reply(ExperimentReply::ReplacePool { pool_id: self.pool_id, worker_count });
    }

    fn handle_worker_reply(&mut self, worker: usize, reply: TrialReply, host: &impl Host<ExperimentReply>) {
        let Some(state) = &mut self.state else { return };
        match reply {
            TrialReply::Metadata(point, metadata) => state.metadata[point] = Some(metadata),
            TrialReply::Finished(batch) => {
                assert!(state.queue.add_batch(batch), "each trial is assigned once");
                self.pending_counts[worker] -= 1;
                if state.queue.is_complete() {
                    return self.stop_workers(host);
                }
                self.assign_batches(worker, host);
                // The batch may have raised an automatic count, which gives idle workers new trials.
                for other in 0..self.pending_counts.len() {
                    if self.pending_counts[other] == 0 {
                        self.assign_batches(other, host);
                    }
                }
            }
            TrialReply::Failed(error, trial) => {
                state.failed_trial = trial;
                self.stop_workers(host);
                host.send_reply(ExperimentReply::Failed(error));
            }
        }
    }

    fn assign_batches(&mut self, worker: usize, host: &impl Host<ExperimentReply>) {
        while self.pending_counts[worker] < MAX_PENDING_BATCHES
            && let Some(request) = self.state.as_mut().and_then(|state| state.queue.assign_batch())
        {
            // A batch of one trial may take very long, so nothing is queued behind it.
            let is_single_trial = request.trials.len() == 1;
            self.pending_counts[worker] += 1;
            host.send_reply(ExperimentReply::SendToWorker(worker, TrialRequest::RunBatch(request)));
            if is_single_trial {
                break;
            }
        }
    }

    fn update_elapsed_time(&mut self, host: &impl Host<ExperimentReply>) {
        if !self.pending_counts.is_empty() {
            let now_ms = host.now_ms();
            self.elapsed_ms += now_ms - self.measured_at_ms;
            self.measured_at_ms = now_ms;
        }
    }

    /// Has the page terminate the workers, and keeps what they have finished.
    fn stop_workers(&mut self, host: &impl Host<ExperimentReply>) {
        self.update_elapsed_time(host);
        self.replace_pool(0, host);
        if let Some(state) = &mut self.state {
            state.queue.cancel_assignments();
        }
    }

    fn send_replay(replay: Result<Replay, ScenarioError>, host: &impl Host<ExperimentReply>) {
        host.send_reply(match replay {
            Ok(replay) => ExperimentReply::Replay(Box::new(replay)),
            Err(error) => ExperimentReply::Failed(error),
        });
    }

    fn send_report(&mut self, host: &impl Host<ExperimentReply>) {
        self.is_report_stale = false;
        self.update_elapsed_time(host);
        self.save_trials(host);
        let Some(state) = &mut self.state else { return };
        let interval_ms = (self.elapsed_ms / 2.0).clamp(MIN_REPORT_INTERVAL_MS, MAX_REPORT_INTERVAL_MS);
        let report = self.throttle.run(
            host,
            ThrottleLimits { min_interval_ms: interval_ms, cost_ratio: REPORT_COST_RATIO },
            || state.build_report(&self.display, self.pending_counts.len(), self.elapsed_ms / 1000.0),
        );
        host.send_reply(ExperimentReply::Report(Box::new(report)));
    }
}

#[cfg(test)]
mod tests {
    use std::collections::{HashMap, VecDeque};

    use super::*;
    use crate::scenario::Link;
    use crate::service::test_host::TestHost;
    use crate::service::trials::TrialService;

    /// A coordinator with one trial worker and the page's storage.
    #[derive(Default)]
    struct TestPage {
        coordinator: ExperimentCoordinator,
        trial_service: TrialService,
        stored_texts: HashMap<u64, String>,
        pool_id: RequestId,
        /// The trials that the worker has run.
        run_count: usize,
        report: Option<Box<Report>>,
    }

    impl TestPage {
        /// Returns a new page with this one's storage.
        fn reload(self) -> Self {
            Self { stored_texts: self.stored_texts, ..Self::default() }
        }

        /// Runs the experiment of `fragment`, and forwards messages as the page does. The worker stalls once it has
        /// run `max_run_count` trials. Returns the requests that are then in flight.
        fn run(&mut self, fragment: &str, core_count: usize, max_run_count: usize) -> Vec<ExperimentRequest> {
            let link = Link::parse(fragment);
            let scenario = Box::new(Scenario { graph: link.graph.unwrap(), settings: link.settings });
            let mut requests = VecDeque::from([ExperimentRequest::Run {
                scenario,
                fields: link.view.experiment,
                core_count,
            }]);
            let host = TestHost::new();
            while self.run_count < max_run_count
                && let Some(request) = requests.pop_front()
            {
                if let ExperimentRequest::WorkerReply { reply: TrialReply::Finished(batch), .. } = &request {
                    self.run_count += batch.trials().len();
                }
                host.time_ms.update(|time_ms| time_ms + MAX_REPORT_INTERVAL_MS);
                requests.extend(self.send(request, &host));
            }
            requests.into()
        }

        /// Delivers `request`, and returns the requests with which the page answers the replies.
        fn send(
            &mut self,
            request: ExperimentRequest,
            host: &TestHost<ExperimentReply>,
        ) -> Vec<ExperimentRequest> {
            self.coordinator.handle_request(request, host);
            self.coordinator.work(host);
            let trial_host = TestHost::new();
            let mut requests = Vec::new();
            while let Some(reply) = host.pop_reply() {
                match reply {
                    ExperimentReply::LoadTrials(key) => {
                        requests
                            .push(ExperimentRequest::StoredTrials(key, self.stored_texts.get(&key).cloned()));
                    }
                    ExperimentReply::StoreTrials(trials) => {
                        _ = self.stored_texts.insert(trials.key, trials.text)
                    }
                    ExperimentReply::ReplacePool { pool_id, .. } => self.pool_id = pool_id,
                    ExperimentReply::SendToWorker(_, request) => {
                        self.trial_service.handle_request(request, &trial_host)
                    }
                    ExperimentReply::Report(report) => self.report = Some(report),
                    _ => {}
                }
            }
            while let Some(reply) = trial_host.pop_reply() {
                requests.push(ExperimentRequest::WorkerReply { pool_id: self.pool_id, worker: 0, reply });
            }
            requests
        }

        fn get_report(&self) -> &Report {
            self.report.as_ref().unwrap()
        }
    }

    #[test]
    fn experiment_runs_every_trial_and_stops_its_workers() {
        let mut page = TestPage::default();
        page.run("graph=ring:4&trials=5", 1, usize::MAX);
        assert_eq!(page.get_report().progress.finished, 5);
        assert_eq!(page.get_report().worker_count, 0);
    }

    #[test]
    fn replies_of_a_cancelled_pool_are_dropped() {
        let mut page = TestPage::default();
        let late_requests = page.run("graph=ring:4&trials=5", 1, 1);
        assert!(!late_requests.is_empty());
        for request in [ExperimentRequest::Cancel].into_iter().chain(late_requests) {
            page.send(request, &TestHost::new());
        }
        assert_eq!(page.get_report().progress.finished, 1);
    }

    #[test]
    fn reload_resumes_with_the_stored_trials_and_the_same_results() {
        for fragment in ["graph=ring:4&trials=60&vary=n=4,5", "graph=star:4&max-steps=1e6"] {
            let mut uninterrupted = TestPage::default();
            uninterrupted.run(fragment, 1, usize::MAX);
            let mut page = TestPage::default();
            page.run(fragment, 1, 50);
            let first_count = page.run_count;
            let mut page = page.reload();
            page.run(fragment, 1, usize::MAX);
            assert_eq!(first_count + page.run_count, uninterrupted.run_count, "{fragment}");

            let mut page = page.reload();
            page.run(fragment, 0, usize::MAX);
            assert_eq!(page.get_report().sweep, uninterrupted.get_report().sweep, "{fragment}");
            assert_eq!(page.get_report().point, uninterrupted.get_report().point, "{fragment}");
        }
    }

    #[test]
    fn stored_trials_serve_a_longer_run_but_no_other_scenario() {
        let mut page = TestPage::default();
        page.run("graph=ring:4&trials=20", 1, usize::MAX);
        let mut page = page.reload();
        page.run("graph=ring:4&trials=20&seed=2", 0, usize::MAX);
        assert!(page.report.is_none());
        page.run("graph=ring:4&trials=30", 1, usize::MAX);
        assert_eq!(page.run_count, 10);

        let mut page = page.reload();
        page.stored_texts.values_mut().for_each(|text| text.truncate(10));
        page.run("graph=ring:4&trials=30", 1, usize::MAX);
        assert_eq!(page.run_count, 30);
    }
}
