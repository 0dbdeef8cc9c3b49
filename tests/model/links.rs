//! Tests of packed links, which hold a compressed scenario in the key `scenario`.

use std::io::Write;
use std::sync::Arc;

use base64::Engine;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use proptest::prelude::*;
use tenure::graph::{Generator, Population};
use tenure::layout::Layout;
use tenure::rng::{SeededRng, Stream};
use tenure::scenario::{
    CheckMode, CheckSetup, EXAMPLES, Example, Frame, GraphSource, Link, ObservableSetup, Scenario, Settings,
    View,
};
use tenure::simulation::Speed;

use crate::common::create_proptest_config;
use crate::strategies::{add_events, generate_scenario, generate_small_parameters};

/// Returns a view in which every field but `check` differs from its default.
fn create_view() -> View {
    View {
        tab: tenure::scenario::Tab::Experiment,
        experiment: [("vary".to_owned(), "graph=regular:8,3 & 5%".to_owned())].into(),
        check: CheckSetup::default(),
        observables: ObservableSetup {
            diagram_variable: Some("timer".to_owned()),
            window_length: Some(2000),
            predicate_names: Some(vec!["C_lid".to_owned(), "L_lid".to_owned()]),
        },
        at: Some(10u128.pow(30) + 1),
        speed: Some(Speed::Rate(2.5)),
        skip: false,
        embed: true,
        logarithmic: Some(false),
        parallel_time: true,
        agent: Some(1),
        colour: Some("timer".to_owned()),
        frame: Some(Frame { centre: [-1.5, 2.0], size: [8.0, 6.25] }),
    }
}

/// Returns a scenario with an explicit graph of 100 agents and 200 edges, positions and shuffled identifiers.
fn create_explicit_scenario() -> Scenario {
    let graph = "regular:100,4".parse::<Generator>().unwrap().build().unwrap().graph;
    let mut ids: Vec<i64> = (0..100).collect();
    SeededRng::new(1, Stream::Identifiers).shuffle(&mut ids);
    let population =
        Population { positions: Some(Layout::compute_positions(&graph, 1)), ids: Some(ids), ..graph.into() };
    Scenario { graph: GraphSource::Explicit(Arc::new(population)), settings: Settings::default() }
}

/// Returns a version 2 fragment whose payload is `content`, compressed and encoded.
fn pack_fragment(content: &[u8]) -> String {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(content).unwrap();
    format!(
        "scenario=2.{}",
        base64::engine::general_purpose::URL_SAFE_NO_PAD.encode(encoder.finish().unwrap())
    )
}

proptest! {
    #![proptest_config(create_proptest_config(200))]

    #[test]
    fn link_round_trips_scenario_and_view(
        scenario in add_events(generate_scenario(20, generate_small_parameters()), 1000),
    ) {
        let link = Link::parse(&Link::format_fragment(&scenario, &create_view()));
        let Scenario { graph, settings } = scenario;
        prop_assert_eq!(link, Link { graph: Some(graph), settings, view: create_view(), errors: vec![] });
    }
}

#[test]
fn graph_of_100_agents_and_200_edges_fits_2000_characters() {
    let view = View { observables: ObservableSetup::default(), ..create_view() };
    let fragment = Link::format_fragment(&create_explicit_scenario(), &view);
    assert!(fragment.len() < 1900, "{}", fragment.len());
    let get_coordinates = |source: GraphSource| source.into_population().unwrap().positions.unwrap().concat();
    let original = get_coordinates(create_explicit_scenario().graph);
    let decoded = get_coordinates(Link::parse(&fragment).graph.unwrap());
    assert!(original.iter().zip(decoded).all(|(original, decoded)| (original - decoded).abs() < 0.026));
}

#[test]
fn truncated_or_corrupted_link_never_opens_a_different_scenario() {
    let fragment = Link::format_fragment(&create_explicit_scenario(), &create_view());
    let intact = Link::parse(&fragment);
    for index in "scenario".len()..fragment.len() {
        assert!(
            Link::parse(&fragment[..index]).find_unpack_error().unwrap().message.contains("cut off"),
            "{index}"
        );
        let prefix = &fragment[..index];
        let suffix = &fragment[index + 1..];
        for corrupted in
            [format!("{prefix}{suffix}"), format!("{prefix}Q{suffix}"), format!("{prefix} {suffix}")]
        {
            let link = Link::parse(&corrupted);
            assert!(link == intact || (link.graph.is_none() && !link.errors.is_empty()), "{corrupted}");
        }
    }
}

#[test]
fn newer_or_oversized_link_error_names_the_cause() {
    let cases = [
        ("scenario=3.AAAA".to_owned(), "newer release"),
        (pack_fragment(b"\n{\"version\": 3, \"novelty\": 1}"), "newer release"),
        (pack_fragment(&vec![b' '; 100_000_001]), "limit of 100 MB"),
    ];
    for (fragment, cause) in cases {
        assert!(Link::parse(&fragment).find_unpack_error().unwrap().message.contains(cause));
    }
}

#[test]
fn plain_keys_override_packed_ones() {
    let link = Link::parse(&format!(
        "at=7&{}&tmax=9",
        Link::format_fragment(&create_explicit_scenario(), &create_view())
    ));
    assert_eq!(link.view, View { at: Some(7), ..create_view() });
    assert_eq!(link.settings.get_field("tmax").unwrap().as_str(), "9");
}

