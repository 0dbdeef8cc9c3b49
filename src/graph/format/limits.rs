//! Checks of a file's length and nesting depth.

use super::error::{ImportErrorKind, Result};
use crate::limits::{MAX_BYTES, MAX_NESTING_DEPTH};

/// Returns an error if a file of `byte_count` bytes is over the limit, so that a caller need not load it.
pub fn check_file_size(byte_count: usize) -> Result {
    if byte_count > MAX_BYTES { Err(ImportErrorKind::TooLong.into()) } else { Ok(()) }
}

/// Returns an error if the nesting `depth` is over the limit, which bounds the recursion of the parsers.
pub(super) fn check_depth(depth: usize) -> Result<(), ImportErrorKind> {
    if depth > MAX_NESTING_DEPTH { Err(ImportErrorKind::TooDeep) } else { Ok(()) }
}
