//! Progressive rasterisation of edges and agents, for graphs with too many for vector shapes.
//!
//! Each call does a bounded amount of work, on a sample spread over the whole graph. The image is therefore
//! sparse while the view changes, and converges to the full graph once it stops.

use super::palette::{Colour, Palette};
use super::scene::Scene;
use super::segment::{ArrowHead, clip_segment};
use crate::graph::{Agent, Point};
use crate::layout::geometry::{distance, multiply, sub};
use crate::protocol::{AgentStyle, Fill};

/// The work of one call, in pixels written: a few milliseconds.
const PIXEL_BUDGET: usize = 1_000_000;
/// The cost of the cache misses for one edge or agent, in pixels written.
const ITEM_COST: usize = 28;
/// The cost of recolouring one pixel, in pixels written.
const RECOLOUR_COST: usize = 8;
/// After this many calls, further edges would only saturate the image.
const MAX_EDGE_CALLS: u32 = 240;
/// A prime greater than any item count, so that multiples of it modulo the count visit each item once.
const PERMUTATION_STRIDE: u64 = 2_654_435_761;
/// Arcs have arrowheads from this agent radius, in screen pixels.
const MIN_ARROW_HEAD_RADIUS: f32 = 3.0;
const ARROW_HEAD_OPACITY: f32 = 0.9;
/// An arrowhead is drawn if its agent is within this many screen pixels of the viewport.
const VIEWPORT_MARGIN: f32 = 30.0;
/// The opacity of the colour of an agent that is not a leader and has no virus, false identifier or colour of a value.
const ORDINARY_AGENT_OPACITY: f32 = 0.7;
/// Lines are clipped this many pixels inside the right and bottom borders, since each step writes two pixels.
const CLIP_INSET: f32 = 2.01;
/// The fractional bits of a fixed-point coordinate.
const FRACTION_BITS: u32 = 16;
const FIXED_POINT_ONE: f32 = (1 << FRACTION_BITS) as f32;
/// A dot with at least this coverage of a pixel, out of 255, replaces the pixel's colour whatever its alpha.
const OVERWRITE_COVERAGE: u8 = 100;

/// An RGBA image, and the progress of drawing either the edges or the agents of a scene into it.
#[derive(Clone, Debug, Default)]
pub struct Raster {
    /// The number of pixels in a row.
    pub width: usize,
    /// Red, green, blue and alpha, in row-major order.
    pub pixels: Vec<[u8; 4]>,
    /// Image pixels per screen pixel, along each axis.
    pixel_ratio: f32,
    /// The index of the edge or agent that was drawn last.
    item_index: usize,
    /// The items drawn in the current pass.
    drawn_count: usize,
    /// The calls made in the current pass.
    call_count: u32,
    /// Whether the last call drew a whole pass.
    is_single_call_pass: bool,
    /// The agent that each pixel shows, if dots are too small to have a shape and too many for one call. Otherwise empty.
    pixel_agents: Vec<Agent>,
    /// Whether `pixel_agents` is complete, so that a pass only recolours the rows.
    is_recolouring: bool,
    /// Whether a restart waits for `pixel_agents` to be complete.
    has_deferred_restart: bool,
}

impl Raster {
    /// Resets to a transparent image of `width` by `height`, with `pixel_ratio` pixels per screen pixel.
    pub fn clear(&mut self, [width, height]: [usize; 2], pixel_ratio: f32) {
        // Frees the old buffer before the new one is allocated, which halves the peak memory.
        *self = Self { width, pixel_ratio, ..Self::default() };
        self.pixels = vec![[0; 4]; width * height];
    }

    /// Starts another pass over all items.
    ///
    /// Erases the image only if a pass takes one call. Otherwise it draws over the image, to avoid flicker.
    pub fn restart(&mut self) {
        self.has_deferred_restart = !self.pixel_agents.is_empty() && !self.is_recolouring;
        if self.has_deferred_restart {
            return;
        }
        if self.is_single_call_pass && !self.is_recolouring {
            self.pixels.as_flattened_mut().fill(0);
        }
        self.drawn_count = 0;
        self.call_count = 0;
    }