#[test]
fn options_of_a_check_survive_a_link() {
    let check = CheckSetup {
        mode: CheckMode::DirectedGraphs,
        max_node_count: 4,
        false_id_count: 0,
        search_budget: 5,
    };
    let view = View { tab: tenure::scenario::Tab::Check, check, ..View::default() };
    for scenario in [create_explicit_scenario(), crate::common::parse_link_scenario("graph=ring:5")] {
        assert_eq!(Link::parse(&Link::format_fragment(&scenario, &view)).view, view);
    }
    assert_eq!(Link::parse("check-over=some&max-agents=many").errors.len(), 2);
}

#[test]
fn each_example_is_recognised_from_its_link() {
    for example in &EXAMPLES {
        assert_eq!(Example::from_link(&Link::parse(&example.to_fragment())), Some(example));
    }
    assert_eq!(Example::from_link(&Link::parse("graph=ring:1000&speed=max")), None);
}

/// Returns `link` as mail programs, Markdown, HTML and PDFs deliver it.
fn list_altered_links(link: &str) -> Vec<String> {
    let (address, fragment) = link.split_once('#').unwrap();
    let encode = |text: &str| utf8_percent_encode(text, NON_ALPHANUMERIC).to_string();
    let wrap = |line_break: &str| {
        let lines: Vec<_> = link.as_bytes().chunks(19).map(String::from_utf8_lossy).collect();
        lines.join(line_break)
    };
    let suffixes = [
        ".",
        ",",
        ").",
        "?!",
        "”.",
        "%22",
        "%3E",
        "**",
        "&fbclid=Zq7-a",
        "?utm_source=a&utm_id=1",
        ":~:text=a",
    ];
    let mut links: Vec<String> = suffixes.iter().map(|suffix| format!("{link}{suffix}")).collect();
    links.extend(["\n", "\r\n  ", "\n> > ", "\u{200B}"].map(wrap));
    links.extend(
        ["&amp;", "&amp;amp;", "&#38;", "\\&", "%5C&", "\\u0026", "%26"]
            .map(|escape| link.replace('&', escape)),
    );
    links.extend([
        format!("<{link}>"),
        format!("[{link}]({link})."),
        format!("({fragment})"),
        link.replace('_', "\\_").replace('#', "\\#"),
        format!("{address}#{}", encode(fragment)),
        format!("{address}#{}&gclid=1.", encode(&encode(fragment))),
        format!("https://example.com/check?url={}&data=05", encode(link)),
    ]);
    links
}

#[test]
fn altered_link_opens_the_same_run() {
    let packed = Link::format_fragment(&create_explicit_scenario(), &create_view());
    for fragment in
        [&format!("tmax=9&{packed}"), "protocol=random&graph=gnp:9,0.5&inverse_p=30&start=no-leader&seed=6"]
    {
        let link = format!("https://example.org/tenure/#{fragment}");
        let expected = Link::parse(fragment);
        assert_eq!(expected.errors, []);
        for altered in list_altered_links(&link) {
            assert_eq!(Link::parse(&Link::find_fragment(&altered).expect(&altered)), expected, "{altered}");
            assert_eq!(Link::parse(&altered), expected, "{altered}");
        }
    }
}

#[test]
fn markdown_link_of_any_length_is_found() {
    for padding_count in 250..300 {
        let link = format!("https://example.org/tenure/#graph=ring:5{}", "&seed=7".repeat(padding_count));
        let fragment = Link::find_fragment(&format!("[{link}]({link})")).expect(&link);
        assert_eq!(Link::parse(&fragment), Link::parse(&link));
    }
}

#[test]
fn commented_edge_list_is_no_link() {
    for text in ["# seed=4\n1 2", "# graph=ring:3\n0 1\n1 2", "#N=5\n1,2", "a b"] {
        assert_eq!(Link::find_fragment(text), None, "{text}");
    }
}

#[test]
fn damaged_link_is_still_rejected() {
    let packed = Link::format_fragment(&create_explicit_scenario(), &create_view());
    for altered in list_altered_links(&format!("https://example.org/#{}", &packed[..packed.len() - 9])) {
        assert!(Link::parse(&altered).find_unpack_error().is_some(), "{altered}");
    }
    for fragment in [
        "graph=ring:5&tmax=4…",
        "graph=ring:5&tmax=4...",
        "graph=ring:",
        "graph=ring:5&tma.",
        "graph=ring:5&sede=4",
    ] {
        assert_ne!(Link::parse(fragment).errors, [], "{fragment}");
    }
}

proptest! {
    #![proptest_config(create_proptest_config(2000))]

    #[test]
    fn sentence_punctuation_never_changes_a_link(suffix in "[,;:!?)\\]>\"'*”]{0,4}\\.?", noise in "\\PC{0,8}[%&#=\\\\(]{0,4}\\PC{0,8}") {
        let fragment = "graph=grid:3x4&seed=60";
        prop_assert_eq!(Link::parse(&format!("{fragment}{suffix}")), Link::parse(fragment));
        prop_assert_eq!(Link::parse(&format!("#{fragment}&{noise}")).settings.seed, 60);
    }
}
