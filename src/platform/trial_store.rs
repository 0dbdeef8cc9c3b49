//! Stores the trials of experiments in an IndexedDB database of their own. The page's thread does that.

use super::database::Connection;
use crate::storage::{StoreResult, StoredTrials, TrialIndex};

const DATABASE_NAME: &str = "tenure-trials";
/// The object store with the text of each experiment's trials, by its key.
const TRIAL_STORE: &str = "trials";
/// The object store with the JSON of the [`TrialIndex`], under [`INDEX_KEY`].
const INDEX_STORE: &str = "index";
const INDEX_KEY: u64 = 0;

async fn open_connection() -> StoreResult<Connection> {
    Connection::open(DATABASE_NAME, &[TRIAL_STORE, INDEX_STORE]).await
}

/// Returns the text of the trials with `key`, or `None` if there are none or storage is unavailable.
pub async fn load_trials(key: u64) -> Option<String> {
    open_connection().await.ok()?.read_text(TRIAL_STORE, key).await.ok()?
}

/// Stores `trials` unless more of their experiment are stored, and deletes those of the oldest experiments.
pub async fn store_trials(trials: StoredTrials) -> StoreResult {
    let connection = open_connection().await?;
    let index_json = connection.read_text(INDEX_STORE, INDEX_KEY).await?.unwrap_or_default();
    let mut index: TrialIndex = serde_json::from_str(&index_json).unwrap_or_default();
    let Some(evicted_keys) = index.insert(&trials) else { return Ok(()) };
    for key in evicted_keys {
        connection.delete_text(TRIAL_STORE, key)?;
    }
    connection.write_text(TRIAL_STORE, trials.key, &trials.text)?;
    connection.write_text(INDEX_STORE, INDEX_KEY, &serde_json::to_string(&index)?)?;
    connection.commit().await
}
