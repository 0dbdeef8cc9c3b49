//! What word processors and PDFs do to a source: normalizes what has one meaning, and rejects what has two.

use super::diagnostic::Diagnostic;
use super::lexer::{QUOTES, Token, TokenKind, tokenize};
use crate::number_format::{GROUP_LENGTH, is_superscript};
use crate::unicode::to_nfkc;

/// What ends a line besides `\n` and `\r`: vertical tab, form feed, next line, and the line and paragraph separators.
const LINE_SEPARATORS: [char; 5] = ['\u{B}', '\u{C}', '\u{85}', '\u{2028}', '\u{2029}'];

/// Returns `source` with `\n` for every line ending, straight quotes around its strings, and plain characters in
/// place of typeset ones. Comments and the content of strings are kept.
pub fn normalize_source(source: &str) -> String {
    let source = source.trim_start_matches('\u{FEFF}').replace("\r\n", "\n");
    let source = source.replace('\r', "\n").replace(LINE_SEPARATORS, "\n");
    let mut normalized = String::new();
    let mut previous_end = 0;
    for token in tokenize(&source) {
        normalized += &source[previous_end..token.offset];
        previous_end = token.offset + token.text.len();
        match token.kind {
            TokenKind::StringLiteral => normalized.extend(["\"", strip_quotes(token.text), "\""]),
            TokenKind::Unknown => push_plain_form(&mut normalized, token.text),
            _ => normalized += token.text,
        }
    }
    normalized
}

/// Returns the content of the string `literal`.
pub fn strip_quotes(literal: &str) -> &str {
    let content = literal.strip_prefix(QUOTES).unwrap_or(literal);
    content.strip_suffix(QUOTES).unwrap_or(content)
}

/// Appends the plain form of the unknown token `text` to `output`, or `text` itself if it has none.
fn push_plain_form(output: &mut String, text: &str) {
    let plain = to_nfkc(text).replace('\u{2044}', "/");
    let is_after_number = output.trim_end_matches(|c: char| c.is_ascii_digit()).len() < output.len()
        && !output.trim_end_matches(|c: char| c.is_ascii_digit()).ends_with(char::is_alphabetic);
    match text.chars().next().unwrap_or_default() {
        // A soft hyphen, and the invisible characters that control joining and direction.
        '\u{AD}' | '\u{200C}'..='\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2060}' => {}
        // A combining accent.
        '\u{300}'..='\u{36F}' => {
            let accented: String = output.pop().into_iter().chain(text.chars()).collect();
            *output += &to_nfkc(&accented);
        }
        first if is_superscript(first) => match plain.parse::<u32>() {
            Ok(_) => *output += &format!("^{plain}"),
            Err(_) => *output += &format!("^({plain})"),
        },
        // A subscript or a fraction must not become further digits of a number.
        '₀'..='₉' | '¼'..='¾' | '⅐'..='⅞' if is_after_number => *output += text,
        _ if tokenize(&plain).iter().any(|token| token.kind == TokenKind::Unknown) => *output += text,
        _ => *output += &plain,
    }
}

/// Two adjacent tokens that may have been meant as one. A space between them would settle that they are two.
struct Ambiguity {
    /// The byte offset of the second token.
    offset: usize,
    diagnostic: Diagnostic,
}

/// Fails at the first arrow or comma of `source` that has two meanings.
pub(super) fn check_unambiguous(source: &str) -> Result<(), Diagnostic> {
    let first = find_ambiguities(&tokenize(source)).into_iter().min_by_key(|ambiguity| ambiguity.offset);
    first.map_or(Ok(()), |ambiguity| Err(ambiguity.diagnostic))
}

fn find_ambiguities(tokens: &[Token]) -> Vec<Ambiguity> {
    let mut ambiguities: Vec<Ambiguity> = tokens.array_windows().filter_map(find_ambiguous_arrow).collect();
    // The indices of the commas directly within each open bracket.
    let mut open_lists: Vec<Vec<usize>> = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        match (token.canonical, open_lists.last_mut()) {
            ("(" | "[", _) => open_lists.push(Vec::new()),
            (",", Some(commas)) => commas.push(index),
            (")" | "]", _) => {
                let commas = open_lists.pop().unwrap_or_default();
                for &comma in &commas {
                    ambiguities.extend(find_ambiguous_comma(&tokens[comma - 1..=comma + 1], commas.len()));
                }
            }
            _ => {}
        }
    }
    ambiguities
}

fn are_adjacent(first: &Token, second: &Token) -> bool {
    first.offset + first.text.len() == second.offset
}

/// Finds `<--1`, which is a long arrow before 1 or a short one before −1.
fn find_ambiguous_arrow([arrow, minus]: &[Token; 2]) -> Option<Ambiguity> {
    if arrow.canonical != "←" || arrow.text == ":=" || minus.canonical != "−" || !are_adjacent(arrow, minus)
    {
        return None;
    }
    let message = format!(
        "`{}{}` may be one long arrow; write `<-` to assign the value, or `<- -` to assign its negation",
        arrow.text, minus.text
    );
    Some(Ambiguity { offset: minus.offset, diagnostic: arrow.location.to_diagnostic(message) })
}

/// Finds `1,500` in a list with `comma_count` commas. The only comma of a list is needed as its separator.
fn find_ambiguous_comma(tokens: &[Token], comma_count: usize) -> Option<Ambiguity> {
    let [left, comma, right] = tokens else { return None };
    let are_digits = [left, right].iter().all(|token| token.text.bytes().all(|byte| byte.is_ascii_digit()));
    let is_grouped_number = comma.text == ","
        && are_adjacent(left, comma)
        && are_adjacent(comma, right)
        && are_digits
        && left.text.len() <= GROUP_LENGTH
        && !left.text.starts_with('0')
        && right.text.len() == GROUP_LENGTH;
    if !is_grouped_number || (comma_count == 1 && !right.text.starts_with('0')) {
        return None;
    }
    let [high, low] = [left.text, right.text];
    let message = format!(
        "`{high},{low}` may be one number or two; write `{high}{low}` or `{high}_{low}` for one, \
         or put a space after the comma"
    );
    Some(Ambiguity { offset: right.offset, diagnostic: left.location.to_diagnostic(message) })
}

/// Returns a source of format version 1 with the spaces that keep its meaning.
///
/// That version read a line separator as a space, a long arrow as an arrow and a minus, and every comma as a separator.
pub(crate) fn migrate_source(source: &str) -> String {
    let source = source.replace(LINE_SEPARATORS, " ");
    let tokens = tokenize(&source);
    let mut offsets: Vec<usize> =
        find_ambiguities(&tokens).iter().map(|ambiguity| ambiguity.offset).collect();
    for token in tokens.iter().filter(|token| token.canonical == "←" && token.text != "<-") {
        offsets.extend(token.text.strip_suffix(['-', '−', '–']).map(|head| token.offset + head.len()));
    }
    offsets.sort_unstable();
    let mut migrated = String::new();
    let mut start = 0;
    for offset in offsets {
        migrated.extend([&source[start..offset], " "]);
        start = offset;
    }
    migrated + &source[start..]
}
