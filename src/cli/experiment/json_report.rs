//! The results of an experiment as JSON. `docs/experiments.md` lists the fields.

use serde_json::{Value, json};

use crate::experiment::{ExperimentResults, QUANTILES, Row, Series};
use crate::scenario::event_to_json;

/// Returns the object of a sweep, or of the only point. Every point must have been set up.
pub(super) fn results_to_json(results: &ExperimentResults) -> Value {
    let experiment = results.experiment;
    let mut object = match results.get_row(0) {
        Some(row) if !experiment.is_sweep() => row_to_json(results, row),
        _ => sweep_to_json(results),
    };
    // A sweep lists the events once, so that its output does not grow as points times events.
    let events = &experiment.scenario.settings.events;
    if !events.is_empty() {
        object["events"] = events.iter().map(event_to_json).collect();
    }
    object
}

fn row_to_json(results: &ExperimentResults, row: Row) -> Value {
    let Row { summary, metadata, event_reach, .. } = row;
    let slowest = results.find_slowest_trial(row).map(|slowest| {
        json!({ "trial": slowest.number, "seed": slowest.seed, "steps": slowest.steps.to_string() })
    });
    json!({
        "measure": results.experiment.measure.to_string(),
        "trials": summary.trial_count,
        "censored": summary.censored_count,
        "never_safe": summary.never_safe_count,
        "mean": summary.reportable_mean(),
        "mean_kind": <&str>::from(summary.mean_kind),
        "ci95": summary.interval,
        "at_least": summary.observed_mean,
        "median": summary.median(),
        "quantiles": QUANTILES.iter().map(f64::to_string).zip(summary.quantiles).collect::<Value>(),
        "skewness": summary.skewness,
        "slowest": slowest,
        "graph": row.point.graph.as_generator().map(ToString::to_string),
        "nodes": metadata.metrics.node_count,
        "arcs": metadata.metrics.arc_count,
        "parameters": metadata.parameters.iter().map(|(name, value)| (name, value.to_string())).collect::<Value>(),
        "outside_theorem": metadata.is_outside_theorem,
        "unreached_events": event_reach.unreached_event_count,
        "ended_before_last_event": event_reach.early_trial_count,
        "complete": results.queue.is_point_complete(row.index),
    })
}

fn sweep_to_json(results: &ExperimentResults) -> Value {
    let experiment = results.experiment;
    let keys = experiment.variations.iter().map(|variation| variation.key.as_str());
    let rows = results.iter_rows().map(|row| {
        let mut object = row_to_json(results, row);
        object["values"] = keys.clone().zip(row.point.values.clone()).collect();
        object
    });
    json!({
        "measure": experiment.measure.to_string(),
        "vary": keys.clone().collect::<Value>(),
        "rows": rows.collect::<Value>(),
        "growth": results.build_series().iter().filter_map(fit_to_json).collect::<Value>(),
        "complete": results.queue.is_complete(),
    })
}

fn fit_to_json(series: &Series) -> Option<Value> {
    let growth = series.growth?;
    Some(json!({
        "series": series.title,
        "law": <&str>::from(growth.law),
        "rate": growth.rate,
        "r_squared": growth.r_squared,
        "late_rate": series.late_growth.map(|fit| fit.rate),
        "bound_rate": series.bound_growth.map(|fit| fit.rate),
    }))
}
