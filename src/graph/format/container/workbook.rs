//! Converts the sheets of an Excel workbook (xlsx) to CSV.
//!
//! Only the values of cells are read, so a date is its number of days. The `calamine` crate would add 255 KB to the
//! page's gzipped download.

use std::collections::HashMap;

use super::Member;
use super::archive::{Archive, UnpackBudget};
use crate::graph::format::error::ImportErrorKind;
use crate::graph::format::xml::{XmlEvent, append_content, get_attributes, get_name, visit_xml};
use crate::unicode::decode_unicode;

/// The part of a workbook that lists its sheets.
pub(super) const WORKBOOK_PATH: &str = "xl/workbook.xml";
const RELATIONSHIPS_PATH: &str = "xl/_rels/workbook.xml.rels";
const LETTER_COUNT: usize = 26;
/// The last column of a sheet is `XFD`.
const MAX_COLUMN_LETTERS: usize = 3;
const MAX_ROW_NUMBER: usize = 1 << 20;

type Result<T = ()> = std::result::Result<T, ImportErrorKind>;

/// Returns each visible sheet that has cells, as CSV with a line for each of its rows.
pub(super) fn read_sheets(archive: &Archive, budget: &mut UnpackBudget) -> Result<Vec<Member<'static>>> {
    let mut visit_part = |path: &str, visit: &mut dyn FnMut(XmlEvent) -> Result| {
        let bytes = archive.read(path, budget)?;
        visit_xml(&decode_unicode(&bytes), |event, _| visit(event)).map_err(|error| error.kind)
    };

    let mut sheet_paths = HashMap::new();
    let mut strings_path = None;
    visit_part(RELATIONSHIPS_PATH, &mut |event| {
        if let XmlEvent::Start(tag) = event
            && let [Some(id), Some(kind), Some(target)] = get_attributes(tag, ["Id", "Type", "Target"])?
        {
            let path = target.strip_prefix('/').map_or_else(|| format!("xl/{target}"), String::from);
            if kind.ends_with("/worksheet") {
                sheet_paths.insert(id.into_owned(), path);
            } else if kind.ends_with("/sharedStrings") {
                strings_path = Some(path);
            }
        }
        Ok(())
    })?;

    let mut sheets = Vec::new();
    visit_part(WORKBOOK_PATH, &mut |event| {
        if let XmlEvent::Start(tag) = event
            && get_name(tag) == "sheet"
            && let [Some(name), Some(id), state] = get_attributes(tag, ["name", "r:id", "state"])?
            && state.is_none_or(|state| state == "visible")
            && let Some(path) = sheet_paths.remove(&*id)
        {
            sheets.push((name.into_owned(), path));
        }
        Ok(())
    })?;

    let mut converter = SheetConverter::default();
    if let Some(path) = strings_path {
        visit_part(&path, &mut |event| converter.handle_event(event))?;
    }
    let mut members = Vec::new();
    for (name, path) in sheets {
        converter.row_number = 0;
        visit_part(&path, &mut |event| converter.handle_event(event))?;
        let csv = std::mem::take(&mut converter.csv);
        if csv.contains('"') {
            members.push(Member { name, bytes: csv.into_bytes().into() });
        }
    }
    Ok(members)
}

/// The role of an XML element in a sheet or in the table of shared strings.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Element {
    /// An entry of the table of shared strings.
    SharedString,
    /// A cell. If `is_shared`, its value is an index into the shared strings.
    Cell {
        is_shared: bool,
    },
    /// An element whose text is a value or a part of one.
    Value,
    /// A pronunciation guide, whose text is no part of the value.
    Phonetic,
    Row,
    Other,
}

#[derive(Default)]
struct SheetConverter {
    stack: Vec<Element>,
    shared_strings: Vec<String>,
    /// The text so far of the current cell or shared string.
    value: String,
    /// The number of the current row, from 1.
    row_number: usize,
    /// The number of cells written for the current row.
    cell_count: usize,
    csv: String,
    /// Limits the CSV, which can be far longer than the workbook, since many cells can share one string.
    budget: UnpackBudget,
}

impl SheetConverter {
    fn handle_event(&mut self, event: XmlEvent) -> Result {
        match event {
            XmlEvent::Start(tag) => {
                let element = match get_name(tag) {
                    "si" => Element::SharedString,
                    "rPh" => Element::Phonetic,
                    "v" | "t" if self.stack.last() != Some(&Element::Phonetic) => Element::Value,
                    "row" => {
                        let [number] = get_attributes(tag, ["r"])?;
                        self.start_row(number.and_then(|number| number.parse().ok()))?;
                        Element::Row
                    }
                    "c" => {
                        let [reference, kind] = get_attributes(tag, ["r", "t"])?;
                        self.start_cell(&reference.unwrap_or_default())?;
                        Element::Cell { is_shared: kind.is_some_and(|kind| kind == "s") }
                    }
                    _ => Element::Other,
                };
                self.stack.push(element);
            }
            XmlEvent::Content(content) if self.stack.last() == Some(&Element::Value) => {
                append_content(&mut self.value, content)?;
            }
            XmlEvent::Content(_) => {}
            XmlEvent::End => match self.stack.pop() {
                Some(Element::SharedString) => self.shared_strings.push(std::mem::take(&mut self.value)),
                Some(Element::Cell { is_shared }) => self.end_cell(is_shared)?,
                Some(Element::Row) => self.write("\n")?,
                _ => {}
            },
        }
        Ok(())
    }

    fn write(&mut self, text: &str) -> Result {
        self.budget.charge(text.len())?;
        self.csv += text;
        Ok(())
    }

    /// Writes a blank line for each row that the sheet omits before the row `number`.
    fn start_row(&mut self, number: Option<usize>) -> Result {
        let omitted_count = number.unwrap_or(0).min(MAX_ROW_NUMBER).saturating_sub(self.row_number + 1);
        self.row_number += omitted_count + 1;
        self.cell_count = 0;
        self.write(&"\n".repeat(omitted_count))
    }

    /// Writes an empty cell for each that the row omits before the one at `reference`, such as `C7`.
    fn start_cell(&mut self, reference: &str) -> Result {
        let letters = reference.bytes().take(MAX_COLUMN_LETTERS).take_while(u8::is_ascii_uppercase);
        let column_number =
            letters.fold(0, |number, letter| number * LETTER_COUNT + usize::from(letter - b'A') + 1);
        let omitted_count = column_number.saturating_sub(self.cell_count + 1);
        self.cell_count += omitted_count + 1;
        self.value.clear();
        self.write(&",".repeat(omitted_count))
    }

    fn end_cell(&mut self, is_shared: bool) -> Result {
        let mut value = &self.value;
        if is_shared && !value.is_empty() {
            let shared = value.trim().parse().ok().and_then(|index: usize| self.shared_strings.get(index));
            value = shared.ok_or_else(|| ImportErrorKind::expected("the index of a shared string", value))?;
        }
        // Excel writes a carriage return as `_x000D_`.
        let content = value.replace("_x000D_", "").replace('"', "\"\"");
        if content.is_empty() { self.write(",") } else { self.write(&format!("\"{content}\",")) }
    }
}
