//! A spatial hash over a square grid, for finding the points near a point.

use super::geometry::{SAMPLE_SIZE, compute_quantile, distance};
use super::job::JobContext;
use crate::graph::Point;

/// Terminates a bucket's linked list.
const END_OF_LIST: u32 = u32::MAX;
/// A query returns at most this many points of a bucket, so that coincident points do not cost quadratic time.
const MAX_POINTS_PER_BUCKET: usize = 24;
const MIN_BUCKET_COUNT: usize = 64;
/// The points inserted between two checks of the job's budget.
const INSERTION_CHUNK_SIZE: usize = 1024;
/// The multiplier of Fibonacci hashing: a prime near 2³² divided by the golden ratio.
const HASH_MULTIPLIER: u32 = 0x9e37_79b1;

/// A set of points, identified by their indices in order of insertion. The caller stores the coordinates.
pub(super) struct SpatialHash {
    cell_size: f32,
    /// The last point inserted into each bucket. The length is a power of two.
    bucket_heads: Vec<u32>,
    /// For each point, the next point in its bucket.
    next_in_bucket: Vec<u32>,
}

impl SpatialHash {
    /// Returns an empty hash for about `capacity` points and queries within `query_radius`.
    pub fn new(capacity: usize, query_radius: f32) -> Self {
        Self {
            cell_size: 2.0 * query_radius,
            bucket_heads: vec![END_OF_LIST; capacity.next_power_of_two().max(MIN_BUCKET_COUNT)],
            next_in_bucket: Vec::with_capacity(capacity),
        }
    }

    /// Returns a hash of `points` for queries within `query_radius`.
    pub async fn from_points(points: &[Point], query_radius: f32, context: &JobContext) -> Self {
        let mut hash = Self::new(points.len(), query_radius);
        for chunk in points.chunks(INSERTION_CHUNK_SIZE) {
            for &point in chunk {
                hash.insert(point);
            }
            context.spend(5 * chunk.len()).await;
        }
        hash
    }

    /// Adds `point` under the next index.
    pub fn insert(&mut self, point: Point) {
        let bucket = self.get_bucket(self.get_cell(point, 0.0));
        self.next_in_bucket.push(self.bucket_heads[bucket]);
        self.bucket_heads[bucket] = self.next_in_bucket.len() as u32 - 1;
    }

    /// Returns the indices of the points in the four cells nearest to `point`, and of any hash collisions.
    ///
    /// They include all points within the query radius, up to [`MAX_POINTS_PER_BUCKET`] for each cell.
    pub fn find_candidates(&self, point: Point) -> impl Iterator<Item = usize> {
        let [x, y] = self.get_cell(point, 0.5);
        let to_index = |link: u32| (link != END_OF_LIST).then_some(link as usize);
        [[0, 0], [1, 0], [0, 1], [1, 1]].into_iter().flat_map(move |[dx, dy]| {
            let head = self.bucket_heads[self.get_bucket([x.wrapping_add(dx), y.wrapping_add(dy)])];
            std::iter::successors(to_index(head), move |&index| to_index(self.next_in_bucket[index]))
                .take(MAX_POINTS_PER_BUCKET)
        })
    }

    /// Returns the cell that contains `point` moved up and left by `offset` cells.
    fn get_cell(&self, point: Point, offset: f32) -> [u32; 2] {
        point.map(|coordinate| (coordinate / self.cell_size - offset).floor() as i32 as u32)
    }

    /// Hashes only `y`, so that adjacent cells of a row have adjacent buckets, for cache locality.
    fn get_bucket(&self, [x, y]: [u32; 2]) -> usize {
        x.wrapping_add(y.wrapping_mul(HASH_MULTIPLIER) >> 8) as usize & (self.bucket_heads.len() - 1)
    }
}

/// Returns the `quantile` of the nearest-neighbour distances of a sample of `points`, capped at 1.
pub(super) async fn measure_spacing(points: &[Point], quantile: f32, context: &JobContext) -> f32 {
    let hash = SpatialHash::from_points(points, 1.0, context).await;
    let nearest_distances = (0..points.len()).step_by(1 + points.len() / SAMPLE_SIZE).map(|node| {
        let others = hash.find_candidates(points[node]).filter(|&other| other != node);
        others.map(|other| distance(points[node], points[other])).fold(1.0, f32::min)
    });
    context.spend(60 * points.len().min(SAMPLE_SIZE)).await;
    compute_quantile(nearest_distances.collect(), quantile).unwrap_or(1.0)
}
