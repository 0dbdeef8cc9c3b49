//! The names by which shortcuts refer to keys, on any keyboard layout.

/// Returns the lower-case name of a key press with the DOM's `key` and `code`.
///
/// A layout that has no Latin letter on a key gives what a US keyboard has there, as desktop programs do.
pub fn normalize_key(key: &str, code: &str) -> String {
    // While an input method is active, `key` is `Process`.
    let is_latin = key.is_ascii() && key != "Process";
    let name = match code {
        _ if is_latin => key,
        "Comma" => ",",
        "Period" => ".",
        "Minus" => "-",
        "Equal" => "=",
        _ => code.strip_prefix("Key").unwrap_or(key),
    };
    name.to_ascii_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn latin_keys_follow_their_letters_and_others_their_positions() {
        let cases = [
            ("я", "KeyZ", "z"),
            ("Я", "KeyZ", "z"),
            ("ю", "Period", "."),
            ("α", "KeyA", "a"),
            ("Process", "KeyD", "d"),
            ("z", "KeyY", "z"),
            ("A", "KeyQ", "a"),
            ("é", "Digit2", "é"),
            ("ArrowUp", "ArrowUp", "arrowup"),
        ];
        for (key, code, expected) in cases {
            assert_eq!(normalize_key(key, code), expected);
        }
    }
}
