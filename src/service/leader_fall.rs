//! Finds settings under which terms end often enough to watch, and a leader is elected again after each.
//!
//! It searches tmax by simulating the run that the page will show. The parameters of a virus are set so that an
//! election takes about as long as a timer needs to run out. Where no tmax will do, as for the hub of a star, or where
//! the graph is too large to search, rivals are planted instead.

use serde::{Deserialize, Serialize};

use super::host::{Host, Service};
use crate::editor::Shared;
use crate::graph::{DiameterSearch, Graph, Population};
use crate::number_format::format_compact;
use crate::protocol::{FaultPreset, GraphMetrics, ParameterKey, StartPreset};
use crate::scenario::{ScenarioError, Settings};
use crate::simulation::{Event, EventKind, Start, StopCondition};

/// The steps that a search may simulate in all: a few seconds' work.
const MAX_SEARCH_STEPS: u128 = 400_000_000;
/// A candidate is simulated for this many times the approximate length of an election.
const ELECTIONS_PER_WINDOW: u128 = 40;
/// The shortest simulation of a candidate, in steps.
const MIN_WINDOW_STEPS: u128 = 2000;
/// A candidate needs a single leader in at least half of its window, and no term longer than this part of it.
const MIN_TERMS_PER_WINDOW: u128 = 4;
/// The number of times that rivals are planted.
const PLANTING_COUNT: u128 = 20;
/// The interval between two plantings, as a multiple of the approximate length of an election.
const ELECTIONS_PER_PLANTING: u128 = 4;
/// A timer loses about 2 for each edge that it crosses on a path, and this leaves a margin.
const DECREMENTS_PER_HOP: u128 = 3;
/// The first planting comes within this many steps, which the page simulates in about a second.
const MAX_FIRST_PLANTING_STEP: u128 = 20_000_000;

/// Settings under which leaders fall.
#[derive(Debug, Serialize, Deserialize)]
pub struct FallPlan {
    /// They have the safe start.
    pub settings: Settings,
    /// The length of the longest of the first terms, in steps.
    pub term_steps: u128,
    /// Sentences that say what was changed.
    pub description: String,
}

/// The worker that answers a population and its settings with a plan. The page cancels it by terminating it.
#[derive(Default)]
pub struct LeaderFallService;

impl Service for LeaderFallService {
    const NAME: &str = "leader-fall";
    type Request = (Shared<Population>, Box<Settings>);
    type Reply = Result<FallPlan, ScenarioError>;

    fn handle_request(&mut self, (population, settings): Self::Request, host: &impl Host<Self::Reply>) {
        host.send_reply(plan_fall(&population, &settings, MAX_SEARCH_STEPS));
    }
}

/// How terms end with one value of tmax.
enum CandidateClass {
    /// Timers run out so often that there is seldom a single leader.
    TooLow,
    /// A term outlasts the user's attention.
    TooHigh,
    /// Terms end and elections succeed. The longest term has this many steps.
    Suitable(u128),
}

/// Returns a plan for `settings` after simulating at most `max_steps`.
fn plan_fall(
    population: &Population,
    settings: &Settings,
    max_steps: u128,
) -> Result<FallPlan, ScenarioError> {
    let planner = Planner::new(population, settings)?;
    let parameter = planner.timer_parameter;
    let mut remaining_steps = max_steps;
    let mut highest_too_low = 0;
    let mut lowest_too_high = None;
    loop {
        let tmax =
            lowest_too_high.map_or(2 * highest_too_low.max(1), |high: u128| high.midpoint(highest_too_low));
        let window_steps =
            (ELECTIONS_PER_WINDOW * planner.estimate_election_steps(tmax)).max(MIN_WINDOW_STEPS);
        if tmax == highest_too_low || window_steps > remaining_steps {
            return planner.plan_rivals(&population.graph, tmax);
        }
        remaining_steps -= window_steps;
        let mut candidate = planner.create_settings(tmax)?;
        candidate.parameter_overrides.set(parameter, Some(tmax))?;
        match classify_candidate(population, &candidate, window_steps)? {
            CandidateClass::TooLow => highest_too_low = tmax,
            CandidateClass::TooHigh => lowest_too_high = Some(tmax),
            CandidateClass::Suitable(term_steps) => {
                let description = format!(
                    "From the safe start with {parameter} = {tmax}, timers run out.{}",
                    planner.describe_virus()
                );
                return Ok(FallPlan { settings: candidate, term_steps, description });
            }
        }
    }
}

