//! Text fields that preserve uncommitted input, and the validation errors of scenario settings.

use gloo_events::EventListener;
use gloo_timers::callback::Timeout;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::output::render_error;
use crate::app_state::{Action, AppState};
use crate::platform::browser;
use crate::ui::use_app;

/// The delay after the last input event at which a field commits without Enter.
const DEBOUNCE_MS: u32 = 900;
/// The `keyCode` of a key that an input method handles. Safari ends the composition before it reports its last key.
const INPUT_METHOD_KEY_CODE: u32 = 229;

/// Properties of [`Field`].
#[derive(PartialEq, Properties)]
pub struct FieldProps {
    /// The element's `id`.
    pub id: AttrValue,
    /// The text that is displayed while there is no pending input.
    pub value: AttrValue,
    /// Called with the text when it is committed.
    pub oncommit: Callback<String>,
    /// The value of `aria-invalid`.
    #[prop_or_default]
    pub is_invalid: bool,
    /// Disables the debounced commit, for fields in which an incomplete value has side effects.
    #[prop_or_default]
    pub needs_enter: bool,
    /// Focuses the field and selects its text when it is mounted.
    #[prop_or_default]
    pub takes_focus: bool,
    /// Called when editing ends, with or without a commit.
    #[prop_or_default]
    pub onfinish: Callback<()>,
    /// The element's CSS classes.
    #[prop_or_default]
    pub class: Classes,
    /// The text that is displayed while the field is empty.
    #[prop_or_default]
    pub placeholder: AttrValue,
}

/// How the editing of a field ends.
#[derive(Clone, Copy, PartialEq)]
enum EditOutcome {
    Commit,
    Discard,
}

/// A text input that commits on Enter, on blur and after [`DEBOUNCE_MS`]. Escape discards pending input.
///
/// While an input method composes text, Enter and Escape are its own, and the debounce waits.
#[component]
pub fn Field(props: &FieldProps) -> Html {
    let input_ref = use_node_ref();
    // Takes precedence over `props.value`, so that a render does not overwrite the user's input.
    let pending_text = use_mut_ref(|| None::<String>);
    let debounce_timer = use_mut_ref(|| None::<Timeout>);
    let update_handle = use_force_update();
    let record_input = {
        let pending_text = pending_text.clone();
        let debounce_timer = debounce_timer.clone();
        let oncommit = props.oncommit.clone();
        let needs_enter = props.needs_enter;
        move |text: String, is_composing: bool| {
            pending_text.replace(Some(text.clone()));
            let oncommit = oncommit.clone();
            let is_debounced = !needs_enter && !is_composing;
            debounce_timer
                .replace(is_debounced.then(|| Timeout::new(DEBOUNCE_MS, move || oncommit.emit(text))));
        }
    };
    use_effect({
        let input_ref = input_ref.clone();
        let record_input = record_input.clone();
        move || {
            let input = input_ref.get().expect("the input has been rendered");
            let listener = EventListener::new(&input, "compositionend", move |event| {
                record_input(browser::get_target_value(event), false);
            });
            move || drop(listener)
        }
    });
    use_effect_with((input_ref.clone(), props.takes_focus), |(input_ref, takes_focus)| {
        if *takes_focus && let Some(input) = input_ref.cast::<HtmlInputElement>() {
            input.focus().ok();
            input.select();
        }
    });
    let oninput = {
        let update_handle = update_handle.clone();
        move |event: InputEvent| {
            record_input(browser::get_target_value(&event), event.is_composing());
            update_handle.force_update();
        }
    };
    let end_editing = {
        let pending_text = pending_text.clone();
        let oncommit = props.oncommit.clone();
        let onfinish = props.onfinish.clone();
        Callback::from(move |outcome: EditOutcome| {
            debounce_timer.take();
            if let Some(text) = pending_text.take()
                && outcome == EditOutcome::Commit
            {
                oncommit.emit(text);
            }
            onfinish.emit(());
            update_handle.force_update();
        })
    };
    let onblur = end_editing.reform(|_| EditOutcome::Commit);
    let onkeydown = move |event: KeyboardEvent| match event.key().as_str() {
        _ if event.is_composing() || event.key_code() == INPUT_METHOD_KEY_CODE => {}
        "Enter" => end_editing.emit(EditOutcome::Commit),
        "Escape" => end_editing.emit(EditOutcome::Discard),
        _ => {}
    };
    let value = pending_text.borrow().as_ref().map_or(props.value.clone(), |text| text.clone().into());
    html! {
        <input type="text" ref={input_ref} id={&props.id} class={props.class.clone()} placeholder={&props.placeholder} {value}
            aria-invalid={props.is_invalid.to_string()} autocomplete="off" autocapitalize="off" spellcheck="false"
            {oninput} {onblur} {onkeydown} />
    }
}

/// Properties of [`SettingField`].
#[derive(PartialEq, Properties)]
pub struct SettingFieldProps {
    /// The setting's key in a link. It is also the element's `id`.
    pub name: AttrValue,
    /// The setting's current value.
    pub value: AttrValue,
    /// The element's CSS classes.
    #[prop_or_default]
    pub class: Classes,
    /// The text that is displayed while the field is empty.
    #[prop_or_default]
    pub placeholder: AttrValue,
}

/// A [`Field`] that edits one setting of the scenario. Rejected text stays in it, marked as invalid.
#[component]
pub fn SettingField(SettingFieldProps { name, value, class, placeholder }: &SettingFieldProps) -> Html {
    let app = use_app();
    let setting_error = app.state.find_field_error(name);
    let rejected_text = setting_error.and_then(|(text, _)| text);
    let value = rejected_text.map_or(value.clone(), |text| text.to_owned().into());
    let key = name.clone();
    let oncommit = app.bind_action(move |text| Action::SetField(key.to_string(), text));
    html! {
        <Field id={name} {value} {oncommit} is_invalid={setting_error.is_some()} class={class.clone()} {placeholder} />
    }
}

/// Renders the error of the setting `key`, if any. The embedded view shows errors as notices instead.
pub fn render_setting_error(state: &AppState, key: &str) -> Html {
    match state.find_field_error(key) {
        Some((_, setting_error)) if !state.is_embedded => render_error(setting_error),
        _ => Html::default(),
    }
}
