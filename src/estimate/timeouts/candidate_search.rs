//! The search for sets of followers that have many inner edges and few edges to the other agents.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use super::candidate_set::CandidateSet;
use super::trace::{SetShape, compute_size_class};
use crate::estimate::rooted_graph::RootedGraph;
use crate::graph::Agent;
use crate::rng::{SeededRng, mix_bits};

/// The largest sizes to which sets are grown. Small limits allow many seeds, and large ones few.
const GROWTH_SIZE_LIMITS: [usize; 3] = [12, 100, usize::MAX];
/// The edges that are followed for each of those limits.
const GROWTH_EDGE_BUDGET: u64 = 1_000_000;
/// An agent's neighbours beyond this many times the size limit are ignored while a set grows.
const NEIGHBOURS_PER_AGENT: usize = 16;
/// The number of grown sets that are kept in each size class.
const KEPT_PER_SIZE_CLASS: usize = 6;
/// Grown sets whose scores differ by less than this are taken to be alike.
const SCORE_TOLERANCE: f64 = 1e-9;
/// The number of successive cores of a set that become candidates.
const MAX_CORE_COUNT: usize = 12;

/// Sets with the same shape and the same inner degrees.
struct Family {
    min_decay: f64,
    instances: Vec<Vec<Agent>>,
}

/// Which neighbour of a growing set is added next.
#[derive(Clone, Copy)]
enum GrowthRule {
    /// The one with the largest share of its edges into the set.
    LargestShare,
    /// The one with the most edges into the set.
    MostEdges,
}

/// A grown set, with an approximation of its decay.
struct ScoredSet {
    score: f64,
    agents: Vec<Agent>,
}

/// What is known about an agent with respect to the set at hand.
#[derive(Clone, Copy, Default)]
struct AgentMark {
    is_member: bool,
    is_visited: bool,
    /// The number of its edges to members.
    link_count: u32,
}

/// Collects candidate sets.
pub(super) struct CandidateSearch<'a> {
    graph: &'a RootedGraph,
    /// By shape and a hash of the inner degrees.
    families: BTreeMap<(SetShape, u64), Family>,
    /// By agent. All have the default value between calls.
    marks: Vec<AgentMark>,
}

impl<'a> CandidateSearch<'a> {
    pub fn new(graph: &'a RootedGraph) -> Self {
        Self { graph, families: BTreeMap::new(), marks: vec![AgentMark::default(); graph.node_count()] }
    }

    /// Adds every pair of followers, the cores of all followers, and the best sets that grow greedily from one agent.
    /// Returns the number of edges that it followed.
    pub fn search_graph(&mut self, rng: &mut SeededRng) -> u64 {
        self.add_pairs();
        let mut seeds: Vec<Agent> = self.graph.followers().collect();
        self.add_cores(seeds.clone());
        rng.shuffle(&mut seeds);

        let mut best_sets: BTreeMap<u32, Vec<ScoredSet>> = BTreeMap::new();
        let mut total_edge_count = 0;
        for size_limit in GROWTH_SIZE_LIMITS {
            let budget_end = total_edge_count + GROWTH_EDGE_BUDGET;
            for &seed in &seeds {
                for rule in [GrowthRule::LargestShare, GrowthRule::MostEdges] {
                    total_edge_count += self.grow_set(seed, rule, size_limit, &mut best_sets);
                }
                if total_edge_count > budget_end {
                    break;
                }
            }
            if size_limit >= seeds.len() {
                break;
            }
        }
        for set in best_sets.into_values().flatten() {
            self.add_cores(set.agents);
        }
        total_edge_count
    }

    fn add_pairs(&mut self) {
        for [first, second] in self.graph.follower_edges() {
            let counts = self.graph.count_pair_edges([first, second]);
            let shape = SetShape {
                agent_count: 2,
                inner_edge_count: counts.inner,
                incident_edge_count: counts.incident,
            };
            let decay = libm::log(f64::from(counts.incident) / f64::from(counts.inner));
            self.add_instance(shape, 0, decay, vec![first.min(second), first.max(second)]);
        }
    }

