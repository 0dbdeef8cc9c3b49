//! Accumulates the nodes and edges that a reader finds. All readers use it, so it enforces the size limits.

use super::attributes::{NodeAttributes, collect_ids, collect_positions};
use super::error::{ImportErrorKind, Result, quote_excerpt};
use super::imported::ImportedGraph;
use super::interner::NameInterner;
use super::listed_edges::{DirectionRule, ListedEdges};
use super::options::ImportOptions;
use super::text::DecodedText;
use crate::graph::{Agent, Pair, check_size};
use crate::limits::{MAX_AGENTS, MAX_EDGES};
use crate::number_format::format_count;
use crate::unicode::to_nfc;

/// An edge's reference to a node that had not been declared yet.
#[derive(Debug)]
struct ForwardReference {
    agent: Agent,
    /// The byte offset of the reference in the text.
    offset: usize,
}

/// A graph under construction.
///
/// A format either names its nodes, which become agents in order of first mention, or declares a count of
/// numbered nodes with [`Self::add_numbered_nodes`].
#[derive(Debug, Default)]
pub(super) struct GraphBuilder {
    /// The title of the format. A reader may replace it with that of a dialect.
    pub format_title: &'static str,
    /// The direction of each edge that does not declare its own.
    pub is_directed: bool,
    /// Whether the graph stays directed even if every arc has its reverse, as in a scenario.
    pub is_direction_binding: bool,
    /// Whether the edges are arcs only because the format has no other way to list them.
    is_matrix: bool,
    /// The edges so far.
    pub edges: ListedEdges,
    /// Assumptions of the reader that the user should check.
    pub notes: Vec<String>,
    /// Nodes that contain other nodes. Such a node is kept only if it has edges.
    pub group_nodes: Vec<Agent>,
    /// Whether the file had bytes that could not be decoded.
    has_decoding_errors: bool,
    names: NameInterner,
    attributes: Vec<NodeAttributes>,
    is_declared: Vec<bool>,
    forward_references: Vec<ForwardReference>,
    /// The number of agent 0 in a format with numbered nodes.
    first_number: u32,
}

impl GraphBuilder {
    /// Returns an empty builder for `source`, which is in the format `format_title`.
    pub fn new(format_title: &'static str, source: &DecodedText) -> Self {
        let mut builder = Self { format_title, has_decoding_errors: source.has_errors, ..Self::default() };
        if source.is_encoding_assumed {
            builder.notes.push("the file is not in UTF-8, and was read as Windows-1252".into());
        }
        builder
    }

    /// Makes each edge an arc, as the entries of a matrix are. If all have their reverse, the graph is undirected.
    pub fn set_matrix_direction(&mut self) {
        self.is_directed = true;
        self.is_matrix = true;
    }

    /// Returns the number of nodes so far.
    pub fn node_count(&self) -> u32 {
        self.attributes.len() as u32
    }

    /// Returns the number of edges so far, including self-loops and duplicates.
    pub fn edge_count(&self) -> usize {
        self.edges.pairs.len()
    }

    /// Returns the names of the nodes that have one.
    pub fn names(&self) -> &NameInterner {
        &self.names
    }

    /// Returns the attributes of `agent`.
    pub fn attributes_mut(&mut self, agent: Agent) -> &mut NodeAttributes {
        &mut self.attributes[agent as usize]
    }

    /// Returns the node called `name`, compared in Unicode normalization form C.
    pub fn find_node(&self, name: &str) -> Option<Agent> {
        self.names.get(&to_nfc(name))
    }

    /// Returns the node called `name`, and adds it first if this is its first mention.
    pub fn get_or_add_node(&mut self, name: &str) -> Result<Agent, ImportErrorKind> {
        if let Some(agent) = self.find_node(name) {
            return Ok(agent);
        }
        // Two names that differ only in undecodable bytes would be merged into one agent.
        if self.has_decoding_errors && name.contains(char::REPLACEMENT_CHARACTER) {
            return Err(ImportErrorKind::Encoding(quote_excerpt(name)));
        }
        if name.is_empty() {
            return Err(ImportErrorKind::Missing("a node's name"));
        }
        let agent = self.add_unnamed_node()?;
        self.names.insert(&to_nfc(name), agent);
        Ok(agent)
    }

