//! A stream of XML events, for the formats that are XML.
//!
//! Only the five entities that XML predefines are resolved. By default quick-xml also resolves those of HTML,
//! which would misread an entity of the same name that the file's DTD defines.

use std::borrow::Cow;
use std::error::Error;

use quick_xml::XmlVersion;
use quick_xml::escape::{resolve_xml_entity, unescape_with};
use quick_xml::events::{BytesStart, Event};

use super::error::{ImportErrorKind, Result, truncate};
use super::limits::check_depth;

/// The maximum number of characters of a message from the XML parser, which may quote the file.
const MAX_MESSAGE_LENGTH: usize = 200;

/// A part of an XML document.
#[derive(Clone, Copy)]
pub(super) enum XmlEvent<'a> {
    /// The start of an element, which may be empty.
    Start(&'a BytesStart<'a>),
    /// The end of the innermost open element.
    End,
    /// Anything else. [`append_content`] gives its text.
    Content(&'a Event<'a>),
}

/// Calls `visit` with each event of `text` and its byte offset. Fails if the elements are not properly nested.
pub(super) fn visit_xml(
    text: &str,
    mut visit: impl FnMut(XmlEvent, usize) -> Result<(), ImportErrorKind>,
) -> Result {
    let mut reader = quick_xml::Reader::from_str(text);
    let mut open_offsets = Vec::new();
    loop {
        let offset = reader.buffer_position() as usize;
        let result = match reader.read_event() {
            Err(error) => {
                return Err(to_syntax_error(error).at_offset(text, reader.error_position() as usize));
            }
            Ok(Event::Eof) => break,
            Ok(Event::Start(tag)) => {
                open_offsets.push(offset);
                check_depth(open_offsets.len()).and_then(|()| visit(XmlEvent::Start(&tag), offset))
            }
            Ok(Event::Empty(tag)) => check_depth(open_offsets.len() + 1)
                .and_then(|()| visit(XmlEvent::Start(&tag), offset))
                .and_then(|()| visit(XmlEvent::End, offset)),
            Ok(Event::End(_)) => {
                open_offsets.pop();
                visit(XmlEvent::End, offset)
            }
            Ok(event) => visit(XmlEvent::Content(&event), offset),
        };
        result.map_err(|kind| kind.at_offset(text, offset))?;
    }
    match open_offsets.pop() {
        Some(offset) => Err(ImportErrorKind::Unclosed("an element").at_offset(text, offset)),
        None => Ok(()),
    }
}

/// Returns the name of the root element of `text`, without its namespace, if `text` starts like XML.
pub(super) fn find_root_name(text: &str) -> Option<String> {
    if !text.trim_start().starts_with('<') {
        return None;
    }
    let mut reader = quick_xml::Reader::from_str(text);
    loop {
        match reader.read_event().ok()? {
            Event::Start(tag) | Event::Empty(tag) => return Some(get_name(&tag).to_owned()),
            Event::Eof => return None,
            _ => {}
        }
    }
}

/// Returns the name of `tag`, without its namespace.
pub(super) fn get_name<'a>(tag: &'a BytesStart) -> &'a str {
    tag.local_name().into_inner()
}

/// Appends the text that `content` stands for to `output`. A comment has none.
pub(super) fn append_content(output: &mut String, content: &Event) -> Result<(), ImportErrorKind> {
    match content {
        Event::Text(text) => *output += text,
        Event::CData(text) => *output += text,
        Event::GeneralRef(name) => {
            let reference = format!("&{};", &**name);
            *output += &unescape_with(&reference, resolve_xml_entity).map_err(to_syntax_error)?;
        }
        _ => {}
    }
    Ok(())
}

/// Uses the message of the error's source, because that of quick-xml's own error names only a category.
fn to_syntax_error(error: impl Into<quick_xml::Error>) -> ImportErrorKind {
    let error = error.into();
    let message = error.source().unwrap_or(&error).to_string();
    ImportErrorKind::Syntax(truncate(&message, MAX_MESSAGE_LENGTH))
}

/// Returns the value of each XML attribute of `names`, ignoring ASCII case. Fails if one of them is repeated.
pub(super) fn get_attributes<'a, const N: usize>(
    tag: &'a BytesStart,
    names: [&str; N],
) -> Result<[Option<Cow<'a, str>>; N], ImportErrorKind> {
    let mut values = [const { None }; N];
    // Checking only `names` for duplicates keeps the time linear in the number of attributes.
    for attribute in tag.attributes().with_checks(false) {
        let attribute = attribute.map_err(to_syntax_error)?;
        if let Some(index) = names.iter().position(|name| name.eq_ignore_ascii_case(attribute.key.0)) {
            // A predefined entity contains no further entities, so the expansion has depth 1.
            let value = attribute.normalized_value_with(XmlVersion::Implicit1_0, 1, resolve_xml_entity);
            if values[index].replace(value.map_err(to_syntax_error)?).is_some() {
                return Err(ImportErrorKind::expected("each attribute once", attribute.key.0));
            }
        }
    }
    Ok(values)
}
