//! Each bundled protocol has the properties that `docs/library.md` lists for it.

use tenure::protocol::{LIBRARY, ProtocolKind};
use tenure::scenario::{EXAMPLES, Scenario};
use tenure::simulation::{Milestone, Simulation, StopCondition, StopReason};

use crate::common::{collect_states, compute_mean_and_standard_error, parse_json_lines, parse_json_scenario};
use crate::create_scenario;

/// Advances the simulation of `link` to `milestone` or `max_step`. Returns whether it reached the former, and itself.
fn advance_to_milestone(link: &str, milestone: Milestone, max_step: u128) -> (bool, Simulation) {
    let mut simulation = create_scenario(None, link).create_run().unwrap();
    let stop = simulation.advance(StopCondition { step: max_step, milestone: Some(milestone) }, u64::MAX);
    assert_eq!(simulation.failure(), None);
    (stop == Some(StopReason::Milestone(milestone)), simulation)
}

/// Returns the mean step of `milestone` over the seeds 1 to `trial_count`, and its standard error.
fn measure_mean_step(mut scenario: Scenario, milestone: Milestone, trial_count: u64) -> (f64, f64) {
    let times: Vec<f64> = (1..=trial_count)
        .map(|seed| {
            scenario.settings.seed = seed;
            let mut simulation = scenario.create_run().unwrap();
            assert_eq!(
                simulation.advance(StopCondition::at_milestone(milestone), 1 << 26),
                Some(StopReason::Milestone(milestone))
            );
            simulation.step() as f64
        })
        .collect();
    compute_mean_and_standard_error(&times)
}

#[test]
fn each_protocol_has_a_title_a_summary_and_valid_starts() {
    for protocol in ProtocolKind::list_named() {
        let definition = protocol.definition();
        assert!(
            definition.source.starts_with("protocol \"")
                && definition.description.summary.ends_with('.')
                && !protocol.is_user_defined()
        );
        for start in protocol.list_start_names() {
            let link = format!("protocol={}&graph=complete:5&start={start}", definition.description.name);
            let leader_count = create_scenario(None, &link).create_run().unwrap().list_leaders().len();
            let expected_count = match start {
                "all-leaders" => 5,
                "safe" | "barely-safe" | "largest-id" => 1,
                "random" => continue,
                _ => 0,
            };
            assert_eq!(leader_count, expected_count, "{link}");
        }
    }
}

#[test]
fn each_entry_has_its_title_and_a_row_in_the_manual_and_the_menus_follow_the_groups() {
    for entry in LIBRARY {
        assert!(include_str!("../../docs/library.md").contains(&format!("| `{}` |", entry.name)));
        assert_eq!(entry.title(), ProtocolKind::from_entry(entry).description().title);
    }
    assert!(LIBRARY.is_sorted_by_key(|entry| entry.group as u8));
    assert!(EXAMPLES.is_sorted_by_key(|example| example.find_group() as u8));
}

#[test]
fn successors_elect_from_every_start_and_keep_their_leader() {
    tenure::cli::register_wasm_runtime();
    for name in ["same-speed", "anonymous"] {
        for start in ProtocolKind::from_name(name).unwrap().list_start_names() {
            for graph in ["path:6", "star:5", "lollipop:3,3"] {
                let link = format!("protocol={name}&graph={graph}&start={start}");
                let (is_safe, mut simulation) = advance_to_milestone(&link, Milestone::Safe, 2_000_000);
                assert!(is_safe && (start != "safe" || simulation.step() == 0), "{link}");
                let goal = StopCondition {
                    step: simulation.step() + 300_000,
                    milestone: Some(Milestone::TermEnded),
                };
                assert_eq!(simulation.advance(goal, u64::MAX), Some(StopReason::Step), "{link}");
            }
        }
    }
}

#[test]
fn phase_clock_keeps_its_agents_in_step_and_has_phases_of_about_n_log_n_steps() {
    tenure::cli::register_wasm_runtime();
    for node_count in [100u32, 400] {
        let link = format!("protocol=phase-clock&graph=complete:{node_count}");
        let mut simulation = create_scenario(None, &link).create_run().unwrap();
        let mut driver_phase = 0;
        let mut phase_count = 0;
        while phase_count < 100 {
            simulation.advance(StopCondition::at_step(simulation.step() + u128::from(node_count)), u64::MAX);
            let states = collect_states(&simulation);
            phase_count += (states[0][0] - driver_phase).rem_euclid(12);
            driver_phase = states[0][0];
            assert!(states.iter().all(|state| (driver_phase - state[0]).rem_euclid(12) < 6), "{link}");
        }
        let ratio = simulation.step() as f64 / 100.0 / (f64::from(node_count) * f64::from(node_count).ln());
        assert!((0.9..1.4).contains(&ratio), "{link}: {ratio}");
    }
}

