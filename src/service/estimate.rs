//! The worker that estimates the holding time.

use serde::{Deserialize, Serialize};

use super::host::{Host, NextWork, Service};
use super::throttle::{Throttle, ThrottleLimits};
use crate::editor::Shared;
use crate::estimate::{self, Report};
use crate::graph::Population;
use crate::scenario::{ScenarioError, Settings};

/// The units of work in one call of [`Service::work`].
const WORK_PER_SLICE: u64 = 2_000_000;
const REPORT_LIMITS: ThrottleLimits = ThrottleLimits { min_interval_ms: 200.0, cost_ratio: 10.0 };

/// What the page asks of the estimate's worker.
#[derive(Debug, Serialize, Deserialize)]
pub enum EstimateRequest {
    /// Starts an estimate for this population and these settings.
    Start(Shared<Population>, Box<Settings>),
    /// Sets the effort level of the current estimate.
    SetEffort(u32),
    /// Requests the curve and, given a holding time as log₁₀ of steps, the smallest tmax that reaches it.
    ComputeDetails(Option<f64>),
}

/// The estimate so far, or why the scenario is invalid.
pub type EstimateReply = Result<Box<Report>, ScenarioError>;

/// The state of the estimate's worker.
#[derive(Default)]
pub struct EstimateService {
    estimator: Option<estimate::Estimator>,
    has_pending_work: bool,
    report_throttle: Throttle,
}

impl Service for EstimateService {
    const NAME: &str = "estimate";
    type Request = EstimateRequest;
    type Reply = EstimateReply;

    fn handle_request(&mut self, request: EstimateRequest, host: &impl Host<EstimateReply>) {
        match (request, &mut self.estimator) {
            (EstimateRequest::Start(population, settings), _) => {
                self.estimator = match estimate::Estimator::new(population.0, &settings) {
                    Ok(estimator) => Some(estimator),
                    Err(error) => {
                        host.send_reply(Err(error));
                        None
                    }
                };
            }
            (EstimateRequest::SetEffort(effort), Some(estimator)) => estimator.set_effort(effort),
            (EstimateRequest::ComputeDetails(target_log10), Some(estimator)) => {
                estimator.request_curve();
                if let Some(target_log10) = target_log10 {
                    estimator.request_advice(target_log10);
                }
            }
            (_, None) => {}
        }
        self.has_pending_work = true;
        if let Some(estimator) = &self.estimator {
            send_report(estimator, host);
        }
    }

    fn work(&mut self, host: &impl Host<EstimateReply>) -> NextWork {
        let Some(estimator) = &mut self.estimator else { return NextWork::OnRequest };
        if !self.has_pending_work {
            return NextWork::OnRequest;
        }
        let was_settled = estimator.is_settled();
        self.has_pending_work = !estimator.advance(WORK_PER_SLICE);
        if !self.has_pending_work
            || estimator.is_settled() != was_settled
            || self.report_throttle.is_due(host)
        {
            self.report_throttle.run(host, REPORT_LIMITS, || send_report(estimator, host));
        }
        NextWork::Now
    }
}

fn send_report(estimator: &estimate::Estimator, host: &impl Host<EstimateReply>) {
    host.send_reply(Ok(Box::new(estimator.report())));
}
