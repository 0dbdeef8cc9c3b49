//! Renders a population to vector shapes and pixels, independently of any output surface.
//!
//! A `Scene` is the input. A small graph becomes a `DisplayList` of SVG paths. A large one is rasterised
//! progressively into a `Raster`, over several frames.

mod annotation;
mod display_list;
mod figure;
mod glyph;
mod palette;
mod raster;
mod scene;
mod segment;
mod vector;

pub use display_list::{DisplayList, Paint, Text};
pub use figure::Figure;
pub use glyph::draw_legend_symbol;
pub use palette::{Colour, DARK, LIGHT, Palette};
pub use raster::Raster;
pub use scene::Scene;
