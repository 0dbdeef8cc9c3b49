//! A naive engine for P_ID and P_RD, which the real one is compared with.
//!
//! Its transitions, safe sets and starts are written from the paper and `docs/model.md`, and share no code with the
//! crate. It executes every line at every step, and scans the whole configuration. Only the arcs, the coins and the
//! random numbers come from the crate.

use tenure::graph::{Agent, Population};
use tenure::protocol::Probability;
use tenure::rng::{SeededRng, Stream};
use tenure::scenario::Scenario;
use tenure::scheduler::{BernoulliProcess, UniformScheduler};
use tenure::simulation::{FinishedTerm, Phase, Term, TermStatistics};

/// What a simulation must report after some step.
#[derive(Clone, Debug, PartialEq)]
pub struct Snapshot {
    /// Each agent's variables, in the order of their declaration in the paper.
    pub states: Vec<Vec<i128>>,
    pub leader_count: u32,
    pub phase: Phase,
    pub terms: TermStatistics,
}

trait NaiveProtocol {
    type Agent;

    /// Returns the agent `id` in the start called `name`. `ids` are the identifiers of all agents.
    fn create_agent(&self, name: &str, id: i128, ids: &[i128], rng: &mut SeededRng) -> Self::Agent;

    /// `coin_outcomes` holds whether the random event of line 11 happens for x, and for y.
    fn interact(&self, x: &mut Self::Agent, y: &mut Self::Agent, coin_outcomes: [bool; 2]);

    fn is_leader(agent: &Self::Agent) -> bool;

    fn is_safe(&self, agents: &[Self::Agent]) -> bool;

    fn list_values(agent: &Self::Agent) -> Vec<i128>;
}

/// Protocol 1.
struct PId {
    tmax: i128,
    is_directed: bool,
}

struct PIdAgent {
    id: i128,
    lid: i128,
    timer: i128,
}

impl NaiveProtocol for PId {
    type Agent = PIdAgent;

    fn create_agent(&self, name: &str, id: i128, ids: &[i128], rng: &mut SeededRng) -> PIdAgent {
        let min_id = *ids.iter().min().unwrap();
        let max_id = *ids.iter().max().unwrap();
        let n = ids.len() as i128;
        let lid = match name {
            "all-leaders" => id,
            "largest-id" => max_id,
            "no-leader" => max_id + 1,
            "false-id" => min_id - 1,
            "safe" => min_id,
            "random" => sample_between(rng, min_id - n, max_id + n),
            _ => panic!("P_ID has no start `{name}`"),
        };
        let timer = if name == "random" { sample_between(rng, 0, self.tmax) } else { self.tmax };
        PIdAgent { id, lid, timer }
    }

    fn interact(&self, x: &mut PIdAgent, y: &mut PIdAgent, _coin_outcomes: [bool; 2]) {
        // Line 1, which the responder also executes on a directed graph.
        if x.lid > x.id {
            x.lid = x.id;
        }
        if self.is_directed && y.lid > y.id {
            y.lid = y.id;
        }
        // Lines 2–10.
        if x.lid < y.lid {
            y.lid = x.lid;
            y.timer = (x.timer - 1).max(0);
            x.timer = y.timer;
        } else if x.lid > y.lid {
            x.lid = y.lid;
            y.timer = (y.timer - 1).max(0);
            x.timer = y.timer;
        } else {
            y.timer = (x.timer - 1).max(y.timer - 1).max(0);
            x.timer = y.timer;
        }
        // Lines 11–16.
        if x.id == x.lid || y.id == y.lid {
            y.timer = self.tmax;
            x.timer = self.tmax;
        } else if x.timer == 0 {
            y.lid = x.id.min(y.id);
            x.lid = y.lid;
            y.timer = self.tmax;
            x.timer = self.tmax;
        }
    }

    fn is_leader(agent: &PIdAgent) -> bool {
        agent.lid == agent.id
    }

    /// S_id of Table 1.
    fn is_safe(&self, agents: &[PIdAgent]) -> bool {
        let v_min = agents.iter().min_by_key(|agent| agent.id).unwrap();
        agents.iter().all(|agent| agent.lid == v_min.id && 2 * agent.timer > self.tmax)
            && v_min.timer == self.tmax
    }

