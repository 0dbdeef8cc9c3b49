//! Reads UCINET's DL: a header with sizes, a layout and labels, and after `data:` a matrix or lists.

mod header;

use std::collections::HashMap;

use super::attributes::AttributeKey;
use super::builder::GraphBuilder;
use super::descriptor::ImportFormat;
use super::error::{ImportErrorKind, Result};
use super::text::{get_offset, is_digits, is_nonzero, matches_any};
use crate::graph::{Agent, Pair};
use header::{Axis, Header, Layout, tokenize};

pub(super) const FORMAT: ImportFormat = ImportFormat { name: "dl", title: "UCINET DL", detect, read };

/// What separates the matrices of a file that has lists.
const MATRIX_SEPARATOR: &str = "!";
/// The first setting is within this many bytes.
const DETECTION_LENGTH: usize = 100;

fn detect(text: &str) -> bool {
    let text = text.trim_start();
    let start = &text[..text.floor_char_boundary(DETECTION_LENGTH)];
    let [keyword, name, value] = tokenize(start).take(3).collect::<Vec<_>>()[..] else { return false };
    let is_size = matches_any(name, &["n", "nr", "nc", "nm"]) && is_digits(value);
    keyword.eq_ignore_ascii_case("dl") && (is_size || name.eq_ignore_ascii_case("format"))
}

fn read(text: &str, builder: &mut GraphBuilder) -> Result {
    let mut header = Header::default();
    let mut tokens = tokenize(text).peekable();
    let data = loop {
        let token = tokens.next().ok_or(ImportErrorKind::Missing("the `data:` line"))?;
        let offset = get_offset(text, token);
        if matches_any(token, &["data:", "data"]) {
            break text[offset + token.len()..].trim_start_matches([' ', ':']);
        }
        header.read_setting(token, &mut tokens).map_err(|kind| kind.at_offset(text, offset))?;
    };
    let mut reader = Reader { text, header, builder, agents_by_label: HashMap::new(), label_counts: [0; 2] };
    reader.add_nodes().map_err(|kind| kind.at_offset(text, get_offset(text, data)))?;
    match reader.header.layout {
        Layout::EdgeList | Layout::NodeList => reader.read_lists(data),
        _ => reader.read_matrix(data),
    }
}

/// Which index of an entry a token gives.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Row,
    Column,
}

struct Reader<'a, 'b> {
    text: &'a str,
    header: Header<'a>,
    builder: &'b mut GraphBuilder,
    /// The agent of each label in lower case, within its mode.
    agents_by_label: HashMap<(usize, String), Agent>,
    /// The number of labels so far in each mode.
    label_counts: [u32; 2],
}

