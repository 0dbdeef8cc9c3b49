//! The errors of the command line, and their exit statuses.

use std::io;
use std::path::Path;

use crate::experiment::record::RecordError;
use crate::graph::GraphError;
use crate::graph::format::{ImportError, ImportErrorKind, Reading};
use crate::graph::generator::GeneratorError;
use crate::scenario::ScenarioError;

const OUTPUT_FAILURE_STATUS: u8 = 1;
const BAD_INPUT_STATUS: u8 = 2;
/// The exit status after Ctrl-C: 128 + SIGINT, as shells report it.
pub(super) const INTERRUPTED_STATUS: u8 = 130;

/// Why a command failed. The first field of a variant that has two is the argument or the path as it was given.
#[derive(Debug, thiserror::Error)]
pub(super) enum Error {
    #[error("cannot read {0}: {1}")]
    Read(String, io::Error),
    #[error("{0}: {1}")]
    Import(String, Box<ImportError>),
    #[error("{0}: {cause}; choose a reading:{list}", cause = ImportErrorKind::Undecided(Vec::new()), list = format_readings(.1))]
    Undecided(String, Vec<Reading>),
    #[error("{0}: {1}")]
    Protocol(String, String),
    #[error("there is no file `{0}`, and {1}")]
    NoSuchGraph(String, GeneratorError),
    #[error(transparent)]
    Generator(GeneratorError),
    #[error(transparent)]
    Export(GraphError),
    #[error("{0}; --largest-component keeps the largest component")]
    Disconnected(ScenarioError),
    #[error(transparent)]
    Scenario(#[from] ScenarioError),
    #[error(transparent)]
    Record(#[from] RecordError),
    #[error("{0}")]
    Check(String),
    #[error("cannot write {0}: {1}")]
    Write(String, io::Error),
    #[error("cannot write the output: {0}")]
    Output(io::Error),
    #[error(
        "interrupted, so these are only the first trials; {}",
        if *.has_record { "the same command resumes" } else { "with --output FILE a command can be resumed" }
    )]
    Interrupted { has_record: bool },
}

/// Formats each of `readings` below the options that select it.
fn format_readings(readings: &[Reading]) -> String {
    readings
        .iter()
        .map(|reading| format!("\n  {}\n      {}", reading.options.format_flags(), reading.description))
        .collect()
}

impl Error {
    /// Creates the error of a failed import of the file `name`.
    pub(super) fn for_import(name: &str, error: ImportError) -> Self {
        match error.kind {
            ImportErrorKind::Undecided(readings) => Self::Undecided(name.to_owned(), readings),
            _ => Self::Import(name.to_owned(), Box::new(error)),
        }
    }

    /// Creates the error of a failed write to `path`.
    pub(super) fn for_write(path: &Path, cause: io::Error) -> Self {
        Self::Write(path.display().to_string(), cause)
    }

    pub(super) fn exit_status(&self) -> u8 {
        match self {
            Self::Output(_) => OUTPUT_FAILURE_STATUS,
            Self::Interrupted { .. } => INTERRUPTED_STATUS,
            _ => BAD_INPUT_STATUS,
        }
    }

    /// Returns whether standard output was closed by its reader.
    pub(super) fn is_broken_pipe(&self) -> bool {
        let Self::Output(error) = self else { return false };
        // The CSV writer wraps the I/O error in its own.
        let csv_error = error.get_ref().and_then(|inner| inner.downcast_ref::<csv::Error>());
        let cause = match csv_error.map(csv::Error::kind) {
            Some(csv::ErrorKind::Io(cause)) => cause,
            _ => error,
        };
        cause.kind() == io::ErrorKind::BrokenPipe
    }
}
