//! A program bound to one scenario: its constants, variable ranges and probabilities all have values.

use std::sync::Arc;

use super::conditions::WatchedCondition;
use super::definition::ProtocolDefinition;
use super::graph_metrics::GraphMetrics;
use super::identifiers::Identifiers;
use super::parameters::Parameters;
use super::probability::Probability;
use super::specialization::{specialize_expression, specialize_statements};
use super::variable::{Variable, VariableKind};
use crate::language::arithmetic::{DIVISION_BY_ZERO, Width};
use crate::language::ast::{
    Aggregate, BinaryOp, Domain, Expr, ExprKind, Fraction, Guard, Statement, Statistic, VariableDeclaration,
    list_branches, list_expressions, list_targets,
};
use crate::language::{Diagnostic, IdRange, Interpreter, Interval, Program, Semantics, Specification};
use crate::limits::MAX_COUNT;

/// The values that a variable may have.
const VARIABLE_LIMITS: Interval = Interval { min: -(MAX_COUNT as i128), max: MAX_COUNT as i128 };

/// The input of the interpreter, the compiler and the static analysis. Its syntax trees are specialized to its constants.
#[derive(Clone, Debug)]
pub(crate) struct BoundProgram {
    pub definition: Arc<ProtocolDefinition>,
    /// The built-in constants, followed by the declared parameters.
    pub constants: Vec<i128>,
    /// The smallest and the largest identifier, before any crash.
    pub id_range: IdRange,
    pub node_count: u32,
    /// The declared variables.
    pub variables: Vec<Variable>,
    /// The range of each variable.
    pub ranges: Vec<Interval>,
    /// The narrowest width that holds every variable.
    pub width: Width,
    /// The success probability of each coin. It is 0 for a coin that cannot be reached.
    pub coins: Vec<Probability>,
    /// For x and for y, the mask of the coins whose branches assign that agent's virus variable.
    pub releasing_coins: [u32; 2],
    /// Whether the interaction or the leader condition reads an identifier.
    pub reads_identifiers: bool,
    pub interaction: Vec<Statement>,
    pub leader_condition: Expr,
    pub specification: Specification,
    /// What holds throughout a term, if `specification` is a condition.
    pub correct_condition: Option<Expr>,
    pub safe_condition: Option<Expr>,
    /// The mask of the predicates among `watched_conditions`.
    pub watched_predicates: u32,
    /// The conditions that an engine evaluates after every step.
    pub watched_conditions: Vec<WatchedCondition>,
    /// The aggregates of the conditions above, which refer to them by their index in this list.
    pub aggregates: Vec<Aggregate>,
}

impl BoundProgram {
    /// Evaluates the ranges and probabilities of `definition`. Fails at the first that is invalid, or if a
    /// condition could have no value. No predicate is watched.
    pub fn new(
        definition: Arc<ProtocolDefinition>,
        constants: Vec<i128>,
        id_range: IdRange,
        node_count: u32,
    ) -> Result<Self, Diagnostic> {
        let program = &definition.program;
        let interpreter = &mut Interpreter { id_range, ..Interpreter::from_constants(&constants) };
        let variables = program.variables.iter().map(|declaration| bind_variable(declaration, interpreter));
        let variables: Vec<Variable> = variables.collect::<Result<_, _>>()?;
        let probabilities = program.coins.iter().map(|fraction| bind_probability(fraction, interpreter));
        let probabilities: Vec<Probability> = probabilities.collect::<Result<_, _>>()?;
        let ranges: Vec<Interval> = variables.iter().map(|variable| variable.kind.range().into()).collect();
        let is_narrow = ranges.iter().all(|range| range.is_within(Interval::I64));

        let interaction = specialize_statements(&program.interaction, &constants);
        let mut coins = vec![Probability::ZERO; probabilities.len()];
        let mut releasing_coins = [0; 2];
        for branch in list_branches(&interaction) {
            let Guard::Coin(index) = branch.guard else { continue };
            coins[index] = probabilities[index];
            for target in list_targets(&branch.body) {
                releasing_coins[target.agent] |=
                    u32::from(program.display.virus == Some(target.variable)) << index;
            }
        }

        let mut bound = Self {
            width: if is_narrow { Width::Narrow } else { Width::Wide },
            leader_condition: specialize_expression(&program.leader_condition, &constants),
            specification: program.specification(),
            correct_condition: None,
            safe_condition: None,
            watched_predicates: 0,
            watched_conditions: Vec::new(),
            aggregates: Vec::new(),
            reads_identifiers: program.reads_identifiers(),
            definition,
            constants,
            id_range,
            node_count,
            variables,
            ranges,
            coins,
            releasing_coins,
            interaction,
        };
        bound.check_conditions_are_total()?;
        bound.bind_conditions(0);
        Ok(bound)
    }

