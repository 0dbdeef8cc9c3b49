//! What is stored, with one tab and with two.

use std::collections::BTreeSet;

use super::page::{Browser, HistoryEntry, Page, open_page};
use crate::app_state::{Action, DocumentSource, NoticeKind, ViewPosition};
use crate::editor::{Command, GraphDocument};
use crate::rng::{SeededRng, Stream};
use crate::scenario::{EXAMPLES, Example, Link};
use crate::storage::StorageRequest;

fn add_agents(page: &mut Page, browser: &mut Browser, count: u32) {
    for _ in 0..count {
        page.execute(Command::AddAgent);
    }
    page.refresh_list(browser);
}

/// Returns a page with a stored drawing of three agents.
fn draw_three_agents() -> (Browser, Page) {
    let (mut browser, mut page) = open_page("graph=ring:5");
    page.dispatch(Action::NewDrawing);
    add_agents(&mut page, &mut browser, 3);
    (browser, page)
}

/// Returns the title and the number of agents of each stored drawing, newest first.
fn list_drawings(browser: &mut Browser) -> Vec<String> {
    browser
        .store
        .list_entries()
        .iter()
        .map(|entry| format!("{}: {}", entry.title, entry.node_count))
        .collect()
}

fn open_latest_entry(page: &mut Page, browser: &mut Browser) {
    page.dispatch(Action::Open(DocumentSource::Storage(Some(browser.store.list_entries()[0].key))));
    page.refresh_list(browser);
}

#[test]
fn undo_does_not_replace_the_version_of_another_tab() {
    let (mut browser, mut first) = draw_three_agents();
    let mut second = Page::load(&mut browser, HistoryEntry::default());
    add_agents(&mut first, &mut browser, 2);
    open_latest_entry(&mut second, &mut browser);
    assert_eq!(second.get_node_count(), 5);
    second.dispatch(Action::Undo);
    second.refresh_list(&mut browser);
    assert_eq!(second.get_node_count(), 3);
    assert_eq!(second.state.find_open_entry(), None);
    assert_eq!(list_drawings(&mut browser), ["Drawing 1: 5"]);
    add_agents(&mut second, &mut browser, 1);
    assert_eq!(list_drawings(&mut browser), ["Drawing 1 (copy): 4", "Drawing 1: 5"]);
}

#[test]
fn reopening_a_drawing_in_one_tab_makes_no_copy() {
    let (mut browser, mut page) = draw_three_agents();
    open_latest_entry(&mut page, &mut browser);
    for action in [Action::Undo, Action::Undo] {
        page.dispatch(action);
    }
    add_agents(&mut page, &mut browser, 2);
    assert_eq!(list_drawings(&mut browser), ["Drawing 1: 4"]);
}

#[test]
fn conflict_is_announced_and_each_tab_keeps_its_version() {
    let (mut browser, mut first) = draw_three_agents();
    let mut second = Page::load(&mut browser, HistoryEntry::default());
    add_agents(&mut second, &mut browser, 1);
    add_agents(&mut first, &mut browser, 2);
    assert!(first.get_notice_text().contains("your version is now “Drawing 1 (copy)”"));
    for (page, title, node_count) in [(&mut first, "Drawing 1 (copy)", 5), (&mut second, "Drawing 1", 4)] {
        page.refresh_list(&mut browser);
        assert_eq!(page.state.find_open_entry().unwrap().title, title);
        page.reload(&mut browser, ViewPosition::default());
        assert_eq!(page.state.find_open_entry().unwrap().title, title);
        assert_eq!(page.get_node_count(), node_count);
    }
}

#[test]
fn reload_of_an_outdated_tab_opens_the_latest_version_with_its_settings() {
    let (mut browser, mut first) = draw_three_agents();
    let mut second = Page::load(&mut browser, HistoryEntry::default());
    second.dispatch(Action::set_field("seed", 77));
    add_agents(&mut second, &mut browser, 1);
    first.reload(&mut browser, ViewPosition { step: Some(50), frame: None });
    assert_eq!([first.get_node_count().into(), first.state.settings().seed], [4, 77]);
    assert_eq!(first.state.get_initial_step(), None);
    assert!(first.get_notice_text().contains("has been changed since"));
}

