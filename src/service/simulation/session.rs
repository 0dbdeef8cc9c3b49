//! One run in the simulation worker: paces it against the clock, and takes its snapshots.

use super::message::{Playback, SnapshotOptions};
use super::rate_meter::RateMeter;
use super::snapshot::{RunHistory, SimulationStatus, Snapshot};
use super::space_time::SpaceTimeTask;
use crate::graph::Population;
use crate::limits::MAX_COUNT;
use crate::protocol::PlotChart;
use crate::scenario::{ScenarioError, Settings};
use crate::service::host::{Clock, NextWork, SLICE_MS};
use crate::service::throttle::{Throttle, ThrottleLimits};
use crate::simulation::{
    ConfigError, Event, EventForecast, Observation, PaceStatus, Pacer, Recovery, SeekTarget,
    SimulationConfig, SpaceTimeOptions, SpaceTimeSampler, Speed, Timeline,
};
use crate::storage::RequestId;

/// Steps between reads of the clock.
const STEPS_PER_CHUNK: u64 = 100_000;
/// The number of history buckets across a chart.
const CHART_BUCKET_COUNT: u32 = 200;
/// With more agents, a pause is answered without styles, and they follow in the next snapshot.
const MAX_AGENTS_FOR_IMMEDIATE_STYLES: u32 = 100_000;
const FORECAST_LIMITS: ThrottleLimits = ThrottleLimits { min_interval_ms: 100.0, cost_ratio: 100.0 };
const HISTORY_LIMITS: ThrottleLimits = ThrottleLimits { min_interval_ms: 45.0, cost_ratio: 50.0 };
/// The ratio is twice that of the history, because sending styles costs as much as computing them.
const FULL_SPEED_STYLE_LIMITS: ThrottleLimits = ThrottleLimits { min_interval_ms: 0.0, cost_ratio: 100.0 };
/// At a chosen speed the picture matters more than the rate, and a million agents get a few updates a second.
const PACED_STYLE_LIMITS: ThrottleLimits = ThrottleLimits { min_interval_ms: 0.0, cost_ratio: 8.0 };

/// A run, with the state of its pacing and reporting.
pub(super) struct Session {
    /// Identifies the run in every reply.
    pub run_id: RequestId,
    /// The simulation with its checkpoints.
    pub timeline: Timeline,
    /// The settings, with the current events.
    pub settings: Settings,
    pacer: Pacer,
    forecast: Option<EventForecast>,
    /// The time up to which the pacer has been credited.
    paced_until_ms: f64,
    rate_meter: RateMeter,
    /// Whether playback has reached the end of a demonstration since the last snapshot.
    has_reached_pause: bool,
    /// The charts of the plots, until the first snapshot takes them.
    unsent_plot_charts: Option<Vec<PlotChart>>,
    /// It exists only while the diagram is open.
    space_time: Option<SpaceTimeTask>,
    stale: StaleParts,
    forecast_throttle: Throttle,
    style_throttle: Throttle,
    style_limits: ThrottleLimits,
    history_throttle: Throttle,
}

/// Which parts of a snapshot have changed since they were last sent.
#[derive(Clone, Copy)]
struct StaleParts {
    status: bool,
    styles: bool,
    history: bool,
}

const ALL_STALE: StaleParts = StaleParts { status: true, styles: true, history: true };

impl Session {
    /// Creates a session at step 0 that watches the mask of `watched_predicates`, or fails if `settings` do not fit
    /// `population`. [`Self::set_playback`] must be called before it advances.
    pub(super) fn new(
        run_id: RequestId,
        settings: Settings,
        population: &Population,
        watched_predicates: u32,
    ) -> Result<Self, ScenarioError> {
        let observation = Observation { watched_predicates, records_plots: true };
        let timeline =
            Timeline::new(&SimulationConfig { observation, ..settings.to_simulation_config(population)? })?;
        Ok(Self {
            run_id,
            unsent_plot_charts: Some(timeline.simulation.engine().list_plot_charts()),
            timeline,
            settings,
            pacer: Pacer::new(Speed::Max),
            forecast: None,
            paced_until_ms: 0.0,
            rate_meter: RateMeter::default(),
            has_reached_pause: false,
            space_time: None,
            stale: ALL_STALE,
            forecast_throttle: Throttle::default(),
            style_throttle: Throttle::default(),
            style_limits: FULL_SPEED_STYLE_LIMITS,
            history_throttle: Throttle::default(),
        })
    }

