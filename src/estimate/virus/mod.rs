//! The second way in which a term of P_RD ends: the leader's shield reaches zero before its own virus does.

mod ages;
mod direct;
mod importance;
mod path_sampler;
mod sampler;

pub(super) use ages::VirusAges;
pub(super) use sampler::VirusSampler;
