//! The outcome of a trial, and batches of outcomes.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use crate::statistics::CensoredSample;

/// How a trial ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Status {
    /// The measured time or value is exact.
    Finished,
    /// It reached the step limit, so the measured time is a lower bound.
    Censored,
    /// It reached the step limit before its first safe step, so it has no holding time, and no value at convergence.
    NeverSafe,
}

/// The result of one trial.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    /// How it ended.
    pub status: Status,
    /// The step at which the measurement began.
    pub start_step: u128,
    /// The measured time.
    pub steps: u128,
    /// The value at the last step, if that is what is measured.
    pub value: Option<f64>,
}

impl Outcome {
    /// Creates the outcome of a time that is measured from step 0.
    pub fn from_time(status: Status, steps: u128) -> Self {
        Self { status, start_step: 0, steps, value: None }
    }

    /// Returns the trial's last step.
    pub fn last_step(&self) -> u128 {
        self.start_step + self.steps
    }

    /// Returns the measured value or time, unless the trial was never safe.
    pub(super) fn measurement(self) -> Option<f64> {
        (self.status != Status::NeverSafe).then_some(self.value.unwrap_or(self.steps as f64))
    }
}

/// Collects the measured times or values of `outcomes`.
pub fn collect_sample(outcomes: impl Iterator<Item = Outcome>) -> CensoredSample {
    let mut finished = Vec::new();
    let mut censored = Vec::new();
    for outcome in outcomes {
        match outcome.status {
            Status::Finished => finished.extend(outcome.measurement()),
            Status::Censored => censored.push(outcome.steps as f64),
            Status::NeverSafe => {}
        }
    }
    CensoredSample::new(finished, censored)
}

/// Consecutive trials that one worker is to run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BatchRequest {
    /// The index of their point.
    pub point: usize,
    /// Their indices, from 0.
    pub trials: Range<u32>,
}

/// The outcomes of consecutive trials of one point.
///
/// They are stored as LEB128 integers, in about 4 bytes each where an [`Outcome`] takes 64.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Batch {
    /// The index of their point.
    pub point: usize,
    /// The sum of their work in steps, or 0 if it is unknown.
    pub work: u64,
    trials: Range<u32>,
    /// For each outcome, the code of its status, the step at which the measurement began, the measured time, and
    /// the bits of its value if it has one.
    encoded: Vec<u8>,
}

const STATUS_BY_CODE: [Status; 3] = [Status::Finished, Status::Censored, Status::NeverSafe];
/// The code of a finished trial that has a value.
const VALUE_CODE: u128 = STATUS_BY_CODE.len() as u128;
/// In LEB128 each byte has 7 bits of the value, lowest first. Its high bit is set if another byte follows.
const PAYLOAD_BITS: u32 = 7;
const CONTINUATION_BIT: u8 = 1 << PAYLOAD_BITS;

impl Batch {
    /// Creates a batch with unknown work, whose `outcomes` begin at the index `first_trial`.
    pub fn new(point: usize, first_trial: u32, outcomes: impl IntoIterator<Item = Outcome>) -> Self {
        let mut batch = Self { point, work: 0, trials: first_trial..first_trial, encoded: Vec::new() };
        for outcome in outcomes {
            batch.push(outcome);
        }
        batch
    }

    /// Appends the outcome of the next trial.
    pub(super) fn push(&mut self, outcome: Outcome) {
        self.trials.end += 1;
        let code = if outcome.value.is_some() { VALUE_CODE } else { outcome.status as u128 };
        let value_bits = outcome.value.map(|value| u128::from(value.to_bits()));
        for mut value in [code, outcome.start_step, outcome.steps].into_iter().chain(value_bits) {
            while value >= CONTINUATION_BIT.into() {
                self.encoded.push(value as u8 | CONTINUATION_BIT);
                value >>= PAYLOAD_BITS;
            }
            self.encoded.push(value as u8);
        }
    }

    /// Returns the indices of the trials.
    pub fn trials(&self) -> Range<u32> {
        self.trials.clone()
    }

    /// Decodes the outcomes in order.
    pub fn iter_outcomes(&self) -> impl Iterator<Item = Outcome> + Clone {
        let decode = |bytes: &[u8]| {
            bytes.iter().rfold(0, |value, byte| value << PAYLOAD_BITS | u128::from(byte & !CONTINUATION_BIT))
        };
        let mut values = self.encoded.split_inclusive(|byte| byte & CONTINUATION_BIT == 0).map(decode);
        std::iter::from_fn(move || {
            let code = values.next()?;
            let has_value = code == VALUE_CODE;
            Some(Outcome {
                status: if has_value { Status::Finished } else { STATUS_BY_CODE[code as usize] },
                start_step: values.next()?,
                steps: values.next()?,
                value: if has_value { Some(f64::from_bits(values.next()? as u64)) } else { None },
            })
        })
    }

    /// Returns the part of the batch that lies in `range`. Its work is unknown unless it is the whole batch.
    pub(super) fn clip(&self, range: Range<u32>) -> Self {
        let overlap = range.start.max(self.trials.start)..range.end.min(self.trials.end);
        if overlap == self.trials {
            return self.clone();
        }
        let outcomes = self.iter_outcomes().skip((overlap.start - self.trials.start) as usize);
        Self::new(self.point, overlap.start, outcomes.take(overlap.len()))
    }
}
