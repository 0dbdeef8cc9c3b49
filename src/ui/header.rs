//! The page header: title, view tabs, citation, and the Examples, Save and Share controls.

use yew::prelude::*;

use super::about::{About, PAPER_URL};
use super::save::SaveMenuItems;
use super::share::{ShareFormat, copy_to_clipboard};
use super::widgets::{Icon, IconButton, Menu};
use super::{AppContext, use_app};
use crate::app_state::Action;
use crate::scenario::{EXAMPLES, Example, Tab};

/// The page header.
#[component]
pub fn Header() -> Html {
    let app = use_app();
    let copy_link = {
        let app = app.clone();
        move |_| copy_to_clipboard(&app, ShareFormat::Link)
    };
    html! {
        <header>
            <h1>{"Tenure"}</h1>
            <nav aria-label="Views">{for Tab::ALL.map(|tab| render_tab_button(&app, tab))}</nav>
            <p>
                if app.state.is_election() {
                    {"Loosely-stabilizing leader election, after "}
                    <a href={PAPER_URL} target="_blank" rel="noreferrer">{"Sudo et al. (2014)"}</a>
                } else {
                    {"A laboratory for population protocols"}
                }
            </p>
            <About />
            <Menu label="Examples"><ExampleLinks /></Menu>
            <Menu label="Save"><SaveMenuItems /></Menu>
            <IconButton icon={Icon::Link} label="Share" shows_label=true onclick={copy_link} />
        </header>
    }
}

fn render_tab_button(app: &AppContext, tab: Tab) -> Html {
    let label = match tab {
        Tab::Watch => "Watch",
        Tab::Experiment => "Experiment",
        Tab::Check => "Check",
        Tab::Protocol => "Protocol",
    };
    let aria_current = (app.state.tab == tab).then_some("page");
    let onclick = app.bind_action(move |_| Action::ShowTab(tab));
    html! { <button type="button" aria-current={aria_current} {onclick}>{label}</button> }
}

/// One link for each built-in example, under the heading of its protocol's group.
#[component]
fn ExampleLinks() -> Html {
    let sections = EXAMPLES.chunk_by(|example, next| example.find_group() == next.find_group());
    let render_link = |example: &Example| {
        html! { <a class="choice" href={format!("#{}", example.to_fragment())}>{example.title}</a> }
    };
    let render_section = |examples: &[Example]| {
        html! {
            <div>
                <p class="hint">{examples[0].find_group().title()}</p>
                {for examples.iter().map(render_link)}
            </div>
        }
    };
    html! { <div class="example-groups">{for sections.map(render_section)}</div> }
}
