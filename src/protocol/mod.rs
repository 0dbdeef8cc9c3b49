//! Protocols: their sources, their binding to the parameters of a scenario, and their static analysis.
//!
//! [`ProtocolKind`] is the entry point. `library/` holds the bundled sources, P_ID and P_RD among them.

pub(crate) mod analysis;
mod assumption;
mod bound_program;
mod coins;
mod condition_range;
mod conditions;
mod definition;
mod description;
mod executed_lines;
mod formulas;
mod graph_metrics;
mod identifiers;
mod kind;
mod legend;
mod library;
mod margin;
mod parameters;
mod plot_chart;
mod plots;
mod probability;
mod specialization;
mod starts;
mod style;
mod theorem_bound;
mod typeset;
mod variable;

pub use crate::language::{FaultPreset, StartPreset};
pub use analysis::{EstimateCoverage, ProtocolFeatures, TimerDescription};
pub use assumption::Assumption;
pub(crate) use bound_program::BoundProgram;
pub(crate) use conditions::{CORRECT_BIT, PREDICATE_BITS, SAFE_BIT};
pub use definition::ProtocolDefinition;
pub use description::ProtocolDescription;
pub use executed_lines::ExecutedLines;
pub use graph_metrics::GraphMetrics;
pub(crate) use identifiers::Identifiers;
pub use kind::ProtocolKind;
pub use legend::{LegendSymbol, list_value_fills};
pub use library::{LIBRARY, LibraryEntry, Listing, ProtocolGroup};
pub use parameters::{Parameter, ParameterError, ParameterKey, ParameterOverrides, Parameters};
pub use plot_chart::{PlotChart, PlotSeries};
pub(crate) use plots::PlotSet;
pub use probability::Probability;
pub(crate) use starts::StartInput;
pub(crate) use style::quantize_level;
pub use style::{AgentStyle, Fill, MAX_DISTINCT_COLOURS};
pub use theorem_bound::{TheoremBound, TheoremBounds};
pub use typeset::get_parameter_symbol;
pub use variable::{Variable, VariableKind};
