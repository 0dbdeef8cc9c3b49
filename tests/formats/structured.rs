//! GraphML, GML and node-link JSON.

use crate::{assert_imports, assert_rejects, assert_summary_contains, import_positions, import_text};

/// Returns a GraphML document in which `body` begins on line 2.
fn create_graphml(keys: &str, default: &str, body: &str) -> String {
    format!("<?xml version='1.0'?><graphml>{keys}<graph edgedefault='{default}'>\n{body}</graph></graphml>")
}

#[test]
fn graphml_edges_may_come_first_and_declare_their_direction() {
    let nodes = "<node id='a'/><node id='b'/><node id='c'/>";
    let mixed = format!("<edge source='b' target='a' directed='true'/>{nodes}<edge source='b' target='c'/>");
    let grouped =
        "<node id='g'><graph><node id='a'/><node id='b'/><edge source='b' target='a'/></graph></node>";
    assert_imports(&[
        (&create_graphml("", "undirected", &mixed), "b a c: b>a b>c c>b"),
        (&create_graphml("", "directed", grouped), "a b: b>a"),
        ("<g:graphml xmlns:g='u'><g:graph><g:node id='a&amp;b'/></g:graph></g:graphml>", "a&b:"),
    ]);
}

#[test]
fn graphml_keeps_labels_and_positions() {
    let keys = "<key id='n' for='node' attr.name='name'/><key id='label' for='edge'/>\
        <key id='d1' for='node' attr.name='x'/><key id='d2' attr.name='y'><default>5</default></key>";
    let body = "<node id='0'><data key='n'>A &amp; <![CDATA[<B>]]></data><data key='d1'>1</data></node>\
        <node id='1'><data key='d1'>2</data><data key='d2'>3</data></node>";
    let plain = create_graphml(keys, "undirected", body);
    let create_yed_node = |id, x| {
        format!(
            "<node id='{id}'><data key='d6'><y:ShapeNode><y:Geometry x='{x}' y='0' width='4' height='2'/>\
            <y:NodeLabel x='9'>N{id}<y:LabelModel> </y:LabelModel>\n</y:NodeLabel></y:ShapeNode></data></node>"
        )
    };
    let yed = create_graphml("", "directed", &(create_yed_node(1, 0) + &create_yed_node(2, 10)));
    assert_imports(&[(&plain, "A & <B> 1:"), (&yed, "N1 N2:")]);
    assert_eq!(import_positions(&plain), [[1.0, -5.0], [2.0, -3.0]]);
    assert_eq!(import_positions(&yed), [[2.0, 1.0], [12.0, 1.0]]);
}

#[test]
fn graphml_errors_report_their_line() {
    let create_file = |body| create_graphml("", "directed", body);
    assert_rejects(&[
        (
            &create_file("<node id='a'/>\n<edge source='a' target='b'/>"),
            3,
            "`b`, which the file does not declare",
        ),
        (&create_file("<node id='a'/>\n<node id='a'/>"), 3, "two nodes"),
        (&create_file("<edge source='a'/>"), 2, "target is missing"),
        (&create_file("<node id='a'>\n"), 3, "</node>"),
        (&create_file("<hyperedge/>"), 2, "hyperedge"),
        // HTML's entities are undefined in XML, unless a DTD gives them a meaning of its own.
        (&create_file("<node id='&copy;'/>"), 2, "copy"),
        (&create_file("<node id='a'><data key='label'>&copy;</data></node>"), 2, "copy"),
        ("<graphml>\n<graph>\n<node id='a'/>", 2, "never closed"),
        ("<?xml version='1.0'?>\n<svg/>", 2, "export the graph as GraphML"),
    ]);
}

