//! The Yew components of the page, and the code that connects them to the workers and the URL.

mod about;
mod app;
mod backup;
mod check;
mod context;
mod estimate;
mod experiment;
mod faults;
mod file_input;
mod graph_canvas;
mod graph_view;
mod header;
mod import;
mod notices;
mod playback;
mod protocol;
mod readouts;
mod save;
mod setup;
mod share;
mod shortcuts;
mod snapshot_store;
mod url_sync;
mod widgets;
mod worker_clients;

use context::{AppContext, use_app, use_latest_snapshot};
use graph_canvas::GraphController;

use crate::platform::browser;

/// Renders the page into the element `#app`.
pub fn start_page() {
    let root = browser::document().get_element_by_id("app").expect("index.html has the element #app");
    yew::Renderer::<app::App>::with_root(root).render();
}
