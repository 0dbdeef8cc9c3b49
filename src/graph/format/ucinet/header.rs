//! Parses the header of a DL file: its sizes, its layout and its labels.

use std::iter::Peekable;

use strum::EnumString;

use crate::graph::Agent;
use crate::graph::format::error::ImportErrorKind;
use crate::graph::format::text::{matches_any, parse_count};

/// The words that can come before `labels`.
const LABEL_KINDS: &[&str] = &["row", "col", "column", "matrix", "level"];

/// How the data are arranged.
#[derive(Clone, Copy, Default, PartialEq, Eq, EnumString)]
#[strum(ascii_case_insensitive)]
pub(super) enum Layout {
    #[default]
    #[strum(serialize = "fullmatrix", serialize = "fm")]
    FullMatrix,
    #[strum(serialize = "upperhalf", serialize = "uh")]
    UpperHalf,
    #[strum(serialize = "lowerhalf", serialize = "lh")]
    LowerHalf,
    /// Each line has a row, a column and perhaps a value.
    #[strum(
        serialize = "edgelist1",
        serialize = "edgelist2",
        serialize = "edgelist",
        serialize = "el1",
        serialize = "el2"
    )]
    EdgeList,
    /// Each line has a row and its columns.
    #[strum(
        serialize = "nodelist1",
        serialize = "nodelist2",
        serialize = "nodelist",
        serialize = "nl1",
        serialize = "nl2"
    )]
    NodeList,
}

/// The agents that the rows or the columns stand for.
#[derive(Default)]
pub(super) struct Axis<'a> {
    pub count: u32,
    pub first_agent: Agent,
    pub labels: Vec<&'a str>,
    /// Whether the data have labels in place of numbers.
    pub is_embedded: bool,
}

/// What comes before `data:`.
#[derive(Default)]
pub(super) struct Header<'a> {
    pub layout: Layout,
    pub rows: Axis<'a>,
    pub columns: Axis<'a>,
    /// Whether the rows and the columns are different agents.
    pub is_two_mode: bool,
    pub omits_diagonal: bool,
    pub has_several_matrices: bool,
}

/// Splits `text` at white space, commas and `=`, and after a colon. A token in double quotes loses them.
pub(super) fn tokenize(text: &str) -> impl Iterator<Item = &str> {
    let is_separator = |character: char| character.is_whitespace() || matches!(character, ',' | '=');
    text.split('"').enumerate().flat_map(move |(index, part)| {
        let is_quoted = index % 2 == 1;
        let words = part.split(move |character| !is_quoted && is_separator(character));
        words.flat_map(move |word| word.split_inclusive(move |character| !is_quoted && character == ':'))
    })
}

impl<'a> Header<'a> {
    /// Reads the setting that `keyword` begins.
    pub fn read_setting(
        &mut self,
        keyword: &str,
        tokens: &mut Peekable<impl Iterator<Item = &'a str>>,
    ) -> Result<(), ImportErrorKind> {
        let keyword = keyword.trim_end_matches(':').to_ascii_lowercase();
        let mut read_count =
            || parse_count(tokens.next(), "a count").map(|count| count.min(u32::MAX.into()) as u32);
        match keyword.as_str() {
            "dl" | "" => {}
            "n" => {
                self.rows.count = read_count()?;
                self.columns.count = self.rows.count;
            }
            "nr" => self.rows.count = read_count()?,
            "nc" => {
                self.columns.count = read_count()?;
                self.is_two_mode = true;
            }
            "nm" => self.has_several_matrices = read_count()? > 1,
            "format" => {
                let name = tokens.next().unwrap_or_default();
                let expected = "`fullmatrix`, `upperhalf`, `lowerhalf`, `edgelist1` or `nodelist1`";
                self.layout = name.parse().map_err(|_| ImportErrorKind::expected(expected, name))?;
            }
            "diagonal" => {
                self.omits_diagonal = tokens.next().is_some_and(|value| value.eq_ignore_ascii_case("absent"))
            }
            "labels" => self.read_labels("", tokens),
            kind if LABEL_KINDS.contains(&kind) => {
                tokens.next();
                self.read_labels(kind, tokens);
            }
            _ => {
                return Err(ImportErrorKind::expected(
                    "a setting such as `n`, `format` or `labels:`",
                    &keyword,
                ));
            }
        }
        Ok(())
    }

    /// Reads what follows `labels`, for the rows, the columns or both, as `kind` says.
    fn read_labels(&mut self, kind: &str, tokens: &mut Peekable<impl Iterator<Item = &'a str>>) {
        let is_embedded = tokens.next_if(|token| matches_any(token, &["embedded", "embedded:"])).is_some();
        let is_keyword = |token: &str| {
            token.ends_with(':')
                || matches_any(token, LABEL_KINDS)
                || matches_any(token, &["labels", "format", "diagonal"])
        };
        let labels: Vec<&str> =
            std::iter::from_fn(|| tokens.next_if(|token| !is_embedded && !is_keyword(token))).collect();
        for (axis, name) in [(&mut self.rows, "row"), (&mut self.columns, "col")] {
            if kind.is_empty() || kind.starts_with(name) {
                axis.is_embedded |= is_embedded;
                axis.labels.extend(&labels);
            }
        }
    }
}
