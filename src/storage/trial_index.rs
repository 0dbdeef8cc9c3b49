//! The stored trials of experiments, and the index that decides which of them are kept.

use serde::{Deserialize, Serialize};

/// The trials of at most this many experiments are kept.
const MAX_EXPERIMENT_COUNT: usize = 20;
/// Earlier experiments are dropped while all take more than this. The latest is kept in any case.
const MAX_TOTAL_BYTES: usize = 100_000_000;

/// The finished trials of one experiment.
#[derive(Debug, Serialize, Deserialize)]
pub struct StoredTrials {
    /// Identifies the experiment, apart from its number of trials.
    pub key: u64,
    /// The number of finished trials.
    pub trial_count: usize,
    /// What the coordinator encoded.
    pub text: String,
}

/// The experiments whose trials are stored, oldest first. IndexedDB holds it as JSON.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct TrialIndex(Vec<IndexItem>);

#[derive(Debug, Serialize, Deserialize)]
struct IndexItem {
    key: u64,
    trial_count: usize,
    byte_count: usize,
}

impl TrialIndex {
    /// Enters `trials`, and returns the keys of the experiments to delete. Returns `None`, and changes nothing, if
    /// more trials of that experiment are stored, as a longer run or another tab can leave them.
    pub fn insert(&mut self, trials: &StoredTrials) -> Option<Vec<u64>> {
        let &StoredTrials { key, trial_count, ref text } = trials;
        let items = &mut self.0;
        if items.iter().any(|item| item.key == key && item.trial_count > trial_count) {
            return None;
        }
        items.retain(|item| item.key != key);
        items.push(IndexItem { key, trial_count, byte_count: text.len() });
        let mut evicted_keys = Vec::new();
        while items.len() > MAX_EXPERIMENT_COUNT
            || (items.len() > 1 && items.iter().map(|item| item.byte_count).sum::<usize>() > MAX_TOTAL_BYTES)
        {
            evicted_keys.push(items.remove(0).key);
        }
        Some(evicted_keys)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn index_keeps_the_longer_run_and_the_latest_experiments() {
        let mut index = TrialIndex::default();
        let mut insert =
            |key, trial_count| index.insert(&StoredTrials { key, trial_count, text: String::new() });
        for key in 0..MAX_EXPERIMENT_COUNT as u64 {
            assert_eq!(insert(key, 10), Some(Vec::new()));
        }
        assert_eq!(insert(0, 9), None);
        assert_eq!(insert(0, 11), Some(Vec::new()));
        assert_eq!(insert(100, 1), Some(vec![1]));
    }
}
