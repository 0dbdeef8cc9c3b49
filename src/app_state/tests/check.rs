//! When the Check view starts a check, and when it keeps the one that it has.

use super::page::{HistoryEntry, open_page};
use crate::app_state::{Action, CheckSession, WorkerChange};
use crate::scenario::Tab;
use crate::service::check::{CheckAction, CheckReply};

#[test]
fn link_runs_its_check_and_the_tab_only_a_quick_one() {
    for (fragment, expected) in [
        ("graph=path:3&view=check", CheckAction::Run),
        ("graph=path:3", CheckAction::RunIfQuick),
        ("graph=path:3&view=check&tmax=many", CheckAction::Plan),
    ] {
        let (_, mut page) = open_page(fragment);
        page.dispatch(Action::ShowTab(Tab::Check));
        let mut session = CheckSession::default();
        assert_eq!(session.sync_state(&page.state), WorkerChange::Restart(expected), "{fragment}");
        assert_eq!(session.sync_state(&page.state), WorkerChange::Keep);
    }
}

#[test]
fn check_restarts_only_for_settings_that_its_mode_reads() {
    let (_, mut page) = open_page("graph=path:3&view=check");
    let mut session = CheckSession::default();
    session.sync_state(&page.state);
    let restart = || WorkerChange::Restart(CheckAction::RunIfQuick);
    for (action, expected) in [
        (Action::set_field("start", "safe"), WorkerChange::Keep),
        (Action::set_field("tmax", 5), restart()),
        (Action::SetCheckField("check-over", "start".to_owned()), restart()),
        (Action::set_field("start", "random"), restart()),
    ] {
        page.dispatch(action);
        assert_eq!(session.sync_state(&page.state), expected);
    }
    assert!(
        page.state.build_fragment(&page.state.to_view()).unwrap().ends_with("view=check&check-over=start")
    );
}

#[test]
fn result_survives_a_visit_to_another_scenario() {
    let (_, mut page) = open_page("graph=path:3&view=check");
    let mut session = CheckSession::default();
    session.sync_state(&page.state);
    session.handle_reply(CheckReply::Failed("a result".to_owned()));
    for fragment in ["graph=ring:9", "graph=path:3&view=check"] {
        page.navigate(HistoryEntry::from_link(fragment));
        assert_eq!(session.sync_state(&page.state), WorkerChange::Keep);
    }
    page.dispatch(Action::NewDrawing);
    page.dispatch(Action::ShowTab(Tab::Check));
    assert_eq!(session.sync_state(&page.state), WorkerChange::Stop);
    assert!(session.create_request(CheckAction::Run).is_none());
}
