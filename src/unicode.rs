//! Unicode normalization and legacy encodings. The page calls the browser for both, since their tables would be a
//! large download.

use std::borrow::Cow;

/// Returns `text` in normalization form C, in which canonically equivalent texts are equal.
pub fn to_nfc(text: &str) -> Cow<'_, str> {
    if text.is_ascii() { text.into() } else { tables::to_nfc(text) }
}

/// Returns `text` in normalization form KC, which also replaces ligatures and italic or full-width letters.
pub fn to_nfkc(text: &str) -> Cow<'_, str> {
    if text.is_ascii() { text.into() } else { tables::to_nfkc(text) }
}

/// Decodes UTF-16 with a byte order mark, or else UTF-8. The mark is removed, and malformed sequences become U+FFFD.
pub fn decode_unicode(bytes: &[u8]) -> Cow<'_, str> {
    let decode_utf16 = |label| decode_with_label(bytes, label).expect("UTF-16 is a standard encoding").into();
    match bytes {
        [0xFF, 0xFE, ..] => decode_utf16("utf-16le"),
        [0xFE, 0xFF, ..] => decode_utf16("utf-16be"),
        [0xEF, 0xBB, 0xBF, rest @ ..] | rest => {
            // The strict decoder is several times faster.
            str::from_utf8(rest).map_or_else(|_| String::from_utf8_lossy(rest), Cow::from)
        }
    }
}

/// Decodes `bytes` in the encoding that has the WHATWG `label`, or returns `None` if there is no such encoding.
///
/// A byte order mark of that encoding is removed, and malformed sequences become U+FFFD.
pub fn decode_with_label(bytes: &[u8], label: &str) -> Option<String> {
    tables::decode(bytes, label)
}

#[cfg(not(target_arch = "wasm32"))]
mod tables {
    use std::borrow::Cow;

    use icu_normalizer::ComposingNormalizerBorrowed;

    pub fn to_nfc(text: &str) -> Cow<'_, str> {
        ComposingNormalizerBorrowed::new_nfc().normalize(text)
    }

    pub fn to_nfkc(text: &str) -> Cow<'_, str> {
        ComposingNormalizerBorrowed::new_nfkc().normalize(text)
    }

    pub fn decode(bytes: &[u8], label: &str) -> Option<String> {
        let encoding = encoding_rs::Encoding::for_label_no_replacement(label.as_bytes())?;
        Some(encoding.decode_with_bom_removal(bytes).0.into_owned())
    }
}

#[cfg(target_arch = "wasm32")]
mod tables {
    use std::borrow::Cow;

    use js_sys::JsString;

    pub fn to_nfc(text: &str) -> Cow<'_, str> {
        String::from(JsString::from(text).normalize("NFC")).into()
    }

    pub fn to_nfkc(text: &str) -> Cow<'_, str> {
        String::from(JsString::from(text).normalize("NFKC")).into()
    }

    pub fn decode(bytes: &[u8], label: &str) -> Option<String> {
        web_sys::TextDecoder::new_with_label(label).ok()?.decode_with_u8_array(bytes).ok()
    }
}