    fn add_instance(&mut self, shape: SetShape, degree_hash: u64, min_decay: f64, agents: Vec<Agent>) {
        let family =
            self.families.entry((shape, degree_hash)).or_insert(Family { min_decay, instances: Vec::new() });
        family.instances.push(agents);
    }

    /// Grows a set from `seed`, one neighbour at a time, and offers its best prefix of each size class to
    /// `best_sets`. Returns the number of edges that it followed.
    fn grow_set(
        &mut self,
        seed: Agent,
        rule: GrowthRule,
        size_limit: usize,
        best_sets: &mut BTreeMap<u32, Vec<ScoredSet>>,
    ) -> u64 {
        let graph = self.graph;
        let mut members = Vec::new();
        let mut touched_agents = vec![seed];
        let mut queue = BinaryHeap::from([(0, Reverse(0), seed)]);
        let mut degree_sum = 0;
        let mut inner_degree_sum = 0;
        let mut inverse_degree_sum = 0.0;
        // By size class, the least score and the size that has it.
        let mut best_prefixes: BTreeMap<u32, (f64, usize)> = BTreeMap::new();
        while members.len() < size_limit
            && let Some((_, _, agent)) = queue.pop()
        {
            let mark = &mut self.marks[agent as usize];
            if std::mem::replace(&mut mark.is_member, true) {
                continue;
            }
            members.push(agent);
            degree_sum += graph.degree(agent);
            inner_degree_sum += 2 * mark.link_count;
            inverse_degree_sum += 1.0 / f64::from(graph.degree(agent));
            if members.len() > 2 {
                // The rate of interactions across the cut, over the rate at which a typical member meets another.
                let cut_size = f64::from(degree_sum - inner_degree_sum);
                let inner_share = f64::from(inner_degree_sum) / f64::from(degree_sum);
                let score = cut_size * inverse_degree_sum / members.len() as f64 / inner_share;
                let best =
                    best_prefixes.entry(compute_size_class(members.len())).or_insert((f64::INFINITY, 0));
                if score < best.0 {
                    *best = (score, members.len());
                }
            }
            for &neighbour in
                graph.neighbours(agent).iter().take(size_limit.saturating_mul(NEIGHBOURS_PER_AGENT))
            {
                let mark = &mut self.marks[neighbour as usize];
                if neighbour == graph.leader || mark.is_member {
                    continue;
                }
                mark.link_count += 1;
                let priority = match rule {
                    GrowthRule::LargestShare => {
                        (u64::from(mark.link_count) << 24) / u64::from(graph.degree(neighbour))
                    }
                    GrowthRule::MostEdges => mark.link_count.into(),
                };
                queue.push((priority, Reverse(graph.degree(neighbour)), neighbour));
                touched_agents.push(neighbour);
            }
        }
        self.clear_marks(&touched_agents);
        for (size_class, (score, size)) in best_prefixes {
            keep_if_best(best_sets.entry(size_class).or_default(), score, &members[..size]);
        }
        touched_agents.len() as u64
    }

    fn clear_marks(&mut self, agents: &[Agent]) {
        for &agent in agents {
            self.marks[agent as usize] = AgentMark::default();
        }
    }

    /// Adds the components of `agents`, and those of each core that is left when the members with the fewest inner
    /// edges are removed.
    pub fn add_cores(&mut self, mut agents: Vec<Agent>) {
        for _ in 0..MAX_CORE_COUNT {
            self.mark_members(&agents);
            for &agent in &agents {
                self.add_component(agent);
            }
            self.remove_outer_shell(&agents);
            let core = agents.iter().copied().filter(|&agent| self.marks[agent as usize].is_member).collect();
            self.clear_marks(&std::mem::replace(&mut agents, core));
        }
    }