    /// Adds a node without a name.
    pub fn add_unnamed_node(&mut self) -> Result<Agent, ImportErrorKind> {
        if u64::from(self.node_count()) == MAX_AGENTS {
            return Err(ImportErrorKind::TooManyAgents);
        }
        self.attributes.push(NodeAttributes::default());
        self.is_declared.push(false);
        Ok(self.node_count() - 1)
    }

    /// Records the declaration of the node `name`. Fails if it has been declared before.
    pub fn declare_node(&mut self, name: &str) -> Result<Agent, ImportErrorKind> {
        let agent = self.get_or_add_node(name)?;
        if std::mem::replace(&mut self.is_declared[agent as usize], true) {
            return Err(ImportErrorKind::RepeatedNode(quote_excerpt(name)));
        }
        Ok(agent)
    }

    /// Returns the node `name` for an edge at the byte `offset`. Its declaration may come later.
    pub fn reference_node(&mut self, name: &str, offset: usize) -> Result<Agent, ImportErrorKind> {
        let next_agent = self.node_count();
        let agent = self.get_or_add_node(name)?;
        if agent == next_agent {
            self.forward_references.push(ForwardReference { agent, offset });
        }
        Ok(agent)
    }

    /// Returns the edge at the byte `offset` between the nodes `names`, as [`Self::reference_node`] finds them.
    pub fn reference_edge(
        &mut self,
        names: [Option<&str>; 2],
        offset: usize,
    ) -> Result<Pair, ImportErrorKind> {
        let [Some(source), Some(target)] = names else {
            return Err(ImportErrorKind::missing_endpoint(names[0].is_some()));
        };
        Ok([self.reference_node(source, offset)?, self.reference_node(target, offset)?])
    }

    /// Returns an error, located in `text`, for the first referenced node that was never declared.
    pub fn check_references(&self, text: &str) -> Result {
        match self.forward_references.iter().find(|reference| !self.is_declared[reference.agent as usize]) {
            Some(&ForwardReference { agent, offset }) => {
                Err(ImportErrorKind::UnknownNode(quote_excerpt(self.names.find_name(agent)))
                    .at_offset(text, offset))
            }
            None => Ok(()),
        }
    }

    /// Adds `node_count` nodes numbered from `first_number`, if they and `edge_count` are within the limits.
    pub fn add_numbered_nodes(
        &mut self,
        first_number: u32,
        node_count: u128,
        edge_count: u128,
    ) -> Result<(), ImportErrorKind> {
        check_size(node_count, edge_count)?;
        self.first_number = first_number;
        self.attributes.resize(node_count as usize, NodeAttributes::default());
        Ok(())
    }

    /// Parses `token` as the number of a node from [`Self::add_numbered_nodes`].
    pub fn parse_node_number(&self, token: Option<&str>) -> Result<Agent, ImportErrorKind> {
        let token = token.ok_or(ImportErrorKind::Missing("a node's number"))?;
        let agent = token.parse::<u32>().ok().and_then(|number| number.checked_sub(self.first_number));
        agent
            .filter(|&agent| agent < self.node_count())
            .ok_or_else(|| ImportErrorKind::out_of_range(token, self.first_number, self.node_count()))
    }

