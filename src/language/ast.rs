//! The syntax tree of a checked program: names are resolved to indices, and conditions are type-checked.

use serde::{Deserialize, Serialize};

use super::diagnostic::SourceLocation;
use super::preset::FaultPreset;

/// The names of the constants that a scenario supplies. A program's parameters are indexed after these.
pub(crate) const BUILT_IN_CONSTANTS: [&str; 7] = ["N", "Delta", "n", "m", "delta", "directed", "complete"];

/// The agent index of the initiator x, and of the only agent in a start, a fault or a per-agent condition.
pub(crate) const INITIATOR: usize = 0;
/// The agent index of the responder y.
pub(crate) const RESPONDER: usize = 1;
/// Both agent indices.
pub(crate) const BOTH_AGENTS: [usize; 2] = [INITIATOR, RESPONDER];
/// The name of each agent in a source.
pub(crate) const AGENT_NAMES: [&str; 2] = ["x", "y"];

/// A parsed and checked protocol, whose parameters have no values yet.
#[derive(Clone, Debug, Default)]
pub struct Program {
    /// The title of the `protocol` declaration, unless it is absent or blank.
    pub title: Option<String>,
    /// The first paragraph of the source's opening comment.
    pub(crate) summary: String,
    /// The `parameter` declarations, in source order.
    pub parameters: Vec<Formula>,
    /// The `assume` declarations, in source order.
    pub(crate) assumptions: Vec<Formula>,
    /// The `bound convergence` declaration.
    pub(crate) convergence_bound: Option<Formula>,
    /// The `bound holding` declaration.
    pub(crate) holding_bound: Option<Formula>,
    /// The `variable` declarations, in source order.
    pub variables: Vec<VariableDeclaration>,
    /// The condition of `leader when`, on one agent. Without that declaration it is false.
    pub leader_condition: Expr,
    /// Whether there is a `leader when` declaration.
    pub(super) has_leader: bool,
    /// The condition of `correct when`, on the whole population.
    pub correct_condition: Option<Expr>,
    /// The condition of `safe when`, on the whole population.
    pub safe_condition: Option<Expr>,
    /// The source of `correct_condition`, or else of `safe_condition`. It is empty without either.
    pub specification_text: String,
    /// The `predicate` declarations, in source order.
    pub predicates: Vec<Predicate>,
    /// The aggregates that the conditions on the whole population refer to by index.
    pub aggregates: Vec<Aggregate>,
    /// The `plot` declarations, in source order.
    pub plots: Vec<Formula>,
    /// The statistics that `plots` refer to by index.
    pub statistics: Vec<Statistic>,
    /// The variables that determine how an agent is drawn.
    pub(crate) display: DisplayVariables,
    /// The name and body of each `start` declaration.
    pub(crate) starts: Vec<(String, Vec<Statement>)>,
    /// The fault and body of each `plant` declaration.
    pub(crate) faults: Vec<(FaultPreset, Vec<Statement>)>,
    /// The body of the `interaction` declaration.
    pub interaction: Vec<Statement>,
    /// The probability of each `with probability` guard, in source order.
    pub(crate) coins: Vec<Fraction>,
    /// The lines of the interaction, in source order.
    pub listing: Vec<ListingLine>,
}

/// What must hold throughout a term.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Specification {
    /// The same agent is the only leader.
    #[default]
    Election,
    /// The condition of `correct when`, or else that of `safe when` in a program without a leader.
    Condition,
    /// The program has none, so it has no terms and never converges.
    Absent,
}

impl Program {
    /// Returns whether it declares `leader when`.
    pub fn has_leader(&self) -> bool {
        self.has_leader
    }

    /// What must hold throughout a term.
    pub fn specification(&self) -> Specification {
        if self.has_leader && self.correct_condition.is_none() {
            Specification::Election
        } else if self.correct_condition.is_some() || self.safe_condition.is_some() {
            Specification::Condition
        } else {
            Specification::Absent
        }
    }

    /// Returns the index of the predicate called `name`, if there is one.
    pub fn find_predicate(&self, name: &str) -> Option<usize> {
        self.predicates.iter().position(|predicate| predicate.name == name)
    }

    /// Returns the index of the variable called `name`, if there is one.
    pub(crate) fn find_variable(&self, name: &str) -> Option<usize> {
        self.variables.iter().position(|variable| variable.name == name)
    }

    /// Returns whether a variable is declared `in identifiers`.
    pub fn has_identifier_variable(&self) -> bool {
        self.variables.iter().any(|variable| matches!(variable.domain, Domain::Identifiers))
    }

