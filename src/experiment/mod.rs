//! Trials and sweeps, the statistics of their outcomes, and the search for the worst start.
//!
//! An outcome is a function of the experiment, the point and the trial's index alone, and so is the number of
//! trials. So the number of workers, shards and interruptions changes no result.

pub mod csv_export;
mod definition;
mod event_report;
mod executor;
mod growth;
mod measure;
mod outcome;
mod point_progress;
mod queue;
pub mod record;
mod results;
mod results_text;
mod shard;
mod stabilization;
mod summary;
mod summary_text;
mod sweep;
mod trial_count;
mod trial_runner;
mod variation;
mod worst_start;

pub use definition::{Experiment, Fields};
pub use event_report::{EventReach, describe_events};
pub use executor::TrialExecutor;
pub use growth::{GrowthFit, GrowthLaw};
pub use measure::{Measure, Quantity};
pub use outcome::{Batch, BatchRequest, Outcome, Status, collect_sample};
pub use queue::{Progress, TrialQueue};
pub use results::{ExperimentResults, PointStatistics, Row, Series, SlowestTrial};
pub use results_text::{Table, TableRow};
pub use shard::Shard;
pub use summary::{MeanKind, QUANTILES, Summary};
pub use sweep::{OWN, Point};
pub use trial_count::TrialCount;
pub use trial_runner::{PointMetadata, TrialRunner, compute_trial_seed};
pub use variation::Variation;
pub use worst_start::{SearchProgress, StartResult, StuckReason, WorstStartReport, WorstStartSearch};

/// The most trials in an experiment, over all its points.
pub const MAX_TRIALS: u64 = 10_000_000;
/// The most points in a sweep.
pub const MAX_POINTS: usize = 1000;
