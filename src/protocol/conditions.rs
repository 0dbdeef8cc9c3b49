//! Binds the conditions on the whole population, with only the aggregates that they need.

use super::bound_program::BoundProgram;
use super::identifiers::Identifiers;
use super::specialization::specialize_expression;
use crate::language::ast::{Aggregate, BinaryOp, Expr, ExprKind};
use crate::language::{MAX_PREDICATES, Specification};

/// In a mask of conditions, the predicates have the bits of their indices.
pub(crate) const PREDICATE_BITS: u32 = (1 << MAX_PREDICATES) - 1;
/// In a mask of conditions, the specification, if that is a condition.
pub(crate) const CORRECT_BIT: u32 = 1 << MAX_PREDICATES;
/// In a mask of conditions, the safe condition, if the specification is a condition.
pub(crate) const SAFE_BIT: u32 = CORRECT_BIT << 1;

/// A condition that an engine evaluates after every step.
#[derive(Clone, Debug)]
pub(crate) struct WatchedCondition {
    /// The bits that it sets in a mask of conditions while it holds.
    pub bits: u32,
    pub condition: Expr,
}

impl BoundProgram {
    /// Binds the specification, the safe set and the predicates in the mask `watched_predicates`.
    pub fn bind_conditions(&mut self, watched_predicates: u32) {
        let program = &self.definition.program;
        let mut source_indices = Vec::new();
        let mut bind = |condition: &Expr| {
            let mut condition = specialize_expression(condition, &self.constants);
            renumber_aggregates(&mut condition, &mut source_indices);
            condition
        };
        self.safe_condition = program.safe_condition.as_ref().map(&mut bind);
        self.correct_condition = program.correct_condition.as_ref().map(&mut bind);

        self.watched_predicates = watched_predicates;
        self.watched_conditions.clear();
        let mut watch = |bits, condition| self.watched_conditions.push(WatchedCondition { bits, condition });
        match (&self.correct_condition, &self.safe_condition) {
            (Some(correct), Some(safe)) => {
                watch(CORRECT_BIT, correct.clone());
                watch(SAFE_BIT, safe.clone());
            }
            (Some(only), None) | (None, Some(only)) if self.specification == Specification::Condition => {
                let only = only.clone();
                watch(CORRECT_BIT | SAFE_BIT, only.clone());
                self.correct_condition = Some(only);
            }
            _ => {}
        }
        for (index, predicate) in program.predicates.iter().enumerate() {
            if watched_predicates >> index & 1 == 1 {
                watch(1 << index, bind(&predicate.condition));
            }
        }

        let specialize = |&index: &usize| match &program.aggregates[index] {
            Aggregate::Count(condition) => {
                Aggregate::Count(specialize_expression(condition, &self.constants))
            }
            distinct => distinct.clone(),
        };
        self.aggregates = source_indices.iter().map(specialize).collect();
    }

    /// Returns whether an engine must maintain the aggregates at every step.
    #[inline]
    pub fn has_watched_conditions(&self) -> bool {
        !self.watched_conditions.is_empty()
    }

    /// The safe condition of an election, which is evaluated only while a term is not yet safe.
    pub fn election_safe_condition(&self) -> Option<&Expr> {
        if self.specification == Specification::Election { self.safe_condition.as_ref() } else { None }
    }

    /// Returns the mask of the watched conditions that hold if the survivors have `ids`, and the aggregates `totals`.
    pub fn test_watched_conditions(&self, ids: &Identifiers, totals: &[i64]) -> u32 {
        self.select_watched_conditions(|condition| {
            self.test_population(condition, ids.range(), ids.count(), totals)
        })
    }

    /// Returns the mask of the watched conditions that may change while only the `changing_variables` do. `ids` and
    /// `totals` are as for [`Self::test_watched_conditions`].
    pub fn find_unsettled_conditions(
        &self,
        changing_variables: &[usize],
        ids: &Identifiers,
        totals: &[i64],
    ) -> u32 {
        let is_changing = |kind: &ExprKind| match kind {
            &ExprKind::Aggregate(index) => {
                changing_variables.iter().any(|&variable| self.aggregates[index].reads_variable(variable))
            }
            _ => false,
        };
        let decide_comparison = |condition: &Expr| {
            let is_constant = !condition.contains(&is_changing);
            is_constant.then(|| self.test_population(condition, ids.range(), ids.count(), totals))
        };
        self.select_watched_conditions(|condition| decide_condition(condition, &decide_comparison).is_none())
    }

    fn select_watched_conditions(&self, is_selected: impl Fn(&Expr) -> bool) -> u32 {
        let selected = self.watched_conditions.iter().filter(|watched| is_selected(&watched.condition));
        selected.fold(0, |mask, watched| mask | watched.bits)
    }
}

/// Makes `condition` refer to each aggregate by the position of its index in `source_indices`, and appends the missing ones.
fn renumber_aggregates(condition: &mut Expr, source_indices: &mut Vec<usize>) {
    condition.update_leaves(&mut |leaf| {
        if let ExprKind::Aggregate(index) = leaf {
            *index = source_indices.iter().position(|other| other == index).unwrap_or_else(|| {
                source_indices.push(*index);
                source_indices.len() - 1
            });
        }
    });
}

/// Evaluates `and` and `or` in three-valued logic, in which `None` is unknown. `decide_comparison` evaluates the rest.
fn decide_condition(condition: &Expr, decide_comparison: &dyn Fn(&Expr) -> Option<bool>) -> Option<bool> {
    match &condition.kind {
        ExprKind::Binary(op, left, right) if op.is_logical() => {
            let deciding_value = Some(*op == BinaryOp::Or);
            let left = decide_condition(left, decide_comparison);
            let right = decide_condition(right, decide_comparison);
            if left == deciding_value || right == deciding_value { deciding_value } else { left.and(right) }
        }
        _ => decide_comparison(condition),
    }
}