    /// Returns whether the interaction or the leader condition reads an agent's identifier.
    pub(crate) fn reads_identifiers(&self) -> bool {
        let is_id = |kind: &ExprKind| matches!(kind, ExprKind::Id(_));
        self.leader_condition.contains(&is_id)
            || list_expressions(&self.interaction).iter().any(|expr| expr.contains(&is_id))
    }
}

/// An expression with its source: the default value of a parameter, an assumption, a bound or a plot.
#[derive(Clone, Debug)]
pub struct Formula {
    /// The name of the parameter or the plot, or the bound's notation. It is empty for an assumption.
    pub name: String,
    /// The source of `expr`.
    pub text: String,
    /// The expression. Only that of a plot refers to more than constants.
    pub expr: Expr,
}

/// A `predicate` declaration: a named set of configurations.
#[derive(Clone, Debug)]
pub struct Predicate {
    /// The predicate's name.
    pub name: String,
    /// The location of the name.
    pub(crate) location: SourceLocation,
    /// The source of `condition`.
    pub text: String,
    /// The text of its `##` comment.
    pub description: Option<String>,
    /// The condition, on the whole population.
    pub condition: Expr,
}

/// A quotient of two constant expressions, which is not rounded.
#[derive(Clone, Debug)]
pub(crate) struct Fraction {
    pub numerator: Expr,
    pub denominator: Expr,
}

/// A `variable` declaration.
#[derive(Clone, Debug)]
pub struct VariableDeclaration {
    /// The variable's name.
    pub name: String,
    /// The location of the name.
    pub(crate) location: SourceLocation,
    /// The values that the variable can hold.
    pub(crate) domain: Domain,
}

/// The values that a variable can hold.
#[derive(Clone, Debug)]
pub(crate) enum Domain {
    /// `0..1`, which can also be used as a condition.
    Flag,
    /// Any identifier, true or false.
    Identifiers,
    /// The integers from `min` to `max`, inclusive.
    Range { min: Expr, max: Expr },
    /// Named values, which stand for 0, 1, 2 and so on.
    Enumeration(Vec<String>),
}

/// The index of the variable that each part of an agent's glyph shows, as `show` declares it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct DisplayVariables {
    pub colour: Option<usize>,
    /// Also the timer whose minimum a simulation records.
    pub ring: Option<usize>,
    pub virus: Option<usize>,
    pub shield: Option<usize>,
}

/// A quantity over all surviving agents that can be maintained incrementally.
#[derive(Clone, Debug)]
pub enum Aggregate {
    /// The number of agents that satisfy the condition.
    Count(Expr),
    /// The number of distinct values of the variable with this index.
    Distinct(usize),
}

impl Aggregate {
    /// Returns the condition on one agent, if it is a count.
    pub(crate) fn counted_condition(&self) -> Option<&Expr> {
        match self {
            Self::Count(condition) => Some(condition),
            Self::Distinct(_) => None,
        }
    }

    /// Returns whether its value depends on the variable with `variable_index`.
    pub(crate) fn reads_variable(&self, variable_index: usize) -> bool {
        match self {
            Self::Count(condition) => condition.reads_variable(variable_index),
            &Self::Distinct(index) => index == variable_index,
        }
    }

    /// Returns whether it has `is_id`.
    pub(crate) fn tests_true_ids(&self) -> bool {
        matches!(self, Self::Count(condition) if condition.contains(&|kind| matches!(kind, ExprKind::IsTrueId(_))))
    }
}

/// A quantity over all surviving agents that a plot samples.
#[derive(Clone, Debug)]
pub enum Statistic {
    /// The sum of an expression on one agent. That of a condition is a count.
    Sum(Expr),
    /// The minimum of an expression on one agent.
    Min(Expr),
    /// The maximum of an expression on one agent.
    Max(Expr),
    /// The number of distinct values of an expression on one agent.
    Distinct(Expr),
}

impl Statistic {
    /// The expression that is evaluated at each agent.
    pub fn operand(&self) -> &Expr {
        let (Self::Sum(operand) | Self::Min(operand) | Self::Max(operand) | Self::Distinct(operand)) = self;
        operand
    }
}

/// A line of the interaction, as a listing displays it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ListingLine {
    /// The line number in the source.
    pub line: u32,
    /// The number that the source writes before the line, as the paper's listings do.
    pub label: Option<u32>,
    /// The line's bit in a set of executed lines, from 1. Labelled lines come first, in the order of their labels.
    pub bit_index: usize,
    /// The number of enclosing blocks.
    pub depth: usize,
    /// Whether it belongs to an `if directed then` statement.
    pub is_directed_only: bool,
    /// The source of the line, without label and comment, and with continuation lines joined.
    pub text: String,
    /// The text of its `##` comment, which says what an assignment on this line does.
    pub sentence: Option<String>,
}

