//! Reads node-link JSON as NetworkX and d3 write it, and the variants of Cytoscape, graphology and scenarios.

use std::collections::{HashMap, HashSet};

use super::matrix::read_if_matrix;
use super::value::{Value, check_syntax, preprocess};
use crate::graph::Agent;
use crate::graph::format::attributes::{AttributeKey, DIRECTED_ATTRIBUTE, NodeAttributes, WEIGHT_ATTRIBUTES};
use crate::graph::format::builder::GraphBuilder;
use crate::graph::format::error::{ImportError, ImportErrorKind, Result, quote_excerpt};
use crate::graph::format::text::{is_digits, parse_bool, parse_count, skip_comments};
use crate::unicode::to_nfc;

/// The members of a node in which Cytoscape and graphology nest its attributes.
const ATTRIBUTE_CONTAINERS: &[&str] = &["data", "attributes", "position"];

/// Also accepts comments and unquoted keys, so that they get a JSON syntax error and are not read as edges.
pub(super) fn detect(text: &str) -> bool {
    let start = skip_comments(text, &["//"]);
    if let Some(rest) = start.strip_prefix('{') {
        let content = rest.trim_start();
        rest.starts_with('\n')
            || content.is_empty()
            || content.starts_with(['"', '\'', '}', '/'])
            || content.starts_with("nodes")
    } else {
        start.strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with(['{', '[', ']']))
    }
}

/// Reads a graph object, or a bare array of edges, into `builder`.
pub(super) fn read(text: &str, builder: &mut GraphBuilder) -> Result {
    let text = &*preprocess(text)?;
    let result = read_root(text, builder);
    // A syntax error takes precedence over any other, but finding it takes a pass that a valid file does not need.
    if result.is_err() {
        check_syntax(text)?;
    }
    result
}

fn read_root(text: &str, builder: &mut GraphBuilder) -> Result {
    let mut reader =
        Reader { text, builder, has_ids: false, has_numeric_ids: false, agents_by_name: HashMap::new() };
    let root = Value(text.trim_ascii());
    if !root.is_array() {
        reader.read_graph(root, true)
    } else if read_if_matrix(root, reader.builder)? {
        Ok(())
    } else {
        reader.read_elements(root)
    }
}

/// The values by which edges can refer to a node.
#[derive(Default)]
struct NodeIdentity<'a> {
    id: Option<Value<'a>>,
    /// Its `name`, or else its `label`.
    name: Option<Value<'a>>,
    /// Its `value`, by which the edges of NetworkX's `cytoscape_data` refer to a tuple.
    value: Option<Value<'a>>,
}

/// An edge whose endpoints have not been resolved to agents yet.
struct UnresolvedEdge<'a> {
    endpoints: [Value<'a>; 2],
    /// The edge's own declaration of its direction.
    directed: Option<bool>,
    weight: Option<f64>,
}

/// The members of an edge that the import reads.
#[derive(Default)]
struct EdgeMembers<'a> {
    endpoints: [Option<Value<'a>>; 2],
    directed: Option<Value<'a>>,
    /// graphology's mark of an edge among arcs.
    undirected: Option<Value<'a>>,
    weight: Option<Value<'a>>,
    /// The object in which Cytoscape and graphology nest the others.
    data: Option<Value<'a>>,
}

impl<'a> EdgeMembers<'a> {
    /// Records the member `key`, ignoring case. `source`, `target` and `weight` take precedence over their aliases.
    fn set(&mut self, key: &str, value: Value<'a>) {
        let is_key = |name: &str| key.eq_ignore_ascii_case(name);
        let [source, target] = &mut self.endpoints;
        for (slot, name, alias) in [
            (source, "source", "from"),
            (target, "target", "to"),
            (&mut self.weight, "weight", "value"),
            (&mut self.data, "data", "attributes"),
            (&mut self.directed, "directed", "directed"),
            (&mut self.undirected, "undirected", "undirected"),
        ] {
            if is_key(name) || (slot.is_none() && is_key(alias)) {
                *slot = Some(value);
                return;
            }
        }
    }
}

