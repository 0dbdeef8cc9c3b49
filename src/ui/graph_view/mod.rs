//! The graph view: the population on its canvases, with its toolbars, overlay, caption and space-time diagram.

mod blocking_error;
mod canvas;
mod edge_list;
mod legend;
mod overlay;
mod space_time;
mod status;
mod toolbars;

pub use blocking_error::render_blocking_error;
pub use legend::render_legend_items;
pub use space_time::{build_space_time_chart, draw_space_time_chart};
pub use toolbars::ZOOM_FACTOR;

use yew::prelude::*;

use super::estimate::ForcedScheduleLabel;
use super::widgets::{Icon, IconButton, render_notation};
use super::{AppContext, use_app};
use crate::app_state::{Action, Panel};
use crate::graph::Graph;

/// The graph view.
#[component]
pub fn GraphView() -> Html {
    let app = use_app();
    html! {
        <main class="figure">
            <div class="scene">
                <div class="viewport">
                    <canvas::GraphCanvas />
                    <toolbars::Toolbars />
                    <overlay::Overlay />
                </div>
                if app.state.open_panels.contains(&Panel::EdgeList) { <edge_list::EdgeListEditor /> }
            </div>
            {render_clique_note(app.state.drawing().graph())}
            <ForcedScheduleLabel />
            if app.state.tab.shows_run() { {render_example_description(&app)} }
            <div class="caption"><status::StatusLine /><legend::Legend /></div>
            if let Some(options) = app.state.get_space_time_options() { <space_time::SpaceTimePanel {options} /> }
        </main>
    }
}

/// Says which agents can interact, if the edges of `graph` are not drawn.
fn render_clique_note(graph: &Graph) -> Html {
    let note = if graph.is_directed() {
        "Every agent can initiate with every later one. The arcs are not drawn."
    } else {
        "Every pair of agents can interact. The edges are not drawn."
    };
    html! {
        if graph.is_implicit_clique() { <p class="hint clique-note" data-testid="clique-note">{note}</p> }
    }
}

/// Renders the description of the example that is open, if there is one.
pub fn render_example_description(app: &AppContext) -> Html {
    html! {
        if let Some(example) = app.state.find_described_example() {
            <div class="example-description">
                <p><b>{example.title}{". "}</b>{render_notation(example.description)}</p>
                <IconButton icon={Icon::Close} label="Hide this text" onclick={app.bind_action(|_| Action::DismissExample)} />
            </div>
        }
    }
}
