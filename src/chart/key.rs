//! The key of a chart: swatches with labels, in rows above the plot. Lengths are in CSS pixels.

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::backend::{DrawResult, to_rgb};
use super::style::ChartStyle;
use crate::render::Colour;

const ROW_HEIGHT: f64 = 16.0;
const SWATCH_SIZE: f64 = 10.0;
/// The width of a swatch with several colours.
const RAMP_WIDTH: f64 = 96.0;
const LABEL_GAP: f64 = 4.0;
const ENTRY_GAP: f64 = 9.0;
/// The approximate width of a character of a label.
const CHARACTER_WIDTH: f64 = 6.2;

/// A swatch, followed by its label.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KeyEntry {
    /// The colours of the swatch, from left to right. Without any, the entry is only its label.
    pub colours: Vec<Colour>,
    /// The text.
    pub label: String,
}

impl KeyEntry {
    fn swatch_width(&self) -> f64 {
        match self.colours.len() {
            0 => 0.0,
            1 => SWATCH_SIZE,
            _ => RAMP_WIDTH,
        }
    }
}

/// Entries that have been arranged in rows.
pub(super) struct Key<'a> {
    entries: &'a [KeyEntry],
    /// The left end of each entry's centre line.
    positions: Vec<[f64; 2]>,
}

impl<'a> Key<'a> {
    /// Arranges `entries` in rows that run from `left` to `right`.
    pub fn new(entries: &'a [KeyEntry], left: f64, right: f64) -> Self {
        let mut positions = Vec::new();
        let mut x = left;
        let mut y = ROW_HEIGHT / 2.0;
        for entry in entries {
            let width =
                entry.swatch_width() + LABEL_GAP + CHARACTER_WIDTH * entry.label.chars().count() as f64;
            if x > left && x + width > right {
                x = left;
                y += ROW_HEIGHT;
            }
            positions.push([x, y]);
            x += width + if entry.colours.is_empty() { LABEL_GAP } else { ENTRY_GAP };
        }
        Self { entries, positions }
    }

    pub fn height(&self) -> f64 {
        self.positions.last().map_or(0.0, |[_, y]| y + ROW_HEIGHT / 2.0)
    }

    pub fn draw<B: DrawingBackend>(&self, area: &DrawingArea<B, Shift>, style: ChartStyle) -> DrawResult<B> {
        let font = style.create_font(style.palette.foreground).pos(Pos::new(HPos::Left, VPos::Center));
        for (entry, &[x, y]) in self.entries.iter().zip(&self.positions) {
            let to_pixel = |dx: f64, dy: f64| (style.to_pixels(x + dx), style.to_pixels(y + dy));
            let swatch_width = entry.swatch_width();
            let bottom_right = to_pixel(swatch_width, SWATCH_SIZE / 2.0);
            // Each colour extends to the right end, under the later ones, so that no seam shows between two.
            for (index, &colour) in entry.colours.iter().enumerate() {
                let top_left =
                    to_pixel(swatch_width * index as f64 / entry.colours.len() as f64, -SWATCH_SIZE / 2.0);
                area.draw(&Rectangle::new([top_left, bottom_right], to_rgb(colour).filled()))?;
            }
            area.draw(&Text::new(
                entry.label.as_str(),
                to_pixel(swatch_width + LABEL_GAP, 0.0),
                font.clone(),
            ))?;
        }
        Ok(())
    }
}
