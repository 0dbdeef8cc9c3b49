//! The icon button and the two-option toggle.

use yew::prelude::*;

use super::icon::Icon;

/// Properties of [`IconButton`].
#[derive(PartialEq, Properties)]
pub struct IconButtonProps {
    /// The icon to draw.
    pub icon: Icon,
    /// The accessible name and the tooltip.
    pub label: AttrValue,
    /// Called on a click.
    pub onclick: Callback<MouseEvent>,
    /// The equivalent keyboard shortcut, which the tooltip names.
    #[prop_or_default]
    pub shortcut: Option<&'static str>,
    /// The state of a toggle button, or `None` for a plain button.
    #[prop_or_default]
    pub pressed: Option<bool>,
    /// Whether the button is disabled.
    #[prop_or_default]
    pub disabled: bool,
    /// Whether `label` is also displayed beside the icon.
    #[prop_or_default]
    pub shows_label: bool,
}

/// A toolbar button with an icon and a tooltip.
#[component]
pub fn IconButton(props: &IconButtonProps) -> Html {
    let IconButtonProps { icon, label, onclick, shortcut, pressed, disabled, shows_label } = props;
    let title = shortcut.map_or(label.to_string(), |key| format!("{label} ({key})"));
    html! {
        <button type="button" class="tool" {title} aria-label={label} {onclick} disabled={*disabled}
            aria-pressed={pressed.map(|pressed| pressed.to_string())}>
            {icon.render()}
            if *shows_label { <span>{label}</span> }
        </button>
    }
}

/// The texts of a toggle's two buttons.
pub struct ToggleLabels {
    /// The text of the button that sets `false`.
    pub off: &'static str,
    /// The text of the button that sets `true`.
    pub on: &'static str,
}

/// Renders a group of two buttons that set a boolean, whose current value is `value`.
///
/// `onchange` gets the clicked value.
pub fn render_toggle(
    label: &'static str,
    option_labels: ToggleLabels,
    value: bool,
    onchange: &Callback<bool>,
) -> Html {
    let buttons = [(option_labels.off, false), (option_labels.on, true)].map(|(text, option)| {
        let onclick = onchange.reform(move |_| option);
        html! { <button type="button" aria-pressed={(value == option).to_string()} {onclick}>{text}</button> }
    });
    html! { <div class="segmented-control" role="group" aria-label={label}>{for buttons}</div> }
}
