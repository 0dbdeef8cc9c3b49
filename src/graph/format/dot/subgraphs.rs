//! Tracks the members of DOT subgraphs, and deduplicates them only when an edge statement needs them.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;

use crate::graph::Agent;

/// The scope of the top-level graph. A scope is a namespace for the names of subgraphs.
pub(super) const ROOT_SCOPE: usize = 0;

/// The nodes on one side of an edge operator.
pub(super) enum NodeSet {
    /// One node.
    Single(Agent),
    /// A node list or an anonymous subgraph, as a range of [`SubgraphTable::mentions`].
    Mentions(Range<usize>),
    /// The index of a named subgraph, which may be reopened any number of times.
    Named(usize),
}

/// A subgraph whose body is about to be parsed.
pub(super) struct OpenSubgraph {
    /// The scope of the subgraphs nested in it.
    pub scope: usize,
    /// Its index among the named subgraphs, unless it is anonymous.
    pub named_index: Option<usize>,
}

#[derive(Default)]
struct NamedSubgraph {
    scope: usize,
    /// Distinct nodes, in order of first mention.
    members: Vec<Agent>,
    /// Ranges of mentions that have not been merged into `members` yet.
    pending: Vec<Range<usize>>,
}

/// The subgraphs of one graph.
#[derive(Default)]
pub(super) struct SubgraphTable<'a> {
    /// Each mention of a node in a subgraph or a list. Nested subgraphs are nested ranges of it.
    pub mentions: Vec<Agent>,
    /// The index in `named` for each enclosing scope and name.
    named_indices: HashMap<(usize, Cow<'a, str>), usize>,
    named: Vec<NamedSubgraph>,
    last_scope: usize,
    /// Scratch space for deduplication. All false between calls.
    is_seen: Vec<bool>,
}

impl<'a> SubgraphTable<'a> {
    /// Opens a subgraph in `parent_scope`, or reopens the one there that has the same `name`.
    pub fn open(&mut self, parent_scope: usize, name: Option<Cow<'a, str>>) -> OpenSubgraph {
        self.last_scope += 1;
        let Some(name) = name else { return OpenSubgraph { scope: self.last_scope, named_index: None } };
        let index = *self.named_indices.entry((parent_scope, name)).or_insert_with(|| {
            self.named.push(NamedSubgraph { scope: self.last_scope, ..NamedSubgraph::default() });
            self.named.len() - 1
        });
        OpenSubgraph { scope: self.named[index].scope, named_index: Some(index) }
    }

    /// Closes the subgraph or list whose mentions start at `first_mention`, and returns its nodes.
    pub fn close(&mut self, named_index: Option<usize>, first_mention: usize) -> NodeSet {
        let range = first_mention..self.mentions.len();
        let Some(index) = named_index else { return NodeSet::Mentions(range) };
        if !range.is_empty() {
            self.named[index].pending.push(range);
        }
        NodeSet::Named(index)
    }

    /// Returns whether `set` has no nodes. Takes O(1).
    pub fn is_empty(&self, set: &NodeSet) -> bool {
        match *set {
            NodeSet::Single(_) => false,
            NodeSet::Mentions(ref range) => range.is_empty(),
            NodeSet::Named(index) => {
                self.named[index].members.is_empty() && self.named[index].pending.is_empty()
            }
        }
    }

    /// Returns the distinct nodes of `set`, all of which must be below `node_count`.
    pub fn list_members(&mut self, set: &NodeSet, node_count: u32) -> Vec<Agent> {
        self.is_seen.resize(node_count as usize, false);
        match set {
            NodeSet::Single(agent) => vec![*agent],
            NodeSet::Mentions(range) => deduplicate(self.mentions[range.clone()].iter(), &mut self.is_seen),
            NodeSet::Named(index) => {
                let NamedSubgraph { members, pending, .. } = &mut self.named[*index];
                let added = pending.drain(..).flat_map(|range| &self.mentions[range]);
                *members = deduplicate(members.iter().chain(added), &mut self.is_seen);
                members.clone()
            }
        }
    }
}

/// Returns the first occurrence of each of `agents`. `is_seen` must be all false, and is left so.
fn deduplicate<'a>(agents: impl Iterator<Item = &'a Agent>, is_seen: &mut [bool]) -> Vec<Agent> {
    let is_first_occurrence = |&agent: &Agent| !std::mem::replace(&mut is_seen[agent as usize], true);
    let distinct: Vec<Agent> = agents.copied().filter(is_first_occurrence).collect();
    for &agent in &distinct {
        is_seen[agent as usize] = false;
    }
    distinct
}
