//! The message that the page shows to the user.

/// A message for the user. The page shows at most one.
#[derive(Clone, Debug, PartialEq)]
pub struct Notice {
    /// The message.
    pub text: String,
    /// How it is presented.
    pub kind: NoticeKind,
}

/// How a notice is presented.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoticeKind {
    /// Information, which a change of view dismisses.
    Info,
    /// Information that stays until it is dismissed or replaced.
    Lasting,
    /// An error. The next valid edit dismisses it.
    Error,
    /// It comes with a button that downloads the scenario.
    OfferDownload,
    /// The text is for the user to copy, because the page may not write to the clipboard.
    ManualCopy,
}

impl Notice {
    /// Creates an informational notice.
    pub(super) fn from_info(text: impl ToString) -> Self {
        Self { text: text.to_string(), kind: NoticeKind::Info }
    }

    /// Creates an error notice.
    pub(super) fn from_error(text: impl ToString) -> Self {
        Self { text: text.to_string(), kind: NoticeKind::Error }
    }
}

/// Returns `clause` with a capital first letter and a final period.
pub fn format_sentence(clause: &str) -> String {
    let mut sentence = format!("{clause}.");
    if let Some(first_letter) = sentence.get_mut(..1) {
        first_letter.make_ascii_uppercase();
    }
    sentence
}