    /// Starts a seek to `target`, or with `None` cancels the current one.
    pub(super) fn start_seek(&mut self, target: Option<SeekTarget>) {
        self.timeline.start_seek(target);
        self.stale = ALL_STALE;
    }

    /// Takes one more step if the last interaction was not recorded, so that a paused run has one to show.
    pub(super) fn ensure_last_interaction(&mut self) {
        let simulation = &mut self.timeline.simulation;
        if simulation.last_interaction().is_none() && simulation.step() > 0 {
            simulation.step_once();
        }
    }

    /// Applies `playback`, and restarts the pacing from the current time.
    pub(super) fn set_playback(&mut self, playback: Playback, clock: &impl Clock) {
        self.timeline.simulation.set_skipping(playback.allows_skipping);
        self.pacer.reset(&self.timeline.simulation, playback.speed);
        self.style_limits =
            if playback.speed == Speed::Max { FULL_SPEED_STYLE_LIMITS } else { PACED_STYLE_LIMITS };
        self.paced_until_ms = clock.now_ms();
        self.rate_meter = RateMeter::default();
        self.stale.status = true;
    }

    /// Marks the parts of a snapshot as stale that a change of its options affects.
    pub(super) fn invalidate_snapshot(&mut self, has_new_colour: bool) {
        self.stale = StaleParts { styles: self.stale.styles || has_new_colour, ..ALL_STALE };
        self.history_throttle = Throttle::default();
    }

    /// Replaces the run's events, after checking them against `population` and the protocol's variables.
    pub(super) fn set_events(
        &mut self,
        events: Vec<Event>,
        population: &Population,
    ) -> Result<(), ScenarioError> {
        self.settings.events = events;
        let variables = self.timeline.simulation.engine().variables().to_vec();
        let config = self.settings.to_simulation_config(population)?;
        config.validate_events(&variables).map_err(ConfigError::from)?;
        self.timeline.set_events(self.settings.events.clone());
        if let Some(task) = &mut self.space_time {
            task.invalidate();
        }
        self.stale = ALL_STALE;
        Ok(())
    }

    /// Seeks or plays for at most one slice. At the end of a demonstration, it pauses `playback`.
    pub(super) fn advance(&mut self, playback: &mut Playback, clock: &impl Clock) -> NextWork {
        let start_ms = clock.now_ms();
        let has_time = || clock.now_ms() < start_ms + SLICE_MS;
        let elapsed_seconds = (start_ms - self.paced_until_ms) / 1000.0;
        self.paced_until_ms = start_ms;
        if self.timeline.seek_target().is_some() {
            while self.timeline.continue_seek(STEPS_PER_CHUNK) && has_time() {}
            self.stale = ALL_STALE;
            self.forecast = None;
            self.forecast_throttle = Throttle::default();
            self.set_playback(*playback, clock);
            let has_more_work = playback.is_playing || self.timeline.seek_target().is_some();
            return if has_more_work { NextWork::Now } else { NextWork::OnRequest };
        }
        let timeline = &mut self.timeline;
        let start_step = timeline.simulation.step();
        if !playback.is_playing || start_step == MAX_COUNT || timeline.simulation.failure().is_some() {
            return NextWork::OnRequest;
        }
        if self.forecast_throttle.is_due(clock) {
            self.forecast = self.forecast_throttle.run(clock, FORECAST_LIMITS, || {
                self.pacer.update_forecast(&mut timeline.simulation, STEPS_PER_CHUNK)
            });
        }
        self.pacer.add_elapsed_time(&mut timeline.simulation, elapsed_seconds);
        self.pacer.pause_step = self.settings.find_demonstration_end().filter(|&step| step > start_step);
        let mut pace = PaceStatus::Behind;
        while pace == PaceStatus::Behind && has_time() {
            pace = self.pacer.advance(&mut timeline.simulation, STEPS_PER_CHUNK);
            timeline.save_checkpoint_if_due();
        }
        self.rate_meter.record_step(clock.now_ms(), timeline.simulation.step());
        if timeline.simulation.step() != start_step || timeline.simulation.failure().is_some() {
            self.stale = ALL_STALE;
        }
        if self.pacer.pause_step == Some(timeline.simulation.step()) {
            playback.is_playing = false;
            self.has_reached_pause = true;
            return NextWork::OnRequest;
        }
        if pace == PaceStatus::Behind { NextWork::Now } else { NextWork::Soon }
    }

