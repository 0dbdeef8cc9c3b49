//! The legend of the agents' symbols.

use yew::prelude::*;
use yew::virtual_dom::VTag;

use crate::app_state::Action;
use crate::protocol::{Fill, LegendSymbol, Listing, ProtocolKind};
use crate::render::{DisplayList, Palette, draw_legend_symbol};
use crate::simulation::EventKind;
use crate::ui::widgets::Select;
use crate::ui::{AppContext, use_app, use_latest_snapshot};

/// The legend and, for a protocol that is compiled from source, the choice of the colouring variable.
#[component]
pub fn Legend() -> Html {
    let app = use_app();
    let status = use_latest_snapshot().status;
    let variables = status.as_ref().map_or(&[][..], |status| &status.variables);
    let settings = app.state.settings();
    let colour_variable = app.state.get_snapshot_options().colour_variable;
    let mut entries = settings.protocol.build_legend(colour_variable, variables);
    if settings.events.iter().any(|event| matches!(event.kind, EventKind::Crash(_))) {
        entries.push((LegendSymbol::Fill(Fill::Crashed), "crashed".to_owned()));
    }
    // Memoized, because this component renders for every snapshot.
    let items =
        use_memo((entries, app.state.palette), |(entries, palette)| render_legend_items(entries, palette));
    html! {
        <ul class="legend" aria-label="Legend">
            {Html::clone(&items)}
            if settings.protocol.description().listing != Listing::Featured {
                {render_colour_select(&app, colour_variable)}
            }
        </ul>
    }
}

/// Renders a list item for each of `entries`, which are symbols with their labels.
pub fn render_legend_items(entries: &[(LegendSymbol, String)], palette: &'static Palette) -> Html {
    let items = entries.iter().map(|(symbol, description)| {
        html! { <li>{render_symbol(&draw_legend_symbol(*symbol, palette))}{description}</li> }
    });
    items.collect()
}

/// Returns an option of a [`Select`] for each variable of `protocol`.
pub(super) fn list_variable_options(protocol: &ProtocolKind) -> Vec<(AttrValue, String)> {
    let variables = &protocol.definition().program.variables;
    variables.iter().map(|variable| (variable.name.clone().into(), variable.name.clone())).collect()
}

/// Renders the list of the protocol's variables, in which the one at `selected_index` colours the agents.
fn render_colour_select(app: &AppContext, selected_index: Option<usize>) -> Html {
    let protocol = &app.state.settings().protocol;
    let variables = &protocol.definition().program.variables;
    let mut options = Vec::new();
    if protocol.find_colour_variable(None).is_none() {
        options.push((AttrValue::default(), "no variable".to_owned()));
    }
    options.extend(list_variable_options(protocol));
    let selected_variable = selected_index.and_then(|index| variables.get(index));
    let value = selected_variable.map(|variable| variable.name.clone()).unwrap_or_default();
    html! {
        <li class="colouring">
            <label for="colour">{"Colour by"}</label>
            <Select id="colour" {options} {value} onchange={app.bind_action(Action::SetColour)} />
        </li>
    }
}

/// Renders the paths of `shapes`, which are centred on the origin, as an inline SVG.
fn render_symbol(shapes: &DisplayList) -> Html {
    let paths = shapes.paths.iter().map(|(paint, path_data)| {
        let mut path = VTag::new("path");
        for (name, value) in paint.to_svg_attributes() {
            path.add_attribute(name, value);
        }
        path.add_attribute("d", path_data.clone());
        Html::from(path)
    });
    html! { <svg viewBox="-14 -14 28 28" aria-hidden="true">{for paths}</svg> }
}
