//! Generates `tests/reference/generated-holding-times.jsonl`: random scenarios with their expected holding times.
//!
//! It shares no code with the library. Small cases are solved exactly, and larger ones are simulated directly.
//! Agent 0 leads in all of them. Usage: `cargo run --release --example holding_times -- SEED COUNT`.

use std::collections::HashMap;

/// The trials of a direct simulation, for a standard error of about 0.02 in log₁₀.
const TRIAL_COUNT: usize = 500;
/// With so large a 1/p, two viruses are never present together.
const RARE_INVERSE_P: u64 = 1_000_000_000;
/// With so large a tmax, timeouts are negligible beside the virus.
const LARGE_TMAX: usize = 4000;

/// SplitMix64.
struct Rng(u64);

impl Rng {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut word = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        word = (word ^ (word >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        (((word >> 32) * bound as u64) >> 32) as usize
    }

    fn between(&mut self, low: usize, high: usize) -> usize {
        low + self.below(high - low + 1)
    }
}

struct Graph {
    node_count: usize,
    edges: Vec<[usize; 2]>,
    is_directed: bool,
}

impl Graph {
    /// Draws a path-like, star-like or uniform tree, adds no, few or many edges, and picks a random leader.
    fn draw(node_count: usize, rng: &mut Rng) -> Self {
        let mut labels: Vec<usize> = (0..node_count).collect();
        for index in 1..node_count {
            labels.swap(index, rng.below(index + 1));
        }
        let tree_kind = rng.below(4);
        let mut edges = Vec::new();
        for child in 1..node_count {
            let parent = match tree_kind {
                0 => child - 1,
                1 => rng.below(child.min(2)),
                _ => rng.below(child),
            };
            edges.push([labels[parent], labels[child]]);
        }
        let extra_count = [0, 1, node_count / 2, 3 * node_count][rng.below(4)];
        let is_directed = rng.below(5) == 0;
        for _ in 0..extra_count {
            let [from, to] = [rng.below(node_count), rng.below(node_count)];
            if from != to && !edges.contains(&[from, to]) && (is_directed || !edges.contains(&[to, from])) {
                edges.push([from, to]);
            }
        }
        Self { node_count, edges, is_directed }
    }

    fn list_arcs(&self) -> Vec<[usize; 2]> {
        let reversed = self.edges.iter().filter(|_| !self.is_directed).map(|&[from, to]| [to, from]);
        self.edges.iter().copied().chain(reversed).collect()
    }

