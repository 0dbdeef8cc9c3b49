//! The replies of the service to each kind of request.

use super::*;
use crate::protocol::ProtocolKind;
use crate::scenario::{EXAMPLES, Link, Scenario, Tab};
use crate::service::test_host::TestHost;

/// What the service has sent for one request.
struct Replies {
    plan: Option<CheckPlan>,
    has_progress: bool,
    last: CheckReply,
}

impl Replies {
    fn unwrap_outcome(self) -> CheckOutcome {
        let CheckReply::Finished(outcome) = self.last else { panic!("there is no outcome: {:?}", self.last) };
        *outcome
    }
}

fn create_request(fragment: &str, action: CheckAction) -> CheckRequest {
    let link = Link::parse(fragment);
    assert_eq!(link.errors, []);
    let scenario = Scenario { graph: link.graph.unwrap(), settings: link.settings };
    CheckRequest { scenario, setup: link.view.check, action }
}

fn send_request(request: CheckRequest) -> Replies {
    let host = TestHost::new();
    CheckService.handle_request(request, &host);
    let mut plan = None;
    let mut has_progress = false;
    loop {
        match host.pop_reply().expect("a request ends with a final reply") {
            CheckReply::Planned(latest) => plan = Some(latest),
            CheckReply::Progress(_) => has_progress = true,
            last => {
                assert_eq!(host.pop_reply(), None);
                return Replies { plan, has_progress, last };
            }
        }
    }
}

fn run_link(fragment: &str) -> CheckOutcome {
    send_request(create_request(fragment, CheckAction::Run)).unwrap_outcome()
}

fn find_value(outcome: &CheckOutcome, kind: QuantityKind) -> f64 {
    outcome.quantities.iter().find(|quantity| quantity.kind == kind).unwrap().exact.parse().unwrap()
}

#[test]
fn check_reports_both_times_and_a_link_to_the_worst_start() {
    let replies = send_request(create_request("graph=path:3&tmax=8", CheckAction::RunIfQuick));
    assert!(matches!(&replies.plan, Some(CheckPlan::Accepted(size)) if size.starts_with("91,125")));
    assert!(replies.has_progress);
    let outcome = replies.unwrap_outcome();
    assert_eq!(outcome.kind, OutcomeKind::Converges);
    assert_eq!(outcome.instance, "on path:3, with tmax = 8.");
    assert!((find_value(&outcome, QuantityKind::WorstConvergence) - 23.5).abs() < 1e-6);
    assert!((find_value(&outcome, QuantityKind::LeastHolding) - 496.0).abs() < 1e-4);

    let WatchTarget::Fragment(fragment) = outcome.witness.unwrap().target else {
        panic!("the link is short")
    };
    let from_witness = run_link(&format!("{fragment}&check-over=start"));
    assert!((find_value(&from_witness, QuantityKind::StartConvergence) - 23.5).abs() < 1e-6);
}

#[test]
fn large_scenario_is_refused_and_its_offer_gives_an_answer() {
    let fragment = "protocol=ranking&graph=ring:40";
    let refused = send_request(create_request(fragment, CheckAction::Run));
    assert_eq!(refused.last, CheckReply::Idle);
    let Some(CheckPlan::Refused { offer: Some(offer), .. }) = refused.plan else {
        panic!("there is no offer")
    };
    assert_eq!(Link::parse(&offer.fragment).view.tab, Tab::Check);

    let automatic = send_request(create_request(fragment, CheckAction::RunIfQuick));
    assert!(matches!(automatic.plan, Some(CheckPlan::Refused { .. })));
    let outcome = automatic.unwrap_outcome();
    assert!(outcome.is_reduced);
    assert!(outcome.instance.contains(&format!("ring:{}", offer.scenario.graph.node_count())));
}

