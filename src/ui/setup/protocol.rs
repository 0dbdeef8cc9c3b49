//! The choice of protocol.

use strum::VariantArray;
use yew::prelude::*;

use crate::app_state::Action;
use crate::protocol::{LIBRARY, Listing, ProtocolDescription, ProtocolGroup, ProtocolKind};
use crate::ui::widgets::{OptionGroup, Select, render_protocol_title, render_setting_error};
use crate::ui::{AppContext, use_app};

/// Radio buttons for the featured protocols, and a drop-down list of the others.
#[component]
pub fn ProtocolSection() -> Html {
    let app = use_app();
    let featured_entries = LIBRARY.iter().filter(|entry| entry.listing == Listing::Featured);
    html! {
        <section>
            <div class="heading protocol-picker">
                <h2 id="protocols">{"Protocol"}</h2>
                <label for="other-protocol" class="visually-hidden">{"Another protocol"}</label>
                {render_other_protocol_select(&app)}
            </div>
            <div class="protocols" role="radiogroup" aria-labelledby="protocols">
                {for featured_entries.map(|entry| render_radio_button(&app, &ProtocolKind::from_entry(entry)))}
            </div>
            {render_setting_error(&app.state, "protocol")}
            <p class="hint">{&*app.state.settings().protocol.description().summary}</p>
        </section>
    }
}

fn render_radio_button(app: &AppContext, protocol: &ProtocolKind) -> Html {
    let &ProtocolDescription { name, category, .. } = protocol.description();
    html! {
        <label>
            <input type="radio" name="protocol" value={name} checked={*protocol == app.state.settings().protocol}
                onchange={app.bind_action(move |_| Action::set_field("protocol", name))} />
            <span class="math">{render_protocol_title(protocol)}</span>{" "}{category}
        </label>
    }
}

/// Renders the list of the protocols that have no radio button. An unlisted one is there while it is selected.
fn render_other_protocol_select(app: &AppContext) -> Html {
    let selected = app.state.settings().protocol.clone();
    let &ProtocolDescription { name, ref title, listing, .. } = selected.description();
    let mut options = vec![(AttrValue::default(), "Others…".to_owned())];
    if listing == Listing::Unlisted {
        options.push((name.into(), title.clone()));
    }
    let groups: Vec<OptionGroup> = ProtocolGroup::VARIANTS.iter().copied().map(create_option_group).collect();
    let value = if listing == Listing::Featured { "" } else { name };
    let onchange = app.bind_action(move |name: String| {
        Action::SetProtocol(ProtocolKind::from_name(&name).unwrap_or(selected.clone()))
    });
    html! { <Select id="other-protocol" {options} {groups} {value} {onchange} /> }
}

/// Returns the options of `group`, without parsing any source.
fn create_option_group(group: ProtocolGroup) -> OptionGroup {
    let entries = group.list_entries().filter(|entry| entry.listing == Listing::Listed);
    OptionGroup {
        label: group.title(),
        options: entries.map(|entry| (entry.name.into(), entry.title().to_owned())).collect(),
    }
}
