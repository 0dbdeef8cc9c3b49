//! The interface between a service and the worker that runs it.

use std::io::{self, Write};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::storage::{StorageReply, StorageRequest};

/// Milliseconds for which [`Service::work`] runs before pending requests are handled: half a frame at 60 Hz.
pub const SLICE_MS: f64 = 8.0;

/// The state and the request handler of one kind of worker.
pub trait Service: Default + 'static {
    /// The name of the worker, by which it selects this service.
    const NAME: &str;
    /// A message from the page.
    type Request: Serialize + DeserializeOwned;
    /// A message to the page.
    type Reply: Serialize + DeserializeOwned + 'static;

    /// Handles `request`, and sends any replies through `host`. A call of [`Self::work`] follows.
    fn handle_request(&mut self, request: Self::Request, host: &impl Host<Self::Reply>);

    /// Continues background work for about [`SLICE_MS`], and returns when to call it again.
    fn work(&mut self, _host: &impl Host<Self::Reply>) -> NextWork {
        NextWork::OnRequest
    }
}

/// When [`Service::work`] is to be called again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NextWork {
    /// As soon as pending requests have been handled.
    Now,
    /// After [`SLICE_MS`].
    Soon,
    /// After the next request.
    OnRequest,
}

/// A monotonic clock.
pub trait Clock {
    /// Returns the milliseconds since an arbitrary origin.
    fn now_ms(&self) -> f64;
}

/// The I/O that is available to a service whose replies have the type `Reply`.
pub trait Host<Reply>: Clock {
    /// Sends `reply` to the page.
    fn send_reply(&self, reply: Reply);

    /// Sends the page a file to download, whose bytes are what `write` writes.
    fn send_file(&self, name: &str, media_type: &str, write: impl FnOnce(&mut dyn Write) -> io::Result<()>);

    /// Sends the page a file to download that contains `text`.
    fn send_text_file(&self, name: &str, media_type: &str, text: &str) {
        self.send_file(name, media_type, |output| output.write_all(text.as_bytes()));
    }

    /// Starts `request` asynchronously. When it ends, the host sends its outcome as converted by `to_reply`.
    fn start_storage_request(&self, request: StorageRequest, to_reply: fn(StorageReply) -> Reply);
}
