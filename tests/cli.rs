//! Tests of the `tenure` binary: the `run`, `graph`, `link` and `protocol` commands and their errors.
#![cfg(not(target_arch = "wasm32"))]

mod common;

use std::io::Write;
use std::process::{Command, Output, Stdio};

use serde_json::{Value, json};
use tenure::protocol::ProtocolKind;

/// Runs the binary with `arguments` and with `input` on stdin.
fn run_binary(arguments: &[&str], input: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tenure"));
    let mut child = command
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    child.wait_with_output().unwrap()
}

/// Runs the binary, asserts success and returns stdout.
fn run_text(arguments: &[&str], input: &str) -> String {
    let output = run_binary(arguments, input);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Runs the binary with `--json` appended, asserts success and parses stdout.
fn run_json(arguments: &[&str], input: &str) -> Value {
    serde_json::from_str(&run_text(&[arguments, &["--json"]].concat(), input)).unwrap()
}

/// Writes `content` to the file `name` in Cargo's temporary directory and returns its path.
fn write_temporary_file(name: &str, content: &str) -> String {
    let path = format!("{}/{name}", env!("CARGO_TARGET_TMPDIR"));
    std::fs::write(&path, content).unwrap();
    path
}

#[test]
fn run_stops_at_safety_by_default() {
    let report = run_json(&["run", "graph=ring:12"], "");
    assert_eq!(report["stopped"], json!("safe"));
    assert_eq!(report["phase"], json!("safe"));
    assert_eq!(report["leaders"], json!([0]));
    assert_eq!(report["last_term"], Value::Null);
    assert_eq!(report["converged_at"], report["step"]);
    assert_eq!(report["parameters"], json!({"N": "12", "Delta": "4", "tmax": "384"}));
}

#[test]
fn file_stdin_link_and_fragment_give_the_same_run() {
    let text = r#"{"version": 1, "protocol": "random", "graph": "grid:3x3", "parameters": {"tmax": "20"}, "seed": 5}"#;
    let fragment = "protocol=random&graph=grid:3x3&tmax=20&seed=5";
    let expected = run_json(&["run", "-", "--steps", "1e5"], text);
    assert_eq!(expected["step"], json!("100000"));
    assert_eq!(expected["stopped"], json!("steps"));
    assert_eq!(
        run_json(&["run", &write_temporary_file("scenario.json", text), "--steps", "100000"], ""),
        expected
    );
    assert_eq!(run_json(&["run", fragment, "--steps", "1e5"], ""), expected);
    assert_eq!(run_json(&["run", &format!("https://example.org/t/#{fragment}&at=1e5")], ""), expected);
}

#[test]
fn until_lost_reports_the_term_that_ended() {
    let report = run_json(&["run", "graph=path:3&tmax=4&start=safe", "--until", "lost"], "");
    assert_eq!(report["stopped"], json!("lost"));
    assert_eq!(report["holding"], json!("0"));
    assert_eq!(report["last_term"], report["step"]);
}

#[test]
fn skipping_is_on_by_default_and_changes_no_result() {
    let long_run = run_json(&["run", "graph=ring:100&start=safe", "--steps", "1e30"], "");
    assert_eq!(long_run["holding"], 10u128.pow(30).to_string());
    let fragment = "protocol=random&graph=ring:9";
    let with_skipping = run_json(&["run", fragment, "--steps", "1e7"], "");
    let without_skipping = run_json(&["run", fragment, "--steps", "1e7", "--no-skip"], "");
    assert_eq!(with_skipping["digest"], without_skipping["digest"]);
    assert_eq!(without_skipping["skipped"], json!("0"));
    assert_ne!(with_skipping["skipped"], "0");
}

#[test]
fn run_stops_at_the_work_limit_and_reports_it() {
    let report = run_json(&["run", "graph=star:4&start=safe", "--until", "lost", "--no-skip"], "");
    assert_eq!(report["stopped"], json!("limit"));
    assert_eq!(report["step"], json!("1000000000"));
}

#[test]
fn graph_reports_the_metrics_of_a_generator() {
    let report = run_json(&["graph", "grid:4x5", "--layout"], "");
    let fields = ["nodes", "edges", "arcs", "components", "largest_component", "delta", "diameter"];
    assert_eq!(fields.map(|field| report[field].as_u64().unwrap()), [20, 31, 62, 1, 20, 8, 7]);
    assert_eq!(report["directed"], json!(false));
    assert_eq!(report["positions"].as_array().unwrap().len(), 20);
}

#[test]
fn disconnected_file_loads_and_offers_its_largest_component() {
    let path = write_temporary_file("two-parts.txt", "x y\na b\nb c\nc c\nb a\n");
    let full_graph = run_json(&["graph", &path], "");
    assert_eq!(full_graph["components"], json!(2));
    assert_eq!(full_graph["diameter"], Value::Null);
    let stderr = String::from_utf8(run_binary(&["graph", &path], "").stderr).unwrap();
    assert!(stderr.contains("1 self-loop and 1 repeated edge"), "{stderr}");
    for command in ["run", "trials", "estimate", "link"] {
        let output = run_binary(&[command, "protocol=id", "--graph", &path], "");
        assert!(String::from_utf8_lossy(&output.stderr).contains("--largest-component"), "{command}");
    }
    let component_run = run_json(&["run", "protocol=id", "--graph", &path, "--largest-component"], "");
    assert_eq!(component_run["parameters"]["N"], "3");
    assert_eq!(run_json(&["graph", &path, "--directed"], "")["arcs"], 4);
}

#[test]
fn labels_are_printed_verbatim_except_control_characters() {
    for arguments in [["run", "--graph", "-"], ["graph", "-", "--layout"]] {
        let stdout = String::from_utf8(run_binary(&arguments, "O'Brien\u{7}s b").stdout).unwrap();
        assert!(stdout.contains("0 (O'Brien s)"), "{stdout}");
    }
}

#[test]
fn exported_graph_round_trips_through_stdin() {
    let exported = run_binary(&["graph", "directed-ring:5", "--export", "edges"], "").stdout;
    let report = run_json(&["graph", "-"], &String::from_utf8(exported).unwrap());
    assert_eq!(report["directed"], json!(true));
    assert_eq!(report["arcs"], json!(5));
}

#[test]
fn bad_input_exits_with_2_and_names_the_cause() {
    for (arguments, cause) in [
        (&["run", "graph=ring:12&tmax=0"][..], "tmax must be at least 1"),
        (&["run", "graph=ring:12&tmxa=3"], "tmxa"),
        (&["run", "tmax=3"], "--graph"),
        (&["run", "missing.json"], "missing.json"),
        (&["run", "graph=ring:12", "--steps", "1e40"], "10^36"),
        (&["run", "protocol=random&graph=ring:5&start=false-id"], "false-id"),
        (&["graph", "missing.csv"], "no file `missing.csv`"),
        (&["graph", "ring:1e12"], "1,000,000"),
        (&["graph", "complete:5000", "--export", "dot"], "error: the graph has"),
        (&["graph", "ring:x"], "error: `ring:x` is not understood"),
        (&["graph", "ring"], "no file `ring`"),
        (&["graph", "c:missing.csv"], "no file `c:missing.csv`"),
        (&["run", "graph=ring:12", "--start", "saef"], "`saef` is not one of"),
    ] {
        let output = run_binary(arguments, "");
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(2), "{arguments:?}");
        assert_eq!(output.stdout.len(), 0, "{arguments:?}");
        assert!(message.contains(cause), "{arguments:?}: {message}");
    }
}

