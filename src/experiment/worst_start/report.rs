//! The result of a search for the worst start, and its wording.

use serde::{Deserialize, Serialize};

use crate::experiment::Summary;
use crate::graph::Agent;
use crate::number_format::{format_count, format_rounded};
use crate::scenario::{GraphSource, Scenario};

/// The most agents that a sentence names.
const MAX_NAMED_AGENT_COUNT: usize = 6;

/// Why no execution from a start reaches the safe set.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum StuckReason {
    /// No agent can become a leader.
    NoLeader,
    /// These agents, of which there are at least two, are leaders in every reachable configuration.
    PermanentLeaders(Vec<Agent>),
    /// The condition of `correct when` is false in every reachable configuration.
    UnreachableSpecification,
    /// The condition of `safe when` is false in every reachable configuration.
    UnreachableSafeCondition,
}

/// What is known about the start that a search returns.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum StartResult {
    /// Its convergence time was measured on seeds that the search had not used.
    Measured {
        /// The statistics of those trials.
        summary: Summary,
        /// Whether the last censored trial had no leader, and timers that were proved to be counting down.
        is_awaiting_timeout: bool,
    },
    /// It is proved never to converge.
    ProvedStuck(StuckReason),
    /// A run from it, with the seed of the report's scenario, ends with this runtime error.
    RuntimeError(String),
}

/// The slowest start that a search has found.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WorstStartReport {
    /// The scenario with that start, and without events.
    pub scenario: Scenario,
    /// What is known about the start.
    pub result: StartResult,
    /// The number of starts that were generated.
    pub candidate_count: u64,
    /// The number of trials over all starts.
    pub trial_count: u64,
    /// The number of those that reached their limit without converging.
    pub censored_count: u64,
}

impl WorstStartReport {
    /// Returns whether no trial from the start converged. That is a proof only for [`StartResult::ProvedStuck`].
    pub fn is_stuck(&self) -> bool {
        match &self.result {
            StartResult::Measured { summary, .. } => summary.censored_count == summary.trial_count,
            StartResult::ProvedStuck(_) => true,
            StartResult::RuntimeError(_) => false,
        }
    }

    /// Returns sentences on what the result shows, and on what it does not.
    pub fn describe_result(&self) -> String {
        match &self.result {
            StartResult::ProvedStuck(reason) => {
                format!(
                    "This start never converges. It is proved that {}.",
                    reason.describe_invariant(&self.scenario.graph)
                )
            }
            StartResult::RuntimeError(message) => format!("From this start {message}."),
            StartResult::Measured { summary, is_awaiting_timeout } if self.is_stuck() => {
                let trials = format_count(summary.trial_count as u128, "trial");
                let steps = format_rounded(summary.observed_mean.unwrap_or_default());
                let assessment = if *is_awaiting_timeout {
                    "It is probably only slow: there was no leader, and the timers were still counting down."
                } else {
                    "That is no proof: it may be stuck, or only slow."
                };
                format!(
                    "None of {trials} from this start converged, in {steps} steps each on average. {assessment} \
                     A larger budget runs them for longer."
                )
            }
            StartResult::Measured { summary, .. } => {
                let mut sentences = vec![
                    "This is the slowest start that was found, so the worst case may be slower.".to_owned(),
                ];
                sentences.extend(summary.format_caveat());
                let search_censored_count = self.censored_count - summary.censored_count as u64;
                if search_censored_count > 0 {
                    sentences.push(format!(
                        "The search gave up on {}, so a start that it dropped may be slower, or stuck.",
                        format_count(search_censored_count, "trial")
                    ));
                }
                sentences.join(" ")
            }
        }
    }
}

impl StuckReason {
    /// Returns the clause that holds in every reachable configuration. It names the agents of `graph` by their identifiers.
    fn describe_invariant(&self, graph: &GraphSource) -> String {
        let name_agent = |&agent: &Agent| match graph {
            GraphSource::Explicit(population) => population.get_id(agent).to_string(),
            GraphSource::Generated(_) => agent.to_string(),
        };
        match self {
            Self::NoLeader => "no agent can ever become a leader".to_owned(),
            Self::UnreachableSpecification => "the condition of `correct when` can never hold".to_owned(),
            Self::UnreachableSafeCondition => "the condition of the safe set can never hold".to_owned(),
            Self::PermanentLeaders(agents) => match agents.split_last() {
                Some((last, others)) if agents.len() <= MAX_NAMED_AGENT_COUNT => {
                    let others: Vec<String> = others.iter().map(name_agent).collect();
                    format!("agents {} and {} lead for ever", others.join(", "), name_agent(last))
                }
                _ => format!("{} lead for ever", format_count(agents.len() as u128, "agent")),
            },
        }
    }
}
