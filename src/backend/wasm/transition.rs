//! Translates the statements of the interaction to the new values of both agents. It stores nothing, so a step that
//! exits has no effect.
//!
//! All branches of a short conditional are evaluated and their results selected, so that no jump is mispredicted.

use super::dataflow::{IntegerType, Value};
use super::expression::Environment;
use super::function_builder::{FunctionBuilder, Label};
use super::memory::AgentRecord;
use crate::language::Interval;
use crate::language::ast::{
    BOTH_AGENTS, Branch, Expr, Guard, Statement, VariableRef, list_expressions, list_targets,
};

/// With more expression nodes than this in a conditional, evaluating every branch costs more than a jump.
const MAX_SPECULATED_NODE_COUNT: usize = 64;
/// A fast loop leaves a coin to the general step if it succeeds at most once in this many steps.
const MIN_RARE_COIN_PERIOD: u128 = 64;

/// Which steps a transition leaves to other code, beside those with a runtime error.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Exclusions {
    /// Those that change one of these variables, of which each has the bit with its index.
    pub frozen_variables: u64,
    /// Those that release a virus, or in which a rare coin succeeds.
    pub notable_coins: bool,
}

/// The result of a step.
#[derive(Clone, Debug)]
pub(super) struct Transition {
    /// The new fields of x and of y.
    pub fields: [Vec<Value>; 2],
    /// Whether x, and whether y, has released a virus.
    pub releases: [Value; 2],
}