#[test]
fn link_gives_the_same_run_as_its_scenario() {
    let scenario = r#"{"graph": {"nodes": 3, "edges": [[0, 1], [1, 2]]}, "events": [{"at": 40, "kind": "crash", "agent": 0}]}"#;
    let link = run_json(&["link", "-", "--at", "9000"], scenario);
    let from_link = run_json(&["run", link["fragment"].as_str().unwrap()], "");
    let from_scenario = run_json(&["run", "-", "--steps", "9000"], scenario);
    assert_eq!(from_link, from_scenario);
    assert_eq!(from_link["leaders"], json!([1]));
    assert!(from_link["recovered_in"].is_string());
    let plain_link =
        run_binary(&["link", "tmax=40&graph=ring:5", "--page", "https://example.org/"], "").stdout;
    assert_eq!(
        plain_link,
        b"https://example.org/#protocol=id&graph=ring:5&tmax=40&start=all-leaders&seed=1\n"
    );
    let truncated = run_binary(&["run", &link["fragment"].as_str().unwrap()[..60]], "");
    assert_eq!(truncated.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&truncated.stderr).contains("cut off"));
}

#[test]
fn protocol_is_printed_checked_and_run_from_a_file() {
    let stdout = String::from_utf8(run_binary(&["protocol", "timer"], "").stdout).unwrap();
    let path = write_temporary_file(
        "mine.protocol",
        &format!("\u{feff}{}", stdout.replace("Timer", "Mine").replace('\n', "\r\n")),
    );
    assert_eq!(run_json(&["protocol", &path], "")["parameters"], json!(["N", "Delta", "s"]));
    let library_run = run_json(&["run", "protocol=timer&graph=complete:9&s=7", "--steps", "5000"], "");
    assert_eq!(library_run["parameters"], json!({"N": "9", "Delta": "16", "s": "7"}));
    assert_eq!(
        run_json(&["run", "graph=complete:9&s=7", "--steps", "5000", "--protocol", &path], ""),
        library_run
    );
    let scenario = json!({"protocol": {"source": stdout}, "graph": "complete:9", "parameters": {"s": 7}});
    assert_eq!(run_json(&["run", "-", "--steps", "5000"], &scenario.to_string()), library_run);
    assert_eq!(
        run_json(&["protocol"], "")["protocols"].as_array().unwrap().len(),
        ProtocolKind::list_named().count()
    );

    let invalid_sources = [
        (
            stdout.replace("y.leader <- 0", "y.leader = 0"),
            "found `=`\n      if x.leader = 1 then y.leader = 0\n                                    ^",
        ),
        (
            stdout.replace("y.timer) - 1", "y.timer) / x.leader"),
            "line 25, column 49: division by zero, when x = agent",
        ),
    ];
    for (text, expected_message) in invalid_sources {
        let output = run_binary(&["run", "graph=complete:9", "--protocol", "-"], &text);
        assert_eq!(output.status.code(), Some(2));
        assert!(String::from_utf8_lossy(&output.stderr).contains(expected_message), "{output:?}");
    }
}

