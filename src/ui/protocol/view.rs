//! The Protocol view's component: the open source, its draft, its toolbar and its status line.

use gloo_timers::callback::Timeout;
use yew::prelude::*;

use super::code_editor::{CodeEditor, move_caret};
use super::library::Library;
use super::reference::LanguageReference;
use super::start_check::{StartCheck, get_check, schedule_check};
use crate::app_state::{Action, extract_title};
use crate::language::{Diagnostic, SourceLocation};
use crate::platform::Download;
use crate::platform::drafts::Draft;
use crate::platform::persistence::request_persistence;
use crate::protocol::ProtocolKind;
use crate::storage::RequestId;
use crate::ui::widgets::{render_error, render_protocol_title};
use crate::ui::{AppContext, use_app};

/// The Protocol view.
#[component]
pub fn ProtocolView() -> Html {
    // As a property, the context gives `ProtocolEditor::changed` both the previous and the current state.
    let app = use_app();
    html! { <ProtocolEditor {app} /> }
}

#[derive(PartialEq, Properties)]
struct ProtocolEditorProps {
    app: AppContext,
}

/// The state of the source that is open.
struct ProtocolEditor {
    text: AttrValue,
    /// The result of compiling `text`.
    compiled: Result<ProtocolKind, Diagnostic>,
    /// The draft that stores `text`. A source from a link has none until it is edited.
    draft: Option<Draft>,
    /// Whether `text` is a bundled protocol's.
    is_read_only: bool,
    has_storage_failed: bool,
    /// The source of the draft that was just deleted, which can be restored.
    deleted_text: Option<String>,
    /// The text area's key. It is incremented for each opened source, to reset the native undo history.
    generation: u32,
    textarea_ref: NodeRef,
    /// Whether to focus the text area after the next render.
    needs_focus: bool,
    /// The run for which `text` has been checked or is about to be, with the timer of that check.
    scheduled_check: Option<(RequestId, Timeout)>,
}

enum Message {
    /// The source was edited to this text.
    Edit(String),
    /// Runs the source, or moves the caret to its error.
    Run,
    /// Opens and selects a bundled protocol.
    OpenBundled(ProtocolKind),
    DeleteDraft,
    /// Moves the caret to this location.
    ShowLocation(SourceLocation),
}

fn get_running_protocol(context: &Context<ProtocolEditor>) -> &ProtocolKind {
    &context.props().app.state.settings().protocol
}

impl ProtocolEditor {
    /// Returns an editable state for `text`, which `draft` stores.
    fn from_text(text: &str, draft: Option<Draft>, previous_generation: u32) -> Self {
        Self {
            text: text.to_owned().into(),
            compiled: ProtocolKind::from_source(text),
            draft,
            is_read_only: false,
            has_storage_failed: false,
            deleted_text: None,
            generation: previous_generation + 1,
            textarea_ref: NodeRef::default(),
            needs_focus: false,
            scheduled_check: None,
        }
    }

    /// Returns the state for the draft that this tab had open with `protocol`, or else for its source.
    fn from_protocol(protocol: &ProtocolKind, previous_generation: u32) -> Self {
        let source = &protocol.definition().source;
        let mut draft = Draft::load_open(protocol);
        if draft.is_none() && protocol.is_user_defined() {
            draft = Draft::find_by_text(source);
        }
        match draft {
            Some(draft) => Self::from_text(&draft.text.clone(), Some(draft), previous_generation),
            None => Self {
                is_read_only: !protocol.is_user_defined(),
                ..Self::from_text(source, None, previous_generation)
            },
        }
    }

    /// Stores the text as a draft, and records it as open with the running protocol.
    fn save_draft(&mut self, context: &Context<Self>) {
        request_persistence(context.props().app.dispatch.reform(Action::SetStoragePersistent));
        let saved_draft = Draft::save(&self.text, self.draft.as_ref());
        self.has_storage_failed = saved_draft.is_none();
        if saved_draft.is_some() {
            self.draft = saved_draft;
        }
        Draft::record_open(self.draft.as_ref(), get_running_protocol(context));
    }

