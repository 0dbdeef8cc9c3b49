//! The asymptotic bounds that a protocol declares. Their constants are unknown, so they give a growth rate and no value.

use serde::{Deserialize, Serialize};

use super::graph_metrics::GraphMetrics;
use super::kind::ProtocolKind;
use super::parameters::Parameters;
use crate::language::RealEvaluator;
use crate::language::ast::Formula;

/// An asymptotic bound, evaluated with the constant 1. Experiment records store it under the serialized field names.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TheoremBound {
    /// The bound as the paper writes it, such as `O(m/p)`.
    pub formula: String,
    /// The natural logarithm of the expression inside the O or Ω.
    #[serde(rename = "log")]
    pub log_value: f64,
}

/// The bounds of one theorem. Each is `None` if it is not declared, or has no value.
#[derive(Clone, Debug, PartialEq)]
pub struct TheoremBounds {
    /// The upper bound on the expected convergence time.
    pub convergence: Option<TheoremBound>,
    /// The lower bound on the expected holding time.
    pub holding: Option<TheoremBound>,
}

impl ProtocolKind {
    /// Returns whether its source declares a `bound`.
    pub fn has_theorem(&self) -> bool {
        let program = &self.definition().program;
        program.convergence_bound.is_some() || program.holding_bound.is_some()
    }

    /// Evaluates its `bound` declarations.
    pub fn compute_theorem_bounds(&self, parameters: &Parameters, metrics: &GraphMetrics) -> TheoremBounds {
        let evaluator =
            RealEvaluator { constants: &parameters.to_constants(metrics), diameter: metrics.diameter_bounds };
        let evaluate = |declaration: &Option<Formula>| {
            let Formula { name, expr, .. } = declaration.as_ref()?;
            let log_value = evaluator.evaluate_log(expr)?;
            log_value.is_finite().then(|| TheoremBound { formula: name.clone(), log_value })
        };
        let program = &self.definition().program;
        TheoremBounds {
            convergence: evaluate(&program.convergence_bound),
            holding: evaluate(&program.holding_bound),
        }
    }
}
