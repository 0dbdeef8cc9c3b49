//! Initial positions by pivot multidimensional scaling (Brandes and Pich, 2006).
//!
//! The method is global, so it avoids the folds that local optimisation produces from a random start.

use super::job::JobContext;
use crate::graph::Point;
use crate::rng::SeededRng;

/// Only the distances to this many nodes are used. More do not visibly change the result.
const MAX_PIVOTS: usize = 40;
/// The number of principal axes computed. A symmetric graph has more than two with equal eigenvalues.
const AXIS_COUNT: usize = 4;
const POWER_ITERATIONS: usize = 60;
/// Prevents division by zero when the data has fewer dimensions than there are axes.
const EPSILON: f64 = 1e-30;

/// The principal components of the nodes' squared distances to the pivots.
pub(super) struct PivotMds {
    /// The double-centred matrix of squared distances, with a row for each node and a column for each pivot.
    rows: Vec<Vec<f64>>,
    /// Eigenvectors of the covariance matrix of `rows`, by decreasing eigenvalue.
    axes: Vec<Vec<f64>>,
}

impl PivotMds {
    /// Computes the principal axes from `distances`, the matrix of distances between all nodes.
    pub async fn new(distances: &[Vec<f32>], rng: &mut SeededRng, context: &JobContext) -> Self {
        let node_count = distances.len();
        let pivot_count = node_count.min(MAX_PIVOTS);
        let matrix_cost = pivot_count * (pivot_count + 8);
        let square_pivot_distances = |row: &Vec<f32>| {
            let pivot_distances =
                (0..pivot_count).map(|pivot| f64::from(row[pivot * node_count / pivot_count]));
            pivot_distances.map(|distance| distance * distance).collect()
        };
        let mut rows: Vec<Vec<f64>> = distances.iter().map(square_pivot_distances).collect();

        let mut column_means = vec![0.0; pivot_count];
        for row in &rows {
            accumulate(&mut column_means, row, 1.0 / node_count as f64);
        }
        let mut covariance = vec![vec![0.0; pivot_count]; pivot_count];
        for row in &mut rows {
            accumulate(row, &column_means, -1.0);
            let row_mean = row.iter().sum::<f64>() / pivot_count as f64;
            for entry in row.iter_mut() {
                *entry -= row_mean;
            }
            for (covariance_row, &factor) in covariance.iter_mut().zip(&*row) {
                accumulate(covariance_row, row, factor);
            }
            context.spend(matrix_cost / 4).await;
        }

        let mut axes = Vec::new();
        for _ in 0..AXIS_COUNT {
            axes.push(find_next_eigenvector(&covariance, &axes, rng));
            context.spend(POWER_ITERATIONS * matrix_cost / 2).await;
        }
        Self { rows, axes }
    }

    /// Returns the nodes' coordinates on the first two principal axes, at an arbitrary scale.
    pub fn project_on_principal_axes(&self) -> Vec<Point> {
        self.project([&self.axes[0], &self.axes[1]])
    }

    /// Returns the nodes' coordinates on two random linear combinations of the principal axes.
    pub fn project_on_random_axes(&self, rng: &mut SeededRng) -> Vec<Point> {
        let x_axis = self.sample_axis(rng);
        let y_axis = self.sample_axis(rng);
        self.project([&x_axis, &y_axis])
    }

    fn sample_axis(&self, rng: &mut SeededRng) -> Vec<f64> {
        let mut combination = vec![0.0; self.axes[0].len()];
        for axis in &self.axes {
            accumulate(&mut combination, axis, rng.sample_unit_interval() - 0.5);
        }
        combination
    }

    fn project(&self, axes: [&[f64]; 2]) -> Vec<Point> {
        // A projection is quadratic in the graph's extent along the axis. Dividing by the extent makes it linear.
        let extents = axes.map(|axis| {
            let sum_of_squares: f64 = self.rows.iter().map(|row| dot(axis, row) * dot(axis, row)).sum();
            (EPSILON + sum_of_squares / self.rows.len() as f64).sqrt().sqrt()
        });
        self.rows
            .iter()
            .map(|row| [0, 1].map(|index| (dot(axes[index], row) / extents[index]) as f32))
            .collect()
    }
}

/// Returns the dominant unit eigenvector of `matrix` orthogonal to `known_eigenvectors`, by power iteration.
fn find_next_eigenvector(
    matrix: &[Vec<f64>],
    known_eigenvectors: &[Vec<f64>],
    rng: &mut SeededRng,
) -> Vec<f64> {
    let mut vector: Vec<f64> = (0..matrix.len()).map(|_| rng.sample_unit_interval() - 0.5).collect();
    let mut product = vec![0.0; matrix.len()];
    for _ in 0..POWER_ITERATIONS {
        for (entry, row) in product.iter_mut().zip(matrix) {
            *entry = dot(row, &vector);
        }
        for known in known_eigenvectors {
            let projection = dot(&product, known);
            accumulate(&mut product, known, -projection);
        }
        let norm = dot(&product, &product).sqrt().max(EPSILON);
        for (entry, &value) in vector.iter_mut().zip(&product) {
            *entry = value / norm;
        }
    }
    vector
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// Adds `terms * factor` to `sums`, element by element.
fn accumulate(sums: &mut [f64], terms: &[f64], factor: f64) {
    for (sum, term) in sums.iter_mut().zip(terms) {
        *sum += term * factor;
    }
}
