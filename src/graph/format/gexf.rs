//! Reads GEXF, the XML format of Gephi. A dynamic graph is read with the edges of all its times.

use std::collections::HashMap;

use quick_xml::events::BytesStart;

use super::attributes::AttributeKey;
use super::builder::GraphBuilder;
use super::descriptor::ImportFormat;
use super::error::{ImportErrorKind, Result};
use super::text::matches_any;
use super::xml::{XmlEvent, find_root_name, get_attributes, get_name, visit_xml};
use crate::graph::Agent;

pub(super) const FORMAT: ImportFormat = ImportFormat { name: "gexf", title: "GEXF", detect, read };

fn detect(text: &str) -> bool {
    find_root_name(text).is_some_and(|name| name == "gexf")
}

fn read(text: &str, builder: &mut GraphBuilder) -> Result {
    let mut reader = Reader::default();
    visit_xml(text, |event, offset| {
        match event {
            XmlEvent::Start(tag) => {
                let scope = reader.start_element(tag, offset, builder)?;
                reader.stack.push(scope);
            }
            XmlEvent::End => _ = reader.stack.pop(),
            XmlEvent::Content(_) => {}
        }
        Ok(())
    })?;
    if !reader.has_graph {
        return Err(ImportErrorKind::Missing("the `<graph>` element").into());
    }
    builder.check_references(text)
}

/// What an element and its descendants describe.
#[derive(Clone, Copy, Default)]
enum Scope {
    #[default]
    Document,
    Graph,
    /// The declarations of the nodes' attributes.
    NodeAttributes,
    Node(Agent),
    Ignored,
}

#[derive(Default)]
struct Reader {
    stack: Vec<Scope>,
    /// The meaning of each node attribute that the import keeps, by its id.
    keys: HashMap<String, AttributeKey>,
    has_graph: bool,
}

impl Reader {
    /// Applies the start `tag` at the byte `offset`, and returns the scope of its children.
    fn start_element(
        &mut self,
        tag: &BytesStart,
        offset: usize,
        builder: &mut GraphBuilder,
    ) -> Result<Scope, ImportErrorKind> {
        let scope = self.stack.last().copied().unwrap_or_default();
        match (scope, get_name(tag)) {
            (Scope::Document, "graph") if self.has_graph => {
                builder.note_multiple_graphs();
                return Ok(Scope::Ignored);
            }
            (Scope::Document, "graph") => {
                let [edge_type] = get_attributes(tag, ["defaultedgetype"])?;
                builder.is_directed = parse_edge_type(edge_type.as_deref())?.unwrap_or(false);
                self.has_graph = true;
                return Ok(Scope::Graph);
            }
            (Scope::Graph, "attributes") => {
                let [class] = get_attributes(tag, ["class"])?;
                return Ok(if class.as_deref() == Some("node") {
                    Scope::NodeAttributes
                } else {
                    Scope::Ignored
                });
            }
            (Scope::NodeAttributes, "attribute") => {
                if let [Some(id), Some(title)] = get_attributes(tag, ["id", "title"])?
                    && let Some(key) = AttributeKey::from_name(&title, AttributeKey::YUp)
                {
                    self.keys.insert(id.into(), key);
                }
            }
            (Scope::Graph | Scope::Node(_), "node") => {
                if let Scope::Node(group) = scope {
                    builder.group_nodes.push(group);
                }
                let [id, label] = get_attributes(tag, ["id", "label"])?;
                let agent = builder.declare_node(&id.ok_or(ImportErrorKind::Missing("the node's `id`"))?)?;
                builder.attributes_mut(agent).set(AttributeKey::Name, &label.unwrap_or_default())?;
                return Ok(Scope::Node(agent));
            }
            (Scope::Graph | Scope::Node(_), "edge") => {
                let [source, target, edge_type, weight] =
                    get_attributes(tag, ["source", "target", "type", "weight"])?;
                let edge = builder.reference_edge([source.as_deref(), target.as_deref()], offset)?;
                builder.add_edge(edge, parse_edge_type(edge_type.as_deref())?)?;
                builder.set_last_weight(&weight.unwrap_or_default());
                return Ok(Scope::Ignored);
            }
            (Scope::Node(agent), "position") => {
                for (key, value) in
                    [AttributeKey::X, AttributeKey::YUp].into_iter().zip(get_attributes(tag, ["x", "y"])?)
                {
                    builder.attributes_mut(agent).set(key, &value.unwrap_or_default())?;
                }
            }
            (Scope::Node(agent), "attvalue") => {
                if let [Some(id), Some(value)] = get_attributes(tag, ["for", "value"])?
                    && let Some(&key) = self.keys.get(&*id)
                {
                    builder.attributes_mut(agent).set(key, &value)?;
                }
            }
            _ => {}
        }
        Ok(scope)
    }
}

/// Returns whether `edge_type` is that of an arc, or `None` if there is none.
fn parse_edge_type(edge_type: Option<&str>) -> Result<Option<bool>, ImportErrorKind> {
    match edge_type {
        None => Ok(None),
        Some(value) if value.eq_ignore_ascii_case("directed") => Ok(Some(true)),
        Some(value) if matches_any(value, &["undirected", "mutual"]) => Ok(Some(false)),
        Some(value) => Err(ImportErrorKind::expected("`directed`, `undirected` or `mutual`", value)),
    }
}