#[test]
fn removed_drawing_returns_only_with_an_edit() {
    let (mut browser, mut first) = draw_three_agents();
    let mut second = Page::load(&mut browser, HistoryEntry::default());
    first.dispatch(Action::SendRequest(StorageRequest::Delete(browser.store.list_entries()[0].key).into()));
    for page in [&mut first, &mut second] {
        page.dispatch(Action::set_field("seed", 8));
        page.dispatch(Action::Undo);
        page.refresh_list(&mut browser);
        page.reload(&mut browser, ViewPosition::default());
        page.dispatch(Action::set_field("seed", 9));
        page.refresh_list(&mut browser);
        assert_eq!(page.get_node_count(), 3);
        assert!(browser.store.entries.is_empty());
    }
    add_agents(&mut first, &mut browser, 1);
    assert_eq!(browser.store.entries.len(), 1);
}

#[test]
fn deleting_all_agents_is_saved() {
    let (mut browser, mut page) = draw_three_agents();
    page.execute(Command::SelectAll);
    page.execute(Command::DeleteSelection);
    page.reload(&mut browser, ViewPosition::default());
    assert_eq!(page.get_node_count(), 0);
    assert_eq!(list_drawings(&mut browser), ["Drawing 1: 0"]);
}

#[test]
fn name_survives_later_saves_and_undo() {
    let (mut browser, mut page) = draw_three_agents();
    let request = StorageRequest::Rename(browser.store.list_entries()[0].key, "Sensors".to_owned());
    page.dispatch(Action::SendRequest(request.into()));
    page.dispatch(Action::Undo);
    page.refresh_list(&mut browser);
    assert_eq!(page.state.drawing().title, "Sensors");
    page.dispatch(Action::NewDrawing);
    add_agents(&mut page, &mut browser, 1);
    assert_eq!(list_drawings(&mut browser), ["Drawing 1: 1", "Sensors: 2"]);
}

#[test]
fn example_is_stored_only_once_its_graph_is_edited() {
    // A larger graph is generated by a worker, which these tests do not have.
    let is_small = |example: &&Example| Link::parse(&example.to_fragment()).graph.unwrap().node_count() < 200;
    for example in EXAMPLES.iter().filter(is_small) {
        let (mut browser, mut page) = open_page(&example.to_fragment());
        page.finish_layout();
        for action in [Action::set_field("protocol", "random"), Action::set_field("seed", 5), Action::Undo] {
            page.dispatch(action);
        }
        page.refresh_list(&mut browser);
        assert!(browser.store.entries.is_empty(), "{}", example.title);
        add_agents(&mut page, &mut browser, 1);
        assert_eq!(browser.store.entries.len(), 1, "{}", example.title);
    }
}

#[test]
fn failed_save_is_reported_and_stored_after_a_reload() {
    let (mut browser, mut page) = draw_three_agents();
    page.execute(Command::AddAgent);
    page.fail_next_request("its storage may be full");
    page.refresh_list(&mut browser);
    assert_eq!(page.state.notice.as_ref().unwrap().kind, NoticeKind::Error);
    page.reload(&mut browser, ViewPosition::default());
    assert_eq!(list_drawings(&mut browser), ["Drawing 1: 4"]);
}

#[test]
fn edits_that_precede_their_actions_are_all_kept() {
    let (_, mut page) = open_page("graph=ring:5");
    page.dispatch(Action::NewDrawing);
    for press_count in [1, 3, 2, 2] {
        for _ in 0..press_count {
            page.link.execute_command(Command::AddAgent);
        }
        page.dispatch(Action::SetPausedStep(0));
    }
    assert_eq!(page.state.drawing().graph().edge_count(), 7);
    assert_eq!(page.link.editor().document(), page.state.drawing());
}

#[test]
fn embedded_page_changes_no_graph_or_event_and_stores_nothing() {
    let crash_example = EXAMPLES.iter().find(|example| example.title == "The leader crashes").unwrap();
    let (mut browser, mut page) = open_page(&format!("{}&embed=1", crash_example.to_fragment()));
    page.finish_layout();
    let document = page.state.document.clone();
    page.link.with_editor(None, |editor| editor.handle_double_click(Default::default()));
    for command in [Command::AddAgent, Command::SelectAll, Command::DeleteSelection, Command::ResetLayout] {
        page.execute(command);
    }
    for action in [Action::NewDrawing, Action::SetEvents(Vec::new()), Action::Undo] {
        page.dispatch(action);
    }
    assert_eq!(page.state.document, document);
    page.dispatch(Action::set_field("seed", 5));
    page.refresh_list(&mut browser);
    assert!(browser.store.entries.is_empty());
}

