//! Initial states and faults of a program: those that it declares, and those inferred from its leader condition.

use super::bound_program::BoundProgram;
use super::identifiers::Identifiers;
use super::variable::VariableKind;
use crate::language::arithmetic::Width;
use crate::language::ast::{BinaryOp, Expr, ExprKind, Statement, list_expressions};
use crate::language::{Diagnostic, FaultPreset, Interpreter, Program, Semantics, Specification, StartPreset};
use crate::rng::SeededRng;

/// What a start or a fault knows of one agent.
#[derive(Clone, Copy, Debug)]
pub(crate) struct StartInput<'a> {
    pub id: i64,
    /// The number of its neighbours.
    pub degree: u32,
    /// The identifiers of the surviving agents.
    pub ids: &'a Identifiers,
}

/// A start of a program, which is looked up once for all agents.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ResolvedStart<'a> {
    name: &'a str,
    preset: Option<StartPreset>,
    /// `None` unless it is declared.
    body: Option<&'a [Statement]>,
}

impl ResolvedStart<'_> {
    /// Returns a k such that its statements do the same for all agents whose identifiers are equal modulo k, if they
    /// read only remainders of the identifier, as `id mod 2` does.
    pub fn find_period(self) -> Option<u16> {
        if self.preset == Some(StartPreset::Random) {
            return None;
        }
        list_expressions(self.body?).into_iter().try_fold(1, extend_period)
    }
}

/// Returns a multiple of `period` that is also a period of `expr` in the identifier, if one is evident.
fn extend_period(period: u16, expr: &Expr) -> Option<u16> {
    match &expr.kind {
        ExprKind::Id(_) | ExprKind::Degree | ExprKind::Binary(BinaryOp::Random, ..) => None,
        ExprKind::Binary(BinaryOp::Modulo, left, right)
            if let (ExprKind::Id(_), &ExprKind::Number(divisor @ 1..)) = (&left.kind, &right.kind) =>
        {
            period.checked_mul(divisor.try_into().ok()?)
        }
        ExprKind::Binary(_, left, right) => extend_period(extend_period(period, left)?, right),
        ExprKind::Unary(_, operand) => extend_period(period, operand),
        _ => Some(period),
    }
}

impl Program {
    /// Returns the start called `name`, which must be declared or a preset.
    pub(crate) fn resolve_start<'a>(&'a self, name: &'a str) -> ResolvedStart<'a> {
        ResolvedStart { name, preset: StartPreset::from_name(name), body: self.find_start(name) }
    }

    /// Returns the names of its starts: the declared and inferred presets, then the other declared ones.
    pub(super) fn list_start_names(&self) -> Vec<&str> {
        let mut names = Vec::new();
        for preset in StartPreset::ALL {
            let is_inferred = match preset {
                StartPreset::Random => true,
                StartPreset::AllLeaders | StartPreset::NoLeader => self.has_leader(),
                StartPreset::Safe => {
                    self.specification() == Specification::Election && self.safe_condition.is_none()
                }
                StartPreset::FalseId => false,
            };
            if is_inferred || self.find_start(preset.name()).is_some() {
                names.push(preset.name());
            }
        }
        let declared = self.starts.iter().map(|(name, _)| name.as_str());
        names.extend(declared.filter(|name| StartPreset::from_name(name).is_none()));
        names
    }

    /// Returns the name of the start of a scenario that names none: `all-leaders`, or without a leader the first
    /// declared one, or else `random`.
    pub(crate) fn get_default_start_name(&self) -> &str {
        match self.starts.first() {
            _ if self.has_leader() => StartPreset::AllLeaders.name(),
            Some((name, _)) => name,
            None => StartPreset::Random.name(),
        }
    }

    /// Returns whether a start or a fault has `degree`.
    pub(crate) fn reads_degree(&self) -> bool {
        let bodies = self.starts.iter().map(|(_, body)| body).chain(self.faults.iter().map(|(_, body)| body));
        let is_degree = |kind: &ExprKind| matches!(kind, ExprKind::Degree);
        bodies.flat_map(|body| list_expressions(body)).any(|expr| expr.contains(&is_degree))
    }

    /// Returns whether the start called `name` depends on the seed.
    pub(crate) fn is_start_random(&self, name: &str) -> bool {
        let is_draw = |kind: &ExprKind| matches!(kind, ExprKind::Binary(BinaryOp::Random, ..));
        let expressions = list_expressions(self.find_start(name).unwrap_or_default());
        name == StartPreset::Random.name() || expressions.iter().any(|expr| expr.contains(&is_draw))
    }

    /// Returns the faults that it declares, and `leader` if it has a leader.
    pub(super) fn list_fault_presets(&self) -> Vec<FaultPreset> {
        let is_supported = |&fault: &FaultPreset| {
            (fault == FaultPreset::Leader && self.has_leader()) || self.find_fault(fault).is_some()
        };
        FaultPreset::ALL.into_iter().filter(is_supported).collect()
    }

    /// Returns the body of the start called `name`, if it is declared.
    fn find_start(&self, name: &str) -> Option<&[Statement]> {
        self.starts.iter().find(|(other, _)| other == name).map(|(_, body)| body.as_slice())
    }

