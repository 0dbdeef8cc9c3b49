//! Assembles the PRISM model: its variables, its one command, its labels and its initial states.

use super::translator::{LEADER_COUNT, Translator, format_integer};
use crate::checker::arcs::{ScheduledArc, list_arcs};
use crate::checker::model::Model;
use crate::checker::options::CheckOptions;
use crate::graph::Agent;
use crate::language::Interval;
use crate::language::ast::{Aggregate, Expr};
use crate::number_format::format_grouped;
use crate::protocol::{Probability, VariableKind};
use crate::scenario::{Scenario, ScenarioError};

/// The maximum number of agents. The text of `distinct` is quadratic in it.
const MAX_NODE_COUNT: u32 = 100;
/// The maximum number of updates, which is that of the arcs times the outcomes of the coins.
const MAX_UPDATE_COUNT: usize = 100_000;

/// Returns the chain that a check of `scenario` with `options` covers, as a DTMC in the PRISM language.
///
/// Its opening comment has the properties that give the check's times. The model does not detect runtime errors.
pub fn export_prism(scenario: &Scenario, options: CheckOptions) -> Result<String, ScenarioError> {
    let model = Model::from_scenario(scenario, options)?;
    if model.node_count() > MAX_NODE_COUNT {
        let message =
            format!("it has {} agents, and the limit of an export is {MAX_NODE_COUNT}", model.node_count());
        return Err(ScenarioError::for_field("graph", message));
    }
    let mut writer = ModelWriter { translator: Translator::new(&model), model: &model, updates: Vec::new() };
    let mut formulas = String::new();
    if model.bound.program().has_leader() || model.reads_oracle {
        formulas =
            format!("formula {LEADER_COUNT} = {};\n", writer.format_count(&model.bound.leader_condition)?);
    }
    let declarations = writer.format_declarations()?;
    for arc in list_arcs(&model.population.graph) {
        writer.add_updates(arc, 0)?;
    }
    let labels = writer.format_labels()?;
    let sections = [
        format_header(&model),
        "dtmc\n".to_owned(),
        formulas + &writer.translator.definitions,
        format!(
            "module population\n{declarations}\n  [] true ->\n      {};\nendmodule\n",
            writer.updates.join("\n    + ")
        ),
        writer.format_initial_states() + &labels,
        "rewards \"steps\"\n  true : 1;\nendrewards\n".to_owned(),
    ];
    Ok(sections.join("\n"))
}

fn format_header(model: &Model) -> String {
    let title = model.bound.definition.description.title.replace(char::is_control, " ");
    let term_labels: Vec<String> = if model.is_election() {
        (0..model.node_count()).map(|agent| format!("\"leader_{agent}\"")).collect()
    } else {
        vec!["\"correct\"".to_owned()]
    };
    let stable_terms: Vec<String> = term_labels.iter().map(|label| format!("P<=0 [ F !{label} ]")).collect();
    let first_label = &term_labels[0];
    format!(
        "// {title} on {} agents. A variable's suffix is the index of its agent.\n\
         // Convergence time: R=? [ F \"safe\" ]\n\
         // Holding time, where \"safe\" & {first_label} holds: R=? [ F !{first_label} ]\n\
         // Stabilization time: R=? [ F {} ]\n",
        model.node_count(),
        stable_terms.join(" | ")
    )
}

fn format_probability(Probability { numerator, denominator }: Probability) -> String {
    format!("({numerator}.0 / {denominator}.0)")
}

/// The parts of the model that are being written.
struct ModelWriter<'a> {
    model: &'a Model,
    translator: Translator<'a>,
    /// The branches of the command, each with its probability.
    updates: Vec<String>,
}