#[test]
fn gml_from_gephi_yed_and_networkx_is_read() {
    let gephi = "graph\n[\n Creator Gephi\n node\n [\n id a\n ]\n node [ id b ] edge [ id 0 source b target a directed 1 ] ]";
    let yed = "Creator \"yFiles\" Version 2.2 graph [ directed 1 node [ id 9 isGroup 1 ] \
        node [ id 1 graphics [ x 1.0 y 2.0 ] LabelGraphics [ text \"one\" x 7 ] ] node [ id 2 graphics [ x 3 y 4 ] ] ]";
    assert_imports(&[
        (gephi, "a b: b>a"),
        (yed, "one 2:"),
        (
            "# note\ngraph[edge[source 5 target 7]node[id 7 label \"&#233;&uuml; ] #\"]node[id 5]directed 1]",
            "5 éü ] #: 5>éü ] #",
        ),
    ]);
    assert_eq!(import_positions(yed), [[1.0, 2.0], [3.0, 4.0]]);
    assert_eq!(
        import_positions("graph [ node [ id 0 pos 1 pos 2 ] node [ id 1 pos 3 pos 4 ] ]"),
        [[1.0, -2.0], [3.0, -4.0]]
    );
    assert_rejects(&[
        ("graph [\nnode [ id 0 ]\nedge [ source 0\ntarget 1 ] ]", 4, "does not declare"),
        ("graph [\nnode [ label \"a\" ] ]", 2, "`id` is missing"),
        ("graph [\nnode [ id 0\nnode [ id 1 ] ]", 2, "never closed"),
        ("graph [\nnode [ id 0 ]", 1, "never closed"),
        ("graph [\nnode [ id ] ]", 2, "a value"),
        ("graph [\nnode [ label \"a ] ]", 2, "never closed"),
    ]);
}

#[test]
fn missing_position_is_the_centroid_of_the_neighbours() {
    let coordinates =
        ["Longitude 0 Latitude 0", "Longitude 4 Latitude 2", "Longitude 9 Latitude 9", "Internal 0"];
    let create_file = |coordinates: &[&str]| {
        let nodes =
            coordinates.iter().enumerate().map(|(id, coordinate)| format!("node [ id {id} {coordinate} ] "));
        format!(
            "graph [ {} edge [ source 3 target 0 ] edge [ source 3 target 1 ] ]",
            nodes.collect::<String>()
        )
    };
    assert_eq!(
        import_positions(&create_file(&coordinates)),
        [[0.0, 0.0], [4.0, -2.0], [9.0, -9.0], [2.0, -1.0]]
    );
    assert_eq!(
        import_text(&create_file(&[coordinates[0], coordinates[1], "", ""])).population.positions,
        None
    );
}

