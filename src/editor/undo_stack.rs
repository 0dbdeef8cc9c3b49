//! The undo and redo history, with a memory limit.

use std::collections::VecDeque;
use std::rc::Rc;

/// The oldest undo entries are dropped while their total size exceeds this many bytes.
const MAX_TOTAL_BYTES: usize = 80_000_000;
/// The number of most recent undo entries that are kept regardless of `MAX_TOTAL_BYTES`.
const MIN_ENTRY_COUNT: usize = 3;

/// The states of type `T` before and after the current one, which the caller owns.
#[derive(Clone, Debug)]
pub struct UndoStack<T> {
    /// Earlier states, oldest first.
    undo_entries: VecDeque<Entry<T>>,
    /// Undone states. The last is the next to be restored.
    redo_entries: Vec<Entry<T>>,
    /// The group of the last recorded change, until that group ends.
    open_group: Option<&'static str>,
}

#[derive(Clone, Debug)]
struct Entry<T> {
    state: Rc<T>,
    /// The number of bytes that `state` does not share with the adjacent state.
    byte_count: usize,
}

impl<T: Clone> Entry<T> {
    /// Moves this entry's state into `current`, and returns an entry with the previous value of `current`.
    fn swap_state(self, current: &mut T) -> Self {
        let previous = std::mem::replace(current, Rc::unwrap_or_clone(self.state));
        Self { state: Rc::new(previous), byte_count: self.byte_count }
    }
}

impl<T> Default for UndoStack<T> {
    fn default() -> Self {
        Self { undo_entries: VecDeque::new(), redo_entries: Vec::new(), open_group: None }
    }
}

impl<T: Clone> UndoStack<T> {
    /// Records `previous`, the state before a change, and clears the redo history.
    ///
    /// `byte_count` is the memory that `previous` does not share with the new state. Consecutive changes with
    /// the same `group`, such as those of one slider drag, are undone together.
    pub fn record(&mut self, previous: T, byte_count: usize, group: Option<&'static str>) {
        self.redo_entries.clear();
        if group.is_some() && group == self.open_group {
            return;
        }
        self.open_group = group;
        self.undo_entries.push_back(Entry { state: Rc::new(previous), byte_count });
        let mut total_bytes: usize = self.undo_entries.iter().map(|entry| entry.byte_count).sum();
        while total_bytes > MAX_TOTAL_BYTES && self.undo_entries.len() > MIN_ENTRY_COUNT {
            total_bytes -= self.undo_entries.pop_front().map_or(0, |entry| entry.byte_count);
        }
    }

    /// Returns the state before the first change of `group`, if that group is open.
    pub fn find_group_origin(&self, group: Option<&'static str>) -> Option<&T> {
        let is_open = group.is_some() && group == self.open_group;
        if is_open { self.undo_entries.back().map(|entry| &*entry.state) } else { None }
    }

    /// Ends the open group, so that the next change is a separate undo step.
    pub fn end_group(&mut self) {
        self.open_group = None;
    }

    /// Returns whether there is an earlier state to restore.
    pub fn can_undo(&self) -> bool {
        !self.undo_entries.is_empty()
    }

    /// Returns whether there is an undone state to restore.
    pub fn can_redo(&self) -> bool {
        !self.redo_entries.is_empty()
    }

    /// Replaces `current` with the previous state, if there is one.
    pub fn undo(&mut self, current: &mut T) {
        self.end_group();
        if let Some(entry) = self.undo_entries.pop_back() {
            self.redo_entries.push(entry.swap_state(current));
        }
    }

    /// Replaces `current` with the most recently undone state, if there is one.
    pub fn redo(&mut self, current: &mut T) {
        self.end_group();
        if let Some(entry) = self.redo_entries.pop() {
            self.undo_entries.push_back(entry.swap_state(current));
        }
    }
}
