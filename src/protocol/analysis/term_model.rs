//! Which of the estimate's premises a protocol meets. `docs/estimate.md` says what each one permits.

use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};

use super::meeting::{ConfigurationSet, RoleVariable};
use super::quiet::QuietProof;
use super::quiet_prover::QuietProver;
use super::reference::{Configuration, prove_reference_quiet};
use super::summary::ConfigurationSummary;
use super::symbolic::Value;
use super::timeout_bound::prove_timeouts_bound_term;
use super::timer::Timer;
use super::virus_rule::{VirusRule, find_virus_rule};
use crate::language::ast::{Aggregate, INITIATOR};
use crate::language::{Diagnostic, Interval, SourceLocation, StartPreset};
use crate::protocol::bound_program::BoundProgram;
use crate::protocol::identifiers::Identifiers;

/// How the holding time relates to the time that the estimate's model gives.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum EstimateCoverage {
    /// They are equal: the model has every way in which a term ends.
    Complete,
    /// The model has timeouts only. This coin can end a term sooner, so the model gives an upper bound.
    UpperBound(Diagnostic),
    /// This timeout is not proved to end a term, so the model gives a lower bound.
    LowerBound(Diagnostic),
}

/// What ends the term that begins in the `safe` start.
#[derive(Clone, Debug)]
pub(crate) struct TermModel {
    /// The index of the leader.
    pub leader: usize,
    /// Whether all followers have the same state in the `safe` start.
    pub are_followers_alike: bool,
    pub timer: Timer,
    /// The number of levels from a full timer to a timeout, which is the paper's tmax.
    pub level_count: u128,
    /// The safe set needs every timer to be fewer than this many levels below a full one.
    pub safe_level_count: u128,
    pub virus: Option<VirusRule>,
    pub coverage: EstimateCoverage,
}

impl TermModel {
    /// Analyses the `safe` start of the agents with `agent_ids`, or returns the line that prevents every estimate.
    /// Takes O(n).
    pub fn new(
        bound: &BoundProgram,
        agent_ids: Vec<i64>,
        ids: &Identifiers,
        is_directed: bool,
    ) -> Result<Self, Diagnostic> {
        let program = bound.program();
        let reject = |location: SourceLocation, message: &str| Err(location.to_diagnostic(message));
        if !program.has_leader() {
            return reject(
                SourceLocation::START,
                "the text has no `leader when`, and the estimate is of the term of one leader",
            );
        }
        if let Some(condition) = &program.correct_condition {
            return reject(
                condition.location,
                "the text has `correct when`, and the estimate is of the term of one leader",
            );
        }
        if program.reads_degree() {
            return reject(program.leader_condition.location, "the starts must not use `degree`");
        }
        let mut start = Configuration::from_safe_start(bound, agent_ids, ids)?;
        let summary = start.summarize();
        let prover = QuietProver::default();
        let safe_start_hint = "declare `start safe` with one leader and full timers";
        let proof = match prover.prove(bound, &summary, None).result {
            Ok(proof) => proof,
            Err(obstacle) => {
                prove_reference_quiet(bound, ids, &prover).or(Err(obstacle.diagnostic))?;
                return reject(program.leader_condition.location, safe_start_hint);
            }
        };
        if let Some(diagnostic) = &proof.irregular_change {
            return Err(diagnostic.clone());
        }
        let leaders: Vec<usize> = (0..start.ids.len()).filter(|&index| start.is_leader(index)).collect();
        let full_timer = Interval::from_exact(proof.timer.orient(proof.full_level));
        let has_full_timers = summary.find_range(proof.timer.variable, false) == Some(full_timer);
        let has_safe_start = program.list_start_names().contains(&StartPreset::Safe.name());
        let (&[leader], true) = (leaders.as_slice(), has_full_timers && has_safe_start) else {
            return reject(program.leader_condition.location, safe_start_hint);
        };
        if program.is_start_random(StartPreset::Safe.name()) {
            return reject(program.leader_condition.location, "the `safe` start must not use `random`");
        }

        let mut virus = None;
        let coverage = if proof.coin_effects.compute_total_mask() == 0 {
            find_harmless_timeout(bound, &summary, &proof)?
                .map_or(EstimateCoverage::Complete, EstimateCoverage::LowerBound)
        } else if let Some(rule) = find_virus_rule(&mut start, leader, &summary, &proof, is_directed)? {
            virus = Some(rule);
            EstimateCoverage::Complete
        } else {
            prove_timeouts_bound_term(bound, &summary, &proof)?;
            let coin = &program.coins[proof.coin_effects.compute_total_mask().trailing_zeros() as usize];
            EstimateCoverage::UpperBound(
                coin.numerator
                    .location
                    .to_diagnostic("this coin has an effect that is not the virus of P_RD"),
            )
        };
        Ok(Self {
            leader,
            are_followers_alike: (0..bound.ranges.len()).all(|variable| {
                summary.find_range(variable, false).is_some_and(|range| range.get_exact().is_some())
            }),
            timer: proof.timer,
            level_count: proof.level_count(),
            safe_level_count: count_safe_levels(&mut start, leader, &proof),
            virus,
            coverage,
        })
    }
}

