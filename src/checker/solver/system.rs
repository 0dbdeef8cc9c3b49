//! The sparse linear system of an absorbing Markov chain with rewards.

use super::number::{Number, OutOfRange};

/// The probability of moving to the state of `column`.
#[derive(Clone, Copy, Debug)]
pub struct Entry<N> {
    pub column: u32,
    pub probability: N,
}

/// One equation: x = `reward` + Σ `probability` · x(`column`). The probabilities and `exit` sum to 1.
pub struct Row<'a, N> {
    pub reward: N,
    /// The probability of leaving the system.
    pub exit: N,
    /// None is on the diagonal, and no column repeats.
    pub entries: &'a [Entry<N>],
}

struct RowHeader<N> {
    reward: N,
    exit: N,
    first_entry: u32,
    entry_count: u32,
}

/// One equation for each state. Every state must be able to reach an exit.
pub struct System<N> {
    headers: Vec<RowHeader<N>>,
    entries: Vec<Entry<N>>,
}

impl<N: Number> System<N> {
    /// Creates a system without rows.
    pub fn new() -> Self {
        Self { headers: Vec::new(), entries: Vec::new() }
    }

    pub fn row_count(&self) -> usize {
        self.headers.len()
    }

    pub fn entry_count(&self) -> usize {
        self.entries.len()
    }

    /// Estimates its memory.
    pub fn count_bytes(&self) -> usize {
        size_of_val(&*self.headers) + size_of_val(&*self.entries)
    }

    #[inline]
    pub fn get_row(&self, index: usize) -> Row<'_, N> {
        let header = &self.headers[index];
        let entries = &self.entries[header.first_entry as usize..][..header.entry_count as usize];
        Row { reward: header.reward, exit: header.exit, entries }
    }
}

/// Accumulates the next row of a [`System`] in a dense vector.
pub struct RowBuilder<N> {
    pub reward: N,
    pub exit: N,
    /// The weight of each column, if it has one.
    weights: Vec<Option<N>>,
    /// The columns that have been given a weight.
    columns: Vec<u32>,
}

impl<N: Number> RowBuilder<N> {
    /// Creates an empty row.
    pub fn new(column_count: usize) -> Self {
        Self { reward: N::ZERO, exit: N::ZERO, weights: vec![None; column_count], columns: Vec::new() }
    }

    /// Adds `weight` to `column`, and returns whether that had none.
    #[inline]
    pub fn add_weight(&mut self, column: u32, weight: N) -> bool {
        if let Some(total) = &mut self.weights[column as usize] {
            *total = *total + weight;
            return false;
        }
        self.weights[column as usize] = Some(weight);
        self.columns.push(column);
        true
    }

    /// Removes the weight of `column`, and returns it.
    pub fn take_weight(&mut self, column: u32) -> N {
        self.weights[column as usize].take().unwrap_or(N::ZERO)
    }

    /// Appends the row to `system`, and empties it.
    ///
    /// The diagonal is dropped, and the rest is divided by its sum. That sum is 1 − the diagonal, without cancellation.
    pub fn finish_row(&mut self, system: &mut System<N>) -> Result<(), OutOfRange> {
        self.take_weight(system.row_count() as u32);
        let first_entry = system.entries.len();
        let mut total = self.exit;
        for column in self.columns.drain(..) {
            if let Some(probability) = self.weights[column as usize].take() {
                total = total + probability;
                system.entries.push(Entry { column, probability });
            }
        }
        let scale = (N::ONE / total).require_in_range()?;
        for entry in &mut system.entries[first_entry..] {
            entry.probability = entry.probability * scale;
        }
        system.headers.push(RowHeader {
            reward: (self.reward * scale).require_in_range()?,
            exit: self.exit * scale,
            first_entry: first_entry as u32,
            entry_count: (system.entries.len() - first_entry) as u32,
        });
        self.reward = N::ZERO;
        self.exit = N::ZERO;
        Ok(())
    }
}
