//! The playback bar: play, pause, step, speed, the timeline and the step counter.

mod counter;
mod jump;
mod show;
mod speed;
mod timeline;

pub use jump::format_milestone;

use yew::prelude::*;

use super::faults::FaultMenuItems;
use super::share::FullPageLink;
use super::widgets::{Icon, IconButton, Menu};
use super::{AppContext, use_app};
use crate::app_state::Action;
use crate::limits::MAX_COUNT;
use crate::platform::browser::generate_seed;
use crate::simulation::SeekTarget;
use counter::StepCounter;
use jump::JumpMenuItems;
use show::ShowMenuItems;
use speed::render_speed_slider;
use timeline::Timeline;

/// The playback bar.
#[component]
pub fn PlaybackBar() -> Html {
    let app = use_app();
    let disabled = !app.state.can_run();
    html! {
        <section class="playback" aria-label="Playback">
            <div class="buttons">
                <IconButton icon={Icon::Restart} label="Restart" {disabled} onclick={app.bind_action(|_| Action::Restart)} />
                <IconButton icon={Icon::Back} label="One step back" shortcut="," {disabled}
                    onclick={app.bind_action(|_| Action::Seek(Some(SeekTarget::Back(1))))} />
                {render_play_button(&app)}
                <IconButton icon={Icon::Step} label="One step" shortcut="." {disabled} onclick={app.bind_action(|_| Action::Step)} />
                <IconButton icon={Icon::Dice} label="New seed" shortcut="N"
                    onclick={app.bind_action(|_| Action::set_field("seed", generate_seed()))} />
            </div>
            {render_speed_slider(&app)}
            <Timeline />
            <div class="menus">
                <Menu label="Jump" {disabled}><JumpMenuItems /></Menu>
                <Menu label="Faults" {disabled}><FaultMenuItems /></Menu>
                <Menu label="Show" {disabled}><ShowMenuItems /></Menu>
            </div>
            <StepCounter />
            if app.state.is_embedded { <FullPageLink /> }
        </section>
    }
}

/// Renders the Play or Pause button. At the last possible step, Play restarts the run.
fn render_play_button(app: &AppContext) -> Html {
    let is_playing = app.state.is_playing && app.state.can_run();
    let onclick = {
        let app = app.clone();
        move |_| {
            if !is_playing && app.snapshots.get_latest().status.is_some_and(|status| status.step == MAX_COUNT)
            {
                app.dispatch.emit(Action::Restart);
            }
            app.dispatch.emit(Action::SetPlaying(!is_playing));
        }
    };
    let label = if is_playing { "Pause" } else { "Play" };
    let icon = if is_playing { Icon::Pause } else { Icon::Play };
    html! {
        <button type="button" class="play" data-testid="play" aria-label={label} title={format!("{label} (Space)")}
            disabled={!app.state.can_run()} {onclick}>
            {icon.render()}
        </button>
    }
}
