//! A set of the lines of a listing.

use serde::{Deserialize, Serialize};

use crate::language::{MAX_INTERACTION_LINES, Program};

const WORD_BITS: usize = u64::BITS as usize;
/// Bit indices begin at 1.
const WORD_COUNT: usize = (MAX_INTERACTION_LINES + 1).div_ceil(WORD_BITS);

/// A bit set of the lines that an interaction executed.
///
/// A line's bit is its [`bit_index`](crate::language::ast::ListingLine::bit_index). For a line of the paper's
/// protocols, that is its number in the paper.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ExecutedLines([u64; WORD_COUNT]);

impl ExecutedLines {
    /// Returns the set of the listing lines of `program` that contain `source_lines`.
    pub(crate) fn from_source_lines(program: &Program, source_lines: &[u32]) -> Self {
        let mut words = [0; WORD_COUNT];
        for &source_line in source_lines {
            if let Some(line) = program.listing.iter().rfind(|line| line.line <= source_line) {
                words[line.bit_index / WORD_BITS] |= 1 << (line.bit_index % WORD_BITS);
            }
        }
        Self(words)
    }

    /// Returns whether the line with `bit_index` is in the set.
    pub fn contains(self, bit_index: usize) -> bool {
        self.0[bit_index / WORD_BITS] >> (bit_index % WORD_BITS) & 1 == 1
    }
}
