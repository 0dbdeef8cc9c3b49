//! The set of true identifiers, which the paper calls ID. A crash removes an identifier from it.

use std::sync::Arc;

use super::style::Fill;
use crate::language::IdRange;
use crate::rng::SeededRng;

/// A non-empty set of identifiers that supports removal. Until the first removal, a clone takes O(1).
#[derive(Clone, Debug)]
pub(crate) struct Identifiers {
    /// The initial identifiers, in ascending order.
    sorted: Arc<Vec<i64>>,
    /// Whether each entry of `sorted` has been removed. It is empty until the first removal.
    is_removed: Vec<bool>,
    /// The index in `sorted` of the smallest remaining identifier.
    min_index: usize,
    /// The index in `sorted` of the largest remaining identifier.
    max_index: usize,
    /// The number of remaining identifiers.
    count: i64,
    /// A copy of `sorted[min_index]`, for the simulation loop.
    min: i64,
}

impl Identifiers {
    /// Creates the set of `ids`, which must be distinct and not empty. Takes O(n log n).
    ///
    /// If they are already sorted, it shares their allocation.
    pub fn new(ids: impl Into<Arc<Vec<i64>>>) -> Self {
        let mut ids = ids.into();
        if !ids.is_sorted() {
            Arc::make_mut(&mut ids).sort_unstable();
        }
        Self {
            is_removed: Vec::new(),
            min_index: 0,
            max_index: ids.len() - 1,
            count: ids.len() as i64,
            min: ids[0],
            sorted: ids,
        }
    }

    /// Removes `id` if it is in the set. It must not be the last one.
    pub fn remove(&mut self, id: i64) {
        let Some(index) = self.find_index(id) else { return };
        self.is_removed.resize(self.sorted.len(), false);
        self.is_removed[index] = true;
        while self.is_removed[self.min_index] {
            self.min_index += 1;
        }
        while self.is_removed[self.max_index] {
            self.max_index -= 1;
        }
        self.min = self.sorted[self.min_index];
        self.count -= 1;
    }

    /// The smallest identifier.
    #[inline]
    pub fn min(&self) -> i64 {
        self.min
    }

    /// The smallest and the largest identifier.
    pub fn range(&self) -> IdRange {
        IdRange { min: self.min, max: self.sorted[self.max_index] }
    }

    /// Returns up to `count` of the initial identifiers in ascending order: the smallest ones, and the largest.
    pub fn list_extremes(&self, count: usize) -> Vec<i64> {
        let (&largest, others) = self.sorted.split_last().expect("the set is not empty");
        others.iter().copied().take(count - 1).chain([largest]).collect()
    }

    /// The number of identifiers.
    pub fn count(&self) -> i64 {
        self.count
    }

    /// Returns whether `id` is in the set.
    pub fn contains(&self, id: i64) -> bool {
        self.find_index(id).is_some()
    }

    /// Returns whether it has every integer of its range.
    pub fn is_contiguous(&self) -> bool {
        self.range().max - self.min + 1 == self.count
    }

    /// Returns a uniform integer from `min − count` to `max + count`, which may be a true or a false identifier.
    pub fn sample(&self, rng: &mut SeededRng) -> i64 {
        let IdRange { min, max } = self.range();
        min - self.count + rng.sample_up_to((max - min + 2 * self.count) as u128) as i64
    }

    /// Returns the fill of an agent that follows `id`.
    pub fn choose_fill(&self, id: i64) -> Fill {
        match self.find_index(id).map(|index| index - self.min_index) {
            Some(0) => Fill::Accent,
            Some(rank) => Fill::Category(rank as u8),
            None => Fill::FalseId,
        }
    }

    /// Returns the index of `id` in `sorted`, or `None` if it is a false identifier.
    fn find_index(&self, id: i64) -> Option<usize> {
        // Identifiers are usually consecutive, so that the offset from the first is the index.
        let offset = usize::try_from(id.saturating_sub(self.sorted[0])).ok()?;
        let index = if self.sorted.get(offset) == Some(&id) {
            offset
        } else {
            self.sorted.binary_search(&id).ok()?
        };
        (self.is_removed.get(index) != Some(&true)).then_some(index)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn removed_identifier_is_false_and_leaves_the_range() {
        let mut ids = Identifiers::new(vec![9, -2, 4, 5, 20, 11]);
        for (id, min, max) in [(4, -2, 20), (11, -2, 20), (-2, 5, 20), (20, 5, 9)] {
            let previous_count = ids.count();
            ids.remove(id);
            assert_eq!(ids.range(), IdRange { min, max });
            assert_eq!(ids.count(), previous_count - 1);
            assert_eq!(ids.choose_fill(id), Fill::FalseId);
            assert_eq!(ids.choose_fill(min), Fill::Accent);
        }
    }
}
