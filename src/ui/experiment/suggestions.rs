//! What the Experiment view is for, and links to experiments to begin with.

use yew::prelude::*;

use crate::app_state::AppState;
use crate::language::Specification;
use crate::scenario::Tab;
use crate::ui::widgets::render_questions;

/// Each is a question, and the fragment of the experiment that answers it.
const SUGGESTIONS: [(&str, &str); 4] = [
    (
        "How does convergence grow with the graph?",
        "graph=ring:8&vary=n=8..256x2&compare=graph=ring,grid,tree",
    ),
    (
        "What does a longer timer buy?",
        "graph=ring:12&start=safe&measure=holding&vary=tmax=6..18:2&compare=graph=ring,grid",
    ),
    ("What does it cost to have no identifiers?", "graph=ring:8&vary=n=4..32x2&compare=protocol=id,random"),
    (
        "Does a term forget its age?",
        "graph=ring:6&tmax=10&start=safe&measure=holding&trials=10000&axes=log-y",
    ),
];

/// The same for a protocol that is not an election.
const GENERAL_SUGGESTIONS: [(&str, &str); 2] = [
    (
        "How does consensus slow down with the population?",
        "protocol=majority&graph=complete:16&vary=n=16..1024x2",
    ),
    (
        "How much does the graph matter?",
        "protocol=majority&graph=ring:8&vary=n=8..32x2&compare=graph=ring,grid,complete",
    ),
];

/// Renders the links that suit `state`, with an introduction unless the view `has_results`.
pub(super) fn render_suggestions(state: &AppState, has_results: bool) -> Html {
    let suggestions: &[_] = if state.is_election() { &SUGGESTIONS } else { &GENERAL_SUGGESTIONS };
    let measures = match state.program().specification() {
        Specification::Election => "how long the election takes, or how long its winner holds",
        Specification::Condition => "how long it takes to converge, or how long it stays correct",
        Specification::Absent => "when a predicate first holds, or the final value of a plot",
    };
    html! {
        <section class={classes!("suggestions", (!has_results).then_some("empty-state"))}>
            if !has_results {
                <p>{format!("One run is an anecdote. An experiment repeats the scenario with many seeds, and measures {measures}.")}</p>
            }
            <h2>{if has_results { "Other questions" } else { "Press Run, or begin with a question" }}</h2>
            {render_questions(suggestions, Tab::Experiment)}
        </section>
    }
}
