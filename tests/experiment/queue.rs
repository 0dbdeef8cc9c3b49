//! Results do not depend on the order in which batches finish, and leave no gap.

use tenure::experiment::{Batch, BatchRequest, Outcome, Progress, Shard, Status, TrialQueue};
use tenure::rng::{SeededRng, Stream};

use crate::parse_experiment;

/// Returns a batch whose outcomes encode their point and their index.
fn create_batch(BatchRequest { point, trials }: BatchRequest) -> Batch {
    let create_outcome = |trial: u32| Outcome {
        status: Status::Finished,
        start_step: point as u128,
        steps: trial.into(),
        value: None,
    };
    let mut batch = Batch::new(point, trials.start, trials.clone().map(create_outcome));
    batch.work = 1000 * trials.len() as u64;
    batch
}

#[test]
fn batch_keeps_outcomes_of_every_size() {
    let values = [0, 1, 127, 128, 16_384, u64::MAX.into(), 10u128.pow(36)];
    let statuses = [Status::Finished, Status::Censored, Status::NeverSafe];
    let outcomes: Vec<Outcome> = (0..values.len() * statuses.len())
        .map(|index| Outcome {
            status: statuses[index % statuses.len()],
            start_step: values[index / statuses.len()],
            steps: values[index % values.len()],
            value: (index % 6 == 0).then_some(-0.1 * index as f64),
        })
        .collect();
    assert_eq!(Batch::new(0, 0, outcomes.clone()).iter_outcomes().collect::<Vec<_>>(), outcomes);
}

#[test]
fn any_order_of_completions_and_cancellations_counts_each_trial_once() {
    // At 1,000 steps a trial, the cost allows 10,000 automatic trials.
    for (count_field, expected_count, seed_count) in [("300", 900, 50), ("auto", 30_000, 2)] {
        let experiment =
            parse_experiment(&format!("graph=ring:6&vary=tmax=4..6&trials={count_field}")).unwrap();
        for seed in 0..seed_count {
            let mut queue = TrialQueue::new(&experiment, Shard::WHOLE);
            complete_in_random_order(&mut queue, seed);
            let expected =
                Progress { counted: expected_count, finished: expected_count, due: expected_count };
            assert_eq!(queue.get_progress(), expected);
            assert_eq!(queue.assign_batch(), None);
            assert_eq!(queue.estimate_remaining_time(1.0), Some(0.0));
        }
    }
}

fn complete_in_random_order(queue: &mut TrialQueue, seed: u64) {
    let mut rng = SeededRng::new(seed, Stream::Start);
    let mut pending = Vec::new();
    while !queue.is_complete() {
        match rng.sample_below(20) {
            0 => {
                pending.clear();
                queue.cancel_assignments();
            }
            1..12 => pending.extend(queue.assign_batch()),
            _ if pending.is_empty() => {}
            _ => {
                let batch =
                    create_batch(pending.swap_remove(rng.sample_below(pending.len() as u32) as usize));
                let point = batch.point;
                assert!(queue.add_batch(batch.clone()) && !queue.add_batch(batch));
                let expected =
                    create_batch(BatchRequest { point, trials: 0..queue.count_outcomes(point) as u32 });
                assert!(queue.iter_outcomes(point).eq(expected.iter_outcomes()));
            }
        }
    }
}

#[test]
fn trials_after_an_unfinished_one_are_not_counted() {
    let mut queue = TrialQueue::new(&parse_experiment("graph=ring:6&trials=100").unwrap(), Shard::WHOLE);
    let slow_request = queue.assign_batch().unwrap();
    while let Some(request) = queue.assign_batch() {
        assert!(queue.add_batch(create_batch(request)));
    }
    assert_eq!(queue.get_progress(), Progress { counted: 0, finished: 99, due: 100 });
    assert_eq!(queue.iter_outcomes(0).count(), 0);
    assert!(queue.add_batch(create_batch(slow_request)) && queue.is_complete());
}