    fn has_follower_edge(&self) -> bool {
        self.edges.iter().any(|edge| !edge.contains(&0))
    }
}

/// The timer rule, on timers that count up from 0. Returns the new value of both.
fn apply_timer_rule(deficits: &mut [u8], [first, second]: [usize; 2]) -> u8 {
    let deficit = if first == 0 || second == 0 { 0 } else { deficits[first].min(deficits[second]) + 1 };
    deficits[first] = deficit;
    deficits[second] = deficit;
    deficit
}

/// Solves P_ID exactly: it propagates the distribution until the hazard of a timeout is constant.
fn solve_timeouts(graph: &Graph, tmax: u8) -> f64 {
    let mut states = vec![vec![0u8; graph.node_count]];
    let mut indices = HashMap::from([(states[0].clone(), 0u32)]);
    let mut successors: Vec<Option<u32>> = Vec::new();
    let mut next_index = 0;
    while next_index < states.len() {
        for &edge in &graph.edges {
            let mut state = states[next_index].clone();
            let is_timeout = apply_timer_rule(&mut state, edge) >= tmax;
            successors.push((!is_timeout).then(|| {
                *indices.entry(state).or_insert_with_key(|state| {
                    states.push(state.clone());
                    states.len() as u32 - 1
                })
            }));
        }
        next_index += 1;
    }
    let mut distribution = vec![0.0; states.len()];
    distribution[0] = 1.0;
    let mut elapsed_mean = 0.0;
    let mut previous_hazard = 0.0;
    // A quick way to fail can give a constant hazard long before a slow but likelier one has arrived.
    let min_step_count = 4 * usize::from(tmax) * graph.edges.len();
    let mut step = 0;
    loop {
        step += 1;
        let survival: f64 = distribution.iter().sum();
        let mut next_distribution = vec![0.0; states.len()];
        let mut timeout_probability = 0.0;
        for (probability, row) in distribution.iter().zip(successors.chunks(graph.edges.len())) {
            for successor in row {
                match successor {
                    Some(index) => next_distribution[*index as usize] += probability / row.len() as f64,
                    None => timeout_probability += probability / row.len() as f64,
                }
            }
        }
        let hazard = timeout_probability / survival;
        if step >= min_step_count && hazard > 0.0 && (hazard / previous_hazard - 1.0).abs() < 1e-7 {
            return elapsed_mean + survival / hazard;
        }
        elapsed_mean += survival;
        previous_hazard = hazard;
        distribution = next_distribution;
    }
}

/// The exact probability that a released virus kills the leader, by recursion over the configurations.
struct VirusSolver {
    arcs: Vec<[usize; 2]>,
    is_directed: bool,
    cache: HashMap<(Vec<u8>, usize), f64>,
}

impl VirusSolver {
    fn compute_death_probability(&mut self, viruses: Vec<u8>, shield: usize) -> f64 {
        if viruses.iter().all(|&virus| virus == 0) {
            return 0.0;
        }
        if let Some(&probability) = self.cache.get(&(viruses.clone(), shield)) {
            return probability;
        }
        let mut probability_sum = 0.0;
        let mut change_count = 0.0;
        for [initiator, responder] in self.arcs.clone() {
            let mut next_viruses = viruses.clone();
            let virus = viruses[initiator].max(viruses[responder]).saturating_sub(1);
            next_viruses[initiator] = virus;
            next_viruses[responder] = virus;
            let is_decremented = initiator == 0 || (self.is_directed && responder == 0);
            let next_shield = shield.saturating_sub(is_decremented.into());
            if (initiator == 0 || responder == 0) && virus > 0 && next_shield == 0 {
                probability_sum += 1.0;
            } else if next_viruses == viruses && next_shield == shield {
                continue;
            } else {
                probability_sum += self.compute_death_probability(next_viruses, next_shield);
            }
            change_count += 1.0;
        }
        self.cache.insert((viruses, shield), probability_sum / change_count);
        probability_sum / change_count
    }
}

/// Solves P_RD exactly, for [`RARE_INVERSE_P`] and without timeouts.
fn solve_virus(graph: &Graph, tvirus: u8, tshld: usize) -> f64 {
    let arcs = graph.list_arcs();
    let can_release = |arc: &&[usize; 2]| arc[0] == 0 || (graph.is_directed && arc[1] == 0);
    let release_rate =
        arcs.iter().filter(can_release).count() as f64 / arcs.len() as f64 / RARE_INVERSE_P as f64;
    let mut viruses = vec![0; graph.node_count];
    viruses[0] = tvirus;
    let mut solver = VirusSolver { arcs, is_directed: graph.is_directed, cache: HashMap::new() };
    1.0 / (release_rate * solver.compute_death_probability(viruses, tshld))
}

/// Returns the steps of one term of P_ID, or `None` if it is longer than `max_steps`.
fn simulate_timeout(graph: &Graph, tmax: u8, max_steps: u64, rng: &mut Rng) -> Option<u64> {
    let mut deficits = vec![0; graph.node_count];
    (1..max_steps)
        .find(|_| apply_timer_rule(&mut deficits, graph.edges[rng.below(graph.edges.len())]) >= tmax)
}

#[derive(Clone, Copy)]
struct VirusParameters {
    tmax: usize,
    tvirus: usize,
    tshld: usize,
    inverse_p: usize,
}

/// Returns the steps of one term of P_RD, which follows Protocol 2 of the paper.
fn simulate_random_protocol(
    graph: &Graph,
    arcs: &[[usize; 2]],
    parameters: VirusParameters,
    rng: &mut Rng,
) -> u64 {
    let mut is_alive = vec![false; graph.node_count];
    is_alive[0] = true;
    let mut timers = vec![parameters.tmax; graph.node_count];
    let mut viruses = vec![0usize; graph.node_count];
    let mut shields = vec![0usize; graph.node_count];
    let mut step = 0;
    loop {
        step += 1;
        let [x, y] = arcs[rng.below(arcs.len())];
        let mut timer = timers[x].max(timers[y]).saturating_sub(1);
        if is_alive[x] || is_alive[y] || timer == 0 {
            is_alive[x] |= !is_alive[y];
            timer = parameters.tmax;
        }
        let virus = viruses[x].max(viruses[y]).saturating_sub(1);
        for agent in [x, y] {
            timers[agent] = timer;
            viruses[agent] = virus;
            if agent == x || graph.is_directed {
                shields[agent] = shields[agent].saturating_sub(1);
                if is_alive[agent] && rng.below(parameters.inverse_p) == 0 {
                    shields[agent] = parameters.tshld;
                    viruses[agent] = parameters.tvirus;
                }
            }
            is_alive[agent] &= viruses[agent] == 0 || shields[agent] > 0;
        }
        if [x, y].iter().any(|&agent| is_alive[agent] != (agent == 0)) {
            return step;
        }
    }
}

/// A scenario's protocol and parameters as JSON fields, with its holding time.
struct Case {
    method: &'static str,
    graph: Graph,
    fields: String,
    log10_steps: f64,
    /// The standard error of `log10_steps`.
    spread: f64,
}

impl Case {
    fn from_trials(graph: Graph, fields: String, mut run_trial: impl FnMut(&Graph) -> u64) -> Self {
        let times: Vec<f64> = (0..TRIAL_COUNT).map(|_| run_trial(&graph) as f64).collect();
        let count = TRIAL_COUNT as f64;
        let mean = times.iter().sum::<f64>() / count;
        let variance = times.iter().map(|time| (time - mean).powi(2)).sum::<f64>() / (count - 1.0);
        let spread = (variance / count).sqrt() / mean * std::f64::consts::LOG10_E;
        Self { method: "simulated", graph, fields, log10_steps: mean.log10(), spread }
    }
}

fn format_id_fields(tmax: usize) -> String {
    format!(r#""protocol":"id","parameters":{{"tmax":{tmax}}}"#)
}

fn format_random_fields(tmax: usize, tvirus: usize, tshld: usize, inverse_p: u64) -> String {
    format!(
        r#""protocol":"random","parameters":{{"tmax":{tmax},"tvirus":{tvirus},"tshld":{tshld},"inverse_p":{inverse_p}}}"#
    )
}

fn draw_exact_timeout_case(rng: &mut Rng) -> Option<Case> {
    let (node_count, max_tmax) = [(4, 170), (5, 30), (5, 30), (6, 15)][rng.below(4)];
    let graph = Some(Graph::draw(node_count, rng)).filter(Graph::has_follower_edge)?;
    let tmax = rng.between(max_tmax / 3, max_tmax);
    let log10_steps = solve_timeouts(&graph, tmax as u8).log10();
    Some(Case { method: "exact", graph, fields: format_id_fields(tmax), log10_steps, spread: 0.0 })
}

fn draw_exact_virus_case(rng: &mut Rng) -> Option<Case> {
    let node_count = rng.between(3, 6);
    let graph = Graph::draw(node_count, rng);
    let tvirus = rng.between(3, [24, 14, 9, 7][node_count - 3]);
    let tshld = rng.between(10, 200);
    let log10_steps = solve_virus(&graph, tvirus as u8, tshld).log10();
    let fields = format_random_fields(LARGE_TMAX, tvirus, tshld, RARE_INVERSE_P);
    (log10_steps < 280.0).then_some(Case { method: "exact", graph, fields, log10_steps, spread: 0.0 })
}

/// Takes the least tmax at which a term outlasts a random limit of up to 4 million steps.
fn draw_simulated_timeout_case(rng: &mut Rng) -> Option<Case> {
    let graph = Some(Graph::draw(rng.between(7, 70), rng)).filter(Graph::has_follower_edge)?;
    let max_steps = [30_000, 1_000_000, 2_000_000, 4_000_000][rng.below(4)];
    let tmax = (2..u8::MAX).find(|&tmax| simulate_timeout(&graph, tmax, max_steps, rng).is_none())?;
    // A mean far above the limit would take too long.
    let ended_count = (0..8).filter_map(|_| simulate_timeout(&graph, tmax, 6_000_000, rng)).count();
    let run_trial = |graph: &Graph| simulate_timeout(graph, tmax, u64::MAX, rng).expect("every term ends");
    (ended_count >= 4).then(|| Case::from_trials(graph, format_id_fields(tmax.into()), run_trial))
}

fn draw_simulated_virus_case(rng: &mut Rng) -> Option<Case> {
    let graph = Some(Graph::draw(rng.between(4, 20), rng)).filter(Graph::has_follower_edge)?;
    let tmax = rng.between(8, 30);
    let tvirus = rng.between(tmax / 2, tmax + 4);
    let parameters =
        VirusParameters { tmax, tvirus, tshld: rng.between(2, tvirus), inverse_p: rng.between(20, 3000) };
    let fields = format_random_fields(tmax, tvirus, parameters.tshld, parameters.inverse_p as u64);
    simulate_timeout(&graph, tmax as u8, 1_000_000, rng)?;
    let arcs = graph.list_arcs();
    Some(Case::from_trials(graph, fields, |graph| simulate_random_protocol(graph, &arcs, parameters, rng)))
}

fn main() {
    let arguments: Vec<u64> =
        std::env::args().skip(1).map(|text| text.parse().expect("an integer")).collect();
    let [seed, count] = arguments[..] else { panic!("expected the arguments SEED and COUNT") };
    let kinds = [
        draw_exact_timeout_case,
        draw_exact_virus_case,
        draw_simulated_timeout_case,
        draw_exact_timeout_case,
        draw_exact_virus_case,
        draw_simulated_timeout_case,
        draw_simulated_virus_case,
    ];
    let rng = &mut Rng(seed);
    for (index, draw_case) in (0..count).zip(kinds.iter().cycle()) {
        let Case { method, graph, fields, log10_steps, spread } = loop {
            if let Some(case) = draw_case(rng) {
                break case;
            }
        };
        let edges = format!("{:?}", graph.edges).replace(' ', "");
        let graph =
            format!(r#"{{"nodes":{},"edges":{edges},"directed":{}}}"#, graph.node_count, graph.is_directed);
        let scenario = format!(r#"{{"version":1,{fields},"graph":{graph},"start":"safe"}}"#);
        println!(
            r#"{{"name":"{method}-{seed}-{index}","log10_steps":{log10_steps:.4},"spread":{spread:.4},"scenario":{scenario}}}"#
        );
    }
}
