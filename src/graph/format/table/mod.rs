//! Tables: edge lists, CSV, neighbour lists and adjacency matrices, which have no syntax that identifies them.
//!
//! A table is read only under an interpretation that accounts for every row and column. A sample of its first rows
//! gives the candidates: `matrix` looks for a grid, `frame_search` for the rows above the data, and `roles` for what each
//! column is. Each candidate then reads the whole table as a stream, and fails at a row that it cannot account for.

mod assignment;
mod cell;
mod columns;
mod counts_line;
mod delimiter;
mod edges;
mod frame;
mod frame_search;
mod heading;
mod import;
mod matrix;
mod matrix_shape;
mod notes;
mod preamble;
mod profile;
mod roles;
mod row;
mod row_comparison;
mod split;
mod time;
mod titles;
mod tokenizer;
mod values;

pub(super) use cell::{CellKind, parse_number};
pub(super) use import::{TableFormat, import_table, list_first_rows};
pub(super) use row::{Arrow, Row};
pub(super) use tokenizer::{contains_arrow, split_line, tokenize};
