//! The fields for the bounds N and Δ, and for the parameters that are derived from them unless overridden.

use yew::prelude::*;

use super::tmax::{TmaxSuggestion, render_tmax_slider};
use crate::language::lexer::tokenize;
use crate::number_format::{format_count, format_grouped};
use crate::protocol::{EstimateCoverage, GraphMetrics, Parameter, ParameterKey, Parameters, ProtocolKind};
use crate::scenario::Tab;
use crate::ui::estimate::reveal_estimate_panel;
use crate::ui::widgets::{SettingField, render_notation, render_parameter_symbol, render_setting_error};
use crate::ui::{AppContext, use_app};

/// The parameters that every protocol accepts. Each has a field only where it is used or set.
const GRAPH_BOUND_KEYS: [ParameterKey; 2] = [ParameterKey::N, ParameterKey::Delta];
/// The parameters that are collapsed by default in a protocol that releases viruses.
const VIRUS_KEYS: [ParameterKey; 3] = [ParameterKey::Tvirus, ParameterKey::Tshld, ParameterKey::InverseP];

/// The Parameters section of the scenario panel.
#[component]
pub fn ParametersSection() -> Html {
    let app = use_app();
    let protocol = &app.state.settings().protocol;
    // It is `None` while the settings are invalid.
    let parameters = app.state.resolve_parameters();
    let parameters = parameters.as_ref();
    let timer_parameter = protocol.features().timer_parameter();
    let declared_names = protocol.definition().program.parameters.iter().map(|formula| formula.name.as_str());
    let (virus_names, other_names): (Vec<&str>, Vec<&str>) =
        declared_names.partition(|&name| is_virus_parameter(protocol, name));
    let mentioned_bounds =
        use_memo(protocol.definition().clone(), |definition| list_mentioned_bounds(&definition.source));
    let is_shown = |key: ParameterKey| mentioned_bounds.contains(&key) || is_set(&app, key.name());
    if app.state.program().parameters.is_empty() && !GRAPH_BOUND_KEYS.into_iter().any(is_shown) {
        return Html::default();
    }
    html! {
        <section class="parameters">
            <h2>{"Parameters"}</h2>
            if is_shown(ParameterKey::N) { {render_parameter(&app, ParameterKey::N.name(), parameters)} }
            if is_shown(ParameterKey::Delta) {
                {render_parameter(&app, ParameterKey::Delta.name(), parameters)}
                <p class="hint">{describe_max_degree(&app.state.get_graph_metrics())}</p>
            }
            for name in other_names {
                {render_parameter(&app, name, parameters)}
                if timer_parameter == Some(name) { {render_timer_controls(&app, name, parameters)} }
            }
            if !virus_names.is_empty() { {render_virus_parameters(&app, &virus_names, parameters)} }
        </section>
    }
}

/// Returns those of N and Δ that `source` refers to outside its comments and strings.
fn list_mentioned_bounds(source: &str) -> Vec<ParameterKey> {
    let tokens = tokenize(source);
    GRAPH_BOUND_KEYS
        .into_iter()
        .filter(|key| tokens.iter().any(|token| token.canonical == key.name()))
        .collect()
}

/// Returns whether the parameter `name` is overridden or invalid.
fn is_set(app: &AppContext, name: &str) -> bool {
    app.state.find_field_error(name).is_some() || app.state.settings().parameter_overrides.get(name).is_some()
}

fn describe_max_degree(metrics: &GraphMetrics) -> String {
    let explanation = if metrics.is_directed {
        "the most arcs at one agent, in and out".to_owned()
    } else {
        format!("{}, both directions", format_count(metrics.max_degree / 2, "neighbour"))
    };
    format!("δ = {} here: {explanation}.", format_grouped(metrics.max_degree.into()))
}

fn is_virus_parameter(protocol: &ProtocolKind, name: &str) -> bool {
    protocol.features().releases_viruses && VIRUS_KEYS.iter().any(|key| key.name() == name)
}

