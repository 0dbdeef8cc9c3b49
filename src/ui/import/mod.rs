//! The import dialog, in which the user says how a graph file is to be read, and the button that reopens it.

mod preview;

use web_sys::HtmlDialogElement;
use yew::prelude::*;

use crate::app_state::{Action, ImportAction, ImportDialog, format_sentence};
use crate::graph::format::{ImportOptions, list_import_formats};
use crate::platform::browser::is_checked;
use crate::ui::widgets::{Icon, IconButton, Select};
use crate::ui::{AppContext, use_app};
use preview::render_preview;

/// Returns an event handler that previews the options that `create_options` gives.
fn bind_options<E: 'static>(
    app: &AppContext,
    create_options: impl Fn(E) -> ImportOptions + 'static,
) -> Callback<E> {
    app.bind_action(move |event| Action::Import(ImportAction::SetOptions(create_options(event))))
}

/// The button that reopens the dialog, if a graph file has been opened.
#[component]
pub fn ImportButton() -> Html {
    let app = use_app();
    html! {
        if let Some(file) = &app.state.import.file {
            <p class="hint">
                <button type="button" class="link" title={format!("Read {} in another way", file.name)}
                    onclick={app.bind_action(|_| Action::Import(ImportAction::OpenDialog))}>
                    {"Import options"}
                </button>
            </p>
        }
    }
}

/// The modal dialog, which is open while the state has one.
#[component]
pub fn ImportDialogView() -> Html {
    let app = use_app();
    let dialog_ref = use_node_ref();
    let import = &app.state.import;
    use_effect_with(import.dialog.is_some(), {
        let dialog_ref = dialog_ref.clone();
        move |&is_open| match dialog_ref.cast::<HtmlDialogElement>() {
            Some(element) if is_open => _ = element.show_modal(),
            Some(element) => element.close(),
            None => {}
        }
    });
    html! {
        <dialog ref={dialog_ref} class="import" aria-labelledby="import-title"
            oncancel={app.bind_action(|_| Action::Import(ImportAction::Cancel))}>
            if let (Some(file), Some(dialog)) = (&import.file, &import.dialog) {
                {render_content(&app, &file.name, dialog)}
            }
        </dialog>
    }
}

fn render_content(app: &AppContext, file_name: &str, dialog: &ImportDialog) -> Html {
    let cancel = app.bind_action(|_: MouseEvent| Action::Import(ImportAction::Cancel));
    let (class, status) = match dialog.preview.as_ref().map(|preview| &preview.summary) {
        None => (None, "Reading…".to_owned()),
        Some(Ok(summary)) => (None, summary.clone()),
        Some(Err(cause)) => (Some("import-error"), format_sentence(cause)),
    };
    html! {
        <>
            <div class="heading">
                <h2 id="import-title">{format!("Import {file_name}")}</h2>
                <IconButton icon={Icon::Close} label="Close" onclick={&cancel} />
            </div>
            if !dialog.readings.is_empty() { {render_readings(app, dialog)} }
            {render_controls(app, dialog)}
            {render_preview(app, dialog)}
            <p role="status" {class} data-testid="import-preview" data-value={status.clone()}>{status}</p>
            <div class="import-actions">
                <button type="button" onclick={cancel}>{"Cancel"}</button>
                <button type="button" class="primary" disabled={!dialog.can_confirm()}
                    onclick={app.bind_action(|_| Action::Import(ImportAction::Confirm))}>
                    {"Import"}
                </button>
            </div>
        </>
    }
}

fn render_readings(app: &AppContext, dialog: &ImportDialog) -> Html {
    let choices = dialog.readings.iter().map(|reading| {
        let options = reading.options.clone();
        html! {
            <label>
                <input type="radio" name="import-reading" checked={options == dialog.options}
                    onchange={bind_options(app, move |_| options.clone())} />
                {format_sentence(&reading.description)}
            </label>
        }
    });
    html! {
        <fieldset>
            <legend>{"The file does not show how it is to be read. Choose a reading, or set its columns below."}</legend>
            {for choices}
        </fieldset>
    }
}

/// Renders the choice of the member, the format and the header.
fn render_controls(app: &AppContext, dialog: &ImportDialog) -> Html {
    let options = dialog.options.clone();
    let file = dialog.preview.as_ref().map(|preview| &preview.file);
    let is_table = file.is_some_and(|file| file.is_table);
    let members = file.map_or(&[][..], |file| &file.members);
    let member_choices: Vec<_> =
        members.iter().map(|name| (AttrValue::from(name.clone()), name.clone())).collect();
    let member = options.member.clone().or_else(|| members.first().cloned()).unwrap_or_default();
    let set_member =
        bind_options(app, |name| ImportOptions { member: Some(name), ..ImportOptions::default() });

    let formats = list_import_formats().map(|format| (AttrValue::from(format.name), format.title.to_owned()));
    let format_choices: Vec<_> =
        [(AttrValue::from(""), "automatic".to_owned())].into_iter().chain(formats).collect();
    let set_format = bind_options(app, {
        let member = options.member.clone();
        move |name: String| ImportOptions {
            format: (!name.is_empty()).then_some(name),
            member: member.clone(),
            ..ImportOptions::default()
        }
    });
    let set_header = bind_options(app, {
        let options = options.clone();
        move |event: Event| ImportOptions { has_header: Some(is_checked(&event)), ..options.clone() }
    });
    html! {
        <div class="import-controls">
            if members.len() > 1 {
                <label for="import-member">{"File or sheet"}</label>
                <Select id="import-member" options={member_choices} value={member} onchange={set_member} />
            }
            <label for="import-format">{"Format"}</label>
            <Select id="import-format" options={format_choices} value={options.format.unwrap_or_default()} onchange={set_format} />
            if is_table {
                <label class="check">
                    <input type="checkbox" checked={options.has_header == Some(true)} onchange={set_header} />{"Has a header"}
                </label>
            }
        </div>
    }
}
