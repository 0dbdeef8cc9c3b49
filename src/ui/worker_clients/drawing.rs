//! Reduces a graph to what a worker needs of it.

use crate::editor::{GraphDocument, Placement};

/// Returns `drawing` without labels and arrows, and without positions unless a layout will start from them.
pub(super) fn strip_display_data(drawing: &GraphDocument) -> GraphDocument {
    let population = &drawing.population;
    GraphDocument {
        population: if population.labels.is_some() {
            population.without_display_attributes().into()
        } else {
            population.clone()
        },
        placement: match &drawing.placement {
            Placement::Settled(_) => Placement::Settled(Default::default()),
            unsettled => unsettled.clone(),
        },
        oriented_graph: None,
        ..drawing.clone()
    }
}
