//! Where a term ends, and the forced schedule that shows it.

use tenure::estimate::FailureCause;
use tenure::protocol::StartPreset;
use tenure::simulation::{Start, StopCondition};

use crate::common::parse_link_scenario;
use crate::support::{create_scenario, estimate_holding, get_interval, list_clique_edges, list_ring_edges};

#[test]
fn site_is_found_near_the_leader_and_far_from_it() {
    let beside_the_leader = [list_ring_edges(60), list_clique_edges(60..66), vec![[0, 60]]].concat();
    let behind_a_weak_pair =
        [list_ring_edges(40), vec![[1, 40], [40, 41]], list_clique_edges(42..50), vec![[20, 42], [21, 43]]]
            .concat();
    for (edges, expected_agents) in [(beside_the_leader, 60..66), (behind_a_weak_pair, 42..50)] {
        let report = estimate_holding(&create_scenario(&edges, 3000));
        assert_eq!(report.failure_site.unwrap().agents, expected_agents.collect::<Vec<_>>());
    }
}

#[test]
fn all_followers_of_a_grid_fail_sooner_than_its_corner() {
    // The corner's pair costs log₁₀ 4 a level, and all the followers together cost less.
    let report = estimate_holding(&parse_link_scenario("graph=grid:7x7&tmax=5000"));
    assert!(get_interval(&report).upper < 0.97 * 5000.0 * 4f64.log10());
    assert_eq!(report.failure_site.unwrap().agents.len(), 48);
}

#[test]
fn forced_schedule_ends_the_term_at_its_last_step() {
    let cases = [
        ("graph=ring:12", FailureCause::Timeout),
        ("graph=barbell:5&tmax=203", FailureCause::Timeout),
        ("protocol=random&graph=directed-ring:7", FailureCause::Timeout),
        ("protocol=random&graph=star:5&tmax=20&tshld=90&inverse_p=1e9", FailureCause::Virus),
        ("protocol=random&graph=path:4&tmax=200&tvirus=9&tshld=12&inverse_p=1e9", FailureCause::Virus),
    ];
    for (link, cause) in cases {
        let mut scenario = parse_link_scenario(link);
        let site = estimate_holding(&scenario).failure_site.unwrap();
        assert_eq!(site.cause, cause, "{link}");
        scenario.settings.start = Start::Preset(StartPreset::Safe);
        scenario.settings.events = site.events;
        let mut run = scenario.create_run().unwrap();
        while run.advance(StopCondition { step: site.step_count, milestone: None }, u64::MAX).is_none() {}
        assert_eq!(run.terms().last_finished.map(|term| term.length), Some(site.step_count), "{link}");
    }
}
