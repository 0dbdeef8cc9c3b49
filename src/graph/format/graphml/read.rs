//! Reads GraphML from a stream of XML events, including the labels and geometry that yEd adds.

use std::collections::HashMap;

use quick_xml::events::BytesStart;

use super::write::JSON_LABEL_ATTRIBUTE;
use crate::graph::Agent;
use crate::graph::format::attributes::{AttributeKey, DIRECTED_ATTRIBUTE, NodeAttributes, WEIGHT_ATTRIBUTES};
use crate::graph::format::builder::GraphBuilder;
use crate::graph::format::error::{ImportErrorKind, Result};
use crate::graph::format::text::{matches_any, parse_bool};
use crate::graph::format::xml::{XmlEvent, append_content, get_attributes, get_name, visit_xml};

/// Keeps the lookup of a key constant in time.
const MAX_WEIGHT_KEYS: usize = 8;

/// Also accepts other XML, in order to reject it with a specific message.
///
/// An unknown first tag is not enough, because an edge list may have names in angle brackets.
pub(super) fn detect(text: &str) -> bool {
    let Some(tag) = text.trim_start().strip_prefix('<') else { return false };
    let name = tag.split(|c: char| c.is_whitespace() || matches!(c, '>' | '/')).next().unwrap_or_default();
    tag.starts_with(['?', '!'])
        || name.ends_with(":graphml")
        || matches_any(name, &["graphml", "graph", "html", "svg"])
}

/// Reads the first graph of `text` into `builder`.
pub(super) fn read(text: &str, builder: &mut GraphBuilder) -> Result {
    let mut reader = Reader::default();
    visit_xml(text, |event, offset| reader.handle_event(event, offset, builder))?;
    match reader.graph_count {
        0 => return Err(ImportErrorKind::Missing("the `<graph>` element").into()),
        1 => {}
        _ => builder.note_multiple_graphs(),
    }
    builder.check_references(text)
}

/// What the text of a `<data>` element is.
#[derive(Clone, Copy)]
enum DataKind {
    Attribute(AttributeKey),
    /// A label as a JSON string.
    JsonLabel,
}

impl DataKind {
    fn from_name(name: &str) -> Option<Self> {
        if name == JSON_LABEL_ATTRIBUTE {
            Some(Self::JsonLabel)
        } else {
            AttributeKey::from_name(name, AttributeKey::YUp).map(Self::Attribute)
        }
    }
}

/// The role of an XML element, which determines how its children are read.
#[derive(Clone, Copy)]
enum Element {
    /// `<graphml>`.
    Root,
    /// A `<key>` whose default value applies to nodes.
    Key(AttributeKey),
    /// The `<default>` of such a key.
    KeyDefault(AttributeKey),
    /// A `<graph>`, with the default direction of its edges.
    Graph {
        is_directed: bool,
    },
    Node(Agent),
    Edge,
    /// The `<key>` of the edges' weights.
    WeightKey,
    /// The `<default>` of that key.
    DefaultWeight,
    /// An edge's `<data>` with that key.
    Weight,
    /// A node's `<data>` with a known key.
    Data(Agent, DataKind),
    /// A node's `<data>` with an unknown key, or a descendant of one. yEd stores its graphics there.
    Graphics(Agent),
    /// The element of yEd's graphics whose text is the node's label.
    GraphicsLabel(Agent),
    Ignored,
}

#[derive(Default)]
struct Reader {
    /// The elements whose end tags have not been read yet.
    stack: Vec<Element>,
    /// The ids of the keys of the edges' weights. NetworkX declares one for each type of number.
    weight_keys: Vec<String>,
    /// The text of the weight of an edge that gives none.
    default_weight: String,
    /// The meaning of each declared node key, by its id. `None` if the import does not keep it.
    keys: HashMap<String, Option<DataKind>>,
    /// The attributes that each node starts with.
    defaults: NodeAttributes,
    /// The text so far of the element whose value is being read.
    content: String,
    /// The number of top-level `<graph>` elements so far.
    graph_count: usize,
}