/// Returns the scenario that `tenure link` makes of `input` with `options`.
fn transform_scenario(input: &Value, options: &[&str]) -> Value {
    let link = run_json(&[&["link", "-"], options].concat(), &input.to_string());
    serde_json::from_str(&common::parse_link_scenario(link["fragment"].as_str().unwrap()).to_json()).unwrap()
}

#[test]
fn directed_keeps_the_order_in_which_edges_are_written() {
    let list_arcs =
        |graph: Value| transform_scenario(&json!({"graph": graph}), &["--directed"])["graph"]["edges"].take();
    let explicit_graph = json!({"nodes": 4, "edges": [[3, 0], [3, 1], [3, 2], [2, 1]]});
    assert_eq!(list_arcs(explicit_graph), json!([[2, 1], [3, 0], [3, 1], [3, 2]]));
    assert_eq!(list_arcs(json!("ring:5")), json!([[0, 1], [1, 2], [2, 3], [3, 4], [4, 0]]));
    assert_eq!(list_arcs(json!("torus:1x3")), json!([[0, 1], [1, 2], [2, 0]]));
    assert_eq!(run_json(&["graph", "torus:3x4", "--directed"], "")["delta"], 4);
    assert_eq!(run_json(&["graph", "directed-ring:5", "--undirected"], "")["arcs"], 10);
}

#[test]
fn largest_component_renumbers_events_and_states_and_keeps_names() {
    let input = json!({
        "graph": {"nodes": 6, "edges": [[0, 1], [2, 3], [3, 4], [4, 5]]},
        "start": (0..6).map(|agent| json!({"lid": agent, "timer": agent})).collect::<Value>(),
        "events": [
            {"at": 1, "kind": "crash", "agent": 2},
            {"at": 2, "kind": "crash", "agent": 1},
            {"at": 3, "kind": "scramble", "agents": [0, 5]},
            {"at": 4, "kind": "interact", "arc": [5, 4]},
            {"at": 5, "kind": "interact", "arc": [0, 1]},
        ],
    });
    let scenario = transform_scenario(&input, &["--largest-component"]);
    assert_eq!(scenario["graph"]["ids"], json!([2, 3, 4, 5]));
    assert_eq!(scenario["graph"]["labels"], json!(["2", "3", "4", "5"]));
    assert_eq!(scenario["start"][0], json!({"lid": 2, "timer": 2}));
    let expected_events = json!([
        {"at": "1", "kind": "crash", "agent": 0},
        {"at": "3", "kind": "scramble", "agents": [3]},
        {"at": "4", "kind": "interact", "arc": [3, 2], "count": 1},
    ]);
    assert_eq!(scenario["events"], expected_events);
    let output = run_binary(&["run", "-", "--largest-component"], &input.to_string());
    assert!(String::from_utf8_lossy(&output.stderr).contains("Dropped 2 events"));
    assert_eq!(
        run_json(&["graph", "-", "--largest-component"], "0 1\n2 3\n3 4\n")["labels"],
        json!(["2", "3", "4"])
    );
}

