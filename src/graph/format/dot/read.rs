//! A recursive-descent parser for the grammar in Graphviz's "DOT Language".

use std::borrow::Cow;

use strum::EnumString;

use super::label::{NODE_NAME_ESCAPE, expand_escapes, strip_html_tags};
use super::lexer::{Lexer, Token};
use super::subgraphs::{NodeSet, ROOT_SCOPE, SubgraphTable};
use super::write::SCALE_ATTRIBUTE;
use crate::graph::format::attributes::{AttributeKey, DIRECTED_ATTRIBUTE};
use crate::graph::format::builder::GraphBuilder;
use crate::graph::format::error::{ImportErrorKind, Result};
use crate::graph::format::limits::check_depth;
use crate::graph::format::text::get_offset;
use crate::graph::{Agent, Pair};
use crate::limits::MAX_BYTES;

/// Returns whether `text` starts like DOT. A bare `graph` needs a `{`, since it could be a name in an edge list.
pub(super) fn detect(text: &str) -> bool {
    starts_with_graph(text).unwrap_or(false)
}

fn starts_with_graph(text: &str) -> Result<bool> {
    let mut lexer = Lexer::new(text)?;
    let is_strict = lexer.accept("strict")?;
    if lexer.is_at("digraph") {
        return Ok(true);
    }
    if !lexer.is_at("graph") {
        return Ok(false);
    }
    let rest_of_line = text[get_offset(text, lexer.lexeme)..].lines().next().unwrap_or_default();
    if is_strict || rest_of_line.trim_end().ends_with('{') {
        return Ok(true);
    }
    lexer.advance()?;
    lexer.accept_id()?;
    Ok(lexer.is_at("{"))
}

/// Reads the first graph of `text` into `builder`.
pub(super) fn read(text: &str, builder: &mut GraphBuilder) -> Result {
    let mut lexer = Lexer::new(text)?;
    lexer.accept("strict")?;
    builder.is_directed = lexer.advance()? == Token::Symbol("digraph");
    lexer.accept_id()?;
    let mut parser = Parser {
        lexer,
        builder,
        subgraphs: SubgraphTable::default(),
        depth: 0,
        attribute_bytes: 0,
        edge_defaults: EdgeAttributes::default(),
        pending_edges: Vec::new(),
        scale: None,
    };
    parser.parse_block(ROOT_SCOPE)?;
    if let Some(scale) = parser.scale {
        for agent in 0..parser.builder.node_count() {
            parser.builder.attributes_mut(agent).unscale_position(scale);
        }
    }
    while parser.lexer.accept(";")? {}
    match parser.lexer.token {
        Token::End => {}
        Token::Symbol("strict" | "graph" | "digraph") => builder.note_multiple_graphs(),
        _ => return Err(parser.lexer.report_unexpected("nothing after the graph's closing `}`")),
    }
    Ok(())
}

/// A node as one statement mentions it.
struct NamedNode<'a> {
    agent: Agent,
    name: Cow<'a, str>,
}

/// A node attribute that the import keeps.
struct Attribute<'a> {
    key: AttributeKey,
    value: Cow<'a, str>,
}

/// The value of an edge's `dir`, which says where its arrowheads are.
#[derive(Clone, Copy, PartialEq, Eq, EnumString)]
#[strum(ascii_case_insensitive)]
enum EdgeDirection {
    Forward,
    Back,
    #[strum(serialize = "both", serialize = "none")]
    TwoWay,
}

/// The edge attributes that the import keeps.
#[derive(Clone, Copy, Default)]
struct EdgeAttributes {
    direction: Option<EdgeDirection>,
    weight: Option<f64>,
}

/// The attributes of a statement.
struct AttributeList<'a> {
    /// The last value of each node attribute.
    node: Vec<Attribute<'a>>,
    /// The edge attributes, with the defaults for those that the statement omits.
    edge: EdgeAttributes,
}

struct Parser<'a, 'b> {
    lexer: Lexer<'a>,
    builder: &'b mut GraphBuilder,
    subgraphs: SubgraphTable<'a>,
    /// The number of open braces.
    depth: usize,
    /// The total size of the applied attributes. It needs a limit of its own, because one label can apply to
    /// many nodes or repeat a name many times.
    attribute_bytes: usize,
    /// What `edge [...]` has set in this block and those around it.
    edge_defaults: EdgeAttributes,
    /// The edges of the statements whose attributes have not been read yet.
    pending_edges: Vec<Pair>,
    /// The factor by which an export has scaled the positions.
    scale: Option<f32>,
}

