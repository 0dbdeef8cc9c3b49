//! A space-time diagram as fills, with its range of shades fitted to the values that occur.

use serde::{Deserialize, Serialize};

use super::plan::SpaceTimePlan;
use super::rows::RowOrder;
use super::window::StepWindow;
use crate::graph::Agent;
use crate::protocol::{Fill, quantize_level};
use crate::simulation::engine::Engine;
use crate::statistics::Bounds;

/// The value of one variable at some agents and steps.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SpaceTimeDiagram {
    /// The index of the variable.
    pub variable: usize,
    /// The step of each column.
    pub window: StepWindow,
    /// The identifier of the first row's agent.
    pub origin_id: i64,
    /// The distance of each row's agent from that one, in ascending order.
    pub row_distances: Vec<u32>,
    /// The cells, column by column. Later columns are missing while it is being sampled, and after a runtime error.
    pub cells: Vec<Fill>,
    /// The values of the lowest and the highest level, if any cell is a [`Fill::Shade`] or a [`Fill::Virus`].
    pub level_range: Option<Bounds<i128>>,
}

/// A cell before the range of the levels is known.
#[derive(Clone, Copy)]
pub(super) enum Sample {
    /// A value with a colour of its own.
    Fill(Fill),
    /// A value that is shown as a level.
    Level(i128),
}

impl Sample {
    /// Reads `variable` of `agent`. `values` is a buffer with an entry for each variable.
    pub fn read(engine: &Engine, agent: Agent, variable: usize, values: &mut [i128]) -> Self {
        if engine.has_crashed(agent) {
            return Self::Fill(Fill::Crashed);
        }
        engine.read_values(agent, values);
        let value = values[variable];
        let display = engine.syntax_tree().display;
        if display.virus == Some(variable) && value == *engine.variables()[variable].kind.range().start() {
            return Self::Fill(Fill::Plain);
        }
        let is_timer = [display.ring, display.virus, display.shield].contains(&Some(variable));
        match engine.choose_fill(variable, value) {
            Fill::Shade(_) => Self::Level(value),
            _ if is_timer => Self::Level(value),
            fill => Self::Fill(fill),
        }
    }
}

impl SpaceTimeDiagram {
    /// Converts the `samples` of `plan` at `rows`. Their levels are those of a virus if `is_virus`.
    pub(super) fn new(plan: SpaceTimePlan, rows: &RowOrder, samples: &[Sample], is_virus: bool) -> Self {
        let mut level_range: Option<Bounds<i128>> = None;
        for sample in samples {
            if let Sample::Level(value) = *sample {
                level_range.get_or_insert(Bounds::from_exact(value)).include(value);
            }
        }
        let Bounds { lower, upper } = level_range.unwrap_or_default();
        let to_level_fill = if is_virus { Fill::Virus } else { Fill::Shade };
        let cells = samples.iter().map(|sample| match *sample {
            Sample::Fill(fill) => fill,
            Sample::Level(value) if value == upper => to_level_fill(u8::MAX),
            Sample::Level(value) => {
                to_level_fill(quantize_level(value.abs_diff(lower), upper.abs_diff(lower)))
            }
        });
        Self {
            variable: plan.variable,
            window: plan.window,
            origin_id: rows.origin_id,
            row_distances: rows.distances.clone(),
            cells: cells.collect(),
            level_range,
        }
    }

    /// The number of rows.
    pub fn row_count(&self) -> usize {
        self.row_distances.len()
    }

    /// Returns whether it has every column of its window.
    pub fn is_complete(&self) -> bool {
        self.cells.len() == self.row_count() * self.window.column_count as usize
    }
}
