//! What a trial measures.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::language::{Program, Specification};
use crate::number_format::format_compact;

const FIRST_PREFIX: &str = "first:";
const FINAL_PREFIX: &str = "final:";
/// The measures of every text with a specification.
const SPECIFICATION_MEASURES: [Measure; 3] = [Measure::Convergence, Measure::Holding, Measure::Stabilization];

/// What a trial measures. It is displayed as its value of the key `measure`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Measure {
    /// The first safe step.
    Convergence,
    /// The steps from the first safe one to the end of that term.
    Holding,
    /// The first step with a configuration whose term cannot end.
    Stabilization,
    /// The first step at which the predicate with this name holds.
    First(String),
    /// Whether the predicate, or the plot of a condition, with this name holds at the step limit, or else at convergence.
    FinalCondition(String),
    /// The value of the plot with this name at the step limit, or else at convergence.
    FinalValue(String),
}

/// The kind of number that the mean of a measure is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Quantity {
    /// A number of steps.
    Time,
    /// The share of the trials in which a condition holds.
    Probability,
    /// Any real number.
    Value,
}

impl Measure {
    /// Parses `text`, in which a name is one of `program`. [`Self::check_applicable`] tells whether it exists.
    pub fn parse(text: &str, program: &Program) -> Result<Self, String> {
        if let Some(name) = text.strip_prefix(FIRST_PREFIX) {
            return Ok(Self::First(name.trim().to_owned()));
        }
        if let Some(name) = text.strip_prefix(FINAL_PREFIX) {
            return Ok(Self::from_final_name(name.trim(), program));
        }
        let measure = SPECIFICATION_MEASURES.into_iter().find(|measure| measure.to_string() == text);
        measure.ok_or_else(|| {
            format!("`{text}` is not one of convergence, holding, stabilization, {FIRST_PREFIX}NAME, {FINAL_PREFIX}NAME")
        })
    }

    fn from_final_name(name: &str, program: &Program) -> Self {
        let is_condition = program.find_predicate(name).is_some()
            || program.plots.iter().any(|plot| plot.name == name && plot.expr.is_condition);
        if is_condition { Self::FinalCondition(name.to_owned()) } else { Self::FinalValue(name.to_owned()) }
    }

    /// Returns the measures of what `program` declares.
    pub fn list_applicable(program: &Program) -> Vec<Self> {
        let mut measures = Vec::new();
        if program.specification() != Specification::Absent {
            measures.extend(SPECIFICATION_MEASURES);
        }
        let predicate_names = program.predicates.iter().map(|predicate| &predicate.name);
        measures.extend(predicate_names.clone().cloned().map(Self::First));
        let names = predicate_names.chain(program.plots.iter().map(|plot| &plot.name));
        measures.extend(names.map(|name| Self::from_final_name(name, program)));
        measures
    }

    /// Fails unless `program`, whose plots have `plot_names`, can be measured in this way with or without a step limit.
    pub(super) fn check_applicable(
        &self,
        program: &Program,
        plot_names: &[&str],
        has_step_limit: bool,
    ) -> Result<(), String> {
        let mut applicable = Self::list_applicable(program);
        if program.plots.is_empty() {
            applicable.extend(plot_names.iter().map(|&name| Self::FinalValue(name.to_owned())));
        }
        let never_converges = program.specification() == Specification::Absent;
        let no_specification =
            "this protocol has no leader, `correct when` or `safe when`, so it never converges";
        if !applicable.contains(self) {
            let names: Vec<String> = applicable.iter().map(Self::to_string).collect();
            let cause = match self {
                Self::First(name) => format!("this protocol has no predicate `{name}`"),
                Self::FinalCondition(name) | Self::FinalValue(name) => {
                    format!("this protocol has no predicate or plot `{name}`")
                }
                _ => no_specification.to_owned(),
            };
            return Err(if names.is_empty() {
                cause
            } else {
                format!("{cause}; its measures are {}", names.join(", "))
            });
        }
        if self.quantity() != Quantity::Time && never_converges && !has_step_limit {
            return Err(format!("{no_specification}; give the step as max-steps"));
        }
        Ok(())
    }

    /// The kind of number that its mean is.
    pub fn quantity(&self) -> Quantity {
        match self {
            Self::FinalCondition(_) => Quantity::Probability,
            Self::FinalValue(_) => Quantity::Value,
            _ => Quantity::Time,
        }
    }

    /// Formats its name in a heading. `max_steps` is the step limit of the trials.
    pub fn format_title(&self, max_steps: Option<u128>) -> String {
        let last_step =
            max_steps.map_or("convergence".to_owned(), |step| format!("step {}", format_compact(step)));
        match self {
            Self::Convergence => "Convergence time".to_owned(),
            Self::Holding => "Holding time".to_owned(),
            Self::Stabilization => "Stabilization time".to_owned(),
            Self::First(name) => format!("Time until {name}"),
            Self::FinalCondition(name) => format!("Probability of {name} at {last_step}"),
            Self::FinalValue(name) => format!("Value of “{name}” at {last_step}"),
        }
    }
}

impl fmt::Display for Measure {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Convergence => formatter.write_str("convergence"),
            Self::Holding => formatter.write_str("holding"),
            Self::Stabilization => formatter.write_str("stabilization"),
            Self::First(name) => write!(formatter, "{FIRST_PREFIX}{name}"),
            Self::FinalCondition(name) | Self::FinalValue(name) => write!(formatter, "{FINAL_PREFIX}{name}"),
        }
    }
}
