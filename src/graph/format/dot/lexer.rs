//! The lexer of DOT.

use std::borrow::Cow;

use crate::graph::format::error::{ImportError, ImportErrorKind, Result};
use crate::graph::format::text::{
    get_offset, is_digits, measure_bracketed, measure_quoted_string, skip_comments,
};

const KEYWORDS: [&str; 6] = ["strict", "graph", "digraph", "subgraph", "node", "edge"];
const PUNCTUATION: [&str; 10] = ["--", "->", ";", ",", "=", "[", "]", "{", "}", ":"];

/// A token of DOT.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Token<'a> {
    /// A name, a numeral, or the content of a quoted string.
    Id(Cow<'a, str>),
    /// The text between `<` and its matching `>`.
    Html(&'a str),
    /// Punctuation, or a keyword in lower case.
    Symbol(&'static str),
    /// The end of the text.
    End,
}

/// A lexer with one token of lookahead.
pub(super) struct Lexer<'a> {
    text: &'a str,
    /// The current token, which has not been consumed yet.
    pub token: Token<'a>,
    /// The slice of the text that `token` was read from.
    pub lexeme: &'a str,
    /// The text after `lexeme`.
    rest: &'a str,
}

impl<'a> Lexer<'a> {
    /// Returns a lexer at the first token of `text`.
    pub fn new(text: &'a str) -> Result<Self> {
        let mut lexer = Self { text, token: Token::End, lexeme: text, rest: text };
        lexer.advance()?;
        Ok(lexer)
    }

    /// Locates `kind` at `slice`, which must be a subslice of the text.
    pub fn locate_error(&self, slice: &str, kind: ImportErrorKind) -> ImportError {
        kind.at_offset(self.text, get_offset(self.text, slice))
    }

    /// Returns the error for the current token in place of `expected`.
    pub fn report_unexpected(&self, expected: &'static str) -> ImportError {
        self.locate_error(self.lexeme, ImportErrorKind::expected(expected, self.lexeme))
    }

    /// Returns whether the current token is `symbol`.
    pub fn is_at(&self, symbol: &str) -> bool {
        matches!(self.token, Token::Symbol(current) if current == symbol)
    }

    /// Consumes the current token if it is `symbol`, and returns whether it was.
    pub fn accept(&mut self, symbol: &str) -> Result<bool> {
        let is_match = self.is_at(symbol);
        if is_match {
            self.advance()?;
        }
        Ok(is_match)
    }

    /// Consumes and returns the current token if it is an identifier or an HTML string.
    pub fn accept_id(&mut self) -> Result<Option<Cow<'a, str>>> {
        if matches!(self.token, Token::Symbol(_) | Token::End) {
            return Ok(None);
        }
        Ok(match self.advance()? {
            Token::Id(id) => Some(id),
            Token::Html(html) => Some(html.into()),
            Token::Symbol(_) | Token::End => None,
        })
    }

    /// Like [`Self::accept_id`], but any other token is an error that names `expected`.
    pub fn expect_id(&mut self, expected: &'static str) -> Result<Cow<'a, str>> {
        self.accept_id()?.ok_or_else(|| self.report_unexpected(expected))
    }

    /// Consumes and returns the current token.
    pub fn advance(&mut self) -> Result<Token<'a>> {
        self.skip_trivia()?;
        let start = self.rest;
        let token = match start.as_bytes().first() {
            None => Token::End,
            Some(b'"') => Token::Id(self.scan_strings()?),
            Some(b'<') => {
                Token::Html(self.scan_delimited(measure_bracketed(start, b'<', b'>'), "an HTML string")?)
            }
            _ => match PUNCTUATION.iter().find(|symbol| start.starts_with(**symbol)) {
                Some(symbol) => {
                    self.rest = &start[symbol.len()..];
                    Token::Symbol(symbol)
                }
                None => self.scan_word()?,
            },
        };
        self.lexeme = &start[..start.len() - self.rest.len()];
        Ok(std::mem::replace(&mut self.token, token))
    }

    /// Skips white space and comments.
    fn skip_trivia(&mut self) -> Result {
        loop {
            self.rest = skip_comments(self.rest, &["//", "#"]);
            let Some(comment) = self.rest.strip_prefix("/*") else { return Ok(()) };
            let Some((_, rest)) = comment.split_once("*/") else {
                return Err(self.locate_error(comment, ImportErrorKind::Unclosed("a comment")));
            };
            self.rest = rest;
        }
    }

    /// Scans `length` bytes and returns them without the two delimiters. `None` means that `construct` is unclosed.
    fn scan_delimited(&mut self, length: Option<usize>, construct: &'static str) -> Result<&'a str> {
        let length =
            length.ok_or_else(|| self.locate_error(self.rest, ImportErrorKind::Unclosed(construct)))?;
        let content = &self.rest[1..length - 1];
        self.rest = &self.rest[length..];
        Ok(content)
    }

    /// Scans quoted strings joined by `+`. Only escaped quotes and line ends are decoded: other escapes are a label's.
    fn scan_strings(&mut self) -> Result<Cow<'a, str>> {
        let mut concatenation = Cow::from("");
        loop {
            let content = self.scan_delimited(measure_quoted_string(self.rest), "a quoted string")?;
            concatenation += if content.contains('\\') {
                Cow::from(content.replace("\\\"", "\"").replace("\\\n", ""))
            } else {
                content.into()
            };
            self.skip_trivia()?;
            let Some(rest) = self.rest.strip_prefix('+') else { return Ok(concatenation) };
            self.rest = rest;
            self.skip_trivia()?;
            if !self.rest.starts_with('"') {
                return Err(self.locate_error(
                    self.rest,
                    ImportErrorKind::expected("a quoted string after `+`", self.rest),
                ));
            }
        }
    }

    /// Scans a keyword, a name or a numeral. Rejects text such as `2b`, which Graphviz splits into two nodes.
    fn scan_word(&mut self) -> Result<Token<'a>> {
        let is_word_character = |c: char| {
            c.is_ascii_alphanumeric() || matches!(c, '_' | '.') || (!c.is_ascii() && !c.is_whitespace())
        };
        let start = self.rest;
        let after_sign = start.strip_prefix('-').unwrap_or(start);
        let unsigned_length = after_sign.find(|c| !is_word_character(c)).unwrap_or(after_sign.len());
        let (unsigned, rest) = after_sign.split_at(unsigned_length);
        let word = &start[..start.len() - rest.len()];
        let is_name =
            word.starts_with(|c: char| is_word_character(c) && !c.is_ascii_digit()) && !word.contains('.');
        let is_decimal = || {
            unsigned.starts_with(|c: char| c.is_ascii_digit() || c == '.') && unsigned.parse::<f32>().is_ok()
        };
        if !is_name && !is_digits(unsigned) && !is_decimal() {
            let found = start.split_whitespace().next().unwrap_or(start);
            let kind = ImportErrorKind::expected("a name or number (put other text in double quotes)", found);
            return Err(self.locate_error(start, kind));
        }
        self.rest = rest;
        let keyword = KEYWORDS.iter().find(|keyword| keyword.eq_ignore_ascii_case(word));
        Ok(keyword.map_or(Token::Id(word.into()), |keyword| Token::Symbol(keyword)))
    }
}
