//! Reads the edges of a table whose columns have roles.

use std::borrow::Cow;
use std::ops::ControlFlow;

use super::cell::{CellKind, is_missing, parse_number, split_list, to_integer_name};
use super::columns::Columns;
use super::frame::Frame;
use super::notes::canonicalize_spelling;
use super::profile::MAX_PROFILED_COLUMNS;
use super::row::{Arrow, Row};
use super::split::Table;
use super::time::{DateOrder, parse_clock, parse_date_time};
use crate::graph::Agent;
use crate::graph::format::builder::GraphBuilder;
use crate::graph::format::error::{ImportErrorKind, Result};
use crate::graph::format::options::ColumnRole;
use crate::graph::format::text::is_digits;
use crate::number_format::format_count;

/// A column of weights or times, with its notation.
#[derive(Clone, Copy)]
struct ValueColumn {
    index: usize,
    has_decimal_comma: bool,
    date_order: DateOrder,
}

/// Which cells of a row give its edges, and how they are read.
pub(super) struct ColumnPlan {
    source: usize,
    targets: Vec<usize>,
    /// Whether the targets are neighbours, of which a row may have none.
    has_neighbours: bool,
    /// Whether a cell of neighbours can list several.
    has_lists: bool,
    /// Whether the columns after the last role are neighbours too.
    is_open: bool,
    /// The number of columns that a row may have, unless the plan is open.
    column_count: usize,
    weight: Option<ValueColumn>,
    times: Vec<ValueColumn>,
    /// Gephi's `Type` column, whose values are `Directed` or `Undirected`.
    direction: Option<usize>,
    /// Whether `2.0` names the node `2`.
    has_integer_names: bool,
}

impl ColumnPlan {
    /// Checks `roles`. If `is_reversed`, the later of two ends is the source.
    pub fn new(roles: &[ColumnRole], is_reversed: bool, columns: &Columns) -> Result<Self, ImportErrorKind> {
        let find_all =
            |role| -> Vec<usize> { (0..roles.len()).filter(|&column| roles[column] == role).collect() };
        let mut ends = find_all(ColumnRole::End);
        let neighbours = find_all(ColumnRole::Neighbour);
        if is_reversed {
            ends.reverse();
        }
        let report = |message: &str| Err(ImportErrorKind::Options(message.to_owned()));
        if !(1..=2).contains(&ends.len()) || ends.len() + neighbours.len() < 2 {
            return report("two columns must be ends, or one an end and others its neighbours");
        }
        let mut value_columns = [Vec::new(), Vec::new()];
        for (list, role) in value_columns.iter_mut().zip([ColumnRole::Weight, ColumnRole::Time]) {
            for index in find_all(role) {
                let profile = columns.profiles.get(index);
                let has_dates = profile.is_some_and(|profile| profile.kind == CellKind::Date);
                let date_order = if has_dates {
                    profile.and_then(|profile| profile.find_date_order())
                } else {
                    Some(DateOrder::default())
                };
                let Some(date_order) = date_order else {
                    return report(
                        "the dates do not show which number is the day: write them as 2027-01-31, or ignore their column",
                    );
                };
                let has_decimal_comma = profile.is_some_and(|profile| profile.has_decimal_comma);
                list.push(ValueColumn { index, has_decimal_comma, date_order });
            }
        }
        let [weights, times] = value_columns;
        if weights.len() > 1 || times.len() > 2 {
            return report(
                "at most one column can be the weight, and two the time: a date and a time of day",
            );
        }

        let source = ends[0];
        let targets = [&ends[1..], &neighbours].concat();
        let get_profile = |&column: &usize| columns.profiles.get(column);
        let mut node_profiles = ends.iter().chain(&neighbours).filter_map(get_profile);
        let has_lists = get_profile(&source).is_some_and(|heads| {
            neighbours.iter().filter_map(get_profile).any(|profile| profile.lists_names_of(heads))
        });
        let header_width = columns.header.map_or(0, Row::width);
        Ok(Self {
            source,
            has_neighbours: !neighbours.is_empty(),
            has_lists,
            is_open: roles.last() == Some(&ColumnRole::Neighbour),
            column_count: if roles.len() == MAX_PROFILED_COLUMNS {
                roles.len().max(header_width)
            } else {
                roles.len()
            },
            weight: weights.first().copied(),
            times,
            direction: columns.header.and_then(|header| {
                header.cells.iter().position(|heading| heading.eq_ignore_ascii_case("type"))
            }),
            has_integer_names: node_profiles
                .all(|profile| profile.is_whole() || profile.kind == CellKind::Missing),
            targets,
        })
    }

