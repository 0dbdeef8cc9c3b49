//! Experiments under limits on memory and file size, and records with a damaged end.

use std::fs;

use tenure::experiment::record::Record;

use crate::command_line::{SWEEP, assert_refused, prepare_path, run_text};

fn count_recorded_trials(bytes: &[u8]) -> usize {
    Record::from_bytes("record", bytes).unwrap().queue.get_progress().finished
}

#[test]
fn damage_to_the_end_of_a_resumed_record_loses_only_the_last_batch() {
    let path = prepare_path("damaged");
    let command = "trials graph=path:3 --output damaged --trials";
    run_text(&format!("{command} 41000"));
    let expected = run_text(&format!("{command} 42000"));
    run_text(&format!("{command} 42000"));
    let intact = fs::read(&path).unwrap();
    let last_line = str::from_utf8(&intact).unwrap().lines().last().unwrap();
    let without_last_batch = 42_000 - last_line.split(' ').count();
    assert!(without_last_batch > 40_000);

    let truncated = &intact[..intact.len() - 20];
    for (bytes, expected_count) in [
        (truncated.to_vec(), without_last_batch),
        ([truncated, &[0; 4096]].concat(), without_last_batch),
        ([truncated, b"\xff\xfe\n{\"point\"\n"].concat(), without_last_batch),
        ([&intact[..], &[0; 4096]].concat(), 42_000),
        ([intact.trim_ascii_end(), &[0; 9]].concat(), 42_000),
    ] {
        assert_eq!(count_recorded_trials(&bytes), expected_count);
        fs::write(&path, bytes).unwrap();
        assert_eq!(run_text(&format!("{command} 42000")), expected);
        assert_eq!(count_recorded_trials(&fs::read(&path).unwrap()), 42_000);
    }
}

#[test]
fn damage_before_a_valid_batch_is_refused_and_left_alone() {
    let path = prepare_path("damaged-middle");
    let command = format!("{SWEEP} --output damaged-middle");
    run_text(&command);
    let damaged = fs::read_to_string(&path).unwrap().replacen("\"outcomes\":\"", "\"outcomes\":\"x", 1);
    fs::write(&path, &damaged).unwrap();
    assert_refused(&command, "damaged in line 2");
    assert_eq!(fs::read_to_string(&path).unwrap(), damaged);
}

#[cfg(target_os = "linux")]
mod under_limits {
    use std::fs;
    use std::os::unix::fs::{PermissionsExt, symlink};
    use std::process::{Command, Output};

    use serde_json::{Value, json};

    use crate::command_line::{prepare_path, run_text};

    /// Runs the command line after `ulimit` with `limit`. A write beyond a limit on file size fails with an error.
    fn run_limited(limit: &str, arguments: &str) -> Output {
        let script = format!("trap '' XFSZ; ulimit {limit} && exec \"$0\" \"$@\"");
        let mut command = Command::new("sh");
        command.args(["-c", &script, env!("CARGO_BIN_EXE_tenure")]).args(arguments.split(' '));
        command.current_dir(env!("CARGO_TARGET_TMPDIR")).output().unwrap()
    }

    fn run_in_memory(kilobytes: u32, arguments: &str) -> String {
        let output = run_limited(&format!("-v {kilobytes}"), arguments);
        assert!(output.status.success(), "{arguments}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    #[test]
    fn text_protocol_runs_on_many_threads_in_1_gb() {
        for arguments in [
            "run protocol=random-text&graph=ring:1000 --steps 1e5",
            "sweep protocol=timer&graph=complete:9 --vary start=random,no-leader --trials 64 --threads 24",
        ] {
            assert_eq!(run_in_memory(1_000_000, arguments), run_text(arguments));
        }
    }

    #[test]
    fn ten_million_trials_run_in_1_gb() {
        let text = run_in_memory(1_000_000, "trials graph=path:3 --trials 1e7 --threads 8");
        assert!(text.contains("from 10,000,000 trials"), "{text}");
    }

    #[test]
    fn sweep_keeps_one_copy_of_the_events() {
        let events: Value = (0..10_000)
            .map(|step| json!({"at": step, "kind": "set", "agent": 0, "state": {"timer": 1}}))
            .collect();
        fs::write(prepare_path("many-events.json"), json!({"graph": "ring:4", "events": events}).to_string())
            .unwrap();
        run_in_memory(
            400_000,
            "sweep many-events.json --vary seed=1..100 --trials 1 --max-steps 9 --threads 2",
        );
    }

    #[test]
    fn failed_write_leaves_the_earlier_file() {
        for (option, name) in [("--svg", "earlier.svg"), ("--output", "earlier.jsonl")] {
            let path = prepare_path(name);
            let arguments = format!("trials graph=path:3 --trials 2000 {option} {name}");
            run_text(&arguments);
            let earlier = fs::read(&path).unwrap();
            let output = run_limited("-f 1", &arguments);
            assert!(
                String::from_utf8_lossy(&output.stderr).contains(&format!("cannot write {name}")),
                "{output:?}"
            );
            assert_eq!(fs::read(&path).unwrap(), earlier);
        }
    }

    #[test]
    fn replaced_file_keeps_its_permissions_and_its_symbolic_link() {
        let target = prepare_path("target.svg");
        let link = prepare_path("link.svg");
        fs::write(&target, "earlier").unwrap();
        fs::set_permissions(&target, fs::Permissions::from_mode(0o640)).unwrap();
        symlink(&target, &link).unwrap();
        run_text("trials graph=path:3 --trials 5 --svg link.svg");
        assert!(fs::symlink_metadata(&link).unwrap().is_symlink());
        assert!(fs::read_to_string(&target).unwrap().starts_with("<svg"));
        assert_eq!(fs::metadata(&target).unwrap().permissions().mode() & 0o777, 0o640);
    }
}
