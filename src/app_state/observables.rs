//! What the Watch view observes of a run: the space-time diagram, the plots and the predicates.

use super::state::AppState;
use crate::chart::Quantity;
use crate::language::Specification;
use crate::protocol::PlotChart;
use crate::simulation::SpaceTimeOptions;

impl AppState {
    /// Returns whether the protocol's specification is that one fixed agent leads.
    pub fn is_election(&self) -> bool {
        self.program().specification() == Specification::Election
    }

    /// Returns what the run has a chart of, with the most important first. `plot_charts` are those of its protocol.
    pub fn list_quantities(&self, plot_charts: &[PlotChart]) -> Vec<Quantity> {
        let mut quantities = Vec::new();
        if self.program().specification() != Specification::Absent {
            quantities.push(Quantity::Holding);
        }
        if self.program().has_leader() {
            quantities.push(Quantity::Leaders);
        }
        if self.settings().protocol.find_timer_variable().is_some() {
            quantities.push(Quantity::LowestTimer);
        }
        if self.can_run() {
            let position = if self.is_election() { quantities.len() } else { 0 };
            quantities.splice(position..position, plot_charts.iter().cloned().map(Quantity::Plots));
        }
        quantities
    }

    /// Returns the indices of the predicates that have bands.
    ///
    /// Watching slows down an election most, whose steps need no counters otherwise. So it has bands only on request.
    pub fn list_watched_predicates(&self) -> Vec<usize> {
        let predicates = &self.program().predicates;
        let is_watched = |&index: &usize| match &self.observables.predicate_names {
            Some(names) => names.contains(&predicates[index].name),
            None => !self.is_election(),
        };
        (0..predicates.len()).filter(is_watched).collect()
    }

    /// Returns [`Self::list_watched_predicates`] as a mask.
    pub fn get_watched_mask(&self) -> u32 {
        self.list_watched_predicates().into_iter().fold(0, |mask, index| mask | 1 << index)
    }

    /// Watches the predicates in `mask`. A link has them only if they are not the default.
    pub(super) fn set_watched_mask(&mut self, mask: u32) {
        self.observables.predicate_names = None;
        if self.get_watched_mask() != mask {
            let predicates = self.program().predicates.iter().enumerate();
            let watched = predicates.filter(|(index, _)| mask >> index & 1 == 1);
            self.observables.predicate_names =
                Some(watched.map(|(_, predicate)| predicate.name.clone()).collect());
        }
    }

    /// Returns the options of the space-time diagram, if it is displayed.
    pub fn get_space_time_options(&self) -> Option<SpaceTimeOptions> {
        let name = self.observables.diagram_variable.as_deref()?;
        let variable = self.settings().protocol.find_diagram_variable(Some(name));
        let options = SpaceTimeOptions { variable, window_length: self.observables.window_length };
        self.tab.shows_run().then_some(options)
    }

    /// Opens the diagram with the variable called `name`. `None` closes it, and restores its default window.
    pub(super) fn set_diagram_variable(&mut self, name: Option<String>) {
        if name.is_none() {
            self.observables.window_length = None;
        }
        self.observables.diagram_variable = name;
    }
}
