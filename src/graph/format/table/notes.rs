//! Notes on names that may not mean what they were read as.

use super::cell::{MISSING_VALUE_MARKERS, is_whole};
use crate::graph::format::builder::GraphBuilder;
use crate::graph::format::error::quote_excerpt;
use crate::graph::format::interner::NameInterner;
use crate::graph::format::text::is_digits;
use crate::unicode::to_nfkc;

/// Returns a note on the first two nodes whose names have the same canonical spelling.
pub(super) fn note_similar_names(builder: &GraphBuilder) -> Option<String> {
    let is_canonical = |name: &str| {
        let is_lower_case = name.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit());
        (is_digits(name) && !name.starts_with('0'))
            || (is_lower_case && name.starts_with(char::is_alphabetic))
    };
    let names = builder.names();
    let mut canonical_names = NameInterner::default();
    for (name, agent) in names.iter().filter(|(name, _)| name.len() > 1 && !is_canonical(name)) {
        let canonical = canonicalize_spelling(name);
        if canonical == name {
            continue;
        }
        if let Some(other) = names.get(&canonical).or_else(|| canonical_names.get(&canonical)) {
            let other_name = names.find_name(other);
            return Some(format!(
                "{} and {} are different agents",
                quote_excerpt(other_name),
                quote_excerpt(name)
            ));
        }
        canonical_names.insert(&canonical, agent);
    }
    None
}

/// Returns `name` in lower case, in normalization form KC and without trailing periods. An integer gets its shortest form.
pub(super) fn canonicalize_spelling(name: &str) -> String {
    let normalized = to_nfkc(name.trim_end_matches('.'));
    match normalized.parse::<f64>() {
        Ok(number) if is_whole(number) => (number as i64).to_string(),
        _ => normalized.to_lowercase(),
    }
}

/// Returns a note if a node's name is one of the [`MISSING_VALUE_MARKERS`].
pub(super) fn note_missing_value(builder: &GraphBuilder) -> Option<String> {
    let name = MISSING_VALUE_MARKERS.into_iter().find(|name| builder.find_node(name).is_some())?;
    Some(format!("read {} as an agent's name, not as a missing value", quote_excerpt(name)))
}
