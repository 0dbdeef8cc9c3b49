//! Paces playback: decides which step a simulation should be at as time passes. The caller measures the time.
//!
//! At a fixed rate, a long wait is first announced and then fast-forwarded. At maximum speed, the rate of an endless
//! quiet stretch grows exponentially, so that skipping does not jump to the last step at once.

use serde::{Deserialize, Serialize};

use super::advance::{StopCondition, StopReason};
use super::engine::{AwaitedEvent, Expiry};
use super::leader_status::LeaderStatus;
use super::milestone::Milestone;
use super::state::Simulation;
use crate::limits::MAX_COUNT;

/// The seconds for which a wait is displayed before it is fast-forwarded.
const FAST_FORWARD_DELAY: f64 = 2.5;
/// A wait is fast-forwarded only if it would take at least this many seconds.
const MIN_WAIT_SECONDS: f64 = 15.0;
/// A countdown must also exceed this many steps, because shorter ones are worth watching.
const MIN_COUNTDOWN_STEPS: f64 = 10_000.0;
/// The seconds that a fast-forwarded countdown takes, if the computer is fast enough.
const FAST_FORWARD_SECONDS: f64 = 3.0;
/// A jump to the next virus ends this many seconds early, so that its release is visible.
const VIRUS_LEAD_SECONDS: f64 = 0.5;
/// Up to this many steps a second, the last interaction of each call is kept for display.
const MAX_VISIBLE_RATE: f64 = 200.0;
/// The exponential rate grows tenfold each second.
const RATE_GROWTH: f64 = std::f64::consts::LN_10;
/// The exponential rate starts at this many steps a second or more, which is faster than steps can be executed.
const MIN_EXPONENTIAL_RATE: f64 = 1e9;
/// A configuration that becomes quiet for ever is skipped by at most this many steps before the rate starts to grow.
const MAX_UNPACED_STEPS: u128 = 100_000_000;
/// The exponential rate is capped at a value that passes [`MAX_COUNT`] within one frame.
const MAX_EXPONENTIAL_RATE: f64 = 1e40;

/// The playback speed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Speed {
    /// This many steps a second.
    Rate(f64),
    /// As fast as possible.
    Max,
}

/// The occurrence that a simulation is waiting for, and how far away it is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct EventForecast {
    /// What will happen.
    pub event: AwaitedEvent,
    /// The number of steps until then: exact for the next virus, and extrapolated for a countdown.
    pub remaining_steps: f64,
}

/// Whether a simulation has reached the step that its pacer asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PaceStatus {
    /// There are more steps to take now.
    Behind,
    /// There is nothing to do until more time has passed.
    OnTime,
}

#[derive(Clone, Copy, Debug)]
enum Mode {
    /// Steps are taken at the chosen speed.
    Normal,
    /// Jumping to `step`, which is just before the release of a virus.
    Jump { step: u128 },
    /// Running through a countdown at `rate` steps a second.
    FastForward { rate: f64 },
}

/// The first observation of a countdown, from which its pace is measured.
#[derive(Clone, Copy, Debug)]
struct CountdownStart {
    step: u128,
    countdown: Expiry,
}

/// What the user is shown. A change restarts the delay before a fast-forward.
#[derive(Clone, Copy, Debug, PartialEq)]
struct DisplayedState {
    status: LeaderStatus,
    awaited_event: Option<AwaitedEvent>,
}

/// The playback state of one simulation. In each frame, call [`Self::add_elapsed_time`], and then [`Self::advance`]
/// until it is on time.
#[derive(Clone, Debug)]
pub struct Pacer {
    speed: Speed,
    mode: Mode,
    /// The step that the simulation should be at.
    target_step: u128,
    /// A step that it does not pass, and whose interaction it keeps for display.
    pub pause_step: Option<u128>,
    /// The fraction of a step that is due beyond `target_step`.
    target_fraction: f64,
    /// At maximum speed in an endless quiet stretch, the current steps a second.
    exponential_rate: Option<f64>,
    forecast: Option<EventForecast>,
    countdown_start: Option<CountdownStart>,
    displayed_state: Option<DisplayedState>,
    /// The seconds since `displayed_state` changed.
    displayed_seconds: f64,
}

