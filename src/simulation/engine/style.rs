//! Computes how the agents are drawn, from the protocol's `show` declarations.

use super::state::Engine;
use crate::graph::Agent;
use crate::protocol::{AgentStyle, Fill, PlotChart, VariableKind, quantize_level};

impl Engine {
    /// Returns how each agent is drawn if its fill shows the variable with the index `colour_variable`. Takes O(n).
    pub fn compute_styles(&self, colour_variable: Option<usize>) -> Vec<AgentStyle> {
        let bound = self.bound();
        let display = bound.program().display;
        let mut styles = vec![AgentStyle::CRASHED; self.node_count() as usize];
        self.visit_survivors(|agent, is_leader, values| {
            let compute_level = |index: usize| {
                let range = bound.ranges[index];
                quantize_level(values[index].abs_diff(range.min), range.max.abs_diff(range.min))
            };
            let fill = if let Some(index) = colour_variable {
                self.choose_fill(index, values[index])
            } else if let Some(virus_level @ 1..) = display.virus.map(compute_level) {
                Fill::Virus(virus_level)
            } else if is_leader {
                Fill::Accent
            } else {
                Fill::Plain
            };
            styles[agent as usize] = AgentStyle {
                is_leader,
                fill,
                timer_level: display.ring.map_or(u8::MAX, compute_level),
                shield_level: display.shield.map_or(0, compute_level),
            };
        });
        styles
    }

    /// Returns the charts that show its plots.
    pub fn list_plot_charts(&self) -> Vec<PlotChart> {
        self.program.plot_set.list_charts(self.bound())
    }

    /// Returns the fill of an agent at which the variable with the index `variable` has `value`.
    #[inline]
    pub(in crate::simulation) fn choose_fill(&self, variable: usize, value: i128) -> Fill {
        match self.variables()[variable].kind {
            VariableKind::Identifier => self.ids.choose_fill(value as i64),
            kind => kind.choose_fill(value),
        }
    }

    /// Returns whether `agent` has crashed. Takes O(1).
    pub(in crate::simulation) fn has_crashed(&self, agent: Agent) -> bool {
        self.memory.view().has_crashed(agent)
    }
}