/// Two tabs of one browser. Each edit adds an agent with a label of its own, by which its loss would show.
struct TwoTabs {
    browser: Browser,
    pages: [Page; 2],
    /// The labels that each tab has added since it was loaded.
    own_labels: [BTreeSet<String>; 2],
    /// The labels that no user has undone, deleted or removed with their drawing.
    expected_labels: BTreeSet<String>,
    label_count: u32,
}

fn collect_labels(drawing: &GraphDocument) -> BTreeSet<String> {
    drawing.population.labels.iter().flatten().filter(|label| label.starts_with("edit")).cloned().collect()
}

fn collect_stored_labels<'a>(documents: impl Iterator<Item = &'a String>) -> BTreeSet<String> {
    documents.flat_map(|json| collect_labels(&GraphDocument::from_stored(0, json).unwrap().0)).collect()
}

impl TwoTabs {
    fn perform_random_action(&mut self, rng: &mut SeededRng) {
        let tab_index = rng.sample_up_to(1) as usize;
        let page = &mut self.pages[tab_index];
        let entries = &page.state.stored.entries;
        let listed_key = entries.get(rng.sample_up_to(2) as usize).or(entries.first()).map(|entry| entry.key);
        let previous = page.state.drawing().clone();
        match rng.sample_up_to(29) {
            0..6 => {
                self.label_count += 1;
                let label = format!("edit{}", self.label_count);
                let text = format!("{}{label}\n", previous.to_text());
                page.link.with_editor(None, |editor| editor.apply_edge_list(&text)).unwrap();
                page.finish_layout();
                self.own_labels[tab_index].insert(label.clone());
                self.expected_labels.insert(label);
            }
            draw @ 6..11 => {
                page.dispatch(if draw == 6 { Action::Redo } else { Action::Undo });
                if page.state.drawing().key == previous.key {
                    let undone_labels = &collect_labels(&previous) - &collect_labels(page.state.drawing());
                    self.expected_labels =
                        &self.expected_labels - &(&undone_labels & &self.own_labels[tab_index]);
                }
            }
            11..14 => page.dispatch(Action::Open(DocumentSource::Storage(listed_key))),
            14 => page.dispatch(Action::set_field("seed", rng.sample_up_to(1000))),
            15 => page.dispatch(Action::NewDrawing),
            16 => {
                page.reload(&mut self.browser, ViewPosition::default());
                self.own_labels[tab_index].clear();
            }
            17 if let Some(key) = listed_key
                && rng.sample_up_to(2) == 0 =>
            {
                page.refresh_list(&mut self.browser);
                let removed_labels =
                    collect_stored_labels(self.browser.store.documents.get(&key).into_iter());
                self.expected_labels = &self.expected_labels - &removed_labels;
                page.dispatch(Action::SendRequest(StorageRequest::Delete(key).into()));
                page.refresh_list(&mut self.browser);
            }
            18..21 => page.refresh_list(&mut self.browser),
            _ => _ = page.advance_storage(&mut self.browser),
        }
    }
}

#[test]
fn random_actions_in_two_tabs_lose_no_edit() {
    for seed in 0..150 {
        let (mut browser, first) = draw_three_agents();
        let second = Page::load(&mut browser, HistoryEntry::default());
        let mut tabs = TwoTabs {
            browser,
            pages: [first, second],
            own_labels: Default::default(),
            expected_labels: BTreeSet::new(),
            label_count: 0,
        };
        let mut rng = SeededRng::new(seed, Stream::Start);
        for round in 0..8 {
            for _ in 0..12 {
                tabs.perform_random_action(&mut rng);
            }
            for page in &mut tabs.pages {
                page.refresh_list(&mut tabs.browser);
            }
            let lost_labels =
                &tabs.expected_labels - &collect_stored_labels(tabs.browser.store.documents.values());
            assert_eq!(lost_labels, BTreeSet::new(), "seed {seed}, round {round}");
        }
    }
}
