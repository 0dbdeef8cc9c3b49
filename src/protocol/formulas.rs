//! Evaluates the `parameter` declarations of a program for one graph.

use super::graph_metrics::GraphMetrics;
use super::parameters::{Parameter, ParameterError, ParameterOverrides, Parameters};
use crate::language::ast::{BUILT_IN_CONSTANTS, Formula};
use crate::language::{Interpreter, Program, RealEvaluator, Semantics};
use crate::limits::MAX_COUNT;

impl Parameters {
    /// Returns the values that `ExprKind::Constant` indexes: the built-in constants, then the declared parameters.
    pub fn to_constants(&self, metrics: &GraphMetrics) -> Vec<i128> {
        let [n_bound, degree_bound, declared @ ..] = self.as_slice() else {
            unreachable!("parameters begin with N and Δ")
        };
        let n = i128::from(metrics.node_count);
        let m = i128::from(metrics.arc_count);
        let is_complete = m == n * (n - 1);
        let built_in: [i128; BUILT_IN_CONSTANTS.len()] = [
            n_bound.value as i128,
            degree_bound.value as i128,
            n,
            m,
            metrics.max_degree.into(),
            metrics.is_directed.into(),
            is_complete.into(),
        ];
        built_in.into_iter().chain(declared.iter().map(|parameter| parameter.value as i128)).collect()
    }
}

impl Program {
    /// Resolves N, Δ and the declared parameters in order, so that an override affects the formulas after it.
    pub(super) fn resolve_parameters(
        &self,
        overrides: &ParameterOverrides,
        metrics: &GraphMetrics,
    ) -> Result<Parameters, ParameterError> {
        let mut parameters = Parameters::resolve_graph_bounds(overrides, metrics);
        let mut constants = parameters.to_constants(metrics);
        for formula in &self.parameters {
            let default_value = evaluate_parameter(formula, &constants, metrics);
            let value = overrides.get(&formula.name).map_or_else(|| default_value.clone(), Ok)?;
            parameters.push(Parameter {
                name: formula.name.clone().into(),
                value,
                formula: self.typeset(&formula.expr).into(),
                default_value: default_value.ok(),
            });
            constants.push(value as i128);
        }
        Ok(parameters)
    }
}

/// Evaluates a parameter's `formula`, whose value must be from 0 to [`MAX_COUNT`].
fn evaluate_parameter(
    formula: &Formula,
    constants: &[i128],
    metrics: &GraphMetrics,
) -> Result<u128, ParameterError> {
    let Formula { name, text, expr } = formula;
    let is_too_large = || {
        let evaluator = RealEvaluator { constants, diameter: metrics.diameter_bounds };
        evaluator.evaluate(expr).is_some_and(|bounds| bounds.lower >= MAX_COUNT as f64)
    };
    let error = match Interpreter::from_constants(constants).evaluate(expr) {
        Ok(value) if value < 0 => {
            expr.location.to_diagnostic(format!("the value is {value}, but a parameter cannot be negative"))
        }
        Ok(value) if value as u128 <= MAX_COUNT => return Ok(value as u128),
        Err(error) if !is_too_large() => error,
        _ => expr.location.to_diagnostic(format!("`{text}` is above the limit of 10^36")),
    };
    Err(ParameterError::InvalidFormula { name: name.clone(), error })
}
