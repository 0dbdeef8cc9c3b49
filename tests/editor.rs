//! Tests of the graph editor through its pointer handlers and commands, and of its storage format.
#![cfg(not(target_arch = "wasm32"))]

mod common;

use std::collections::BTreeSet;

use proptest::prelude::*;

use tenure::editor::{Command, EditorChange, EditorState, GraphDocument, Pointer, Tool, UndoStack};
use tenure::graph::{Graph, Point, Population};
use tenure::protocol::{AgentStyle, Fill};
use tenure::render::{LIGHT, Raster, Scene};
use tenure::scenario::{Scenario, Settings};

/// Returns an editor with the graph of `generator`, its layout finished and no queued changes.
fn create_editor(generator: &str) -> EditorState {
    let mut editor = EditorState::new(GraphDocument::from_generator(1, generator.parse().unwrap()).unwrap());
    while editor.advance_layout(false) {}
    editor.take_changes();
    editor
}

/// Users' browsers hold documents in this format, so every release must load it.
#[test]
fn version_1_stored_document_loads_all_fields() {
    let stored = r#"{"title":"mine","scenario":{"version":1,"protocol":"random","graph":{"nodes":3,"edges":[[0,1],[1,2]],
        "directed":false,"ids":[7,2,5],"labels":["a","b","c"]},"N":"9","parameters":{"tmax":"40"},"start":"safe","seed":4,
        "events":[{"at":5,"kind":"crash","agent":0}]},"positions":[[0.0,0.0],[1.0,0.5],[2.0,0.0]],"pinned":[1],"arrows":[[1,0],[1,2]]}"#;
    let (document, settings) = GraphDocument::from_stored(1, stored).unwrap();
    assert_eq!(document.title.as_str(), "mine");
    assert_eq!(document.to_text().as_str(), "a\nb a\nb c\n");
    assert_eq!(document.to_population().positions, Some(vec![[0.0, 0.0], [1.0, 0.5], [2.0, 0.0]]));
    assert_eq!(document.population.collect_ids(), vec![7, 2, 5]);
    assert_eq!(*document.pinned, BTreeSet::from([1]));
    let values = ["protocol", "N", "tmax", "start", "seed"].map(|key| settings.get_field(key).unwrap());
    assert_eq!(values.join(" ").as_str(), "random 9 40 safe 4");
    assert_eq!(settings.events.len(), 1);
}

#[test]
fn stored_gnp_of_version_1_keeps_its_added_edges() {
    let stored = r#"{"title":"gnp:4,0","scenario":{"version":1,"graph":"gnp:4,0"},
        "positions":[[0,0],[1,0],[1,1],[0,1]],"pinned":[],"arrows":null}"#;
    let (document, settings) = GraphDocument::from_stored(1, stored).unwrap();
    assert_eq!(document.graph().edge_count(), 3);
    assert_eq!(document.find_run_error(), None);
    assert!(document.to_stored(&settings).contains("joined-gnp:4,0"));

    let plain = GraphDocument::from_generator(1, "gnp:4,0".parse().unwrap()).unwrap();
    assert_eq!(GraphDocument::from_stored(1, &plain.to_stored(&settings)).unwrap().0.graph(), plain.graph());
}

#[test]
fn direction_follows_generator_or_scenario_file() {
    assert_eq!(
        create_editor("ring:5").document().with_direction(true).graph(),
        &common::build_graph("directed-ring:5")
    );

    let bytes = br#"{"graph": {"nodes": 4, "edges": [[3, 0], [3, 1], [3, 2], [2, 1]]}}"#;
    let population = Scenario::from_json(bytes, None).unwrap().graph.into_population().unwrap();
    let document = GraphDocument::from_imported(1, String::new(), population)
        .with_orientation_from_scenario(bytes)
        .unwrap();
    assert_eq!(document.with_direction(true).graph().listed_edges(), [[2, 1], [3, 0], [3, 1], [3, 2]]);
}

#[test]
fn largest_component_keeps_identifiers() {
    let graph = Graph::new(5, vec![[0, 1], [2, 3], [3, 4]], false).unwrap();
    let mut editor = EditorState::new(GraphDocument::new(1, String::new(), graph.into()));
    editor.execute_command(Command::KeepLargestComponent);
    assert_eq!(editor.document().population.collect_ids(), [2, 3, 4]);
}

/// Returns an editor with an empty graph and the Draw tool active.
fn create_empty_editor() -> EditorState {
    let mut editor = EditorState::new(GraphDocument::new(1, String::new(), Population::default()));
    editor.set_tool(Tool::Draw);
    editor
}

