//! The keys of a link that say what the Check view checks.

use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantArray};

use super::ScenarioError;
use super::error::{parse_choice, parse_count};

/// The keys of a [`CheckSetup`]. Each has a hyphen, so that no parameter of a protocol can have its name.
pub(super) const CHECK_KEYS: [&str; 4] = ["check-over", "max-agents", "false-ids", "search-budget"];

/// The default work of a search for the worst start, in simulated steps. It takes some seconds.
pub const DEFAULT_SEARCH_BUDGET: u64 = 1_000_000_000;

/// The starts that a check covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum CheckMode {
    /// Every configuration of the scenario's graph.
    All,
    /// The configurations that the scenario's start can reach.
    Start,
    /// Every configuration of every connected undirected graph with few agents.
    Graphs,
    /// Every configuration of every weakly connected directed graph with few agents.
    DirectedGraphs,
    /// The starts that a search for the slowest one tries.
    Search,
}

impl CheckMode {
    /// Returns its value of the key `check-over`.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Returns whether it ignores the scenario's graph, and enumerates graphs.
    pub fn enumerates_graphs(self) -> bool {
        matches!(self, Self::Graphs | Self::DirectedGraphs)
    }
}

/// The options of the Check view.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CheckSetup {
    /// The starts that are covered.
    pub mode: CheckMode,
    /// The most agents of an enumerated graph.
    pub max_node_count: u32,
    /// The number of false identifiers below the smallest true one.
    pub false_id_count: u32,
    /// The work of a search, in simulated steps.
    pub search_budget: u64,
}

impl Default for CheckSetup {
    fn default() -> Self {
        Self {
            mode: CheckMode::All,
            max_node_count: 3,
            false_id_count: 1,
            search_budget: DEFAULT_SEARCH_BUDGET,
        }
    }
}

impl CheckSetup {
    /// Sets the link key `key` from `text`. A count is limited only by the check that uses it.
    pub fn set_field(&mut self, key: &str, text: &str) -> Result<(), ScenarioError> {
        match key {
            "check-over" => {
                self.mode = parse_choice(key, text, CheckMode::VARIANTS.iter().copied(), CheckMode::name)?
            }
            "max-agents" => self.max_node_count = parse_count(key, text)?.try_into().unwrap_or(u32::MAX),
            "false-ids" => self.false_id_count = parse_count(key, text)?.try_into().unwrap_or(u32::MAX),
            "search-budget" => self.search_budget = parse_count(key, text)?.try_into().unwrap_or(u64::MAX),
            _ => return Err(ScenarioError::new(format!("`{key}` is not an option of a check"))),
        }
        Ok(())
    }

    /// Returns each of [`CHECK_KEYS`] with its text, or with `None` if it has its default.
    pub(super) fn to_entries(self) -> [(&'static str, Option<String>); CHECK_KEYS.len()] {
        let texts = self.format_values();
        let default_texts = Self::default().format_values();
        std::array::from_fn(|index| {
            (CHECK_KEYS[index], (texts[index] != default_texts[index]).then(|| texts[index].clone()))
        })
    }

    /// Returns the text of each of [`CHECK_KEYS`].
    fn format_values(self) -> [String; CHECK_KEYS.len()] {
        [
            self.mode.name().to_owned(),
            self.max_node_count.to_string(),
            self.false_id_count.to_string(),
            self.search_budget.to_string(),
        ]
    }
}
