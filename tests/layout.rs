//! Tests of the layout's public interface: settled layouts, dragging, pinning and imported coordinates.
#![cfg(not(target_arch = "wasm32"))]

mod common;

use tenure::graph::{Agent, Graph, Pair, Point};
use tenure::layout::geometry::BoundingBox;
use tenure::layout::{Layout, complete_positions, normalize_positions};
use tenure::rng::{SeededRng, Stream};

use common::build_graph;

const DISC_RADIUS: f32 = 0.2;

fn create_graph(node_count: u32, edges: impl IntoIterator<Item = Pair>) -> Graph {
    Graph::new(node_count, edges.into_iter().collect(), false).unwrap()
}

/// Returns `graph` with one more agent, joined to `neighbour`.
fn add_leaf(graph: &Graph, neighbour: Agent) -> Graph {
    create_graph(graph.node_count() + 1, graph.iterate_edges().chain([[neighbour, graph.node_count()]]))
}

fn shuffle_agents(graph: &Graph, seed: u64) -> Graph {
    let mut numbers: Vec<Agent> = (0..graph.node_count()).collect();
    SeededRng::new(seed, Stream::Graph).shuffle(&mut numbers);
    create_graph(
        graph.node_count(),
        graph.listed_edges().iter().map(|edge| edge.map(|agent| numbers[agent as usize])),
    )
}

/// Returns a graph of up to 40 agents, from edgeless to dense. It is directed if `seed` is odd.
fn create_random_graph(seed: u64) -> Graph {
    let mut rng = SeededRng::new(seed, Stream::Graph);
    let node_count = 1 + rng.sample_below(40);
    let max_edge_count = node_count << rng.sample_below(4);
    let edges = (0..rng.sample_below(max_edge_count))
        .map(|_| [rng.sample_below(node_count), rng.sample_below(node_count)])
        .collect();
    Graph::new(node_count, edges, seed % 2 == 1).unwrap()
}

fn distance(a: Point, b: Point) -> f32 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

fn get_endpoints(edge: Pair, positions: &[Point]) -> [Point; 2] {
    edge.map(|agent| positions[agent as usize])
}

fn list_pairs<T: Copy>(items: &[T]) -> impl Iterator<Item = [T; 2]> {
    items.iter().enumerate().flat_map(|(index, &a)| items[..index].iter().map(move |&b| [a, b]))
}

