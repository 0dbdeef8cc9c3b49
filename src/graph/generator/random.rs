//! Samplers for random trees, regular graphs and G(n, p).

use std::collections::HashSet;

use crate::graph::clique::iterate_pairs;
use crate::graph::{Agent, Components, Pair, sort_ends};
use crate::rng::SeededRng;

/// The random edges that are tried for a switch before the pairing is started again.
const MAX_SWITCH_ATTEMPTS: u32 = 200;

/// Samples a uniform labelled tree by decoding a random Prüfer sequence. Takes O(n).
pub(super) fn sample_tree(node_count: u32, rng: &mut SeededRng) -> Vec<Pair> {
    let sequence: Vec<Agent> = (2..node_count).map(|_| rng.sample_below(node_count)).collect();
    let mut child_counts = vec![0u32; node_count as usize];
    for &agent in &sequence {
        child_counts[agent as usize] += 1;
    }
    let find_leaf = |child_counts: &[u32], first: Agent| {
        (first..node_count).find(|&agent| child_counts[agent as usize] == 0).unwrap_or(node_count)
    };
    let mut scan_position = find_leaf(&child_counts, 0);
    let mut leaf = scan_position;
    let mut edges = Vec::with_capacity(node_count as usize);
    for parent in sequence {
        edges.push([leaf, parent]);
        child_counts[parent as usize] -= 1;
        if child_counts[parent as usize] == 0 && parent < scan_position {
            leaf = parent;
        } else {
            scan_position = find_leaf(&child_counts, scan_position + 1);
            leaf = scan_position;
        }
    }
    edges.push([leaf, node_count - 1]);
    edges
}

/// Samples a connected graph in which every agent has `degree` neighbours. Such a graph must exist.
pub(super) fn sample_regular(node_count: u32, degree: u32, rng: &mut SeededRng) -> Vec<Pair> {
    if degree == 2 {
        let mut cycle: Vec<Agent> = (0..node_count).collect();
        rng.shuffle(&mut cycle);
        return (0..cycle.len()).map(|index| [cycle[index], cycle[(index + 1) % cycle.len()]]).collect();
    }
    // Pairing rarely succeeds on a dense graph, so its complement is sampled instead.
    let is_dense = 2 * degree >= node_count;
    let sampled_degree = if is_dense { node_count - 1 - degree } else { degree };
    loop {
        let Some(mut edges) = sample_pairing(node_count, sampled_degree, rng) else { continue };
        if is_dense {
            let complement: HashSet<Pair> = edges.into_iter().collect();
            edges = iterate_pairs(0..node_count).filter(|edge| !complement.contains(edge)).collect();
        }
        if Components::from_edges(node_count, &edges).count() == 1 {
            return edges;
        }
    }
}

/// Samples the configuration model, and repairs each self-loop or repeated edge by a switch with another edge.
///
/// Returns `None` if a repair fails.
fn sample_pairing(node_count: u32, degree: u32, rng: &mut SeededRng) -> Option<Vec<Pair>> {
    let mut half_edges: Vec<Agent> = (0..node_count * degree).map(|index| index / degree).collect();
    rng.shuffle(&mut half_edges);
    let mut edge_set = HashSet::with_capacity(half_edges.len() / 2);
    let pairs = half_edges.as_chunks::<2>().0.iter().map(|&pair| sort_ends(pair));
    let (mut edges, invalid_pairs): (Vec<Pair>, Vec<Pair>) =
        pairs.partition(|&[a, b]| a != b && edge_set.insert([a, b]));
    for [a, b] in invalid_pairs {
        if edges.is_empty() {
            return None;
        }
        let (index, replacements) = (0..MAX_SWITCH_ATTEMPTS).find_map(|_| {
            let half_edge = rng.sample_below(2 * edges.len() as u32) as usize;
            let c = edges[half_edge / 2][half_edge % 2];
            let d = edges[half_edge / 2][1 - half_edge % 2];
            let replacements = [sort_ends([a, c]), sort_ends([b, d])];
            let are_new = replacements[0] != replacements[1]
                && !replacements.iter().any(|edge| edge_set.contains(edge));
            (a != c && b != d && are_new).then_some((half_edge / 2, replacements))
        })?;
        edge_set.remove(&edges.swap_remove(index));
        edge_set.extend(replacements);
        edges.extend(replacements);
    }
    Some(edges)
}

/// Samples G(n, p) by geometric skips over the pairs. Takes O(n + m). The result may be disconnected.
pub(super) fn sample_gnp(node_count: u32, probability: f64, rng: &mut SeededRng) -> Vec<Pair> {
    let mut edges = Vec::new();
    let log_no_edge = libm::log1p(-probability);
    let mut low_end = 0u128;
    let mut high_end = 1;
    while probability > 0.0 && high_end < node_count {
        low_end = low_end.saturating_add(rng.sample_geometric(log_no_edge));
        while low_end >= u128::from(high_end) && high_end < node_count {
            low_end -= u128::from(high_end);
            high_end += 1;
        }
        if high_end < node_count {
            edges.push([low_end as Agent, high_end]);
            low_end += 1;
        }
    }
    edges
}

/// Samples G(n, p) as [`sample_gnp`] does, and adds the fewest random edges that connect it.
pub(super) fn sample_joined_gnp(node_count: u32, probability: f64, rng: &mut SeededRng) -> Vec<Pair> {
    let mut edges = sample_gnp(node_count, probability, rng);
    let mut components = Components::from_edges(node_count, &edges);
    while components.count() > 1 {
        let edge = [rng.sample_below(node_count), rng.sample_below(node_count)];
        if components.add_edge(edge) {
            edges.push(edge);
        }
    }
    edges
}
