//! Draws a space-time diagram with its axes and its key. Lengths are in CSS pixels.
//!
//! The cells are too many to draw one by one with plotters. They become an image on a canvas, and paths in an SVG.

use std::fmt::Write;
use std::ops::Range;

use plotters::coord::Shift;
use plotters::prelude::*;

use super::axis::{Axis, Tick, format_tick, list_multiples, round_up_step};
use super::backend::{DrawResult, render_svg, to_rgb};
use super::key::{Key, KeyEntry};
use super::style::{ChartStyle, get_unit_name};
use crate::number_format::format_grouped;
use crate::protocol::{Fill, Variable, list_value_fills};
use crate::render::Colour;
use crate::simulation::{SpaceTimeDiagram, StepWindow};

const LEFT_MARGIN: f64 = 54.0;
const RIGHT_MARGIN: f64 = 20.0;
const BOTTOM_MARGIN: f64 = 30.0;
/// The gap between the key and the cells.
const KEY_GAP: f64 = 5.0;
/// The gap below the title of the time axis.
const EDGE_GAP: f64 = 3.0;
const MIN_TIME_TICK_SPACING: f64 = 75.0;
const MAX_DISTANCE_TICKS: f64 = 8.0;
/// Ticks of the distance are at least this fraction of the axis apart.
const MIN_DISTANCE_TICK_GAP: f64 = 0.075;
/// A window that ends after this step has its time axis relative to its start, so that the labels are short.
const MAX_ABSOLUTE_STEP: u128 = 100_000;
/// The number of colours in the key's ramp.
const RAMP_COLOUR_COUNT: u8 = 52;

/// The backend pixels that the cells cover.
#[derive(Clone, Debug, Default)]
pub struct CellArea {
    /// From left to right.
    pub x: Range<i32>,
    /// From top to bottom.
    pub y: Range<i32>,
}

/// A diagram, and the options for drawing it.
#[derive(Clone, Copy, Debug)]
pub struct SpaceTimeChart<'a> {
    /// The cells.
    pub diagram: &'a SpaceTimeDiagram,
    /// The variable of the diagram.
    pub variable: &'a Variable,
    /// Whether the variable is shown as a virus.
    pub is_virus: bool,
    /// The step that is marked, if the window contains it.
    pub cursor: Option<u128>,
    /// The steps in one unit of the time axis: 1, or n for parallel time.
    pub steps_per_unit: f64,
    /// The colours and the resolution.
    pub style: ChartStyle,
}