    /// Works on the diagram with `options` for at most one slice, and returns whether it is unfinished.
    ///
    /// Without `options` it frees the diagram's memory. During a seek it waits for the step that the seek ends at.
    pub(super) fn advance_diagram(
        &mut self,
        options: Option<SpaceTimeOptions>,
        population: &Population,
        is_idle: bool,
        clock: &impl Clock,
    ) -> bool {
        let Some(options) = options else {
            self.space_time = None;
            return false;
        };
        if self.timeline.seek_target().is_some() {
            return true;
        }
        let task = self.space_time.get_or_insert_with(|| {
            let config = self.settings.to_simulation_config(population).expect("the run has these settings");
            SpaceTimeTask::new(SpaceTimeSampler::new(&config, &self.timeline).expect("the run has started"))
        });
        task.advance(&self.timeline, population, options, is_idle, clock)
    }

    /// Returns a snapshot, or `None` if no part is both stale and due. An idle run is not throttled.
    pub(super) fn take_snapshot(
        &mut self,
        options: SnapshotOptions,
        is_idle: bool,
        clock: &impl Clock,
    ) -> Option<Snapshot> {
        let simulation = &self.timeline.simulation;
        let stale = self.stale;
        let defers_styles = if is_idle {
            stale.status && simulation.node_count() > MAX_AGENTS_FOR_IMMEDIATE_STYLES
        } else {
            !self.style_throttle.is_due(clock)
        };
        let sends_styles = stale.styles && !defers_styles;
        let sends_history = stale.history && (is_idle || self.history_throttle.is_due(clock));
        let diagram = self.space_time.as_mut().and_then(|task| task.unsent_diagram.take());
        if !(stale.status || sends_styles || sends_history || diagram.is_some()) {
            return None;
        }
        self.stale = StaleParts {
            status: false,
            styles: stale.styles && !sends_styles,
            history: stale.history && !sends_history,
        };
        let status = self.build_status(options, is_idle);
        let styles = sends_styles.then(|| {
            self.style_throttle
                .run(clock, self.style_limits, || simulation.engine().compute_styles(options.colour_variable))
        });
        let history = sends_history.then(|| {
            self.history_throttle.run(clock, HISTORY_LIMITS, || RunHistory {
                buckets: simulation.downsample_history(CHART_BUCKET_COUNT, status.is_logarithmic),
                log: simulation.log().copied().collect(),
                plot_values: simulation.engine().evaluate_plots(),
            })
        });
        Some(Snapshot {
            status,
            styles,
            history,
            plot_charts: self.unsent_plot_charts.take(),
            diagram,
            has_reached_pause: std::mem::take(&mut self.has_reached_pause),
        })
    }

    /// Returns the recovery from the last fault, unless the term that completed it has ended.
    ///
    /// A fault that a demonstration plants is not reported either while the configuration stays safe.
    fn find_current_recovery(&self) -> Option<Recovery> {
        let simulation = &self.timeline.simulation;
        let recovery = simulation.recovery()?;
        let Some(safe_step) = recovery.safe_step else { return Some(recovery) };
        let is_planted = recovery.fault_step == 0 && safe_step == 0 && self.settings.has_demonstration();
        let has_same_term = simulation.terms().current.is_some_and(|term| term.start_step <= safe_step);
        (has_same_term && !is_planted).then_some(recovery)
    }

    fn build_status(&self, options: SnapshotOptions, is_idle: bool) -> SimulationStatus {
        let simulation = &self.timeline.simulation;
        let selected_agent = options.agent.filter(|&agent| agent < simulation.node_count());
        SimulationStatus {
            step: simulation.step(),
            leader_status: simulation.engine().leader_status(),
            watched_predicates: simulation.engine().watched_predicates(),
            terms: *simulation.terms(),
            last_interaction: simulation.last_interaction().cloned(),
            forecast: if is_idle { None } else { self.forecast },
            is_fast_forwarding: self.pacer.is_fast_forwarding(),
            furthest_step: simulation.furthest_step(),
            seek_target: self.timeline.seek_target(),
            failed_search: self.timeline.failed_search(),
            recovery: self.find_current_recovery(),
            is_disconnected: simulation.is_disconnected(),
            failure: simulation.failure(),
            variables: simulation.engine().variables().to_vec(),
            steps_per_second: if is_idle { None } else { self.rate_meter.steps_per_second },
            digest: is_idle.then(|| simulation.compute_digest()),
            is_logarithmic: options.is_logarithmic.unwrap_or_else(|| simulation.is_mostly_skipped()),
            selected_agent: selected_agent.map(|agent| (agent, simulation.get_values(agent))),
        }
    }
}
