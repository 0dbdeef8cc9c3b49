//! Reads Matrix Market: entry (i, j) of a square matrix is an edge from i to j.

use std::str::FromStr;

use strum::EnumString;

use super::builder::GraphBuilder;
use super::descriptor::ImportFormat;
use super::error::{ImportErrorKind, Result};
use super::text::{enumerate_lines, is_nonzero, parse_count};
use crate::graph::Pair;
use crate::number_format::format_count;

pub(super) const FORMAT: ImportFormat = ImportFormat { name: "mtx", title: "Matrix Market", detect, read };

const BANNER_KEYWORD: &str = "MatrixMarket";

/// How the entries are listed.
#[derive(Clone, Copy, PartialEq, Eq, EnumString)]
#[strum(ascii_case_insensitive)]
enum Storage {
    /// Each line has a row, a column and a value.
    Coordinate,
    /// Each line has a value, in column-major order.
    Array,
}

/// The type of an entry's value.
#[derive(Clone, Copy, PartialEq, Eq, EnumString)]
#[strum(ascii_case_insensitive)]
enum Field {
    /// There is no value.
    Pattern,
    #[strum(serialize = "real", serialize = "double", serialize = "integer", serialize = "unsigned-integer")]
    Scalar,
    Complex,
}

/// Which part of the matrix is stored.
#[derive(Clone, Copy, PartialEq, Eq, EnumString)]
#[strum(ascii_case_insensitive)]
enum Symmetry {
    /// The whole matrix.
    General,
    /// The lower triangle with the diagonal.
    #[strum(serialize = "symmetric", serialize = "hermitian")]
    Symmetric,
    /// The lower triangle without the diagonal.
    #[strum(serialize = "skew-symmetric")]
    SkewSymmetric,
}

/// The declarations on the first line.
#[derive(Clone, Copy)]
struct Banner {
    storage: Storage,
    field: Field,
    symmetry: Symmetry,
}

/// Returns the first line after `%%MatrixMarket`. Also accepts a single `%`, as the Network Repository writes.
fn find_banner(text: &str) -> Option<&str> {
    let (_, first_line) = enumerate_lines(text).next()?;
    let comment = first_line.strip_prefix('%')?.trim_start_matches(['%', ' ']);
    let (keyword, rest) = comment.split_at_checked(BANNER_KEYWORD.len())?;
    keyword.eq_ignore_ascii_case(BANNER_KEYWORD).then_some(rest)
}

fn detect(text: &str) -> bool {
    find_banner(text).is_some()
}

fn read(text: &str, builder: &mut GraphBuilder) -> Result {
    let banner_line_number = enumerate_lines(text).next().map_or(1, |(line_number, _)| line_number);
    let banner = parse_banner(find_banner(text).unwrap_or_default())
        .map_err(|kind| kind.at_line(banner_line_number))?;
    builder.is_directed = banner.symmetry == Symmetry::General;

    let mut lines = enumerate_lines(text).filter(|(_, line)| !line.starts_with('%'));
    let Some((size_line_number, size_line)) = lines.next() else {
        return Err(ImportErrorKind::Missing("the line with the matrix's size").at_line(banner_line_number));
    };
    let declared =
        read_size_line(size_line, banner, builder).map_err(|kind| kind.at_line(size_line_number))?;

    let mut array_cells = list_array_cells(builder.node_count(), banner.symmetry);
    let mut found = 0;
    let mut zero_edge_count = 0u64;
    for (line_number, line) in lines {
        found += 1;
        if found > declared {
            continue;
        }
        let array_cell = if banner.storage == Storage::Array { array_cells.next() } else { None };
        if read_entry(line, array_cell, banner.field, builder).map_err(|kind| kind.at_line(line_number))? {
            zero_edge_count += 1;
        }
    }
    if found != declared {
        return Err(
            ImportErrorKind::WrongCount { items: "entries", declared, found }.at_line(size_line_number)
        );
    }
    if zero_edge_count > 0 {
        builder
            .notes
            .push(format!("counted {} among the edges", format_count(zero_edge_count, "stored zero")));
    }
    Ok(())
}

