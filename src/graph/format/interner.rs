//! A map from node names to agents. Its lookups dominate the time of a large import.

use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashTable};

use crate::graph::Agent;

/// Maps names to agents. The names are concatenated in one string, for cache locality.
#[derive(Debug, Default)]
pub(super) struct NameInterner {
    buffer: String,
    table: HashTable<Entry>,
    /// The entries of `table`, in order of insertion.
    entries: Vec<Entry>,
    hasher: DefaultHashBuilder,
}

/// An agent and the range of its name in the buffer. The limit on a file's size keeps offsets within 32 bits.
#[derive(Clone, Copy, Debug)]
struct Entry {
    start: u32,
    end: u32,
    agent: Agent,
}

impl Entry {
    fn get_name<'a>(&self, buffer: &'a str) -> &'a str {
        &buffer[self.start as usize..self.end as usize]
    }
}

impl NameInterner {
    /// Returns the agent called `name`.
    pub fn get(&self, name: &str) -> Option<Agent> {
        let entry = self.table.find(self.hasher.hash_one(name), |entry| entry.get_name(&self.buffer) == name);
        entry.map(|entry| entry.agent)
    }

    /// Maps `name`, which must not be present yet, to `agent`.
    pub fn insert(&mut self, name: &str, agent: Agent) {
        let Self { buffer, table, entries, hasher } = self;
        let start = buffer.len() as u32;
        *buffer += name;
        let entry = Entry { start, end: buffer.len() as u32, agent };
        entries.push(entry);
        table.insert_unique(hasher.hash_one(name), entry, |entry| hasher.hash_one(entry.get_name(buffer)));
    }

    /// Returns each name with its agent, in order of insertion.
    pub fn iter(&self) -> impl Iterator<Item = (&str, Agent)> {
        self.entries.iter().map(|entry| (entry.get_name(&self.buffer), entry.agent))
    }

    /// Returns the name of `agent`, or an empty string if it has none. Takes O(n).
    pub fn find_name(&self, agent: Agent) -> &str {
        self.iter().find(|&(_, candidate)| candidate == agent).map_or("", |(name, _)| name)
    }
}
