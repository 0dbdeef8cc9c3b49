//! Converts the buckets of a run's history to polylines. Those of terms, leaders and timers pass through every
//! extreme, so none is smoothed away.

use std::ops::Range;

use crate::protocol::{Fill, PlotChart, PlotSeries};
use crate::simulation::HistoryBucket;
use crate::statistics::Bounds;

/// The line of a growing term has a vertex each time its age grows by this factor, since it is curved on a
/// logarithmic axis.
const VERTEX_GROWTH_FACTOR: f64 = 1.5;

/// A time and a value, as plotters takes them.
type Vertex = (f64, f64);

/// What a chart of a run shows against time.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Quantity {
    /// The age of the current term.
    Holding,
    /// The number of leaders.
    Leaders,
    /// The minimum of all agents' timers.
    LowestTimer,
    /// Plots of the protocol.
    Plots(PlotChart),
}

impl Quantity {
    /// The heading of its chart.
    pub fn title(&self) -> &str {
        match self {
            Self::Holding => "Holding time",
            Self::Leaders => "Leaders",
            Self::LowestTimer => "Lowest timer",
            Self::Plots(chart) => &chart.title,
        }
    }
}

/// The geometry of one quantity over a run.
#[derive(Debug, Default)]
pub(super) struct Series {
    /// The polylines. There is a break between two wherever the value is unknown.
    pub lines: Vec<Vec<Vertex>>,
    /// The end and the length of the longest term that ended in each bucket.
    pub term_ends: Vec<Vertex>,
    /// The values in mostly skipped buckets, which cover only the steps that were executed.
    pub samples: Vec<Vertex>,
    /// The colour of the lines, or `None` for the foreground.
    pub fill: Option<Fill>,
}

impl Series {
    /// Returns each series of `quantity` over `buckets`, with times and durations divided by `steps_per_unit`.
    pub fn trace_all(quantity: &Quantity, buckets: &[HistoryBucket], steps_per_unit: f64) -> Vec<Self> {
        let mut all_series = match quantity {
            Quantity::Holding => vec![trace_term_age(buckets)],
            Quantity::Leaders => vec![trace_leader_count(buckets)],
            Quantity::LowestTimer => vec![trace_lowest_timer(buckets)],
            Quantity::Plots(chart) => chart.series.iter().map(|series| trace_plot(buckets, series)).collect(),
        };
        let value_unit = if *quantity == Quantity::Holding { steps_per_unit } else { 1.0 };
        for series in &mut all_series {
            let vertices =
                series.lines.iter_mut().flatten().chain(&mut series.term_ends).chain(&mut series.samples);
            for (time, value) in vertices {
                *time /= steps_per_unit;
                *value /= value_unit;
            }
        }
        all_series
    }
}

/// Returns the least interval that contains 0 and every value on a line of `all_series`.
pub(super) fn find_value_range(all_series: &[Series]) -> Bounds<f64> {
    let mut range = Bounds::from_exact(0.0);
    for &(_, value) in all_series.iter().flat_map(|series| &series.lines).flatten() {
        range = Bounds { lower: value.min(range.lower), upper: value.max(range.upper) };
    }
    range
}

/// Returns a line through the value at the end of each bucket, which breaks where the plot has no value.
fn trace_plot(buckets: &[HistoryBucket], plot: &PlotSeries) -> Series {
    let vertices: Vec<Vertex> =
        buckets.iter().map(|bucket| (bucket.end, bucket.plots[plot.plot_index])).collect();
    let lines = vertices.split(|(_, value)| !value.is_finite()).filter(|line| !line.is_empty());
    Series { lines: lines.map(<[Vertex]>::to_vec).collect(), fill: plot.fill, ..Series::default() }
}

