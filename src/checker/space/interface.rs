//! What the analysis requires of a set of configurations.

use super::group::Group;

/// The index of a configuration in its [`Space`].
pub type ConfigurationIndex = u32;

/// One way in which a step changes a configuration.
#[derive(Clone, Copy, Debug)]
pub struct Transition {
    /// With symmetry it can be the source, if two agents exchange their states.
    pub target: ConfigurationIndex,
    /// Whether an agent becomes a leader or ceases to be one, which ends the term of an election.
    pub changes_leaders: bool,
    pub probability: f64,
}

/// A set of configurations that is closed under steps, numbered from 0.
pub trait Space {
    fn configuration_count(&self) -> u32;

    /// Estimates its memory.
    fn count_bytes(&self) -> usize;

    /// Replaces `groups` with those of `configuration`.
    fn read_groups(&self, configuration: ConfigurationIndex, groups: &mut Vec<Group>);

    /// Appends the transitions from `configuration`, among which a target may repeat. The remaining probability is
    /// that of a step that changes no state.
    fn append_transitions(&mut self, configuration: ConfigurationIndex, transitions: &mut Vec<Transition>);
}
