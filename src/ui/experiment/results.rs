//! Renders the progress of an experiment, its sweep, and the trials of one point.

use yew::prelude::*;

use super::message::Message;
use crate::app_state::Action;
use crate::chart::experiment::Axes;
use crate::experiment::{Progress, QUANTILES, Quantity, TableRow};
use crate::number_format::{self, format_count, format_grouped};
use crate::service::experiment::{ExperimentRequest, Export, Report, SweepReport};
use crate::ui::AppContext;
use crate::ui::widgets::{
    Field, ReadoutValue, ToggleLabels, render_plot, render_readout, render_toggle, use_element_size,
};

/// An experiment that ended sooner than this started no worker: it reused every trial of the one before.
const REUSE_SECONDS: f64 = 0.001;

/// The inputs of the results.
pub(super) struct ResultsView<'a> {
    pub app: &'a AppContext,
    pub report: &'a Report,
    /// Whether the report is of the page's present scenario and fields.
    pub is_current: bool,
    pub send: &'a Callback<Message>,
}

impl ResultsView<'_> {
    /// Renders the results, after the `description` of their scenario.
    pub(super) fn render(&self, description: Html) -> Html {
        let replay_failure = self.send.reform(|_| Message::Request(ExperimentRequest::ReplayFailure));
        let restore = self.send.reform(|_| Message::Restore);
        html! {
            <>
                if self.report.has_failed {
                    <p><button type="button" onclick={replay_failure}>{"Watch that trial"}</button></p>
                }
                {self.render_progress(description)}
                {self.render_events()}
                if !self.is_current {
                    <p class="stale">
                        {"The scenario or the fields have changed since these results. "}
                        <button type="button" class="link" onclick={restore}>{"Change them back"}</button>
                    </p>
                }
                if let Some(sweep) = &self.report.sweep { {self.render_sweep(sweep)} }
                {self.render_point()}
            </>
        }
    }

    /// The count is that of the trials in the statistics, without those that wait for an earlier one.
    fn render_progress(&self, description: Html) -> Html {
        let &Report { progress, worker_count, elapsed_seconds, remaining_seconds, .. } = self.report;
        let Progress { counted: counted_count, due, .. } = progress;
        let all_trials = format_count(due as u128, "trial");
        let so_far = format!("{} of {all_trials}", format_grouped(counted_count as u128));
        let (status, text) = if worker_count > 0 {
            let remaining = remaining_seconds
                .map(|seconds| format!(" About {} left.", number_format::format_duration(seconds.ceil())));
            let cores = format_count(worker_count as u128, "core");
            ("running", format!("{so_far}, on {cores}.{}", remaining.unwrap_or_default()))
        } else if counted_count < due {
            let reason = "A trial counts only once all before it are done, so short ones are not favoured.";
            ("cancelled", format!("Stopped after {so_far}. {reason}"))
        } else if elapsed_seconds < REUSE_SECONDS {
            ("done", format!("{all_trials}, all run before."))
        } else {
            ("done", format!("{all_trials} in {} s.", number_format::format_significant(elapsed_seconds, 3)))
        };
        let fraction = match remaining_seconds {
            Some(remaining) => elapsed_seconds / (elapsed_seconds + remaining),
            None => counted_count as f64 / due as f64,
        };
        html! {
            <div class="progress">
                if worker_count > 0 { <progress aria-label="Progress" value={format!("{fraction:.3}")} /> }
                <p class="hint">
                    {description}{" "}{render_readout("experiment", Some(ReadoutValue::new(format!("{status} {counted_count}"), text)))}
                </p>
            </div>
        }
    }

    /// Names the events that the results include, with a button that removes the events from the scenario.
    fn render_events(&self) -> Html {
        let clear = self.app.bind_action(|_| Action::SetEvents(Vec::new()));
        html! {
            if !self.report.event_notes.is_empty() {
                <p class="warning" data-testid="experiment-events">
                    {self.report.event_notes.join(" ")}{" "}
                    if !self.app.state.settings().events.is_empty() {
                        <button type="button" class="link" onclick={clear}>{"Clear the events"}</button>
                    }
                </p>
            }
        }
    }

    fn render_export_button(&self, subject: &str, format: &'static str, export: Export) -> Html {
        let onclick = self.send.reform(move |_| Message::Request(ExperimentRequest::Export(export)));
        html! {
            <button type="button" class="link" aria-label={format!("{subject} as {format}")} {onclick}>{format}</button>
        }
    }

    fn render_axis_switches(&self) -> Html {
        let axes = self.report.axes;
        let render_switch = |name: &'static str,
                             label: &'static str,
                             is_log: bool,
                             update: fn(Axes, bool) -> Axes| {
            let onchange = self.app.bind_action(move |is_log| {
                Action::SetExperimentField("axes", update(axes, is_log).name().to_owned())
            });
            html! { <><var aria-hidden="true">{name}</var>{render_toggle(label, ToggleLabels { off: "linear", on: "log" }, is_log, &onchange)}</> }
        };
        html! {
            <div class="row">
                {render_switch("x", "Scale of x", axes.is_log_x, |axes, is_log_x| Axes { is_log_x, ..axes })}
                {render_switch("y", "Scale of y", axes.is_log_y, |axes, is_log_y| Axes { is_log_y, ..axes })}
            </div>
        }
    }

    fn render_sweep(&self, sweep: &SweepReport) -> Html {
        let title = format!("{} against {}", self.report.title, sweep.table.header[0]);
        html! {
            <section class="sweep">
                <div class="heading wrap">
                    <h2>{&title}</h2>
                    {self.render_axis_switches()}
                    <div class="row export-buttons">
                        {self.render_export_button("Sweep", "SVG", Export::Sweep)}
                        {self.render_export_button("Summary", "CSV", Export::Points)}
                    </div>
                </div>
                <div class="side-by-side">
                    <WidthObserver on_resize={self.send.reform(Message::ResizeSweepPlot)}>
                        {render_plot("sweep", &title, &sweep.plot)}
                    </WidthObserver>
                    <div class="table" role="region" aria-label="Points of the sweep" tabindex="0">
                        <table data-testid="points">
                            <thead>
                                <tr>{for sweep.table.header.iter().map(|name| html! { <th scope="col">{name}</th> })}</tr>
                            </thead>
                            <tbody>{for sweep.table.rows.iter().map(|row| self.render_table_row(row))}</tbody>
                        </table>
                    </div>
                </div>
                <ul class="growth-list" data-testid="growth">
                    {for sweep.notes.iter().map(|note| html! { <li>{render_superscripts(note)}</li> })}
                </ul>
            </section>
        }
    }

    fn render_table_row(&self, &TableRow { point, ref cells }: &TableRow) -> Html {
        let is_selected = point == self.report.point.index;
        let onclick = self.send.reform(move |_| Message::SelectPoint(point));
        html! {
            <tr class={classes!(is_selected.then_some("selected"))} {onclick}>
                <th scope="row">
                    <button type="button" class="link" aria-pressed={is_selected.to_string()} title="Show its trials">
                        {&cells[0]}
                    </button>
                </th>
                {for cells[1..].iter().map(|cell| html! { <td>{cell}</td> })}
            </tr>
        }
    }

    fn render_point(&self) -> Html {
        let point = &self.report.point;
        let title = match point.title.as_str() {
            "" => self.report.title.clone(),
            values => format!("The trials with {values}"),
        };
        html! {
            <section class="point">
                <div class="heading wrap">
                    <h2>
                        {title}
                        if point.is_outside_theorem { <span class="outside-theorem">{"outside the theorem"}</span> }
                    </h2>
                    if self.report.sweep.is_none() && point.summary.quantity == Quantity::Time { {self.render_axis_switches()} }
                    <div class="row export-buttons">{self.render_export_button("Trials", "CSV", Export::Trials)}</div>
                </div>
                {self.render_statistics()}
                if let Some(caveat) = point.summary.format_caveat() {
                    <p class="warning" data-testid="censoring">{caveat}</p>
                }
                <div class="side-by-side">
                    if let Some(plots) = &point.plots {
                        {self.render_point_plot("histogram", "Histogram", &plots.histogram, Export::Histogram)}
                        if let Some(survival) = &plots.survival {
                            {self.render_point_plot("survival", "Survival curve", survival, Export::Survival)}
                        }
                    }
                </div>
                if point.summary.trial_count > 0 { {self.render_replay_controls()} }
            </section>
        }
    }

    fn render_statistics(&self) -> Html {
        let summary = &self.report.point.summary;
        let render_entry =
            |name: &str, value: Html| html! { <div><dt>{name.to_owned()}</dt><dd>{value}</dd></div> };
        let mean_name = match summary.quantity {
            Quantity::Time => "mean, in steps",
            Quantity::Probability => "probability",
            Quantity::Value => "mean",
        };
        let exact_mean = summary.mean.map(|mean| mean.to_string()).unwrap_or_default();
        let quantiles = QUANTILES.into_iter().zip(summary.format_quantiles()).map(|(probability, time)| {
            let name =
                if probability == 0.5 { "median".to_owned() } else { format!("{}%", 100.0 * probability) };
            render_entry(&name, time.into())
        });
        html! {
            <dl class="statistics">
                {render_entry(mean_name, render_readout("mean", Some(ReadoutValue::new(exact_mean, summary.format_mean()))))}
                {render_entry("95% interval", summary.format_interval().into())}
                if summary.quantity != Quantity::Probability { {for quantiles} }
            </dl>
        }
    }

    fn render_point_plot(
        &self,
        test_id: &'static str,
        title: &'static str,
        svg: &str,
        export: Export,
    ) -> Html {
        html! {
            <WidthObserver on_resize={self.send.reform(Message::ResizePointPlot)}>
                <div class="heading"><h3>{title}</h3>{self.render_export_button(title, "SVG", export)}</div>
                {render_plot(test_id, title, svg)}
            </WidthObserver>
        }
    }

    fn render_replay_controls(&self) -> Html {
        let summary = &self.report.point.summary;
        let replay = self.send.reform(|trial: u32| Message::Request(ExperimentRequest::Replay(trial)));
        let replay_slowest = summary.slowest_trial.map(|trial| replay.reform(move |_| trial as u32));
        let oncommit = move |text: String| {
            if !text.trim().is_empty() {
                // An invalid number becomes an index out of range, whose error names the valid range.
                replay.emit(parse_trial_index(&text).unwrap_or(u32::MAX));
            }
        };
        let placeholder = format!("1 to {}", format_grouped(summary.trial_count as u128));
        html! {
            <div class="row wrap">
                if let Some(onclick) = replay_slowest {
                    <button type="button" {onclick}>{"Watch the slowest trial"}</button>
                }
                <label for="trial">{if summary.slowest_trial.is_some() { "or trial number" } else { "Watch trial number" }}</label>
                <Field id="trial" value="" needs_enter=true {placeholder} {oncommit} />
            </div>
        }
    }
}

