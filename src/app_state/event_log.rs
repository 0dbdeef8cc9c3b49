//! The rows of the event log: the scenario's events and the run's milestones.

use std::collections::BTreeSet;

use crate::graph::{Agent, Population};
use crate::number_format::{format_compact, format_count, format_grouped};
use crate::protocol::FaultPreset;
use crate::simulation::{Event, EventKind, LogEntry, LogEntryKind};

/// Only this many of the scenario's last events are listed.
const MAX_LISTED_EVENTS: usize = 200;

/// One row of the log.
#[derive(Debug)]
pub struct LogRow {
    /// The step after which it happened.
    pub step: u128,
    /// What happened.
    pub text: String,
    /// The index in the scenario's events, or `None` for a milestone of the run.
    pub event_index: Option<usize>,
}

impl LogRow {
    /// Formats every digit of the step, since neighbouring rows can differ in the last only.
    pub fn format_step(&self) -> String {
        format_grouped(self.step)
    }
}

/// Returns the rows for the scenario's `events` and the run's `milestones` on `population`, latest first.
pub fn list_log_rows(events: &[Event], milestones: &[LogEntry], population: &Population) -> Vec<LogRow> {
    let mut rows = Vec::new();
    let mut crashed_agents = BTreeSet::new();
    for (index, Event { step, kind }) in events.iter().enumerate() {
        if index + MAX_LISTED_EVENTS >= events.len() {
            let text = describe_event(kind, &crashed_agents, population);
            rows.push(LogRow { step: *step, text, event_index: Some(index) });
        }
        if let EventKind::Crash(agent) = kind {
            crashed_agents.insert(*agent);
        }
    }
    rows.extend(milestones.iter().map(|entry| LogRow {
        step: entry.step,
        text: describe_milestone(entry, population),
        event_index: None,
    }));
    rows.sort_by_key(|row| row.step);
    rows.reverse();
    rows
}

/// Returns the noun phrase for what `preset` creates.
pub fn describe_preset(preset: FaultPreset) -> &'static str {
    match preset {
        FaultPreset::Leader => "a leader",
        FaultPreset::FalseId => "a false identifier",
        FaultPreset::Virus => "a virus",
    }
}

fn describe_milestone(entry: &LogEntry, population: &Population) -> String {
    let Some(agent) = entry.agent else {
        return match entry.kind {
            LogEntryKind::TermStarted => "The specification holds",
            LogEntryKind::SafeSetEntered => "The configuration is safe",
            LogEntryKind::TermEnded => "The specification no longer holds",
            LogEntryKind::VirusReleased => "A virus is released",
        }
        .to_owned();
    };
    let predicate = match entry.kind {
        LogEntryKind::TermStarted => "is the only leader",
        LogEntryKind::SafeSetEntered => "leads safely",
        LogEntryKind::TermEnded => "is no longer the only leader",
        LogEntryKind::VirusReleased => "releases a virus",
    };
    format!("Agent {} {predicate}", format_agent(agent, population))
}

/// An agent that is not in `population` is named by its index.
fn format_agent(agent: Agent, population: &Population) -> String {
    if agent < population.graph.node_count() {
        population.format_id_and_label(agent)
    } else {
        agent.to_string()
    }
}

/// Describes what an event of `kind` does after `crashed_agents` have crashed. No event affects those.
fn describe_event(kind: &EventKind, crashed_agents: &BTreeSet<Agent>, population: &Population) -> String {
    let name = |agent: &Agent| format_agent(*agent, population);
    let (crashed, survivors): (Vec<Agent>, Vec<Agent>) =
        kind.agents().iter().partition(|agent| crashed_agents.contains(agent));
    match (kind, crashed.first()) {
        (EventKind::Interact { .. }, Some(agent)) => {
            format!("A forced meeting has no effect: agent {} has crashed", name(agent))
        }
        (_, Some(agent)) if survivors.is_empty() => {
            format!("A fault has no effect: agent {} has crashed", name(agent))
        }
        (EventKind::Scramble(None), _) if crashed_agents.is_empty() => "All agents are scrambled".to_owned(),
        (EventKind::Scramble(None), _) => "All surviving agents are scrambled".to_owned(),
        (EventKind::Scramble(Some(_)), _) => match &survivors[..] {
            [agent] => format!("Agent {} is scrambled", name(agent)),
            agents => format!("{} are scrambled", format_count(agents.len() as u128, "agent")),
        },
        (EventKind::Set(agent, values), _) => {
            let assignments: Vec<String> =
                values.iter().map(|(key, value)| format!("{key} = {value}")).collect();
            format!("Agent {} is given {}", name(agent), assignments.join(", "))
        }
        (EventKind::Preset(agent, FaultPreset::Leader), _) => {
            format!("Agent {} is made a leader", name(agent))
        }
        (EventKind::Preset(agent, preset), _) => {
            format!("Agent {} is given {}", name(agent), describe_preset(*preset))
        }
        (EventKind::Crash(agent), _) => format!("Agent {} crashes", name(agent)),
        (EventKind::Interact { arc: [initiator, responder], count }, None) => {
            let text = format!("{} is made to meet {}", name(initiator), name(responder));
            if *count == 1 { text } else { format!("{text}, {} times", format_compact(*count)) }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::graph::Graph;

    #[test]
    fn rows_have_exact_steps_and_no_effect_on_crashed_agents() {
        let population = Population::from(Graph::new(4, vec![[0, 1], [1, 2], [2, 3]], false).unwrap());
        let cases = [
            (EventKind::Preset(0, FaultPreset::Leader), "Agent 0 is made a leader"),
            (EventKind::Crash(0), "Agent 0 crashes"),
            (EventKind::Preset(0, FaultPreset::Leader), "A fault has no effect: agent 0 has crashed"),
            (
                EventKind::Set(0, [("timer".to_owned(), 1)].into()),
                "A fault has no effect: agent 0 has crashed",
            ),
            (EventKind::Crash(0), "A fault has no effect: agent 0 has crashed"),
            (EventKind::Scramble(Some(vec![0, 2])), "Agent 2 is scrambled"),
            (EventKind::Scramble(None), "All surviving agents are scrambled"),
            (
                EventKind::Interact { arc: [1, 0], count: 1 },
                "A forced meeting has no effect: agent 0 has crashed",
            ),
        ];
        let steps = 10u128.pow(12)..;
        let events: Vec<Event> =
            steps.zip(&cases).map(|(step, (kind, _))| Event { step, kind: kind.clone() }).collect();
        let rows = list_log_rows(&events, &[], &population);
        assert_eq!(rows.iter().rev().map(|row| &*row.text).collect::<Vec<_>>(), cases.map(|(_, text)| text));
        assert_eq!(rows[0].format_step(), "1,000,000,000,007");
    }
}
