//! Playback pacing, with a simulated clock.

use tenure::limits::MAX_COUNT;
use tenure::simulation::{AwaitedEvent, PaceStatus, Pacer, Phase, Simulation, Speed};

use crate::{advance_to, start_simulation};

const FRAME_SECONDS: f64 = 1.0 / 64.0;

/// Plays for `seconds`, with a budget of two million steps a frame, and returns the step after each frame.
fn play_for(simulation: &mut Simulation, pacer: &mut Pacer, seconds: f64) -> Vec<u128> {
    let mut steps = Vec::new();
    for _ in 0..(seconds / FRAME_SECONDS) as u32 {
        pacer.update_forecast(simulation, 1_000_000);
        pacer.add_elapsed_time(simulation, FRAME_SECONDS);
        let work_limit = simulation.work() + 2_000_000;
        while pacer.advance(simulation, 100_000) == PaceStatus::Behind && simulation.work() < work_limit {}
        steps.push(simulation.step());
    }
    steps
}

#[test]
fn low_rate_is_exact_and_keeps_the_last_interaction() {
    let mut simulation = start_simulation("graph=ring:12");
    let mut pacer = Pacer::new(Speed::Rate(8.0));
    play_for(&mut simulation, &mut pacer, 30.0);
    assert_eq!(simulation.step(), 240);
    assert!(simulation.last_interaction().is_some());
}

#[test]
fn wait_for_a_virus_is_forecast_and_then_skipped() {
    let link = "protocol=random&graph=ring:12";
    let mut paced = start_simulation(link);
    let mut pacer = Pacer::new(Speed::Rate(20.0));
    let forecast = pacer.update_forecast(&mut paced, 1_000_000).unwrap();
    assert_eq!(forecast.event, AwaitedEvent::NextVirus);
    assert!(forecast.remaining_steps > 1e5);
    assert_eq!(play_for(&mut paced, &mut pacer, 2.0).pop(), Some(40));
    play_for(&mut paced, &mut pacer, 2.0);
    assert!((0.0..40.0).contains(&(paced.step() as f64 - forecast.remaining_steps)));

    let mut unskipped = start_simulation(link);
    unskipped.set_skipping(false);
    advance_to(&mut unskipped, paced.step());
    assert_eq!(paced.compute_digest(), unskipped.compute_digest());
    play_for(&mut paced, &mut pacer, 10.0);
    assert_eq!(paced.engine().leader_status().phase(), Phase::Safe);
}

#[test]
fn long_countdown_is_forecast_and_fast_forwarded() {
    let mut simulation = start_simulation("graph=ring:60&start=false-id");
    let mut pacer = Pacer::new(Speed::Rate(200.0));
    play_for(&mut simulation, &mut pacer, 2.0);
    let forecast = pacer.update_forecast(&mut simulation, 0).unwrap();
    assert_eq!(forecast.event, AwaitedEvent::FalseIdExpires);
    while simulation.engine().leader_status().leader_count == 0 {
        assert!(play_for(&mut simulation, &mut pacer, FRAME_SECONDS)[0] < 1_000_000);
    }
    assert!(
        (0.3..3.0).contains(&(forecast.remaining_steps / simulation.step() as f64)),
        "{forecast:?} {}",
        simulation.step()
    );
}

#[test]
fn nothing_is_fast_forwarded_with_skipping_disabled() {
    let mut simulation = start_simulation("protocol=random&graph=ring:12");
    let mut pacer = Pacer::new(Speed::Rate(20.0));
    simulation.set_skipping(false);
    assert_eq!(play_for(&mut simulation, &mut pacer, 10.0).pop(), Some(200));
}

#[test]
fn maximum_speed_grows_smoothly_to_the_last_step() {
    let mut simulation = start_simulation("graph=ring:12");
    let mut pacer = Pacer::new(Speed::Max);
    let steps = play_for(&mut simulation, &mut pacer, 32.0);
    assert_eq!(simulation.step(), MAX_COUNT);
    assert!(steps[64..].windows(2).all(|pair| pair[1] - pair[0] < pair[0] / 10));
}
