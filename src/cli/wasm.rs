//! Runs the WebAssembly modules of compiled protocols on Wasmtime.

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex};

use wasmtime::{Config, Engine, Memory, MemoryType, Module, Store, TypedFunc};

use super::address_space;
use crate::backend::wasm::{ENTRY_POINT_COUNT, EXPORT_NAME};
use crate::simulation::WasmInstance;

/// The bytes in a page of WebAssembly memory.
const PAGE_SIZE: usize = 1 << 16;
/// The cache of modules is cleared when it has this many.
const MODULE_CACHE_CAPACITY: usize = 256;

/// By default Wasmtime reserves 4 GiB of address space for each memory, which saves a bounds check on each access.
/// Where address space is limited, a memory gets only its size, which never grows, and one page as a guard.
static ENGINE: LazyLock<Engine> = LazyLock::new(|| {
    let mut config = Config::new();
    if address_space::is_limited() {
        config.memory_reservation(0).memory_reservation_for_growth(0).memory_guard_size(PAGE_SIZE as u64);
    }
    Engine::new(&config).expect("the configuration is valid")
});

/// The compiled modules of all threads, by their bytes.
static MODULE_CACHE: LazyLock<Mutex<HashMap<Vec<u8>, Module>>> = LazyLock::new(Mutex::default);

/// Registers Wasmtime as the runtime for compiled protocols in this process.
pub fn register_wasm_runtime() {
    crate::simulation::register_runtime(|size| {
        let mut store = Store::new(&ENGINE, ());
        let memory_type = MemoryType::new(size.div_ceil(PAGE_SIZE) as u32, None).map_err(format_error)?;
        let memory = Memory::new(&mut store, memory_type).map_err(format_error)?;
        Ok(Box::new(WasmtimeInstance { store, memory, functions: Default::default() }))
    });
}

fn format_error(error: wasmtime::Error) -> String {
    format!("{error:#}")
}

fn get_or_compile_module(bytes: &[u8]) -> wasmtime::Result<Module> {
    let lock_cache = || MODULE_CACHE.lock().expect("no thread panics while it holds the lock");
    if let Some(module) = lock_cache().get(bytes) {
        return Ok(module.clone());
    }
    let module = Module::new(&ENGINE, bytes)?;
    let mut cache = lock_cache();
    if cache.len() >= MODULE_CACHE_CAPACITY {
        cache.clear();
    }
    cache.insert(bytes.to_vec(), module.clone());
    Ok(module)
}

/// A memory with the functions that work on it. A store frees nothing until it is dropped, so each has its own.
struct WasmtimeInstance {
    store: Store<()>,
    memory: Memory,
    functions: [Option<EntryFunction>; ENTRY_POINT_COUNT],
}

/// Takes the base address of the instance's data, and the start and the end of the range to work on.
type EntryFunction = TypedFunc<(u32, u32, u32), u32>;

impl WasmInstance for WasmtimeInstance {
    fn memory(&self) -> &[u8] {
        self.memory.data(&self.store)
    }

    fn memory_mut(&mut self) -> &mut [u8] {
        self.memory.data_mut(&mut self.store)
    }

    fn base_address(&self) -> u32 {
        0
    }

    fn load_function(&mut self, index: usize, module: &[u8]) -> Result<(), String> {
        let function = get_or_compile_module(module)
            .and_then(|module| wasmtime::Instance::new(&mut self.store, &module, &[self.memory.into()]))
            .and_then(|instance| instance.get_typed_func(&mut self.store, EXPORT_NAME));
        self.functions[index] = Some(function.map_err(format_error)?);
        Ok(())
    }

    fn call(&mut self, index: usize, start: u32, end: u32) -> Option<u32> {
        let result = self.functions[index].as_ref()?.call(&mut self.store, (0, start, end));
        Some(result.expect("generated code checks each operation that could trap"))
    }
}
