//! The file format of a record: a line of JSON that describes the experiment, and then a line for each batch.
//!
//! Lines are appended as batches finish, and damage to the end of the file loses only the batches that it touches.
//! The field names of the types here are a stored format.

use std::io::{self, Write};

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::{Record, RecordError};
use crate::experiment::{Batch, Experiment, Fields, MAX_TRIALS, Outcome, Shard, Status};
use crate::limits::MAX_COUNT;
use crate::scenario::{Scenario, ScenarioError, migrate_experiment_fields};
use crate::unicode::decode_unicode;

const CURRENT_VERSION: u32 = 2;
/// A batch of unknown work can hold all trials of a point. It is written as lines of at most so many.
const MAX_UNTIMED_LINE_TRIALS: usize = 1000;
/// What follows the time of an outcome. The empty suffix matches every word, so it comes last.
const STATUS_SUFFIXES: [(Status, &str); 3] =
    [(Status::Censored, ">"), (Status::NeverSafe, "!"), (Status::Finished, "")];

#[derive(Deserialize)]
struct VersionJson {
    #[serde(rename = "record")]
    version: u32,
}

#[derive(Serialize, Deserialize)]
struct FileHeader {
    #[serde(rename = "record")]
    version: u32,
    shard: Shard,
    #[serde(rename = "experiment")]
    fields: Fields,
    scenario: Box<RawValue>,
    /// Only version 1 has batches in its header.
    #[serde(default, skip_serializing)]
    batches: Vec<BatchLine>,
}

#[derive(Serialize, Deserialize)]
struct BatchLine {
    point: usize,
    #[serde(rename = "first")]
    first_trial: u32,
    /// In steps, or 0 if it is unknown.
    #[serde(default)]
    work: u64,
    /// Separated by spaces. Each is `start+time`, or `time` if the start is step 0, then `=value` if it has one, and
    /// then its status suffix.
    outcomes: String,
}

impl BatchLine {
    fn from_batch(batch: &Batch) -> Self {
        let words: Vec<String> = batch.iter_outcomes().map(format_outcome).collect();
        Self {
            point: batch.point,
            first_trial: batch.trials().start,
            work: batch.work,
            outcomes: words.join(" "),
        }
    }

    fn to_batch(&self) -> Option<Batch> {
        if u64::from(self.first_trial) > MAX_TRIALS {
            return None;
        }
        let mut batch = Batch::new(self.point, self.first_trial, []);
        batch.work = self.work;
        for word in self.outcomes.split(' ') {
            batch.push(parse_outcome(word)?);
        }
        Some(batch)
    }
}

fn format_outcome(Outcome { status, start_step, steps, value }: Outcome) -> String {
    let suffix = STATUS_SUFFIXES.iter().find(|(other, _)| *other == status).map_or("", |(_, suffix)| suffix);
    match value {
        Some(value) => format!("{steps}={value}"),
        None if start_step == 0 => format!("{steps}{suffix}"),
        None => format!("{start_step}+{steps}{suffix}"),
    }
}

fn parse_outcome(word: &str) -> Option<Outcome> {
    let (status, numbers) =
        STATUS_SUFFIXES.iter().find_map(|&(status, suffix)| Some((status, word.strip_suffix(suffix)?)))?;
    let (numbers, value) = match numbers.split_once('=') {
        Some((numbers, value)) => {
            (numbers, Some(value.parse().ok().filter(|value: &f64| value.is_finite())?))
        }
        None => (numbers, None),
    };
    let (start_step, steps) = numbers.split_once('+').unwrap_or(("0", numbers));
    let parse_steps = |text: &str| text.parse().ok().filter(|&steps| steps <= MAX_COUNT);
    Some(Outcome { status, start_step: parse_steps(start_step)?, steps: parse_steps(steps)?, value })
}

/// Writes `value` and a line end with one call, so that an unbuffered file gets whole lines.
fn write_json_line(value: &impl Serialize, output: &mut dyn Write) -> io::Result<()> {
    output.write_all((serde_json::to_string(value)? + "\n").as_bytes())
}

