//! One 8-byte slot for each configuration, which holds first its state in the traversal and then its expected value.

use super::magnitude::Magnitude;
use super::solver::Number;
use super::space::ConfigurationIndex;

const SIGN_BIT: u64 = 1 << 63;
/// A slot without the sign bit has a tag above this many bits of payload.
const PAYLOAD_BITS: u32 = 32;
const UNVISITED_TAG: u64 = 0;
const ON_STACK_TAG: u64 = 1;
const LARGE_TAG: u64 = 2;
const INFINITE_TAG: u64 = 3;
const UNREACHABLE_TAG: u64 = 4;

/// The contents of a slot. The targets are the configurations that were given a finite value before the traversal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Slot {
    Unvisited,
    /// Its component is unfinished, and it has this position on the traversal's stack.
    OnStack(u32),
    /// A finite value within the range in which `f64` is used.
    Small(f64),
    /// A larger finite value, by its index among the table's large values.
    Large(u32),
    /// It reaches a target with a probability strictly between 0 and 1.
    Infinite,
    /// It cannot reach a target.
    Unreachable,
}

/// The slots of all configurations. Keeping both kinds of contents in one word halves the cache misses.
pub(super) struct ValueTable {
    /// A small value is stored as its `f64` with the sign bit set.
    slots: Vec<u64>,
    large_values: Vec<Magnitude>,
}

impl ValueTable {
    /// Creates a table of unvisited configurations.
    pub fn new(configuration_count: u32) -> Self {
        Self { slots: vec![0; configuration_count as usize], large_values: Vec::new() }
    }

    /// Marks every configuration as unvisited.
    pub fn clear(&mut self) {
        self.slots.fill(0);
        self.large_values.clear();
    }

    /// Estimates its memory.
    pub fn count_bytes(&self) -> usize {
        size_of_val(&*self.slots) + size_of_val(&*self.large_values)
    }

    #[inline]
    pub fn get(&self, configuration: ConfigurationIndex) -> Slot {
        let bits = self.slots[configuration as usize];
        if bits & SIGN_BIT != 0 {
            return Slot::Small(f64::from_bits(bits ^ SIGN_BIT));
        }
        match bits >> PAYLOAD_BITS {
            UNVISITED_TAG => Slot::Unvisited,
            ON_STACK_TAG => Slot::OnStack(bits as u32),
            LARGE_TAG => Slot::Large(bits as u32),
            INFINITE_TAG => Slot::Infinite,
            _ => Slot::Unreachable,
        }
    }

    #[inline]
    pub fn set(&mut self, configuration: ConfigurationIndex, slot: Slot) {
        self.slots[configuration as usize] = match slot {
            Slot::Small(value) => value.to_bits() | SIGN_BIT,
            Slot::Unvisited => UNVISITED_TAG << PAYLOAD_BITS,
            Slot::OnStack(position) => ON_STACK_TAG << PAYLOAD_BITS | u64::from(position),
            Slot::Large(index) => LARGE_TAG << PAYLOAD_BITS | u64::from(index),
            Slot::Infinite => INFINITE_TAG << PAYLOAD_BITS,
            Slot::Unreachable => UNREACHABLE_TAG << PAYLOAD_BITS,
        };
    }

    /// Returns the value of `configuration` if it is finite.
    #[inline]
    pub fn get_finite(&self, configuration: ConfigurationIndex) -> Option<Magnitude> {
        match self.get(configuration) {
            Slot::Small(value) => Some(value.into()),
            Slot::Large(index) => Some(self.large_values[index as usize]),
            _ => None,
        }
    }

    /// Gives `configuration` a finite `value`.
    pub fn set_finite(&mut self, configuration: ConfigurationIndex, value: Magnitude) {
        let rounded = value.to_f64();
        if rounded.is_in_range() {
            self.set(configuration, Slot::Small(rounded));
        } else {
            self.set(configuration, Slot::Large(self.large_values.len() as u32));
            self.large_values.push(value);
        }
    }
}
