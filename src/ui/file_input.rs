//! Input of files and text by drag and drop, by paste and from a file input.

use gloo_events::{EventListener, EventListenerOptions};
use js_sys::Uint8Array;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{ClipboardEvent, DataTransfer, DragEvent, Event, File, HtmlInputElement};
use yew::{Callback, MouseEvent, NodeRef};

use crate::app_state::{Action, DocumentSource, ImportAction, WorkerRequest};
use crate::graph::format::check_file_size;
use crate::platform::browser::{TEXT_FIELD_SELECTOR, document, is_target_within, window};
use crate::scenario::Link;
use crate::service::files::{FileRequest, MAX_ENCODED_SOURCE_BYTES};

/// Handles drops and pastes on the whole document, until the returned listeners are dropped.
///
/// Text that is dropped or pasted into a text field is left to the browser.
pub fn add_drop_and_paste_listeners(dispatch: &Callback<Action>) -> [EventListener; 3] {
    let add_listener = |event_type: &'static str, get_data: fn(&Event) -> Option<DataTransfer>| {
        let dispatch = dispatch.clone();
        let options = EventListenerOptions::enable_prevent_default();
        EventListener::new_with_options(&document(), event_type, options, move |event| {
            let Some(data) = get_data(event) else { return };
            let has_files = data.types().includes(&"Files".into(), 0);
            if has_files || !is_target_within(event, TEXT_FIELD_SELECTOR) {
                // On `dragover`, this is what marks the document as a drop target.
                event.prevent_default();
                if event_type != "dragover" {
                    open_transferred_data(&data, &dispatch);
                }
            }
        })
    };
    let get_drag_data = |event: &Event| event.unchecked_ref::<DragEvent>().data_transfer();
    [
        add_listener("dragover", get_drag_data),
        add_listener("drop", get_drag_data),
        add_listener("paste", |event| event.unchecked_ref::<ClipboardEvent>().clipboard_data()),
    ]
}

/// Opens the first file of `data`, or else its text, as a scenario link or as the content of a file.
fn open_transferred_data(data: &DataTransfer, dispatch: &Callback<Action>) {
    let text = data.get_data("text/plain").unwrap_or_default();
    // Cells copied from a spreadsheet come as both text and an image. The text takes precedence.
    let files: Vec<File> = data
        .files()
        .map_or_else(Vec::new, |list| (0..list.length()).filter_map(|index| list.get(index)).collect());
    if let Some(file) = files.first().filter(|file| text.is_empty() || !file.type_().starts_with("image/")) {
        if files.len() > 1 {
            dispatch.emit(Action::Import(ImportAction::ReportDroppedFiles(
                files.iter().map(File::name).collect(),
            )));
        }
        open_file(file.clone(), dispatch.clone());
    } else if let Some(fragment) = Link::find_fragment(&text) {
        window().location().set_hash(&fragment).ok();
    } else if !text.trim().is_empty() {
        dispatch.emit(Action::Open(DocumentSource::File {
            name: "Pasted text".to_owned(),
            bytes: text.into_bytes(),
        }));
    }
}

/// Returns a click handler that opens the file dialog of the hidden file input `input_ref`.
pub fn create_file_dialog_handler(input_ref: &NodeRef) -> Callback<MouseEvent> {
    let input_ref = input_ref.clone();
    Callback::from(move |_| {
        if let Some(input) = input_ref.cast::<HtmlInputElement>() {
            input.click();
        }
    })
}

/// Returns a `change` handler for a file input, which passes the selected file to `open`.
pub fn create_file_change_handler(
    dispatch: &Callback<Action>,
    open: fn(File, Callback<Action>),
) -> Callback<Event> {
    let dispatch = dispatch.clone();
    Callback::from(move |event: Event| {
        if let Some(file) = take_selected_file(&event) {
            open(file, dispatch.clone());
        }
    })
}

/// Returns the file of the input that fired `event`, and clears the input so that selecting the same
/// file again fires `change`.
fn take_selected_file(event: &Event) -> Option<File> {
    let input: HtmlInputElement = event.target()?.unchecked_into();
    let file = input.files()?.get(0);
    input.set_value("");
    file
}

/// Opens `file`: as a protocol if its name ends in `.protocol`, and otherwise by its content.
pub fn open_file(file: File, dispatch: Callback<Action>) {
    let name = file.name();
    if name.ends_with(".protocol") {
        open_protocol_file(file, dispatch);
    } else if let Err(error) = check_file_size(file.size() as usize) {
        dispatch.emit(Action::show_error(format!("{name}: {error}")));
    } else {
        read_file(file, dispatch, |name, bytes| Action::Open(DocumentSource::File { name, bytes }));
    }
}

/// Opens `file` in the Protocol view, unless it exceeds [`MAX_ENCODED_SOURCE_BYTES`].
pub fn open_protocol_file(file: File, dispatch: Callback<Action>) {
    if file.size() > MAX_ENCODED_SOURCE_BYTES as f64 {
        let message = format!("{} is longer than the limit of 32,000 bytes for a protocol.", file.name());
        return dispatch.emit(Action::show_error(message));
    }
    read_file(file, dispatch, |name, bytes| {
        Action::SendRequest(WorkerRequest::File(FileRequest::DecodeProtocol { name, bytes }))
    });
}

/// Reads `file` asynchronously, then dispatches `build_action(name, bytes)` or an error notice.
fn read_file(file: File, dispatch: Callback<Action>, build_action: fn(String, Vec<u8>) -> Action) {
    spawn_local(async move {
        let name = file.name();
        dispatch.emit(match JsFuture::from(file.array_buffer()).await {
            Ok(buffer) => build_action(name, Uint8Array::new(&buffer).to_vec()),
            Err(_) => {
                Action::show_error(format!("{name} cannot be read. It may be a folder, or have been moved."))
            }
        });
    });
}
