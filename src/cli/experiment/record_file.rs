//! The file of `--output`, to which an experiment's outcomes are appended as they finish.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use crate::cli::atomic_file::replace_file;
use crate::cli::error::Error;
use crate::experiment::record::{Record, RecordError, write_batch};
use crate::experiment::{Batch, MAX_TRIALS};
use crate::limits::MAX_BYTES;

/// The longest line of a batch with one trial, whose outcome has two numbers of 37 digits.
const MAX_BYTES_PER_TRIAL: u64 = 160;
/// No record is larger: a scenario, and a line for each trial.
const MAX_RECORD_BYTES: u64 = MAX_BYTES as u64 + MAX_BYTES_PER_TRIAL * MAX_TRIALS;

/// Reads the record at `path`.
pub(super) fn read_record(path: &Path) -> Result<Record, Error> {
    let name = path.display().to_string();
    let unreadable = |error| Error::Read(name.clone(), error);
    if fs::metadata(path).map_err(unreadable)?.len() > MAX_RECORD_BYTES {
        return Err(RecordError::NotARecord(name).into());
    }
    Ok(Record::from_bytes(&name, &fs::read(path).map_err(unreadable)?)?)
}

/// A record that is open for appending, and locked against other commands.
pub(super) struct RecordFile {
    file: File,
    path: PathBuf,
}

impl RecordFile {
    /// Opens or creates `path`, and has `record` resume from its outcomes.
    ///
    /// A file that holds anything but this experiment is an error, and is not changed.
    pub(super) fn open(path: &Path, record: &mut Record) -> Result<Self, Error> {
        let unwritable = |error| Error::for_write(path, error);
        if path.extension().is_some_and(|extension| extension == "csv" || extension == "svg") {
            return Err(unwritable(io::Error::other(
                "--output keeps a record, in lines of JSON; use --csv > FILE or --svg FILE for those",
            )));
        }
        let mut existing = File::options().append(true).create(true).open(path).map_err(unwritable)?;
        lock_file(&existing).map_err(unwritable)?;
        let metadata = existing.metadata().map_err(unwritable)?;
        // A device or a pipe, such as /dev/stdout, can only be written to. A rename would replace it.
        if !metadata.is_file() {
            record.write_to(&mut existing).map_err(unwritable)?;
            return Ok(Self { file: existing, path: path.to_owned() });
        }
        if metadata.len() > 0 {
            record.resume(&read_record(path)?)?;
        }
        // Rewriting the file updates its header, and removes any damage at its end.
        let file = replace_file(path, |output| record.write_to(output), lock_file).map_err(unwritable)?;
        Ok(Self { file, path: path.to_owned() })
    }

    /// Appends `batch` as one line.
    pub(super) fn append_batch(&mut self, batch: &Batch) -> Result<(), Error> {
        write_batch(batch, &mut self.file).map_err(|error| Error::for_write(&self.path, error))
    }
}

fn lock_file(file: &File) -> io::Result<()> {
    match file.try_lock() {
        Err(fs::TryLockError::WouldBlock) => Err(io::Error::other("another command is writing it")),
        // Some file systems of clusters have no locks.
        Ok(()) | Err(fs::TryLockError::Error(_)) => Ok(()),
    }
}
