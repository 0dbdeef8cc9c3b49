//! The sampled columns of a table, and what their headings and cells say about each other.

use std::collections::HashSet;

use super::cell::{CellKind, is_missing, to_integer_name};
use super::frame::Frame;
use super::heading::{HeadingKind, find_stem};
use super::profile::{ColumnProfile, profile_columns};
use super::row::Row;
use super::split::{Sample, Table};

/// The sampled data rows of a table under one frame.
pub(super) struct Columns<'a> {
    pub table: &'a Table<'a>,
    pub header: Option<&'a Row>,
    pub rows: Vec<&'a Row>,
    pub is_complete: bool,
    pub profiles: Vec<ColumnProfile<'a>>,
}

impl<'a> Columns<'a> {
    pub fn new(table: &'a Table<'a>, sample: &'a Sample, frame: &'a Frame) -> Self {
        let is_data = |row: &&Row| {
            row.find_total_label().is_none() && !row.is_footnote() && !frame.is_repeated_header(row)
        };
        let rows: Vec<&Row> = sample.rows[frame.data_start..].iter().filter(is_data).collect();
        let header = frame.header.as_ref();
        let profiles = profile_columns(&rows, header.map_or(0, Row::width).max(2));
        Self { table, header, rows, is_complete: sample.is_complete, profiles }
    }

    fn get_heading(&self, column: usize) -> &str {
        self.header.map_or("", |header| header.get_cell(column))
    }

    pub fn get_heading_kind(&self, column: usize) -> HeadingKind {
        let Some(header) = self.header else { return HeadingKind::Other };
        match HeadingKind::from_heading(header.get_cell(column)) {
            // In `s,t` the second is the target.
            HeadingKind::Time
                if header.get_cell(column) == "t" && header.cells.iter().any(|cell| cell == "s") =>
            {
                HeadingKind::Other
            }
            kind => kind,
        }
    }

    /// Returns the columns whose headings differ from that of `column` only in a number or a letter, and it too.
    pub fn list_siblings(&self, column: usize) -> Vec<usize> {
        let stem = find_stem(self.get_heading(column));
        let is_sibling = |&other: &usize| {
            let heading = self.get_heading(other);
            !heading.is_empty()
                && find_stem(heading) == stem
                && self.get_heading_kind(other) == self.get_heading_kind(column)
        };
        (0..self.profiles.len()).filter(is_sibling).collect()
    }

    /// Returns the columns that neither their headings nor their cells rule out as nodes.
    pub fn list_node_columns(&self) -> Vec<usize> {
        let all_columns = 0..self.profiles.len();
        let has_node_heading = |&column: &usize| match self.get_heading_kind(column) {
            HeadingKind::Other => !self.is_class_of_end(column),
            // `id` heads the row numbers, unless the next column refers to it and nothing else could.
            HeadingKind::Index => {
                !self.profiles[column].is_counter() || (column == 0 && self.is_referenced_index())
            }
            _ => false,
        };
        let candidates: Vec<usize> = all_columns.filter(has_node_heading).collect();
        let select = |is_node: &dyn Fn(&ColumnProfile) -> bool| -> Vec<usize> {
            candidates.iter().copied().filter(|&column| is_node(&self.profiles[column])).collect()
        };
        let is_name = |profile: &ColumnProfile| matches!(profile.kind, CellKind::Integer | CellKind::Text);
        // pandas writes integers as floats in a column with gaps, and NumPy in every column.
        let selections = [
            select(&|profile| is_name(profile) || (profile.has_gaps && profile.is_whole())),
            select(&|profile| is_name(profile) || profile.is_whole()),
            select(&|_| self.profiles.len() == 2),
        ];
        selections.into_iter().find(|columns| columns.len() > 1).unwrap_or_default()
    }

    /// Returns whether `column` is one of two adjacent ones that often agree, as the classes of two contacts do.
    fn is_class_of_end(&self, column: usize) -> bool {
        let is_class = |column: usize| {
            self.profiles
                .get(column)
                .is_some_and(|profile| profile.kind == CellKind::Text && profile.is_categorical())
        };
        let agrees_with =
            |other: usize| is_class(other) && 4 * self.count_self_loops([column, other]) >= self.rows.len();
        column > 2 && is_class(column) && (agrees_with(column - 1) || agrees_with(column + 1))
    }

