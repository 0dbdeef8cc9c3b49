//! Format versions, and the one migration of what version 1 stored.
//!
//! Version 2 changed these meanings. Each is migrated so that the same runs are replayed:
//!
//! | In version 1 | Migrates to |
//! |---|---|
//! | `gnp` added edges until the graph was connected | `joined-gnp` |
//! | An experiment without `trials` had 100 | `trials=100` |
//! | A bare family in a sweep took the arguments of the family's example | A generator with those arguments |
//! | A generator in a sweep ignored the direction of the scenario's graph | `direction=unchanged` |
//! | Every comma in a sweep's list separated values | A space after each |
//! | In a source, `<--` negated, U+2028 was a space, and `1,000` was two arguments | Spaces that say so |

use std::collections::BTreeMap;

use super::{GraphSource, ScenarioError};
use crate::graph::Generator;
use crate::graph::generator::Family;
use crate::number_format;

/// The version of the scenario files that are written.
pub(super) const CURRENT_VERSION: u32 = 2;
const VERSION_1_TRIAL_COUNT: &str = "100";

/// Parses the `version` of a file or a link, and rejects one that this release cannot read.
pub(super) fn parse_version(text: &str) -> Result<u32, ScenarioError> {
    let message = match number_format::parse_count(text) {
        Ok(version @ 1..) if version <= CURRENT_VERSION.into() => return Ok(version as u32),
        Ok(1..) => format!("version {text} needs a newer release of Tenure"),
        _ => format!("`{text}` is not a version; the current one is {CURRENT_VERSION}"),
    };
    Err(ScenarioError::for_field("version", message))
}

/// Migrates a graph of version 1.
pub(super) fn migrate_graph(graph: &mut GraphSource) {
    if let Some(joined) = graph.as_generator().and_then(Generator::to_joined) {
        *graph = GraphSource::Generated(joined);
    }
}

/// Migrates the `fields` of an experiment of version 1, whose scenario has the migrated `graph`.
pub(crate) fn migrate_experiment_fields(fields: &mut BTreeMap<String, String>, graph: &GraphSource) {
    fields.entry("trials".to_owned()).or_insert_with(|| VERSION_1_TRIAL_COUNT.to_owned());
    let is_size_varied = has_variation(fields, ["n", "size"]);
    let is_directed = matches!(graph, GraphSource::Explicit(population) if population.graph.is_directed());
    if is_directed && has_variation(fields, GRAPH_KEYS) {
        fields.entry("direction".to_owned()).or_insert_with(|| "unchanged".to_owned());
    }
    let migrate_variation = |variation: &str| match variation.split_once('=') {
        Some((key, list)) if GRAPH_KEYS.contains(&key.trim()) => {
            let values = split_values(list).into_iter();
            let values: Vec<_> =
                values.map(|value| migrate_graph_value(value, graph, is_size_varied)).collect();
            format!("{key}={}", values.join(","))
        }
        Some((key, list)) if number_format::has_ambiguous_commas(list) => {
            format!("{key}={}", list.replace(',', ", "))
        }
        _ => variation.to_owned(),
    };
    for key in VARIATION_FIELDS {
        if let Some(text) = fields.get_mut(key) {
            *text = text.split(';').map(migrate_variation).collect::<Vec<_>>().join(";");
        }
    }
}

/// The fields of an experiment that hold variations, separated by `;`.
const VARIATION_FIELDS: [&str; 2] = ["vary", "compare"];
/// The names under which the graph is varied.
const GRAPH_KEYS: [&str; 2] = ["graph", "family"];

fn has_variation(fields: &BTreeMap<String, String>, keys: [&str; 2]) -> bool {
    let texts = VARIATION_FIELDS.iter().filter_map(|&field| fields.get(field));
    let mut variations = texts.flat_map(|text| text.split(';')).filter_map(|text| text.split_once('='));
    variations.any(|(key, _)| keys.contains(&key.trim()))
}

/// Splits a list of graphs at its commas, but not at those inside a generator such as `regular:50,3`.
pub(crate) fn split_values(list: &str) -> Vec<String> {
    let mut values: Vec<String> = Vec::new();
    for item in list.split(',').map(str::trim) {
        match values.last_mut() {
            Some(last) if item.starts_with(|first: char| !first.is_alphabetic()) => {
                *last += &format!(",{item}")
            }
            _ => values.push(item.to_owned()),
        }
    }
    values
}

/// Migrates one value of a variation of the graph: `own`, a generator or a bare family.
fn migrate_graph_value(value: String, own_graph: &GraphSource, is_size_varied: bool) -> String {
    let name = value.split(':').next().unwrap_or_default().trim();
    let value = if name.eq_ignore_ascii_case("gnp") { format!("joined-{value}") } else { value };
    let Some(family) = Family::from_name(&value) else { return value };
    let Some(inherited) = own_graph.as_generator().and_then(|own| own.with_family(family)) else {
        return value;
    };

    let example: Generator = family.example.parse().expect("the example of a family is valid");
    if is_size_varied {
        let is_unchanged = [inherited.node_count(), example.node_count()].into_iter().all(|node_count| {
            inherited.with_node_count(node_count.into()) == example.with_node_count(node_count.into())
        });
        // A lollipop's proportions can round alike at these two sizes, and differ at others.
        return if is_unchanged && family.name() != "lollipop" { value } else { example.to_string() };
    }
    match example.with_node_count(own_graph.node_count().into()) {
        Ok(resized) if resized != inherited => resized.to_string(),
        _ => value,
    }
}
