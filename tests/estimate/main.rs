//! The estimate of the holding time, against exact values, direct trials and its own proofs.
#![cfg(not(target_arch = "wasm32"))]

mod accuracy;
mod advice;
mod command;
#[path = "../common/mod.rs"]
mod common;
mod failure_site;
mod leaders;
mod support;
mod text;
