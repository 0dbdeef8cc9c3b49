//! The WebAssembly program of the site. The page and each of its workers instantiate this one module.

fn main() {
    // Without this hook, a panic shows only as `RuntimeError: unreachable`, with no message or location.
    console_error_panic_hook::set_once();
    if web_sys::window().is_some() {
        tenure::ui::start_page();
    } else {
        tenure::platform::start_worker();
    }
}
