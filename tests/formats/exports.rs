//! Importing an exported file gives the same population.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use tenure::graph::format::{EXPORT_FORMATS, ImportOptions, edge_list, import, import_with_options};
use tenure::graph::{Generator, Graph, Population};

use crate::common::create_proptest_config;

/// Label fragments that are syntax in at least one format.
#[rustfmt::skip]
const FRAGMENTS: &[&str] = &[
    "a", "0", "1", " ", "\t", "\n", "\r", "\0", "\u{1B}", "\u{85}", "\u{A0}", "\u{FEFF}", "\u{FFFD}", "\u{FFFF}",
    "\"", "'", "\\", "\\N", "\\n", "&", "&amp;", "<b>", "]]>", "#", "%", "//", "/*", "{", "}", "(", ")", "[", ",",
    ";", "->", "~1", "é", "e\u{301}", "話", "digraph", "source", "NaN", "```", "*Vertices", "# agent ",
];

pub fn arbitrary_population() -> impl Strategy<Value = Population> {
    (2..9u32).prop_flat_map(|n| {
        let size = n as usize;
        let label = vec(select(FRAGMENTS), 0..4).prop_map(|fragments| fragments.concat());
        let id = -(10i64.pow(18))..10i64.pow(18);
        let point = [proptest::num::f32::NORMAL; 2];
        let lists = (
            proptest::option::of(vec(id, size)),
            proptest::option::of(vec(label, size)),
            proptest::option::of(vec(point, size)),
        );
        (vec([0..n, 0..n], 0..12), any::<bool>(), lists).prop_map(
            move |(edges, directed, (ids, labels, positions))| Population {
                graph: Graph::new(n, edges, directed).unwrap(),
                ids,
                labels,
                positions,
            },
        )
    })
}

fn write_export(name: &str, population: &Population) -> String {
    EXPORT_FORMATS.iter().find(|export| export.name == name).unwrap().export(population).unwrap()
}

fn list_labels(population: &Population) -> Vec<String> {
    (0..population.graph.node_count()).map(|agent| population.get_label(agent)).collect()
}

proptest! {
    #![proptest_config(create_proptest_config(1000))]

    #[test]
    fn lossless_export_round_trips(population in arbitrary_population()) {
        for export in EXPORT_FORMATS.iter().filter(|export| export.is_lossless) {
            let text = export.export(&population).unwrap();
            let imported = import(text.as_bytes()).unwrap_or_else(|error| panic!("{error}, in\n{text}"));
            prop_assert_eq!((imported.self_loop_count, imported.repeated_edge_count, imported.notes.len()), (0, 0, 0));
            prop_assert_eq!(list_labels(&imported.population), list_labels(&population), "{}", text);
            prop_assert_eq!(Population { labels: population.labels.clone(), ..imported.population }, population.clone(), "{}", text);
        }
    }

    #[test]
    fn edge_list_has_two_bare_names_a_line_and_keeps_the_direction(population in arbitrary_population()) {
        let graph = &population.graph;
        let text = write_export("edges", &population);
        prop_assert!(text.lines().all(|line| line.split_whitespace().count() == 2 && !line.contains(['#', '"'])), "{}", text);
        if !graph.listed_edges().is_empty() {
            let options = ImportOptions { format: Some("plain".into()), ..ImportOptions::default() };
            let copy = import_with_options(text.as_bytes(), &options).unwrap().population.graph;
            prop_assert_eq!((copy.arc_count(), copy.is_directed()), (graph.arc_count(), graph.is_directed()), "{}", text);
        }
    }

    #[test]
    fn editor_text_round_trips(population in arbitrary_population()) {
        let imported = edge_list::from_text(&edge_list::to_text(&population), population.graph.is_directed()).unwrap();
        prop_assert_eq!(list_labels(&imported), edge_list::create_unique_names(&population));
        prop_assert_eq!(imported.graph, population.graph);
    }
}

#[test]
fn empty_graph_round_trips() {
    for export in EXPORT_FORMATS.iter().filter(|export| export.is_lossless) {
        let empty = Population::default();
        assert_eq!(import(export.export(&empty).unwrap().as_bytes()).unwrap().population, empty);
    }
}

#[test]
fn dot_positions_are_in_points() {
    let mut population = "ring:4".parse::<Generator>().unwrap().build().unwrap();
    for side in [0.001, 1.0, 5000.0] {
        population.positions = Some(vec![[0.0, 0.0], [side, 0.0], [side, side], [0.0, side]]);
        let text = write_export("dot", &population);
        let x: f32 = text.split("pos=\"").nth(2).unwrap().split(',').next().unwrap().parse().unwrap();
        assert!((72.0..=144.0).contains(&x), "{text}");
    }
}

#[test]
fn edge_list_of_the_first_release_is_read_whole() {
    let text = "# Tenure edge list: directed\nz\na \"b c\"\n\"b c\" a\n# agent z tenure_id 9 x 1 y 2\n\
                # agent a tenure_id 8 x 2 y 2\n# agent \"b c\" tenure_id 7 x 3 y 2\n";
    let population = import(text.as_bytes()).unwrap().population;
    assert_eq!(population.graph, Graph::new(3, vec![[1, 2], [2, 1]], true).unwrap());
    assert_eq!(population.ids, Some(vec![9, 8, 7]));
    assert_eq!(population.positions.unwrap()[2], [3.0, 2.0]);
}

#[test]
fn editor_text_reads_arrows() {
    let population = edge_list::from_text("Ann -> Bob\nCy<-Bob\nCy <-> Di", true).unwrap();
    assert_eq!(list_labels(&population), ["Ann", "Bob", "Cy", "Di"]);
    assert_eq!(population.graph.listed_edges(), [[0, 1], [1, 2], [2, 3], [3, 2]]);
    for text in ["Ann ->", "Ann -", "-> Bob", "Ann -> Bob -> Cy"] {
        assert!(edge_list::from_text(text, true).is_err(), "{text}");
    }
}
