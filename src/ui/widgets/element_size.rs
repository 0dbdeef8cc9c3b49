//! A hook that measures an element.

use wasm_bindgen::prelude::*;
use web_sys::{Element, ResizeObserver};
use yew::prelude::*;

use crate::graph::Point;

/// Returns the size of `node` in CSS pixels, or `None` before it is measured and while it is empty.
#[hook]
pub fn use_element_size(node: &NodeRef) -> Option<Point> {
    let size = use_state_eq(|| None);
    let node = node.clone();
    let setter = size.setter();
    use_effect_with((), move |()| {
        let element: Element = node.cast().expect("the element has been rendered");
        let observed = element.clone();
        let measure = Closure::<dyn Fn()>::new(move || {
            let size = [element.client_width(), element.client_height()];
            setter.set((!size.contains(&0)).then(|| size.map(|side| side as f32)));
        });
        let observer =
            ResizeObserver::new(measure.as_ref().unchecked_ref()).expect("the callback is a function");
        observer.observe(&observed);
        move || {
            observer.disconnect();
            drop(measure);
        }
    });
    *size
}
