//! Parses what is said of the whole population: conditions, predicates and plots, and the aggregates in them.

use super::name::report_misuse;
use super::state::{ParseResult, Parser, Scope, check_limit};
use crate::language::ast::{Aggregate, BinaryOp, Expr, ExprKind, Predicate, Statistic};
use crate::language::diagnostic::SourceLocation;
use crate::language::lexer::Token;
use crate::language::limits::{MAX_AGGREGATES, MAX_INLINED_NODE_COUNT, MAX_PLOTS, MAX_PREDICATES};

/// The values of `--until` beside the names of predicates.
const STOP_CONDITION_NAMES: [&str; 2] = ["safe", "lost"];

impl Parser<'_> {
    /// Parses the `when condition` of `correct` or `safe`, on the whole population.
    pub(super) fn parse_population_condition(&mut self) -> ParseResult<Expr> {
        self.expect("when")?;
        let formula = self.parse_formula("", Scope::Population, Self::parse_condition)?;
        if self.program.correct_condition.is_none() {
            self.program.specification_text = formula.text;
        }
        Ok(formula.expr)
    }

    /// Parses `name when condition`.
    pub(super) fn parse_predicate(&mut self) -> ParseResult<()> {
        let name = self.parse_new_name("the predicate's name")?;
        check_limit(self.program.predicates.len() + 1, MAX_PREDICATES, "predicates", name.location)?;
        if STOP_CONDITION_NAMES.contains(&name.canonical) {
            return Err(report_misuse(
                name,
                "is a condition that every run can stop at; choose another name",
            ));
        }
        self.check_observable_name(name.canonical, name.location)?;
        self.expect("when")?;
        self.is_in_observable = true;
        let formula = self.parse_formula(name.canonical, Scope::Population, Self::parse_condition)?;
        self.is_in_observable = false;
        self.program.predicates.push(Predicate {
            name: formula.name,
            location: name.location,
            text: formula.text,
            description: None,
            condition: formula.expr,
        });
        Ok(())
    }

    /// Parses `"name" = expression`.
    pub(super) fn parse_plot(&mut self) -> ParseResult<()> {
        let location = self.peek().location;
        let name = self.parse_string("the plot's name")?;
        check_limit(self.program.plots.len() + 1, MAX_PLOTS, "plots", location)?;
        if name.is_empty() {
            return Err(location.to_diagnostic("the plot's name is empty"));
        }
        self.check_observable_name(&name, location)?;
        self.expect("=")?;
        self.is_in_observable = true;
        let plot = self.parse_formula(&name, Scope::Plot, Self::parse_expression)?;
        self.is_in_observable = false;
        self.program.plots.push(plot);
        Ok(())
    }

    /// A measure refers to a plot or a predicate by its name alone, so those must all differ.
    fn check_observable_name(&self, name: &str, location: SourceLocation) -> ParseResult<()> {
        let program = &self.program;
        if program.find_predicate(name).is_some() || program.plots.iter().any(|plot| plot.name == name) {
            let message = format!("there is already a plot or a predicate `{name}`; choose another name");
            return Err(location.to_diagnostic(message));
        }
        Ok(())
    }

    /// Returns a copy of the condition of the predicate with `index`, which `name` refers to.
    pub(super) fn inline_predicate(&self, index: usize, name: Token) -> ParseResult<Expr> {
        if self.scope != Scope::Population {
            let reason =
                "is a predicate, which only `predicate`, `correct when` and `safe when` can refer to";
            return Err(report_misuse(name, reason));
        }
        let condition = &self.program.predicates[index].condition;
        let description = "operations and operands in a predicate that is referred to";
        check_limit(condition.count_nodes(), MAX_INLINED_NODE_COUNT, description, name.location)?;
        let tests_ids = |kind: &ExprKind| match kind {
            &ExprKind::Aggregate(index) => self.program.aggregates[index].tests_true_ids(),
            _ => false,
        };
        if !self.is_in_observable && condition.contains(&tests_ids) {
            return Err(report_misuse(name, "has `is_id`, which can be used only in `predicate` and `plot`"));
        }
        Ok(condition.clone())
    }

    /// Parses the argument of `is_id`.
    pub(super) fn parse_id_test(&mut self, function: Token) -> ParseResult<Expr> {
        if !self.is_in_observable {
            return Err(report_misuse(function, "can be used only in `predicate` and `plot`"));
        }
        let kind = ExprKind::IsTrueId(self.parse_variable_ref()?);
        Ok(Expr::new_leaf(kind, function.location).with_condition_type(true))
    }

    /// Returns whether `ExprKind::Aggregate(index)` is a call of `distinct` in the current scope.
    pub(super) fn is_distinct_count(&self, index: usize) -> bool {
        if self.scope == Scope::Plot {
            matches!(self.program.statistics[index], Statistic::Distinct(_))
        } else {
            matches!(self.program.aggregates[index], Aggregate::Distinct(_))
        }
    }

    /// Parses the argument of a `function` of all agents. `all(c)` becomes `count(not c) = 0`, and `any(c)` becomes
    /// `count(c) > 0`.
    pub(super) fn parse_aggregate(&mut self, function: Token) -> ParseResult<Expr> {
        let location = function.location;
        let index = match self.scope {
            Scope::Plot => {
                let statistic = self.parse_statistic(function)?;
                self.program.statistics.push(statistic);
                self.program.statistics.len() - 1
            }
            _ if function.canonical == "sum" => {
                return Err(report_misuse(function, "can be used only in `plot`, and not inside another"));
            }
            Scope::Population => {
                let aggregate = if function.canonical == "distinct" {
                    Aggregate::Distinct(self.parse_variable_name()?)
                } else {
                    Aggregate::Count(self.parse_counted_condition(function)?)
                };
                self.program.aggregates.push(aggregate);
                self.program.aggregates.len() - 1
            }
            _ => {
                let reason = "can be used only in `safe when`, `correct when`, `predicate` and `plot`, and not inside another";
                return Err(report_misuse(function, reason));
            }
        };
        check_limit(index + 1, MAX_AGGREGATES, "counts over all agents", location)?;
        let count = Expr::new_leaf(ExprKind::Aggregate(index), location);
        match function.canonical {
            "all" => Expr::new_is_zero(location, count),
            "any" => Expr::new_binary(BinaryOp::Greater, location, count, Expr::new_number(0, location)),
            _ => Ok(count),
        }
    }

    fn parse_statistic(&mut self, function: Token) -> ParseResult<Statistic> {
        let create_statistic = match function.canonical {
            "sum" => Statistic::Sum,
            "min" => Statistic::Min,
            "max" => Statistic::Max,
            "distinct" => Statistic::Distinct,
            _ => return Ok(Statistic::Sum(self.parse_counted_condition(function)?)),
        };
        Ok(create_statistic(self.parse_in_scope(Scope::Agent, Self::parse_expression)?))
    }

    /// Parses the argument of `all`, `any` or `count`, and returns the condition of the agents that it counts.
    fn parse_counted_condition(&mut self, function: Token) -> ParseResult<Expr> {
        let condition = self.parse_in_scope(Scope::Agent, Self::parse_condition)?;
        if function.canonical == "all" {
            Expr::new_is_zero(function.location, condition)
        } else {
            Ok(condition)
        }
    }
}
