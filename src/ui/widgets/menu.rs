//! A button with a drop-down panel.

use gloo_events::EventListener;
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, Node};
use yew::prelude::*;

use super::icon::Icon;
use crate::platform::browser::{document, is_target_within};

/// Matches the elements whose click closes the panel.
const CLOSING_ITEM_SELECTOR: &str = ":is(a, button):not(.stays *)";

/// Properties of [`Menu`].
#[derive(PartialEq, Properties)]
pub struct MenuProps {
    /// The button's text.
    pub label: &'static str,
    /// The panel's content, which is mounted only while the menu is open.
    pub children: Html,
    /// Whether the button is disabled.
    #[prop_or_default]
    pub disabled: bool,
}

/// A drop-down menu. It closes on Escape, on a press or focus outside it, and on a click on a link or
/// button that has no ancestor of class `stays`.
#[component]
pub fn Menu(MenuProps { label, children, disabled }: &MenuProps) -> Html {
    let is_open = use_state_eq(|| false);
    let menu_ref = use_node_ref();
    let button_ref = use_node_ref();
    use_effect_with(*is_open, {
        let open_setter = is_open.setter();
        let menu_ref = menu_ref.clone();
        move |&is_open| {
            let close_if_outside = move |event: &Event| {
                let target = event.target().and_then(|target| target.dyn_into::<Node>().ok());
                if menu_ref.get().is_some_and(|menu| !menu.contains(target.as_ref())) {
                    open_setter.set(false);
                }
            };
            let add_listener =
                |event_type| EventListener::new(&document(), event_type, close_if_outside.clone());
            let listeners = is_open.then(|| ["pointerdown", "focusin"].map(add_listener));
            move || drop(listeners)
        }
    });
    let close_if = {
        let open_setter = is_open.setter();
        let button_ref = button_ref.clone();
        Callback::from(move |should_close: bool| {
            if should_close {
                open_setter.set(false);
                if let Some(button) = button_ref.cast::<HtmlElement>() {
                    button.focus().ok();
                }
            }
        })
    };
    let onkeydown = close_if.reform(|event: KeyboardEvent| event.key() == "Escape");
    let onclick = close_if.reform(|event: MouseEvent| is_target_within(&event, CLOSING_ITEM_SELECTOR));
    let toggle_panel = {
        let is_open = is_open.clone();
        move |_| is_open.set(!*is_open)
    };
    html! {
        <div class="menu" ref={menu_ref} {onkeydown}>
            <button type="button" class="tool" ref={button_ref} aria-expanded={is_open.to_string()}
                disabled={*disabled} onclick={toggle_panel}>
                {*label}{Icon::ChevronDown.render()}
            </button>
            if *is_open { <div class="panel" {onclick}>{children.clone()}</div> }
        </div>
    }
}
