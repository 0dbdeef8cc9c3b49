//! Which axes of an experiment's plot are logarithmic, and how the axis of its measure is named.

use serde::{Deserialize, Serialize};

use crate::chart::plot::Scale;
use crate::experiment::{Experiment, Measure, Quantity};
use crate::scenario::ScenarioError;

/// The scales of a plot. The default is linear on both axes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Axes {
    /// Whether the horizontal axis is logarithmic.
    pub is_log_x: bool,
    /// Whether the vertical axis is logarithmic.
    pub is_log_y: bool,
}

impl Axes {
    const ALL: [Self; 4] = [
        Self { is_log_x: false, is_log_y: false },
        Self { is_log_x: true, is_log_y: false },
        Self { is_log_x: false, is_log_y: true },
        Self { is_log_x: true, is_log_y: true },
    ];

    /// Returns its value of the key `axes`.
    pub fn name(self) -> &'static str {
        match (self.is_log_x, self.is_log_y) {
            (false, false) => "linear",
            (true, false) => "log-x",
            (false, true) => "log-y",
            (true, true) => "log",
        }
    }

    /// Returns the axes called `name`, or without a name those that suit `experiment`.
    pub fn choose(experiment: &Experiment, name: Option<&str>) -> Result<Self, ScenarioError> {
        let Some(name) = name else { return Ok(Self::from_experiment(experiment)) };
        Self::ALL.into_iter().find(|axes| axes.name() == name).ok_or_else(|| {
            ScenarioError::for_field(
                "axes",
                format!("`{name}` is not one of {}", Self::ALL.map(Self::name).join(", ")),
            )
        })
    }

    /// x is logarithmic if its values are unevenly spaced, and y if the times are likely to differ widely.
    fn from_experiment(experiment: &Experiment) -> Self {
        let Some(variation) = experiment.variations.first() else { return Self::default() };
        let numbers: Vec<f64> =
            variation.values.iter().filter_map(|value| variation.to_number(value)).collect();
        let is_evenly_spaced = numbers.array_windows().all(|[a, b, c]| b - a == c - b);
        let is_log_x = !numbers.contains(&0.0) && !is_evenly_spaced;
        let may_differ_widely =
            is_log_x || experiment.measure == Measure::Holding || experiment.variations.len() > 1;
        let is_log_y = may_differ_widely && experiment.measure.quantity() == Quantity::Time;
        Self { is_log_x, is_log_y }
    }
}

pub(super) fn choose_scale(is_log: bool) -> Scale {
    if is_log { Scale::Log } else { Scale::Linear }
}

pub(super) fn format_measure_axis_name(experiment: &Experiment) -> String {
    let unit = if experiment.measure.quantity() == Quantity::Time { " (steps)" } else { "" };
    experiment.format_title() + unit
}