/// Returns twice the signed area of a triangle.
fn compute_signed_area([a, b]: [Point; 2], c: Point) -> f32 {
    (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
}

fn count_crossings(graph: &Graph, positions: &[Point]) -> usize {
    let lines: Vec<_> = graph.listed_edges().iter().map(|&edge| get_endpoints(edge, positions)).collect();
    let separates =
        |line, [a, b]: [Point; 2]| compute_signed_area(line, a) * compute_signed_area(line, b) < -1e-6;
    list_pairs(&lines).filter(|&[one, other]| separates(one, other) && separates(other, one)).count()
}

fn compute_median_edge_length(graph: &Graph, positions: &[Point]) -> f32 {
    let lines = graph.listed_edges().iter().map(|&edge| get_endpoints(edge, positions));
    let mut lengths: Vec<f32> = lines.map(|[a, b]| distance(a, b)).collect();
    lengths.sort_by(f32::total_cmp);
    lengths[lengths.len() / 2]
}

fn compute_bounds(positions: &[Point]) -> BoundingBox {
    let reduce = |select: fn(f32, f32) -> f32| {
        [0, 1].map(|axis| positions.iter().map(|point| point[axis]).reduce(select).unwrap())
    };
    BoundingBox { low: reduce(f32::min), high: reduce(f32::max) }
}

#[track_caller]
fn assert_no_overlap(positions: &[Point], case: impl std::fmt::Debug) {
    assert!(positions.as_flattened().iter().all(|coordinate| coordinate.is_finite()), "{case:?}: not finite");
    let min_distance = list_pairs(positions).map(|[a, b]| distance(a, b)).fold(f32::INFINITY, f32::min);
    assert!(min_distance > 2.0 * DISC_RADIUS, "{case:?}: two agents are {min_distance} apart");
}

#[track_caller]
fn animate_until_settled(layout: &mut Layout) -> Vec<Point> {
    for _ in 0..300 {
        layout.tick();
    }
    assert!(layout.is_settled(), "still moving after 300 frames");
    layout.positions().to_vec()
}

/// Returns a 9 by 9 grid, whose centre is agent 40, and its layout.
fn create_settled_grid() -> (Graph, Vec<Point>) {
    let graph = build_graph("grid:9x9");
    let positions = Layout::compute_positions(&graph, 1);
    (graph, positions)
}

#[track_caller]
fn assert_no_crossings(graph: &Graph, seed_count: u64, name: &str) {
    for seed in 0..seed_count {
        let graph = shuffle_agents(graph, seed);
        let positions = Layout::compute_positions(&graph, seed);
        assert_eq!(count_crossings(&graph, &positions), 0, "{name}, seed {seed}");
        assert_no_overlap(&positions, (name, seed));
    }
}

#[test]
fn crossing_count_of_a_convex_clique_is_n_choose_4() {
    // Every four vertices of a convex polygon give one crossing.
    let clique = build_graph("complete:7");
    assert_eq!(count_crossings(&clique, &Layout::compute_positions(&clique, 1)), 35);
}

#[test]
fn grids_rings_and_paths_have_no_crossings_however_numbered() {
    let grids = ["grid:32x32", "grid:2x2", "grid:3x3", "grid:2x60", "grid:41x7"];
    for generator in
        grids.into_iter().chain(["ring:200", "ring:3", "ring:777", "path:200", "path:2", "path:777"])
    {
        assert_no_crossings(&build_graph(generator), 10, generator);
    }
}

#[test]
fn graphs_without_a_closed_form_have_no_crossings() {
    // The last is too large for stress, so it is coarsened.
    for generator in ["grid:32x32", "ring:200", "path:200", "grid:6x30", "grid:45x45"] {
        assert_no_crossings(&add_leaf(&build_graph(generator), 2), 3, generator);
    }
    assert_no_crossings(&build_graph("tree:50"), 10, "tree:50");
}

#[test]
fn small_graphs_have_short_edges_and_no_overlapping_discs() {
    let generators = "ring:12 star:12 complete:12 grid:4x5 torus:4x5 hypercube:4 barbell:5 lollipop:5,4 tree:50 \
                 regular:50,3 joined-gnp:50,0.1 flock:50 directed-ring:12";
    for generator in generators.split(' ') {
        let graph = build_graph(generator);
        let positions = Layout::compute_positions(&graph, 1);
        assert_no_overlap(&positions, generator);
        assert!((0.85..3.0).contains(&compute_median_edge_length(&graph, &positions)), "{generator}");
    }
}

#[test]
fn edges_of_small_sparse_graphs_pass_behind_no_disc() {
    for generator in ["torus:4x5", "hypercube:4", "regular:50,3"] {
        let graph = build_graph(generator);
        let positions = Layout::compute_positions(&graph, 1);
        for line @ [a, b] in graph.listed_edges().iter().map(|&edge| get_endpoints(edge, &positions)) {
            let length = distance(a, b);
            for &point in
                positions.iter().filter(|&&point| distance(point, a).max(distance(point, b)) < length)
            {
                assert!(compute_signed_area(line, point).abs() / length > DISC_RADIUS, "{generator}");
            }
        }
    }
}

#[test]
fn crowded_graphs_have_no_overlapping_discs() {
    for generator in
        ["star:2000", "complete:200", "joined-gnp:200,0.5", "barbell:40", "tree:2000", "hypercube:9"]
    {
        assert_no_overlap(&Layout::compute_positions(&build_graph(generator), 1), generator);
    }
    assert_no_overlap(
        &Layout::compute_positions(&add_leaf(&build_graph("star:2000"), 1), 1),
        "nearly a star",
    );
}

#[test]
fn positions_are_independent_of_the_work_budget() {
    for graph in (0..60).map(create_random_graph).chain([Graph::default(), build_graph("tree:1500")]) {
        let expected = Layout::compute_positions(&graph, 7);
        assert_no_overlap(&expected, &graph);
        let mut sliced = Layout::new(&graph, 7);
        while !sliced.is_settled() {
            sliced.advance(997);
        }
        assert_eq!(sliced.positions(), expected);
        assert_eq!(
            animate_until_settled(&mut sliced),
            expected,
            "positions changed after the layout settled"
        );
        assert_eq!(animate_until_settled(&mut Layout::new(&graph, 7)), expected);
    }
}

#[test]
fn positions_depend_on_the_seed() {
    let graph = build_graph("regular:200,3");
    assert_ne!(Layout::compute_positions(&graph, 1), Layout::compute_positions(&graph, 2));
}

#[test]
fn components_are_packed_densely_without_overlap() {
    let mut edges = Vec::new();
    let mut ranges = Vec::new();
    let mut node_count = 0;
    for component in
        ["ring:20", "tree:30", "grid:4x5", "complete:5", "path:2"].repeat(4).into_iter().map(build_graph)
    {
        edges.extend(component.listed_edges().iter().map(|edge| edge.map(|agent| agent + node_count)));
        ranges.push(node_count as usize..(node_count + component.node_count()) as usize);
        node_count += component.node_count();
    }
    let positions = Layout::compute_positions(&create_graph(node_count, edges), 1);
    let boxes: Vec<_> = ranges.into_iter().map(|range| compute_bounds(&positions[range])).collect();
    for [a, b] in list_pairs(&boxes) {
        let are_disjoint = (0..2).any(|axis| a.high[axis] < b.low[axis] || b.high[axis] < a.low[axis]);
        assert!(are_disjoint, "{a:?} overlaps {b:?}");
    }
    let get_padded_size = |bounds: BoundingBox| bounds.size().map(|extent| extent + 1.0);
    let used_area: f32 = boxes.into_iter().map(get_padded_size).map(|[width, height]| width * height).sum();
    let [width, height] = get_padded_size(compute_bounds(&positions));
    assert!(
        used_area > 0.5 * width * height && (1.0..3.0).contains(&(width / height)),
        "{width} by {height}"
    );
}

#[test]
fn drag_moves_only_agents_within_three_hops() {
    let (graph, before) = create_settled_grid();
    let mut layout = Layout::from_positions(&graph, before.clone());
    let target = [before[40][0] + 0.6, before[40][1]];
    layout.drag(&[(40, target)]);
    assert_eq!(animate_until_settled(&mut layout)[40], target);
    layout.release_drag();
    let after = animate_until_settled(&mut layout);
    let displacements = [40, 41, 42, 43, 44].map(|agent| after[agent][0] - before[agent][0]);
    assert!(
        displacements.is_sorted_by(|near, far| near > far)
            && displacements[1] > 0.15
            && displacements[4] == 0.0,
        "{displacements:?}"
    );
    assert_eq!(after[40], target);
}

#[test]
fn dragging_a_hub_translates_its_leaves() {
    let star = build_graph("star:12");
    let before = Layout::compute_positions(&star, 1);
    let moved: Vec<Point> = before.iter().map(|&[x, y]| [x + 5.0, y]).collect();
    let mut layout = Layout::from_positions(&star, before);
    layout.drag(&[(0, moved[0])]);
    assert!(animate_until_settled(&mut layout).into_iter().zip(moved).all(|(a, b)| distance(a, b) < 0.05));
}

#[test]
fn released_agent_moves_off_an_overlapped_agent() {
    let (graph, before) = create_settled_grid();
    let mut layout = Layout::from_positions(&graph, before.clone());
    layout.drag(&[(0, before[80])]);
    layout.release_drag();
    let after = animate_until_settled(&mut layout);
    assert_eq!(after[80], before[80]);
    assert_no_overlap(&[after[0], after[80]], "dropped");
}

#[test]
fn drag_overrides_a_layout_in_progress() {
    let mut layout = Layout::new(&build_graph("tree:50"), 1);
    layout.tick();
    layout.drag(&[(3, [20.0, 20.0])]);
    assert_eq!(animate_until_settled(&mut layout)[3], [20.0, 20.0]);
}

#[test]
fn no_operation_moves_pinned_agents() {
    for graph in (0..40)
        .map(create_random_graph)
        .filter(|graph| graph.node_count() > 3)
        .chain([build_graph("tree:1500")])
    {
        let mut layout = Layout::new(&graph, 1);
        let before = layout.positions().to_vec();
        layout.set_pinned(&[2, 1]);
        let operations: [&dyn Fn(&mut Layout); 5] = [
            &|_| (),
            &|layout| layout.drag(&[(0, before[1])]),
            &Layout::release_drag,
            &|layout| layout.relax_near(&[0, 1, 2]),
            &Layout::relax,
        ];
        for operation in operations {
            operation(&mut layout);
            assert_eq!(animate_until_settled(&mut layout)[1..3], before[1..3], "{graph:?}");
        }
        assert_no_overlap(layout.positions(), &graph);
    }
}

#[test]
fn relax_near_makes_only_small_local_changes() {
    let (graph, before) = create_settled_grid();
    let extended = add_leaf(&graph, 0);
    let edited = create_graph(82, extended.iterate_edges().chain([[0, 80]]));
    let placed = complete_positions(&edited, &before.iter().copied().map(Some).collect::<Vec<_>>());
    assert_eq!(placed[..81], before);
    let mut layout = Layout::from_positions(&edited, placed);
    layout.relax_near(&[0, 80, 81]);
    let after = animate_until_settled(&mut layout);
    assert_no_overlap(&after, "edited");
    assert!(distance(after[81], after[0]) < 1.5);
    assert!(distance(after[0], after[80]) < distance(before[0], before[80]));
    for agent in 0..81 {
        let is_far = (4..=12).contains(&(agent / 9 + agent % 9));
        assert!(distance(before[agent], after[agent]) <= if is_far { 0.0 } else { 0.5 }, "agent {agent}");
    }
}

#[test]
fn relax_removes_crossings_and_keeps_location_and_orientation() {
    let graph = add_leaf(&build_graph("grid:6x6"), 2);
    let expected: Vec<Point> =
        Layout::compute_positions(&graph, 1).into_iter().map(|[x, y]| [y + 30.0, x]).collect();
    let mut perturbed = expected.clone();
    perturbed.swap(14, 21);
    assert!(count_crossings(&graph, &perturbed) > 0);
    let mut layout = Layout::from_positions(&graph, perturbed);
    layout.relax();
    assert!(animate_until_settled(&mut layout).into_iter().zip(expected).all(|(a, b)| distance(a, b) < 0.1));
}

#[test]
fn normalization_preserves_the_shape_at_any_scale() {
    let (graph, world) = create_settled_grid();
    for unit in [1e-30, 0.01, 72.0, 1e30] {
        let mut positions: Vec<Point> =
            world.iter().map(|point| point.map(|coordinate| (coordinate + 9.0) * unit)).collect();
        normalize_positions(&graph, &mut positions);
        assert!(positions.into_iter().zip(&world).all(|(a, &b)| distance(a, b) < 1e-3), "{unit}");
    }
}

#[test]
fn coincident_and_missing_positions_are_separated() {
    let values = [0.0, 1.0, -250.0, f32::MAX, f32::NAN, f32::NEG_INFINITY];
    for seed in 0..100 {
        let graph = create_random_graph(seed);
        let mut rng = SeededRng::new(seed, Stream::Layout);
        let value_count = 1 + rng.sample_below(6);
        let mut positions: Vec<Point> = (0..graph.node_count())
            .map(|_| [(); 2].map(|()| values[rng.sample_below(value_count) as usize]))
            .collect();
        normalize_positions(&graph, &mut positions);
        assert_no_overlap(&positions, seed);
        assert_no_overlap(&complete_positions(&graph, &[]), seed);
    }
}
