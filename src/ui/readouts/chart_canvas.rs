//! One chart of the run's history on a canvas. A click seeks to the step under the pointer.

use plotters::prelude::IntoDrawingArea;
use plotters_canvas::CanvasBackend;
use web_sys::HtmlCanvasElement;
use yew::prelude::*;

use crate::app_state::{Action, AppState};
use crate::chart::{ChartStyle, Quantity, RunChart};
use crate::platform::browser::{prepare_canvas, window};
use crate::simulation::SeekTarget;
use crate::ui::snapshot_store::LatestSnapshot;
use crate::ui::widgets::{use_context_restore_count, use_element_size};
use crate::ui::{use_app, use_latest_snapshot};

/// plotters rounds to whole canvas pixels, so a chart has at least this many for each CSS pixel.
const MIN_PIXEL_RATIO: f64 = 2.0;

/// The top of the timer axis before the first snapshot, and for a protocol without a timer.
const DEFAULT_TMAX: f64 = 2.0;

/// Returns the number of steps in the displayed unit of time: the agent count for parallel time, or else 1.
pub fn get_steps_per_unit(state: &AppState) -> f64 {
    if state.shows_parallel_time { state.drawing().graph().node_count().max(1).into() } else { 1.0 }
}

/// Returns the style of a chart on the screen.
pub fn get_screen_style(state: &AppState) -> ChartStyle {
    ChartStyle { palette: state.palette, pixel_ratio: window().device_pixel_ratio().max(MIN_PIXEL_RATIO) }
}

/// Returns the chart data of `snapshot` with the display options of `state`.
pub fn build_run_chart<'a>(state: &'a AppState, snapshot: &'a LatestSnapshot) -> RunChart<'a> {
    let status = snapshot.status.as_deref();
    let timer =
        status.and_then(|status| status.variables.get(state.settings().protocol.find_timer_variable()?));
    RunChart {
        buckets: &snapshot.history.buckets,
        events: &state.settings().events,
        converged_at: status.and_then(|status| status.terms.convergence_step).map(|step| step as f64),
        cursor: status.filter(|status| status.step < status.furthest_step).map(|status| status.step as f64),
        tmax: timer.map_or(DEFAULT_TMAX, |timer| (*timer.kind.range().end()).max(1) as f64),
        is_logarithmic: status.is_some_and(|status| status.is_logarithmic),
        steps_per_unit: get_steps_per_unit(state),
        is_standalone: false,
        style: get_screen_style(state),
    }
}

/// Properties of [`ChartCanvas`].
#[derive(PartialEq, Properties)]
pub struct ChartCanvasProps {
    /// What is plotted against time.
    pub quantity: Quantity,
}

/// A chart that is redrawn when the history, its size, the unit of time or the palette changes.
#[component]
pub fn ChartCanvas(ChartCanvasProps { quantity }: &ChartCanvasProps) -> Html {
    let app = use_app();
    let snapshot = use_latest_snapshot();
    let canvas_ref = use_node_ref();
    let size = use_element_size(&canvas_ref);
    let onclick = {
        let state = app.state.clone();
        let snapshot = snapshot.clone();
        let width = size.map_or(1.0, |[width, _]| width.into());
        let furthest_step = snapshot.status.as_ref().map_or(0, |status| status.furthest_step);
        app.bind_action(move |event: MouseEvent| {
            let step = build_run_chart(&state, &snapshot).get_step_at(event.offset_x().into(), width);
            Action::Seek(Some(SeekTarget::Step((step.round() as u128).min(furthest_step))))
        })
    };
    let restore_count = use_context_restore_count(&canvas_ref);
    let dependencies = (
        restore_count,
        quantity.clone(),
        snapshot.history.clone(),
        size,
        get_steps_per_unit(&app.state),
        app.state.palette,
    );
    use_effect_with(dependencies, {
        let state = app.state.clone();
        let canvas_ref = canvas_ref.clone();
        let quantity = quantity.clone();
        move |_| {
            let Some((canvas, size)) = canvas_ref.cast::<HtmlCanvasElement>().zip(size) else { return };
            let chart = build_run_chart(&state, &snapshot);
            let context = prepare_canvas(&canvas, size, chart.style.pixel_ratio as f32);
            context.clear_rect(0.0, 0.0, canvas.width().into(), canvas.height().into());
            let backend = CanvasBackend::with_canvas_object(canvas).expect("the canvas has a 2D context");
            chart
                .draw(&quantity, &backend.into_drawing_area())
                .expect("drawing on a 2D context does not fail");
        }
    });
    let (test_id, subject) = match quantity {
        Quantity::Holding if app.state.is_election() => ("holding-chart", "The age of the current term"),
        Quantity::Holding => ("holding-chart", "How long the specification has held"),
        Quantity::Leaders => ("leaders-chart", "The number of leaders"),
        Quantity::LowestTimer => ("timer-chart", "The lowest timer"),
        Quantity::Plots(chart) => ("plot-chart", chart.title.as_str()),
    };
    let label = format!("{subject}, over time");
    html! { <canvas class="plot" ref={canvas_ref} data-testid={test_id} role="img" aria-label={label} {onclick} /> }
}
