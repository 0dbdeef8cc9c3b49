//! The engine: the states of all agents, and the choice of the backend that executes each batch of steps.
//!
//! A quiet configuration runs in the timer loop (`quiet`), and a large population with few states in the table loop
//! (`tabulated`). Any other runs in the interpreter (`interpreted`) until that has cost about as much as compiling would,
//! and from then on as WebAssembly (`compiled`). No result depends on the choice.

mod batch;
mod compiled;
mod faults;
mod forecast;
mod guard_policy;
mod host;
mod init;
mod interpreted;
mod memory;
mod observables;
mod program;
mod quiet;
mod state;
mod state_column;
mod status;
mod stepping;
mod style;
mod table_policy;
mod tabulated;
mod timer_column;

pub(super) use batch::{Batch, CoinSuccess};
pub(super) use faults::AgentFault;
pub use forecast::AwaitedEvent;
pub(super) use forecast::Expiry;
pub use host::{WasmInstance, WasmRuntime, register_runtime};
pub(super) use quiet::{ActiveCountdown, QuietView};
pub use state::{Engine, ExecutionMode};