    /// Returns whether a row can have any number of edges.
    pub fn has_neighbours(&self) -> bool {
        self.has_neighbours
    }
}

/// Reads the data rows of `table` into `builder`.
pub(super) fn read_edges(
    table: &Table,
    frame: &Frame,
    plan: &ColumnPlan,
    builder: &mut GraphBuilder,
) -> Result {
    let mut reader =
        RowReader { table, frame, plan, builder, lone_name_count: 0, summary_count: 0, footer_offset: None };
    let mut misplaced_offset = None;
    table.visit_rows(frame.data_start, &mut |row| {
        if reader.skip_row(row) {
            return Ok(ControlFlow::Continue(()));
        }
        // What looked like a footer is a broken row, since data follow it.
        misplaced_offset = reader.footer_offset;
        if misplaced_offset.is_some() {
            return Ok(ControlFlow::Break(()));
        }
        reader.read_row(row).map(ControlFlow::Continue)
    })?;
    if let Some(offset) = misplaced_offset {
        return Err(ImportErrorKind::Missing("an end of the edge").at_offset(table.text, offset));
    }
    let RowReader { lone_name_count, summary_count, .. } = reader;
    if lone_name_count > 0 {
        builder.notes.push(format!("{} had a name and no edge", format_count(lone_name_count, "line")));
    }
    if summary_count > 0 {
        builder.notes.push(format!("skipped {} of totals or remarks", format_count(summary_count, "row")));
    }
    frame.node_count.map_or(Ok(()), |node_count| add_unlisted_nodes(node_count, builder))
}

/// Adds the numbered nodes that a line of counts declares and no edge names.
fn add_unlisted_nodes(node_count: u32, builder: &mut GraphBuilder) -> Result {
    if builder.names().iter().all(|(name, _)| is_digits(name)) {
        crate::graph::check_size(node_count.into(), 0).map_err(ImportErrorKind::from)?;
        let mut numbers = u32::from(builder.find_node("0").is_none())..;
        while builder.node_count() < node_count
            && let Some(number) = numbers.next()
        {
            builder.get_or_add_node(&number.to_string())?;
        }
    }
    Ok(())
}

struct RowReader<'a> {
    table: &'a Table<'a>,
    frame: &'a Frame,
    plan: &'a ColumnPlan,
    builder: &'a mut GraphBuilder,
    /// The number of rows of an edge list that have only a name.
    lone_name_count: u64,
    /// The number of totals and footnotes.
    summary_count: u64,
    /// The offset of the first row that can only be part of the footer.
    footer_offset: Option<usize>,
}

