//! The form that says what to measure, how often, and against what.

use yew::prelude::*;

use super::message::Message;
use crate::app_state::Action;
use crate::experiment::{Measure, Quantity};
use crate::protocol::StartPreset;
use crate::scenario::ScenarioError;
use crate::simulation::Start;
use crate::ui::AppContext;
use crate::ui::widgets::{Field, Select};

/// Decides what the form's button does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum RunStatus {
    Idle,
    Running,
    Cancelled,
}

/// A key that the menus offer to vary, with the values that it starts with for each measure.
struct VariationPreset {
    key: &'static str,
    title: &'static str,
    convergence_values: &'static str,
    holding_values: &'static str,
}

impl VariationPreset {
    const fn new(key: &'static str, title: &'static str, values: &'static str) -> Self {
        Self { key, title, convergence_values: values, holding_values: values }
    }

    const fn with_holding_values(self, holding_values: &'static str) -> Self {
        Self { holding_values, ..self }
    }
}

const VARIATION_PRESETS: [VariationPreset; 8] = [
    VariationPreset::new("tmax", "tmax", "16..1024x2").with_holding_values("4..16:2"),
    VariationPreset::new("n", "Agents, n", "8..128x2"),
    VariationPreset::new("N", "Bound N", "16..512x2").with_holding_values("2..4"),
    VariationPreset::new("Delta", "Bound Δ", "8..128x2").with_holding_values("1..3"),
    VariationPreset::new("p", "Probability p", "1e-3,1e-4,1e-5,1e-6")
        .with_holding_values("0.1,0.05,0.02,0.01"),
    VariationPreset::new("protocol", "Protocol", "id,random"),
    VariationPreset::new("graph", "Graph family", "ring,grid,complete,tree"),
    VariationPreset::new("start", "Start", "all-leaders,no-leader,random"),
];

/// The form's inputs.
pub(super) struct Form<'a> {
    pub app: &'a AppContext,
    pub status: RunStatus,
    /// It marks the field that it belongs to.
    pub error: Option<&'a ScenarioError>,
    pub send: &'a Callback<Message>,
}