    /// Parses the next two `tokens` as the node numbers of an edge.
    pub fn parse_numbered_edge<'a>(
        &self,
        tokens: &mut impl Iterator<Item = &'a str>,
    ) -> Result<Pair, ImportErrorKind> {
        Ok([self.parse_node_number(tokens.next())?, self.parse_node_number(tokens.next())?])
    }

    /// Adds the note that the file has further graphs, which were not read.
    pub fn note_multiple_graphs(&mut self) {
        self.notes.push("the file contains several graphs, and this is the first".into());
    }

    /// Returns an error if `additional` more edges would exceed the limit.
    pub fn check_edge_capacity(&self, additional: u64) -> Result<(), ImportErrorKind> {
        if self.edge_count() as u64 + additional > MAX_EDGES {
            Err(ImportErrorKind::TooManyEdges)
        } else {
            Ok(())
        }
    }

    /// Adds `edge`. If `directed` is `None`, its direction is the final value of [`Self::is_directed`].
    pub fn add_edge(&mut self, edge: Pair, directed: Option<bool>) -> Result<(), ImportErrorKind> {
        self.check_edge_capacity(1)?;
        self.edges.push(edge, directed);
        Ok(())
    }

    /// Sets the weight of the last edge, if `text` is a number.
    pub fn set_last_weight(&mut self, text: &str) {
        if let Ok(weight) = text.trim().parse() {
            self.edges.set_last_weight(weight);
        }
    }

    /// Builds and validates the population. `options` are those that select this reading of the file.
    pub fn build(mut self, options: ImportOptions) -> Result<ImportedGraph> {
        let mut labels = self.take_labels();
        self.omit_unused_groups(&mut labels);
        let rule = DirectionRule {
            is_directed_by_default: self.is_directed,
            is_binding: self.is_direction_binding,
            requested: options.directed,
        };
        let declares_arcs = self.edges.has_arcs(rule) && !self.is_matrix;
        let mut imported =
            self.edges.simplify(self.attributes.len() as u32, rule).map_err(ImportErrorKind::from)?;
        let population = &mut imported.population;
        if declares_arcs && options.directed.is_none() && !population.graph.is_directed() {
            self.notes.push("every arc has its reverse, so the graph is undirected".into());
        }
        population.labels = labels;
        population.positions = collect_positions(&self.attributes, &population.graph);
        population.ids = collect_ids(&self.attributes)?;
        population.validate().map_err(ImportErrorKind::from)?;
        let mut labels = population.labels.iter().flatten();
        if self.has_decoding_errors && labels.any(|label| label.contains(char::REPLACEMENT_CHARACTER)) {
            self.notes.push("some labels have undecodable characters, as the file is not in UTF-8".into());
        }
        Ok(ImportedGraph { format: self.format_title, options, notes: self.notes, ..imported })
    }

    /// Removes the group nodes without edges, with their `labels`, and renumbers the others.
    fn omit_unused_groups(&mut self, labels: &mut Option<Vec<String>>) {
        if self.group_nodes.is_empty() {
            return;
        }
        let mut is_kept = vec![true; self.attributes.len()];
        for &group in &self.group_nodes {
            is_kept[group as usize] = false;
        }
        for &agent in self.edges.pairs.as_flattened() {
            is_kept[agent as usize] = true;
        }
        let kept_agents: Vec<Agent> =
            (0..self.node_count()).filter(|&agent| is_kept[agent as usize]).collect();
        let omitted_count = is_kept.len() - kept_agents.len();
        if omitted_count > 0 {
            self.notes
                .push(format!("omitted {} without edges", format_count(omitted_count as u64, "group node")));
        }
        for agent in self.edges.pairs.as_flattened_mut() {
            *agent = kept_agents.partition_point(|kept| kept < agent) as Agent;
        }
        self.attributes =
            kept_agents.iter().map(|&agent| std::mem::take(self.attributes_mut(agent))).collect();
        if let Some(labels) = labels {
            *labels = kept_agents.iter().map(|&agent| std::mem::take(&mut labels[agent as usize])).collect();
        }
    }

    /// Returns each node's label, or else its name, or else its number. `None` if each equals the agent's index.
    fn take_labels(&mut self) -> Option<Vec<String>> {
        let mut labels: Vec<_> = self.attributes.iter_mut().map(|node| node.label.take()).collect();
        for (name, agent) in self.names.iter() {
            labels[agent as usize].get_or_insert_with(|| name.into());
        }
        let numbered = (self.first_number..).zip(labels);
        let labels: Vec<_> =
            numbered.map(|(number, label)| label.unwrap_or_else(|| number.to_string())).collect();
        let is_informative = labels.iter().enumerate().any(|(agent, label)| *label != agent.to_string());
        is_informative.then_some(labels)
    }
}
