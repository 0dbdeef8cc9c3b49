//! The types that describe a document while it is being opened.

use super::bookmark::Bookmark;
use crate::scenario::{Example, GraphSource, Link};
use crate::storage::RequestId;

/// A link to open.
#[derive(Clone, Debug)]
pub struct Navigation {
    /// The parsed link.
    pub link: Link,
    /// The bundled example that has this link, if any.
    pub example: Option<&'static Example>,
}

/// A history entry to open.
#[derive(Debug, Default)]
pub struct HistoryTarget {
    /// The link in the URL's fragment.
    pub navigation: Option<Navigation>,
    /// The storage key in the entry's state.
    pub storage_key: Option<u64>,
    /// Where the user was when they last left the entry.
    pub bookmark: Option<Bookmark>,
    /// Whether storage may hold a document. It is read only if there is neither a link nor a key.
    pub has_stored_documents: bool,
}

/// A request for a document that has not been answered yet.
#[derive(Clone, Debug)]
pub struct PendingOpen {
    /// Only a reply with this ID is accepted.
    pub request_id: RequestId,
    /// What the page calls the document while it waits.
    pub title: String,
    /// The link whose settings and view apply to the document.
    pub(super) navigation: Option<Navigation>,
    /// The bookmark of the history entry, which overrides the link's view.
    pub(super) bookmark: Option<Box<Bookmark>>,
    /// Whether the document comes from a file.
    pub(super) is_file: bool,
    /// Whether the URL requested it, with or without a link.
    pub(super) is_for_url: bool,
}

/// Where a document comes from.
#[derive(Debug)]
pub enum DocumentSource {
    /// A generator or an explicit population.
    Graph(GraphSource),
    /// A scenario file or a graph file.
    File {
        /// The file's name.
        name: String,
        /// The file's contents.
        bytes: Vec<u8>,
    },
    /// The stored document with this key, or with `None` the latest.
    Storage(Option<u64>),
}
