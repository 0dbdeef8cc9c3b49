//! What the Check view is for, and links to checks to begin with.

use yew::prelude::*;

use crate::scenario::Tab;
use crate::ui::widgets::render_questions;

/// Each is a question, and the fragment of the check that answers it.
const SUGGESTIONS: [(&str, &str); 4] = [
    ("Does the ranking protocol truly stabilize?", "protocol=ranking&graph=complete:6"),
    (
        "On which graph does it first fail?",
        "protocol=ranking&graph=complete:4&check-over=graphs&max-agents=4",
    ),
    ("How long does a leader hold, exactly?", "graph=ring:4&tmax=40&start=safe&check-over=start"),
    (
        "Which start is the slowest for 36 anonymous agents?",
        "protocol=random&graph=grid:6x6&check-over=search",
    ),
];

/// Renders the links, with an introduction unless the view `has_outcome`.
pub(super) fn render_suggestions(has_outcome: bool) -> Html {
    html! {
        <section class="suggestions">
            if !has_outcome {
                <p class="explanation">
                    {"A protocol must converge from every start, and a run tries only one. A check solves the Markov chain \
                      of all the configurations of a small population, and gives the worst times or a counterexample."}
                </p>
            }
            <h2>{"Other questions"}</h2>
            {render_questions(&SUGGESTIONS, Tab::Check)}
        </section>
    }
}