    fn list_values(agent: &PIdAgent) -> Vec<i128> {
        vec![agent.lid, agent.timer]
    }
}

/// Protocol 2.
struct PRd {
    tmax: i128,
    tvirus: i128,
    tshld: i128,
    is_directed: bool,
}

struct PRdAgent {
    is_alive: bool,
    timer_l: i128,
    timer_v: i128,
    timer_s: i128,
}

impl PRd {
    fn execute_lines_9_to_12(&self, agent: &mut PRdAgent, coin_outcome: bool) {
        agent.timer_s = (agent.timer_s - 1).max(0);
        if agent.is_alive && coin_outcome {
            agent.timer_s = self.tshld;
            agent.timer_v = self.tvirus;
        }
    }
}

impl NaiveProtocol for PRd {
    type Agent = PRdAgent;

    fn create_agent(&self, name: &str, id: i128, ids: &[i128], rng: &mut SeededRng) -> PRdAgent {
        let is_alive = match name {
            "all-leaders" => true,
            "no-leader" => false,
            "safe" => ids.iter().all(|&other| id <= other),
            "random" => {
                return PRdAgent {
                    is_alive: rng.sample_below(2) == 1,
                    timer_l: sample_between(rng, 0, self.tmax),
                    timer_v: sample_between(rng, 0, self.tvirus),
                    timer_s: sample_between(rng, 0, self.tshld),
                };
            }
            "barely-safe" => {
                let is_alive = ids.iter().all(|&other| id <= other);
                let exceed_half = |limit: i128| (limit / 2 + 1).min(limit);
                return PRdAgent {
                    is_alive,
                    timer_l: exceed_half(self.tmax),
                    timer_v: self.tvirus,
                    timer_s: if is_alive { exceed_half(self.tshld) } else { 0 },
                };
            }
            _ => panic!("P_RD has no start `{name}`"),
        };
        PRdAgent { is_alive, timer_l: self.tmax, timer_v: 0, timer_s: 0 }
    }

    fn interact(&self, x: &mut PRdAgent, y: &mut PRdAgent, [x_outcome, y_outcome]: [bool; 2]) {
        // Line 1.
        y.timer_l = (x.timer_l - 1).max(y.timer_l - 1).max(0);
        x.timer_l = y.timer_l;
        // Lines 2–7.
        if x.is_alive || y.is_alive {
            y.timer_l = self.tmax;
            x.timer_l = self.tmax;
        } else if x.timer_l == 0 {
            x.is_alive = true;
            y.timer_l = self.tmax;
            x.timer_l = self.tmax;
        }
        // Line 8.
        y.timer_v = (x.timer_v - 1).max(y.timer_v - 1).max(0);
        x.timer_v = y.timer_v;
        self.execute_lines_9_to_12(x, x_outcome);
        if self.is_directed {
            self.execute_lines_9_to_12(y, y_outcome);
        }
        // Lines 13 and 14.
        if x.timer_v > 0 && x.timer_s == 0 {
            x.is_alive = false;
        }
        if y.timer_v > 0 && y.timer_s == 0 {
            y.is_alive = false;
        }
    }

    fn is_leader(agent: &PRdAgent) -> bool {
        agent.is_alive
    }

    /// S_RD of Table 2.
    fn is_safe(&self, agents: &[PRdAgent]) -> bool {
        let leader_count = agents.iter().filter(|agent| agent.is_alive).count();
        let in_g_half = agents.iter().any(|agent| agent.is_alive && 2 * agent.timer_s > self.tshld);
        let in_v_clean = agents.iter().all(|agent| agent.timer_v == 0);
        let in_l_half = leader_count >= 1 && agents.iter().all(|agent| 2 * agent.timer_l > self.tmax);
        let in_l_one = leader_count == 1;
        (in_g_half || in_v_clean) && in_l_half && in_l_one
    }

    fn list_values(agent: &PRdAgent) -> Vec<i128> {
        vec![agent.is_alive.into(), agent.timer_l, agent.timer_v, agent.timer_s]
    }
}

