//! Keeps the space-time diagram of a run up to date, in a bounded share of the worker's time.

use crate::graph::Population;
use crate::service::host::{Clock, SLICE_MS};
use crate::service::throttle::{Throttle, ThrottleLimits};
use crate::simulation::{SpaceTimeDiagram, SpaceTimeOptions, SpaceTimePlan, SpaceTimeSampler, Timeline};

/// The work between two reads of the clock.
const WORK_PER_CHUNK: u64 = 100_000;
/// While the run plays, a diagram is shown for at least this long, so that it can be read at any speed.
const MIN_DISPLAY_MS: f64 = 800.0;
/// The interval between the reports of an unfinished diagram.
const PROGRESS_INTERVAL_MS: f64 = 500.0;
/// While the run plays, sampling takes at most a quarter of the time.
const SAMPLING_LIMITS: ThrottleLimits = ThrottleLimits { min_interval_ms: 0.0, cost_ratio: 4.0 };

/// The diagram of one run, while it is open.
pub(super) struct SpaceTimeTask {
    sampler: SpaceTimeSampler,
    job: Option<Job>,
    throttle: Throttle,
    /// The latest diagram, until a snapshot takes it.
    pub unsent_diagram: Option<SpaceTimeDiagram>,
}

/// The diagram that is being sampled, or was sampled last.
struct Job {
    options: SpaceTimeOptions,
    plan: SpaceTimePlan,
    is_finished: bool,
    /// The time of its start or of its last report.
    reported_at_ms: f64,
}

impl SpaceTimeTask {
    pub fn new(sampler: SpaceTimeSampler) -> Self {
        Self { sampler, job: None, throttle: Throttle::default(), unsent_diagram: None }
    }

    /// Makes the next call of [`Self::advance`] start again. Call it when the run's events change.
    pub fn invalidate(&mut self) {
        self.job = None;
    }

    /// Samples for at most one slice, and returns whether the diagram is unfinished.
    ///
    /// Unless the run `is_idle`, a diagram is finished and displayed before the next one starts.
    pub fn advance(
        &mut self,
        timeline: &Timeline,
        population: &Population,
        options: SpaceTimeOptions,
        is_idle: bool,
        clock: &impl Clock,
    ) -> bool {
        let start_ms = clock.now_ms();
        let sampler = &mut self.sampler;
        let outdated_job = self.job.take_if(|job| {
            let was_displayed = job.is_finished && start_ms >= job.reported_at_ms + MIN_DISPLAY_MS;
            job.options != options
                || ((is_idle || was_displayed)
                    && job.plan != sampler.plan_diagram(&timeline.simulation, options, None))
        });
        let job = self.job.get_or_insert_with(|| {
            let previous_plan = if is_idle { None } else { outdated_job.map(|job| job.plan) };
            let plan = sampler.plan_diagram(&timeline.simulation, options, previous_plan);
            sampler.start(plan, timeline);
            Job { options, plan, is_finished: false, reported_at_ms: start_ms }
        });
        if !job.is_finished && (is_idle || self.throttle.is_due(clock)) {
            self.throttle.run(clock, SAMPLING_LIMITS, || {
                loop {
                    job.is_finished = !sampler.advance(job.plan, population, WORK_PER_CHUNK);
                    if job.is_finished || clock.now_ms() >= start_ms + SLICE_MS {
                        break;
                    }
                }
            });
            if job.is_finished || start_ms >= job.reported_at_ms + PROGRESS_INTERVAL_MS {
                let diagram = sampler.build_diagram(job.plan);
                // While the run plays, the last picture stays until the replay has reached the window.
                if job.is_finished || is_idle || !diagram.cells.is_empty() {
                    self.unsent_diagram = Some(diagram);
                }
                job.reported_at_ms = clock.now_ms();
            }
        }
        !job.is_finished
    }
}
