//! With skipping and the timer loop, any text must reach exactly the states that the interpreter alone reaches.

use tenure::language::lexer::{TokenKind, tokenize};
use tenure::protocol::ProtocolKind;
use tenure::rng::{SeededRng, Stream};
use tenure::simulation::{ExecutionMode, Observation, Simulation, StopCondition};

use crate::common::collect_states;
use crate::create_scenario;
use crate::fuzz::list_seeds;
use crate::variants::{edit_source, list_p_id_variants, list_p_rd_variants};

/// The steps at which two runs are compared. The gaps are long enough to be skipped.
const COMPARED_STEPS: [u128; 3] = [1500, 9000, 24_000];

/// Asserts that `source` with `link` agrees with the interpreter. Returns whether it skipped, or `None` if it cannot start.
fn compare_with_interpreter(source: &str, link: &str) -> Option<bool> {
    let scenario = create_scenario(Some(source), link);
    let mut fast = scenario.create_run().ok()?;
    let mut reference = scenario.create_run().unwrap();
    reference.set_execution_mode(ExecutionMode::Interpreted);
    let observation = Observation { watched_predicates: u32::MAX, records_plots: false };
    let population = scenario.graph.clone().into_population().unwrap();
    let mut watching = scenario.settings.create_observed_run(&population, observation).unwrap();
    let observe = |simulation: &mut Simulation, step| {
        simulation.advance(StopCondition::at_step(step), u64::MAX);
        (
            simulation.step(),
            collect_states(simulation),
            simulation.engine().leader_status(),
            *simulation.terms(),
            simulation.failure(),
        )
    };
    for step in COMPARED_STEPS {
        assert_eq!(observe(&mut fast, step), observe(&mut reference, step), "{link}\n{source}");
        watching.advance(StopCondition::at_step(step), u64::MAX);
        assert_eq!(collect_states(&watching), collect_states(&reference), "{link}\n{source}");
        let predicates = watching.engine().leader_status().predicates;
        assert_eq!(predicates, reference.engine().evaluate_predicates(), "{link}\n{source}");
    }
    assert_eq!(reference.skipped_steps(), 0);
    Some(fast.skipped_steps() > 0)
}

#[test]
fn variants_skip_to_the_interpreters_states() {
    let p_rd_parameters = "&tvirus=6&tshld=20&inverse_p=1500";
    for (variants, parameters) in [(list_p_id_variants(), ""), (list_p_rd_variants(), p_rd_parameters)] {
        for (description, source) in variants {
            for graph in ["ring:5", "directed-ring:4"] {
                let link = format!("graph={graph}&tmax=400&start=safe{parameters}");
                assert_eq!(compare_with_interpreter(&source, &link), Some(true), "{description} {link}");
            }
        }
    }
}

/// Each statement is appended to the interaction of P_ID, which has the further variable `extra`.
const DECEPTIVE_STATEMENTS: [&str; 16] = [
    // A side effect at one value of the timer.
    "if x.timer = tmax - 9 then x.extra <- min(x.extra + 1, 999)",
    "if x.timer = tmax - 9 and y.timer = tmax - 9 then y.lid <- id(y)",
    "if (tmax - x.timer) * (tmax - y.timer) = 64 then x.extra <- 1",
    "if x.timer mod 100 = 91 then x.extra <- min(x.extra + 1, 999)",
    // One pair of identifiers that burns faster.
    "if id(x) = 2 and id(y) = 3 then x.timer <- y.timer <- max(x.timer - 1, 0)",
    "if id(x) * id(y) = 6 then x.timer <- max(x.timer - 1, 0)",
    // Counters that wrap, saturate, or count down only sometimes.
    "x.extra <- (x.extra + 1) mod 1000",
    "if x.extra = 0 then x.extra <- 999 else x.extra <- x.extra - 1",
    "if x.timer < tmax - 7 then x.extra <- max(x.extra - 1, 0)",
    "if id(x) != 3 then x.extra <- max(x.extra - 1, 0)",
    "y.extra <- max(y.extra - 1, 0)\nif y.extra = 1 and id(y) = 2 then y.lid <- id(y)",
    // A follower's coin, and nested coins.
    "if x.lid != id(x) then\nwith probability 1/3000: x.extra <- min(x.extra + 1, 999)\nend",
    "with probability 1/3000: x.timer <- tmax / 2",
    "with probability 1/2:\nwith probability 1/2000: y.lid <- id(y)\nend",
    // Errors that are rare.
    "x.extra <- x.extra + 0 / (x.timer - (tmax - 11))",
    "if x.timer < tmax - 10 then x.extra <- 1000",
];

