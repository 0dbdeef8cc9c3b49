//! Generates the loops over steps that have no event. Each returns before the first step that it cannot execute.

use super::dataflow::Value;
use super::function_builder::{CURSOR, FunctionBuilder, Label};
use super::memory::{AgentRecord, CellCopy};
use super::safety::can_have_witness;
use super::transition::{Exclusions, Transition};
use crate::backend::layout::{ARC_SIZE, HeaderCell};
use crate::protocol::BoundProgram;

/// Which changes of the leaders a fast loop executes, from the fastest loop to the most general.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum LeaderPolicy {
    /// No variable of the leader condition changes, so the code that changes one is left out.
    Guarded,
    /// The set of leaders does not change.
    Constant,
    /// Outside a term, the number of leaders changes within its extremes so far.
    Counted,
}

/// How a fast loop finds out that its term may have become safe.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SafetyPolicy {
    /// It does not, because no term awaits the safe set.
    Ignored,
    /// It returns once the last witness has ceased to be one, which is after the step that has that effect.
    Witness,
    /// It maintains the aggregates, which watched conditions need too.
    Aggregates,
}

/// One variant of the loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct FastLoop {
    pub leader_policy: LeaderPolicy,
    pub safety_policy: SafetyPolicy,
}

impl FastLoop {
    /// Returns whether it can ever execute a step under `bound`.
    pub fn is_applicable(self, bound: &BoundProgram) -> bool {
        match self.safety_policy {
            policy if bound.has_watched_conditions() => policy == SafetyPolicy::Aggregates,
            SafetyPolicy::Ignored => true,
            SafetyPolicy::Witness => can_have_witness(bound),
            SafetyPolicy::Aggregates => bound.election_safe_condition().is_some(),
        }
    }
}

impl FunctionBuilder<'_> {
    /// Emits the body of a function that takes [`CURSOR`] and `END` as addresses of steps, and returns that of the
    /// first step that it has not executed.
    pub fn emit_fast_loop(&mut self, variant: FastLoop) {
        let exclusions =
            Exclusions { frozen_variables: self.find_frozen_variables(variant), notable_coins: true };
        let has_aggregates = variant.safety_policy == SafetyPolicy::Aggregates;
        let counter = (variant.leader_policy == LeaderPolicy::Counted).then(|| self.create_leader_counter());
        let count_words = if has_aggregates { self.copy_count_words() } else { Vec::new() };
        let witness = (variant.safety_policy == SafetyPolicy::Witness).then(|| self.select_last_witness());
        let min_timer = self.load_cell(HeaderCell::MinTimer);
        self.emit_block(|builder, exit| {
            if let Some(witness) = &witness {
                let has_crashed = builder.test_has_crashed(witness);
                builder.jump_if(has_crashed, exit);
            }
            builder.emit_loop(ARC_SIZE, |builder, next_step| {
                if let Some(witness) = &witness {
                    builder.exit_unless_violated(witness, exit);
                }
                let agents = builder.select_arc();
                builder.jump_if_disabled(&agents, next_step);
                if variant.leader_policy == LeaderPolicy::Guarded {
                    builder.reuse_flags(&agents);
                }
                let mut transition = builder.translate_interaction(&agents, exclusions, exit);
                if let Some(new_timer) = builder.find_min_new_timer(&agents, &transition) {
                    let is_new_extreme = builder.values.test_less(new_timer, min_timer);
                    builder.jump_if(is_new_extreme, exit);
                }
                if let Some(counter) = &counter {
                    builder.count_leaders(counter, &agents, &mut transition, exit);
                } else {
                    builder.exit_if_leaders_change(&agents, &transition, exit);
                }
                if has_aggregates {
                    builder.count_aggregates(&agents, &mut transition, &count_words, exit);
                }
                builder.commit_step(&agents, &transition);
            });
        });
        if let Some(counter) = counter {
            self.store_leader_counter(counter);
        }
        for copy in count_words {
            self.store_copy(copy);
        }
        self.emit().local_get(CURSOR);
    }

    /// A witness keeps violating the same part of the condition for many steps, so jumps on those parts are predictable.
    fn exit_unless_violated(&mut self, witness: &AgentRecord, exit: Label) {
        self.emit_block(|builder, violated| {
            let is_violated = builder.test_violation(witness);
            builder.jump_if(is_violated, violated);
            builder.jump_if(Value::TRUE, exit);
        });
    }

    /// Makes an interaction that asks whether one of `agents` is a leader read the stored flags.
    fn reuse_flags(&mut self, agents: &[AgentRecord; 2]) {
        for agent in agents {
            let is_leader = self.test_agent(&self.bound.leader_condition, &agent.fields);
            self.values.substitute(is_leader, agent.fields[self.layout.flags_field]);
        }
    }

    fn exit_if_leaders_change(&mut self, agents: &[AgentRecord; 2], transition: &Transition, exit: Label) {
        for difference in self.update_flags(agents, &mut transition.clone()) {
            let has_changed = self.values.test_not_equal(difference, 0);
            self.jump_if(has_changed, exit);
        }
    }

    /// A change of a variable with a hash table is left to the general step.
    fn find_frozen_variables(&self, FastLoop { leader_policy, safety_policy }: FastLoop) -> u64 {
        let is_frozen = |&variable: &usize| {
            let has_table = self.layout.tables.iter().any(|table| table.variable_index == variable);
            let affects_leaders = self.bound.leader_condition.reads_variable(variable);
            (safety_policy == SafetyPolicy::Aggregates && has_table)
                || (leader_policy == LeaderPolicy::Guarded && affects_leaders)
        };
        (0..self.bound.variables.len()).filter(is_frozen).fold(0, |mask, variable| mask | 1 << variable)
    }

    /// Updates `count_words` and the contributions in `transition`, or jumps to `exit` if the term would become safe,
    /// or a watched condition would change.
    fn count_aggregates(
        &mut self,
        agents: &[AgentRecord; 2],
        transition: &mut Transition,
        count_words: &[CellCopy],
        exit: Label,
    ) {
        let mut words: Vec<Value> = count_words.iter().map(|word| word.value).collect();
        for (agent, fields) in agents.iter().zip(&mut transition.fields) {
            self.replace_contributions(agent, fields, &mut words);
        }
        let is_safe = self.test_safe_condition(&words);
        self.emit_if(is_safe, |builder| {
            let awaits_safe_set = builder.get_cell(HeaderCell::AwaitsSafeSet);
            builder.jump_if(awaits_safe_set, exit);
        });
        if self.bound.has_watched_conditions() {
            let new_conditions = self.test_watched_conditions(&words);
            let old_conditions = self.get_cell(HeaderCell::Conditions);
            let has_changed = self.values.test_not_equal(new_conditions, old_conditions);
            self.jump_if(has_changed, exit);
        }
        for (copy, word) in count_words.iter().zip(words) {
            self.write_local(copy.local, word);
        }
    }
}