    /// Draws the next batch of the edges of `scene`, and returns whether the image is complete.
    pub fn draw_edges(&mut self, scene: &Scene) -> bool {
        let camera = scene.camera();
        let radius = camera.get_agent_radius();
        let edges = scene.edges();
        let pixel_ratio = self.pixel_ratio;
        let has_arrow_heads = scene.is_directed() && radius >= MIN_ARROW_HEAD_RADIUS;
        // Edges are more opaque at a higher zoom, and fainter in a denser graph.
        let edges_per_agent = edges.len() as f32 / scene.agent_count() as f32;
        let density_divisor = (edges_per_agent / 2.0).max(1.0).sqrt();
        let opacity = (pixel_ratio * (0.2 + radius / 16.0) / density_divisor).clamp(0.04, 0.6);
        let colour = scene.palette.edge.mix(scene.palette.muted, 0.45);
        let is_complete = self.draw_batch(edges.len(), |raster, index| {
            let [a, b] = edges[index];
            let start = scene.get_screen_position(a);
            let end = scene.get_screen_position(b);
            let mut draw_line = |from: Point, to: Point, opacity| {
                raster.draw_line([multiply(from, pixel_ratio), multiply(to, pixel_ratio)], colour, opacity)
            };
            let mut cost = draw_line(start, end, opacity);
            if has_arrow_heads && camera.is_visible(end, VIEWPORT_MARGIN) {
                let head = ArrowHead::new([start, end], 1.25 * radius, 3.0 + 0.35 * radius);
                cost += draw_line(head.tip, head.left, ARROW_HEAD_OPACITY);
                cost += draw_line(head.tip, head.right, ARROW_HEAD_OPACITY);
            }
            cost
        });
        is_complete || self.call_count >= MAX_EDGE_CALLS
    }

    /// Draws the next batch of the agents of `scene` as dots, and returns whether the image is complete.
    pub fn draw_agents(&mut self, scene: &Scene) -> bool {
        if self.is_recolouring {
            return self.draw_batch(self.height(), |raster, row| raster.recolour_row(scene, row));
        }
        let agent_count = scene.agent_count();
        let pixel_ratio = self.pixel_ratio;
        let palette = scene.palette;
        // Keeps dots visible at a low zoom. The fewer there are, the larger they can be.
        let min_radius = (90.0 / (agent_count as f32).sqrt()).clamp(0.85, 2.2);
        let radius = scene.camera().get_agent_radius().max(min_radius) * pixel_ratio;
        if agent_count * ITEM_COST > PIXEL_BUDGET && scene.camera().get_agent_radius() <= min_radius {
            self.pixel_agents.resize(self.pixels.len(), 0);
        }
        let is_complete = self.draw_batch(agent_count, |raster, agent| {
            let style = scene.get_style(agent as Agent);
            let centre = multiply(scene.get_screen_position(agent as u32), pixel_ratio);
            raster.draw_dot(
                agent as Agent,
                centre,
                radius,
                choose_dot_colour(palette, style),
                style.is_leader,
            )
        });
        if !is_complete || self.pixel_agents.is_empty() {
            return is_complete;
        }
        self.is_recolouring = true;
        self.item_index = 0;
        if !self.has_deferred_restart {
            return true;
        }
        self.restart();
        false
    }

    /// Gives each pixel of `row` the colour of its agent, and returns the cost in pixels written.
    fn recolour_row(&mut self, scene: &Scene, row: usize) -> usize {
        let range = row * self.width..(row + 1) * self.width;
        let mut cost = self.width;
        for (pixel, &agent) in self.pixels[range.clone()].iter_mut().zip(&self.pixel_agents[range]) {
            if let alpha @ 1.. = pixel[3] {
                let Colour([red, green, blue]) = choose_dot_colour(scene.palette, scene.get_style(agent));
                *pixel = [red, green, blue, alpha];
                cost += RECOLOUR_COST;
            }
        }
        cost
    }

    /// Calls `draw` with further indices below `item_count`, until the costs it returns exceed the budget.
    ///
    /// Returns whether the pass is complete.
    fn draw_batch(&mut self, item_count: usize, mut draw: impl FnMut(&mut Self, usize) -> usize) -> bool {
        let stride = (PERMUTATION_STRIDE % item_count.max(1) as u64) as usize;
        let mut spent = 0;
        while self.drawn_count < item_count && spent < PIXEL_BUDGET {
            self.item_index += stride;
            if self.item_index >= item_count {
                self.item_index -= item_count;
            }
            spent += ITEM_COST + draw(self, self.item_index);
            self.drawn_count += 1;
        }
        let is_complete = self.drawn_count >= item_count;
        self.call_count += 1;
        self.is_single_call_pass = self.call_count == 1 && is_complete;
        is_complete
    }

    fn height(&self) -> usize {
        self.pixels.len() / self.width.max(1)
    }

