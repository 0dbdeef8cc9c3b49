//! Graphs that are given by a short text, such as `ring:12` or `tree:50@7`.

mod deterministic;
mod error;
mod family;
mod flock;
mod kind;
mod random;

pub use error::GeneratorError;
pub use family::{FAMILIES, Family};

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::clique::iterate_pairs;
use super::{Graph, GraphError, Pair, Point, Population};
use crate::number_format::parse_count;
use crate::rng::{SeededRng, Stream};
use deterministic::{build_hypercube, build_lattice, build_path};
use kind::GeneratorKind;

/// The seed of a generator that has no `@seed`.
const DEFAULT_SEED: u64 = 1;

/// A family with its arguments, which have been validated.
///
/// ```
/// let generator: tenure::graph::Generator = "grid:3x4".parse().unwrap();
/// assert_eq!(generator.build().unwrap().graph.edge_count(), 17);
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Generator {
    kind: GeneratorKind,
    /// The seed of a random family. It is separate from a run's, so that runs with different seeds share the graph.
    seed: u64,
}

impl Generator {
    /// Returns the description of the family.
    pub fn family(&self) -> &'static Family {
        Family::from_name(self.kind.name()).expect("FAMILIES has an entry for every kind")
    }

    /// Returns n, the number of agents.
    pub fn node_count(&self) -> u32 {
        self.kind.node_count() as u32
    }

    /// Returns the generator with another seed, or unchanged if the family is deterministic.
    pub fn with_seed(&self, seed: u64) -> Self {
        Self { kind: self.kind, seed: if self.family().is_random { seed } else { self.seed } }
    }

    /// Returns the member of the same family, with the same seed, that has about `node_count` agents.
    pub(crate) fn with_node_count(&self, node_count: u128) -> Result<Self, GeneratorError> {
        let arguments = self.kind.format_resized_arguments(node_count as f64);
        let resized: Self = format!("{}:{arguments}", self.kind.name()).parse()?;
        Ok(resized.with_seed(self.seed))
    }

    /// Returns the member of `family` that takes the arguments and the seed of this generator, if it can.
    ///
    /// That is so for its own family, between `gnp` and `joined-gnp`, and between `grid` and `torus`.
    pub(crate) fn with_family(&self, family: &Family) -> Option<Self> {
        let kind = match (self.kind, family.name()) {
            (kind, name) if kind.name() == name => kind,
            (GeneratorKind::Gnp(n, p), "joined-gnp") => GeneratorKind::JoinedGnp(n, p),
            (GeneratorKind::JoinedGnp(n, p), "gnp") => GeneratorKind::Gnp(n, p),
            (GeneratorKind::Grid(rows, columns), "torus") => GeneratorKind::Torus(rows, columns),
            (GeneratorKind::Torus(rows, columns), "grid") => GeneratorKind::Grid(rows, columns),
            _ => return None,
        };
        Some(Self { kind, seed: self.seed })
    }

    /// For a `gnp`, returns the `joined-gnp` that adds edges to the same sample until it is connected.
    ///
    /// Returns `None` for every other family, whose graphs are always connected.
    pub fn to_joined(&self) -> Option<Self> {
        let GeneratorKind::Gnp(n, p) = self.kind else { return None };
        Some(Self { kind: GeneratorKind::JoinedGnp(n, p), seed: self.seed })
    }

    /// Builds the graph. Only a sample of G(n, p) that exceeds the limit on edges can fail.
    pub fn build(&self) -> Result<Population, GraphError> {
        self.build_with_direction(matches!(self.kind, GeneratorKind::DirectedRing(_)))
    }

    /// Builds the graph as directed or undirected, whatever its family is.
    ///
    /// Arcs go round a ring, and round the rows and columns of a torus. Any other arc starts at its lower index.
    pub(crate) fn build_with_direction(&self, is_directed: bool) -> Result<Population, GraphError> {
        let rng = &mut SeededRng::new(self.seed, Stream::Graph);
        let mut positions: Option<Vec<Point>> = None;
        let mut edges: Vec<Pair> = match self.kind {
            GeneratorKind::Ring(n) | GeneratorKind::DirectedRing(n) => {
                build_path(0..n).chain([[n - 1, 0]]).collect()
            }
            GeneratorKind::Path(n) => build_path(0..n).collect(),
            GeneratorKind::Star(n) => (1..n).map(|leaf| [0, leaf]).collect(),
            GeneratorKind::Complete(n) => return Ok(Graph::new_clique(n, is_directed)?.into()),
            GeneratorKind::Grid(rows, columns) => build_lattice(rows, columns, false),
            GeneratorKind::Torus(rows, columns) => build_lattice(rows, columns, true),
            GeneratorKind::Hypercube(dimension) => build_hypercube(dimension),
            GeneratorKind::Barbell(clique) => {
                let bridge = [clique - 1, clique];
                iterate_pairs(0..clique).chain([bridge]).chain(iterate_pairs(clique..2 * clique)).collect()
            }
            GeneratorKind::Lollipop(clique, tail) => {
                iterate_pairs(0..clique).chain(build_path(clique - 1..clique + tail)).collect()
            }
            GeneratorKind::Tree(n) => random::sample_tree(n, rng),
            GeneratorKind::Regular(n, degree) => random::sample_regular(n, degree, rng),
            GeneratorKind::Gnp(n, p) => random::sample_gnp(n, p, rng),
            GeneratorKind::JoinedGnp(n, p) => random::sample_joined_gnp(n, p, rng),
            GeneratorKind::Flock(n) => flock::build_edges(positions.insert(flock::sample_points(n, rng))),
        };
        if is_directed && self.family().is_random {
            // The order in which a sampler emits the ends of an edge has no meaning.
            for edge in &mut edges {
                *edge = super::sort_ends(*edge);
            }
        }
        let graph = Graph::new(self.node_count(), edges, is_directed)?;
        Ok(Population { positions, ..graph.into() })
    }

    /// Returns the diameter of a vertex-transitive family, for which a search would be slow.
    pub fn get_known_diameter(&self) -> Option<u32> {
        match self.kind {
            GeneratorKind::Ring(n) | GeneratorKind::DirectedRing(n) | GeneratorKind::Regular(n, 2) => {
                Some(n / 2)
            }
            GeneratorKind::Complete(_) => Some(1),
            GeneratorKind::Torus(rows, columns) => Some(rows / 2 + columns / 2),
            GeneratorKind::Hypercube(dimension) => Some(dimension),
            _ => None,
        }
    }
}

