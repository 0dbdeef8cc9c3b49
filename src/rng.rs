//! Seeded random number generation: independent streams and unbiased distributions.
//!
//! A replay depends on every bit drawn here, so nothing may depend on the platform: there is no `usize`
//! arithmetic and no `StdRng`, and logarithms come from `libm`.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

/// The explicitly stored bits of an `f64` significand.
const FRACTION_BITS: u32 = f64::MANTISSA_DIGITS - 1;
/// 2^64 divided by the golden ratio: the increment of SplitMix64, and the multiplier of Fibonacci hashing.
pub(crate) const GOLDEN_RATIO_64: u64 = 0x9e37_79b9_7f4a_7c15;

/// The purpose of a generator. Different streams of one seed are independent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    /// The arcs of a block of steps.
    Arcs,
    /// The initial configuration.
    Start,
    /// A random graph.
    Graph,
    /// The positions of a layout.
    Layout,
    /// A permutation of the identifiers.
    Identifiers,
    /// The samples of a rare-event estimate.
    Estimate,
    /// The candidates of a search for the worst start.
    Search,
    /// The successes of the coin with this index.
    Coin(u8),
    /// The fault with this index among the events of one step.
    Fault(u32),
}

impl Stream {
    /// Returns the stream's contribution to the generator state. Replays depend on these values.
    fn to_key(self) -> u64 {
        match self {
            Stream::Arcs => 0,
            Stream::Start => 1,
            Stream::Graph => 2,
            Stream::Layout => 3,
            Stream::Identifiers => 4,
            Stream::Estimate => 5,
            Stream::Search => 6,
            Stream::Coin(index) => 1 << 8 | u64::from(index),
            Stream::Fault(index) => 1 << 32 | u64::from(index),
        }
    }
}

/// A xoshiro256++ generator whose output is the same on every platform.
#[derive(Clone, Debug)]
pub struct SeededRng(Xoshiro256PlusPlus);

impl SeededRng {
    /// Creates the generator of `stream` for `seed`, which is its substream 0.
    pub fn new(seed: u64, stream: Stream) -> Self {
        Self::from_substream(seed, stream, 0)
    }

    /// Creates the generator of substream `index` of `stream`. Takes O(1).
    pub fn from_substream(seed: u64, stream: Stream, index: u128) -> Self {
        let mut words = [seed, stream.to_key(), index as u64, (index >> 64) as u64];
        // Two rounds make every word depend on every input. Each is a bijection, so no two substreams share a state.
        for _ in 0..2 {
            for current in 0..words.len() {
                let previous = (current + words.len() - 1) % words.len();
                words[current] = mix_bits(words[current] ^ words[previous]);
            }
        }
        let mut bytes = [0; 32];
        bytes.copy_from_slice(words.map(u64::to_le_bytes).as_flattened());
        Self(Xoshiro256PlusPlus::from_seed(bytes))
    }

    /// Returns 64 uniform bits.
    #[inline]
    pub fn next_u64(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// Returns a uniform value in `0..bound`, by Lemire's method. `bound` must not be zero.
    pub fn sample_below(&mut self, bound: u32) -> u32 {
        loop {
            let product = (self.next_u64() >> 32) * u64::from(bound);
            let low_half = product as u32;
            // The first comparison almost always succeeds, which avoids the division.
            if low_half >= bound || low_half >= bound.wrapping_neg() % bound {
                return (product >> 32) as u32;
            }
        }
    }

    /// Returns a uniform value in `0..=max`, by rejection sampling.
    pub fn sample_up_to(&mut self, max: u128) -> u128 {
        let mask = u128::MAX.checked_shr(max.leading_zeros()).unwrap_or(0);
        loop {
            let value = (u128::from(self.next_u64()) << 64 | u128::from(self.next_u64())) & mask;
            if value <= max {
                return value;
            }
        }
    }

    /// Returns a uniform value in the open interval (0, 1).
    pub fn sample_unit_interval(&mut self) -> f64 {
        let fraction = self.next_u64() >> (u64::BITS - FRACTION_BITS);
        (fraction as f64 + 0.5) / (1u64 << FRACTION_BITS) as f64
    }

    /// Returns the number of failures before the first success of Bernoulli(p) trials, where
    /// `log_failure_probability` is ln(1 − p). Only the leading 52 bits of the result are significant.
    pub fn sample_geometric(&mut self, log_failure_probability: f64) -> u128 {
        (libm::log(self.sample_unit_interval()) / log_failure_probability) as u128
    }

    /// Permutes `items` uniformly, by the Fisher–Yates shuffle.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for index in (1..items.len()).rev() {
            items.swap(index, self.sample_below(index as u32 + 1) as usize);
        }
    }
}

/// Returns one step of SplitMix64 from `word`: a bijection in which every output bit depends on every input bit.
pub fn mix_bits(word: u64) -> u64 {
    let z = word.wrapping_add(GOLDEN_RATIO_64);
    let z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ (z >> 31)
}
