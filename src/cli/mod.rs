//! The command line: parses the arguments, runs a subcommand, and turns its error into an exit status.

mod address_space;
mod atomic_file;
mod check;
mod error;
mod estimate;
mod experiment;
mod graph;
mod input;
mod link;
mod protocol;
mod run;
mod text;
mod wasm;
mod worst;

pub use wasm::register_wasm_runtime;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use error::Error;

const EXAMPLES: &str = "Examples:
  tenure run 'protocol=random&graph=ring:1000'
  tenure run 'graph=grid:4x5&tmax=20&start=safe' --until lost --json
  tenure run 'protocol=id' --graph network.graphml --largest-component
  tenure trials 'graph=path:3&tmax=4&start=safe' --measure holding --trials 1e6
  tenure sweep 'graph=ring:8' --vary n=8..256x2 --vary graph=ring,grid --svg growth.svg
  tenure estimate 'graph=ring:12'
  tenure worst 'protocol=random&graph=grid:6x6'
  tenure check 'graph=ring:4&tmax=8'
  tenure graph network.csv
  tenure link scenario.json --at 5000";

/// Loosely-stabilizing leader election in population protocols on arbitrary graphs
#[derive(Parser)]
#[command(name = "tenure", version, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Print one JSON object
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Run a scenario, and report its final state
    Run(run::Arguments),
    /// Measure convergence or holding time over many seeds
    Trials(experiment::TrialsArguments),
    /// Run trials for each value of a parameter, size, start, protocol or graph
    Sweep(experiment::SweepArguments),
    /// Join the shards of trials or of a sweep
    Merge(experiment::MergeArguments),
    /// Estimate a holding time that is too long to simulate
    Estimate(estimate::Arguments),
    /// Search for the slowest start of a population that is too large to check
    Worst(worst::Arguments),
    /// Compute exact times from every configuration of a small population, or find one that never converges
    Check(check::Arguments),
    /// Measure, lay out or convert a graph
    Graph(graph::Arguments),
    /// List the shipped protocols, print the text of one, or check a file of your own
    Protocol(protocol::Arguments),
    /// Make the link that opens a scenario in the page
    Link(link::Arguments),
    /// Print the completions for a shell
    Completions { shell: clap_complete::Shell },
}

/// Runs the command that the process's arguments give, and returns its exit status.
pub fn main() -> ExitCode {
    let Arguments { command, json } = Arguments::parse();
    if address_space::is_limited() {
        address_space::limit_malloc_arenas();
    }
    register_wasm_runtime();
    match execute_command(command, json, &mut io::stdout()) {
        Ok(()) => ExitCode::SUCCESS,
        // The reader of the output has exited, as `head` does.
        Err(error) if error.is_broken_pipe() => ExitCode::SUCCESS,
        Err(error) => {
            writeln!(io::stderr(), "error: {error}").ok();
            error.exit_status().into()
        }
    }
}

fn execute_command(command: Command, as_json: bool, output: &mut dyn Write) -> Result<(), Error> {
    let bytes = match command {
        Command::Trials(arguments) => return experiment::execute_trials(&arguments, as_json, output),
        Command::Sweep(arguments) => return experiment::execute_sweep(&arguments, as_json, output),
        Command::Merge(arguments) => return experiment::execute_merge(&arguments, as_json, output),
        Command::Run(arguments) => run::execute(&arguments, as_json)?.into_bytes(),
        Command::Estimate(arguments) => estimate::report(&arguments, as_json)?.into_bytes(),
        Command::Worst(arguments) => worst::execute(&arguments, as_json)?.into_bytes(),
        Command::Check(arguments) => check::execute(&arguments, as_json)?.into_bytes(),
        Command::Graph(arguments) => graph::execute(&arguments, as_json)?.into_bytes(),
        Command::Protocol(arguments) => protocol::execute(&arguments, as_json)?.into_bytes(),
        Command::Link(arguments) => link::execute(&arguments, as_json)?.into_bytes(),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "tenure", &mut script);
            script
        }
    };
    output.write_all(&bytes).map_err(Error::Output)
}
