//! Vector arithmetic, bounding boxes and summary statistics for points in the plane.
//!
//! Trigonometry comes from `libm`, so that a seed gives the same layout on every platform.

use crate::graph::Point;

/// A vector no longer than this has no reliable direction. Also the lower limit of a length used as a divisor.
pub(super) const MIN_LENGTH: f32 = 1e-6;
/// Statistics of a large embedding use a sample of about this many nodes or edges.
pub(super) const SAMPLE_SIZE: usize = 2000;
/// The radius of the k-th point of the spiral is this times √(k + ½).
const SPIRAL_SCALE: f64 = 0.6;

/// Returns `a + b`.
#[inline(always)]
pub(crate) fn add(a: Point, b: Point) -> Point {
    [a[0] + b[0], a[1] + b[1]]
}

/// Returns `a - b`.
#[inline(always)]
pub(crate) fn sub(a: Point, b: Point) -> Point {
    [a[0] - b[0], a[1] - b[1]]
}

/// Returns `vector * factor`.
#[inline(always)]
pub(crate) fn multiply(vector: Point, factor: f32) -> Point {
    [vector[0] * factor, vector[1] * factor]
}

/// Returns `a + b * factor`.
#[inline(always)]
pub(crate) fn add_scaled(a: Point, b: Point, factor: f32) -> Point {
    add(a, multiply(b, factor))
}

/// Returns the dot product of `a` and `b`.
#[inline(always)]
pub(crate) fn dot(a: Point, b: Point) -> f32 {
    a[0] * b[0] + a[1] * b[1]
}

/// Returns the Euclidean norm of `vector`.
pub(super) fn length(vector: Point) -> f32 {
    dot(vector, vector).sqrt()
}

/// Returns the Euclidean distance between `a` and `b`.
pub(crate) fn distance(a: Point, b: Point) -> f32 {
    length(sub(a, b))
}

/// Returns the distance from `point` to the line segment between `start` and `end`.
pub(crate) fn distance_to_segment(point: Point, start: Point, end: Point) -> f32 {
    let segment = sub(end, start);
    let fraction = dot(sub(point, start), segment) / dot(segment, segment).max(f32::MIN_POSITIVE);
    distance(point, add_scaled(start, segment, fraction.clamp(0.0, 1.0)))
}

/// Returns `vector`, shortened to `max_length` if it is longer.
pub(super) fn clamp_length(vector: Point, max_length: f32) -> Point {
    let length = length(vector);
    if length > max_length { multiply(vector, max_length / length) } else { vector }
}

/// Returns the complex product: `a` rotated by the angle of `b` and scaled by its length.
pub(crate) fn multiply_complex(a: Point, b: Point) -> Point {
    [a[0] * b[0] - a[1] * b[1], a[0] * b[1] + a[1] * b[0]]
}

/// Returns the unit vector at an angle of `radians` from the x axis.
pub(crate) fn unit_vector(radians: f64) -> Point {
    let (sin, cos) = libm::sincos(radians);
    [cos as f32, sin as f32]
}

/// Returns the angle of a vector from the x axis, in radians between −π and π.
pub(super) fn angle([x, y]: Point) -> f64 {
    libm::atan2(y.into(), x.into())
}

/// Returns the points of Vogel's spiral from the centre outwards. They fill a disc evenly, at least 0.9 apart.
pub(super) fn generate_spiral() -> impl Iterator<Item = Point> {
    let golden_angle = std::f64::consts::PI * (3.0 - 5f64.sqrt());
    // Repeated rotation avoids a sine and a cosine for each point.
    let (sin, cos) = libm::sincos(golden_angle);
    (0u32..).scan([1.0, 0.0], move |direction: &mut [f64; 2], index| {
        let [x, y] = *direction;
        *direction = [x * cos - y * sin, x * sin + y * cos];
        Some(direction.map(|coordinate| (coordinate * SPIRAL_SCALE * (f64::from(index) + 0.5).sqrt()) as f32))
    })
}

/// Returns the mean of `vectors`, summed in double precision, or zero if there are none.
pub(crate) fn mean(vectors: impl IntoIterator<Item = Point>) -> Point {
    let mut sums = [0.0; 2];
    let mut count = 0u32;
    for [x, y] in vectors {
        sums = [sums[0] + f64::from(x), sums[1] + f64::from(y)];
        count += 1;
    }
    sums.map(|sum| (sum / f64::from(count.max(1))) as f32)
}

/// Returns the element of `values` that `fraction` of them lie below, or `None` if there are none. Takes O(n).
pub(super) fn compute_quantile(mut values: Vec<f32>, fraction: f32) -> Option<f32> {
    let rank = (values.len().checked_sub(1)? as f32 * fraction) as usize;
    let (_, quantile, _) = values.select_nth_unstable_by(rank, f32::total_cmp);
    Some(*quantile)
}

/// An axis-aligned rectangle.
#[derive(Clone, Copy, Debug, Default)]
pub struct BoundingBox {
    /// The corner with the least coordinates: top left.
    pub low: Point,
    /// The corner with the greatest coordinates: bottom right.
    pub high: Point,
}

impl BoundingBox {
    /// Returns the smallest box that contains `points`, or an empty box at the origin if there are none.
    pub(crate) fn from_points(points: impl IntoIterator<Item = Point>) -> Self {
        let boxes = points.into_iter().map(|point| Self { low: point, high: point });
        boxes.reduce(Self::union).unwrap_or_default()
    }

    /// Returns the smallest box that contains `self` and `other`.
    pub(super) fn union(self, other: Self) -> Self {
        Self {
            low: [0, 1].map(|axis| self.low[axis].min(other.low[axis])),
            high: [0, 1].map(|axis| self.high[axis].max(other.high[axis])),
        }
    }

    /// Returns the width and the height.
    pub fn size(self) -> Point {
        sub(self.high, self.low)
    }

    /// Returns the centre.
    pub(crate) fn centre(self) -> Point {
        add_scaled(self.low, self.size(), 0.5)
    }

    /// Returns the distance to `point`, which is zero inside the box.
    pub(super) fn distance_to(self, point: Point) -> f32 {
        length([0, 1].map(|axis| (self.low[axis] - point[axis]).max(point[axis] - self.high[axis]).max(0.0)))
    }
}
