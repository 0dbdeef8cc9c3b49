//! Lists the interpretations of a table, reads it under each, and describes them.

use std::ops::ControlFlow;

use strum::{EnumMessage, EnumString, IntoStaticStr, VariantArray};

use super::cell::CellKind;
use super::columns::Columns;
use super::delimiter::{Delimiter, detect_csv_separator, detect_delimiter, split_preamble};
use super::edges::{ColumnPlan, read_edges};
use super::frame::{Evidence, Frame};
use super::frame_search::{find_explicit_header, list_frames};
use super::heading::{HeadingKind, find_endpoint_columns};
use super::matrix::read_matrix;
use super::matrix_shape::{MatrixShape, list_matrix_shapes};
use super::notes::{note_missing_value, note_similar_names};
use super::preamble::Preamble;
use super::roles::Inference;
use super::row::Row;
use super::split::{Sample, Table};
use super::values::{apply_removals, compute_long_matrix_evidence, count_zeros, drop_absent_entries};
use crate::graph::format::builder::GraphBuilder;
use crate::graph::format::choice::choose_reading;
use crate::graph::format::error::{ImportError, ImportErrorKind, Result, quote_excerpt};
use crate::graph::format::imported::ImportedGraph;
use crate::graph::format::options::{ColumnRole, ColumnSelection, ImportOptions};
use crate::graph::format::text::DecodedText;
use crate::number_format::format_count;

/// A kind of table that the user can name as the format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumMessage, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub(in crate::graph::format) enum TableFormat {
    #[strum(message = "edge list")]
    Edges,
    #[strum(message = "neighbour lists")]
    Neighbours,
    #[strum(message = "adjacency matrix")]
    Matrix,
    #[strum(message = "matrix in long form")]
    LongMatrix,
    #[strum(message = "CSV")]
    Csv,
    #[strum(message = "TSV")]
    Tsv,
    #[strum(message = "SIF")]
    Sif,
}

impl TableFormat {
    fn from_options(options: &ImportOptions) -> Option<Self> {
        options.format.as_ref()?.parse().ok()
    }

    fn title(self) -> &'static str {
        self.get_message().unwrap_or_default()
    }
}

/// The roles of the columns of SIF: a source, a relation and any number of targets.
const SIF_ROLES: [ColumnRole; 3] = [ColumnRole::End, ColumnRole::Ignored, ColumnRole::Neighbour];

fn create_table(text: &str, format: Option<TableFormat>) -> Table<'_> {
    let (declared, body) = split_preamble(text);
    let preamble = Preamble::parse(text);
    let delimiter = match (declared, format) {
        (Some(separator), _) => Delimiter::Separator(separator),
        (None, Some(TableFormat::Csv)) => Delimiter::Separator(detect_csv_separator(body)),
        (None, Some(TableFormat::Tsv)) => Delimiter::Separator(b'\t'),
        (None, _) => detect_delimiter(body),
    };
    Table { text, body, delimiter, preamble }
}

