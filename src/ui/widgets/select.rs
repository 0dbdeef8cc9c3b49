//! A controlled drop-down list.

use web_sys::HtmlSelectElement;
use yew::prelude::*;

use crate::platform::browser;

/// Options under a heading.
#[derive(PartialEq)]
pub struct OptionGroup {
    /// The heading.
    pub label: &'static str,
    /// The options, as `(value, displayed text)`.
    pub options: Vec<(AttrValue, String)>,
}

/// Properties of [`Select`].
#[derive(PartialEq, Properties)]
pub struct SelectProps {
    /// The element's `id`.
    pub id: AttrValue,
    /// The options, as `(value, displayed text)`.
    pub options: Vec<(AttrValue, String)>,
    /// Further options, after `options`.
    #[prop_or_default]
    pub groups: Vec<OptionGroup>,
    /// The value of the selected option.
    pub value: AttrValue,
    /// Called with the value that the user selects.
    pub onchange: Callback<String>,
}

/// A `<select>` whose selection is reset to `value` after every render.
#[component]
pub fn Select(SelectProps { id, options, groups, value, onchange }: &SelectProps) -> Html {
    let select_ref = use_node_ref();
    // After user input the `selected` attribute has no effect, so the `value` property is set instead.
    use_effect({
        let select_ref = select_ref.clone();
        let value = value.clone();
        move || {
            if let Some(select) = select_ref.cast::<HtmlSelectElement>() {
                select.set_value(&value);
            }
        }
    });
    html! {
        <select {id} ref={select_ref} onchange={onchange.reform(|event: Event| browser::get_target_value(&event))}>
            {render_options(options)}
            {for groups.iter().map(|group| html! { <optgroup label={group.label}>{render_options(&group.options)}</optgroup> })}
        </select>
    }
}

fn render_options(options: &[(AttrValue, String)]) -> Html {
    options.iter().map(|(value, text)| html! { <option {value}>{text}</option> }).collect()
}
