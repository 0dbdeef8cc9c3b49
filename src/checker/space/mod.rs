//! Numbered sets of configurations, with the transitions between them.
//!
//! | Space | Has | Numbers a configuration by |
//! |---|---|---|
//! | `product` | Every configuration | Its states as digits |
//! | `multiset` | Every configuration, up to permutations of the agents | The combinatorial number system |
//! | `reachable` | Those that a start reaches, with or without symmetry | The order of discovery |

mod group;
mod interface;
mod multiset;
mod product;
mod reachable;
mod table;

pub(super) use group::{Group, PermutationCounter, collect_groups, expand_groups, visit_group_pairs};
pub(super) use interface::{ConfigurationIndex, Space, Transition};
pub(super) use multiset::MultisetSpace;
pub(super) use product::ProductSpace;
pub(super) use reachable::{Explorer, ReachableSpace};
