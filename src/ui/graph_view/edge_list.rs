//! The editable edge list beside the canvas. An edit in either updates the other.

use gloo_timers::callback::Timeout;
use yew::prelude::*;

use crate::app_state::Action;
use crate::editor::Shared;
use crate::graph::Population;
use crate::number_format::format_grouped;
use crate::platform::browser;
use crate::ui::use_app;
use crate::ui::widgets::render_error;

/// The maximum number of edges, and of nodes, that is listed.
const MAX_LINE_COUNT: u64 = 20_000;
/// A text with more bytes than this is applied after a pause in the typing, and not at each keystroke.
const MAX_IMMEDIATE_LENGTH: usize = 20_000;
const TYPING_PAUSE_MS: u32 = 400;

/// The user's text, which is displayed instead of the generated list until the graph changes otherwise.
#[derive(Clone)]
struct TypedText {
    text: AttrValue,
    /// The population after `text` was applied or rejected.
    population: Shared<Population>,
    /// The reason why `text` was rejected.
    parse_error: Option<String>,
}

/// A text area with the graph's edges. The edits until it loses focus form one undo step.
#[component]
pub fn EdgeListEditor() -> Html {
    let app = use_app();
    let last_typed = use_state(|| None::<TypedText>);
    let drawing = app.state.drawing();
    let is_listable = drawing.graph().edge_count().max(drawing.graph().node_count().into()) <= MAX_LINE_COUNT;
    let typed = last_typed.as_ref().filter(|typed| typed.population == drawing.population).cloned();
    let generated_text = use_memo((drawing.population.clone(), typed.is_none()), |&(_, is_needed)| {
        AttrValue::from(if is_listable && is_needed { drawing.to_text() } else { String::new() })
    });
    // The text that waits for a pause, which is displayed in the meantime.
    let waiting_text = use_mut_ref(|| None::<AttrValue>);
    let pause_timeout = use_mut_ref(|| None::<Timeout>);
    let apply_waiting_text = {
        let controller = app.graph_view.clone();
        let last_typed = last_typed.setter();
        let waiting_text = waiting_text.clone();
        Callback::from(move |()| {
            let Some(text) = waiting_text.take() else { return };
            let typed = controller.with_editor_in_group(Some("text"), |editor| {
                let parse_error = editor.apply_edge_list(&text).err();
                TypedText { text, population: editor.document().population.clone(), parse_error }
            });
            last_typed.set(Some(typed));
        })
    };
    let oninput = {
        let apply = apply_waiting_text.clone();
        let waiting_text = waiting_text.clone();
        move |event: InputEvent| {
            let text = browser::get_target_value(&event);
            let is_long = text.len() > MAX_IMMEDIATE_LENGTH;
            waiting_text.replace(Some(text.into()));
            if is_long {
                let apply = apply.clone();
                pause_timeout.replace(Some(Timeout::new(TYPING_PAUSE_MS, move || apply.emit(()))));
            } else {
                apply.emit(());
            }
        }
    };
    let onblur = app.bind_action(move |_| {
        apply_waiting_text.emit(());
        Action::EndUndoGroup
    });
    let applied_text = typed.as_ref().map_or(&*generated_text, |typed| &typed.text);
    let value = waiting_text.borrow().clone().unwrap_or_else(|| applied_text.clone());
    html! {
        <div class="edge-text">
            <label for="edge-text">{"Edges"}</label>
            if is_listable {
                <textarea id="edge-text" spellcheck="false" autocapitalize="off" wrap="off" placeholder={"a b\nb c"}
                    {value} {oninput} {onblur} />
                if let Some(error) = typed.and_then(|typed| typed.parse_error) { {render_error(error)} }
                <p class="hint">{"Two names a line for an edge, or one for a lone agent."}</p>
            } else {
                <p class="hint">
                    {format!("A list of more than {} lines is not shown.", format_grouped(MAX_LINE_COUNT.into()))}
                    if drawing.graph().check_listable().is_ok() { {" Export it to edit it."} }
                </p>
            }
        </div>
    }
}