/// Returns a mouse pointer at the screen position `pixel`.
fn create_pointer(pixel: Point) -> Pointer {
    Pointer { position: pixel, ..Pointer::default() }
}

fn click_pointer(editor: &mut EditorState, pointer: Pointer) {
    editor.handle_pointer_down(pointer);
    editor.handle_pointer_up(pointer);
}

/// Drags from the screen position `from` to `to`, through their midpoint.
fn drag_pointer(editor: &mut EditorState, from: Point, to: Point) {
    editor.handle_pointer_down(create_pointer(from));
    editor.handle_pointer_move(create_pointer([0, 1].map(|axis| from[axis].midpoint(to[axis]))));
    editor.handle_pointer_move(create_pointer(to));
    editor.handle_pointer_up(create_pointer(to));
}

/// Returns the screen position of `agent`.
fn get_screen_position(editor: &EditorState, agent: usize) -> Point {
    editor.camera().to_screen(editor.positions()[agent])
}

/// Clicks the first of `agents` and Shift-clicks the others.
fn select_agents(editor: &mut EditorState, agents: &[usize]) {
    for (index, &agent) in agents.iter().enumerate() {
        click_pointer(
            editor,
            Pointer { is_shift_down: index > 0, ..create_pointer(get_screen_position(editor, agent)) },
        );
    }
}

/// Drains the queued changes and returns how many of them are undo steps.
fn take_undo_step_count(editor: &mut EditorState) -> usize {
    editor.take_changes().iter().filter(|change| matches!(change, EditorChange::Edited(_))).count()
}

#[test]
fn drag_or_two_clicks_add_an_edge_without_moving_agents() {
    let mut editor = create_empty_editor();
    let corners = [[100.0, 100.0], [300.0, 100.0], [300.0, 300.0]];
    click_pointer(&mut editor, create_pointer(corners[0]));
    drag_pointer(&mut editor, corners[0], corners[1]);
    click_pointer(&mut editor, create_pointer(corners[2]));
    click_pointer(&mut editor, create_pointer(corners[2]));
    click_pointer(&mut editor, create_pointer(corners[0]));
    drag_pointer(&mut editor, corners[1], corners[0]);
    while editor.advance_layout(true) {}
    assert_eq!(editor.document().to_text(), "0 1\n2 0\n");
    assert_eq!([0, 1, 2].map(|agent| get_screen_position(&editor, agent).map(f32::round)), corners);
    assert_eq!(take_undo_step_count(&mut editor), 4);
}

#[test]
fn set_directed_uses_the_entered_edge_orientation() {
    let mut editor = create_empty_editor();
    editor.apply_edge_list("1 0\n1 2").unwrap();
    for _ in 0..2 {
        editor.execute_command(Command::SetDirected(true));
        assert_eq!(editor.document().graph().listed_edges(), [[1, 0], [1, 2]]);
        editor.execute_command(Command::SetDirected(false));
        assert_eq!(editor.document().graph().listed_edges(), [[0, 1], [1, 2]]);
    }
}

#[test]
fn clicked_arc_can_be_reversed() {
    let mut editor = create_editor("directed-ring:3");
    let midpoint = [0, 1]
        .map(|axis| get_screen_position(&editor, 0)[axis].midpoint(get_screen_position(&editor, 1)[axis]));
    click_pointer(&mut editor, create_pointer(midpoint));
    editor.execute_command(Command::ReverseArcs);
    assert_eq!(editor.document().graph().listed_edges(), [[1, 0], [1, 2], [2, 0]]);
}

#[test]
fn delete_preserves_identifiers_positions_and_pins_of_remaining_agents() {
    let mut editor = create_editor("ring:6");
    select_agents(&mut editor, &[4]);
    editor.execute_command(Command::TogglePins);
    let position = editor.positions()[4];
    select_agents(&mut editor, &[1, 2]);
    editor.execute_command(Command::DeleteSelection);
    assert_eq!(editor.document().population.collect_ids(), [0, 3, 4, 5]);
    assert_eq!(editor.positions()[2], position);
    assert_eq!(*editor.document().pinned, BTreeSet::from([2]));
    editor.execute_command(Command::AddAgent);
    assert_eq!(editor.document().population.get_id(4), 6);
}

