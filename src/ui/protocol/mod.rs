//! The Protocol view: shows the source of the running protocol, and edits drafts that can replace it.

mod code_editor;
mod draft_notice;
mod highlighting;
mod library;
mod reference;
mod start_check;
mod view;

pub use draft_notice::render_unrun_draft_notice;
pub use view::ProtocolView;
