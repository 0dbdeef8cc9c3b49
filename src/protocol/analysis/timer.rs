//! A variable that may follow the timer rule: a meeting with a leader fills it, and otherwise both agents take the
//! fuller one less one.

use crate::language::Interval;
use crate::language::ast::Domain;
use crate::protocol::bound_program::BoundProgram;

/// A timer variable and its direction. Its *level* is its value if it counts down, and the negated value if it counts
/// up, so that a level always counts down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Timer {
    pub variable: usize,
    pub counts_up: bool,
}

impl Timer {
    /// Returns each numeric variable in each direction. The ring variable comes first, then those with more values.
    pub(super) fn list_candidates(bound: &BoundProgram) -> Vec<Self> {
        let program = bound.program();
        let is_numeric = |&index: &usize| {
            matches!(program.variables[index].domain, Domain::Range { .. })
                && bound.ranges[index].get_exact().is_none()
        };
        let mut variables: Vec<usize> = (0..bound.ranges.len()).filter(is_numeric).collect();
        variables.sort_by_key(|&index| {
            (program.display.ring != Some(index), bound.ranges[index].min - bound.ranges[index].max)
        });
        variables
            .into_iter()
            .flat_map(|variable| [false, true].map(|counts_up| Self { variable, counts_up }))
            .collect()
    }

    /// Converts a value to a level, or a level to a value.
    #[inline]
    pub fn orient(self, value: i128) -> i128 {
        if self.counts_up { -value } else { value }
    }

    /// Converts an interval of values to one of levels, or the reverse.
    pub fn orient_range(self, range: Interval) -> Interval {
        if self.counts_up { -range } else { range }
    }
}