/// Returns up to `row_count` rows of `text`, as far as they can be split.
pub(in crate::graph::format) fn list_first_rows(
    text: &str,
    options: &ImportOptions,
    row_count: usize,
) -> Vec<Row> {
    let mut rows = Vec::new();
    _ = create_table(text, TableFormat::from_options(options)).visit_rows(0, &mut |row| {
        rows.push(row.clone());
        Ok(if rows.len() < row_count { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
    });
    rows
}

/// Reads the table `text`, which is a part of `source`, under its only interpretation.
pub(in crate::graph::format) fn import_table(
    text: &str,
    source: &DecodedText,
    options: &ImportOptions,
) -> Result<ImportedGraph> {
    let format = TableFormat::from_options(options);
    let table = create_table(text, format);
    let title = match (table.preamble.dialect, table.delimiter) {
        (Some(dialect), _) => dialect.title(),
        (None, Delimiter::Separator(b'\t')) => TableFormat::Tsv.title(),
        (None, Delimiter::Separator(_)) => TableFormat::Csv.title(),
        (None, _) => TableFormat::Edges.title(),
    };
    let result = table.read_sample().and_then(|sample| {
        Importer { table: &table, sample: &sample, source, options, format, title }.import()
    });
    result.map_err(|error| {
        if error.is_undecided() {
            error
        } else {
            ImportError { format: error.format.or(Some(title)), ..error }
        }
    })
}

struct Importer<'a> {
    table: &'a Table<'a>,
    sample: &'a Sample,
    source: &'a DecodedText<'a>,
    options: &'a ImportOptions,
    format: Option<TableFormat>,
    /// The title of the format if each row is an edge.
    title: &'static str,
}

impl Importer<'_> {
    fn import(&self) -> Result<ImportedGraph> {
        let first_row = self.sample.rows.first().ok_or(ImportErrorKind::Empty)?;
        if self.table.preamble.is_adjacency_list
            && self.sample.rows.iter().any(|row| row.get_cell(1).starts_with('{'))
        {
            let message =
                "this is a multiline adjacency list from NetworkX: save the graph with `write_adjlist`";
            return Err(self.locate(ImportErrorKind::Unsupported(message), first_row));
        }
        let mut results = Vec::new();
        let mut needs_confirmation = false;
        if let Some((shape, evidence)) = self.find_matrix() {
            let title = Some(TableFormat::Matrix.title());
            let result = self.import_matrix(&shape).map_err(|error| ImportError { format: title, ..error });
            if evidence == Evidence::Certain {
                return result;
            }
            results.push(result);
            needs_confirmation = true;
        } else if self.format == Some(TableFormat::Matrix) {
            return Err(self
                .locate(ImportErrorKind::expected("a matrix of numbers", first_row.get_cell(0)), first_row));
        }

        for frame in list_frames(self.table, self.sample, self.infer_has_header())? {
            let columns = Columns::new(self.table, self.sample, &frame);
            match self.list_roles(&columns) {
                Ok(inference) => {
                    needs_confirmation |= inference.needs_confirmation;
                    for roles in &inference.candidates {
                        results.extend(self.import_columns(&frame, &columns, roles));
                    }
                }
                Err(kind) => results.push(Err(self.locate(kind, &self.sample.rows[frame.title_count]))),
            }
        }
        choose_reading(results, needs_confirmation)
    }

    fn locate(&self, kind: ImportErrorKind, row: &Row) -> ImportError {
        kind.at_offset(self.table.text, row.offset)
    }

    /// Returns whether the options say that there is a header, also by naming its headings.
    fn infer_has_header(&self) -> Option<bool> {
        self.options.has_header.or(match &self.options.columns {
            Some(ColumnSelection::Ends(names)) if names.iter().any(|name| name.parse::<usize>().is_err()) => {
                Some(true)
            }
            _ if self.format == Some(TableFormat::Sif) => Some(false),
            _ => None,
        })
    }

    /// Returns the shape with the best evidence, unless the options or a header rule a matrix out.
    fn find_matrix(&self) -> Option<(MatrixShape, Evidence)> {
        let is_requested = self.format == Some(TableFormat::Matrix);
        let is_open = matches!(self.format, None | Some(TableFormat::Csv | TableFormat::Tsv))
            && self.options.columns.is_none()
            && self.table.preamble.dialect.is_none()
            && !self.table.preamble.is_adjacency_list
            && self.sample.rows.iter().any(|row| row.cells.len() > 2)
            && self.sample.rows.iter().all(|row| row.arrow.is_none())
            && find_explicit_header(&self.sample.rows).is_none();
        if !is_requested && !is_open {
            return None;
        }
        let mut shapes = list_matrix_shapes(self.table, self.sample);
        shapes.retain(|(shape, _)| {
            self.options.has_header.is_none_or(|has_header| has_header == shape.column_names.is_some())
        });
        let find = |expected| shapes.iter().find(|(_, evidence)| *evidence == expected);
        let best = find(Evidence::Certain).or_else(|| find(Evidence::Possible));
        if !is_requested {
            return best.cloned();
        }
        // Without evidence, the shape with the fewest names is the one that treats every number as an entry.
        let (shape, _) = best.or_else(|| {
            shapes.iter().max_by_key(|(shape, _)| std::cmp::Reverse(shape.data_start + shape.first_column))
        })?;
        Some((shape.clone(), Evidence::Certain))
    }

    fn import_matrix(&self, shape: &MatrixShape) -> Result<ImportedGraph> {
        let mut builder = GraphBuilder::new(TableFormat::Matrix.title(), self.source);
        let has_header = shape.column_names.is_some();
        let title_count = shape.data_start - usize::from(has_header);
        builder.notes.extend(note_titles(title_count));
        read_matrix(self.table, shape, self.sample.rows[title_count].offset, &mut builder)?;
        let format = Some(<&str>::from(TableFormat::Matrix).to_owned());
        let options =
            ImportOptions { format, columns: None, has_header: Some(has_header), ..self.options.clone() };
        Ok(ImportedGraph { leading_row_count: shape.data_start, ..builder.build(options)? })
    }

    /// Returns the roles that the options give or leave open.
    fn list_roles(&self, columns: &Columns) -> Result<Inference, ImportErrorKind> {
        let roles = match (&self.options.columns, self.format) {
            (Some(ColumnSelection::Roles(roles)), _) => roles.clone(),
            (Some(ColumnSelection::Ends(names)), _) => columns.assign_ends(find_columns(names, columns)?),
            (None, Some(TableFormat::Sif)) => SIF_ROLES.into(),
            (None, Some(TableFormat::Neighbours)) => vec![ColumnRole::End, ColumnRole::Neighbour],
            (None, Some(TableFormat::Edges | TableFormat::LongMatrix)) => {
                let mut candidates = columns.infer_roles()?.candidates;
                candidates.retain(|roles| !roles.contains(&ColumnRole::Neighbour));
                if candidates.is_empty() {
                    candidates.push(columns.assign_ends([0, 1]));
                }
                return Ok(Inference { candidates, needs_confirmation: false });
            }
            (None, _) => return columns.infer_roles(),
        };
        Ok(Inference::from_certain(roles))
    }

    /// Reads the table with `roles`. It has two readings if its zeros may or may not be edges.
    fn import_columns(
        &self,
        frame: &Frame,
        columns: &Columns,
        roles: &[ColumnRole],
    ) -> Vec<Result<ImportedGraph>> {
        let read = || self.read_columns(frame, columns, roles);
        let finish =
            |builder, is_long_matrix| self.finish_columns(builder, frame, columns, roles, is_long_matrix);
        let builder = match read() {
            Ok(builder) => builder,
            Err(error) => return vec![Err(error)],
        };
        let evidence = match self.format {
            Some(TableFormat::LongMatrix) => Evidence::Certain,
            _ if self.format == Some(TableFormat::Edges) || self.table.preamble.dialect.is_some() => {
                Evidence::None
            }
            _ => compute_long_matrix_evidence(&builder),
        };
        let mut results = vec![finish(builder, evidence == Evidence::Certain)];
        if evidence == Evidence::Possible && self.options.columns.is_none() {
            results.push(read().and_then(|builder| finish(builder, true)));
        }
        results
    }

    fn read_columns(&self, frame: &Frame, columns: &Columns, roles: &[ColumnRole]) -> Result<GraphBuilder> {
        let ends = match &self.options.columns {
            Some(ColumnSelection::Ends(names)) => Some(find_columns(names, columns)?),
            _ => columns.header.and_then(find_endpoint_columns),
        };
        let is_reversed = ends
            .is_some_and(|[source, target]| source > target && roles.get(source) == Some(&ColumnRole::End));
        let plan = ColumnPlan::new(roles, is_reversed, columns)?;
        let is_sif = frame.header.is_none()
            && matches!(roles, [ColumnRole::End, ColumnRole::Ignored, _])
            && self.title != TableFormat::Csv.title();
        let title = match plan.has_neighbours() {
            _ if is_sif => TableFormat::Sif.title(),
            true => TableFormat::Neighbours.title(),
            false => self.title,
        };
        let mut builder = GraphBuilder::new(title, self.source);
        builder.is_directed = self.table.preamble.is_directed;
        read_edges(self.table, frame, &plan, &mut builder)?;
        if builder.edge_count() == 0 {
            return Err(self.locate(ImportErrorKind::Empty, &self.sample.rows[0]));
        }
        Ok(builder)
    }

    /// Applies what the weights say about the edges in `builder`, and adds the notes on how the table was read.
    fn finish_columns(
        &self,
        mut builder: GraphBuilder,
        frame: &Frame,
        columns: &Columns,
        roles: &[ColumnRole],
        is_long_matrix: bool,
    ) -> Result<ImportedGraph> {
        let mut options = ImportOptions {
            columns: Some(ColumnSelection::Roles(roles.to_vec())),
            has_header: Some(frame.has_header_row()),
            ..self.options.clone()
        };
        let mut interpretation = describe_columns(frame, roles);
        let mut notes: Vec<String> = note_titles(frame.title_count).into_iter().collect();
        let is_explicit = columns.header.is_some_and(|header| find_endpoint_columns(header).is_some());
        let is_plain = !frame.has_header_row()
            && matches!(
                roles,
                [ColumnRole::End, ColumnRole::End] | [ColumnRole::End, ColumnRole::End, ColumnRole::Weight]
            );
        if !is_explicit && !is_plain && self.table.preamble.dialect.is_none() {
            notes.push(format!("read {interpretation}"));
        }
        if frame.has_units {
            notes.push("skipped a row of units".into());
        }
        notes.extend(note_unread_dates(columns, roles));

        let zero_count = count_zeros(&builder.edges);
        if is_long_matrix {
            drop_absent_entries(&mut builder);
            builder.format_title = TableFormat::LongMatrix.title();
            options.format = Some(<&str>::from(TableFormat::LongMatrix).to_owned());
            interpretation += ", and a weight of 0 as no edge";
        } else if self.table.preamble.is_dynamic {
            let removed_count = apply_removals(&mut builder);
            notes.push(format!(
                "left out {} that the file removes",
                format_count(removed_count as u64, "edge")
            ));
        } else if zero_count > 0 {
            notes.push(format!("kept {} of weight 0", format_count(zero_count as u64, "edge")));
        }
        builder.notes.splice(0..0, notes);
        builder.notes.extend(note_similar_names(&builder));
        builder.notes.extend(note_missing_value(&builder));
        Ok(ImportedGraph { interpretation, leading_row_count: frame.data_start, ..builder.build(options)? })
    }
}

