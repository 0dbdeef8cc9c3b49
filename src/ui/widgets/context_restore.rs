//! A hook that tells when a canvas has lost its pixels.

use gloo_events::EventListener;
use yew::prelude::*;

/// Returns a value that changes whenever the browser restores the context of `canvas_ref`, which leaves it blank.
#[hook]
pub fn use_context_restore_count(canvas_ref: &NodeRef) -> u32 {
    let restore_count = use_mut_ref(|| 0);
    let update_handle = use_force_update();
    use_effect_with(canvas_ref.clone(), {
        let restore_count = restore_count.clone();
        move |canvas_ref| {
            let canvas = canvas_ref.get().expect("the canvas has been rendered");
            let listener = EventListener::new(&canvas, "contextrestored", move |_| {
                *restore_count.borrow_mut() += 1;
                update_handle.force_update();
            });
            move || drop(listener)
        }
    });
    *restore_count.borrow()
}