    /// Opens the source that the application state has queued for this view, if any, and clears it there.
    fn open_pending_text(&mut self, context: &Context<Self>) {
        let app = &context.props().app;
        if let Some(text) = &app.state.pending_protocol_source {
            *self = Self::from_text(text, Draft::find_by_text(text), self.generation);
            self.needs_focus = true;
            self.save_draft(context);
            app.dispatch.emit(Action::OpenProtocolSource(None));
        }
    }

    /// Returns whether the text compiles to the running protocol.
    fn is_running(&self, context: &Context<Self>) -> bool {
        let running_definition = get_running_protocol(context).definition();
        self.compiled.as_ref().is_ok_and(|protocol| protocol.definition() == running_definition)
    }

    /// Returns the text's compile error, or else the error that keeps it from starting with the scenario.
    fn find_diagnostic<'a>(&'a self, app: &'a AppContext) -> Option<&'a Diagnostic> {
        match self.compiled.as_ref().map(|protocol| get_check(app, protocol)) {
            Err(diagnostic) | Ok(StartCheck::Failed(diagnostic)) => Some(diagnostic),
            Ok(StartCheck::Pending | StartCheck::Passed) => None,
        }
    }

    /// Runs the text from step 0, or moves the caret to its compile error.
    fn run_text(&self, context: &Context<Self>) {
        let dispatch = &context.props().app.dispatch;
        match &self.compiled {
            Err(diagnostic) => return move_caret(&self.textarea_ref, diagnostic.location),
            Ok(_) if self.is_running(context) => dispatch.emit(Action::Restart),
            Ok(protocol) => dispatch.emit(Action::SetProtocol(protocol.clone())),
        }
        dispatch.emit(Action::SetPlaying(true));
    }

    fn render_toolbar(&self, context: &Context<Self>) -> Html {
        let link = context.link();
        let text = self.text.clone();
        let download = move |_| Download::from_text(&text).save(&build_file_name(&text), "text/plain");
        let protocol = get_running_protocol(context).clone();
        let edit_copy = context
            .props()
            .app
            .bind_action(move |_| Action::OpenProtocolSource(Some(copy_source(&protocol))));
        html! {
            <>
                <Library on_open_bundled={link.callback(Message::OpenBundled)} />
                <button type="button" class="tool" onclick={download}><span>{"Download"}</span></button>
                if self.draft.is_some() {
                    <button type="button" class="tool" onclick={link.callback(|_| Message::DeleteDraft)}>
                        <span>{"Delete"}</span>
                    </button>
                }
                if self.is_read_only {
                    <button type="button" class="primary" onclick={edit_copy}>{"Edit a copy"}</button>
                } else {
                    <button type="button" class="primary" title="Run this text (Ctrl+Enter)"
                        onclick={link.callback(|_| Message::Run)}>{"Run"}</button>
                }
            </>
        }
    }

    /// Renders the text's error, or else whether the text is the one that runs.
    fn render_status(&self, context: &Context<Self>) -> Html {
        let app = &context.props().app;
        if let Some(diagnostic) = self.find_diagnostic(app) {
            let location = diagnostic.location;
            return render_diagnostic(
                diagnostic,
                context.link().callback(move |_| Message::ShowLocation(location)),
            );
        }
        let is_unchecked = matches!(
            self.compiled.as_ref().map(|protocol| get_check(app, protocol)),
            Ok(StartCheck::Pending)
        );
        let status = match self.deleted_text.clone() {
            Some(text) => {
                let onclick = app.bind_action(move |_| Action::OpenProtocolSource(Some(text.clone())));
                html! {
                    <>
                        {"The draft is deleted. "}
                        <button type="button" class="link" {onclick}>{"Bring it back"}</button>
                    </>
                }
            }
            None if self.is_read_only => {
                "This protocol comes with Tenure. Edit a copy to try a variant.".into()
            }
            None if !self.is_running(context) && is_unchecked => {
                "It is not running until you press Run.".into()
            }
            None if !self.is_running(context) => "No errors. It is not running until you press Run.".into(),
            None if app.state.run_error.is_some() => "This text cannot run with this scenario.".into(),
            None => "This is the text that runs.".into(),
        };
        html! { <p class="hint">{status}</p> }
    }
}

/// Renders an error, whose location is a button that calls `onclick`.
fn render_diagnostic(diagnostic: &Diagnostic, onclick: Callback<MouseEvent>) -> Html {
    let Diagnostic { location, message } = diagnostic;
    html! {
        <p class="error" data-testid="error" data-value={diagnostic.to_string()}>
            <button type="button" class="link" {onclick}>
                {format!("Line {}, column {}", location.line, location.column)}
            </button>
            {": "}{message}{"."}
        </p>
    }
}

