//! Proves that a configuration is quiet, from what the interaction does to its kinds of agents.
//!
//! The proof begins with each variable that `probe` finds constant at its present values. One that then changes is freed
//! to its whole range, and the proof begins again. Each path on which a step breaks the timer rule, or changes an output
//! or another variable, raises the timeout level to the highest level at which it can happen.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::ControlFlow;
use std::rc::Rc;

use super::meeting::{ConfigurationSet, Meeting, RoleVariable};
use super::quiet::{CoinEffects, Countdown, QuietProof};
use super::summary::ConfigurationSummary;
use super::symbolic::{MAX_OPERATION_COUNT, Value};
use super::timer::Timer;
use crate::language::{Diagnostic, Interval};
use crate::protocol::bound_program::BoundProgram;

/// The cache is cleared when it has this many results.
const CACHE_CAPACITY: usize = 256;

/// Why a configuration is not proved to be quiet.
#[derive(Clone, Debug)]
pub(crate) struct Obstacle {
    pub diagnostic: Diagnostic,
    /// Whether the variable that was tried as the timer does not behave as one.
    is_about_timer: bool,
}

/// The result of an attempt, which depends on the program and the configuration alone.
pub(crate) struct QuietAttempt {
    pub result: Result<Rc<QuietProof>, Obstacle>,
    /// The symbolic operations that it takes without the cache.
    pub operation_count: u64,
}

/// Why one round of a proof ends without one.
#[derive(Clone)]
enum Interruption {
    /// This variable changes, so the proof must begin again with it free.
    Free(RoleVariable),
    Fail(Obstacle),
}

/// The result of one round, with its number of operations.
type Round = (Result<Rc<QuietProof>, Interruption>, u64);

/// Proves configurations of one program quiet, and remembers its results.
#[derive(Default)]
pub(crate) struct QuietProver {
    cache: RefCell<HashMap<ConfigurationSet, Round>>,
}

impl QuietProver {
    /// Tries to prove the configuration of `summary` quiet. The timer is `known_timer`, or else any variable.
    pub fn prove(
        &self,
        bound: &BoundProgram,
        summary: &ConfigurationSummary,
        known_timer: Option<Timer>,
    ) -> QuietAttempt {
        let mut operation_count = 0;
        let mut obstacles = Vec::new();
        for timer in known_timer.map_or_else(|| Timer::list_candidates(bound), |timer| vec![timer]) {
            match self.prove_with_timer(bound, summary, timer, &mut operation_count) {
                Ok(proof) => return QuietAttempt { result: Ok(proof), operation_count },
                Err(obstacle) => obstacles.push(obstacle),
            }
            if operation_count > MAX_OPERATION_COUNT {
                break;
            }
        }
        let obstacle =
            obstacles.into_iter().min_by_key(|obstacle| obstacle.is_about_timer).unwrap_or_else(|| {
                let location = bound.program().variables[0].location;
                Obstacle {
                    diagnostic: location.to_diagnostic("no variable is a timer"),
                    is_about_timer: true,
                }
            });
        QuietAttempt { result: Err(obstacle), operation_count }
    }

    fn prove_with_timer(
        &self,
        bound: &BoundProgram,
        summary: &ConfigurationSummary,
        timer: Timer,
        operation_count: &mut u64,
    ) -> Result<Rc<QuietProof>, Obstacle> {
        let declaration = &bound.program().variables[timer.variable];
        let reject = |predicate: &str| {
            let diagnostic = declaration.location.to_diagnostic(format!("{} {predicate}", declaration.name));
            Err(Obstacle { diagnostic, is_about_timer: true })
        };
        let find_levels =
            |is_leader| summary.find_range(timer.variable, is_leader).map(|range| timer.orient_range(range));
        let mut levels = timer.orient_range(bound.ranges[timer.variable]);
        let present_levels =
            [true, false].into_iter().filter_map(find_levels).reduce(Interval::join).unwrap_or(levels);
        if let Some(leader_levels) = find_levels(true) {
            if leader_levels.min < present_levels.max || leader_levels.min == levels.min {
                return reject("is not a timer that is full at each leader");
            }
            levels.max = present_levels.max;
        }

        let mut free_variables = summary.observe_changes(bound, timer).variables;
        loop {
            let set = ConfigurationSet::new(bound, summary, timer, levels, free_variables.clone());
            let (result, round_operation_count) = self.get_or_run_round(bound, set, levels.min);
            *operation_count += round_operation_count;
            match result {
                Ok(proof) if present_levels.min > proof.timeout_level => return Ok(proof),
                Ok(_) => return reject("has run out at some agent"),
                Err(Interruption::Free(_)) if *operation_count > MAX_OPERATION_COUNT => {
                    return reject("has too many cases to examine as a timer");
                }
                Err(Interruption::Free(variable)) => free_variables.push(variable),
                Err(Interruption::Fail(obstacle)) => return Err(obstacle),
            }
        }
    }

