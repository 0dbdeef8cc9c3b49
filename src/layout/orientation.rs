//! Rigid transformations that give an embedding a canonical orientation, or that of an earlier embedding.
//!
//! Points are treated as complex numbers. The k-th power of a direction is invariant under rotation by 1/k of a
//! turn, so squares find an axis and fourth powers find a square lattice.

use std::f64::consts::FRAC_PI_2;

use super::component::Component;
use super::geometry::{
    BoundingBox, MIN_LENGTH, add, angle, length, mean, multiply, multiply_complex, sub, unit_vector,
};
use crate::graph::Point;

/// The edges form a square lattice if the mean fourth power of their directions is longer than this.
const MIN_LATTICE_ORDER: f32 = 0.7;
/// A lattice is rotated by a quarter turn if its height exceeds its width by this factor.
const MAX_HEIGHT_RATIO: f32 = 1.02;
/// An embedding has a long axis if its anisotropy, between 0 and 1, exceeds this.
const MIN_ANISOTROPY: f32 = 0.02;

/// Centres `positions` on the origin, and rotates them so that a lattice or the long axis is horizontal.
pub(super) fn align_with_axes(component: Component, positions: &mut [Point]) {
    centre_on_origin(positions);
    let lattice_order = mean(component.sample_edges().map(|[a, b]| {
        let edge = sub(positions[a], positions[b]);
        let direction = multiply(edge, 1.0 / length(edge).max(MIN_LENGTH));
        square_complex(square_complex(direction))
    }));
    let second_moment = mean(positions.iter().map(|&position| square_complex(position)));
    let [mean_squared_radius, _] =
        mean(positions.iter().map(|&position| [length(square_complex(position)), 0.0]));
    if length(lattice_order) > MIN_LATTICE_ORDER {
        rotate(positions, -angle(lattice_order) / 4.0);
        let [width, height] = BoundingBox::from_points(positions.iter().copied()).size();
        if height > MAX_HEIGHT_RATIO * width {
            rotate(positions, FRAC_PI_2);
        }
    } else if length(second_moment) > MIN_ANISOTROPY * mean_squared_radius {
        rotate(positions, -angle(second_moment) / 2.0);
    } else {
        // There is no long axis. If there is an axis of symmetry, the outermost node is probably on it.
        let outermost = positions.iter().copied().max_by(|&a, &b| length(a).total_cmp(&length(b)));
        rotate(positions, -angle(outermost.unwrap_or_default()));
    }
    // Reflects node 0 into the top left quadrant.
    let [x_sign, y_sign] = positions[0].map(|coordinate| if coordinate > 0.0 { -1.0 } else { 1.0 });
    for [x, y] in positions {
        *x *= x_sign;
        *y *= y_sign;
    }
}

/// Translates, rotates and possibly reflects `positions` to minimise the squared distances to `reference`.
///
/// This is the orthogonal Procrustes problem in the plane.
pub(super) fn align_with_reference(positions: &mut [Point], reference: &[Point]) {
    centre_on_origin(positions);
    let reference_centre = mean(reference.iter().copied());
    // Returns the mean of reference × conjugate(position), after the position's y is multiplied by `y_sign`.
    let correlate = |y_sign: f32| {
        let pairs = positions.iter().zip(reference);
        mean(
            pairs.map(|(&[x, y], &target)| multiply_complex(sub(target, reference_centre), [x, -y_sign * y])),
        )
    };
    let direct = correlate(1.0);
    let reflected = correlate(-1.0);
    let is_reflected = length(reflected) > length(direct);
    let y_sign = if is_reflected { -1.0 } else { 1.0 };
    let rotation = unit_vector(angle(if is_reflected { reflected } else { direct }));
    for position in positions {
        *position = add(reference_centre, multiply_complex([position[0], y_sign * position[1]], rotation));
    }
}

fn centre_on_origin(positions: &mut [Point]) {
    let centroid = mean(positions.iter().copied());
    for position in positions {
        *position = sub(*position, centroid);
    }
}

fn square_complex(point: Point) -> Point {
    multiply_complex(point, point)
}

fn rotate(positions: &mut [Point], radians: f64) {
    let rotation = unit_vector(radians);
    for position in positions {
        *position = multiply_complex(*position, rotation);
    }
}