impl RowReader<'_> {
    /// Returns whether `row` holds no data: it repeats the header, or is a total or a footnote.
    fn skip_row(&mut self, row: &Row) -> bool {
        if self.frame.is_repeated_header(row) {
            return true;
        }
        if row.find_total_label().is_some_and(|label| self.builder.find_node(label).is_none()) {
            self.summary_count += 1;
            return true;
        }
        let [source, target] = [self.plan.source, self.plan.targets[0]].map(|column| row.get_cell(column));
        if !source.is_empty() && !target.is_empty() {
            return false;
        }
        let is_remark = row.is_footnote()
            || (self.summary_count > 0 && row.find_lone_cell().is_some_and(|cell| cell.contains(' ')));
        // A remark begins at the left of the table, where a lone target cannot be.
        let is_remark = is_remark && row.width() <= self.plan.source.min(self.plan.targets[0]) + 1;
        let is_bare_sum = source.is_empty()
            && target.is_empty()
            && row.list_filled().all(|cell| CellKind::from_cell(cell).is_number());
        let is_footer = self.table.is_separated()
            && (is_remark || is_bare_sum)
            && self.builder.find_node(source).is_none();
        if is_footer {
            self.summary_count += 1;
            self.footer_offset.get_or_insert(row.offset);
        }
        is_footer
    }

    fn read_row(&mut self, row: &Row) -> Result<(), ImportErrorKind> {
        let plan = self.plan;
        if !plan.is_open && row.cells.len() > plan.column_count && row.width() > plan.column_count {
            return Err(ImportErrorKind::Ambiguous(if self.frame.header.is_some() {
                "the row has more cells than the header or the list of columns: name each column, \
                 and put a name that contains a separator in double quotes"
            } else {
                "the row has more cells than the rows above it or the list of columns: give each column a role, \
                 and put a name with spaces or separators in double quotes"
            }));
        }
        let source_name = row.get_cell(plan.source);
        if source_name.is_empty() {
            return Err(ImportErrorKind::missing_endpoint(false));
        }
        if plan.has_neighbours {
            return self.read_neighbours(row);
        }
        let target_name = row.get_cell(plan.targets[0]);
        if target_name.is_empty() {
            return self.read_lone_name(row);
        }
        // The names are added in the order of the edge's direction.
        let is_backward = row.arrow == Some(Arrow::Backward);
        let source = self.get_or_add_node(if is_backward { target_name } else { source_name }, 'L')?;
        let target = self.get_or_add_node(if is_backward { source_name } else { target_name }, 'R')?;
        self.add_edge([source, target], row)
    }

    fn read_neighbours(&mut self, row: &Row) -> Result<(), ImportErrorKind> {
        let plan = self.plan;
        let head = self.get_or_add_node(row.get_cell(plan.source), 'L')?;
        let listed = plan.targets.iter().copied().take_while(|&column| column < row.cells.len());
        for cell in listed.chain(plan.column_count..row.cells.len()).map(|column| row.get_cell(column)) {
            let mut add_neighbour = |name: &str| {
                if is_missing(name) {
                    return Ok(());
                }
                let neighbour = self.get_or_add_node(name, 'R')?;
                self.add_edge(
                    if row.arrow == Some(Arrow::Backward) { [neighbour, head] } else { [head, neighbour] },
                    row,
                )
            };
            if plan.has_lists { split_list(cell).try_for_each(add_neighbour)? } else { add_neighbour(cell)? }
        }
        Ok(())
    }

    /// Adds the only name of `row`. If that exists already, or the table has only edges, the row is a truncated edge.
    fn read_lone_name(&mut self, row: &Row) -> Result<(), ImportErrorKind> {
        let name = row.get_cell(self.plan.source);
        let has_only_edges =
            self.table.is_separated() || self.table.preamble.dialect.is_some() || self.frame.has_header_row();
        if has_only_edges
            || row.cells.len() > 1
            || row.arrow.is_some()
            || self.builder.find_node(name).is_some()
        {
            return Err(ImportErrorKind::missing_endpoint(true));
        }
        self.lone_name_count += 1;
        self.get_or_add_node(name, 'L').map(drop)
    }

    /// Returns the node `name`. In a bipartite table its name begins with the letter of its `side`.
    fn get_or_add_node(&mut self, name: &str, side: char) -> Result<Agent, ImportErrorKind> {
        let mut name = if self.plan.has_integer_names { to_integer_name(name) } else { Cow::from(name) };
        if self.table.preamble.is_bipartite {
            name = format!("{side}{name}").into();
        }
        self.builder.get_or_add_node(&name)
    }

    /// Adds `edge` with the direction, the weight and the time that `row` gives.
    fn add_edge(&mut self, edge: [Agent; 2], row: &Row) -> Result<(), ImportErrorKind> {
        let directed = match row.arrow {
            Some(arrow) => Some(matches!(arrow, Arrow::Forward | Arrow::Backward)),
            None => self.plan.direction.and_then(|column| parse_direction(row.get_cell(column))),
        };
        self.builder.add_edge(edge, directed)?;
        if let Some(column) = self.plan.weight {
            let cell = row.get_cell(column.index);
            let weight =
                parse_number(cell, column.has_decimal_comma).or_else(|| is_missing(cell).then_some(f64::NAN));
            self.builder
                .edges
                .set_last_weight(weight.ok_or_else(|| ImportErrorKind::expected("a weight", cell))?);
        } else if let Some(weight) = row.weight {
            self.builder.edges.set_last_weight(weight);
        }
        if !self.plan.times.is_empty() {
            let times = self.plan.times.iter().map(|column| parse_time(row.get_cell(column.index), *column));
            self.builder.edges.times.push(times.sum::<Result<f64, _>>()?);
        }
        Ok(())
    }
}

fn parse_time(cell: &str, column: ValueColumn) -> Result<f64, ImportErrorKind> {
    parse_number(cell, column.has_decimal_comma)
        .or_else(|| parse_date_time(cell, column.date_order))
        .or_else(|| parse_clock(cell))
        .filter(|time| time.is_finite())
        .ok_or_else(|| ImportErrorKind::expected("a time, as a number or a date", cell))
}

/// Returns whether a cell of Gephi's `Type` column says that its edge is directed.
fn parse_direction(cell: &str) -> Option<bool> {
    let parse = |word: &str| match word {
        "Directed" | "directed" => Some(true),
        "Undirected" | "undirected" | "mutual" => Some(false),
        _ => None,
    };
    parse(cell).or_else(|| parse(&canonicalize_spelling(cell)))
}
