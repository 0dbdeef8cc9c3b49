//! A local spring simulation in which the agents near a dragged agent follow it. All others stay fixed.
//!
//! The rest state of each edge is its length and direction at the start of the drag, which preserves the shape.

use std::collections::BTreeMap;

use super::collision::{MIN_SPACING, compute_separation};
use super::component_list::ComponentList;
use super::geometry::{
    BoundingBox, MIN_LENGTH, add, add_scaled, clamp_length, compute_quantile, distance, length, multiply, sub,
};
use super::spatial_hash::SpatialHash;
use crate::graph::{Agent, Point};

/// The anchor stiffness of the followers at 1, 2 and 3 hops, relative to the total stiffness of their edges.
const ANCHOR_STIFFNESS_BY_HOP: [f32; 3] = [0.12, 0.2, 0.4];
/// The anchor stiffness of an agent after it is released.
const RELEASED_ANCHOR_STIFFNESS: f32 = 0.1;
/// The limit on the number of followers plus their edges, and on each other list that a step traverses.
const MAX_SIZE: usize = 20_000;
/// The simulation stops when no follower moves farther than this in a step.
const CONVERGENCE_THRESHOLD: f32 = 1e-3;
/// The factor applied to the temperature at each step, which guarantees termination.
const COOLING_FACTOR: f32 = 0.96;
/// The fraction of the distance to its equilibrium that a follower moves in a step.
const SPRING_GAIN: f32 = 0.4;
/// The fraction of an overlap that a follower resolves in a step.
const COLLISION_GAIN: f32 = 0.5;
/// The limit on a follower's displacement in a step.
const MAX_DISPLACEMENT: f32 = 2.0;
/// After a release, agents within this distance of the followers' bounding box are obstacles.
const OBSTACLE_RANGE: f32 = 2.0;
/// The limit on the change of an edge's rest length after an edit, so that a long new edge cannot fold the layout.
const MAX_REST_LENGTH_CHANGE: f32 = 0.5;

/// An edge, as seen from the follower at one end.
struct Spring {
    neighbour: Agent,
    /// The vector from `neighbour` to the follower when the spring is at rest.
    rest_offset: Point,
}

/// An agent that the simulation moves.
struct Follower {
    agent: Agent,
    /// The position at the start of the drag.
    initial_position: Point,
    /// The point to which a spring of `anchor_stiffness` attaches the follower.
    anchor: Point,
    anchor_stiffness: f32,
    springs: Vec<Spring>,
}

/// An agent that followers must not overlap.
#[derive(Clone, Copy)]
struct Obstacle {
    agent: Agent,
    /// The position at the start of the drag.
    initial_position: Point,
}

/// The state of one drag, from its start until the followers are at rest.
pub(super) struct DragSimulation {
    /// The agents whose positions the caller sets, sorted. Empty after the release.
    dragged: Vec<Agent>,
    followers: Vec<Follower>,
    /// The dragged agents and the followers, sorted. The release appends the other agents nearby.
    obstacles: Vec<Obstacle>,
    /// Scales each displacement: 1 after the pointer moves, and 0 at rest.
    temperature: f32,
}

impl DragSimulation {
    /// Starts a drag from `positions`, before the `dragged` agents move. `dragged` and `pinned` must be sorted.
    pub fn new(
        components: &ComponentList,
        positions: &[Point],
        dragged: Vec<Agent>,
        pinned: &[Agent],
    ) -> Self {
        let create_follower = |(agent, stiffness): (Agent, f32)| {
            let position = positions[agent as usize];
            let springs: Vec<Spring> = create_springs(components, positions, agent).collect();
            // A leaf has no anchor, so that the leaves of a hub move rigidly with it.
            let anchor_stiffness = if springs.len() == 1 { 0.0 } else { stiffness };
            Follower { agent, initial_position: position, anchor: position, anchor_stiffness, springs }
        };
        let followers: Vec<Follower> =
            select_followers(components, &dragged, pinned).into_iter().map(create_follower).collect();

        let moving_agents = dragged.iter().copied().chain(followers.iter().map(|follower| follower.agent));
        let mut obstacles: Vec<Obstacle> = moving_agents
            .take(MAX_SIZE)
            .map(|agent| Obstacle { agent, initial_position: positions[agent as usize] })
            .collect();
        obstacles.sort_unstable_by_key(|obstacle| obstacle.agent);
        Self { dragged, followers, obstacles, temperature: 0.0 }
    }

