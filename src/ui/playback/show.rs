//! The Show menu, which opens the space-time diagram and the bands of the predicates.

use yew::prelude::*;

use crate::app_state::Action;
use crate::platform::browser::is_checked;
use crate::ui::use_app;

/// The content of the Show menu.
#[component]
pub fn ShowMenuItems() -> Html {
    let app = use_app();
    let protocol = &app.state.settings().protocol;
    let program = app.state.program();
    let default_name = program.variables[protocol.find_diagram_variable(None)].name.clone();
    let toggle_diagram = app.bind_action(move |event| {
        Action::SetDiagramVariable(is_checked(&event).then(|| default_name.clone()))
    });
    let watched_mask = app.state.get_watched_mask();
    let render_predicates = |name: Html, description: &str, mask: u32| {
        let onchange = app.bind_action(move |event| {
            Action::WatchPredicates(if is_checked(&event) {
                watched_mask | mask
            } else {
                watched_mask & !mask
            })
        });
        render_option(name, description, watched_mask & mask == mask, onchange)
    };
    let predicate_options = program.predicates.iter().enumerate().map(|(index, predicate)| {
        let description = predicate.description.as_ref().unwrap_or(&predicate.text);
        render_predicates(html! { <code>{&predicate.name}</code> }, description, 1 << index)
    });
    let full_mask = (1 << program.predicates.len()) - 1;
    let has_diagram = app.state.observables.diagram_variable.is_some();
    html! {
        <>
            {render_option("Space-time diagram".into(), "One variable, by agent and step", has_diagram, toggle_diagram)}
            if !program.predicates.is_empty() {
                {render_predicates("Predicates".into(), "Bands that show when each holds", full_mask)}
            }
            if program.predicates.len() > 1 { <div class="suboptions">{for predicate_options}</div> }
        </>
    }
}

fn render_option(name: Html, description: &str, checked: bool, onchange: Callback<Event>) -> Html {
    html! {
        <label class="option">
            <input type="checkbox" {checked} {onchange} />
            <span>{name}{" "}<span class="hint">{description}</span></span>
        </label>
    }
}
