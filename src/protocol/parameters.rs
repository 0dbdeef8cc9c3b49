//! Parameter values: each follows a formula in N and Δ, unless the user overrides it.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use strum::{AsRefStr, EnumString, IntoStaticStr};

use super::graph_metrics::GraphMetrics;
use crate::language::Diagnostic;

/// N, Δ, or a parameter of the paper's protocols.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, AsRefStr, EnumString, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum ParameterKey {
    /// The known upper bound on the number of agents n.
    #[strum(serialize = "N")]
    N,
    /// The known upper bound on the degree δ.
    #[strum(serialize = "Delta")]
    Delta,
    /// The maximum of the timer that leaders reset.
    Tmax,
    /// The lifetime of a new virus, in P_RD.
    Tvirus,
    /// The lifetime of a new shield, in P_RD.
    Tshld,
    /// 1/p, where p is the probability that a leader releases a virus, in P_RD.
    InverseP,
}

impl ParameterKey {
    /// Every variant. The formula of each depends only on those before it.
    pub const ALL: [Self; 6] = [Self::N, Self::Delta, Self::Tmax, Self::Tvirus, Self::Tshld, Self::InverseP];

    /// Returns its name in scenarios and links, such as `inverse_p`.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Returns the key called `name`, if there is one.
    pub fn from_name(name: &str) -> Option<Self> {
        name.parse().ok()
    }

    /// Returns its notation in the paper, in which `_` starts a subscript.
    pub fn symbol(self) -> &'static str {
        match self {
            Self::N => "N",
            Self::Delta => "Δ",
            Self::Tmax => "t_max",
            Self::Tvirus => "t_virus",
            Self::Tshld => "t_shld",
            Self::InverseP => "1/p",
        }
    }

    /// Returns its smallest valid value.
    pub fn min_value(self) -> u128 {
        match self {
            Self::N => 2,
            Self::Delta | Self::Tmax | Self::InverseP => 1,
            Self::Tvirus | Self::Tshld => 0,
        }
    }

    /// Returns whether it is N or Δ, which describe the graph and not the protocol.
    pub fn is_graph_bound(self) -> bool {
        matches!(self, Self::N | Self::Delta)
    }
}

/// Why a parameter has no valid value.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ParameterError {
    /// An override is below the key's minimum.
    #[error("{} must be at least {}", .0.name(), .0.min_value())]
    TooSmall(ParameterKey),
    /// The formula of a declared parameter cannot be evaluated, or its value is not from 0 to 10³⁶.
    #[error("{name} has no value ({error}); change its formula or a parameter in it, or set it yourself")]
    InvalidFormula {
        /// The parameter's name.
        name: String,
        /// The cause, with its location in the source.
        error: Diagnostic,
    },
}

impl ParameterError {
    /// The name of the parameter that has no value.
    pub fn parameter_name(&self) -> &str {
        match self {
            Self::TooSmall(key) => key.name(),
            Self::InvalidFormula { name, .. } => name,
        }
    }
}

/// The parameter values that the user has set. They are sorted by name, so that equal sets compare as equal.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ParameterOverrides(Vec<(String, u128)>);

impl ParameterOverrides {
    /// Returns the override of the parameter `name`, if there is one.
    pub fn get(&self, name: impl AsRef<str>) -> Option<u128> {
        self.0.iter().find(|(other, _)| other == name.as_ref()).map(|&(_, value)| value)
    }

    /// Overrides the parameter `name` with `value`, or with `None` removes its override. Fails, and changes
    /// nothing, if `name` is that of a [`ParameterKey`] and `value` is below its minimum.
    pub fn set(&mut self, name: impl AsRef<str>, value: Option<u128>) -> Result<(), ParameterError> {
        let name = name.as_ref();
        if let Some(key) = ParameterKey::from_name(name)
            && value.is_some_and(|value| value < key.min_value())
        {
            return Err(ParameterError::TooSmall(key));
        }
        self.0.retain(|(other, _)| other != name);
        if let Some(value) = value {
            let index = self.0.partition_point(|(other, _)| other.as_str() < name);
            self.0.insert(index, (name.to_owned(), value));
        }
        Ok(())
    }

    /// Removes the override of every parameter that is not in `names`.
    pub fn retain_names(&mut self, names: &[&str]) {
        self.0.retain(|(name, _)| names.contains(&name.as_str()));
    }
}

/// A parameter with its value and its default.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parameter {
    /// Its name in scenarios and links.
    pub name: Cow<'static, str>,
    /// The override if there is one, and otherwise the default.
    pub value: u128,
    /// The formula of the default, in which `_` starts a subscript.
    pub formula: Cow<'static, str>,
    /// The value of the formula, if it has one from 0 to 10³⁶.
    pub default_value: Option<u128>,
}

/// N, Δ and a protocol's own parameters, in dependency order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parameters(Vec<Parameter>);

impl Parameters {
    /// Resolves N and Δ, which every protocol has.
    pub(super) fn resolve_graph_bounds(overrides: &ParameterOverrides, metrics: &GraphMetrics) -> Self {
        let resolve = |key: ParameterKey, formula: &'static str, graph_value: u32| {
            let default_value = key.min_value().max(graph_value.into());
            Parameter {
                name: key.name().into(),
                value: overrides.get(key).unwrap_or(default_value),
                formula: formula.into(),
                default_value: Some(default_value),
            }
        };
        Self(vec![
            resolve(ParameterKey::N, "n", metrics.node_count),
            resolve(ParameterKey::Delta, "δ", metrics.max_degree),
        ])
    }

    pub(super) fn push(&mut self, parameter: Parameter) {
        self.0.push(parameter);
    }

    /// Every parameter, in dependency order.
    pub fn as_slice(&self) -> &[Parameter] {
        &self.0
    }

    /// Returns the parameter called `name`, if the protocol has one.
    pub fn find(&self, name: impl AsRef<str>) -> Option<&Parameter> {
        self.0.iter().find(|parameter| parameter.name == name.as_ref())
    }

    /// Returns the value of `key`. Panics if the protocol does not have that parameter.
    pub fn get_value(&self, key: ParameterKey) -> u128 {
        self.find(key).expect("the protocol has this parameter").value
    }
}
