//! Tests of the commands `tenure trials`, `sweep` and `merge`, through the binary.

use std::fs;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::command_line::{SWEEP, assert_refused, create_command, prepare_path, run_json, run_text};

#[test]
fn trials_report_documented_fields_and_slowest_trial_replays() {
    let result = run_json("trials graph=path:3&tmax=4&start=safe --measure holding --trials 1e4");
    assert_eq!(result["trials"], json!(10000));
    assert_eq!(result["censored"], json!(0));
    assert_eq!(result["never_safe"], json!(0));
    assert!(result["ci95"][0].as_f64() < Some(30.0));
    assert!(Some(30.0) < result["ci95"][1].as_f64());
    let slowest = run_json(&format!(
        "run graph=path:3&tmax=4&start=safe&seed={} --until lost",
        result["slowest"]["seed"]
    ));
    assert_eq!(slowest["last_term"], result["slowest"]["steps"]);

    let infinite_holding = "trials graph=star:4&start=safe --measure holding --trials 3";
    let result = run_json(infinite_holding);
    assert_eq!(result["mean"], Value::Null);
    assert_eq!(result["ci95"], Value::Null);
    assert_eq!(result["censored"], json!(3));
    assert!(run_text(infinite_holding).contains("at least 10³⁶"));
}

#[test]
fn sweep_has_one_row_per_value_and_fits_the_growth_rate() {
    let mut result =
        run_json("sweep graph=path:3&start=safe --measure holding --vary tmax=6..12:2 --trials 1000");
    assert_eq!(result["rows"][1].as_object_mut().unwrap().remove("values"), Some(json!({"tmax": "8"})));
    assert_eq!(
        result["rows"][1],
        run_json("trials graph=path:3&start=safe&tmax=8&measure=holding&trials=1000")
    );
    // The exact mean is 2^(tmax + 1) − 2.
    assert_eq!(result["growth"][0]["law"], "exponential");
    assert!((result["growth"][0]["rate"].as_f64().unwrap() - 2f64.ln()).abs() < 0.02);
}

#[test]
fn every_row_of_the_csv_replays() {
    let text = run_text("sweep graph=regular:8,3 --vary start=random,no-leader --trials 3 --csv --each");
    let rows: Vec<std::collections::HashMap<String, String>> =
        csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect();
    assert_eq!(rows.len(), 6);
    for row in rows {
        assert_eq!(
            run_json(&format!("run {}&seed={}", row["scenario"], row["seed"]))["converged_at"],
            row["steps"]
        );
    }
}

#[test]
fn csv_names_a_custom_protocol_by_its_title() {
    let text = run_text("protocol elimination");
    for (title, expected_cell) in [
        ("Mine, too", "Mine, too"),
        ("=1+1", "'=1+1"),
        ("Größe;=1+1; -2,@a-b", "Größe;'=1+1; '-2,'@a-b"),
        ("", "own"),
        ("timer", "own"),
    ] {
        fs::write(prepare_path("titled"), text.replace("Elimination", title)).unwrap();
        let table = run_text("trials graph=complete:3 --protocol titled --trials 1 --max-steps 99 --csv");
        assert_eq!(table.starts_with('\u{FEFF}'), !title.is_ascii());
        assert_eq!(
            &csv::Reader::from_reader(table.as_bytes()).records().next().unwrap().unwrap()[0],
            expected_cell
        );
    }
}

#[test]
fn results_are_independent_of_threads_and_shards() {
    let write_shards = |count: usize| -> String {
        let write_shard = |index| {
            let name = format!("shard-{index}-of-{count}");
            // Windows PowerShell redirects output with CRLF line endings, and as UTF-16 with a byte order mark.
            let text = run_text(&format!("{SWEEP} --shard {index}/{count}")).replace('\n', "\r\n");
            let utf16: Vec<u8> =
                [0xfeff].into_iter().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect();
            fs::write(prepare_path(&name), if index == 2 { utf16 } else { text.into_bytes() }).unwrap();
            name
        };
        (1..=count).rev().map(write_shard).collect::<Vec<_>>().join(" ")
    };
    let three_shards = write_shards(3);
    let many_shards = write_shards(75);
    for format in ["", " --json", " --csv", " --csv --each"] {
        let expected = run_text(&format!("{SWEEP} --threads 1{format}"));
        for command in
            [format!("{SWEEP} --threads 5"), format!("merge {three_shards}"), format!("merge {many_shards}")]
        {
            assert_eq!(run_text(&format!("{command}{format}")), expected, "{command}{format}");
        }
    }
    assert_refused("merge shard-1-of-3 shard-3-of-3", "of 3 shards, these are missing: 2");
    assert_refused(&format!("merge {three_shards} shard-1-of-3"), "both shard 1/3");
    assert_refused("merge shard-1-of-3 shard-2-of-3 shard-3-of-75", "the number of shards");
    fs::write(
        prepare_path("other-seed"),
        run_text(&format!("{} --shard 3/3", SWEEP.replace("path:3", "path:3&seed=2"))),
    )
    .unwrap();
    assert_refused("merge shard-1-of-3 shard-2-of-3 other-seed", "the seed");
    assert_refused(&format!("{SWEEP} --shard 0/3"), "from 1 to K");
}