    fn get_or_run_round(&self, bound: &BoundProgram, set: ConfigurationSet, min_level: i128) -> Round {
        let mut cache = self.cache.borrow_mut();
        if let Some(round) = cache.get(&set) {
            return round.clone();
        }
        let mut operation_count = 0;
        let round = (run_round(bound, &set, min_level, &mut operation_count).map(Rc::new), operation_count);
        if cache.len() == CACHE_CAPACITY {
            cache.clear();
        }
        cache.insert(set, round.clone());
        round
    }
}

/// Something that a path does, which matters only if the path can be taken above the timeout level.
#[derive(PartialEq)]
enum Finding {
    /// The path departs from the quiet behaviour, and this coin succeeds on it.
    CoinEffect { coin_index: u32, was_leader: [bool; 2] },
    /// A free variable above its minimum does not lose 1 when its agent has this index.
    NotDecremented { subject: RoleVariable, agent: usize },
    /// A free variable changes otherwise than by losing 1.
    IrregularChange { subject: RoleVariable, diagnostic: Diagnostic },
}

/// What the paths of one round have shown so far.
struct Findings {
    min_level: i128,
    timeout_level: i128,
    timeout: Option<Diagnostic>,
    /// Each finding, with the highest level at which it was seen.
    entries: Vec<(Finding, i128)>,
}

/// The way in which a path departs from the quiet behaviour.
enum Departure {
    Error(Diagnostic),
    Output { agent: usize },
    Timer { agent: usize },
    Variable { agent: usize, subject: RoleVariable },
}

/// Examines every path of `set`, in which the timers' levels go down to `min_level`.
fn run_round(
    bound: &BoundProgram,
    set: &ConfigurationSet,
    min_level: i128,
    operation_count: &mut u64,
) -> Result<QuietProof, Interruption> {
    let mut findings =
        Findings { min_level, timeout_level: min_level - 1, timeout: None, entries: Vec::new() };
    match set.explore(bound, operation_count, |meeting| findings.examine_path(meeting)) {
        Ok(None) => Ok(findings.into_proof(set)),
        Ok(Some(interruption)) => Err(interruption),
        Err(diagnostic) => Err(Interruption::Fail(Obstacle { diagnostic, is_about_timer: false })),
    }
}

impl Findings {
    fn record(&mut self, finding: Finding, level: i128) {
        match self.entries.iter_mut().find(|(other, _)| *other == finding) {
            Some((_, max_level)) => *max_level = level.max(*max_level),
            None => self.entries.push((finding, level)),
        }
    }

    fn examine_path(&mut self, meeting: &mut Meeting) -> ControlFlow<Interruption> {
        let ruled_level = meeting.apply_timer_rule();
        let mut path_findings = Vec::new();
        let departure = find_departure(meeting, ruled_level, &mut path_findings);
        if meeting.is_impossible() {
            return ControlFlow::Continue(());
        }
        let level = meeting.bound_lowest_level(ruled_level);
        let lucky_coin_mask = meeting.path.lucky_coin_mask;
        match departure {
            None => {
                for finding in path_findings {
                    self.record(finding, level);
                }
            }
            // The path needs all its lucky coins, so it is enough to watch one of them.
            Some(_) if lucky_coin_mask != 0 => {
                let coin_index = lucky_coin_mask.trailing_zeros();
                self.record(Finding::CoinEffect { coin_index, was_leader: meeting.was_leader }, level);
            }
            Some(departure) => return self.record_departure(meeting, departure, level),
        }
        ControlFlow::Continue(())
    }

    /// Takes `departure` for a timeout at `level`, unless it can happen with nearly full timers.
    fn record_departure(
        &mut self,
        meeting: &Meeting,
        departure: Departure,
        level: i128,
    ) -> ControlFlow<Interruption> {
        let full_level = meeting.set.full_level;
        let is_persistent = level >= full_level || level == full_level - 1 && level > self.min_level;
        let diagnostic = match departure {
            Departure::Variable { subject, .. } if level >= full_level - 1 => {
                return ControlFlow::Break(Interruption::Free(subject));
            }
            _ if level <= self.timeout_level && self.timeout.is_some() => return ControlFlow::Continue(()),
            Departure::Variable { agent, subject } => {
                meeting.describe_variable(agent, subject.variable, "can change")
            }
            Departure::Error(ref error) => meeting.describe_error(error),
            Departure::Output { agent } => meeting.describe_changed_output(agent),
            Departure::Timer { agent } => meeting.describe_variable(
                agent,
                meeting.set.timer.variable,
                "does not always follow the timer rule",
            ),
        };
        if is_persistent {
            let is_about_timer = matches!(departure, Departure::Timer { .. });
            return ControlFlow::Break(Interruption::Fail(Obstacle { diagnostic, is_about_timer }));
        }
        self.timeout_level = level.max(self.timeout_level);
        self.timeout = Some(diagnostic);
        ControlFlow::Continue(())
    }

