//! The reason why the scenario cannot run. It takes the place of the status line, so it covers no agent.

use yew::prelude::*;

use crate::app_state::{format_sentence, has_field};
use crate::editor::{Command, Tool};
use crate::graph::GraphError;
use crate::ui::AppContext;
use crate::ui::widgets::render_error;

/// Renders the error that prevents a run: that of the graph, or else that of the settings.
pub fn render_blocking_error(app: &AppContext) -> Html {
    let state = &app.state;
    let content = match (state.drawing().find_run_error(), &state.run_error) {
        _ if !state.is_ready => return Html::default(),
        (None, None) => return Html::default(),
        // An empty canvas has instructions of its own.
        (Some(GraphError::TooFewAgents(0)), _) => return html! { <p>{"Nothing is running."}</p> },
        (Some(graph_error), _) => html! {
            <>
                {render_error(format_sentence(&graph_error.to_string()))}
                if matches!(graph_error, GraphError::Disconnected(_)) && state.tool != Tool::Draw && !state.is_embedded {
                    <button type="button" onclick={app.bind_command(Command::KeepLargestComponent)}>
                        {"Keep the largest component"}
                    </button>
                }
            </>
        },
        (None, Some(setting_error)) => {
            let message = format!("Nothing runs: {setting_error}.");
            let has_alert_at_field = has_field(setting_error, state.settings()) && !state.is_embedded;
            html! { if has_alert_at_field { <p class="error">{message}</p> } else { {render_error(message)} } }
        }
    };
    html! { <div class="blocking">{content}</div> }
}