#[test]
fn truncated_record_resumes_and_unrelated_file_is_preserved() {
    let path = prepare_path("truncated");
    let expected = run_text(&format!("{SWEEP} --csv --each"));
    assert_eq!(run_text(&format!("{SWEEP} --csv --each --output truncated")), expected);
    let record = fs::read(&path).unwrap();
    fs::write(&path, &record[..record.len() / 2]).unwrap();
    assert_refused("merge truncated", "to finish it");
    assert_eq!(run_text(&format!("{SWEEP} --csv --each --output truncated")), expected);
    assert_eq!(run_text("merge truncated --csv --each"), expected);

    let record = fs::read(&path).unwrap();
    assert_refused(&format!("{} --output truncated", SWEEP.replace("900", "901")), "the step limit");
    assert_eq!(fs::read(&path).unwrap(), record);
    assert_refused("merge truncated --svg truncated", "should end in .svg");
    assert_refused(&format!("{} --output truncated", SWEEP.replace("70", "69")), "the number of trials");
    let longer = format!("{} --json", SWEEP.replace("70", "90"));
    assert_eq!(run_text(&format!("{longer} --output truncated")), run_text(&longer));
    fs::write(&path, "notes").unwrap();
    assert_refused(&format!("{SWEEP} --output truncated"), "not the record of an experiment");
    assert_eq!(fs::read(&path).unwrap(), b"notes");
}

#[test]
fn stored_record_merges() {
    fs::write(prepare_path("stored"), include_str!("../reference/record.jsonl")).unwrap();
    let result = run_json("merge stored");
    assert_eq!(
        result,
        run_json("sweep graph=path:3 --measure holding --vary tmax=2,6 --trials 6 --max-steps 100")
    );
}

#[cfg(unix)]
#[test]
fn sigint_reports_the_completed_trials() {
    let path = prepare_path("interrupted");
    let arguments = "trials graph=path:3&tmax=14&start=safe --measure holding";
    let child = create_command(&format!("{arguments} --trials 1e7 --json --output interrupted"))
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    while fs::read_to_string(&path).unwrap_or_default().lines().count() < 10 {
        std::thread::yield_now();
    }
    assert!(
        Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success()
    );
    let output = child.wait_with_output().unwrap();
    let result: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(output.status.code(), Some(130));
    assert_eq!(result["complete"], json!(false));
    assert_eq!(result["mean"], run_json(&format!("{arguments} --trials {}", result["trials"]))["mean"]);
}

#[test]
fn closed_stdout_exits_without_error() {
    let mut child = create_command("trials graph=path:3 --trials 1e4 --csv")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}

#[test]
fn holding_time_from_unsafe_start_prints_a_warning() {
    let directory = env!("CARGO_TARGET_TMPDIR");
    fs::write(format!("{directory}/unsafe.json"), r#"{"graph": "ring:30", "parameters": {"tmax": 3}}"#)
        .unwrap();
    let run_short_trials = |arguments: &str| {
        let output = create_command(&format!("{arguments} --trials 3 --max-steps 50")).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap())
    };
    for arguments in ["trials unsafe.json", "sweep unsafe.json --vary tmax=3,4"] {
        let [stdout, warning] = run_short_trials(&format!("{arguments} --measure holding"));
        assert!(warning.contains("`all-leaders`") && warning.contains("--start safe"), "{warning}");
        assert!(stdout.contains("Choose the start `safe`"), "{stdout}");
        let [stdout, warning] = run_short_trials(&format!("{arguments} --measure holding --start safe"));
        assert!(warning.is_empty() && !stdout.contains("never safe"), "{stdout}{warning}");
        assert_eq!(run_short_trials(arguments)[1], "");
    }
    assert_eq!(run_short_trials("sweep unsafe.json --measure holding --vary start=safe,random")[1], "");
    assert!(
        run_short_trials("trials graph=complete:5&protocol=ranking --measure holding")[1]
            .contains("only once a trial is safe")
    );
}
