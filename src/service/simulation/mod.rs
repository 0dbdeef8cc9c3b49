//! The worker that owns the run of the Watch view. It sends one snapshot for each request.

mod message;
mod protocol_check;
mod rate_meter;
mod session;
mod snapshot;
mod space_time;

pub use message::{ExportTable, Playback, RunStart, SimulationReply, SimulationRequest, SnapshotOptions};
pub use protocol_check::ProtocolCheck;
pub use snapshot::{RunHistory, SimulationStatus, Snapshot};

use super::host::{Host, NextWork, Service};
use crate::chart::table::{format_terms_csv, write_history_csv};
use crate::editor::Shared;
use crate::graph::Population;
use crate::simulation::{SeekTarget, Speed};
use session::Session;

/// The state of the simulation worker.
pub struct SimulationService {
    population: Shared<Population>,
    playback: Playback,
    snapshot_options: SnapshotOptions,
    is_snapshot_requested: bool,
    session: Option<Session>,
}

impl Default for SimulationService {
    fn default() -> Self {
        Self {
            population: Shared::default(),
            playback: Playback { is_playing: false, speed: Speed::Max, allows_skipping: true },
            snapshot_options: SnapshotOptions::default(),
            is_snapshot_requested: false,
            session: None,
        }
    }
}

impl Service for SimulationService {
    const NAME: &str = "run";
    type Request = SimulationRequest;
    type Reply = SimulationReply;

    fn handle_request(&mut self, request: SimulationRequest, host: &impl Host<SimulationReply>) {
        match (request, &mut self.session) {
            (SimulationRequest::SetPopulation(population), _) => {
                self.session = None;
                self.population = population;
            }
            (SimulationRequest::CheckProtocol(settings), _) => {
                host.send_reply(SimulationReply::Checked(ProtocolCheck::run(*settings, &self.population)));
            }
            (SimulationRequest::Stop, _) => self.session = None,
            (SimulationRequest::Start(start), _) => self.start_run(*start, host),
            (SimulationRequest::WatchPredicates(mask), _) => self.watch_predicates(mask, host),
            (SimulationRequest::SetPlayback(playback), _) => self.set_playback(playback, host),
            (SimulationRequest::RequestSnapshot(options), session) => {
                if let Some(session) = session
                    && options != self.snapshot_options
                {
                    session.invalidate_snapshot(
                        options.colour_variable != self.snapshot_options.colour_variable,
                    );
                }
                self.snapshot_options = options;
                self.is_snapshot_requested = true;
            }
            (SimulationRequest::Step, Some(session)) => {
                session.start_seek(None);
                session.timeline.simulation.step_once();
            }
            (SimulationRequest::Seek(target), Some(session)) => session.start_seek(target),
            (SimulationRequest::SetEvents(events), Some(session)) => {
                if let Err(error) = session.set_events(events, &self.population) {
                    host.send_reply(SimulationReply::Rejected(session.run_id, error));
                    self.session = None;
                }
            }
            (SimulationRequest::Export(ExportTable::Terms), Some(session)) => {
                let csv = format_terms_csv(&session.timeline.simulation, &self.population);
                host.send_text_file("terms.csv", "text/csv", &csv);
            }
            (SimulationRequest::Export(ExportTable::History), Some(session)) => {
                host.send_file("history.csv", "text/csv", |output| {
                    write_history_csv(&session.timeline.simulation, output)
                });
            }
            (_, None) => {}
        }
    }

    fn work(&mut self, host: &impl Host<SimulationReply>) -> NextWork {
        let Some(session) = &mut self.session else { return NextWork::OnRequest };
        let next_work = session.advance(&mut self.playback, host);
        let is_idle = next_work == NextWork::OnRequest;
        let is_sampling =
            session.advance_diagram(self.snapshot_options.space_time, &self.population, is_idle, host);
        if self.is_snapshot_requested
            && let Some(snapshot) = session.take_snapshot(self.snapshot_options, is_idle, host)
        {
            self.is_snapshot_requested = false;
            host.send_reply(SimulationReply::Snapshot(session.run_id, Box::new(snapshot)));
        }
        if is_idle && is_sampling { NextWork::Now } else { next_work }
    }
}

