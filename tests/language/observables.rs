//! Texts without a leader, plots, predicates, symmetric rules and `degree`.

use tenure::simulation::{
    ExecutionMode, Milestone, Observation, Phase, SeekTarget, Simulation, SimulationConfig, StopCondition,
    StopReason, Timeline,
};

use crate::common::collect_states;
use crate::{create_scenario, find_error, start_simulation};

const MAJORITY: &str = r#"variable opinion in {A, B, U}
safe when all(opinion = A) or all(opinion = B)
plot "undecided" = count(opinion = U)
predicate a_wins when all(opinion = A)

interaction
  if x.opinion != U and y.opinion != U and x.opinion != y.opinion then
    x.opinion <- y.opinion <- U
  else if x.opinion = U then
    x.opinion <- y.opinion
  else if y.opinion = U then
    y.opinion <- x.opinion
  end

start split: opinion <- id mod 2
"#;
const EVERYTHING: Observation = Observation { watched_predicates: u32::MAX, records_plots: true };

fn start_observed(source: Option<&str>, fragment: &str, observation: Observation) -> Simulation {
    let scenario = create_scenario(source, fragment);
    scenario.settings.create_observed_run(&scenario.graph.into_population().unwrap(), observation).unwrap()
}

fn run_to_step(simulation: &mut Simulation, step: u128) {
    assert_eq!(simulation.advance(StopCondition::at_step(step), u64::MAX), Some(StopReason::Step));
}

fn find_predicate(simulation: &Simulation, name: &str) -> u8 {
    simulation.engine().syntax_tree().find_predicate(name).unwrap() as u8
}

#[test]
fn text_without_a_leader_converges_at_its_first_consensus() {
    let mut stepped = start_simulation(MAJORITY, "graph=complete:300");
    assert_eq!(stepped.engine().leader_status().phase(), Phase::Incorrect);
    stepped.set_execution_mode(ExecutionMode::Interpreted);
    while collect_states(&stepped).iter().any(|state| state != &stepped.get_values(0)) {
        stepped.step_once();
    }

    let mut compiled = start_simulation(MAJORITY, "graph=complete:300");
    compiled.set_execution_mode(ExecutionMode::Compiled);
    run_to_step(&mut compiled, 100_000);
    assert_eq!(compiled.terms().convergence_step, Some(stepped.step()));
    assert_eq!(compiled.holding_time(), 100_000 - stepped.step());
    assert_eq!(compiled.engine().leader_status().phase(), Phase::Safe);
    assert_eq!(compiled.terms().current.unwrap().leader, None);
}

#[test]
fn term_of_a_condition_outlasts_a_change_of_the_leader() {
    let source = "variable boss in 0..1\nleader when boss\ncorrect when count(boss) = 1\n\
                  interaction\nif x.boss then x.boss <- 0, y.boss <- 1";
    let mut simulation = start_simulation(source, "graph=ring:6");
    run_to_step(&mut simulation, 50_000);
    assert_eq!(simulation.terms().finished_count, 0);
    assert!(simulation.holding_time() > 49_000);
}

#[test]
fn history_has_each_plot_from_step_zero() {
    for (graph, step_count) in [("complete:40", 600), ("star:50000", 200_000)] {
        let fragment = format!("graph={graph}");
        let mut recorded = start_observed(Some(MAJORITY), &fragment, EVERYTHING);
        run_to_step(&mut recorded, step_count);
        let buckets = recorded.downsample_history(u32::MAX, true);
        assert_eq!((buckets[0].end, buckets.last().unwrap().end), (0.0, step_count as f64));
        let mut replayed = start_simulation(MAJORITY, &fragment);
        for bucket in buckets.iter().step_by(3) {
            run_to_step(&mut replayed, bucket.end as u128);
            let undecided_count = collect_states(&replayed).iter().filter(|state| state[0] == 2).count();
            assert_eq!(bucket.plots, [undecided_count as f64]);
        }
    }
}

