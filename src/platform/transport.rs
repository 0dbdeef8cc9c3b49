//! Encodes the messages between the page and a worker as bytes, which are transferred without a copy.

use js_sys::{Array, Uint8Array};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{DedicatedWorkerGlobalScope, Event, MessageEvent};

/// The arguments of `postMessage`.
pub(super) struct EncodedMessage {
    /// The message in postcard's format.
    pub bytes: Uint8Array,
    /// The buffer of `bytes`, whose ownership passes to the receiver.
    pub transfer_list: Array,
}

/// Encodes a request or a reply.
pub(super) fn encode_message(message: &impl Serialize) -> EncodedMessage {
    let bytes = Uint8Array::from(&postcard::to_vec(message).expect("every message is serializable")[..]);
    let transfer_list = Array::of1(&bytes.buffer());
    EncodedMessage { bytes, transfer_list }
}

/// Returns the data of `event`, which must be a `MessageEvent`.
pub(super) fn get_message_data(event: &Event) -> JsValue {
    event.unchecked_ref::<MessageEvent>().data()
}

/// Decodes the data of `event`, which must be an encoded `T`.
pub(super) fn decode_message<T: DeserializeOwned>(event: &Event) -> T {
    let bytes = get_message_data(event).unchecked_into::<Uint8Array>().to_vec();
    postcard::from_bytes(&bytes).expect("the sender and the receiver are of the same build")
}

/// Returns the global object. It must be called in a worker.
pub(super) fn get_worker_scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

/// Posts `null`, which tells the page that this worker has loaded, so that a later error is a crash.
pub(super) fn post_ready_signal() {
    get_worker_scope().post_message(&JsValue::NULL).expect("null is cloneable");
}

/// Posts `reply` from this worker to the page.
pub(super) fn post_reply(reply: &impl Serialize) {
    let EncodedMessage { bytes, transfer_list } = encode_message(reply);
    get_worker_scope()
        .post_message_with_transfer(&bytes, &transfer_list)
        .expect("an ArrayBuffer is transferable");
}