impl SpaceTimeChart<'_> {
    /// Returns the step at `x` CSS pixels from the left of a chart of `window` that is `width` wide.
    pub fn get_step_at(window: StepWindow, x: f64, width: f64) -> u128 {
        let fraction = (x - LEFT_MARGIN) / (width - LEFT_MARGIN - RIGHT_MARGIN);
        let column = (fraction * window.column_count as f64) as usize;
        window.get_column_step(column.min(window.column_count as usize - 1))
    }

    /// Returns the index of the column that contains the cursor, if any does.
    pub fn find_cursor_column(&self) -> Option<u64> {
        let window = self.diagram.window;
        let offset = u64::try_from(self.cursor?.checked_sub(window.start)?).ok()?;
        (offset < window.length()).then_some(offset / window.stride)
    }

    /// Returns what it shows, for a screen reader.
    pub fn describe(&self) -> String {
        let SpaceTimeDiagram { window, origin_id, level_range, .. } = self.diagram;
        let range_text = level_range.map_or(String::new(), |range| {
            format!(", from {} to {},", self.format_level(range.lower), self.format_level(range.upper))
        });
        format!(
            "{}{range_text} at each distance from agent {origin_id}, in the {} steps from step {}",
            self.variable.name,
            format_grouped(window.length().into()),
            format_grouped(window.start),
        )
    }

    /// Draws the chart on `area`, and calls `draw_cells` before it draws the cursor. Fails only if the backend does.
    pub fn draw<B: DrawingBackend>(
        &self,
        area: &DrawingArea<B, Shift>,
        draw_cells: &mut dyn FnMut(CellArea),
    ) -> DrawResult<B> {
        let style = self.style;
        let width = style.measure_width(area);
        area.fill(&to_rgb(style.palette.background))?;
        let key_entries = self.list_key_entries();
        let key = Key::new(&key_entries, LEFT_MARGIN, width - RIGHT_MARGIN);
        key.draw(area, style)?;
        let mut context = ChartBuilder::on(area)
            .margin_top(style.to_pixels(key.height() + KEY_GAP))
            .margin_bottom(style.to_pixels(EDGE_GAP))
            .margin_right(style.to_pixels(RIGHT_MARGIN))
            .y_label_area_size(style.to_pixels(LEFT_MARGIN))
            .x_label_area_size(style.to_pixels(BOTTOM_MARGIN))
            .build_cartesian_2d(self.create_time_axis(width), self.create_distance_axis())?;
        let distance_title = format!("distance from agent {}", self.diagram.origin_id);
        style.draw_axes(&mut context, &self.format_time_title(), &distance_title)?;
        let (x, y) = context.plotting_area().get_pixel_range();
        let cell_area = CellArea { x, y };
        draw_cells(cell_area.clone());
        self.draw_cursor(area, cell_area)
    }

    /// Returns the RGBA pixels of an image with one pixel for each cell, row by row. A missing cell is transparent.
    pub fn to_pixels(&self) -> Vec<[u8; 4]> {
        let column_count = self.diagram.window.column_count as usize;
        let row_count = self.diagram.row_count();
        let mut pixels = vec![[0; 4]; column_count * row_count];
        for (column, cells) in self.diagram.cells.chunks(row_count).enumerate() {
            for (row, &fill) in cells.iter().enumerate() {
                let Colour([red, green, blue]) = self.style.palette.get_cell_colour(fill);
                pixels[row * column_count + column] = [red, green, blue, u8::MAX];
            }
        }
        pixels
    }

    /// Returns an SVG document of `size` CSS pixels. The style must be [`ChartStyle::EXPORT`].
    pub fn to_svg(&self, size: [f64; 2]) -> String {
        let mut cells = String::new();
        let document =
            render_svg(size, |area| self.draw(area, &mut |cell_area| cells = self.format_cells(cell_area)));
        document.replacen("</svg>", &format!("{cells}</svg>"), 1)
    }

    /// Returns an SVG element that fills `area`, with a path for each fill and a stroke for each run of cells in a row.
    ///
    /// The paths are painted twice, which closes the seams that antialiasing leaves between them.
    fn format_cells(&self, CellArea { x, y }: CellArea) -> String {
        let row_count = self.diagram.row_count();
        let mut paths: Vec<(Fill, String)> = Vec::new();
        for row in 0..row_count {
            let cells: Vec<Fill> = self.diagram.cells.iter().copied().skip(row).step_by(row_count).collect();
            let mut column = 0;
            for run in cells.chunk_by(Fill::eq) {
                let index = paths.iter().position(|(fill, _)| *fill == run[0]).unwrap_or(paths.len());
                if index == paths.len() {
                    paths.push((run[0], String::new()));
                }
                write!(paths[index].1, "M{column} {row}h{}", run.len()).expect("a string accepts any write");
                column += run.len();
            }
        }
        let format_path = |(fill, data): (Fill, String)| {
            format!("<path stroke=\"{}\" d=\"{data}\"/>\n", self.style.palette.get_cell_colour(fill))
        };
        format!(
            "<g id=\"cells\" transform=\"translate({} {}) scale({} {}) translate(0 0.5)\" shape-rendering=\"crispEdges\">\n{}</g>\n\
             <use href=\"#cells\"/>\n",
            x.start,
            y.start,
            x.len() as f64 / self.diagram.window.column_count as f64,
            y.len() as f64 / row_count as f64,
            paths.into_iter().map(format_path).collect::<String>(),
        )
    }

    fn list_key_entries(&self) -> Vec<KeyEntry> {
        let name = &self.variable.name;
        let palette = self.style.palette;
        let create_entry = |(fill, label)| KeyEntry { colours: vec![palette.get_cell_colour(fill)], label };
        let mut entries = Vec::new();
        if let Some(range) = self.diagram.level_range {
            let to_fill = if self.is_virus { Fill::Virus } else { Fill::Shade };
            let upper_label = self.format_level(range.upper);
            if range.lower == range.upper {
                entries.push(create_entry((to_fill(u8::MAX), format!("{name} = {upper_label}"))));
            } else {
                let levels = (0..=u8::MAX).step_by((u8::MAX / (RAMP_COLOUR_COUNT - 1)).into());
                let colours = levels.map(|level| palette.get_cell_colour(to_fill(level))).collect();
                entries.push(KeyEntry {
                    colours: Vec::new(),
                    label: format!("{name} = {}", self.format_level(range.lower)),
                });
                entries.push(KeyEntry { colours, label: upper_label });
            }
        } else if !self.is_virus && !self.diagram.cells.is_empty() {
            entries.extend(list_value_fills(self.variable).into_iter().map(create_entry));
        }
        if self.is_virus {
            entries.push(create_entry((Fill::Plain, "no virus".to_owned())));
        }
        if self.diagram.cells.contains(&Fill::Crashed) {
            entries.push(create_entry((Fill::Crashed, "crashed".to_owned())));
        }
        entries
    }

    /// Formats `value`. One that would be rounded to the maximum is given by its distance from that.
    fn format_level(&self, value: i128) -> String {
        let max = *self.variable.kind.range().end();
        let label = self.variable.format_value(value);
        if value != max && label == self.variable.format_value(max) {
            format!("{label} − {}", self.variable.format_value(max - value))
        } else {
            label
        }
    }

    /// Returns the step that is 0 on the time axis.
    fn get_zero_step(&self) -> u128 {
        let window = self.diagram.window;
        if window.start + u128::from(window.length()) <= MAX_ABSOLUTE_STEP { 0 } else { window.start }
    }

    fn format_time_title(&self) -> String {
        let unit_name = get_unit_name(self.steps_per_unit);
        match self.get_zero_step() {
            0 => unit_name.to_owned(),
            step => format!("{unit_name} after step {}", format_grouped(step)),
        }
    }

    fn create_time_axis(&self, width: f64) -> Axis {
        let window = self.diagram.window;
        let min = (window.start - self.get_zero_step()) as f64 / self.steps_per_unit;
        let length = window.length() as f64 / self.steps_per_unit;
        let interval =
            round_up_step(length * MIN_TIME_TICK_SPACING / (width - LEFT_MARGIN).max(MIN_TIME_TICK_SPACING));
        let values = list_multiples(interval, min, min + length);
        Axis::linear(
            min,
            min + length,
            values.map(|value| Tick { value, label: format_tick(value, false) }).collect(),
        )
    }

    /// Returns an axis that runs down the rows. A tick marks the first row at or beyond a round distance.
    fn create_distance_axis(&self) -> Axis {
        let distances = &self.diagram.row_distances;
        let max_distance = f64::from(distances[distances.len() - 1]);
        let interval = round_up_step(max_distance / MAX_DISTANCE_TICKS).max(1.0);
        let min_row_gap = distances.len() as f64 * MIN_DISTANCE_TICK_GAP;
        let mut ticks: Vec<Tick> = Vec::new();
        for distance in list_multiples(interval, 0.0, max_distance) {
            let value = distances.partition_point(|&other| f64::from(other) < distance) as f64 + 0.5;
            if ticks.last().is_none_or(|last| value - last.value >= min_row_gap) {
                ticks.push(Tick { value, label: format_tick(distance, false) });
            }
        }
        Axis::linear(distances.len() as f64, 0.0, ticks)
    }

    fn draw_cursor<B: DrawingBackend>(
        &self,
        area: &DrawingArea<B, Shift>,
        CellArea { x, y }: CellArea,
    ) -> DrawResult<B> {
        let Some(column) = self.find_cursor_column() else { return Ok(()) };
        let style = self.style;
        let fraction = (column as f64 + 0.5) / self.diagram.window.column_count as f64;
        let cursor_x = x.start + (fraction * x.len() as f64) as i32;
        let ends = vec![(cursor_x, y.start - style.to_pixels(KEY_GAP - 1.0)), (cursor_x, y.end)];
        area.draw(&PathElement::new(ends.clone(), style.create_stroke(style.palette.background, 3.0)))?;
        area.draw(&PathElement::new(ends, style.create_stroke(style.palette.foreground, 1.0)))
    }
}
