//! The graph's canvases, and the listeners that forward pointer and wheel events to the editor.

use gloo_events::{EventListener, EventListenerOptions};
use wasm_bindgen::JsCast;
use web_sys::{HtmlCanvasElement, ScrollIntoViewOptions, ScrollLogicalPosition};
use yew::prelude::*;

use crate::editor::{EditorState, Gesture, Pointer, Tool};
use crate::ui::graph_canvas::{CanvasLayers, GraphController};
use crate::ui::use_app;
use crate::ui::widgets::{use_context_restore_count, use_element_size};

/// The pixels for each unit of a wheel event that counts lines or pages.
const PIXELS_PER_WHEEL_LINE: f64 = 30.0;
/// The natural logarithm of the zoom factor for each pixel of a wheel.
const WHEEL_ZOOM_RATE: f64 = 0.002;
/// The same for a trackpad pinch, which browsers report as small wheel events with Ctrl.
const PINCH_ZOOM_RATE: f64 = 0.01;
/// The limit on the natural logarithm of one event's zoom factor.
const MAX_LOG_ZOOM: f64 = 0.5;

/// Three stacked canvases: edges, the highlight, and agents. The top one receives input.
#[component]
pub fn GraphCanvas() -> Html {
    let app = use_app();
    let edges_ref = use_node_ref();
    let agents_ref = use_node_ref();
    let controller = app.graph_view.clone();
    use_effect_with((edges_ref.clone(), agents_ref.clone()), move |(edges_ref, agents_ref)| {
        let get_canvas = |node: &NodeRef| node.cast().expect("the reference is bound to a mounted canvas");
        let canvases = CanvasLayers { edges: get_canvas(edges_ref), agents: get_canvas(agents_ref) };
        let listeners = add_input_listeners(&canvases.agents, &controller);
        controller.attach_canvases(canvases);
        move || drop(listeners)
    });
    let highlight_ref = use_node_ref();
    let controller = app.graph_view.clone();
    use_effect_with(highlight_ref.clone(), move |node| controller.attach_highlight_canvas(node.cast()));
    let size = use_element_size(&agents_ref);
    let controller = app.graph_view.clone();
    use_effect_with(size, move |size| {
        if let Some(size) = *size {
            controller.with_editor(|editor| editor.resize_viewport(size));
        }
    });
    let restore_counts = [
        use_context_restore_count(&edges_ref),
        use_context_restore_count(&highlight_ref),
        use_context_restore_count(&agents_ref),
    ];
    let controller = app.graph_view.clone();
    use_effect_with(restore_counts, move |_| controller.repaint_all());
    let is_drawing = app.state.tool == Tool::Draw;
    use_effect_with(app.state.reveal_count, {
        let agents_ref = agents_ref.clone();
        move |&reveal_count| {
            if reveal_count > 0
                && let Some(canvas) = agents_ref.cast()
            {
                reveal_canvas(&canvas, is_drawing);
            }
        }
    });
    let node_count = app.state.drawing().graph().node_count();
    let label = format!(
        "The population, {node_count} agents. Arrow keys go from agent to agent, and E through an agent's edges."
    );
    html! {
        <>
            <canvas ref={edges_ref} aria-hidden="true" />
            <canvas ref={highlight_ref} class="failure-site-layer" width="0" aria-hidden="true" data-testid="halo" />
            <canvas ref={agents_ref} data-testid="population" tabindex="0" role="application" aria-label={label} />
        </>
    }
}

/// Scrolls `canvas` into view, since the narrow layout has it far above the settings, and optionally focuses it.
fn reveal_canvas(canvas: &HtmlCanvasElement, takes_focus: bool) {
    let options = ScrollIntoViewOptions::new();
    options.set_block(ScrollLogicalPosition::Nearest);
    canvas.scroll_into_view_with_scroll_into_view_options(&options);
    if takes_focus {
        canvas.focus().ok();
    }
}

