//! What the headings of a table say about its columns.

use super::profile::MAX_PROFILED_COLUMNS;
use super::row::Row;
use crate::graph::format::text::{get_offset, is_digits, matches_any};

/// The words for the source column and for the target column of an edge, in order of precedence.
const ENDPOINT_WORDS: [[&[&str]; 2]; 6] = [
    [&["source"], &["target"]],
    [&["from"], &["to"]],
    [&["source", "src", "origin", "orig"], &["target", "tgt", "trg", "dst", "dest", "destination", "sink"]],
    [&["sender"], &["receiver", "recipient"]],
    [&["parent"], &["child"]],
    [&["ego"], &["alter"]],
];

/// Words that are common in the headings of node columns, and rare as the names of nodes.
#[rustfmt::skip]
const HEADING_NOUNS: &[&str] = &[
    "node", "vertex", "id", "name", "agent", "user", "person", "friend", "follower", "followee", "following",
    "actor", "author", "character", "employee", "manager", "protein", "gene", "interactor", "city", "station",
    "country", "column", "col", "var", "item", "start", "end", "head", "tail", "left", "right", "first",
    "second", "neighbor", "neighbour", "citing", "cited", "subject", "object", "endpoint",
];
/// The headings that R gives to unnamed columns.
const R_DEFAULT_HEADINGS: [&str; 4] = ["V1", "V2", "X1", "X2"];
const INDEX_HEADINGS: &[&str] =
    &["", "#", "id", "index", "edge", "edge id", "edge_id", "unnamed: 0", "no", "no.", "row"];
const WEIGHT_WORDS: &[&str] =
    &["weight", "weights", "value", "count", "freq", "frequency", "strength", "gewicht", "poids"];
const TIME_WORDS: &[&str] =
    &["time", "timestamp", "date", "datetime", "ts", "unixts", "step", "when", "zeit", "datum"];
#[rustfmt::skip]
const ATTRIBUTE_HEADINGS: &[&str] = &[
    "label", "type", "kind", "relation", "relationship", "interaction", "predicate", "note", "notes", "comment",
    "comments", "description", "colour", "color", "year", "age", "key",
];
/// Only this many characters of a heading are split into words.
const MAX_HEADING_LENGTH: usize = 60;

/// What a heading says that its column is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum HeadingKind {
    Weight,
    Time,
    /// The numbers of the rows, if the cells are those.
    Index,
    /// Any other property of an edge.
    Attribute,
    /// Anything, including nodes.
    Other,
}

impl HeadingKind {
    /// Returns the kind of `heading`. A unit may follow its word, as in `Time (s)`.
    pub fn from_heading(heading: &str) -> Self {
        let name = heading.split(['(', '[']).next().unwrap_or_default().trim();
        let words = split_words(name);
        // The last word is the noun, unless it is a unit, as in `time_s`.
        let noun =
            words.iter().rfind(|word| !matches_any(word, &["s", "sec", "seconds", "ms", "utc", "stamp"]));
        let has_noun =
            |nouns: &[&str]| words.len() <= 3 && noun.is_some_and(|noun| nouns.contains(&noun.as_str()));
        if has_noun(WEIGHT_WORDS) || name == "w" {
            Self::Weight
        } else if has_noun(TIME_WORDS) || name == "t" {
            Self::Time
        } else if matches_any(heading, INDEX_HEADINGS) {
            Self::Index
        } else if matches_any(name, ATTRIBUTE_HEADINGS) {
            Self::Attribute
        } else {
            Self::Other
        }
    }
}

/// Returns whether `heading` is like `node1` or `Person`.
pub(super) fn is_common_heading(heading: &str) -> bool {
    let words = split_words(heading);
    let is_noun = |word: &String| HEADING_NOUNS.contains(&word.trim_end_matches('s'));
    let consists_of_nouns =
        words.iter().any(is_noun) && words.iter().all(|word| is_noun(word) || word.len() == 1);
    consists_of_nouns || R_DEFAULT_HEADINGS.contains(&heading)
}

