//! No source may panic, hang or compile to an invalid module, and both backends agree with an independent interpreter.

use tenure::language::lexer::tokenize;
use tenure::protocol::{GraphMetrics, ProtocolKind};
use tenure::rng::{SeededRng, Stream};
use tenure::scenario::Scenario;
use tenure::scheduler::{BernoulliProcess, UniformScheduler};
use tenure::simulation::{Event, EventKind, ExecutionMode, LeaderStatus, Observation, Start, StopCondition};

use crate::common::collect_states;
use crate::generator::ProtocolGenerator;
use crate::interpreter::Interpreter;
use crate::{create_scenario, find_error};

/// Returns `count` seeds, times the environment variable `FUZZ` if that is set.
pub fn list_seeds(count: u64) -> std::ops::Range<u64> {
    0..count * std::env::var("FUZZ").map_or(1, |factor| factor.parse().unwrap())
}

/// How a simulation ended that agreed with the interpreter.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    /// The compiler rejected a leader condition or a safe set that could have no value.
    Rejected,
    RuntimeError,
    NeverSafe,
    ReachedSafe,
}

/// Simulates `scenario` for `step_count` steps, in random slices of at most `max_slice_length`, and asserts that it
/// agrees with the interpreter after each. The scenario's events must all be crashes.
pub fn compare_with_interpreter(scenario: &Scenario, step_count: u128, max_slice_length: u32) -> Outcome {
    let settings = &scenario.settings;
    let population = scenario.graph.clone().into_population().unwrap();
    let metrics = GraphMetrics::from_graph(&population.graph);
    let definition = settings.protocol.definition();
    let source = &definition.source;
    let observation = Observation { watched_predicates: u32::MAX, records_plots: false };
    let mut simulation = match settings.create_observed_run(&population, observation) {
        Ok(simulation) => simulation,
        Err(error) if error.message.contains("must have a value in every state") => return Outcome::Rejected,
        Err(error) => panic!("{error}\n{source}"),
    };
    // Three runs in four are compiled, and the others test the crate's interpreter.
    simulation.set_execution_mode(if settings.seed % 4 == 3 {
        ExecutionMode::Interpreted
    } else {
        ExecutionMode::Compiled
    });
    let mut interpreter = Interpreter {
        program: &definition.program,
        constants: settings.resolve_parameters(&metrics).unwrap().to_constants(&metrics),
        variables: simulation.engine().variables().to_vec(),
        ids: population.collect_ids(),
        states: collect_states(&simulation),
        survivors: (0..simulation.node_count() as usize).collect(),
    };
    let mut scheduler = UniformScheduler::new(&population.graph, settings.seed);
    let mut coins: Vec<BernoulliProcess> = (0..)
        .zip(simulation.engine().coins().to_vec())
        .map(|(index, probability)| BernoulliProcess::new(settings.seed, index, probability))
        .collect();
    let rng = &mut SeededRng::new(settings.seed, Stream::Layout);
    let mut expected_status = LeaderStatus::default();
    let mut convergence_step = None;
    for step in 0..step_count {
        if let Some(&Event { kind: EventKind::Crash(agent), .. }) =
            settings.events.iter().find(|event| event.step == step)
        {
            interpreter.survivors.retain(|&other| other != agent as usize);
            expected_status.is_safe = false;
        }
        expected_status = interpreter.compute_status(expected_status);
        if expected_status.is_safe {
            convergence_step.get_or_insert(step);
        }

        // The simulation runs ahead by one slice, and is compared whenever the interpreter catches up.
        let has_caught_up = simulation.step() == step;
        if has_caught_up && simulation.failure().is_none() {
            assert_eq!(collect_states(&simulation), interpreter.states, "step {step}\n{source}");
            assert_eq!(simulation.engine().leader_status(), expected_status, "step {step}\n{source}");
            assert_eq!(simulation.engine().evaluate_predicates(), expected_status.predicates, "{source}");
            if settings.events.iter().all(|event| event.step > step) {
                assert_eq!(simulation.terms().convergence_step, convergence_step, "step {step}\n{source}");
            }
            if rng.sample_below(2) == 0 {
                simulation.step_once();
            } else {
                simulation.advance(
                    StopCondition::at_step(step + 1 + u128::from(rng.sample_below(max_slice_length))),
                    u64::MAX,
                );
            }
        }

        for coin in &mut coins {
            coin.seek(step);
        }
        let arc = scheduler.get_arcs(step, step + 1)[0].map(|agent| agent as usize);
        if !arc.iter().all(|agent| interpreter.survivors.contains(agent)) {
            continue;
        }
        match interpreter.interact(arc, coins.iter().map(|coin| coin.next_success() == step).collect()) {
            Ok(expected_lines) => {
                assert!(simulation.step() > step, "{:?}\n{source}", simulation.failure());
                if has_caught_up
                    && simulation.step() == step + 1
                    && let Some(interaction) = simulation.last_interaction()
                {
                    assert_eq!(interpreter.to_line_numbers(interaction.lines), expected_lines, "{source}");
                }
            }
            Err(expected_line) => {
                simulation.advance(StopCondition::at_step(step_count), u64::MAX);
                let failure = simulation.failure().expect(source);
                assert_eq!(failure.step, step, "{source}");
                assert_eq!(failure.error.location.line, expected_line, "{source}");
                assert_eq!(collect_states(&simulation), interpreter.states, "{source}");
                assert_eq!(simulation.engine().leader_status(), expected_status, "{source}");
                return Outcome::RuntimeError;
            }
        }
    }
    if convergence_step.is_some() { Outcome::ReachedSafe } else { Outcome::NeverSafe }
}

