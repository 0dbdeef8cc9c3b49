//! Words the results of exact checks for the Check view.

use super::message::{CheckAction, CheckOutcome, CheckRequest, OutcomeKind, Quantity, QuantityKind};
use super::witness::{WitnessSource, format_watch_fragment};
use crate::checker::{CheckReport, Counterexample, GraphsReport, ProtocolFailure, Time};
use crate::language::Specification;
use crate::number_format::{format_compact, format_count};
use crate::protocol::GraphMetrics;
use crate::scenario::{GraphSource, Scenario, ScenarioError, Settings};

/// The significant digits of a time in `data-value`.
const EXACT_DIGIT_COUNT: usize = 10;

impl CheckOutcome {
    /// Creates an outcome about the graph and the parameters of `source`, with it as the witness and no quantities.
    pub(super) fn from_witness(
        kind: OutcomeKind,
        headline: String,
        source: WitnessSource,
    ) -> Result<Self, ScenarioError> {
        Ok(Self {
            kind,
            headline,
            instance: describe_instance(source.scenario)?,
            is_reduced: source.request.action == CheckAction::RunReduced,
            quantities: Vec::new(),
            witness: Some(source.into_witness()?),
            weakest_safe_fragment: None,
        })
    }
}

/// Returns the outcome of the check of one scenario.
pub(super) fn create_report_outcome(
    report: &CheckReport,
    request: &CheckRequest,
) -> Result<CheckOutcome, ScenarioError> {
    let mut source = WitnessSource::new(report.witness_title(), &report.witness, request);
    let kind = match &report.counterexample {
        Some(counterexample) => {
            add_explanation(&mut source, counterexample);
            OutcomeKind::Fails
        }
        None => {
            let time = report.worst_convergence.describe();
            let others = if report.start.is_some() { "Nothing that the start reaches" } else { "No start" };
            source.sentences =
                vec![format!("From here it takes {time} on average to become safe. {others} takes longer.")];
            OutcomeKind::Converges
        }
    };
    Ok(CheckOutcome {
        quantities: list_quantities(report),
        weakest_safe_fragment: report.weakest_safe.as_ref().map(format_watch_fragment),
        ..CheckOutcome::from_witness(kind, report.describe_convergence(), source)?
    })
}

/// Returns the outcome of the check of every small graph.
pub(super) fn create_graphs_outcome(
    report: &GraphsReport,
    request: &CheckRequest,
) -> Result<CheckOutcome, ScenarioError> {
    let Some((scenario, counterexample)) = &report.counterexample else {
        return Ok(CheckOutcome {
            kind: OutcomeKind::Converges,
            headline: report.describe_convergence(),
            instance: describe_overrides(&request.scenario.settings),
            is_reduced: request.action == CheckAction::RunReduced,
            quantities: Vec::new(),
            witness: None,
            weakest_safe_fragment: None,
        });
    };
    let mut source = WitnessSource::new("Smallest counterexample", scenario, request);
    add_explanation(&mut source, counterexample);
    CheckOutcome::from_witness(OutcomeKind::Fails, report.describe_convergence(), source)
}

/// Returns the outcome of a check that has found a runtime error.
pub(super) fn create_failure_outcome(
    failure: &ProtocolFailure,
    request: &CheckRequest,
) -> Result<CheckOutcome, ScenarioError> {
    let mut source = WitnessSource::new("Before the error", &failure.scenario, request);
    source.blocking_agents = &failure.arc;
    source.sentences = vec![failure.message.clone()];
    CheckOutcome::from_witness(OutcomeKind::Fails, "The protocol has a runtime error.".to_owned(), source)
}

fn add_explanation<'a>(source: &mut WitnessSource<'a>, counterexample: &'a Counterexample) {
    source.blocking_agents = &counterexample.blocking_agents;
    source.sentences.clone_from(&counterexample.sentences);
}

