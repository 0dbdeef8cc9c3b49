//! The coordinator's experiment with its outcomes, and the reports, files and replays that are made from them.

use super::message::{
    DisplayOptions, ExperimentReply, Export, PointPlots, PointReport, Replay, Report, SweepReport,
};
use crate::chart::experiment::{Axes, FIGURE_SIZE, plot_histogram, plot_survival, plot_sweep};
use crate::chart::plot::Plot;
use crate::experiment::{
    Experiment, ExperimentResults, PointMetadata, PointStatistics, Quantity, Shard, Status, TrialCount,
    TrialQueue, collect_sample, csv_export,
};
use crate::limits::MAX_COUNT;
use crate::number_format::format_grouped;
use crate::render::{DARK, LIGHT, Palette};
use crate::scenario::ScenarioError;
use crate::service::host::Host;

/// Each worker has a copy of the graph, so together they get about this many agents at most.
const MAX_TOTAL_AGENTS: usize = 4_000_000;

/// How the height of a plot follows from its width, in pixels.
struct PlotProportions {
    height_ratio: f64,
    min_height: f64,
    max_height: f64,
}

const MIN_PLOT_WIDTH: f64 = 240.0;
const SWEEP_PROPORTIONS: PlotProportions =
    PlotProportions { height_ratio: 0.74, min_height: 270.0, max_height: 480.0 };
const POINT_PROPORTIONS: PlotProportions =
    PlotProportions { height_ratio: 0.62, min_height: 210.0, max_height: 360.0 };

impl PlotProportions {
    fn compute_size(&self, available_width: f64) -> [f64; 2] {
        let width = available_width.max(MIN_PLOT_WIDTH);
        [width, (self.height_ratio * width).clamp(self.min_height, self.max_height)]
    }
}

/// The plots of one point, before they are rendered.
struct DistributionPlots {
    histogram: Plot,
    survival: Plot,
}

/// An experiment with all that is known of it.
pub(super) struct ExperimentState {
    pub experiment: Experiment,
    pub queue: TrialQueue,
    /// For each point, once a worker has set it up.
    pub metadata: Vec<Option<PointMetadata>>,
    /// The point and the index of the trial in which the protocol had a runtime error.
    pub failed_trial: Option<(usize, u32)>,
    /// For each point, as of the last report or export.
    statistics: Vec<PointStatistics>,
}

impl ExperimentState {
    /// Starts with the outcomes that `earlier_states` have of its points.
    pub(super) fn new(experiment: Experiment, earlier_states: impl IntoIterator<Item = Self>) -> Self {
        let points = 0..experiment.points.len();
        let mut queue = TrialQueue::new(&experiment, Shard::WHOLE);
        let mut metadata = vec![None; points.len()];
        let statistics =
            points.clone().map(|point| PointStatistics::compute(&experiment, &queue, point)).collect();
        for earlier in earlier_states {
            for point in points.clone() {
                if let Some(earlier_point) = experiment.find_same_point(point, &earlier.experiment) {
                    queue.copy_outcomes(point, &earlier.queue, earlier_point);
                    metadata[point] =
                        metadata[point].take().or_else(|| earlier.metadata[earlier_point].clone());
                }
            }
        }
        Self { experiment, queue, metadata, failed_trial: None, statistics }
    }

    /// Returns how many of `core_count` workers have trials to run and fit in memory.
    pub(super) fn choose_worker_count(&self, core_count: usize) -> usize {
        let max_node_count =
            self.experiment.points.iter().map(|point| point.graph.node_count()).fold(1, u32::max);
        let worker_count = core_count.clamp(1, MAX_TOTAL_AGENTS / max_node_count as usize);
        let progress = self.queue.get_progress();
        let may_grow = self.experiment.trial_count == TrialCount::Automatic && !self.queue.is_complete();
        if may_grow { worker_count } else { worker_count.min(progress.due - progress.finished) }
    }