impl Pacer {
    /// Creates a pacer for a simulation at step 0.
    pub fn new(speed: Speed) -> Self {
        Self {
            speed,
            mode: Mode::Normal,
            target_step: 0,
            pause_step: None,
            target_fraction: 0.0,
            exponential_rate: None,
            forecast: None,
            countdown_start: None,
            displayed_state: None,
            displayed_seconds: 0.0,
        }
    }

    /// Restarts at `speed` from the current step of `simulation`. Call it after a pause or a change of speed.
    pub fn reset(&mut self, simulation: &Simulation, speed: Speed) {
        *self =
            Self { target_step: simulation.step, countdown_start: self.countdown_start, ..Self::new(speed) };
    }

    /// Returns whether it is exceeding the chosen speed to shorten a wait.
    pub fn is_fast_forwarding(&self) -> bool {
        !matches!(self.mode, Mode::Normal)
    }

    /// Determines and returns what `simulation` is waiting for. Takes O(n), and spends about `budget` on the search
    /// for the next virus.
    pub fn update_forecast(&mut self, simulation: &mut Simulation, budget: u64) -> Option<EventForecast> {
        self.forecast = if let Some(countdown) = simulation.engine.find_expiry() {
            Some(self.extrapolate_countdown(simulation, countdown))
        } else {
            self.countdown_start = None;
            let release_step = simulation.find_next_effective_success(budget);
            release_step.map(|step| EventForecast {
                event: simulation.engine.classify_coin_success(),
                remaining_steps: (step + 1 - simulation.step) as f64,
            })
        };
        self.forecast
    }

    /// Estimates the steps until `countdown` ends, from its pace since it was first observed.
    fn extrapolate_countdown(&mut self, simulation: &Simulation, countdown: Expiry) -> EventForecast {
        let start = match self.countdown_start {
            Some(start)
                if start.countdown.event == countdown.event
                    && countdown.remaining <= start.countdown.remaining =>
            {
                start
            }
            _ => CountdownStart { step: simulation.step, countdown },
        };
        self.countdown_start = Some(start);
        // The prior is one decrement in n steps, about one round of interactions (Lemma 4 of the paper).
        let decrement_count = (start.countdown.remaining - countdown.remaining) as f64 + 1.0;
        let step_count = (simulation.step - start.step) as f64 + f64::from(simulation.node_count);
        EventForecast {
            event: countdown.event,
            remaining_steps: countdown.remaining as f64 * (step_count / decrement_count),
        }
    }

    /// Moves the target step forwards by the steps that are due in `seconds`.
    pub fn add_elapsed_time(&mut self, simulation: &mut Simulation, seconds: f64) {
        let is_quiet_for_ever =
            can_skip_without_end(simulation) && simulation.engine.find_quiet_view().is_some();
        match self.speed {
            Speed::Rate(rate) => {
                self.update_mode(simulation, rate, seconds);
                let rate = match self.mode {
                    Mode::Normal => rate,
                    Mode::FastForward { rate } => rate,
                    Mode::Jump { step } => return self.set_target(step),
                };
                // If the computer cannot keep up, the backlog is limited to one second.
                let max_target = simulation.step.saturating_add(rate as u128);
                self.target_step = self.target_step.clamp(simulation.step, max_target);
                self.add_due_steps(rate * seconds);
            }
            Speed::Max if is_quiet_for_ever => {
                if self.exponential_rate.is_none() {
                    self.set_target(simulation.step);
                }
                let initial_rate = MIN_EXPONENTIAL_RATE.max(RATE_GROWTH * simulation.step as f64);
                let previous_rate = self.exponential_rate.unwrap_or(initial_rate);
                let rate = (previous_rate * libm::exp(RATE_GROWTH * seconds)).min(MAX_EXPONENTIAL_RATE);
                self.exponential_rate = Some(rate);
                self.add_due_steps(rate * seconds);
            }
            Speed::Max => {
                self.exponential_rate = None;
                let step_limit = if can_skip_without_end(simulation) {
                    simulation.step + MAX_UNPACED_STEPS
                } else {
                    MAX_COUNT
                };
                self.set_target(step_limit.min(MAX_COUNT));
            }
        }
    }

