//! Typesets protocol source in the style of the paper's pseudocode.

use yew::prelude::*;

use super::text::render_notation;
use crate::language::lexer::{Token, TokenKind, tokenize};

/// The identifiers that the paper writes with a subscript or in Greek, as `(identifier, notation)`.
const SYMBOLS: [(&str, &str); 8] = [
    ("tmax", "t_max"),
    ("tvirus", "t_virus"),
    ("tshld", "t_shld"),
    ("timerL", "timer_L"),
    ("timerV", "timer_V"),
    ("timerS", "timer_S"),
    ("Delta", "Δ"),
    ("delta", "δ"),
];

/// Returns whether the token at `index` is a keyword. `symmetric` is one only before `if`.
pub fn is_keyword(tokens: &[Token], index: usize) -> bool {
    let is_before_if = tokens.get(index + 1).is_some_and(|next| next.canonical == "if");
    tokens[index].kind == TokenKind::Keyword || (tokens[index].canonical == "symmetric" && is_before_if)
}

/// Renders `source` with bold keywords and the paper's symbols, without comments and with collapsed spaces.
pub fn render_pseudocode(source: &str) -> Html {
    let source = source.replace("probability 1/inverse_p:", "probability p:");
    let mut previous_end = 0;
    let mut tokens = tokenize(&source);
    tokens.retain(|token| token.kind != TokenKind::Comment);
    let rendered_tokens = tokens.iter().enumerate().map(|(index, token)| {
        let space = (previous_end < token.offset).then_some(" ");
        previous_end = token.offset + token.text.len();
        let rendered = match SYMBOLS.iter().find(|(identifier, _)| *identifier == token.canonical) {
            Some((_, notation)) => render_notation(notation),
            None if is_keyword(&tokens, index) => html! { <b>{token.canonical}</b> },
            None => token.canonical.into(),
        };
        html! { <>{space}{rendered}</> }
    });
    rendered_tokens.collect()
}