impl<'a> Reader<'a, '_> {
    fn add_nodes(&mut self) -> Result<(), ImportErrorKind> {
        let header = &mut self.header;
        if header.rows.count == 0 || header.columns.count == 0 {
            return Err(ImportErrorKind::Missing("the number of nodes, `n=`,"));
        }
        // UCINET also writes a square matrix with `nr` and `nc`.
        header.is_two_mode &= header.rows.count != header.columns.count
            || header.rows.labels != header.columns.labels
            || !matches!(header.layout, Layout::FullMatrix);
        header.columns.first_agent = if header.is_two_mode { header.rows.count } else { 0 };
        let node_count = u128::from(header.columns.first_agent) + u128::from(header.columns.count);
        self.builder.add_numbered_nodes(1, node_count.max(header.rows.count.into()), 0)?;
        if !header.is_two_mode && !matches!(header.layout, Layout::UpperHalf | Layout::LowerHalf) {
            self.builder.set_matrix_direction();
        }
        if header.has_several_matrices {
            self.builder.note_multiple_graphs();
        }
        for side in [Side::Row, Side::Column] {
            let axis = self.get_axis(side);
            for (agent, label) in (axis.first_agent..).zip(axis.labels.clone()).take(axis.count as usize) {
                self.builder.attributes_mut(agent).set(AttributeKey::Name, label)?;
                let mode = self.get_mode(side);
                self.agents_by_label.entry((mode, label.to_lowercase())).or_insert(agent);
                self.label_counts[mode] = agent - self.get_axis(side).first_agent + 1;
            }
        }
        Ok(())
    }

    fn get_axis(&self, side: Side) -> &Axis<'a> {
        if side == Side::Row { &self.header.rows } else { &self.header.columns }
    }

    fn get_mode(&self, side: Side) -> usize {
        usize::from(self.header.is_two_mode && side == Side::Column)
    }

    /// Returns the agent that `token` names on `side`. A new embedded label takes the next agent.
    fn resolve_node(&mut self, token: &str, side: Side) -> Result<Agent, ImportErrorKind> {
        let &Axis { count, first_agent, is_embedded, .. } = self.get_axis(side);
        if !is_embedded {
            let number = token.parse::<u32>().ok().filter(|number| (1..=count).contains(number));
            return number
                .map(|number| first_agent + number - 1)
                .ok_or_else(|| ImportErrorKind::out_of_range(token, 1, count));
        }
        let mode = self.get_mode(side);
        let next_agent = first_agent + self.label_counts[mode];
        let agent = *self.agents_by_label.entry((mode, token.to_lowercase())).or_insert(next_agent);
        if agent == next_agent {
            if self.label_counts[mode] == count {
                return Err(ImportErrorKind::expected(
                    "no more labels than the declared number of nodes",
                    token,
                ));
            }
            self.label_counts[mode] += 1;
            self.builder.attributes_mut(agent).set(AttributeKey::Name, token)?;
        }
        Ok(agent)
    }

    fn read_lists(&mut self, data: &'a str) -> Result {
        let text = self.text;
        for line in data.lines().take_while(|line| line.trim() != MATRIX_SEPARATOR) {
            self.read_list(line).map_err(|kind| kind.at_offset(text, get_offset(text, line)))?;
        }
        Ok(())
    }

    fn read_list(&mut self, line: &str) -> Result<(), ImportErrorKind> {
        let mut tokens = tokenize(line);
        let Some(first) = tokens.next() else { return Ok(()) };
        let source = self.resolve_node(first, Side::Row)?;
        while let Some(token) = tokens.next() {
            let target = self.resolve_node(token, Side::Column)?;
            if self.header.layout == Layout::EdgeList {
                return self.add_entry([source, target], tokens.next().unwrap_or("1"));
            }
            self.builder.add_edge([source, target], None)?;
        }
        Ok(())
    }

    /// Adds `edge` unless its `value` is zero.
    fn add_entry(&mut self, edge: Pair, value: &str) -> Result<(), ImportErrorKind> {
        if is_nonzero(value)? {
            self.builder.add_edge(edge, None)?;
            self.builder.set_last_weight(value);
        }
        Ok(())
    }

    fn read_matrix(&mut self, data: &'a str) -> Result {
        let text = self.text;
        let mut tokens = tokenize(data);
        let mut last_token = data;
        let result = self.read_entries(&mut || {
            last_token = tokens.next().ok_or(ImportErrorKind::Missing("the rest of the matrix"))?;
            Ok(last_token)
        });
        result.map_err(|kind| kind.at_offset(text, get_offset(text, last_token)))?;
        match tokens.next() {
            Some(token) if !self.header.has_several_matrices => {
                Err(ImportErrorKind::expected("nothing after the matrix", token)
                    .at_offset(text, get_offset(text, token)))
            }
            _ => Ok(()),
        }
    }

    fn read_entries(
        &mut self,
        next_token: &mut dyn FnMut() -> Result<&'a str, ImportErrorKind>,
    ) -> Result<(), ImportErrorKind> {
        let Header { layout, omits_diagonal, .. } = self.header;
        let Axis { count: column_count, first_agent, is_embedded, .. } = self.header.columns;
        let mut targets: Vec<Agent> = (first_agent..first_agent + column_count).collect();
        if is_embedded {
            for target in &mut targets {
                *target = self.resolve_node(next_token()?, Side::Column)?;
            }
        }
        for row in 0..self.header.rows.count {
            let source =
                if self.header.rows.is_embedded { self.resolve_node(next_token()?, Side::Row)? } else { row };
            let columns = match layout {
                Layout::UpperHalf => row..column_count,
                Layout::LowerHalf => 0..column_count.min(row + 1),
                _ => 0..column_count,
            };
            for column in columns.filter(|&column| !omits_diagonal || column != row) {
                self.add_entry([source, targets[column as usize]], next_token()?)?;
            }
        }
        Ok(())
    }
}
