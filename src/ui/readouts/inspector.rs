//! The inspector, which shows and edits the variables, the identifier and the name of the selected agent.

use yew::prelude::*;

use crate::app_state::Action;
use crate::editor::Command;
use crate::graph::Agent;
use crate::number_format::{format_count, format_signed, parse_count};
use crate::protocol::{AgentStyle, Fill, Variable, VariableKind};
use crate::service::simulation::SimulationStatus;
use crate::simulation::EventKind;
use crate::ui::faults::inject_events;
use crate::ui::widgets::{Field, Icon, IconButton, Select, render_error};
use crate::ui::{AppContext, use_app, use_latest_snapshot};

/// Properties of [`AgentInspector`].
#[derive(PartialEq, Properties)]
pub struct AgentInspectorProps {
    /// The agent's index, which must be less than the graph's node count.
    pub agent: Agent,
}

/// The inspector. Editing a variable injects a fault, and editing the identifier restarts the run.
#[component]
pub fn AgentInspector(&AgentInspectorProps { agent }: &AgentInspectorProps) -> Html {
    let app = use_app();
    let snapshot = use_latest_snapshot();
    let invalid_id_text = use_state_eq(|| None::<String>);
    let population = &app.state.drawing().population;
    let degree = use_memo((population.clone(), agent), |(population, agent)| {
        population.graph.count_incident_edges(*agent)
    });
    let role = snapshot
        .styles
        .get(agent as usize)
        .and_then(|style| describe_role(style, app.state.program().has_leader()));
    let variable_rows = snapshot.status.iter().flat_map(|status| render_variables(&app, agent, status));
    let id_text = invalid_id_text.as_ref().cloned().unwrap_or(population.get_id(agent).to_string());
    let set_id = {
        let controller = app.graph_view.clone();
        let invalid_id_text = invalid_id_text.setter();
        move |text: String| match parse_integer(&text).and_then(|id| i64::try_from(id).ok()) {
            Some(id) => {
                controller.run_command(Command::SetId(agent, id));
                invalid_id_text.set(None);
            }
            None => invalid_id_text.set(Some(text)),
        }
    };
    let set_label = {
        let controller = app.graph_view.clone();
        move |label| controller.run_command(Command::SetLabel(agent, label))
    };
    let label = population.get_distinct_label(agent).unwrap_or_default().to_owned();
    let id_error = invalid_id_text
        .as_ref()
        .map(|text| render_error(format!("`{text}` is not a whole number between −10^18 and 10^18")));
    html! {
        <section class="inspector" data-testid="agent" data-value={agent.to_string()}>
            <div class="heading">
                <h2>{format!("Agent {}", population.format_id_and_label(agent))}</h2>
                <span class="key">{role}</span>
                <IconButton icon={Icon::Close} label="Back to the pseudocode" shortcut="Esc"
                    onclick={app.bind_command(Command::Escape)} />
            </div>
            <dl>
                <>{for variable_rows}</>
                <dt><label for="identifier">{"identifier"}</label></dt>
                <dd>
                    <Field id="identifier" needs_enter=true value={id_text} is_invalid={invalid_id_text.is_some()}
                        oncommit={set_id} />
                </dd>
                <dt><label for="agent-name">{"name"}</label></dt>
                <dd><Field id="agent-name" needs_enter=true value={label} placeholder="none" oncommit={set_label} /></dd>
            </dl>
            if let Some(id_error) = id_error { {id_error} }
            <p class="hint">
                {format!("Number {agent} in the graph, with {}. ", format_count(*degree as u128, "edge"))}
                {"A new value for a variable is a fault at this step. A new identifier restarts the run, and swaps with any agent that has it."}
            </p>
        </section>
    }
}

fn describe_role(style: &AgentStyle, has_leader: bool) -> Option<&'static str> {
    match style.fill {
        Fill::Crashed => Some("crashed"),
        _ if style.is_leader => Some("a leader"),
        _ => has_leader.then_some("a follower"),
    }
}

/// Parses a count in the syntax of [`parse_count`], with an optional minus sign.
fn parse_integer(text: &str) -> Option<i128> {
    let parse_magnitude = |digits| parse_count(digits).ok().map(|count| count as i128);
    match text.trim().strip_prefix(['-', '−']) {
        Some(digits) => Some(-parse_magnitude(digits)?),
        None => parse_magnitude(text),
    }
}

/// Renders each variable of `agent`, or none while `status` still has another agent's values.
fn render_variables(app: &AppContext, agent: Agent, status: &SimulationStatus) -> Vec<Html> {
    match &status.selected_agent {
        Some((inspected_agent, values)) if *inspected_agent == agent => {
            let variables = status.variables.iter().zip(values);
            variables.map(|(variable, &value)| render_variable(app, agent, variable, value)).collect()
        }
        _ => Vec::new(),
    }
}

/// Renders `variable` with a checkbox, a drop-down list or a text field, according to its kind.
fn render_variable(app: &AppContext, agent: Agent, variable: &Variable, value: i128) -> Html {
    let Variable { name, kind, value_names } = variable;
    let id = format!("variable-{name}");
    let set_value = {
        let app = app.clone();
        let name = name.clone();
        Callback::from(move |text: String| match parse_integer(&text) {
            Some(value) => inject_events(&app, [EventKind::Set(agent, [(name.clone(), value)].into())]),
            None => app.dispatch.emit(Action::show_error(format!("`{text}` is not a whole number."))),
        })
    };
    let options: Vec<(AttrValue, String)> = value_names
        .iter()
        .enumerate()
        .map(|(index, name)| (index.to_string().into(), name.clone()))
        .collect();
    html! {
        <>
            <dt><label for={id.clone()}>{name}</label></dt>
            <dd data-variable={name.clone()} data-value={value.to_string()}>
                if *kind == VariableKind::Flag {
                    <input type="checkbox" {id} checked={value != 0}
                        onchange={set_value.reform(move |_| (1 - value).to_string())} />
                } else if !options.is_empty() {
                    <Select {id} {options} value={value.to_string()} onchange={set_value} />
                } else {
                    <Field {id} value={value.to_string()} needs_enter=true oncommit={set_value} />
                }
                if matches!(kind, VariableKind::Range(..)) && value_names.is_empty() {
                    <span class="value-range">{describe_range(kind)}</span>
                }
            </dd>
        </>
    }
}

fn describe_range(kind: &VariableKind) -> String {
    match kind.range().into_inner() {
        (0, max) => format!("of {}", format_signed(max)),
        (min, max) => format!("{} to {}", format_signed(min), format_signed(max)),
    }
}
