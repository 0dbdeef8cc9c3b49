//! Which variables of a protocol are displayed, and the legend that explains them.

use super::kind::ProtocolKind;
use super::style::Fill;
use super::variable::{Variable, VariableKind};
use crate::language::ast::Domain;

/// The sample glyph for a virus.
const VIRUS_SYMBOL: LegendSymbol = LegendSymbol::Fill(Fill::Virus(200));

/// The sample glyph of a legend entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LegendSymbol {
    /// The mark of a leader.
    Leader,
    /// A disc with this fill.
    Fill(Fill),
    /// The mark of a shield.
    Shield,
    /// The ring of a timer.
    Timer,
}

impl ProtocolKind {
    /// Returns the index of the variable that determines the fill: the one called `chosen_name` if it exists, and
    /// otherwise the source's default.
    pub fn find_colour_variable(&self, chosen_name: Option<&str>) -> Option<usize> {
        let program = &self.definition().program;
        chosen_name.and_then(|name| program.find_variable(name)).or(program.display.colour)
    }

    /// Returns the index of the variable of a space-time diagram: the one called `chosen_name` if it exists, and
    /// otherwise the one that is most likely to show waves.
    pub fn find_diagram_variable(&self, chosen_name: Option<&str>) -> usize {
        let program = &self.definition().program;
        let display = program.display;
        let colour =
            display.colour.filter(|&index| !matches!(program.variables[index].domain, Domain::Identifiers));
        let chosen = chosen_name.and_then(|name| program.find_variable(name));
        chosen.or(display.virus).or(colour).or(display.ring).or(display.colour).unwrap_or(0)
    }

    /// Returns the index of the variable that is drawn as a virus.
    pub fn find_virus_variable(&self) -> Option<usize> {
        self.definition().program.display.virus
    }

    /// Returns the index of the variable that is drawn as a ring, and whose minimum a simulation records.
    pub fn find_timer_variable(&self) -> Option<usize> {
        self.definition().program.display.ring
    }

    /// Returns each glyph that an agent can show, with its label. `colour_variable` is an index into `variables`,
    /// from [`Self::find_colour_variable`].
    pub fn build_legend(
        &self,
        colour_variable: Option<usize>,
        variables: &[Variable],
    ) -> Vec<(LegendSymbol, String)> {
        let program = &self.definition().program;
        let display = program.display;
        let mut legend = Vec::new();
        if program.has_leader() {
            legend.push((LegendSymbol::Leader, "leader".to_owned()));
        }
        if let Some(index) = colour_variable
            && let Some(variable) = variables.get(index)
        {
            let mut fills = list_value_fills(variable);
            if variable.kind == VariableKind::Identifier && program.leader_condition.reads_variable(index) {
                fills[0].1 = "follows the smallest id".to_owned();
            }
            legend.extend(fills.into_iter().map(|(fill, label)| (LegendSymbol::Fill(fill), label)));
        }
        // A flag that is drawn as a virus or a shield only marks some agents, so it is listed by its own name.
        let create_entry = |symbol, label: &str, index: usize| {
            let variable = &program.variables[index];
            (symbol, if matches!(variable.domain, Domain::Flag) { &variable.name } else { label }.to_owned())
        };
        // A virus is drawn as a fill, so a colour variable hides it.
        if colour_variable.is_none() {
            legend.extend(display.virus.map(|index| create_entry(VIRUS_SYMBOL, "virus", index)));
        }
        legend.extend(display.shield.map(|index| create_entry(LegendSymbol::Shield, "shield", index)));
        legend.extend(display.ring.map(|index| (LegendSymbol::Timer, program.variables[index].name.clone())));
        legend
    }
}

/// Returns the fills of `variable` with their labels: every value if it has few, and otherwise its first and last.
/// Only the first label repeats its name.
pub fn list_value_fills(variable: &Variable) -> Vec<(Fill, String)> {
    let Variable { name, kind, .. } = variable;
    if *kind == VariableKind::Identifier {
        return vec![
            (Fill::Accent, format!("{name} is the smallest id")),
            (Fill::Category(1), "another id".into()),
            (Fill::FalseId, "a false id".into()),
        ];
    }
    let create_entry =
        |prefix: &str, value| (kind.choose_fill(value), format!("{prefix}{}", variable.format_value(value)));
    let (min, max) = kind.range().into_inner();
    let mut entries = vec![create_entry(&format!("{name} = "), min)];
    if kind.has_few_values() {
        entries.extend((min + 1..=max).map(|value| create_entry("", value)));
    } else {
        entries.push(create_entry("… ", max));
    }
    entries
}
