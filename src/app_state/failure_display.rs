//! The part of the reducer that sets a scenario up to show the end of a term.

use super::notice::Notice;
use super::speed::choose_speed_for_duration;
use super::state::AppState;
use crate::number_format::format_count;
use crate::scenario::Settings;
use crate::service::leader_fall::FallPlan;
use crate::simulation::{Event, Speed};

/// The playback duration of a demonstration.
const DEMONSTRATION_SECONDS: f64 = 12.0;
/// The minimum speed of a demonstration, in steps a second.
const MIN_DEMONSTRATION_RATE: f64 = 2.0;
/// The playback duration of the longest term of a [`FallPlan`].
const LONGEST_TERM_SECONDS: f64 = 5.0;

impl AppState {
    /// Plays `events`, which force `step_count` steps from the safe start, and says what they replace.
    pub(super) fn start_demonstration(&mut self, events: Vec<Event>, step_count: u128) {
        let original = self.settings().without_demonstration();
        let settings = original.with_demonstration(events);
        let mut replaced_parts = Vec::new();
        if original.start != settings.start {
            replaced_parts.push("your start".to_owned());
        }
        if !original.events.is_empty() {
            replaced_parts.push(format!("your {}", format_count(original.events.len() as u128, "fault")));
        }
        let rate = (step_count as f64 / DEMONSTRATION_SECONDS).max(MIN_DEMONSTRATION_RATE).round();
        self.play_from_start(settings, Speed::Rate(rate));
        self.notice = (!replaced_parts.is_empty()).then(|| {
            Notice::from_info(format!(
                "This forced run from the safe start sets {} aside, until you choose “Leave it to chance”.",
                replaced_parts.join(" and ")
            ))
        });
    }

    /// Restores what a demonstration replaced. A forced schedule that is none has only its events removed.
    pub(super) fn end_demonstration(&mut self) {
        let mut settings = self.settings().without_demonstration();
        if !self.settings().has_demonstration() {
            settings.events.retain(|event| event.kind.is_fault());
        }
        self.commit_settings(settings, None);
        self.notice = None;
    }

    /// Plays the scenario of `plan` at a speed at which its terms can be seen to end.
    pub(super) fn apply_fall_plan(&mut self, plan: FallPlan) {
        let speed = choose_speed_for_duration(plan.term_steps as f64, LONGEST_TERM_SECONDS);
        self.play_from_start(plan.settings, speed);
        self.notice = Some(Notice::from_info(format!("{} Undo restores your settings.", plan.description)));
    }

    fn play_from_start(&mut self, settings: Settings, speed: Speed) {
        self.commit_settings(settings, None);
        self.restart_run();
        self.speed = Some(speed);
        self.is_playing = true;
        self.reveal_count += 1;
    }
}
