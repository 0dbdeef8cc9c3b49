//! Charts: the history of a run, for any plotters backend, and SVG plots of experiments and estimates.

mod axis;
mod backend;
mod bands;
pub mod experiment;
mod key;
pub mod plot;
mod run;
mod scale;
mod series;
mod space_time;
mod style;
pub mod table;

pub use axis::format_plot_value;
pub use backend::render_svg;
pub use bands::{BandSegment, BandState, TimelineScale, trace_band};
pub use run::RunChart;
pub use series::Quantity;
pub use space_time::{CellArea, SpaceTimeChart};
pub use style::ChartStyle;
