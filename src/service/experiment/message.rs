//! The messages between the Experiment view and the coordinator.

use serde::{Deserialize, Serialize};

use crate::chart::experiment::Axes;
use crate::experiment::{Fields, Progress, Summary, Table};
use crate::scenario::{Scenario, ScenarioError};
use crate::service::trials::{TrialReply, TrialRequest};
use crate::storage::{RequestId, StoredTrials};

/// What the page asks of the coordinator.
#[derive(Debug, Serialize, Deserialize)]
pub enum ExperimentRequest {
    /// Starts an experiment. Trials that it shares with the last one, or that are stored, are not run again.
    Run {
        /// What the experiment varies.
        scenario: Box<Scenario>,
        /// Its options.
        fields: Fields,
        /// The most workers to use. With 0 nothing is run, and nothing is replied unless trials are stored.
        core_count: usize,
    },
    /// Answers [`ExperimentReply::LoadTrials`] with its key and the text that is stored, if any.
    StoredTrials(u64, Option<String>),
    /// Stops the trial workers, and keeps what they have finished.
    Cancel,
    /// Forwards the reply of a trial worker.
    WorkerReply {
        /// The pool of that worker.
        pool_id: RequestId,
        /// Its index in the pool.
        worker: usize,
        /// What it sent.
        reply: TrialReply,
    },
    /// Changes how the results are shown.
    SetDisplay(DisplayOptions),
    /// Downloads a table or a plot.
    Export(Export),
    /// Asks for the scenario of this trial, counted from 0, of the selected point.
    Replay(u32),
    /// Asks for the scenario of the trial in which the protocol failed.
    ReplayFailure,
}

/// How the results are shown.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct DisplayOptions {
    /// The width of the sweep's plot, in pixels.
    pub sweep_width: f64,
    /// The width of each plot of the selected point, in pixels.
    pub point_width: f64,
    /// Whether the plots use the dark palette.
    pub is_dark: bool,
    /// The index of the point whose trials are shown.
    pub selected_point: usize,
    /// The value of the key `axes`.
    pub axes: Option<String>,
}

/// A file that can be downloaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Export {
    /// CSV with a row for each point.
    Points,
    /// CSV with a row for each trial.
    Trials,
    /// The plot of the sweep.
    Sweep,
    /// The histogram of the selected point.
    Histogram,
    /// The survival curve of the selected point.
    Survival,
}

/// What the coordinator sends to the page.
#[derive(Debug, Serialize, Deserialize)]
pub enum ExperimentReply {
    /// The page is to read the stored trials with this key.
    LoadTrials(u64),
    /// The page is to store these trials.
    StoreTrials(StoredTrials),
    /// The last requested experiment is valid, and has replaced the one before.
    Started,
    /// The page is to terminate the trial workers, and to start new ones.
    ReplacePool {
        /// To be sent back with each reply of the new workers.
        pool_id: RequestId,
        /// The number of new workers, which may be 0.
        worker_count: usize,
    },
    /// The page is to forward the request to the trial worker with this index.
    SendToWorker(usize, TrialRequest),
    /// The results so far.
    Report(Box<Report>),
    /// A request or a trial has failed.
    Failed(ScenarioError),
    /// A trial to open in the Watch view.
    Replay(Box<Replay>),
}

/// One trial, as a run.
#[derive(Debug, Serialize, Deserialize)]
pub struct Replay {
    /// The scenario with the trial's seed.
    pub scenario: Scenario,
    /// The step to seek to.
    pub last_step: u128,
    /// A sentence that says which trial it is.
    pub caption: String,
}

/// The results of an experiment so far, ready to be shown.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    /// The name of what is measured.
    pub title: String,
    /// The numbers of trials.
    pub progress: Progress,
    /// 0 once the experiment has ended or been cancelled.
    pub worker_count: usize,
    /// Whether a runtime error of the protocol has stopped it.
    pub has_failed: bool,
    /// The time for which workers have run.
    pub elapsed_seconds: f64,
    /// An estimate, once every point has had a trial.
    pub remaining_seconds: Option<f64>,
    /// The scales of the sweep's plot, or of the point's plots if nothing is varied.
    pub axes: Axes,
    /// Sentences that name the scenario's events, and those that were never reached.
    pub event_notes: Vec<String>,
    /// Present if anything is varied.
    pub sweep: Option<SweepReport>,
    /// The selected point.
    pub point: PointReport,
}

/// The results of all points.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct SweepReport {
    /// The plot as SVG.
    pub plot: String,
    /// A row for each point.
    pub table: Table,
    /// Sentences on the fits, and on the marks in the table.
    pub notes: Vec<String>,
}

/// The results of one point.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct PointReport {
    /// The index of the point.
    pub index: usize,
    /// Its varied values, or nothing if nothing is varied.
    pub title: String,
    /// The statistics of its times.
    pub summary: Summary,
    /// Whether an assumption of the protocol's theorem fails there.
    pub is_outside_theorem: bool,
    /// Present once there is a time to show.
    pub plots: Option<PointPlots>,
}

/// The plots of one point, as SVG.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct PointPlots {
    /// The histogram of its times or values.
    pub histogram: String,
    /// The Kaplan-Meier estimate, if times are measured.
    pub survival: Option<String>,
}
