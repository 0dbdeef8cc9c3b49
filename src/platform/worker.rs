//! The page's handle to a Web Worker that runs a [`Service`].

use std::cell::Cell;
use std::marker::PhantomData;
use std::rc::Rc;

use gloo_events::EventListener;
use js_sys::{Array, Object, Reflect};
use wasm_bindgen::JsCast;
use web_sys::{Event, WorkerOptions};

use super::browser::document;
use super::download::save_file;
use super::transport::{EncodedMessage, decode_message, encode_message, get_message_data};
use crate::service::Service;

/// The message that `static/boot-worker.js` posts if it cannot load the program.
const LOAD_FAILED: &str = "load-failed";

/// Why a worker can no longer be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WorkerError {
    /// It never became ready: its files could not be fetched or started.
    LoadFailed,
    /// It raised an error after it became ready.
    Crashed,
}

impl WorkerError {
    /// The files of each build have their own names, so those of an outdated page no longer exist.
    const LOAD_FAILED_MESSAGE: &str = "A part of Tenure could not be loaded. The connection is down, or the site has \
        been updated since this page was opened. Try again, or reload the page.";

    /// Returns the message for the user. `crash_message` says what a crash means for their work.
    pub fn choose_message(self, crash_message: &'static str) -> &'static str {
        if self == Self::Crashed { crash_message } else { Self::LOAD_FAILED_MESSAGE }
    }
}

/// A worker that runs the service `S`. Dropping it terminates the worker.
pub struct Worker<S>(UntypedWorker, PhantomData<S>);

impl<S: Service> Worker<S> {
    /// Starts a worker, whose replies and errors go to `on_reply`. Files that it sends are downloaded.
    ///
    /// If the browser cannot create it, calls `on_reply` with the error and returns `None`.
    pub fn start(on_reply: impl Fn(Result<S::Reply, WorkerError>) + 'static) -> Option<Self> {
        let worker =
            UntypedWorker::start(S::NAME, Rc::new(move |event| on_reply(event.map(decode_message))))?;
        Some(Self(worker, PhantomData))
    }

    /// Sends `request`. A worker that is still loading queues it, and requests are handled in order.
    pub fn send(&self, request: &S::Request) {
        self.0.send_message(&encode_message(request));
    }
}

type ReplyHandler = Rc<dyn Fn(Result<&Event, WorkerError>)>;

/// The part of [`Worker`] that is the same for every service.
struct UntypedWorker {
    worker: web_sys::Worker,
    _listeners: [EventListener; 2],
}

/// Returns the URL that the build has written into the `<link>` with `element_id`.
fn get_link_url(element_id: &str) -> String {
    let link = document().get_element_by_id(element_id).expect("index.html has a link with this ID");
    Reflect::get(&link, &"href".into()).ok().and_then(|href| href.as_string()).unwrap_or_default()
}

/// Removes and returns the worker called `name`, if `static/boot.js` has started one.
fn take_early_worker(name: &str) -> Option<web_sys::Worker> {
    let workers = Reflect::get(&js_sys::global(), &"earlyWorkers".into()).ok()?;
    let worker = Reflect::get(&workers, &name.into()).ok()?.dyn_into().ok()?;
    Reflect::delete_property(workers.unchecked_ref::<Object>(), &name.into()).ok()?;
    Some(worker)
}

impl UntypedWorker {
    fn start(name: &str, on_reply: ReplyHandler) -> Option<Self> {
        let options = WorkerOptions::new();
        options.set_name(name);
        let create_worker = || web_sys::Worker::new_with_options(&get_link_url("boot-worker"), &options);
        let started = take_early_worker(name).map_or_else(create_worker, Ok);
        let worker = started.map_err(|_| on_reply(Err(WorkerError::LoadFailed))).ok()?;
        let program = Array::of2(&get_link_url("app-js").into(), &wasm_bindgen::module());
        worker.post_message(&program).expect("a WebAssembly.Module is cloneable");
        let is_ready = Rc::new(Cell::new(false));
        let on_error = {
            let is_ready = is_ready.clone();
            let on_reply = on_reply.clone();
            move |_: &Event| {
                on_reply(Err(if is_ready.get() { WorkerError::Crashed } else { WorkerError::LoadFailed }));
            }
        };
        let on_message = move |event: &Event| {
            let data = get_message_data(event);
            if let Some(file) = data.dyn_ref() {
                save_file(file);
            } else if data.is_null() {
                is_ready.set(true);
            } else if data == LOAD_FAILED {
                on_reply(Err(WorkerError::LoadFailed));
            } else {
                on_reply(Ok(event));
            }
        };
        let _listeners = [
            EventListener::new(&worker, "error", on_error),
            EventListener::new(&worker, "message", on_message),
        ];
        Some(Self { worker, _listeners })
    }

    fn send_message(&self, message: &EncodedMessage) {
        self.worker
            .post_message_with_transfer(&message.bytes, &message.transfer_list)
            .expect("an ArrayBuffer is transferable");
    }
}

impl Drop for UntypedWorker {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}
