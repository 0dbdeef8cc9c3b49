//! Splits source text into tokens, for the parser and for syntax highlighting. It accepts any input.

use super::diagnostic::SourceLocation;
use crate::number_format::{GROUP_LENGTH, is_superscript};

/// The lexical category of a token.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// A name, or a word that opens a declaration.
    Identifier,
    /// A reserved word, or a symbol that stands for one.
    Keyword,
    /// A numeric literal.
    Number,
    /// An operator or a punctuation mark.
    Symbol,
    /// Text between straight or curly quotes, on one line.
    StringLiteral,
    /// A number and a colon at the start of a line, as in the paper's listings.
    Label,
    /// From `#` or `//` to the end of the line.
    Comment,
    /// A line feed.
    Newline,
    /// A character that begins no other token, or a run of superscripts.
    Unknown,
    /// The empty token at the end of the source.
    End,
}

/// A token that borrows from the source.
#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    /// The lexical category.
    pub kind: TokenKind,
    /// The token as it is written.
    pub text: &'a str,
    /// The canonical spelling, such as `←` for `<-`.
    pub canonical: &'a str,
    /// The byte offset of `text` in the source.
    pub offset: usize,
    /// The location of the first character.
    pub location: SourceLocation,
    /// The number of characters between the token and the start of its line, or the end of that line's label.
    pub(super) indent: u32,
}

/// The words that open a declaration. Elsewhere they can be used as names.
pub const DECLARATION_KEYWORDS: [&str; 14] = [
    "protocol",
    "parameter",
    "variable",
    "leader",
    "correct",
    "safe",
    "predicate",
    "plot",
    "assume",
    "bound",
    "show",
    "start",
    "plant",
    "interaction",
];

/// The reserved words, which cannot be used as names.
const KEYWORDS: [&str; 17] = [
    "if",
    "then",
    "else",
    "end",
    "endif",
    "and",
    "or",
    "not",
    "mod",
    "with",
    "probability",
    "let",
    "in",
    "when",
    "true",
    "false",
    "Ω?",
];

/// Alternative spellings, each with its canonical one. An entry precedes those that are a prefix of it.
const ALIASES: &[(&str, &str)] = &[
    ("<-", "←"),
    (":=", "←"),
    ("⟵", "←"),
    ("≔", "←"),
    // What Word's AutoCorrect makes of `<--`, in Wingdings and in Unicode.
    ("\u{F0DF}", "←"),
    ("🡨", "←"),
    ("<=", "≤"),
    ("⩽", "≤"),
    ("≦", "≤"),
    (">=", "≥"),
    ("⩾", "≥"),
    ("≧", "≥"),
    ("!=", "≠"),
    // TeX sets ≠ as a slash and an equals sign, which a PDF gives in either order.
    ("\u{338}=", "≠"),
    ("=\u{338}", "≠"),
    ("==", "="),
    ("&&", "and"),
    ("||", "or"),
    ("...", ".."),
    ("..", ".."),
    ("…", ".."),
    ("∧", "and"),
    ("∨", "or"),
    ("¬", "not"),
    ("!", "not"),
    ("%", "mod"),
    ("∈", "in"),
    ("-", "−"),
    ("–", "−"),
    ("‐", "−"),
    ("‒", "−"),
    ("—", "−"),
    ("÷", "/"),
    ("∕", "/"),
    ("∗", "·"),
    ("∙", "·"),
    ("*", "·"),
    ("×", "·"),
    ("⋅", "·"),
    (";", ","),
    ("Omega?", "Ω?"),
    ("Ω?", "Ω?"),
    // The ohm sign, which some keyboards produce for an omega.
    ("\u{2126}?", "Ω?"),
];
/// The canonical one-character symbols.
const SYMBOLS: &str = "←≤≥≠=<>+−·/^()[]{},.:";
/// The quotes that open or close a string. The double ones come first.
pub(super) const QUOTES: [char; 8] = ['"', '“', '”', '„', '«', '»', '‘', '’'];
const DOUBLE_QUOTE_COUNT: usize = 6;
const DASHES: [char; 4] = ['-', '−', '–', '—'];
const BYTE_ORDER_MARK: char = '\u{feff}';
const ZERO_WIDTH_SPACE: char = '\u{200b}';

