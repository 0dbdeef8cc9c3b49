//! The static analysis gives variants of the paper's protocols what it gives those, and names what prevents it.

use std::sync::Arc;

use tenure::estimate::{EstimateResult, Estimator, Report};
use tenure::protocol::{EstimateCoverage, ProtocolKind};
use tenure::scenario::{Scenario, ScenarioError};
use tenure::simulation::{AwaitedEvent, Milestone, Pacer, Simulation, Speed, StopCondition, StopReason};

use crate::variants::{edit_source, list_p_id_variants, list_p_rd_variants};
use crate::{create_scenario, start_simulation};

fn create_estimator(scenario: &Scenario) -> Result<Estimator, ScenarioError> {
    Estimator::new(Arc::new(scenario.graph.clone().into_population().unwrap()), &scenario.settings)
}

/// Returns the report of `source`, or of the link's own protocol, once its holding time is final.
fn estimate(source: Option<&str>, link: &str) -> Report {
    let mut estimator = create_estimator(&create_scenario(source, link)).unwrap();
    while !estimator.is_settled() {
        estimator.advance(1_000_000);
    }
    estimator.report()
}

fn advance_until(simulation: &mut Simulation, milestone: Milestone, budget: u64) -> bool {
    simulation.advance(StopCondition::at_milestone(milestone), budget)
        == Some(StopReason::Milestone(milestone))
}

/// Returns the number of the line of `source` that contains `text`.
fn find_line(source: &str, text: &str) -> u32 {
    source.lines().position(|line| line.contains(text)).unwrap() as u32 + 1
}

#[test]
fn variant_of_p_id_reaches_step_ten_to_the_thirty() {
    for (description, source) in list_p_id_variants() {
        let mut simulation = start_simulation(&source, "graph=ring:30");
        let reason = simulation.advance(StopCondition::at_step(10u128.pow(30)), 1_000_000);
        assert_eq!(reason, Some(StopReason::Step), "{description}");
        assert!(simulation.engine().leader_status().is_safe, "{description}");
    }
}

#[test]
fn variant_of_p_rd_elects_by_skipping() {
    for (description, source) in list_p_rd_variants() {
        let mut simulation = start_simulation(&source, "graph=ring:64&tvirus=900");
        assert!(advance_until(&mut simulation, Milestone::Safe, 5_000_000), "{description}");
        assert!(simulation.step() > 100_000_000, "{description}");
    }
}

#[test]
fn bundled_timer_protocol_is_skipped() {
    let mut simulation =
        create_scenario(None, "protocol=timer&graph=complete:10&s=2000").create_run().unwrap();
    assert_eq!(simulation.advance(StopCondition::at_step(10u128.pow(30)), 1_000_000), Some(StopReason::Step));
}

#[test]
fn variant_gets_the_estimate_and_the_bounds_of_its_original() {
    let cases = [
        ("id", "graph=ring:5&tmax=40", list_p_id_variants()),
        ("random", "graph=path:4&tmax=60&tvirus=5&tshld=6&inverse_p=100000", list_p_rd_variants()),
    ];
    for (name, link, variants) in cases {
        let expected = estimate(None, &format!("protocol={name}&{link}"));
        for (description, source) in variants {
            let report = estimate(Some(&source), link);
            assert_eq!(report.coverage, EstimateCoverage::Complete, "{description}");
            assert_eq!(report.holding.floor, expected.holding.floor, "{description}");
            assert_eq!(report.holding.ceiling, expected.holding.ceiling, "{description}");
            let error = report.holding.log10().unwrap() - expected.holding.log10().unwrap();
            assert!(error.abs() < 0.15, "{description}: {error}");

            let site = report.failure_site.unwrap();
            let mut scenario = create_scenario(Some(&source), link);
            scenario.settings = scenario.settings.with_demonstration(site.events);
            let mut simulation = scenario.create_run().unwrap();
            assert!(advance_until(&mut simulation, Milestone::TermEnded, 10_000), "{description}");
            assert_eq!(simulation.step(), site.step_count, "{description}");
        }
    }
}

/// P_ID on `path:3` holds for exactly 2^(tmax + 1) − 2 steps, and `timer` is P_ID with tmax = s + 1.
#[test]
fn timer_protocol_has_the_exact_holding_time_and_gets_advice_on_its_own_parameter() {
    let report = estimate(None, "protocol=timer&graph=path:3&s=39");
    assert!(report.holding.interval().unwrap().contains(41.0 * 2f64.log10()), "{report:?}");
    assert_eq!(report.timer_parameter.as_deref(), Some("s"));

    let mut estimator = create_estimator(&create_scenario(None, "protocol=timer&graph=path:3")).unwrap();
    estimator.request_advice(1500f64.log10());
    while !estimator.report().advice.is_some_and(|advice| advice.is_done) {
        estimator.advance(1_000_000);
    }
    assert_eq!(estimator.report().advice.unwrap().tmax, Some(9));
}

