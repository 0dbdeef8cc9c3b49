//! Recognizes the virus and the shield of P_RD in a protocol, by what its interaction does under one leader.
//!
//! Both agents take the larger virus less one. Then a leader in an *acting* position loses one of its shield, and if
//! its coin succeeds, gets a full shield and a full virus. A leader with a virus and no shield ceases to lead. One
//! position acts on an undirected graph, and both act on a directed one.

use std::ops::ControlFlow;

use super::meeting::{ConfigurationSet, Meeting, RoleVariable};
use super::quiet::QuietProof;
use super::reference::Configuration;
use super::summary::ConfigurationSummary;
use super::symbolic::Value;
use crate::language::ast::{BOTH_AGENTS, INITIATOR, RESPONDER, list_targets};
use crate::language::{Diagnostic, Interval, Semantics};

/// The variables and the parameters of a virus that is proved to behave as that of P_RD.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct VirusRule {
    pub virus_variable: usize,
    pub shield_variable: usize,
    pub tvirus: u128,
    pub tshld: u128,
    pub inverse_p: u128,
    /// For x and for y, the index of its coin if it acts.
    pub coins: [Option<usize>; 2],
}

/// Returns the rule that the protocol follows from `start`, in which the agent with the index `leader` leads, if it
/// follows one. `summary` and `proof` are those of `start`.
pub(super) fn find_virus_rule(
    start: &mut Configuration,
    leader: usize,
    summary: &ConfigurationSummary,
    proof: &QuietProof,
    is_directed: bool,
) -> Result<Option<VirusRule>, Diagnostic> {
    let bound = start.bound;
    let masks = [[true, false], [false, true]].map(|was_leader| proof.coin_effects.get_mask(was_leader));
    let coins = masks.map(|mask| mask.is_power_of_two().then(|| mask.ilog2() as usize));
    let acting_coins: Vec<usize> = coins.into_iter().flatten().collect();
    let Some(acting_agent) = coins.iter().position(Option::is_some) else { return Ok(None) };
    let probability = bound.coins[acting_coins[0]];
    let has_expected_coins = acting_coins.len() == if is_directed { 2 } else { 1 }
        && acting_coins.iter().all(|&index| bound.coins[index] == probability)
        && probability.denominator.is_multiple_of(probability.numerator);
    if !has_expected_coins {
        return Ok(None);
    }

    // One lucky meeting shows the values that a release assigns.
    let mut arc = [usize::from(leader == 0); 2];
    arc[acting_agent] = leader;
    let mut released = start.clone();
    if released.interact(arc, masks[acting_agent]).is_err() {
        return Ok(None);
    }
    let is_zero =
        |variable, is_leader| summary.find_range(variable, is_leader) == Some(Interval::from_exact(0));
    let mut candidates: Vec<usize> =
        list_targets(&bound.interaction).iter().map(|target| target.variable).collect();
    candidates.sort_unstable();
    candidates.dedup();
    candidates.retain(|&variable| {
        variable != proof.timer.variable && bound.ranges[variable].min == 0 && is_zero(variable, true)
    });
    for &virus_variable in candidates.iter().filter(|&&variable| is_zero(variable, false)) {
        for &shield_variable in candidates.iter().filter(|&&variable| variable != virus_variable) {
            let rule = VirusRule {
                virus_variable,
                shield_variable,
                tvirus: released.state_mut(leader)[virus_variable] as u128,
                tshld: released.state_mut(leader)[shield_variable] as u128,
                inverse_p: probability.denominator / probability.numerator,
                coins,
            };
            if rule.is_followed(start, summary, proof)? {
                return Ok(Some(rule));
            }
        }
    }
    Ok(None)
}

