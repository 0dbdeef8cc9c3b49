//! Name resolution: variables, locals, constants and functions, each in the scopes that allow it.

use super::state::{ParseResult, Parser, Scope};
use crate::language::ast::{
    BUILT_IN_CONSTANTS, BinaryOp, Domain, Expr, ExprKind, INITIATOR, RESPONDER, UnaryOp, VariableRef,
};
use crate::language::diagnostic::Diagnostic;
use crate::language::lexer::Token;

/// The names that cannot be declared. A declaration may shadow the other constants and the functions.
const RESERVED_NAMES: [&str; 6] = ["x", "y", "id", "n", "N", "Delta"];

impl<'a> Parser<'a> {
    /// Parses an identifier that is neither reserved nor declared. `description` names it in the error.
    pub(super) fn parse_new_name(&mut self, description: &str) -> ParseResult<Token<'a>> {
        let name = self.expect_identifier(description)?;
        if RESERVED_NAMES.contains(&name.canonical) || self.list_declared_names().contains(&name.canonical) {
            return Err(report_misuse(name, "is already defined; choose another name"));
        }
        Ok(name)
    }

    /// Returns the names of the parameters, variables, named values, predicates and locals in scope.
    fn list_declared_names(&self) -> Vec<&str> {
        let mut names: Vec<&str> = self.program.parameters.iter().map(|parameter| &*parameter.name).collect();
        for variable in &self.program.variables {
            names.push(&variable.name);
            if let Domain::Enumeration(value_names) = &variable.domain {
                names.extend(value_names.iter().map(String::as_str));
            }
        }
        names.extend(self.program.predicates.iter().map(|predicate| &*predicate.name));
        names.extend(self.locals.iter().map(|local| local.name));
        names
    }

    fn is_single_agent_scope(&self) -> bool {
        matches!(self.scope, Scope::Agent | Scope::Start)
    }

    /// Returns the agent index of `name`: `x` or `y` in the interaction, and `v` where there is one agent.
    fn resolve_agent(&self, name: Token) -> ParseResult<usize> {
        let Token { text, location, .. } = name;
        match (name.canonical, self.scope) {
            ("x", Scope::Interaction) => Ok(INITIATOR),
            ("y", Scope::Interaction) => Ok(RESPONDER),
            ("v", _) if self.is_single_agent_scope() => Ok(INITIATOR),
            (_, Scope::Interaction) => Err(location.to_diagnostic(format!(
                "expected the initiator `x` or the responder `y`, but found `{text}`"
            ))),
            _ if self.is_single_agent_scope() => {
                Err(location.to_diagnostic(format!("there is only one agent here, so omit the `{text}`")))
            }
            _ => Err(self.report_missing_agent(name)),
        }
    }

    /// Returns the error for the per-agent `name` in a scope that has no implicit agent.
    fn report_missing_agent(&self, name: Token) -> Diagnostic {
        let text = name.text;
        name.location.to_diagnostic(match self.scope {
            Scope::Interaction => format!("specify the agent: `x.{text}` or `y.{text}`"),
            Scope::Population | Scope::Plot => {
                format!("`{text}` belongs to an agent; use it inside all(…), any(…) or count(…)")
            }
            _ => format!("`{text}` belongs to an agent, and only parameters and constants can be used here"),
        })
    }

    /// Parses the name of a declared variable, and returns its index.
    pub(super) fn parse_variable_name(&mut self) -> ParseResult<usize> {
        let name = self.expect_identifier("the name of a variable")?;
        self.program.find_variable(name.canonical).ok_or_else(|| {
            let names: Vec<&str> = self.program.variables.iter().map(|variable| &*variable.name).collect();
            report_misuse(
                name,
                &format!("is not a variable that is declared above{}", format_candidates(&names)),
            )
        })
    }

    /// Parses `x.timer`, or `timer` alone where there is one agent.
    pub(super) fn parse_variable_ref(&mut self) -> ParseResult<VariableRef> {
        let first = self.peek();
        if self.peek_nth(1).canonical == "." {
            let agent = self.resolve_agent(first)?;
            self.next_token();
            self.expect(".")?;
            return Ok(VariableRef { agent, variable: self.parse_variable_name()? });
        }
        let variable = self.parse_variable_name()?;
        if !self.is_single_agent_scope() {
            return Err(self.report_missing_agent(first));
        }
        Ok(VariableRef { agent: INITIATOR, variable })
    }

    /// Parses an operand that begins with an identifier.
    pub(super) fn parse_named_operand(&mut self) -> ParseResult<Expr> {
        let name = self.peek();
        let second = self.peek_nth(1).canonical;
        if second == "(" {
            self.next_token();
            self.expect("(")?;
            let call = self.parse_call(name)?;
            self.expect(")")?;
            Ok(call)
        } else if second == "." && self.peek_nth(2).canonical == "id" {
            self.next_token();
            self.expect(".")?;
            self.expect("id")?;
            Ok(Expr::new_leaf(ExprKind::Id(self.resolve_agent(name)?), name.location))
        } else if second == "." || self.program.find_variable(name.canonical).is_some() {
            let reference = self.parse_variable_ref()?;
            let is_flag = matches!(self.program.variables[reference.variable].domain, Domain::Flag);
            Ok(Expr::new_leaf(ExprKind::Variable(reference), name.location).with_condition_type(is_flag))
        } else {
            self.next_token();
            self.resolve_name(name)
        }
    }

    /// Resolves an identifier that is neither a variable nor a function.
    fn resolve_name(&self, token: Token) -> ParseResult<Expr> {
        let name = token.canonical;
        let new_leaf = |kind| Expr::new_leaf(kind, token.location);
        if let Some(index) = self.locals.iter().position(|local| local.name == name) {
            if self.scope == Scope::Constant {
                let reason = "is not constant, and a probability takes only parameters and constants";
                return Err(report_misuse(token, reason));
            }
            return Ok(new_leaf(ExprKind::Local(index)).with_condition_type(self.locals[index].is_condition));
        }
        if let Some(index) = self.program.parameters.iter().position(|parameter| parameter.name == name) {
            return Ok(new_leaf(ExprKind::Constant(BUILT_IN_CONSTANTS.len() + index)));
        }
        if let Some(value) = self.find_named_value(name) {
            return Ok(new_leaf(ExprKind::Number(value as i128)));
        }
        if let Some(index) = self.program.find_predicate(name) {
            return self.inline_predicate(index, token);
        }
        if let Some(index) = BUILT_IN_CONSTANTS.iter().position(|&constant| constant == name) {
            let is_condition = matches!(name, "directed" | "complete");
            return Ok(new_leaf(ExprKind::Constant(index)).with_condition_type(is_condition));
        }
        match name {
            "diameter" if self.scope == Scope::Theorem => Ok(new_leaf(ExprKind::Diameter)),
            "degree" if self.scope == Scope::Start => Ok(new_leaf(ExprKind::Degree)),
            "degree" => {
                Err(report_misuse(token, "can be used only in `start` and `plant`; store it in a variable"))
            }
            "min_id" | "max_id" if matches!(self.scope, Scope::Constant | Scope::Theorem) => {
                Err(report_misuse(token, "cannot be used in a parameter, an assumption or a probability"))
            }
            "min_id" => Ok(new_leaf(ExprKind::MinId)),
            "max_id" => Ok(new_leaf(ExprKind::MaxId)),
            "id" if self.is_single_agent_scope() => Ok(new_leaf(ExprKind::Id(INITIATOR))),
            "id" => Err(self.report_missing_agent(token)),
            "x" | "y" => Err(report_misuse(token, "is an agent; expected a `.` and one of its variables")),
            _ => {
                let mut candidates = self.list_declared_names();
                candidates.extend(["n", "N", "Delta"]);
                Err(report_misuse(token, &format!("is not declared above{}", format_candidates(&candidates))))
            }
        }
    }

    /// Returns the integer that `name` stands for, if it is a value of an enumeration.
    fn find_named_value(&self, name: &str) -> Option<usize> {
        self.program.variables.iter().find_map(|variable| match &variable.domain {
            Domain::Enumeration(value_names) => value_names.iter().position(|value_name| value_name == name),
            _ => None,
        })
    }

    /// Parses the arguments of `function`, without the parentheses, and returns the call.
    fn parse_call(&mut self, function: Token) -> ParseResult<Expr> {
        match function.canonical {
            "id" => {
                let agent = self.expect_identifier("an agent")?;
                Ok(Expr::new_leaf(ExprKind::Id(self.resolve_agent(agent)?), function.location))
            }
            "min" | "max" if self.scope == Scope::Plot && self.has_one_argument() => {
                self.parse_aggregate(function)
            }
            "min" => self.parse_binary_call(BinaryOp::Min, function),
            "max" => self.parse_binary_call(BinaryOp::Max, function),
            "random" if self.scope == Scope::Start => self.parse_binary_call(BinaryOp::Random, function),
            "random" => Err(report_misuse(
                function,
                "can be used only in `start` and `plant`; in the interaction, write `with probability 1/2: …`",
            )),
            "all" | "any" | "count" | "distinct" | "sum" => self.parse_aggregate(function),
            "is_id" => self.parse_id_test(function),
            "abs" => self.parse_unary_call(UnaryOp::Abs, function),
            "log" if self.scope == Scope::Theorem => self.parse_unary_call(UnaryOp::Log, function),
            "exp" if self.scope == Scope::Theorem => self.parse_unary_call(UnaryOp::Exp, function),
            "ceil_log" => self.parse_unary_call(UnaryOp::CeilLog, function),
            "ceil_log2" => self.parse_unary_call(UnaryOp::CeilLog2, function),
            "ceil_sqrt" => self.parse_unary_call(UnaryOp::CeilSqrt, function),
            _ => Err(report_misuse(
                function,
                "is not a function; the numeric functions are min, max, abs, ceil_log, ceil_log2 and ceil_sqrt",
            )),
        }
    }

    /// Returns whether no comma comes before the `)` of the call whose `(` has just been consumed.
    fn has_one_argument(&self) -> bool {
        let mut depth = 0;
        for token in &self.tokens[self.position..] {
            match token.canonical {
                "," | ")" if depth == 0 => return token.canonical == ")",
                "(" => depth += 1,
                ")" => depth -= 1,
                _ => {}
            }
        }
        true
    }

    fn parse_unary_call(&mut self, op: UnaryOp, function: Token) -> ParseResult<Expr> {
        let call = Expr::new_unary(op, function.location, self.parse_expression()?)?;
        if op != UnaryOp::Abs && !call.is_constant {
            return Err(report_misuse(function, "takes only parameters and constants"));
        }
        Ok(call)
    }

    /// Parses the two arguments of `random`, or the two or more of `min` and `max`, which fold to the left.
    fn parse_binary_call(&mut self, op: BinaryOp, function: Token) -> ParseResult<Expr> {
        let mut expr = self.parse_expression()?;
        self.expect(",")?;
        loop {
            expr = Expr::new_binary(op, function.location, expr, self.parse_expression()?)?;
            if op == BinaryOp::Random || !self.accept(",") {
                return Ok(expr);
            }
        }
    }
}

/// Returns an error at `name` whose message is that name followed by `reason`.
pub(super) fn report_misuse(name: Token, reason: &str) -> Diagnostic {
    name.location.to_diagnostic(format!("`{}` {reason}", name.text))
}

/// Returns the suffix of an error message that lists the valid `names`.
fn format_candidates(names: &[&str]) -> String {
    if names.is_empty() { String::new() } else { format!("; expected one of {}", names.join(", ")) }
}