    /// Returns whether the first column, which numbers the rows, is what the others refer to, as in `id,friend`.
    fn is_referenced_index(&self) -> bool {
        let is_node = |&column: &usize| {
            self.get_heading_kind(column) == HeadingKind::Other && self.profiles[column].is_whole()
        };
        let others: Vec<usize> = (1..self.profiles.len()).filter(is_node).collect();
        let is_listing = others.len() == 1
            || (!self.get_heading(0).is_empty()
                && self.has_distinct_neighbours(&[&[0], &others[..]].concat()));
        is_listing && others.first().is_some_and(|&next| self.are_linked(0, next))
    }

    pub fn are_linked(&self, first: usize, second: usize) -> bool {
        self.profiles[first].count_shared(&self.profiles[second]) > 0
    }

    pub fn is_text(&self, column: usize) -> bool {
        self.profiles[column].kind == CellKind::Text
    }

    /// Returns the cells of `row` in the columns `nodes`, apart from missing ones.
    fn list_names<'r>(row: &'r Row, nodes: &'r [usize]) -> impl Iterator<Item = &'r str> {
        let cells =
            nodes.iter().take_while(|&&column| column < row.cells.len()).map(|&column| row.get_cell(column));
        cells.filter(|cell| !is_missing(cell))
    }

    /// Counts the rows that have the same name in both `columns`.
    pub fn count_self_loops(&self, [source, target]: [usize; 2]) -> usize {
        self.rows.iter().filter(|row| row.get_cell(source) == row.get_cell(target)).count()
    }

    pub fn has_repeated_pairs(&self, columns: [usize; 2]) -> bool {
        let mut pairs = HashSet::new();
        !self.rows.iter().all(|row| pairs.insert(columns.map(|column| row.get_cell(column))))
    }

    /// Returns whether each node in the first of `nodes` has one row, in which no name occurs twice.
    pub fn has_distinct_neighbours(&self, nodes: &[usize]) -> bool {
        let has_distinct_names = |row: &&Row| {
            let mut names = HashSet::new();
            Self::list_names(row, nodes).all(|name| names.insert(to_integer_name(name)))
        };
        self.profiles[nodes[0]].is_distinct() && self.rows.iter().all(has_distinct_names)
    }

    /// Returns how many more names the longest row has in `nodes` than the shortest that has an edge.
    pub fn compute_length_spread(&self, nodes: &[usize]) -> usize {
        let lengths =
            || self.rows.iter().map(|row| Self::list_names(row, nodes).count()).filter(|&length| length > 1);
        lengths().max().unwrap_or(0) - lengths().min().unwrap_or(0)
    }

    /// Returns whether every neighbour has a row of its own, in rows that are no edges with weights: they differ in
    /// length, or list each edge from both ends.
    pub fn is_closed_neighbour_list(&self, nodes: &[usize]) -> bool {
        if !self.is_complete || !self.has_distinct_neighbours(nodes) {
            return false;
        }
        let mut arcs = HashSet::new();
        let mut has_lone_name = false;
        for row in &self.rows {
            let head = to_integer_name(row.get_cell(nodes[0]));
            let neighbours = Self::list_names(row, &nodes[1..]);
            let arc_count = arcs.len();
            arcs.extend(neighbours.map(|name| [head.clone(), to_integer_name(name)]));
            // Among rows of two cells, an empty one or an arrow is an edge that lacks its target.
            let is_cut_edge = nodes.len() == 2 && (row.cells.len() > 1 || row.arrow.is_some());
            has_lone_name |= arcs.len() == arc_count && !is_cut_edge;
        }
        let is_closed = arcs.iter().all(|[_, name]| self.profiles[nodes[0]].contains(name));
        let is_symmetric = || arcs.iter().all(|[a, b]| arcs.contains(&[b.clone(), a.clone()]));
        // Under a header of two columns, a lone name is an edge that lacks its target.
        let is_ragged = if nodes.len() == 2 {
            has_lone_name && self.header.is_none()
        } else {
            has_lone_name || self.compute_length_spread(nodes) > 1
        };
        is_closed && !arcs.is_empty() && (is_ragged || (nodes.len() > 2 && is_symmetric()))
    }
}
