//! The source editor: a transparent text area over a highlighted copy of its text.
//!
//! Both wrap identically, so the copy determines the text area's height.

use wasm_bindgen::prelude::*;
use web_sys::{ClipboardEvent, HtmlTextAreaElement};
use yew::prelude::*;

use super::highlighting::HighlightedSource;
use crate::app_state::Action;
use crate::language::{MAX_SOURCE_BYTES, SourceLocation};
use crate::platform::browser;
use crate::service::files::MAX_ENCODED_SOURCE_BYTES;
use crate::ui::use_app;

/// A source with more lines than this is not highlighted. Real protocols are far shorter.
const MAX_HIGHLIGHTED_LINE_COUNT: usize = 3000;

/// The words at the end of a line that increase the next line's indentation.
const BLOCK_OPENERS: [&str; 3] = ["then", "else", "interaction"];

#[wasm_bindgen]
extern "C" {
    /// `document.execCommand`: the only way to edit a text area that preserves its native undo history.
    #[wasm_bindgen(js_namespace = document, js_name = execCommand)]
    fn exec_command(command: &str, shows_interface: bool, text: &str) -> bool;
}

/// Properties of [`CodeEditor`].
#[derive(PartialEq, Properties)]
pub struct CodeEditorProps {
    /// Is bound to the text area.
    pub textarea_ref: NodeRef,
    /// The source.
    pub text: AttrValue,
    /// Whether editing is disabled.
    pub is_read_only: bool,
    /// The location of the source's error, if any.
    pub error_location: Option<SourceLocation>,
    /// Called with the whole source after each edit.
    pub oninput: Callback<String>,
    /// Called on Ctrl+Enter or Cmd+Enter.
    pub onrun: Callback<()>,
}

/// A text area with syntax highlighting and automatic indentation.
#[component]
pub fn CodeEditor(props: &CodeEditorProps) -> Html {
    let CodeEditorProps { textarea_ref, text, is_read_only, error_location, oninput, onrun } = props;
    let dispatch = use_app().dispatch;
    let onrun = onrun.clone();
    let onkeydown = move |event: KeyboardEvent| handle_keydown(&event, &onrun);
    let onpaste = move |event: Event| reject_oversized_paste(event.unchecked_ref(), &dispatch);
    let is_plain = text.len() > MAX_SOURCE_BYTES || text.lines().count() > MAX_HIGHLIGHTED_LINE_COUNT;
    let highlighted_text = if is_plain { AttrValue::default() } else { text.clone() };
    html! {
        <div class={classes!("editor", is_plain.then_some("unhighlighted"))}>
            <div class="layers">
                <HighlightedSource text={highlighted_text} error_location={*error_location} />
                <textarea id="protocol-text" ref={textarea_ref} aria-label="Protocol text" aria-describedby="protocol-state"
                    aria-invalid={error_location.is_some().to_string()} value={text} readonly={*is_read_only}
                    spellcheck="false" autocomplete="off" autocapitalize="off" autocorrect="off"
                    oninput={oninput.reform(|event: InputEvent| browser::get_target_value(&event))} {onkeydown} {onpaste} />
            </div>
        </div>
    }
}

/// Handles Enter: with Ctrl or Cmd it calls `onrun`, and otherwise it inserts an indented line.
fn handle_keydown(event: &KeyboardEvent, onrun: &Callback<()>) {
    if event.key() != "Enter" || event.is_composing() {
        return;
    }
    if event.ctrl_key() || event.meta_key() {
        onrun.emit(());
        event.prevent_default();
    } else if insert_indented_line(&event.target_unchecked_into()) {
        event.prevent_default();
    }
}

/// Cancels a paste that could never compile, and whose layout would block the browser for seconds.
fn reject_oversized_paste(event: &ClipboardEvent, dispatch: &Callback<Action>) {
    let pasted_text = event.clipboard_data().and_then(|data| data.get_data("text/plain").ok());
    if pasted_text.is_some_and(|text| text.len() > MAX_ENCODED_SOURCE_BYTES) {
        event.prevent_default();
        dispatch.emit(Action::show_error(
            "That was not pasted, since it is far longer than the limit of 32,000 bytes for a protocol.",
        ));
    }
}

/// Inserts a line break and the indentation for the next line at the caret. Returns whether it did.
fn insert_indented_line(textarea: &HtmlTextAreaElement) -> bool {
    let caret_offset = textarea.selection_start().ok().flatten().unwrap_or(0);
    // The offset counts UTF-16 code units, so the slice is taken of a JavaScript string.
    let text_before_caret = String::from(js_sys::JsString::from(textarea.value()).slice(0, caret_offset));
    let line = text_before_caret.rsplit('\n').next().unwrap_or_default();
    let indent = &line[..line.len() - line.trim_start().len()];
    let opens_block = BLOCK_OPENERS.iter().any(|word| line.trim_end().ends_with(word));
    let extra_indent = if opens_block { "  " } else { "" };
    !textarea.read_only() && exec_command("insertText", false, &format!("\n{indent}{extra_indent}"))
}

/// Focuses the text area of `textarea_ref` with the caret at the 1-based `line` and `column`, and scrolls
/// the line with an error, if any, into view.
pub fn move_caret(textarea_ref: &NodeRef, SourceLocation { line, column }: SourceLocation) {
    let Some(textarea) = textarea_ref.cast::<HtmlTextAreaElement>() else { return };
    let text = textarea.value();
    let mut lines = text.split_inclusive('\n');
    let line_offset: usize =
        lines.by_ref().take(line as usize - 1).map(|line| line.encode_utf16().count()).sum();
    let column_offset: usize =
        lines.next().unwrap_or_default().chars().take(column as usize - 1).map(char::len_utf16).sum();
    let caret_offset = (line_offset + column_offset) as u32;
    textarea.set_selection_range(caret_offset, caret_offset).ok();
    textarea.focus().ok();
    if let Some(layers) = textarea.parent_element()
        && let Ok(Some(error_line)) = layers.query_selector(".error-line")
    {
        error_line.scroll_into_view_with_bool(false);
    }
}
