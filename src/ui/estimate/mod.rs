//! The panel with the expected holding time, beside the live chart.

mod curve;
mod details;
mod forced_label;
mod job;
mod panel;
mod time_unit;
mod tmax_advice;

pub use forced_label::ForcedScheduleLabel;
pub use panel::{EstimatePanel, reveal_estimate_panel};