/// Converts a trial's number, counted from 1, to its index.
fn parse_trial_index(text: &str) -> Option<u32> {
    u32::try_from(number_format::parse_count(text).ok()?).ok()?.checked_sub(1)
}

/// Renders `text` in which `^` raises the next word, or the next group in parentheses.
fn render_superscripts(text: &str) -> Html {
    let mut parts = text.split('^');
    let beginning = parts.next().unwrap_or_default();
    let raised_parts = parts.map(|part| {
        let group = part.strip_prefix('(').and_then(|part| part.split_once(')'));
        let (superscript, rest) =
            group.unwrap_or_else(|| part.split_at(part.find([' ', ')']).unwrap_or(part.len())));
        html! { <><sup>{superscript}</sup>{rest}</> }
    });
    html! { <>{beginning}{for raised_parts}</> }
}

#[derive(PartialEq, Properties)]
struct WidthObserverProps {
    /// Called with the width in pixels.
    on_resize: Callback<f64>,
    children: Html,
}

/// Reports its width, so that the plot inside is drawn at that width and its text keeps its size.
#[component]
fn WidthObserver(WidthObserverProps { on_resize, children }: &WidthObserverProps) -> Html {
    let node = use_node_ref();
    let on_resize = on_resize.clone();
    let size = use_element_size(&node);
    use_effect_with(size.map(|[width, _]| width), move |width| {
        if let Some(width) = *width {
            on_resize.emit(width.into());
        }
    });
    html! { <div ref={node}>{children.clone()}</div> }
}
