//! Right-censored samples of waiting times: the Kaplan-Meier estimate, quantiles and the mean.

use super::Moments;

/// Absorbs the rounding error of the product of survival factors when it is compared with a probability.
const PROBABILITY_TOLERANCE: f64 = 1e-9;

/// Times or values, of which some are only lower bounds.
pub struct CensoredSample {
    finished: Vec<f64>,
    censored: Vec<f64>,
}

/// One step of a survival curve.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SurvivalPoint {
    /// A time at which an observation finished.
    pub time: f64,
    /// The estimated probability of lasting longer than `time`.
    pub survival: f64,
}

impl CensoredSample {
    /// Sorts the exact times `finished` and the lower bounds `censored`. Takes O(k log k).
    pub fn new(mut finished: Vec<f64>, mut censored: Vec<f64>) -> Self {
        finished.sort_unstable_by(f64::total_cmp);
        censored.sort_unstable_by(f64::total_cmp);
        Self { finished, censored }
    }

    /// Returns the number of observations of both kinds.
    pub(crate) fn count(&self) -> usize {
        self.finished.len() + self.censored.len()
    }

    /// Returns the exact times in ascending order.
    pub(crate) fn finished(&self) -> &[f64] {
        &self.finished
    }

    /// Returns the lower bounds in ascending order.
    pub(crate) fn censored(&self) -> &[f64] {
        &self.censored
    }

    /// Returns the median of the lower bounds, if there is any.
    pub(crate) fn get_median_censoring_time(&self) -> Option<f64> {
        self.censored.get(self.censored.len() / 2).copied()
    }

    /// Returns every time, with each lower bound taken as exact.
    pub(crate) fn iter_observed(&self) -> impl Iterator<Item = f64> + Clone {
        self.finished.iter().chain(&self.censored).copied()
    }

    /// Returns the Kaplan-Meier estimate at each distinct finished time.
    ///
    /// It ends once more than half of the survivors have been censored, since the last few make it jump.
    pub fn estimate_survival(&self) -> impl Iterator<Item = SurvivalPoint> {
        let mut survival = 1.0;
        let mut finished_count = 0;
        let mut censored_count = 0;
        self.finished.chunk_by(|a, b| a == b).map_while(move |tied| {
            let time = tied[0];
            censored_count +=
                self.censored[censored_count..].iter().take_while(|&&bound| bound < time).count();
            let at_risk = (self.count() - finished_count - censored_count) as f64;
            let is_reliable = 2.0 * at_risk >= survival * self.count() as f64;
            survival *= 1.0 - tied.len() as f64 / at_risk;
            finished_count += tied.len();
            is_reliable.then_some(SurvivalPoint { time, survival })
        })
    }

    /// Returns the first time at which the estimated distribution reaches each of the ascending `probabilities`,
    /// or `None` where the estimate ends before that.
    pub(crate) fn estimate_quantiles<const N: usize>(&self, probabilities: [f64; N]) -> [Option<f64>; N] {
        let mut curve = self.estimate_survival().peekable();
        probabilities.map(|probability| {
            while curve.next_if(|point| 1.0 - point.survival < probability - PROBABILITY_TOLERANCE).is_some()
            {
            }
            curve.peek().map(|point| point.time)
        })
    }

    /// Estimates the mean under the assumption that the tail is exponential, with a variance that includes the
    /// error of the tail's rate.
    ///
    /// The rate is measured from half the median censoring time on, which excludes the effect of the start.
    /// Returns `None` if nothing is censored, or if nothing finished that late.
    pub(crate) fn extrapolate_exponential_tail(&self) -> Option<Moments> {
        let tail_start = self.get_median_censoring_time()? / 2.0;
        let tail_count = self.finished.iter().filter(|&&time| time > tail_start).count() as f64;
        if tail_count == 0.0 {
            return None;
        }
        let exposure = move |time: f64| (time - tail_start).max(0.0);
        let mean_residual = self.iter_observed().map(exposure).sum::<f64>() / tail_count;
        // The terms with this weight sum to zero. They give each observation its influence on `mean_residual`.
        let weight = self.censored.len() as f64 / tail_count;
        let finished = self.finished.iter().map(|&time| {
            let tail_event = if time > tail_start { mean_residual } else { 0.0 };
            time + weight * (exposure(time) - tail_event)
        });
        let censored = self.censored.iter().map(|&time| time + mean_residual + weight * exposure(time));
        Some(Moments::from_values(finished.chain(censored)))
    }
}
