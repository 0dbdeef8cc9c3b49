//! Documents, and the requests that read and write stored ones.

use serde::{Deserialize, Serialize};

use super::backup::DraftText;
use super::entry::{Entry, SaveTarget};
use crate::editor::GraphDocument;
use crate::scenario::{ScenarioError, Settings};

/// Identifies a request in its replies, so that a late reply can be dropped.
pub type RequestId = u32;

/// The unit that Undo restores and storage keeps.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Document {
    /// The graph with its positions.
    pub drawing: GraphDocument,
    /// The protocol, parameters, start, seed and events.
    pub settings: Settings,
}

/// A graph that was read from a link, a file or storage, or was generated.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Opened {
    /// The graph with its positions.
    pub drawing: GraphDocument,
    /// The settings, if the source has its own.
    pub settings: Option<Settings>,
    /// A message for the user that says what was read and what was dropped.
    pub summary: Option<String>,
}

/// The outcome of opening a document. It is `Ok(None)` if nothing is stored under the requested key.
pub type OpenResult = Result<Option<Box<Opened>>, ScenarioError>;

/// A request about stored documents. Each gets one reply, and the page sends the next only after that.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum StorageRequest {
    /// Opens the document with this key, or with `None` the latest.
    Load(RequestId, Option<u64>),
    /// Writes a revision.
    Save(Box<Save>),
    /// Deletes the document with this key.
    Delete(u64),
    /// Sets the title of the document with this key.
    Rename(u64, String),
    /// Lists the entries.
    List,
    /// Encodes a backup file with all documents and these drafts.
    ExportBackup(Vec<DraftText>),
    /// Adds the documents of a backup file.
    RestoreBackup {
        /// The file's name.
        name: String,
        /// The file's contents.
        bytes: Vec<u8>,
    },
}

impl StorageRequest {
    /// Returns whether it can change what is stored.
    pub fn is_write(&self) -> bool {
        !matches!(self, Self::Load(..) | Self::List | Self::ExportBackup(_))
    }
}

/// Why a document is saved. A later variant saves it in more cases.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum SaveCause {
    /// A layout has ended, or a change was undone. That is saved only in a document that this page has changed.
    FollowUp,
    /// A setting has changed. That is saved only in a document that is stored.
    Settings,
    /// The user has edited or imported the graph, which makes it one of their drawings.
    Edit,
}

/// One revision of a document, to be stored.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Save {
    /// A random number that identifies this save in the journal.
    pub id: u64,
    /// What is stored.
    pub document: Document,
    /// Milliseconds since 1970. It also identifies the revision.
    pub saved_at: u64,
    /// Why it is saved.
    pub cause: SaveCause,
    /// Set when the request is sent, because it depends on the outcome of earlier requests.
    pub target: Option<SaveTarget>,
}

/// The reply to a storage request.
#[derive(Debug, Serialize, Deserialize)]
pub enum StorageReply {
    /// The request was carried out.
    Done {
        /// Its result.
        outcome: StorageOutcome,
        /// All entries, newest first.
        entries: Vec<Entry>,
    },
    /// The request has failed for this reason, and has changed nothing.
    Failed(String),
}

/// The result of a storage request.
#[derive(Debug, Serialize, Deserialize)]
pub enum StorageOutcome {
    /// The request has no result but the entries.
    Done,
    /// The document that the request names is not stored.
    Missing,
    /// The document was read, and has this entry.
    Loaded(Box<Document>, Entry),
    /// The document cannot be decoded, for this reason.
    Damaged(String),
    /// The document is stored under this key. If that is not its target's, it is a copy.
    Saved(u64),
    /// The text of a backup file.
    Exported(String),
    /// A backup file was read.
    Restored {
        /// The number of its drawings that were not stored before.
        added_count: usize,
        /// The titles of its drawings that cannot be decoded.
        damaged_titles: Vec<String>,
        /// Its drafts, which the page stores.
        drafts: Vec<DraftText>,
    },
}
