//! The quick reference of the protocol language.

use yew::prelude::*;

/// The language's constructs, as `(example, explanation)`.
const CONSTRUCTS: [(&str, &str); 18] = [
    ("parameter top = 8 * N * Delta", "From n, N, Delta and earlier parameters. A scenario can set it"),
    ("variable timer in 0..top", "Or in {DEAD, ALIVE}, or in identifiers"),
    ("leader when timer = top", "An agent's output, if there are leaders. id is its identifier"),
    (
        "correct when distinct(timer) = 1",
        "The specification. Without it, one fixed leader, or else the safe set",
    ),
    ("safe when all(timer > 0)", "With any, count and distinct. Without it, what is correct is safe"),
    (
        "predicate high when all(timer > 1)",
        "A set of configurations, shown as a band. A ## comment describes it",
    ),
    ("plot \"mean\" = sum(timer) / n", "A chart. With count, distinct, sum, min and max"),
    ("start calm: timer <- top", "random comes by itself, and with leaders all-leaders and no-leader"),
    ("start hubs: timer <- min(degree, top)", "degree is the number of an agent's neighbours"),
    ("show timer as ring", "Or as colour, virus or shield"),
    ("interaction", "Below it, what initiator x and responder y do"),
    ("x.timer <- y.timer <- top", "← does the same"),
    ("if … then … else if … else … end", "On one line, it needs no end"),
    ("symmetric if … then … end", "Each branch is tried as written, then with x and y exchanged"),
    ("with probability 1/N: …", "Or 2/3, or 0.25"),
    ("let low = min(x.timer, y.timer)", "A name for a value"),
    ("+ - * / mod min max abs and or not", "Whole numbers; / rounds down"),
    ("id(x) min_id directed Omega?", "Omega?, or Ω?, says whether there is a leader"),
];

/// A collapsible list of the language's constructs.
#[component]
pub fn LanguageReference() -> Html {
    let entries = CONSTRUCTS.iter().map(|&(example, explanation)| {
        html! { <><dt><code>{example}</code></dt><dd>{explanation}</dd></> }
    });
    html! {
        <details class="reference">
            <summary>{"The language at a glance"}</summary>
            <dl>{for entries}</dl>
        </details>
    }
}
