//! The ways to execute transitions. None keeps the state of a run: `simulation` owns that, and chooses among them.
//!
//! | Backend | Takes |
//! |---|---|
//! | `interpreter` | One step, at any width |
//! | `wasm` | Batches of steps, in 64 bits |
//! | `table_loop` | Batches of steps of a program with a `state_table`: few states, and no identifiers |
//! | `timer_loop` | Batches of steps in a quiet configuration, at any width |

pub(crate) mod interpreter;
pub(crate) mod layout;
pub(crate) mod state_table;
pub(crate) mod table_loop;
pub(crate) mod timer_loop;
pub mod wasm;
