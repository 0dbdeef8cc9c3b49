//! The backup file, which holds all stored drawings and drafts.

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::graph::format::text::decode;

const CURRENT_VERSION: u32 = 1;
/// The first key of a backup file.
const SIGNATURE: &[u8] = b"\"tenure_backup\"";
/// The signature is searched for in this many bytes, which leaves room for a byte order mark and indentation.
const SIGNATURE_WINDOW: usize = 40;

/// The source of a protocol, as the user last typed it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DraftText {
    /// Milliseconds since 1970.
    pub saved_at: u64,
    /// The source, which can have errors.
    pub text: String,
}

/// The JSON of a backup file.
#[derive(Serialize, Deserialize)]
pub(super) struct Backup {
    #[serde(rename = "tenure_backup")]
    version: u32,
    pub drawings: Vec<BackupDrawing>,
    pub drafts: Vec<DraftText>,
}

/// One drawing of a backup file.
#[derive(Serialize, Deserialize)]
pub(super) struct BackupDrawing {
    pub key: u64,
    pub title: String,
    pub saved_at: u64,
    /// As `editor/storage.rs` encodes it.
    pub document: Box<RawValue>,
}

#[derive(Deserialize)]
struct VersionJson {
    #[serde(rename = "tenure_backup")]
    version: u32,
}

/// Returns whether `bytes` begin as a backup file does.
pub fn is_backup_file(bytes: &[u8]) -> bool {
    bytes[..bytes.len().min(SIGNATURE_WINDOW)].windows(SIGNATURE.len()).any(|window| window == SIGNATURE)
}

impl Backup {
    pub(super) fn new(drawings: Vec<BackupDrawing>, drafts: Vec<DraftText>) -> Self {
        Self { version: CURRENT_VERSION, drawings, drafts }
    }

    /// Parses a backup file. The documents in it are not validated.
    pub(super) fn from_bytes(bytes: &[u8]) -> Result<Self, Box<dyn std::error::Error>> {
        let text = decode(bytes)?.text;
        if serde_json::from_str::<VersionJson>(&text)?.version > CURRENT_VERSION {
            return Err("it was written by a newer release of Tenure".into());
        }
        Ok(serde_json::from_str(&text)?)
    }
}
