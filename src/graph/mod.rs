//! Interaction graphs: their canonical form, their measures, generators and file formats.

mod adjacency;
mod agent;
mod canonical;
mod clique;
mod components;
mod degrees;
mod diameter;
mod error;
pub mod format;
pub mod generator;
mod population;
mod search;

pub use adjacency::Adjacency;
pub use agent::{Agent, Pair};
pub use canonical::Graph;
pub(crate) use canonical::sort_ends;
pub use components::Components;
pub use diameter::DiameterSearch;
pub use error::{GraphError, check_size};
pub use generator::Generator;
pub use population::{Point, Population};
pub use search::BreadthFirstSearch;
