//! The browser's side of the page and its workers: message transport, IndexedDB, `localStorage`, downloads and the
//! WebAssembly runtime. It compiles for wasm32 only.

pub(crate) mod browser;
mod database;
mod document_store;
mod download;
pub(crate) mod drafts;
mod event_loop;
pub(crate) mod journal;
pub(crate) mod persistence;
mod transport;
pub(crate) mod trial_store;
mod wasm_runtime;
mod worker;
mod worker_host;

pub(crate) use download::Download;
pub use event_loop::start_worker;
pub(crate) use worker::{Worker, WorkerError};