/// Forwards the input events of `canvas` to the editor, until the returned listeners are dropped.
fn add_input_listeners(canvas: &HtmlCanvasElement, controller: &GraphController) -> [EventListener; 8] {
    let add_listener = |event_type: &'static str, handle_event: fn(&mut EditorState, Pointer, &Event)| {
        let element = canvas.clone();
        let controller = controller.clone();
        let options = EventListenerOptions::enable_prevent_default();
        EventListener::new_with_options(canvas, event_type, options, move |event| {
            let pointer = read_pointer(event.unchecked_ref(), &element);
            if event_type == "pointerdown" {
                // This fails only if the pointer is no longer active.
                element.set_pointer_capture(pointer.id).ok();
            }
            let cursor_class = controller.with_editor(|editor| {
                handle_event(editor, pointer, event);
                get_cursor_class(editor)
            });
            element.set_class_name(cursor_class);
        })
    };
    [
        add_listener("pointerdown", |editor, pointer, _| editor.handle_pointer_down(pointer)),
        add_listener("pointermove", |editor, pointer, event| {
            // On macOS no `pointerup` need follow the press that opens a context menu.
            if event.unchecked_ref::<MouseEvent>().buttons() == 0
                && matches!(editor.gesture(), Gesture::Pan { .. })
                && !pointer.is_touch
            {
                editor.cancel_gesture();
            }
            editor.handle_pointer_move(pointer);
        }),
        add_listener("pointerup", |editor, pointer, _| editor.handle_pointer_up(pointer)),
        add_listener("pointercancel", |editor, _, _| _ = editor.cancel_gesture()),
        add_listener("pointerleave", |editor, _, _| editor.handle_pointer_leave()),
        add_listener("dblclick", |editor, pointer, _| editor.handle_double_click(pointer)),
        add_listener("contextmenu", |_, _, event| event.prevent_default()),
        add_listener("wheel", |editor, pointer, event| {
            // In an embedded page the wheel scrolls the host, and only a pinch or Ctrl zooms.
            if editor.is_read_only() && !event.unchecked_ref::<MouseEvent>().ctrl_key() {
                return;
            }
            editor.pan_and_zoom(
                pointer.position,
                pointer.position,
                compute_zoom_factor(event.unchecked_ref()),
            );
            event.prevent_default();
        }),
    ]
}

fn compute_zoom_factor(event: &WheelEvent) -> f32 {
    let pixels_per_unit =
        if event.delta_mode() == WheelEvent::DOM_DELTA_PIXEL { 1.0 } else { PIXELS_PER_WHEEL_LINE };
    let pixels = event.delta_y() * pixels_per_unit;
    let zoom_rate = if event.ctrl_key() { PINCH_ZOOM_RATE } else { WHEEL_ZOOM_RATE };
    libm::exp((-pixels * zoom_rate).clamp(-MAX_LOG_ZOOM, MAX_LOG_ZOOM)) as f32
}

/// Returns the pointer of `event`, with its position in CSS pixels from the top left corner of `canvas`.
fn read_pointer(event: &MouseEvent, canvas: &HtmlCanvasElement) -> Pointer {
    let bounds = canvas.get_bounding_client_rect();
    let x = f64::from(event.client_x()) - bounds.left();
    let y = f64::from(event.client_y()) - bounds.top();
    let pointer_event = event.dyn_ref::<PointerEvent>();
    Pointer {
        id: pointer_event.map_or(0, PointerEvent::pointer_id),
        position: [x as f32, y as f32],
        is_shift_down: event.shift_key(),
        is_touch: pointer_event.is_some_and(|event| event.pointer_type() == "touch"),
        // On macOS, a click with Ctrl is that of the right button.
        is_pan_button: event.button() > 0 || event.ctrl_key(),
    }
}

/// Returns the CSS class that selects the mouse cursor for the state of `editor`.
fn get_cursor_class(editor: &EditorState) -> &'static str {
    match (editor.gesture(), editor.tool(), editor.hovered_agent()) {
        (Gesture::Pan { .. } | Gesture::DragAgents { .. }, ..) => "cursor-grabbing",
        (_, _, Some(_)) => "cursor-pointer",
        (_, Tool::Move, _) => "cursor-grab",
        _ => "cursor-crosshair",
    }
}
