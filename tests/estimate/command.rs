//! `tenure estimate`.

use std::process::{Command, Output};

use serde_json::Value;

use crate::common::parse_link_scenario;
use crate::support::estimate_holding;

fn run_estimate(arguments: &[&str]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_tenure")).arg("estimate").args(arguments).output().unwrap()
}

fn estimate_as_json(link: &str) -> Value {
    serde_json::from_slice(&run_estimate(&[link, "--json"]).stdout).unwrap()
}

#[test]
fn json_has_the_estimate_of_the_library() {
    let ring = estimate_as_json("graph=ring:12");
    let expected = estimate_holding(&parse_link_scenario("graph=ring:12")).holding.log10().unwrap();
    assert!((ring["log10_steps"].as_f64().unwrap() - expected).abs() < 1e-9);
    assert_eq!(ring["weak_spot"].as_array().unwrap().len(), 2);
    assert_eq!(
        (&ring["extrapolated"], &ring["cause"], &ring["worst"]),
        (&true.into(), &"timeout".into(), &Value::Null)
    );
    assert_eq!(estimate_as_json("graph=star:4")["log10_steps"], "infinite");
}

#[test]
fn report_names_the_assumed_leader_and_the_worst() {
    let link = "protocol=random&graph=star:6&tmax=8";
    let json = estimate_as_json(link);
    assert_eq!((&json["leader"], &json["worst"]["leader"]), (&0.into(), &1.into()));
    assert!(json["worst"]["log10_steps"].as_f64() < json["log10_steps"].as_f64());
    let text = String::from_utf8(run_estimate(&[link]).stdout).unwrap();
    assert!(text.starts_with("Agent 0 is expected") && text.contains("agent 1 holds for about"), "{text}");
}

#[test]
fn protocol_without_a_timer_is_refused_with_its_line() {
    let output = run_estimate(&["graph=ring:5&protocol=elimination"]);
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("no estimate, because of line 8"));
}

#[test]
fn slow_command_prints_the_proved_results_first() {
    let output = run_estimate(&["graph=ring:30", "--hold", "1 year", "--json"]);
    let json: Value = serde_json::from_slice(&output.stdout).unwrap();
    let stderr = String::from_utf8(output.stderr).unwrap();
    assert!(stderr.starts_with("Proved: at least 10"), "{stderr}");
    let proved_tmax = json["design"]["proved_tmax"].as_str().unwrap();
    assert!(stderr.contains(&format!("Proved enough: tmax = {proved_tmax}.")), "{stderr}");
}
