//! Decoding, and the lexical helpers that the readers share.

use std::borrow::Cow;

use super::error::{ImportErrorKind, Result};
use crate::unicode::{decode_unicode, decode_with_label};

/// U+FEFF. It also occurs inside a text that is the concatenation of several files.
pub(super) const BYTE_ORDER_MARK: char = '\u{FEFF}';

/// The encoding of a text that is not in Unicode and declares none. It gives each byte a character of its own.
const FALLBACK_ENCODING: &str = "windows-1252";

/// The text of a file, with `\n` for every line ending.
#[derive(Default)]
pub(crate) struct DecodedText<'a> {
    pub text: Cow<'a, str>,
    /// Whether any bytes were malformed, and replaced with U+FFFD.
    pub has_errors: bool,
    /// Whether the text was read as Windows-1252, for lack of any sign of its encoding.
    pub is_encoding_assumed: bool,
}

/// Decodes `bytes` by their byte order mark or their XML declaration, or else as UTF-8 or as Windows-1252.
///
/// Fails if the text contains NUL.
pub(crate) fn decode(bytes: &[u8]) -> Result<DecodedText<'_>> {
    let is_unicode = matches!(bytes, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]) || str::from_utf8(bytes).is_ok();
    // A declaration is often stale in a file that was converted to Unicode.
    let declared = if is_unicode { None } else { find_xml_encoding(bytes) };
    // A file with any multi-byte character of UTF-8 is damaged UTF-8, and not in another encoding.
    let is_encoding_assumed =
        !is_unicode && declared.is_none() && bytes.utf8_chunks().all(|chunk| chunk.valid().is_ascii());
    let mut text = match declared.or(is_encoding_assumed.then_some(FALLBACK_ENCODING)) {
        Some(label) => decode_with_label(bytes, label)
            .ok_or_else(|| ImportErrorKind::expected("a known encoding, such as UTF-8", label))?
            .into(),
        None => decode_unicode(bytes),
    };
    let has_errors = matches!(&text, Cow::Owned(owned) if owned.contains(char::REPLACEMENT_CHARACTER));
    if let Some(offset) = text.find('\0') {
        return Err(ImportErrorKind::NotText.at_offset(&text, offset));
    }
    if text.contains('\r') {
        text = text.replace("\r\n", "\n").replace('\r', "\n").into();
    }
    Ok(DecodedText { text, has_errors, is_encoding_assumed })
}

/// Returns the `encoding` of the XML declaration that starts `bytes`, unless it is one of Unicode's.
fn find_xml_encoding(bytes: &[u8]) -> Option<&str> {
    let declaration = bytes.trim_ascii_start().strip_prefix(b"<?xml")?.split(|&byte| byte == b'>').next()?;
    let (_, value) = str::from_utf8(declaration).ok()?.split_once("encoding")?;
    value.split(['"', '\'']).nth(1).filter(|label| !label.to_ascii_lowercase().starts_with("utf"))
}

/// Returns `text` without leading byte order marks and surrounding white space.
pub(super) fn trim(text: &str) -> &str {
    text.trim_start_matches(BYTE_ORDER_MARK).trim()
}

/// Returns each non-blank line of `text`, trimmed, with its line number from 1.
pub(super) fn enumerate_lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    (1..).zip(text.lines().map(trim)).filter(|(_, line)| !line.is_empty())
}

/// Returns the content of a Markdown code fence, with the lines above it left blank, or `text` if it is not fenced.
pub(crate) fn strip_code_fence(text: &str) -> Cow<'_, str> {
    if let Some(fenced) = text.trim().strip_prefix("```").and_then(|rest| rest.strip_suffix("```"))
        && let Some((_, content)) = fenced.split_once('\n')
    {
        let line_count = text[..get_offset(text, content)].matches('\n').count();
        ("\n".repeat(line_count) + content).into()
    } else {
        text.into()
    }
}

/// Returns the byte offset of `slice` in `text`, of which it must be a subslice.
pub(super) fn get_offset(text: &str, slice: &str) -> usize {
    slice.as_ptr().addr() - text.as_ptr().addr()
}

/// Returns whether `token` equals one of `keywords`, ignoring ASCII case.
pub(super) fn matches_any(token: &str, keywords: &[&str]) -> bool {
    keywords.iter().any(|keyword| keyword.eq_ignore_ascii_case(token))
}

/// Returns whether `token` consists of one or more ASCII digits.
pub(super) fn is_digits(token: &str) -> bool {
    !token.is_empty() && token.bytes().all(|byte| byte.is_ascii_digit())
}

/// Parses a declared count, saturating at `u128::MAX`. `expected` describes it in the error message.
pub(super) fn parse_count(token: Option<&str>, expected: &'static str) -> Result<u128, ImportErrorKind> {
    let token = token.unwrap_or_default();
    if is_digits(token) {
        Ok(token.parse().unwrap_or(u128::MAX))
    } else {
        Err(ImportErrorKind::expected(expected, token))
    }
}

/// Parses a matrix entry and returns whether it is nonzero. Accepts Fortran's `D` for the exponent.
pub(super) fn is_nonzero(token: &str) -> Result<bool, ImportErrorKind> {
    let value = token.parse::<f64>().or_else(|_| token.replace(['d', 'D'], "e").parse());
    value.map(|value| value != 0.0).map_err(|_| ImportErrorKind::expected("a number", token))
}

/// Parses `true`, `false`, `1` or `0`, ignoring case and surrounding white space.
pub(super) fn parse_bool(token: &str) -> Result<bool, ImportErrorKind> {
    match token.trim() {
        token if matches_any(token, &["1", "true"]) => Ok(true),
        token if matches_any(token, &["0", "false"]) => Ok(false),
        token => Err(ImportErrorKind::expected("true, false, 1 or 0", token)),
    }
}

/// Returns the length, with both quotes, of the string that starts `text`, or `None` if it is not closed.
///
/// A backslash escapes the next byte.
pub(crate) fn measure_quoted_string(text: &str) -> Option<usize> {
    // Treats the opening quote as escaped.
    let mut is_escaped = true;
    let closing_index = text.bytes().position(|byte| {
        let is_closing = byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        is_closing
    });
    Some(closing_index? + 1)
}

/// Returns the length of `text` from its initial `open` through the matching `close`, if there is one.
pub(super) fn measure_bracketed(text: &str, open: u8, close: u8) -> Option<usize> {
    let mut depth = 0;
    let closing_index = text.bytes().position(|byte| {
        depth += i32::from(byte == open) - i32::from(byte == close);
        depth == 0
    });
    Some(closing_index? + 1)
}

/// Returns `text` after its leading white space and line comments, which start with one of `prefixes`.
pub(super) fn skip_comments<'a>(text: &'a str, prefixes: &[&str]) -> &'a str {
    let mut rest = text.trim_start();
    while prefixes.iter().any(|prefix| rest.starts_with(prefix)) {
        rest = rest[rest.find('\n').unwrap_or(rest.len())..].trim_start();
    }
    rest
}

/// Splits `text` into its first token and what follows the white space after it.
pub(super) fn split_first_token(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace).map_or((text, ""), |(token, rest)| (token, rest.trim_start()))
}