impl SimulationService {
    /// Replaces the current run, or replies `Rejected` if `start.settings` do not fit the population.
    fn start_run(&mut self, start: RunStart, host: &impl Host<SimulationReply>) {
        let RunStart { run_id, settings, watched_predicates, initial_step, playback, snapshot_options } =
            start;
        // Frees the previous run's memory before the new run allocates.
        self.session = None;
        self.playback = playback;
        self.snapshot_options = snapshot_options;
        self.is_snapshot_requested = true;
        match Session::new(run_id, settings, &self.population, watched_predicates) {
            Ok(mut session) => {
                session.start_seek(initial_step.map(SeekTarget::Step));
                self.session.insert(session).set_playback(playback, host);
            }
            Err(error) => host.send_reply(SimulationReply::Rejected(run_id, error)),
        }
    }

    /// Starts the current run again with `watched_predicates`, and seeks to its step. Watching changes no state.
    fn watch_predicates(&mut self, watched_predicates: u32, host: &impl Host<SimulationReply>) {
        let Some(session) = &self.session else { return };
        let start = RunStart {
            run_id: session.run_id,
            settings: session.settings.clone(),
            watched_predicates,
            initial_step: Some(session.timeline.get_pending_step()),
            playback: self.playback,
            snapshot_options: self.snapshot_options,
        };
        self.start_run(start, host);
    }

    /// Applies `playback`. Playing or pausing cancels any seek, and a change of speed does not.
    fn set_playback(&mut self, playback: Playback, host: &impl Host<SimulationReply>) {
        let was_playing = self.playback.is_playing;
        self.playback = playback;
        let Some(session) = &mut self.session else { return };
        if playback.is_playing != was_playing {
            session.start_seek(None);
            if was_playing {
                session.ensure_last_interaction();
            }
        }
        session.set_playback(playback, host);
    }
}

#[cfg(not(target_arch = "wasm32"))]
#[cfg(test)]
mod tests {
    use super::*;
    use crate::estimate::Estimator;
    use crate::protocol::ProtocolKind;
    use crate::scenario::{Link, Settings};
    use crate::service::test_host::TestHost;
    use crate::simulation::{Event, EventKind, SpaceTimeOptions};

    const RUN_ID: u32 = 3;
    const PAUSED: Playback = Playback { is_playing: false, speed: Speed::Rate(10.0), allows_skipping: false };

    fn start_service(initial_step: Option<u128>, host: &TestHost<SimulationReply>) -> SimulationService {
        let Link { graph, settings, .. } = Link::parse("graph=ring:5");
        start_scenario(graph.unwrap().into_population().unwrap(), settings, initial_step, host)
    }

    fn start_scenario(
        population: Population,
        settings: Settings,
        initial_step: Option<u128>,
        host: &TestHost<SimulationReply>,
    ) -> SimulationService {
        let snapshot_options = SnapshotOptions::default();
        let start = RunStart {
            run_id: RUN_ID,
            settings,
            watched_predicates: 0,
            initial_step,
            playback: PAUSED,
            snapshot_options,
        };
        let mut service = SimulationService::default();
        service.handle_request(SimulationRequest::SetPopulation(population.into()), host);
        service.handle_request(SimulationRequest::Start(Box::new(start)), host);
        service
    }

    /// Works for one slice, and returns the step of the snapshot that was sent, if any.
    fn poll_step(service: &mut SimulationService, host: &TestHost<SimulationReply>) -> Option<u128> {
        service.work(host);
        match host.pop_reply()? {
            SimulationReply::Snapshot(RUN_ID, snapshot) => Some(snapshot.status.step),
            other => panic!("expected a snapshot, got {other:?}"),
        }
    }

    #[test]
    fn snapshot_needs_both_a_request_and_a_change() {
        let host = TestHost::new();
        let mut service = start_service(Some(40), &host);
        assert_eq!(poll_step(&mut service, &host), Some(40));
        service.handle_request(SimulationRequest::Step, &host);
        assert_eq!(poll_step(&mut service, &host), None);
        service.handle_request(SimulationRequest::RequestSnapshot(SnapshotOptions::default()), &host);
        assert_eq!(poll_step(&mut service, &host), Some(41));
        service.handle_request(SimulationRequest::RequestSnapshot(SnapshotOptions::default()), &host);
        assert_eq!(poll_step(&mut service, &host), None);
    }

