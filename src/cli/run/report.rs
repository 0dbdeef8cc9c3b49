//! The final state of a run, as text or as JSON.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};
use serde_json::{Value, json};
use strum::IntoStaticStr;

use crate::cli::text::{format_table, sanitize_text};
use crate::experiment::describe_events;
use crate::graph::Population;
use crate::language::Specification;
use crate::limits::MAX_COUNT;
use crate::number_format::{self, format_compact, format_count, format_grouped};
use crate::protocol::{Parameters, Variable};
use crate::scenario::{Settings, event_to_json, state_to_json};
use crate::simulation::{Event, Recovery, Simulation};

/// More leaders than this are only counted, unless the output is JSON.
const MAX_LISTED_LEADERS: usize = 12;

/// Why the run ended. The names are the values of `stopped` in the JSON output.
#[derive(Clone, Copy, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub(super) enum Ending {
    /// It reached the requested step.
    Steps,
    /// It reached a safe configuration.
    Safe,
    /// A term that was safe ended.
    Lost,
    /// The predicate with this index held.
    Predicate(usize),
    /// It reached the work limit, or the last step that a run has.
    Limit,
}

/// What the command reports.
pub(super) struct RunReport<'a> {
    pub run: &'a Simulation,
    pub ending: Ending,
    pub settings: &'a Settings,
    pub parameters: Parameters,
    pub population: &'a Population,
    /// Whether it has the states, the plots and the predicates.
    pub lists_states: bool,
}

/// The JSON object with `--states`.
#[derive(Serialize)]
struct DetailedJson<'a> {
    #[serde(flatten)]
    summary: Value,
    #[serde(serialize_with = "serialize_states")]
    states: &'a Simulation,
}

/// Serializes one agent at a time, since a `Value` of a million states would take a gigabyte.
fn serialize_states<S: Serializer>(run: &&Simulation, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq((0..run.node_count()).map(|agent| {
        let names = run.engine().variables().iter().map(|variable| variable.name.clone());
        state_to_json(&names.zip(run.get_values(agent)).collect::<BTreeMap<_, _>>())
    }))
}

/// Returns an integer as such, and a value that does not exist as null.
fn plot_value_to_json(value: f64) -> Value {
    let integer = value as i64;
    if integer as f64 == value { integer.into() } else { value.into() }
}

pub(super) fn get_phase_name(run: &Simulation) -> &'static str {
    run.engine().leader_status().phase().name()
}

