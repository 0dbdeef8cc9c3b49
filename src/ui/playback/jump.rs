//! The Jump menu, which seeks to a milestone or to a step by its number.

use yew::prelude::*;

use crate::app_state::Action;
use crate::language::Program;
use crate::number_format::parse_count;
use crate::simulation::{Milestone, SeekTarget};
use crate::ui::widgets::{Field, render_error};
use crate::ui::{AppContext, use_app};

/// Returns the noun phrase by which the page refers to `milestone` of `program`.
pub fn format_milestone(milestone: Milestone, program: &Program) -> String {
    match milestone {
        Milestone::Safe | Milestone::Convergence => "convergence".to_owned(),
        Milestone::SafeTermEnded | Milestone::TermEnded | Milestone::StatusChanged => "loss".to_owned(),
        Milestone::Timeout => "timeout".to_owned(),
        Milestone::VirusReleased => "virus".to_owned(),
        Milestone::PredicateHolds(index) | Milestone::PredicateChanged(index) => {
            format!("change of {}", program.predicates[usize::from(index)].name)
        }
    }
}

/// The content of the Jump menu. Its class `stays` keeps the menu open after a click.
#[component]
pub fn JumpMenuItems() -> Html {
    let app = use_app();
    let parse_error = use_state_eq(|| None);
    let mut milestones = Milestone::list_seekable(&app.state.settings().protocol);
    let watched_predicates = app.state.list_watched_predicates();
    milestones.extend(watched_predicates.into_iter().map(|index| Milestone::PredicateChanged(index as u8)));
    let oncommit = {
        let dispatch = app.dispatch.clone();
        let parse_error = parse_error.setter();
        move |text: String| {
            let parsed = parse_count(&text);
            if let Ok(step) = parsed {
                dispatch.emit(Action::Seek(Some(SeekTarget::Step(step))));
            }
            parse_error.set(parsed.err());
        }
    };
    html! {
        <div class="stays">
            {for milestones.iter().map(|&milestone| render_milestone_row(&app, milestone))}
            <div class="row">
                <label for="go-to">{"Go to step"}</label>
                <Field id="go-to" value="" placeholder="1e6" needs_enter=true {oncommit} />
            </div>
            if let Some(error) = &*parse_error { {render_error(error)} }
        </div>
    }
}

fn render_milestone_row(app: &AppContext, milestone: Milestone) -> Html {
    let noun = format_milestone(milestone, app.state.program());
    let render_button = |label: &'static str, target: SeekTarget| {
        let onclick = app.bind_action(move |_| Action::Seek(Some(target)));
        html! { <button type="button" aria-label={format!("{label} {noun}")} {onclick}>{label}</button> }
    };
    html! {
        <div class="row">
            <span class="capitalized">{&noun}</span>
            {render_button("Last", SeekTarget::Previous(milestone))}
            {render_button("Next", SeekTarget::Next(milestone))}
        </div>
    }
}
