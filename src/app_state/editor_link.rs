//! Keeps the graph editor and the page's state consistent, although input can reach the editor between two actions.
//!
//! The editor's changes wait here until the page takes them, which it does before any other action. So the state is
//! never behind the editor when it is copied there, however late the page handles its messages.

use std::collections::VecDeque;

use super::action::Action;
use super::state::AppState;
use crate::editor::{Command, EditorState};
use crate::scenario::Tab;

/// The graph editor, with those of its changes that the reducer has yet to apply.
pub struct EditorLink {
    editor: EditorState,
    pending_actions: VecDeque<Action>,
}

impl EditorLink {
    /// Creates an editor for the drawing of `state`.
    pub fn new(state: &AppState) -> Self {
        Self { editor: EditorState::new(state.drawing().clone()), pending_actions: VecDeque::new() }
    }

    /// The editor.
    pub fn editor(&self) -> &EditorState {
        &self.editor
    }

    /// Calls `operation` on the editor. Consecutive changes with the same `undo_group` form one undo step.
    pub fn with_editor<T>(
        &mut self,
        undo_group: Option<&'static str>,
        operation: impl FnOnce(&mut EditorState) -> T,
    ) -> T {
        let result = operation(&mut self.editor);
        let changes = self.editor.take_changes();
        if !changes.is_empty() {
            self.pending_actions.push_back(Action::ApplyEditorChanges(changes, undo_group));
        }
        result
    }

    /// Executes `command`. Consecutive nudges form one undo step.
    pub fn execute_command(&mut self, command: Command) {
        let undo_group = matches!(command, Command::Nudge(_)).then_some("nudge");
        self.with_editor(undo_group, |editor| editor.execute_command(command));
    }

    /// Returns whether [`Self::take_action`] has an action.
    pub fn has_pending_actions(&self) -> bool {
        !self.pending_actions.is_empty()
    }

    /// Removes and returns the oldest change. The page must apply all before it applies another action.
    pub fn take_action(&mut self) -> Option<Action> {
        self.pending_actions.pop_front()
    }

    /// Updates the editor after an action has changed the state from `before` to `state`.
    pub fn sync_state(&mut self, before: &AppState, state: &AppState) {
        let is_editor_ahead = self.has_pending_actions();
        self.with_editor(None, |editor| {
            if before.drawing() != state.drawing() && !is_editor_ahead {
                editor.set_document(state.drawing());
            }
            editor.set_tool(state.tool);
            editor.set_read_only(state.is_embedded);
            if before.linked_view != state.linked_view {
                editor.restore_view(state.linked_view.frame, state.linked_view.agent);
            } else if before.tab != Tab::Protocol && state.tab == Tab::Protocol {
                // The Protocol view has less space for the graph.
                editor.execute_command(Command::FitView);
            }
        });
    }
}