#[test]
fn random_protocols_agree_with_the_interpreter() {
    let mut outcomes = Vec::new();
    for seed in list_seeds(500) {
        let source = ProtocolGenerator::generate_protocol(SeededRng::new(seed, Stream::Graph), false);
        // A large population has narrower fields.
        let graph = if seed % 50 == 1 {
            "star:1100"
        } else {
            ["complete:3", "ring:5", "directed-ring:4"][seed as usize % 3]
        };
        let mut scenario = create_scenario(Some(&source), &format!("graph={graph}&start=random&seed={seed}"));
        if seed % 4 == 0 {
            scenario.settings.events.push(Event { step: 150, kind: EventKind::Crash(0) });
        }
        outcomes.push(compare_with_interpreter(&scenario, 400, 120));
    }
    for outcome in [Outcome::RuntimeError, Outcome::NeverSafe, Outcome::ReachedSafe] {
        let count = outcomes.iter().filter(|&&other| other == outcome).count();
        assert!(10 * count > outcomes.len(), "only {count} generated protocols have the outcome {outcome:?}");
    }
}

#[test]
fn random_specifications_and_predicates_agree_with_the_interpreter() {
    let mut safe_count = 0;
    for seed in list_seeds(300) {
        let source = ProtocolGenerator::generate_protocol(SeededRng::new(seed, Stream::Graph), true);
        let graph = ["complete:3", "ring:5", "directed-ring:4"][seed as usize % 3];
        let mut scenario = create_scenario(Some(&source), &format!("graph={graph}&start=random&seed={seed}"));
        // A crash of agent 1 leaves a gap in the identifiers.
        if seed % 5 < 2 {
            scenario.settings.events.push(Event { step: 60, kind: EventKind::Crash(seed as u32 % 5) });
        }
        safe_count += u32::from(compare_with_interpreter(&scenario, 200, 40) == Outcome::ReachedSafe);
    }
    assert!(safe_count > 30, "only {safe_count} generated protocols became safe");
}

/// A term begins every few steps, which is too often to recount or to search the agents for each.
#[test]
fn hub_that_keeps_starting_terms_agrees_with_the_interpreter() {
    for safe_condition in ["count(phase = 1) = 1", "all(phase < 3)", "all(phase < 3) and any(phase = 2)"] {
        let source = format!(
            "variable phase in 0..3\nleader when phase > 0\nsafe when {safe_condition}\n\
             interaction\nif id(x) = min_id then x.phase <- (x.phase + 3) mod 4\nstart zero: phase <- 0"
        );
        let scenario = create_scenario(Some(&source), "graph=star:300&start=zero&seed=1");
        assert_eq!(compare_with_interpreter(&scenario, 1500, 900), Outcome::ReachedSafe, "{safe_condition}");
    }
}

