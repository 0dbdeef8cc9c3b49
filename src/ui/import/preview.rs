//! The first rows of a file in the import dialog, below the role of each column.

use strum::VariantArray;
use yew::prelude::*;

use super::bind_options;
use crate::app_state::ImportDialog;
use crate::graph::format::ColumnRole;
use crate::ui::AppContext;
use crate::ui::widgets::Select;

/// Renders the rows of the preview. Those above the data, and the ignored columns, are marked.
pub(super) fn render_preview(app: &AppContext, dialog: &ImportDialog) -> Html {
    let Some(preview) = &dialog.preview else { return Html::default() };
    let has_roles = preview.file.is_table && dialog.options.format.as_deref() != Some("matrix");
    let roles = if has_roles { dialog.list_roles() } else { Vec::new() };
    let rows = preview.file.rows.iter().enumerate().map(|(index, row)| {
        let cells = row.iter().enumerate().map(|(column, cell)| {
            let is_ignored = roles.get(column) == Some(&ColumnRole::Ignored);
            html! { <td class={classes!(is_ignored.then_some("ignored"))}>{cell}</td> }
        });
        html! { <tr class={classes!((index < preview.leading_row_count).then_some("leading"))}>{for cells}</tr> }
    });
    let selects = roles.iter().enumerate().map(|(column, &role)| render_role(app, dialog, column, role));
    html! {
        <div class="import-rows" role="region" aria-label="First rows" tabindex="0">
            <table>
                if has_roles { <thead><tr>{for selects}</tr></thead> }
                <tbody>{for rows}</tbody>
            </table>
        </div>
    }
}

fn render_role(app: &AppContext, dialog: &ImportDialog, column: usize, role: ColumnRole) -> Html {
    let id = format!("import-role-{column}");
    let choices: Vec<_> = ColumnRole::VARIANTS
        .iter()
        .map(|role| (AttrValue::from(role.name()), role.name().to_owned()))
        .collect();
    let dialog = dialog.clone();
    let onchange =
        bind_options(app, move |name: String| dialog.with_role(column, name.parse().unwrap_or(role)));
    html! {
        <th scope="col">
            <label for={id.clone()}>{format!("Column {}", column + 1)}</label>
            <Select {id} options={choices} value={role.name()} {onchange} />
        </th>
    }
}
