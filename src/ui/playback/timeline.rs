//! The timeline: a slider over the steps so far, and under it a band for each watched predicate.

use web_sys::Element;
use yew::prelude::*;

use crate::app_state::Action;
use crate::chart::{BandSegment, BandState, TimelineScale, trace_band};
use crate::language::ast::Predicate;
use crate::number_format::format_compact;
use crate::platform::browser;
use crate::simulation::SeekTarget;
use crate::ui::snapshot_store::LatestSnapshot;
use crate::ui::{AppContext, use_app, use_latest_snapshot};

/// The maximum value of the slider, and the width of a band's view box.
const RESOLUTION: f64 = 1000.0;
/// The least width of a segment in which a predicate changes, so that no change is too short to see.
const MIN_CHANGE_WIDTH: f64 = 2.5;
/// Each state in drawing order, with its CSS class and its text in the key.
const BAND_STYLES: [BandStyle; 4] = [
    BandStyle { state: BandState::Holds, class: "holds", label: "holds" },
    BandStyle { state: BandState::Fails, class: "fails", label: "does not" },
    BandStyle { state: BandState::Mixed, class: "mixed", label: "both" },
    BandStyle { state: BandState::Undecided, class: "undecided", label: "skipped, not decided" },
];

struct BandStyle {
    state: BandState,
    class: &'static str,
    label: &'static str,
}

/// The timeline from step 0 to the furthest step so far, on the charts' linear or logarithmic scale.
#[component]
pub fn Timeline() -> Html {
    let app = use_app();
    let snapshot = use_latest_snapshot();
    let status = snapshot.status.as_deref();
    let scale = TimelineScale {
        last_step: status.map_or(0, |status| status.furthest_step),
        is_logarithmic: status.is_some_and(|status| status.is_logarithmic),
    };
    let predicates = &app.state.program().predicates;
    let indices = app.state.list_watched_predicates();
    let bands = indices.iter().map(|&index| render_band(&app, &snapshot, scale, index, &predicates[index]));
    let key_items = BAND_STYLES.iter().map(|style| html! { <li class={style.class}>{style.label}</li> });
    html! {
        <div class={classes!("timeline-group", (!indices.is_empty()).then_some("has-bands"))}>
            {render_slider(&app, scale, status.map_or(0, |status| status.get_target_step()))}
            if !indices.is_empty() {
                <ul class="band-key key" aria-label="Key of the bands">{for key_items}</ul>
                <ul class="bands" aria-label="Predicates">{for bands}</ul>
            }
        </div>
    }
}

fn seek_to_fraction(scale: TimelineScale, fraction: f64) -> Action {
    Action::Seek(Some(SeekTarget::Step(scale.to_step(fraction))))
}

fn render_slider(app: &AppContext, scale: TimelineScale, step: u128) -> Html {
    // A short run has one position for each step, so that every arrow key press changes the step.
    let max_position =
        if scale.is_logarithmic { RESOLUTION } else { (scale.last_step as f64).clamp(1.0, RESOLUTION) };
    let position = (max_position * scale.to_fraction(step as f64)).round();
    let oninput = app.bind_action(move |event: InputEvent| {
        seek_to_fraction(scale, browser::get_target_value(&event).parse().unwrap_or(0.0) / max_position)
    });
    html! {
        <input type="range" class="timeline" aria-label="Timeline"
            min="0" max={max_position.to_string()} value={position.to_string()}
            aria-valuetext={format!("step {}", format_compact(step))} disabled={scale.last_step == 0} {oninput} />
    }
}

/// Renders the row of the `predicate` with `index`: whether it holds now, its name, its band and its description.
fn render_band(
    app: &AppContext,
    snapshot: &LatestSnapshot,
    scale: TimelineScale,
    index: usize,
    predicate: &Predicate,
) -> Html {
    let status = snapshot.status.as_deref();
    let holds = status.and_then(|status| status.test_predicate(index));
    let (symbol, label) = match holds {
        Some(true) => ("✓", "holds now"),
        Some(false) => ("✗", "does not hold now"),
        None => ("–", "not evaluated yet"),
    };
    let segments = trace_band(&snapshot.history.buckets, index, scale.is_logarithmic);
    let paths = BAND_STYLES.iter().map(|style| {
        html! { <path class={style.class} d={format_segments(&segments, style.state)} /> }
    });
    let cursor = status.filter(|status| status.step < status.furthest_step).map(|status| {
        html! { <path class="cursor" d={format!("M{:.1} 0v1", RESOLUTION * scale.to_fraction(status.step as f64))} /> }
    });
    let onclick = app.bind_action(move |event: MouseEvent| {
        let width = event.target_unchecked_into::<Element>().client_width();
        seek_to_fraction(scale, f64::from(event.offset_x()) / f64::from(width))
    });
    let description = predicate.description.as_ref().unwrap_or(&predicate.text);
    html! {
        <li data-testid="predicate" data-name={predicate.name.clone()} data-value={holds.map(|holds| holds.to_string())}>
            <span class="band-name" title={format!("{} {label}", predicate.name)}>
                <span class="truth" role="img" aria-label={label}>{symbol}</span>
                <code>{&predicate.name}</code>
            </span>
            <span class={classes!("band", (!segments.is_empty()).then_some("undecided"))} {onclick}>
                <svg viewBox={format!("0 0 {RESOLUTION} 1")} preserveAspectRatio="none" aria-hidden="true">
                    <>{for paths}</>
                    {cursor}
                </svg>
            </span>
            <span class="hint" title={predicate.text.clone()}>{description}</span>
        </li>
    }
}

/// Returns the path data of a rectangle for each of `segments` that has `state`.
fn format_segments(segments: &[BandSegment], state: BandState) -> String {
    let min_width = if state == BandState::Mixed { MIN_CHANGE_WIDTH } else { 0.0 };
    let format_rectangle = |segment: &BandSegment| {
        let left = (RESOLUTION * segment.start).min(RESOLUTION - min_width);
        format!("M{left:.1} 0H{:.1}v1H{left:.1}z", (RESOLUTION * segment.end).max(left + min_width))
    };
    segments.iter().filter(|segment| segment.state == state).map(format_rectangle).collect()
}
