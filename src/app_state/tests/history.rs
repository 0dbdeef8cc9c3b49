//! What a reload and Back return to.

use std::collections::BTreeSet;

use super::page::{Page, open_page};
use crate::app_state::{Action, Panel, ViewPosition, starts_history_entry};
use crate::editor::Command;
use crate::scenario::{Frame, GraphSource, Scenario, Settings, Tab};
use crate::service::experiment::Replay;

const POSITION: ViewPosition =
    ViewPosition { step: Some(1234), frame: Some(Frame { centre: [1.0, 2.0], size: [4.0, 3.0] }) };

fn assert_is_at_position(page: &Page) {
    assert_eq!(page.state.get_initial_step(), POSITION.step);
    assert_eq!(page.link.editor().get_manual_frame(), POSITION.frame);
    assert_eq!(page.state.open_panels, BTreeSet::from([Panel::EventLog]));
}

#[test]
fn reload_and_back_return_to_the_step_the_zoom_and_the_panels() {
    for is_playing in [true, false] {
        let (mut browser, mut page) = open_page("graph=ring:5");
        page.dispatch(Action::SetPlaying(is_playing));
        page.dispatch(Action::ShowPanel(Panel::EventLog, true));
        page.reload(&mut browser, POSITION);
        assert_is_at_position(&page);
        assert_eq!(page.state.is_playing, is_playing);

        let entry = page.leave_entry(POSITION);
        page.dispatch(Action::set_field("graph", "star:4"));
        assert_eq!(page.state.get_initial_step(), None);
        page.dispatch(Action::ShowPanel(Panel::EventLog, false));
        page.navigate(entry);
        assert_eq!(page.get_node_count(), 5);
        assert_is_at_position(&page);
        assert_eq!(page.state.is_playing, is_playing);
    }
}

#[test]
fn back_from_another_view_returns_to_watch_without_a_replay() {
    for tab in [Tab::Experiment, Tab::Protocol] {
        let (_, mut page) = open_page("graph=ring:5");
        let before = page.state.clone();
        let entry = page.leave_entry(POSITION);
        page.dispatch(Action::ShowTab(tab));
        assert!(starts_history_entry(&before, &page.state, &[before.drawing().key].into()));
        page.dispatch(Action::SetExperimentField("trials", "7".to_owned()));
        page.navigate(entry);
        assert_eq!(page.state.tab, Tab::Watch);
        assert_eq!(page.state.run_id, before.run_id);
        assert_eq!(page.state.experiment["trials"], "7");
    }
}

#[test]
fn reload_resumes_an_experiment_unless_it_was_cancelled() {
    let (mut browser, mut page) = open_page("graph=ring:5&view=experiment");
    page.reload(&mut browser, ViewPosition::default());
    assert_eq!(page.state.experiment_run_id, 1);
    page.dispatch(Action::RequestExperiment(false));
    page.reload(&mut browser, ViewPosition::default());
    assert_eq!(page.state.experiment_run_id, 0);
    assert_eq!(page.state.tab, Tab::Experiment);
}

#[test]
fn trial_returns_to_its_experiment_after_a_reload() {
    for is_edited in [false, true] {
        for has_other_graph in [false, true] {
            let (mut browser, mut page) = open_page("graph=ring:5&seed=3&view=experiment&trials=9");
            if is_edited {
                page.execute(Command::SetId(0, 50));
                page.refresh_list(&mut browser);
            }
            let original = page.state.document.clone();
            let stored_documents = browser.store.documents.clone();
            let other_graph = GraphSource::Generated("star:8".parse().unwrap());
            let graph = if has_other_graph { other_graph } else { original.drawing.to_graph_source() };
            let scenario = Scenario { graph, settings: Settings { seed: 999, ..original.settings.clone() } };
            let replay = Replay { scenario, last_step: 1234, caption: String::new() };
            page.dispatch(Action::OpenTrial(Box::new(original.clone()), Box::new(replay)));
            page.reload(&mut browser, POSITION);
            assert_eq!(page.state.settings().seed, 999);
            assert_eq!(page.state.paused_step, Some(1234));
            assert_eq!(browser.store.documents, stored_documents);

            page.dispatch(Action::ShowTab(Tab::Experiment));
            page.refresh_list(&mut browser);
            assert_eq!(*page.state.settings(), original.settings);
            assert!(page.state.drawing().has_same_structure(&original.drawing));
            assert_eq!(page.state.experiment["trials"], "9");
            assert_eq!(page.state.tab, Tab::Experiment);
        }
    }
}
