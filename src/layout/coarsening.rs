//! One level of the multilevel method: merges nodes into clusters, and interpolates positions back.

use super::component::Component;
use super::geometry::{add, mean, multiply};
use super::job::JobContext;
use crate::graph::{Adjacency, Point};
use crate::rng::SeededRng;

/// The target number of nodes in a cluster. Clusters of similar size need similar area.
const CLUSTER_SIZE: usize = 4;
/// Nodes are shuffled within blocks of this size, for cache locality.
const SHUFFLE_BLOCK_SIZE: usize = 1 << 14;
/// Marks a node without a cluster, and the end of a linked list.
const NONE: u32 = u32::MAX;

/// The quotient graph of a component whose nodes are merged into clusters of two or more.
pub(super) struct CoarseGraph {
    /// The cluster of each node of the fine graph.
    clusters: Vec<u32>,
    /// The neighbours of each cluster.
    adjacency: Adjacency,
}

impl CoarseGraph {
    /// Coarsens `fine` in O(n + m log m).
    pub async fn new(fine: Component<'_>, rng: &mut SeededRng, context: &JobContext) -> Self {
        let (clusters, cluster_count) = assign_clusters(fine, rng, context).await;

        // The members of each cluster, as a linked list.
        let mut first_members = vec![NONE; cluster_count];
        let mut next_members = Vec::with_capacity(clusters.len());
        for (node, &cluster) in (0..).zip(&clusters) {
            next_members.push(std::mem::replace(&mut first_members[cluster as usize], node));
            context.spend(4).await;
        }

        let mut adjacency = Adjacency::with_capacity(cluster_count, 0);
        let mut neighbours = Vec::new();
        for (cluster, mut member) in (0..).zip(first_members) {
            while member != NONE {
                let adjacent_clusters = fine.neighbours(member as usize).map(|node| clusters[node]);
                neighbours.extend(adjacent_clusters.filter(|&other| other != cluster));
                member = next_members[member as usize];
            }
            context.spend(40 + 15 * neighbours.len()).await;
            adjacency.push_node(&mut neighbours);
        }
        Self { clusters, adjacency }
    }

    /// Returns the graph whose nodes are the clusters.
    pub fn as_component(&self) -> Component<'_> {
        Component::new(&self.adjacency, 0..self.adjacency.node_count())
    }

    /// Returns positions for `fine`, each midway between the node's cluster and the mean of its neighbours' clusters.
    ///
    /// The result is enlarged to have as many nodes per unit area as `cluster_positions`.
    pub async fn interpolate_positions(
        self,
        fine: Component<'_>,
        cluster_positions: Vec<Point>,
        context: &JobContext,
    ) -> Vec<Point> {
        let enlargement = (fine.node_count() as f32 / cluster_positions.len() as f32).sqrt();
        let get_cluster_position = |node: usize| cluster_positions[self.clusters[node] as usize];
        let mut positions = Vec::with_capacity(fine.node_count());
        for node in 0..fine.node_count() {
            let neighbour_mean = mean(fine.neighbours(node).map(get_cluster_position));
            positions.push(multiply(add(get_cluster_position(node), neighbour_mean), enlargement / 2.0));
            context.spend(6 + 3 * fine.degree(node)).await;
        }
        positions
    }
}

/// Returns the cluster of each node, and the number of clusters.
async fn assign_clusters(
    component: Component<'_>,
    rng: &mut SeededRng,
    context: &JobContext,
) -> (Vec<u32>, usize) {
    let node_count = component.node_count();
    let mut clusters = vec![NONE; node_count];
    let mut cluster_count = 0;
    let mut unassigned = Vec::new();
    // Clusters formed in index order would all be elongated in one direction, and distort the layout.
    let shuffled_nodes = (0..node_count).step_by(SHUFFLE_BLOCK_SIZE).flat_map(|block_start| {
        let mut block: Vec<usize> = (block_start..node_count).take(SHUFFLE_BLOCK_SIZE).collect();
        rng.shuffle(&mut block);
        block
    });
    for node in shuffled_nodes {
        let neighbourhood = std::iter::once(node).chain(component.neighbours(node));
        unassigned.clear();
        unassigned.extend(neighbourhood.filter(|&other| clusters[other] == NONE));
        // The leaves of a hub are not adjacent to each other, but they must merge or the graph would not shrink.
        for members in unassigned.chunks(CLUSTER_SIZE) {
            if members.len() < CLUSTER_SIZE && members[0] != node {
                continue;
            }
            if members.len() == 1
                && let Some(neighbour) = component.neighbours(node).next()
            {
                clusters[node] = clusters[neighbour];
            } else {
                for &member in members {
                    clusters[member] = cluster_count;
                }
                cluster_count += 1;
            }
        }
        context.spend(10 + 3 * component.degree(node)).await;
    }
    (clusters, cluster_count as usize)
}