fn parse_banner(declarations: &str) -> Result<Banner, ImportErrorKind> {
    let mut tokens = declarations.split_whitespace();
    let object = tokens.next().unwrap_or_default();
    if !object.eq_ignore_ascii_case("matrix") {
        return Err(ImportErrorKind::expected("`matrix`", object));
    }
    Ok(Banner {
        storage: parse_keyword(tokens.next(), "`coordinate` or `array`")?,
        field: parse_keyword(tokens.next(), "`pattern`, `integer`, `real` or `complex`")?,
        symmetry: parse_keyword(tokens.next(), "`general`, `symmetric`, `skew-symmetric` or `hermitian`")?,
    })
}

fn parse_keyword<T: FromStr>(token: Option<&str>, expected: &'static str) -> Result<T, ImportErrorKind> {
    let token = token.unwrap_or_default();
    token.parse().map_err(|_| ImportErrorKind::expected(expected, token))
}

/// Adds a node to `builder` for each row, and returns the number of entries that must follow.
fn read_size_line(line: &str, banner: Banner, builder: &mut GraphBuilder) -> Result<u128, ImportErrorKind> {
    let mut tokens = line.split_whitespace();
    let row_count = parse_count(tokens.next(), "the number of rows")?;
    let column_count = parse_count(tokens.next(), "the number of columns")?;
    let listed_count = match banner.storage {
        Storage::Coordinate => parse_count(tokens.next(), "the number of entries")?,
        Storage::Array => 0,
    };
    builder.add_numbered_nodes(1, row_count.max(column_count), listed_count)?;
    if row_count != column_count {
        return Err(ImportErrorKind::Unsupported(
            "the matrix is not square: give one with a row and a column for each node",
        ));
    }
    Ok(match (banner.storage, banner.symmetry) {
        (Storage::Coordinate, _) => listed_count,
        (Storage::Array, Symmetry::General) => row_count * row_count,
        (Storage::Array, Symmetry::Symmetric) => row_count * (row_count + 1) / 2,
        (Storage::Array, Symmetry::SkewSymmetric) => row_count * row_count.saturating_sub(1) / 2,
    })
}

/// Returns the row and column of each value of an array of `size` by `size`, in file order.
fn list_array_cells(size: u32, symmetry: Symmetry) -> impl Iterator<Item = Pair> {
    (0..size).flat_map(move |column| {
        let first_row = match symmetry {
            Symmetry::General => 0,
            Symmetry::Symmetric => column,
            Symmetry::SkewSymmetric => column + 1,
        };
        (first_row..size).map(move |row| [row, column])
    })
}

/// Reads the value of `array_cell`, which is an edge if it is nonzero, or else a coordinate entry, which always is.
///
/// Returns whether the entry is an edge with the value zero, other than a self-loop.
fn read_entry(
    line: &str,
    array_cell: Option<Pair>,
    field: Field,
    builder: &mut GraphBuilder,
) -> Result<bool, ImportErrorKind> {
    let mut tokens = line.split_whitespace();
    let edge = match array_cell {
        Some(cell) => cell,
        None => builder.parse_numbered_edge(&mut tokens)?,
    };
    let is_coordinate = array_cell.is_none();
    let number_count = match field {
        Field::Pattern if is_coordinate => 0,
        Field::Pattern | Field::Scalar => 1,
        Field::Complex => 2,
    };
    let mut has_nonzero_value = number_count == 0;
    let mut value = "";
    for _ in 0..number_count {
        value = tokens.next().ok_or(ImportErrorKind::Missing("the entry's value"))?;
        has_nonzero_value |= is_nonzero(value)?;
    }
    if has_nonzero_value || is_coordinate {
        builder.add_edge(edge, None)?;
        if field == Field::Scalar {
            builder.set_last_weight(value);
        }
    }
    Ok(is_coordinate && !has_nonzero_value && edge[0] != edge[1])
}
