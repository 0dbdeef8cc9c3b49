//! The interface to a WebAssembly runtime, which the executable supplies: Wasmtime, or the browser's.

use std::sync::OnceLock;

/// A WebAssembly runtime: it creates an instance with at least this many bytes of zeroed memory, or returns an error
/// message.
pub type WasmRuntime = fn(usize) -> Result<Box<dyn WasmInstance>, String>;

/// A memory, with the compiled functions that work on it.
pub trait WasmInstance {
    /// The instance's memory.
    fn memory(&self) -> &[u8];

    /// The instance's memory, for writing.
    fn memory_mut(&mut self) -> &mut [u8];

    /// The address of [`Self::memory`] as compiled code sees it.
    fn base_address(&self) -> u32;

    /// Compiles `module`, and keeps its export under `index`, which is below
    /// [`ENTRY_POINT_COUNT`](crate::backend::wasm::ENTRY_POINT_COUNT). Returns an error message if that fails.
    fn load_function(&mut self, index: usize, module: &[u8]) -> Result<(), String>;

    /// Calls the function under `index` with [`Self::base_address`], `start` and `end`, and returns its result.
    /// Returns `None` if no such function has been loaded.
    fn call(&mut self, index: usize, start: u32, end: u32) -> Option<u32>;
}

static RUNTIME: OnceLock<WasmRuntime> = OnceLock::new();

/// Registers the `runtime` on which this process runs compiled protocols. Later calls have no effect. Without one,
/// protocols are interpreted.
pub fn register_runtime(runtime: WasmRuntime) {
    RUNTIME.get_or_init(|| runtime);
}

/// Returns the registered runtime, if there is one.
pub(super) fn get_runtime() -> Option<WasmRuntime> {
    RUNTIME.get().copied()
}
