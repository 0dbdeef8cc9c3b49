//! The index types of agents and arcs.

/// The index of an agent, from 0.
pub type Agent = u32;

/// Two agents: the ends of an edge, or an arc as (initiator, responder).
pub type Pair = [Agent; 2];
