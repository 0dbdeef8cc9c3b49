//! Global keyboard shortcuts.

use gloo_events::{EventListener, EventListenerOptions};
use wasm_bindgen::JsCast;
use yew::prelude::*;

use super::graph_view::ZOOM_FACTOR;
use super::{AppContext, use_app};
use crate::app_state::{Action, normalize_key};
use crate::editor::{Command, Tool};
use crate::graph::Point;
use crate::platform::browser::{TEXT_FIELD_SELECTOR, document, generate_seed, is_target_within};
use crate::scenario::Tab;
use crate::simulation::SeekTarget;

/// The help text, as `(keys, description)`. It must agree with [`resolve_shortcut`].
pub const SHORTCUT_DESCRIPTIONS: [(&str, &str); 17] = [
    ("Space", "Play or pause"),
    (", and .", "One step back, and forward"),
    ("Home", "Restart"),
    ("N", "New seed"),
    ("V, S, D", "The Move, Select and Draw tools"),
    ("Arrows", "Go from agent to agent; Shift extends the selection"),
    ("E", "Go through the edges of the selected agent; Shift goes backwards"),
    ("Alt+arrows", "Move the selected agents"),
    ("A", "Add an agent, joined to the selected ones"),
    ("J", "Join the selected agents in order, or part them"),
    ("R", "Reverse the selected arcs"),
    ("P", "Pin or free the selected agents"),
    ("Delete", "Delete the selection"),
    ("Ctrl+A, Esc", "Select all, or nothing"),
    ("+, −, F", "Zoom in, zoom out, fit"),
    ("T", "Tidy the layout"),
    ("Ctrl+Z, Ctrl+Y", "Undo, redo"),
];

/// The effect of a shortcut.
enum Shortcut {
    /// Dispatches an action to the reducer.
    Dispatch(Action),
    /// Runs a command in the graph editor.
    Editor(Command),
}

/// Returns the screen direction (y points down) of the lower-case key name `key`, if it is an arrow key.
fn get_arrow_direction(key: &str) -> Option<Point> {
    match key {
        "arrowleft" => Some([-1.0, 0.0]),
        "arrowright" => Some([1.0, 0.0]),
        "arrowup" => Some([0.0, -1.0]),
        "arrowdown" => Some([0.0, 1.0]),
        _ => None,
    }
}

/// Returns the shortcut that `event` triggers, or `None` if the key is left to the browser.
fn resolve_shortcut(event: &KeyboardEvent, app: &AppContext) -> Option<Shortcut> {
    use Shortcut::{Dispatch, Editor};
    if is_target_within(event, TEXT_FIELD_SELECTOR) || is_target_within(event, "dialog, .panel") {
        return None;
    }
    let key = normalize_key(&event.key(), &event.code());
    let is_on_canvas = is_target_within(event, "canvas");
    let is_on_control = is_target_within(event, "button, a, input, select, summary");
    if event.ctrl_key() || event.meta_key() {
        return match key.as_str() {
            "z" if !event.shift_key() => Some(Dispatch(Action::Undo)),
            "z" | "y" => Some(Dispatch(Action::Redo)),
            "a" if app.state.tab == Tab::Watch => Some(Editor(Command::SelectAll)),
            _ => None,
        };
    }
    if app.state.tab != Tab::Watch {
        return None;
    }
    if is_on_canvas && let Some(direction) = get_arrow_direction(&key) {
        let move_selection = Command::SelectNext { direction, extends: event.shift_key() };
        return Some(Editor(if event.alt_key() { Command::Nudge(direction) } else { move_selection }));
    }
    if event.alt_key() || is_target_within(event, "select") {
        return None;
    }
    Some(match key.as_str() {
        " " if !is_on_control => Dispatch(Action::TogglePlaying),
        "home" if is_on_canvas => Dispatch(Action::Restart),
        "." => Dispatch(Action::Step),
        "," => Dispatch(Action::Seek(Some(SeekTarget::Back(1)))),
        "n" => Dispatch(Action::set_field("seed", generate_seed())),
        "v" => Dispatch(Action::SetTool(Tool::Move)),
        "s" => Dispatch(Action::SetTool(Tool::Select)),
        "d" => Dispatch(Action::SetTool(Tool::Draw)),
        "a" => Editor(Command::AddAgent),
        "e" => Editor(Command::SelectNextEdge { is_backward: event.shift_key() }),
        "j" => Editor(Command::TogglePath),
        "r" => Editor(Command::ReverseArcs),
        "p" => Editor(Command::TogglePins),
        "t" => Editor(Command::RefineLayout),
        "f" => Editor(Command::FitView),
        "+" | "=" => Editor(Command::Zoom(ZOOM_FACTOR)),
        "-" => Editor(Command::Zoom(1.0 / ZOOM_FACTOR)),
        "delete" | "backspace" => Editor(Command::DeleteSelection),
        "escape" => Editor(Command::Escape),
        _ => return None,
    })
}

/// Handles `keydown` on the whole document. Renders nothing.
#[component]
pub fn Shortcuts() -> Html {
    let app = use_app();
    use_effect_with(app, |app| {
        let app = app.clone();
        let options = EventListenerOptions::enable_prevent_default();
        let listener = EventListener::new_with_options(&document(), "keydown", options, move |event| {
            // Browser autofill dispatches a `keydown` that is not a `KeyboardEvent`.
            let Some(event) = event.dyn_ref::<KeyboardEvent>() else { return };
            match resolve_shortcut(event, &app) {
                Some(Shortcut::Dispatch(action)) => app.dispatch.emit(action),
                Some(Shortcut::Editor(command)) => app.graph_view.run_command(command),
                None => return,
            }
            event.prevent_default();
        });
        move || drop(listener)
    });
    Html::default()
}