#[test]
fn deceptive_texts_agree_with_the_interpreter() {
    let mut skipping_count = 0;
    for statement in DECEPTIVE_STATEMENTS {
        let appended = format!("16: end if\n{}", statement.replace(" else ", "\nelse "));
        let replacements = [
            ("variable lid", "variable extra in 0..999\nvariable lid"),
            ("16: end if", &appended),
            ("start safe:", "start safe: extra <- 300,"),
        ];
        let source = edit_source("id", &replacements);
        for link in ["graph=ring:5&tmax=400&start=safe", "graph=path:4&tmax=400&seed=2"] {
            skipping_count += u32::from(compare_with_interpreter(&source, link).unwrap());
        }
    }
    assert!(skipping_count >= 4, "only {skipping_count} runs skipped");
}

/// Tokens that can replace one another.
const TOKEN_CLASSES: [&[&str]; 8] = [
    &["x", "y"],
    &["<", ">", "=", "<=", ">=", "!="],
    &["min", "max"],
    &["and", "or"],
    &["0", "1", "2", "tmax", "(tmax - 5)"],
    &["-", "+"],
    &["true", "false"],
    &["timerL", "timerV", "timerS"],
];

/// Replaces one token of the interaction of `source` by another of its class, or deletes one of its lines.
fn mutate_source(source: &str, rng: &mut SeededRng) -> String {
    let interaction = source.find("\ninteraction").unwrap()..source.find("\nstart").unwrap();
    let find_class = |text: &str| TOKEN_CLASSES.into_iter().find(|class| class.contains(&text));
    let mut tokens = tokenize(source);
    tokens.retain(|token| {
        interaction.contains(&token.offset)
            && token.kind != TokenKind::Label
            && find_class(token.text).is_some()
    });
    let token = tokens[rng.sample_below(tokens.len() as u32) as usize];
    let mut mutant = source.to_owned();
    if rng.sample_below(8) == 0 {
        let line_start = source[..token.offset].rfind('\n').unwrap();
        mutant.replace_range(line_start..token.offset + source[token.offset..].find('\n').unwrap(), "");
    } else {
        let class = find_class(token.text).unwrap();
        mutant.replace_range(
            token.offset..token.offset + token.text.len(),
            class[rng.sample_below(class.len() as u32) as usize],
        );
    }
    mutant
}

#[test]
fn mutants_of_the_bundled_texts_agree_with_the_interpreter() {
    let originals = [
        (edit_source("id", &[]), ""),
        (edit_source("random", &[]), "&tvirus=6&tshld=20&inverse_p=1500"),
        (
            edit_source(
                "timer",
                &[
                    ("parameter s", "parameter tmax"),
                    (" s\n", " tmax\n"),
                    ("..s", "..tmax"),
                    ("s / 2", "tmax / 2"),
                ],
            ),
            "",
        ),
    ];
    let mut outcomes = Vec::new();
    for seed in list_seeds(240) {
        let rng = &mut SeededRng::new(seed, Stream::Graph);
        let (original, parameters) = &originals[seed as usize % originals.len()];
        let mut source = mutate_source(original, rng);
        if rng.sample_below(3) == 0 {
            source = mutate_source(&source, rng);
        }
        if ProtocolKind::from_source(&source).is_ok() {
            let graph = ["ring:5", "complete:4", "directed-ring:4", "path:3"][rng.sample_below(4) as usize];
            let start = ["safe", "safe", "all-leaders", "random"][rng.sample_below(4) as usize];
            outcomes.extend(compare_with_interpreter(
                &source,
                &format!("graph={graph}&tmax=400&start={start}&seed={seed}{parameters}"),
            ));
        }
    }
    for has_skipped in [true, false] {
        let count = outcomes.iter().filter(|&&outcome| outcome == has_skipped).count();
        assert!(
            6 * count > outcomes.len(),
            "only {count} of {} mutants have has_skipped = {has_skipped}",
            outcomes.len()
        );
    }
}