/// Returns the reason for which a timeout may leave the term intact, unless every timeout ends it.
fn find_harmless_timeout(
    bound: &BoundProgram,
    summary: &ConfigurationSummary,
    proof: &QuietProof,
) -> Result<Option<Diagnostic>, Diagnostic> {
    let countdowns: Vec<RoleVariable> = proof.countdowns.iter().map(|countdown| countdown.subject).collect();
    let levels = Interval { min: proof.timeout_level + 1, max: proof.full_level };
    let set = ConfigurationSet::new(bound, summary, proof.timer, levels, countdowns);
    set.explore(bound, &mut 0, |meeting| {
        let ruled_level = meeting.apply_timer_rule();
        let is_timeout = meeting.path.is_at_most(ruled_level, Value::from_constant(proof.timeout_level));
        if !is_timeout
            || meeting.path.interact().is_ok() && meeting.find_changed_output().is_some()
            || meeting.is_impossible()
        {
            return ControlFlow::Continue(());
        }
        let fallback = || meeting.describe_variable(INITIATOR, proof.timer.variable, "can run out");
        let cause = proof.timeout.clone().unwrap_or_else(fallback);
        let level = proof.timer.orient(proof.timeout_level);
        let name = &bound.variables[proof.timer.variable].name;
        ControlFlow::Break(cause.location.to_diagnostic(format!(
            "the timer rule ends when {name} reaches {level}, and that does not always create a leader"
        )))
    })
}

/// Returns the least number of levels by which the followers' timers must be below full to leave the safe set. One
/// follower stands for all in the aggregates.
fn count_safe_levels(start: &mut Configuration, leader: usize, proof: &QuietProof) -> u128 {
    let bound = start.bound;
    let follower = usize::from(leader == 0);
    let follower_count = i64::from(bound.node_count) - 1;
    let mut is_safe = |deficit: u128| {
        start.state_mut(follower)[proof.timer.variable] =
            proof.timer.orient(proof.full_level - deficit as i128);
        let count = |aggregate: &Aggregate| match aggregate {
            Aggregate::Count(condition) => {
                let mut test = |index| {
                    i64::from(bound.test_agent(
                        condition,
                        bound.id_range,
                        start.ids[index],
                        start.state_mut(index),
                    ))
                };
                test(leader) + follower_count * test(follower)
            }
            &Aggregate::Distinct(variable) => {
                1 + i64::from(start.state_mut(leader)[variable] != start.state_mut(follower)[variable])
            }
        };
        let aggregates: Vec<i64> = bound.aggregates.iter().map(count).collect();
        bound.test_safe_condition(bound.id_range, follower_count + 1, &aggregates)
    };
    let mut unsafe_deficit = proof.level_count();
    let mut safe_deficit = 0;
    while unsafe_deficit - safe_deficit > 1 {
        let deficit = u128::midpoint(safe_deficit, unsafe_deficit);
        if is_safe(deficit) {
            safe_deficit = deficit;
        } else {
            unsafe_deficit = deficit;
        }
    }
    unsafe_deficit
}