#[test]
fn toggle_path_adds_then_removes_an_edge() {
    let mut editor = create_editor("path:4");
    select_agents(&mut editor, &[0, 3]);
    editor.execute_command(Command::TogglePath);
    assert_eq!(editor.document().graph().edge_count(), 4);
    editor.execute_command(Command::TogglePath);
    assert_eq!(editor.document().graph().edge_count(), 3);
}

#[test]
fn identifiers_stay_distinct() {
    let mut editor = create_editor("ring:20");
    editor.execute_command(Command::SetId(0, 3));
    assert_eq!(editor.document().population.collect_ids()[..4], [3, 1, 2, 0]);
    editor.execute_command(Command::SetId(1, i64::MAX));
    assert!(
        matches!(editor.take_changes().last(), Some(EditorChange::Rejected(text)) if text.contains("10^18"))
    );
    editor.execute_command(Command::ShuffleIds { seed: 1 });
    let ids = editor.document().population.collect_ids();
    assert!(!ids.is_sorted());
    assert_eq!(BTreeSet::from_iter(ids), (0..20).collect());
}

#[test]
fn keys_cycle_through_the_edges_of_an_agent() {
    let mut editor = create_editor("star:4");
    select_agents(&mut editor, &[0]);
    for (is_backward, expected_edge) in [(false, [0, 1]), (false, [0, 2]), (true, [0, 1]), (true, [0, 3])] {
        editor.execute_command(Command::SelectNextEdge { is_backward });
        assert_eq!(editor.selection().edges, BTreeSet::from([expected_edge]));
    }
    editor.execute_command(Command::DeleteSelection);
    assert_eq!(editor.document().graph().listed_edges(), [[0, 1], [0, 2]]);
    editor.execute_command(Command::SelectNextEdge { is_backward: false });
    assert_eq!(editor.selection().edges.len(), 1);
}

#[test]
fn pan_button_never_draws() {
    let mut editor = create_empty_editor();
    let pointer = Pointer { is_pan_button: true, ..create_pointer([100.0, 100.0]) };
    for tool in [Tool::Draw, Tool::Move] {
        editor.set_tool(tool);
        click_pointer(&mut editor, pointer);
        editor.handle_double_click(pointer);
    }
    assert_eq!(take_undo_step_count(&mut editor), 0);
}

#[test]
fn fitted_agents_are_clear_of_the_toolbars() {
    for generator in ["grid:4x5", "grid:12x3", "ring:12", "path:9", "complete:4", "grid:20x20"] {
        for [width, height] in [[360.0, 340.0], [390.0, 487.0], [740.0, 208.0], [642.0, 580.0]] {
            let mut editor = create_editor(generator);
            editor.resize_viewport([width, height]);
            let radius = editor.camera().get_agent_radius();
            for agent in 0..editor.positions().len() {
                let [x, y] = get_screen_position(&editor, agent);
                let is_inside = x > radius && x < width - radius && y > 54.0 + radius && y < height - radius;
                let is_under_zoom_bar = x > width - 132.0 - radius && y > height - 54.0 - radius;
                assert!(is_inside && !is_under_zoom_bar, "{generator} in {width} by {height}: {x}, {y}");
            }
        }
    }
}

#[test]
fn escape_reverts_a_drag() {
    let mut editor = create_editor("grid:3x3");
    let initial_positions = editor.positions().to_vec();
    editor.handle_pointer_down(create_pointer(get_screen_position(&editor, 4)));
    editor.handle_pointer_move(create_pointer([10.0, 10.0]));
    editor.advance_layout(true);
    assert_ne!(editor.positions()[1], initial_positions[1]);
    editor.execute_command(Command::Escape);
    editor.handle_pointer_up(create_pointer([10.0, 10.0]));
    assert_eq!(editor.positions().to_vec(), initial_positions);
    assert_eq!(take_undo_step_count(&mut editor), 0);
}

#[test]
fn zoom_keeps_the_point_under_the_pointer() {
    let mut editor = create_editor("ring:8");
    let anchor = get_screen_position(&editor, 3);
    let scale = editor.camera().scale;
    editor.pan_and_zoom(anchor, anchor, 2.0);
    assert_eq!(get_screen_position(&editor, 3).map(f32::round), anchor.map(f32::round));
    assert_eq!(editor.camera().scale, 2.0 * scale);
    editor.execute_command(Command::FitView);
    assert_eq!(editor.camera().scale, scale);
}

