//! The record of an experiment's outcomes, from which it is resumed, or merged with other shards.

mod error;
mod format;

pub use error::RecordError;
pub use format::write_batch;

use super::{Experiment, Progress, Shard, TrialCount, TrialQueue};

/// Further missing shards are not listed in an error.
const MAX_LISTED_SHARDS: usize = 10;

/// One shard of an experiment, with its outcomes so far.
pub struct Record {
    /// Stands for the record in errors, as a file name does.
    pub name: String,
    /// The whole experiment.
    pub experiment: Experiment,
    /// The part of it that this record holds.
    pub shard: Shard,
    /// The trials of that part.
    pub queue: TrialQueue,
}

impl Record {
    /// Creates a record with no finished trial.
    pub fn new(name: &str, experiment: Experiment, shard: Shard) -> Self {
        Self { name: name.to_owned(), queue: TrialQueue::new(&experiment, shard), experiment, shard }
    }

    /// Takes over the outcomes of `earlier`, which must be of the same experiment and shard.
    ///
    /// An automatic count becomes the fixed count of `earlier`, if it has one. A record that is not a shard may
    /// also be continued with a fixed count that keeps all its trials.
    pub fn resume(&mut self, earlier: &Self) -> Result<(), RecordError> {
        let trial_count = match self.experiment.trial_count {
            TrialCount::Automatic => earlier.experiment.trial_count,
            fixed => fixed,
        };
        let is_extension = earlier.shard == Shard::WHOLE
            && trial_count.initial() >= earlier.experiment.trial_count.initial()
            && earlier.queue.iter_batches().all(|batch| batch.trials().end <= trial_count.initial());
        earlier.check_same_experiment(self, trial_count == earlier.experiment.trial_count || is_extension)?;
        if earlier.shard != self.shard {
            return Err(earlier.create_mismatch(self, "the shard"));
        }
        self.experiment.trial_count = trial_count;
        self.queue = TrialQueue::new(&self.experiment, self.shard);
        for point in 0..self.experiment.points.len() {
            self.queue.copy_outcomes(point, &earlier.queue, point);
        }
        Ok(())
    }

    /// Combines each shard of one experiment, complete and exactly once. `shards` must not be empty.
    pub fn merge(mut shards: Vec<Self>) -> Result<Self, RecordError> {
        for shard in &shards[1..] {
            let has_same_count = shard.experiment.trial_count == shards[0].experiment.trial_count;
            shard.check_same_experiment(&shards[0], has_same_count)?;
        }
        shards.sort_by_key(|record| record.shard.index);
        check_all_shards_present(&shards)?;
        if let Some(unfinished) = shards.iter().find(|shard| !shard.queue.is_complete()) {
            let Progress { finished, due, .. } = unfinished.queue.get_progress();
            return Err(RecordError::Unfinished { name: unfinished.name.clone(), finished, due });
        }
        let queues: Vec<&TrialQueue> = shards.iter().map(|shard| &shard.queue).collect();
        let queue = TrialQueue::merge(&queues);
        let experiment = shards.swap_remove(0).experiment;
        Ok(Self { name: "the merged record".to_owned(), experiment, shard: Shard::WHOLE, queue })
    }

    /// Checks that both records run the same trials, split into the same number of shards.
    fn check_same_experiment(&self, other: &Self, are_counts_compatible: bool) -> Result<(), RecordError> {
        let own = &self.experiment;
        let theirs = &other.experiment;
        let difference = if own.measure != theirs.measure {
            "the measure"
        } else if !are_counts_compatible {
            "the number of trials"
        } else if own.max_steps != theirs.max_steps {
            "the step limit"
        } else if !have_same_variations(own, theirs) {
            "what they vary"
        } else if own.scenario.settings.seed != theirs.scenario.settings.seed {
            "the seed"
        } else if !have_same_scenarios(own, theirs) {
            "the scenario"
        } else if self.shard.count != other.shard.count {
            "the number of shards"
        } else {
            return Ok(());
        };
        Err(self.create_mismatch(other, difference))
    }

    fn create_mismatch(&self, other: &Self, difference: &'static str) -> RecordError {
        RecordError::Mismatched { name: self.name.clone(), other_name: other.name.clone(), difference }
    }
}

/// Graphs are only counted here, since one graph can have several names.
fn have_same_variations(left: &Experiment, right: &Experiment) -> bool {
    left.variations.len() == right.variations.len()
        && left.variations.iter().zip(&right.variations).all(|(left, right)| {
            let are_graphs = left.key == "graph" && right.key == "graph";
            if are_graphs { left.values.len() == right.values.len() } else { left == right }
        })
}

/// Returns whether each point gives the same runs in both, which must have the same number of points.
fn have_same_scenarios(left: &Experiment, right: &Experiment) -> bool {
    left == right
        || (0..left.points.len()).all(|point| {
            match (left.build_scenario(point), right.build_scenario(point)) {
                (Ok(left), Ok(right)) => {
                    left.settings == right.settings && left.graph.is_equivalent(&right.graph)
                }
                _ => false,
            }
        })
}

/// Checks that `shards`, which are sorted by index, have each index exactly once.
fn check_all_shards_present(shards: &[Record]) -> Result<(), RecordError> {
    if let Some([first, second]) = shards.array_windows().find(|[first, second]| first.shard == second.shard)
    {
        return Err(RecordError::RepeatedShard {
            name: first.name.clone(),
            other_name: second.name.clone(),
            shard: first.shard,
        });
    }
    let shard_count = shards[0].shard.count;
    let is_missing = |index: &u32| shards.binary_search_by_key(index, |record| record.shard.index).is_err();
    let mut missing = (1..=shard_count).filter(is_missing).map(|index| index.to_string());
    let mut listed: Vec<String> = missing.by_ref().take(MAX_LISTED_SHARDS).collect();
    if missing.next().is_some() {
        listed.push("…".to_owned());
    }
    if listed.is_empty() {
        Ok(())
    } else {
        Err(RecordError::MissingShards { indices: listed.join(", "), shard_count })
    }
}
