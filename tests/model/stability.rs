//! A link replays the same run in every release. The digests were recorded from this program, so a
//! failure here means that the schedule, a start, a generator or the digest has changed.

use tenure::scenario::Link;

use crate::common::parse_json_lines;

#[test]
fn stored_links_reach_their_stored_digests() {
    for case in parse_json_lines(include_str!("../reference/replays.jsonl")) {
        let link = case["link"].as_str().unwrap();
        let mut simulation = crate::start_simulation(link);
        crate::advance_to(&mut simulation, Link::parse(link).view.at.unwrap());
        assert_eq!(simulation.compute_digest(), case["digest"], "{link}");
    }
}