#[test]
fn plots_have_statistics_and_exact_division() {
    let plots = [
        ("count(a > 0) / n", 0.5),
        ("sum(a * b)", -3.0 * 2.0 + 3.0),
        ("min(a)", -3.0),
        ("max(a + b)", 4.0),
        ("max(min(a), -2)", -2.0),
        ("distinct(b)", 2.0),
        ("all(a < 4)", 1.0),
        ("sum(id) + max_id", 9.0),
    ];
    for (expression, expected) in plots {
        let source = format!(
            "variable a in -3..3\nvariable b in 1..2\nplot \"p\" = {expression}\ninteraction\nx.b <- 1\n\
             start s: a <- 2 * id - 3, b <- 1 + (id = 0)"
        );
        assert_eq!(
            start_simulation(&source, "graph=ring:4").engine().evaluate_plots(),
            [expected],
            "{expression}"
        );
    }
    let undefined = "variable a in 0..1\nplot \"p\" = 1 / count(a)\ninteraction\nx.a <- 0\nstart s: a <- 0";
    assert!(start_simulation(undefined, "graph=ring:4").engine().evaluate_plots()[0].is_nan());
}

#[test]
fn variable_with_few_values_is_counted_unless_a_plot_is_declared() {
    let simulation = start_simulation(&MAJORITY.replace("plot", "# plot"), "graph=ring:7");
    assert_eq!(simulation.engine().list_plot_names(), ["opinion = A", "opinion = B", "opinion = U"]);
    assert_eq!(simulation.engine().evaluate_plots(), [4.0, 3.0, 0.0]);
    for fragment in ["graph=ring:7&tmax=4", "graph=ring:7&protocol=random&tmax=4"] {
        assert!(start_observed(None, fragment, EVERYTHING).engine().list_plot_names().is_empty());
    }
}

/// Returns the first `count` steps up to `last_step` at which the predicate `name` changes.
fn list_changes(
    fragment: &str,
    name: &str,
    is_skipping: bool,
    last_step: u128,
    count: usize,
) -> (Vec<u128>, u128) {
    let mut simulation = start_observed(None, fragment, EVERYTHING);
    simulation.set_skipping(is_skipping);
    let milestone = Some(Milestone::PredicateChanged(find_predicate(&simulation, name)));
    let mut steps = Vec::new();
    while steps.len() < count
        && simulation.advance(StopCondition { step: last_step, milestone }, u64::MAX)
            != Some(StopReason::Step)
    {
        steps.push(simulation.step());
    }
    (steps, simulation.skipped_steps())
}

#[test]
fn predicates_of_the_paper_change_at_the_same_steps_with_and_without_skipping() {
    let fragment = "graph=ring:6&protocol=random&tmax=120&tshld=2000&inverse_p=20000&seed=5";
    let mut total_skipped_steps = 0;
    for name in ["G_half", "V_clean", "L_half", "L_one", "NoVG", "G_or_V"] {
        let (expected, _) = list_changes(fragment, name, false, 1_000_000, 12);
        let (actual, skipped_steps) = list_changes(fragment, name, true, 1_000_000, 12);
        assert_eq!(actual, expected, "{name}");
        assert!(!expected.is_empty() || ["L_half", "G_or_V"].contains(&name), "{name}");
        total_skipped_steps += skipped_steps;
    }
    assert!(total_skipped_steps > 1_000_000);
}

#[test]
fn predicate_on_the_timers_is_undecided_within_a_skip() {
    let fragment = "graph=ring:12&start=safe";
    let mut watched = start_observed(None, fragment, EVERYTHING);
    let mut unwatched = start_observed(None, fragment, Observation::default());
    for simulation in [&mut watched, &mut unwatched] {
        run_to_step(simulation, 10u128.pow(20));
    }
    assert_eq!(watched.compute_digest(), unwatched.compute_digest());
    assert_eq!(watched.engine().leader_status().predicates, unwatched.engine().evaluate_predicates());
    let summary = watched.downsample_history(1, false).pop().unwrap().predicates;
    assert_eq!(summary.is_undecided >> find_predicate(&watched, "T_half") & 1, 1);
    assert_eq!(summary.is_undecided >> find_predicate(&watched, "C_lid") & 1, 0);
    assert_eq!(list_changes(fragment, "T_half", true, 100_000, 1), (vec![], 0));
}

