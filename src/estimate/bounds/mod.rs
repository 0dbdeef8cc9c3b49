//! Proved bounds on the expected holding time. The lemmas are those of `docs/estimate.md`.

mod leader;
mod timeout;
mod virus;

pub(super) use leader::{LeaderBounds, ProvedRange, TermParameters, compute_floor_for_any_leader};
pub(super) use timeout::DistanceBound;
pub(super) use virus::{VirusParameters, find_carrier};

/// A factor that covers the rounding of one sum over an agent's neighbours. Bounds apply it outwards.
const ROUNDING_MARGIN: f64 = 1.0 + 1e-9;
