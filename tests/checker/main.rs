//! The exact check, against reference values, a naive solver, closed forms and trials.
#![cfg(not(target_arch = "wasm32"))]

mod command;
#[path = "../common/mod.rs"]
mod common;
mod counterexamples;
mod generated;
#[path = "../language/generator.rs"]
mod generator;
mod graphs;
#[allow(dead_code, reason = "only the tests of the language compare executed lines")]
#[path = "../language/interpreter.rs"]
mod interpreter;
mod library;
mod limits;
mod naive;
mod prism;
mod support;
mod times;
