//! Makes the names in a scenario file independent of letter case.

use std::borrow::Cow;

use crate::graph::format::text::measure_quoted_string;
use crate::scenario::error::find_name;

/// The names of the fields of all objects in a scenario file.
#[rustfmt::skip]
const FIELD_NAMES: &[&str] = &[
    "version", "protocol", "graph", "N", "Delta", "parameters", "start", "seed", "events", "before_demonstration",
    "nodes", "edges", "all_pairs", "directed", "ids", "labels", "positions", "source",
    "at", "kind", "agent", "agents", "state", "arc", "count", "demonstration",
];
/// The fields within which the keys are a protocol's own names.
const PROTOCOL_SCOPES: &[&str] = &["parameters", "start", "state"];

/// Returns the JSON `text` with each field's name in its standard letter case. No offset changes.
pub(super) fn normalize_field_names(text: &str) -> Cow<'_, str> {
    let mut normalized = Cow::from(text);
    let mut depth = 0usize;
    // The depth of the object whose current member is one of `PROTOCOL_SCOPES`.
    let mut scope_depth = None;
    let mut offset = 0;
    while let Some(&byte) = text.as_bytes().get(offset) {
        let mut length = 1;
        match byte {
            b'{' => depth += 1,
            b'}' => depth = depth.saturating_sub(1),
            b'"' => {
                let Some(string_length) = measure_quoted_string(&text[offset..]) else { break };
                length = string_length;
                let content = offset + 1..offset + length - 1;
                let is_key = text[offset + length..].trim_ascii_start().starts_with(':');
                if is_key && scope_depth.is_none_or(|scope_depth| depth <= scope_depth) {
                    let written = &text[content.clone()];
                    let name = find_name(FIELD_NAMES, written).map_or(written, |index| FIELD_NAMES[index]);
                    if name != written {
                        normalized.to_mut().replace_range(content, name);
                    }
                    scope_depth = PROTOCOL_SCOPES.contains(&name).then_some(depth);
                }
            }
            _ => {}
        }
        offset += length;
    }
    normalized
}
