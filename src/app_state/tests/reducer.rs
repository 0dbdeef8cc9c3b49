//! Tests of the reducer.

use super::page::generate_key;
use crate::app_state::{Action, AppState, HistoryTarget, Navigation, NoticeKind, WorkerRequest};
use crate::editor::{EditorChange, EditorState};
use crate::scenario::Link;
use crate::service::graph::{GraphReply, GraphRequest};
use crate::simulation::{Event, EventKind, Speed};
use crate::storage::StorageRequest;

/// Delivers the graph worker's reply to `request`.
fn deliver_reply(state: &mut AppState, request: Option<WorkerRequest>) {
    let Some(WorkerRequest::Graph(request)) = request else {
        panic!("expected a graph request, got {request:?}")
    };
    let Some(GraphReply::Opened(request_id, result)) = request.try_handle_inline() else {
        panic!("expected a request to open a small graph, got {request:?}")
    };
    assert!(state.reduce(Action::FinishOpen(request_id, result)).is_none());
}

fn navigate_to(state: &mut AppState, fragment: &str, storage_key: Option<u64>) -> Option<WorkerRequest> {
    state.reduce(Action::StartNavigation);
    let navigation = Some(Navigation { link: Link::parse(fragment), example: None });
    state.reduce(Action::Navigate(Box::new(HistoryTarget {
        navigation,
        storage_key,
        bookmark: None,
        has_stored_documents: true,
    })))
}

fn open_link(fragment: &str) -> AppState {
    let mut state = AppState::new(generate_key);
    let request = navigate_to(&mut state, fragment, None);
    deliver_reply(&mut state, request);
    state
}

fn get_node_count(state: &AppState) -> u32 {
    state.drawing().graph().node_count()
}

#[test]
fn first_link_sets_the_view_and_is_no_undo_step() {
    let state = open_link("graph=ring:5&seed=7&at=40");
    assert_eq!(get_node_count(&state), 5);
    assert_eq!(state.settings().seed, 7);
    assert_eq!(state.paused_step, Some(40));
    assert!(state.create_save_request(0).is_none() && state.has_followed_url);
    assert!(!state.is_playing && !state.is_navigating && !state.undo_stack.can_undo());
    assert_eq!(state.get_playback().speed, Speed::Rate(10.0));
}

#[test]
fn undo_and_redo_restore_settings_and_restart_the_run() {
    let mut state = open_link("graph=ring:5&seed=7");
    let first_run_id = state.run_id;
    state.reduce(Action::set_field("seed", 8));
    state.reduce(Action::Undo);
    assert_eq!(state.settings().seed, 7);
    state.reduce(Action::Redo);
    assert_eq!(state.settings().seed, 8);
    assert_eq!(state.run_id, first_run_id + 3);
}

#[test]
fn each_slide_is_one_undo_step() {
    let mut state = open_link("graph=ring:5&seed=7");
    for slide in [["8", "9"], ["10", "11"]] {
        for seed in slide {
            state.reduce(Action::SlideField("seed".to_owned(), seed.to_owned()));
        }
        state.reduce(Action::EndUndoGroup);
    }
    for expected_seed in [9, 7] {
        state.reduce(Action::Undo);
        assert_eq!(state.settings().seed, expected_seed);
    }
}

#[test]
fn invalid_setting_is_kept_as_text_until_it_is_corrected() {
    let mut state = open_link("graph=ring:5&seed=7");
    let run_id = state.run_id;
    state.reduce(Action::set_field("seed", "many"));
    assert_eq!(state.find_field_error("seed").unwrap().0, Some("many"));
    assert_eq!(state.run_id, run_id);
    state.reduce(Action::set_field("seed", 8));
    assert!(state.find_field_error("seed").is_none());
}

#[test]
fn events_keep_the_run_and_are_dropped_with_their_graph() {
    let mut state = open_link("graph=ring:5");
    let run_id = state.run_id;
    let events = vec![Event { step: 3, kind: EventKind::Crash(1) }];
    state.reduce(Action::SetEvents(events.clone()));
    assert_eq!(state.run_id, run_id);
    let request = state.reduce(Action::set_field("graph", "ring:6"));
    deliver_reply(&mut state, request);
    assert!(state.settings().events.is_empty());
    assert!(state.notice.as_ref().unwrap().text.starts_with("Undo brings your last scenario back"));
    state.reduce(Action::Undo);
    assert_eq!(state.settings().events, events);
}

#[test]
fn renaming_an_agent_keeps_the_run_and_its_events() {
    let mut state = open_link("graph=path:3");
    let events = vec![Event { step: 3, kind: EventKind::Crash(2) }];
    state.reduce(Action::SetEvents(events.clone()));
    let mut editor = EditorState::new(state.drawing().clone());
    let mut type_text = |state: &mut AppState, text| {
        editor.apply_edge_list(text).unwrap();
        state.reduce(Action::ApplyEditorChanges(editor.take_changes(), Some("text")));
    };
    let run_id = state.run_id;
    type_text(&mut state, "a 1\n1 2");
    assert_eq!(state.run_id, run_id);
    type_text(&mut state, "a b\n1 2");
    assert!(state.settings().events.is_empty());
    type_text(&mut state, "a b\nb 2");
    assert_eq!(state.settings().events, events);
    assert_eq!(state.notice, None);
}

#[test]
fn only_the_latest_requested_graph_opens() {
    let mut state = open_link("graph=ring:5");
    let earlier_request = state.reduce(Action::set_field("graph", "ring:6"));
    let later_request = state.reduce(Action::set_field("graph", "ring:7"));
    deliver_reply(&mut state, earlier_request);
    assert_eq!(get_node_count(&state), 5);
    deliver_reply(&mut state, later_request);
    assert_eq!(get_node_count(&state), 7);
}

#[test]
fn undo_or_an_edit_cancels_a_navigation() {
    let create_actions: [fn(&AppState) -> Action; 2] = [
        |_| Action::Undo,
        |state| {
            Action::ApplyEditorChanges(vec![EditorChange::Edited(Box::new(state.drawing().clone()))], None)
        },
    ];
    for create_action in create_actions {
        let mut state = open_link("graph=ring:5&seed=7");
        state.reduce(Action::set_field("seed", 8));
        let request = navigate_to(&mut state, "graph=ring:6", None);
        state.reduce(create_action(&state));
        deliver_reply(&mut state, request);
        assert_eq!(get_node_count(&state), 5);
        assert!(!state.is_navigating && !state.has_followed_url);
    }
}

#[test]
fn link_replaces_a_missing_stored_document() {
    let mut state = AppState::new(generate_key);
    let Some(WorkerRequest::Graph(GraphRequest::Storage(StorageRequest::Load(request_id, Some(9))))) =
        navigate_to(&mut state, "graph=ring:6", Some(9))
    else {
        panic!("expected a request to load the key 9")
    };
    let request = state.reduce(Action::FinishOpen(request_id, Ok(None)));
    assert!(state.is_navigating);
    deliver_reply(&mut state, request);
    assert_eq!(get_node_count(&state), 6);
}

#[test]
fn worker_failure_ends_a_navigation_with_an_error() {
    let mut state = AppState::new(generate_key);
    navigate_to(&mut state, "graph=ring:6", None);
    state.reduce(Action::AbortOpen("The worker crashed.".to_owned()));
    assert!(state.is_ready && state.has_followed_url && !state.is_navigating);
    assert_eq!(state.notice.unwrap().kind, NoticeKind::Error);
}
