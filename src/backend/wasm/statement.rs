//! Generates the statements of the interaction. They read and assign the agents' fields in locals only.

use std::collections::BTreeMap;

use wasm_encoder::ValType;

use super::function_builder::{
    Binding, BranchStyle, CURSOR, EVENT_BITS, FunctionBuilder, Literal, create_i32_memarg,
};
use crate::backend::layout::EventBit;
use crate::language::SourceLocation;
use crate::language::ast::{BOTH_AGENTS, Branch, Expr, Guard, INITIATOR, Statement, VariableRef};

/// A coin that succeeds at most once in this many steps is left to the complete transition.
const MIN_RARE_COIN_PERIOD: u128 = 8;

impl FunctionBuilder<'_> {
    pub(super) fn emit_statements(&mut self, statements: &[Statement]) {
        for statement in statements {
            match statement {
                Statement::Assign { targets, value } => self.emit_assignment(targets, value),
                Statement::Let { index, value, .. } => {
                    let range = self.emit_integer(value, INITIATOR);
                    let local = self.pop_to_local(ValType::I64);
                    self.bindings.truncate(*index);
                    self.bindings.push(Binding { local, range });
                }
                Statement::Conditional(branches) if self.style == BranchStyle::Jump => {
                    self.emit_jumps(branches)
                }
                Statement::Conditional(branches) => _ = self.emit_selection(branches),
            }
        }
    }

    /// Returns whether the guarded path assumes that `variable` does not change. A change would need an update of the
    /// leaders or of a hash table.
    fn is_guarded(&self, variable: usize) -> bool {
        self.bound.leader_condition.reads_variable(variable)
            || self.layout.tables.iter().any(|table| table.variable_index == variable)
    }

    /// Evaluates `value` once, and assigns it to each of `targets`, with a range check where one can fail.
    fn emit_assignment(&mut self, targets: &[(VariableRef, SourceLocation)], value: &Expr) {
        let value_range = self.emit_integer(value, INITIATOR);
        let value_local = self.pop_to_local(ValType::I64);
        for &(VariableRef { agent, variable }, _) in targets {
            if self.style == BranchStyle::Guard && self.is_guarded(variable) {
                self.read_field(agent, variable);
                self.emit().local_get(value_local).i64_ne();
                self.emit_check();
                continue;
            }
            let range = self.layout.fields[variable].range;
            if !value_range.is_within(range) {
                // One unsigned comparison of `value − min` tests both ends.
                self.emit().local_get(value_local).i64_const(range.min as i64).i64_sub();
                self.emit().i64_const((range.max - range.min) as i64).i64_gt_u();
                self.emit_check();
            }
            self.assigned_fields[agent] |= 1 << variable;
            if self.style == BranchStyle::Jump {
                let field_local = self.field_locals[agent][variable];
                self.emit().local_get(value_local).local_set(field_local);
            } else {
                self.field_locals[agent][variable] = value_local;
            }
        }
    }

    /// Pushes whether `guard` holds, as an `i32`: 0 or 1.
    fn emit_guard(&mut self, guard: &Guard) {
        match guard {
            Guard::If(condition) => self.emit_condition(condition, INITIATOR),
            &Guard::Coin(index) => {
                let coins = create_i32_memarg(self.layout.coins_offset);
                self.emit()
                    .local_get(CURSOR)
                    .i32_load(coins)
                    .i32_const(index as i32)
                    .i32_shr_u()
                    .i32_const(1)
                    .i32_and();
            }
            Guard::Else => _ = self.emit().i32_const(1),
        }
    }

    /// Returns the event bits for the viruses that `branch` releases.
    fn compute_release_bits(&self, branch: &Branch) -> i32 {
        let Guard::Coin(index) = branch.guard else { return 0 };
        let [x_releases, y_releases] = self.bound.releasing_coins.map(|mask| (mask >> index & 1) as i32);
        x_releases << EventBit::InitiatorReleases as i32 | y_releases << EventBit::ResponderReleases as i32
    }

    fn emit_branch_body(&mut self, branch: &Branch) {
        let release_bits = self.compute_release_bits(branch);
        if release_bits != 0 {
            self.emit().i32_const(1);
            self.apply_predicate();
            self.emit()
                .i32_const(release_bits)
                .i32_mul()
                .local_get(EVENT_BITS)
                .i32_or()
                .local_set(EVENT_BITS);
        }
        self.emit_statements(&branch.body);
    }

    /// Emits a block with one `if` for each guard. A branch that is taken leaves the block.
    fn emit_jumps(&mut self, branches: &[Branch]) {
        self.emit_block(|builder| {
            for branch in branches {
                builder.emit_guard(&branch.guard);
                builder.emit_if(|builder| {
                    builder.emit_branch_body(branch);
                    builder.emit().br(1);
                });
            }
        });
    }

    /// Returns whether the guarded path ends as soon as `branch` is taken. A branch that only assigns constants to
    /// guarded variables often changes nothing, so its assignments are tested instead.
    fn ends_guarded_path(&self, branch: &Branch) -> bool {
        if let Guard::Coin(index) = branch.guard {
            let probability = self.bound.coins[index];
            if self.compute_release_bits(branch) != 0
                || probability.numerator <= probability.denominator / MIN_RARE_COIN_PERIOD
            {
                return true;
            }
        }
        let mut assigns_guarded = false;
        let mut does_more = false;
        for statement in &branch.body {
            if let Statement::Assign { targets, value } = statement {
                let guarded_count =
                    targets.iter().filter(|(target, _)| self.is_guarded(target.variable)).count();
                assigns_guarded |= guarded_count > 0;
                does_more |= guarded_count < targets.len() || !value.is_constant;
            }
        }
        assigns_guarded && does_more
    }

    /// Evaluates each of `branches` from the current values, and selects the results of the first whose guard holds.
    /// Returns `false` if each ends the guarded path.
    fn emit_selection(&mut self, branches: &[Branch]) -> bool {
        let Some((branch, later_branches)) = branches.split_first() else { return true };
        let is_last = matches!(branch.guard, Guard::Else);
        if self.style == BranchStyle::Guard && self.ends_guarded_path(branch) {
            self.emit_guard(&branch.guard);
            self.emit_check();
            return !is_last && self.emit_selection(later_branches);
        }
        if is_last {
            self.emit_branch_body(branch);
            return true;
        }

        self.emit_guard(&branch.guard);
        let condition = self.pop_to_local(ValType::I32);
        let initial_locals = self.field_locals.clone();
        self.predicate.push(Literal { local: condition, is_negated: false });
        self.emit_branch_body(branch);
        self.predicate.pop();
        let taken_locals = std::mem::replace(&mut self.field_locals, initial_locals);

        self.predicate.push(Literal { local: condition, is_negated: true });
        let can_skip_branch = self.emit_selection(later_branches);
        self.predicate.pop();
        if can_skip_branch {
            self.select_fields(condition, &taken_locals);
        } else {
            self.field_locals = taken_locals;
        }
        true
    }

    /// Gives each field its value in `taken_locals` if `condition` holds. Fields with equal values keep sharing a local.
    fn select_fields(&mut self, condition: u32, taken_locals: &[Vec<u32>; 2]) {
        let mut selected_locals = BTreeMap::new();
        for agent in BOTH_AGENTS {
            for (field_index, &taken) in taken_locals[agent].iter().enumerate() {
                let skipped = self.field_locals[agent][field_index];
                if taken != skipped {
                    let selected = *selected_locals.entry([taken, skipped]).or_insert_with(|| {
                        self.emit().local_get(taken).local_get(skipped).local_get(condition).select();
                        self.pop_to_local(ValType::I64)
                    });
                    self.field_locals[agent][field_index] = selected;
                }
            }
        }
    }
}
