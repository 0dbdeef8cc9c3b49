//! Charts of a run's history against time. Lengths are in CSS pixels.

use plotters::coord::Shift;
use plotters::prelude::*;

use super::axis::Axis;
use super::backend::{DrawResult, to_rgb};
use super::key::{Key, KeyEntry};
use super::scale::Scale;
use super::series::{Quantity, Series, find_skipped_ranges, find_value_range};
use super::style::{ChartStyle, Context, get_unit_name};
use crate::protocol::PlotSeries;
use crate::simulation::{Event, HistoryBucket};
use crate::statistics::Bounds;

const LEFT_MARGIN: f64 = 48.0;
const RIGHT_MARGIN: f64 = 14.0;
/// The additional margin for each axis title.
const AXIS_TITLE_MARGIN: f64 = 18.0;
/// The time axis covers at least this many steps.
const MIN_TIME_AXIS_STEPS: f64 = 20.0;
/// The axis of the holding time covers at least this many steps.
const MIN_HOLDING_AXIS_STEPS: f64 = 10.0;
/// The axis of the leader count is always logarithmic above this maximum, so that 1 is distinct from 0.
const MAX_LINEAR_LEADER_COUNT: f64 = 100.0;
/// Events less than 1 / this of the time axis apart share a marker.
const MAX_EVENT_MARKERS: f64 = 300.0;
/// With more event markers than this, they are short ticks at the top, so that they do not hide the data.
const MAX_FULL_HEIGHT_MARKERS: usize = 20;
/// With more ended terms than this, lines and dots are thinner.
const MAX_BOLD_TERM_ENDS: usize = 40;

/// The history of a run, and the options for charting it.
#[derive(Clone, Copy, Debug)]
pub struct RunChart<'a> {
    /// The history, in order of time.
    pub buckets: &'a [HistoryBucket],
    /// The scheduled events, sorted by step. Those after the end of the history are not shown.
    pub events: &'a [Event],
    /// The step of the first safe configuration.
    pub converged_at: Option<f64>,
    /// The displayed step, if it is before the end of the history.
    pub cursor: Option<f64>,
    /// Whether the chart is a standalone figure, with a background, axis titles and a key.
    pub is_standalone: bool,
    /// The maximum of the timer.
    pub tmax: f64,
    /// Whether the axes of time, holding time and leader count are logarithmic.
    pub is_logarithmic: bool,
    /// The steps in one unit of the time axis: 1, or n for parallel time.
    pub steps_per_unit: f64,
    /// The colours and the resolution.
    pub style: ChartStyle,
}