#[test]
fn other_virus_gives_an_upper_bound_that_trials_respect() {
    // The responder's shield is decremented too, which P_RD does on directed graphs only.
    let source =
        edit_source("random", &[("10: if x.alive", "y.timerS <- max(0, y.timerS - 1)\n10: if x.alive")]);
    let link = "graph=path:4&tmax=12&tshld=3&inverse_p=50&start=safe";
    let report = estimate(Some(&source), link);
    let EstimateCoverage::UpperBound(cause) = &report.coverage else { panic!("{report:?}") };
    assert_eq!(cause.location.line, find_line(&source, "11:"));
    assert_eq!(report.holding.floor, None);
    assert!(!report.can_advise());

    let measure_term = |seed: u32| {
        let mut simulation = start_simulation(&source, &format!("{link}&seed={seed}"));
        assert!(advance_until(&mut simulation, Milestone::TermEnded, u64::MAX));
        simulation.step() as f64
    };
    let mean = (1..=500).map(measure_term).sum::<f64>() / 500.0;
    assert!(mean.log10() < report.holding.lower_end(), "{mean} {report:?}");
}

#[test]
fn timeout_that_may_create_no_leader_gives_a_lower_bound() {
    let source = edit_source("id", &[("14:   x.lid", "14:   with probability 1/2: x.lid")]);
    let report = estimate(Some(&source), "graph=ring:5&tmax=20");
    assert!(matches!(report.coverage, EstimateCoverage::LowerBound(_)), "{report:?}");
    assert!(report.holding.floor.is_some() && report.holding.ceiling.is_none());
    assert!(matches!(report.holding.result, EstimateResult::Estimate { .. }));
}

#[test]
fn coin_that_refills_timers_prevents_the_estimate() {
    let source = edit_source("id", &[("16: end if", "16: end if\nwith probability 1/1000: x.timer <- tmax")]);
    let error = create_estimator(&create_scenario(Some(&source), "graph=ring:5")).err().unwrap();
    assert!(error.message.contains(&format!("line {},", find_line(&source, "1/1000"))), "{error}");
}

#[test]
fn obstacle_names_the_line_that_prevents_skipping() {
    let obstacles = [
        "x.count <- (x.count + 1) mod 10",
        "if id(x) = 2 and id(y) = 3 then x.timer <- max(x.timer - 1, 0)",
        "if id(x) = 4 then x.lid <- id(x)",
    ];
    for statement in obstacles {
        let replacements = [
            ("variable lid", "variable count in 0..9\nvariable lid"),
            ("16: end if", &format!("16: end if\n{statement}")),
        ];
        let source = edit_source("id", &replacements);
        let obstacle = ProtocolKind::from_source(&source).unwrap().features().timer.clone().unwrap_err();
        assert_eq!(obstacle.location.line, find_line(&source, statement), "{obstacle}");
    }
    let has_timer = |name| ProtocolKind::from_name(name).unwrap().features().timer.is_ok();
    assert_eq!(
        ["id", "random", "timer", "random-as-printed", "ranking", "elimination", "oracle"].map(has_timer),
        [true, true, true, true, false, false, false]
    );
}

#[test]
fn variant_stops_at_the_timeout_that_ends_its_term() {
    for (description, source) in list_p_id_variants().into_iter().chain(list_p_rd_variants()) {
        let [timeout_step, loss_step] = [Milestone::Timeout, Milestone::TermEnded].map(|milestone| {
            let mut simulation = start_simulation(&source, "graph=ring:12&tmax=20&start=safe");
            assert!(advance_until(&mut simulation, milestone, 10_000_000), "{description}");
            simulation.step()
        });
        assert_eq!(timeout_step, loss_step, "{description}");
    }
}

#[test]
fn countdown_without_a_leader_is_forecast() {
    for (description, source) in list_p_rd_variants() {
        let mut simulation = start_simulation(&source, "graph=ring:12&tmax=100000&start=no-leader");
        let mut pacer = Pacer::new(Speed::Max);
        pacer.update_forecast(&mut simulation, 0);
        simulation.advance(StopCondition::at_step(50_000), u64::MAX);
        let forecast = pacer.update_forecast(&mut simulation, 0).unwrap();
        assert_eq!(forecast.event, AwaitedEvent::Timeout, "{description}");
        assert!(advance_until(&mut simulation, Milestone::Timeout, u64::MAX));
        let ratio = forecast.remaining_steps / (simulation.step() - 50_000) as f64;
        assert!((0.9..1.1).contains(&ratio), "{description}: {ratio}");
    }
}

#[test]
fn timer_beyond_64_bits_runs_and_is_skipped() {
    for (description, source) in list_p_id_variants() {
        let mut simulation = start_simulation(&source, "graph=ring:12&tmax=1e36");
        assert_eq!(
            simulation.advance(StopCondition::at_step(10u128.pow(36)), 1_000_000),
            Some(StopReason::Step),
            "{description}"
        );
    }
}