#[test]
fn seek_goes_to_the_previous_change_of_a_predicate() {
    let fragment = "graph=ring:8&start=false-id&tmax=40";
    let (changes, _) = list_changes(fragment, "C_lid", false, 10_000, usize::MAX);
    let scenario = create_scenario(None, fragment);
    let population = scenario.graph.into_population().unwrap();
    let config = scenario.settings.to_simulation_config(&population).unwrap();
    let mut timeline = Timeline::new(&SimulationConfig { observation: EVERYTHING, ..config }).unwrap();
    for target in [SeekTarget::Step(10_000), SeekTarget::Previous(Milestone::PredicateChanged(0))] {
        timeline.start_seek(Some(target));
        while timeline.continue_seek(u64::MAX) {}
    }
    assert_eq!(Some(&timeline.simulation.step()), changes.last());
}

#[test]
fn symmetric_rule_equals_its_branches_written_both_ways() {
    let header = "variable a in 0..5\nvariable b in 0..1\ninteraction\n";
    let symmetric = "symmetric if x.a > y.a then\n  let gap = x.a - y.a\n  y.a <- gap\n  with probability 1/3: x.b <- 1\n\
                     else if x.b and id(x) < id(y) then\n  x.b <- 0, x.a <- 5\nelse\n  x.a <- (x.a + 1) mod 6\nend";
    let expanded = "if x.a > y.a then\n  y.a <- x.a - y.a\n  with probability 1/3: x.b <- 1\n\
                    else if y.a > x.a then\n  x.a <- y.a - x.a\n  with probability 1/3: y.b <- 1\n\
                    else if x.b and id(x) < id(y) then\n  x.b <- 0, x.a <- 5\n\
                    else if y.b and id(y) < id(x) then\n  y.b <- 0, y.a <- 5\nelse\n  x.a <- (x.a + 1) mod 6\nend";
    let [mut actual, mut expected] =
        [symmetric, expanded].map(|body| start_simulation(&format!("{header}{body}"), "graph=ring:9"));
    for step in (0..20_000).step_by(500) {
        run_to_step(&mut actual, step);
        run_to_step(&mut expected, step);
        assert_eq!(collect_states(&actual), collect_states(&expected));
    }
}

#[test]
fn degree_is_the_number_of_neighbours() {
    let source = "variable d in 0..n\ninteraction\nx.d <- x.d\nstart s: d <- degree";
    for (graph, expected) in [("star:4", [3, 1, 1, 1]), ("directed-ring:4", [2; 4]), ("complete:4", [3; 4])] {
        assert_eq!(collect_states(&start_simulation(source, &format!("graph={graph}"))).concat(), expected);
    }
}

#[test]
fn new_words_remain_usable_as_names() {
    let source = "variable plot in 0..1\nvariable symmetric in 0..1\nparameter degree = 1\nleader when plot\n\
                  interaction\nx.symmetric <- degree\nstart s\n  plot <- 1\n  symmetric <- degree";
    assert_eq!(collect_states(&start_simulation(source, "graph=path:2&start=s")), [[1, 1], [1, 1]]);
}

#[test]
fn misuse_of_an_observable_is_named() {
    let cases = [
        ("predicate safe when any(a)", "every run can stop at"),
        ("predicate p when any(a)\nplot \"p\" = count(a)", "already a plot or a predicate `p`"),
        ("predicate p when any(a)\nplot \"q\" = p", "`p` is a predicate"),
        ("predicate p when a", "belongs to an agent"),
        ("predicate p when sum(a) > 1", "only in `plot`"),
        ("predicate p when n / count(a) > 1", "a value in every state"),
        ("predicate p when all(is_id(a))\nsafe when p", "has `is_id`"),
        ("safe when all(is_id(a))", "only in `predicate` and `plot`"),
        ("plot \"\" = count(a)", "name is empty"),
        ("plot \"p\" = count(any(a))", "not inside another"),
        ("leader when degree = 1", "only in `start` and `plant`"),
        ("if Ω? then x.a <- 0", "needs `leader when"),
        ("symmetric if x.a then symmetric if y.a then x.a <- 0", "not inside another"),
    ];
    for (lines, expected) in cases {
        let error =
            find_error(&format!("variable a in 0..1\ninteraction\nx.a <- 1\n{lines}"), "graph=ring:4");
        assert!(error.as_deref().is_some_and(|error| error.contains(expected)), "{lines}: {error:?}");
    }
}
