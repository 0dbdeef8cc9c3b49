//! Interprets a few interactions between the kinds of a configuration, to see which variables change.
//!
//! A proof would find the same, but symbolically and for the present values, which differ from one run to the next.
//! With those variables free from the start, it is a proof that has been cached.

use super::meeting::RoleVariable;
use super::summary::{AgentKind, ConfigurationSummary};
use super::timer::Timer;
use crate::language::ast::BOTH_AGENTS;
use crate::language::{Interpreter, Interval, Semantics};
use crate::protocol::bound_program::BoundProgram;

/// The changes of variables other than the timer, in interactions without a lucky coin that change no output.
#[derive(Debug, Default)]
pub(crate) struct ObservedChanges {
    pub(super) variables: Vec<RoleVariable>,
    /// Whether one of them changed otherwise than by losing 1, so that the configuration cannot be proved quiet.
    pub is_irregular: bool,
}

/// An agent with an extreme value of each interval of its kind.
struct SampleAgent {
    is_leader: bool,
    id: i64,
    values: Vec<i128>,
}

impl ConfigurationSummary {
    /// Returns the changes in meetings of agents whose `timer` is full, for each ordered pair of kinds.
    pub(crate) fn observe_changes(&self, bound: &BoundProgram, timer: Timer) -> ObservedChanges {
        let timer_range = self.find_range(timer.variable, true).unwrap_or(bound.ranges[timer.variable]);
        let full_timer = Interval::from_exact(timer.orient(timer.orient_range(timer_range).max));
        let kinds = self.list_widened_kinds(|kind| kind.ranges[timer.variable] = full_timer);
        let mut changes = ObservedChanges::default();
        for initiator in &kinds {
            for responder in &kinds {
                if initiator.has_several || !std::ptr::eq(initiator, responder) {
                    let x = SampleAgent::from_kind(initiator, |range| range.max);
                    let y = SampleAgent::from_kind(responder, |range| range.min);
                    self.observe_meeting(bound, timer, [x, y], &mut changes);
                }
            }
        }
        changes
    }

    fn observe_meeting(
        &self,
        bound: &BoundProgram,
        timer: Timer,
        mut agents: [SampleAgent; 2],
        changes: &mut ObservedChanges,
    ) {
        let context = self.context();
        let mut values = [&agents[0].values[..], &agents[1].values].concat();
        let mut interpreter = Interpreter {
            ids: agents.each_ref().map(|agent| agent.id),
            has_leader: context.has_leader,
            ..bound.create_interpreter(context.id_range, &mut values)
        };
        if interpreter.execute(&bound.interaction).is_err() {
            return;
        }
        // The intervals of a kind may include states with the other output.
        let keeps_output = |(agent, new_values): (&mut SampleAgent, &mut [i128])| {
            [&mut agent.values[..], new_values].into_iter().all(|values| {
                bound.test_agent(&bound.leader_condition, context.id_range, agent.id, values)
                    == agent.is_leader
            })
        };
        let variable_count = bound.variables.len();
        if !agents.iter_mut().zip(values.chunks_mut(variable_count)).all(keeps_output) {
            return;
        }
        for agent in BOTH_AGENTS {
            for variable in (0..variable_count).filter(|&variable| variable != timer.variable) {
                let difference = values[agent * variable_count + variable] - agents[agent].values[variable];
                let subject = RoleVariable { variable, is_leader: agents[agent].is_leader };
                if difference != 0 && !changes.variables.contains(&subject) {
                    changes.variables.push(subject);
                }
                changes.is_irregular |= !matches!(difference, -1 | 0);
            }
        }
    }
}

impl SampleAgent {
    fn from_kind(kind: &AgentKind, choose_end: fn(Interval) -> i128) -> Self {
        Self {
            is_leader: kind.is_leader,
            id: choose_end(kind.ids) as i64,
            values: kind.ranges.iter().copied().map(choose_end).collect(),
        }
    }
}
