//! The protocol language, from source text to a checked syntax tree, and its interpreter. `docs/language.md` is its reference.
//!
//! [`Program::parse`] is the entry point. The `protocol` module binds a program to parameter values, and
//! `backend` compiles the result.

pub(crate) mod arithmetic;
pub mod ast;
mod diagnostic;
mod interpreter;
mod interval;
pub mod lexer;
mod limits;
mod parser;
mod preset;
mod real;
mod semantics;
mod typography;

pub use ast::{Program, Specification};
pub use diagnostic::{Diagnostic, SourceLocation};
pub(crate) use interpreter::{IdRange, Interpreter, LineTrace};
pub(crate) use interval::Interval;
pub use lexer::is_protocol_source;
pub use limits::MAX_SOURCE_BYTES;
pub(crate) use limits::{MAX_INTERACTION_LINES, MAX_PREDICATES, MAX_VARIABLES};
pub use preset::{FaultPreset, StartPreset};
pub(crate) use real::{RealEvaluator, evaluate_real};
pub(crate) use semantics::Semantics;
pub(crate) use typography::migrate_source;
pub use typography::{normalize_source, strip_quotes};
