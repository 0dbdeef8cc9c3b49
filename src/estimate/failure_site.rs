//! Forced schedules that end the term of the `safe` start at its likeliest place of failure.

use std::collections::BTreeSet;

use super::bounds::{VirusParameters, find_carrier};
use super::input::EstimateInput;
use super::report::{FailureCause, FailureSite};
use super::rooted_graph::RootedGraph;
use crate::graph::{Agent, Pair};
use crate::language::ast::INITIATOR;
use crate::limits::MAX_COUNT;
use crate::simulation::{Event, EventKind};

/// The number of events that fit in a link of a moderate length.
const MAX_EVENT_COUNT: usize = 120;

/// `count` consecutive interactions on one edge.
#[derive(Clone, Copy)]
struct Burst {
    edge: Pair,
    count: u128,
}

/// Describes a timeout among `agents`, which are sorted and connected: they interact in rounds until a timer is 0.
pub(super) fn describe_timeout(graph: &RootedGraph, agents: &[Agent], tmax: u128) -> FailureSite {
    let mut edges = find_edge_cover(graph, agents);
    if edges.len() > MAX_EVENT_COUNT / 2 {
        edges.truncate(1);
    }
    let round_count = if edges.len() == 1 { 1 } else { tmax.min((MAX_EVENT_COUNT / edges.len()) as u128) };
    let mut bursts = Vec::new();
    for round in 0..round_count {
        let count = tmax / round_count + u128::from(round < tmax % round_count);
        // The first edge of the last round ends the term.
        let round_edges = if round + 1 == round_count { &edges[..1] } else { &edges };
        bursts.extend(round_edges.iter().map(|&edge| Burst { edge, count }));
    }
    create_site(graph, FailureCause::Timeout, agents.to_vec(), Vec::new(), &bursts)
}

/// Returns edges within `agents` that cover them. Each has an agent that no earlier one has, so that a round over
/// them raises every deficit by the same amount.
fn find_edge_cover(graph: &RootedGraph, agents: &[Agent]) -> Vec<Pair> {
    let mut edges = Vec::new();
    let mut covered_agents = BTreeSet::new();
    for &agent in agents.iter().rev() {
        let partners =
            graph.neighbours(agent).iter().copied().filter(|partner| agents.binary_search(partner).is_ok());
        if let Some(partner) = partners.min_by_key(|partner| covered_agents.contains(partner))
            && covered_agents.insert(agent)
        {
            covered_agents.insert(partner);
            edges.push([agent, partner]);
        }
    }
    edges
}

/// Describes a death by virus: a release is planted, and the virus waits at `preferred_agent`, or nearer if it cannot
/// return from there in time, while the leader's shield is decremented to 0.
pub(super) fn describe_virus_death(
    input: &EstimateInput,
    graph: &RootedGraph,
    virus: VirusParameters,
    preferred_agent: Option<Agent>,
) -> FailureSite {
    let leader = graph.leader;
    let partners = graph.neighbours(leader);
    let second_neighbour = graph.neighbours(partners[0]).iter().copied().find(|&agent| agent != leader);
    let can_wait_at = |&agent: &Agent| {
        let can_return = 2 * u128::from(graph.distance(agent)) < virus.tvirus;
        virus.tshld > 1 && can_return && agent != leader && partners.iter().any(|&partner| partner != agent)
    };
    let waiting_agent =
        [preferred_agent, find_carrier(graph), second_neighbour].into_iter().flatten().find(can_wait_at);

    let mut return_path = Vec::new();
    let mut agent = waiting_agent.unwrap_or(leader);
    while let Some(&nearer) =
        graph.neighbours(agent).iter().find(|&&other| graph.distance(other) < graph.distance(agent))
    {
        return_path.push(Burst { edge: [nearer, agent], count: 1 });
        agent = nearer;
    }
    let partner = partners.iter().copied().find(|&agent| Some(agent) != waiting_agent).unwrap_or(partners[0]);
    // The first interaction of the outward path has decremented the shield once.
    let decrement_count = (virus.tshld - u128::from(waiting_agent.is_some())).max(1);
    let decrements = Burst { edge: [leader, partner], count: decrement_count };
    let mut bursts: Vec<Burst> =
        return_path.iter().rev().chain([&decrements]).chain(&return_path).copied().collect();

    // On an undirected graph the leader's shield is decremented in one position only.
    let rule = input.model.virus.expect("the protocol has a virus");
    if rule.coins[INITIATOR].is_none() {
        bursts.iter_mut().for_each(|burst| burst.edge.reverse());
    }

    let values = [(rule.virus_variable, virus.tvirus), (rule.shield_variable, virus.tshld)]
        .map(|(variable, value)| (input.get_variable_name(variable).to_owned(), value as i128));
    let release = Event { step: 0, kind: EventKind::Set(leader, values.into()) };
    let mut site = create_site(
        graph,
        FailureCause::Virus,
        vec![waiting_agent.unwrap_or(leader)],
        vec![release],
        &bursts,
    );
    if virus.tvirus < 2 {
        // Such a virus kills only in the step of its release, and an event cannot force a coin.
        site.events.clear();
    }
    site
}

fn create_site(
    graph: &RootedGraph,
    cause: FailureCause,
    agents: Vec<Agent>,
    mut events: Vec<Event>,
    bursts: &[Burst],
) -> FailureSite {
    let mut step_count = 0u128;
    for &Burst { edge: [first, second], count } in bursts {
        let arc = if !graph.is_directed || graph.has_edge([first, second]) {
            [first, second]
        } else {
            [second, first]
        };
        events.push(Event { step: step_count, kind: EventKind::Interact { arc, count } });
        step_count += count;
    }
    if step_count > MAX_COUNT {
        events.clear();
    }
    FailureSite { cause, agents, events, step_count }
}
