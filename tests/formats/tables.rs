//! The interpretations of a table: those that are certain, and those that are a question.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use tenure::graph::format::{ImportOptions, import, import_with_options, preview_file};

use crate::common::create_proptest_config;
use crate::{
    assert_imports, assert_rejects, assert_summary_contains, describe_import, import_text, list_readings,
};

const PATH: &str = "a b c: a-b b-c";

fn import_with_columns(text: &str, columns: &str) -> Result<String, String> {
    let mut options = ImportOptions::default();
    options.set_columns(columns)?;
    import_with_options(text.as_bytes(), &options).map(describe_import).map_err(|error| error.to_string())
}

#[test]
fn rows_around_the_data_are_accounted_for() {
    for text in [
        "Roads of 2027,,\n,,\nfrom,to,length\n,,(km)\na,b,2\nb,c,3\nTotal,,5\n,,\nSource: county survey,,",
        "Exported,2027-01-06\n\nTown,Other town,km\na,b,2\nb,c,3\n,,5",
        "from,to,length\nname,name,km\na,b,2\nb,c,3",
        "Roads of the county\n\na b\nb c",
        "from,to\na,b\nb,c\nTotal,2",
        "Person,Relationship,Other person\na,knows,b\nb,knows,c",
        "a pp b\nb pd c",
        "2027-01-06 10:00:00 a b\n2027-01-06 10:00:20 b c",
        "a,b,road\nb,c,road",
        "a: b\nb: a, c\nc:",
    ] {
        assert_imports(&[(text, PATH)]);
    }
    assert_imports(&[
        ("5 5 2\n1 2\n2 3", "1 2 3 4 5: 1-2 2-3"),
        ("3\n2\n0 1\n1 2", "0 1 2: 0-1 1-2"),
        ("from,to\nTotal,Shell\nShell,BP", "Total Shell BP: Total-Shell Shell-BP"),
        ("1.0e+00 2.0e+00\n2.0e+00 3.0e+00", "1 2 3: 1-2 2-3"),
    ]);
    assert_rejects(&[
        ("5 5 3\n1 2\n2 3", 1, "declares 3 edges but has 2"),
        ("from,to,w\na,b,1\n,,4\nb,c,1", 3, "is missing"),
    ]);
}

#[test]
fn neighbour_lists_keep_every_neighbour() {
    assert_imports(&[
        ("0 1 2 3\n1 2", "0 1 2 3: 0-1 0-2 0-3 1-2"),
        ("#x.py\n# GMT Mon\n# \n0 1 2\n1\n2", "0 1 2: 0-1 0-2"),
        ("a,b,c\nb,c,d", "a b c d: a-b a-c b-c b-d"),
        ("Name,Friends\na,\"b, c\"\nb,c\nc,", "a b c: a-b a-c b-c"),
        ("Source,Target,Target 2\na,b,c\nd,a,", "a b c d: a-b a-c a-d"),
        ("a pp b c\nb pd c\nd", "a b c d: a-b a-c b-c"),
    ]);
}

#[test]
fn matrices_are_read_in_each_shape() {
    assert_imports(&[
        ("0 1 0\n1 0 1\n0 1 0", "0 1 2: 0-1 1-2"),
        ("0 1 0\n0 0 1\n1 0 0", "0 1 2: 0>1 1>2 2>0"),
        ("a,0,1,0\nb,1,0,1\nc,0,1,0", PATH),
        ("a b c\na 0 1 0\nb 1 0 1\nc 0 1 0", PATH),
        (",a,b,c\nc,0,2,0\na,0,2,0\nb,2,0,2", PATH),
        (",a,b,c\na,,x,\nb,,,x\nc,,,", PATH),
        ("Roads of 2027\n,a,b,c,Total\na,0,1,0,1\nb,1,0,1,2\nc,0,1,0,1\nTotal,1,2,1,4", PATH),
        ("i,j,value\na,b,1\na,c,0\nb,a,0\nb,c,1\nc,a,0\nc,b,0", "a b c: a>b b>c"),
    ]);
    assert_rejects(&[
        ("0 1 0 1\n1 0 1 0\n0 1 0 1", 1, "3 rows and 4 columns"),
        (",a,b,c\na,0,1,0\nb,1,0,1", 1, "2 rows and 3 columns"),
        (",a,b,c\na,0,1,0\nb,1\nc,0,1,0", 3, "declares 3 entries in a row but has 1"),
    ]);
}

