//! Reads Pajek: `*Vertices n`, then sections of edges, arcs, adjacency lists or matrices.

use std::str::SplitWhitespace;

use super::attributes::AttributeKey;
use super::builder::GraphBuilder;
use super::descriptor::ImportFormat;
use super::entities::decode_entities;
use super::error::{ImportErrorKind, Result, quote_excerpt};
use super::text::{enumerate_lines, is_nonzero, parse_count, split_first_token};
use crate::graph::Agent;

pub(super) const FORMAT: ImportFormat = ImportFormat { name: "pajek", title: "Pajek", detect, read };

/// The objects other than networks in a project file. Each has a `*Vertices` line of its own.
const IGNORED_OBJECTS: &[&str] = &["partition", "vector", "permutation", "cluster", "hierarchy"];

/// What the lines after the last heading contain.
#[derive(Clone, Copy, Default)]
enum Section {
    /// Nothing: `*Vertices` must come first.
    #[default]
    Start,
    /// A node with its label and position.
    Vertices,
    /// One edge.
    Edges { is_directed: bool },
    /// A node followed by its neighbours.
    AdjacencyLists { is_directed: bool },
    /// Entries of an adjacency matrix, of which `entry_count` have been read.
    Matrix { heading_line_number: usize, entry_count: u64 },
    /// Part of one of the [`IGNORED_OBJECTS`].
    Ignored,
}

/// A line that starts with `*`.
struct Heading<'a> {
    /// In lower case.
    keyword: String,
    arguments: SplitWhitespace<'a>,
}

impl<'a> Heading<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let mut tokens = line.strip_prefix('*')?.split_whitespace();
        let keyword = tokens.next().unwrap_or_default().to_ascii_lowercase();
        Some(Self { keyword, arguments: tokens })
    }
}

/// Returns the lines that are not comments, with their line numbers.
fn enumerate_statements(text: &str) -> impl Iterator<Item = (usize, &str)> {
    enumerate_lines(text).filter(|(_, line)| !line.starts_with(['%', '#']) && !line.starts_with("/*"))
}

fn detect(text: &str) -> bool {
    let first_heading = enumerate_statements(text).next().and_then(|(_, line)| Heading::parse(line));
    first_heading.is_some_and(|heading| {
        let keyword = heading.keyword.as_str();
        matches!(keyword, "network" | "vertices" | "edges" | "arcs") || IGNORED_OBJECTS.contains(&keyword)
    })
}

fn read(text: &str, builder: &mut GraphBuilder) -> Result {
    let mut reader = Reader::default();
    for (line_number, line) in enumerate_statements(text) {
        let Some(heading) = Heading::parse(line) else {
            reader.read_line(line, builder).map_err(|kind| kind.at_line(line_number))?;
            continue;
        };
        reader.check_matrix_complete(builder)?;
        if heading.keyword == "network" && reader.has_vertices {
            builder.note_multiple_graphs();
            break;
        }
        reader.section =
            reader.start_section(heading, line_number, builder).map_err(|kind| kind.at_line(line_number))?;
    }
    reader.check_matrix_complete(builder)?;
    if reader.has_vertices {
        Ok(())
    } else {
        Err(ImportErrorKind::Missing("the network's `*Vertices` line").into())
    }
}

#[derive(Default)]
struct Reader {
    section: Section,
    /// Whether the network's `*Vertices` line has been read.
    has_vertices: bool,
    /// The number of nodes in the first mode of a two-mode (bipartite) network.
    first_mode_size: Option<u32>,
}

impl Reader {
    /// Applies the arguments of `heading`, and returns the section that it starts.
    fn start_section(
        &mut self,
        heading: Heading,
        line_number: usize,
        builder: &mut GraphBuilder,
    ) -> Result<Section, ImportErrorKind> {
        let Heading { keyword, mut arguments } = heading;
        let keyword = keyword.as_str();
        let is_directed = keyword.starts_with("arcs");
        match keyword {
            "network" => Ok(Section::Start),
            _ if IGNORED_OBJECTS.contains(&keyword) || matches!(self.section, Section::Ignored) => {
                Ok(Section::Ignored)
            }
            "vertices" if !self.has_vertices => {
                builder.add_numbered_nodes(1, parse_count(arguments.next(), "the number of vertices")?, 0)?;
                self.has_vertices = true;
                let first_mode_size = arguments.next().and_then(|token| token.parse().ok());
                self.first_mode_size =
                    first_mode_size.filter(|size| (1..builder.node_count()).contains(size));
                Ok(Section::Vertices)
            }
            _ if !self.has_vertices => {
                Err(ImportErrorKind::expected("`*Vertices` and their number first", keyword))
            }
            "edges" | "arcs" => {
                // Each edge declares its own direction, so this affects only a network without edges.
                builder.is_directed = is_directed;
                Ok(Section::Edges { is_directed })
            }
            "edgeslist" | "arcslist" => Ok(Section::AdjacencyLists { is_directed }),
            "matrix" => Ok(Section::Matrix { heading_line_number: line_number, entry_count: 0 }),
            _ => Err(ImportErrorKind::expected(
                "`*Edges`, `*Arcs`, `*Edgeslist`, `*Arcslist` or `*Matrix`",
                keyword,
            )),
        }
    }