    /// Starts a simulation that moves the `edited` agents off other agents, and adjusts the lengths of their
    /// edges towards the median nearby. `edited` and `pinned` must be sorted.
    pub fn for_edit(
        components: &ComponentList,
        positions: &[Point],
        edited: Vec<Agent>,
        pinned: &[Agent],
    ) -> Self {
        let mut simulation = Self::new(components, positions, edited, pinned);
        let springs = simulation.followers.iter().flat_map(|follower| &follower.springs);
        let lengths = springs.map(|spring| length(spring.rest_offset));
        let target_length = compute_quantile(lengths.collect(), 0.5).unwrap_or(1.0).max(1.0);
        let adjust_length = |spring: Spring| {
            let rest_length = length(spring.rest_offset);
            let change = (target_length - rest_length).clamp(-MAX_REST_LENGTH_CHANGE, MAX_REST_LENGTH_CHANGE);
            let relative_change = change / rest_length.max(MIN_LENGTH);
            Spring {
                rest_offset: add_scaled(spring.rest_offset, spring.rest_offset, relative_change),
                ..spring
            }
        };

        // The release appends the edited agents to the followers.
        let first_edited_index = simulation.followers.len();
        simulation.release(positions, pinned);
        for follower in &mut simulation.followers[first_edited_index..] {
            // An infinite initial distance makes the full `MIN_SPACING` apply to every obstacle.
            follower.initial_position = [f32::INFINITY; 2];
            let springs = create_springs(components, positions, follower.agent);
            follower.springs = springs.take(MAX_SIZE).map(adjust_length).collect();
        }
        simulation
    }

    /// Returns the dragged agents, sorted. Empty after [`Self::release`].
    pub fn dragged(&self) -> &[Agent] {
        &self.dragged
    }

    /// Returns whether [`Self::step`] would move nothing.
    pub fn is_at_rest(&self) -> bool {
        self.temperature == 0.0
    }

    /// Restarts the cooling. Call it whenever the dragged agents move.
    pub fn reset_temperature(&mut self) {
        self.temperature = 1.0;
    }

    /// Stops the `pinned` agents from following. They must be sorted.
    pub fn remove_followers(&mut self, pinned: &[Agent]) {
        self.followers.retain(|follower| !contains(pinned, follower.agent));
    }

    /// Ends the drag. Dragged agents that are not `pinned` become followers, and move off any agent they overlap.
    pub fn release(&mut self, positions: &[Point], pinned: &[Agent]) {
        let released = std::mem::take(&mut self.dragged);
        for &Obstacle { agent, initial_position } in &self.obstacles {
            if contains(&released, agent) && !contains(pinned, agent) {
                self.followers.push(Follower {
                    agent,
                    initial_position,
                    anchor: positions[agent as usize],
                    anchor_stiffness: RELEASED_ANCHOR_STIFFNESS,
                    springs: Vec::new(),
                });
            }
        }
        let bounds = BoundingBox::from_points(
            self.followers.iter().map(|follower| positions[follower.agent as usize]),
        );
        let is_obstacle = |agent| self.obstacles.binary_search_by_key(&agent, |known| known.agent).is_ok();
        let nearby: Vec<Obstacle> = (0..)
            .zip(positions)
            .filter(|&(agent, &position)| {
                bounds.distance_to(position) < OBSTACLE_RANGE && !is_obstacle(agent)
            })
            .map(|(agent, &initial_position)| Obstacle { agent, initial_position })
            .take(MAX_SIZE)
            .collect();
        self.obstacles.extend(nearby);
        self.reset_temperature();
    }

