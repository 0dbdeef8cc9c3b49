//! Protocols, numbers and scenario files as they are pasted or typed.
#![cfg(not(target_arch = "wasm32"))]

#[path = "../common/mod.rs"]
mod common;

use std::process::{Command, Output};

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};
use tenure::estimate::parse_log10_steps;
use tenure::experiment::Experiment;
use tenure::graph::Generator;
use tenure::language::normalize_source;
use tenure::number_format::{
    format_compact, format_grouped, format_rounded, format_significant, parse_count, parse_real,
};
use tenure::protocol::ProtocolKind;
use tenure::scenario::{Link, Scenario};
use tenure::simulation::StopCondition;

use common::{collect_states, create_proptest_config, parse_json_lines, parse_json_scenario};

/// Runs the binary among the sample files, with the JSON array `arguments`.
fn run_binary(arguments: &Value) -> Output {
    Command::new(env!("CARGO_BIN_EXE_tenure"))
        .args(arguments.as_array().unwrap().iter().map(|argument| argument.as_str().unwrap()))
        .current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/pasted"))
        .output()
        .unwrap()
}

#[test]
fn samples_give_the_output_of_their_clean_form() {
    for case in parse_json_lines(include_str!("manifest.jsonl")) {
        let output = run_binary(&case["arguments"]);
        let message = String::from_utf8_lossy(&output.stderr);
        let expected_refusal = match case["kind"].as_str().unwrap() {
            "thousands-comma-in-text" => {
                Some("line 6, column 27: `1,000` may be one number or two; write `1000`")
            }
            "thousands-comma-in-sweep" => Some("commas separate the values"),
            _ => None,
        };
        if let Some(cause) = expected_refusal {
            assert!(output.status.code() == Some(2) && message.contains(cause), "{message}");
        } else {
            assert!(output.status.success(), "{case}: {message}");
            assert_eq!(output.stdout, run_binary(&case["same_as"]).stdout, "{case}");
        }
    }
}

/// Returns a protocol whose interaction is `statement`.
fn create_source(statement: &str) -> String {
    format!("variable a in -10^12..10^12\nvariable flé1 in 0..1\nleader when a = 0\ninteraction\n{statement}")
}

/// Returns the states after 200 steps of `statement`, in a scenario file of the format `version`.
fn run_statement(statement: &str, version: u32) -> Vec<Vec<i128>> {
    tenure::cli::register_wasm_runtime();
    let protocol = json!({"source": create_source(statement)});
    let file = json!({"version": version, "protocol": protocol, "graph": "ring:3", "start": "random"});
    let mut simulation = parse_json_scenario(&file).create_run().unwrap();
    simulation.advance(StopCondition::at_step(200), u64::MAX);
    assert_eq!(simulation.step(), 200);
    collect_states(&simulation)
}

#[test]
fn typeset_statements_mean_their_plain_form() {
    for (typeset, plain) in [
        ("x.a <-- 5, y.a ←− 6", "x.a <- 5, y.a <- 6"),
        ("x.a <– 5, y.a ⟵ −6", "x.a <- 5, y.a <- -6"),
        ("# note\u{B}x.a <- 5 # note\u{2029}y.a <- 6", "x.a <- 5\ny.a <- 6"),
        ("𝑥.𝑎 ← 𝑛² ∗ 2ⁿ⁻¹ — 𝛥", "x.a <- n^2 * 2^(n - 1) - Delta"),
        ("x.ﬂe\u{301}₁ ← 1, y.f\u{AD}lé1 <- 0", "x.flé1 <- 1, y.flé1 <- 0"),
        ("if x.a ⩽ 3 and y.a \u{338}= 7 then x.a ≔ ４２", "if x.a <= 3 and y.a != 7 then x.a <- 42"),
        ("x.a <- 1.2×10⁹ + 10³ + 41,200 + 2E+2, y.a <- 2.5*10^3", "x.a <- 1200042400, y.a <- 2500"),
        ("x.a <- max(1,200), y.a <- min(y.a,0,100)", "x.a <- 200, y.a <- min(y.a, 0)"),
        ("with probability 5E-2: x.a <- x.a / 2", "with probability 0.05: x.a <- x.a / 2"),
        ("with probability 5×10⁻²: x.a <- x.a / 2", "with probability 0.05: x.a <- x.a / 2"),
        ("with probability ½: x.a <- x.a / 2", "with probability 1/2: x.a <- x.a / 2"),
    ] {
        assert_eq!(run_statement(typeset, 2), run_statement(plain, 2), "{typeset}");
    }
}

