//! The warning that an experiment or a check does not use the draft that is open in the Protocol view.

use yew::prelude::*;

use crate::app_state::{Action, extract_title};
use crate::language::normalize_source;
use crate::platform::drafts::Draft;
use crate::scenario::Tab;
use crate::ui::AppContext;
use crate::ui::widgets::render_protocol_title;

/// Renders a warning if this tab's open draft differs from the running protocol, and otherwise nothing.
///
/// `subject` is what uses the protocol, such as `an experiment`.
pub fn render_unrun_draft_notice(app: &AppContext, subject: &str) -> Html {
    let protocol = &app.state.settings().protocol;
    let draft = Draft::load_open(protocol)
        .filter(|draft| normalize_source(&draft.text) != protocol.definition().source);
    let show_draft = app.bind_action(|_| Action::ShowTab(Tab::Protocol));
    html! {
        if let Some(draft) = draft {
            <p class="stale" data-testid="unrun-draft">
                {format!("Your draft “{}” has not been run, so {subject} uses ", extract_title(&draft.text))}
                if protocol.is_user_defined() { {"the last text that was"} } else { {render_protocol_title(protocol)} }{". "}
                <button type="button" class="link" onclick={show_draft}>{"Go to the draft"}</button>
            </p>
        }
    }
}
