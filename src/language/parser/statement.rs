//! Parses assignments, `let` and conditionals, on one line or in blocks.

use super::state::{Local, ParseResult, Parser, Scope, check_limit};
use crate::language::ast::{Branch, Fraction, Guard, Statement};
use crate::language::diagnostic::SourceLocation;
use crate::language::lexer::{DECLARATION_KEYWORDS, Token, TokenKind};
use crate::language::limits::MAX_COINS;

/// The keywords that end the body of a branch.
const BRANCH_TERMINATORS: [&str; 3] = ["else", "end", "endif"];

impl Parser<'_> {
    /// Parses the body of a start, a fault or the interaction: the rest of this line, or the lines below.
    pub(super) fn parse_section(&mut self, scope: Scope) -> ParseResult<Vec<Statement>> {
        self.scope = scope;
        self.accept(":");
        let is_block = self.is_at_line_end();
        let body = self.parse_body()?;
        if is_block {
            self.accept("end");
        }
        Ok(body)
    }

    /// Parses the rest of this line or, if that is empty, the block below. Its locals go out of scope afterwards.
    fn parse_body(&mut self) -> ParseResult<Vec<Statement>> {
        let mut statements = Vec::new();
        let outer_local_count = self.locals.len();
        if self.is_at_line_end() {
            self.next_token();
            while !self.is_at_block_end() {
                self.parse_line(&mut statements)?;
                self.expect_line_end()?;
            }
        } else {
            self.parse_line(&mut statements)?;
        }
        self.locals.truncate(outer_local_count);
        Ok(statements)
    }

    fn is_at_block_end(&self) -> bool {
        let token = self.peek();
        // A variable may be named like a declaration keyword, as in `leader <- true`.
        let is_declaration =
            DECLARATION_KEYWORDS.contains(&token.canonical) && self.peek_nth(1).canonical != "←";
        token.kind == TokenKind::End || BRANCH_TERMINATORS.contains(&token.canonical) || is_declaration
    }

    /// Parses comma-separated statements, and appends them to `statements`.
    fn parse_line(&mut self, statements: &mut Vec<Statement>) -> ParseResult<()> {
        loop {
            self.add_listing_line()?;
            statements.push(self.parse_nested(Self::parse_statement)?);
            if !self.accept(",") {
                return Ok(());
            }
        }
    }

    fn parse_statement(&mut self) -> ParseResult<Statement> {
        match self.peek().canonical {
            "if" | "with" => self.parse_branches().map(Statement::Conditional),
            "symmetric" if self.peek_nth(1).canonical == "if" => self.parse_symmetric_conditional(),
            "let" => self.parse_let(),
            _ => self.parse_assignment(),
        }
    }

    fn parse_let(&mut self) -> ParseResult<Statement> {
        let location = self.next_token().location;
        let name = self.parse_new_name("a name")?;
        if !self.accept("←") {
            self.expect("=")?;
        }
        let value = self.parse_expression()?;
        let index = self.locals.len();
        self.locals.push(Local { name: name.canonical, is_condition: value.is_condition });
        Ok(Statement::Let { index, location, value })
    }

    fn parse_assignment(&mut self) -> ParseResult<Statement> {
        let first = self.peek();
        if self.locals.iter().any(|local| local.name == first.canonical) {
            return Err(first
                .location
                .to_diagnostic(format!("`{}` is bound by `let`, and cannot be assigned", first.text)));
        }
        let is_target = self.program.find_variable(first.canonical).is_some()
            || (first.kind == TokenKind::Identifier && [".", "←"].contains(&self.peek_nth(1).canonical));
        if !is_target {
            return Err(self.report_expected("an assignment, `if`, `with probability` or `let`"));
        }
        let mut targets = Vec::new();
        while targets.is_empty() || self.is_at_assignment_target() {
            let location = self.peek().location;
            targets.push((self.parse_variable_ref()?, location));
            if !self.accept("←") {
                return Err(self.report_expected("`←` or `<-`"));
            }
        }
        Ok(Statement::Assign { targets, value: self.parse_expression()? })
    }

    /// Returns whether the next tokens are `name ←` or `agent . name ←`.
    fn is_at_assignment_target(&self) -> bool {
        let target_length = if self.peek_nth(1).canonical == "." { 3 } else { 1 };
        self.peek().kind == TokenKind::Identifier && self.peek_nth(target_length).canonical == "←"
    }

    /// Parses an `if` or a `with probability`, with its `else` branches and its `end`.
    pub(super) fn parse_branches(&mut self) -> ParseResult<Vec<Branch>> {
        let keyword = self.peek();
        let first_listing_index = self.program.listing.len().saturating_sub(1);
        let mut branches = Vec::new();
        let mut location = keyword.location;
        let mut needs_end = false;
        loop {
            let guard = self.parse_guard()?;
            let is_last = matches!(guard, Guard::Else);
            needs_end |= self.is_at_line_end();
            self.block_indents.push(keyword.indent);
            branches.push(Branch { location, guard, body: self.parse_body()? });
            self.block_indents.pop();
            self.skip_newline_before_terminator(keyword, needs_end);
            if is_last || !self.is_at("else") {
                break;
            }
            self.add_listing_line()?;
            location = self.next_token().location;
        }
        if self.is_at("end") || self.is_at("endif") {
            self.add_listing_line()?;
            if self.next_token().canonical == "end" && (self.is_at("if") || self.is_at("with")) {
                self.next_token();
            }
        } else if needs_end {
            let expected = format!("`end` for the `{}` of line {}", keyword.text, keyword.location.line);
            return Err(self.report_expected(&expected));
        }
        self.flag_directed_only_lines(&branches, first_listing_index);
        Ok(branches)
    }

    /// Resolves the dangling `else` or `end` on the line after a one-line branch. It belongs to the conditional
    /// that `keyword` opens if that `needs_end`, or if it is aligned with `keyword` and not with the enclosing block.
    fn skip_newline_before_terminator(&mut self, keyword: Token, needs_end: bool) {
        let next = self.peek_nth(1);
        let is_aligned = next.indent == keyword.indent && self.block_indents.last() != Some(&next.indent);
        if BRANCH_TERMINATORS.contains(&next.canonical) && (needs_end || is_aligned) {
            self.accept("\n");
        }
    }

    /// Parses `if … then` or `with probability …:`. If neither follows, the guard is that of a final `else`.
    fn parse_guard(&mut self) -> ParseResult<Guard> {
        let location = self.peek().location;
        if self.accept("if") {
            let condition = self.parse_condition()?;
            self.expect("then")?;
            return Ok(Guard::If(condition));
        }
        if !self.accept("with") {
            return Ok(Guard::Else);
        }
        if self.scope != Scope::Interaction {
            let message =
                "`with probability` can be used only in the interaction; here, use `random(low, high)`";
            return Err(location.to_diagnostic(message));
        }
        self.expect("probability")?;
        let probability = self.parse_probability()?;
        let coin_index = self.add_coin(probability, location)?;
        if !self.accept("then") && !self.is_at_line_end() {
            self.expect(":")?;
        }
        Ok(Guard::Coin(coin_index))
    }

    /// Adds a coin with `probability` for the guard at `location`, and returns its index.
    pub(super) fn add_coin(&mut self, probability: Fraction, location: SourceLocation) -> ParseResult<usize> {
        self.program.coins.push(probability);
        check_limit(self.program.coins.len(), MAX_COINS, "coins", location)?;
        Ok(self.program.coins.len() - 1)
    }
}