impl FunctionBuilder<'_> {
    /// Returns the result of the step between `agents`. It jumps to `exit` if the step fails or is excluded.
    pub fn translate_interaction(
        &mut self,
        agents: &[AgentRecord; 2],
        exclusions: Exclusions,
        exit: Label,
    ) -> Transition {
        // Whether an agent has released a virus is treated as one more field, so that conditionals select it too.
        let fields = agents.each_ref().map(|agent| [&agent.fields[..], &[Value::FALSE]].concat());
        let mut environment = Environment { fields, exit: Some(exit), ..Default::default() };
        self.translate_statements(&self.bound.interaction, exclusions, &mut environment);
        let mut fields = environment.fields;
        let releases = fields.each_mut().map(|fields| fields.pop().expect("the last field is the release"));
        Transition { fields, releases }
    }

    fn translate_statements(
        &mut self,
        statements: &[Statement],
        exclusions: Exclusions,
        environment: &mut Environment,
    ) {
        for statement in statements {
            match statement {
                Statement::Assign { targets, value } => {
                    let value = self.evaluate(value, environment);
                    for &(target, _) in targets {
                        self.assign(target, value, exclusions, environment);
                    }
                }
                Statement::Let { index, value, .. } => {
                    let value = self.evaluate(value, environment);
                    environment.bindings.truncate(*index);
                    environment.bindings.push(value);
                }
                Statement::Conditional(branches) => {
                    self.translate_branches(branches, exclusions, environment);
                }
            }
        }
    }

    fn assign(
        &mut self,
        target: VariableRef,
        value: Value,
        exclusions: Exclusions,
        environment: &mut Environment,
    ) {
        if exclusions.is_frozen(target) {
            let changes =
                self.values.test_not_equal(environment.fields[target.agent][target.variable], value);
            self.exit_if(changes, environment);
        } else {
            let range = self.bound.ranges[target.variable];
            let is_below = self.values.test_less(value, range.min as i64);
            let is_above = self.values.test_less(range.max as i64, value);
            let is_outside = self.values.or(is_below, is_above);
            self.exit_if(is_outside, environment);
            environment.fields[target.agent][target.variable] = value;
        }
    }

    /// Translates the first of `branches` whose guard holds. Returns `false` if every step that reaches them exits.
    fn translate_branches(
        &mut self,
        branches: &[Branch],
        exclusions: Exclusions,
        environment: &mut Environment,
    ) -> bool {
        let Some((branch, later_branches)) = branches.split_first() else { return true };
        let condition = match branch.guard {
            Guard::If(ref condition) => self.evaluate(condition, environment),
            Guard::Coin(index) => self.get_coin(index),
            Guard::Else => Value::TRUE,
        };
        if self.is_excluded(branch, exclusions) {
            self.exit_if(condition, environment);
            return condition != Value::TRUE
                && self.translate_branches(later_branches, exclusions, environment);
        }
        let translate_arm = |builder: &mut Self, is_taken: bool, environment: &mut Environment| {
            if !is_taken {
                return builder.translate_branches(later_branches, exclusions, environment);
            }
            for agent in BOTH_AGENTS.into_iter().filter(|&agent| builder.releases_virus(branch, agent)) {
                environment.fields[agent][builder.layout.fields.len()] = Value::TRUE;
            }
            builder.translate_statements(&branch.body, exclusions, environment);
            true
        };
        if let Value::Constant(constant) = condition {
            return translate_arm(self, constant != 0, environment);
        }
        if count_nodes(branches) > MAX_SPECULATED_NODE_COUNT {
            self.jump_to_arm(condition, branches, exclusions, environment, &translate_arm);
        } else {
            self.select_arm(condition, environment, &translate_arm);
        }
        true
    }

    /// Evaluates both arms, and gives each field the value from the one that `condition` chooses.
    fn select_arm(
        &mut self,
        condition: Value,
        environment: &mut Environment,
        translate_arm: &ArmTranslator<Self>,
    ) {
        let [taken_fields, skipped_fields] = [condition, self.values.not(condition)].map(|literal| {
            let predicate = self.values.and(environment.predicate, literal);
            let mut arm_environment = Environment { predicate, ..environment.clone() };
            let can_continue = translate_arm(self, literal == condition, &mut arm_environment);
            can_continue.then_some(arm_environment.fields)
        });
        environment.fields = taken_fields.expect("a branch that is not excluded can continue");
        for (fields, skipped_fields) in
            environment.fields.iter_mut().zip(skipped_fields.into_iter().flatten())
        {
            for (field, skipped) in fields.iter_mut().zip(skipped_fields) {
                *field = self.values.select(condition, *field, skipped);
            }
        }
    }

    /// Executes the arm that `condition` chooses. Each field that `branches` can change passes through a local.
    fn jump_to_arm(
        &mut self,
        condition: Value,
        branches: &[Branch],
        exclusions: Exclusions,
        environment: &mut Environment,
        translate_arm: &ArmTranslator<Self>,
    ) {
        let release_field = self.layout.fields.len();
        let mut targets = BOTH_AGENTS.map(|agent| VariableRef { agent, variable: release_field }).to_vec();
        for target in branches.iter().flat_map(|branch| list_targets(&branch.body)) {
            if !exclusions.is_frozen(target) && !targets.contains(&target) {
                targets.push(target);
            }
        }
        // A step that has not exited has each variable within its range.
        let find_range = |target: &VariableRef| {
            self.bound.ranges.get(target.variable).copied().unwrap_or(Interval::CONDITION)
        };
        let ranges: Vec<Interval> = targets.iter().map(find_range).collect();
        let locals: Vec<_> =
            ranges.iter().map(|&range| self.add_local(IntegerType::from_range(range))).collect();
        self.emit_if_else(condition, |builder, is_taken| {
            let mut arm_environment = environment.clone();
            translate_arm(builder, is_taken, &mut arm_environment);
            for (target, &local) in targets.iter().zip(&locals) {
                builder.write_local(local, arm_environment.fields[target.agent][target.variable]);
            }
        });
        for ((target, local), range) in targets.into_iter().zip(locals).zip(ranges) {
            environment.fields[target.agent][target.variable] = self.read_local(local, range);
        }
    }

    fn releases_virus(&self, branch: &Branch, agent: usize) -> bool {
        matches!(branch.guard, Guard::Coin(index) if self.bound.releasing_coins[agent] >> index & 1 == 1)
    }

    /// Returns whether a step exits as soon as it takes `branch`. A branch that only assigns constants to frozen
    /// variables often changes nothing, so its assignments are tested instead.
    fn is_excluded(&self, branch: &Branch, exclusions: Exclusions) -> bool {
        if let Guard::Coin(index) = branch.guard
            && exclusions.notable_coins
        {
            let probability = self.bound.coins[index];
            let is_rare = probability.numerator <= probability.denominator / MIN_RARE_COIN_PERIOD;
            if is_rare || BOTH_AGENTS.iter().any(|&agent| self.releases_virus(branch, agent)) {
                return true;
            }
        }
        let mut assigns_frozen = false;
        let mut does_more = false;
        for statement in &branch.body {
            if let Statement::Assign { targets, value } = statement {
                let frozen_count =
                    targets.iter().filter(|&&(target, _)| exclusions.is_frozen(target)).count();
                assigns_frozen |= frozen_count > 0;
                does_more |= frozen_count < targets.len() || !value.is_constant;
            }
        }
        assigns_frozen && does_more
    }
}

/// Translates the first branch of a conditional if its argument is `true`, and otherwise the later ones. Returns
/// `false` if every step that reaches them exits.
type ArmTranslator<'f, Builder> = dyn Fn(&mut Builder, bool, &mut Environment) -> bool + 'f;

impl Exclusions {
    fn is_frozen(self, target: VariableRef) -> bool {
        self.frozen_variables >> target.variable & 1 == 1
    }
}

/// Counts the expression nodes in the guards and the bodies of `branches`.
fn count_nodes(branches: &[Branch]) -> usize {
    let count_branch = |branch: &Branch| {
        let guard_count = if let Guard::If(condition) = &branch.guard { condition.count_nodes() } else { 0 };
        guard_count + list_expressions(&branch.body).into_iter().map(Expr::count_nodes).sum::<usize>()
    };
    branches.iter().map(count_branch).sum()
}
