//! The import and the export of a compiled module.

use crate::protocol::analysis::Timer;

/// The module name of the only import, which is the memory.
pub const IMPORT_MODULE: &str = "host";
/// The field name of the only import.
pub const IMPORT_NAME: &str = "memory";
/// The name of the only export, a function `(base: u32, start: u32, end: u32) -> u32`. `base` is the address of the
/// simulation's memory, and `start..end` must not be empty.
pub const EXPORT_NAME: &str = "run";
/// The number of different modules that one program can have.
pub const ENTRY_POINT_COUNT: usize = 4;

/// What a module does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum EntryPoint {
    /// Executes the steps `start..end` of the batch, and returns the index of the first that it did not execute. It
    /// returns early at a runtime error, and after an event if the header asks for that.
    Steps,
    /// As `Steps`, but faster, because it assumes that no agent has crashed.
    StepsWithoutCrashes,
    /// Recomputes the aggregates from the agents `start..end`.
    Recount,
    /// Updates the contribution of the agent `start` to the `count` aggregates.
    RecountAgent,
}

/// A step is a timeout if it creates a leader, and either agent's `timer` was at or below `max_level`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TimeoutWatch {
    pub timer: Timer,
    pub max_level: i128,
}