#[test]
fn edge_list_edit_preserves_unchanged_agents() {
    let mut editor = create_editor("grid:6x6");
    let text = editor.document().to_text();
    let initial_positions = editor.positions().to_vec();
    editor.apply_edge_list(&text.lines().rev().collect::<Vec<_>>().join("\n")).unwrap();
    assert_eq!(take_undo_step_count(&mut editor), 0);
    editor.apply_edge_list(&format!("tail 35\n{text}")).unwrap();
    while editor.advance_layout(false) {}
    assert_eq!(editor.document().population.format_id_and_label(36), "36 “tail”");
    assert_eq!(editor.positions()[..12], initial_positions[..12]);
}

/// Replaces each word `old_name` in the edge list as a user would: by deleting it and typing `new_name`, key by key.
fn retype_name(editor: &mut EditorState, old_name: &str, new_name: &str) {
    let text = editor.document().to_text();
    let mut words: Vec<String> = text.split_inclusive([' ', '\n']).map(str::to_owned).collect();
    for index in 0..words.len() {
        let Some(separator @ (" " | "\n")) = words[index].strip_prefix(old_name) else { continue };
        let separator = separator.to_owned();
        let deletions = (0..old_name.len()).rev().map(|length| &old_name[..length]);
        for partial_name in deletions.chain((1..=new_name.len()).map(|length| &new_name[..length])) {
            words[index] = format!("{partial_name}{separator}");
            editor.apply_edge_list(&words.concat()).unwrap();
            editor.advance_layout(true);
        }
    }
}

#[test]
fn retyping_a_name_changes_nothing_but_that_name() {
    for generator in ["path:2", "star:5", "grid:3x4", "directed-ring:11", "complete:4", "tree:12@3"] {
        let mut editor = create_editor(generator);
        editor.execute_command(Command::ShuffleIds { seed: 5 });
        select_agents(&mut editor, &[1]);
        editor.execute_command(Command::TogglePins);
        let original = editor.document().clone();
        for agent in 0..original.graph().node_count() {
            let new_name = format!("n{agent}x");
            retype_name(&mut editor, &original.population.get_id(agent).to_string(), &new_name);
            let document = editor.document();
            assert_eq!(document.population.get_label(agent), new_name, "{generator}");
            assert!(document.has_same_structure(&original), "{generator}");
            assert_eq!(editor.positions(), &original.placement.positions().unwrap()[..], "{generator}");
            assert_eq!(*document.pinned, BTreeSet::from([1]), "{generator}");
        }
    }
}

#[test]
fn pasted_list_keeps_renamed_agents_beside_other_edits() {
    let mut editor = create_empty_editor();
    editor.apply_edge_list("a b\nb c\nc d").unwrap();
    editor.execute_command(Command::SetId(3, 9));
    editor.apply_edge_list("w x\nx y\ny z").unwrap();
    assert_eq!(editor.document().population.collect_ids(), [0, 1, 2, 9]);
    editor.apply_edge_list("new y\nParis x\nx y\ny z\nParis new").unwrap();
    let population = &editor.document().population;
    assert_eq!(population.format_id_and_label(0), "0 “Paris”");
    assert_eq!(population.format_id_and_label(4), "10 “new”");
}

#[test]
fn retyping_a_number_changes_the_identifier_and_keeps_the_position() {
    let mut editor = create_editor("ring:5");
    let positions = editor.positions().to_vec();
    retype_name(&mut editor, "0", "17");
    assert_eq!(editor.document().population.collect_ids(), [17, 1, 2, 3, 4]);
    assert_eq!(editor.positions(), positions);
}

#[test]
fn label_is_set_and_cleared_and_must_be_distinct() {
    let mut editor = create_editor("path:3");
    editor.execute_command(Command::SetLabel(1, " New York ".to_owned()));
    assert_eq!(editor.document().to_text(), "0 \"New York\"\n\"New York\" 2\n");
    editor.execute_command(Command::SetLabel(2, "New York".to_owned()));
    assert!(matches!(editor.take_changes().last(), Some(EditorChange::Rejected(_))));
    editor.execute_command(Command::SetLabel(1, String::new()));
    assert_eq!(editor.document().population.labels, None);
}

#[test]
fn undo_stack_merges_groups_and_keeps_three_oversized_states() {
    let mut stack = UndoStack::default();
    let mut current = 3;
    for (state, group) in [(0, None), (1, Some("slider")), (2, Some("slider"))] {
        stack.record(state, 1, group);
    }
    stack.undo(&mut current);
    assert_eq!(current, 1);
    stack.redo(&mut current);
    assert_eq!(current, 3);
    for state in 10..20 {
        stack.record(state, 1_000_000_000, None);
    }
    for _ in 0..9 {
        stack.undo(&mut current);
    }
    assert_eq!(current, 17);
}

