//! The parser's state, its cursor over the tokens, and its syntax errors.

use crate::language::ast::{Expr, Program};
use crate::language::diagnostic::{Diagnostic, SourceLocation};
use crate::language::lexer::{Token, TokenKind, tokenize};
use crate::limits::MAX_NESTING_DEPTH;

/// A line continues on the next if it ends with one of these,
const CONTINUES_AFTER: [&str; 8] = [",", "(", "{", "and", "or", "+", "−", "·"];
/// or if the next begins with one of these.
const CONTINUES_BEFORE: [&str; 4] = ["and", "or", ")", "}"];

pub(super) type ParseResult<T> = Result<T, Diagnostic>;

/// The context of an expression, which determines the names that it may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Scope {
    /// A parameter or a probability: constants only.
    Constant,
    /// An assumption or a bound: also `diameter`, `log` and `exp`.
    Theorem,
    /// The range of a variable: also `min_id` and `max_id`.
    Range,
    /// The leader condition, or the operand of an aggregate: one agent's variables.
    Agent,
    /// The specification, the safe set or a predicate: aggregates, and earlier predicates.
    Population,
    /// A plot: statistics.
    Plot,
    /// A start or a fault: one agent's variables, `degree` and `random`.
    Start,
    /// The interaction: the variables of x and y, coins, and Ω?.
    Interaction,
}

/// A name that `let` has bound.
pub(super) struct Local<'a> {
    pub name: &'a str,
    pub is_condition: bool,
}

pub(super) struct Parser<'a> {
    source: &'a str,
    /// The tokens without comments, labels, blank lines and the newlines of continued lines.
    pub tokens: Vec<Token<'a>>,
    /// The label tokens.
    pub labels: Vec<Token<'a>>,
    /// The index of the next token.
    pub position: usize,
    /// The current recursion depth.
    depth: usize,
    pub scope: Scope,
    /// Whether the next token is inside a `symmetric if`.
    pub is_in_symmetric_rule: bool,
    /// Whether the next token is inside a predicate or a plot.
    pub is_in_observable: bool,
    /// The locals in scope, outermost first.
    pub locals: Vec<Local<'a>>,
    /// The indent of the `if` or `with` of each enclosing block, outermost first.
    pub block_indents: Vec<u32>,
    /// The declarations parsed so far.
    pub program: Program,
}

impl<'a> Parser<'a> {
    pub fn new(source: &'a str) -> Self {
        let all_tokens = tokenize(source);
        Self {
            source,
            tokens: remove_trivia(&all_tokens),
            labels: all_tokens.iter().filter(|token| token.kind == TokenKind::Label).copied().collect(),
            position: 0,
            depth: 0,
            scope: Scope::Constant,
            is_in_symmetric_rule: false,
            is_in_observable: false,
            locals: Vec::new(),
            block_indents: Vec::new(),
            program: Program {
                leader_condition: Expr::new_number(0, SourceLocation::START).with_condition_type(true),
                ..Program::default()
            },
        }
    }

