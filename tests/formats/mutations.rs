//! Seeded fuzzing of the importers. Each result is compared with one that is obtained in another way.

use std::sync::LazyLock;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use tenure::graph::format::{
    EXPORT_FORMATS, ImportError, ImportErrorKind, ImportOptions, ImportedGraph, import, import_with_options,
    list_import_formats,
};

use crate::common::create_proptest_config;
use crate::containers::{SHEET, create_workbook};
use crate::exports::arbitrary_population;
use crate::samples::load_samples;

/// A mutated count can declare a million agents, which would make a round trip slow.
const MAX_ROUND_TRIP_AGENTS: u32 = 1000;

/// Inputs for the syntax that the sample files do not cover.
const EXTRA_SEEDS: &[&str] = &[
    "%%MatrixMarket matrix coordinate real general\n3 3 2\n1 2 1\n2 3 0",
    "%%MatrixMarket matrix array real skew-symmetric\n3 3\n1\n0\n1",
    "c x\np sp 3 2\nv 1 2 3\na 1 2 1\na 2 3 1",
    "*Network\n*Vertices 3 1\n1 \"a\" 0 1\n*Matrix\n1 0\n*Arcslist\n1 2 3\n*Vector\n1",
    "graph [ node [ id 0 x NaN y 0 ] node [ id 1 x 1 y 1e39 ] ]",
    "dl nr=2 nc=2 labels embedded data: x y a 1 0 b 0 2",
    "DL n=3 format=lowerhalf diagonal absent labels: a,b,c data: 1 0 1",
    "3 2 011\n5 2 7\n5 1 7 3 8\n5 2 8",
    "a: b, c\nb: c\nc:",
    "2027-01-06T10:00:00+01:00,a,b\n2027-01-06 11:00 PM,b,c",
    r#"{"a": {"b": {"weight": 2}}, "b": ["a"]}"#,
    "[[0, 1, 0], [1, 0, 2], [0, 2, 0]]",
    ":Fa@x^",
    "&DI?AO?",
    "digraph { /* x */ subgraph s { a, b:p } -> \"c\" + \"d\"; e [label=<<b>&amp;</b>>, pos=\"1,2\"] }",
    "# Tenure edge list: directed\na \"b\\n\"\n# agent a label z x 1 y 2",
    "% bip\n(0, 1) 2 {}\n1 -> 2",
    "sep=;\n;0;1\n0; \"a\";b",
    r#"{"nodes": 2, "edges": [[0, 1]], "ids": [1, 2], "positions": [[NaN, 1], [2, -Infinity]]}"#,
    "<graphml><key id='x'><default>1</default></key><graph><node id='a'><data key='x'>&#49;</data></node></graph></graphml>",
];

/// Text that a mutation inserts.
#[rustfmt::skip]
const FRAGMENTS: &[&str] = &[
    "", "\n", " ", "\t", "\"", "\\", ",", ";", "#", "{", "}", "[", "]", "<", ">", "(", "&", "-", "~", "*", "é", "\u{2003}",
    "0", "1", "4294967296", "99999999999999999999999999999999999999999", "```",
];

/// The files that are mutated.
static SEEDS: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    let files = ["awkward", "reported"].into_iter().flat_map(load_samples).map(|(_, bytes)| bytes);
    files.chain(EXTRA_SEEDS.iter().map(|seed| seed.as_bytes().into())).collect()
});

/// Replaces `removed_length` bytes at `position` with `insertion`.
#[derive(Clone, Debug)]
struct Mutation {
    position: Index,
    removed_length: usize,
    insertion: Insertion,
}

#[derive(Clone, Debug)]
enum Insertion {
    Bytes(Vec<u8>),
    /// A copy of another part of the file.
    Copy {
        start: Index,
        length: usize,
    },
}

impl Mutation {
    fn apply(&self, bytes: &mut Vec<u8>) {
        let inserted = match &self.insertion {
            Insertion::Bytes(inserted) => inserted.clone(),
            Insertion::Copy { start, length } => {
                bytes[start.index(bytes.len() + 1)..].iter().copied().take(*length).collect()
            }
        };
        let start = self.position.index(bytes.len() + 1);
        bytes.splice(start..bytes.len().min(start + self.removed_length), inserted);
    }
}

fn arbitrary_mutation() -> impl Strategy<Value = Mutation> {
    let fragment = || select(FRAGMENTS).prop_map(|fragment| Insertion::Bytes(fragment.into()));
    let byte = any::<u8>().prop_map(|byte| Insertion::Bytes(vec![byte]));
    let copy = (any::<Index>(), 0..32usize).prop_map(|(start, length)| Insertion::Copy { start, length });
    let edit = prop_oneof![
        (Just(0), fragment()),
        (0..8usize, fragment()),
        (Just(1), byte),
        (Just(0), copy),
        (0..256usize, Just(Insertion::Bytes(Vec::new()))),
    ];
    (any::<Index>(), edit).prop_map(|(position, (removed_length, insertion))| Mutation {
        position,
        removed_length,
        insertion,
    })
}