#[test]
fn ambiguous_statements_are_rejected_at_their_position() {
    for (statement, expected) in [
        ("x.a <--1", "line 5, column 5: `<--` may be one long arrow"),
        ("x.a ←−y.a", "line 5, column 5: `←−` may be one long arrow"),
        ("x.a <- min(y.a,1,500)", "line 5, column 16: `1,500` may be one number or two"),
        ("x.a <- max(2,000)", "line 5, column 12: `2,000` may be one number or two"),
        ("x.a <- 1½", "line 5, column 9"),
    ] {
        let message = ProtocolKind::from_source(&create_source(statement)).unwrap_err().to_string();
        assert!(message.starts_with(expected), "{message}");
    }
}

#[test]
fn version_1_source_keeps_its_meaning() {
    for (stored, meaning) in [
        ("x.a <-- 5, y.a ←−6", "x.a <- -5, y.a <- -6"),
        ("x.a <- min(7, 1,000) # note\u{2028}y.a <- 6", "x.a <- 0"),
        ("if x.a <− 5 then\u{B}x.a <- 1", "if x.a < -5 then x.a <- 1"),
    ] {
        assert_eq!(run_statement(stored, 1), run_statement(meaning, 2), "{stored}");
    }
}

#[test]
fn title_and_comments_keep_their_characters() {
    assert_eq!(normalize_source("protocol „ﬁn² #1“ # ﬁn² “a”"), "protocol \"ﬁn² #1\" # ﬁn² “a”");
    assert_eq!(normalize_source("protocol \"The “best”\""), "protocol \"The “best”\"");
    assert_eq!(normalize_source("protocol ‘Ann’s’"), "protocol \"Ann’s\"");
}

/// Returns the values of the sweep of `link`, after checking that its fields give them again.
fn list_swept_values(link: &str) -> Result<String, String> {
    let link = Link::parse(&format!("protocol=random&graph=ring:5&{link}"));
    let fields = link.view.experiment.clone();
    let scenario = common::unwrap_scenario(link);
    let experiment = Experiment::new(scenario.clone(), &fields).map_err(|error| error.message)?;
    assert_eq!(Experiment::new(scenario, &experiment.to_fields()).unwrap().variations, experiment.variations);
    Ok(experiment.variations[0].values.join(" "))
}

#[test]
fn sweep_never_splits_a_grouped_number_silently() {
    for list in ["1,250, 2,500", "1,250,2,500", "500, 1,500", "1,000,2,000"] {
        assert!(
            list_swept_values(&format!("vary=tmax={list}")).unwrap_err().contains("commas separate"),
            "{list}"
        );
    }
    for (link, expected) in [
        ("vary=tmax=50,100,200,400", "50 100 200 400"),
        ("vary=tmax=8,16, 32", "8 16 32"),
        ("vary=tmax=1, 250, 2, 500", "1 250 2 500"),
        ("vary=tmax=1,250, 2,500&version=1", "1 250 2 500"),
        ("vary=tmax=10²..1.2×10³×3", "100 300 900"),
        ("vary=p=5×10⁻²", "5×10⁻²"),
    ] {
        assert_eq!(list_swept_values(link).as_deref(), Ok(expected));
    }
}

#[test]
fn printed_numbers_are_accepted_in_generators_and_targets() {
    for (typed, expected) in [
        ("ring:1,000", "ring:1000"),
        ("tree:1.2×10³@1,000", "tree:1200@1000"),
        ("gnp:1,000,5×10⁻³", "gnp:1000,0.005"),
        ("grid:4×5", "grid:4x5"),
    ] {
        assert_eq!(typed.parse::<Generator>().unwrap().to_string(), expected);
    }
    assert!((parse_log10_steps("10¹⁷⁹ seconds", "1×10⁶").unwrap() - 185.0).abs() < 1e-9);
    for text in ["1.2×10⁻⁹", "2⁹", "1,5", "0,500", "1.000", "×10⁹", "10ⁿ"] {
        assert!(parse_count(text).is_err(), "{text}");
    }
}