impl RunReport<'_> {
    /// Returns the events after the run's last step.
    fn get_unreached_events(&self) -> &[Event] {
        let events = &self.settings.events;
        &events[events.partition_point(|event| event.step <= self.run.step())..]
    }

    /// Returns a line on the events that were never reached, or nothing if there are none.
    pub fn format_event_warning(&self) -> String {
        let unreached = self.get_unreached_events();
        let Some(last) = unreached.last() else { return String::new() };
        format!(
            "Never reached, since the run had stopped before: {}. --steps {} runs every event.\n",
            describe_events(unreached),
            last.step
        )
    }

    /// Returns the name and the value of each plot.
    fn list_plots(&self) -> impl Iterator<Item = (&str, f64)> {
        let engine = self.run.engine();
        engine.list_plot_names().into_iter().zip(engine.evaluate_plots())
    }

    /// Returns the name of each predicate, and whether it holds.
    fn list_predicates(&self) -> impl Iterator<Item = (&str, bool)> {
        let engine = self.run.engine();
        let mask = engine.evaluate_predicates();
        let predicates = engine.syntax_tree().predicates.iter().enumerate();
        predicates.map(move |(index, predicate)| (predicate.name.as_str(), mask >> index & 1 == 1))
    }

    pub fn to_json(&self) -> String {
        let mut summary = self.summary_to_json();
        if !self.lists_states {
            return summary.to_string();
        }
        summary["plots"] = self.list_plots().map(|(name, value)| (name, plot_value_to_json(value))).collect();
        summary["predicates"] = self.list_predicates().collect();
        serde_json::to_string(&DetailedJson { summary, states: self.run }).expect("every map key is a string")
    }

    fn summary_to_json(&self) -> Value {
        let run = self.run;
        let terms = run.terms();
        let parameters = self.parameters.as_slice().iter();
        let parameters: Value =
            parameters.map(|parameter| (parameter.name.clone(), parameter.value.to_string())).collect();
        json!({
            "step": run.step().to_string(),
            "stopped": <&str>::from(self.ending),
            "phase": get_phase_name(run),
            "leaders": run.list_leaders(),
            "holding": run.holding_time().to_string(),
            "last_term": terms.last_finished.map(|finished| finished.length.to_string()),
            "converged_at": terms.convergence_step.map(|step| step.to_string()),
            "recovered_in": run.recovery().and_then(Recovery::step_count).map(|steps| steps.to_string()),
            "terms": { "count": terms.finished_count, "mean": terms.compute_mean_length(), "longest": terms.max_length.to_string() },
            "skipped": run.skipped_steps().to_string(),
            "parameters": parameters,
            "digest": run.compute_digest(),
            "unreached_events": self.get_unreached_events().iter().map(event_to_json).collect::<Value>(),
        })
    }

    pub fn to_text(&self) -> String {
        let run = self.run;
        let converged_at = run.terms().convergence_step;
        let skipped = match &self.settings.protocol.features().timer {
            Err(obstacle) if run.skipped_steps() == 0 => {
                sanitize_text(&format!("off, because of {obstacle}"))
            }
            _ => format_count(run.skipped_steps(), "step"),
        };
        let parameters = self.parameters.as_slice().iter();
        let parameters: Vec<String> =
            parameters.map(|parameter| format!("{}={}", parameter.name, parameter.value)).collect();
        let program = run.engine().syntax_tree();
        let mut rows = vec![("phase", get_phase_name(run).to_owned())];
        if program.has_leader() {
            rows.push(("leaders", self.format_leaders()));
        }
        if program.specification() != Specification::Absent {
            let convergence =
                converged_at.map_or("not yet".to_owned(), |step| format!("at step {}", format_compact(step)));
            rows.push(("holding", format_count(run.holding_time(), "step")));
            rows.push(("converged", convergence));
            rows.push(("finished terms", self.format_terms()));
        }
        // Without a leader, the plots and the predicates are all that tells how the run has ended.
        if self.lists_states || !program.has_leader() {
            rows.extend(self.list_observable_rows());
        }
        if program.has_leader() {
            rows.push(("skipped", skipped));
        }
        if program.has_leader() || !program.parameters.is_empty() {
            rows.push(("parameters", parameters.join(" ")));
        }
        rows.push(("digest", run.compute_digest()));
        if let Some(recovery) = run.recovery() {
            rows.push(("last fault", self.format_recovery(recovery)));
        }
        let states = if self.lists_states { self.format_states() } else { String::new() };
        format!("{}\n{}{states}{}", self.format_headline(), format_table(&rows), self.format_event_warning())
    }

    /// Returns a row for each plot and for each predicate.
    fn list_observable_rows(&self) -> Vec<(&'static str, String)> {
        let plots = self.list_plots().map(|(name, value)| ("plot", format!("{name}: {value}")));
        let predicates =
            self.list_predicates().map(|(name, holds)| ("predicate", format!("{name}: {holds}")));
        plots.chain(predicates).map(|(kind, text)| (kind, sanitize_text(&text))).collect()
    }

    /// Returns a line for each agent.
    fn format_states(&self) -> String {
        let format_line = |agent| {
            let state = Variable::format_state(self.run.engine().variables(), &self.run.get_values(agent));
            sanitize_text(&format!("agent {}: {state}", self.population.format_index_and_label(agent))) + "\n"
        };
        (0..self.run.node_count()).map(format_line).collect()
    }

    fn format_headline(&self) -> String {
        let step = format_grouped(self.run.step());
        let program = self.run.engine().syntax_tree();
        match self.ending {
            Ending::Safe => format!("Safe at step {step}."),
            Ending::Lost if program.specification() == Specification::Election => {
                format!("The leader was lost at step {step}.")
            }
            Ending::Lost => format!("The specification ceased to hold at step {step}."),
            Ending::Predicate(index) => format!("{} holds at step {step}.", program.predicates[index].name),
            Ending::Steps => format!("Reached step {step}."),
            Ending::Limit if self.run.step() == MAX_COUNT => {
                "Reached step 10^36, the last that a run has.".to_owned()
            }
            Ending::Limit => format!("Gave up at step {step}, at the limit on work; --steps goes further."),
        }
    }

    /// Formats the leaders so that a count cannot be read as an agent: `agent 54`, or `64 of 100 agents`.
    fn format_leaders(&self) -> String {
        let format_agent = |&agent| sanitize_text(&self.population.format_index_and_label(agent));
        match self.run.list_leaders().as_slice() {
            [] => "none".to_owned(),
            [leader] => format!("agent {}", format_agent(leader)),
            leaders if leaders.len() <= MAX_LISTED_LEADERS => {
                format!("agents {}", leaders.iter().map(format_agent).collect::<Vec<_>>().join(", "))
            }
            leaders => {
                format!(
                    "{} of {}",
                    format_grouped(leaders.len() as u128),
                    format_count(self.run.node_count(), "agent")
                )
            }
        }
    }

    fn format_terms(&self) -> String {
        let terms = self.run.terms();
        let (Some(mean), Some(last)) = (terms.compute_mean_length(), terms.last_finished) else {
            return "none".to_owned();
        };
        format!(
            "{} (mean {}, longest {}, last {} steps)",
            format_compact(terms.finished_count.into()),
            number_format::format_rounded(mean),
            format_compact(terms.max_length),
            format_compact(last.length)
        )
    }

    fn format_recovery(&self, recovery: Recovery) -> String {
        let outcome = match recovery.step_count() {
            Some(steps) => format!("safe again after {}", format_count(steps, "step")),
            None => "not yet safe again".to_owned(),
        };
        let disconnection =
            if self.run.is_disconnected() { "; crashes have disconnected the survivors" } else { "" };
        format!("at step {}, {outcome}{disconnection}", format_compact(recovery.fault_step))
    }
}
