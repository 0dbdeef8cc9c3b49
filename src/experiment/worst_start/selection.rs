//! Compares candidates by trials. All candidates of a comparison get the same seeds, and no two comparisons share one.

use super::candidate::Candidate;
use super::sampler::{Sampler, SamplingResult};
use crate::rng::mix_bits;
use crate::statistics::Moments;

/// A paired difference is significant beyond this many standard errors.
const CRITICAL_VALUE: f64 = 2.0;
/// With fewer pairs than this, the sample variance is not used.
const MIN_PAIRED_COUNT: usize = 8;
/// The most trials of one candidate in one stage or comparison.
const MAX_TRIAL_COUNT: u64 = 20_000;

/// A candidate in a race, with the sum of its trials' steps.
struct Entrant {
    candidate: Candidate,
    total_steps: f64,
    /// The mean work of its trials in the last stage.
    trial_work: u64,
}

/// The result of [`Sampler::compare_pair`].
pub(super) struct Comparison {
    /// Whether the challenger is significantly slower than the incumbent.
    pub is_challenger_slower: bool,
    /// The mean work of a trial.
    pub trial_work: u64,
}

impl Sampler<'_> {
    /// Returns the slowest of `candidates` by successive halving, with about `budget` work. They must not be empty.
    ///
    /// The first stage has one trial each, and eliminates only the candidates for which the budget does not suffice.
    pub async fn race_candidates(
        &mut self,
        candidates: Vec<Candidate>,
        budget: u64,
    ) -> SamplingResult<Candidate> {
        self.base_seed = mix_bits(self.base_seed);
        let deadline = self.get_spent_work() + budget;
        let mut entrants = Vec::new();
        for candidate in candidates {
            let mut entrant = Entrant { candidate, total_steps: 0.0, trial_work: 0 };
            self.extend_sample(&mut entrant, 0, 1).await?;
            entrants.push(entrant);
            if self.get_spent_work() >= deadline {
                break;
            }
        }
        let mut first_trial = 1;
        while entrants.len() > 1 {
            let stage_count = u64::from(entrants.len().next_power_of_two().ilog2());
            let stage_budget = deadline.saturating_sub(self.get_spent_work()) / stage_count;
            let round_work: u64 = entrants.iter().map(|entrant| entrant.trial_work).sum();
            let trial_count = (stage_budget / round_work).min(MAX_TRIAL_COUNT) as u32;
            if trial_count > 0 {
                for entrant in &mut entrants {
                    self.extend_sample(entrant, first_trial, trial_count).await?;
                }
            }
            first_trial += trial_count;
            eliminate_quicker_half(&mut entrants);
        }
        Ok(entrants.remove(0).candidate)
    }

    /// Adds `trial_count` trials from `first_trial` on to the sample of `entrant`.
    async fn extend_sample(
        &mut self,
        entrant: &mut Entrant,
        first_trial: u32,
        trial_count: u32,
    ) -> SamplingResult<()> {
        let work_before_trials = self.get_spent_work() + self.compute_load_work();
        entrant.total_steps +=
            self.sum_steps(&entrant.candidate, first_trial..first_trial + trial_count).await?;
        entrant.trial_work = (self.get_spent_work() - work_before_trials) / u64::from(trial_count);
        Ok(())
    }

    /// Tests whether `challenger` is slower than `incumbent`, with about `budget` work and at least one trial each.
    pub async fn compare_pair(
        &mut self,
        incumbent: &Candidate,
        challenger: &Candidate,
        budget: u64,
    ) -> SamplingResult<Comparison> {
        self.base_seed = mix_bits(self.base_seed);
        let initial_work = self.get_spent_work();
        let mut incumbent_steps = Vec::new();
        let mut challenger_steps = Vec::new();
        // The batches grow, since the cost of a trial is not known in advance.
        let mut end_trial = 1;
        loop {
            for (candidate, steps) in [(incumbent, &mut incumbent_steps), (challenger, &mut challenger_steps)]
            {
                self.load_candidate(candidate).await?;
                for trial in steps.len() as u32..end_trial {
                    steps.push(self.estimate_steps(candidate, trial).await?);
                }
            }
            let work = self.get_spent_work() - initial_work;
            let affordable_count = (budget / (work / u64::from(end_trial))).min(MAX_TRIAL_COUNT) as u32;
            if affordable_count <= end_trial + end_trial / 8 {
                let is_challenger_slower = is_significantly_slower(&challenger_steps, &incumbent_steps);
                let trial_work = work / (2 * u64::from(end_trial));
                return Ok(Comparison { is_challenger_slower, trial_work });
            }
            end_trial = affordable_count.min(4 * end_trial);
        }
    }
}

/// Removes the half of `entrants` with the fewest steps. Of two equal ones it removes the later.
fn eliminate_quicker_half(entrants: &mut Vec<Entrant>) {
    for _ in 0..entrants.len() / 2 {
        let indices = (0..entrants.len()).rev();
        let quickest = indices.min_by(|&a, &b| entrants[a].total_steps.total_cmp(&entrants[b].total_steps));
        entrants.remove(quickest.expect("half of the entrants remain"));
    }
}

/// Returns whether `steps` have a significantly larger mean than `reference_steps`, which are of the same seeds.
fn is_significantly_slower(steps: &[f64], reference_steps: &[f64]) -> bool {
    if steps.len() < MIN_PAIRED_COUNT {
        // The times are taken as exponential, so that the logarithm of each mean has a variance of about 1/count.
        let ratio = Moments::from_slice(steps).mean / Moments::from_slice(reference_steps).mean;
        return libm::log(ratio) > CRITICAL_VALUE * (2.0 / steps.len() as f64).sqrt();
    }
    let differences: Vec<f64> = steps.iter().zip(reference_steps).map(|(time, other)| time - other).collect();
    let difference = Moments::from_slice(&differences);
    difference.mean > CRITICAL_VALUE * difference.standard_error()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn few_trials_need_a_large_ratio() {
        assert!(!is_significantly_slower(&[900.0], &[100.0]));
        assert!(is_significantly_slower(&[9000.0], &[100.0]));
        assert!(!is_significantly_slower(&[0.0], &[0.0]));
    }

    #[test]
    fn common_seeds_reveal_a_small_difference() {
        let reference: Vec<f64> = (1..=8).map(|index| f64::from(index * 100)).collect();
        let slower: Vec<f64> = reference.iter().map(|steps| steps * 1.01).collect();
        assert!(is_significantly_slower(&slower, &reference));
        assert!(!is_significantly_slower(&reference, &slower));
        assert!(!is_significantly_slower(&reference, &reference));
    }
}