impl<'a> Parser<'a, '_> {
    /// Parses statements in braces. `scope` is the namespace of the subgraphs among them.
    fn parse_block(&mut self, scope: usize) -> Result {
        let opening_brace = self.lexer.lexeme;
        if !self.lexer.accept("{")? {
            return Err(self.lexer.report_unexpected("`{`"));
        }
        self.depth += 1;
        let outer_defaults = self.edge_defaults;
        check_depth(self.depth).map_err(|kind| self.lexer.locate_error(opening_brace, kind))?;
        while !self.lexer.accept("}")? {
            match self.lexer.token {
                Token::End => {
                    return Err(self.lexer.locate_error(opening_brace, ImportErrorKind::Unclosed("a `{`")));
                }
                Token::Symbol(";") => _ = self.lexer.advance()?,
                Token::Symbol("graph" | "node" | "edge") => self.parse_default_attributes()?,
                _ => self.parse_statement(scope)?,
            }
        }
        self.depth -= 1;
        self.edge_defaults = outer_defaults;
        Ok(())
    }

    fn parse_default_attributes(&mut self) -> Result {
        let is_for_edges = self.lexer.advance()? == Token::Symbol("edge");
        if !self.lexer.is_at("[") {
            return Err(self
                .lexer
                .report_unexpected("`[` (put a keyword in double quotes to use it as a name)"));
        }
        let attributes = self.parse_attributes()?;
        if is_for_edges {
            self.edge_defaults = attributes.edge;
        }
        Ok(())
    }

    /// Parses a chain of edges, nodes with attributes, a subgraph, or an attribute of the graph.
    fn parse_statement(&mut self, scope: usize) -> Result {
        let first_lexeme = self.lexer.lexeme;
        let first_id = self.lexer.accept_id()?;
        if let Some(name) = &first_id
            && self.lexer.accept("=")?
        {
            let value = self.lexer.expect_id("a value")?;
            self.apply_graph_attribute(name, &value);
            return Ok(());
        }
        let first_edge = self.pending_edges.len();
        let mut nodes = Vec::new();
        let mut sources = self.parse_node_set(first_id, scope, &mut nodes)?;
        while self.lexer.is_at("--") || self.lexer.is_at("->") {
            let operator = self.lexer.lexeme;
            if self.lexer.is_at("->") != self.builder.is_directed {
                let expected = if self.builder.is_directed {
                    "`->` in a digraph"
                } else {
                    "`--` in an undirected graph"
                };
                return Err(self.lexer.report_unexpected(expected));
            }
            self.lexer.advance()?;
            let first_id = self.lexer.accept_id()?;
            let targets = self.parse_node_set(first_id, scope, &mut nodes)?;
            self.add_edges(&sources, &targets).map_err(|kind| self.lexer.locate_error(operator, kind))?;
            sources = targets;
            // The attributes of an edge statement do not apply to its nodes.
            nodes.clear();
        }
        let attributes = self.parse_attributes()?;
        for node in &nodes {
            self.apply_attributes(node, &attributes.node)
                .map_err(|kind| self.lexer.locate_error(first_lexeme, kind))?;
        }
        self.commit_edges(first_edge, attributes.edge)
            .map_err(|kind| self.lexer.locate_error(first_lexeme, kind))
    }

    /// Adds the pending edges from the index `first_edge` on to the graph, with `attributes`.
    fn commit_edges(&mut self, first_edge: usize, attributes: EdgeAttributes) -> Result<(), ImportErrorKind> {
        let directed = attributes.direction.map(|direction| direction != EdgeDirection::TwoWay);
        for [source, target] in self.pending_edges.drain(first_edge..) {
            let is_reversed = attributes.direction == Some(EdgeDirection::Back);
            self.builder.add_edge(if is_reversed { [target, source] } else { [source, target] }, directed)?;
            if let Some(weight) = attributes.weight {
                self.builder.edges.set_last_weight(weight);
            }
        }
        Ok(())
    }

    /// Applies an attribute that Tenure's own export gives a graph, and ignores any other.
    fn apply_graph_attribute(&mut self, name: &str, value: &str) {
        match name {
            DIRECTED_ATTRIBUTE => self.builder.is_direction_binding = true,
            SCALE_ATTRIBUTE => self.scale = value.parse().ok(),
            _ => {}
        }
    }

    /// Parses a comma-separated list that starts with `first_id` and appends it to `nodes`, or else a subgraph.
    fn parse_node_set(
        &mut self,
        first_id: Option<Cow<'a, str>>,
        scope: usize,
        nodes: &mut Vec<NamedNode<'a>>,
    ) -> Result<NodeSet> {
        let Some(mut name) = first_id else { return self.parse_subgraph(scope) };
        let first_mention = self.subgraphs.mentions.len();
        loop {
            let agent = self
                .builder
                .get_or_add_node(&name)
                .map_err(|kind| self.lexer.locate_error(self.lexer.lexeme, kind))?;
            nodes.push(NamedNode { agent, name });
            while self.lexer.accept(":")? {
                self.lexer.expect_id("a port")?;
            }
            let is_last = !self.lexer.accept(",")?;
            let is_single = is_last && self.subgraphs.mentions.len() == first_mention;
            let is_in_subgraph = self.depth > 1;
            if !is_single || is_in_subgraph {
                self.subgraphs.mentions.push(agent);
            }
            if is_single {
                return Ok(NodeSet::Single(agent));
            }
            if is_last {
                return Ok(self.subgraphs.close(None, first_mention));
            }
            name = self.lexer.expect_id("a node after the comma")?;
        }
    }

    fn parse_subgraph(&mut self, parent_scope: usize) -> Result<NodeSet> {
        let name = if self.lexer.accept("subgraph")? {
            self.lexer.accept_id()?
        } else if self.lexer.is_at("{") {
            None
        } else {
            return Err(self.lexer.report_unexpected("a node or a subgraph"));
        };
        let first_mention = self.subgraphs.mentions.len();
        let subgraph = self.subgraphs.open(parent_scope, name);
        // A name without a body refers to an earlier subgraph.
        if subgraph.named_index.is_none() || self.lexer.is_at("{") {
            self.parse_block(subgraph.scope)?;
        }
        Ok(self.subgraphs.close(subgraph.named_index, first_mention))
    }

    /// Adds a pending edge from each of `sources` to each of `targets`.
    fn add_edges(&mut self, sources: &NodeSet, targets: &NodeSet) -> Result<(), ImportErrorKind> {
        if let (&NodeSet::Single(source), &NodeSet::Single(target)) = (sources, targets) {
            self.pending_edges.push([source, target]);
            return self.builder.check_edge_capacity(self.pending_edges.len() as u64);
        }
        if self.subgraphs.is_empty(sources) || self.subgraphs.is_empty(targets) {
            return Ok(());
        }
        let sources = self.subgraphs.list_members(sources, self.builder.node_count());
        let targets = self.subgraphs.list_members(targets, self.builder.node_count());
        let added_count = sources.len() as u64 * targets.len() as u64;
        self.builder.check_edge_capacity(self.pending_edges.len() as u64 + added_count)?;
        for &source in &sources {
            self.pending_edges.extend(targets.iter().map(|&target| [source, target]));
        }
        Ok(())
    }

    /// Parses any number of bracketed lists, and returns the last value of each attribute that is kept.
    fn parse_attributes(&mut self) -> Result<AttributeList<'a>> {
        let mut attributes = AttributeList { node: Vec::new(), edge: self.edge_defaults };
        while self.lexer.accept("[")? {
            while !self.lexer.accept("]")? {
                let name = self.lexer.expect_id("an attribute or `]`")?;
                if !self.lexer.accept("=")? {
                    return Err(self.lexer.report_unexpected("`=` after the attribute's name"));
                }
                let is_html = matches!(self.lexer.token, Token::Html(_));
                let value = self.lexer.expect_id("the attribute's value")?;
                if let Some(key) = AttributeKey::from_name(&name, AttributeKey::YUp) {
                    let value = if is_html { strip_html_tags(&value).into() } else { value };
                    attributes.node.retain(|earlier| earlier.key != key);
                    attributes.node.push(Attribute { key, value });
                } else if name == "dir" {
                    attributes.edge.direction = value.parse().ok();
                } else if name == "weight" {
                    attributes.edge.weight = value.parse().ok();
                } else {
                    self.apply_graph_attribute(&name, &value);
                }
                while self.lexer.accept(",")? || self.lexer.accept(";")? {}
            }
        }
        Ok(attributes)
    }

    fn apply_attributes(
        &mut self,
        node: &NamedNode,
        attributes: &[Attribute],
    ) -> Result<(), ImportErrorKind> {
        for Attribute { key, value } in attributes {
            let expansion_bytes = value.matches(NODE_NAME_ESCAPE).count().saturating_mul(node.name.len());
            self.attribute_bytes = (self.attribute_bytes + value.len()).saturating_add(expansion_bytes);
            if self.attribute_bytes > MAX_BYTES {
                return Err(ImportErrorKind::LabelsTooLong);
            }
            let node_attributes = self.builder.attributes_mut(node.agent);
            match key {
                AttributeKey::Label | AttributeKey::Name => {
                    node_attributes.set(*key, &expand_escapes(value, &node.name))?
                }
                _ => node_attributes.set(*key, value)?,
            }
        }
        Ok(())
    }
}