/// Returns the name under which `source` is downloaded, which is derived from its title.
fn build_file_name(source: &str) -> String {
    let slug =
        extract_title(source).to_lowercase().replace(|character: char| !character.is_alphanumeric(), "-");
    format!("{}.protocol", slug.trim_matches('-'))
}

/// Returns the source of the bundled `protocol` with "(copy)" added to the title, which is its first line.
fn copy_source(protocol: &ProtocolKind) -> String {
    let (_, body) = protocol.definition().source.split_once('\n').unwrap_or_default();
    format!("protocol \"{} (copy)\"\n{body}", protocol.description().title)
}

impl Component for ProtocolEditor {
    type Message = Message;
    type Properties = ProtocolEditorProps;

    fn create(context: &Context<Self>) -> Self {
        let mut editor = Self::from_protocol(get_running_protocol(context), 0);
        editor.open_pending_text(context);
        editor
    }

    fn changed(&mut self, context: &Context<Self>, previous_props: &ProtocolEditorProps) -> bool {
        let previous_state = &previous_props.app.state;
        let protocol = get_running_protocol(context);
        if previous_state.settings().protocol != *protocol {
            if self.is_read_only || !self.is_running(context) {
                *self = Self::from_protocol(protocol, self.generation);
            }
            Draft::record_open(self.draft.as_ref(), protocol);
        }
        if previous_state.pending_protocol_source != context.props().app.state.pending_protocol_source {
            self.open_pending_text(context);
        }
        true
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        match message {
            Message::Edit(text) => {
                self.compiled = ProtocolKind::from_source(&text);
                self.text = text.into();
                self.deleted_text = None;
                self.scheduled_check = None;
                self.save_draft(context);
            }
            Message::Run => self.run_text(context),
            Message::ShowLocation(location) => move_caret(&self.textarea_ref, location),
            Message::OpenBundled(protocol) => {
                *self = Self::from_text(&protocol.definition().source, None, self.generation);
                self.is_read_only = true;
                Draft::record_open(None, &protocol);
                context.props().app.dispatch.emit(Action::SetProtocol(protocol));
            }
            Message::DeleteDraft => {
                if let Some(draft) = &self.draft {
                    draft.delete();
                }
                let deleted_text = Some(self.text.to_string());
                *self = Self {
                    deleted_text,
                    ..Self::from_protocol(get_running_protocol(context), self.generation)
                };
            }
        }
        true
    }

    fn rendered(&mut self, context: &Context<Self>, _is_first_render: bool) {
        let app = &context.props().app;
        let is_checked = self.scheduled_check.as_ref().is_some_and(|(run_id, _)| *run_id == app.state.run_id);
        if !is_checked
            && !self.is_read_only
            && let Ok(protocol) = &self.compiled
        {
            self.scheduled_check = Some((app.state.run_id, schedule_check(app, protocol)));
        }
        if std::mem::take(&mut self.needs_focus) {
            move_caret(&self.textarea_ref, SourceLocation::START);
        }
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let link = context.link();
        let error_location = self.find_diagnostic(&context.props().app).map(|diagnostic| diagnostic.location);
        let code_editor = html! {
            <CodeEditor key={self.generation} textarea_ref={&self.textarea_ref} text={&self.text}
                is_read_only={self.is_read_only} {error_location}
                oninput={link.callback(Message::Edit)} onrun={link.callback(|()| Message::Run)} />
        };
        html! {
            <section class="view protocol" aria-label="Protocol editor">
                <div class="heading">
                    <h2>
                        if self.is_read_only { {render_protocol_title(get_running_protocol(context))} } else { {extract_title(&self.text)} }
                    </h2>
                    {self.render_toolbar(context)}
                </div>
                // The keyed editor is in a list of its own, apart from its unkeyed siblings.
                {for [code_editor]}
                <div id="protocol-state" role="status">
                    {self.render_status(context)}
                    if self.has_storage_failed {
                        {render_error("This browser could not store the draft. Download it to keep it.")}
                    }
                </div>
                <LanguageReference />
            </section>
        }
    }
}