    /// Moves the followers in `positions` by one frame, and returns the units of work done.
    pub fn step(&mut self, positions: &mut [Point]) -> u64 {
        let mut hash = SpatialHash::new(self.obstacles.len(), MIN_SPACING);
        for obstacle in &self.obstacles {
            hash.insert(positions[obstacle.agent as usize]);
        }
        let mut max_displacement = 0f32;
        let mut work = 1 + 5 * self.obstacles.len();
        for (index, follower) in self.followers.iter().enumerate() {
            let position = positions[follower.agent as usize];
            let mut displacement = multiply(follower.compute_equilibrium_offset(positions), SPRING_GAIN);
            let candidates = hash.find_candidates(position).map(|candidate| self.obstacles[candidate]);
            for obstacle in candidates.filter(|obstacle| obstacle.agent != follower.agent) {
                // Agents that were closer than `MIN_SPACING` before the drag may remain that close.
                let spacing = MIN_SPACING.min(distance(follower.initial_position, obstacle.initial_position));
                let obstacle_position = positions[obstacle.agent as usize];
                if let Some(separation) = compute_separation(position, obstacle_position, spacing, index) {
                    displacement = add_scaled(displacement, separation, COLLISION_GAIN);
                }
            }
            displacement = multiply(clamp_length(displacement, MAX_DISPLACEMENT), self.temperature);
            positions[follower.agent as usize] = add(position, displacement);
            max_displacement = max_displacement.max(length(displacement));
            work += 40 + 4 * follower.springs.len();
        }
        let has_converged = max_displacement < CONVERGENCE_THRESHOLD;
        self.temperature = if has_converged { 0.0 } else { self.temperature * COOLING_FACTOR };
        work as u64
    }
}

impl Follower {
    /// Returns the vector from the follower to the point where its springs and its anchor balance.
    fn compute_equilibrium_offset(&self, positions: &[Point]) -> Point {
        let position = positions[self.agent as usize];
        let mut force = multiply(sub(self.anchor, position), self.anchor_stiffness);
        for spring in &self.springs {
            let rest_position = add(positions[spring.neighbour as usize], spring.rest_offset);
            force = add_scaled(force, sub(rest_position, position), 1.0 / self.springs.len() as f32);
        }
        multiply(force, 1.0 / (1.0 + self.anchor_stiffness))
    }
}

/// Returns the agents within three hops of `dragged`, each with its anchor stiffness.
///
/// Paths through `pinned` agents do not count. A hop that would exceed [`MAX_SIZE`] is omitted entirely.
fn select_followers(components: &ComponentList, dragged: &[Agent], pinned: &[Agent]) -> BTreeMap<Agent, f32> {
    let mut followers = BTreeMap::new();
    let mut frontier = dragged.to_vec();
    let mut size = 0;
    for stiffness in ANCHOR_STIFFNESS_BY_HOP {
        frontier = collect_sorted(frontier.iter().flat_map(|&agent| components.neighbours(agent)));
        frontier.retain(|&agent| {
            !followers.contains_key(&agent) && !contains(dragged, agent) && !contains(pinned, agent)
        });
        size += frontier.iter().map(|&agent| 1 + components.neighbours(agent).len()).sum::<usize>();
        if size > MAX_SIZE {
            break;
        }
        followers.extend(frontier.iter().map(|&agent| (agent, stiffness)));
    }
    followers
}

/// Returns a spring for each edge of `agent`, at rest in `positions`.
fn create_springs(
    components: &ComponentList,
    positions: &[Point],
    agent: Agent,
) -> impl Iterator<Item = Spring> {
    components.neighbours(agent).map(move |neighbour| Spring {
        neighbour,
        rest_offset: sub(positions[agent as usize], positions[neighbour as usize]),
    })
}

/// Returns `agents` sorted and deduplicated, the form in which [`DragSimulation`] takes sets of agents.
pub(super) fn collect_sorted(agents: impl Iterator<Item = Agent>) -> Vec<Agent> {
    let mut agents: Vec<Agent> = agents.collect();
    agents.sort_unstable();
    agents.dedup();
    agents
}

fn contains(sorted_agents: &[Agent], agent: Agent) -> bool {
    sorted_agents.binary_search(&agent).is_ok()
}
