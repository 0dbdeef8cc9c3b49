//! Translates expressions and statements into PRISM expressions over the variables before a step.
//!
//! Each intermediate value becomes a `formula`, and each conditional a choice between the values of its branches. So
//! the text grows with the length of the source, and not with its number of paths.

use hashbrown::HashMap;

use crate::checker::model::Model;
use crate::graph::{Agent, Pair};
use crate::language::Diagnostic;
use crate::language::ast::{BinaryOp, Branch, Expr, ExprKind, Guard, Statement, UnaryOp};

/// The name of the formula for the number of leaders.
pub(super) const LEADER_COUNT: &str = "leaders";

/// Returns `value` as a literal, if it fits PRISM's 32-bit integers.
pub(super) fn format_integer(value: i128) -> Result<String, String> {
    match i32::try_from(value) {
        Ok(..0) => Ok(format!("({value})")),
        Ok(_) => Ok(value.to_string()),
        Err(_) => Err(format!("{value} exceeds the 32-bit integers of the PRISM language")),
    }
}

/// The symbolic state of an interaction, and the formulas that have been defined.
pub(super) struct Translator<'a> {
    model: &'a Model,
    /// The name of each variable, before the index of its agent.
    variable_names: Vec<String>,
    /// The definitions of the formulas, one a line.
    pub definitions: String,
    /// The name of the formula for each expression.
    formula_names: HashMap<String, String>,
    /// x and y, or twice the agent of a condition.
    agents: Pair,
    /// The current value of each variable of x, and then of y.
    pub values: Vec<String>,
    locals: Vec<String>,
    /// The value of each aggregate of the safe set.
    pub aggregates: Vec<String>,
    /// Bit k is set if coin k succeeds.
    coin_mask: u32,
    /// Bit k is set if the branch of coin k is taken on some path.
    pub taken_coin_mask: u32,
}

impl<'a> Translator<'a> {
    pub fn new(model: &'a Model) -> Self {
        let mut variable_names: Vec<String> =
            model.bound.variables.iter().map(|variable| variable.name.clone()).collect();
        let is_identifier =
            |name: &String| name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        if !variable_names.iter().all(is_identifier) {
            variable_names = (0..variable_names.len()).map(|index| format!("v{index}")).collect();
        }
        Self {
            model,
            variable_names,
            definitions: String::new(),
            formula_names: HashMap::new(),
            agents: [0; 2],
            values: Vec::new(),
            locals: Vec::new(),
            aggregates: Vec::new(),
            coin_mask: 0,
            taken_coin_mask: 0,
        }
    }

    /// Returns the PRISM variable for a variable of `agent`. Its suffix sets it apart from keywords and formulas.
    pub fn format_variable(&self, agent: Agent, variable_index: usize) -> String {
        format!("{}_{agent}", self.variable_names[variable_index])
    }

    /// Returns the PRISM variables of both `agents`.
    pub fn list_variables(&self, agents: Pair) -> Vec<String> {
        let list_for_agent =
            |agent| (0..self.variable_names.len()).map(move |index| self.format_variable(agent, index));
        agents.into_iter().flat_map(list_for_agent).collect()
    }

    /// Begins an interaction of `agents`, in which the coins of `coin_mask` succeed.
    pub fn begin_interaction(&mut self, agents: Pair, coin_mask: u32) {
        self.agents = agents;
        self.values = self.list_variables(agents);
        self.coin_mask = coin_mask;
        self.taken_coin_mask = 0;
    }

    /// Returns the name of a formula for `expression`, or `expression` itself if it is a name or a number.
    fn define_formula(&mut self, expression: String) -> String {
        if !expression.contains(' ') {
            return expression;
        }
        let new_name = format!("t{}", self.formula_names.len());
        let definitions = &mut self.definitions;
        let name = self.formula_names.entry(expression).or_insert_with_key(|expression| {
            *definitions += &format!("formula {new_name} = {expression};\n");
            new_name
        });
        name.clone()
    }

    /// Returns a name or a number for `expr`, which can be repeated without repeating its text.
    fn define_integer(&mut self, expr: &Expr) -> Result<String, Diagnostic> {
        let expression = self.translate_integer(expr)?;
        Ok(self.define_formula(expression))
    }

    /// Updates `values` with the effect of `statements`.
    pub fn execute(&mut self, statements: &[Statement]) -> Result<(), Diagnostic> {
        for statement in statements {
            match statement {
                Statement::Assign { targets, value } => {
                    let value = self.define_integer(value)?;
                    for (target, _) in targets {
                        self.values[target.agent * self.variable_names.len() + target.variable] =
                            value.clone();
                    }
                }
                Statement::Let { index, value, .. } => {
                    let value = self.define_integer(value)?;
                    self.locals.truncate(*index);
                    self.locals.push(value);
                }
                Statement::Conditional(branches) => self.execute_branches(branches)?,
            }
        }
        Ok(())
    }

