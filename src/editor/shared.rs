//! A reference-counted value that is cloned and compared in O(1).

use std::ops::Deref;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// An [`Arc`] that is compared by pointer: two values are equal only if one is a clone of the other.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Shared<T>(
    /// The shared allocation.
    pub Arc<T>,
);

impl<T> From<T> for Shared<T> {
    fn from(value: T) -> Self {
        Self(Arc::new(value))
    }
}

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> PartialEq for Shared<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> Deref for Shared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}
