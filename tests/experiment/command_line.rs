//! Runs the command line in the tests' temporary directory. `arguments` are separated by single spaces.

use std::fs;
use std::process::{Command, Output};

use serde_json::Value;

/// A small sweep with finished, censored and never safe trials.
pub const SWEEP: &str = "sweep graph=path:3 --measure holding --vary tmax=4..9 --vary protocol=id,random --trials 70 --max-steps 900";

pub fn create_command(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tenure"));
    command.args(arguments.split(' ')).current_dir(env!("CARGO_TARGET_TMPDIR"));
    command
}

/// Returns the standard output of a command that must succeed.
pub fn run_text(arguments: &str) -> String {
    let Output { status, stdout, stderr } = create_command(arguments).output().unwrap();
    assert!(status.success(), "{arguments}: {}", String::from_utf8_lossy(&stderr));
    String::from_utf8(stdout).unwrap()
}

/// Returns the output of a command that must succeed, with `--json`.
pub fn run_json(arguments: &str) -> Value {
    serde_json::from_str(&run_text(&format!("{arguments} --json"))).unwrap()
}

/// Asserts that a command exits with status 2, and that its error contains `cause`.
pub fn assert_refused(arguments: &str, cause: &str) {
    let output = create_command(arguments).output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(2) && message.contains(cause), "{arguments}: {message}");
}

/// Removes the file `name` from the temporary directory, and returns its path.
pub fn prepare_path(name: &str) -> String {
    let path = format!("{}/{name}", env!("CARGO_TARGET_TMPDIR"));
    fs::remove_file(&path).ok();
    path
}
