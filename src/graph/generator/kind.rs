//! A family with its arguments: how it is parsed, formatted, validated and resized.

use strum::IntoStaticStr;

use super::GeneratorError;
use crate::graph::{GraphError, check_size, clique};
use crate::number_format;

/// The largest dimension whose agent and edge counts are computed. They still fit in 128 bits.
const MAX_HYPERCUBE_DIMENSION: u32 = 100;

/// A family with its arguments, in the order of the text. A single argument is the agent count, unless noted.
#[derive(Clone, Copy, Debug, PartialEq, IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub(super) enum GeneratorKind {
    Ring(u32),
    Path(u32),
    Star(u32),
    Complete(u32),
    /// Rows and columns.
    Grid(u32, u32),
    /// Rows and columns.
    Torus(u32, u32),
    /// The dimension.
    Hypercube(u32),
    /// The size of each clique.
    Barbell(u32),
    /// The sizes of the clique and of the tail.
    Lollipop(u32, u32),
    DirectedRing(u32),
    Tree(u32),
    /// The agent count and the degree.
    Regular(u32, u32),
    /// The agent count and the edge probability.
    Gnp(u32, f64),
    /// The agent count and the edge probability.
    JoinedGnp(u32, f64),
    Flock(u32),
}

impl GeneratorKind {
    /// Parses the `arguments` of the family `name`. Returns `None` if they do not have that family's form.
    pub(super) fn parse(name: &str, arguments: &str) -> Result<Option<Self>, GraphError> {
        let mut words: Vec<&str> = split_arguments(name, arguments);
        let probability = if name.ends_with("gnp") { words.pop().and_then(parse_probability) } else { None };
        let Ok(counts) = words.into_iter().map(number_format::parse_count).collect::<Result<Vec<_>, _>>()
        else {
            return Ok(None);
        };
        // No valid argument exceeds the agent count, so this makes the cast exact.
        counts.iter().try_for_each(|&count| check_size(count, 0))?;
        let counts: Vec<u32> = counts.into_iter().map(|count| count as u32).collect();
        Ok(match (name, counts.as_slice()) {
            ("ring", &[n]) => Some(Self::Ring(n)),
            ("path", &[n]) => Some(Self::Path(n)),
            ("star", &[n]) => Some(Self::Star(n)),
            ("complete", &[n]) => Some(Self::Complete(n)),
            ("grid", &[rows, columns]) => Some(Self::Grid(rows, columns)),
            ("torus", &[rows, columns]) => Some(Self::Torus(rows, columns)),
            ("hypercube", &[dimension @ ..=MAX_HYPERCUBE_DIMENSION]) => Some(Self::Hypercube(dimension)),
            ("barbell", &[clique]) => Some(Self::Barbell(clique)),
            ("lollipop", &[clique, tail]) if clique > 0 => Some(Self::Lollipop(clique, tail)),
            ("directed-ring", &[n]) => Some(Self::DirectedRing(n)),
            ("tree", &[n]) => Some(Self::Tree(n)),
            ("regular", &[n, degree]) => Some(Self::Regular(n, degree)),
            ("gnp", &[n]) => probability.map(|p| Self::Gnp(n, p)),
            ("joined-gnp", &[n]) => probability.map(|p| Self::JoinedGnp(n, p)),
            ("flock", &[n]) => Some(Self::Flock(n)),
            _ => None,
        })
    }