impl Reader {
    fn handle_event(
        &mut self,
        event: XmlEvent,
        offset: usize,
        builder: &mut GraphBuilder,
    ) -> Result<(), ImportErrorKind> {
        let is_in_value = matches!(
            self.stack.last(),
            Some(
                Element::Data(..)
                    | Element::KeyDefault(_)
                    | Element::GraphicsLabel(_)
                    | Element::Weight
                    | Element::DefaultWeight
            )
        );
        match event {
            XmlEvent::Start(tag) => {
                let element = self.start_element(tag, offset, builder)?;
                self.stack.push(element);
            }
            XmlEvent::Content(content) if is_in_value => append_content(&mut self.content, content)?,
            XmlEvent::Content(_) => {}
            XmlEvent::End => self.end_element(builder)?,
        }
        Ok(())
    }

    /// Applies the start `tag` at the byte `offset`, and returns the role of its element.
    fn start_element(
        &mut self,
        tag: &BytesStart,
        offset: usize,
        builder: &mut GraphBuilder,
    ) -> Result<Element, ImportErrorKind> {
        let name = get_name(tag);
        let Some(parent) = self.stack.last().copied() else {
            return match name {
                "graphml" => Ok(Element::Root),
                _ => Err(ImportErrorKind::expected(
                    "the element `graphml` (export the graph as GraphML or GEXF)",
                    name,
                )),
            };
        };
        match (parent, name) {
            (Element::Root, "key") => self.declare_key(tag),
            (Element::Key(key), "default") => Ok(Element::KeyDefault(key)),
            (Element::Root, "graph") => {
                self.graph_count += 1;
                if self.graph_count > 1 {
                    return Ok(Element::Ignored);
                }
                builder.is_directed = parse_edge_default(tag)?.unwrap_or(false);
                Ok(Element::Graph { is_directed: builder.is_directed })
            }
            (Element::Node(_) | Element::Edge, "graph") => {
                if let Element::Node(group) = parent {
                    builder.group_nodes.push(group);
                }
                Ok(Element::Graph { is_directed: parse_edge_default(tag)?.unwrap_or(builder.is_directed) })
            }
            (Element::Graph { .. }, "node") => {
                let [id] = get_attributes(tag, ["id"])?;
                let agent = builder.declare_node(&id.ok_or(ImportErrorKind::Missing("the node's `id`"))?)?;
                *builder.attributes_mut(agent) = self.defaults.clone();
                Ok(Element::Node(agent))
            }
            (Element::Graph { is_directed }, "edge") => {
                read_edge(tag, offset, is_directed, builder)?;
                builder.set_last_weight(&self.default_weight);
                Ok(Element::Edge)
            }
            (Element::WeightKey, "default") => Ok(Element::DefaultWeight),
            (Element::Edge, "data") => {
                let [key] = get_attributes(tag, ["key"])?;
                let is_weight =
                    key.is_some_and(|key| key == "weight" || self.weight_keys.iter().any(|id| *id == key));
                Ok(if is_weight { Element::Weight } else { Element::Ignored })
            }
            (Element::Graph { .. }, "data") => {
                let [key] = get_attributes(tag, ["key"])?;
                builder.is_direction_binding |= key.is_some_and(|key| key == DIRECTED_ATTRIBUTE);
                Ok(Element::Ignored)
            }
            (Element::Graph { .. }, "hyperedge") => Err(ImportErrorKind::Unsupported(
                "an interaction has two agents: replace the hyperedge with edges",
            )),
            (Element::Root | Element::Node(_) | Element::Edge, "node" | "edge") => {
                Err(ImportErrorKind::expected("a `<graph>` around each node and edge", name))
            }
            (Element::Node(agent), "data") => {
                let [key] = get_attributes(tag, ["key"])?;
                // The id of an undeclared key serves as its attribute name.
                let kind = key.and_then(|key| {
                    self.keys.get(&*key).copied().unwrap_or_else(|| DataKind::from_name(&key))
                });
                Ok(kind.map_or(Element::Graphics(agent), |kind| Element::Data(agent, kind)))
            }
            (Element::Graphics(agent), _) => read_graphics(tag, agent, builder.attributes_mut(agent)),
            _ => Ok(Element::Ignored),
        }
    }