    /// Returns the next token without consuming it.
    pub fn peek(&self) -> Token<'a> {
        self.peek_nth(0)
    }

    /// Returns the token `distance` after the next one, or the end token.
    pub fn peek_nth(&self, distance: usize) -> Token<'a> {
        self.tokens[(self.position + distance).min(self.tokens.len() - 1)]
    }

    /// Returns the token that was consumed last, or the first token.
    pub fn peek_previous(&self) -> Token<'a> {
        self.tokens[self.position.saturating_sub(1)]
    }

    /// Consumes and returns the next token. The end token is never consumed.
    pub fn next_token(&mut self) -> Token<'a> {
        let token = self.peek();
        if token.kind != TokenKind::End {
            self.position += 1;
        }
        token
    }

    /// Returns whether the next token has the spelling `canonical`.
    pub fn is_at(&self, canonical: &str) -> bool {
        self.peek().canonical == canonical
    }

    pub fn is_at_line_end(&self) -> bool {
        matches!(self.peek().kind, TokenKind::Newline | TokenKind::End)
    }

    /// Consumes the next token if it has the spelling `canonical`, and returns whether it did.
    pub fn accept(&mut self, canonical: &str) -> bool {
        let is_match = self.is_at(canonical);
        if is_match {
            self.position += 1;
        }
        is_match
    }

    /// Consumes the next token, which must have the spelling `canonical`.
    pub fn expect(&mut self, canonical: &str) -> ParseResult<()> {
        if self.accept(canonical) { Ok(()) } else { Err(self.report_expected(&format!("`{canonical}`"))) }
    }

    /// Consumes and returns an identifier. `description` names it in the error.
    pub fn expect_identifier(&mut self, description: &str) -> ParseResult<Token<'a>> {
        if self.peek().kind != TokenKind::Identifier {
            return Err(self.report_expected(description));
        }
        Ok(self.next_token())
    }

    pub fn expect_line_end(&mut self) -> ParseResult<()> {
        if !self.is_at_line_end() {
            return Err(self.report_expected("the end of the line"));
        }
        self.next_token();
        Ok(())
    }

    /// Returns the error for finding the next token instead of `expected`, with a hint for common mistakes.
    pub fn report_expected(&self, expected: &str) -> Diagnostic {
        let token = self.peek();
        let found = match token.kind {
            TokenKind::Newline => "the end of the line".to_owned(),
            TokenKind::End => "the end of the text".to_owned(),
            _ => format!("`{}`", token.text.replace(char::is_control, "\u{fffd}")),
        };
        let hint = match token.text {
            _ if self.peek_previous().kind == TokenKind::Number && token.kind == TokenKind::Identifier => {
                "; a product is written with `*`, as in `2 * N`"
            }
            "<-" => "; to compare with a negative number, write `< -`",
            "for" | "while" | "repeat" => "; the language has no loops",
            "elif" | "elsif" | "elseif" => "; write `else if`",
            _ => "",
        };
        token.location.to_diagnostic(format!("expected {expected}, but found {found}{hint}"))
    }

    /// Calls `parse` one recursion level deeper, unless that exceeds the nesting limit.
    pub fn parse_nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> ParseResult<T>) -> ParseResult<T> {
        self.depth += 1;
        check_depth(self.depth, self.peek().location)?;
        let result = parse(self);
        self.depth -= 1;
        result
    }

    /// Calls `parse` in `scope`, and then restores the current scope.
    pub fn parse_in_scope<T>(
        &mut self,
        scope: Scope,
        parse: fn(&mut Self) -> ParseResult<T>,
    ) -> ParseResult<T> {
        let outer_scope = std::mem::replace(&mut self.scope, scope);
        let result = parse(self);
        self.scope = outer_scope;
        result
    }

    /// Returns the source from the token at `start_position` to the last consumed token, inclusive.
    pub fn get_source_since(&self, start_position: usize) -> &'a str {
        let last = self.peek_previous();
        &self.source[self.tokens[start_position].offset..last.offset + last.text.len()]
    }
}

/// Returns `all_tokens` without comments, labels, blank lines and the newlines of continued lines.
fn remove_trivia<'a>(all_tokens: &[Token<'a>]) -> Vec<Token<'a>> {
    let mut kept: Vec<Token> = Vec::new();
    for token in
        all_tokens.iter().filter(|token| !matches!(token.kind, TokenKind::Comment | TokenKind::Label))
    {
        let previous = kept.last().map_or("\n", |previous| previous.canonical);
        let is_line_start = previous == "\n";
        if is_line_start && CONTINUES_BEFORE.contains(&token.canonical) {
            kept.pop();
        }
        let is_ignored =
            token.kind == TokenKind::Newline && (is_line_start || CONTINUES_AFTER.contains(&previous));
        if !is_ignored {
            kept.push(*token);
        }
    }
    kept
}

/// Fails at `location` if `depth` exceeds the nesting limit.
pub(super) fn check_depth(depth: usize, location: SourceLocation) -> ParseResult<()> {
    if depth > MAX_NESTING_DEPTH {
        return Err(location
            .to_diagnostic(format!("the nesting depth exceeds the limit of {MAX_NESTING_DEPTH} levels")));
    }
    Ok(())
}

/// Fails at `location` if `count` exceeds `limit`. `plural_noun` names what is counted.
pub(super) fn check_limit(
    count: usize,
    limit: usize,
    plural_noun: &str,
    location: SourceLocation,
) -> ParseResult<()> {
    if count > limit {
        return Err(location.to_diagnostic(format!("this exceeds the limit of {limit} {plural_noun}")));
    }
    Ok(())
}
