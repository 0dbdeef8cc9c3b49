//! The thumbnail of a stored document.

use serde::{Deserialize, Serialize};

use crate::editor::GraphDocument;
use crate::graph::Point;
use crate::layout::geometry::{BoundingBox, sub};

/// Of a larger graph, an evenly spaced sample of this many agents, and of as many edges, is shown.
const MAX_SHAPE_COUNT: usize = 100;

/// A graph's picture, with coordinates from 0 to [`Self::SIDE`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Preview {
    /// The positions of agents.
    pub dots: Vec<[u8; 2]>,
    /// The positions of the two ends of edges.
    pub lines: Vec<[[u8; 2]; 2]>,
}

impl Preview {
    /// The largest coordinate.
    pub const SIDE: u8 = 96;

    /// Scales and centres `drawing`. The result is empty if the drawing has no positions. Takes O(n).
    pub(super) fn from_drawing(drawing: &GraphDocument) -> Self {
        let Some(positions) = drawing.placement.positions() else { return Self::default() };
        let bounds = BoundingBox::from_points(positions.iter().copied());
        let [width, height] = bounds.size();
        let extent = width.max(height).max(f32::EPSILON);
        let project = |&position: &Point| {
            let offset = sub(position, bounds.centre());
            offset.map(|coordinate| ((coordinate / extent + 0.5) * f32::from(Self::SIDE)).round() as u8)
        };
        let project_edge = |edge: &[u32; 2]| edge.map(|agent| project(&positions[agent as usize]));
        Self {
            dots: sample_evenly(positions).map(project).collect(),
            lines: sample_evenly(drawing.graph().listed_edges()).map(project_edge).collect(),
        }
    }
}

fn sample_evenly<T>(items: &[T]) -> impl Iterator<Item = &T> {
    items.iter().step_by(items.len().div_ceil(MAX_SHAPE_COUNT).max(1))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::graph::{Graph, Population};

    fn create_preview(positions: Vec<Point>) -> Preview {
        let node_count = positions.len() as u32;
        let graph = Graph::new(node_count, (1..node_count).map(|agent| [0, agent]).collect(), false).unwrap();
        let population = Population { positions: Some(positions), ..graph.into() };
        Preview::from_drawing(&GraphDocument::new(1, String::new(), population))
    }

    #[test]
    fn preview_is_centred_and_has_a_bounded_size() {
        assert_eq!(create_preview(Vec::new()), Preview::default());
        assert_eq!(create_preview(vec![[5.0, 7.0]]).dots, [[48, 48]]);
        assert_eq!(create_preview(vec![[-1.0, 3.0], [3.0, 5.0]]).lines, [[[0, 24], [96, 72]]]);
        let large = create_preview((0..5000).map(|index| [index as f32, 0.0]).collect());
        assert_eq!([large.dots.len(), large.lines.len()], [MAX_SHAPE_COUNT; 2]);
    }
}
