//! A forced schedule that shows how a term ends. It replays like any events, but no experiment measures it.

use serde::{Deserialize, Serialize};

use super::Settings;
use crate::protocol::StartPreset;
use crate::simulation::{Event, EventKind, Start};

/// The events of a demonstration, and the settings that it replaced.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Demonstration {
    /// In the order of their steps.
    pub(super) events: Vec<Event>,
    pub(super) replaced_start: Start,
    pub(super) replaced_events: Vec<Event>,
}

impl Demonstration {
    /// Returns whether `event` belongs to the demonstration. Takes O(log k) for k events at distinct steps.
    pub(super) fn contains(&self, event: &Event) -> bool {
        let first_index = self.events.partition_point(|own| own.step < event.step);
        self.events[first_index..].iter().take_while(|own| own.step == event.step).any(|own| own == event)
    }
}

impl Settings {
    /// Returns settings that start safe and have only `events`, which must be in the order of their steps.
    ///
    /// [`Self::without_demonstration`] undoes this.
    pub fn with_demonstration(&self, events: Vec<Event>) -> Self {
        let original = self.without_demonstration();
        let demonstration = Demonstration {
            events: events.clone(),
            replaced_start: original.start,
            replaced_events: original.events,
        };
        Self {
            start: Start::Preset(StartPreset::Safe),
            events,
            demonstration: Some(Box::new(demonstration)),
            ..original
        }
    }

    /// Removes the events of a demonstration, and restores the start and the events that it replaced.
    ///
    /// Events that were added since then are kept, as is a start that was chosen since then.
    pub fn without_demonstration(&self) -> Self {
        let mut settings = Self { demonstration: None, ..self.clone() };
        if let Some(demonstration) = self.get_active_demonstration() {
            let added_events = self.events.iter().filter(|event| !demonstration.contains(event));
            settings.events = demonstration.replaced_events.iter().chain(added_events).cloned().collect();
            settings.events.sort_by_key(|event| event.step);
            if settings.start == Start::Preset(StartPreset::Safe) {
                settings.start = demonstration.replaced_start.clone();
            }
        }
        settings
    }

    /// Returns whether any of the events belongs to a demonstration.
    pub fn has_demonstration(&self) -> bool {
        self.get_active_demonstration().is_some()
    }

    /// Returns the step at which the forced schedule of a demonstration ends, and with it the term.
    pub fn find_demonstration_end(&self) -> Option<u128> {
        let events = self.get_active_demonstration()?.events.iter();
        let end_steps = events.filter_map(|event| match event.kind {
            EventKind::Interact { count, .. } => Some(event.step + count),
            _ => None,
        });
        end_steps.max()
    }

    /// Returns the demonstration, unless all its events have been removed, as a change of the graph does.
    pub(super) fn get_active_demonstration(&self) -> Option<&Demonstration> {
        let demonstration = self.demonstration.as_deref()?;
        self.events.iter().any(|event| demonstration.contains(event)).then_some(demonstration)
    }
}
