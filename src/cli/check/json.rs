//! The report of `tenure check --json`. `docs/check.md` lists its fields.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};

use super::text::format_fragment;
use crate::checker::{CheckReport, Counterexample, GraphsReport, Magnitude, Time};

/// The significant digits of a number that is not an exact count. The solver guarantees about as many.
const DIGIT_COUNT: usize = 10;

/// A JSON object whose numbers may exceed the range of `f64`.
#[derive(Default)]
struct Object(BTreeMap<&'static str, Box<RawValue>>);

impl Object {
    fn insert(&mut self, key: &'static str, value: impl Serialize) {
        self.0.insert(key, to_raw_value(&value).expect("the value has a JSON form"));
    }

    fn insert_counterexample(&mut self, counterexample: Option<&Counterexample>) {
        self.insert("blocking_agents", counterexample.map(|counterexample| &counterexample.blocking_agents));
        self.insert("explanation", counterexample.map(|counterexample| &counterexample.sentences));
    }

    fn to_line(&self) -> String {
        serde_json::to_string(&self.0).expect("the keys are strings") + "\n"
    }
}

fn encode_number(number: Magnitude) -> Box<RawValue> {
    let text = match number.to_exact_count() {
        Some(count) => count.to_string(),
        None => {
            let text = number.format_exponential(DIGIT_COUNT);
            // This is `None` beyond the range of `f64`.
            let shortest = text.parse().ok().and_then(serde_json::Number::from_f64);
            shortest.map_or(text, |number| number.to_string())
        }
    };
    RawValue::from_string(text).expect("it is a JSON number")
}

fn encode_time(time: Time) -> Box<RawValue> {
    match time {
        Time::Finite(steps) => encode_number(steps),
        Time::Infinite => to_raw_value("infinite").expect("it is a JSON string"),
    }
}

/// Returns the report as one line of JSON.
pub(super) fn format_report(report: &CheckReport) -> String {
    let mut object = Object::default();
    object.insert("configurations", encode_number(report.configuration_count));
    object.insert("enumerated", report.enumerated_count);
    object.insert("never_safe", encode_number(report.never_safe_count));
    object.insert("converges", report.converges());
    object.insert("worst_convergence", encode_time(report.worst_convergence));
    object.insert("least_holding", encode_time(report.least_holding));
    object.insert("stabilizes", report.stabilizes());
    object.insert("worst_stabilization", encode_time(report.worst_stabilization));
    object.insert("fragment", format_fragment(&report.witness));
    object.insert("least_holding_fragment", report.weakest_safe.as_ref().map(format_fragment));
    object.insert_counterexample(report.counterexample.as_ref());
    if let Some(start) = report.start {
        object.insert("convergence", encode_time(start.convergence));
        object.insert("holding", start.holding.map(encode_time));
        object.insert("stabilization", encode_time(start.stabilization));
    }
    object.to_line()
}

/// Returns the report of `--graphs` as one line of JSON.
pub(super) fn format_graphs_report(report: &GraphsReport) -> String {
    let mut object = Object::default();
    object.insert("graphs", report.graph_count);
    object.insert("converges", report.counterexample.is_none());
    object.insert("fragment", report.counterexample.as_ref().map(|(scenario, _)| format_fragment(scenario)));
    object.insert_counterexample(report.counterexample.as_ref().map(|(_, counterexample)| counterexample));
    object.to_line()
}