/// Appends `batch` to the record that `output` holds.
pub fn write_batch(batch: &Batch, output: &mut dyn Write) -> io::Result<()> {
    if batch.work > 0 {
        return write_json_line(&BatchLine::from_batch(batch), output);
    }
    let mut outcomes = batch.iter_outcomes();
    for first_trial in batch.trials().step_by(MAX_UNTIMED_LINE_TRIALS) {
        let part = Batch::new(batch.point, first_trial, outcomes.by_ref().take(MAX_UNTIMED_LINE_TRIALS));
        write_json_line(&BatchLine::from_batch(&part), output)?;
    }
    Ok(())
}

impl FileHeader {
    fn to_experiment(&self) -> Result<Experiment, ScenarioError> {
        let scenario = Scenario::from_json_text(self.scenario.get())?;
        let mut fields = self.fields.clone();
        if self.version == 1 {
            migrate_experiment_fields(&mut fields, &scenario.graph);
        }
        Experiment::new(scenario, &fields)
    }
}

impl Record {
    /// Writes the header and every finished batch to `output`.
    pub fn write_to(&self, output: &mut dyn Write) -> io::Result<()> {
        let header = FileHeader {
            version: CURRENT_VERSION,
            shard: self.shard,
            fields: self.experiment.to_fields(),
            scenario: RawValue::from_string(self.experiment.scenario.without_display_attributes().to_json())?,
            batches: Vec::new(),
        };
        write_json_line(&header, output)?;
        self.queue.iter_batches().try_for_each(|batch| write_batch(batch, output))
    }

    /// Reads a record in UTF-8, or in UTF-16 with a byte order mark. `name` stands for it in errors.
    ///
    /// Whatever follows the last valid batch is ignored, such as a truncated line or the NUL bytes of a crash.
    pub fn from_bytes(name: &str, bytes: &[u8]) -> Result<Self, RecordError> {
        let text = decode_unicode(bytes);
        let damaged = |line_number: usize, cause: &dyn ToString| RecordError::Damaged {
            name: name.to_owned(),
            line_number,
            cause: cause.to_string(),
        };
        match VersionJson::deserialize(&mut serde_json::Deserializer::from_str(&text)) {
            Ok(VersionJson { version }) if version <= CURRENT_VERSION => {}
            Ok(_) => return Err(RecordError::NewerVersion(name.to_owned())),
            Err(error) if text.starts_with("{\"record\":") => return Err(damaged(error.line(), &error)),
            Err(_) => return Err(RecordError::NotARecord(name.to_owned())),
        }
        let mut values = serde_json::Deserializer::from_str(&text).into_iter::<FileHeader>();
        let header =
            values.next().expect("the text has a version").map_err(|error| damaged(error.line(), &error))?;
        let experiment = header.to_experiment().map_err(|error| damaged(1, &error))?;

        let mut record = Self::new(name, experiment, header.shard);
        let mut restore_batch = |line_number: usize, batch: Option<Batch>| {
            if batch.is_some_and(|batch| record.queue.restore_batch(batch)) {
                return Ok(());
            }
            Err(damaged(line_number, &"its trials are unreadable, repeated, or not of this shard"))
        };
        for line in &header.batches {
            restore_batch(1, line.to_batch())?;
        }
        let mut first_invalid_line = None;
        for (line_number, line) in (1..).zip(text[values.byte_offset()..].lines()) {
            // Reading one value leaves any bytes after it unread.
            let parsed = BatchLine::deserialize(&mut serde_json::Deserializer::from_str(line));
            match (parsed.ok().and_then(|line| line.to_batch()), first_invalid_line) {
                (Some(batch), None) => restore_batch(line_number, Some(batch))?,
                (Some(_), Some(invalid_line)) => restore_batch(invalid_line, None)?,
                (None, None) if !line.trim().is_empty() => first_invalid_line = Some(line_number),
                (None, _) => {}
            }
        }
        Ok(record)
    }
}
