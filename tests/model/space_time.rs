//! Compares space-time diagrams with runs that are executed separately.

use tenure::graph::Population;
use tenure::protocol::{FaultPreset, Fill};
use tenure::scenario::{Link, Settings};
use tenure::simulation::{
    Event, EventKind, Milestone, SeekTarget, SpaceTimeDiagram, SpaceTimeOptions, SpaceTimePlan,
    SpaceTimeSampler, StopCondition, Timeline,
};

struct Fixture {
    population: Population,
    settings: Settings,
    timeline: Timeline,
    sampler: SpaceTimeSampler,
}

impl Fixture {
    fn new(fragment: &str) -> Self {
        tenure::cli::register_wasm_runtime();
        let Link { graph, settings, .. } = Link::parse(fragment);
        let population = graph.unwrap().into_population().unwrap();
        let config = settings.to_simulation_config(&population).unwrap();
        let timeline = Timeline::new(&config).unwrap();
        let sampler = SpaceTimeSampler::new(&config, &timeline).unwrap();
        Self { population, settings, timeline, sampler }
    }

    fn seek(&mut self, target: SeekTarget) -> u128 {
        self.timeline.start_seek(Some(target));
        while self.timeline.continue_seek(u64::MAX) {}
        self.timeline.simulation.step()
    }

    fn set_events(&mut self, events: Vec<Event>) {
        self.settings.events.clone_from(&events);
        self.timeline.set_events(events);
        while self.timeline.continue_seek(u64::MAX) {}
    }

    fn sample(&mut self, name: &str, window_length: Option<u64>) -> SpaceTimeDiagram {
        let variables = self.timeline.simulation.engine().variables();
        let variable = variables.iter().position(|variable| variable.name == name).unwrap();
        let options = SpaceTimeOptions { variable, window_length };
        let plan = self.sampler.plan_diagram(&self.timeline.simulation, options, None);
        self.sample_plan(plan)
    }

    fn sample_plan(&mut self, plan: SpaceTimePlan) -> SpaceTimeDiagram {
        self.sampler.start(plan, &self.timeline);
        while self.sampler.advance(plan, &self.population, 10_000) {}
        self.sampler.build_diagram(plan)
    }
}

#[test]
fn timer_levels_equal_a_separate_run_after_a_skip_and_a_rewind() {
    let mut fixture = Fixture::new("graph=path:40&start=safe");
    for step in [10u128.pow(30), 300_000, 0] {
        fixture.seek(SeekTarget::Step(step));
        let diagram = fixture.sample("timer", None);
        assert!(diagram.is_complete() && diagram.window.length() == 5000);
        assert_eq!(diagram.row_distances, Vec::from_iter(0..40));
        assert_eq!(fixture.timeline.simulation.step(), step);

        let range = diagram.level_range.unwrap();
        assert!(range.upper == 1280 && (1150..1250).contains(&range.lower), "{range:?}");
        let mut run = fixture.settings.create_run(&fixture.population).unwrap();
        for (column, cells) in diagram.cells.chunks(40).enumerate() {
            run.advance(StopCondition::at_step(diagram.window.get_column_step(column)), u64::MAX);
            for (agent, &cell) in (0..).zip(cells) {
                let Fill::Shade(level) = cell else { panic!("expected a shade, got {cell:?}") };
                let share =
                    (run.get_values(agent)[1] - range.lower) as f64 / (range.upper - range.lower) as f64;
                assert!((f64::from(level) - 255.0 * share).abs() <= 1.0, "agent {agent}, column {column}");
            }
        }
    }
}

#[test]
fn window_of_a_virus_stays_at_its_release_and_starts_at_its_leader() {
    let mut fixture = Fixture::new("protocol=random&graph=ring:20");
    assert_eq!(fixture.sample("timerV", None).level_range, None);
    let release_step = fixture.seek(SeekTarget::Next(Milestone::VirusReleased));
    let simulation = &fixture.timeline.simulation;
    let releaser = (0..20).find(|&agent| simulation.get_values(agent)[2] > 0).unwrap();
    fixture.seek(SeekTarget::Step(release_step + 100_000));

    let diagram = fixture.sample("timerV", None);
    assert_eq!(diagram.origin_id, i64::from(releaser));
    let count_carriers = |cells: &[Fill]| cells.iter().filter(|fill| matches!(fill, Fill::Virus(_))).count();
    let counts: Vec<usize> = diagram.cells.chunks(20).map(count_carriers).collect();
    assert!(counts.is_sorted() && counts[0] == 0 && counts.last() == Some(&20), "{counts:?}");
    assert!(counts.iter().filter(|count| (1..20).contains(*count)).count() > 50, "{counts:?}");
}

#[test]
fn new_events_appear_and_the_origin_is_a_survivor() {
    let mut fixture = Fixture::new("protocol=random&graph=path:5&start=safe");
    fixture.seek(SeekTarget::Step(1000));
    assert_eq!(fixture.sample("alive", Some(20)).origin_id, 0);
    fixture.set_events(vec![
        Event { step: 10, kind: EventKind::Crash(0) },
        Event { step: 500, kind: EventKind::Preset(3, FaultPreset::Virus) },
    ]);
    let diagram = fixture.sample("timerV", Some(20));
    assert_eq!(diagram.origin_id, 3);
    assert_eq!(diagram.row_distances, [0, 1, 1, 2, 3]);
    assert_eq!(diagram.cells[4], Fill::Crashed);
    fixture.seek(SeekTarget::Step(40));
    assert_eq!(fixture.sample("alive", Some(20)).origin_id, 1);
}

#[test]
fn large_graph_has_evenly_spaced_rows() {
    let diagram = Fixture::new("graph=path:1991").sample("lid", Some(20));
    assert_eq!(diagram.row_distances, Vec::from_iter((0..=1990).step_by(10)));
    assert_eq!(diagram.cells[..2], [Fill::Accent, Fill::Category(10)]);
}

#[test]
fn window_ahead_of_a_fast_run_equals_the_one_from_a_checkpoint() {
    let mut fixture = Fixture::new("protocol=random&graph=ring:9&tmax=12&inverse_p=40");
    fixture.set_events(vec![Event { step: 30_150, kind: EventKind::Crash(4) }]);
    let options = SpaceTimeOptions { variable: 1, window_length: Some(200) };
    let first_plan = fixture.sampler.plan_diagram(&fixture.timeline.simulation, options, None);
    fixture.seek(SeekTarget::Step(30_000));
    let plan = fixture.sampler.plan_diagram(&fixture.timeline.simulation, options, Some(first_plan));
    let diagram = fixture.sample_plan(plan);
    assert_eq!(diagram.window.start, 30_150);
    fixture.seek(SeekTarget::Step(31_000));
    assert_eq!(fixture.sample_plan(plan), diagram);
}