/// A statement of the interaction, a start or a fault.
#[derive(Clone, Debug)]
pub enum Statement {
    /// `a <- b <- value`.
    Assign {
        /// Each assigned variable, with its location.
        targets: Vec<(VariableRef, SourceLocation)>,
        /// The value, which is evaluated once.
        value: Expr,
    },
    /// `let name = value`.
    Let {
        /// The local's index among those in scope.
        index: usize,
        /// The location of `let`.
        location: SourceLocation,
        /// The local's value.
        value: Expr,
    },
    /// Executes the first branch whose guard holds.
    Conditional(Vec<Branch>),
}

/// Returns `statements` and all that are nested in them, in source order.
pub(crate) fn flatten_statements(statements: &[Statement]) -> Vec<&Statement> {
    let mut flattened = Vec::new();
    for statement in statements {
        flattened.push(statement);
        if let Statement::Conditional(branches) = statement {
            flattened.extend(branches.iter().flat_map(|branch| flatten_statements(&branch.body)));
        }
    }
    flattened
}

/// Returns every branch in `statements`, at any depth.
pub(crate) fn list_branches(statements: &[Statement]) -> Vec<&Branch> {
    let mut all_branches = Vec::new();
    for statement in flatten_statements(statements) {
        if let Statement::Conditional(branches) = statement {
            all_branches.extend(branches);
        }
    }
    all_branches
}

/// Returns the target of every assignment in `statements`, at any depth.
pub(crate) fn list_targets(statements: &[Statement]) -> Vec<VariableRef> {
    let mut all_targets = Vec::new();
    for statement in flatten_statements(statements) {
        if let Statement::Assign { targets, .. } = statement {
            all_targets.extend(targets.iter().map(|&(target, _)| target));
        }
    }
    all_targets
}

/// Returns every value and condition in `statements`, at any depth, without their subexpressions.
pub(crate) fn list_expressions(statements: &[Statement]) -> Vec<&Expr> {
    let values = flatten_statements(statements).into_iter().filter_map(|statement| match statement {
        Statement::Assign { value, .. } | Statement::Let { value, .. } => Some(value),
        Statement::Conditional(_) => None,
    });
    let conditions = list_branches(statements).into_iter().filter_map(|branch| match &branch.guard {
        Guard::If(condition) => Some(condition),
        Guard::Coin(_) | Guard::Else => None,
    });
    values.chain(conditions).collect()
}

/// One branch of a [`Statement::Conditional`].
#[derive(Clone, Debug)]
pub struct Branch {
    /// The location of its `if`, `with` or `else`.
    pub location: SourceLocation,
    /// The condition under which `body` is executed.
    pub guard: Guard,
    /// The statements of the branch.
    pub body: Vec<Statement>,
}

/// The condition of a [`Branch`].
#[derive(Clone, Debug)]
pub enum Guard {
    /// `if condition then`.
    If(Expr),
    /// `with probability`: holds if the coin with this index succeeds at this step.
    Coin(usize),
    /// A final `else`, which always holds.
    Else,
}

/// A variable of one of the interacting agents.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VariableRef {
    /// 0 for the initiator, or where there is only one agent, and 1 for the responder.
    pub agent: usize,
    /// The index into [`Program::variables`].
    pub variable: usize,
}

/// An integer expression or a condition.
#[derive(Clone, Debug, Default)]
pub struct Expr {
    /// The operation and its operands.
    pub kind: ExprKind,
    /// The location of the operator, or of the only token.
    pub location: SourceLocation,
    /// Whether it is a condition. A condition has the value 0 or 1, and can be used as an integer.
    pub is_condition: bool,
    /// Whether its value depends on the parameters and the graph alone.
    pub is_constant: bool,
    /// The height of its tree, which is 0 for a leaf.
    pub(crate) depth: usize,
}

impl Expr {
    /// Returns whether it reads the identifier of an agent.
    pub(crate) fn reads_id(&self) -> bool {
        self.contains(&|kind| matches!(kind, ExprKind::Id(_)))
    }

    /// Returns whether this expression or any subexpression satisfies `predicate`.
    pub(crate) fn contains(&self, predicate: &dyn Fn(&ExprKind) -> bool) -> bool {
        predicate(&self.kind)
            || match &self.kind {
                ExprKind::Unary(_, operand) => operand.contains(predicate),
                ExprKind::Binary(_, left, right) => left.contains(predicate) || right.contains(predicate),
                _ => false,
            }
    }