    #[test]
    fn playing_cancels_the_initial_seek() {
        let host = TestHost::new();
        let mut service = start_service(Some(40), &host);
        service
            .handle_request(SimulationRequest::SetPlayback(Playback { is_playing: true, ..PAUSED }), &host);
        assert!(poll_step(&mut service, &host).unwrap() < 40);
    }

    /// Advances the clock by one second, works for one slice, and returns the snapshot.
    fn play_for_a_second(service: &mut SimulationService, host: &TestHost<SimulationReply>) -> Box<Snapshot> {
        service.handle_request(SimulationRequest::RequestSnapshot(SnapshotOptions::default()), host);
        host.time_ms.update(|time_ms| time_ms + 1000.0);
        service.work(host);
        match host.pop_reply() {
            Some(SimulationReply::Snapshot(_, snapshot)) => snapshot,
            other => panic!("expected a snapshot, got {other:?}"),
        }
    }

    #[test]
    fn demonstration_pauses_where_the_term_ends_and_reports_no_recovery() {
        crate::cli::register_wasm_runtime();
        for fragment in
            ["graph=barbell:4&tmax=60", "protocol=random&graph=ring:6", "protocol=random&graph=star:5"]
        {
            let Link { graph, settings, .. } = Link::parse(fragment);
            let population = graph.unwrap().into_population().unwrap();
            let mut estimator = Estimator::new(population.clone().into(), &settings).unwrap();
            let site = loop {
                let is_done = estimator.advance(1_000_000);
                if let Some(site) = estimator.report().failure_site {
                    break site;
                }
                assert!(!is_done, "{fragment} has no failure site");
            };
            let host = TestHost::new();
            let mut service =
                start_scenario(population, settings.with_demonstration(site.events), None, &host);
            let playback =
                Playback { is_playing: true, speed: Speed::Rate(site.step_count as f64 * 0.7), ..PAUSED };
            service.handle_request(SimulationRequest::SetPlayback(playback), &host);
            assert_eq!(play_for_a_second(&mut service, &host).status.recovery, None, "{fragment}");
            let Snapshot { status, has_reached_pause, .. } = *play_for_a_second(&mut service, &host);
            assert!(has_reached_pause && status.last_interaction.is_some(), "{fragment}");
            assert_eq!(status.step, site.step_count, "{fragment}");
            assert_eq!(status.terms.last_finished.unwrap().length, site.step_count, "{fragment}");
            assert_eq!(status.recovery, None, "{fragment}");
            service.handle_request(SimulationRequest::SetPlayback(playback), &host);
            assert!(play_for_a_second(&mut service, &host).status.step > site.step_count, "{fragment}");
        }
    }

    #[test]
    fn check_finds_the_errors_of_binding_and_starting_a_source() {
        crate::cli::register_wasm_runtime();
        let host = TestHost::new();
        let mut service = start_service(None, &host);
        let cases = [
            ("variable b in 0..n", "x.a <- 1", None),
            ("variable b in n..2", "x.a <- 1", Some(1)),
            ("parameter top = 1 - n", "x.a <- 1", Some(1)),
            ("", "with probability 3/2: x.a <- 1", Some(5)),
            ("", "x.a <- 1\nstart all-leaders: a <- n", Some(6)),
        ];
        for (declaration, statement, expected_line) in cases {
            let source =
                format!("{declaration}\nvariable a in 0..1\nleader when a = 1\ninteraction\n{statement}");
            let settings =
                Settings { protocol: ProtocolKind::from_source(&source).unwrap(), ..Settings::default() };
            service.handle_request(SimulationRequest::CheckProtocol(Box::new(settings)), &host);
            let Some(SimulationReply::Checked(check)) = host.pop_reply() else { panic!("expected a check") };
            assert_eq!(check.error.map(|error| error.location.line), expected_line, "{source}");
        }
    }

    /// Requests snapshots with `options` until the worker has no more work, and returns them.
    fn collect_snapshots(
        service: &mut SimulationService,
        options: SnapshotOptions,
        host: &TestHost<SimulationReply>,
    ) -> Vec<Snapshot> {
        let mut snapshots = Vec::new();
        loop {
            service.handle_request(SimulationRequest::RequestSnapshot(options), host);
            let next_work = service.work(host);
            match host.pop_reply() {
                Some(SimulationReply::Snapshot(_, snapshot)) => snapshots.push(*snapshot),
                _ if next_work == NextWork::OnRequest => return snapshots,
                _ => {}
            }
        }
    }

