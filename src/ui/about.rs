//! The "What is this?" dialog: an introduction, the citation and the keyboard shortcuts.

use web_sys::HtmlDialogElement;
use yew::prelude::*;

use super::shortcuts;
use super::widgets::{Icon, IconButton, render_notation};

/// The DOI link of Sudo et al. (2014).
pub const PAPER_URL: &str = "https://doi.org/10.1007/978-3-319-14472-6_23";

/// The introduction, in the notation of [`render_notation`].
const INTRODUCTION_PARAGRAPHS: [&str; 3] = [
    "Each disc is an agent with a few variables and no view of the whole. At every step chance picks one edge and a \
     direction along it. The two agents meet, and update their variables by a fixed rule: the protocol.",
    "The task is to end up with exactly one leader, whatever the agents' variables are at the start. Keeping that \
     leader for ever is impossible unless the agents know their exact number. Loose stabilization asks for a little \
     less: elect a leader soon, and keep it for a very long time. The agents then need only upper bounds, N on their \
     number and Δ on their degree.",
    "A leader refills the timer of each agent that it meets, and full timers spread. If a timer ever runs out, its \
     agent concludes that there is no leader, and the election starts again. The holding time grows exponentially \
     with t_max, so with the paper's value you will never see that happen. Turn t_max down, and you will.",
];

/// The button and its modal dialog, whose content is first rendered when it is opened.
#[component]
pub fn About() -> Html {
    let dialog_ref = use_node_ref();
    let was_opened = use_state_eq(|| false);
    let open_dialog = {
        let dialog_ref = dialog_ref.clone();
        let was_opened = was_opened.setter();
        move |_| {
            was_opened.set(true);
            if let Some(dialog) = dialog_ref.cast::<HtmlDialogElement>() {
                dialog.show_modal().ok();
            }
        }
    };
    let close_dialog = {
        let dialog_ref = dialog_ref.clone();
        move |_| {
            if let Some(dialog) = dialog_ref.cast::<HtmlDialogElement>() {
                dialog.close();
            }
        }
    };
    html! {
        <>
            <button type="button" class="tool" onclick={open_dialog}>
                {"What is this?"}
            </button>
            <dialog ref={dialog_ref} aria-labelledby="about" closedby="any">
                <div class="heading">
                    <h2 id="about">{"One leader, for almost ever"}</h2>
                    <IconButton icon={Icon::Close} label="Close" onclick={close_dialog} />
                </div>
                if *was_opened { {render_content()} }
            </dialog>
        </>
    }
}

fn render_content() -> Html {
    html! {
        <>
            {for INTRODUCTION_PARAGRAPHS.map(|text| html! { <p>{render_notation(text)}</p> })}
            <p class="citation">
                {"Y. Sudo, F. Ooshita, H. Kakugawa and T. Masuzawa: "}
                <a href={PAPER_URL} target="_blank" rel="noreferrer">
                    {"Loosely-Stabilizing Leader Election on Arbitrary Graphs in Population Protocols"}
                </a>
                {". OPODIS 2014, LNCS 8878."}
            </p>
            <h3>{"Your own graph"}</h3>
            <p>
                {"Draw one, or drop or paste a file anywhere on the page: an edge list, CSV, xlsx, a matrix, GraphML, GEXF, GML, DOT, \
                  Matrix Market, node-link JSON, graph6, Pajek or DIMACS. Nothing leaves your browser."}
            </p>
            <h3>{"Beyond one run"}</h3>
            <p>
                {"Experiment repeats the scenario with many seeds, and plots the times against a parameter. \
                  Check tries every start of a small population, and searches a large one for its worst. \
                  Protocol lets you change the rule, or write your own, and run it at once."}
            </p>
            <h3>{"Keys"}</h3>
            <dl class="shortcut-list">
                {for shortcuts::SHORTCUT_DESCRIPTIONS.map(|(keys, description)| html! {
                    <><dt><kbd>{keys}</kbd></dt><dd>{description}</dd></>
                })}
            </dl>
        </>
    }
}
