//! The plots of an experiment: its means along a sweep, and the distribution of the times of one point.

mod axes;
mod distribution;
mod sweep;

pub use axes::Axes;
pub use distribution::{plot_histogram, plot_survival};
pub use sweep::plot_sweep;

/// The width and the height of a plot that is saved, in pixels.
pub const FIGURE_SIZE: [f64; 2] = [560.0, 340.0];
