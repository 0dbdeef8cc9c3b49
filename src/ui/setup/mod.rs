//! The panel in which a scenario is configured: protocol, graph, parameters, start and seed.

mod assumptions;
mod graph;
mod parameters;
mod protocol;
mod start;
mod stored_drawings;
mod tmax;

use yew::prelude::*;

/// The scenario panel.
#[component]
pub fn SetupPanel() -> Html {
    html! {
        <aside class="setup" aria-label="Scenario">
            <protocol::ProtocolSection />
            <graph::GraphSection />
            <parameters::ParametersSection />
            <start::StartSection />
            <assumptions::AssumptionsSection />
        </aside>
    }
}
