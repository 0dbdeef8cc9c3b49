//! What the page says of a change, and that what the change replaced can be had back.

use super::page::{Page, open_page};
use crate::app_state::{Action, DraftSharing, ViewPosition};
use crate::editor::Command;
use crate::protocol::ProtocolKind;
use crate::scenario::{EXAMPLES, Tab};
use crate::simulation::{Event, EventKind};

const SOURCE: &str =
    "protocol \"Theirs\"\nvariable wins in 0..1\nleader when wins = 0\ninteraction\n  x.wins <- 1\n";

fn parse_source() -> ProtocolKind {
    ProtocolKind::from_source(SOURCE).unwrap()
}

fn open_example(title: &str) -> Page {
    open_page(&EXAMPLES.iter().find(|example| example.title == title).unwrap().to_fragment()).1
}

#[test]
fn demonstration_names_what_it_replaces_and_gives_it_back() {
    let (_, mut page) = open_page("graph=ring:5&start=random");
    page.dispatch(Action::AddEvents(vec![Event { step: 9, kind: EventKind::Crash(1) }]));
    let original = page.state.settings().clone();
    let events = vec![Event { step: 0, kind: EventKind::Interact { arc: [2, 3], count: 40 } }];
    page.dispatch(Action::StartDemonstration(events.clone(), 40));
    assert!(page.get_notice_text().contains("your start and your 1 fault"));
    page.dispatch(Action::EndDemonstration);
    assert_eq!(*page.state.settings(), original);

    page.dispatch(Action::StartDemonstration(events, 40));
    page.execute(Command::AddAgent);
    assert_eq!(page.state.settings().start, original.start);
}

#[test]
fn source_from_a_link_becomes_a_draft_when_it_is_replaced() {
    let (mut browser, mut author) = open_page("graph=ring:5");
    author.dispatch(Action::SetProtocol(parse_source()));
    let fragment = author.state.build_fragment(&author.state.to_view()).unwrap();
    author.reload(&mut browser, ViewPosition::default());
    author.dispatch(Action::set_field("protocol", "id"));
    assert_eq!(author.state.displaced_source, None);

    let (mut browser, mut reader) = open_page(&fragment);
    reader.reload(&mut browser, ViewPosition::default());
    reader.dispatch(Action::set_field("protocol", "id"));
    assert_eq!(reader.state.displaced_source.as_deref(), Some(SOURCE));
    assert!(reader.get_notice_text().starts_with("“Theirs” is kept with your drafts"));
}

#[test]
fn shown_draft_is_shared_and_any_other_is_named() {
    let (_, mut page) = open_page("graph=ring:5");
    assert_eq!(page.state.plan_draft_sharing(None), DraftSharing::Current);
    assert_eq!(page.state.plan_draft_sharing(Some(SOURCE)), DraftSharing::Omit);
    page.dispatch(Action::ShowTab(Tab::Protocol));
    assert_eq!(page.state.plan_draft_sharing(Some(SOURCE)), DraftSharing::Run(parse_source()));
    assert!(matches!(page.state.plan_draft_sharing(Some("variable")), DraftSharing::Refuse(_)));
    assert_eq!(
        page.state.with_protocol(parse_source()).plan_draft_sharing(Some(SOURCE)),
        DraftSharing::Current
    );
}

#[test]
fn example_is_described_only_while_the_description_holds() {
    let mut page = open_example("The leader crashes");
    let changes = [
        Action::SetEvents(Vec::new()),
        Action::set_field("start", "random"),
        Action::set_field("graph", "ring:4"),
    ];
    for change in changes {
        assert!(page.state.find_described_example().is_some());
        page.dispatch(change);
        assert_eq!(page.state.find_described_example(), None);
        page.dispatch(Action::Undo);
    }
    let mut page = open_example("A leader falls");
    page.dispatch(Action::set_field("tmax", 18));
    assert!(page.state.find_described_example().is_some());
}

#[test]
fn valid_edit_dismisses_earlier_errors() {
    let edits: [fn(&mut Page); 4] = [
        |page| page.dispatch(Action::set_field("seed", 8)),
        |page| page.dispatch(Action::set_field("seed", 1)),
        |page| page.dispatch(Action::AddEvents(vec![Event { step: 1, kind: EventKind::Crash(1) }])),
        |page| page.execute(Command::AddAgent),
    ];
    for edit in edits {
        let (_, mut page) = open_page("graph=ring:5&sede=4");
        page.execute(Command::SetId(0, i64::MAX));
        page.dispatch(Action::set_field("N", "many"));
        assert!(page.state.notice.is_some());
        edit(&mut page);
        assert_eq!(page.state.notice, None);
        assert_eq!(page.state.iter_errors_without_field().count(), 0);
        assert!(page.state.find_field_error("N").is_some());
    }
}

#[test]
fn experiment_fields_are_set_independently() {
    let (_, mut page) = open_page("graph=ring:5&view=experiment&trials=5");
    page.dispatch(Action::SetExperimentField("max-steps", " 100 ".to_owned()));
    page.dispatch(Action::SetExperimentField("trials", String::new()));
    assert_eq!(page.state.experiment, [("max-steps".to_owned(), "100".to_owned())].into());
}