fn list_quantities(report: &CheckReport) -> Vec<Quantity> {
    let convergence_note = if report.converges() {
        "Expected, from the worst start until it is safe."
    } else {
        "Some start never becomes safe."
    };
    let is_election = report.specification == Specification::Election;
    let holding_note = match report.least_holding {
        Time::Infinite if is_election => "Once it is safe, the leader is never lost.",
        Time::Infinite => "Once it is safe, the specification holds for ever.",
        Time::Finite(_) => "Expected, from the worst safe start.",
    };
    let stabilization_note = if report.stabilizes() && is_election {
        "It truly stabilizes: one agent comes to lead for ever."
    } else if report.stabilizes() {
        "It truly stabilizes: the specification comes to hold for ever."
    } else if report.converges() {
        "It stabilizes loosely, but not truly."
    } else {
        "It does not stabilize."
    };
    let least_holding = match report.weakest_safe {
        Some(_) => create_quantity(QuantityKind::LeastHolding, report.least_holding, holding_note),
        None => create_undefined_quantity(QuantityKind::LeastHolding, "No configuration is safe."),
    };
    let mut quantities = vec![
        create_quantity(QuantityKind::WorstConvergence, report.worst_convergence, convergence_note),
        least_holding,
        create_quantity(QuantityKind::WorstStabilization, report.worst_stabilization, stabilization_note),
    ];
    if let Some(start) = report.start {
        for quantity in &mut quantities {
            quantity.note = "Over what the start reaches.".to_owned();
        }
        let holding = match start.holding {
            Some(time) => create_quantity(QuantityKind::StartHolding, time, ""),
            None => create_undefined_quantity(QuantityKind::StartHolding, "It may never be safe."),
        };
        let start_quantities = [
            create_quantity(QuantityKind::StartConvergence, start.convergence, ""),
            holding,
            create_quantity(QuantityKind::StartStabilization, start.stabilization, ""),
        ];
        quantities.splice(..0, start_quantities);
    }
    quantities
}

fn create_quantity(kind: QuantityKind, time: Time, note: &str) -> Quantity {
    let exact = match time {
        Time::Finite(steps) if steps.to_f64().is_finite() => steps.to_f64().to_string(),
        Time::Finite(steps) => steps.format_exponential(EXACT_DIGIT_COUNT),
        Time::Infinite => "infinite".to_owned(),
    };
    Quantity { kind, exact, text: time.describe(), note: note.to_owned() }
}

fn create_undefined_quantity(kind: QuantityKind, note: &str) -> Quantity {
    Quantity { kind, exact: String::new(), text: "undefined".to_owned(), note: note.to_owned() }
}

/// Returns the graph and the declared parameters of `scenario`, as in `on ring:4, with tmax = 8.`
fn describe_instance(scenario: &Scenario) -> Result<String, ScenarioError> {
    let population = scenario.graph.build_connected()?;
    let graph = &population.graph;
    let agents = format_count(graph.node_count(), "agent");
    let graph_name = match &scenario.graph {
        GraphSource::Generated(generator) => generator.to_string(),
        GraphSource::Explicit(_) if graph.is_directed() => {
            format!("a directed graph of {agents} and {}", format_count(graph.arc_count(), "arc"))
        }
        GraphSource::Explicit(_) => {
            format!("a graph of {agents} and {}", format_count(graph.edge_count(), "edge"))
        }
    };
    let parameters = scenario.settings.resolve_parameters(&GraphMetrics::from_graph(graph))?;
    let assignments = format_parameters(&scenario.settings, &|name| Some(parameters.find(name)?.value));
    Ok(if assignments.is_empty() {
        format!("on {graph_name}.")
    } else {
        format!("on {graph_name}, with {assignments}.")
    })
}

/// Returns the parameters that `settings` sets for every graph.
fn describe_overrides(settings: &Settings) -> String {
    let assignments = format_parameters(settings, &|name| settings.parameter_overrides.get(name));
    if assignments.is_empty() {
        "with each graph's default parameters.".to_owned()
    } else {
        format!("with {assignments}, and otherwise each graph's default parameters.")
    }
}

/// Formats each parameter that is declared or set, and for which `find_value` has a value, as `name = value, …`.
fn format_parameters(settings: &Settings, find_value: &dyn Fn(&str) -> Option<u128>) -> String {
    let declared = &settings.protocol.definition().program.parameters;
    let mut assignments = Vec::new();
    for name in settings.protocol.list_used_parameters() {
        let is_declared = declared.iter().any(|parameter| parameter.name == name);
        if (is_declared || settings.parameter_overrides.get(name).is_some())
            && let Some(value) = find_value(name)
        {
            assignments.push(format!("{name} = {}", format_compact(value)));
        }
    }
    assignments.join(", ")
}
