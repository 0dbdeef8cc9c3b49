//! `tenure trials`, `tenure sweep` and `tenure merge`.

mod json_report;
mod output;
mod record_file;
mod text_report;
mod thread_pool;
mod warnings;

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use super::error::Error;
use super::input::ScenarioOptions;
use crate::experiment::record::Record;
use crate::experiment::{Experiment, Fields, Shard};
use crate::scenario::{Direction, Scenario, ScenarioError};
use output::OutputOptions;
use record_file::{RecordFile, read_record};

#[derive(clap::Args)]
pub(super) struct TrialsArguments {
    #[command(flatten)]
    input: ScenarioOptions,
    /// convergence, the first safe step; holding, the steps from there until that term ends; stabilization, the first step
    /// from which no term can end; first:NAME, the first step at which a predicate holds;
    /// final:NAME, a plot or a predicate at --max-steps, or else at convergence [default: convergence]
    #[arg(long)]
    measure: Option<String>,
    /// How many, at each point [default: auto, which is 100 or more, by their cost and skew]
    #[arg(long, value_name = "K")]
    trials: Option<String>,
    /// Each trial's last step [default: 1e9 steps that were not skipped]
    #[arg(long, value_name = "S")]
    max_steps: Option<String>,
    /// Keep the outcomes in this file as they come, and resume from it if it exists
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Run only part I of K, counted from 1, and write its record for `tenure merge`
    #[arg(long, value_name = "I/K", conflicts_with = "svg")]
    shard: Option<Shard>,
    /// The result is the same with any number [default: one for each core]
    #[arg(long, value_name = "T")]
    threads: Option<NonZeroUsize>,
    #[command(flatten)]
    output_options: OutputOptions,
}

#[derive(clap::Args)]
pub(super) struct SweepArguments {
    /// tmax=8..64, tmax=8..64:8, n=8..512x2, p=0.1,0.01, protocol=id,random or graph=ring,grid. The first runs along the plot
    #[arg(long, value_name = "KEY=VALUES", visible_alias = "compare")]
    vary: Vec<String>,
    #[command(flatten)]
    trials: TrialsArguments,
}

#[derive(clap::Args)]
pub(super) struct MergeArguments {
    /// The record of each shard, or of a whole experiment
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    output_options: OutputOptions,
}

/// Runs `tenure trials`, and prints its results to `output`.
pub(super) fn execute_trials(
    arguments: &TrialsArguments,
    as_json: bool,
    output: &mut dyn Write,
) -> Result<(), Error> {
    let (scenario, mut fields) = arguments.read_experiment()?;
    if fields.remove("vary").is_some() {
        eprintln!("The link has a sweep, which `tenure sweep` runs. These are trials of its scenario alone.");
    }
    fields.remove("compare");
    arguments.run_experiment(Experiment::new(scenario, &fields)?, &fields, as_json, output)
}

/// Runs `tenure sweep`, and prints its results to `output`.
pub(super) fn execute_sweep(
    arguments: &SweepArguments,
    as_json: bool,
    output: &mut dyn Write,
) -> Result<(), Error> {
    let (scenario, mut fields) = arguments.trials.read_experiment()?;
    if !arguments.vary.is_empty() {
        fields.insert("vary".to_owned(), arguments.vary.join(";"));
        fields.remove("compare");
    }
    let experiment = Experiment::new(scenario, &fields)?;
    if !experiment.is_sweep() {
        return Err(ScenarioError::new("a sweep needs something to vary, as in --vary tmax=8..64").into());
    }
    arguments.trials.run_experiment(experiment, &fields, as_json, output)
}

/// Runs `tenure merge`, and prints its results to `output`.
pub(super) fn execute_merge(
    arguments: &MergeArguments,
    as_json: bool,
    output: &mut dyn Write,
) -> Result<(), Error> {
    let shards = arguments.files.iter().map(|path| read_record(path)).collect::<Result<_, _>>()?;
    let record = Record::merge(shards)?;
    let metadata = thread_pool::compute_metadata(&record.experiment)?;
    arguments.output_options.validate(as_json, &record.experiment)?;
    arguments.output_options.write_results(&record, &metadata, as_json, output)
}

impl TrialsArguments {
    /// Reads the scenario and the experiment's fields. Options override the keys of a link.
    fn read_experiment(&self) -> Result<(Scenario, Fields), Error> {
        let (scenario, view) = self.input.read_untransformed()?;
        if scenario.settings.has_demonstration() {
            eprintln!("The scenario's forced failure is a demonstration, so the trials run without it.");
        }
        let transform = self.input.graph_options.to_transform();
        let has_direction = transform.direction != Direction::Unchanged;
        let options = [
            ("measure", self.measure.as_deref()),
            ("trials", self.trials.as_deref()),
            ("max-steps", self.max_steps.as_deref()),
            ("axes", self.output_options.axes.as_deref()),
            ("direction", has_direction.then_some(transform.direction.into())),
            ("component", transform.keeps_largest_component.then_some("largest")),
        ];
        let mut fields = view.experiment;
        fields.extend(options.into_iter().filter_map(|(key, text)| Some((key.to_owned(), text?.to_owned()))));
        Ok((scenario, fields))
    }

    /// Runs the trials of `experiment`, and prints its results or its shard's record. `fields` may name the axes.
    fn run_experiment(
        &self,
        experiment: Experiment,
        fields: &Fields,
        as_json: bool,
        output: &mut dyn Write,
    ) -> Result<(), Error> {
        let mut output_options = self.output_options.clone();
        output_options.axes = fields.get("axes").cloned();
        output_options.validate(as_json, &experiment)?;
        for warning in warnings::list_omission_warnings(&experiment) {
            eprintln!("{warning}");
        }

        let pool = thread_pool::create_pool(self.threads)?;
        let metadata = pool.install(|| thread_pool::compute_metadata(&experiment))?;
        let mut record = Record::new("this command", experiment, self.shard.unwrap_or(Shard::WHOLE));
        let file = self.output.as_deref().map(|path| RecordFile::open(path, &mut record)).transpose()?;
        if !record.queue.is_complete()
            && let Some(warning) = warnings::find_start_warning(&record.experiment)
        {
            eprintln!("{warning}");
        }
        pool.install(|| thread_pool::run_trials(&mut record, file))?;

        match (self.shard, &self.output) {
            (None, _) => output_options.write_results(&record, &metadata, as_json, output)?,
            (Some(_), None) => record.write_to(output).map_err(Error::Output)?,
            (Some(_), Some(_)) => {}
        }
        if record.queue.is_complete() {
            Ok(())
        } else {
            Err(Error::Interrupted { has_record: self.output.is_some() })
        }
    }
}
