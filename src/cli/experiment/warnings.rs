//! What standard error is told before the first trial of an experiment.

use crate::experiment::{Experiment, Measure, OWN};
use crate::protocol::StartPreset;
use crate::scenario::{GraphSource, Scenario};

/// Returns a warning for the scenario's own protocol or graph, if a sweep over protocols or graphs omits it.
pub(super) fn list_omission_warnings(experiment: &Experiment) -> Vec<String> {
    let Scenario { graph, settings } = &experiment.scenario;
    let omitting = experiment.variations.iter().filter(|variation| {
        let has_own = match variation.key.as_str() {
            "protocol" => settings.protocol.is_user_defined(),
            "graph" => matches!(graph, GraphSource::Explicit(_)),
            _ => false,
        };
        has_own && !variation.values.iter().any(|value| value == OWN)
    });
    let format_warning = |key: &str| {
        format!("Your own {key} is not among those that are compared. To add it, name it `{OWN}`.")
    };
    omitting.map(|variation| format_warning(&variation.key)).collect()
}

/// Returns a warning if holding times are measured from a start other than `safe`, which can look like a hang.
pub(super) fn find_start_warning(experiment: &Experiment) -> Option<String> {
    let settings = &experiment.scenario.settings;
    let safe = StartPreset::Safe.name();
    let is_start_varied = experiment.variations.iter().any(|variation| variation.key == "start");
    if experiment.measure != Measure::Holding || settings.start.name() == Some(safe) || is_start_varied {
        return None;
    }
    let start = settings.start.name().map_or("a list of states".to_owned(), |name| format!("`{name}`"));
    let advice = if settings.protocol.list_start_names().contains(&safe) {
        "To begin safe, add --start safe"
    } else {
        "This protocol has no `safe` start, but --max-steps sets the limit"
    };
    Some(format!(
        "A holding time is counted only once a trial is safe. These start from {start}, and one that never gets there runs to its step limit. {advice}."
    ))
}