#[test]
fn stored_document_loads_and_out_of_range_pin_is_rejected() {
    let stored = r#"{"title":"mine","scenario":{"version":1,"protocol":"random","N":"9","start":"safe","seed":4,
        "graph":{"nodes":3,"edges":[[0,1],[1,2]],"directed":false,"ids":[5,-1,2],"labels":["a","b","c"]}},
        "positions":[[0,0],[1.5,0],[1,1]],"pinned":[2],"arrows":[[1,0],[1,2]]}"#;
    let (document, settings) = GraphDocument::from_stored(7, stored).unwrap();
    assert_eq!(document.title.as_str(), "mine");
    assert_eq!(document.to_text().as_str(), "a\nb a\nb c\n");
    assert_eq!(document.population.collect_ids(), vec![5, -1, 2]);
    assert_eq!(document.to_population().positions.unwrap()[1], [1.5, 0.0]);
    assert_eq!(settings.seed, 4);
    assert_eq!(settings.get_field("N").unwrap(), "9".to_owned());
    assert_eq!(document.pinned.len(), 1);
    assert!(GraphDocument::from_stored(7, &stored.replace("[2]", "[3]")).is_err());
}

/// One user action in the property test.
#[derive(Clone, Debug)]
enum Input {
    Press(Pointer),
    Move(Pointer),
    Release(Pointer),
    Click(Pointer),
    DoubleClick(Pointer),
    Tool(Tool),
    Command(Command),
    EdgeList(&'static str),
    AdvanceLayout,
    Undo,
}

/// Generates actions, with pointers on a coarse grid so that they often hit the same agent.
fn generate_input() -> impl Strategy<Value = Input> {
    let pointer =
        (0..2, 0..8u8, 0..6u8, proptest::bool::weighted(0.2)).prop_map(|(id, column, row, has_shift)| {
            Pointer {
                id,
                is_shift_down: has_shift,
                ..create_pointer([column, row].map(|cell| 40.0 + 80.0 * f32::from(cell)))
            }
        });
    let commands = vec![
        Command::Escape,
        Command::SelectAll,
        Command::SelectNext { direction: [1.0, 0.0], extends: true },
        Command::SelectNext { direction: [0.0, -1.0], extends: false },
        Command::SelectNextEdge { is_backward: false },
        Command::Zoom(0.1),
        Command::FitView,
        Command::Nudge([0.0, 1.0]),
        Command::AddAgent,
        Command::TogglePath,
        Command::ReverseArcs,
        Command::DeleteSelection,
        Command::TogglePins,
        Command::ShuffleIds { seed: 3 },
        Command::SetDirected(true),
        Command::SetDirected(false),
        Command::KeepLargestComponent,
        Command::RefineLayout,
        Command::ResetLayout,
    ];
    let edge_lists = vec!["", "0 1\n1 0\n2", "a b\nb 1\n3 0", "5 4\n4 3"];
    let kinds = [Input::Press, Input::Move, Input::Release, Input::Click, Input::Click, Input::DoubleClick];
    prop_oneof![
        6 => (pointer, 0..kinds.len()).prop_map(move |(pointer, kind)| kinds[kind](pointer)),
        4 => proptest::sample::select(commands).prop_map(Input::Command),
        1 => proptest::sample::select(&[Tool::Move, Tool::Select, Tool::Draw][..]).prop_map(Input::Tool),
        1 => proptest::sample::select(edge_lists).prop_map(Input::EdgeList),
        1 => Just(Input::AdvanceLayout),
        1 => Just(Input::Undo),
    ]
}

proptest! {
    #![proptest_config(common::create_proptest_config(300))]

    #[test]
    fn any_input_sequence_leaves_a_valid_renderable_storable_document(
        inputs in proptest::collection::vec(generate_input(), 1..60),
    ) {
        let mut editor = create_editor("grid:3x4");
        let mut history = vec![editor.document().clone()];
        for input in inputs {
            match input {
                Input::Press(pointer) => editor.handle_pointer_down(pointer),
                Input::Move(pointer) => editor.handle_pointer_move(pointer),
                Input::Release(pointer) => editor.handle_pointer_up(pointer),
                Input::Click(pointer) => click_pointer(&mut editor, pointer),
                Input::DoubleClick(pointer) => editor.handle_double_click(pointer),
                Input::Tool(tool) => editor.set_tool(tool),
                Input::Command(command) => editor.execute_command(command),
                Input::EdgeList(text) => editor.apply_edge_list(text).unwrap(),
                Input::AdvanceLayout => _ = editor.advance_layout(true),
                Input::Undo => editor.set_document(&history[history.len() / 2]),
            }
            let document = editor.document().clone();
            prop_assert_eq!(document.population.validate(), Ok(()));
            prop_assert_eq!(editor.positions().len(), document.graph().node_count() as usize);
            prop_assert!(editor.positions().as_flattened().iter().all(|coordinate| coordinate.is_finite()));
            prop_assert!(editor.selection().edges.iter().all(|&edge| document.graph().has_arc(edge)));

            let scene = Scene {
                editor: &editor,
                styles: &[],
                leaders: &[],
                interaction: None,
                palette: &LIGHT,
                is_interactive: true,
            };
            let display_list = scene.draw_foreground(scene.find_glyph_agents().as_deref());
            prop_assert!(!display_list.paths.values().any(|path| path.contains("NaN")));
            let mut raster = Raster::default();
            raster.clear([64, 48], 0.1);
            prop_assert!(raster.draw_edges(&scene));

            let (loaded, _) = GraphDocument::from_stored(1, &document.to_stored(&Settings::default())).unwrap();
            prop_assert_eq!(loaded.to_population(), document.to_population());
            prop_assert_eq!(loaded.to_text(), document.to_text());
            prop_assert_eq!(&*loaded.pinned, &*document.pinned);
            history.push(document);
        }
    }
}

#[test]
fn implicit_clique_fills_a_disc_and_is_drawn_without_edges() {
    let mut editor = create_editor("complete:100");
    editor.execute_command(Command::RefineLayout);
    while editor.advance_layout(false) {}
    assert!(editor.positions().iter().all(|&[x, y]| x.hypot(y) < 6.0));
    let scene = Scene {
        editor: &editor,
        styles: &[],
        leaders: &[],
        interaction: None,
        palette: &LIGHT,
        is_interactive: false,
    };
    assert!(scene.draw_edges().unwrap().paths.is_empty());
}

#[test]
fn recolouring_a_dense_raster_takes_one_call_and_equals_drawing_it_afresh() {
    let mut editor = create_editor("complete:50000");
    editor.resize_viewport([200.0, 200.0]);
    let create_styles = |period| -> Vec<AgentStyle> {
        let create_style =
            |agent| AgentStyle { fill: Fill::Category((agent % period) as u8), ..AgentStyle::default() };
        (0..50_000).map(create_style).collect()
    };
    let draw = |raster: &mut Raster, styles: &[AgentStyle]| {
        let scene = Scene {
            editor: &editor,
            styles,
            leaders: &[],
            interaction: None,
            palette: &LIGHT,
            is_interactive: false,
        };
        raster.draw_agents(&scene)
    };
    let [old_styles, new_styles] = [2, 3].map(create_styles);
    let mut expected = Raster::default();
    expected.clear([200, 200], 1.0);
    let mut actual = expected.clone();
    while !draw(&mut expected, &new_styles) {}

    // The first restart comes before every agent has been drawn.
    assert!(!draw(&mut actual, &old_styles));
    actual.restart();
    while !draw(&mut actual, &new_styles) {}
    assert!(actual.pixels == expected.pixels);
    actual.restart();
    assert!(draw(&mut actual, &old_styles));
    assert!(actual.pixels != expected.pixels);
}

#[test]
fn clique_beyond_the_edge_limit_allows_only_edits_that_keep_it_complete() {
    let mut editor = create_editor("complete:5000");
    let select_next = Command::SelectNext { direction: [1.0, 0.0], extends: true };
    for command in [Command::ShuffleIds { seed: 1 }, select_next.clone(), Command::DeleteSelection] {
        editor.execute_command(command);
    }
    let (loaded, _) =
        GraphDocument::from_stored(1, &editor.document().to_stored(&Settings::default())).unwrap();
    assert_eq!(*loaded.population, *editor.document().population);
    assert!(loaded.population.ids.is_some());

    editor.take_changes();
    for command in [select_next.clone(), select_next, Command::TogglePath, Command::AddAgent] {
        editor.execute_command(command);
    }
    let expected = "the graph has 12,492,501 edges, and at most 10,000,000 can be listed";
    let changes = editor.take_changes();
    assert_eq!(
        changes.iter().filter(|&change| *change == EditorChange::Rejected(expected.to_owned())).count(),
        2
    );
    assert_eq!(*editor.document().graph(), Graph::new_clique(4999, false).unwrap());
}