    /// Draws an antialiased line by Wu's algorithm, and returns the number of pixels written.
    fn draw_line(&mut self, segment: [Point; 2], colour: Colour, opacity: f32) -> usize {
        let clip_size = [self.width as f32 - CLIP_INSET, self.height() as f32 - CLIP_INSET];
        if clip_size[0] <= 0.0 || clip_size[1] <= 0.0 {
            return 0;
        }
        let Some([start, end]) = clip_segment(segment, clip_size) else { return 0 };
        let [dx, dy] = sub(end, start);
        let is_x_major = dx.abs() > dy.abs();
        let major_length = dx.abs().max(dy.abs()).max(1e-6);
        let step_count = major_length.ceil() as usize;
        // Out of 256. It grows with the length of a step, so that a diagonal is as dark as a horizontal line.
        let intensity = (opacity * distance(start, end) / step_count as f32 * 256.0).min(256.0) as u32;

        let to_fixed_point = |value: f32| (value * FIXED_POINT_ONE) as i32;
        let [mut x, mut y] = start.map(to_fixed_point);
        let step_x = to_fixed_point(dx / major_length);
        let step_y = to_fixed_point(dy / major_length);
        let width = self.width;
        let minor_stride = if is_x_major { width } else { 1 };
        let pixels = &mut self.pixels[..];
        for _ in 0..step_count {
            x = x.max(0);
            y = y.max(0);
            let index = (y >> FRACTION_BITS) as usize * width + (x >> FRACTION_BITS) as usize;
            let minor_coordinate = if is_x_major { y } else { x };
            // The coverage of the second pixel, out of 256.
            let coverage = (minor_coordinate as u32 >> (FRACTION_BITS - 8)) & 0xff;
            if index + minor_stride < pixels.len() {
                blend_pixel(&mut pixels[index], colour, (256 - coverage) * intensity);
                blend_pixel(&mut pixels[index + minor_stride], colour, coverage * intensity);
            }
            x += step_x;
            y += step_y;
        }
        2 * step_count
    }

    /// Draws an antialiased disc or diamond for `agent`, centred on `[x, y]`, and returns its cost in pixels written.
    fn draw_dot(
        &mut self,
        agent: Agent,
        [x, y]: Point,
        radius: f32,
        colour: Colour,
        is_diamond: bool,
    ) -> usize {
        let Colour([red, green, blue]) = colour;
        // The half-diagonal of the diamond, which also bounds the disc.
        let extent = 1.35 * radius + 0.5;
        let get_pixel_range = |centre: f32, limit: usize| {
            (centre - extent + 0.5) as usize..((centre + extent + 0.5) as usize).min(limit)
        };
        let columns = get_pixel_range(x, self.width);
        let rows = get_pixel_range(y, self.height());
        if columns.is_empty() {
            return 0;
        }
        let width = self.width;
        let pixels = &mut self.pixels[..];
        for row in rows.clone() {
            let dy = row as f32 + 0.5 - y;
            for column in columns.clone() {
                let dx = column as f32 + 0.5 - x;
                let depth_inside = if is_diamond {
                    extent - dx.abs() - dy.abs()
                } else {
                    radius + 0.5 - (dx * dx + dy * dy).sqrt()
                };
                let coverage = (depth_inside * 255.0) as u8;
                let pixel = &mut pixels[row * width + column];
                let alpha = pixel[3];
                if coverage > 0 && (coverage >= alpha || coverage >= OVERWRITE_COVERAGE) {
                    *pixel = [red, green, blue, coverage.max(alpha)];
                    if let Some(pixel_agent) = self.pixel_agents.get_mut(row * width + column) {
                        *pixel_agent = agent;
                    }
                }
            }
        }
        2 * columns.len() * rows.len()
    }
}

/// Sets the colour of `pixel`, and reduces its transparency by the fraction `opacity` / 65,536.
#[inline(always)]
fn blend_pixel(pixel: &mut [u8; 4], Colour([red, green, blue]): Colour, opacity: u32) {
    let alpha = pixel[3];
    *pixel = [red, green, blue, alpha + ((u32::from(255 - alpha) * opacity) >> 16) as u8];
}

/// Returns the colour of the dot of an agent with `style`.
fn choose_dot_colour(palette: &Palette, style: AgentStyle) -> Colour {
    let full_colour = if style.shield_level > 0 { palette.shield } else { palette.get_agent_colour(style) };
    let is_ordinary =
        !style.is_leader && !matches!(style.fill, Fill::Virus(_) | Fill::FalseId | Fill::Value(_));
    if is_ordinary { palette.tint(full_colour, ORDINARY_AGENT_OPACITY) } else { full_colour }
}