/// Returns a uniform integer in `min..=max`.
fn sample_between(rng: &mut SeededRng, min: i128, max: i128) -> i128 {
    min + rng.sample_up_to((max - min) as u128) as i128
}

/// Returns the snapshots after 0, 1, …, `step_count` steps. `scenario` must have P_ID or P_RD, a named start
/// and no events, and must set every parameter that its transition reads.
pub fn simulate_naively(scenario: &Scenario, step_count: u128) -> Vec<Snapshot> {
    let settings = &scenario.settings;
    let population = scenario.graph.clone().into_population().unwrap();
    // The graph's flag selects the directed variant, even if every arc has its reverse.
    let is_directed = population.graph.is_directed();
    let get_parameter = |name: &str| settings.parameter_overrides.get(name).unwrap() as i128;
    let tmax = get_parameter("tmax");
    match settings.protocol.description().name {
        "id" => simulate(&PId { tmax, is_directed }, &mut [], scenario, &population, step_count),
        "random" => {
            let protocol =
                PRd { tmax, tvirus: get_parameter("tvirus"), tshld: get_parameter("tshld"), is_directed };
            let probability = Probability { numerator: 1, denominator: get_parameter("inverse_p") as u128 };
            let mut coins = [0, 1].map(|index| BernoulliProcess::new(settings.seed, index, probability));
            simulate(&protocol, &mut coins, scenario, &population, step_count)
        }
        other => panic!("`{other}` has no naive engine"),
    }
}

fn simulate<P: NaiveProtocol>(
    protocol: &P,
    coins: &mut [BernoulliProcess],
    scenario: &Scenario,
    population: &Population,
    step_count: u128,
) -> Vec<Snapshot> {
    let seed = scenario.settings.seed;
    let start_name = scenario.settings.start.name().unwrap();
    let ids: Vec<i128> = population.collect_ids().into_iter().map(i128::from).collect();
    let rng = &mut SeededRng::new(seed, Stream::Start);
    let mut agents: Vec<P::Agent> =
        ids.iter().map(|&id| protocol.create_agent(start_name, id, &ids, rng)).collect();
    let mut scheduler = UniformScheduler::new(&population.graph, seed);
    let mut terms = TermStatistics::default();
    let mut snapshots = Vec::new();
    for step in 0..=step_count {
        let leaders: Vec<Agent> =
            (0..).zip(&agents).filter(|(_, agent)| P::is_leader(agent)).map(|(index, _)| index).collect();
        let phase = update_terms(&mut terms, step, &leaders, protocol.is_safe(&agents));
        let states = agents.iter().map(P::list_values).collect();
        snapshots.push(Snapshot { states, leader_count: leaders.len() as u32, phase, terms });

        let mut coin_outcomes = [false; 2];
        for (coin, outcome) in coins.iter_mut().zip(&mut coin_outcomes) {
            coin.seek(step);
            *outcome = coin.next_success() == step;
        }
        let arc = scheduler.get_arcs(step, step + 1)[0];
        let [x, y] = agents.get_disjoint_mut(arc.map(|agent| agent as usize)).unwrap();
        protocol.interact(x, y, coin_outcomes);
    }
    snapshots
}

/// Updates `terms` with the configuration at `step`, and returns its phase.
fn update_terms(terms: &mut TermStatistics, step: u128, leaders: &[Agent], is_safe: bool) -> Phase {
    if let Some(term) = terms.current.take_if(|term| leaders != term.leader.as_slice()) {
        let length = step - term.start_step;
        terms.last_finished = Some(FinishedTerm { term, length });
        terms.finished_count += 1;
        terms.total_length += length;
        terms.max_length = terms.max_length.max(length);
    }
    match *leaders {
        [] => Phase::NoLeader,
        [leader] => {
            let term =
                terms.current.get_or_insert(Term { leader: Some(leader), start_step: step, safe_step: None });
            if is_safe {
                term.safe_step.get_or_insert(step);
                terms.convergence_step.get_or_insert(step);
            }
            if term.safe_step.is_some() { Phase::Safe } else { Phase::OneLeader }
        }
        _ => Phase::Contested,
    }
}
