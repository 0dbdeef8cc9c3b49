//! The New button, and the Open menu with files, drafts and bundled protocols.

use strum::VariantArray;
use yew::prelude::*;

use crate::app_state::{Action, extract_title};
use crate::platform::browser::format_local_time;
use crate::platform::drafts::Draft;
use crate::protocol::{Listing, ProtocolGroup, ProtocolKind};
use crate::ui::backup::StorageStatus;
use crate::ui::file_input::{create_file_change_handler, create_file_dialog_handler, open_protocol_file};
use crate::ui::widgets::{Menu, render_protocol_title};
use crate::ui::{AppContext, use_app};

/// The source that the New button opens.
const STARTER_SOURCE: &str = include_str!("starter.protocol");

/// Properties of [`Library`].
#[derive(PartialEq, Properties)]
pub struct LibraryProps {
    /// Called with the bundled protocol that the user chooses.
    pub on_open_bundled: Callback<ProtocolKind>,
}

/// The controls that open a source in the editor.
#[component]
pub fn Library(LibraryProps { on_open_bundled }: &LibraryProps) -> Html {
    let app = use_app();
    let file_input_ref = use_node_ref();
    let open_starter = app.bind_action(|_| Action::OpenProtocolSource(Some(STARTER_SOURCE.to_owned())));
    let open_file_dialog = create_file_dialog_handler(&file_input_ref);
    let onchange = create_file_change_handler(&app.dispatch, open_protocol_file);
    html! {
        <>
            <button type="button" class="tool" onclick={open_starter}><span>{"New"}</span></button>
            <Menu label="Open">
                <button type="button" class="choice" onclick={open_file_dialog}>{"A file…"}</button>
                <LibraryMenuItems {on_open_bundled} />
            </Menu>
            <input type="file" hidden=true ref={file_input_ref} data-testid="protocol-file" {onchange} />
        </>
    }
}

/// The drafts and the bundled protocols. It reads storage on mount, so it lists other tabs' drafts too.
#[component]
fn LibraryMenuItems(LibraryProps { on_open_bundled }: &LibraryProps) -> Html {
    let app = use_app();
    let drafts = use_memo((), |()| Draft::load_all());
    html! {
        <>
            if !drafts.is_empty() { <p class="hint">{"Your drafts"}</p> }
            {for drafts.iter().map(|draft| render_draft_button(&app, draft))}
            if !drafts.is_empty() { <StorageStatus /> }
            {for ProtocolGroup::VARIANTS.iter().map(|&group| render_group(group, on_open_bundled))}
        </>
    }
}

/// Renders the heading of `group`, and a button for each of its protocols.
fn render_group(group: ProtocolGroup, on_open: &Callback<ProtocolKind>) -> Html {
    let entries = group.list_entries().filter(|entry| entry.listing != Listing::Unlisted);
    let buttons = entries.map(ProtocolKind::from_entry).map(|protocol| {
        let label = render_protocol_title(&protocol);
        let onclick = on_open.reform(move |_| protocol.clone());
        html! { <button type="button" class="choice" {onclick}><span>{label}</span></button> }
    });
    html! {
        <>
            <p class="hint">{group.title()}</p>
            {for buttons}
        </>
    }
}

fn render_draft_button(app: &AppContext, draft: &Draft) -> Html {
    let text = draft.text.clone();
    html! {
        <button type="button" class="choice" onclick={app.bind_action(move |_| Action::OpenProtocolSource(Some(text.clone())))}>
            <span>{extract_title(&draft.text)}</span>
            <span class="hint">{format_local_time(draft.saved_at)}</span>
        </button>
    }
}
