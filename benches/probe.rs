//! The layout without animation, as a WebAssembly module whose exported functions `measure.mjs` calls by name.

use std::cell::RefCell;
use std::hint::black_box;

use tenure::graph::{Generator, Graph};
use tenure::layout::Layout;

thread_local! {
    static GENERATOR_TEXT: RefCell<String> = RefCell::default();
    static GRAPH: RefCell<Graph> = RefCell::default();
}

/// Appends `byte` to the generator text, such as `ring:12`. A zero byte ends the text and builds `GRAPH` from it.
#[unsafe(no_mangle)]
pub extern "C" fn push_generator_byte(byte: u8) {
    if byte == 0 {
        let generator: Generator = GENERATOR_TEXT.take().parse().expect("the text must be a valid generator");
        GRAPH.set(generator.build().expect("the graph must be within the size limits").graph);
    } else {
        GENERATOR_TEXT.with_borrow_mut(|text| text.push(byte.into()));
    }
}

/// Computes the layout of `GRAPH` and discards it.
#[unsafe(no_mangle)]
pub extern "C" fn compute_layout() {
    GRAPH.with_borrow(|graph| black_box(Layout::compute_positions(graph, 1)));
}

/// An example must have a `main`. The benchmark calls only the functions above.
fn main() {}