/// Returns the two columns that have the headings `names`, or those numbers from 1.
fn find_columns(names: &[String; 2], columns: &Columns) -> Result<[usize; 2], ImportErrorKind> {
    let find = |name: &String| {
        let by_number = name.parse::<usize>().ok().and_then(|number| number.checked_sub(1));
        let by_heading =
            || columns.header?.cells.iter().position(|heading| heading.to_lowercase() == name.to_lowercase());
        let column = by_number.or_else(by_heading).filter(|&column| column < columns.profiles.len());
        column.ok_or_else(|| {
            ImportErrorKind::Options(format!(
                "{} is neither a role nor a column of the table",
                quote_excerpt(name)
            ))
        })
    };
    Ok([find(&names[0])?, find(&names[1])?])
}

fn note_titles(title_count: usize) -> Option<String> {
    (title_count > 0).then(|| format!("skipped {} above the table", format_count(title_count as u64, "row")))
}

/// Returns a note if a column has times that were ignored, since their day cannot be told from their month.
fn note_unread_dates(columns: &Columns, roles: &[ColumnRole]) -> Option<String> {
    let is_unread = |&column: &usize| {
        let profile = &columns.profiles[column];
        let is_time = columns
            .header
            .is_none_or(|header| HeadingKind::from_heading(header.get_cell(column)) == HeadingKind::Time);
        is_time
            && profile.kind == CellKind::Date
            && roles.get(column) == Some(&ColumnRole::Ignored)
            && profile.find_date_order().is_none()
    };
    let column = (0..columns.profiles.len()).find(is_unread)?;
    Some(format!("ignored the dates in column {}, which do not show which number is the day", column + 1))
}

/// Returns what `frame` and `roles` take the table for, as in `columns 2 and 3 as edges, with column 1 as the time`.
fn describe_columns(frame: &Frame, roles: &[ColumnRole]) -> String {
    let list_columns = |role| (0..roles.len()).filter(move |&column| roles[column] == role);
    let name_column = |column: usize| match frame.header.as_ref().map(|header| header.get_cell(column)) {
        Some(heading) if !heading.is_empty() => quote_excerpt(heading),
        _ => format!("column {}", column + 1),
    };
    let ends: Vec<String> = list_columns(ColumnRole::End).map(name_column).collect();
    let mut description = if roles.contains(&ColumnRole::Neighbour) {
        format!("each row as the node in {} and its neighbours", ends[0])
    } else {
        format!("{} as the ends of an edge", ends.join(" and "))
    };
    for role in [ColumnRole::Weight, ColumnRole::Time] {
        if let Some(column) = list_columns(role).next() {
            description += &format!(", {} as its {}", name_column(column), role.name());
        }
    }
    description
        + match (frame.has_header_row(), &frame.header) {
            (false, _) => ", from the first row on",
            (true, Some(_)) => ", below a header",
            (true, None) => ", below a line of counts",
        }
}
