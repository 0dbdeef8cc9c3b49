//! The messages between the Check view and its worker. Replies are ready to be displayed.

use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use crate::protocol::Variable;
use crate::scenario::{CheckSetup, Scenario};
use crate::simulation::Start;

/// What a worker does after it has replied with the plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum CheckAction {
    /// Nothing.
    Plan,
    /// It checks the scenario if that is quick, or the reduced instance if the scenario is too large.
    RunIfQuick,
    /// It checks the scenario, unless that is too large.
    Run,
    /// It checks the scenario, which is a reduced instance, and sends no plan unless that is refused too.
    RunReduced,
    /// It sends the model in the PRISM language as a file, in place of the plan.
    ExportPrism,
}

/// What the page asks of the worker. A check cannot be interrupted: the page cancels it by terminating the worker.
#[derive(Debug, Serialize, Deserialize)]
pub struct CheckRequest {
    /// The scenario.
    pub scenario: Scenario,
    /// The options.
    pub setup: CheckSetup,
    /// What to do with them.
    pub action: CheckAction,
}

/// A message to the page. A request gets any plans and progress, and then exactly one of the other three.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub enum CheckReply {
    /// The size of the check, or its refusal.
    Planned(CheckPlan),
    /// The check is running.
    Progress(CheckProgress),
    /// Nothing more is run for this request.
    Idle,
    /// The check has ended with this result.
    Finished(Box<CheckOutcome>),
    /// The request is invalid, for this reason.
    Failed(String),
}

/// What is known before a check starts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum CheckPlan {
    /// It is within the limits. The text gives its size, time and memory.
    Accepted(String),
    /// It is beyond the limits.
    Refused {
        /// The limit that it exceeds.
        reason: String,
        /// A smaller instance that is within them, if there is one.
        offer: Option<Box<ReducedInstance>>,
    },
}

/// A smaller scenario that is offered in place of one that is too large.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReducedInstance {
    /// What differs from the scenario, as in `graph = ring:4, tmax = 8`.
    pub changes: String,
    /// The sentence with its size, time and memory.
    pub size: String,
    /// The link that makes it the page's scenario, and checks it.
    pub fragment: String,
    /// The smaller scenario.
    pub scenario: Scenario,
    /// The options of its check.
    pub setup: CheckSetup,
}

impl ReducedInstance {
    /// Returns the request that checks it.
    pub fn to_request(&self) -> CheckRequest {
        CheckRequest { scenario: self.scenario.clone(), setup: self.setup, action: CheckAction::RunReduced }
    }
}

/// How far a check has come.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CheckProgress {
    /// From 0 to 1, if the total is known.
    pub fraction: Option<f64>,
    /// What it is doing.
    pub activity: String,
}

/// The answer of a check.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum OutcomeKind {
    /// Every covered configuration converges with probability 1.
    Converges,
    /// It is proved that one does not, or has a runtime error.
    Fails,
    /// A search has found a start, and measured its convergence time.
    Measured,
    /// A search has found a start from which no trial converged, without a proof.
    Stuck,
}

/// What a [`Quantity`] measures. Its name is the `data-testid` of its readout.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum QuantityKind {
    /// The longest expected convergence time, which is the paper's α.
    WorstConvergence,
    /// The shortest expected holding time from a safe configuration, which is the paper's β.
    LeastHolding,
    /// The longest expected time until a term that cannot end.
    WorstStabilization,
    /// The expected convergence time of the scenario's start.
    StartConvergence,
    /// The expected holding time of the scenario's start.
    StartHolding,
    /// The expected stabilization time of the scenario's start.
    StartStabilization,
    /// The mean convergence time of the slowest start that a search has found.
    WorstMean,
}

/// One figure of a result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Quantity {
    /// What it measures.
    pub kind: QuantityKind,
    /// The unrounded number of steps, or `infinite`.
    pub exact: String,
    /// The value as it is displayed.
    pub text: String,
    /// What the value means or assumes.
    pub note: String,
}

/// The result of a check or a search.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CheckOutcome {
    /// The answer.
    pub kind: OutcomeKind,
    /// The answer as a sentence.
    pub headline: String,
    /// The graph and the parameters that the answer is about.
    pub instance: String,
    /// Whether that is a reduced instance, and not the page's scenario.
    pub is_reduced: bool,
    /// The figures.
    pub quantities: Vec<Quantity>,
    /// The counterexample or the worst start.
    pub witness: Option<Witness>,
    /// The link to the safe configuration with the least holding time.
    pub weakest_safe_fragment: Option<String>,
}

/// A configuration that a result exhibits.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Witness {
    /// What it is, such as `Counterexample`.
    pub title: String,
    /// Why it never converges, or what else must be said about it.
    pub sentences: Vec<String>,
    /// The protocol's variables.
    pub variables: Vec<Variable>,
    /// Its agents, grouped by their states.
    pub rows: Vec<StateRow>,
    /// Its drawing, unless the graph is too large.
    pub drawing: Option<WitnessDrawing>,
    /// How the Watch view gets it.
    pub target: WatchTarget,
}

/// Agents with the same state.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StateRow {
    /// Their identifiers or their number.
    pub agents: String,
    /// The formatted value of each variable. It is empty for a last row with all the remaining states.
    pub values: Vec<String>,
    /// Whether they keep the configuration from converging.
    pub is_blocking: bool,
}

/// A configuration as an SVG document in each palette.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WitnessDrawing {
    /// In the light palette.
    pub light_svg: String,
    /// In the dark palette.
    pub dark_svg: String,
}

/// How a configuration is opened in the Watch view.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum WatchTarget {
    /// By the link with this fragment.
    Fragment(String),
    /// As this start of the page's own scenario, since its link would be too long.
    Start(Start),
}
