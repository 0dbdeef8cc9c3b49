//! Undoes what mail, Markdown, HTML and PDFs do to the text of a link.
//!
//! No step guesses at missing text, so a link that is cut off or altered still fails to parse.

use percent_encoding::percent_decode_str;

use super::packed::PACKED_KEY;
use crate::graph::format::entities::decode_entities;
use crate::unicode::to_nfkc;

/// How many layers of HTML escapes or of percent-encoding are removed. Each forwarding can add one.
const MAX_ESCAPE_DEPTH: usize = 3;
/// The beginnings of the keys that mail programs and social networks append.
#[rustfmt::skip]
const TRACKING_PREFIXES: &[&str] = &[
    "utm_", "fbclid", "gclid", "dclid", "gbraid", "wbraid", "msclkid", "yclid", "twclid", "ttclid", "igsh", "mc_cid",
    "mc_eid", "mkt_tok", "_hsenc", "_hsmi", "_ga", "_gl", "ref_src", "srsltid", "li_fat_id",
];
/// What a sentence or its markup puts around a link. Periods and closing parentheses have rules of their own.
const PUNCTUATION: &str = ",;:!?[]{}<>\"'`*|“”‘’«»。，";
/// What breaks a line, or marks where it may be broken.
const LINE_BREAKS: [char; 7] = ['\n', '\r', '\t', '\u{AD}', '\u{200B}', '\u{2028}', '\u{2060}'];

/// One `key=value` of a link, percent-decoded.
pub(super) struct Entry {
    pub key: String,
    pub value: String,
}

/// Splits an unaltered `fragment` into its entries.
pub(super) fn split_entries(fragment: &str) -> Vec<Entry> {
    let parse_entry = |text: &str| {
        let decoded = decode_percents(text);
        let (key, value) = decoded.split_once('=').unwrap_or((&decoded, ""));
        Entry { key: key.trim().to_owned(), value: value.trim().to_owned() }
    };
    fragment.split('&').filter(|text| !text.trim().is_empty()).map(parse_entry).collect()
}

/// Returns the entries that the author of `link` wrote. `link` is a whole link, or its fragment.
pub(super) fn normalize_link(link: &str) -> Vec<Entry> {
    let link = remove_escapes(&join_lines(link));
    let mut entries = split_entries(&restore_separators(&extract_fragment(&link)));
    for Entry { key, value } in &mut entries {
        // A browser has percent-encoded these, so they appear only now.
        *key = remove_escapes(&join_lines(key));
        *value = remove_escapes(&join_lines(value));
        if let Some((own_value, query)) = value.split_once('?')
            && is_tracking_key(query)
        {
            *value = own_value.to_owned();
        }
        *value = value.trim_end_matches('\\').to_owned();
        if key == PACKED_KEY {
            *value = normalize_packed(value);
        }
    }
    entries.retain(|entry| !is_tracking_key(&entry.key));
    if let Some(last) = entries.last_mut() {
        last.value = trim_punctuation(&last.value).to_owned();
    }
    entries
}

fn decode_percents(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}

fn is_tracking_key(key: &str) -> bool {
    TRACKING_PREFIXES.iter().any(|prefix| key.starts_with(prefix))
}

/// Removes the line breaks of `text`, with the indentation and the `>` of a quoted mail.
fn join_lines(text: &str) -> String {
    text.split(LINE_BREAKS).map(|line| line.trim_start_matches(['>', ' ']).trim()).collect()
}

/// Replaces HTML's character references, and the backslash escapes of Markdown, LaTeX and JSON.
fn remove_escapes(text: &str) -> String {
    let mut text = text.replace("\\u0026", "&").replace("&amp%3B", "&");
    for _ in 0..MAX_ESCAPE_DEPTH {
        text = decode_entities(&text).into_owned();
    }
    let is_escape = |index: usize| {
        text[index..]
            .strip_prefix('\\')
            .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_punctuation()))
    };
    text.char_indices().filter(|&(index, _)| !is_escape(index)).map(|(_, character)| character).collect()
}

/// Returns the part of `link` after its `#`, or all of it if it has none.
fn extract_fragment(link: &str) -> String {
    // The target of Markdown's `[text](target)`. A browser that opened the text has lost the opening bracket.
    let target = link.rsplit("](").next().unwrap_or(link);
    let fragment = match (target.split_once('#'), target.split_once("%23")) {
        (Some((_, fragment)), _) => fragment.to_owned(),
        // A mail scanner's redirection has the whole link as one of its own values.
        (None, Some((address, rest))) if address.is_empty() || address.contains("%2F") => {
            decode_percents(rest.split('&').next().unwrap_or(rest))
        }
        (None, _) => target.trim_start_matches(|c| c == '(' || PUNCTUATION.contains(c)).to_owned(),
    };
    // What follows `:~:` tells a browser which text to highlight.
    fragment.split(":~:").next().unwrap_or_default().to_owned()
}

/// Decodes each part of `fragment` that was percent-encoded whole, and each `%26` that is followed by a key.
fn restore_separators(fragment: &str) -> String {
    let mut restored = String::new();
    for part in fragment.split('&') {
        let mut part = part.to_owned();
        for _ in 0..MAX_ESCAPE_DEPTH {
            if !part.contains('=') {
                part = remove_escapes(&decode_percents(&part));
            }
        }
        for (index, piece) in part.split("%26").enumerate() {
            let after_key =
                piece.trim_start_matches(|c: char| c.is_ascii_alphabetic() || matches!(c, '_' | '-'));
            let is_entry = after_key.starts_with('=') || after_key.starts_with("%3D");
            restored.extend([if index == 0 || is_entry { "&" } else { "%26" }, piece]);
        }
    }
    restored
}

/// Removes the punctuation that follows the last `value` of a link. The dots of a range or an ellipsis stay, since
/// they show that the value was cut off.
fn trim_punctuation(mut value: &str) -> &str {
    let mut unmatched_count = value.matches(')').count().saturating_sub(value.matches('(').count());
    while let Some(last) = value.chars().next_back() {
        let is_unmatched = last == ')' && unmatched_count > 0;
        let is_full_stop = last == '.' && !value.ends_with("..");
        if !is_unmatched && !is_full_stop && !last.is_whitespace() && !PUNCTUATION.contains(last) {
            break;
        }
        unmatched_count -= usize::from(is_unmatched);
        value = &value[..value.len() - last.len_utf8()];
    }
    value
}

/// Undoes the typesetting of a packed `value`, and removes what base64 does not have. The checksum verifies the result.
fn normalize_packed(value: &str) -> String {
    let plain = to_nfkc(value).replace('–', "--").replace('—', "---").replace(['‐', '−'], "-");
    // The last bytes of gzip are a small length, so the last digit is never `-` or `_`.
    let digits = plain.trim_end_matches(|c: char| !c.is_ascii_alphanumeric());
    digits.replace(|c: char| c.is_whitespace() || matches!(c, '>' | '='), "")
}
