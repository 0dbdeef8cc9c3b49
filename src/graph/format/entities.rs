//! Decodes HTML character references, which GML, DOT and Pajek use in their strings.

use std::borrow::Cow;

use quick_xml::escape::resolve_html5_entity;

/// The length of the longest reference after its `&`: `CounterClockwiseContourIntegral;`.
const MAX_REFERENCE_LENGTH: usize = 32;

/// Replaces each named or numeric reference in `text`. An `&` that starts none is kept, as in `AT&T`.
pub(crate) fn decode_entities(text: &str) -> Cow<'_, str> {
    let Some((prefix, rest)) = text.split_once('&') else { return text.into() };
    let mut decoded = String::from(prefix);
    for segment in rest.split('&') {
        if let Some(end) = segment.bytes().take(MAX_REFERENCE_LENGTH).position(|byte| byte == b';')
            && let Some(replacement) = resolve_reference(&segment[..end])
        {
            decoded.extend([&replacement, &segment[end + 1..]]);
        } else {
            decoded.extend(["&", segment]);
        }
    }
    decoded.into()
}

/// Returns the text that `&name;` stands for.
fn resolve_reference(name: &str) -> Option<Cow<'static, str>> {
    let code_point = match name.as_bytes() {
        [b'#', b'x' | b'X', ..] => u32::from_str_radix(&name[2..], 16).ok()?,
        [b'#', ..] => name[1..].parse().ok()?,
        _ => return resolve_html5_entity(name).map(Cow::from),
    };
    Some(char::from_u32(code_point)?.to_string().into())
}
