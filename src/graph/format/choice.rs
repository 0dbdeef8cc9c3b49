//! Chooses among the interpretations of a file: the only one is used, and several are a question for the user.

use super::error::{ImportError, ImportErrorKind, Result};
use super::imported::ImportedGraph;
use super::options::Reading;

/// Returns the graph that all `results` agree on, unless it `needs_confirmation`.
///
/// Otherwise fails with the readings that succeeded or, if there are none, with the first error.
pub(super) fn choose_reading(
    results: Vec<Result<ImportedGraph>>,
    needs_confirmation: bool,
) -> Result<ImportedGraph> {
    let mut graphs: Vec<ImportedGraph> = Vec::new();
    let mut open_readings: Vec<Reading> = Vec::new();
    let mut first_error = None;
    for result in results {
        match result {
            Ok(graph) if graphs.iter().any(|other| other.population == graph.population) => {}
            Ok(graph) => graphs.push(graph),
            Err(ImportError { kind: ImportErrorKind::Undecided(readings), .. }) => {
                open_readings.extend(readings)
            }
            Err(error) => _ = first_error.get_or_insert(error),
        }
    }
    // The interpretation that failed may be the right one for a damaged file, so no other wins by default.
    if graphs.len() == 1 && open_readings.is_empty() && first_error.is_none() && !needs_confirmation {
        return Ok(graphs.remove(0));
    }
    let readings: Vec<Reading> = graphs.iter().map(ImportedGraph::to_reading).chain(open_readings).collect();
    if readings.is_empty() {
        return Err(first_error.unwrap_or_else(|| ImportErrorKind::Empty.into()));
    }
    Err(ImportErrorKind::Undecided(readings).into())
}
