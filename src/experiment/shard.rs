//! The partition of an experiment's trials among several machines.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// One of several parts of every point's trials, written as `3/8`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Shard {
    /// From 1 to `count`.
    pub index: u32,
    /// The number of shards.
    pub count: u32,
}

impl Shard {
    /// The only shard of an experiment that is not split.
    pub const WHOLE: Self = Self { index: 1, count: 1 };

    /// Returns which part of the trials of `point` this shard runs, from 0.
    ///
    /// The parts rotate from point to point, which balances the work even where trials are fewer than shards.
    pub(super) fn get_part(self, point: usize) -> u64 {
        (u64::from(self.index) - 1 + point as u64) % u64::from(self.count)
    }

    /// Returns the indices that this shard runs, of the `trial_count` trials of `point`.
    pub(super) fn get_trials(self, point: usize, trial_count: u32) -> Range<u32> {
        let find_boundary = |part: u64| (part * u64::from(trial_count) / u64::from(self.count)) as u32;
        let part = self.get_part(point);
        find_boundary(part)..find_boundary(part + 1)
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers =
            text.split_once('/').and_then(|(index, count)| Some((index.parse().ok()?, count.parse().ok()?)));
        match numbers {
            Some((index @ 1.., count)) if index <= count => Ok(Self { index, count }),
            _ => Err(format!("`{text}` is not a shard: write I/K with I from 1 to K, as in 3/8")),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

impl TryFrom<String> for Shard {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> String {
        shard.to_string()
    }
}