    /// Returns the body of `fault`, if it is declared.
    fn find_fault(&self, fault: FaultPreset) -> Option<&[Statement]> {
        self.faults.iter().find(|(other, _)| *other == fault).map(|(_, body)| body.as_slice())
    }
}

impl BoundProgram {
    /// Overwrites `values` with the state of `agent` in the start `name`. A preset that is not declared is inferred.
    pub fn apply_start(
        &self,
        name: &str,
        agent: StartInput,
        rng: &mut SeededRng,
        values: &mut [i128],
    ) -> Result<(), Diagnostic> {
        self.apply_resolved_start(self.program().resolve_start(name), agent, rng, values)
    }

    /// As [`Self::apply_start`], without the lookup.
    #[inline]
    pub fn apply_resolved_start(
        &self,
        ResolvedStart { name, preset, body }: ResolvedStart,
        agent: StartInput,
        rng: &mut SeededRng,
        values: &mut [i128],
    ) -> Result<(), Diagnostic> {
        let StartInput { id, ids, .. } = agent;
        let is_random = preset == Some(StartPreset::Random);
        for (value, variable) in values.iter_mut().zip(&self.variables) {
            let (min, max) = variable.kind.range().into_inner();
            // Released links replay only as long as these draws stay the same.
            *value = match variable.kind {
                VariableKind::Flag if is_random => rng.sample_below(2).into(),
                VariableKind::Identifier if is_random => ids.sample(rng).into(),
                VariableKind::Identifier => id.into(),
                _ if is_random => min + rng.sample_up_to(min.abs_diff(max)) as i128,
                _ => min,
            };
        }
        let interpreter = &mut self.create_start_interpreter(agent, rng, values);
        if let Some(body) = body {
            return interpreter.execute(body);
        }
        let is_leader = match preset {
            Some(StartPreset::Random) => return Ok(()),
            Some(StartPreset::AllLeaders) => true,
            Some(StartPreset::Safe) => id == ids.min(),
            _ => false,
        };
        self.infer_state(name, is_leader, interpreter)
    }

    /// Applies `fault` to the `values` of `agent`. An undeclared `leader` gives its `all-leaders` state.
    pub fn apply_fault(
        &self,
        fault: FaultPreset,
        agent: StartInput,
        rng: &mut SeededRng,
        values: &mut [i128],
    ) -> Result<(), Diagnostic> {
        match self.program().find_fault(fault) {
            Some(body) => self.create_start_interpreter(agent, rng, values).execute(body),
            None => self.apply_start(StartPreset::AllLeaders.name(), agent, rng, values),
        }
    }

    fn create_start_interpreter<'a>(
        &'a self,
        agent: StartInput,
        rng: &'a mut SeededRng,
        values: &'a mut [i128],
    ) -> Interpreter<'a> {
        Interpreter {
            width: Width::Unrestricted,
            ids: [agent.id; 2],
            degree: agent.degree,
            rng: Some(rng),
            ..self.create_interpreter(agent.ids.range(), values)
        }
    }

    /// Changes the agent's variables so that the leader condition equals `is_leader`. It tries, in order: the
    /// current values; the maximum of each variable in the condition; the values of the condition's equations.
    fn infer_state(
        &self,
        start_name: &str,
        is_leader: bool,
        interpreter: &mut Interpreter,
    ) -> Result<(), Diagnostic> {
        let condition = &self.program().leader_condition;
        let expected = i128::from(is_leader);
        if interpreter.evaluate(condition)? != expected {
            for (index, variable) in self.variables.iter().enumerate() {
                if condition.reads_variable(index) {
                    interpreter.values[index] = *variable.kind.range().end();
                }
            }
        }
        if interpreter.evaluate(condition)? != expected {
            self.satisfy_equations(condition, interpreter)?;
        }
        if interpreter.evaluate(condition)? != expected {
            let role = if is_leader { "leader" } else { "follower" };
            let hint =
                format!("declare the start, as in `start {start_name}: {} <- …`", self.variables[0].name);
            return Err(condition
                .location
                .to_diagnostic(format!("no state of a {role} follows from this condition; {hint}")));
        }
        Ok(())
    }

    /// Assigns `value` to `variable` for each `variable = value` in `condition`, if it is in range. It descends into
    /// both operands of `and`, and into the left operand of `or`.
    fn satisfy_equations(&self, condition: &Expr, interpreter: &mut Interpreter) -> Result<(), Diagnostic> {
        let ExprKind::Binary(op, left, right) = &condition.kind else { return Ok(()) };
        let (target, value) = match (op, &left.kind, &right.kind) {
            (BinaryOp::And, ..) => {
                self.satisfy_equations(left, interpreter)?;
                return self.satisfy_equations(right, interpreter);
            }
            (BinaryOp::Or, ..) => return self.satisfy_equations(left, interpreter),
            (BinaryOp::Equal, ExprKind::Variable(target), _) => (target, interpreter.evaluate(right)?),
            (BinaryOp::Equal, _, ExprKind::Variable(target)) => (target, interpreter.evaluate(left)?),
            _ => return Ok(()),
        };
        if self.ranges[target.variable].contains(value) {
            interpreter.values[target.variable] = value;
        }
        Ok(())
    }
}