    fn as_results(&self) -> ExperimentResults<'_> {
        ExperimentResults {
            experiment: &self.experiment,
            queue: &self.queue,
            metadata: &self.metadata,
            statistics: &self.statistics,
        }
    }

    fn update_statistics(&mut self) {
        for (point, statistics) in self.statistics.iter_mut().enumerate() {
            if statistics.summary.trial_count != self.queue.count_outcomes(point) {
                *statistics = PointStatistics::compute(&self.experiment, &self.queue, point);
            }
        }
    }

    /// The selection may be left over from an experiment with more points.
    fn get_selected_point(&self, display: &DisplayOptions) -> usize {
        display.selected_point.min(self.experiment.points.len() - 1)
    }

    fn get_axes(&self, display: &DisplayOptions) -> Axes {
        Axes::choose(&self.experiment, display.axes.as_deref()).unwrap_or_default()
    }

    /// Returns the histogram and the survival curve. In a sweep the chosen axes are the sweep's, and these are linear.
    fn plot_point(&self, display: &DisplayOptions, palette: &Palette) -> DistributionPlots {
        let point = self.get_selected_point(display);
        let experiment = &self.experiment;
        let axes = if self.experiment.is_sweep() { Axes::default() } else { self.get_axes(display) };
        let sample = collect_sample(self.queue.iter_outcomes(point));
        let histogram =
            plot_histogram(experiment, &sample, &self.statistics[point].summary, axes.is_log_x, palette);
        DistributionPlots { histogram, survival: plot_survival(experiment, &sample, axes, palette) }
    }

    /// Brings the statistics up to date, and renders them.
    pub(super) fn build_report(
        &mut self,
        display: &DisplayOptions,
        worker_count: usize,
        elapsed_seconds: f64,
    ) -> Report {
        self.update_statistics();
        let results = self.as_results();
        let axes = self.get_axes(display);
        let palette = if display.is_dark { &DARK } else { &LIGHT };
        let sweep = self.experiment.is_sweep().then(|| SweepReport {
            plot: plot_sweep(&results, axes, palette)
                .to_svg(SWEEP_PROPORTIONS.compute_size(display.sweep_width), palette),
            table: results.build_table(),
            notes: results.list_sweep_notes(),
        });
        Report {
            title: self.experiment.format_title(),
            progress: self.queue.get_progress(),
            worker_count,
            has_failed: self.failed_trial.is_some(),
            elapsed_seconds,
            remaining_seconds: self.queue.estimate_remaining_time(elapsed_seconds),
            axes,
            event_notes: results.list_event_notes(),
            sweep,
            point: self.build_point_report(display, palette),
        }
    }

    fn build_point_report(&self, display: &DisplayOptions, palette: &Palette) -> PointReport {
        let index = self.get_selected_point(display);
        let summary = self.statistics[index].summary.clone();
        let plots = summary.mean.is_some().then(|| {
            let size = POINT_PROPORTIONS.compute_size(display.point_width);
            let DistributionPlots { histogram, survival } = self.plot_point(display, palette);
            PointPlots {
                histogram: histogram.to_svg(size, palette),
                survival: (summary.quantity == Quantity::Time).then(|| survival.to_svg(size, palette)),
            }
        });
        PointReport {
            index,
            title: self.experiment.format_point(index),
            summary,
            is_outside_theorem: self.metadata[index]
                .as_ref()
                .is_some_and(|metadata| metadata.is_outside_theorem),
            plots,
        }
    }

    /// Sends the file `export` to the page, which downloads it.
    pub(super) fn send_export(
        &mut self,
        export: Export,
        display: &DisplayOptions,
        host: &impl Host<ExperimentReply>,
    ) {
        self.update_statistics();
        let results = self.as_results();
        let prefix = self
            .experiment
            .measure
            .to_string()
            .replace(|character: char| !character.is_alphanumeric() && character != '_', "-");
        let format_name = |suffix: &str| format!("{prefix}-{suffix}");
        let send_plot = |suffix: &str, plot: Plot| {
            host.send_text_file(&format_name(suffix), "image/svg+xml", &plot.to_svg(FIGURE_SIZE, &LIGHT));
        };
        match export {
            Export::Points => host.send_file(&format_name("summary.csv"), "text/csv", |output| {
                csv_export::write_points(&results, output)
            }),
            Export::Trials => host.send_file(&format_name("trials.csv"), "text/csv", |output| {
                csv_export::write_trials(&results, output)
            }),
            Export::Sweep => send_plot("sweep.svg", plot_sweep(&results, self.get_axes(display), &LIGHT)),
            Export::Histogram => send_plot("histogram.svg", self.plot_point(display, &LIGHT).histogram),
            Export::Survival => send_plot("survival.svg", self.plot_point(display, &LIGHT).survival),
        }
    }

    /// Returns the replay of `trial`, counted from 0, of the selected point.
    pub(super) fn build_replay(&self, trial: u32, display: &DisplayOptions) -> Result<Replay, ScenarioError> {
        let point = self.get_selected_point(display);
        let Some(outcome) = self.queue.iter_outcomes(point).nth(trial as usize) else {
            let trial_count = format_grouped(self.queue.count_outcomes(point) as u128);
            return Err(ScenarioError::new(format!("Choose a trial from 1 to {trial_count}.")));
        };
        let ending = match outcome.status {
            Status::Finished => "at its last step",
            Status::Censored => "at the step limit, which it reached unfinished",
            Status::NeverSafe => "at the step limit, and never safe",
        };
        self.create_replay(point, trial, outcome.last_step(), ending)
    }

    /// Returns the replay of the trial in which the protocol failed. It has no last step, since a run stops there.
    pub(super) fn build_failure_replay(&self) -> Result<Replay, ScenarioError> {
        let (point, trial) = self.failed_trial.ok_or_else(|| ScenarioError::new("No trial has failed."))?;
        self.create_replay(point, trial, MAX_COUNT, "where the protocol fails")
    }

    fn create_replay(
        &self,
        point: usize,
        trial: u32,
        last_step: u128,
        ending: &str,
    ) -> Result<Replay, ScenarioError> {
        Ok(Replay {
            scenario: self.experiment.build_trial_scenario(point, trial)?,
            last_step,
            caption: format!("Trial {}, {ending}.", trial + 1),
        })
    }
}
