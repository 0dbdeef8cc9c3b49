//! Holds the latest snapshot of the run. The canvas draws every one, and the readouts are throttled.

use std::cell::RefCell;
use std::rc::Rc;

use gloo_timers::callback::Timeout;
use yew::prelude::*;

use crate::editor::Shared;
use crate::protocol::{AgentStyle, PlotChart};
use crate::service::simulation::{RunHistory, SimulationStatus, Snapshot};
use crate::simulation::SpaceTimeDiagram;

/// The shortest interval between updates of the readouts while the run plays.
const UPDATE_INTERVAL_MS: u32 = 50;

/// The most recent value of each part of a snapshot.
#[derive(Clone, Default)]
pub struct LatestSnapshot {
    /// The values of the readouts. It is `None` until a new run first reports.
    pub status: Option<Rc<SimulationStatus>>,
    /// The style of each agent.
    pub styles: Shared<Vec<AgentStyle>>,
    /// The data of the charts and the log.
    pub history: Shared<RunHistory>,
    /// The charts of the plots. They are those of the previous run until a new one reports, so that the layout stays.
    pub plot_charts: Shared<Vec<PlotChart>>,
    /// The space-time diagram, once one has been sampled.
    pub diagram: Option<Shared<SpaceTimeDiagram>>,
}

/// A shared handle to the latest snapshot and its subscribers.
#[derive(Clone, Default)]
pub struct SnapshotStore(Rc<RefCell<StoreState>>);

#[derive(Default)]
struct StoreState {
    latest: LatestSnapshot,
    /// Each component holds a second reference to its handle while it is mounted.
    subscribers: Vec<Rc<UseForceUpdateHandle>>,
    /// Runs for [`UPDATE_INTERVAL_MS`] after each notification.
    throttle_timer: Option<Timeout>,
    /// Whether the subscribers have yet to be notified of `latest`.
    has_pending_update: bool,
}

impl SnapshotStore {
    /// Returns the latest snapshot, without subscribing.
    pub fn get_latest(&self) -> LatestSnapshot {
        self.0.borrow().latest.clone()
    }

    /// Re-renders a component after each update, for as long as the caller keeps the returned reference.
    pub fn subscribe(&self, update_handle: UseForceUpdateHandle) -> Rc<UseForceUpdateHandle> {
        let subscriber = Rc::new(update_handle);
        self.0.borrow_mut().subscribers.push(subscriber.clone());
        subscriber
    }

    /// Clears the snapshot of a run that has ended. Keeping the styles avoids flicker on an unchanged graph.
    pub fn reset(&self, clears_styles: bool) {
        let LatestSnapshot { styles, plot_charts, .. } = self.get_latest();
        let styles = if clears_styles { Shared::default() } else { styles };
        self.0.borrow_mut().latest = LatestSnapshot { styles, plot_charts, ..LatestSnapshot::default() };
        self.notify_subscribers();
    }

    /// Merges `snapshot` into the latest one. A run's first snapshot and those of an idle run are not throttled.
    pub fn publish(&self, snapshot: Snapshot) {
        let Snapshot { status, styles, history, plot_charts, diagram, .. } = snapshot;
        let mut store = self.0.borrow_mut();
        let previous = std::mem::take(&mut store.latest);
        let notifies_now =
            previous.status.is_none() || status.digest.is_some() || store.throttle_timer.is_none();
        store.latest = LatestSnapshot {
            status: Some(Rc::new(status)),
            styles: styles.filter(|styles| *styles != *previous.styles).map_or(previous.styles, Shared::from),
            history: history.map_or(previous.history, Shared::from),
            plot_charts: plot_charts.map_or(previous.plot_charts, Shared::from),
            diagram: diagram.map(Shared::from).or(previous.diagram),
        };
        store.has_pending_update = true;
        drop(store);
        if notifies_now {
            self.notify_subscribers();
        }
    }

    fn notify_subscribers(&self) {
        let handle = self.clone();
        let timer = Timeout::new(UPDATE_INTERVAL_MS, move || {
            // The timer owns this closure, so it is dropped only when the closure ends.
            let _expired_timer = handle.0.borrow_mut().throttle_timer.take();
            if handle.0.borrow().has_pending_update {
                handle.notify_subscribers();
            }
        });
        let mut store = self.0.borrow_mut();
        store.throttle_timer = Some(timer);
        store.has_pending_update = false;
        store.subscribers.retain(|subscriber| Rc::strong_count(subscriber) > 1);
        let subscribers = store.subscribers.clone();
        drop(store);
        for subscriber in &subscribers {
            subscriber.force_update();
        }
    }
}
