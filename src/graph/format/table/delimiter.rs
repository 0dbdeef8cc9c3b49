//! Detects what separates the cells of a table.

use super::preamble::COMMENT_PREFIXES;
use crate::graph::format::text::{get_offset, is_digits, skip_comments};

/// The candidate separators. A tie goes to the later one, which is less likely to occur in a name.
const SEPARATORS: [u8; 4] = *b"|,;\t";
/// The number of lines from which the delimiter is inferred.
const SAMPLE_LINE_COUNT: usize = 100;
/// The number of tokens of a line that are inspected.
const SAMPLE_TOKEN_COUNT: usize = 16;

/// What separates the cells of a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Delimiter {
    /// Any white space, so that an unquoted name with a space becomes two cells.
    WhiteSpace,
    /// One character, such as a comma, with the quoting of CSV.
    Separator(u8),
    /// A colon after the first cell, as in `a: b c`, and then commas if `has_commas` and else white space.
    Colon { has_commas: bool },
}

/// Returns the separator that Excel's `sep=` line declares, if any, and the text from the first row on.
pub(super) fn split_preamble(text: &str) -> (Option<u8>, &str) {
    let content = skip_comments(text, &COMMENT_PREFIXES);
    let (first_line, rest) = content.split_at(content.find('\n').unwrap_or(content.len()));
    if let [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', separator, ..] =
        *first_line.trim_matches('"').as_bytes()
        && separator.is_ascii()
    {
        return (Some(separator), rest);
    }
    // Tabs before the first cell delimit empty cells, so they belong to the first row.
    let preamble = text[..get_offset(text, content)].trim_end_matches('\t');
    (None, &text[preamble.len()..])
}

fn sample_lines(body: &str) -> Vec<&str> {
    let mut is_in_quotes = false;
    // A line break within quotes does not end a row.
    let rows = body.split(move |character| {
        is_in_quotes ^= character == '"';
        character == '\n' && !is_in_quotes
    });
    // One stray quote would make one row of everything.
    let has_stray_quote = body.lines().take(SAMPLE_LINE_COUNT).any(|line| line.matches('"').count() % 2 == 1)
        && body.matches('"').count() % 2 == 1;
    let is_row = |line: &&str| !line.trim().is_empty() && !is_comment(line);
    if has_stray_quote {
        body.lines().filter(is_row).take(SAMPLE_LINE_COUNT).collect()
    } else {
        rows.filter(is_row).take(SAMPLE_LINE_COUNT).collect()
    }
}

fn count_lines_with(lines: &[&str], separator: u8) -> usize {
    lines.iter().filter(|line| has_separator(line, separator)).count()
}

/// Returns the one of `,`, `;` and `|` that the most of the first lines of `body` have.
pub(super) fn detect_csv_separator(body: &str) -> u8 {
    let lines = sample_lines(body);
    let counts = b"|,;".map(|separator| (count_lines_with(&lines, separator), separator));
    counts
        .into_iter()
        .filter(|&(count, _)| count > 0)
        .max_by_key(|&(count, _)| count)
        .map_or(b',', |(_, separator)| separator)
}

/// Returns the delimiter of `body`. A separator must be in at least half of its first lines.
pub(super) fn detect_delimiter(body: &str) -> Delimiter {
    let lines = sample_lines(body);
    if lines.len() > 1 && lines.iter().all(|line| split_at_colon(line).is_some()) {
        return Delimiter::Colon { has_commas: lines.iter().any(|line| line.contains(',')) };
    }
    let best =
        SEPARATORS.into_iter().max_by_key(|&separator| count_lines_with(&lines, separator)).unwrap_or(b',');
    let line_count = count_lines_with(&lines, best);
    // Lines with tabs among lines with spaces are an edge list, unless a name contains a space.
    let is_edge_list = best == b'\t'
        && line_count < lines.len()
        && !lines.iter().any(|line| has_separator(line, best) && line.trim().contains(' '));
    // A neighbour list can have many rows of one name, which need no separator.
    let lone_count = lines
        .iter()
        .filter(|line| !line.trim().contains(char::is_whitespace) && !has_separator(line, best))
        .count();
    let is_separated = line_count > 0 && 2 * line_count >= lines.len() - lone_count && !is_edge_list;
    if is_separated { Delimiter::Separator(best) } else { Delimiter::WhiteSpace }
}

/// Splits a line such as `a: b c` into its first name and the rest.
pub(super) fn split_at_colon(line: &str) -> Option<(&str, &str)> {
    let (name, rest) = line.split_once(':')?;
    let is_name = !name.trim().is_empty() && !name.contains([',', ';', '\t', '"', '{']);
    (is_name && !rest.starts_with(|character: char| !character.is_whitespace()))
        .then_some((name.trim(), rest))
}

/// Returns whether `line` has `separator` outside quotes, parentheses and braces, and is not an edge-list line.
///
/// NetworkX writes tuples in parentheses and attributes in braces.
fn has_separator(line: &str, separator: u8) -> bool {
    let tokens: Vec<&str> = line.split_whitespace().take(SAMPLE_TOKEN_COUNT).collect();
    let is_decimal = |token: &str| {
        token
            .trim_start_matches('-')
            .split_once(',')
            .is_some_and(|(whole, fraction)| is_digits(whole) && is_digits(fraction))
    };
    let is_edge_list_line = match tokens[..] {
        [a, b, ..] if is_digits(a) && is_digits(b) => separator != b'\t' || line.trim().contains(' '),
        // Weights or matrix entries with decimal commas.
        [_, _, _, ..] if separator == b',' => {
            tokens.iter().all(|token| !token.contains(',') || is_decimal(token))
        }
        _ => false,
    };
    if is_edge_list_line {
        return false;
    }
    // Tabs around several tokens are padding, but beside a single token they delimit an empty cell.
    let line = if separator == b'\t' && tokens.len() > 1 { line.trim() } else { line };
    let mut is_quoted = false;
    let mut depth = 0;
    line.bytes().any(|byte| {
        is_quoted ^= byte == b'"';
        if !is_quoted {
            depth += i32::from(matches!(byte, b'(' | b'{')) - i32::from(matches!(byte, b')' | b'}'));
        }
        byte == separator && !is_quoted && depth <= 0
    })
}

/// After the first row, a comment prefix must be followed by a space, because a row may start with `#rust`.
pub(super) fn is_comment(line: &str) -> bool {
    let after_prefix = COMMENT_PREFIXES.iter().find_map(|prefix| line.strip_prefix(prefix));
    after_prefix.is_some_and(|rest| rest.is_empty() || rest.starts_with([' ', '\n']))
}
