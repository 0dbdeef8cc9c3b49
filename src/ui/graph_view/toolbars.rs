//! The toolbars over the canvas: tools, editing, zoom, and commands for the selection.

use yew::prelude::*;

use crate::app_state::{Action, AppState, Panel};
use crate::editor::{Command, Tool};
use crate::graph::Pair;
use crate::number_format::format_count;
use crate::simulation::EventKind;
use crate::ui::faults::inject_events;
use crate::ui::widgets::{Icon, IconButton};
use crate::ui::{AppContext, use_app};

/// The factor by which one click or key press zooms in or out.
pub const ZOOM_FACTOR: f32 = 1.4;

/// All toolbars of the graph view.
#[component]
pub fn Toolbars() -> Html {
    let app = use_app();
    html! {
        <>
            <div class="tools">{render_tool_bar(&app)}{render_edit_bar(&app)}</div>
            {render_zoom_bar(&app)}
            if !app.state.selection.is_empty() { <SelectionBar /> }
        </>
    }
}

fn render_tool_bar(app: &AppContext) -> Html {
    let render_button = |tool: Tool, icon: Icon, label: &'static str, shortcut: &'static str| {
        let onclick = app.bind_action(move |_| Action::SetTool(tool));
        html! { <IconButton {icon} {label} {shortcut} shows_label=true pressed={app.state.tool == tool} {onclick} /> }
    };
    html! {
        <div class="toolbar modes" role="group" aria-label="Tool">
            {render_button(Tool::Move, Icon::Move, "Move", "V")}
            {render_button(Tool::Select, Icon::Select, "Select", "S")}
            {render_button(Tool::Draw, Icon::Draw, "Draw", "D")}
        </div>
    }
}

fn render_edit_bar(app: &AppContext) -> Html {
    let shows_edge_list = app.state.open_panels.contains(&Panel::EdgeList);
    html! {
        <div class="toolbar" role="group" aria-label="Edit">
            <IconButton icon={Icon::Undo} label="Undo" shortcut="Ctrl+Z" disabled={!app.state.undo_stack.can_undo()}
                onclick={app.bind_action(|_| Action::Undo)} />
            <IconButton icon={Icon::Redo} label="Redo" shortcut="Ctrl+Y" disabled={!app.state.undo_stack.can_redo()}
                onclick={app.bind_action(|_| Action::Redo)} />
            <IconButton icon={Icon::Tidy} label="Tidy the layout" shortcut="T" onclick={app.bind_command(Command::RefineLayout)} />
            <IconButton icon={Icon::List} label="Edge list" pressed={shows_edge_list}
                onclick={app.bind_action(move |_| Action::ShowPanel(Panel::EdgeList, !shows_edge_list))} />
        </div>
    }
}

fn render_zoom_bar(app: &AppContext) -> Html {
    html! {
        <div class="toolbar zoom" role="group" aria-label="View">
            <IconButton icon={Icon::Plus} label="Zoom in" shortcut="+" onclick={app.bind_command(Command::Zoom(ZOOM_FACTOR))} />
            <IconButton icon={Icon::Minus} label="Zoom out" shortcut="−" onclick={app.bind_command(Command::Zoom(1.0 / ZOOM_FACTOR))} />
            <IconButton icon={Icon::Fit} label="Fit" shortcut="F" onclick={app.bind_command(Command::FitView)} />
        </div>
    }
}

/// A description of the selection, and the commands that apply to it.
#[component]
fn SelectionBar() -> Html {
    let app = use_app();
    let drawing = app.state.drawing();
    let agents = &app.state.selection.agents;
    let can_reverse = !app.state.selection.edges.is_empty() && drawing.graph().is_directed();
    let is_pinned = agents.iter().all(|agent| drawing.pinned.contains(agent));
    let is_joined = agents.windows(2).all(|pair| drawing.graph().has_arc([pair[0], pair[1]]));
    let render_button = |icon: Icon, label: &'static str, shortcut: &'static str, command: Command| {
        html! { <IconButton {icon} {label} {shortcut} shows_label=true onclick={app.bind_command(command)} /> }
    };
    html! {
        <div class="toolbar selection" role="group" aria-label="Selection">
            <span role="status">{describe_selection(&app.state)}</span>
            <>{for list_forceable_arcs(&app.state).into_iter().map(|arc| render_interaction_button(&app, arc))}</>
            if !agents.is_empty() {
                {render_button(Icon::Pin, if is_pinned { "Unpin" } else { "Pin" }, "P", Command::TogglePins)}
            }
            if agents.len() > 1 {
                {render_button(Icon::Join, if is_joined { "Part" } else { "Join" }, "J", Command::TogglePath)}
            }
            if can_reverse { {render_button(Icon::Reverse, "Reverse", "R", Command::ReverseArcs)} }
            {render_button(Icon::Delete, "Delete", "Delete", Command::DeleteSelection)}
        </div>
    }
}

/// Returns the identifiers of the only selected agent or edge, or else the numbers of selected agents and edges.
fn describe_selection(state: &AppState) -> String {
    let selection = &state.selection;
    if let Some(agent) = selection.get_single_agent()
        && agent < state.drawing().graph().node_count()
    {
        return format!("Agent {}", state.drawing().population.get_id(agent));
    }
    let population = &state.drawing().population;
    if let Some(&edge) = selection.edges.first()
        && selection.agents.len() + selection.edges.len() == 1
        && edge.iter().all(|&agent| agent < population.graph.node_count())
    {
        let [tail, head] = edge.map(|agent| population.get_id(agent));
        return if population.graph.is_directed() {
            format!("Arc {tail} → {head}")
        } else {
            format!("Edge {tail} – {head}")
        };
    }
    let counts: Vec<String> = [(selection.agents.len(), "agent"), (selection.edges.len(), "edge")]
        .into_iter()
        .filter(|&(count, _)| count > 0)
        .map(|(count, noun)| format_count(count as u128, noun))
        .collect();
    counts.join(", ")
}

/// Returns the arcs of the selected edge, if exactly one is selected and the scenario can run. In an implicit clique,
/// whose edges are not drawn, two selected agents stand for their edge.
fn list_forceable_arcs(state: &AppState) -> Vec<Pair> {
    let graph = state.drawing().graph();
    let edges = &state.selection.edges;
    let [source, target] = match (edges.first(), &state.selection.agents[..]) {
        _ if !state.can_run() => return Vec::new(),
        (Some(&edge), _) if edges.len() == 1 => edge,
        (None, &[first, second]) if graph.is_implicit_clique() => [first.min(second), first.max(second)],
        _ => return Vec::new(),
    };
    let mut arcs = vec![[source, target]];
    if !graph.is_directed() {
        arcs.push([target, source]);
    }
    arcs.retain(|&arc| graph.has_arc(arc));
    arcs
}

/// Renders the button that forces `arc` to be the next interaction.
fn render_interaction_button(app: &AppContext, arc: Pair) -> Html {
    let [initiator, responder] = arc.map(|agent| app.state.drawing().population.get_id(agent));
    let app = app.clone();
    let onclick = move |_| inject_events(&app, [EventKind::Interact { arc, count: 1 }]);
    html! {
        <button type="button" class="tool" title="Make this the next interaction" {onclick}>
            {format!("Meet {initiator} → {responder}")}
        </button>
    }
}
