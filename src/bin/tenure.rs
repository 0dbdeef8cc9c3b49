//! The `tenure` command line. It is empty on wasm32.

#[cfg(not(target_arch = "wasm32"))]
fn main() -> std::process::ExitCode {
    tenure::cli::main()
}

#[cfg(target_arch = "wasm32")]
fn main() {}
