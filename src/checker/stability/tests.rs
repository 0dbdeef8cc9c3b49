//! Each method against the exhaustive search, on random configurations of bundled and generated protocols.

use super::decider::{Method, Stability, apply_method};
use crate::checker::model::Model;
use crate::checker::options::CheckOptions;
use crate::checker::space::collect_groups;
use crate::checker::states::StateSet;
use crate::checker::status::{Classifier, Status};
use crate::protocol::ProtocolKind;
use crate::rng::{SeededRng, Stream};
use crate::scenario::{Link, Scenario};

const WORK_LIMIT: u64 = 100_000_000;

/// How often each method has given each definite answer.
#[derive(Debug, Default)]
struct AnswerCounts {
    stable_by_counting: u32,
    stable_by_saturation: u32,
    unstable_by_saturation: u32,
}

/// Compares the methods on those of `sample_count` random configurations that have a term.
fn compare_methods(link: Link, sample_count: u32, counts: &mut AnswerCounts) {
    let scenario = Scenario { graph: link.graph.unwrap(), settings: link.settings };
    let model = Model::from_scenario(&scenario, CheckOptions::default()).unwrap();
    let states = &mut StateSet::enumerate(&model);
    let state_count = states.len() as u32 / model.class_count();
    let mut rng = SeededRng::new(1, Stream::Start);
    for _ in 0..sample_count {
        // Most agents share one of two states, as in most stable configurations.
        let common_states = [(); 2].map(|()| rng.sample_below(state_count));
        let mut configuration = Vec::new();
        for agent in 0..model.node_count() {
            let common_state = common_states.get(rng.sample_below(3) as usize).copied();
            let state = common_state.unwrap_or_else(|| rng.sample_below(state_count));
            configuration.push(model.get_class(agent) * state_count + state);
        }
        let groups = collect_groups(&configuration);
        if Classifier::default().classify(&groups, states) == Status::NoTerm {
            continue;
        }
        let mut decide =
            |method| apply_method(method, WORK_LIMIT, states, &configuration, &groups).unwrap().stability;
        let expected = decide(Method::Search);
        let answers = [Method::Counting(0), Method::Counting(2), Method::Saturation].map(decide);
        let is_sound = answers.iter().all(|&answer| answer == expected || answer == Stability::Undecided);
        let is_saturation_complete = answers[2] == expected || !model.is_election() || model.is_symmetric();
        assert!(
            is_sound && is_saturation_complete,
            "{answers:?} for {configuration:?} of {}",
            scenario.to_json()
        );
        counts.stable_by_counting += u32::from(answers[..2].contains(&Stability::Stable));
        counts.stable_by_saturation += u32::from(answers[2] == Stability::Stable);
        counts.unstable_by_saturation += u32::from(answers[2] == Stability::Unstable);
    }
}

fn assert_all_answers_occur(counts: &AnswerCounts) {
    let least_count =
        counts.stable_by_counting.min(counts.stable_by_saturation).min(counts.unstable_by_saturation);
    assert!(least_count >= 50, "{counts:?}");
}

#[test]
fn methods_agree_with_the_search_on_bundled_protocols() {
    let links = [
        "protocol=bullets&graph=directed-ring:5",
        "protocol=distance&graph=directed-ring:4",
        "protocol=tokens&graph=lollipop:3,2",
        "protocol=leader-minion&graph=complete:5&top=3",
        "protocol=walking-leader&graph=ring:5",
        "protocol=exact-majority&graph=star:5",
        "protocol=ranking&graph=complete:5",
        "protocol=id&graph=star:4&tmax=2",
    ];
    let mut counts = AnswerCounts::default();
    for link in links {
        compare_methods(Link::parse(link), 300, &mut counts);
    }
    assert_all_answers_occur(&counts);
}

#[test]
fn methods_agree_with_the_search_on_generated_protocols() {
    let specifications = [
        "leader when v = 0",
        "leader when v = 0\ncorrect when count(v = 0) = 1",
        "leader when v = 1\ncorrect when count(v = 0) > count(v = 1)",
        "leader when v = 0\ncorrect when distinct(v) <= 3 and any(v > 2)",
    ];
    let graphs = ["ring:5", "directed-ring:6", "complete:6", "star:5", "path:4"];
    let mut rng = SeededRng::new(2, Stream::Start);
    let mut counts = AnswerCounts::default();
    for index in 0..300 {
        let mut source =
            format!("variable v in 0..4\n{}\ninteraction\n", specifications[index % specifications.len()]);
        for _ in 0..4 {
            let [old_x, old_y, new_x, new_y] = [(); 4].map(|()| rng.sample_below(5));
            let guard = ["", "", " and not Ω?", " and id(x) < id(y)"][rng.sample_below(4) as usize];
            source += &format!(
                "if x.v = {old_x} and y.v = {old_y}{guard} then with probability 1/2: x.v <- {new_x}, y.v <- {new_y}\n"
            );
        }
        let protocol = ProtocolKind::from_source(&source).unwrap();
        let fragment = format!("graph={}", graphs[index % graphs.len()]);
        compare_methods(Link::parse_with_protocol(&fragment, Some(protocol)), 20, &mut counts);
    }
    assert_all_answers_occur(&counts);
}
