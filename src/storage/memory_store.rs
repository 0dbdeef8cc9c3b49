//! A store in memory, for unit tests.

use std::collections::BTreeMap;
use std::pin::pin;
use std::task::{Context, Poll, Waker};

use super::entry::Entry;
use super::request::{StorageReply, StorageRequest};
use super::store::{StoreResult, Transaction, handle_storage_request};

/// The JSON of the entries and of the documents, by key.
#[derive(Clone, Default)]
pub(crate) struct MemoryStore {
    pub entries: BTreeMap<u64, String>,
    pub documents: BTreeMap<u64, String>,
}

impl MemoryStore {
    /// Carries out `request`, and returns its reply.
    pub fn handle_request(&mut self, request: StorageRequest) -> StorageReply {
        match pin!(handle_storage_request(self, request)).poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(result) => result.unwrap_or_else(|error| StorageReply::Failed(error.to_string())),
            Poll::Pending => unreachable!("no operation of a MemoryStore waits"),
        }
    }

    /// Returns all entries, newest first.
    pub fn list_entries(&mut self) -> Vec<Entry> {
        match self.handle_request(StorageRequest::List) {
            StorageReply::Done { entries, .. } => entries,
            StorageReply::Failed(cause) => panic!("the entries cannot be listed: {cause}"),
        }
    }
}

impl Transaction for MemoryStore {
    async fn read_entries(&mut self) -> StoreResult<Vec<String>> {
        Ok(self.entries.values().cloned().collect())
    }

    async fn read_document(&mut self, key: u64) -> StoreResult<String> {
        Ok(self.documents.get(&key).cloned().unwrap_or_default())
    }

    fn write_entry(&mut self, key: u64, json: &str) -> StoreResult {
        self.entries.insert(key, json.to_owned());
        Ok(())
    }

    fn write_document(&mut self, key: u64, json: &str) -> StoreResult {
        self.documents.insert(key, json.to_owned());
        Ok(())
    }

    fn delete(&mut self, key: u64) -> StoreResult {
        self.entries.remove(&key);
        self.documents.remove(&key);
        Ok(())
    }
}
