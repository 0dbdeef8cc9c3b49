//! The choice of graph: generators, new drawings, import and export.

use yew::prelude::*;

use super::stored_drawings::StoredDrawings;
use crate::app_state::{Action, AppState, WorkerRequest};
use crate::editor::Command;
use crate::graph::Generator;
use crate::graph::format::EXPORT_FORMATS;
use crate::graph::generator::FAMILIES;
use crate::number_format::{format_count, format_grouped};
use crate::platform::browser::{generate_random_bits, generate_seed, is_checked};
use crate::service::files::FileRequest;
use crate::statistics::Bounds;
use crate::ui::file_input::{create_file_change_handler, create_file_dialog_handler, open_file};
use crate::ui::import::ImportButton;
use crate::ui::widgets::{Icon, IconButton, Select, SettingField, render_setting_error};
use crate::ui::{AppContext, use_app};

/// A resampled graph gets a seed below this, so that its generator's text stays short.
const GRAPH_SEED_LIMIT: u64 = 1000;

/// The Graph section of the scenario panel.
#[component]
pub fn GraphSection() -> Html {
    let app = use_app();
    let file_input_ref = use_node_ref();
    let graph = app.state.drawing().graph();
    let open_file_dialog = create_file_dialog_handler(&file_input_ref);
    let open_selected_file = create_file_change_handler(&app.dispatch, open_file);
    let controller = app.graph_view.clone();
    let set_directed = move |event: Event| controller.run_command(Command::SetDirected(is_checked(&event)));
    html! {
        <section>
            <div class="heading">
                <h2><label for="family">{"Graph"}</label></h2>
                <label class="check">
                    <input type="checkbox" checked={graph.is_directed()} onchange={set_directed} />{"Directed"}
                </label>
            </div>
            {render_generator_row(&app)}
            {render_setting_error(&app.state, "graph")}
            {render_joined_offer(&app)}
            <p class="hint" data-testid="graph" data-value={format!("{} {}", graph.node_count(), graph.edge_count())}>
                {describe_graph_size(&app.state)}
            </p>
            <div class="row actions">
                <IconButton icon={Icon::Draw} label="New drawing" shows_label=true onclick={app.bind_action(|_| Action::NewDrawing)} />
                <IconButton icon={Icon::Open} label="Open file" shows_label=true onclick={open_file_dialog} />
                <input type="file" ref={file_input_ref} hidden=true onchange={open_selected_file} />
            </div>
            <ImportButton />
            <ExportControls />
            if !app.state.stored.entries.is_empty() { <StoredDrawings /> }
        </section>
    }
}

/// Renders the list of graph families, the generator's text field, and the button that resamples it.
fn render_generator_row(app: &AppContext) -> Html {
    let drawing = app.state.drawing();
    let family = drawing.generator.as_ref().map(|generator| generator.family());
    let mut options = Vec::new();
    if family.is_none() {
        options.push((AttrValue::default(), "Yours".to_owned()));
    }
    options.extend(FAMILIES.iter().map(|family| (family.example.into(), family.title.to_owned())));
    let random_generator = drawing.generator.clone().filter(|generator| generator.family().is_random);
    let resample_button = random_generator.map(|generator| {
        let onclick = app.bind_action(move |_| {
            Action::set_field("graph", generator.with_seed(generate_seed() % GRAPH_SEED_LIMIT))
        });
        html! { <IconButton icon={Icon::Dice} label="Another graph of this kind" {onclick} /> }
    });
    let generator_text = drawing.generator.as_ref().map(ToString::to_string).unwrap_or_default();
    let placeholder =
        if drawing.title.is_empty() { "or type ring:12".to_owned() } else { drawing.title.clone() };
    html! {
        <div class="row generator" title={family.map(|family| format!("{}: {}", family.name(), family.arguments))}>
            <Select id="family" {options} value={family.map_or("", |family| family.example)}
                onchange={app.bind_action(|text| Action::set_field("graph", text))} />
            <label for="graph" class="visually-hidden">{"Generator"}</label>
            <SettingField name="graph" value={generator_text} {placeholder} />
            if let Some(button) = resample_button { {button} }
        </div>
    }
}

/// Offers the `joined-gnp` of a disconnected sample of G(n, p).
fn render_joined_offer(app: &AppContext) -> Html {
    let drawing = app.state.drawing();
    match drawing.generator.as_ref().and_then(Generator::to_joined) {
        Some(joined) if drawing.find_run_error().is_some() => {
            let text = format!("Use {joined}");
            let onclick = app.bind_action(move |_| Action::set_field("graph", &joined));
            html! {
                <p class="hint">
                    <button type="button" class="link" {onclick}>{text}</button>
                    {", which adds edges until this sample is connected."}
                </p>
            }
        }
        _ => Html::default(),
    }
}

/// Returns the numbers of agents and edges and, for a valid graph, its diameter or the bounds on that.
fn describe_graph_size(state: &AppState) -> String {
    let graph = state.drawing().graph();
    let edges = format_count(graph.edge_count(), if graph.is_directed() { "arc" } else { "edge" });
    let diameter = match state.diameter_bounds.map(u128::from) {
        _ if state.drawing().find_run_error().is_some() => String::new(),
        Bounds { lower, upper } if lower == upper => format!(", diameter {}", format_grouped(lower)),
        Bounds { lower, upper } => format!(", diameter {}–{}", format_grouped(lower), format_grouped(upper)),
    };
    format!("{}, {edges}{diameter}", format_count(graph.node_count(), "agent"))
}

/// The collapsed buttons that export the graph, shuffle its identifiers and recompute its layout.
#[component]
fn ExportControls() -> Html {
    let app = use_app();
    let export_buttons = EXPORT_FORMATS.iter().enumerate().map(|(format_index, format)| {
        let drawing = app.state.drawing().clone();
        let onclick = app.bind_action(move |_| {
            let request = FileRequest::ExportGraph(format_index, Box::new(drawing.clone()));
            Action::SendRequest(WorkerRequest::File(request))
        });
        html! { <button type="button" aria-label={format!("Export as {}", format.title)} {onclick}>{format.title}</button> }
    });
    let controller = app.graph_view.clone();
    let shuffle_ids = move |_| controller.run_command(Command::ShuffleIds { seed: generate_random_bits() });
    html! {
        <details>
            <summary>{"Export and more"}</summary>
            <div class="row wrap">{for export_buttons}</div>
            <div class="row wrap">
                <button type="button" onclick={shuffle_ids}>{"Shuffle identifiers"}</button>
                <button type="button" onclick={app.bind_command(Command::ResetLayout)}>{"Lay out afresh"}</button>
            </div>
        </details>
    }
}
