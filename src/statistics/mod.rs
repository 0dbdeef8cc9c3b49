//! Statistical routines that do not depend on what is measured.

mod bounds;
mod interval;
mod kaplan_meier;
pub(crate) mod log_domain;
mod moments;
mod regression;
mod skewness;
mod student;

pub use bounds::Bounds;
pub(crate) use interval::{compute_mean_interval, compute_probability_interval, compute_value_interval};
pub use kaplan_meier::{CensoredSample, SurvivalPoint};
pub use moments::Moments;
pub(crate) use regression::LinearFit;
pub(crate) use skewness::compute_skewness;
pub use student::compute_student_quantile;
