//! The list of the drawings that are stored in this browser.

use std::fmt::Write;

use yew::prelude::*;

use crate::app_state::{Action, DocumentSource};
use crate::number_format::format_count;
use crate::platform::browser::{format_local_time, window};
use crate::storage::{Entry, Preview, StorageRequest};
use crate::ui::backup::StorageStatus;
use crate::ui::use_app;
use crate::ui::widgets::{Field, Icon, IconButton};

/// The space around a preview, in its own units.
const PREVIEW_PADDING: i32 = 12;

/// A collapsible list in which each stored drawing can be opened, renamed or removed.
#[component]
pub fn StoredDrawings() -> Html {
    let state = use_app().state;
    let open_key = state.find_open_entry().map(|entry| entry.key);
    let rows = state.stored.entries.iter().map(|entry| {
        html! { <DrawingRow key={entry.key} entry={entry.clone()} is_open={open_key == Some(entry.key)} /> }
    });
    html! {
        <details>
            <summary>{format!("Your drawings ({})", state.stored.entries.len())}</summary>
            <ul class="drawing-list">{for rows}</ul>
            <StorageStatus />
        </details>
    }
}

#[derive(PartialEq, Properties)]
struct DrawingRowProps {
    entry: Entry,
    is_open: bool,
}

#[component]
fn DrawingRow(DrawingRowProps { entry, is_open }: &DrawingRowProps) -> Html {
    let app = use_app();
    let is_renaming = use_state_eq(|| false);
    let &Entry { key, ref title, node_count, saved_at, ref preview } = entry;
    // Memoized, because this component renders after each action.
    let time = use_memo(saved_at, |&saved_at| format_local_time(saved_at));
    let picture = use_memo(preview.clone(), |preview| render_preview(&preview.clone().unwrap_or_default()));
    let confirm_and_delete = {
        let question = format!("Remove “{title}” from this browser for good?");
        let dispatch = app.dispatch.clone();
        move |_| {
            if window().confirm_with_message(&question) == Ok(true) {
                dispatch.emit(Action::SendRequest(StorageRequest::Delete(key).into()));
            }
        }
    };
    let set_renaming = {
        let is_renaming = is_renaming.setter();
        Callback::from(move |value| is_renaming.set(value))
    };
    let field_id = format!("drawing-name-{key}");
    html! {
        <li>
            if *is_renaming {
                {Html::clone(&picture)}
                <label class="visually-hidden" for={field_id.clone()}>{"Name of the drawing"}</label>
                <Field id={field_id} value={title.clone()} needs_enter=true takes_focus=true
                    oncommit={app.bind_action(move |title| Action::SendRequest(StorageRequest::Rename(key, title).into()))}
                    onfinish={set_renaming.reform(|()| false)} />
            } else {
                <button type="button" class="choice" aria-current={is_open.to_string()}
                    onclick={app.bind_action(move |_| Action::Open(DocumentSource::Storage(Some(key))))}>
                    {Html::clone(&picture)}
                    <span class="drawing-title">{title}</span>
                    <span class="hint">{format!("{}, {time}", format_count(node_count, "agent"))}</span>
                </button>
            }
            <IconButton icon={Icon::Draw} label={format!("Rename {title}")} onclick={set_renaming.reform(|_| true)} />
            <IconButton icon={Icon::Delete} label={format!("Remove {title}")} onclick={confirm_and_delete} />
        </li>
    }
}

fn render_preview(Preview { dots, lines }: &Preview) -> Html {
    let mut line_path = String::new();
    for [[x1, y1], [x2, y2]] in lines {
        write!(line_path, "M{x1} {y1}L{x2} {y2}").expect("writing to a String cannot fail");
    }
    // A subpath of length 0 with a round cap is a dot.
    let dot_path: String = dots.iter().map(|[x, y]| format!("M{x} {y}h0")).collect();
    let side = i32::from(Preview::SIDE) + 2 * PREVIEW_PADDING;
    html! {
        <svg class="preview" viewBox={format!("-{PREVIEW_PADDING} -{PREVIEW_PADDING} {side} {side}")} aria-hidden="true">
            <path d={line_path} /><path class="dots" d={dot_path} />
        </svg>
    }
}
