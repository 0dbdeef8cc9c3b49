//! Checks the examples in `docs/language.md`.

use tenure::protocol::ProtocolKind;
use tenure::simulation::{Milestone, StopCondition, StopReason};

use crate::{find_error, start_simulation};

const MANUAL: &str = include_str!("../../docs/language.md");

/// Each `text` block is a protocol that converges, unless an `error` block follows it.
#[test]
fn each_example_converges_or_fails_as_documented() {
    let blocks: Vec<(&str, &str)> =
        MANUAL.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap()).collect();
    let mut checked_count = 0;
    for (index, (_, source)) in blocks.iter().enumerate().filter(|(_, (language, _))| *language == "text") {
        checked_count += 1;
        if let Some(("error", expected_message)) = blocks.get(index + 1) {
            assert_eq!(
                find_error(source, "graph=complete:8").unwrap(),
                expected_message.trim().replace('\n', " ")
            );
            continue;
        }
        let mut simulation = start_simulation(source, "graph=complete:8");
        assert_eq!(
            simulation.advance(StopCondition::at_milestone(Milestone::Safe), 10_000_000),
            Some(StopReason::Milestone(Milestone::Safe)),
            "{source}"
        );
        for start in ProtocolKind::from_source(source).unwrap().list_start_names() {
            assert_eq!(find_error(source, &format!("graph=complete:8&start={start}")), None, "{source}");
        }
    }
    assert_eq!(checked_count, 7);
}
