//! The charts and numbers of a run: its plots, holding time, estimate, leader count and lowest timer.

use yew::prelude::*;

use super::chart_canvas::{ChartCanvas, get_steps_per_unit};
use crate::app_state::{Action, AppState};
use crate::chart::{Quantity, format_plot_value};
use crate::language::Specification;
use crate::number_format::{format_grouped, format_rounded};
use crate::protocol::{PlotChart, PlotSeries};
use crate::service::simulation::SimulationStatus;
use crate::ui::estimate::EstimatePanel;
use crate::ui::snapshot_store::LatestSnapshot;
use crate::ui::widgets::{ReadoutValue, ToggleLabels, render_readout, render_toggle};
use crate::ui::{AppContext, use_app, use_latest_snapshot};

/// The charts and numbers, which are updated with each snapshot of the run. The first chart is the largest.
#[component]
pub fn RunStatistics() -> Html {
    let app = use_app();
    let snapshot = use_latest_snapshot();
    let quantities = app.state.list_quantities(&snapshot.plot_charts);
    if quantities.is_empty() {
        return Html::default();
    }
    let other_charts = (1..quantities.len()).map(|index| render_chart(&app, &snapshot, &quantities, index));
    html! {
        <>
            <section class="primary-chart">{render_chart(&app, &snapshot, &quantities, 0)}</section>
            if app.state.is_election() { <EstimatePanel steps_per_unit={get_steps_per_unit(&app.state)} /> }
            if quantities.len() > 1 { <section class="secondary-chart">{for other_charts}</section> }
        </>
    }
}

/// Renders the chart at `index` in `quantities`, with its heading and its numbers. The first has the controls of all.
fn render_chart(app: &AppContext, snapshot: &LatestSnapshot, quantities: &[Quantity], index: usize) -> Html {
    let quantity = &quantities[index];
    let is_primary = index == 0;
    let state = &app.state;
    let status = snapshot.status.as_deref();
    let current_value = match quantity {
        Quantity::Leaders => Some(render_leader_count(status)),
        Quantity::Plots(PlotChart { series, .. }) if series.len() == 1 => {
            Some(render_plot_value(snapshot, &series[0]))
        }
        _ => None,
    };
    // The marks are the same in every chart, so each key appears once.
    let convergence_quantity = if state.is_election() { Quantity::Leaders } else { Quantity::Holding };
    let marker_keys = html! {
        <>
            if index + 1 == quantities.len() { {render_marker_keys(state, snapshot)} }
            if *quantity == convergence_quantity { {render_convergence_key(state, status)} }
        </>
    };
    html! {
        <div class="chart">
            <div class="heading">
                <h2>{quantity.title()}{" "}{current_value}</h2>
                if is_primary { {render_axis_controls(app, status)} } else { {marker_keys.clone()} }
            </div>
            <ChartCanvas quantity={quantity.clone()} />
            if is_primary && !state.is_election() { <div class="marker-keys">{marker_keys}</div> }
            {match quantity {
                Quantity::Holding => render_term_statistics(state, status),
                Quantity::Plots(chart) if chart.series.len() > 1 => render_series_key(state, snapshot, chart),
                _ => Html::default(),
            }}
        </div>
    }
}

fn render_axis_controls(app: &AppContext, status: Option<&SimulationStatus>) -> Html {
    let state = &app.state;
    let is_logarithmic = state.is_logarithmic.or(status.map(|status| status.is_logarithmic)).unwrap_or(false);
    html! {
        <>
            {render_toggle("Unit of time", ToggleLabels { off: "steps", on: "parallel" }, state.shows_parallel_time, &app.bind_action(Action::SetParallelTime))}
            {render_toggle("Scale", ToggleLabels { off: "linear", on: "log" }, is_logarithmic, &app.bind_action(Action::SetLogarithmic))}
        </>
    }
}

/// Formats `steps` in the displayed unit of time.
fn format_time(state: &AppState, steps: f64) -> String {
    format_rounded(steps / get_steps_per_unit(state))
}