/// Renders the controls that help to choose the parameter `name`, which bounds the timer.
fn render_timer_controls(app: &AppContext, name: &str, parameters: Option<&Parameters>) -> Html {
    let estimate = &app.state.settings().protocol.features().estimate;
    let can_advise = *estimate == Ok(EstimateCoverage::Complete) && app.state.is_election();
    html! {
        <>
            if let Some(parameter) = parameters.and_then(|parameters| parameters.find(name)) {
                {render_tmax_slider(app, parameter)}
            }
            if estimate.is_ok() && app.state.is_election() { <TmaxSuggestion parameter={name.to_owned()} /> }
            if can_advise && app.state.tab == Tab::Watch {
                <p class="hint">
                    <button type="button" class="link" onclick={|_| reveal_estimate_panel()}>
                        {"Choose "}{render_parameter_symbol(name)}{" for a lifetime"}
                    </button>
                </p>
            }
        </>
    }
}

/// Renders the parameters `names` in a group that is expanded if one is overridden or invalid.
fn render_virus_parameters(app: &AppContext, names: &[&str], parameters: Option<&Parameters>) -> Html {
    html! {
        <details open={names.iter().any(|name| is_set(app, name))}>
            <summary>{"Virus, shield and coin"}</summary>
            {for names.iter().map(|name| render_parameter(app, name, parameters))}
        </details>
    }
}

/// Returns the paper's parameter whose role `name` has in `protocol`. A source can give its name another meaning.
fn find_paper_key(protocol: &ProtocolKind, name: &str) -> Option<ParameterKey> {
    let has_paper_role =
        protocol.features().timer_parameter() == Some(name) || is_virus_parameter(protocol, name);
    ParameterKey::from_name(name).filter(|key| key.is_graph_bound() || has_paper_role)
}

fn describe_parameter(key: ParameterKey) -> &'static str {
    match key {
        ParameterKey::N => "An upper bound on the number of agents",
        ParameterKey::Delta => "An upper bound on an agent's arcs, in and out",
        ParameterKey::Tmax => "The value that a leader gives a timer",
        ParameterKey::Tvirus => "How long a virus lasts",
        ParameterKey::Tshld => "How long a shield lasts",
        ParameterKey::InverseP => "A leader releases a virus in one of this many of its interactions",
    }
}

/// Renders the field of the parameter `name` with its default formula, or with a button that resets it.
fn render_parameter(app: &AppContext, name: &str, parameters: Option<&Parameters>) -> Html {
    let settings = app.state.settings();
    let parameter: Option<&Parameter> = parameters.and_then(|parameters| parameters.find(name));
    let override_value = settings.parameter_overrides.get(name);
    let value = override_value.or(parameter.map(|parameter| parameter.value));
    let has_rejected_text = app.state.find_field_error(name).is_some_and(|(text, _)| text.is_some());
    let paper_key = find_paper_key(&settings.protocol, name);
    let formula = render_notation(parameter.map_or("auto", |parameter| &parameter.formula));
    let id = AttrValue::from(name.to_owned());
    let reset_to_default = app.bind_field(name, "");
    html! {
        <>
            <div class={classes!("parameter", paper_key.is_none().then_some("custom"))} title={paper_key.map(describe_parameter)}>
                <label for={&id} class="math">{render_parameter_symbol(name)}</label>
                <SettingField name={&id} value={value.map(|value| value.to_string()).unwrap_or_default()}
                    class={classes!(override_value.is_none().then_some("derived"))} />
                if override_value.is_some() || has_rejected_text {
                    <button type="button" class="link" onclick={reset_to_default}>
                        {"reset to "}<span class="math">{formula}</span>
                    </button>
                } else {
                    <span class="formula math">{"= "}{formula}</span>
                }
            </div>
            {render_setting_error(&app.state, name)}
        </>
    }
}
