//! The transform between world coordinates, in which an edge has about length 1, and screen coordinates.
//!
//! Screen coordinates are CSS pixels from the top left corner of the viewport.

use crate::graph::Point;
use crate::layout::geometry::{BoundingBox, add_scaled, mean, multiply, sub};
use crate::scenario::Frame;

/// The largest scale that fitting chooses, in pixels per world unit.
const MAX_FITTED_SCALE: f32 = 140.0;
/// The largest scale that zooming reaches.
const MAX_SCALE: f32 = 600.0;
/// The smallest scale that fitting or zooming reaches.
const MIN_SCALE: f32 = 1e-5;
/// The margin between the outermost agents' centres and what surrounds a fitted graph, in pixels. It has room for a
/// disc with its leader marker or label.
const MARGIN: f32 = 40.0;
/// In a smaller area than this, in pixels, agents are smaller too, and the margin shrinks in proportion.
const FULL_MARGIN_SIDE: f32 = 300.0;
/// The margin never shrinks below this, which has room for the largest disc.
const MIN_MARGIN: f32 = MAX_AGENT_RADIUS_PIXELS + 5.0;
/// How far the toolbars reach into the viewport from its top and its bottom, with the controls for touch.
const TOOLBAR_HEIGHT: f32 = 54.0;
/// How far the zoom bar reaches into the viewport from its right side, with the controls for touch.
const ZOOM_BAR_WIDTH: f32 = 132.0;
/// A graph is fitted beside the zoom bar, and so off centre, only if that multiplies its scale by more than this.
const MIN_OFF_CENTRE_GAIN: f32 = 1.25;
/// The radius of an agent's disc in world units.
const AGENT_RADIUS: f32 = 0.2;
/// The largest radius of an agent's disc in pixels.
const MAX_AGENT_RADIUS_PIXELS: f32 = 17.0;

/// A translation and a uniform scale from world to screen coordinates, with the viewport's size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// The world position at the centre of the viewport.
    centre: Point,
    /// Pixels per world unit.
    pub scale: f32,
    /// The viewport's width and height in pixels.
    pub viewport_size: Point,
}

impl Default for Camera {
    fn default() -> Self {
        Self { centre: [0.0; 2], scale: 90.0, viewport_size: [640.0, 480.0] }
    }
}

impl Camera {
    /// Converts the world position `point` to screen coordinates.
    #[inline(always)]
    pub fn to_screen(&self, point: Point) -> Point {
        add_scaled(multiply(self.viewport_size, 0.5), sub(point, self.centre), self.scale)
    }

    /// Converts the screen position `pixel` to world coordinates.
    pub fn to_world(&self, pixel: Point) -> Point {
        [0, 1].map(|axis| (pixel[axis] - self.viewport_size[axis] / 2.0) / self.scale + self.centre[axis])
    }

    /// Returns whether `pixel` is inside the viewport extended by `margin` pixels on each side.
    #[inline]
    pub fn is_visible(&self, pixel: Point, margin: f32) -> bool {
        pixel[0] >= -margin
            && pixel[1] >= -margin
            && pixel[0] <= self.viewport_size[0] + margin
            && pixel[1] <= self.viewport_size[1] + margin
    }

    /// Returns the radius of an agent's disc in pixels.
    pub fn get_agent_radius(&self) -> f32 {
        (AGENT_RADIUS * self.scale).min(MAX_AGENT_RADIUS_PIXELS)
    }

    /// Multiplies the scale by `zoom_factor`, and pans so that the point at pixel `from` moves to pixel `to`.
    pub(super) fn pan_and_zoom(&mut self, from: Point, to: Point, zoom_factor: f32) {
        let anchor = self.to_world(from);
        self.scale = (self.scale * zoom_factor).clamp(MIN_SCALE, MAX_SCALE);
        self.centre =
            [0, 1].map(|axis| anchor[axis] - (to[axis] - self.viewport_size[axis] / 2.0) / self.scale);
    }

    /// Returns the centre of the viewport in screen coordinates.
    pub(super) fn get_viewport_centre(&self) -> Point {
        self.viewport_size.map(|length| length / 2.0)
    }

    /// Returns the visible rectangle in world coordinates.
    pub(super) fn get_frame(&self) -> Frame {
        Frame { centre: self.centre, size: self.viewport_size.map(|length| length / self.scale) }
    }

    /// Makes all of a rectangle from [`Self::get_frame`] visible. Its aspect ratio may differ from the viewport's.
    pub(super) fn set_frame(&mut self, Frame { centre, size: [width, height] }: Frame) {
        self.centre = centre;
        self.scale =
            (self.viewport_size[0] / width).min(self.viewport_size[1] / height).clamp(MIN_SCALE, MAX_SCALE);
    }

    /// Centres `points` at the largest scale at which no toolbar covers one. Resets if there are none.
    ///
    /// The zoom bar is in the bottom right corner, so the graph goes above it or, if that is far smaller, beside it.
    pub(super) fn fit_points(&mut self, points: &[Point], has_top_toolbar: bool) {
        if points.is_empty() {
            *self = Self { viewport_size: self.viewport_size, ..Self::default() };
            return;
        }
        let bounds = BoundingBox::from_points(points.iter().copied());
        let [width, height] = self.viewport_size;
        let top = if has_top_toolbar { TOOLBAR_HEIGHT } else { 0.0 };
        let above = self.fit_into_area(bounds, [0.0, top], [width, height - TOOLBAR_HEIGHT]);
        let beside = self.fit_into_area(bounds, [0.0, top], [width - ZOOM_BAR_WIDTH, height]);
        *self = if beside.scale > MIN_OFF_CENTRE_GAIN * above.scale { beside } else { above };
    }

    /// Returns the camera that centres `bounds` in the screen rectangle from `low` to `high`, inside its margins.
    fn fit_into_area(&self, bounds: BoundingBox, low: Point, high: Point) -> Self {
        let area_size = sub(high, low);
        let margin = (MARGIN * area_size[0].min(area_size[1]) / FULL_MARGIN_SIDE).clamp(MIN_MARGIN, MARGIN);
        let [horizontal_scale, vertical_scale] =
            [0, 1].map(|axis| (area_size[axis] - 2.0 * margin).max(1.0) / bounds.size()[axis]);
        let scale = horizontal_scale.min(vertical_scale).clamp(MIN_SCALE, MAX_FITTED_SCALE);
        let offset = sub(self.get_viewport_centre(), mean([low, high]));
        Self { centre: add_scaled(bounds.centre(), offset, 1.0 / scale), scale, ..*self }
    }
}