#[test]
fn each_operation_is_correct_at_the_limits_of_64_bits() {
    // 3,037,000,499 is the largest integer whose square fits.
    let boundary_values = [
        i64::MIN,
        i64::MIN + 1,
        -(1 << 32),
        -3_037_000_500,
        -2,
        -1,
        0,
        1,
        2,
        3_037_000_499,
        1 << 31,
        1 << 62,
        i64::MAX,
    ];
    for operation in ["x.a + y.a", "x.a - y.a", "x.a * y.a", "x.a / y.a", "x.a mod y.a", "abs(x.a)", "-x.a"] {
        let source =
            format!("variable a in -2^63..2^63 - 1\nleader when a = 0\ninteraction\nx.a <- {operation}");
        let mut scenario = create_scenario(Some(&source), "graph=path:2");
        let mut defined_count = 0;
        for pair in boundary_values.iter().flat_map(|&x| boundary_values.map(|y| [x, y])) {
            let start_states = pair.map(|value| [("a".to_owned(), value.into())].into());
            scenario.settings.start = Start::States(start_states.to_vec());
            defined_count += u32::from(compare_with_interpreter(&scenario, 2, 1) != Outcome::RuntimeError);
        }
        assert!(
            (30..boundary_values.len().pow(2) as u32).contains(&defined_count),
            "{operation} has a value for {defined_count} pairs"
        );
    }
}

#[test]
fn mutated_sources_run_or_are_rejected_with_a_valid_location() {
    let protocols: Vec<ProtocolKind> = ProtocolKind::list_named().collect();
    let sources: Vec<&str> = protocols.iter().map(|protocol| &*protocol.definition().source).collect();
    let unusual_tokens = [
        "\n",
        "\"",
        "é",
        "😀",
        "\0",
        "1e99",
        "0.",
        "9223372036854775807",
        "-",
        "Ω",
        "let t =",
        "random(1, 0)",
        "{A, B}",
        "end",
    ];
    let library_tokens: Vec<&str> =
        sources.iter().flat_map(|source| tokenize(source)).map(|token| token.text).collect();
    let mut compiled_count = 0;
    for seed in list_seeds(12_000) {
        let rng = &mut SeededRng::new(seed, Stream::Graph);
        let mut sample_index = |count: usize| rng.sample_below(count as u32) as usize;
        let mut source = sources[sample_index(sources.len())].to_owned();
        for _ in 0..1 + sample_index(3) {
            let source_tokens = tokenize(&source);
            let first_index = sample_index(source_tokens.len());
            let last =
                source_tokens[(first_index + [0, 0, 0, 1, 6][sample_index(5)]).min(source_tokens.len() - 1)];
            // One time in eight, the last token is kept.
            let start = source_tokens[first_index].offset;
            let end = last.offset + if sample_index(8) == 0 { 0 } else { last.text.len() };
            let replacement = [
                library_tokens[sample_index(library_tokens.len())],
                unusual_tokens[sample_index(unusual_tokens.len())],
                "",
            ][sample_index(3)];
            source.replace_range(start..end, replacement);
        }
        match ProtocolKind::from_source(&source) {
            Err(error) => {
                let line = source.split('\n').nth(error.location.line as usize - 1).unwrap();
                assert!(error.location.column as usize <= line.chars().count() + 1, "{error}\n{source}");
            }
            // Compiling costs a thousand times as much as parsing.
            Ok(_) if seed % 4 == 0 => {
                compiled_count += 1;
                let message = find_error(&source, "graph=directed-ring:4&start=random").unwrap_or_default();
                assert!(!message.contains("WebAssembly"), "{message}\n{source}");
            }
            Ok(_) => {}
        }
    }
    assert!(compiled_count > 100, "only {compiled_count} sources reached the compiler");
}
