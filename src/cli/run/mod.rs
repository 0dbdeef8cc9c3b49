//! `tenure run`: runs one scenario, and reports its final state.

mod report;

use std::path::PathBuf;

use indicatif::ProgressBar;

use super::atomic_file::{check_replaceable, replace_file};
use super::error::Error;
use super::input::ScenarioOptions;
use crate::chart::table::write_history_csv;
use crate::language::{Program, Specification};
use crate::limits::MAX_COUNT;
use crate::number_format::{self, format_compact};
use crate::protocol::GraphMetrics;
use crate::scenario::ScenarioError;
use crate::simulation::{Milestone, Observation, Simulation, StopCondition, StopReason, WorkLimit};
use report::{Ending, RunReport, get_phase_name};

/// The work between two updates of the progress message, in steps.
const SLICE_WORK: u64 = 20_000_000;

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    input: ScenarioOptions,
    /// The last step, such as 5000 or 1e9 [default: the link's `at`]
    #[arg(long, value_name = "K", value_parser = number_format::parse_count)]
    steps: Option<u128>,
    /// Stop at the first safe configuration (safe), when a term that was safe ends (lost), or when the predicate with
    /// this name holds [default without --steps: safe]
    #[arg(long, value_name = "NAME")]
    until: Option<String>,
    /// Also print each agent's state, and the value of each plot and predicate
    #[arg(long)]
    states: bool,
    /// Write the run's history to this file as CSV, with a column for each plot
    #[arg(long, value_name = "FILE")]
    history: Option<PathBuf>,
    /// Run every step, also in quiet stretches. The result is the same
    #[arg(long)]
    no_skip: bool,
}

/// Runs the command, and returns its output.
pub(super) fn execute(arguments: &Arguments, as_json: bool) -> Result<String, Error> {
    let (scenario, view) = arguments.input.read_scenario()?;
    let settings = &scenario.settings;
    let last_step = if arguments.until.is_some() { arguments.steps } else { arguments.steps.or(view.at) };
    let milestone = match (&arguments.until, last_step) {
        (None, Some(_)) => None,
        (name, _) => {
            Some(find_milestone(name.as_deref().unwrap_or("safe"), &settings.protocol.definition().program)?)
        }
    };
    let observation = Observation {
        watched_predicates: milestone.map_or(0, Milestone::to_predicate_mask),
        records_plots: arguments.history.is_some(),
    };
    let population = scenario.graph.into_population()?;
    let mut run = settings.create_observed_run(&population, observation)?;
    run.set_skipping(view.skip && !arguments.no_skip);
    // A path that cannot be written is reported before the run, which may be long.
    if let Some(path) = &arguments.history {
        check_replaceable(path).map_err(|cause| Error::for_write(path, cause))?;
    }

    let ending = run_to_end(&mut run, last_step, milestone);
    if let Some(path) = &arguments.history {
        replace_file(path, |output| write_history_csv(&run, output), |_| Ok(()))
            .map_err(|cause| Error::for_write(path, cause))?;
    }
    if let Some(failure) = run.failure() {
        return Err(ScenarioError::from(failure).into());
    }
    let parameters = settings.resolve_parameters(&GraphMetrics::from_graph(&population.graph))?;
    let report = RunReport {
        run: &run,
        ending,
        settings,
        parameters,
        population: &population,
        lists_states: arguments.states,
    };
    if !as_json {
        return Ok(report.to_text());
    }
    eprint!("{}", report.format_event_warning());
    Ok(format!("{}\n", report.to_json()))
}

/// Returns the milestone of `--until name` under `program`.
fn find_milestone(name: &str, program: &Program) -> Result<Milestone, ScenarioError> {
    let predicate_names = program.predicates.iter().map(|predicate| predicate.name.as_str());
    match (name, program.find_predicate(name)) {
        (_, Some(index)) => Ok(Milestone::PredicateHolds(index as u8)),
        ("safe" | "lost", _) if program.specification() == Specification::Absent => Err(ScenarioError::new(
            "this protocol has no leader, `correct when` or `safe when`, so it is never safe; give --steps, or --until with a predicate",
        )),
        ("safe", _) => Ok(Milestone::Safe),
        ("lost", _) => Ok(Milestone::SafeTermEnded),
        _ => {
            let names: Vec<&str> = ["safe", "lost"].into_iter().chain(predicate_names).collect();
            Err(ScenarioError::for_field("--until", format!("`{name}` is not one of {}", names.join(", "))))
        }
    }
}

/// Runs to `milestone` or to `last_step`. Without a last step, the default work limit applies.
fn run_to_end(run: &mut Simulation, last_step: Option<u128>, milestone: Option<Milestone>) -> Ending {
    let goal = StopCondition { step: last_step.unwrap_or(MAX_COUNT), milestone };
    let spinner = ProgressBar::new_spinner();
    let ending = loop {
        let budget = if last_step.is_some() {
            SLICE_WORK
        } else {
            SLICE_WORK.min(WorkLimit::compute_remaining_budget(run))
        };
        if budget == 0 {
            break Ending::Limit;
        }
        match run.advance(goal, budget) {
            Some(StopReason::Milestone(Milestone::Safe)) => break Ending::Safe,
            Some(StopReason::Milestone(Milestone::PredicateHolds(index))) => {
                break Ending::Predicate(index.into());
            }
            Some(StopReason::Milestone(_)) => break Ending::Lost,
            Some(StopReason::Step) if last_step.is_some() => break Ending::Steps,
            Some(StopReason::Step | StopReason::Failed) => break Ending::Limit,
            None => {
                spinner.set_message(format!("step {}, {}", format_compact(run.step()), get_phase_name(run)))
            }
        }
    };
    spinner.finish_and_clear();
    ending
}