#[test]
fn slow_check_waits_for_the_user() {
    for fragment in ["protocol=ranking&graph=complete:13", "graph=ring:30&check-over=search"] {
        let replies = send_request(create_request(fragment, CheckAction::RunIfQuick));
        assert!(matches!(replies.plan, Some(CheckPlan::Accepted(_))), "{fragment}");
        assert_eq!(replies.last, CheckReply::Idle);
    }
}

#[test]
fn example_finds_the_erratum_and_the_correction_converges() {
    let example = EXAMPLES.iter().find(|example| example.is_described_in(Tab::Check)).unwrap();
    let outcome = run_link(&example.to_fragment());
    assert_eq!(outcome.kind, OutcomeKind::Fails);
    let witness = outcome.witness.unwrap();
    assert!(witness.sentences.contains(&"Agents 0 and 2 lead for ever.".to_owned()));
    let blocking_rows = witness.rows.iter().filter(|row| row.is_blocking);
    assert_eq!(blocking_rows.map(|row| row.agents.as_str()).collect::<Vec<_>>().join(", "), "0, 2");
    assert_eq!(run_link(&format!("{}&protocol=random", example.to_fragment())).kind, OutcomeKind::Converges);
}

#[test]
fn check_of_all_graphs_draws_the_smallest_counterexample() {
    let outcome = run_link("protocol=ranking&graph=ring:50&check-over=graphs&max-agents=4");
    assert_eq!(outcome.kind, OutcomeKind::Fails);
    assert_eq!(outcome.instance, "on a graph of 3 agents and 2 edges, with states = 3.");
    assert!(outcome.witness.unwrap().drawing.is_some());
}

#[test]
fn runtime_error_fails_with_the_configuration_before_it() {
    let source = "variable level in 0..2\nleader when level = 0\ninteraction\n  x.level <- x.level + 1\n";
    let mut request = create_request("graph=path:3", CheckAction::Run);
    request.scenario.settings.set_protocol(ProtocolKind::from_source(source).unwrap());
    let outcome = send_request(request).unwrap_outcome();
    assert_eq!(outcome.kind, OutcomeKind::Fails);
    assert!(outcome.witness.unwrap().sentences[0].contains("outside its range"));
}

#[test]
fn search_tells_a_measured_start_from_a_proved_failure() {
    let measured = run_link("graph=ring:6&tmax=20&check-over=search&search-budget=1e6");
    assert_eq!(measured.kind, OutcomeKind::Measured);
    assert!(find_value(&measured, QuantityKind::WorstMean) > 60.0);
    let stuck = run_link("protocol=elimination&graph=ring:2000&check-over=search");
    assert_eq!(stuck.kind, OutcomeKind::Fails);
    assert!(stuck.witness.unwrap().drawing.is_none());
}

#[test]
fn export_sends_the_model_as_a_file() {
    let host = TestHost::new();
    CheckService.handle_request(create_request("graph=path:3&tmax=4", CheckAction::ExportPrism), &host);
    assert_eq!(host.pop_reply(), Some(CheckReply::Idle));
    assert!(String::from_utf8_lossy(&host.files.borrow()["model.prism"]).contains("dtmc"));
}

#[test]
fn outcome_of_a_text_without_a_leader_has_no_word_of_an_election() {
    for mode in ["all", "start", "graphs", "search&search-budget=1e6"] {
        let outcome = run_link(&format!("protocol=exact-majority&graph=ring:5&check-over={mode}"));
        let notes = outcome.quantities.into_iter().map(|quantity| quantity.note);
        let text = notes.chain(outcome.witness.unwrap().sentences).collect::<String>() + &outcome.headline;
        assert!(!text.contains("lead") && !text.contains("elect"), "{text}");
        let request =
            create_request(&format!("protocol=phase-clock&graph=ring:3&check-over={mode}"), CheckAction::Run);
        assert!(
            matches!(send_request(request).last, CheckReply::Failed(cause) if cause.contains("no specification"))
        );
    }
}
