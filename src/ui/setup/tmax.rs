//! Controls that lower tmax until leaders are lost: a slider, and a search for a suitable value.

use yew::prelude::*;

use crate::app_state::Action;
use crate::platform::{Worker, browser};
use crate::protocol::Parameter;
use crate::service::leader_fall::LeaderFallService;
use crate::ui::widgets::render_parameter_symbol;
use crate::ui::{AppContext, use_app};

/// The slider's smallest value.
const MIN_SLIDER_TMAX: u128 = 2;
/// Below this value, where leaders are lost within a watchable time, the slider has finer increments.
const FINE_INCREMENT_LIMIT: u128 = 200;

/// Returns the slider's values below `limit`. They grow by a twelfth (at least 1), and then by a third.
fn list_slider_values(limit: u128) -> Vec<u128> {
    let get_next_value = |&value: &u128| {
        let increment = if value < FINE_INCREMENT_LIMIT { value / 12 } else { value / 3 };
        Some(value + increment.max(1))
    };
    std::iter::successors(Some(MIN_SLIDER_TMAX), get_next_value).take_while(|&value| value < limit).collect()
}

/// Renders the slider for `tmax`. Its last position removes the override, which restores the default.
pub fn render_tmax_slider(app: &AppContext, tmax: &Parameter) -> Html {
    let values = list_slider_values(tmax.default_value.unwrap_or(tmax.value));
    let position = values.partition_point(|&value| value < tmax.value);
    let max_position = values.len();
    let name = tmax.name.to_string();
    let oninput = app.bind_action(move |event: InputEvent| {
        let value =
            browser::get_target_value(&event).parse().ok().and_then(|position: usize| values.get(position));
        Action::SlideField(name.clone(), value.map(u128::to_string).unwrap_or_default())
    });
    html! {
        <input type="range" aria-label="Turn the timer's top value down"
            min="0" max={max_position.to_string()} value={position.to_string()}
            aria-valuetext={tmax.value.to_string()} {oninput} onchange={app.bind_action(|_| Action::EndUndoGroup)} />
    }
}

/// Properties of [`TmaxSuggestion`].
#[derive(PartialEq, Properties)]
pub struct TmaxSuggestionProps {
    /// The name of the parameter that bounds the timer.
    pub parameter: AttrValue,
}

/// Offers to find and play settings under which leaders fall. It would replace events, so with any it only hints.
#[component]
pub fn TmaxSuggestion(TmaxSuggestionProps { parameter }: &TmaxSuggestionProps) -> Html {
    let app = use_app();
    // The run whose scenario is being searched. A plan starts another run, as does any change of the scenario.
    let searched_run_id = use_state_eq(|| None);
    let can_search = app.state.can_run() && app.state.settings().events.is_empty();
    let is_searching = can_search && *searched_run_id == Some(app.state.run_id);
    use_effect_with(is_searching, {
        let app = app.clone();
        let set_run_id = searched_run_id.setter();
        move |&is_searching| {
            let worker = is_searching.then(|| start_search(&app, move || set_run_id.set(None)));
            move || drop(worker)
        }
    });
    let run_id = app.state.run_id;
    html! {
        <p class="hint offer">
            {"A leader falls when a timer runs out. "}
            if is_searching {
                <span role="status">{"Looking for a "}{render_parameter_symbol(parameter)}{"…"}</span>
            } else if can_search {
                <button type="button" class="link" onclick={move |_| searched_run_id.set(Some(run_id))}>
                    {"Make the leader fall"}
                </button>
            } else {
                {"Turn "}{render_parameter_symbol(parameter)}{" down to see it happen."}
            }
        </p>
    }
}

/// Starts the worker that searches the scenario of `app`. Its reply is dispatched, and then `on_finish` is called.
fn start_search(app: &AppContext, on_finish: impl Fn() + 'static) -> Option<Worker<LeaderFallService>> {
    let dispatch = app.dispatch.clone();
    let worker = Worker::<LeaderFallService>::start(move |reply| {
        dispatch.emit(match reply {
            Ok(Ok(plan)) => Action::ApplyFallPlan(Box::new(plan)),
            Ok(Err(error)) => Action::show_error(error),
            Err(error) => {
                Action::show_error(error.choose_message("The search stopped, perhaps for lack of memory."))
            }
        });
        on_finish();
    })?;
    worker.send(&(app.state.drawing().population.clone(), Box::new(app.state.settings().clone())));
    Some(worker)
}
