//! Writes CSV in which a user's text stays text when a spreadsheet opens it.

use std::io::{self, Write};

/// Returns a writer of CSV to `output`, which has written `header`. `has_ascii_rows` is whether all further rows are ASCII.
///
/// A table with accents begins with a byte order mark, without which a spreadsheet assumes a legacy encoding.
pub(crate) fn start_table<W: Write>(
    header: &[&str],
    has_ascii_rows: bool,
    mut output: W,
) -> io::Result<csv::Writer<W>> {
    if !has_ascii_rows || !header.iter().all(|name| name.is_ascii()) {
        output.write_all("\u{FEFF}".as_bytes())?;
    }
    let mut writer = csv::Writer::from_writer(output);
    writer.write_record(header)?;
    Ok(writer)
}

/// Puts a `'` wherever a spreadsheet would begin a formula in `text`, at whichever separator it splits the row.
pub(crate) fn escape_formulas(text: &str) -> String {
    let mut escaped = String::new();
    let mut is_cell_start = true;
    for character in text.chars() {
        if is_cell_start && matches!(character, '=' | '+' | '-' | '@' | '＝' | '＋' | '－' | '＠') {
            escaped.push('\'');
        }
        escaped.push(character);
        is_cell_start =
            matches!(character, ',' | ';' | '|' | '\t') || (is_cell_start && character.is_whitespace());
    }
    escaped
}
