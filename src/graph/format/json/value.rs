//! JSON values as slices of the text. No tree is built, and a slice's address gives its line for an error.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use crate::graph::format::error::{ImportError, ImportErrorKind, Result};
use crate::graph::format::limits::check_depth;
use crate::graph::format::text::{get_offset, measure_quoted_string};

/// The tokens that Python writes but JSON lacks, each with a JSON value of equal length that is not a finite number.
const NON_FINITE_REPLACEMENTS: [(&str, &str); 2] = [("NaN", "[ ]"), ("Infinity", "1e999999")];

/// Checks the nesting depth of `text`, and replaces `NaN` and `Infinity` without changing any offset.
pub(super) fn preprocess(text: &str) -> Result<Cow<'_, str>> {
    let mut result = Cow::from(text);
    let mut offset = 0;
    let mut depth = 0;
    while let Some(byte) = text.as_bytes().get(offset) {
        match byte {
            b'"' => offset += measure_quoted_string(&text[offset..]).unwrap_or(text.len()) - 1,
            b'[' | b'{' => {
                depth += 1;
                check_depth(depth).map_err(|kind| kind.at_offset(text, offset))?;
            }
            b']' | b'}' => depth = depth.saturating_sub(1),
            b'N' | b'I' => {
                for (token, replacement) in NON_FINITE_REPLACEMENTS {
                    if text[offset..].starts_with(token) {
                        result.to_mut().replace_range(offset..offset + token.len(), replacement);
                    }
                }
            }
            _ => {}
        }
        offset += 1;
    }
    Ok(result)
}

/// Returns the first syntax error in `text`, with its line and column.
pub(crate) fn check_syntax(text: &str) -> Result {
    let Err(error) = serde_json::from_str::<&RawValue>(text) else { return Ok(()) };
    Err(ImportErrorKind::Syntax(describe_syntax_error(text, &error)).at_line(error.line()))
}

/// Returns the cause of `error` in `text` and its column. It names what other notations allow and JSON does not.
fn describe_syntax_error(text: &str, error: &serde_json::Error) -> String {
    let line_start: usize =
        text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let offset = text.floor_char_boundary(line_start + error.column().saturating_sub(1));
    let (before, after) = text.split_at(offset);
    let cause = match after.chars().next() {
        Some('/' | '#') if error.is_syntax() => "JSON does not allow a comment; remove it".into(),
        Some('}' | ']') if before.trim_end().ends_with(',') => {
            "JSON does not allow a trailing comma; remove it".into()
        }
        Some('\'' | '“' | '”' | '‘') if error.is_syntax() => "JSON needs straight double quotes".into(),
        _ => {
            let location = format!(" at line {} column {}", error.line(), error.column());
            error.to_string().replace(&location, "").replace("EOF", "the file ends")
        }
    };
    format!("{cause}, at column {}", error.column())
}

/// The source text of a JSON value. A child is always well formed, and the root is validated when it is visited.
#[derive(Clone, Copy)]
pub(super) struct Value<'a>(pub &'a str);

impl<'a> Value<'a> {
    /// Locates `kind` at this value, which must be a slice of `text`.
    pub fn locate_error(self, text: &str, kind: ImportErrorKind) -> ImportError {
        kind.at_offset(text, get_offset(text, self.0))
    }

    pub fn is_array(self) -> bool {
        self.0.starts_with('[')
    }

    pub fn is_object(self) -> bool {
        self.0.starts_with('{')
    }

    pub fn is_string(self) -> bool {
        self.0.starts_with('"')
    }

    pub fn is_null(self) -> bool {
        self.0 == "null"
    }

    /// Returns a string's content, or any other value in a canonical form for use as a name.
    ///
    /// `2.0` becomes `2`, and an array loses its white space.
    pub fn to_text(self) -> Cow<'a, str> {
        let source = self.0;
        if self.is_string() {
            let content = &source[1..source.len() - 1];
            if content.contains('\\') {
                serde_json::from_str(source).map_or(content.into(), Cow::Owned)
            } else {
                content.into()
            }
        } else if self.is_array() {
            let mut is_quoted = false;
            let is_significant = |&character: &char| {
                is_quoted ^= character == '"';
                is_quoted || !character.is_whitespace()
            };
            source.chars().filter(is_significant).collect()
        } else {
            source.strip_suffix(".0").unwrap_or(source).into()
        }
    }

    /// Calls `visit` with the key and value of each non-null member of an object, or with an empty key and each
    /// element of an array. Other values have no children.
    pub fn visit_children(self, mut visit: impl FnMut(&str, Self) -> Result) -> Result {
        if !self.is_array() && !self.is_object() {
            return Ok(());
        }
        let mut callback_error = None;
        let mut parser = serde_json::Deserializer::from_str(self.0);
        let visitor = CallbackVisitor { callback: &mut visit, callback_error: &mut callback_error };
        let result = parser.deserialize_any(visitor).and_then(|()| parser.end());
        result.map_err(|error| {
            callback_error.unwrap_or_else(|| ImportErrorKind::Syntax(error.to_string()).into())
        })
    }

    /// Returns a member of an object for each list of `aliases`, ignoring ASCII case.
    ///
    /// An earlier alias takes precedence over a later one, and the last of duplicate keys wins.
    pub fn find_members<const N: usize>(self, aliases: [&[&str]; N]) -> Result<[Option<Self>; N]> {
        let mut members = [None; N];
        let mut best_ranks = [usize::MAX; N];
        self.visit_children(|key, value| {
            for index in 0..N {
                if let Some(rank) = aliases[index].iter().position(|alias| alias.eq_ignore_ascii_case(key))
                    && rank <= best_ranks[index]
                {
                    best_ranks[index] = rank;
                    members[index] = Some(value);
                }
            }
            Ok(())
        })?;
        Ok(members)
    }
}

/// Adapts a callback to serde. The callback's error is stored, because serde can return only its own error type.
struct CallbackVisitor<'a, 'v> {
    callback: &'v mut dyn FnMut(&str, Value<'a>) -> Result,
    callback_error: &'v mut Option<ImportError>,
}

impl<'a> CallbackVisitor<'a, '_> {
    fn invoke_callback<E: Error>(&mut self, key: &str, value: Value<'a>) -> Result<(), E> {
        (self.callback)(key, value).map_err(|error| E::custom(self.callback_error.insert(error)))
    }
}

impl<'a> Visitor<'a> for CallbackVisitor<'a, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an array or an object")
    }

    fn visit_seq<A: SeqAccess<'a>>(mut self, mut elements: A) -> Result<(), A::Error> {
        while let Some(element) = elements.next_element::<&RawValue>()? {
            self.invoke_callback("", Value(element.get()))?;
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut members: A) -> Result<(), A::Error> {
        while let Some((key, value)) = members.next_entry::<&RawValue, &RawValue>()? {
            let value = Value(value.get());
            if !value.is_null() {
                self.invoke_callback(&Value(key.get()).to_text(), value)?;
            }
        }
        Ok(())
    }
}
