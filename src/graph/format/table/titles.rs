//! Finds the titles at the top of a table.

use super::row::Row;
use super::row_comparison::{
    collect_words, has_header_cells, has_unnamed_row_numbers, is_numeric, repeats_word,
};
use super::split::Table;

const MAX_TITLE_COUNT: usize = 10;

/// Returns the number of leading `rows` that are set apart from the others, and name nothing that those name.
pub(super) fn count_titles(table: &Table, rows: &[Row]) -> usize {
    let count_leading = |is_title: &dyn Fn(&Row) -> bool| rows.iter().take_while(|row| is_title(row)).count();
    let lone_count = count_leading(&|row| table.is_separated() && row.find_lone_cell().is_some());
    let block_length = rows.iter().skip(1).position(|row| row.follows_blank).map_or(0, |index| index + 1);
    // Above numbers, any words are titles, apart from a last row that fits as their header.
    let mut text_count = count_leading(&|row| !is_numeric(row));
    if let Some(last) = text_count.checked_sub(1)
        && let data @ [first, ..] = &rows[text_count..]
    {
        let is_header = rows[last].width() == first.width() || has_unnamed_row_numbers(&rows[last], data);
        text_count = if data.iter().all(|row| is_numeric(row) || row.find_total_label().is_some()) {
            text_count - usize::from(is_header)
        } else {
            0
        };
    }

    let are_titles = |&count: &usize| {
        let (titles, body @ [first, ..]) = rows.split_at(count) else { return false };
        let is_title = |title: &Row| {
            let words = collect_words(title);
            let is_phrase = title.list_filled().count() > 1 || title.cells.as_slice().contains(' ');
            let is_set_apart =
                is_phrase || first.follows_blank || is_numeric(first) || has_header_cells(first, &body[1..]);
            // Separated tables have single words as cells, and edge lists have them as agents without edges.
            title.arrow.is_none()
                && title.list_filled().count() != first.list_filled().count()
                && !is_numeric(title)
                && is_set_apart
                && (is_phrase || table.is_separated() || is_numeric(first))
                && !body.iter().any(|row| repeats_word(row, &words, title))
        };
        count <= MAX_TITLE_COUNT && titles.iter().all(is_title)
    };
    [lone_count, block_length, text_count].into_iter().filter(are_titles).max().unwrap_or(0)
}