/// Returns the words of `heading` without numbers and single letters, so that `Friend 1` and `Friend 2` give the same.
pub(super) fn find_stem(heading: &str) -> Vec<String> {
    let mut words = split_words(heading);
    words.retain(|word| word.len() > 1 && !is_digits(word));
    words
}

/// Returns the comment above `first_row` as a row, if it names the columns. NumPy writes every header as a comment.
pub(super) fn parse_commented_header(text: &str, first_row: &Row) -> Option<Row> {
    const SEPARATORS: &[char] = &[',', ';', '\t', '|'];
    let previous_line = text[..first_row.offset].trim_end().lines().next_back()?;
    let comment = previous_line.trim_start().strip_prefix(['#', '%'])?;
    let has_separators = comment.contains(SEPARATORS);
    let cells = comment
        .split(if has_separators { SEPARATORS } else { &[' '] })
        .map(str::trim)
        .filter(|cell| !cell.is_empty());
    let row = Row {
        offset: get_offset(text, comment),
        cells: cells.take(MAX_PROFILED_COLUMNS).collect(),
        ..Row::default()
    };
    // Prose such as `# arcs from to` contains endpoint words too, so without separators each heading must be known.
    let ends = find_endpoint_columns(&row);
    let unknown: Vec<usize> = (0..row.cells.len())
        .filter(|&column| HeadingKind::from_heading(row.get_cell(column)) == HeadingKind::Other)
        .collect();
    let names_columns = match (ends, &unknown[..]) {
        (Some(ends), _) => has_separators || unknown.iter().all(|column| ends.contains(column)),
        (None, &[first, second]) => {
            find_stem(row.get_cell(first)) == find_stem(row.get_cell(second))
                && !is_digits(row.get_cell(first))
        }
        (None, _) => false,
    };
    (names_columns && row.cells.len() > 2 && row.cells.len() == first_row.cells.len()).then_some(row)
}

/// Splits `heading` into lower-case words, so that `FromNodeId` and `from_node_id` give the same three.
pub(super) fn split_words(heading: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut previous = ' ';
    for character in heading.chars().take(MAX_HEADING_LENGTH) {
        let is_case_boundary = character.is_uppercase() && previous.is_lowercase();
        let is_digit_boundary = character.is_numeric() != previous.is_numeric();
        if is_case_boundary || is_digit_boundary {
            spaced.push(' ');
        }
        spaced.push(if character.is_alphanumeric() { character.to_ascii_lowercase() } else { ' ' });
        previous = character;
    }
    spaced.split_whitespace().map(String::from).collect()
}

/// A column whose heading contains one of the [`ENDPOINT_WORDS`].
struct EndpointCandidate {
    column: usize,
    other_words: Vec<String>,
}

/// Returns two columns whose headings differ only in the endpoint word, such as `source_id` and `target_id`.
///
/// Among several such pairs, prefers the one with the fewest words, and then the leftmost.
pub(super) fn find_endpoint_columns(row: &Row) -> Option<[usize; 2]> {
    let headings: Vec<_> = row.cells.iter().take(MAX_PROFILED_COLUMNS).map(split_words).collect();
    let find_candidates = |endpoint_words: &[&str]| -> Vec<EndpointCandidate> {
        let to_candidate = |(column, words): (usize, &Vec<String>)| {
            let index = words.iter().position(|word| endpoint_words.contains(&word.as_str()))?;
            Some(EndpointCandidate { column, other_words: [&words[..index], &words[index + 1..]].concat() })
        };
        headings.iter().enumerate().filter_map(to_candidate).collect()
    };
    ENDPOINT_WORDS.iter().find_map(|endpoint_words| {
        let [sources, targets] = endpoint_words.map(find_candidates);
        let pairs = sources.iter().filter_map(|source| {
            let is_match = |target: &&EndpointCandidate| {
                target.column != source.column && target.other_words == source.other_words
            };
            Some((source, targets.iter().find(is_match)?))
        });
        let (source, target) = pairs.min_by_key(|(source, _)| source.other_words.len())?;
        Some([source.column, target.column])
    })
}
