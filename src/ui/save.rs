//! The Save menu: downloads of the scenario, the graph figure, the charts and the run's tables.

use plotters::prelude::IntoDrawingArea;
use plotters_canvas::CanvasBackend;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::{Blob, HtmlCanvasElement};
use yew::prelude::*;

use super::backup::save_backup;
use super::graph_view::{build_space_time_chart, draw_space_time_chart};
use super::readouts::build_run_chart;
use super::share::{ShareFormat, SharedScenario, copy_to_clipboard, prepare_shared_scenario};
use super::snapshot_store::LatestSnapshot;
use super::{AppContext, use_app, use_latest_snapshot};
use crate::app_state::{Action, WorkerRequest};
use crate::chart::{self, ChartStyle, Quantity, RunChart, SpaceTimeChart};
use crate::number_format::format_grouped;
use crate::platform::Download;
use crate::platform::browser::{create_canvas, prepare_canvas};
use crate::render::Figure;
use crate::scenario::Tab;
use crate::service::files::FileRequest;
use crate::service::simulation::{ExportTable, SimulationRequest};
use crate::simulation::MAX_LISTED_TERMS;

/// The width and height of a saved chart, in CSS pixels.
const CHART_SIZE: [f32; 2] = [420.0, 230.0];
/// The same for a space-time diagram.
const DIAGRAM_SIZE: [f32; 2] = [574.0, 300.0];

/// A vector format for the graph figure.
struct VectorFormat {
    file_name: &'static str,
    media_type: &'static str,
    /// The maximum number of visible agents and edges.
    max_element_count: usize,
    serialize: fn(&Figure) -> String,
}

const SVG_FORMAT: VectorFormat = VectorFormat {
    file_name: "population.svg",
    media_type: "image/svg+xml",
    max_element_count: 50_000,
    serialize: Figure::to_svg,
};

/// The limit is low because TeX is slow and has little memory.
const TIKZ_FORMAT: VectorFormat = VectorFormat {
    file_name: "population.tex",
    media_type: "application/x-tex",
    max_element_count: 3000,
    serialize: Figure::to_tikz,
};

/// A button in a row of the menu.
struct SaveOption {
    format_name: &'static str,
    save: Box<dyn Fn(&AppContext)>,
}

impl SaveOption {
    fn new(format_name: &'static str, save: impl Fn(&AppContext) + 'static) -> Self {
        Self { format_name, save: Box::new(save) }
    }
}

/// The content of the Save menu: one row for each thing that the current view can save.
#[component]
pub fn SaveMenuItems() -> Html {
    let app = use_app();
    let snapshot = use_latest_snapshot();
    let tab = app.state.tab;
    let scenario_options = [
        SaveOption::new("JSON", save_scenario),
        SaveOption::new("iframe", |app| copy_to_clipboard(app, ShareFormat::Iframe)),
    ];
    let population_options = [
        SaveOption::new("SVG", |app| save_population_vector(app, &SVG_FORMAT)),
        SaveOption::new("PNG", save_population_png),
        SaveOption::new("TikZ", |app| save_population_vector(app, &TIKZ_FORMAT)),
    ];
    let diagram_options = [
        SaveOption::new("SVG", |app| save_diagram(app, save_diagram_svg)),
        SaveOption::new("PNG", |app| save_diagram(app, save_diagram_png)),
    ];
    let quantities = app.state.list_quantities(&snapshot.plot_charts);
    let chart_rows = quantities.iter().map(|quantity| {
        let create_option = |format_name, save: fn(&AppContext, &Quantity)| {
            let quantity = quantity.clone();
            SaveOption::new(format_name, move |app| save(app, &quantity))
        };
        render_row(
            &app,
            quantity.title(),
            [create_option("SVG", save_chart_svg), create_option("PNG", save_chart_png)],
        )
    });
    html! {
        <>
            {render_row(&app, "Scenario", scenario_options)}
            if tab == Tab::Experiment {
                <p class="hint">{"An experiment's figures and tables are saved from beside them, and Share copies its link."}</p>
            } else if tab == Tab::Check {
                <p class="hint">{"A check's model and drawing are saved from the view, and Share copies its link."}</p>
            } else {
                {render_row(&app, "Population", population_options)}
            }
            if app.state.can_run() && tab.shows_run() {
                <>{for chart_rows}</>
                if app.state.get_space_time_options().is_some() {
                    {render_row(&app, "Space-time diagram", diagram_options)}
                }
                if quantities.contains(&Quantity::Holding) {
                    {render_row(&app, if app.state.is_election() { "Terms" } else { "Holding intervals" }, [SaveOption::new("CSV", save_terms)])}
                }
                {render_row(&app, "History", [SaveOption::new("CSV", |app| save_table(app, ExportTable::History))])}
            }
            {render_row(&app, "All drawings and drafts", [SaveOption::new("JSON", save_backup)])}
        </>
    }
}

