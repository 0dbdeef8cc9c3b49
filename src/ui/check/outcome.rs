//! The result of a check: its answer, its times and its witness.

use yew::prelude::*;

use super::witness::render_witness;
use crate::service::check::{CheckOutcome, OutcomeKind, Quantity, QuantityKind};
use crate::ui::AppContext;
use crate::ui::widgets::{ReadoutValue, render_protocol_title, render_readout};

/// Renders `outcome`, which is of the page's protocol.
pub(super) fn render_outcome(app: &AppContext, outcome: &CheckOutcome) -> Html {
    let kind: &str = outcome.kind.into();
    let test_id = match outcome.kind {
        OutcomeKind::Converges | OutcomeKind::Fails => "check",
        OutcomeKind::Measured | OutcomeKind::Stuck => "worst",
    };
    let quantities = outcome.quantities.iter().map(|quantity| render_quantity(quantity, outcome));
    html! {
        <section class="outcome" aria-label="Result">
            <div role="status">
                <div class="verdict">
                    <span class={classes!("phase", kind)} data-testid={test_id} data-value={kind}>{kind}</span>
                    <h2>{&outcome.headline}</h2>
                </div>
                <p class="instance">
                    if outcome.is_reduced { <b>{"This is the reduced instance: "}</b> }
                    {render_protocol_title(&app.state.settings().protocol)}{" "}{&outcome.instance}
                </p>
            </div>
            if !outcome.quantities.is_empty() { <dl class="quantities">{for quantities}</dl> }
            if let Some(witness) = &outcome.witness { {render_witness(app, witness)} }
        </section>
    }
}

fn render_quantity(quantity: &Quantity, outcome: &CheckOutcome) -> Html {
    let label = match quantity.kind {
        QuantityKind::WorstConvergence => html! { <>{"Worst convergence time, "}<var>{"α"}</var></> },
        QuantityKind::LeastHolding => html! { <>{"Least holding time, "}<var>{"β"}</var></> },
        QuantityKind::WorstStabilization => "Worst stabilization time".into(),
        QuantityKind::StartConvergence => "Convergence time of the start".into(),
        QuantityKind::StartHolding => "Holding time of the start".into(),
        QuantityKind::StartStabilization => "Stabilization time of the start".into(),
        QuantityKind::WorstMean => "Mean convergence time".into(),
    };
    let value = ReadoutValue::new(&quantity.exact, quantity.text.clone());
    html! {
        <div>
            <dt>{label}</dt>
            <dd>{render_readout(quantity.kind.into(), Some(value))}</dd>
            <dd class="hint">
                {&quantity.note}
                if quantity.kind == QuantityKind::LeastHolding && let Some(fragment) = &outcome.weakest_safe_fragment {
                    {" "}<a href={format!("#{fragment}")}>{"Watch it"}</a>
                }
            </dd>
        </div>
    }
}