#[test]
fn json_endpoints_are_ids_names_or_indices() {
    let path = "a b: a-b";
    assert_imports(&[
        (
            r#"{"links": [{"target": "a", "source": "b"}], "nodes": [{"id": "a"}, {"id": "b"}], "directed": true}"#,
            "a b: b>a",
        ),
        (
            r#"{"nodes": [{"id": 2}, {"id": 0}, {"id": 1}], "edges": [{"source": 0, "target": 1.0}]}"#,
            "2 0 1: 0-1",
        ),
        (r#"{"nodes": [{"id": 10}, {"id": 20}], "links": [{"source": 0, "target": 1}]}"#, "10 20: 10-20"),
        (r#"{"nodes": [{"name": "a"}, {"name": "a"}], "links": [{"source": 0, "target": 1}]}"#, "a a: a-a"),
        (r#"{"nodes": [{"name": "a"}, {"name": "b"}], "links": [{"source": "a", "target": "b"}]}"#, path),
        (
            r#"{"nodes": [{"id": [0, 1]}, {"id": [1,1]}], "links": [{"source": [0,1], "target": [1, 1]}]}"#,
            "[0,1] [1,1]: [0,1]-[1,1]",
        ),
        (
            r#"{"nodes": ["a", "b"], "links": [{"source": {"id": "a", "index": 0}, "target": {"id": "b"}, "w": NaN}]}"#,
            path,
        ),
        (
            r#"{"elements": {"nodes": [{"data": {"id": "a"}}, {"data": {"id": "b"}}], "edges": [{"data": {"source": "a", "target": "b"}}]}}"#,
            path,
        ),
        (
            r#"{"graph": {"nodes": {"1": {"label": "a"}, "2": {"label": "b"}}, "edges": [{"from": "1", "to": "2"}]}}"#,
            path,
        ),
        (r#"[["a", "b"]]"#, path),
    ]);
    assert_summary_contains(r#"{"nodes": ["a", "b"], "links": [[0, 1]]}"#, "indices into the list of nodes");
}

#[test]
fn json_keeps_node_attributes() {
    assert_eq!(
        import_positions(r#"{"nodes": [{"x": 1, "y": 2}, {"pos": [3, 4]}], "links": []}"#),
        [[1.0, 2.0], [3.0, -4.0]]
    );
    let text = r#"{"nodes": 2, "edges": [[0, 1]], "ids": [7, "5"], "labels": ["a", "b"], "positions": [[1, 2], [3, 4]]}"#;
    assert_imports(&[(text, "a b: a-b")]);
    assert_eq!(
        (import_text(text).population.ids, import_positions(text)),
        (Some(vec![7, 5]), vec![[1.0, 2.0], [3.0, 4.0]])
    );
}

#[test]
fn json_errors_report_their_line() {
    assert_rejects(&[
        ("{\"nodes\": [1, 2],\n\"links\": [[1, 2],\n[0, 1]]}", 3, "`0`, which the file does not declare"),
        ("{\"nodes\": [{}, {}],\n\"links\": [[0, 2]]}", 2, "numbered from 0"),
        ("{\"nodes\": [\"a\",\n\"a\"], \"links\": []}", 2, "two nodes"),
        ("{\"links\": [\n{\"source\": \"a\", \"target\": null}]}", 2, "target is missing"),
        ("{\"nodes\": [1], \"arcs\": [[]]}", 1, "`edges` or `links` is missing"),
        ("{\"edges\": [[1, 2]],\n\"links\": [[2, 3]]}", 2, "keep one"),
        ("{\"nodes\": [\n1 2]}", 2, "expected `,`"),
        ("{\"edges\": [[1, 2]]}\n{}", 2, "trailing characters"),
        ("// note\n[[1, 2]]", 1, "does not allow a comment"),
        ("{\"nodes\": [\n1,", 2, "the file ends"),
    ]);
}

#[test]
fn json_of_other_libraries_is_read() {
    assert_imports(&[
        ("[[0, 1, 0], [1, 0, 1], [0, 1, 0]]", "0 1 2: 0-1 1-2"),
        (r#"{"a": ["b", "c"], "b": []}"#, "a b c: a-b a-c"),
        (
            r#"{"nodes": [{"id": 5}, {"id": 6}], "adjacency": [[{"id": 6}], []], "directed": true}"#,
            "5 6: 5>6",
        ),
        (
            r#"[{"data": {"source": "b", "target": "a"}}, {"data": {"id": "a"}}, {"data": {"id": "b"}}]"#,
            "a b: a-b",
        ),
    ]);
    assert_rejects(&[(r#"{"x": [1, 2], "y": [3]}"#, 1, "`edges` or `links` is missing")]);
}

#[test]
fn gexf_has_directions_groups_and_positions() {
    let text = "<gexf><graph defaultedgetype='directed'><nodes><node id='g'><nodes><node id='1' label='a'>\
        <viz:position x='1' y='2'/></node></nodes></node><node id='b'><viz:position x='0' y='0'/></node>\
        <node id='c'><viz:position x='3' y='0'/></node></nodes><edges><edge source='1' target='b' weight='2'/>\n\
        <edge source='b' target='c' type='mutual'/></edges></graph></gexf>";
    assert_imports(&[(text, "a b c: a>b b>c c>b")]);
    assert_eq!(import_positions(text)[0], [1.0, -2.0]);
    assert_eq!(import_text(text).weights, Some(vec![2.0, 1.0, 1.0]));
    assert_rejects(&[(&text.replace("target='c'", "target='d'"), 2, "does not declare")]);
}
