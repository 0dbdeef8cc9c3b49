//! Reads GML: nested lists of keys and values, with `node` and `edge` lists inside a `graph` list.

use super::attributes::{AttributeKey, NodeAttributes, WEIGHT_ATTRIBUTES};
use super::builder::GraphBuilder;
use super::descriptor::ImportFormat;
use super::entities::decode_entities;
use super::error::{ImportError, ImportErrorKind, Result};
use super::limits::check_depth;
use super::text::{get_offset, matches_any, parse_bool, skip_comments};

pub(super) const FORMAT: ImportFormat = ImportFormat { name: "gml", title: "GML", detect, read };

/// Detection searches this many entries for the graph. Entries such as `Creator` and `Version` may precede it.
const MAX_DETECTION_ENTRIES: usize = 32;
/// yEd's list for the text and the placement of a label.
const LABEL_LIST: &str = "LabelGraphics";

fn detect(text: &str) -> bool {
    let mut parser = Parser::new(text);
    let entries = std::iter::from_fn(|| Some((parser.next_token().ok()?, parser.next_token().ok()?)));
    entries.take(MAX_DETECTION_ENTRIES).any(|(key, value)| is_graph_list(key, value))
}

fn is_graph_list(key: &str, value: &str) -> bool {
    key.eq_ignore_ascii_case("graph") && value == "["
}

fn read(text: &str, builder: &mut GraphBuilder) -> Result {
    let mut graph_count = 0;
    Parser::new(text).visit_entries(None, |parser, key, value| {
        if is_graph_list(key, value) {
            graph_count += 1;
            if graph_count == 1 {
                return parser.read_graph(value, builder);
            }
        }
        parser.skip_value(value)
    })?;
    match graph_count {
        0 => return Err(ImportErrorKind::Missing("the `graph [` list").into()),
        1 => {}
        _ => builder.note_multiple_graphs(),
    }
    builder.check_references(text)
}

