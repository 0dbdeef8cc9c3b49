//! The stored types and the logic of saving documents. It makes no browser calls: `platform` does the I/O.
//!
//! [`Entry`], [`SaveTarget`], the journal's records and the backup file are stored as JSON, so their field names must
//! not change. The body of a document is encoded in `editor/storage.rs`.

mod backup;
mod entry;
mod journal;
#[cfg(test)]
mod memory_store;
mod preview;
mod queue;
mod request;
mod store;
mod trial_index;

pub use backup::{DraftText, is_backup_file};
pub use entry::{Entry, SaveTarget};
pub use journal::JOURNAL_KEY_PREFIX;
#[cfg(test)]
pub(crate) use memory_store::MemoryStore;
pub use preview::Preview;
pub use queue::StorageQueue;
pub use request::{
    Document, OpenResult, Opened, RequestId, Save, SaveCause, StorageOutcome, StorageReply, StorageRequest,
};
pub use store::{StoreResult, Transaction, handle_storage_request};
pub use trial_index::{StoredTrials, TrialIndex};
