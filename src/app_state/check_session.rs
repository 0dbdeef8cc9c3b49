//! The state of the Check view: what it last asked of its worker, and what that has replied.
//!
//! A result belongs to its input. While the view is hidden, its check runs on and its result is kept.

use super::state::AppState;
use crate::editor::{GraphDocument, Shared};
use crate::scenario::{CheckMode, CheckSetup, Scenario, Settings, Tab, View};
use crate::service::check::{CheckAction, CheckOutcome, CheckPlan, CheckProgress, CheckReply, CheckRequest};

/// Everything that the result of a check depends on.
#[derive(Clone, Debug)]
struct CheckInput {
    drawing: GraphDocument,
    settings: Settings,
    setup: CheckSetup,
}

impl CheckInput {
    /// Returns the input of `state`, with defaults for the settings that its mode ignores.
    fn from_state(state: &AppState) -> Self {
        let mut settings = state.settings().without_demonstration();
        settings.events.clear();
        if !matches!(state.check.mode, CheckMode::Start | CheckMode::Search) {
            let defaults = Settings::default();
            settings.start = defaults.start;
            settings.seed = defaults.seed;
        }
        Self { drawing: state.drawing().clone(), settings, setup: state.check }
    }

    fn is_equivalent(&self, other: &Self) -> bool {
        self.setup == other.setup
            && self.settings == other.settings
            && (self.setup.mode.enumerates_graphs() || self.drawing.has_same_structure(&other.drawing))
    }
}

/// What has become of the latest request.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum CheckStatus {
    /// Nothing runs.
    #[default]
    Idle,
    /// The worker has yet to say whether anything runs.
    Planning,
    /// The check is running.
    Running(CheckProgress),
    /// The user has cancelled it.
    Cancelled,
    /// It has this result.
    Finished(Box<CheckOutcome>),
    /// It cannot run, for this reason.
    Failed(String),
}

/// The input of the Check view, with its plan and its result.
#[derive(Debug, Default)]
pub struct CheckSession {
    /// `None` until the view is first shown, and while the graph cannot run.
    input: Option<CheckInput>,
    /// The last link that [`Self::sync_state`] has handled.
    handled_link: Shared<View>,
    /// Whether the next input is run even if it is slow.
    is_run_requested: bool,
    /// The size of the check of `input`, or its refusal.
    pub plan: Option<CheckPlan>,
    /// What has become of the latest request.
    pub status: CheckStatus,
}

/// What the view must do with its worker after a change of the page's state.
#[derive(Debug, PartialEq)]
pub enum WorkerChange {
    /// Nothing.
    Keep,
    /// It terminates the worker.
    Stop,
    /// It terminates the worker, and starts a new one with this action.
    Restart(CheckAction),
}

impl CheckSession {
    /// Follows `state`. A link to the view runs its check; any other new input runs only if it is quick.
    pub fn sync_state(&mut self, state: &AppState) -> WorkerChange {
        let is_new_link = self.handled_link != state.linked_view && state.linked_view.tab == Tab::Check;
        self.handled_link = state.linked_view.clone();
        if state.tab != Tab::Check {
            return WorkerChange::Keep;
        }
        let input = CheckInput::from_state(state);
        let is_unchanged = self.input.as_ref().is_some_and(|current| current.is_equivalent(&input));
        let is_startable = matches!(self.status, CheckStatus::Idle | CheckStatus::Cancelled);
        if is_unchanged && !(is_new_link && is_startable) {
            return WorkerChange::Keep;
        }
        let is_run_requested = std::mem::take(&mut self.is_run_requested);
        self.plan = None;
        if input.drawing.find_run_error().is_some() {
            self.input = None;
            self.status = CheckStatus::Idle;
            return WorkerChange::Stop;
        }
        self.input = Some(input);
        self.status = CheckStatus::Planning;
        WorkerChange::Restart(if is_new_link && !state.rejected_inputs.is_empty() {
            CheckAction::Plan
        } else if is_new_link || is_run_requested {
            CheckAction::Run
        } else {
            CheckAction::RunIfQuick
        })
    }

    /// Makes the next change of the input start its check, however long that takes.
    pub fn request_next_run(&mut self) {
        self.is_run_requested = true;
    }

    /// Returns the request for `action` on the current input or on its reduced instance, if there is one.
    pub fn create_request(&self, action: CheckAction) -> Option<CheckRequest> {
        if action == CheckAction::RunReduced {
            let Some(CheckPlan::Refused { offer, .. }) = &self.plan else { return None };
            return Some(offer.as_ref()?.to_request());
        }
        let CheckInput { drawing, settings, setup } = self.input.as_ref()?;
        let scenario = Scenario { graph: drawing.to_resizable_source(), settings: settings.clone() };
        Some(CheckRequest { scenario, setup: *setup, action })
    }

    /// Returns whether the worker has yet to end the latest request.
    pub fn is_busy(&self) -> bool {
        matches!(self.status, CheckStatus::Planning | CheckStatus::Running(_))
    }

    /// Records `reply`, which must be to the latest request.
    pub fn handle_reply(&mut self, reply: CheckReply) {
        match reply {
            CheckReply::Planned(plan) => self.plan = Some(plan),
            CheckReply::Progress(progress) => self.status = CheckStatus::Running(progress),
            CheckReply::Idle => self.status = CheckStatus::Idle,
            CheckReply::Finished(outcome) => self.status = CheckStatus::Finished(outcome),
            CheckReply::Failed(message) => self.status = CheckStatus::Failed(message),
        }
    }
}
