//! Runs an experiment's trials on several threads, until they are done or Ctrl-C is pressed.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Condvar, Mutex};

use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::record_file::RecordFile;
use crate::cli::error::{Error, INTERRUPTED_STATUS};
use crate::cli::input::add_disconnection_advice;
use crate::experiment::record::Record;
use crate::experiment::{Batch, BatchRequest, Experiment, PointMetadata, TrialExecutor, TrialQueue};
use crate::number_format;
use crate::scenario::ScenarioError;

/// More threads than this are no faster on any machine, and could exhaust its memory.
const MAX_THREAD_COUNT: usize = 1024;
const POISON_MESSAGE: &str = "no thread panics while it holds the lock";

/// Set by Ctrl-C and by an error. Threads poll it during long trials.
static IS_STOPPING: AtomicBool = AtomicBool::new(false);

fn is_stopping() -> bool {
    IS_STOPPING.load(Ordering::Relaxed)
}

/// Creates a pool of `thread_count` threads, or of one for each core.
pub(super) fn create_pool(thread_count: Option<NonZeroUsize>) -> Result<ThreadPool, Error> {
    let thread_count = thread_count.map_or(0, |count| count.get().min(MAX_THREAD_COUNT));
    let pool = ThreadPoolBuilder::new().num_threads(thread_count).build();
    pool.map_err(|error| ScenarioError::for_field("threads", error).into())
}

/// Sets up every point, and returns its metadata. So a point that cannot run fails before any trial.
pub(super) fn compute_metadata(experiment: &Experiment) -> Result<Vec<Option<PointMetadata>>, Error> {
    let compute_point = |point| experiment.create_runner(point).map(|runner| Some(runner.compute_metadata()));
    // All results are collected first, so that the error is the first point's with any number of threads.
    let results: Vec<_> = (0..experiment.points.len()).into_par_iter().map(compute_point).collect();
    let add_advice = |point: usize, error| match experiment.build_scenario(point) {
        Ok(scenario) => add_disconnection_advice(error, &scenario.graph),
        Err(_) => error.into(),
    };
    results
        .into_iter()
        .enumerate()
        .map(|(point, result)| result.map_err(|error| add_advice(point, error)))
        .collect()
}

/// Runs the unfinished trials of `record` on every thread of the current pool, and appends them to `file`.
///
/// The first Ctrl-C stops the threads and keeps what has finished. The second exits at once.
pub(super) fn run_trials(record: &mut Record, file: Option<RecordFile>) -> Result<(), Error> {
    let handle_interrupt = || {
        if IS_STOPPING.swap(true, Ordering::Relaxed) {
            std::process::exit(INTERRUPTED_STATUS.into());
        }
    };
    ctrlc::set_handler(handle_interrupt).expect("no other handler is set");
    let style = ProgressStyle::with_template("{bar:30} {human_pos} of {human_len} trials{msg}");
    let dispatcher = Dispatcher {
        experiment: &record.experiment,
        progress_bar: ProgressBar::no_length().with_style(style.expect("the template is valid")),
        state: Mutex::new(DispatcherState { queue: &mut record.queue, file, has_stopped_thread: false }),
        state_changed: Condvar::new(),
    };
    dispatcher.update_progress_bar(dispatcher.state.lock().expect(POISON_MESSAGE).queue);
    let results = rayon::broadcast(|_| dispatcher.run_batches());
    dispatcher.progress_bar.finish_and_clear();
    results.into_iter().collect()
}

/// What the threads share.
struct Dispatcher<'a> {
    experiment: &'a Experiment,
    progress_bar: ProgressBar,
    state: Mutex<DispatcherState<'a>>,
    /// Notified when a batch is added, which can make more trials due, and when a thread stops.
    state_changed: Condvar,
}

struct DispatcherState<'a> {
    queue: &'a mut TrialQueue,
    file: Option<RecordFile>,
    /// A thread stops only if the queue is complete, or on an error, a panic or Ctrl-C. So the others stop too.
    has_stopped_thread: bool,
}

/// Tells the other threads to stop when it is dropped, also during a panic.
struct StopGuard<'a, 'b>(&'a Dispatcher<'b>);

impl Drop for StopGuard<'_, '_> {
    fn drop(&mut self) {
        if let Ok(mut state) = self.0.state.lock() {
            state.has_stopped_thread = true;
        }
        self.0.state_changed.notify_all();
    }
}

impl Dispatcher<'_> {
    /// The loop of one thread.
    fn run_batches(&self) -> Result<(), Error> {
        let _guard = StopGuard(self);
        let mut executor = TrialExecutor::default();
        while let Some(request) = self.wait_for_request() {
            let result = match executor.run_batch(self.experiment, &request, is_stopping) {
                Ok(Some(batch)) => self.add_batch(batch),
                Ok(None) => break,
                Err(error) => Err(error.into()),
            };
            result.inspect_err(|_| IS_STOPPING.store(true, Ordering::Relaxed))?;
        }
        Ok(())
    }

    /// Blocks while every due trial is assigned to another thread. Returns `None` if this thread should stop.
    fn wait_for_request(&self) -> Option<BatchRequest> {
        let mut state = self.state.lock().expect(POISON_MESSAGE);
        while !(is_stopping() || state.has_stopped_thread || state.queue.is_complete()) {
            if let Some(request) = state.queue.assign_batch() {
                return Some(request);
            }
            state = self.state_changed.wait(state).expect(POISON_MESSAGE);
        }
        None
    }

    fn add_batch(&self, batch: Batch) -> Result<(), Error> {
        let mut state = self.state.lock().expect(POISON_MESSAGE);
        if let Some(file) = &mut state.file {
            file.append_batch(&batch)?;
        }
        assert!(state.queue.add_batch(batch), "each trial is assigned once");
        self.update_progress_bar(state.queue);
        self.state_changed.notify_all();
        Ok(())
    }

    fn update_progress_bar(&self, queue: &TrialQueue) {
        let bar = &self.progress_bar;
        if bar.is_hidden() {
            return;
        }
        let progress = queue.get_progress();
        bar.set_length(progress.due as u64);
        bar.set_position(progress.finished as u64);
        if let Some(seconds) = queue.estimate_remaining_time(bar.elapsed().as_secs_f64()) {
            bar.set_message(format!(", about {} left", number_format::format_duration(seconds.ceil())));
        }
    }
}
