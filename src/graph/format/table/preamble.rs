//! Reads the dialect and the direction from the comments above the first row.

use crate::graph::format::text::{get_offset, matches_any, skip_comments};

/// What starts a comment line.
pub(super) const COMMENT_PREFIXES: [&str; 3] = ["#", "%", "//"];

/// Words that negate or reinterpret an adjacent `directed`, as in `directed: false` and `force-directed`.
const NEGATIONS: &[&str] = &["not", "non", "un", "no", "false", "0", "force"];

/// A collection of graphs whose files have a header of their own, and an edge on each line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Dialect {
    Snap,
    Konect,
}

impl Dialect {
    pub fn title(self) -> &'static str {
        match self {
            Self::Snap => "SNAP",
            Self::Konect => "KONECT",
        }
    }
}

/// What the leading comments of an edge list or a table declare.
#[derive(Default)]
pub(super) struct Preamble {
    pub dialect: Option<Dialect>,
    /// Whether edges are arcs by default.
    pub is_directed: bool,
    /// Whether each column has its own numbering, so that the same number in both is two nodes.
    pub is_bipartite: bool,
    /// Whether each row adds or removes an edge.
    pub is_dynamic: bool,
    /// Whether NetworkX wrote the file as an adjacency list.
    pub is_adjacency_list: bool,
}

impl Preamble {
    /// Parses the leading comments of `text`.
    pub fn parse(text: &str) -> Self {
        let comments = &text[..get_offset(text, skip_comments(text, &COMMENT_PREFIXES))];
        let first_comment = comments.trim_start().strip_prefix('%').unwrap_or_default();
        let mut words = first_comment.split([' ', '\t', '\n', ',']).filter(|word| !word.is_empty());
        if let Some(structure @ ("sym" | "asym" | "bip")) = words.next() {
            return Self {
                dialect: Some(Dialect::Konect),
                is_directed: structure == "asym",
                is_bipartite: structure == "bip",
                is_dynamic: words.next() == Some("dynamic"),
                is_adjacency_list: false,
            };
        }
        let is_snap = comments.contains("# Nodes:") || comments.contains("FromNodeId");
        Self {
            dialect: is_snap.then_some(Dialect::Snap),
            is_directed: declares_directed(comments),
            is_adjacency_list: comments.contains("\n# GMT "),
            ..Self::default()
        }
    }
}

/// Returns whether `comments` contain `directed` without a negation, and do not contain `undirected`.
///
/// `undirected` takes precedence because SNAP titles some undirected graphs "Directed" and corrects that below.
fn declares_directed(comments: &str) -> bool {
    let words = comments.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    if words.clone().any(|word| word.eq_ignore_ascii_case("undirected")) {
        return false;
    }
    let previous_words = std::iter::once("").chain(words.clone());
    let next_words = words.clone().skip(1).chain([""]);
    words.zip(previous_words.zip(next_words)).any(|(word, (previous, next))| {
        word.eq_ignore_ascii_case("directed")
            && !matches_any(previous, NEGATIONS)
            && !matches_any(next, NEGATIONS)
    })
}
