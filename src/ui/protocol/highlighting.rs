//! The syntax-highlighted copy of a protocol's source, which lies under the editor's text area.

use yew::prelude::*;

use crate::language::SourceLocation;
use crate::language::lexer::{DECLARATION_KEYWORDS, Token, TokenKind, tokenize};
use crate::ui::widgets::is_keyword;
use crate::ui::{use_app, use_latest_snapshot};

/// Properties of [`HighlightedSource`].
#[derive(PartialEq, Properties)]
pub struct HighlightedSourceProps {
    /// The source.
    pub text: AttrValue,
    /// The location of its compile error, if any.
    pub error_location: Option<SourceLocation>,
}

/// The highlighted source. If it is the running protocol's, the lines that the last interaction executed
/// and the location of a runtime error are marked too.
#[component]
pub fn HighlightedSource(HighlightedSourceProps { text, error_location }: &HighlightedSourceProps) -> Html {
    let state = use_app().state;
    let snapshot = use_latest_snapshot();
    let running_definition = state.settings().protocol.definition();
    let status = if running_definition.source == **text { snapshot.status.as_ref() } else { None };
    let error_location = error_location.or_else(|| Some(status?.failure.as_ref()?.error.location));
    let interaction = status.and_then(|status| status.last_interaction.as_ref());
    let executed_bits = interaction.map(|interaction| interaction.lines).unwrap_or_default();
    let listing = running_definition.program.listing.iter();
    let executed_lines: Vec<u32> =
        listing.filter(|row| executed_bits.contains(row.bit_index)).map(|row| row.line).collect();
    let lines = (1..).zip(text.split('\n')).map(|(line_number, line)| {
        let was_executed = executed_lines.contains(&line_number);
        let error_column =
            error_location.filter(|location| location.line == line_number).map(|location| location.column);
        html! { <SourceLine text={line.to_owned()} {was_executed} {error_column} /> }
    });
    html! { <div class="highlighted" aria-hidden="true">{for lines}</div> }
}

#[derive(PartialEq, Properties)]
struct SourceLineProps {
    text: String,
    was_executed: bool,
    /// The column of the error, if it is on this line.
    error_column: Option<u32>,
}

/// One line. It is a component so that unchanged lines are not tokenized again.
#[component]
fn SourceLine(SourceLineProps { text, was_executed, error_column }: &SourceLineProps) -> Html {
    let tokens = tokenize(text);
    let start_name_end = find_start_name_end(&tokens).unwrap_or(0);
    let mut previous_end = 0;
    let spans = tokens.iter().enumerate().map(|(index, token)| {
        let whitespace = &text[previous_end..token.offset];
        previous_end = token.offset + token.text.len();
        let syntax_class = match token.kind {
            // A declaration keyword is not reserved: before `←` it is a variable's name.
            TokenKind::Identifier
                if index == 0 && DECLARATION_KEYWORDS.contains(&token.text) && tokens[1].canonical != "←" =>
            {
                Some("keyword")
            }
            // A start's name can contain a keyword, as `false-id` does.
            TokenKind::Keyword if index < start_name_end => None,
            _ if is_keyword(&tokens, index) => Some("keyword"),
            TokenKind::Number | TokenKind::StringLiteral => Some("literal"),
            TokenKind::Comment | TokenKind::Label => Some("comment"),
            _ => None,
        };
        let error_class = (*error_column == Some(token.location.column)).then_some("error-token");
        html! { <>{whitespace}<span class={classes!(syntax_class, error_class)}>{token.text}</span></> }
    });
    let class = classes!(was_executed.then_some("executed"), error_column.is_some().then_some("error-line"));
    html! { <div {class}>{for spans}</div> }
}

/// Returns the index of the colon if `tokens` are a line of the form `start NAME: …`.
fn find_start_name_end(tokens: &[Token]) -> Option<usize> {
    if tokens.first()?.text != "start" {
        return None;
    }
    tokens.iter().position(|token| token.text == ":")
}
