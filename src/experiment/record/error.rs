//! The errors of reading, resuming and merging records.

use crate::experiment::Shard;

/// Why a record cannot be used. Each `name` is that of a [`super::Record`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RecordError {
    /// The file with this name does not begin with the header of a record.
    #[error("{0} is not the record of an experiment, as --output or --shard writes it")]
    NotARecord(String),
    /// The record with this name has a later format version.
    #[error("{0} was written by a newer release of Tenure")]
    NewerVersion(String),
    /// The header is invalid, or a line before the last valid one is.
    #[error("{name} is damaged in line {line_number}: {cause}")]
    Damaged {
        /// The damaged record.
        name: String,
        /// From 1.
        line_number: usize,
        /// What is wrong in that line.
        cause: String,
    },
    /// Two records are not of the same experiment.
    #[error("{name} is of another experiment than {other_name}: they differ in {difference}")]
    Mismatched {
        /// One record.
        name: String,
        /// The other.
        other_name: String,
        /// The first property in which they differ.
        difference: &'static str,
    },
    /// A shard was given twice.
    #[error("{name} and {other_name} are both shard {shard}")]
    RepeatedShard {
        /// One record.
        name: String,
        /// The other.
        other_name: String,
        /// The shard that both have.
        shard: Shard,
    },
    /// Some shards were not given.
    #[error("of {shard_count} shards, these are missing: {indices}")]
    MissingShards {
        /// The first few missing indices, as text.
        indices: String,
        /// The number of shards of the experiment.
        shard_count: u32,
    },
    /// A shard has trials left to run.
    #[error("{name} has {finished} of its {due} trials; run its command again, with --output, to finish it")]
    Unfinished {
        /// The unfinished record.
        name: String,
        /// The number of its finished trials.
        finished: usize,
        /// The number that it is known to need.
        due: usize,
    },
}