    /// Returns whether it reads the variable with `variable_index`, of any agent.
    pub(crate) fn reads_variable(&self, variable_index: usize) -> bool {
        self.contains(&|kind| match kind {
            ExprKind::Variable(reference) | ExprKind::IsTrueId(reference) => {
                reference.variable == variable_index
            }
            _ => false,
        })
    }

    /// Calls `update` on each subexpression that has no operands.
    pub(crate) fn update_leaves(&mut self, update: &mut dyn FnMut(&mut ExprKind)) {
        match &mut self.kind {
            ExprKind::Unary(_, operand) => operand.update_leaves(update),
            ExprKind::Binary(_, left, right) => {
                left.update_leaves(update);
                right.update_leaves(update);
            }
            leaf => update(leaf),
        }
    }

    /// Returns whether it has `diameter`, `log` or `exp`, and so must be evaluated in real numbers.
    pub(crate) fn is_real(&self) -> bool {
        self.contains(&|kind| {
            matches!(kind, ExprKind::Diameter | ExprKind::Unary(UnaryOp::Log | UnaryOp::Exp, _))
        })
    }

    /// Counts this expression and its subexpressions.
    pub(crate) fn count_nodes(&self) -> usize {
        match &self.kind {
            ExprKind::Unary(_, operand) => 1 + operand.count_nodes(),
            ExprKind::Binary(_, left, right) => 1 + left.count_nodes() + right.count_nodes(),
            _ => 1,
        }
    }
}

/// The operation of an [`Expr`].
#[derive(Clone, Debug, Default)]
pub enum ExprKind {
    /// A literal or a named value.
    Number(i128),
    /// The constant with this index: the built-in constants, followed by [`Program::parameters`].
    Constant(usize),
    /// The graph's diameter, in `assume` and `bound` only.
    Diameter,
    /// The smallest identifier of a surviving agent.
    MinId,
    /// The largest identifier of a surviving agent.
    MaxId,
    /// The identifier of the agent with this index, as in [`VariableRef::agent`].
    Id(usize),
    /// The number of the agent's neighbours, in a start or a fault only.
    Degree,
    /// The value of a variable.
    Variable(VariableRef),
    /// Whether a variable holds the identifier of a surviving agent, in a predicate or a plot only.
    IsTrueId(VariableRef),
    /// The value of the `let` with this index.
    Local(usize),
    /// Ω?: whether any surviving agent was a leader just before the interaction.
    Oracle,
    /// The value of the aggregate with this index into [`Program::aggregates`], or in a plot into
    /// [`Program::statistics`].
    Aggregate(usize),
    /// The number of agents that have not crashed.
    #[default]
    SurvivorCount,
    /// A function of one operand.
    Unary(UnaryOp, Box<Expr>),
    /// An operation on a left and a right operand.
    Binary(BinaryOp, Box<Expr>, Box<Expr>),
}

/// A function of one integer. All but `Abs` require a constant operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    /// |a|.
    Abs,
    /// ⌈ln a⌉.
    CeilLog,
    /// ⌈log₂ a⌉.
    CeilLog2,
    /// ⌈√a⌉.
    CeilSqrt,
    /// ln a, in `assume` and `bound` only.
    Log,
    /// e to the power a, in `assume` and `bound` only.
    Exp,
}

/// An operation on two integers a and b. The parser rewrites `not a` as `a = 0`, and `−b` as `0 − b`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    /// a or b, with short-circuit evaluation.
    Or,
    /// a and b, with short-circuit evaluation.
    And,
    /// a = b.
    Equal,
    /// a ≠ b.
    NotEqual,
    /// a < b.
    Less,
    /// a ≤ b.
    LessOrEqual,
    /// a > b.
    Greater,
    /// a ≥ b.
    GreaterOrEqual,
    /// a + b.
    Add,
    /// a − b.
    Subtract,
    /// a · b.
    Multiply,
    /// ⌊a / b⌋.
    Divide,
    /// a − b·⌊a / b⌋, which has the sign of b.
    Modulo,
    /// a to the power b, for constants only.
    Power,
    /// min(a, b).
    Min,
    /// max(a, b).
    Max,
    /// A uniformly random integer from a to b, inclusive, for starts and faults only.
    Random,
}

impl BinaryOp {
    /// Returns whether it is one of `=`, `≠`, `<`, `≤`, `>` and `≥`.
    pub(crate) fn is_comparison(self) -> bool {
        use BinaryOp::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual};
        matches!(self, Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual)
    }

    /// Returns whether it is `and` or `or`.
    pub(crate) fn is_logical(self) -> bool {
        matches!(self, Self::And | Self::Or)
    }

    /// Returns whether its result is a condition.
    pub(crate) fn yields_condition(self) -> bool {
        self.is_logical() || self.is_comparison()
    }
}
