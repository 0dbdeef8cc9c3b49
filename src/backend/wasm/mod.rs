//! Compiles a bound program to WebAssembly modules. `compiler` is the entry point, and `interface` defines what a
//! module shares with its host.
//!
//! | Layer | Modules |
//! |---|---|
//! | Functions | `driver`, `fast_loop`, `leader_counter`, `general_step`, `safety`, `aggregates`, `hash_table` |
//! | The language | `transition`, `step_effects`, `expression`, `arithmetic` |
//! | Values | `dataflow`, `simplify` |
//! | Instructions | `function_builder`, `emit`, `memory` |

mod aggregates;
mod arithmetic;
mod compiler;
mod dataflow;
mod driver;
mod emit;
mod expression;
mod fast_loop;
mod function_builder;
mod functions;
mod general_step;
mod hash_table;
mod interface;
mod leader_counter;
mod memory;
mod safety;
mod simplify;
mod step_effects;
mod transition;

pub(crate) use compiler::compile;
pub use interface::{ENTRY_POINT_COUNT, EXPORT_NAME, IMPORT_MODULE, IMPORT_NAME};
pub(crate) use interface::{EntryPoint, TimeoutWatch};
