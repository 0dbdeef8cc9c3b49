//! Thin wrappers around the DOM and other browser APIs of the page's thread.

use std::cell::RefCell;
use std::rc::Rc;

use gloo_render::{AnimationFrame, request_animation_frame};
use wasm_bindgen::prelude::*;
use web_sys::{
    CanvasRenderingContext2d, Element, HtmlCanvasElement, HtmlInputElement, MediaQueryList, Storage,
};
use yew::prelude::*;

use crate::graph::Point;

/// The global `window`.
pub fn window() -> web_sys::Window {
    web_sys::window().expect("the page has a window")
}

/// The global `document`.
pub fn document() -> web_sys::Document {
    window().document().expect("the window has a document")
}

/// Evaluates the CSS media `query`, which must be valid.
pub fn match_media(query: &str) -> MediaQueryList {
    window().match_media(query).ok().flatten().expect("the query is well formed")
}

/// Returns `localStorage`, or `None` where the browser denies it.
pub fn get_local_storage() -> Option<Storage> {
    window().local_storage().ok().flatten()
}

/// Returns `sessionStorage`, or `None` where the browser denies it.
pub fn get_session_storage() -> Option<Storage> {
    window().session_storage().ok().flatten()
}

/// Returns the keys in `storage` that start with `prefix`.
pub fn list_storage_keys(storage: &Storage, prefix: &str) -> Vec<String> {
    let keys = (0..storage.length().unwrap_or(0)).filter_map(|index| storage.key(index).ok()?);
    keys.filter(|key| key.starts_with(prefix)).collect()
}

/// Returns whether this document was loaded by a reload.
pub fn is_reload() -> bool {
    let performance = window().performance().expect("a window has a Performance object");
    let navigation = performance.get_entries_by_type("navigation").get(0);
    js_sys::Reflect::get(&navigation, &"type".into()).is_ok_and(|kind| kind == "reload")
}

/// Returns the page's URL without its fragment.
pub fn get_page_url() -> String {
    let mut url = window().location().href().unwrap_or_default();
    url.truncate(url.find('#').unwrap_or(url.len()));
    url
}

/// Formats `time_ms`, in milliseconds since 1970, as the date and the minute in the user's locale.
pub fn format_local_time(time_ms: u64) -> String {
    let options = r#"{"dateStyle": "short", "timeStyle": "short"}"#;
    let options = js_sys::JSON::parse(options).expect("the options are JSON");
    js_sys::Date::new(&(time_ms as f64).into()).to_locale_string("default", &options).into()
}

/// Returns 64 bits from the browser's entropy source, for new seeds and keys.
pub fn generate_random_bits() -> u64 {
    getrandom::u64().expect("the browser has a source of randomness")
}

/// Returns a random seed of at most six digits.
pub fn generate_seed() -> u64 {
    const SEEDS: std::ops::Range<u64> = 2..1_000_000;
    SEEDS.start + generate_random_bits() % (SEEDS.end - SEEDS.start)
}

/// Returns the value of the input, select or text area that is the target of `event`.
pub fn get_target_value(event: &impl AsRef<Event>) -> String {
    let field = event.as_ref().target().expect("an event has a target");
    js_sys::Reflect::get(&field, &"value".into()).ok().and_then(|value| value.as_string()).unwrap_or_default()
}

/// Returns whether the target of `event`, which must be a checkbox, is checked.
pub fn is_checked(event: &Event) -> bool {
    event.target_unchecked_into::<HtmlInputElement>().checked()
}

/// Returns whether the target of `event`, or one of its ancestors, matches `selector`.
pub fn is_target_within(event: &Event, selector: &str) -> bool {
    event.target_dyn_into::<Element>().is_some_and(|target| matches!(target.closest(selector), Ok(Some(_))))
}

/// Matches the elements in which key presses and pastes are text input.
pub const TEXT_FIELD_SELECTOR: &str = "input[type=text], textarea";

/// Creates a canvas that is not attached to the document.
pub fn create_canvas() -> HtmlCanvasElement {
    document().create_element("canvas").expect("`canvas` is a valid tag").unchecked_into()
}

/// Resizes `canvas` to `size` CSS pixels times `density`, and returns its 2D context.
pub fn prepare_canvas(canvas: &HtmlCanvasElement, size: Point, density: f32) -> CanvasRenderingContext2d {
    let [width, height] = size.map(|side| ((side * density).round() as u32).max(1));
    if [canvas.width(), canvas.height()] != [width, height] {
        canvas.set_width(width);
        canvas.set_height(height);
    }
    canvas.get_context("2d").ok().flatten().expect("a canvas has a 2D context").unchecked_into()
}

/// Runs at most one task before each animation frame.
#[derive(Clone, Default)]
pub struct FrameScheduler(Rc<RefCell<Option<AnimationFrame>>>);

impl FrameScheduler {
    /// Schedules `task` for the next frame, unless a task is already scheduled.
    pub fn request(&self, task: impl FnOnce() + 'static) {
        let pending = self.0.clone();
        self.0.borrow_mut().get_or_insert_with(|| {
            request_animation_frame(move |_| {
                let _running = pending.take();
                task();
            })
        });
    }
}
