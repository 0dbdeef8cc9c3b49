//! Splits the text of a table into a stream of rows.

use std::borrow::Cow;
use std::io::Read;
use std::ops::ControlFlow;

use csv::StringRecord;

use super::cell::split_list;
use super::delimiter::{Delimiter, is_comment, split_at_colon};
use super::preamble::{COMMENT_PREFIXES, Preamble};
use super::row::Row;
use super::tokenizer::{parse_attribute_weight, split_line};
use crate::graph::format::error::{ImportErrorKind, Result};
use crate::graph::format::text::{get_offset, trim};

/// A row appended to the input to detect an unclosed quote, which the CSV reader silently closes at the end.
/// Its NUL then appears inside a cell. Decoded text never contains NUL.
const SENTINEL_ROW: &str = "\n\0";
const NO_BREAK_SPACE: char = '\u{A0}';
/// A sample ends with the row that brings it to this many cells, but has at least [`MIN_SAMPLE_ROWS`].
const SAMPLE_CELL_COUNT: usize = 15_000;
const MIN_SAMPLE_ROWS: usize = 12;

/// A function that is given each row, and says whether to go on.
type RowVisitor<'v> = dyn FnMut(&Row) -> Result<ControlFlow<()>, ImportErrorKind> + 'v;

/// A text with its delimiter. It can be read any number of times.
pub(super) struct Table<'a> {
    /// The whole text, to which the offsets of rows refer.
    pub text: &'a str,
    /// The part of `text` from the first row on.
    pub body: &'a str,
    pub delimiter: Delimiter,
    pub preamble: Preamble,
}

/// The first rows of a table.
pub(super) struct Sample {
    pub rows: Vec<Row>,
    /// Whether the table has no further rows.
    pub is_complete: bool,
}

impl Table<'_> {
    /// Returns whether an unquoted cell can contain a space.
    pub fn is_separated(&self) -> bool {
        self.delimiter != Delimiter::WhiteSpace
    }

    /// Returns the first rows.
    pub fn read_sample(&self) -> Result<Sample> {
        let mut sample = Sample { rows: Vec::new(), is_complete: true };
        let mut cell_count = 0;
        self.visit_rows(0, &mut |row| {
            if cell_count >= SAMPLE_CELL_COUNT && sample.rows.len() >= MIN_SAMPLE_ROWS {
                sample.is_complete = false;
                return Ok(ControlFlow::Break(()));
            }
            cell_count += row.cells.len();
            sample.rows.push(row.clone());
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(sample)
    }

    /// Calls `visit` with each row after the first `skipped_count`, and locates its error at that row.
    ///
    /// Comments, blank lines and the rules of a drawn table are no rows.
    pub fn visit_rows(&self, mut skipped_count: usize, visit: &mut RowVisitor) -> Result {
        let mut splitter = self.create_splitter();
        let mut row = Row::default();
        loop {
            row.clear();
            let locate = |kind: ImportErrorKind, row: &Row| kind.at_offset(self.text, row.offset);
            let Some(source) = splitter.split_next(self, &mut row).map_err(|kind| locate(kind, &row))? else {
                return Ok(());
            };
            if row.list_filled().next().is_none() || is_rule(&row) {
                row.follows_blank |= !is_comment(source);
                continue;
            }
            if skipped_count > 0 {
                skipped_count -= 1;
            } else if visit(&row).map_err(|kind| locate(kind, &row))?.is_break() {
                return Ok(());
            }
            row.follows_blank = false;
        }
    }

    fn create_splitter(&self) -> Splitter<'_> {
        let Delimiter::Separator(separator) = self.delimiter else {
            return Splitter::Lines(self.body.split('\n'));
        };
        let reader = csv::ReaderBuilder::new()
            .delimiter(separator)
            .has_headers(false)
            .flexible(true)
            .from_reader(self.body.as_bytes().chain(SENTINEL_ROW.as_bytes()));
        Splitter::Records { reader: Box::new(reader), record: StringRecord::new() }
    }
}

enum Splitter<'a> {
    Lines(std::str::Split<'a, char>),
    Records { reader: Box<csv::Reader<std::io::Chain<&'a [u8], &'a [u8]>>>, record: StringRecord },
}