fn render_row(app: &AppContext, subject: &str, options: impl IntoIterator<Item = SaveOption>) -> Html {
    let buttons = options.into_iter().map(|SaveOption { format_name, save }| {
        let app = app.clone();
        let label = format!("{subject} as {format_name}");
        html! { <button type="button" aria-label={label} onclick={move |_| save(&app)}>{format_name}</button> }
    });
    html! { <div class="row"><span>{subject}</span>{for buttons}</div> }
}

/// Requests the current scenario as a JSON download from a worker.
pub fn save_scenario(app: &AppContext) {
    let Some(SharedScenario { state, draft_note }) = prepare_shared_scenario(app) else { return };
    let request = FileRequest::ExportScenario(Box::new(state.document.clone()));
    app.dispatch.emit(Action::SendRequest(WorkerRequest::File(request)));
    if let Some(note) = draft_note {
        app.dispatch.emit(Action::show_info(format!("The scenario is saved. {note}")));
    }
}

fn save_table(app: &AppContext, table: ExportTable) {
    app.dispatch.emit(Action::SendRequest(WorkerRequest::Simulation(SimulationRequest::Export(table))));
}

/// Saves the table of terms, with a notice if it is truncated.
fn save_terms(app: &AppContext) {
    save_table(app, ExportTable::Terms);
    let status = app.snapshots.get_latest().status;
    if status.is_some_and(|status| status.terms.finished_count > MAX_LISTED_TERMS as u64) {
        let limit = format_grouped(MAX_LISTED_TERMS as u128);
        app.dispatch.emit(Action::show_info(format!(
            "The file has the first {limit} that ended, and the current one."
        )));
    }
}

fn save_population_vector(app: &AppContext, format: &VectorFormat) {
    match app.graph_view.capture_frame().build_scene().to_figure(format.max_element_count) {
        Some(figure) => {
            Download::from_text(&(format.serialize)(&figure)).save(format.file_name, format.media_type)
        }
        None => app.dispatch.emit(Action::show_error(format!(
            "This format takes {} agents and edges, and more are in view. Zoom in, or save a PNG.",
            format_grouped(format.max_element_count as u128)
        ))),
    }
}

fn save_population_png(app: &AppContext) {
    let frame = app.graph_view.capture_frame();
    spawn_local(async move { save_canvas_png("population", &frame.rasterize().await) });
}

fn save_canvas_png(file_stem: &str, canvas: &HtmlCanvasElement) {
    let file_name = format!("{file_stem}.png");
    let save_blob =
        Closure::once_into_js(move |blob: Blob| Download::from_blob(&blob).save(&file_name, "image/png"));
    canvas.to_blob(save_blob.unchecked_ref()).expect("the canvas has no cross-origin content");
}

/// Returns the words of `title` in lower case, joined by hyphens.
fn to_file_stem(title: &str) -> String {
    let words: Vec<&str> =
        title.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    if words.is_empty() { "plot".to_owned() } else { words.join("-").to_lowercase() }
}

/// Returns the run's chart for export: standalone, in the light palette and without the cursor.
fn build_export_chart<'a>(app: &'a AppContext, snapshot: &'a LatestSnapshot) -> RunChart<'a> {
    RunChart {
        style: ChartStyle::EXPORT,
        is_standalone: true,
        cursor: None,
        ..build_run_chart(&app.state, snapshot)
    }
}

fn save_chart_svg(app: &AppContext, quantity: &Quantity) {
    let snapshot = app.snapshots.get_latest();
    let run_chart = build_export_chart(app, &snapshot);
    let svg = chart::render_svg(CHART_SIZE.map(f64::from), |area| run_chart.draw(quantity, area));
    Download::from_text(&svg).save(&format!("{}.svg", to_file_stem(quantity.title())), "image/svg+xml");
}

fn save_chart_png(app: &AppContext, quantity: &Quantity) {
    let canvas = create_canvas();
    prepare_canvas(&canvas, CHART_SIZE, ChartStyle::EXPORT.pixel_ratio as f32);
    let backend = CanvasBackend::with_canvas_object(canvas.clone()).expect("the canvas has a 2D context");
    build_export_chart(app, &app.snapshots.get_latest())
        .draw(quantity, &backend.into_drawing_area())
        .expect("drawing on a 2D context does not fail");
    save_canvas_png(&to_file_stem(quantity.title()), &canvas);
}

/// Calls `save` with the space-time diagram in the light palette and without the cursor.
fn save_diagram(app: &AppContext, save: fn(&SpaceTimeChart)) {
    match build_space_time_chart(&app.state, &app.snapshots.get_latest(), ChartStyle::EXPORT) {
        Some(chart) => save(&SpaceTimeChart { cursor: None, ..chart }),
        None => app.dispatch.emit(Action::show_info("The diagram is still being computed.")),
    }
}

fn save_diagram_svg(chart: &SpaceTimeChart) {
    Download::from_text(&chart.to_svg(DIAGRAM_SIZE.map(f64::from))).save("space-time.svg", "image/svg+xml");
}

fn save_diagram_png(chart: &SpaceTimeChart) {
    let canvas = create_canvas();
    draw_space_time_chart(chart, &canvas, DIAGRAM_SIZE);
    save_canvas_png("space-time", &canvas);
}
