//! The form that finds the smallest tmax for a target holding time.

use yew::prelude::*;

use crate::app_state::format_sentence;
use crate::estimate::text::{NO_PROVED_TMAX, format_magnitude};
use crate::estimate::{Report, SimulatedTime, TargetError, TmaxAdvice, parse_log10_steps};
use crate::number_format::format_compact;
use crate::ui::AppContext;
use crate::ui::widgets::{Field, ReadoutValue, render_error, render_parameter_symbol, render_readout};

const DEFAULT_RATE: &str = "1e6";

/// The target holding time, as it was typed.
#[derive(Clone, PartialEq)]
pub struct TargetInput {
    /// A length of time, such as `a century`.
    duration: String,
    /// Interactions per second.
    rate: String,
}

impl Default for TargetInput {
    fn default() -> Self {
        Self { duration: "a century".to_owned(), rate: DEFAULT_RATE.to_owned() }
    }
}

impl TargetInput {
    /// Returns the base-10 logarithm of the target's number of steps.
    pub fn parse(&self) -> Result<f64, TargetError> {
        parse_log10_steps(&self.duration, &self.rate)
    }

    /// Returns the base-10 logarithm of the rate, or of the default rate if it is invalid.
    pub fn get_log10_rate(&self) -> f64 {
        let parse_rate = |rate| parse_log10_steps("1 second", rate);
        parse_rate(&self.rate).or_else(|_| parse_rate(DEFAULT_RATE)).expect("the default rate is valid")
    }
}

/// One candidate value of tmax in the table.
struct CandidateRow<'a> {
    title: &'a str,
    test_id: &'static str,
    tmax: Option<u128>,
    /// The text that is displayed if `tmax` is `None`.
    placeholder: &'static str,
    /// The mean convergence time with this tmax.
    convergence: Option<SimulatedTime>,
}

/// Renders the fields of `input`, and the advice of `report` on the timer's `parameter` or the parse error.
pub fn render_tmax_advice(
    app: &AppContext,
    report: &Report,
    parameter: &str,
    default_title: &str,
    input: &UseStateHandle<TargetInput>,
) -> Html {
    let target = input.parse();
    let set_duration = {
        let input = input.clone();
        move |duration| input.set(TargetInput { duration, ..(*input).clone() })
    };
    let set_rate = {
        let input = input.clone();
        move |rate| input.set(TargetInput { rate, ..(*input).clone() })
    };
    // The report can still hold the advice for the previous target.
    let advice = report.advice.as_ref().filter(|advice| Ok(advice.target_log10) == target);
    html! {
        <>
            <h3>{"Choose "}{render_parameter_symbol(parameter)}</h3>
            <div class="target-fields">
                <label for="target-time">{"To hold for"}</label>
                <label for="interaction-rate">{"at interactions a second"}</label>
                <Field id="target-time" value={input.duration.clone()} oncommit={set_duration}
                    is_invalid={matches!(target, Err(TargetError::Duration(_)))} />
                <Field id="interaction-rate" value={input.rate.clone()} oncommit={set_rate}
                    is_invalid={matches!(target, Err(TargetError::Rate(_)))} />
            </div>
            if let Err(target_error) = &target {
                {render_error(target_error)}
            } else {
                {render_table(app, parameter, list_candidates(advice, report.paper_tmax, default_title))}
                if let Some(caveat) = advice.and_then(TmaxAdvice::describe_caveat) {
                    <p data-testid="design-caveat">{format_sentence(&caveat)}</p>
                }
                <p class="annotation">{"For any leader that can be elected. Convergence is the mean of trials from a random start."}</p>
            }
        </>
    }
}

/// Returns the estimated, the proved and the default tmax. `advice` is `None` until the worker replies.
fn list_candidates<'a>(
    advice: Option<&TmaxAdvice>,
    paper_tmax: Option<u128>,
    default_title: &'a str,
) -> [CandidateRow<'a>; 3] {
    [
        CandidateRow {
            title: "smallest",
            test_id: "design-tmax",
            tmax: advice.and_then(|advice| advice.tmax),
            placeholder: if advice.is_some_and(|advice| advice.is_done) { "none found" } else { "…" },
            convergence: advice.and_then(|advice| advice.convergence),
        },
        CandidateRow {
            title: "proved enough",
            test_id: "design-proved",
            tmax: advice.and_then(|advice| advice.proved_tmax),
            placeholder: if advice.is_some() { NO_PROVED_TMAX } else { "…" },
            convergence: None,
        },
        CandidateRow {
            title: default_title,
            test_id: "design-paper",
            tmax: paper_tmax,
            placeholder: "none",
            convergence: advice.and_then(|advice| advice.paper_convergence),
        },
    ]
}

fn render_table(app: &AppContext, parameter: &str, rows: [CandidateRow; 3]) -> Html {
    html! {
        <table>
            <thead>
                <tr>
                    <td />
                    <th scope="col">{render_parameter_symbol(parameter)}</th>
                    <th scope="col" colspan="2">{"steps to converge"}</th>
                </tr>
            </thead>
            <tbody>{for rows.map(|row| render_row(app, parameter, row))}</tbody>
        </table>
    }
}

fn render_row(
    app: &AppContext,
    parameter: &str,
    CandidateRow { title, test_id, tmax, placeholder, convergence }: CandidateRow,
) -> Html {
    let convergence_text = convergence.map(|time| {
        // A time without an interval is only a lower bound.
        let prefix = if time.interval.is_some() { "" } else { "over " };
        format!("{prefix}{}", format_magnitude(time.log10))
    });
    html! {
        <tr>
            <th scope="row">{title}</th>
            if let Some(tmax) = tmax {
                <td>{render_readout(test_id, Some(ReadoutValue::new(tmax, format_compact(tmax))))}</td>
                <td>{convergence_text}</td>
                <td>
                    <button type="button" class="tool" aria-label={format!("Use {parameter} = {tmax}, {title}")}
                        onclick={app.bind_field(parameter, tmax)}>{"Use"}</button>
                </td>
            } else {
                <td colspan="3">{placeholder}</td>
            }
        </tr>
    }
}