impl FromStr for Generator {
    type Err = GeneratorError;

    fn from_str(text: &str) -> Result<Self, GeneratorError> {
        let text = text.trim();
        let (name, rest) = text.split_once(':').unwrap_or((text, ""));
        let family =
            Family::from_name(name.trim()).ok_or_else(|| GeneratorError::UnknownFamily(name.to_owned()))?;
        let malformed = || GeneratorError::Malformed { text: text.to_owned(), example: family.example };
        let (arguments, seed) = match rest.split_once('@') {
            Some(_) if !family.is_random => return Err(GeneratorError::UnexpectedSeed(family.name())),
            Some((arguments, seed)) => {
                let seed = parse_count(seed).ok().and_then(|seed| seed.try_into().ok());
                (arguments, seed.ok_or_else(malformed)?)
            }
            None => (rest, DEFAULT_SEED),
        };
        let kind = GeneratorKind::parse(family.name(), arguments)?.ok_or_else(malformed)?;
        kind.validate()?;
        Ok(Self { kind, seed })
    }
}

impl fmt::Display for Generator {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}", self.kind.name(), self.kind.format_arguments())?;
        if self.seed == DEFAULT_SEED { Ok(()) } else { write!(f, "@{}", self.seed) }
    }
}

impl From<Generator> for String {
    fn from(generator: Generator) -> String {
        generator.to_string()
    }
}

impl TryFrom<String> for Generator {
    type Error = GeneratorError;

    fn try_from(text: String) -> Result<Self, GeneratorError> {
        text.parse()
    }
}