    fn set_target(&mut self, step: u128) {
        self.target_step = step;
        self.target_fraction = 0.0;
    }

    fn add_due_steps(&mut self, step_count: f64) {
        let due = self.target_fraction + step_count;
        self.target_step = self.target_step.saturating_add(due as u128).min(MAX_COUNT);
        self.target_fraction = due.fract();
    }

    /// Starts a fast-forward if a long wait has been displayed long enough, and ends it if the display has changed.
    fn update_mode(&mut self, simulation: &mut Simulation, rate: f64, seconds: f64) {
        let displayed_state = Some(DisplayedState {
            status: simulation.engine.leader_status(),
            awaited_event: self.forecast.map(|forecast| forecast.event),
        });
        self.displayed_seconds += seconds;
        if displayed_state != self.displayed_state || !simulation.is_skipping_enabled {
            self.displayed_state = displayed_state;
            self.resume_normal_speed(simulation);
        }
        let Some(EventForecast { event, remaining_steps }) = self.forecast else { return };
        let is_long_wait = remaining_steps >= MIN_WAIT_SECONDS * rate;
        if self.is_fast_forwarding() || self.displayed_seconds < FAST_FORWARD_DELAY || !is_long_wait {
            return;
        }
        if event.is_coin_success() {
            if let Some(release_step) = simulation.find_next_effective_success(0) {
                let step = release_step.saturating_sub((rate * VIRUS_LEAD_SECONDS) as u128);
                self.mode = Mode::Jump { step: step.max(simulation.step) };
            }
        } else if remaining_steps > MIN_COUNTDOWN_STEPS {
            self.mode = Mode::FastForward { rate: remaining_steps / FAST_FORWARD_SECONDS };
        }
    }

    fn resume_normal_speed(&mut self, simulation: &Simulation) {
        if self.is_fast_forwarding() {
            self.set_target(simulation.step);
        }
        self.mode = Mode::Normal;
        self.displayed_seconds = 0.0;
    }

    /// Spends about `budget` on advancing `simulation` to the target step, and returns whether more remains.
    pub fn advance(&mut self, simulation: &mut Simulation, budget: u64) -> PaceStatus {
        let target_step = self.target_step.min(self.pause_step.unwrap_or(MAX_COUNT));
        let is_slow = matches!(self.speed, Speed::Rate(rate) if rate <= MAX_VISIBLE_RATE);
        let shows_interaction =
            (is_slow && !self.is_fast_forwarding()) || self.pause_step == Some(target_step);
        let milestone = self.is_fast_forwarding().then_some(Milestone::StatusChanged);
        // `step_once` takes the last step if its interaction is to be shown.
        let stop_step = if shows_interaction { target_step.saturating_sub(1) } else { target_step };
        match simulation.advance(StopCondition { step: stop_step, milestone }, budget) {
            None => return PaceStatus::Behind,
            Some(StopReason::Step) if simulation.step < target_step => simulation.step_once(),
            Some(StopReason::Step) if matches!(self.mode, Mode::Jump { .. }) => {
                self.resume_normal_speed(simulation)
            }
            Some(StopReason::Step | StopReason::Failed) => {}
            Some(StopReason::Milestone(_)) => self.resume_normal_speed(simulation),
        }
        PaceStatus::OnTime
    }
}

/// Returns whether skipping is enabled and the protocol has no coin that could end a quiet stretch.
fn can_skip_without_end(simulation: &Simulation) -> bool {
    simulation.is_skipping_enabled && simulation.engine.has_endless_quiet_stretch()
}
