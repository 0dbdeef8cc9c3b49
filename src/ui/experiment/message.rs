//! The messages that the parts of the Experiment view send to its component.

use crate::platform::WorkerError;
use crate::service::experiment::{ExperimentReply, ExperimentRequest};
use crate::ui::AppContext;

/// An input of the Experiment view.
pub enum Message {
    /// The page's state has changed.
    AppChanged(AppContext),
    /// Stops the experiment.
    Cancel,
    /// The trials with this key have been read, and have this text if any are stored.
    StoredTrials(u64, Option<String>),
    /// The browser could not store the trials, for this reason.
    StorageFailed(String),
    /// Sends a request to the coordinator.
    Request(ExperimentRequest),
    /// The coordinator has replied, or has crashed.
    Reply(Result<ExperimentReply, WorkerError>),
    /// Shows the trials of the point with this index.
    SelectPoint(usize),
    /// The sweep's plot now has this width, in pixels.
    ResizeSweepPlot(f64),
    /// Each plot of the selected point now has this width, in pixels.
    ResizePointPlot(f64),
    /// Restores the scenario and the fields that the results are of.
    Restore,
}
