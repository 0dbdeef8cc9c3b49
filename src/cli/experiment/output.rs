//! The options that choose the format of an experiment's results, and writing them in that format.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::{json_report, text_report};
use crate::chart::experiment::{Axes, FIGURE_SIZE, plot_histogram, plot_sweep};
use crate::cli::atomic_file::{check_replaceable, replace_file};
use crate::cli::error::Error;
use crate::experiment::record::Record;
use crate::experiment::{
    Experiment, ExperimentResults, PointMetadata, PointStatistics, collect_sample, csv_export,
};
use crate::render::LIGHT;
use crate::scenario::ScenarioError;

#[derive(Clone, clap::Args)]
pub(super) struct OutputOptions {
    /// Print CSV: a row for each trial, or for each point of a sweep
    #[arg(long)]
    csv: bool,
    /// With --csv, a row for each trial of a sweep
    #[arg(long, requires = "csv")]
    each: bool,
    /// Also draw the sweep, or the histogram of the trials, into this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// The axes of that plot: linear, log-x, log-y or log [default: to suit]
    #[arg(long)]
    pub(super) axes: Option<String>,
}

impl OutputOptions {
    /// Rejects options that would otherwise fail only after the trials have run.
    pub(super) fn validate(&self, as_json: bool, experiment: &Experiment) -> Result<(), Error> {
        if as_json && self.csv {
            return Err(ScenarioError::new("choose one of --json and --csv").into());
        }
        Axes::choose(experiment, self.axes.as_deref())?;
        let Some(path) = &self.svg else { return Ok(()) };
        if path.extension().is_none_or(|extension| !extension.eq_ignore_ascii_case("svg")) {
            let message = format!("--svg writes SVG, so {} should end in .svg", path.display());
            return Err(ScenarioError::new(message).into());
        }
        check_replaceable(path).map_err(|error| Error::for_write(path, error))
    }

    /// Prints the results of `record` to `output`, and writes the figure if one is asked for.
    pub(super) fn write_results(
        &self,
        Record { experiment, queue, .. }: &Record,
        metadata: &[Option<PointMetadata>],
        as_json: bool,
        output: &mut dyn Write,
    ) -> Result<(), Error> {
        let points = 0..experiment.points.len();
        let statistics: Vec<_> =
            points.map(|point| PointStatistics::compute(experiment, queue, point)).collect();
        let results = ExperimentResults { experiment, queue, metadata, statistics: &statistics };
        // The figure is written even if the reader of the output has exited.
        let print_result = self.print_results(&results, as_json, output);
        if let Some(path) = &self.svg {
            self.write_figure(&results, path)?;
        }
        print_result.map_err(Error::Output)
    }

    fn print_results(
        &self,
        results: &ExperimentResults,
        as_json: bool,
        output: &mut dyn Write,
    ) -> io::Result<()> {
        if !self.csv && !as_json {
            return output.write_all(text_report::format_results(results).as_bytes());
        }
        for note in results.list_event_notes() {
            eprintln!("{note}");
        }
        if as_json {
            writeln!(output, "{}", json_report::results_to_json(results))
        } else if results.experiment.is_sweep() && !self.each {
            csv_export::write_points(results, output)
        } else {
            csv_export::write_trials(results, output)
        }
    }

    fn write_figure(&self, results: &ExperimentResults, path: &Path) -> Result<(), Error> {
        let experiment = results.experiment;
        let axes = Axes::choose(experiment, self.axes.as_deref())?;
        let plot = if experiment.is_sweep() {
            plot_sweep(results, axes, &LIGHT)
        } else {
            let sample = collect_sample(results.queue.iter_outcomes(0));
            plot_histogram(experiment, &sample, &results.statistics[0].summary, axes.is_log_x, &LIGHT)
        };
        let svg = plot.to_svg(FIGURE_SIZE, &LIGHT);
        replace_file(path, |file| file.write_all(svg.as_bytes()), |_| Ok(()))
            .map_err(|error| Error::for_write(path, error))?;
        Ok(())
    }
}
