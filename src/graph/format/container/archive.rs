//! Reads the files of a zip archive, within a limit on all that is unpacked.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::Read;

use flate2::bufread::DeflateDecoder;
use rawzip::{CompressionMethod, ZipArchive, ZipArchiveEntryWayfinder, ZipSliceArchive};

use crate::graph::format::error::ImportErrorKind;
use crate::limits::MAX_BYTES;

/// The number of bytes that one file has been unpacked to so far.
#[derive(Default)]
pub(super) struct UnpackBudget {
    byte_count: usize,
}

impl UnpackBudget {
    /// Counts `byte_count` more bytes, and fails if the total exceeds the limit.
    pub fn charge(&mut self, byte_count: usize) -> Result<(), ImportErrorKind> {
        self.byte_count += byte_count;
        if self.byte_count > MAX_BYTES { Err(ImportErrorKind::UnpacksTooLong) } else { Ok(()) }
    }

    /// Reads `source` to its end, but no further than one byte past the limit.
    pub fn read(&mut self, source: impl Read) -> Result<Vec<u8>, ImportErrorKind> {
        let mut bytes = Vec::new();
        source
            .take((MAX_BYTES - self.byte_count) as u64 + 1)
            .read_to_end(&mut bytes)
            .map_err(report_damage)?;
        self.charge(bytes.len())?;
        Ok(bytes)
    }
}

fn report_damage(cause: impl Display) -> ImportErrorKind {
    ImportErrorKind::Syntax(format!("the archive is cut off or damaged: {cause}"))
}

/// Where a file is in its archive, and how it is stored.
struct Entry {
    location: ZipArchiveEntryWayfinder,
    method: CompressionMethod,
    is_encrypted: bool,
}

/// A zip archive whose directory has been read.
pub(super) struct Archive<'a> {
    zip: ZipSliceArchive<&'a [u8]>,
    entries: BTreeMap<String, Entry>,
}

impl<'a> Archive<'a> {
    /// Reads the directory of the archive `bytes`.
    pub fn open(bytes: &'a [u8]) -> Result<Self, ImportErrorKind> {
        let zip = ZipArchive::from_slice(bytes).map_err(report_damage)?;
        let mut entries = BTreeMap::new();
        let mut records = zip.entries();
        while let Some(record) = records.next_entry().map_err(report_damage)? {
            if !record.is_dir() {
                let path = String::from_utf8_lossy(record.file_path().as_ref()).replace('\\', "/");
                let is_encrypted = record.flags().is_encrypted();
                entries.insert(
                    path,
                    Entry { location: record.wayfinder(), method: record.compression_method(), is_encrypted },
                );
            }
        }
        Ok(Self { zip, entries })
    }

    /// Returns the path of each file, in sorted order.
    pub fn list_paths(&self) -> impl Iterator<Item = &str> {
        self.entries.keys().map(String::as_str)
    }

    /// Returns whether there is a file at `path`.
    pub fn contains(&self, path: &str) -> bool {
        self.entries.contains_key(path)
    }

    /// Unpacks the file at `path`, and verifies its checksum.
    pub fn read(&self, path: &str, budget: &mut UnpackBudget) -> Result<Vec<u8>, ImportErrorKind> {
        let entry =
            self.entries.get(path).ok_or_else(|| report_damage("a part of the workbook is missing"))?;
        if entry.is_encrypted {
            return Err(ImportErrorKind::Unsupported("the archive has a password: unpack it first"));
        }
        let file = self.zip.get_entry(entry.location).map_err(report_damage)?;
        match entry.method {
            CompressionMethod::STORE => budget.read(file.verifying_reader(file.data())),
            CompressionMethod::DEFLATE => {
                budget.read(file.verifying_reader(DeflateDecoder::new(file.data())))
            }
            _ => Err(ImportErrorKind::Unsupported(
                "the archive is not compressed with Deflate: unpack it first",
            )),
        }
    }
}
