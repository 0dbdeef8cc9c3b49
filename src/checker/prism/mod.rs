//! Writes a model in the PRISM language, which PRISM and Storm read. It translates the syntax tree, so the size of
//! the text does not depend on the number of configurations.

mod model_text;
mod translator;

pub use model_text::export_prism;