    fn into_proof(mut self, set: &ConfigurationSet) -> QuietProof {
        self.entries.retain(|&(_, level)| level > self.timeout_level);
        let mut coin_effects = CoinEffects::default();
        let mut irregular_change = None;
        let mut countdowns: Vec<Countdown> = set
            .free_variables
            .iter()
            .map(|&subject| Countdown { subject, is_decremented_as: [true; 2] })
            .collect();
        for (finding, _) in self.entries {
            match finding {
                Finding::CoinEffect { coin_index, was_leader } => coin_effects.insert(coin_index, was_leader),
                Finding::NotDecremented { subject, agent } => {
                    if let Some(countdown) =
                        countdowns.iter_mut().find(|countdown| countdown.subject == subject)
                    {
                        countdown.is_decremented_as[agent] = false;
                    }
                }
                Finding::IrregularChange { subject, diagnostic } => {
                    countdowns.retain(|countdown| countdown.subject != subject);
                    irregular_change.get_or_insert(diagnostic);
                }
            }
        }
        QuietProof {
            timer: set.timer,
            full_level: set.full_level,
            timeout_level: self.timeout_level,
            timeout: self.timeout,
            countdowns,
            irregular_change,
            coin_effects,
        }
    }
}

/// Executes the interaction, and returns the first way in which it departs from the quiet behaviour. What it does to
/// free variables is appended to `findings`.
fn find_departure(
    meeting: &mut Meeting,
    ruled_level: Value,
    findings: &mut Vec<Finding>,
) -> Option<Departure> {
    if let Err(error) = meeting.path.interact() {
        return Some(Departure::Error(error));
    }
    if let Some(agent) = meeting.find_changed_output() {
        return Some(Departure::Output { agent });
    }
    if let Some(agent) = meeting.find_deviating_timer(ruled_level) {
        return Some(Departure::Timer { agent });
    }
    for (agent, subject) in meeting.list_other_variables() {
        let variable = subject.variable;
        let is_free = meeting.set.free_variables.contains(&subject);
        if meeting.has_changed_by(agent, variable, 0) {
            let min = Value::from_constant(meeting.bound.ranges[variable].min);
            if is_free && !meeting.path.is_at_most(meeting.before[agent].values[variable], min) {
                findings.push(Finding::NotDecremented { subject, agent });
            }
        } else if !is_free {
            return Some(Departure::Variable { agent, subject });
        } else if !meeting.has_changed_by(agent, variable, -1) {
            if meeting.path.lucky_coin_mask != 0 {
                return Some(Departure::Variable { agent, subject });
            }
            let diagnostic = meeting.describe_variable(agent, variable, "can keep changing");
            findings.push(Finding::IrregularChange { subject, diagnostic });
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::IdRange;
    use crate::language::ast::BUILT_IN_CONSTANTS;
    use crate::protocol::ProtocolKind;

    #[test]
    fn work_limit_covers_all_candidate_timers_together() {
        const VARIABLE_COUNT: usize = 20;
        let declarations = (0..VARIABLE_COUNT).map(|index| format!("variable v{index} in 0..50\n"));
        let statements =
            (0..VARIABLE_COUNT).map(|index| format!("let t{index} = max(x.v{index}, y.v{index})\n"));
        let timer_rules =
            (0..VARIABLE_COUNT).map(|index| format!("x.v{index} <- y.v{index} <- max(t{index} - 1, 0)\n"));
        let header = "leader when id = 9\ninteraction\n".to_owned();
        let source: String = declarations.chain([header]).chain(statements).chain(timer_rules).collect();
        let definition = ProtocolKind::from_source(&source).unwrap().definition().clone();
        let id_range = IdRange { min: 0, max: 1 };
        let bound = BoundProgram::new(definition, vec![2; BUILT_IN_CONSTANTS.len()], id_range, 2).unwrap();
        let mut summary = ConfigurationSummary::new(&bound, id_range);
        summary.add_agent(false, 0, &[10; VARIABLE_COUNT]);
        summary.add_agent(false, 1, &[40; VARIABLE_COUNT]);

        let attempt = QuietProver::default().prove(&bound, &summary, None);
        assert!(attempt.result.is_err_and(|obstacle| obstacle.diagnostic.message.contains("too many cases")));
        assert!(attempt.operation_count < 3 * MAX_OPERATION_COUNT, "{}", attempt.operation_count);
    }
}
