//! Splits a line of an edge list into its names, its arrow and its weight.

use std::borrow::Cow;

use super::row::{Arrow, Row};
use crate::graph::format::error::ImportErrorKind;
use crate::graph::format::text::{measure_bracketed, measure_quoted_string};

/// The arrows, which need no spaces around them. An entry precedes those that it contains.
const ARROWS: [(&str, Arrow); 10] = [
    ("<-->", Arrow::Both),
    ("<->", Arrow::Both),
    ("↔", Arrow::Both),
    ("-->", Arrow::Forward),
    ("->", Arrow::Forward),
    ("=>", Arrow::Forward),
    ("→", Arrow::Forward),
    ("<--", Arrow::Backward),
    ("<-", Arrow::Backward),
    ("←", Arrow::Backward),
];
/// The dashes, which join two names only as the second token of a line.
const DASHES: [&str; 5] = ["-", "--", "---", "–", "—"];
/// The maximum number of bytes in a tuple. It keeps the search for closing parentheses linear.
const MAX_TUPLE_LENGTH: usize = 200;

/// A part of a line between white space.
pub(in crate::graph::format) struct Token<'a> {
    /// The text, without quotes and escapes.
    pub text: Cow<'a, str>,
    is_quoted: bool,
}

/// Fills the empty `row` from `line`.
pub(in crate::graph::format) fn split_line(line: &str, row: &mut Row) -> Result<(), ImportErrorKind> {
    for token in tokenize(line) {
        let Token { text, is_quoted } = token?;
        let is_after_first_name = row.cells.len() == 1 && row.arrow.is_none();
        if is_quoted {
            row.push_cell(&text)?;
        } else if is_after_first_name && DASHES.contains(&&*text) {
            row.arrow = Some(Arrow::Dash);
        } else if let Some((before, arrow, after)) = split_at_arrow(&text) {
            if !before.is_empty() {
                row.push_cell(before)?;
            }
            if row.cells.len() != 1 || row.arrow.replace(arrow).is_some() || contains_arrow(after) {
                let expected =
                    "one arrow between two names (put a name with spaces or arrows in double quotes)";
                return Err(ImportErrorKind::expected(expected, line));
            }
            if !after.is_empty() {
                row.push_cell(after)?;
            }
        } else {
            row.push_cell(&text)?;
        }
    }
    if line.ends_with('}') {
        row.weight = parse_attribute_weight(line);
    }
    Ok(())
}

/// Returns whether `name`, as a token without quotes, would be read as an arrow or a dash, or as containing one.
pub(in crate::graph::format) fn contains_arrow(name: &str) -> bool {
    DASHES.contains(&name) || split_at_arrow(name).is_some()
}

fn split_at_arrow(token: &str) -> Option<(&str, Arrow, &str)> {
    if !token.bytes().any(|byte| matches!(byte, b'<' | b'>') || !byte.is_ascii()) {
        return None;
    }
    ARROWS
        .iter()
        .find_map(|&(symbol, arrow)| token.split_once(symbol).map(|(before, after)| (before, arrow, after)))
}

/// Returns the weight in NetworkX's attributes, as in `{'weight': 2}` or `{'weight': np.float64(0.5)}`.
pub(super) fn parse_attribute_weight(attributes: &str) -> Option<f64> {
    let (_, rest) = attributes.split_once("'weight': ")?;
    let value = rest.split([',', ' ', '}', ')']).next()?;
    value.rsplit('(').next()?.parse().ok()
}

/// Splits `line` at white space, up to a `#` comment or NetworkX's attributes in braces. Ends after an error.
///
/// A token in double quotes may contain any character, with the escapes of JSON. A tuple in parentheses, which
/// is how NetworkX names the nodes of a grid, is one token.
pub(in crate::graph::format) fn tokenize(
    line: &str,
) -> impl Iterator<Item = Result<Token<'_>, ImportErrorKind>> {
    let mut rest = line;
    let mut token_count = 0;
    std::iter::from_fn(move || {
        let text = std::mem::take(&mut rest).trim_start();
        token_count += 1;
        let find_token_end = |start: usize| {
            text[start..].find(char::is_whitespace).map_or(text.len(), |length| start + length)
        };
        let length = match text.as_bytes().first()? {
            b'#' => return None,
            b'{' if token_count > 2 => return None,
            b'"' => match measure_quoted_string(text) {
                Some(length) => length,
                None => return Some(Err(ImportErrorKind::Unclosed("a quoted name"))),
            },
            b'(' => {
                let start = &text[..text.floor_char_boundary(MAX_TUPLE_LENGTH)];
                find_token_end(measure_bracketed(start, b'(', b')').unwrap_or(0))
            }
            _ => find_token_end(0),
        };
        let (token, after_token) = text.split_at(length);
        if after_token.starts_with(|c: char| !c.is_whitespace()) {
            return Some(Err(ImportErrorKind::expected("a space after the quoted name", after_token)));
        }
        rest = after_token;
        Some(Ok(Token { text: unquote(token), is_quoted: token.starts_with('"') }))
    })
}

fn unquote(token: &str) -> Cow<'_, str> {
    match token.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        // If the escapes are not valid JSON, as in a Windows path, the backslashes are literal.
        Some(content) if content.contains('\\') => {
            serde_json::from_str(token).map_or(content.into(), Cow::Owned)
        }
        Some(content) => content.into(),
        None => token.into(),
    }
}