impl<'a> Splitter<'a> {
    /// Fills `row` from the next line or record, and returns the text from its start, or `None` at the end.
    fn split_next(&mut self, table: &Table<'a>, row: &mut Row) -> Result<Option<&'a str>, ImportErrorKind> {
        match self {
            Self::Lines(lines) => {
                let Some(line) = lines.next().map(trim) else { return Ok(None) };
                row.offset = get_offset(table.text, line);
                match table.delimiter {
                    _ if line.is_empty()
                        || COMMENT_PREFIXES.iter().any(|prefix| line.starts_with(prefix)) => {}
                    Delimiter::Colon { has_commas } => split_neighbour_line(line, has_commas, row)?,
                    _ => split_line(line, row)?,
                }
                Ok(Some(line))
            }
            Self::Records { reader, record } => {
                let rest = table.body.get(reader.position().byte() as usize..).unwrap_or_default();
                let source = rest.trim_start_matches('\n');
                if source.is_empty() {
                    return Ok(None);
                }
                row.offset = get_offset(table.text, source);
                row.follows_blank |= source.len() < rest.len();
                reader.read_record(record).map_err(|error| ImportErrorKind::Syntax(error.to_string()))?;
                if !is_comment(source) {
                    split_record(source, record, row)?;
                }
                Ok(Some(source))
            }
        }
    }
}

/// Returns whether `row` is a horizontal rule of a table that is drawn in text, such as `|:--|---|`.
fn is_rule(row: &Row) -> bool {
    let characters = row.cells.as_slice();
    characters.bytes().all(|byte| matches!(byte, b'-' | b':' | b'=' | b'+'))
        && characters.len() > row.cells.len()
}

fn split_neighbour_line(line: &str, has_commas: bool, row: &mut Row) -> Result<(), ImportErrorKind> {
    let (name, rest) =
        split_at_colon(line).ok_or_else(|| ImportErrorKind::expected("a name and a colon", line))?;
    row.push_cell(name)?;
    for item in split_list(rest.trim()) {
        item.split(|character: char| !has_commas && character.is_whitespace())
            .try_for_each(|cell| row.push_cell(cell))?;
    }
    Ok(())
}

/// Fills `row` from `record`, which starts `source`.
fn split_record(source: &str, record: &StringRecord, row: &mut Row) -> Result<(), ImportErrorKind> {
    let content = record.as_slice();
    if content.ends_with('\0') {
        return Err(ImportErrorKind::Unclosed("a quoted cell"));
    }
    // NetworkX does not quote a tuple such as `(0, 1)`.
    if source.starts_with(['(', '[']) && !record[0].contains([')', ']']) && content.contains([')', ']']) {
        return Err(ImportErrorKind::Ambiguous(
            "a separator is inside brackets: give one edge a row, and put a name that contains a separator in double quotes",
        ));
    }
    for field in record {
        // Nor does it quote the attributes that end a row, such as `{'weight': 2, 'kind': 'road'}`.
        if row.cells.len() == 2 && content.ends_with('}') && (field == "{}" || field.starts_with("{'")) {
            row.weight = parse_attribute_weight(content);
            break;
        }
        row.push_cell(&parse_cell(field)?)?;
    }
    Ok(())
}

/// Trims `field`, and replaces no-break spaces, which text copied from web pages contains, with spaces.
///
/// Also unquotes a field with a space before its opening quote, which the CSV reader treats as unquoted.
fn parse_cell(field: &str) -> Result<Cow<'_, str>, ImportErrorKind> {
    let cell = trim(field);
    if field.starts_with(' ')
        && let Some(after_quote) = cell.strip_prefix('"')
    {
        return match after_quote.strip_suffix('"') {
            Some(content) => Ok(content.trim().replace("\"\"", "\"").into()),
            None => Err(ImportErrorKind::expected("no space between a separator and an opening quote", cell)),
        };
    }
    Ok(if cell.is_ascii() { cell.into() } else { cell.replace(NO_BREAK_SPACE, " ").into() })
}