fn report_missing_edges(text: &str, graph: Value) -> ImportError {
    let message = "the list of `edges` or `links` is missing: give the graph as nodes and links, \
                   as NetworkX's `node_link_data` does";
    graph.locate_error(text, ImportErrorKind::Unsupported(message))
}

struct Reader<'a, 'b> {
    text: &'a str,
    builder: &'b mut GraphBuilder,
    /// Whether any node has an id.
    has_ids: bool,
    /// Whether any node has an id that is not a string.
    has_numeric_ids: bool,
    /// The nodes without an id by name, and the others by their `value`. A name that several of them have maps to `None`.
    agents_by_name: HashMap<String, Option<Agent>>,
}

impl<'a> Reader<'a, '_> {
    /// Reads the object `graph`. If `is_root`, it may be only a wrapper around the actual graph.
    fn read_graph(&mut self, graph: Value<'a>, is_root: bool) -> Result {
        let text = self.text;
        let [nodes, edges, links, directed, options, wrapped, adjacency] = graph.find_members([
            &["nodes", "vertices"],
            &["edges"],
            &["links"],
            &["directed"],
            &["options"],
            &["elements", "graph"],
            &["adjacency"],
        ])?;
        if let Some(attributes) = wrapped
            && nodes.is_some()
        {
            self.builder.is_direction_binding =
                matches!(attributes.find_members([&[DIRECTED_ATTRIBUTE]])?, [Some(_)]);
        }
        if let Some(directed) = directed {
            self.builder.is_directed =
                parse_bool(&directed.to_text()).map_err(|kind| directed.locate_error(text, kind))?;
        } else if let Some(options) = options {
            let [graph_type] = options.find_members([&["type"]])?;
            // In graphology's mixed graph, an edge is an arc unless it says otherwise.
            self.builder.is_directed =
                graph_type.is_some_and(|graph_type| matches!(&*graph_type.to_text(), "directed" | "mixed"));
        }
        let is_empty = |array: Value| array.to_text() == "[]";
        let edges = match (edges, links, wrapped) {
            (Some(edges), Some(links), _) if is_empty(edges) => links,
            (Some(_), Some(links), _) if !is_empty(links) => {
                let kind = ImportErrorKind::Ambiguous("there are both `edges` and `links`: keep one of them");
                return Err(links.locate_error(text, kind));
            }
            (Some(edges), _, _) | (None, Some(edges), _) => edges,
            (None, None, Some(wrapped)) if is_root && nodes.is_none() => {
                return if wrapped.is_array() {
                    self.read_elements(wrapped)
                } else {
                    self.read_graph(wrapped, false)
                };
            }
            (None, None, _) if nodes.is_none() => return self.read_neighbour_lists(graph),
            (None, None, _) if let (Some(nodes), Some(lists)) = (nodes, adjacency) => {
                return self.read_adjacency(nodes, lists);
            }
            (None, None, _) => return Err(report_missing_edges(text, graph)),
        };
        match nodes {
            Some(nodes) if nodes.is_array() || nodes.is_object() => {
                nodes.visit_children(|key, node| self.read_node(key, node))?
            }
            Some(node_count) => self.read_numbered_nodes(graph, node_count)?,
            None => {}
        }
        self.read_edges(edges, nodes.is_some())
    }

    /// Reads an array of edges, which in Cytoscape's flat list of elements has the nodes among them.
    fn read_elements(&mut self, array: Value<'a>) -> Result {
        let mut edges = Vec::new();
        array.visit_children(|_, element| {
            if element.is_object()
                && let [Some(data)] = element.find_members([&["data"]])?
                && let [None, None, Some(_)] = data.find_members([&["source"], &["target"], &["id"]])?
                && let [None] = element.find_members([&["source", "from"]])?
            {
                return self.read_node("", element);
            }
            self.push_edge(&mut edges, self.parse_edge(element, true)?)
        })?;
        self.add_edges(edges, self.has_ids)
    }

    /// Reads an `object` that maps each node to its neighbours, as an array or as the keys of an object.
    fn read_neighbour_lists(&mut self, object: Value<'a>) -> Result {
        let text = self.text;
        self.builder.format_title = "neighbour lists in JSON";
        let mut keys = HashSet::new();
        object.visit_children(|key, _| {
            keys.insert(key.to_owned());
            Ok(())
        })?;
        let mut refers_to_key = false;
        object.visit_children(|key, list| {
            if !list.is_array() && !list.is_object() {
                return Err(report_missing_edges(text, object));
            }
            let source = self.builder.get_or_add_node(key).map_err(|kind| list.locate_error(text, kind))?;
            list.visit_children(|neighbour_key, value| {
                if list.is_array() && (value.is_object() || value.is_array()) {
                    return Err(report_missing_edges(text, object));
                }
                let name = if list.is_array() { value.to_text() } else { neighbour_key.into() };
                refers_to_key |= keys.contains(&*name);
                let target =
                    self.builder.get_or_add_node(&name).map_err(|kind| value.locate_error(text, kind))?;
                self.builder.add_edge([source, target], None)?;
                if list.is_object() {
                    let [weight] = value.find_members([WEIGHT_ATTRIBUTES])?;
                    self.builder.set_last_weight(weight.unwrap_or(value).0);
                }
                Ok(())
            })
        })?;
        // Any object of arrays has this form, but only in a graph do the values name the keys.
        if refers_to_key { Ok(()) } else { Err(report_missing_edges(text, object)) }
    }

    /// Reads NetworkX's `adjacency_data`, in which `lists` has the neighbours of each of `nodes`.
    fn read_adjacency(&mut self, nodes: Value<'a>, lists: Value<'a>) -> Result {
        let text = self.text;
        nodes.visit_children(|key, node| self.read_node(key, node))?;
        let mut sources = 0..self.builder.node_count();
        lists.visit_children(|_, list| {
            let surplus =
                || list.locate_error(text, ImportErrorKind::expected("one list for each node", list.0));
            let source = sources.next().ok_or_else(surplus)?;
            list.visit_children(|_, neighbour| {
                let [id, weight] = neighbour.find_members([&["id"], WEIGHT_ATTRIBUTES])?;
                let target = self.find_declared_node(&id.unwrap_or(neighbour).to_text());
                self.builder
                    .add_edge([source, target.map_err(|kind| neighbour.locate_error(text, kind))?], None)?;
                self.builder.set_last_weight(weight.map_or("", |weight| weight.0));
                Ok(())
            })
        })
    }

    /// Reads the nodes of a scenario's graph, which has a `node_count` and an array for each attribute.
    fn read_numbered_nodes(&mut self, graph: Value, node_count: Value) -> Result {
        parse_count(Some(&node_count.to_text()), "a list of nodes")
            .and_then(|count| self.builder.add_numbered_nodes(0, count, 0))
            .map_err(|kind| node_count.locate_error(self.text, kind))?;
        self.builder.is_direction_binding = true;
        let [ids, labels, positions] = graph.find_members([&["ids"], &["labels"], &["positions"]])?;
        self.read_attribute_array(ids, &[AttributeKey::Id])?;
        self.read_attribute_array(labels, &[AttributeKey::Label])?;
        self.read_attribute_array(positions, &[AttributeKey::X, AttributeKey::YDown])
    }

    /// Reads an `array` with an entry for each node: the value of the first of `keys`, or an array of their values.
    fn read_attribute_array(&mut self, array: Option<Value>, keys: &[AttributeKey]) -> Result {
        let Some(array) = array else { return Ok(()) };
        let text = self.text;
        let mut agents = 0..self.builder.node_count();
        array.visit_children(|_, entry| {
            let Some(agent) = agents.next() else {
                return Err(
                    entry.locate_error(text, ImportErrorKind::expected("one entry for each node", entry.0))
                );
            };
            let attributes = self.builder.attributes_mut(agent);
            let mut keys = keys.iter();
            let mut set_next = |value: Value| match keys.next() {
                Some(&key) => {
                    attributes.set(key, &value.to_text()).map_err(|kind| value.locate_error(text, kind))
                }
                None => Ok(()),
            };
            if entry.is_array() { entry.visit_children(|_, value| set_next(value)) } else { set_next(entry) }
        })
    }

    /// Reads `node`: an object, or a bare id. `key` is its id if the nodes are an object, and empty in an array.
    fn read_node(&mut self, key: &str, node: Value<'a>) -> Result {
        let mut attributes = NodeAttributes::default();
        let identity = if node.is_object() {
            self.read_node_members(node, &mut attributes, true)?
        } else {
            NodeIdentity { id: Some(node), ..NodeIdentity::default() }
        };
        self.has_numeric_ids |= identity.id.is_some_and(|id| !id.is_string());
        let id = if key.is_empty() { identity.id.map(Value::to_text) } else { Some(key.into()) };
        self.has_ids |= id.is_some();
        let result = match &id {
            Some(id) => self.builder.declare_node(id),
            None => self.builder.add_unnamed_node(),
        };
        let agent = result.map_err(|kind| node.locate_error(self.text, kind))?;
        if let Some(name) = if id.is_none() { identity.name } else { identity.value } {
            let entry = self.agents_by_name.entry(to_nfc(&name.to_text()).into());
            entry.and_modify(|ambiguous| *ambiguous = None).or_insert(Some(agent));
        }
        *self.builder.attributes_mut(agent) = attributes;
        Ok(())
    }

    /// Reads the members of `object` into `attributes`. If `is_outermost`, includes [`ATTRIBUTE_CONTAINERS`].
    fn read_node_members(
        &self,
        object: Value<'a>,
        attributes: &mut NodeAttributes,
        is_outermost: bool,
    ) -> Result<NodeIdentity<'a>> {
        let mut identity = NodeIdentity::default();
        object.visit_children(|member, value| {
            if member.eq_ignore_ascii_case("id") || (member == "key" && identity.id.is_none()) {
                identity.id = Some(value);
            } else if member == "value" && !is_outermost {
                identity.value = Some(value);
            } else if value.is_object() {
                if is_outermost && ATTRIBUTE_CONTAINERS.contains(&member) {
                    let nested = self.read_node_members(value, attributes, false)?;
                    identity.id = identity.id.or(nested.id);
                    identity.name = identity.name.or(nested.name);
                    identity.value = nested.value;
                }
            } else if let Some(key) = AttributeKey::from_name(member, AttributeKey::YDown) {
                if key == AttributeKey::Name || (key == AttributeKey::Label && identity.name.is_none()) {
                    identity.name = Some(value);
                }
                attributes.set(key, &value.to_text()).map_err(|kind| value.locate_error(self.text, kind))?;
            }
            Ok(())
        })?;
        Ok(identity)
    }

    /// Reads the edges in `array`. Unless `has_node_list`, they add the nodes that they name.
    fn read_edges(&mut self, array: Value<'a>, has_node_list: bool) -> Result {
        let text = self.text;
        if !array.is_array() {
            return Err(array.locate_error(text, ImportErrorKind::expected("a list of edges", array.0)));
        }
        let mut edges = Vec::new();
        array.visit_children(|_, edge| self.push_edge(&mut edges, self.parse_edge(edge, true)?))?;
        self.add_edges(edges, has_node_list)
    }

    /// Appends `edge` to `edges`, unless that exceeds the limit.
    fn push_edge(&self, edges: &mut Vec<UnresolvedEdge<'a>>, edge: UnresolvedEdge<'a>) -> Result {
        let capacity = self.builder.check_edge_capacity(edges.len() as u64 + 1);
        capacity.map_err(|kind| edge.endpoints[0].locate_error(self.text, kind))?;
        edges.push(edge);
        Ok(())
    }

    /// Adds `edges` to the graph. Unless `has_node_list`, they add the nodes that they name.
    fn add_edges(&mut self, edges: Vec<UnresolvedEdge<'a>>, has_node_list: bool) -> Result {
        let text = self.text;
        let uses_indices = has_node_list && self.are_endpoints_indices(&edges);
        if uses_indices && self.has_ids && !edges.is_empty() {
            self.builder.notes.push("the edges give indices into the list of nodes, counted from 0".into());
        }
        for UnresolvedEdge { endpoints: [source, target], directed, weight } in edges {
            let mut resolve = |endpoint: Value| {
                let name = endpoint.to_text();
                let result = if !has_node_list {
                    self.builder.get_or_add_node(&name)
                } else if uses_indices {
                    self.builder.parse_node_number(Some(&name))
                } else {
                    self.find_declared_node(&name)
                };
                result.map_err(|kind| endpoint.locate_error(text, kind))
            };
            let edge = [resolve(source)?, resolve(target)?];
            self.builder.add_edge(edge, directed)?;
            if let Some(weight) = weight {
                self.builder.edges.set_last_weight(weight);
            }
        }
        Ok(())
    }

    /// Parses `edge`: an object or a pair. If `is_outermost`, the endpoints may be in its member `data`.
    fn parse_edge(&self, edge: Value<'a>, is_outermost: bool) -> Result<UnresolvedEdge<'a>> {
        let mut members = EdgeMembers::default();
        let mut index = 0;
        edge.visit_children(|key, value| {
            // The elements of an array are the source, the target, and a weight or attributes.
            let key =
                if edge.is_array() { ["source", "target", "data"].get(index).unwrap_or(&"") } else { key };
            index += 1;
            if !value.is_null() {
                members.set(key, value);
            }
            Ok(())
        })?;
        let EdgeMembers { mut endpoints, directed, undirected, mut weight, data } = members;
        // d3's force simulation replaces each endpoint with the node's object.
        for endpoint in &mut endpoints {
            if let Some(node) = *endpoint
                && node.is_object()
            {
                [*endpoint] = node.find_members([&["id", "index", "name"]])?;
            }
        }
        match (endpoints, data) {
            ([Some(source), Some(target)], _) => {
                let parse_flag = |flag: Option<Value>| {
                    let flag = flag.map(|value| parse_bool(&value.to_text())).transpose();
                    flag.map_err(|kind| edge.locate_error(self.text, kind))
                };
                let directed =
                    parse_flag(directed)?.or(parse_flag(undirected)?.map(|is_undirected| !is_undirected));
                if let Some(data) = data {
                    let [nested_weight] = data.find_members([WEIGHT_ATTRIBUTES])?;
                    weight = weight.or(nested_weight).or(Some(data));
                }
                let weight = weight.and_then(|weight| weight.to_text().parse().ok());
                Ok(UnresolvedEdge { endpoints: [source, target], directed, weight })
            }
            ([None, None], Some(data)) if is_outermost => self.parse_edge(data, false),
            ([source, _], _) => {
                Err(edge.locate_error(self.text, ImportErrorKind::missing_endpoint(source.is_some())))
            }
        }
    }

    /// Returns whether the endpoints are indices into the node list: all are integers, and they are not ids.
    ///
    /// If the ids are numeric too, one match implies ids, so that a mistyped id is reported as an error.
    fn are_endpoints_indices(&self, edges: &[UnresolvedEdge]) -> bool {
        let mut endpoints = edges.iter().flat_map(|edge| edge.endpoints);
        if !endpoints.clone().all(|endpoint| !endpoint.is_string() && is_digits(&endpoint.to_text())) {
            return false;
        }
        let is_id = |endpoint: Value| self.builder.find_node(&endpoint.to_text()).is_some();
        if self.has_numeric_ids { !endpoints.any(is_id) } else { !endpoints.all(is_id) }
    }

    /// Returns the node whose id is `name`, or else the only node without an id that has this name.
    fn find_declared_node(&self, name: &str) -> Result<Agent, ImportErrorKind> {
        if let Some(agent) = self.builder.find_node(name) {
            return Ok(agent);
        }
        match self.agents_by_name.get(&*to_nfc(name)) {
            Some(&Some(agent)) => Ok(agent),
            Some(None) => Err(ImportErrorKind::RepeatedNode(quote_excerpt(name))),
            None => Err(ImportErrorKind::UnknownNode(quote_excerpt(name))),
        }
    }
}
