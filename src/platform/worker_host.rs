//! The clock, the reply channel and the storage of a service that runs in a Web Worker.

use std::io::{self, Write};

use serde::Serialize;
use web_sys::Performance;

use super::document_store::run_request;
use super::download::Download;
use super::transport::{get_worker_scope, post_reply};
use crate::service::{Clock, Host};
use crate::storage::{StorageReply, StorageRequest};

/// The [`Host`] of every service in the browser.
pub(super) struct WorkerHost {
    performance: Performance,
}

impl WorkerHost {
    /// Creates a host. It must be called in a worker.
    pub(super) fn new() -> Self {
        let performance = get_worker_scope().performance().expect("a worker has a Performance object");
        Self { performance }
    }
}

impl Clock for WorkerHost {
    fn now_ms(&self) -> f64 {
        self.performance.now()
    }
}

impl<Reply: Serialize + 'static> Host<Reply> for WorkerHost {
    fn send_reply(&self, reply: Reply) {
        post_reply(&reply);
    }

    fn send_file(&self, name: &str, media_type: &str, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) {
        let file = Download::from_writer(write).into_file(name, media_type);
        get_worker_scope().post_message(&file).expect("a File is cloneable");
    }

    fn start_storage_request(&self, request: StorageRequest, to_reply: fn(StorageReply) -> Reply) {
        wasm_bindgen_futures::spawn_local(async move { post_reply(&to_reply(run_request(request).await)) });
    }
}