#[test]
fn each_reading_of_an_ambiguous_table_has_its_flags() {
    for (text, expected) in [
        ("Mentor,Mentee\nAnn,Bob\nBob,Cy", &["--columns header:end,end", "--columns no-header:end,end"][..]),
        (
            "1 2 3\n2 3 4\n3 4 1\n4 1 2",
            &["--columns no-header:end,end,weight", "--columns no-header:end,neighbour"],
        ),
        ("4 3\n1 2\n2 3\n2 4", &["--columns header:end,end", "--columns no-header:end,end"]),
        (
            "a b 1\nb c 0\nc d 1",
            &[
                "--columns no-header:end,end,weight",
                "--format long-matrix --columns no-header:end,end,weight",
            ],
        ),
        ("1 2\n2 3\n3 1\n#\n1 3", &["--format tgf", "--columns no-header:end,end"]),
        ("1 North\n2 East\n3 South", &["--columns no-header:end,end"]),
    ] {
        let flags: Vec<String> =
            list_readings(text.as_bytes()).iter().map(|reading| reading.options.format_flags()).collect();
        assert_eq!(flags, expected, "in\n{text}");
    }
    assert!(!list_readings(b"New York Boston\nBoston Chicago\nChicago New York").is_empty());
}

#[test]
fn columns_are_selected_by_role_heading_or_number() {
    let text = "Mentor,Room,Mentee\na,x,b\nb,y,c";
    for columns in ["header:end,ignored,end", "mentor,Mentee", "header:1,3"] {
        assert_eq!(import_with_columns(text, columns).as_deref(), Ok(PATH));
    }
    assert_eq!(import_with_columns(text, "Mentee,Mentor").as_deref(), Ok("b a c: b-a b-c"));
    for (columns, cause) in [
        ("header:end,end", "more cells than"),
        ("end,ignored,ignored", "two columns must be ends"),
        ("header:end,weight,end", "line 2: expected a weight"),
        ("Mentor,Pupil", "`Pupil` is neither a role nor a column"),
        ("end,end,wieght", "neither a role for each column"),
    ] {
        let message = import_with_columns(text, columns).unwrap_err();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn row_beyond_the_sample_must_fit_too() {
    let path: String = (0..10_000).map(|node| format!("n{node} n{}\n", node + 1)).collect();
    assert_rejects(&[(&format!("{path}New York Boston"), 10_001, "more cells than")]);
    assert_eq!(import_text(&format!("Ann Bob\n{path}n5 Ann")).population.graph.node_count(), 10_003);
}

#[test]
fn weights_follow_their_edges() {
    for text in [
        "a b 2\nb c 0.5",
        "from;to;weight\na;b;1,5\nb;c;0,5\nb;a;0,5",
        "a b {'weight': 2}\nb c {'weight': np.float64(0.5)}",
        "0 2 0\n2 0 0.5\n0 0.5 0",
        "graph { edge [weight=2]; a -- b; b -- c [weight=0.5] }",
        "*Vertices 3\n*Edges\n1 2 2\n3 2 0.5",
        "%%MatrixMarket matrix coordinate real symmetric\n3 3 2\n2 1 2\n3 2 .5",
        r#"{"links": [{"source": 0, "target": 1, "value": 2}, [1, 2, {"weight": 0.5}]]}"#,
        "graph [ node [ id 0 ] node [ id 1 ] node [ id 2 ] edge [ source 0 target 1 value 2 ] edge [ source 1 target 2 weight 0.5 ] ]",
        "<graphml><key id='w' for='edge' attr.name='weight'><default>2</default></key><graph><node id='a'/><node id='b'/>\
         <node id='c'/><edge source='a' target='b'/><edge source='b' target='c'><data key='w'>0.5</data></edge></graph></graphml>",
    ] {
        assert_eq!(import_text(text).weights, Some(vec![2.0, 0.5]), "in\n{text}");
    }
    assert_eq!(import_text("a\tb\t1,200\nb\tc\t950").weights, Some(vec![1200.0, 950.0]));
    assert_eq!(import_text("a b 1\nb a 1\nb c 1.0").weights, None);
    assert_summary_contains("a b 2\nb c 0\nc d 1", "kept 1 edge of weight 0");
}

#[test]
fn contacts_are_in_order_of_time_and_then_of_the_file() {
    let list_contacts = |text: &str| -> Vec<_> {
        import_text(text).contacts.unwrap().iter().map(|contact| (contact.time, contact.arc)).collect()
    };
    assert_eq!(
        list_contacts("t i j\n40 7 8\n20 9 8\n20 8 7\n30 7 7"),
        [(20.0, [2, 1]), (20.0, [1, 0]), (40.0, [0, 1])]
    );
    for date in [
        "2027-01-13T15:00:00Z",
        "2027-01-13 16:00+01:00",
        "13.1.2027 15:00",
        "1/13/2027 3:00:00 PM",
        "13 Jan 2027 15:00",
    ] {
        assert_eq!(list_contacts(&format!("{date},a,b")), [(1_799_852_400.0, [0, 1])], "{date}");
    }
    assert_eq!(import_text("1/6/2027,a,b\n1/7/2027,b,c").contacts, None);
    assert_summary_contains("1/6/2027,a,b\n1/7/2027,b,c", "do not show which number is the day");
}

#[test]
fn preview_has_the_cells_of_a_table_and_the_lines_of_other_files() {
    let table = preview_file(b"# note\na;b\nb;\"c\nd\"", &ImportOptions::default());
    assert!(table.is_table);
    assert_eq!(table.rows, [["a", "b"], ["b", "c d"]]);
    assert_eq!(
        preview_file(b"graph {\n a -- b }", &ImportOptions::default()).rows,
        [["graph {"], [" a -- b }"]]
    );
}

/// Ways to write the contact of `A` and `B` at `T`, each with the rows above its data.
const LAYOUTS: &[[&str; 2]] = &[
    ["", "A B"],
    ["", "A,B,3"],
    ["", "T\tA\tB"],
    ["", "A B T"],
    ["", "A;likes;B"],
    ["Mentor,Mentee\n", "A,B"],
    ["Survey of 2027,,\n\nWhen,Who,Whom\n", "T,A,B"],
];

proptest! {
    #![proptest_config(create_proptest_config(3000))]

    #[test]
    fn random_table_gives_its_graph_or_offers_it(
        partners in vec(any::<prop::sample::Index>(), 4..30),
        [heading, template] in select(LAYOUTS),
        prefix in select(&["", "Agent_"][..]),
    ) {
        let mut text = heading.to_owned();
        for (node, partner) in (1..).zip(&partners) {
            let row = template.replace('T', &(1_700_000_000 + 20 * node).to_string()).replace('A', "\0").replace('B', &format!("{prefix}{node}"));
            text += &row.replace('\0', &format!("{prefix}{}", partner.index(node)));
            text.push('\n');
        }
        let all_options = match import(text.as_bytes()) {
            Ok(imported) => vec![imported.options],
            Err(_) => list_readings(text.as_bytes()).into_iter().map(|reading| reading.options).collect(),
        };
        let is_the_tree = |options| {
            let graph = import_with_options(text.as_bytes(), options).unwrap().population.graph;
            graph.node_count() as usize == partners.len() + 1 && graph.edge_count() == partners.len() as u64 && graph.check_runnable().is_ok()
        };
        prop_assert!(all_options.iter().any(is_the_tree), "{}", text);
    }
}