/// Returns the tokens of `source`, including comments and newlines. The last has the kind [`TokenKind::End`].
pub fn tokenize(source: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::<Token>::new();
    let mut offset = 0;
    let mut location = SourceLocation::START;
    // The column at which the indent of the current line is 0.
    let mut margin = 1;
    let mut bracket_depth = 0u32;
    while let Some(first) = source[offset..].chars().next() {
        if is_blank(first) {
            offset += first.len_utf8();
            location.column += 1;
            continue;
        }
        let is_line_start = tokens.last().is_none_or(|last| last.kind == TokenKind::Newline);
        let Lexeme { kind, text, canonical } =
            scan_lexeme(&source[offset..], first, is_line_start, bracket_depth > 0);
        match canonical {
            "(" | "[" => bracket_depth += 1,
            ")" | "]" => bracket_depth = bracket_depth.saturating_sub(1),
            _ => {}
        }
        let indent = location.column - margin;
        tokens.push(Token { kind, text, canonical, offset, location, indent });
        offset += text.len();
        location.column += text.chars().count() as u32;
        if kind == TokenKind::Newline {
            location = SourceLocation { line: location.line + 1, column: 1 };
        }
        if matches!(kind, TokenKind::Newline | TokenKind::Label) {
            margin = location.column;
        }
    }
    tokens.push(Token { kind: TokenKind::End, text: "", canonical: "", offset, location, indent: 0 });
    tokens
}

/// A token without its position.
struct Lexeme<'a> {
    kind: TokenKind,
    text: &'a str,
    canonical: &'a str,
}

impl<'a> Lexeme<'a> {
    /// Creates a lexeme of the given `kind`, or a keyword if `canonical` is reserved.
    fn new(kind: TokenKind, text: &'a str, canonical: &'a str) -> Self {
        let kind = if KEYWORDS.contains(&canonical) { TokenKind::Keyword } else { kind };
        Self { kind, text, canonical }
    }
}

/// Returns the lexeme at the start of `input`, whose first character is `first`.
fn scan_lexeme(input: &str, first: char, is_line_start: bool, is_in_brackets: bool) -> Lexeme<'_> {
    if let Some(length) = measure_long_arrow(input) {
        return Lexeme::new(TokenKind::Symbol, &input[..length], "←");
    }
    // Comparing one byte first saves a call for nearly every alias.
    let is_prefix = |alias: &str| alias.as_bytes()[0] == input.as_bytes()[0] && input.starts_with(alias);
    if let Some(&(alias, canonical)) = ALIASES.iter().find(|(alias, _)| is_prefix(alias)) {
        return Lexeme::new(TokenKind::Symbol, alias, canonical);
    }
    let measure_prefix =
        |predicate: fn(char) -> bool| input.find(|character| !predicate(character)).unwrap_or(input.len());
    let (kind, length) = match first {
        '\n' => (TokenKind::Newline, 1),
        _ if first == '#' || input.starts_with("//") => {
            (TokenKind::Comment, measure_prefix(|character| character != '\n'))
        }
        _ if QUOTES.contains(&first) => match measure_string(input, first) {
            Some(length) => (TokenKind::StringLiteral, length),
            None => (TokenKind::Unknown, first.len_utf8()),
        },
        _ if is_superscript(first) => (TokenKind::Unknown, measure_prefix(is_superscript)),
        '0'..='9' => match measure_prefix(|character| character.is_ascii_digit()) {
            length if is_line_start && input[length..].starts_with(':') => (TokenKind::Label, length + 1),
            _ => (TokenKind::Number, measure_number(input, is_in_brackets)),
        },
        _ if is_letter(first) => (
            TokenKind::Identifier,
            measure_prefix(|character| is_letter(character) || character.is_ascii_digit()),
        ),
        _ if SYMBOLS.contains(first) => (TokenKind::Symbol, first.len_utf8()),
        _ => (TokenKind::Unknown, first.len_utf8()),
    };
    let text = &input[..length];
    let canonical = match text {
        "Δ" | "∆" => "Delta",
        "δ" => "delta",
        _ => text,
    };
    Lexeme::new(kind, text, canonical)
}

