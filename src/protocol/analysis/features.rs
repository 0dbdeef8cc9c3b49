//! What the analysis permits for a protocol, in the terms that the page and the command line show.

use std::sync::Arc;

use super::quiet_prover::QuietProver;
use super::reference::prove_reference_quiet;
use super::term_model::{EstimateCoverage, TermModel};
use super::timer::Timer;
use crate::language::ast::{BUILT_IN_CONSTANTS, Domain, ExprKind};
use crate::language::{Diagnostic, Program, SourceLocation};
use crate::protocol::bound_program::BoundProgram;
use crate::protocol::definition::ProtocolDefinition;
use crate::protocol::graph_metrics::GraphMetrics;
use crate::protocol::identifiers::Identifiers;
use crate::protocol::parameters::ParameterOverrides;
use crate::statistics::Bounds;

/// The graph on which a protocol is analysed by itself: `ring:12`.
const REFERENCE_METRICS: GraphMetrics = GraphMetrics {
    node_count: 12,
    arc_count: 24,
    max_degree: 4,
    is_directed: false,
    diameter_bounds: Bounds { lower: 6, upper: 6 },
};

/// The variable of a protocol that follows the timer rule.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TimerDescription {
    /// The variable's name.
    pub variable: String,
    /// The parameter that bounds it, which plays the part of tmax.
    pub parameter: Option<String>,
    /// The value at which the rule ends.
    pub timeout_value: i128,
    /// What can happen at that value.
    pub timeout: Option<Diagnostic>,
}

/// What the analysis proves of a protocol under one leader, on `ring:12` with the default parameters. Each error is the
/// line that prevents a feature. A run makes its own proofs, for its own graph, parameters and configuration.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ProtocolFeatures {
    /// The timer, which permits the timer loop, skipping, seeking a timeout, and forecasts.
    pub timer: Result<TimerDescription, Diagnostic>,
    /// What the estimate of the holding time covers.
    pub estimate: Result<EstimateCoverage, Diagnostic>,
    /// Whether a coin assigns the variable that is shown as a virus.
    pub releases_viruses: bool,
}

impl ProtocolFeatures {
    /// Analyses `definition`, which takes about a millisecond.
    pub(in crate::protocol) fn new(definition: &Arc<ProtocolDefinition>) -> Self {
        Self::try_new(definition).unwrap_or_else(|error| Self {
            timer: Err(error.clone()),
            estimate: Err(error),
            releases_viruses: false,
        })
    }

    fn try_new(definition: &Arc<ProtocolDefinition>) -> Result<Self, Diagnostic> {
        let program = &definition.program;
        let parameters = program
            .resolve_parameters(&ParameterOverrides::default(), &REFERENCE_METRICS)
            .map_err(|error| SourceLocation::START.to_diagnostic(error.to_string()))?;
        let agent_ids: Vec<i64> = (0..REFERENCE_METRICS.node_count.into()).collect();
        let ids = Identifiers::new(agent_ids.clone());
        let bound = BoundProgram::from_parameters(definition, &parameters, &REFERENCE_METRICS, &ids)?;
        let timer =
            prove_reference_quiet(&bound, &ids, &QuietProver::default()).map(|proof| TimerDescription {
                variable: program.variables[proof.timer.variable].name.clone(),
                parameter: program.find_timer_parameter(proof.timer).map(str::to_owned),
                timeout_value: proof.timer.orient(proof.timeout_level),
                timeout: proof.timeout.clone(),
            });
        Ok(Self {
            timer,
            estimate: TermModel::new(&bound, agent_ids, &ids, REFERENCE_METRICS.is_directed)
                .map(|model| model.coverage),
            releases_viruses: bound.releasing_coins != [0; 2],
        })
    }

    /// The name of the parameter that plays the part of tmax, if there is one.
    pub fn timer_parameter(&self) -> Option<&str> {
        self.timer.as_ref().ok()?.parameter.as_deref()
    }
}

impl Program {
    /// Returns the last declared parameter that the range of `timer` refers to.
    pub(crate) fn find_timer_parameter(&self, timer: Timer) -> Option<&str> {
        let Domain::Range { min, max } = &self.variables[timer.variable].domain else { return None };
        let is_used = |parameter_index: usize| {
            let is_parameter = |kind: &ExprKind| matches!(kind, &ExprKind::Constant(index) if index == BUILT_IN_CONSTANTS.len() + parameter_index);
            min.contains(&is_parameter) || max.contains(&is_parameter)
        };
        (0..self.parameters.len())
            .rfind(|&index| is_used(index))
            .map(|index| self.parameters[index].name.as_str())
    }
}
