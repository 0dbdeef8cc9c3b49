//! Runs the modules of compiled protocols on the browser's WebAssembly engine.
//!
//! A module imports the worker's memory, and each call gets the address of the buffer that it works on.

use js_sys::{Object, Reflect, Uint8Array, WebAssembly};
use wasm_bindgen::prelude::*;

use crate::backend::wasm::{ENTRY_POINT_COUNT, IMPORT_MODULE, IMPORT_NAME};
use crate::simulation::WasmInstance;

#[wasm_bindgen]
extern "C" {
    /// Calls with numbers alone cost far less than those of `Function::call3`.
    type Exports;

    #[wasm_bindgen(method)]
    fn run(this: &Exports, base: *mut u8, start: u32, end: u32) -> u32;
}

/// Makes the browser's engine this worker's runtime for compiled protocols.
pub(super) fn register_browser_runtime() {
    crate::simulation::register_runtime(|size| {
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(size).map_err(|_| "there is not enough memory")?;
        bytes.resize(size, 0);
        Ok(Box::new(BrowserInstance { bytes, functions: Default::default() }))
    });
}

/// Browsers share the machine code of modules with equal bytes, so there is no cache here.
fn instantiate_module(bytes: &[u8]) -> Result<Exports, JsValue> {
    let imports = Object::new();
    let host = Object::new();
    Reflect::set(&host, &IMPORT_NAME.into(), &wasm_bindgen::memory())?;
    Reflect::set(&imports, &IMPORT_MODULE.into(), &host)?;
    let module = WebAssembly::Module::new(&Uint8Array::from(bytes))?;
    Ok(WebAssembly::Instance::new(&module, &imports)?.exports().unchecked_into())
}

/// The buffer that holds the data of one run, with the exports of the modules that work on it.
struct BrowserInstance {
    bytes: Vec<u8>,
    functions: [Option<Exports>; ENTRY_POINT_COUNT],
}

impl WasmInstance for BrowserInstance {
    fn memory(&self) -> &[u8] {
        &self.bytes
    }

    fn memory_mut(&mut self) -> &mut [u8] {
        &mut self.bytes
    }

    fn base_address(&self) -> u32 {
        self.bytes.as_ptr().expose_provenance() as u32
    }

    fn load_function(&mut self, index: usize, module: &[u8]) -> Result<(), String> {
        let exports =
            instantiate_module(module).map_err(|error| error.unchecked_into::<js_sys::Error>().message())?;
        self.functions[index] = Some(exports);
        Ok(())
    }

    fn call(&mut self, index: usize, start: u32, end: u32) -> Option<u32> {
        Some(self.functions[index].as_ref()?.run(self.bytes.as_mut_ptr(), start, end))
    }
}