/// Returns a sawtooth that rises during each term and drops to zero at its end.
fn trace_term_age(buckets: &[HistoryBucket]) -> Series {
    let mut line = vec![(0.0, 0.0)];
    let mut term_ends = Vec::new();
    // The age of the term at the last vertex of `line`.
    let mut age = 0.0;
    for bucket in buckets {
        // The step from which the term that is current at the end of the bucket is within the bucket.
        let rise_start = (bucket.end - bucket.holding_time).max(bucket.start);
        let has_term_end = bucket.max_finished_term > 0.0;
        if has_term_end {
            // Exact if the term that was current at the start of the bucket is the longest that ended in it.
            let end_step = (bucket.start + bucket.max_finished_term - age).clamp(bucket.start, rise_start);
            line.extend([(end_step, bucket.max_finished_term), (end_step, 0.0)]);
            term_ends.push((end_step, bucket.max_finished_term));
        }
        if rise_start > bucket.start || has_term_end {
            line.push((rise_start, 0.0));
            age = 0.0;
        }
        let mut vertex_age = (VERTEX_GROWTH_FACTOR * age).max(1.0);
        while vertex_age < bucket.holding_time {
            line.push(((rise_start + vertex_age - age).min(bucket.end), vertex_age));
            vertex_age *= VERTEX_GROWTH_FACTOR;
        }
        age = bucket.holding_time;
        line.push((bucket.end, age));
    }
    Series { lines: vec![line], term_ends, samples: Vec::new(), fill: Some(Fill::Accent) }
}

/// Returns a step line with a vertical segment through the maximum and the minimum at the end of each bucket.
fn trace_leader_count(buckets: &[HistoryBucket]) -> Series {
    let mut line: Vec<Vertex> = Vec::new();
    for bucket in buckets {
        let Bounds { lower: min_count, upper: max_count } = bucket.leader_count_range.map(f64::from);
        if line.is_empty() {
            line.push((0.0, max_count));
        }
        let (_, previous_count) = line[line.len() - 1];
        let counts = [previous_count, max_count, min_count, bucket.final_leader_count.into()];
        line.extend(counts.map(|count| (bucket.end, count)));
    }
    line.dedup();
    Series { lines: vec![line], ..Series::default() }
}

/// Returns a line that breaks at mostly skipped buckets, because timers are unknown during a skip.
fn trace_lowest_timer(buckets: &[HistoryBucket]) -> Series {
    let to_vertex = |bucket: &HistoryBucket| (bucket.end, bucket.min_timer);
    let to_line = |executed: &[HistoryBucket]| {
        let first = executed.first()?;
        Some(std::iter::once((first.start, first.min_timer)).chain(executed.iter().map(to_vertex)).collect())
    };
    Series {
        lines: buckets.split(HistoryBucket::is_mostly_skipped).filter_map(to_line).collect(),
        samples: buckets.iter().filter(|bucket| bucket.is_mostly_skipped()).map(to_vertex).collect(),
        ..Series::default()
    }
}

/// Returns the steps of each maximal sequence of mostly skipped buckets.
pub(super) fn find_skipped_ranges(buckets: &[HistoryBucket]) -> impl Iterator<Item = Range<f64>> {
    let sequences = buckets.split(|bucket| !bucket.is_mostly_skipped());
    sequences.filter_map(|sequence| Some(sequence.first()?.start..sequence.last()?.end))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scenario::Link;
    use crate::simulation::StopCondition;

    #[test]
    fn term_age_peaks_at_the_longest_term_and_drops_to_zero_at_each_end() {
        let link = Link::parse("graph=ring:12&tmax=11");
        let mut run = link.settings.create_run(&link.graph.unwrap().into_population().unwrap()).unwrap();
        run.advance(StopCondition::at_step(3_000_000), u64::MAX);
        assert!(run.terms().finished_count > 1000);
        for is_logarithmic in [false, true] {
            let series = trace_term_age(&run.downsample_history(100, is_logarithmic));
            assert_eq!(
                find_value_range(std::slice::from_ref(&series)).upper,
                run.terms().max_length.max(run.holding_time()) as f64
            );
            let line = &series.lines[0];
            assert!(line.is_sorted_by_key(|&(time, _)| time));
            assert!(series.term_ends.iter().all(|&(time, _)| line.contains(&(time, 0.0))));
            assert_eq!(line.last(), Some(&(3e6, run.holding_time() as f64)));
        }
    }
}
