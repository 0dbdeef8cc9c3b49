//! Formats text for the terminal.

/// Formats `rows` of names and values as two aligned columns.
pub(super) fn format_table(rows: &[(&str, String)]) -> String {
    let width = rows.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
    rows.iter().map(|(name, value)| format!("{name:width$}  {value}\n")).collect()
}

/// Replaces the control characters in the user's `text` with spaces, so that it sends the terminal no commands.
pub(super) fn sanitize_text(text: &str) -> String {
    text.replace(char::is_control, " ")
}