    #[test]
    fn watching_predicates_keeps_the_step_the_events_and_the_playback() {
        let host = TestHost::new();
        let mut service = start_service(Some(300), &host);
        let events = vec![Event { step: 290, kind: EventKind::Crash(0) }];
        service.handle_request(SimulationRequest::SetEvents(events), &host);
        let options = SnapshotOptions::default();
        let before = collect_snapshots(&mut service, options, &host).pop().unwrap().status;
        service.handle_request(SimulationRequest::WatchPredicates(1), &host);
        let after = collect_snapshots(&mut service, options, &host).pop().unwrap().status;
        // The crashed leader's identifier is a false one.
        assert_eq!([before.test_predicate(0), after.test_predicate(0)], [None, Some(false)]);
        assert_eq!(SimulationStatus { watched_predicates: 0, ..after }, before);

        let playback = Playback { is_playing: true, ..PAUSED };
        service.handle_request(SimulationRequest::SetPlayback(playback), &host);
        service.handle_request(SimulationRequest::WatchPredicates(0), &host);
        assert_eq!(poll_step(&mut service, &host), Some(300));
        assert_eq!(play_for_a_second(&mut service, &host).status.step, 310);
    }

    #[test]
    fn diagram_is_sent_once_for_each_window_and_again_after_new_events() {
        let host = TestHost::new();
        let mut service = start_service(None, &host);
        let space_time = Some(SpaceTimeOptions { variable: 1, window_length: Some(100) });
        let options = SnapshotOptions { space_time, ..SnapshotOptions::default() };
        let mut list_window_starts = |request: SimulationRequest| -> Vec<u128> {
            service.handle_request(request, &host);
            let snapshots = collect_snapshots(&mut service, options, &host);
            snapshots.into_iter().filter_map(|snapshot| Some(snapshot.diagram?.window.start)).collect()
        };
        let seek = |step| SimulationRequest::Seek(Some(SeekTarget::Step(step)));
        assert_eq!(list_window_starts(seek(510)), [475]);
        assert!(list_window_starts(seek(540)).is_empty());
        assert_eq!(list_window_starts(seek(3)), [0]);
        let events = vec![Event { step: 50, kind: EventKind::Crash(1) }];
        assert_eq!(list_window_starts(SimulationRequest::SetEvents(events)), [0]);
    }

    #[test]
    fn plots_that_count_agents_share_a_chart_in_the_colours_of_the_picture() {
        let list_charts = |declarations: &str| -> Vec<String> {
            let source = format!("variable v in {{A, B, C}}\n{declarations}\ninteraction\ny.v <- x.v");
            let Link { graph, mut settings, .. } = Link::parse("graph=ring:5");
            settings.set_protocol(ProtocolKind::from_source(&source).unwrap());
            let host = TestHost::new();
            let mut service =
                start_scenario(graph.unwrap().into_population().unwrap(), settings, None, &host);
            let charts =
                collect_snapshots(&mut service, SnapshotOptions::default(), &host).remove(0).plot_charts;
            let mut rows = Vec::new();
            for chart in charts.unwrap() {
                rows.extend(
                    chart
                        .series
                        .iter()
                        .map(|series| format!("{}: {} {:?}", chart.title, series.label, series.fill)),
                );
            }
            rows
        };
        let counts = ["A Some(Value(0))", "B Some(Value(1))", "C Some(Value(2))"];
        assert_eq!(list_charts(""), counts.map(|series| format!("Agents by v: {series}")));
        assert_eq!(list_charts("plot \"c\" = count(v = C)"), ["c: c Some(Value(2))"]);
        assert_eq!(
            list_charts(
                "plot \"b\" = count(v = B)\nplot \"kinds\" = distinct(v)\nplot \"rest\" = count(v != B)"
            ),
            ["Agents: b Some(Value(1))", "Agents: rest Some(Value(3))", "kinds: kinds None"]
        );
    }

    #[test]
    fn event_for_a_missing_agent_ends_the_run() {
        let host = TestHost::new();
        let mut service = start_service(None, &host);
        service.handle_request(
            SimulationRequest::SetEvents(vec![Event { step: 1, kind: EventKind::Crash(5) }]),
            &host,
        );
        assert!(matches!(host.pop_reply(), Some(SimulationReply::Rejected(RUN_ID, _))));
        assert_eq!(poll_step(&mut service, &host), None);
    }
}
