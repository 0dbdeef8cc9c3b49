//! Interpolates the displayed positions towards the computed ones.

use super::geometry::{add_scaled, sub};
use crate::graph::Point;

/// The duration: 1.25 s at 60 frames per second.
const FRAME_COUNT: u32 = 75;
/// The easing curve stays at this frame while the targets can still change.
const HOLD_FRAME: u32 = FRAME_COUNT / 3;

/// An eased transition of all positions towards targets that may move.
pub(super) struct PositionAnimation {
    /// The displayed position of each agent.
    pub positions: Vec<Point>,
    frame: u32,
}

impl PositionAnimation {
    /// Starts an animation from `positions`.
    pub fn new(positions: Vec<Point>) -> Self {
        Self { positions, frame: 0 }
    }

    /// Moves one frame towards `targets`, and returns whether the animation has ended.
    ///
    /// It does not end before `are_targets_final` is true.
    pub fn step(&mut self, targets: &[Point], are_targets_final: bool) -> bool {
        let fraction = 1.0 - get_remaining_fraction(self.frame + 1) / get_remaining_fraction(self.frame);
        for (position, &target) in self.positions.iter_mut().zip(targets) {
            *position = add_scaled(*position, sub(target, *position), fraction);
        }
        if are_targets_final || self.frame < HOLD_FRAME {
            self.frame += 1;
        }
        self.frame == FRAME_COUNT
    }
}

/// Returns the fraction of the distance that remains at `frame`: a quintic with zero slope at both ends.
fn get_remaining_fraction(frame: u32) -> f32 {
    let time_left = 1.0 - frame as f32 / FRAME_COUNT as f32;
    time_left * time_left * time_left * time_left * (5.0 - 4.0 * time_left)
}
