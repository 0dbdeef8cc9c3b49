//! The errors of an import, and how they quote the file.

use std::fmt;

use super::options::Reading;
use crate::graph::GraphError;

/// The maximum number of characters of the file that a message quotes.
const MAX_EXCERPT_LENGTH: usize = 40;

/// The result of a reader. A function that does not know the line returns only the error's kind.
pub(super) type Result<T = (), E = ImportError> = std::result::Result<T, E>;

/// Why a file cannot be imported, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct ImportError {
    /// The line number, from 1, or `None` if the error concerns the whole file.
    pub line: Option<usize>,
    /// What is wrong.
    pub kind: ImportErrorKind,
    /// The title of the detected format, or `None` if the error came before detection.
    pub format: Option<&'static str>,
    /// The quoted name of the file in an archive or of the sheet, if there are several.
    pub member: Option<Box<str>>,
}

impl ImportError {
    /// Returns whether the file is valid, but the user must say how to read it.
    pub fn is_undecided(&self) -> bool {
        matches!(self.kind, ImportErrorKind::Undecided(_))
    }
}

impl fmt::Display for ImportError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(member) = &self.member {
            write!(f, "in {member}, ")?;
        }
        if let Some(line) = self.line {
            write!(f, "line {line}: ")?;
        }
        write!(f, "{}", self.kind)?;
        if let Some(format) = self.format {
            write!(f, " (read as {format})")?;
        }
        Ok(())
    }
}

/// What is wrong with a file. Text from the file is already truncated and quoted.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ImportErrorKind {
    /// The file has too many bytes.
    #[error("the file is longer than the limit of 100 MB")]
    TooLong,
    /// The content of an archive has too many bytes.
    #[error("the file unpacks to more than the limit of 100 MB")]
    UnpacksTooLong,
    /// Brackets or elements are nested too deeply.
    #[error("the nesting is deeper than the limit of 100 levels")]
    TooDeep,
    /// The file names too many agents.
    #[error("the file has more agents than the limit of 1,000,000")]
    TooManyAgents,
    /// The file lists too many edges, including duplicates.
    #[error("the file has more edges than the limit of 10,000,000")]
    TooManyEdges,
    /// The labels of a DOT file are too long after expansion.
    #[error("the labels, expanded for each node, are longer than the limit of 100 MB")]
    LabelsTooLong,
    /// The file contains a NUL character.
    #[error("the file is not text: unpack it if it is a tar archive, or save it as UTF-8 text, CSV or xlsx")]
    NotText,
    /// This node name contains bytes that could not be decoded.
    #[error("the name {0} is not in UTF-8 or UTF-16: save the file as UTF-8")]
    Encoding(String),
    /// The file has no edges, and does not declare an empty graph.
    #[error("the file contains no graph: give at least one edge, such as `a b`")]
    Empty,
    /// A token is not one that the grammar allows.
    #[error("expected {expected}, but found {found}")]
    Expected {
        /// A description of what the grammar allows.
        expected: &'static str,
        /// The text in the file.
        found: String,
    },
    /// This construct has no closing delimiter.
    #[error("{0} is never closed: close it, or check that the file is complete")]
    Unclosed(&'static str),
    /// This required part is absent.
    #[error("{0} is missing: add it, or remove the entry")]
    Missing(&'static str),
    /// An edge refers to this node, which is not declared.
    #[error("an edge names the node {0}, which the file does not declare: add the node, or correct the name")]
    UnknownNode(String),
    /// This node is declared twice.
    #[error("two nodes have the id {0}: give each a unique id")]
    RepeatedNode(String),
    /// A node number is not in the declared range.
    #[error("{found} is not a node's number, since the file declares {count} nodes, numbered from {first}")]
    OutOfRange {
        /// The text in the file.
        found: String,
        /// The number of the first node.
        first: u32,
        /// The declared number of nodes.
        count: u32,
    },
    /// A declared count differs from the actual one.
    #[error(
        "the file declares {declared} {items} but has {found}: correct the count, or check that the file is complete"
    )]
    WrongCount {
        /// What is counted, as a plural noun.
        items: &'static str,
        /// The count that the file declares.
        declared: u128,
        /// The actual count.
        found: u128,
    },
    /// The file does not show which of these readings is meant. A single one needs the user's confirmation.
    #[error("the file does not show how it is to be read")]
    Undecided(Vec<Reading>),
    /// The options do not fit the file or one another.
    #[error("{0}")]
    Options(String),
    /// The file has no interpretation that accounts for all of it. The message says how to resolve that.
    #[error("{0}")]
    Ambiguous(&'static str),
    /// The file is well formed, but its content is not a supported kind of graph.
    #[error("{0}")]
    Unsupported(&'static str),
    /// The message of a parser or of a decompressor.
    #[error("{0}")]
    Syntax(String),
    /// The graph or its identifiers are invalid.
    #[error(transparent)]
    Graph(#[from] GraphError),
}

impl ImportErrorKind {
    /// Returns the error for `found` in place of the `expected` construct.
    pub(super) fn expected(expected: &'static str, found: &str) -> Self {
        let found = if found.is_empty() { "nothing".into() } else { quote_excerpt(found) };
        Self::Expected { expected, found }
    }

    /// Returns the error for an edge without a target if `has_source`, and otherwise without a source.
    pub(super) fn missing_endpoint(has_source: bool) -> Self {
        Self::Missing(if has_source { "the edge's target" } else { "the edge's source" })
    }

    /// Returns the error for a `token` that is not the number of one of `count` nodes, numbered from `first`.
    pub(super) fn out_of_range(token: &str, first: u32, count: u32) -> Self {
        Self::OutOfRange { found: quote_excerpt(token), first, count }
    }

    /// Locates the error at `line`, counted from 1.
    pub(super) fn at_line(self, line: usize) -> ImportError {
        ImportError { line: Some(line), ..self.into() }
    }

    /// Locates the error at the byte `offset` in `text`. Takes O(`offset`), so readers need not count lines.
    pub(super) fn at_offset(self, text: &str, offset: usize) -> ImportError {
        self.at_line(1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count())
    }
}

impl From<ImportErrorKind> for ImportError {
    fn from(kind: ImportErrorKind) -> Self {
        Self { line: None, kind, format: None, member: None }
    }
}

/// Returns the start of `text` in backticks, safe to print in a message.
pub(super) fn quote_excerpt(text: &str) -> String {
    format!("`{}`", truncate(text, MAX_EXCERPT_LENGTH))
}

/// Returns up to `max_length` characters of `text`, and `…` if there are more. Control characters become spaces.
pub(super) fn truncate(text: &str, max_length: usize) -> String {
    let mut characters = text.chars().map(|c| if c.is_control() { ' ' } else { c });
    let mut truncated: String = characters.by_ref().take(max_length).collect();
    if characters.next().is_some() {
        truncated.push('…');
    }
    truncated
}
