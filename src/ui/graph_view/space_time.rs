//! The space-time diagram under the graph, with its controls. A click seeks to the step under the pointer.

use plotters::prelude::IntoDrawingArea;
use plotters_canvas::CanvasBackend;
use wasm_bindgen::Clamped;
use web_sys::{HtmlCanvasElement, ImageData};
use yew::prelude::*;

use super::legend::list_variable_options;
use crate::app_state::{Action, AppState};
use crate::chart::{CellArea, ChartStyle, SpaceTimeChart};
use crate::graph::Point;
use crate::number_format::format_count;
use crate::platform::browser::{create_canvas, prepare_canvas};
use crate::simulation::{Milestone, SeekTarget, SpaceTimeOptions, StepWindow};
use crate::ui::readouts::{get_screen_style, get_steps_per_unit};
use crate::ui::snapshot_store::LatestSnapshot;
use crate::ui::widgets::{Icon, IconButton, Select, use_context_restore_count, use_element_size};
use crate::ui::{AppContext, use_app, use_latest_snapshot};

/// Returns the chart of the diagram in `snapshot`, if it has one.
pub fn build_space_time_chart<'a>(
    state: &'a AppState,
    snapshot: &'a LatestSnapshot,
    style: ChartStyle,
) -> Option<SpaceTimeChart<'a>> {
    let diagram = snapshot.diagram.as_deref()?;
    let status = snapshot.status.as_deref()?;
    Some(SpaceTimeChart {
        diagram,
        variable: &status.variables[diagram.variable],
        is_virus: state.settings().protocol.find_virus_variable() == Some(diagram.variable),
        cursor: Some(status.step),
        steps_per_unit: get_steps_per_unit(state),
        style,
    })
}

/// Resizes `canvas` to `size` CSS pixels, and draws `chart` on it.
pub fn draw_space_time_chart(chart: &SpaceTimeChart, canvas: &HtmlCanvasElement, size: Point) {
    let column_count = chart.diagram.window.column_count as u32;
    let image = ImageData::new_with_u8_clamped_array(Clamped(chart.to_pixels().as_flattened()), column_count)
        .expect("the pixels are whole rows");
    let cell_canvas = create_canvas();
    prepare_canvas(&cell_canvas, [image.width() as f32, image.height() as f32], 1.0)
        .put_image_data(&image, 0.0, 0.0)
        .expect("the image is not detached");

    let context = prepare_canvas(canvas, size, chart.style.pixel_ratio as f32);
    let mut draw_cells = |CellArea { x, y }| {
        context.set_image_smoothing_enabled(false);
        context
            .draw_image_with_html_canvas_element_and_dw_and_dh(
                &cell_canvas,
                x.start.into(),
                y.start.into(),
                x.len() as f64,
                y.len() as f64,
            )
            .expect("a diagram has cells");
    };
    let backend = CanvasBackend::with_canvas_object(canvas.clone()).expect("the canvas has a 2D context");
    chart.draw(&backend.into_drawing_area(), &mut draw_cells).expect("drawing on a 2D context does not fail");
}

/// Properties of [`SpaceTimePanel`].
#[derive(PartialEq, Properties)]
pub struct SpaceTimePanelProps {
    /// What the user has chosen.
    pub options: SpaceTimeOptions,
}

/// The diagram, below a row with its variable and its number of steps.
#[component]
pub fn SpaceTimePanel(&SpaceTimePanelProps { options }: &SpaceTimePanelProps) -> Html {
    let app = use_app();
    let window = use_latest_snapshot().diagram.map(|diagram| diagram.window);
    let protocol = &app.state.settings().protocol;
    let name = app.state.program().variables[options.variable].name.clone();
    let is_released_virus =
        protocol.features().releases_viruses && protocol.find_virus_variable() == Some(options.variable);
    let seek_virus = app.bind_action(|_| Action::Seek(Some(SeekTarget::Next(Milestone::VirusReleased))));
    html! {
        <section class="space-time" aria-label="Space-time diagram">
            <div class="heading">
                <h2>{"Space-time"}</h2>
                <label for="diagram-variable" class="visually-hidden">{"Variable of the diagram"}</label>
                <Select id="diagram-variable" options={list_variable_options(protocol)} value={name}
                    onchange={app.bind_action(|name| Action::SetDiagramVariable(Some(name)))} />
                if is_released_virus { <button type="button" class="link" onclick={seek_virus}>{"Go to next virus"}</button> }
                {render_window_controls(&app, window)}
                <IconButton icon={Icon::Close} label="Close the diagram"
                    onclick={app.bind_action(|_| Action::SetDiagramVariable(None))} />
            </div>
            <DiagramCanvas />
        </section>
    }
}

/// Renders the length of `window`, between the buttons that change it.
fn render_window_controls(app: &AppContext, window: Option<StepWindow>) -> Html {
    let length = app.state.observables.window_length.or(window.map(StepWindow::length));
    let render_button = |icon: Icon, label: &'static str, new_length: Option<u64>| {
        let onclick = app.bind_action(move |_| Action::SetWindowLength(new_length));
        html! { <IconButton {icon} {label} disabled={new_length.is_none()} {onclick} /> }
    };
    html! {
        <div class="window-length" role="group" aria-label="Steps across">
            {render_button(Icon::Minus, "Fewer steps", length.and_then(StepWindow::find_shorter_length))}
            <span class="key">{length.map(|length| format_count(length, "step"))}</span>
            {render_button(Icon::Plus, "More steps", length.and_then(StepWindow::find_longer_length))}
        </div>
    }
}

/// The canvas, which is redrawn when the diagram, the cursor's column, its size or its style changes.
#[component]
fn DiagramCanvas() -> Html {
    let app = use_app();
    let snapshot = use_latest_snapshot();
    let canvas_ref = use_node_ref();
    let size = use_element_size(&canvas_ref);
    let style = get_screen_style(&app.state);
    let chart = build_space_time_chart(&app.state, &snapshot, style);
    let dependencies = (
        use_context_restore_count(&canvas_ref),
        snapshot.diagram.clone(),
        chart.map(|chart| chart.find_cursor_column()),
        get_steps_per_unit(&app.state),
        size,
        style,
    );
    use_effect_with(dependencies, {
        let state = app.state.clone();
        let snapshot = snapshot.clone();
        let canvas_ref = canvas_ref.clone();
        move |_| {
            let Some((canvas, size)) = canvas_ref.cast::<HtmlCanvasElement>().zip(size) else { return };
            match build_space_time_chart(&state, &snapshot, style) {
                Some(chart) => draw_space_time_chart(&chart, &canvas, size),
                None => canvas.set_width(0),
            }
        }
    });
    let onclick = snapshot.diagram.as_ref().zip(size).map(|(diagram, [width, _])| {
        let window = diagram.window;
        app.bind_action(move |event: MouseEvent| {
            let step = SpaceTimeChart::get_step_at(window, event.offset_x().into(), width.into());
            Action::Seek(Some(SeekTarget::Step(step)))
        })
    });
    let label = chart.map_or("The diagram is being computed".to_owned(), |chart| chart.describe());
    let complete_steps = chart.filter(|chart| chart.diagram.is_complete()).map(|chart| {
        let window = chart.diagram.window;
        format!("{} {}", window.start, window.length())
    });
    html! {
        <canvas ref={canvas_ref} role="img" aria-label={label} data-testid="space-time" data-value={complete_steps} {onclick} />
    }
}
