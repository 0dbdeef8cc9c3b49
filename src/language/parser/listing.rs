//! Builds the listing of the interaction: its lines as they are displayed, each with a bit for tracing.

use super::state::{ParseResult, Parser, Scope, check_limit};
use crate::language::ast::{
    BUILT_IN_CONSTANTS, BinaryOp, Branch, Expr, ExprKind, Guard, ListingLine, Program,
};
use crate::language::lexer::{Token, TokenKind, tokenize};
use crate::language::limits::MAX_INTERACTION_LINES;

impl Parser<'_> {
    /// Adds the line of the next token to the listing, unless it is there already or is outside the interaction.
    pub(super) fn add_listing_line(&mut self) -> ParseResult<()> {
        let location = self.peek().location;
        let line = location.line;
        let listing = &mut self.program.listing;
        if self.scope != Scope::Interaction || listing.last().is_some_and(|last| last.line == line) {
            return Ok(());
        }
        check_limit(listing.len() + 1, MAX_INTERACTION_LINES, "lines in an interaction", location)?;
        let label_token = self.labels.iter().find(|label| label.location.line == line);
        listing.push(ListingLine {
            line,
            label: label_token.and_then(|label| label.text.trim_end_matches(':').parse().ok()),
            bit_index: 0,
            depth: self.block_indents.len(),
            is_directed_only: false,
            text: format_line(&self.tokens[self.position..]),
            sentence: None,
        });
        Ok(())
    }

    /// If `branches` are those of an `if directed … then` without `else`, flags its lines. They are the listing's
    /// from `first_index` on.
    pub(super) fn flag_directed_only_lines(&mut self, branches: &[Branch], first_index: usize) {
        if let [Branch { guard: Guard::If(condition), .. }] = branches
            && requires_directed_graph(condition)
            && self.scope == Scope::Interaction
            && self.program.listing[first_index].text.starts_with("if directed")
        {
            for line in &mut self.program.listing[first_index..] {
                line.is_directed_only = true;
            }
        }
    }
}

/// Numbers the lines from 1: labelled lines in the order of their labels, then the others in source order.
pub(super) fn assign_bit_indices(listing: &mut [ListingLine]) {
    let mut sorted: Vec<&mut ListingLine> = listing.iter_mut().collect();
    sorted.sort_by_key(|line| line.label.unwrap_or(u32::MAX));
    for (line, bit_index) in sorted.into_iter().zip(1..) {
        line.bit_index = bit_index;
    }
}

/// Gives the text of each `##` comment in `source` to the listing line or the predicate that it is on, or directly above.
pub(super) fn attach_sentences(program: &mut Program, source: &str) {
    for comment in tokenize(source).iter().filter(|token| token.kind == TokenKind::Comment) {
        let Some(sentence) = comment.text.strip_prefix("## ") else { continue };
        let lines = comment.location.line..=comment.location.line + 1;
        let listing_targets = program.listing.iter_mut().map(|target| (target.line, &mut target.sentence));
        let predicate_targets =
            program.predicates.iter_mut().map(|target| (target.location.line, &mut target.description));
        if let Some((_, target)) =
            listing_targets.chain(predicate_targets).find(|(line, _)| lines.contains(line))
        {
            *target = Some(sentence.trim().to_owned());
        }
    }
}

/// Joins `tokens` up to the end of the line, with single spaces. Continuation lines are included, unless they
/// begin a new statement. `tokens` must not be empty.
fn format_line(tokens: &[Token]) -> String {
    let first = tokens[0];
    let mut text = String::new();
    let mut previous_end = first.offset;
    let mut parenthesis_depth = 0;
    for token in tokens {
        let is_new_statement =
            parenthesis_depth == 0 && text.ends_with([',', ';']) && token.location.line > first.location.line;
        if matches!(token.kind, TokenKind::Newline | TokenKind::End) || is_new_statement {
            break;
        }
        if token.offset > previous_end {
            text.push(' ');
        }
        text.push_str(token.text);
        match token.text {
            "(" => parenthesis_depth += 1,
            ")" => parenthesis_depth -= 1,
            _ => {}
        }
        previous_end = token.offset + token.text.len();
    }
    text
}

/// Returns whether `condition` is `directed`, or `directed and …`.
fn requires_directed_graph(condition: &Expr) -> bool {
    match &condition.kind {
        &ExprKind::Constant(index) => BUILT_IN_CONSTANTS.get(index) == Some(&"directed"),
        ExprKind::Binary(BinaryOp::And, left, _) => requires_directed_graph(left),
        _ => false,
    }
}