impl VirusRule {
    /// Returns whether every path follows this rule and the timer rule, and every timeout ends the term unless a virus
    /// outlasts it.
    fn is_followed(
        &self,
        start: &Configuration,
        summary: &ConfigurationSummary,
        proof: &QuietProof,
    ) -> Result<bool, Diagnostic> {
        let mut free_variables = vec![
            RoleVariable { variable: self.virus_variable, is_leader: false },
            RoleVariable { variable: self.virus_variable, is_leader: true },
            RoleVariable { variable: self.shield_variable, is_leader: true },
        ];
        free_variables.extend(proof.countdowns.iter().map(|countdown| countdown.subject));
        let levels = Interval { min: proof.timeout_level + 1, max: proof.full_level };
        let set = ConfigurationSet::new(start.bound, summary, proof.timer, levels, free_variables);
        let deviation = set.explore(start.bound, &mut 0, |meeting| {
            if self.is_followed_on_path(meeting, levels) || meeting.is_impossible() {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        })?;
        Ok(deviation.is_none())
    }

    /// `levels` are those of a timer that has not run out.
    fn is_followed_on_path(&self, meeting: &mut Meeting, levels: Interval) -> bool {
        let ruled_level = meeting.apply_timer_rule();
        if meeting.path.interact().is_err() {
            return false;
        }
        let zero = Value::from_constant(0);
        let [x_virus, y_virus] =
            [INITIATOR, RESPONDER].map(|agent| meeting.before[agent].values[self.virus_variable]);
        let larger_virus = meeting.path.choose_max(x_virus, y_virus);
        let shared_virus = meeting.path.choose_max(larger_virus.add_constant(-1), zero);

        let min_level = Value::from_constant(levels.min);
        let follows_timer_rule = if meeting.path.is_at_most(min_level, ruled_level) {
            meeting.find_deviating_timer(ruled_level).is_none()
        } else {
            // A new leader may release a virus at once, and die of it. The estimate neglects that.
            let has_released =
                self.coins.into_iter().flatten().any(|index| meeting.path.lucky_coin_mask >> index & 1 == 1);
            if has_released || meeting.find_changed_output().is_some() {
                return true;
            }
            let is_masked = !meeting.path.is_at_most(shared_virus, zero);
            is_masked && meeting.find_deviating_timer(Value::from_constant(levels.max)).is_none()
        };
        follows_timer_rule
            && BOTH_AGENTS.into_iter().all(|agent| self.is_followed_by(meeting, agent, shared_virus))
    }

    /// Returns whether the output and the variables of `agent` are as the rule gives them.
    fn is_followed_by(&self, meeting: &mut Meeting, agent: usize, shared_virus: Value) -> bool {
        let zero = Value::from_constant(0);
        let was_leader = meeting.was_leader[agent];
        let mut expected = meeting.before[agent].values.clone();
        expected[self.virus_variable] = shared_virus;
        if was_leader && let Some(coin_index) = self.coins[agent] {
            expected[self.shield_variable] =
                meeting.path.choose_max(expected[self.shield_variable].add_constant(-1), zero);
            if meeting.path.flip_coin(coin_index) {
                expected[self.virus_variable] = Value::from_constant(self.tvirus as i128);
                expected[self.shield_variable] = Value::from_constant(self.tshld as i128);
            }
        }
        let is_killed = was_leader
            && !meeting.path.is_at_most(expected[self.virus_variable], zero)
            && meeting.path.is_at_most(expected[self.shield_variable], zero);
        if is_killed {
            return !meeting.path.is_leader(agent);
        }
        let mut variables = meeting.list_other_variables().filter(|&(other, _)| other == agent);
        meeting.path.is_leader(agent) == was_leader
            && variables.all(|(_, subject)| {
                let is_modelled = subject.variable == self.virus_variable
                    || was_leader && subject.variable == self.shield_variable;
                let may_change = !is_modelled && meeting.set.free_variables.contains(&subject);
                may_change
                    || meeting.path.is_equal(
                        meeting.path.agents[agent].values[subject.variable],
                        expected[subject.variable],
                    )
            })
    }
}
