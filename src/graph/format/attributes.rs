//! The node attributes that an import keeps: labels, identifiers and positions.

use strum::{EnumString, IntoStaticStr};

use super::error::ImportErrorKind;
use crate::graph::{BreadthFirstSearch, Graph, Point};

/// The name of the attribute for an agent's identifier. The `id` of other tools is only a node's name.
pub(super) const ID_ATTRIBUTE: &str = AttributeKey::Id.into_str();

/// The attribute of a graph that keeps it directed although every arc has its reverse.
pub(super) const DIRECTED_ATTRIBUTE: &str = "tenure_directed";
/// The names of the edge attribute that is its weight, in order of precedence.
pub(super) const WEIGHT_ATTRIBUTES: &[&str] = &["weight", "value"];

/// Returns whether an export of `graph` needs the [`DIRECTED_ATTRIBUTE`].
pub(super) fn needs_directed_attribute(graph: &Graph) -> bool {
    graph.is_directed() && graph.is_symmetric()
}

/// The meaning of a node attribute.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, IntoStaticStr)]
#[strum(ascii_case_insensitive, const_into_str, serialize_all = "lowercase")]
pub(super) enum AttributeKey {
    /// The label.
    Label,
    /// The label, unless the node already has one or the value is empty.
    Name,
    /// The identifier.
    #[strum(serialize = "tenure_id")]
    Id,
    /// The x coordinate.
    X,
    /// The y coordinate, on an axis that points down.
    #[strum(serialize = "y")]
    YDown,
    /// The y coordinate, on an axis that points up.
    #[strum(disabled)]
    YUp,
    /// Both coordinates in one value, with the y axis pointing up.
    #[strum(serialize = "pos")]
    Position,
    /// The geographic x coordinate.
    #[strum(serialize = "longitude", serialize = "lon", serialize = "lng")]
    Longitude,
    /// The geographic y coordinate.
    #[strum(serialize = "latitude", serialize = "lat")]
    Latitude,
}

impl AttributeKey {
    /// Returns the meaning of the attribute `name`, in a format whose attribute `y` means `y_key`.
    pub fn from_name(name: &str, y_key: Self) -> Option<Self> {
        name.parse().ok().map(|key| if key == Self::YDown { y_key } else { key })
    }
}

/// A point, with y pointing down, of which either coordinate may be missing.
type PartialPoint = [Option<f32>; 2];

/// The attributes of one node that have been read so far.
#[derive(Clone, Debug, Default)]
pub(super) struct NodeAttributes {
    /// The text to display.
    pub label: Option<String>,
    id: Option<i64>,
    position: PartialPoint,
    geographic_position: PartialPoint,
}

impl NodeAttributes {
    /// Parses `value` as the attribute `key`. Fails only for an identifier that is not an integer.
    ///
    /// A coordinate that is not a finite number counts as missing, because other tools write `NaN` for that.
    pub fn set(&mut self, key: AttributeKey, value: &str) -> Result<(), ImportErrorKind> {
        let parse_coordinate = || value.trim().parse::<f32>().ok().filter(|number| number.is_finite());
        match key {
            AttributeKey::Name if self.label.is_some() || value.is_empty() => {}
            AttributeKey::Label | AttributeKey::Name => self.label = Some(value.into()),
            AttributeKey::Id => {
                let id = value
                    .trim()
                    .parse()
                    .map_err(|_| ImportErrorKind::expected("an integer identifier", value))?;
                self.id = Some(id);
            }
            AttributeKey::X => self.position[0] = parse_coordinate(),
            AttributeKey::YDown => self.position[1] = parse_coordinate(),
            AttributeKey::YUp => self.position[1] = parse_coordinate().map(flip_y),
            AttributeKey::Position => {
                let tokens =
                    value.split([',', ' ', '\n', '!', '(', ')', '[', ']']).filter(|token| !token.is_empty());
                for (key, token) in [AttributeKey::X, AttributeKey::YUp].into_iter().zip(tokens) {
                    self.set(key, token)?;
                }
            }
            AttributeKey::Longitude => self.geographic_position[0] = parse_coordinate(),
            AttributeKey::Latitude => self.geographic_position[1] = parse_coordinate().map(flip_y),
        }
        Ok(())
    }

    /// Divides the position by `scale`.
    pub fn unscale_position(&mut self, scale: f32) {
        self.position =
            self.position.map(|coordinate| Some(coordinate? / scale).filter(|value| value.is_finite()));
    }
}

/// Converts between an upward and a downward y axis, without producing a negative zero.
pub(super) fn flip_y(y: f32) -> f32 {
    0.0 - y
}

/// Returns the identifiers of `nodes`, or `None` if no node has one. Fails if only some do.
pub(super) fn collect_ids(nodes: &[NodeAttributes]) -> Result<Option<Vec<i64>>, ImportErrorKind> {
    let ids: Vec<i64> = nodes.iter().filter_map(|node| node.id).collect();
    if ids.is_empty() {
        Ok(None)
    } else if ids.len() == nodes.len() {
        Ok(Some(ids))
    } else {
        Err(ImportErrorKind::Ambiguous(
            "only some nodes have a `tenure_id`: give one to every node, or to none",
        ))
    }
}

/// Returns the positions of `nodes` if they are usable, or else their geographic positions if those are.
pub(super) fn collect_positions(nodes: &[NodeAttributes], graph: &Graph) -> Option<Vec<Point>> {
    let collect = |get_point: fn(&NodeAttributes) -> PartialPoint| {
        let positions = nodes.iter().map(get_point).map(|[x, y]| Some([x?, y?]));
        interpolate_missing(positions.collect(), graph)
    };
    collect(|node| node.position).or_else(|| collect(|node| node.geographic_position))
}

/// Puts each agent without a position at the centroid of its neighbours that have one.
///
/// Returns `None` if more than a quarter of the positions are missing, or all known ones coincide.
fn interpolate_missing(mut positions: Vec<Option<Point>>, graph: &Graph) -> Option<Vec<Point>> {
    let known: Vec<Point> = positions.iter().flatten().copied().collect();
    if known.len() * 4 < positions.len() * 3 || known.iter().all(|&position| position == known[0]) {
        return None;
    }
    if known.len() == positions.len() {
        return Some(known);
    }
    // In breadth-first order, each agent has a neighbour with a position by the time it is visited.
    let adjacency = graph.to_adjacency();
    let sources = (0..graph.node_count()).filter(|&agent| positions[agent as usize].is_some()).collect();
    BreadthFirstSearch::new(graph.node_count(), sources).advance(&adjacency, u64::MAX, |agent, _| {
        if positions[agent as usize].is_none() {
            let neighbours =
                adjacency.neighbours(agent).iter().filter_map(|&other| positions[other as usize]);
            positions[agent as usize] = Some(compute_centroid(&neighbours.collect::<Vec<_>>()));
        }
    });
    // The remaining agents are in components without any known position.
    let centroid = compute_centroid(&known);
    Some(positions.into_iter().map(|position| position.unwrap_or(centroid)).collect())
}

fn compute_centroid(points: &[Point]) -> Point {
    let sum_axis = |axis: usize| points.iter().map(|point| f64::from(point[axis])).sum::<f64>();
    [0, 1].map(|axis| (sum_axis(axis) / points.len() as f64) as f32)
}
