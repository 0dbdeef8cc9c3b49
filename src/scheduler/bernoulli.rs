//! The steps at which a coin succeeds: a Bernoulli(p) process with random access.
//!
//! The steps are divided into windows. Each window has its own substream, from which the geometric gaps between
//! its successes are drawn. So any step is reached in O(1) expected time, without the successes before it.

use crate::limits::MAX_COUNT;
use crate::protocol::Probability;
use crate::rng::{SeededRng, Stream};

/// The expected number of successes in a window.
const SUCCESSES_PER_WINDOW: u128 = 16;
/// A gap that is drawn as an `f64` has at least this many accurate leading bits.
const ACCURATE_BITS: u32 = 40;

/// A cursor over the successes of one coin.
#[derive(Clone, Debug)]
pub struct BernoulliProcess {
    seed: u64,
    stream: Stream,
    /// ln(1 − p).
    log_failure_probability: f64,
    /// The low bits of a gap, which an `f64` cannot supply. They are drawn uniformly, because the geometric
    /// distribution is flat over so short a range.
    low_bits_mask: u128,
    /// The number of steps in a window.
    window_length: u128,
    /// The index of the window that contains `next_success`.
    window_index: u128,
    /// The first step after that window.
    window_end: u128,
    /// The generator of that window.
    rng: SeededRng,
    next_success: u128,
}

impl BernoulliProcess {
    /// Creates the process of the coin with `coin_index` for `seed`, with the cursor at its first success.
    pub fn new(seed: u64, coin_index: u8, Probability { numerator, denominator }: Probability) -> Self {
        let stream = Stream::Coin(coin_index);
        let inverse_p = denominator.checked_div(numerator).unwrap_or(MAX_COUNT);
        let mut process = Self {
            seed,
            stream,
            log_failure_probability: libm::log1p(-(numerator as f64) / denominator as f64),
            low_bits_mask: (1 << inverse_p.ilog2().saturating_sub(ACCURATE_BITS)) - 1,
            window_length: inverse_p * SUCCESSES_PER_WINDOW,
            window_index: 0,
            window_end: inverse_p * SUCCESSES_PER_WINDOW,
            rng: SeededRng::from_substream(seed, stream, 0),
            next_success: 0,
        };
        process.sample_success_from(0);
        process
    }

    /// Switches to `seed`, with the cursor at its first success.
    pub(crate) fn reseed(&mut self, seed: u64) {
        self.seed = seed;
        self.rewind(0);
    }

    /// The step of the success at the cursor, or `u128::MAX` if p = 0.
    pub fn next_success(&self) -> u128 {
        self.next_success
    }

    /// Returns 1 − p.
    pub(crate) fn compute_failure_probability(&self) -> f64 {
        libm::exp(self.log_failure_probability)
    }

    /// Moves the cursor forwards to the first success at or after `step`. It never moves backwards.
    pub fn seek(&mut self, step: u128) {
        if step >= self.window_end {
            self.seek_window_start(step);
        }
        while self.next_success < step {
            self.sample_success_from(self.next_success + 1);
        }
    }

    /// Moves the cursor to the first success at or after `step`, in either direction.
    pub(crate) fn rewind(&mut self, step: u128) {
        self.seek_window_start(step);
        self.seek(step);
    }

    /// Moves the cursor to the first success from the start of the window that contains `step`.
    fn seek_window_start(&mut self, step: u128) {
        self.open_window(step / self.window_length);
        self.sample_success_from(self.window_index * self.window_length);
    }

    fn open_window(&mut self, window_index: u128) {
        self.window_index = window_index;
        self.window_end = (window_index + 1) * self.window_length;
        self.rng = SeededRng::from_substream(self.seed, self.stream, window_index);
    }

    /// Draws the first success at or after `step`, and moves the cursor there.
    fn sample_success_from(&mut self, mut step: u128) {
        if self.log_failure_probability == 0.0 {
            self.next_success = u128::MAX;
            return;
        }
        loop {
            let mut gap = self.rng.sample_geometric(self.log_failure_probability);
            if self.low_bits_mask > 0 {
                gap = gap & !self.low_bits_mask | self.rng.sample_up_to(self.low_bits_mask);
            }
            if step + gap < self.window_end {
                self.next_success = step + gap;
                return;
            }
            // The geometric distribution is memoryless, so the next window can start with a new gap.
            step = self.window_end;
            self.open_window(self.window_index + 1);
        }
    }
}