fn classify_candidate(
    population: &Population,
    settings: &Settings,
    window_steps: u128,
) -> Result<CandidateClass, ScenarioError> {
    let mut simulation = settings.create_run(population)?;
    simulation.advance(StopCondition::at_step(window_steps), u64::MAX);
    let terms = simulation.terms();
    let longest_term = terms.max_length.max(simulation.holding_time());
    Ok(if 2 * (terms.total_length + simulation.holding_time()) < window_steps {
        CandidateClass::TooLow
    } else if MIN_TERMS_PER_WINDOW * longest_term > window_steps {
        CandidateClass::TooHigh
    } else {
        CandidateClass::Suitable(longest_term)
    })
}

/// Derives settings from a timer length: the value that a timer needs to last across the graph.
struct Planner<'a> {
    settings: &'a Settings,
    metrics: GraphMetrics,
    /// The name of the parameter that plays the part of tmax.
    timer_parameter: &'a str,
    /// Whether the protocol has the parameters of a virus, a shield and a coin.
    has_virus: bool,
}

impl<'a> Planner<'a> {
    fn new(population: &Population, settings: &'a Settings) -> Result<Self, ScenarioError> {
        let timer_parameter = (settings.protocol.features().timer_parameter()).ok_or_else(|| {
            ScenarioError::for_field("protocol", "no parameter of the protocol bounds a timer")
        })?;
        let parameters = settings.protocol.list_used_parameters();
        let has_virus = [ParameterKey::Tvirus, ParameterKey::Tshld, ParameterKey::InverseP]
            .iter()
            .all(|key| parameters.contains(&key.name()));
        Ok(Self {
            settings,
            metrics: GraphMetrics::from_graph(&population.graph),
            timer_parameter,
            has_virus,
        })
    }

    /// Returns a shield that outlasts a virus of `timer_length`, even at the agent that interacts most often.
    fn compute_shield(&self, timer_length: u128) -> u128 {
        let GraphMetrics { node_count, arc_count, max_degree, .. } = self.metrics;
        // The mean degree is 2m/n, so this is twice the ratio of the largest degree to the mean.
        let factor = (u128::from(max_degree) * u128::from(node_count)).div_ceil(arc_count.into());
        2 * factor * timer_length
    }

    /// With this 1/p about half of the leaders have a shield, so each virus kills half of them.
    fn compute_inverse_p(&self, timer_length: u128) -> u128 {
        2 * self.compute_shield(timer_length)
    }

    /// Returns the approximate steps of an election: one virus release or one countdown. An agent initiates one step in n.
    fn estimate_election_steps(&self, timer_length: u128) -> u128 {
        let interaction_count =
            if self.has_virus { self.compute_inverse_p(timer_length) } else { timer_length };
        interaction_count * u128::from(self.metrics.node_count)
    }

    /// Returns settings with the safe start, no events, the default tmax and any virus set for `timer_length`.
    fn create_settings(&self, timer_length: u128) -> Result<Settings, ScenarioError> {
        let start = Start::Preset(StartPreset::Safe);
        let mut settings =
            Settings { start, events: Vec::new(), demonstration: None, ..self.settings.clone() };
        let overrides = &mut settings.parameter_overrides;
        overrides.set(self.timer_parameter, None)?;
        if self.has_virus {
            overrides.set(ParameterKey::Tvirus, Some(timer_length))?;
            overrides.set(ParameterKey::Tshld, Some(self.compute_shield(timer_length)))?;
            overrides.set(ParameterKey::InverseP, Some(self.compute_inverse_p(timer_length)))?;
        }
        Ok(settings)
    }

