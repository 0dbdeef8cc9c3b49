//! Converts a DOT label to the text that Graphviz displays.

use crate::graph::format::entities::decode_entities;

/// The escape sequence that stands for the node's name.
pub(super) const NODE_NAME_ESCAPE: &str = "\\N";

/// Expands the escape sequences and entities of `label`, for the node `node_name`.
///
/// `\n`, `\l` and `\r` end a line. The last two only set the justification if they end the label.
pub(super) fn expand_escapes(label: &str, node_name: &str) -> String {
    let mut text = String::new();
    let mut characters = label.chars();
    while let Some(character) = characters.next() {
        if character != '\\' {
            text.push(character);
            continue;
        }
        match characters.next() {
            // The name is literal, so it is protected from the decoding below.
            Some('N') => text += &node_name.replace('&', "&amp;"),
            Some('l' | 'r') if characters.as_str().is_empty() => {}
            Some('n' | 'l' | 'r') => text.push('\n'),
            Some(escaped) => text.push(escaped),
            None => text.push('\\'),
        }
    }
    decode_entities(&text).into()
}

/// Returns the text of an HTML label without tags, with single spaces. Escapes and entities remain.
pub(super) fn strip_html_tags(html: &str) -> String {
    let mut text = String::new();
    for segment in html.split('<') {
        let (tag, content) = segment.split_once('>').unwrap_or(("", segment));
        let separates_words = tag
            .get(..2)
            .is_some_and(|name| name.eq_ignore_ascii_case("br") || name.eq_ignore_ascii_case("td"));
        if separates_words {
            text.push(' ');
        }
        text += content;
    }
    text.split_whitespace().flat_map(|word| [" ", word]).skip(1).collect()
}
