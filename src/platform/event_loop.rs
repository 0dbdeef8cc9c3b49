//! Worker event loop: handles pending requests, then calls [`Service::work`] for one slice.

use std::cell::RefCell;
use std::rc::Rc;

use gloo_events::EventListener;
use gloo_timers::callback::Timeout;
use wasm_bindgen::JsValue;
use web_sys::MessageChannel;

use super::transport::{decode_message, get_worker_scope, post_ready_signal};
use super::wasm_runtime::register_browser_runtime;
use super::worker_host::WorkerHost;
use crate::service::check::CheckService;
use crate::service::estimate::EstimateService;
use crate::service::experiment::ExperimentCoordinator;
use crate::service::files::FileService;
use crate::service::graph::GraphService;
use crate::service::leader_fall::LeaderFallService;
use crate::service::simulation::SimulationService;
use crate::service::trials::TrialService;
use crate::service::{NextWork, SLICE_MS, Service};

/// Starts the [`Service`] whose `NAME` is this worker's name. It must be called in a worker.
pub fn start_worker() {
    register_browser_runtime();
    EventLoop::<SimulationService>::start_if_selected();
    EventLoop::<EstimateService>::start_if_selected();
    EventLoop::<LeaderFallService>::start_if_selected();
    EventLoop::<GraphService>::start_if_selected();
    EventLoop::<FileService>::start_if_selected();
    EventLoop::<ExperimentCoordinator>::start_if_selected();
    EventLoop::<TrialService>::start_if_selected();
    EventLoop::<CheckService>::start_if_selected();
}

struct EventLoop<S> {
    service: S,
    host: WorkerHost,
    /// A message on this channel runs the next slice. A timer would add the browser's minimum delay.
    wake_channel: MessageChannel,
    is_slice_scheduled: bool,
    /// Schedules the next slice after [`NextWork::Soon`].
    timer: Option<Timeout>,
}

impl<S: Service> EventLoop<S> {
    /// Starts `S` if this worker has its name.
    fn start_if_selected() {
        if get_worker_scope().name() != S::NAME {
            return;
        }
        let wake_channel = MessageChannel::new().expect("a worker can create a MessageChannel");
        let wake_port = wake_channel.port1();
        let event_loop = Rc::new(RefCell::new(Self {
            service: S::default(),
            host: WorkerHost::new(),
            wake_channel,
            is_slice_scheduled: false,
            timer: None,
        }));
        let on_wake = {
            let event_loop = event_loop.clone();
            move |_: &_| event_loop.borrow_mut().run_slice(event_loop.clone())
        };
        EventListener::new(&wake_port, "message", on_wake).forget();
        wake_port.start();
        EventListener::new(&get_worker_scope(), "message", move |event| {
            let event_loop = &mut *event_loop.borrow_mut();
            event_loop.service.handle_request(decode_message(event), &event_loop.host);
            event_loop.schedule_slice();
        })
        .forget();
        post_ready_signal();
    }

    fn schedule_slice(&mut self) {
        if !self.is_slice_scheduled {
            self.is_slice_scheduled = true;
            self.wake_channel.port2().post_message(&JsValue::NULL).expect("the port is open");
        }
    }

    /// Runs one slice, and schedules the next. `shared_self` is the cell that holds `self`.
    fn run_slice(&mut self, shared_self: Rc<RefCell<Self>>) {
        self.is_slice_scheduled = false;
        self.timer = None;
        match self.service.work(&self.host) {
            NextWork::Now => self.schedule_slice(),
            NextWork::Soon => {
                self.timer =
                    Some(Timeout::new(SLICE_MS as u32, move || shared_self.borrow_mut().schedule_slice()));
            }
            NextWork::OnRequest => {}
        }
    }
}
