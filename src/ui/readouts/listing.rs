//! The protocol's pseudocode, with the lines that the last interaction executed and the values it changed.

use std::sync::Arc;

use yew::prelude::*;

use crate::graph::Population;
use crate::protocol::{ProtocolDefinition, Variable};
use crate::scheduler::UniformScheduler;
use crate::simulation::Interaction;
use crate::ui::widgets::render_pseudocode;
use crate::ui::{use_app, use_latest_snapshot};

/// The number of indentation levels that the style sheet defines.
const MAX_INDENT_DEPTH: usize = 4;

/// The pseudocode of the running protocol, above the table of the last interaction's variables.
#[component]
pub fn PseudocodeListing() -> Html {
    let state = use_app().state;
    let snapshot = use_latest_snapshot();
    let status = snapshot.status.as_deref();
    let definition = state.settings().protocol.definition();
    let population = &state.drawing().population;
    let interaction = status.and_then(|status| status.last_interaction.as_ref());
    let failure = status.and_then(|status| status.failure.as_ref());
    let variables = status.map_or(&[][..], |status| &status.variables);

    let rows = definition.program.listing.iter().enumerate();
    let visible_rows = rows.filter(|(_, row)| !row.is_directed_only || population.graph.is_directed());
    let lines = visible_rows.map(|(row_index, row)| {
        let was_executed = interaction.is_some_and(|interaction| interaction.lines.contains(row.bit_index));
        let has_failed = failure.is_some_and(|failure| failure.error.location.line == row.line);
        html! { <ListingLine definition={definition.clone()} {row_index} {was_executed} {has_failed} /> }
    });
    html! {
        <div class="listing">
            <ol>{for lines}</ol>
            {render_variable_table(interaction, variables, population)}
        </div>
    }
}

/// Renders one row for the initiator `x` and one for the responder `y`. Without an interaction between
/// two live agents, the rows have no values.
fn render_variable_table(
    interaction: Option<&Interaction>,
    variables: &[Variable],
    population: &Population,
) -> Html {
    let interaction = interaction.filter(|interaction| !UniformScheduler::is_disabled_arc(interaction.arc));
    let rows = ["x", "y"].into_iter().enumerate().map(|(role_index, role_name)| {
        let identifier =
            interaction.map(|interaction| format!(" = {}", population.get_id(interaction.arc[role_index])));
        let values = interaction.iter().flat_map(|interaction| {
            interaction.before[role_index].iter().zip(&interaction.after[role_index])
        });
        let cells = values
            .zip(variables)
            .map(|((&before, &after), variable)| render_value_cell(variable, before, after));
        html! { <tr><th scope="row"><var>{role_name}</var>{identifier}</th>{for cells}</tr> }
    });
    let column_headers = variables.iter().map(|variable| html! { <th scope="col">{&variable.name}</th> });
    html! {
        <table aria-label="The variables before and after the last interaction">
            <thead><tr><td />{for column_headers}</tr></thead>
            <tbody>{for rows}</tbody>
        </table>
    }
}

fn render_value_cell(variable: &Variable, before: i128, after: i128) -> Html {
    html! {
        <td>
            {variable.format_value(before)}
            if after != before { <b>{format!(" → {}", variable.format_value(after))}</b> }
        </td>
    }
}

#[derive(PartialEq, Properties)]
struct ListingLineProps {
    definition: Arc<ProtocolDefinition>,
    /// The line's index in the listing of `definition`.
    row_index: usize,
    was_executed: bool,
    has_failed: bool,
}

/// One line. It is a component so that unchanged lines are not tokenized again.
#[component]
fn ListingLine(
    &ListingLineProps { ref definition, row_index, was_executed, has_failed }: &ListingLineProps,
) -> Html {
    let rows = &definition.program.listing;
    let row = &rows[row_index];
    // If the source has labels (the paper's line numbers), only those are displayed.
    let line_number = if rows.iter().any(|row| row.label.is_some()) { row.label } else { Some(row.line) };
    html! {
        <li class={classes!(was_executed.then_some("executed"), has_failed.then_some("failed"))}
            data-number={line_number.map(|number| number.to_string())}
            data-depth={row.depth.min(MAX_INDENT_DEPTH).to_string()}>
            {render_pseudocode(&row.text)}
        </li>
    }
}
