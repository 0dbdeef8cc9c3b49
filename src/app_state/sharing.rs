//! The link to the page's scenario, and the part that an open draft plays in it.

use super::action::Action;
use super::state::AppState;
use crate::language::lexer::{TokenKind, tokenize};
use crate::language::{Diagnostic, strip_quotes};
use crate::limits::MAX_LINK_LENGTH;
use crate::protocol::ProtocolKind;
use crate::scenario::{GraphSource, Link, Scenario, Tab, View};

/// The maximum number of agents and edges, and of events, that is encoded. More would hardly fit in
/// `MAX_LINK_LENGTH`, so the time to compress them is saved.
pub(super) const MAX_LINKED_ELEMENTS: usize = 20_000;

/// What sharing the scenario does with the draft that is open.
#[derive(Debug, PartialEq)]
pub enum DraftSharing {
    /// The draft is the protocol that runs, or there is none.
    Current,
    /// The draft is shown and has not run. It is run, as this protocol, and shared.
    Run(ProtocolKind),
    /// The draft is shown and has this error, so nothing is shared.
    Refuse(Diagnostic),
    /// Another view shows the protocol that runs. That is shared, and the user is told of the draft.
    Omit,
}

impl AppState {
    /// Returns the link fragment with `view`, without its `#`, or `None` if the scenario is too large for a link.
    pub fn build_fragment(&self, view: &View) -> Option<String> {
        let drawing = self.drawing();
        if self.settings().events.len() > MAX_LINKED_ELEMENTS {
            return None;
        }
        let exact_source =
            (drawing.element_count() <= MAX_LINKED_ELEMENTS).then(|| drawing.to_graph_source());
        // If that is too long, a generated graph is shared without its manually moved positions.
        let generator_source = drawing.generator.clone().map(GraphSource::Generated);
        for graph in [exact_source, generator_source].into_iter().flatten() {
            let scenario = Scenario { graph, settings: self.settings().clone() };
            let fragment = Link::format_fragment(&scenario, view);
            if fragment.len() <= MAX_LINK_LENGTH {
                return Some(fragment);
            }
        }
        None
    }

    /// Decides what is shared while a draft with `draft_text` is open.
    pub fn plan_draft_sharing(&self, draft_text: Option<&str>) -> DraftSharing {
        let Some(text) = draft_text else { return DraftSharing::Current };
        match ProtocolKind::from_source(text) {
            Ok(protocol) if protocol.definition() == self.settings().protocol.definition() => {
                DraftSharing::Current
            }
            _ if self.tab != Tab::Protocol => DraftSharing::Omit,
            Ok(protocol) => DraftSharing::Run(protocol),
            Err(diagnostic) => DraftSharing::Refuse(diagnostic),
        }
    }

    /// Returns the state that running `protocol` would give.
    pub fn with_protocol(&self, protocol: ProtocolKind) -> Self {
        let mut state = self.clone();
        state.reduce(Action::SetProtocol(protocol));
        state
    }
}

/// Returns the title in the `protocol "…"` line of `source`, or `Untitled`. `source` need not compile.
pub fn extract_title(source: &str) -> &str {
    let line = source.lines().find(|line| line.trim_start().starts_with("protocol")).unwrap_or_default();
    let literal = tokenize(line).into_iter().find(|token| token.kind == TokenKind::StringLiteral);
    let title = literal.map_or("", |literal| strip_quotes(literal.text).trim());
    if title.is_empty() { "Untitled" } else { title }
}