    fn read_line(&mut self, line: &str, builder: &mut GraphBuilder) -> Result<(), ImportErrorKind> {
        let mut tokens = line.split_whitespace().peekable();
        let [row_count, column_count] = self.get_matrix_dimensions(builder);
        match &mut self.section {
            Section::Start => return Err(ImportErrorKind::expected("`*Vertices`", line)),
            Section::Ignored => {}
            Section::Vertices => read_vertex(line, builder)?,
            Section::Edges { is_directed } => {
                // In a multi-relational network, a relation number such as `2:` may come first.
                tokens.next_if(|token| token.ends_with(':'));
                builder.add_edge(builder.parse_numbered_edge(&mut tokens)?, Some(*is_directed))?;
                builder.set_last_weight(tokens.next().unwrap_or_default());
            }
            Section::AdjacencyLists { is_directed } => {
                let source = builder.parse_node_number(tokens.next())?;
                for token in tokens {
                    builder
                        .add_edge([source, builder.parse_node_number(Some(token))?], Some(*is_directed))?;
                }
            }
            Section::Matrix { entry_count, .. } => {
                let first_column_node = self.first_mode_size.unwrap_or(0);
                let is_directed = self.first_mode_size.is_none();
                for token in tokens {
                    if is_nonzero(token)? && *entry_count < row_count * column_count {
                        let row = (*entry_count / column_count) as Agent;
                        let column = (*entry_count % column_count) as Agent;
                        builder.add_edge([row, first_column_node + column], Some(is_directed))?;
                        builder.set_last_weight(token);
                    }
                    *entry_count += 1;
                }
            }
        }
        Ok(())
    }

    /// Returns the rows and columns of a matrix. With two modes, they are the first mode and the second.
    fn get_matrix_dimensions(&self, builder: &GraphBuilder) -> [u64; 2] {
        let node_count = builder.node_count();
        self.first_mode_size.map_or([node_count; 2], |size| [size, node_count - size]).map(u64::from)
    }

    /// Returns an error if the current section is a matrix with the wrong number of entries.
    fn check_matrix_complete(&self, builder: &GraphBuilder) -> Result {
        let Section::Matrix { heading_line_number, entry_count } = self.section else { return Ok(()) };
        let declared = self.get_matrix_dimensions(builder).into_iter().map(u128::from).product();
        let found = entry_count.into();
        if found != declared {
            return Err(ImportErrorKind::WrongCount { items: "matrix entries", declared, found }
                .at_line(heading_line_number));
        }
        Ok(())
    }
}

/// Reads a node number, an optional label, and optional coordinates.
fn read_vertex(line: &str, builder: &mut GraphBuilder) -> Result<(), ImportErrorKind> {
    let (number, rest) = split_first_token(line);
    let attributes = builder.attributes_mut(builder.parse_node_number(Some(number))?);
    let (label, rest) = split_label(rest)?;
    if attributes.label.is_some() {
        return Err(ImportErrorKind::RepeatedNode(quote_excerpt(number)));
    }
    let unescaped_label = label.replace("\\\"", "\"").replace("\\n", "\n");
    attributes.set(AttributeKey::Name, &decode_entities(&unescaped_label))?;
    for (key, token) in [AttributeKey::X, AttributeKey::YDown].into_iter().zip(rest.split_whitespace()) {
        attributes.set(key, token)?;
    }
    Ok(())
}

/// Returns the quoted or bare label that starts `text`, and the text after it.
fn split_label(text: &str) -> Result<(&str, &str), ImportErrorKind> {
    let Some(quoted) = text.strip_prefix('"') else { return Ok(split_first_token(text)) };
    // Writers differ on escaping a quote inside a label, but all put white space after the closing one.
    let is_closing = |&index: &usize| !quoted[index + 1..].starts_with(|c: char| !c.is_whitespace());
    let closing_index = quoted.match_indices('"').map(|(index, _)| index).find(is_closing);
    let closing_index = closing_index.ok_or(ImportErrorKind::Unclosed("a quoted label"))?;
    Ok((&quoted[..closing_index], &quoted[closing_index + 1..]))
}