#[test]
fn scenario_names_ignore_letter_case() {
    let written = json!({
        "Protocol": "Random", "GRAPH": {"Nodes": 2, "Edges": [[0, 1]]}, "n": 4, "delta": 6, "Parameters": {"TMax": 9},
        "Start": "Safe", "Events": [{"At": 3, "Kind": "Set", "Agent": 0, "State": {"timerl": 2}}],
    });
    let standard = json!({
        "protocol": "random", "graph": {"nodes": 2, "edges": [[0, 1]]}, "N": 4, "Delta": 6, "parameters": {"tmax": 9},
        "start": "safe", "events": [{"at": 3, "kind": "set", "agent": 0, "state": {"timerL": 2}}],
    });
    assert!(Scenario::is_scenario_file(written.to_string().as_bytes()));
    assert_eq!(parse_json_scenario(&written), parse_json_scenario(&standard));

    let source =
        "parameter Count = 1\nparameter count = 2\nvariable a in 0..1\nleader when a\ninteraction x.a <- 0";
    let own = json!({"protocol": {"source": source}, "graph": "ring:3", "parameters": {"Count": 5}});
    let settings = parse_json_scenario(&own).settings;
    assert_eq!([settings.get_field("Count"), settings.get_field("count")], [Some("5".into()), None]);
}

#[test]
fn scenario_errors_name_comments_and_trailing_commas() {
    for (text, expected) in [
        ("{\"graph\": \"ring:5\",\n}", "line 2: JSON does not allow a trailing comma"),
        (
            "{\"graph\": {\"nodes\": 2, \"edges\": [[0, 1], ]}}",
            "line 1: JSON does not allow a trailing comma",
        ),
        ("{\n// why\n\"graph\": \"ring:5\"}", "line 2: JSON does not allow a comment"),
        ("{\"graph\": \"ring:5\" /* why */}", "line 1: JSON does not allow a comment"),
        ("{\"graph\": \"ring:5\"}\n# why", "line 2: JSON does not allow a comment"),
        ("{“graph”: “ring:5”}", "straight double quotes"),
    ] {
        let message = Scenario::from_json(text.as_bytes(), None).unwrap_err().message;
        assert!(message.contains(expected), "{message}");
    }
}

#[rustfmt::skip]
const SOURCE_FRAGMENTS: &[&str] = &[
    "x.a", " ", "<-", "←", "−", "<", "1", "10", ",", "000", "×10", "²", "⁻", "ⁿ", "e", "+", ".", "(", ")", "min(", "“", "\"",
    "‘", "’", "#", "\u{2028}", "ﬂ", "𝑥", "\u{301}", "\u{338}", "½", "\u{AD}", "＂",
];

proptest! {
    #![proptest_config(create_proptest_config(5000))]

    #[test]
    fn every_printed_number_parses(significand in 1..100u128, exponent in 0..34u32, real in 1e-9..1e12f64, count: u64) {
        let round_count = significand * 10u128.pow(exponent);
        prop_assert_eq!(parse_count(&format_compact(round_count)), Ok(round_count));
        prop_assert_eq!(parse_count(&format_grouped(count.into())), Ok(count.into()));
        for value in [real, 1.0 / real] {
            prop_assert!((parse_real(&format_significant(value, 4)).unwrap() / value - 1.0).abs() < 1e-3);
        }
        prop_assert!((parse_real(&format_rounded(real + 1.0)).unwrap() / (real + 1.0) - 1.0).abs() < 0.05);
    }

    #[test]
    fn typeset_source_is_accepted_or_rejected_within_its_text(fragments in vec(select(SOURCE_FRAGMENTS), 0..10)) {
        let source = create_source(&format!("x.a <- {}", fragments.concat()));
        if let Err(error) = ProtocolKind::from_source(&source) {
            let normalized = normalize_source(&source);
            let line = normalized.split('\n').nth(error.location.line as usize - 1).unwrap();
            prop_assert!(error.location.column as usize <= line.chars().count() + 1, "{}", error);
        }
    }
}