/// Asserts that the writer and the reader of another format reproduce `imported`, with nothing to drop.
fn assert_round_trips(imported: &ImportedGraph, export_index: Index) {
    let population = &imported.population;
    assert!(
        imported.weights.as_ref().is_none_or(|weights| weights.len() as u64 == population.graph.edge_count())
    );
    assert!(population.positions.iter().flatten().flatten().all(|coordinate| coordinate.is_finite()));
    if population.graph.node_count() <= MAX_ROUND_TRIP_AGENTS {
        let exports: Vec<_> = EXPORT_FORMATS.iter().filter(|export| export.is_lossless).collect();
        let text = export_index.get(&exports).export(population).unwrap();
        let copy = import(text.as_bytes()).unwrap_or_else(|error| panic!("{error}, in\n{text}"));
        assert_eq!(copy.population, *population, "{text}");
        assert_eq!(copy.self_loop_count + copy.repeated_edge_count, 0, "{text}");
    }
}

/// Asserts that the line of `error` exists in `bytes`, and moves down by one if a blank line is prepended.
fn assert_line_is_consistent(bytes: &[u8], error: &ImportError) {
    // The line of an archive is one of its content.
    let is_archive = bytes.starts_with(b"PK") || bytes.starts_with(b"\x1F\x8B");
    let Some(line) = error.line else { return };
    if is_archive {
        return;
    }
    let line_count = bytes.split(|byte| b"\r\n".contains(byte)).count();
    assert!((1..=line_count).contains(&line), "{error}");
    // A byte order mark has its meaning only at the start of the file.
    if bytes.first().is_some_and(u8::is_ascii) {
        let shifted = import(&[b"\n", bytes].concat()).expect_err("a blank line must not repair the file");
        assert_eq!(shifted.line, Some(line + 1), "{error}, in {:?}", String::from_utf8_lossy(bytes));
    }
}

proptest! {
    #![proptest_config(create_proptest_config(20_000))]

    #[test]
    fn mutated_file_round_trips_or_offers_valid_readings_or_reports_a_consistent_line(
        seed: Index,
        mutations in vec(arbitrary_mutation(), 1..5),
        export_index: Index,
    ) {
        let mut bytes = seed.get(&SEEDS).clone();
        for mutation in &mutations {
            mutation.apply(&mut bytes);
        }
        match import(&bytes) {
            Ok(imported) => {
                assert_round_trips(&imported, export_index);
                let reopened = import_with_options(&bytes, &imported.options).map(|reopened| reopened.population);
                prop_assert_eq!(reopened, Ok(imported.population), "{}", String::from_utf8_lossy(&bytes));
            }
            Err(ImportError { kind: ImportErrorKind::Undecided(readings), .. }) => {
                for reading in readings {
                    let selected = import_with_options(&bytes, &reading.options);
                    prop_assert!(selected.is_ok(), "{:?} in\n{}", reading, String::from_utf8_lossy(&bytes));
                }
            }
            Err(error) => assert_line_is_consistent(&bytes, &error),
        }
    }
}

proptest! {
    #![proptest_config(create_proptest_config(3000))]

    #[test]
    fn file_read_in_any_format_round_trips_or_is_rejected(seed: Index, mutation in arbitrary_mutation(), format: Index) {
        let mut bytes = seed.get(&SEEDS).clone();
        mutation.apply(&mut bytes);
        let names: Vec<_> = list_import_formats().map(|format| format.name.to_owned()).collect();
        let options = ImportOptions { format: Some(format.get(&names).clone()), ..ImportOptions::default() };
        if let Ok(imported) = import_with_options(&bytes, &options) {
            assert_round_trips(&imported, format);
        }
    }

    #[test]
    fn mutated_sheet_round_trips_or_is_rejected(mutations in vec(arbitrary_mutation(), 1..3), export_index: Index) {
        let mut sheet = SHEET.as_bytes().to_vec();
        for mutation in &mutations {
            mutation.apply(&mut sheet);
        }
        if let Ok(imported) = import(&create_workbook(&sheet, "a")) {
            assert_round_trips(&imported, export_index);
        }
    }
}

proptest! {
    #![proptest_config(create_proptest_config(500))]

    #[test]
    fn truncated_file_is_rejected(population in arbitrary_population(), cut: Index) {
        // An edge list has no terminator, so its truncation cannot be detected.
        for export in EXPORT_FORMATS.iter().filter(|export| export.is_lossless) {
            let text = export.export(&population).unwrap();
            let first_line_length = text.find('\n').unwrap();
            let length = first_line_length + cut.index(text.trim_end().len() - first_line_length);
            prop_assert!(import(&text.as_bytes()[..length]).is_err(), "the first {} bytes of\n{}", length, text);
        }
    }
}