    fn mark_members(&mut self, agents: &[Agent]) {
        for &agent in agents {
            self.marks[agent as usize].is_member = true;
        }
        for &agent in agents {
            let neighbours = self.graph.neighbours(agent).iter();
            let link_count =
                neighbours.filter(|&&neighbour| self.marks[neighbour as usize].is_member).count();
            self.marks[agent as usize].link_count = link_count as u32;
        }
    }

    /// Unmarks members until each that is left has more inner edges than the least that any had.
    fn remove_outer_shell(&mut self, agents: &[Agent]) {
        let least_link_count =
            agents.iter().map(|&agent| self.marks[agent as usize].link_count).min().unwrap_or(0);
        let mut stack = agents.to_vec();
        while let Some(agent) = stack.pop() {
            let mark = &mut self.marks[agent as usize];
            if !mark.is_member || mark.link_count > least_link_count {
                continue;
            }
            mark.is_member = false;
            for &neighbour in self.graph.neighbours(agent) {
                let mark = &mut self.marks[neighbour as usize];
                if mark.is_member {
                    mark.link_count -= 1;
                    stack.push(neighbour);
                }
            }
        }
    }

    /// Adds the component of the marked members that contains `start`, unless it has been visited or is a pair.
    fn add_component(&mut self, start: Agent) {
        let mut agents = Vec::new();
        let mut stack = vec![start];
        while let Some(agent) = stack.pop() {
            let mark = &mut self.marks[agent as usize];
            if mark.is_member && !std::mem::replace(&mut mark.is_visited, true) {
                agents.push(agent);
                stack.extend(self.graph.neighbours(agent));
            }
        }
        if agents.len() <= 2 {
            return;
        }
        agents.sort_unstable();
        let link_counts = agents.iter().map(|&agent| self.marks[agent as usize].link_count);
        let inner_edge_count = link_counts.clone().sum::<u32>() / 2;
        let least_link_count = link_counts.clone().min().unwrap_or(1);
        let degree_hash = link_counts.fold(0u64, |hash, count| hash.wrapping_add(mix_bits(count.into())));
        let incident_edge_count =
            agents.iter().map(|&agent| self.graph.degree(agent)).sum::<u32>() - inner_edge_count;
        let cut_size = incident_edge_count - inner_edge_count;
        let min_decay = libm::log1p(f64::from(cut_size) / f64::from(least_link_count));
        let shape = SetShape { agent_count: agents.len() as u32, inner_edge_count, incident_edge_count };
        self.add_instance(shape, degree_hash, min_decay, agents);
    }

    /// Returns the candidates, in increasing order of the lower bounds on their decays.
    pub fn into_sets(self) -> Vec<CandidateSet> {
        let sum_distances = |agents: &Vec<Agent>| {
            agents.iter().map(|&agent| u64::from(self.graph.distance(agent))).sum::<u64>()
        };
        let mut sets = Vec::new();
        for ((shape, _), Family { min_decay, mut instances }) in self.families {
            instances.sort_unstable();
            instances.dedup();
            instances.sort_by_cached_key(|agents| Reverse(sum_distances(agents)));
            sets.push(CandidateSet::new(instances, shape, min_decay));
        }
        CandidateSet::sort_by_decay(&mut sets);
        sets
    }
}

/// Inserts a set into `kept`, which is sorted by score, if it is among the best and no kept one has its score.
fn keep_if_best(kept: &mut Vec<ScoredSet>, score: f64, agents: &[Agent]) {
    let index = kept.partition_point(|set| set.score < score - SCORE_TOLERANCE);
    let is_new = kept.get(index).is_none_or(|set| set.score > score + SCORE_TOLERANCE);
    if index < KEPT_PER_SIZE_CLASS && is_new {
        kept.insert(index, ScoredSet { score, agents: agents.to_vec() });
        kept.truncate(KEPT_PER_SIZE_CLASS);
    }
}
