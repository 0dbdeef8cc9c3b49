//! Asks the browser to keep the site's storage until the user removes it.

use std::cell::Cell;

use wasm_bindgen::prelude::*;
use yew::Callback;

#[wasm_bindgen]
extern "C" {
    /// Both fail outside a secure context, which has no `navigator.storage`.
    #[wasm_bindgen(catch, js_namespace = ["navigator", "storage"])]
    async fn persist() -> Result<JsValue, JsValue>;
    #[wasm_bindgen(catch, js_namespace = ["navigator", "storage"])]
    async fn persisted() -> Result<JsValue, JsValue>;
}

/// Returns whether storage is persistent, without asking the user.
pub async fn is_storage_persistent() -> bool {
    persisted().await.is_ok_and(|value| value.is_truthy())
}

/// Requests persistent storage, once in the page's lifetime, and reports whether it is granted.
///
/// Firefox asks the user, so `on_result` first gets the current status.
pub fn request_persistence(on_result: Callback<bool>) {
    thread_local!(static HAS_REQUESTED: Cell<bool> = const { Cell::new(false) });
    if !HAS_REQUESTED.replace(true) {
        wasm_bindgen_futures::spawn_local(async move {
            on_result.emit(is_storage_persistent().await);
            on_result.emit(persist().await.is_ok_and(|value| value.is_truthy()));
        });
    }
}
