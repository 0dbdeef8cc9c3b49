//! `tenure check`: states the size of an exact check, runs it with a progress bar, and prints its report.

mod json;
mod text;

use indicatif::{ProgressBar, ProgressStyle};

use super::error::{Error, INTERRUPTED_STATUS};
use super::input::ScenarioOptions;
use super::text::sanitize_text;
use crate::checker::{
    CheckError, CheckLimits, CheckOptions, GraphRange, Reduction, export_prism, plan_check, plan_graphs,
    run_check,
};
use crate::scenario::Direction;
use text::format_fragment;

const LIMITS: CheckLimits = CheckLimits::COMMAND_LINE;
/// The length of the progress bar, in its own units.
const PROGRESS_LENGTH: u64 = 1000;

#[derive(clap::Args)]
#[command(mut_arg("scenario", |argument| argument.required_unless_present("graphs")))]
pub(super) struct Arguments {
    #[command(flatten)]
    scenario: ScenarioOptions,
    /// Check only what the scenario's start can reach, and also give that start's own times
    #[arg(long)]
    from_start: bool,
    /// Check convergence on every connected graph of 2 to K agents, or with --directed on every directed one
    #[arg(long, value_name = "K", conflicts_with_all = ["graph", "prism"])]
    graphs: Option<u32>,
    /// Print the model in the PRISM language, in place of checking it
    #[arg(long)]
    prism: bool,
    /// The number of false identifiers below the smallest true one
    #[arg(long, value_name = "K", default_value_t = CheckOptions::default().false_id_count)]
    false_ids: u32,
}

impl Arguments {
    fn to_options(&self) -> CheckOptions {
        CheckOptions { from_start: self.from_start, false_id_count: self.false_ids }
    }

    fn is_directed(&self) -> bool {
        self.scenario.graph_options.to_transform().direction == Direction::Directed
    }

    /// Returns the command that checks the instance `reduction` with these options.
    fn format_reduced_command(&self, reduction: &Reduction) -> String {
        let mut command = format!("tenure check '{}'", format_fragment(&reduction.scenario));
        if self.graphs.is_some() {
            command += &format!(" --graphs {}", reduction.scenario.graph.node_count());
            if self.is_directed() {
                command += " --directed";
            }
        }
        if self.from_start {
            command += " --from-start";
        }
        if self.false_ids != CheckOptions::default().false_id_count {
            command += &format!(" --false-ids {}", self.false_ids);
        }
        command
    }

    /// Adds to `error` the command or the link that goes with it.
    fn convert_error(&self, error: CheckError) -> Error {
        let message = sanitize_text(&error.to_string());
        Error::Check(match error {
            CheckError::Invalid(error) => return error.into(),
            CheckError::Runtime(failure) => {
                format!(
                    "{message}\nThis link starts with that interaction:\n  #{}",
                    format_fragment(&failure.scenario)
                )
            }
            CheckError::TooLarge(refusal) => match &refusal.reduction {
                Some(reduction) => {
                    format!(
                        "{message}\n{}\n  {}",
                        reduction.describe(),
                        self.format_reduced_command(reduction)
                    )
                }
                None => format!(
                    "{message}\nNo smaller graph or parameters fit either: narrow the variables' ranges."
                ),
            },
        })
    }
}

/// Runs the command, and returns its output.
pub(super) fn execute(arguments: &Arguments, as_json: bool) -> Result<String, Error> {
    if let Some(max_node_count) = arguments.graphs {
        let range = GraphRange { max_node_count, is_directed: arguments.is_directed() };
        return execute_graphs(arguments, range, as_json);
    }
    let (scenario, _) = arguments.scenario.read_scenario_for_link()?;
    if !scenario.settings.events.is_empty() {
        eprintln!("A check ignores the scenario's events.");
    }
    let options = arguments.to_options();
    if arguments.prism {
        let model = export_prism(&scenario, options)?;
        return Ok(if as_json { format!("{}\n", serde_json::json!({ "model": model })) } else { model });
    }

    let size = plan_check(&scenario, options, LIMITS).map_err(|error| arguments.convert_error(error))?;
    let bar = start_progress_bar(&size.describe());
    let result = run_check(&scenario, options, LIMITS, &mut |progress| {
        bar.set_message(progress.describe());
        set_fraction(&bar, progress.fraction.unwrap_or(0.0));
    });
    bar.finish_and_clear();
    let report = result.map_err(|error| arguments.convert_error(error))?;
    Ok(if as_json { json::format_report(&report) } else { text::format_report(&report) })
}

fn execute_graphs(arguments: &Arguments, range: GraphRange, as_json: bool) -> Result<String, Error> {
    let settings = arguments.scenario.read_settings()?;
    let plan = plan_graphs(&settings, range, arguments.to_options(), LIMITS)
        .map_err(|error| arguments.convert_error(error))?;
    let bar = start_progress_bar(&plan.describe());
    let result = plan.run(&mut |fraction| set_fraction(&bar, fraction));
    bar.finish_and_clear();
    let report = result.map_err(|error| arguments.convert_error(error))?;
    Ok(if as_json { json::format_graphs_report(&report) } else { text::format_graphs_report(&report) })
}

/// Prints `size` to standard error, and returns a bar that Ctrl-C clears before the process exits.
fn start_progress_bar(size: &str) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:30} {percent:>3}% {elapsed} {msg}")
        .expect("the template is valid");
    let bar = ProgressBar::new(PROGRESS_LENGTH).with_style(style);
    let handler_bar = bar.clone();
    let handle_interrupt = move || {
        handler_bar.finish_and_clear();
        eprintln!("error: interrupted, so there is no result");
        std::process::exit(INTERRUPTED_STATUS.into());
    };
    ctrlc::set_handler(handle_interrupt).expect("no other handler is set");
    eprintln!("{size}");
    bar
}

fn set_fraction(bar: &ProgressBar, fraction: f64) {
    bar.set_position((fraction * PROGRESS_LENGTH as f64) as u64);
}
