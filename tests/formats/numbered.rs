//! The formats that number their nodes: Matrix Market, DIMACS, Pajek, graph6, METIS, TGF and UCINET DL.

use crate::{assert_imports, assert_rejects, assert_summary_contains, import_positions, import_text};

fn create_matrix_file(rest: &str) -> String {
    format!("%%MatrixMarket matrix {rest}")
}

#[test]
fn a_matrix_is_directed_unless_it_declares_a_symmetry() {
    assert_imports(&[
        (&create_matrix_file("coordinate real general\n% note\n\n3 3 2\n2 1 -.5\n3 3 1D0"), "1 2 3: 2>1"),
        (&create_matrix_file("coordinate complex Hermitian\n2 2 1\n2 1 0 1"), "1 2: 1-2"),
        ("%MatrixMarket matrix coordinate pattern symmetric\n3 3 1\n3 1", "1 2 3: 1-3"),
        (&create_matrix_file("array integer general\n2 2\n0\n5\n0\n0"), "1 2: 2>1"),
        (&create_matrix_file("array real symmetric\n3 3\n0\n1\n0\n0\n1\n0"), "1 2 3: 1-2 2-3"),
        (&create_matrix_file("array real skew-symmetric\n3 3\n0\n1\n1"), "1 2 3: 1-3 2-3"),
    ]);
    assert_summary_contains(&create_matrix_file("coordinate real general\n2 2 1\n1 2 0"), "1 stored zero");
    assert_rejects(&[
        (&create_matrix_file("coordinate pattern general\n2 3 0"), 2, "not square"),
        (&create_matrix_file("coordinate pattern general\n2 2 2\n1 2"), 2, "declares 2 entries but has 1"),
        (&create_matrix_file("coordinate pattern general\n2 2 1\n0 1"), 3, "numbered from 1"),
        (&create_matrix_file("coordinate real general\n2 2 1\n2 1"), 3, "value is missing"),
        (&create_matrix_file("coordinate real\n2 2 0"), 1, "`general`"),
    ]);
}

#[test]
fn dimacs_has_edges_or_arcs() {
    assert_imports(&[
        ("c note\np edge 3 1\nn 1 5\ne 2 1", "1 2 3: 1-2"),
        ("p col 2 2\ne 1 2", "1 2: 1-2"),
        ("p max 2 1\nn 1 s\nn 2 t\na 2 1 9", "1 2: 2>1"),
        ("p tw 2 1\n1 2", "1 2: 1-2"),
    ]);
    assert_rejects(&[
        ("p edge 3 3\ne 1 2", 1, "declares 3 edges but has 1"),
        ("p edge 3 1\ne 1 4", 2, "`4` is not a node's number"),
        ("p edge 3 1\nq 1 2", 2, "expected an edge"),
        ("c note\ne 1 2\ne 2 3", 2, "problem line"),
        ("p cnf 2 1\n1 -2 0", 1, "formula"),
    ]);
}

#[test]
fn pajek_has_pairs_lists_and_matrices() {
    let labelled =
        "*Network n\n% note\n*Vertices 2\n2 \"b \"B\"c\" 0.5 1 0 ic Red\n1 a 0 0.25\n*Arcs\n*Edges\n1 2 1.0";
    assert_imports(&[
        (labelled, "a b \"B\"c: a-b \"B\"c"),
        ("*vertices 3\n*arcs :1 \"likes\"\n1 2\n*edges\n2 3", "1 2 3: 1>2 2>3 3>2"),
        ("*Vertices 3\n*Arcslist\n1 2 3\n2", "1 2 3: 1>2 1>3"),
        ("*Vertices 2\n*Matrix\n0 0\n1 0", "1 2: 2>1"),
        ("*Vertices 3 1\n*Matrix\n0 1", "1 2 3: 1-3"),
        ("*Vertices 2\n*Edges\n1 2\n*Partition p\n*Vertices 2\n1\n1", "1 2: 1-2"),
    ]);
    assert_eq!(import_positions(labelled), [[0.0, 0.25], [0.5, 1.0]]);
    assert_rejects(&[
        ("*Vertices 2\n*Edges\n1 3", 3, "`3` is not a node's number"),
        ("*Vertices 2\n*Edges\n1", 3, "number is missing"),
        ("*Vertices 2\n1 \"a", 2, "never closed"),
        ("*Vertices 2\n1 \"a\"\n1 2", 3, "two nodes"),
        ("*Vertices 2\n*Matrix\n0 1 0", 2, "declares 4 matrix entries but has 3"),
        ("*Edges\n1 2", 1, "`*Vertices`"),
    ]);
}

#[test]
fn graph6_sparse6_and_digraph6_are_decoded() {
    assert_imports(&[
        ("DQc", "0 1 2 3 4: 0-2 0-4 1-3 3-4"),
        (":Fa@x^", "0 1 2 3 4 5 6: 0-1 0-2 1-2 5-6"),
        (">>digraph6<<&DI?AO?", "0 1 2 3 4: 0>2 0>4 3>1 3>4"),
        ("C|", "0 1 2 3: 0-1 0-2 0-3 1-2 2-3"),
    ]);
    let graph = import_text(&format!("~??~_{}", "?".repeat(325))).population.graph;
    assert_eq!((graph.node_count(), graph.listed_edges()), (63, &[[0, 1]][..]));
    assert_summary_contains("Bw\nBW", "several graphs");
    assert_rejects(&[
        ("\nDQ", 2, "declares 2 characters of edges but has 1"),
        (">>graph6<<D 1", 1, "from `?` to `~`"),
    ]);
}

#[test]
fn metis_tgf_and_dl_are_read() {
    assert_imports(&[
        ("% note\n4 2\n2\n1 4\n\n2", "1 2 3 4: 1-2 2-4"),
        ("3 2 011\n5 2 7\n5 1 7 3 8\n5 2 8", "1 2 3: 1-2 2-3"),
        ("1 New York\n2 Boston\n3\n#\n1 2 by rail", "New York Boston 3: New York-Boston"),
        (
            "DL N=3\nFORMAT = FULLMATRIX DIAGONAL PRESENT\nLABELS:\na,\"b c\",d\nDATA:\n0 1 0\n1 0 0\n0 0 0",
            "a b c d: a-b c",
        ),
        ("dl n=3 format=nodelist1\nlabels embedded:\ndata:\na b c\nB a", "a b c: a>b a>c b>a"),
        ("dl n=3 format=lowerhalf diagonal absent data: 1 0 1", "1 2 3: 1-2 2-3"),
        ("dl nr=1 nc=2 labels embedded data: x y a 1 0", "a x y: a-x"),
    ]);
    assert_rejects(&[
        ("1 a\n2 b\n#\n1 2\n2 3", 5, "does not declare"),
        ("dl n=2 format=edgelist1\ndata:\n1 3", 3, "`3` is not a node's number"),
        ("dl n=2\ndata:\n0 1\n1", 4, "the rest of the matrix is missing"),
        ("dl n=2000000\ndata:", 2, "limit is 1,000,000"),
    ]);
}
