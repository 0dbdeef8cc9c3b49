//! A limit on the process's address space, such as `ulimit -v` on a cluster.
//!
//! Wasmtime and the C library's allocator gain speed by reserving far more address space than they use. Under a
//! limit they must not.

use std::fs;

/// Returns whether the address space is limited. Only Linux is asked, since only it enforces the limit.
pub(super) fn is_limited() -> bool {
    let limits = fs::read_to_string("/proc/self/limits").unwrap_or_default();
    let values = limits.lines().find_map(|line| line.strip_prefix("Max address space"));
    values.is_some_and(|values| !values.trim_start().starts_with("unlimited"))
}

/// Has glibc's malloc use at most four arenas. Call it before any thread is started.
///
/// By default each thread gets an arena, which reserves 64 MiB. Under a limit of 1 GB, 15 threads would leave no
/// address space for anything else.
pub(super) fn limit_malloc_arenas() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        use std::ffi::c_int;

        /// From `<malloc.h>`.
        const M_ARENA_MAX: c_int = -8;
        const ARENA_COUNT: c_int = 4;

        // SAFETY: this is the declaration in `<malloc.h>`, and the function accepts any arguments.
        unsafe extern "C" {
            safe fn mallopt(parameter: c_int, value: c_int) -> c_int;
        }
        mallopt(M_ARENA_MAX, ARENA_COUNT);
    }
}