    fn describe_virus(&self) -> &'static str {
        if self.has_virus { " The virus, shield and coin are set for quick elections." } else { "" }
    }

    /// Plants leaders at regular steps on `graph`. The search ended at `last_tmax`.
    fn plan_rivals(&self, graph: &Graph, last_tmax: u128) -> Result<FallPlan, ScenarioError> {
        let node_count = self.metrics.node_count;
        let mut diameter_search = DiameterSearch::new(graph);
        diameter_search.advance(graph.arc_count());
        let distance = diameter_search.bounds().upper + node_count.ilog2();
        let timer_length = (2 * last_tmax).max(DECREMENTS_PER_HOP * u128::from(distance));
        let interval = ELECTIONS_PER_PLANTING * self.estimate_election_steps(timer_length);
        let first_step = interval.min(MAX_FIRST_PLANTING_STEP);
        let mut settings = self.create_settings(timer_length)?;
        for step in (0..PLANTING_COUNT).map(|index| first_step + index * interval) {
            // At least one of two agents is not the leader.
            for agent in [0, node_count - 1] {
                settings.events.push(Event { step, kind: EventKind::Preset(agent, FaultPreset::Leader) });
            }
        }
        let description = format!(
            "No {} was found that ends terms on this graph and still elects leaders. So the run starts safe, and a \
             fault plants a rival every {} steps.{}",
            self.timer_parameter,
            format_compact(interval),
            self.describe_virus()
        );
        Ok(FallPlan { settings, term_steps: first_step, description })
    }
}

#[cfg(not(target_arch = "wasm32"))]
#[cfg(test)]
mod tests {
    use super::*;
    use crate::scenario::Link;

    /// Plans for the link `fragment`, and asserts that the run has several terms of a visible length that end.
    fn assert_terms_end(fragment: &str, max_steps: u128) -> FallPlan {
        let Link { graph, settings, .. } = Link::parse(fragment);
        let population = graph.unwrap().into_population().unwrap();
        let plan = plan_fall(&population, &settings, max_steps).unwrap();
        let mut simulation = plan.settings.create_run(&population).unwrap();
        simulation.advance(StopCondition::at_step(plan.term_steps), u64::MAX);
        assert!(simulation.terms().finished_count >= 1, "{fragment}: the first term does not end");
        simulation.advance(StopCondition::at_step(20 * plan.term_steps), u64::MAX);
        let visible_terms =
            simulation.finished_terms().iter().filter(|term| 20 * term.length >= plan.term_steps);
        let visible_count = visible_terms.count();
        assert!(visible_count >= 5, "{fragment}: {visible_count} visible terms");
        plan
    }

    #[test]
    fn terms_end_on_graphs_without_a_hub() {
        crate::cli::register_wasm_runtime();
        let graphs = "grid:4x5 ring:12 ring:60 directed-ring:12 path:4 path:30 complete:5 complete:30 torus:6x6 \
            hypercube:5 barbell:5 lollipop:6,5 tree:40 tree:25@3 regular:14,3@2 joined-gnp:50,0.08 flock:100";
        for graph in graphs.split(' ') {
            for protocol in ["id", "random"] {
                for seed in 1..=2 {
                    let plan = assert_terms_end(
                        &format!("protocol={protocol}&graph={graph}&seed={seed}"),
                        MAX_SEARCH_STEPS,
                    );
                    // Under P_RD any agent can lead. In an irregular graph, no one tmax may suit both centre and leaves.
                    let is_irregular =
                        ["tree", "joined-gnp", "flock"].iter().any(|name| graph.starts_with(name));
                    let may_need_rivals = protocol == "random" && is_irregular;
                    assert!(
                        plan.settings.events.is_empty() || may_need_rivals,
                        "{protocol} on {graph} needed rivals"
                    );
                }
            }
        }
    }

    #[test]
    fn terms_end_where_no_tmax_or_no_search_will_do() {
        crate::cli::register_wasm_runtime();
        for protocol in ["id", "random"] {
            for graph in ["path:2", "path:3", "complete:3", "star:4", "star:40", "lollipop:12,1"] {
                assert_terms_end(
                    &format!("protocol={protocol}&graph={graph}&start=no-leader&tmax=3"),
                    MAX_SEARCH_STEPS,
                );
            }
            for graph in ["grid:8x8", "ring:40"] {
                let plan = assert_terms_end(&format!("protocol={protocol}&graph={graph}"), 0);
                assert!(!plan.settings.events.is_empty());
            }
        }
    }
}
