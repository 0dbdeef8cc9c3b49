//! Import of DOT.

use crate::{assert_imports, assert_rejects, assert_summary_contains, import_positions};

#[test]
fn grammar_is_parsed() {
    assert_imports(&[
        ("/* a */ STRICT DiGraph \"g\" { // b\n# 1 \"c\"\n a->b->c [w=1][x=2] }", "a b c: a>b b>c"),
        ("graph{rankdir=LR;node[shape=box];edge[a=b];graph[c=d] a:p:n--b:s;c}", "a b c: a-b"),
        ("graph { -1--.5; \"a\" + \"b\" -- ab; \"x\\\ny\" -- <xy> }", "-1 .5 ab xy: -1-.5"),
        ("graph { \"node\" -- \"a -> b; \\\"c\\\"\" }", "node a -> b; \"c\": node-a -> b; \"c\""),
        ("digraph { a, b -> c, é }", "a b c é: a>c a>é b>c b>é"),
        ("digraph {}", ":"),
    ]);
}

#[test]
fn subgraph_endpoint_expands_to_its_members() {
    assert_imports(&[
        ("digraph { a -> { b -> c { d } } }", "a b c d: a>b a>c a>d b>c"),
        ("digraph { subgraph s { a } b; subgraph s { c } -> d }", "a b c d: a>d c>d"),
        ("digraph { subgraph s { a } subgraph t { subgraph s { b } -> c } }", "a b c: b>c"),
        ("digraph { a -> {} -> b }", "a b:"),
    ]);
    assert_summary_contains("graph { {a a a} -- b }", "1 edge (DOT).");
}

#[test]
fn labels_and_positions_are_kept() {
    assert_imports(&[
        (r#"graph { node [label="\N"]; a [label="<\N>\n&eacute; AT&T\l"] }"#, "<a>\né AT&T:"),
        ("graph { a [label=<<b>bold</b><br/>x &lt; y>] }", "bold x < y:"),
        ("graph { a -- b [label=road] }", "a b: a-b"),
        (
            r#"graph { a [label="&alpha;&rarr;&#x3B2; &amp;lt; &unknown; &#xD800;"] }"#,
            "α→β &lt; &unknown; &#xD800;:",
        ),
    ]);
    assert_eq!(import_positions(r#"graph { a [pos="1,2!"]; b [pos="3.5,-4"] }"#), [[1.0, -2.0], [3.5, 4.0]]);
    assert_summary_contains("graph { a } graph { b }", "several graphs");
}

#[test]
fn errors_report_their_line() {
    assert_rejects(&[
        ("graph {\na -> b }", 2, "expected `--`"),
        ("digraph {\na -> ;\n}", 2, "a node or a subgraph"),
        ("\ndigraph {\na -> b\n", 2, "`{` is never closed"),
        ("digraph {\n\"a -> b }", 2, "string is never closed"),
        ("digraph {\n/* a }", 2, "comment is never closed"),
        ("digraph {\n\n2b -> c }", 3, "double quotes"),
        ("digraph { a }\nb -> c }", 2, "nothing after"),
        ("graph my graph {\n}", 1, "expected `{`"),
    ]);
}

#[test]
fn graph_attributes_are_not_detected_as_gml() {
    assert_imports(&[
        (
            "strict graph \"\" {\n\tgraph [bb=\"0,0,54,108\"];\n\ta -- b\t[pos=\"27,71 27,60\"];\n}",
            "a b: a-b",
        ),
        ("/* by a tool */\ngraph {\n  graph [\n    name=x\n  ];\n  0 -- 1;\n}", "0 1: 0-1"),
        ("digraph G { x; graph [rankdir=LR] }", "x:"),
        ("digraph{a}", "a:"),
    ]);
}

#[test]
fn dir_decides_the_arcs_of_an_edge() {
    assert_imports(&[
        ("digraph { a -> b [dir=back]; b -> c }", "a b c: b>a b>c"),
        ("graph { a -- b [dir=forward]; b -- c }", "a b c: a>b b>c c>b"),
        ("digraph { { edge [dir=none]; a -> b } b -> c }", "a b c: a>b b>a b>c"),
        ("digraph { a -> { b -> c } [dir=both] }", "a b c: a>b a>c b>a b>c c>a"),
    ]);
}
