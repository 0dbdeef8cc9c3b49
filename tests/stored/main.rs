//! Opens what format version 1 stored, and compares it with the results of the program that wrote it.
//!
//! Commit 0a0ced2 wrote every sample in this directory. Never regenerate them.
#![cfg(not(target_arch = "wasm32"))]

#[path = "../common/mod.rs"]
mod common;

use std::fs;
use std::path::Path;
use std::process::Command;

use common::{parse_json_lines, parse_link_scenario};
use serde_json::Value;
use tenure::scenario::Scenario;

const SAMPLE_DIRECTORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored");

/// Runs the command line in the sample directory, and returns its JSON output.
fn run_json(arguments: &[&str]) -> Value {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tenure"));
    let output = command.args(arguments).arg("--json").current_dir(SAMPLE_DIRECTORY).output().unwrap();
    assert!(output.status.success(), "{arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

/// Asserts that `actual` has every field of `expected` with the same value. It may have more fields.
fn assert_contains(actual: &Value, expected: &Value, path: &str) {
    match (actual, expected) {
        (_, Value::Object(fields)) => {
            for (key, value) in fields {
                // Migration renames graphs. The outcomes, `nodes` and `arcs` show that they are the same.
                if path.ends_with(".values") && key == "graph" {
                    continue;
                }
                assert_contains(&actual[key], value, &format!("{path}.{key}"));
            }
        }
        (Value::Array(actual_items), Value::Array(expected_items)) => {
            assert_eq!(actual_items.len(), expected_items.len(), "{path}");
            for (actual, expected) in actual_items.iter().zip(expected_items) {
                assert_contains(actual, expected, path);
            }
        }
        // Version 1 approximated Student's quantile to three decimals.
        (Value::Number(actual), Value::Number(expected)) if path.ends_with(".ci95") => {
            let ratio = actual.as_f64().unwrap() / expected.as_f64().unwrap();
            assert!((ratio - 1.0).abs() < 1e-4, "{path}: {actual} against {expected}");
        }
        _ => assert_eq!(actual, expected, "{path}"),
    }
}

#[test]
fn scenario_files_and_packed_links_replay() {
    let samples: Vec<Value> = parse_json_lines(include_str!("runs.jsonl")).collect();
    assert_eq!(samples.len(), 5);
    for sample in samples {
        let file = format!("scenarios/{}", sample["file"].as_str().unwrap());
        assert_contains(&run_json(&["run", &file, "--steps", "2000"]), &sample["run"], &file);
        assert_contains(&run_json(&["run", sample["link"].as_str().unwrap()]), &sample["run"], &file);
    }
}

#[test]
fn scenario_files_and_packed_links_lose_no_field() {
    for sample in parse_json_lines(include_str!("runs.jsonl")) {
        let name = sample["file"].as_str().unwrap();
        let text = fs::read_to_string(Path::new(SAMPLE_DIRECTORY).join("scenarios").join(name)).unwrap();
        let scenario = Scenario::from_json(text.as_bytes(), None).unwrap();
        assert_eq!(parse_link_scenario(sample["link"].as_str().unwrap()), scenario, "{name}");

        let migrated = text.replace("\"version\":1", "\"version\":2").replace("\"gnp:", "\"joined-gnp:");
        let expected: Value = serde_json::from_str(&migrated).unwrap();
        assert_eq!(serde_json::from_str::<Value>(&scenario.to_json()).unwrap(), expected, "{name}");
    }
}

#[test]
fn records_and_experiment_links_give_their_results() {
    let samples: Vec<Value> = parse_json_lines(include_str!("experiments.jsonl")).collect();
    assert_eq!(samples.len(), 8);
    for sample in samples {
        let words = sample["command"].as_array().unwrap().iter();
        let arguments: Vec<&str> = words.map(|word| word.as_str().unwrap()).collect();
        assert_contains(&run_json(&arguments), &sample["result"], arguments[1]);
    }
}

#[test]
fn truncated_record_resumes_with_its_own_trial_count() {
    let cases = [("default-count", "graph=joined-gnp:20,0.05@2"), ("connected-gnp", "graph=gnp:12,0.6")];
    for (name, fragment) in cases {
        let original = format!("{SAMPLE_DIRECTORY}/records/{name}.jsonl");
        let copy = format!("{}/stored-{name}.jsonl", env!("CARGO_TARGET_TMPDIR"));
        let bytes = fs::read(&original).unwrap();
        fs::write(&copy, &bytes[..bytes.len() / 2]).unwrap();

        let resumed = run_json(&["trials", fragment, "--output", &copy]);
        let mut expected = run_json(&["merge", &original]);
        // A connected sample has two names, and the result has that of the command.
        expected["graph"] = fragment.strip_prefix("graph=").into();
        assert_eq!(resumed["trials"], 100);
        assert_eq!(resumed, expected);
    }
}
