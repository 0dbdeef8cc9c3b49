//! The scale of the timeline, and the bands under it that show when each predicate holds.

use crate::simulation::{HistoryBucket, PredicateSummary};

/// Maps the steps of a run to the width of the timeline.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TimelineScale {
    /// The step at the right end.
    pub last_step: u128,
    /// Whether a step s is positioned by log(1 + s).
    pub is_logarithmic: bool,
}

impl TimelineScale {
    /// Returns the position of `step`, from 0 at the left end to 1 at the right.
    pub fn to_fraction(self, step: f64) -> f64 {
        self.to_coordinate(step) / self.to_coordinate(self.last_step.max(1) as f64)
    }

    /// Returns the step at `fraction` of the width: the inverse of [`Self::to_fraction`].
    pub fn to_step(self, fraction: f64) -> u128 {
        if fraction >= 1.0 {
            return self.last_step;
        }
        let coordinate = fraction * self.to_coordinate(self.last_step as f64);
        (if self.is_logarithmic { libm::expm1(coordinate) } else { coordinate }).round() as u128
    }

    fn to_coordinate(self, step: f64) -> f64 {
        if self.is_logarithmic { libm::log1p(step) } else { step }
    }
}

/// What is known of a predicate over some steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BandState {
    /// It holds at every step.
    Holds,
    /// It holds at none.
    Fails,
    /// It holds at some, and not at others.
    Mixed,
    /// It may have changed within a skip.
    Undecided,
}

impl BandState {
    fn from_summary(summary: PredicateSummary, predicate_index: usize) -> Self {
        let is_in = |mask: u32| mask >> predicate_index & 1 == 1;
        match (is_in(summary.has_held), is_in(summary.has_failed)) {
            (true, true) => Self::Mixed,
            _ if is_in(summary.is_undecided) => Self::Undecided,
            (true, false) => Self::Holds,
            (false, true) => Self::Fails,
            (false, false) => Self::Undecided,
        }
    }
}

/// A maximal part of a band with one state. Its ends are fractions of the band's width.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BandSegment {
    /// The state.
    pub state: BandState,
    /// The left end.
    pub start: f64,
    /// The right end.
    pub end: f64,
}

/// Returns the segments of the predicate with `predicate_index`, which cover the band unless `buckets` is empty.
pub fn trace_band(
    buckets: &[HistoryBucket],
    predicate_index: usize,
    is_logarithmic: bool,
) -> Vec<BandSegment> {
    let last_step = buckets.last().map_or(0, |bucket| bucket.end as u128);
    let scale = TimelineScale { last_step, is_logarithmic };
    let mut segments: Vec<BandSegment> = Vec::new();
    for bucket in buckets.iter().filter(|bucket| bucket.end > bucket.start || last_step == 0) {
        let state = BandState::from_summary(bucket.predicates, predicate_index);
        let end = if last_step == 0 { 1.0 } else { scale.to_fraction(bucket.end) };
        match segments.last_mut() {
            Some(last) if last.state == state => last.end = end,
            _ => segments.push(BandSegment { state, start: scale.to_fraction(bucket.start), end }),
        }
    }
    segments
}

#[cfg(not(target_arch = "wasm32"))]
#[cfg(test)]
mod tests {
    use super::*;
    use crate::scenario::Link;
    use crate::simulation::{Milestone, Simulation, StopCondition};

    /// Returns the run of `fragment`, in which every predicate is watched, and a function from their names to indices.
    fn start_run(fragment: &str) -> (Simulation, impl Fn(&str) -> usize) {
        crate::cli::register_wasm_runtime();
        let Link { graph, settings, .. } = Link::parse(fragment);
        let population = graph.unwrap().into_population().unwrap();
        let mut config = settings.to_simulation_config(&population).unwrap();
        config.observation.watched_predicates = u32::MAX;
        let run = Simulation::new(&config).unwrap();
        (run, move |name: &str| settings.protocol.definition().program.find_predicate(name).unwrap())
    }

    #[test]
    fn band_changes_where_its_predicate_does_and_is_undecided_in_a_skip() {
        let (mut run, find_index) = start_run("graph=ring:8&start=false-id");
        let [true_ids, high_timers] = ["C_lid", "T_half"].map(find_index);
        let whole_band = BandSegment { state: BandState::Fails, start: 0.0, end: 1.0 };
        assert_eq!(trace_band(&run.downsample_history(200, false), true_ids, false), [whole_band]);

        run.advance(StopCondition::at_milestone(Milestone::PredicateHolds(true_ids as u8)), u64::MAX);
        let change_step = run.step() as f64;
        let scale = TimelineScale { last_step: 10u128.pow(12), is_logarithmic: true };
        run.advance(StopCondition::at_step(scale.last_step), u64::MAX);
        let buckets = run.downsample_history(200, true);
        let [before, change, after] = trace_band(&buckets, true_ids, true)[..] else {
            panic!("expected 3 segments")
        };
        assert_eq!(
            [before.state, change.state, after.state],
            [BandState::Fails, BandState::Mixed, BandState::Holds]
        );
        assert!((change.start..=change.end).contains(&scale.to_fraction(change_step)) && after.end == 1.0);
        assert_eq!(scale.to_step(scale.to_fraction(change_step)) as f64, change_step);
        assert_eq!(trace_band(&buckets, high_timers, true).last().unwrap().state, BandState::Undecided);
    }

    #[test]
    fn change_after_a_long_skip_does_not_spread_over_it() {
        let (mut run, find_index) = start_run("protocol=random&graph=ring:12");
        let one_leader = find_index("L_one");
        run.advance(StopCondition::at_step(100_000_000), u64::MAX);
        for is_logarithmic in [false, true] {
            let segments =
                trace_band(&run.downsample_history(200, is_logarithmic), one_leader, is_logarithmic);
            assert_eq!(segments[0].state, BandState::Fails);
            assert!(
                segments[1].state == BandState::Mixed && segments[1].end - segments[1].start < 0.02,
                "{segments:?}"
            );
        }
    }
}