    /// Binds `definition` to `parameters`, on a graph with `metrics` whose agents have `ids`. It fails as [`Self::new`] does.
    pub fn from_parameters(
        definition: &Arc<ProtocolDefinition>,
        parameters: &Parameters,
        metrics: &GraphMetrics,
        ids: &Identifiers,
    ) -> Result<Self, Diagnostic> {
        Self::new(definition.clone(), parameters.to_constants(metrics), ids.range(), metrics.node_count)
    }

    /// Returns whether the interaction reads Ω?.
    pub fn reads_oracle(&self) -> bool {
        let is_oracle = |kind: &ExprKind| matches!(kind, ExprKind::Oracle);
        list_expressions(&self.interaction).iter().any(|expr| expr.contains(&is_oracle))
    }

    /// The syntax tree before specialization, with the declarations.
    pub fn program(&self) -> &Program {
        &self.definition.program
    }

    /// Returns an interpreter on `values`, which are those of one agent, or of x and then y. `id_range` is that of the
    /// surviving agents.
    #[inline]
    pub fn create_interpreter<'a>(&'a self, id_range: IdRange, values: &'a mut [i128]) -> Interpreter<'a> {
        Interpreter {
            width: self.width,
            constants: &self.constants,
            declarations: &self.program().variables,
            ranges: &self.ranges,
            id_range,
            values,
            ..Interpreter::default()
        }
    }

    /// Returns whether the agent with `id` and `values` meets `condition`: the leader condition, or that of an aggregate.
    pub fn test_agent(&self, condition: &Expr, id_range: IdRange, id: i64, values: &mut [i128]) -> bool {
        let mut interpreter = Interpreter { ids: [id; 2], ..self.create_interpreter(id_range, values) };
        interpreter.evaluate_condition(condition).expect("the condition has a value in every state")
    }

    /// Returns the value of `operand`, of an aggregate or a statistic, at the agent with `id` and `values`. `ids` are
    /// those of the surviving agents.
    pub fn evaluate_operand(&self, operand: &Expr, ids: &Identifiers, id: i64, values: &mut [i128]) -> i128 {
        let is_true_id = &|id| ids.contains(id);
        let mut interpreter = Interpreter {
            ids: [id; 2],
            is_true_id: Some(is_true_id),
            ..self.create_interpreter(ids.range(), values)
        };
        interpreter.evaluate(operand).expect("the operand has a value in every state")
    }

    /// Returns whether `condition`, on the whole population, holds for these values of its `aggregates`.
    pub fn test_population(
        &self,
        condition: &Expr,
        id_range: IdRange,
        survivor_count: i64,
        aggregates: &[i64],
    ) -> bool {
        let mut interpreter =
            Interpreter { aggregates, survivor_count, ..self.create_interpreter(id_range, &mut []) };
        interpreter.evaluate_condition(condition).expect("the condition has a value in every state")
    }

    /// Returns whether the safe condition holds for these values of the `aggregates`. It does if there is none.
    pub fn test_safe_condition(&self, id_range: IdRange, survivor_count: i64, aggregates: &[i64]) -> bool {
        let test = |condition| self.test_population(condition, id_range, survivor_count, aggregates);
        self.safe_condition.as_ref().is_none_or(test)
    }

    /// Formats one agent's `values` as `name = value, …`.
    pub fn format_state(&self, values: &[i128]) -> String {
        Variable::format_state(&self.variables, values)
    }

