//! The data of a space-time diagram: one variable, at some agents and at evenly spaced steps.
//!
//! A second simulation replays the steps from a checkpoint. So the run itself records nothing, and a diagram is the
//! same however the run came to its step.

mod diagram;
mod plan;
mod rows;
mod sampler;
mod window;

pub use diagram::SpaceTimeDiagram;
pub use plan::{SpaceTimeOptions, SpaceTimePlan};
pub use sampler::SpaceTimeSampler;
pub use window::{StepWindow, WINDOW_LENGTH_LIMITS};
