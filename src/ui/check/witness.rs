//! A counterexample or a worst start, as a figure with its table of states and its caption.

use yew::prelude::*;

use crate::app_state::Action;
use crate::platform::Download;
use crate::render::DARK;
use crate::service::check::{StateRow, WatchTarget, Witness, WitnessDrawing};
use crate::ui::AppContext;
use crate::ui::graph_view::render_legend_items;
use crate::ui::widgets::render_plot;

/// Renders `witness`, which is of the page's protocol.
pub(super) fn render_witness(app: &AppContext, witness: &Witness) -> Html {
    const WATCH_TEXT: &str = "Open in Watch";
    let watch_control = match &witness.target {
        WatchTarget::Fragment(fragment) => {
            html! { <a href={format!("#{fragment}")} data-testid="witness">{WATCH_TEXT}</a> }
        }
        WatchTarget::Start(start) => {
            let start = start.clone();
            let onclick = app.bind_action(move |_| Action::WatchStart(start.clone()));
            html! { <button type="button" class="link" data-testid="witness" {onclick}>{WATCH_TEXT}</button> }
        }
    };
    let headings = witness.variables.iter().map(|variable| html! { <th scope="col">{&variable.name}</th> });
    let rows = witness.rows.iter().map(|row| render_row(row, witness.variables.len()));
    html! {
        <div class="witness">
            if let Some(drawing) = &witness.drawing { {render_drawing(app, witness, drawing)} }
            <div class="witness-text">
                <h3>{&witness.title}</h3>
                if !witness.sentences.is_empty() { <p class="explanation">{witness.sentences.join(" ")}</p> }
                <div class="state-table" role="region" aria-label="States" tabindex="0">
                    <table>
                        <thead><tr><th scope="col">{"Agents"}</th>{for headings}</tr></thead>
                        <tbody>{for rows}</tbody>
                    </table>
                </div>
                <p class="row wrap">
                    {watch_control}
                    if let Some(drawing) = &witness.drawing { {render_save_button(drawing)} }
                </p>
            </div>
        </div>
    }
}

fn render_drawing(app: &AppContext, witness: &Witness, drawing: &WitnessDrawing) -> Html {
    let palette = app.state.palette;
    let svg = if palette == &DARK { &drawing.dark_svg } else { &drawing.light_svg };
    let protocol = &app.state.settings().protocol;
    let entries = protocol.build_legend(protocol.find_colour_variable(None), &witness.variables);
    html! {
        <figure>
            {render_plot("witness-drawing", &format!("{}, drawn on its graph", witness.title), svg)}
            <ul class="legend" aria-label="Legend">
                {render_legend_items(&entries, palette)}
                if witness.rows.iter().any(|row| row.is_blocking) {
                    <li class="blocking-key">{"keeps it from converging"}</li>
                }
            </ul>
        </figure>
    }
}

fn render_row(row: &StateRow, variable_count: usize) -> Html {
    html! {
        <tr class={classes!(row.is_blocking.then_some("is-blocking"))}>
            <th scope="row">{&row.agents}</th>
            if row.values.is_empty() { <td colspan={variable_count.to_string()}>{"other states"}</td> }
            {for row.values.iter().map(|value| html! { <td>{value}</td> })}
        </tr>
    }
}

fn render_save_button(drawing: &WitnessDrawing) -> Html {
    let svg = drawing.light_svg.clone();
    let onclick = move |_| Download::from_text(&svg).save("configuration.svg", "image/svg+xml");
    html! { <button type="button" class="link" {onclick}>{"Save the drawing as SVG"}</button> }
}
