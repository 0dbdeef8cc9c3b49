//! The results of an experiment so far: a row for each point, and a series for each curve.

use super::sweep::format_values;
use super::{
    EventReach, Experiment, GrowthFit, MeanKind, Point, PointMetadata, Quantity, Summary, TrialQueue,
    compute_trial_seed,
};

/// Below this R², one rate does not describe a series.
const GOOD_FIT_R_SQUARED: f64 = 0.99;

/// What is computed from the outcomes of one point.
#[derive(Clone, Debug, PartialEq)]
pub struct PointStatistics {
    /// The statistics of the measured times.
    pub summary: Summary,
    /// How far the trials got through the events.
    pub event_reach: EventReach,
}

impl PointStatistics {
    /// Computes the statistics of the trials of `point` that count. Takes O(k log k).
    pub fn compute(experiment: &Experiment, queue: &TrialQueue, point: usize) -> Self {
        let outcomes = queue.iter_outcomes(point);
        Self {
            summary: Summary::from_outcomes(&experiment.measure, outcomes.clone()),
            event_reach: EventReach::new(&experiment.scenario.settings.events, outcomes),
        }
    }
}

/// A view of an experiment with its outcomes. Each slice has an entry for each point.
pub struct ExperimentResults<'a> {
    /// What was asked for.
    pub experiment: &'a Experiment,
    /// The outcomes.
    pub queue: &'a TrialQueue,
    /// `None` for a point that has not been set up yet.
    pub metadata: &'a [Option<PointMetadata>],
    /// The statistics of the outcomes in `queue`.
    pub statistics: &'a [PointStatistics],
}

/// The results of one point.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    /// The index of the point.
    pub index: usize,
    /// The value of the first variation: the actual size for `n`, and for a name its index in the list.
    pub x: f64,
    /// The point's values and settings.
    pub point: &'a Point,
    /// Its graph's metrics and its parameters.
    pub metadata: &'a PointMetadata,
    /// The statistics of its times.
    pub summary: &'a Summary,
    /// How far its trials got through the events.
    pub event_reach: EventReach,
}

/// The points that differ only in the first variation.
pub struct Series<'a> {
    /// The values of the other variations, or nothing if there are none.
    pub title: String,
    /// In ascending order of x.
    pub rows: Vec<Row<'a>>,
    /// The fit to the means that are not lower bounds.
    pub growth: Option<GrowthFit>,
    /// The same law on the upper half of those means, if it fits them all badly.
    pub late_growth: Option<GrowthFit>,
    /// The same law, fitted to the theorem's bound at the same points.
    pub bound_growth: Option<GrowthFit>,
}

/// The trial of a point that took longest.
#[derive(Clone, Copy)]
pub struct SlowestTrial {
    /// Counted from 1, as users see it.
    pub number: usize,
    /// The seed that replays it.
    pub seed: u64,
    /// Its measured time.
    pub steps: u128,
}

impl Row<'_> {
    /// Returns the mean, unless it is a lower bound or has no logarithm.
    pub(crate) fn fittable_mean(&self) -> Option<f64> {
        self.summary.mean.filter(|&mean| mean > 0.0 && self.summary.mean_kind != MeanKind::AtLeast)
    }
}

impl<'a> ExperimentResults<'a> {
    /// Returns the row of the point `index`, once that point has been set up.
    pub fn get_row(&self, index: usize) -> Option<Row<'a>> {
        let metadata = self.metadata[index].as_ref()?;
        let point = &self.experiment.points[index];
        let x = match self.experiment.variations.first() {
            Some(variation) if variation.key == "n" => metadata.metrics.node_count.into(),
            Some(variation) if variation.is_numeric() => variation.to_number(&point.values[0])?,
            Some(variation) => (index % variation.values.len()) as f64,
            None => 0.0,
        };
        let PointStatistics { summary, event_reach } = &self.statistics[index];
        Some(Row { index, x, point, metadata, summary, event_reach: *event_reach })
    }

    /// Returns the slowest trial of `row`, if any has a time. Takes O(k).
    pub fn find_slowest_trial(&self, row: Row) -> Option<SlowestTrial> {
        let trial = row.summary.slowest_trial?;
        Some(SlowestTrial {
            number: trial + 1,
            seed: compute_trial_seed(row.point.seed, trial as u32),
            steps: self.queue.iter_outcomes(row.index).nth(trial)?.steps,
        })
    }

    /// Returns the rows of the points that have been set up.
    pub(crate) fn iter_rows(&self) -> impl Iterator<Item = Row<'a>> {
        (0..self.metadata.len()).filter_map(|index| self.get_row(index))
    }

    /// Groups the rows into series, and fits each. Returns none if nothing is varied.
    pub(crate) fn build_series(&self) -> Vec<Series<'a>> {
        let Some((x_variation, other_variations)) = self.experiment.variations.split_first() else {
            return Vec::new();
        };
        let series_length = x_variation.values.len();
        let build = |first_index: usize| {
            let indices = first_index..first_index + series_length;
            let mut rows: Vec<Row> = indices.filter_map(|index| self.get_row(index)).collect();
            rows.sort_by(|a, b| a.x.total_cmp(&b.x));
            // Two requested sizes can give the same graph.
            rows.dedup_by_key(|row| row.x);
            let title = format_values(other_variations, &self.experiment.points[first_index].values[1..]);
            let mut series = Series { title, rows, growth: None, late_growth: None, bound_growth: None };
            if x_variation.is_quantity() && self.experiment.measure.quantity() == Quantity::Time {
                series.fit_growth();
            }
            series
        };
        (0..self.metadata.len()).step_by(series_length).map(build).collect()
    }
}

impl Series<'_> {
    fn fit_growth(&mut self) {
        let fitted = self.rows.iter().filter_map(|row| Some((row, row.fittable_mean()?)));
        let log_means: Vec<[f64; 2]> = fitted.clone().map(|(row, mean)| [row.x, libm::log(mean)]).collect();
        let Some(growth) = GrowthFit::from_points(&log_means) else { return };
        self.growth = Some(growth);
        if growth.r_squared < GOOD_FIT_R_SQUARED {
            self.late_growth = growth.law.fit_points(&log_means[log_means.len() / 2..]);
        }
        let log_bounds: Option<Vec<_>> =
            fitted.map(|(row, _)| Some([row.x, row.metadata.bound.as_ref()?.log_value])).collect();
        self.bound_growth = log_bounds.and_then(|log_bounds| growth.law.fit_points(&log_bounds));
    }
}