impl RunChart<'_> {
    /// Returns the step at `x` CSS pixels from the left of a chart that is `width` wide and not standalone.
    pub fn get_step_at(&self, x: f64, width: f64) -> f64 {
        let fraction = (x - LEFT_MARGIN) / (width - LEFT_MARGIN - RIGHT_MARGIN);
        self.steps_per_unit * self.create_time_axis().to_value(fraction.clamp(0.0, 1.0))
    }

    /// Draws the chart of `quantity` on `area`. Fails only if the backend does.
    pub fn draw<B: DrawingBackend>(
        &self,
        quantity: &Quantity,
        area: &DrawingArea<B, Shift>,
    ) -> DrawResult<B> {
        let all_series = Series::trace_all(quantity, self.buckets, self.steps_per_unit);
        let value_axis = self.create_value_axis(quantity, find_value_range(&all_series));
        let mut title_margin = 0.0;
        let mut key_height = 0.0;
        if self.is_standalone {
            title_margin = AXIS_TITLE_MARGIN;
            area.fill(&to_rgb(self.style.palette.background))?;
            let key_entries = self.list_key_entries(quantity);
            let key = Key::new(
                &key_entries,
                LEFT_MARGIN + title_margin,
                self.style.measure_width(area) - RIGHT_MARGIN,
            );
            key.draw(area, self.style)?;
            key_height = key.height();
        }
        let mut context = ChartBuilder::on(area)
            .margin_top(self.style.to_pixels(7.0 + title_margin / 2.0 + key_height))
            .margin_left(self.style.to_pixels(title_margin / 3.0))
            .margin_right(self.style.to_pixels(RIGHT_MARGIN))
            .y_label_area_size(self.style.to_pixels(LEFT_MARGIN + title_margin))
            .x_label_area_size(self.style.to_pixels(19.0 + title_margin))
            .build_cartesian_2d(self.create_time_axis(), value_axis.clone())?;
        self.shade_skipped_ranges(&mut context, &value_axis)?;
        self.draw_axes(&mut context, quantity)?;
        self.draw_time_markers(&mut context, &value_axis)?;
        for series in all_series {
            self.draw_series(&mut context, quantity, series)?;
        }
        Ok(())
    }

    /// Returns an entry for each series of `quantity`, if it has several.
    fn list_key_entries(&self, quantity: &Quantity) -> Vec<KeyEntry> {
        let create_entry = |series: &PlotSeries| KeyEntry {
            colours: vec![self.style.palette.get_series_colour(series.fill)],
            label: series.label.clone(),
        };
        match quantity {
            Quantity::Plots(chart) if chart.series.len() > 1 => {
                chart.series.iter().map(create_entry).collect()
            }
            _ => Vec::new(),
        }
    }

    fn get_last_step(&self) -> f64 {
        self.buckets.last().map_or(0.0, |bucket| bucket.end)
    }

    fn create_time_axis(&self) -> Axis {
        let max_step = (1.02 * self.get_last_step()).max(MIN_TIME_AXIS_STEPS);
        Axis::with_round_ticks(max_step / self.steps_per_unit, self.is_logarithmic, 4)
    }

    fn create_value_axis(&self, quantity: &Quantity, values: Bounds<f64>) -> Axis {
        let max_value = values.upper;
        match quantity {
            Quantity::Plots(_) if values.lower < 0.0 => {
                Scale::Linear.fit_axis([values.lower, max_value].into_iter(), 3.0)
            }
            Quantity::Plots(_) => {
                Axis::with_round_ticks(if max_value > 0.0 { max_value } else { 1.0 }, self.is_logarithmic, 3)
            }
            Quantity::Holding => {
                let max = (1.08 * max_value).max(MIN_HOLDING_AXIS_STEPS / self.steps_per_unit);
                Axis::with_round_ticks(max, self.is_logarithmic, 3)
            }
            Quantity::Leaders if self.is_standalone && max_value > 4.0 => {
                Axis::with_round_ticks(max_value, self.is_logarithmic, 4)
            }
            // The tick at 1 marks a unique leader.
            Quantity::Leaders => {
                let max = max_value.max(2.0);
                Axis::from_zero(max, self.is_logarithmic || max > MAX_LINEAR_LEADER_COUNT, [1.0, max])
            }
            // The tick at tmax / 2 marks the threshold of a safe configuration.
            Quantity::LowestTimer => Axis::from_zero(self.tmax, false, [0.0, self.tmax / 2.0, self.tmax]),
        }
    }

    /// Returns the steps of the past events, omitting each that is too close to the previous result.
    ///
    /// Takes one binary search of the events for each result.
    fn select_event_steps(&self) -> Vec<f64> {
        let time_axis = self.create_time_axis();
        let mut remaining = self.events;
        let mut steps = Vec::new();
        while let Some(step) = remaining.first().map(|event| event.step as f64)
            && step <= self.get_last_step()
        {
            let end_fraction = time_axis.to_fraction(step / self.steps_per_unit) + 1.0 / MAX_EVENT_MARKERS;
            let last_merged_step = (self.steps_per_unit * time_axis.to_value(end_fraction)).max(step);
            remaining =
                &remaining[remaining.partition_point(|event| event.step as f64 <= last_merged_step)..];
            steps.push(step);
        }
        steps
    }

    fn shade_skipped_ranges<B: DrawingBackend>(
        &self,
        context: &mut Context<B>,
        value_axis: &Axis,
    ) -> DrawResult<B> {
        let style = to_rgb(self.style.palette.tint(self.style.palette.muted, 0.13)).filled();
        context.draw_series(find_skipped_ranges(self.buckets).map(|steps| {
            Rectangle::new(
                [
                    (steps.start / self.steps_per_unit, value_axis.min),
                    (steps.end / self.steps_per_unit, value_axis.max),
                ],
                style,
            )
        }))?;
        Ok(())
    }

    fn draw_axes<B: DrawingBackend>(&self, context: &mut Context<B>, quantity: &Quantity) -> DrawResult<B> {
        let unit_name = get_unit_name(self.steps_per_unit);
        let time_title = if self.is_standalone { unit_name } else { "" };
        let value_title = match quantity {
            _ if !self.is_standalone => String::new(),
            Quantity::Holding => format!("{} ({unit_name})", quantity.title()),
            _ => quantity.title().to_owned(),
        };
        self.style.draw_axes(context, time_title, &value_title)
    }

    /// Draws vertical lines at the events, at convergence and at the cursor, with labels in a standalone chart.
    fn draw_time_markers<B: DrawingBackend>(
        &self,
        context: &mut Context<B>,
        value_axis: &Axis,
    ) -> DrawResult<B> {
        let palette = self.style.palette;
        let top = value_axis.max;
        let bottom = value_axis.min;
        let create_line = |step: f64, bottom: f64, colour| {
            let time = step / self.steps_per_unit;
            PathElement::new([(time, bottom), (time, top)], self.style.create_stroke(colour, 1.0))
        };
        let event_steps = self.select_event_steps();
        let event_bottom =
            if event_steps.len() > MAX_FULL_HEIGHT_MARKERS { value_axis.to_value(0.9) } else { bottom };
        context
            .draw_series(event_steps.iter().map(|&step| create_line(step, event_bottom, palette.crown)))?;
        context.draw_series(self.converged_at.map(|step| create_line(step, bottom, palette.shield)))?;
        context.draw_series(self.cursor.map(|step| create_line(step, bottom, palette.foreground)))?;
        if self.is_standalone {
            let create_label = |step: f64, text: &'static str, colour, y_offset: f64| {
                let offset = (self.style.to_pixels(3.0), self.style.to_pixels(y_offset));
                EmptyElement::at((step / self.steps_per_unit, top))
                    + Text::new(text, offset, self.style.create_font(colour))
            };
            context.draw_series(
                self.converged_at.map(|step| create_label(step, "first safe", palette.shield, -11.0)),
            )?;
            context.draw_series(
                event_steps.first().map(|&step| create_label(step, "event", palette.crown, 2.0)),
            )?;
        }
        Ok(())
    }

    fn draw_series<B: DrawingBackend>(
        &self,
        context: &mut Context<B>,
        quantity: &Quantity,
        series: Series,
    ) -> DrawResult<B> {
        let palette = self.style.palette;
        let colour = palette.get_series_colour(series.fill);
        if *quantity == Quantity::Holding {
            let areas_under_lines = series.lines.iter().filter_map(|line| {
                let (first_time, _) = *line.first()?;
                let (last_time, _) = *line.last()?;
                let baseline = [(last_time, 0.0), (first_time, 0.0)];
                Some(Polygon::new([line, &baseline[..]].concat(), to_rgb(colour).mix(0.12)))
            });
            context.draw_series(areas_under_lines)?;
        }
        let is_crowded = series.term_ends.len() > MAX_BOLD_TERM_ENDS;
        let stroke = self.style.create_stroke(colour, if is_crowded { 0.5 } else { 1.5 });
        context.draw_series(series.lines.into_iter().map(|line| PathElement::new(line, stroke)))?;
        let create_dot =
            |point, radius, colour| Circle::new(point, self.style.to_pixels(radius), to_rgb(colour).filled());
        context.draw_series(series.samples.into_iter().map(|point| create_dot(point, 1.0, palette.muted)))?;
        let radius = if is_crowded { 1.0 } else { 2.5 };
        context.draw_series(
            series.term_ends.into_iter().map(|point| create_dot(point, radius, palette.warning)),
        )?;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scenario::Link;
    use crate::simulation::{EventKind, StopCondition};

    #[test]
    fn dense_events_share_markers_and_an_isolated_event_has_its_own() {
        let link = Link::parse("graph=ring:5&skip=off");
        let mut run = link.settings.create_run(&link.graph.unwrap().into_population().unwrap()).unwrap();
        run.advance(StopCondition::at_step(100_000), u64::MAX);
        let events: Vec<Event> = (0..50_000)
            .chain([90_000, 100_001])
            .map(|at| Event { step: at, kind: EventKind::Scramble(None) })
            .collect();
        let chart = RunChart {
            buckets: &run.downsample_history(100, false),
            events: &events,
            converged_at: None,
            cursor: None,
            is_standalone: false,
            tmax: 2.0,
            is_logarithmic: false,
            steps_per_unit: 1.0,
            style: ChartStyle::EXPORT,
        };
        let steps = chart.select_event_steps();
        assert!((140..160).contains(&steps.len()), "{}", steps.len());
        assert_eq!((steps[0], steps.last()), (0.0, Some(&90_000.0)));
    }
}
