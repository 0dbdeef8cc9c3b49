//! Events are named with a result, and a demonstration is not measured.

use std::fs;

use serde_json::json;
use tenure::scenario::{Link, View};
use tenure::simulation::{Event, EventKind};

use crate::command_line::{create_command, prepare_path, run_json, run_text};
use crate::common::parse_link_scenario;

fn write_crash_scenario(name: &str, step: u32) {
    let scenario = json!({"graph": "ring:6", "events": [{"at": step, "kind": "crash", "agent": 3}]});
    fs::write(prepare_path(name), scenario.to_string()).unwrap();
}

#[test]
fn unreached_event_is_reported_in_every_format() {
    write_crash_scenario("late-crash.json", 5000);
    let warning = "Never reached, since every trial had ended before: a crash of agent 3 at step 5,000.";
    for command in ["trials late-crash.json --trials 9", "sweep late-crash.json --trials 9 --vary tmax=50,60"]
    {
        assert!(run_text(command).contains(warning), "{command}");
        let csv_output = create_command(&format!("{command} --csv")).output().unwrap();
        assert!(String::from_utf8_lossy(&csv_output.stderr).contains(warning), "{command}");
        assert_eq!(run_json(command)["events"], json!([{"at": "5000", "kind": "crash", "agent": 3}]));
    }
    let result = run_json("trials late-crash.json --trials 9");
    assert_eq!((&result["unreached_events"], &result["ended_before_last_event"]), (&json!(1), &json!(9)));
}

#[test]
fn trials_that_end_before_an_event_are_counted() {
    let table = run_text("trials graph=ring:6 --trials 50 --csv");
    let rows = csv::Reader::from_reader(table.as_bytes())
        .into_deserialize::<std::collections::HashMap<String, String>>();
    let expected_count =
        rows.filter(|row| row.as_ref().unwrap()["steps"].parse::<u32>().unwrap() < 15).count();
    assert!((1..50).contains(&expected_count));

    write_crash_scenario("middle-crash.json", 15);
    let result = run_json("trials middle-crash.json --trials 50");
    assert_eq!(
        (&result["unreached_events"], &result["ended_before_last_event"]),
        (&json!(0), &json!(expected_count))
    );
    assert!(
        run_text("trials middle-crash.json --trials 50")
            .contains(&format!("{expected_count} of 50 trials ended before"))
    );

    write_crash_scenario("early-crash.json", 0);
    let text = run_text("trials early-crash.json --trials 50");
    assert!(text.ends_with("The scenario has 1 event: a crash of agent 3 at step 0.\n"), "{text}");
}

#[test]
fn demonstration_replays_in_a_run_and_is_left_out_of_trials() {
    let fragment = "graph=path:3&tmax=10&start=random";
    let mut scenario = parse_link_scenario(fragment);
    let forced = Event { step: 0, kind: EventKind::Interact { arc: [1, 2], count: 10 } };
    scenario.settings = scenario.settings.with_demonstration(vec![forced]);
    let link = Link::format_fragment(&scenario, &View::default());
    assert_eq!(run_json(&format!("run {link} --until lost"))["step"], "10");
    for options in ["--trials 30", "--trials 30 --measure holding --start safe"] {
        assert_eq!(
            run_json(&format!("trials {link} {options}")),
            run_json(&format!("trials {fragment} {options}"))
        );
    }
}
