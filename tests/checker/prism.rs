//! The text of the PRISM export. `scripts/bench check` compares Storm's values for it with the checker's.

use serde_json::json;
use tenure::checker::export_prism;

use crate::common::{parse_json_scenario, parse_link_scenario};
use crate::support::{EVERY_START, FROM_START, create_scenario};

#[test]
fn model_has_a_branch_for_each_arc_and_outcome_of_the_coins() {
    let source = "variable level in -1..1\nleader when level = 1\nsafe when distinct(level)\n\
                  interaction\n if x.level = y.level then\n with probability 1/3: y.level <- x.level / 2\n end";
    let model = export_prism(&create_scenario(source, "graph=path:2"), EVERY_START).unwrap();
    let expected_lines = [
        "  level_1 : [(-1)..1];",
        "formula t0 = (level_0 = level_1);",
        "formula t1 = floor(1.0 * level_0 / 2);",
        "formula t2 = (t0 ? t1 : level_1);",
        "      (1.0 / 2.0) * (1.0 / 3.0) : (level_1' = t2)",
        "    + (1.0 / 2.0) * (2.0 / 3.0) : true",
        "init true endinit",
        "label \"safe\" = leaders = 1 & ((1 + ((level_1 != level_0) ? 1 : 0)) = 2);",
        "label \"leader_1\" = leaders = 1 & (level_1 = 1);",
    ];
    for expected_line in expected_lines {
        assert!(model.lines().any(|line| line == expected_line), "{expected_line} is not in\n{model}");
    }
    assert_eq!(model.matches("(1.0 / 2.0)").count(), 4);
}

#[test]
fn initial_states_are_the_enumerated_ones_or_the_start() {
    let scenario = parse_json_scenario(&json!({ "graph": { "nodes": 2, "edges": [[0, 1]], "ids": [7, 3] } }));
    let model = export_prism(&scenario, EVERY_START).unwrap();
    assert!(model.contains("lid_0 : [2..8];"));
    assert!(model.contains("init (lid_0 <= 3 | lid_0 >= 7) & (lid_1 <= 3 | lid_1 >= 7) endinit"));
    let model = export_prism(&scenario, FROM_START).unwrap();
    assert!(model.contains("lid_0 : [2..8] init 7;") && !model.contains("endinit"));
}

#[test]
fn text_is_linear_in_a_source_with_exponentially_many_paths() {
    let lines = "if x.level < y.level then x.level <- abs(x.level - y.level) mod 3\n".repeat(100);
    let source = format!("variable level in 0..2\nleader when level = 0\ninteraction\n{lines}");
    assert!(export_prism(&create_scenario(&source, "graph=path:2"), EVERY_START).unwrap().len() < 100_000);
}

#[test]
fn model_that_the_language_cannot_express_is_rejected() {
    for (link, expected) in [("graph=path:2&tmax=1e10", "32-bit"), ("graph=ring:101", "limit of an export")] {
        let message = export_prism(&parse_link_scenario(link), EVERY_START).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn model_without_a_leader_has_the_label_of_its_specification() {
    let model = export_prism(&parse_link_scenario("protocol=epidemic&graph=path:2"), EVERY_START).unwrap();
    assert!(model.contains("label \"correct\" = ") && !model.contains("leader"), "{model}");
    assert!(model.contains("// Stabilization time: R=? [ F P<=0 [ F !\"correct\" ] ]"), "{model}");
    let error =
        export_prism(&parse_link_scenario("protocol=phase-clock&graph=path:2"), EVERY_START).unwrap_err();
    assert!(error.to_string().contains("no specification"), "{error}");
}
