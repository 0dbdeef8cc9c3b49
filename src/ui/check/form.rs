//! The form that says which starts are checked, with the buttons that run, cancel and export.

use strum::VariantArray;
use yew::prelude::*;

use super::Message;
use crate::app_state::{Action, CheckSession};
use crate::number_format::format_compact;
use crate::scenario::CheckMode;
use crate::service::check::{CheckAction, CheckPlan};
use crate::ui::AppContext;
use crate::ui::widgets::Select;

/// A count that a menu sets.
struct CountField {
    key: &'static str,
    label: &'static str,
    /// The values of the menu. A link can add another.
    choices: &'static [u64],
}

const MAX_AGENTS_FIELD: CountField =
    CountField { key: "max-agents", label: "Most agents", choices: &[2, 3, 4, 5, 6, 7] };
const FALSE_IDS_FIELD: CountField =
    CountField { key: "false-ids", label: "Small false identifiers", choices: &[0, 1, 2, 3] };
const BUDGET_FIELD: CountField = CountField {
    key: "search-budget",
    label: "Budget, in steps",
    choices: &[10u64.pow(8), 10u64.pow(9), 10u64.pow(10), 10u64.pow(11)],
};

/// Renders the form. It shows only the fields that the mode and the protocol use.
pub(super) fn render_form(app: &AppContext, session: &CheckSession, send: &Callback<Message>) -> Html {
    let setup = app.state.check;
    let modes: Vec<_> = CheckMode::VARIANTS
        .iter()
        .map(|&mode| (mode.name().into(), get_mode_title(mode).to_owned()))
        .collect();
    let is_search = setup.mode == CheckMode::Search;
    let has_identifiers = app.state.settings().protocol.definition().program.has_identifier_variable();
    html! {
        <section class="experiment-form" aria-label="What to check">
            <div class="field mode">
                <label for="check-over">{"Scope"}</label>
                <Select id="check-over" options={modes} value={setup.mode.name()}
                    onchange={app.bind_action(|name| Action::SetCheckField("check-over", name))} />
            </div>
            if setup.mode.enumerates_graphs() { {render_count(app, &MAX_AGENTS_FIELD, setup.max_node_count.into())} }
            if is_search {
                {render_count(app, &BUDGET_FIELD, setup.search_budget)}
            } else if has_identifiers && setup.mode != CheckMode::Start {
                {render_count(app, &FALSE_IDS_FIELD, setup.false_id_count.into())}
            }
            {render_run_button(session, send)}
            if !is_search && !setup.mode.enumerates_graphs() {
                <button type="button" class="link export" onclick={send.reform(|_| Message::ExportPrism)}>
                    {"Save the PRISM model"}
                </button>
            }
        </section>
    }
}

fn get_mode_title(mode: CheckMode) -> &'static str {
    match mode {
        CheckMode::All => "Every configuration",
        CheckMode::Start => "From the scenario's start",
        CheckMode::Graphs => "Every small graph",
        CheckMode::DirectedGraphs => "Every small directed graph",
        CheckMode::Search => "Search for the worst start",
    }
}

fn render_count(app: &AppContext, field: &CountField, value: u64) -> Html {
    let mut choices = field.choices.to_vec();
    if !choices.contains(&value) {
        choices.push(value);
    }
    let options: Vec<_> = choices
        .into_iter()
        .map(|choice| (choice.to_string().into(), format_compact(choice.into())))
        .collect();
    let key = field.key;
    html! {
        <div class="field count">
            <label for={key}>{field.label}</label>
            <Select id={key} {options} value={value.to_string()}
                onchange={app.bind_action(move |text| Action::SetCheckField(key, text))} />
        </div>
    }
}

/// Renders one button for Run and Cancel, so that it keeps the focus.
fn render_run_button(session: &CheckSession, send: &Callback<Message>) -> Html {
    let is_busy = session.is_busy();
    let (text, action) = match &session.plan {
        Some(CheckPlan::Refused { offer: Some(_), .. }) => {
            ("Check the reduced instance", CheckAction::RunReduced)
        }
        _ => ("Run", CheckAction::Run),
    };
    let send = send.clone();
    let onclick = move |event: MouseEvent| {
        // The second click of a double click would undo the first.
        if event.detail() < 2 {
            send.emit(if is_busy { Message::Cancel } else { Message::Start(action) });
        }
    };
    html! {
        <button type="button" class={classes!("run", (!is_busy).then_some("primary"))} {onclick}>
            {if is_busy { "Cancel" } else { text }}
        </button>
    }
}
