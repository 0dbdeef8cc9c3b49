//! Edge lists and edge tables.

use crate::{assert_imports, assert_rejects, assert_summary_contains, describe_graph, import_text};

const PATH: &str = "a b c: a-b b-c";
const ARCS: &str = "a b c: a>b b>c";

#[test]
fn edge_lists_accept_comments_weights_and_attributes() {
    for text in [
        "a b\nb c",
        "# a note, with a comma\na b 0.5\n% another\nb   c 2 # and one more",
        "a b {'weight': 1, 'colour': 'red'}\nb c {}",
        "a\tb\nb c",
        "a b 0,5\nb c 1,5",
        "a b 1 2004-04-15\nb c 1 2004-04-16",
        "a -- b\nb -- c",
        "a b\n\u{FEFF}b c",
        "# weight from to\n1 a b\n2 b c",
        "# arcs from to\na b 1\nb c 1",
        "source target kind\na b road\nb c rail",
        "\"from\" \"to\"\n\"1\" \"a\" \"b\"\n\"2\" \"b\" \"c\"",
    ] {
        assert_eq!(describe_graph(text), PATH, "in\n{text}");
    }
    assert_imports(&[
        ("a -> b\nc <- b", ARCS),
        ("a->b\nb→ c", ARCS),
        ("(0, 0) (0, 1) {}", "(0, 0) (0, 1): (0, 0)-(0, 1)"),
        ("\"New York, NY\" Boston", "New York, NY Boston: New York, NY-Boston"),
        ("z\na b", "z a b: a-b"),
        ("graph tree\ntree p", "graph tree p: graph-tree tree-p"),
        ("c d\np q\ne f", "c d p q e f: c-d p-q e-f"),
        ("<a> <b>", "<a> <b>: <a>-<b>"),
    ]);
}

#[test]
fn snap_and_konect_declare_their_direction() {
    assert_imports(&[
        (
            "# Directed graph (each unordered pair of nodes is variant once)\n# FromNodeId\tToNodeId\n7\t3",
            "7 3: 7>3",
        ),
        ("# Directed Node Graph\n# (graph is undirected)\n7\t3\n3\t7", "7 3: 7-3"),
        ("# directed: false\n7 3", "7 3: 7-3"),
        ("% asym unweighted\n% 2 3 3\n1 2\t1 99\n3 2\t1 99", "1 2 3: 1>2 3>2"),
        ("% sym unweighted\n1\t2", "1 2: 1-2"),
        ("% bip unweighted\n1 1\n2 1", "L1 R1 L2: L1-R1 R1-L2"),
    ]);
}

#[test]
fn separator_and_endpoint_columns_are_detected() {
    for text in [
        "a,b\nb,c",
        "a|b\nb|c",
        "a;b;0,5\nb;c;1,5",
        "a, \"b\"\n\"b\", c",
        "Weight\tTarget\tSource\n1\tb\ta\n2\tc\tb",
        "sep=;\nSOURCE ;TARGET \na;b\n\nb;c\n;\n;",
        "Roads of the county\n\nfrom,to,\na,b,\nb,c,",
        ",source,target\n0,a,b\n1,b,c",
        ",0,1\n0,a,b\n1,b,c",
        "\"\",\"V1\",\"V2\"\n\"1\",\"a\",\"b\"\n\"2\",\"b\",\"c\"",
        "id,source_label,FromNodeId,ToNodeId\n1,x,a,b\n2,y,b,c",
        "node1,node2\na,b\nb,c",
        "Person,Friend\na,b\nb,c",
        "Hero,Villain,Scenes\na,b,3\nb,c,4",
        "# id,source,target\n1,a,b\n2,b,c",
        "| from | to |\n|:--|---|\n| a | b |\n| b | c |",
        "source,target\na,b\n\u{FEFF}source,target\nb,c",
        "source,target\na,b\n# a note, too\nsource,target\nb,c",
    ] {
        assert_eq!(describe_graph(text), PATH, "in\n{text}");
    }
    assert_imports(&[
        ("Source,Target,Type,Id\na,b,Directed,0\nb,c,Directed,1", ARCS),
        ("Source,Target,Type\na,b,Directed\nb,c,Undirected", "a b c: a>b b>c c>b"),
        ("Source,Target,Type\na,b,DIRECTED.\nb,c,Ｄｉｒｅｃｔｅｄ", ARCS),
        ("New York\tSan Jose", "New York San Jose: New York-San Jose"),
        ("u,v\n1,2", "1 2: 1-2"),
        ("a,St Ives\nSt\u{A0}Ives,b", "a St Ives b: a-St Ives St Ives-b"),
        ("\"(0, 0)\",\"(0, 1)\"", "(0, 0) (0, 1): (0, 0)-(0, 1)"),
        ("source,target\n#a,\"x \"\"y\"\"\"", "#a x \"y\": #a-x \"y\""),
    ]);
}

#[test]
fn first_edge_is_not_detected_as_a_header() {
    assert_imports(&[
        ("source target\nsource a", "source target a: source-target source-a"),
        ("node1,node2\nnode3,node4", "node1 node2 node3 node4: node1-node2 node3-node4"),
        ("a,b,NA\nc,d,2", "a b c d: a-b c-d"),
        ("start a\na end", "start a end: start-a a-end"),
    ]);
}

#[test]
fn ambiguous_rows_produce_notes() {
    assert_summary_contains(
        "Person,Friend\na,b",
        "read `Person` and `Friend` as the ends of an edge, below a header",
    );
    assert_summary_contains("Ann,Bob\nBob,ann", "`ann` and `Ann` are different agents");
    assert_summary_contains("1,2\n02,3", "`2` and `02` are different agents");
    assert_summary_contains("1,ab\nａｂ,3", "`ab` and `ａｂ` are different agents");
    assert_summary_contains("a,b\nb,#N/A", "read `#N/A` as an agent's name");
    assert!(import_text("source,target\nAnn,Bob\nCy,Di").notes.is_empty());
}

#[test]
fn malformed_rows_report_their_line() {
    assert_rejects(&[
        ("a b\nb c\nc\nc d", 3, "target is missing"),
        ("# Nodes: 3 Edges: 2\n1 2\n3", 3, "target is missing"),
        ("a -> b\nb ->", 2, "target is missing"),
        ("a -> b\nNew York -> b", 2, "double quotes"),
        ("a b\n\"c d", 2, "never closed"),
        ("(0, 0),(0, 1)", 1, "inside brackets"),
        ("[(0, 1), (1, 2)]", 1, "inside brackets"),
        ("1\t2\n3\t\n4\t5", 2, "target is missing"),
        ("1\t2\t1\n2\t\t5", 2, "target is missing"),
        ("source,target\n\n\"a\nb\",c\n\n,d", 6, "source is missing"),
        ("source,target\na,b\nb,\"c\nc,d", 3, "never closed"),
        ("source,target\nSmith, J,b", 2, "more cells than the header"),
        ("a,b\nb, \"c, d\"", 2, "opening quote"),
        ("Id,Label\n1,Ann\n2,Bob", 1, "table of edges"),
        ("Source,Weight\na,1\nb,2", 1, "table of edges"),
        ("source,target\n", 1, "no graph"),
    ]);
}