    /// These conditions are evaluated only on demand, and the outcome of a run must not depend on when that is.
    fn check_conditions_are_total(&self) -> Result<(), Diagnostic> {
        let program = self.program();
        let counted_conditions = program.aggregates.iter().filter_map(Aggregate::counted_condition);
        let expressions = [&program.leader_condition]
            .into_iter()
            .chain(counted_conditions)
            .chain(&program.correct_condition)
            .chain(&program.safe_condition)
            .chain(program.predicates.iter().map(|predicate| &predicate.condition))
            .chain(program.statistics.iter().map(Statistic::operand));
        for expr in expressions {
            self.infer_range(&specialize_expression(expr, &self.constants)).map_err(
                |Diagnostic { location, message }| {
                    let rule = "a condition or a count must have a value in every state";
                    location.to_diagnostic(format!("{rule}, and in some {message}"))
                },
            )?;
        }
        Ok(())
    }

    /// Returns an interval of the values of `expr`, which has no locals, or else an error that it may have.
    fn infer_range(&self, expr: &Expr) -> Result<Interval, Diagnostic> {
        let range = match &expr.kind {
            _ if expr.is_constant => {
                Interval::from_exact(self.create_interpreter(self.id_range, &mut []).evaluate(expr)?)
            }
            ExprKind::Variable(reference) => self.ranges[reference.variable],
            ExprKind::IsTrueId(_) => Interval::CONDITION,
            ExprKind::Id(_) | ExprKind::MinId | ExprKind::MaxId => self.id_range.into(),
            ExprKind::Unary(_, operand) => self.infer_range(operand)?.abs(),
            ExprKind::Binary(op, left, right) => {
                let left = self.infer_range(left)?;
                let right = self.infer_range(right)?;
                if matches!(op, BinaryOp::Divide | BinaryOp::Modulo) && right.contains(0) {
                    return Err(expr.location.to_diagnostic(DIVISION_BY_ZERO));
                }
                left.apply_binary(*op, right)
            }
            _ => Interval { min: 0, max: self.node_count.into() },
        };
        if !range.is_within(self.width.limits()) {
            return Err(expr.location.to_diagnostic(self.width.describe_overflow("the result")));
        }
        Ok(range)
    }
}

/// Evaluates the range of a variable, which must be non-empty and within [`VARIABLE_LIMITS`].
fn bind_variable(
    declaration: &VariableDeclaration,
    interpreter: &mut Interpreter,
) -> Result<Variable, Diagnostic> {
    let VariableDeclaration { name, location, domain } = declaration;
    match domain {
        Domain::Flag => Ok(Variable::new(name, VariableKind::Flag)),
        Domain::Identifiers => Ok(Variable::new(name, VariableKind::Identifier)),
        Domain::Enumeration(value_names) => {
            let kind = VariableKind::Range(0, value_names.len() as i128 - 1);
            Ok(Variable { name: name.clone(), kind, value_names: value_names.clone() })
        }
        Domain::Range { min, max } => {
            let min = interpreter.evaluate(min)?;
            let max = interpreter.evaluate(max)?;
            let reject = |reason| {
                Err(location.to_diagnostic(format!("{name} would range from {min} to {max}, {reason}")))
            };
            if min > max {
                reject("which is empty")
            } else if !(Interval { min, max }).is_within(VARIABLE_LIMITS) {
                reject("but the limits of a variable are ±10^36")
            } else {
                Ok(Variable::new(name, VariableKind::Range(min, max)))
            }
        }
    }
}

/// Evaluates a probability, which must be 0, or from 1/[`MAX_COUNT`] to 1.
fn bind_probability(fraction: &Fraction, interpreter: &mut Interpreter) -> Result<Probability, Diagnostic> {
    let numerator = interpreter.evaluate(&fraction.numerator)?;
    let denominator = interpreter.evaluate(&fraction.denominator)?;
    let location = fraction.numerator.location;
    let reject =
        |reason| Err(location.to_diagnostic(format!("the probability {numerator}/{denominator} {reason}")));
    if denominator < 1 || !(0..=denominator).contains(&numerator) {
        reject("is not between 0 and 1")
    } else if numerator > 0 && (denominator / numerator) as u128 > MAX_COUNT {
        reject("is below the limit of 1/10^36")
    } else {
        Ok(Probability { numerator: numerator as u128, denominator: denominator as u128 })
    }
}
