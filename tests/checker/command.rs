//! `tenure check`, as a user runs it.

use std::io::{BufRead, BufReader};
use std::process::{Command, Output, Stdio};

use serde_json::{Value, json};

fn create_command(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tenure"));
    command.args(arguments);
    command
}

fn run_tenure(arguments: &[&str]) -> Output {
    create_command(arguments).output().unwrap()
}

fn read_json(arguments: &[&str]) -> Value {
    let output = run_tenure(&[arguments, &["--json"]].concat());
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

fn assert_fields(report: &Value, expected: &Value) {
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(report.get(key), Some(value), "{key} of {report}");
    }
}

#[test]
fn json_has_the_times_and_a_fragment_that_runs() {
    let report = read_json(&["check", "graph=path:3&tmax=8"]);
    let expected = json!({
        "configurations": 91_125, "converges": true, "worst_convergence": 23.5, "least_holding": 496,
        "stabilizes": false, "worst_stabilization": "infinite", "never_safe": 0, "explanation": null,
    });
    assert_fields(&report, &expected);
    let fragment = report["fragment"].as_str().unwrap();
    assert!(run_tenure(&["run", fragment]).status.success());
    assert_fields(&read_json(&["check", fragment, "--from-start"]), &json!({ "convergence": 23.5 }));
}

#[test]
fn text_follows_the_size_and_explains_a_counterexample() {
    let output = run_tenure(&["check", "protocol=ranking&graph=ring:5"]);
    assert!(output.status.success());
    assert_eq!(String::from_utf8(output.stderr).unwrap(), "3,125 configurations: under a second and 8 MB.\n");
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(text.starts_with("1,850 of the 3,125 configurations never become safe.\n"), "{text}");
    assert!(text.contains("keep rank = 0.\n  #scenario="), "{text}");
}

#[test]
fn time_beyond_f64_is_a_json_number() {
    let output = run_tenure(&["check", "graph=path:3&tmax=1999&start=safe", "--from-start", "--json"]);
    assert!(String::from_utf8(output.stdout).unwrap().contains("\"holding\":1.148130695e602,"));
}

#[test]
fn graphs_need_no_graph_and_no_scenario() {
    let report = read_json(&["check", "--protocol", "oracle", "--graphs", "2", "--directed"]);
    assert_fields(&report, &json!({ "graphs": 2, "converges": true, "fragment": null }));
    let report = read_json(&["check", "protocol=oracle", "--graphs", "4"]);
    assert_fields(&report, &json!({ "graphs": 9, "converges": false }));
    let start = read_json(&["check", report["fragment"].as_str().unwrap(), "--from-start"]);
    assert_fields(&start, &json!({ "convergence": "infinite", "holding": null }));
}

#[test]
fn options_reach_the_check_and_the_export() {
    let report = read_json(&["check", "graph=path:2&tmax=1", "--false-ids", "4"]);
    assert_fields(&report, &json!({ "configurations": 14 * 14 }));
    let output = run_tenure(&["check", "graph=path:2&tmax=1", "--false-ids", "4", "--prism"]);
    assert!(String::from_utf8(output.stdout).unwrap().contains("lid_0 : [(-4)..2];"));
}

#[test]
fn errors_name_their_cause() {
    let cases: [(&[&str], &str); 3] = [
        (&["check", "graph=ring:4", "--false-ids", "2"], "tenure check 'protocol=id&graph=ring:4&tmax=17&"),
        (&["check", "protocol=id", "--graphs", "9"], "from 2 to 8"),
        (&["check", "protocol=id"], "the link has none"),
    ];
    for (arguments, expected) in cases {
        let output = run_tenure(arguments);
        let message = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(2));
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
#[cfg(unix)]
fn interrupt_ends_the_check_with_its_status() {
    let mut child =
        create_command(&["check", "graph=ring:4&tmax=14"]).stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(lines.next().unwrap().unwrap().starts_with("65,610,000 configurations"));
    assert!(
        Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success()
    );
    assert!(lines.next().unwrap().unwrap().contains("interrupted"));
    assert_eq!(child.wait().unwrap().code(), Some(130));
}