#[test]
fn elimination_takes_n_minus_one_squared_steps_and_needs_an_initial_leader() {
    for n in [3u32, 10, 25] {
        let (mean, error) = measure_mean_step(
            create_scenario(None, &format!("protocol=elimination&graph=complete:{n}")),
            Milestone::Safe,
            5000,
        );
        let exact = f64::from(n - 1).powi(2);
        assert!(
            (mean - exact).abs() < 4.0 * error && error < 0.01 * exact,
            "{mean} ± {error} against {exact}"
        );
    }
    let link = "protocol=elimination&graph=complete:10&start=no-leader";
    let (has_changed, _) = advance_to_milestone(link, Milestone::StatusChanged, 1_000_000);
    assert!(!has_changed);
}

#[test]
fn timer_holding_time_grows_exponentially() {
    let log_means = [2, 4, 6, 8].map(|s| {
        let scenario = create_scenario(None, &format!("protocol=timer&graph=complete:10&start=safe&s={s}"));
        let (mean, _) = measure_mean_step(scenario, Milestone::SafeTermEnded, 300);
        mean.ln()
    });
    // Equal increments of s multiply the holding time by factors that do not shrink.
    // Under a power law the last would be 0.4 of the first.
    let increments = [0, 1, 2].map(|index| log_means[index + 1] - log_means[index]);
    assert!(
        increments[0] > 1.0 && increments.iter().all(|&increment| increment > 0.8 * increments[0]),
        "{increments:?}"
    );
    for start in ["all-leaders", "no-leader", "random"] {
        let link = format!("protocol=timer&graph=complete:10&start={start}");
        let (is_safe, _) = advance_to_milestone(&link, Milestone::Safe, 100_000);
        assert!(is_safe, "{link}");
    }
}

#[test]
fn ranking_stabilizes_with_the_exact_n_and_not_with_too_few_states() {
    for (seed, start) in (1..).zip(["all-leaders", "no-leader", "random", "random", "random"]) {
        let link = format!("protocol=ranking&graph=complete:12&start={start}&seed={seed}");
        let (is_safe, mut simulation) = advance_to_milestone(&link, Milestone::Safe, 1_000_000);
        let safe_states = collect_states(&simulation);
        let mut ranks = safe_states.concat();
        ranks.sort_unstable();
        assert!(is_safe && ranks.into_iter().eq(0..12));
        simulation.advance(StopCondition::at_step(simulation.step() + 100_000), u64::MAX);
        assert_eq!(collect_states(&simulation), safe_states);

        let (is_safe, simulation) =
            advance_to_milestone(&format!("{link}&states=11"), Milestone::Safe, 1_000_000);
        assert!(!is_safe && simulation.terms().finished_count > 100, "{:?}", simulation.terms());
    }
}

#[test]
fn the_oracle_stabilizes_from_every_start() {
    for bits in 0..1u32 << 6 {
        let mut scenario = create_scenario(None, "protocol=oracle&graph=complete:6");
        let start_states = (0..6).map(|agent| [("leader".to_owned(), (bits >> agent & 1).into())].into());
        scenario.settings.start = tenure::simulation::Start::States(start_states.collect());
        let mut simulation = scenario.create_run().unwrap();
        simulation.advance(StopCondition::at_step(20_000), u64::MAX);
        assert!(
            simulation.holding_time() > 19_000 && simulation.terms().finished_count == 0,
            "from {bits:06b}: {:?}",
            simulation.terms()
        );
    }
}

#[test]
fn only_line_9_lets_two_shielded_sinks_converge() {
    let mut rows = parse_json_lines(include_str!("../reference/expected-times.jsonl"));
    let row = rows.find(|row| row["name"] == "random-two-shielded-sinks").unwrap();
    let create_variant = |name: &str| {
        let mut scenario = parse_json_scenario(&row["scenario"]);
        scenario.settings.set_field("protocol", name).unwrap();
        scenario
    };
    tenure::cli::register_wasm_runtime();
    let (mean, error) = measure_mean_step(create_variant("random-text"), Milestone::Safe, 10_000);
    assert!(
        (mean - row["expected_steps"].as_f64().unwrap()).abs() < 4.0 * error && error < 1.0,
        "{mean} ± {error}"
    );
    let mut simulation = create_variant("random-as-printed").create_run().unwrap();
    assert_eq!(
        simulation
            .advance(StopCondition { step: 2_000_000, milestone: Some(Milestone::StatusChanged) }, u64::MAX),
        Some(StopReason::Step)
    );
    assert_eq!(simulation.list_leaders(), [0, 2]);
}