/// Renders the current term's length, and the count, mean and maximum of the finished terms. If the specification is a
/// condition, it quotes that.
fn render_term_statistics(state: &AppState, status: Option<&SimulationStatus>) -> Html {
    let terms = status.map(|status| status.terms).unwrap_or_default();
    let holding_time = status.map(|status| {
        let steps = terms.get_holding_time(status.step);
        ReadoutValue::new(steps, format_time(state, steps as f64))
    });
    let finished_count = status
        .is_some()
        .then(|| ReadoutValue::new(terms.finished_count, format_rounded(terms.finished_count as f64)));
    let to_readout_value = |steps: f64| ReadoutValue::new(steps, format_time(state, steps));
    let mean_length = terms.compute_mean_length().map(to_readout_value);
    let max_length = terms.last_finished.is_some().then(|| to_readout_value(terms.max_length as f64));
    let render_entry = |label: &'static str, test_id, value| {
        html! { <div><dt>{label}</dt><dd>{render_readout(test_id, value)}</dd></div> }
    };
    let program = state.program();
    let is_condition = program.specification() == Specification::Condition;
    html! {
        <>
            <dl class="statistics-list">
                {render_entry(if is_condition { "has held" } else { "this term" }, "holding", holding_time)}
                {render_entry(if is_condition { "times lost" } else { "terms ended" }, "terms", finished_count)}
                {render_entry("mean", "mean-term", mean_length)}
                {render_entry("longest", "longest-term", max_length)}
            </dl>
            if is_condition {
                <p class="hint specification">{"Specification: "}<code>{&program.specification_text}</code></p>
            }
        </>
    }
}

fn render_leader_count(status: Option<&SimulationStatus>) -> Html {
    let count = status.map(|status| status.leader_status.leader_count);
    render_readout("leaders", count.map(|count| ReadoutValue::new(count, format_grouped(count.into()))))
}

fn render_convergence_key(state: &AppState, status: Option<&SimulationStatus>) -> Html {
    html! {
        if let Some(step) = status.and_then(|status| status.terms.convergence_step) {
            <span class="key converged">
                {"first safe at "}
                {render_readout("converged", Some(ReadoutValue::new(step, format_time(state, step as f64))))}
            </span>
        }
    }
}

/// Renders the keys of the marks for events and for skipped steps, if the charts have those.
fn render_marker_keys(state: &AppState, snapshot: &LatestSnapshot) -> Html {
    let has_skipped_steps = snapshot.history.buckets.iter().any(|bucket| bucket.is_mostly_skipped());
    html! {
        <>
            if !state.settings().events.is_empty() { <span class="key fault">{"event"}</span> }
            if has_skipped_steps { <span class="key skipped">{"skipped"}</span> }
        </>
    }
}

/// Renders the value of `series` at the current step.
fn render_plot_value(snapshot: &LatestSnapshot, series: &PlotSeries) -> Html {
    let value = snapshot.history.plot_values.get(series.plot_index).filter(|value| value.is_finite());
    let readout =
        render_readout("plot", value.map(|&value| ReadoutValue::new(value, format_plot_value(value))));
    html! { <span data-name={series.label.clone()}>{readout}</span> }
}

/// Renders the colour, the label and the current value of each series of `chart`.
fn render_series_key(state: &AppState, snapshot: &LatestSnapshot, chart: &PlotChart) -> Html {
    let items = chart.series.iter().map(|series| {
        let colour = state.palette.get_series_colour(series.fill).to_string();
        html! {
            <li>
                <svg viewBox="0 0 1 1" aria-hidden="true"><path d="M0 0h1v1H0z" fill={colour} /></svg>
                <span class="series-label">{&series.label}</span>
                {render_plot_value(snapshot, series)}
            </li>
        }
    });
    html! { <ul class="series-key" aria-label={format!("Key of {}", chart.title)}>{for items}</ul> }
}
