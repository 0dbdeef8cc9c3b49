//! The texts that are displayed over the canvas: drawing instructions, and a pointer to a rejected setting.

use yew::prelude::*;

use crate::app_state::{AppState, has_field};
use crate::editor::Tool;
use crate::ui::use_app;

/// Instructions for an empty graph or the Draw tool and, in the narrow layout, the name of a rejected setting.
#[component]
pub fn Overlay() -> Html {
    let state = use_app().state;
    let is_drawing = state.tool == Tool::Draw;
    html! {
        <>
            if let Some(key) = find_rejected_field(&state) {
                <div class="notice offscreen-error"><p>{format!("A value was not taken: see {key} below.")}</p></div>
            }
            if state.is_ready && !state.is_embedded && state.drawing().graph().node_count() == 0 {
                <p class="empty">
                    {if is_drawing { "Click to add an agent." } else { "Double-click to add an agent." }}
                    <br />{"Or drop a graph file here."}
                </p>
            } else if is_drawing && state.selection.is_empty() {
                <p class="drawing-hint">{"Click to add an agent. Drag between two to join them."}</p>
            }
        </>
    }
}

/// Returns the key of the first rejected setting whose error is displayed beside its field.
fn find_rejected_field(state: &AppState) -> Option<&str> {
    if state.is_embedded {
        return None;
    }
    let (_, setting_error) =
        state.rejected_inputs.iter().find(|(_, error)| has_field(error, state.settings()))?;
    Some(setting_error.key.as_deref().unwrap_or_default())
}
