//! Names the events of a scenario with a result, and says which of them were never reached.

use super::Outcome;
use crate::number_format::{format_compact, format_count, format_grouped};
use crate::simulation::{Event, EventKind};

/// Events beyond so many are only counted.
const MAX_NAMED_EVENTS: usize = 3;

/// How far the trials of one point got through the scenario's events.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct EventReach {
    /// The number of events that no trial reached. They are the last ones.
    pub unreached_event_count: usize,
    /// The number of trials that ended before the last event.
    pub early_trial_count: usize,
}

impl EventReach {
    /// Compares the last steps of `outcomes` with the steps of `events`, which must be in order.
    pub(super) fn new(events: &[Event], outcomes: impl Iterator<Item = Outcome> + Clone) -> Self {
        let Some(last_event) = events.last() else { return Self::default() };
        let last_steps = outcomes.map(|outcome| outcome.last_step());
        let Some(latest_step) = last_steps.clone().max() else { return Self::default() };
        Self {
            unreached_event_count: events.len() - events.partition_point(|event| event.step <= latest_step),
            early_trial_count: last_steps.filter(|&step| step < last_event.step).count(),
        }
    }

    /// Returns a sentence on those of `trial_count` trials that ended before the last of `events`, if any did.
    pub(super) fn format_warning(self, events: &[Event], trial_count: usize) -> Option<String> {
        if self.unreached_event_count > 0 {
            let unreached = describe_events(&events[events.len() - self.unreached_event_count..]);
            return Some(format!("Never reached, since every trial had ended before: {unreached}."));
        }
        let last_event = events.last()?;
        (self.early_trial_count > 0).then(|| {
            format!(
                "{} of {} ended before the last event, at step {}, and never reached it.",
                format_grouped(self.early_trial_count as u128),
                format_count(trial_count as u128, "trial"),
                format_compact(last_event.step)
            )
        })
    }
}

/// Names the first few of `events` and counts the rest: `a crash of agent 3 at step 5,000`.
pub fn describe_events(events: &[Event]) -> String {
    let (named, others) = events.split_at(events.len().min(MAX_NAMED_EVENTS));
    let describe =
        |event: &Event| format!("{} at step {}", describe_act(&event.kind), format_compact(event.step));
    let mut phrases: Vec<String> = named.iter().map(describe).collect();
    if let Some(last) = others.last() {
        phrases.push(format!(
            "and {} more up to step {}",
            format_grouped(others.len() as u128),
            format_compact(last.step)
        ));
    }
    phrases.join(", ")
}

fn describe_act(act: &EventKind) -> String {
    match act {
        EventKind::Scramble(None) => "a scramble of all agents".to_owned(),
        EventKind::Scramble(Some(agents)) => {
            format!("a scramble of {}", format_count(agents.len() as u128, "agent"))
        }
        EventKind::Set(agent, _) => format!("a new state of agent {agent}"),
        EventKind::Preset(agent, preset) => format!("a `{}` fault of agent {agent}", preset.name()),
        EventKind::Crash(agent) => format!("a crash of agent {agent}"),
        EventKind::Interact { arc: [initiator, responder], count } => {
            format!("{} of {initiator} with {responder}", format_count(*count, "forced interaction"))
        }
    }
}