/// A recursive-descent parser. Tokens are slices of `text`, which locates them. A string token includes its quotes.
struct Parser<'a> {
    text: &'a str,
    /// The text after the last token.
    rest: &'a str,
    /// The number of open lists.
    depth: usize,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str) -> Self {
        Self { text, rest: text, depth: 0 }
    }

    fn locate_error(&self, token: &str, kind: ImportErrorKind) -> ImportError {
        kind.at_offset(self.text, get_offset(self.text, token))
    }

    /// Consumes and returns the next token, which is empty at the end of the text.
    fn next_token(&mut self) -> Result<&'a str> {
        let rest = skip_comments(self.rest, &["#"]);
        let length = match rest.as_bytes().first() {
            Some(b'[' | b']') => 1,
            Some(b'"') => {
                2 + rest[1..]
                    .find('"')
                    .ok_or_else(|| self.locate_error(rest, ImportErrorKind::Unclosed("a string")))?
            }
            _ => rest.find(|c: char| c.is_whitespace() || matches!(c, '[' | ']' | '"')).unwrap_or(rest.len()),
        };
        self.rest = &rest[length..];
        Ok(&rest[..length])
    }

    /// Calls `visit` with each key and value of the list that `bracket` opened, or of the file if it is `None`.
    ///
    /// If the value is `[`, `visit` must consume that list.
    fn visit_entries(
        &mut self,
        bracket: Option<&str>,
        mut visit: impl FnMut(&mut Self, &'a str, &'a str) -> Result,
    ) -> Result {
        check_depth(self.depth).map_err(|kind| self.locate_error(self.rest, kind))?;
        self.depth += 1;
        loop {
            let key = self.next_token()?;
            match (key, bracket) {
                ("", None) | ("]", Some(_)) => break,
                ("", Some(bracket)) => {
                    return Err(self.locate_error(bracket, ImportErrorKind::Unclosed("a `[`")));
                }
                _ => {}
            }
            if !key.starts_with(|c: char| c.is_alphabetic() || c == '_') {
                return Err(
                    self.locate_error(key, ImportErrorKind::expected("a key, such as `node` or `id`", key))
                );
            }
            let value = self.next_token()?;
            if matches!(value, "" | "]") {
                return Err(self.locate_error(key, ImportErrorKind::expected("a value", value)));
            }
            visit(self, key, value)?;
        }
        self.depth -= 1;
        Ok(())
    }

    /// Consumes the list that `value` opens, if it is `[`.
    fn skip_value(&mut self, value: &str) -> Result {
        if value == "[" {
            self.visit_entries(Some(value), |parser, _, value| parser.skip_value(value))?;
        }
        Ok(())
    }

    /// Calls `visit` with each key and unquoted scalar of the list that `bracket` opened.
    ///
    /// Also visits the coordinates or the label text inside the lists whose keys are in `nested_lists`.
    fn visit_scalars(
        &mut self,
        bracket: &str,
        nested_lists: &[&str],
        visit: &mut dyn FnMut(&str, &'a str) -> Result<(), ImportErrorKind>,
    ) -> Result {
        self.visit_entries(Some(bracket), |parser, key, value| match value {
            "[" if matches_any(key, &["node", "edge"]) => {
                Err(parser.locate_error(bracket, ImportErrorKind::Unclosed("a `[`")))
            }
            "[" if matches_any(key, nested_lists) => {
                // The coordinates in a label's list are those of the label, not of the node.
                let visited_keys: &[&str] =
                    if key.eq_ignore_ascii_case(LABEL_LIST) { &["text"] } else { &["x", "y"] };
                parser.visit_scalars(value, nested_lists, &mut |key, value| {
                    if matches_any(key, visited_keys) { visit(key, value) } else { Ok(()) }
                })
            }
            "[" => parser.skip_value(value),
            _ => visit(key, value.trim_matches('"')).map_err(|kind| parser.locate_error(value, kind)),
        })
    }

    fn read_graph(&mut self, bracket: &str, builder: &mut GraphBuilder) -> Result {
        self.visit_entries(Some(bracket), |parser, key, value| {
            let is_key = |name: &str| key.eq_ignore_ascii_case(name);
            match value {
                "[" if is_key("node") => parser.read_node(value, builder),
                "[" if is_key("edge") => parser.read_edge(value, builder),
                _ if is_key("node") || is_key("edge") => {
                    Err(parser.locate_error(key, ImportErrorKind::expected("`[`", value)))
                }
                _ if is_key("directed") => {
                    let is_directed = parse_bool(value.trim_matches('"'));
                    builder.is_directed = is_directed.map_err(|kind| parser.locate_error(value, kind))?;
                    Ok(())
                }
                _ => parser.skip_value(value),
            }
        })
    }

    fn read_node(&mut self, bracket: &str, builder: &mut GraphBuilder) -> Result {
        let mut id = None;
        let mut is_group = false;
        let mut attributes = NodeAttributes::default();
        // NetworkX writes a position as two scalars with the key `pos`.
        let mut position_keys = [AttributeKey::X, AttributeKey::YUp].into_iter();
        self.visit_scalars(bracket, &["graphics", "center", LABEL_LIST], &mut |key, value| {
            let is_key = |name: &str| key.eq_ignore_ascii_case(name);
            if is_key("id") && id.is_none() {
                id = Some(value);
            }
            is_group |= is_key("isGroup") && value == "1";
            let attribute_key = match AttributeKey::from_name(key, AttributeKey::YDown) {
                Some(AttributeKey::Position) if value.parse::<f32>().is_ok() => position_keys.next(),
                Some(AttributeKey::Label) if value.is_empty() => None,
                None if is_key("text") => Some(AttributeKey::Name),
                attribute_key => attribute_key,
            };
            attribute_key.map_or(Ok(()), |key| attributes.set(key, &decode_entities(value)))
        })?;
        let id = id.ok_or_else(|| self.locate_error(bracket, ImportErrorKind::Missing("the node's `id`")))?;
        let agent = builder.declare_node(id).map_err(|kind| self.locate_error(id, kind))?;
        *builder.attributes_mut(agent) = attributes;
        if is_group {
            builder.group_nodes.push(agent);
        }
        Ok(())
    }

    fn read_edge(&mut self, bracket: &str, builder: &mut GraphBuilder) -> Result {
        let text = self.text;
        let mut source = None;
        let mut target = None;
        let mut directed = None;
        let mut weight = "";
        self.visit_scalars(bracket, &[], &mut |key, value| {
            if key.eq_ignore_ascii_case("source") {
                source = Some(builder.reference_node(value, get_offset(text, value))?);
            } else if key.eq_ignore_ascii_case("target") {
                target = Some(builder.reference_node(value, get_offset(text, value))?);
            } else if key.eq_ignore_ascii_case("directed") {
                directed = Some(parse_bool(value)?);
            } else if key.eq_ignore_ascii_case("weight")
                || (weight.is_empty() && matches_any(key, WEIGHT_ATTRIBUTES))
            {
                weight = value;
            }
            Ok(())
        })?;
        let result = match (source, target) {
            (Some(source), Some(target)) => {
                builder.add_edge([source, target], directed).map(|()| builder.set_last_weight(weight))
            }
            _ => Err(ImportErrorKind::missing_endpoint(source.is_some())),
        };
        result.map_err(|kind| self.locate_error(bracket, kind))
    }
}