/// Returns whether `character` separates tokens without being one.
fn is_blank(character: char) -> bool {
    character != '\n'
        && (character.is_whitespace() || matches!(character, BYTE_ORDER_MARK | ZERO_WIDTH_SPACE))
}

/// Returns whether `character` is a Latin or Greek letter, or `_`. The set is fixed, so that the meaning of a
/// source does not depend on the Unicode version.
fn is_letter(character: char) -> bool {
    matches!(character, 'a'..='z' | 'A'..='Z' | '_' | 'α'..='ω' | 'Α'..='Ω' | '∆' | 'À'..='Ö' | 'Ø'..='ö' | 'ø'..='ž')
}

/// Returns the length of an arrow such as `←−` or `<--` that starts `input`, if a space shows that its dash is no minus.
fn measure_long_arrow(input: &str) -> Option<usize> {
    let after_head = ["←", "<-", "<"].iter().find_map(|head| input.strip_prefix(head))?;
    let rest = after_head.strip_prefix(DASHES)?;
    rest.starts_with(is_blank).then_some(input.len() - rest.len())
}

/// Returns the length of the string that starts `input` with the quote `opening`, if it is closed on its line.
fn measure_string(input: &str, opening: char) -> Option<usize> {
    let line = input[opening.len_utf8()..].split('\n').next()?;
    let (double_quotes, single_quotes) = QUOTES.split_at(DOUBLE_QUOTE_COUNT);
    let index = match opening {
        // Curly quotes within straight ones are content, and so is an apostrophe within single quotes.
        '"' => line.find('"').or_else(|| line.find(double_quotes)),
        _ if single_quotes.contains(&opening) => line.rfind(single_quotes),
        _ => line.find(double_quotes),
    }?;
    Some(opening.len_utf8() + index + line[index..].chars().next()?.len_utf8())
}

/// Returns the length of the literal that starts `input`, such as `1_000`, `0.25`, `1e-6` or `1.2×10⁹`.
///
/// A comma separates thousands only outside brackets, where no list of numbers can be.
fn measure_number(input: &str, is_in_brackets: bool) -> usize {
    let is_digit = |character: char| character.is_ascii_digit();
    let skip_digits = |rest: &str| input.len() - rest.trim_start_matches(|c| is_digit(c) || c == '_').len();
    // Returns the offset after one of `prefixes` at `start`, and after the digits that must follow it.
    let skip_part = |start: usize, prefixes: &[&str]| {
        let mut candidates = prefixes.iter().filter_map(|prefix| input[start..].strip_prefix(prefix));
        candidates.find(|rest| rest.starts_with(is_digit)).map(skip_digits)
    };
    let mut length = skip_digits(input);
    while !is_in_brackets && skip_part(length, &[","]) == Some(length + 1 + GROUP_LENGTH) {
        length += 1 + GROUP_LENGTH;
    }
    let fraction_end = skip_part(length, &["."]);
    length = fraction_end.unwrap_or(length);
    if let Some(end) = skip_part(length, &["e", "e+", "e-", "e−", "E", "E+", "E-", "E−"]) {
        return end;
    }
    // After an integer, `×10^9` is an ordinary product.
    if fraction_end.is_some()
        && let Some(end) = skip_part(length, &["×10^", "×10^-", "*10^", "*10^-"])
    {
        return end;
    }
    let after_base = if &input[..length] == "10" && !input[length..].starts_with('×') {
        Some(&input[length..])
    } else {
        input[length..].strip_prefix("×10")
    };
    match after_base {
        Some(rest) if rest.starts_with(is_superscript) && !rest.starts_with('ⁿ') => {
            input.len() - rest.trim_start_matches(is_superscript).len()
        }
        _ => length,
    }
}

/// Returns whether `source` has a declaration or an assignment that no graph file has. It need not be valid.
pub fn is_protocol_source(source: &str) -> bool {
    tokenize(source).split(|token| token.kind == TokenKind::Newline).any(|line| {
        let words: Vec<&str> = line.iter().map(|token| token.canonical).collect();
        let has_assignment = words.windows(4).any(|window| matches!(window, ["x" | "y", ".", _, "←"]));
        has_assignment
            || matches!(
                words[..],
                ["variable", _, "in", _, ..] | ["leader" | "correct" | "safe", "when", _, ..]
            )
    })
}
