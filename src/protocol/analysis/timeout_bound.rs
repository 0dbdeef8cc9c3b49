//! Proves that a term ends no later than its first timeout, whatever the coins do.
//!
//! Every variable that changes during the term is freed to its whole range. That alone would let a virus of any age
//! kill a new leader. So each free variable of the followers is also assumed to run out no later than their timers, and
//! the assumption is dropped if some step breaks it.

use std::ops::ControlFlow;

use super::meeting::{ConfigurationSet, Meeting, RoleVariable};
use super::quiet::QuietProof;
use super::summary::ConfigurationSummary;
use super::symbolic::Value;
use crate::language::ast::{BOTH_AGENTS, INITIATOR};
use crate::language::{Diagnostic, Interval};
use crate::protocol::bound_program::BoundProgram;

/// Why one round of the proof ends without one.
enum Interruption {
    /// This variable changes, so the proof must begin again with it free.
    Free(RoleVariable),
    /// This variable of a follower can outlast its timer.
    DropAssumption(usize),
    Fail(Diagnostic),
}

/// Proves that, for as long as the term of `summary` lasts, the timers follow the timer rule of `proof`, and that a
/// timeout ends the term. Returns the line that prevents it otherwise.
pub(super) fn prove_timeouts_bound_term(
    bound: &BoundProgram,
    summary: &ConfigurationSummary,
    proof: &QuietProof,
) -> Result<(), Diagnostic> {
    let levels = Interval { min: proof.timeout_level + 1, max: proof.full_level };
    let mut free_variables = Vec::new();
    let mut expiring_variables = Vec::new();
    loop {
        let set = ConfigurationSet::new(bound, summary, proof.timer, levels, free_variables.clone());
        match set.explore(bound, &mut 0, |meeting| {
            examine_path(meeting, proof.timeout_level, &expiring_variables)
        })? {
            None => return Ok(()),
            Some(Interruption::Fail(diagnostic)) => return Err(diagnostic),
            Some(Interruption::DropAssumption(variable)) => {
                expiring_variables.retain(|&other| other != variable)
            }
            Some(Interruption::Free(subject)) => {
                let RoleVariable { variable, is_leader } = subject;
                free_variables.push(subject);
                // Timers are full in the start, so a variable at its minimum meets the assumption there.
                if !is_leader
                    && summary.find_range(variable, false)
                        == Some(Interval::from_exact(bound.ranges[variable].min))
                {
                    expiring_variables.push(variable);
                }
            }
        }
    }
}

fn examine_path(
    meeting: &mut Meeting,
    timeout_level: i128,
    expiring_variables: &[usize],
) -> ControlFlow<Interruption> {
    let interruption = find_interruption(meeting, timeout_level, expiring_variables);
    match interruption {
        Some(interruption) if !meeting.is_impossible() => ControlFlow::Break(interruption),
        _ => ControlFlow::Continue(()),
    }
}

fn find_interruption(
    meeting: &mut Meeting,
    timeout_level: i128,
    expiring_variables: &[usize],
) -> Option<Interruption> {
    if find_outlasting_variable(meeting, timeout_level, expiring_variables).is_some() {
        return None;
    }
    let ruled_level = meeting.apply_timer_rule();
    if let Err(error) = meeting.path.interact() {
        return Some(Interruption::Fail(meeting.describe_error(&error)));
    }
    if meeting.find_changed_output().is_some() {
        return None;
    }
    let timer_variable = meeting.set.timer.variable;
    if meeting.path.is_at_most(ruled_level, Value::from_constant(timeout_level)) {
        return Some(Interruption::Fail(meeting.describe_variable(
            INITIATOR,
            timer_variable,
            "can run out without ending the term",
        )));
    }
    if let Some(agent) = meeting.find_deviating_timer(ruled_level) {
        return Some(Interruption::Fail(meeting.describe_variable(
            agent,
            timer_variable,
            "does not always follow the timer rule",
        )));
    }
    for (agent, subject) in meeting.list_other_variables() {
        if !meeting.set.free_variables.contains(&subject)
            && !meeting.has_changed_by(agent, subject.variable, 0)
        {
            return Some(Interruption::Free(subject));
        }
    }
    find_outlasting_variable(meeting, timeout_level, expiring_variables).map(Interruption::DropAssumption)
}

/// Returns one of `variables` that is now further above its minimum, at a follower, than that follower's timer is above
/// `timeout_level`.
fn find_outlasting_variable(
    meeting: &mut Meeting,
    timeout_level: i128,
    variables: &[usize],
) -> Option<usize> {
    variables.iter().copied().find(|&variable| {
        BOTH_AGENTS.into_iter().any(|agent| {
            let limit =
                meeting.get_new_level(agent).add_constant(meeting.bound.ranges[variable].min - timeout_level);
            !meeting.was_leader[agent]
                && !meeting.path.is_at_most(meeting.path.agents[agent].values[variable], limit)
        })
    })
}