impl Form<'_> {
    pub(super) fn render(&self) -> Html {
        let program = &self.app.state.settings().protocol.definition().program;
        let measure = Measure::parse(self.get_field("measure"), program).unwrap_or(Measure::Convergence);
        let mut measures = Measure::list_applicable(program);
        if !measures.contains(&measure) {
            measures.insert(0, measure.clone());
        }
        let options: Vec<(AttrValue, String)> = measures
            .iter()
            .map(|measure| (measure.to_string().into(), format_measure_label(measure)))
            .collect();
        let step_field = if measure.quantity() == Quantity::Time {
            self.render_count("max-steps", "Step limit", "automatic")
        } else {
            self.render_count("max-steps", "At step", "convergence")
        };
        let button_text = match self.status {
            RunStatus::Running => "Cancel",
            RunStatus::Cancelled => "Continue",
            RunStatus::Idle => "Run",
        };
        let onclick = {
            let is_running = self.status == RunStatus::Running;
            let send = self.send.clone();
            let dispatch = self.app.dispatch.clone();
            move |event: MouseEvent| match event.detail() {
                // The second click of a double click would undo the first.
                2.. => {}
                _ if is_running => send.emit(Message::Cancel),
                _ => dispatch.emit(Action::RequestExperiment(true)),
            }
        };
        let button_class = classes!("run", (self.status != RunStatus::Running).then_some("primary"));
        let is_sweep = !self.get_field("vary").is_empty();
        html! {
            <section class="experiment-form" aria-label="What to measure">
                <div class="field measure">
                    <label for="measure">{"Measure"}</label>
                    <Select id="measure" {options} value={measure.to_string()} onchange={create_measure_handler(self.app)} />
                </div>
                {self.render_count("trials", "Trials", "auto")}
                {step_field}
                {self.render_variation("vary", "Plot against")}
                if is_sweep || !self.get_field("compare").is_empty() {
                    {self.render_variation("compare", "A curve for each")}
                }
                <button type="button" class={button_class} {onclick}>{button_text}</button>
                if is_sweep {
                    <p class="hint">
                        {"Values are lists, as in 8,12,20, or ranges: 8..64, in strides 8..64:8, or doubling 8..64x2."}
                    </p>
                }
            </section>
        }
    }

    fn get_field(&self, key: &str) -> &str {
        self.app.state.experiment.get(key).map_or("", String::as_str)
    }

    fn is_holding(&self) -> bool {
        self.get_field("measure") == "holding"
    }

    fn is_invalid(&self, key: &str) -> bool {
        self.error.is_some_and(|error| error.is_for_field(key))
    }

    /// Returns a callback that sets the field `key` to `to_text` of an input's value.
    fn create_setter(
        &self,
        key: &'static str,
        to_text: impl Fn(String) -> String + 'static,
    ) -> Callback<String> {
        self.app.bind_action(move |input| Action::SetExperimentField(key, to_text(input)))
    }

    fn render_count(&self, key: &'static str, label: &str, placeholder: &'static str) -> Html {
        let oncommit = self.create_setter(key, |text| text);
        html! {
            <div class="field">
                <label for={key}>{label}</label>
                <Field id={key} value={self.get_field(key).to_owned()} {placeholder} is_invalid={self.is_invalid(key)} {oncommit} />
            </div>
        }
    }

    /// Renders a menu of what to vary, and an input for its values.
    fn render_variation(&self, key: &'static str, label: &str) -> Html {
        let text = self.get_field(key);
        let (varied_key, values) = text.split_once('=').unwrap_or((text, ""));
        let mut options: Vec<(AttrValue, String)> = vec![("".into(), "Nothing".to_owned())];
        options.extend(VARIATION_PRESETS.iter().map(|preset| (preset.key.into(), preset.title.to_owned())));
        let is_listed = options.iter().any(|(value, _)| value == varied_key);
        if !is_listed {
            options.push(("other".into(), varied_key.to_owned()));
        }
        let selected = if is_listed { varied_key } else { "other" }.to_owned();

        let is_holding = self.is_holding();
        let has_own_protocol = self.app.state.settings().protocol.is_user_defined();
        let onchange =
            self.create_setter(key, move |chosen| suggest_variation(&chosen, is_holding, has_own_protocol));
        let prefix = format!("{varied_key}=");
        let oncommit = self.create_setter(key, move |values| format!("{prefix}{values}"));
        let id = format!("{key}-values");
        html! {
            <div class="field variation">
                <label for={key}>{label}</label>
                <div class="row">
                    <Select id={key} {options} value={selected} {onchange} />
                    if !varied_key.is_empty() {
                        <label class="visually-hidden" for={id.clone()}>{format!("Values of {varied_key}")}</label>
                        <Field {id} value={values.to_owned()} is_invalid={self.is_invalid(key)} {oncommit} />
                    }
                </div>
            </div>
        }
    }
}

fn format_measure_label(measure: &Measure) -> String {
    match measure {
        Measure::Convergence => "Convergence".to_owned(),
        Measure::FinalCondition(name) => format!("Probability of {name}"),
        Measure::FinalValue(name) => format!("Value of {name}"),
        time => time.format_title(None),
    }
}

/// Returns `key=values` with the preset's values, or nothing if `key` has no preset.
fn suggest_variation(key: &str, is_holding: bool, has_own_protocol: bool) -> String {
    match VARIATION_PRESETS.iter().find(|preset| preset.key == key) {
        Some(_) if key == "protocol" && has_own_protocol => "protocol=own,id".to_owned(),
        Some(preset) if is_holding => format!("{key}={}", preset.holding_values),
        Some(preset) => format!("{key}={}", preset.convergence_values),
        None => String::new(),
    }
}

/// Returns the callback that sets the measure, and switches between the two default starts with it.
///
/// Convergence from the safe start takes 0 steps, and a holding time from any other start may never begin.
fn create_measure_handler(app: &AppContext) -> Callback<String> {
    let app = app.clone();
    Callback::from(move |measure: String| {
        let is_holding = measure == "holding";
        let unsuitable_start = if is_holding { StartPreset::AllLeaders } else { StartPreset::Safe };
        let suitable_start = if is_holding { StartPreset::Safe } else { StartPreset::AllLeaders }.name();
        let settings = app.state.settings();
        if !measure.contains(':')
            && settings.start == Start::Preset(unsuitable_start)
            && settings.clone().set_field("start", suitable_start).is_ok()
        {
            app.dispatch.emit(Action::set_field("start", suitable_start));
            app.dispatch.emit(Action::show_info(format!(
                "The start is now “{suitable_start}”, which suits this measure."
            )));
        }
        app.dispatch.emit(Action::SetExperimentField("measure", measure));
    })
}
