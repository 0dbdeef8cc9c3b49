//! The automatic trial count: its coverage, its cost, and its independence of threads, shards and interruptions.

use std::fs;

use tenure::experiment::record::Record;
use tenure::experiment::{Batch, Measure, Outcome, Shard, Status, Summary, TrialQueue};
use tenure::rng::{SeededRng, Stream};

use crate::command_line::{assert_refused, prepare_path, run_json, run_text};
use crate::parse_experiment;
use tenure::statistics::Bounds;

/// Synthetic trials, which take `FAST_STEPS`, and with `slow_probability` an exponential time on top.
#[derive(Clone, Copy, Debug)]
struct Mixture {
    slow_probability: f64,
    work_per_trial: u64,
}

const FAST_STEPS: f64 = 2000.0;
const MEAN_SLOW_STEPS: f64 = 2e6;

impl Mixture {
    fn mean(self) -> f64 {
        FAST_STEPS + self.slow_probability * MEAN_SLOW_STEPS
    }

    /// Answers every request of `queue`. An outcome depends only on `seed` and the trial's index.
    fn complete_queue(self, queue: &mut TrialQueue, seed: u64) {
        let draw_outcome = |trial: u32| {
            let mut rng = SeededRng::from_substream(seed, Stream::Start, trial.into());
            let is_slow = rng.sample_unit_interval() < self.slow_probability;
            let delay =
                if is_slow { -MEAN_SLOW_STEPS * (1.0 - rng.sample_unit_interval()).ln() } else { 0.0 };
            Outcome::from_time(Status::Finished, (FAST_STEPS + delay) as u128)
        };
        while let Some(request) = queue.assign_batch() {
            let mut batch =
                Batch::new(request.point, request.trials.start, request.trials.clone().map(draw_outcome));
            batch.work = self.work_per_trial * request.trials.len() as u64;
            assert!(queue.add_batch(batch));
        }
    }

    fn summarize(self, count_field: &str, seed: u64) -> Summary {
        let experiment = parse_experiment(&format!("graph=ring:3&trials={count_field}")).unwrap();
        let mut queue = TrialQueue::new(&experiment, Shard::WHOLE);
        self.complete_queue(&mut queue, seed);
        Summary::from_outcomes(&Measure::Convergence, queue.iter_outcomes(0))
    }

    fn measure_coverage(self, count_field: &str) -> f64 {
        const SEED_COUNT: u64 = 1000;
        let is_covered = |&seed: &u64| {
            let Bounds { lower, upper } = self.summarize(count_field, seed).interval.unwrap();
            (lower..=upper).contains(&self.mean())
        };
        (0..SEED_COUNT).filter(is_covered).count() as f64 / SEED_COUNT as f64
    }
}

#[test]
fn automatic_count_covers_the_mean_of_a_rare_slow_path() {
    for (slow_probability, work_per_trial) in [(0.1, 1_000_000), (0.04, 1_000_000), (0.01, 100_000)] {
        let mixture = Mixture { slow_probability, work_per_trial };
        let coverage = mixture.measure_coverage("auto");
        println!("{mixture:?}: {coverage}, and {} with 100 trials", mixture.measure_coverage("100"));
        assert!((0.93..0.975).contains(&coverage), "{mixture:?}: {coverage}");
    }
    assert!(Mixture { slow_probability: 0.01, work_per_trial: 1 }.measure_coverage("100") < 0.7);
}

#[test]
fn automatic_count_follows_cost_and_skew() {
    let count_trials = |slow_probability, work_per_trial| {
        Mixture { slow_probability, work_per_trial }.summarize("auto", 1).trial_count
    };
    assert_eq!(count_trials(0.0, 100), 10_000, "cheap trials look for a rare slow path");
    assert_eq!(count_trials(0.0, 100_000), 1000, "they do so within 1e8 steps");
    assert_eq!(count_trials(0.0, 1_000_000), 500, "or, up to 500 trials, within 5e8 steps");
    assert_eq!(count_trials(0.0, 10_000_000), 100, "without skew, expensive trials stop at once");
    assert!(count_trials(0.001, 100) >= 100_000, "skew asks for more");
    assert_eq!(count_trials(0.05, 10_000_000), 200, "but only within 4e9 steps");
    let limited = Mixture { slow_probability: 0.05, work_per_trial: 10_000_000 }.summarize("auto", 1);
    assert!(limited.format_caveat().unwrap().contains("may be too narrow"));
}

#[test]
fn shards_of_expensive_trials_agree_with_the_whole_and_repeat_little() {
    let experiment = parse_experiment("graph=ring:3&vary=tmax=4,5").unwrap();
    for work_per_trial in [1_000_000, 20_000_000, 20_000_001, 1_000_000_000] {
        let mixture = Mixture { slow_probability: 0.1, work_per_trial };
        let run_shard = |shard| {
            let mut record = Record::new("shard", experiment.clone(), shard);
            mixture.complete_queue(&mut record.queue, 1);
            record
        };
        let whole = run_shard(Shard::WHOLE).queue;
        for count in [3, 130] {
            let shards: Vec<Record> = (1..=count).map(|index| run_shard(Shard { index, count })).collect();
            let run_count: usize = shards.iter().map(|shard| shard.queue.get_progress().finished).sum();
            let repeated_work = (run_count - whole.get_progress().finished) as u64 * work_per_trial;
            assert!(repeated_work <= 2 * 4_000_000_000, "{repeated_work}");
            let merged = Record::merge(shards).unwrap().queue;
            assert!((0..2).all(|point| merged.iter_outcomes(point).eq(whole.iter_outcomes(point))));
        }
    }
}

#[test]
fn automatic_count_is_the_same_with_threads_shards_and_resuming() {
    let command = "trials protocol=random&graph=lollipop:4,1&start=no-leader";
    let path = prepare_path("automatic");
    let expected = run_json(&format!("{command} --threads 1 --output automatic"));
    assert_eq!((expected["trials"].as_u64(), expected["complete"].as_bool()), (Some(10_000), Some(true)));
    let exact_mean = Some(222_470.0);
    assert!(expected["ci95"][0].as_f64() < exact_mean && exact_mean < expected["ci95"][1].as_f64());
    assert_eq!(run_json(&format!("{command} --trials 1e4")), expected);

    let bytes = fs::read(&path).unwrap();
    fs::write(&path, &bytes[..bytes.len() / 7]).unwrap();
    assert_refused("merge automatic", "to finish it");
    assert_eq!(run_json(&format!("{command} --threads 5 --output automatic")), expected);
    assert_eq!(run_json("merge automatic"), expected);
    assert_refused(&format!("{command} --trials 500 --output automatic"), "the number of trials");
    assert_eq!(run_json(&format!("{command} --trials 10001 --output automatic"))["trials"], 10_001);

    for index in 1..=2 {
        fs::write(
            prepare_path(&format!("automatic-{index}")),
            run_text(&format!("{command} --shard {index}/2")),
        )
        .unwrap();
    }
    assert_eq!(run_json("merge automatic-2 automatic-1"), expected);
}