    /// Returns the name of the family.
    pub(super) fn name(self) -> &'static str {
        self.into()
    }

    /// Formats the arguments as [`Self::parse`] reads them.
    pub(super) fn format_arguments(self) -> String {
        match self {
            Self::Grid(rows, columns) | Self::Torus(rows, columns) => format!("{rows}x{columns}"),
            Self::Lollipop(first, second) | Self::Regular(first, second) => format!("{first},{second}"),
            Self::Gnp(n, p) | Self::JoinedGnp(n, p) => format!("{n},{p}"),
            Self::Hypercube(size) | Self::Barbell(size) => size.to_string(),
            _ => self.node_count().to_string(),
        }
    }

    /// Formats the arguments of a member of the same family with about `node_count` agents.
    ///
    /// A lattice becomes as square as possible, a lollipop keeps its proportions, and other arguments are kept.
    pub(super) fn format_resized_arguments(self, node_count: f64) -> String {
        match self {
            Self::Grid(..) | Self::Torus(..) => {
                let rows = node_count.sqrt().round().max(1.0);
                format!("{rows}x{}", (node_count / rows).round())
            }
            Self::Hypercube(_) => node_count.max(1.0).log2().round().to_string(),
            Self::Barbell(_) => (node_count / 2.0).round().to_string(),
            Self::Lollipop(clique, tail) => {
                let new_tail = (node_count * f64::from(tail) / f64::from(clique + tail)).floor();
                format!("{},{new_tail}", node_count - new_tail)
            }
            Self::Regular(_, degree) => format!("{node_count},{degree}"),
            Self::Gnp(_, p) | Self::JoinedGnp(_, p) => format!("{node_count},{p}"),
            _ => node_count.to_string(),
        }
    }

    /// Returns the number of agents.
    pub(super) fn node_count(self) -> u128 {
        match self {
            Self::Ring(n) | Self::Path(n) | Self::Star(n) | Self::Complete(n) | Self::DirectedRing(n) => {
                n.into()
            }
            Self::Tree(n)
            | Self::Regular(n, _)
            | Self::Gnp(n, _)
            | Self::JoinedGnp(n, _)
            | Self::Flock(n) => n.into(),
            Self::Grid(rows, columns) | Self::Torus(rows, columns) => u128::from(rows) * u128::from(columns),
            Self::Hypercube(dimension) => 1 << dimension,
            Self::Barbell(clique) => 2 * u128::from(clique),
            Self::Lollipop(clique, tail) => (clique + tail).into(),
        }
    }

    /// Returns the expected number of edges, or 0 for a family whose list cannot exceed the limit on edges.
    fn estimate_edge_count(self) -> u128 {
        let count_pairs = |n: u32| u128::from(clique::count_pairs(n));
        match self {
            Self::Hypercube(dimension) => (u128::from(dimension) << dimension) / 2,
            Self::Barbell(clique) => 2 * count_pairs(clique) + 1,
            Self::Lollipop(clique, tail) => count_pairs(clique) + u128::from(tail),
            Self::Regular(n, degree) => u128::from(n) * u128::from(degree) / 2,
            Self::Gnp(n, p) | Self::JoinedGnp(n, p) => (count_pairs(n) as f64 * p) as u128,
            _ => 0,
        }
    }

    /// Checks that a graph with these arguments exists, and is within the limits.
    pub(super) fn validate(self) -> Result<(), GeneratorError> {
        let node_count = self.node_count();
        match self {
            _ if node_count < 2 => Err(GraphError::TooFewAgents(node_count as u32).into()),
            Self::Gnp(_, p) | Self::JoinedGnp(_, p) if !(0.0..=1.0).contains(&p) => {
                Err(GeneratorError::InvalidProbability(self.name()))
            }
            Self::Regular(n, degree) if !has_connected_regular_graph(n, degree) => {
                Err(GeneratorError::NoRegularGraph(n, degree))
            }
            _ => Ok(check_size(node_count, self.estimate_edge_count())?),
        }
    }
}

/// Splits the `arguments` of the family `name`. Only one character separates, so that a number can be `1,000`.
fn split_arguments<'a>(name: &str, arguments: &'a str) -> Vec<&'a str> {
    let at_times = || arguments.split_once(['x', '×']);
    let at_comma = || arguments.rsplit_once(',');
    let halves = match name {
        "grid" | "torus" => at_times().or_else(at_comma),
        "lollipop" | "regular" | "gnp" | "joined-gnp" => at_comma().or_else(at_times),
        _ => None,
    };
    halves.map_or(vec![arguments], |(first, second)| vec![first, second])
}

/// Also parses a negative number, so that its error can name the range of a probability.
fn parse_probability(text: &str) -> Option<f64> {
    number_format::parse_real(text).or_else(|| text.trim().parse().ok())
}

fn has_connected_regular_graph(node_count: u32, degree: u32) -> bool {
    let min_degree = 2.min(node_count - 1);
    (min_degree..node_count).contains(&degree) && (node_count.is_multiple_of(2) || degree.is_multiple_of(2))
}