impl ModelWriter<'_> {
    fn list_agents(&self) -> std::ops::Range<Agent> {
        0..self.model.node_count()
    }

    fn format_declarations(&self) -> Result<String, ScenarioError> {
        let mut declarations = String::new();
        for agent in self.list_agents() {
            for index in 0..self.model.bound.variables.len() {
                let format_value = |value| format_integer(value).map_err(ScenarioError::new);
                let range = self.find_range(index);
                let name = self.translator.format_variable(agent, index);
                declarations +=
                    &format!("  {name} : [{}..{}]", format_value(range.min)?, format_value(range.max)?);
                if let Some(values) = self.model.start_values.get(agent as usize) {
                    declarations += &format!(" init {}", format_value(values[index])?);
                }
                declarations += ";\n";
            }
        }
        Ok(declarations)
    }

    /// Returns the range of a variable. That of an identifier spans those that the check enumerates or starts with.
    fn find_range(&self, variable_index: usize) -> Interval {
        let bound = &self.model.bound;
        if bound.variables[variable_index].kind != VariableKind::Identifier {
            return bound.ranges[variable_index];
        }
        let start_values = self.model.start_values.iter().map(|values| values[variable_index]);
        Interval {
            min: start_values.clone().fold(self.model.get_low_false_ids().start.into(), i128::min),
            max: start_values.fold((bound.id_range.max + 1).into(), i128::max),
        }
    }

    /// Adds the update of `arc` for the outcome `failing_mask` of the coins, and recurses for the outcomes that follow it.
    fn add_updates(&mut self, arc: ScheduledArc, failing_mask: u32) -> Result<(), ScenarioError> {
        if self.updates.len() >= MAX_UPDATE_COUNT {
            let limit = format_grouped(MAX_UPDATE_COUNT as u128);
            let message = format!(
                "the arcs and coins have more than {limit} outcomes, which is the limit of an export"
            );
            return Err(ScenarioError::new(message));
        }
        let bound = &self.model.bound;
        self.translator.begin_interaction(arc.agents, bound.compute_success_mask(failing_mask));
        self.translator.execute(&bound.interaction)?;
        let taken_mask = self.translator.taken_coin_mask;

        let variables = self.translator.list_variables(arc.agents);
        let changes =
            variables.iter().zip(&self.translator.values).filter(|(variable, value)| variable != value);
        let assignments: Vec<String> =
            changes.map(|(variable, value)| format!("({variable}' = {value})")).collect();
        let outcome = bound.list_outcome_factors(failing_mask, taken_mask);
        let factors: Vec<String> =
            [arc.probability].into_iter().chain(outcome).map(format_probability).collect();
        let update = if assignments.is_empty() { "true".to_owned() } else { assignments.join(" & ") };
        self.updates.push(format!("{} : {update}", factors.join(" * ")));

        for next_mask in bound.list_next_outcomes(failing_mask, taken_mask) {
            self.add_updates(arc, next_mask)?;
        }
        Ok(())
    }

    fn format_agent_condition(&mut self, condition: &Expr, agent: Agent) -> Result<String, ScenarioError> {
        self.translator.begin_interaction([agent; 2], 0);
        Ok(self.translator.translate_condition(condition)?)
    }

    /// Returns the number of agents that satisfy `condition`.
    fn format_count(&mut self, condition: &Expr) -> Result<String, ScenarioError> {
        let mut terms = Vec::new();
        for agent in self.list_agents() {
            terms.push(format!("({} ? 1 : 0)", self.format_agent_condition(condition, agent)?));
        }
        Ok(format!("({})", terms.join(" + ")))
    }

    /// Returns the number of agents whose value of a variable differs from that of every earlier agent.
    fn format_distinct_count(&self, variable_index: usize) -> String {
        let format_variable = |agent| self.translator.format_variable(agent, variable_index);
        let mut text = "(1".to_owned();
        for agent in self.list_agents().skip(1) {
            let differences: Vec<String> = (0..agent)
                .map(|other| format!("{} != {}", format_variable(agent), format_variable(other)))
                .collect();
            text += &format!(" + (({}) ? 1 : 0)", differences.join(" & "));
        }
        text + ")"
    }

    /// Returns the label `safe`, and those of the terms: `correct` where a condition is the specification, or else
    /// `leader_k` for the configurations in which agent k is the only leader.
    fn format_labels(&mut self) -> Result<String, ScenarioError> {
        let bound = &self.model.bound;
        for aggregate in &bound.aggregates {
            let value = match aggregate {
                Aggregate::Count(condition) => self.format_count(condition)?,
                &Aggregate::Distinct(variable_index) => self.format_distinct_count(variable_index),
            };
            self.translator.aggregates.push(value);
        }
        let safe_condition = match &bound.safe_condition {
            Some(condition) => self.translator.translate_condition(condition)?,
            None => "true".to_owned(),
        };
        if let Some(condition) = &bound.correct_condition {
            let is_correct = self.translator.translate_condition(condition)?;
            return Ok(format!(
                "label \"safe\" = {is_correct} & {safe_condition};\nlabel \"correct\" = {is_correct};\n"
            ));
        }
        let mut labels = format!("label \"safe\" = {LEADER_COUNT} = 1 & {safe_condition};\n");
        for agent in self.list_agents() {
            let is_leader = self.format_agent_condition(&bound.leader_condition, agent)?;
            labels += &format!("label \"leader_{agent}\" = {LEADER_COUNT} = 1 & {is_leader};\n");
        }
        Ok(labels)
    }

    /// Returns the `init` block that makes every configuration a start, unless the check is from one start.
    fn format_initial_states(&self) -> String {
        if self.model.options.from_start {
            return String::new();
        }
        let mut ids = self.model.population.collect_ids();
        ids.sort_unstable();
        let mut conditions = Vec::new();
        for (index, variable) in self.model.bound.variables.iter().enumerate() {
            if variable.kind != VariableKind::Identifier {
                continue;
            }
            for agent in self.list_agents() {
                let name = self.translator.format_variable(agent, index);
                let gaps = ids.array_windows().filter(|&&[low, high]| high > low + 1);
                conditions.extend(gaps.map(|[low, high]| format!("({name} <= {low} | {name} >= {high})")));
            }
        }
        let condition = if conditions.is_empty() { "true".to_owned() } else { conditions.join(" & ") };
        format!("init {condition} endinit\n\n")
    }
}
