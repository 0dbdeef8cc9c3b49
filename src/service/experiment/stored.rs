//! Encodes an experiment's trials for the browser's storage: a line of JSON with the points' metadata, then a record.

use super::results::ExperimentState;
use crate::experiment::record::Record;
use crate::experiment::{Experiment, Shard, TrialCount};
use crate::rng::mix_bits;
use crate::storage::StoredTrials;

const RECORD_NAME: &str = "the stored record";

/// Returns the key of the stored trials of `experiment`, which is the same for any number of trials.
/// Stored keys outlive a build, so this cannot be the standard library's hash, which may change.
pub(super) fn compute_storage_key(experiment: &Experiment) -> u64 {
    let experiment = Experiment { trial_count: TrialCount::Automatic, ..experiment.clone() };
    let record = encode_record(&Record::new(RECORD_NAME, experiment, Shard::WHOLE));
    record.bytes().fold(0, |hash, byte| mix_bits(hash ^ u64::from(byte)))
}

fn encode_record(record: &Record) -> String {
    let mut bytes = Vec::new();
    record.write_to(&mut bytes).expect("writing to a Vec cannot fail");
    String::from_utf8(bytes).expect("a record is JSON")
}

impl ExperimentState {
    /// Encodes the finished trials, to be stored under `key`.
    pub(super) fn to_stored(&self, key: u64) -> StoredTrials {
        let record = Record {
            queue: self.queue.clone(),
            ..Record::new(RECORD_NAME, self.experiment.clone(), Shard::WHOLE)
        };
        let metadata = serde_json::to_string(&self.metadata).expect("PointMetadata has no map");
        let text = format!("{metadata}\n{}", encode_record(&record));
        StoredTrials { key, trial_count: self.queue.get_progress().finished, text }
    }

    /// Decodes the text of [`Self::to_stored`]. Returns `None` if it is damaged, so that its trials are run again.
    pub(super) fn from_stored(text: &str) -> Option<Self> {
        let (metadata_json, record_text) = text.split_once('\n')?;
        let Record { experiment, queue, .. } =
            Record::from_bytes(RECORD_NAME, record_text.as_bytes()).ok()?;
        let metadata: Vec<_> = serde_json::from_str(metadata_json).ok()?;
        if metadata.len() != experiment.points.len() {
            return None;
        }
        let mut state = Self::new(experiment, []);
        state.queue = queue;
        state.metadata = metadata;
        Some(state)
    }
}