    fn execute_branches(&mut self, branches: &[Branch]) -> Result<(), Diagnostic> {
        let Some((branch, later_branches)) = branches.split_first() else { return Ok(()) };
        match &branch.guard {
            Guard::Else => self.execute(&branch.body),
            &Guard::Coin(index) => {
                if self.coin_mask >> index & 1 == 1 {
                    self.taken_coin_mask |= 1 << index;
                    self.execute(&branch.body)
                } else {
                    self.execute_branches(later_branches)
                }
            }
            Guard::If(condition) => {
                let condition = self.translate_condition(condition)?;
                let condition = self.define_formula(condition);
                let old_values = self.values.clone();
                self.execute(&branch.body)?;
                let branch_values = std::mem::replace(&mut self.values, old_values);
                self.execute_branches(later_branches)?;
                for (index, branch_value) in branch_values.iter().enumerate() {
                    if *branch_value != self.values[index] {
                        let choice = format!("({condition} ? {branch_value} : {})", self.values[index]);
                        self.values[index] = self.define_formula(choice);
                    }
                }
                Ok(())
            }
        }
    }

    /// Returns `expr` as a Boolean expression.
    pub fn translate_condition(&mut self, expr: &Expr) -> Result<String, Diagnostic> {
        Ok(match &expr.kind {
            ExprKind::Number(value) => (*value != 0).to_string(),
            ExprKind::Oracle => format!("({LEADER_COUNT} > 0)"),
            ExprKind::Binary(op, left, right) if op.is_logical() => {
                format!(
                    "({} {} {})",
                    self.translate_condition(left)?,
                    get_symbol(*op),
                    self.translate_condition(right)?
                )
            }
            ExprKind::Binary(op, left, right) if op.is_comparison() => {
                format!(
                    "({} {} {})",
                    self.translate_integer(left)?,
                    get_symbol(*op),
                    self.translate_integer(right)?
                )
            }
            _ => format!("({} != 0)", self.translate_integer(expr)?),
        })
    }

    /// Returns `expr` as an integer expression.
    pub fn translate_integer(&mut self, expr: &Expr) -> Result<String, Diagnostic> {
        let bound = &self.model.bound;
        let format_literal =
            |value: i128| format_integer(value).map_err(|message| expr.location.to_diagnostic(message));
        Ok(match &expr.kind {
            &ExprKind::Number(value) => format_literal(value)?,
            // Binding has folded every constant that has a value.
            _ if expr.is_constant => return Err(expr.location.to_diagnostic("this constant has no value")),
            ExprKind::MinId => format_literal(bound.id_range.min.into())?,
            ExprKind::MaxId => format_literal(bound.id_range.max.into())?,
            &ExprKind::Id(agent) => format_literal(self.model.population.get_id(self.agents[agent]).into())?,
            ExprKind::Degree | ExprKind::IsTrueId(_) => {
                unreachable!("{:?} occurs only in starts, predicates and plots", expr.kind)
            }
            ExprKind::SurvivorCount => bound.node_count.to_string(),
            ExprKind::Variable(reference) => {
                self.values[reference.agent * self.variable_names.len() + reference.variable].clone()
            }
            &ExprKind::Local(index) => self.locals[index].clone(),
            &ExprKind::Aggregate(index) => self.aggregates[index].clone(),
            ExprKind::Unary(UnaryOp::Abs, operand) => {
                let operand = self.define_integer(operand)?;
                format!("max({operand}, 0 - {operand})")
            }
            ExprKind::Binary(op @ BinaryOp::Modulo, left, right) => {
                format_arithmetic(*op, &self.define_integer(left)?, &self.define_integer(right)?)
            }
            ExprKind::Binary(op, left, right) if !op.yields_condition() => {
                format_arithmetic(*op, &self.translate_integer(left)?, &self.translate_integer(right)?)
            }
            ExprKind::Oracle | ExprKind::Binary(..) => {
                format!("({} ? 1 : 0)", self.translate_condition(expr)?)
            }
            ExprKind::Constant(_) | ExprKind::Diameter | ExprKind::Unary(..) => {
                unreachable!("{expr:?} is a constant")
            }
        })
    }
}

fn format_arithmetic(op: BinaryOp, left: &str, right: &str) -> String {
    match op {
        // The factor makes the division a real one in Storm too.
        BinaryOp::Divide => format!("floor(1.0 * {left} / {right})"),
        BinaryOp::Modulo => {
            format!("({left} - {right} * {})", format_arithmetic(BinaryOp::Divide, left, right))
        }
        BinaryOp::Min | BinaryOp::Max => format!("{}({left}, {right})", get_symbol(op)),
        _ => format!("({left} {} {right})", get_symbol(op)),
    }
}

fn get_symbol(op: BinaryOp) -> &'static str {
    match op {
        BinaryOp::Or => "|",
        BinaryOp::And => "&",
        BinaryOp::Equal => "=",
        BinaryOp::NotEqual => "!=",
        BinaryOp::Less => "<",
        BinaryOp::LessOrEqual => "<=",
        BinaryOp::Greater => ">",
        BinaryOp::GreaterOrEqual => ">=",
        BinaryOp::Add => "+",
        BinaryOp::Subtract => "-",
        BinaryOp::Multiply => "*",
        BinaryOp::Min => "min",
        BinaryOp::Max => "max",
        BinaryOp::Divide | BinaryOp::Modulo | BinaryOp::Power | BinaryOp::Random => {
            unreachable!("{op:?} has no symbol in the PRISM language")
        }
    }
}
