//! `tenure protocol`: lists the shipped protocols, prints one, or checks a file.

use serde_json::{Value, json};
use strum::VariantArray;

use super::error::Error;
use super::input::read_protocol;
use super::text::{format_table, sanitize_text};
use crate::language::Diagnostic;
use crate::protocol::{EstimateCoverage, LIBRARY, ProtocolFeatures, ProtocolGroup, ProtocolKind};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A shipped protocol to print, or a file (- for standard input) to check [default: list the shipped ones]
    #[arg(value_name = "NAME|FILE")]
    protocol: Option<String>,
}

/// Runs the command, and returns its output.
pub(super) fn execute(arguments: &Arguments, as_json: bool) -> Result<String, Error> {
    let Some(name) = &arguments.protocol else { return Ok(list_protocols(as_json)) };
    let protocol = read_protocol(name)?;
    if as_json {
        return Ok(format!("{}\n", protocol_to_json(&protocol)));
    }
    if protocol.description().name == name {
        return Ok(protocol.definition().source.clone());
    }
    let rows = [
        ("variables", list_variable_names(&protocol).join(", ")),
        ("parameters", protocol.list_used_parameters().join(", ")),
        ("starts", protocol.list_start_names().join(", ")),
        ("skipping", sanitize_text(&describe_skipping(protocol.features()))),
        ("estimate", sanitize_text(&describe_estimate(protocol.features()))),
    ];
    Ok(format!("{name} has no errors.\n{}", format_table(&rows)))
}

fn describe_skipping(features: &ProtocolFeatures) -> String {
    match &features.timer {
        Ok(timer) => {
            let limit = timer
                .timeout
                .as_ref()
                .map(|cause| format!(" until it reaches {} ({cause})", timer.timeout_value));
            format!("on: {} follows the timer rule{}", timer.variable, limit.unwrap_or_default())
        }
        Err(obstacle) => format!("off, because of {obstacle}"),
    }
}

fn describe_estimate(features: &ProtocolFeatures) -> String {
    match &features.estimate {
        Ok(EstimateCoverage::Complete) => "on".to_owned(),
        Ok(coverage) => format!("on. {}", coverage.describe_caveat().unwrap_or_default()),
        Err(obstacle) => format!("off, because of {obstacle}"),
    }
}

/// Returns whether a feature is on, its `description`, and the line that prevents it, if one does.
fn feature_to_json<T>(result: &Result<T, Diagnostic>, description: String) -> Value {
    json!({ "on": result.is_ok(), "line": result.as_ref().err().map(|obstacle| obstacle.location.line), "description": description })
}

fn list_protocols(as_json: bool) -> String {
    if as_json {
        let protocols: Value =
            ProtocolKind::list_named().map(|protocol| protocol_to_json(&protocol)).collect();
        return format!("{}\n", json!({ "protocols": protocols }));
    }
    let width = LIBRARY.iter().map(|entry| entry.name.len()).max().unwrap_or(0);
    let mut sections = Vec::new();
    for &group in ProtocolGroup::VARIANTS {
        let mut section = format!("{}:\n", group.title());
        for protocol in group.list_entries().map(ProtocolKind::from_entry) {
            let description = protocol.description();
            section += &format!("  {:width$}  {}\n", description.name, description.summary);
        }
        sections.push(section);
    }
    sections.join("\n")
}

fn list_variable_names(protocol: &ProtocolKind) -> Vec<&str> {
    protocol.definition().program.variables.iter().map(|variable| &*variable.name).collect()
}

fn protocol_to_json(protocol: &ProtocolKind) -> Value {
    let description = protocol.description();
    let features = protocol.features();
    let program = &protocol.definition().program;
    json!({
        "name": description.name,
        "title": description.title,
        "group": description.group.map(ProtocolGroup::title),
        "summary": description.summary,
        "predicates": program.predicates.iter().map(|predicate| &*predicate.name).collect::<Value>(),
        "plots": program.plots.iter().map(|plot| &*plot.name).collect::<Value>(),
        "variables": list_variable_names(protocol),
        "parameters": protocol.list_used_parameters(),
        "starts": protocol.list_start_names(),
        "skipping": feature_to_json(&features.timer, describe_skipping(features)),
        "estimate": feature_to_json(&features.estimate, describe_estimate(features)),
        "source": protocol.definition().source,
    })
}