#[test]
fn disconnected_gnp_offers_joined_gnp_and_its_largest_component() {
    let fragment = "graph=gnp:40,0.03@5";
    for command in ["run", "trials", "estimate", "link"] {
        let output = run_binary(&[command, fragment], "");
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(2));
        assert!(
            message.contains("joined-gnp:40,0.03@5") && message.contains("--largest-component"),
            "{message}"
        );
    }
    let trials = run_json(&["trials", fragment, "--largest-component", "--trials", "2"], "");
    assert_eq!(trials["nodes"], run_json(&["graph", "gnp:40,0.03@5"], "")["largest_component"]);
}

#[test]
fn run_lists_unreached_events() {
    let scenario = r#"{"graph": "ring:6", "events": [{"at": 0, "kind": "leader", "agent": 1}, {"at": 5000, "kind": "crash", "agent": 0}]}"#;
    let text = run_text(&["run", "-"], scenario);
    assert!(text.contains("Never reached") && text.contains(": a crash of agent 0 at step 5,000."), "{text}");
    assert_eq!(
        run_json(&["run", "-"], scenario)["unreached_events"],
        json!([{"at": "5000", "kind": "crash", "agent": 0}])
    );
    assert!(!run_text(&["run", "-", "--steps", "5000"], scenario).contains("Never reached"));
}

#[test]
fn run_distinguishes_a_leader_from_a_count_of_leaders() {
    for (fragment, expected) in [
        ("graph=ring:64&start=safe", "agent 0"),
        ("graph=ring:3", "agents 0, 1, 2"),
        ("graph=ring:64", "64 of 64 agents"),
        ("graph=ring:3&start=no-leader", "none"),
    ] {
        let text = run_text(&["run", fragment, "--steps", "0"], "");
        assert_eq!(text.lines().find_map(|line| line.strip_prefix("leaders")).unwrap().trim(), expected);
    }
}

#[test]
fn ambiguous_file_exits_with_2_and_each_listed_flag_selects_its_reading() {
    let text = "Mentor,Mentee\nAnn,Bob\nBob,Cy\n";
    let output = run_binary(&["graph", "-"], text);
    assert_eq!(output.status.code(), Some(2));
    let message = String::from_utf8(output.stderr).unwrap();
    let flag_lines = message.lines().filter(|line| line.starts_with("  --"));
    let node_counts: Vec<Value> = flag_lines
        .map(|line| {
            run_json(&[vec!["graph", "-"], line.split_whitespace().collect()].concat(), text)["nodes"].take()
        })
        .collect();
    assert_eq!(node_counts, [3, 5], "{message}");
    assert_eq!(
        run_json(&["run", "--graph", "-", "--columns", "Mentor,Mentee"], text)["parameters"]["N"],
        "3"
    );
    assert_eq!(run_binary(&["run", "graph=ring:5", "--format", "matrix"], "").status.code(), Some(2));
}

#[test]
fn graph_reports_weights_and_contacts() {
    let weighted = run_json(&["graph", "-"], "a b 2\nb c 1");
    assert_eq!((&weighted["weighted"], weighted.get("contacts")), (&json!(true), None));
    let trace = "t i j\n0 1 2\n20 2 3\n20 8 9\n40 1 2";
    assert_eq!(run_json(&["graph", "-"], trace)["contacts"], 4);
    assert_eq!(run_json(&["graph", "-"], trace)["weighted"], false);
    assert_eq!(run_json(&["graph", "-", "--largest-component"], trace)["contacts"], 3);
}
