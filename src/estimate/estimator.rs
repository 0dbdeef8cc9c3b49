//! The entry point: an estimate that is computed one budget of work at a time.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::rc::Rc;
use std::sync::Arc;

use super::advice::advise_tmax;
use super::curve::{bound_curve, estimate_curve, simulate_points};
use super::input::EstimateInput;
use super::leaders::{LeaderCandidates, find_worst_leader};
use super::model::{HoldingModel, Precision, bound_holding_time};
use super::report::{HoldingTime, Report};
use crate::graph::Population;
use crate::scenario::{ScenarioError, Settings};
use crate::work::{Task, WorkMeter};

/// The largest argument of [`Estimator::set_effort`].
pub const MAX_EFFORT: u32 = 5;

/// The parts of a report, in the order in which they are computed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    Holding,
    WorstLeader,
    Advice,
    Curve,
}

/// Estimates the expected holding time of a protocol from the `safe` start.
///
/// Each part of the report is a function of the scenario, its seed and that part's own options. It does not depend on
/// the budgets, or on which other parts are requested.
///
/// ```
/// use tenure::estimate::Estimator;
/// use tenure::scenario::Link;
///
/// let link = Link::parse("graph=path:3&tmax=40");
/// let population = link.graph.unwrap().into_population().unwrap();
/// let mut estimator = Estimator::new(population.into(), &link.settings).unwrap();
/// while !estimator.advance(1_000_000) {}
/// // The exact value is 2⁴¹ − 2 steps.
/// assert!((estimator.report().holding.log10().unwrap() - 12.34).abs() < 0.15);
/// ```
pub struct Estimator {
    input: Rc<EstimateInput>,
    /// The tasks write their results here.
    report: Rc<RefCell<Report>>,
    /// The unfinished ones.
    tasks: BTreeMap<Stage, Task>,
}

impl Estimator {
    /// Proves the bounds, which takes O(m log m) and some 10⁷ operations. The start and the events play no part.
    ///
    /// # Errors
    ///
    /// If the scenario is invalid, or the analysis cannot prove that its protocol holds a leader by the timer rule.
    pub fn new(population: Arc<Population>, settings: &Settings) -> Result<Self, ScenarioError> {
        let input = EstimateInput::new(population, settings)?;
        let report = Report {
            leader: input.default_leader.graph.leader,
            holding: bound_holding_time(&input.default_leader, input.parameters),
            coverage: input.model.coverage.clone(),
            timer_parameter: input.timer_parameter.clone(),
            is_settled: false,
            is_done: false,
            failure_site: None,
            worst_leader: None,
            paper_tmax: input.paper_tmax,
            curve: Vec::new(),
            simulated_points: Vec::new(),
            advice: None,
        };
        let mut estimator =
            Self { input: Rc::new(input), report: Rc::new(RefCell::new(report)), tasks: BTreeMap::new() };
        estimator.set_effort(0);
        Ok(estimator)
    }

    /// Starts the estimate again. Each level of `effort` aims at half the interval, with up to four times the work.
    pub fn set_effort(&mut self, effort: u32) {
        let effort = effort.min(MAX_EFFORT);
        self.start_task(Stage::Holding, async move |input, report, meter| {
            estimate_holding(input, report, effort, meter).await
        });
        if self.input.is_anonymous() {
            self.start_task(Stage::WorstLeader, async move |input, report, meter| {
                let candidates = LeaderCandidates::new(input, meter).await;
                let holding = report.borrow().holding;
                let worst =
                    find_worst_leader(input, &candidates, input.parameters, holding, effort, meter).await;
                report.borrow_mut().worst_leader = Some(worst);
            });
        }
    }

    /// Requests the holding time for other values of tmax too.
    pub fn request_curve(&mut self) {
        if !self.report.borrow().curve.is_empty() || self.input.timer_parameter.is_none() {
            return;
        }
        self.report.borrow_mut().curve = bound_curve(&self.input);
        self.start_task(Stage::Curve, async |input, report, meter| {
            let curve = report.borrow().curve.clone();
            estimate_curve(input, &curve, meter, |index, point| report.borrow_mut().curve[index] = point)
                .await;
            let curve = report.borrow().curve.clone();
            simulate_points(input, &curve, meter, |point| report.borrow_mut().simulated_points.push(point))
                .await;
        });
    }

    /// Requests the smallest tmax that holds for 10^`target_log10` steps, in place of any earlier such request.
    /// It has no effect unless [`Report::can_advise`].
    pub fn request_advice(&mut self, target_log10: f64) {
        if !self.report.borrow().can_advise() {
            return;
        }
        self.report.borrow_mut().advice = None;
        self.start_task(Stage::Advice, async move |input, report, meter| {
            advise_tmax(input, target_log10, meter, |advice| {
                report.borrow_mut().advice = Some(advice.clone())
            })
            .await;
        });
    }

    fn start_task(
        &mut self,
        stage: Stage,
        body: impl AsyncFnOnce(&EstimateInput, &RefCell<Report>, &WorkMeter) + 'static,
    ) {
        let input = self.input.clone();
        let report = self.report.clone();
        self.tasks.insert(stage, Task::new(async move |meter| body(&input, &report, &meter).await));
    }

    /// Works for about `budget` simulated steps, or until one part of the report is final. Returns whether all are.
    pub fn advance(&mut self, budget: u64) -> bool {
        if let Some(mut entry) = self.tasks.first_entry()
            && entry.get_mut().advance(budget)
        {
            entry.remove();
        }
        self.tasks.is_empty()
    }

    /// Returns whether the holding time at the scenario's tmax is final.
    pub fn is_settled(&self) -> bool {
        !self.tasks.contains_key(&Stage::Holding)
    }

    /// Returns the results so far.
    pub fn report(&self) -> Report {
        let mut report = self.report.borrow().clone();
        report.is_settled = self.is_settled();
        report.is_done = self.tasks.is_empty();
        if let Some(point) = report.curve.iter_mut().find(|point| point.tmax == report.holding.tmax) {
            *point = report.holding;
        }
        report.restrict_to_coverage();
        report
    }
}

/// Estimates the holding time at the scenario's tmax, and writes each narrower interval into `report`.
async fn estimate_holding(input: &EstimateInput, report: &RefCell<Report>, effort: u32, meter: &WorkMeter) {
    let parameters = input.parameters;
    let get_width = |holding: &HoldingTime| {
        holding.interval().map_or(f64::INFINITY, |interval| interval.upper - interval.lower)
    };
    let mut model =
        HoldingModel::new(input, &input.default_leader, parameters.tmax, Precision::Full, meter).await;
    let publish_progress = |model: &HoldingModel| {
        let holding = model.report_holding_time(parameters);
        let mut report = report.borrow_mut();
        if get_width(&holding) < get_width(&report.holding) {
            report.holding = holding;
        }
        ControlFlow::Continue(())
    };
    model.refine(parameters, effort, publish_progress).await;
    let mut report = report.borrow_mut();
    report.holding = model.report_holding_time(parameters);
    report.failure_site = model.find_failure_site(parameters);
}
