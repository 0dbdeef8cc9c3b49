//! Loosely-stabilizing leader election in population protocols on arbitrary graphs.
//!
//! Each module uses only those that `docs/architecture.md` lists above it.
#![deny(missing_docs)]

pub mod app_state;
pub mod backend;
pub mod chart;
pub mod checker;
mod csv_text;
pub mod editor;
pub mod estimate;
pub mod experiment;
pub mod graph;
pub mod language;
pub mod layout;
pub mod limits;
pub mod number_format;
pub mod protocol;
pub mod render;
pub mod rng;
pub mod scenario;
pub mod scheduler;
pub mod service;
pub mod simulation;
pub mod statistics;
pub mod storage;
pub mod unicode;
mod work;

#[cfg(not(target_arch = "wasm32"))]
pub mod cli;
#[cfg(target_arch = "wasm32")]
pub mod platform;
#[cfg(target_arch = "wasm32")]
pub mod ui;