    fn declare_key(&mut self, tag: &BytesStart) -> Result<Element, ImportErrorKind> {
        let [id, domain, name] = get_attributes(tag, ["id", "for", "attr.name"])?;
        let Some(id) = id else { return Ok(Element::Ignored) };
        let is_weight = matches_any(name.as_ref().unwrap_or(&id), WEIGHT_ATTRIBUTES);
        if is_weight && domain.as_deref() != Some("node") && self.weight_keys.len() < MAX_WEIGHT_KEYS {
            self.weight_keys.push(id.into());
            return Ok(Element::WeightKey);
        }
        if !matches!(domain.as_deref(), None | Some("node" | "all")) {
            return Ok(Element::Ignored);
        }
        let kind = DataKind::from_name(name.as_ref().unwrap_or(&id));
        self.keys.insert(id.into(), kind);
        Ok(match kind {
            // A default label would replace the names that distinguish the nodes.
            Some(DataKind::Attribute(AttributeKey::Label | AttributeKey::Name)) => Element::Ignored,
            Some(DataKind::Attribute(key)) => Element::Key(key),
            _ => Element::Ignored,
        })
    }

    /// Pops the current element and, if it has a value, applies its text.
    fn end_element(&mut self, builder: &mut GraphBuilder) -> Result<(), ImportErrorKind> {
        let content = &self.content;
        match self.stack.pop() {
            Some(Element::Weight) => builder.set_last_weight(content),
            Some(Element::DefaultWeight) => self.default_weight = content.clone(),
            Some(Element::KeyDefault(key)) => self.defaults.set(key, content)?,
            Some(Element::GraphicsLabel(agent)) => {
                builder.attributes_mut(agent).set(AttributeKey::Name, content.trim())?
            }
            Some(Element::Data(agent, DataKind::Attribute(key))) => {
                builder.attributes_mut(agent).set(key, content)?
            }
            Some(Element::Data(agent, DataKind::JsonLabel)) => {
                let label = serde_json::from_str(content)
                    .map_err(|_| ImportErrorKind::expected("a JSON string", content))?;
                builder.attributes_mut(agent).label = Some(label);
            }
            _ => return Ok(()),
        }
        self.content.clear();
        Ok(())
    }
}

/// Adds the edge of the `<edge>` tag at the byte `offset`.
fn read_edge(
    tag: &BytesStart,
    offset: usize,
    is_directed_by_default: bool,
    builder: &mut GraphBuilder,
) -> Result<(), ImportErrorKind> {
    let [source, target, directed] = get_attributes(tag, ["source", "target", "directed"])?;
    let edge = builder.reference_edge([source.as_deref(), target.as_deref()], offset)?;
    let is_directed = directed.map_or(Ok(is_directed_by_default), |value| parse_bool(&value))?;
    builder.add_edge(edge, Some(is_directed))
}

/// Returns whether the `edgedefault` of a `<graph>` tag is `directed`, or `None` if it has none.
fn parse_edge_default(tag: &BytesStart) -> Result<Option<bool>, ImportErrorKind> {
    match get_attributes(tag, ["edgedefault"])? {
        [None] => Ok(None),
        [Some(value)] if value.eq_ignore_ascii_case("directed") => Ok(Some(true)),
        [Some(value)] if value.eq_ignore_ascii_case("undirected") => Ok(Some(false)),
        [Some(value)] => Err(ImportErrorKind::expected("`directed` or `undirected`", &value)),
    }
}

/// Applies a tag of the graphics that yEd or yEd Live stores for `agent`, and returns the role of its element.
fn read_graphics(
    tag: &BytesStart,
    agent: Agent,
    attributes: &mut NodeAttributes,
) -> Result<Element, ImportErrorKind> {
    match get_name(tag) {
        "NodeLabel" | "Label.Text" => return Ok(Element::GraphicsLabel(agent)),
        "Label" => {
            let [text] = get_attributes(tag, ["Text"])?;
            attributes.set(AttributeKey::Name, &text.unwrap_or_default())?;
        }
        "Geometry" | "RectD" => {
            // The position is the centre of a box that is given by its top left corner.
            let values = get_attributes(tag, ["x", "y", "width", "height"])?;
            let [left, top, width, height] = values.map(|value| value?.parse::<f64>().ok());
            for (key, start, size) in [(AttributeKey::X, left, width), (AttributeKey::YDown, top, height)] {
                if let Some(start) = start {
                    attributes.set(key, &(start + size.unwrap_or(0.0) / 2.0).to_string())?;
                }
            }
        }
        _ => {}
    }
    Ok(Element::Graphics(agent))
}
