//! Files that contain others: gzip, zip and Excel workbooks.

mod archive;
mod workbook;

use std::borrow::Cow;

use flate2::bufread::MultiGzDecoder;

use super::error::{ImportErrorKind, Result};
use archive::{Archive, UnpackBudget};

/// How many containers may be within one another, as a gzipped file is in a zip archive.
const MAX_CONTAINER_DEPTH: usize = 3;
const GZIP_SIGNATURE: &[u8] = b"\x1F\x8B";
const ZIP_SIGNATURES: [&[u8]; 2] = [b"PK\x03\x04", b"PK\x05\x06"];
/// The signatures of bzip2, xz, Zstandard, 7-Zip and RAR.
const OTHER_ARCHIVE_SIGNATURES: [&[u8]; 5] =
    [b"BZh91AY", b"\xFD7zXZ", b"\x28\xB5\x2F\xFD", b"7z\xBC\xAF", b"Rar!\x1A"];
/// The signature of Excel's older format, and of a workbook with a password.
const COMPOUND_FILE_SIGNATURE: &[u8] = b"\xD0\xCF\x11\xE0";
/// The beginnings of the names of the files that accompany a data set, or that an operating system adds.
const AUXILIARY_PREFIXES: [&str; 6] = [".", "readme", "license", "licence", "citation", "thumbs.db"];

/// A file that contains no others.
#[derive(Debug)]
pub(super) struct Member<'a> {
    /// Its path in an archive or the name of its sheet. Empty if it is the only content of its file.
    pub name: String,
    /// Its content. That of a sheet is CSV.
    pub bytes: Cow<'a, [u8]>,
}

/// Returns the files in `bytes`, or `bytes` itself if it is no container. Fails as soon as they exceed the size limit.
pub(super) fn unpack(bytes: &[u8]) -> Result<Vec<Member<'_>>> {
    let file = Member { name: String::new(), bytes: bytes.into() };
    Ok(unpack_member(file, 0, &mut UnpackBudget::default())?)
}

fn unpack_member<'a>(
    file: Member<'a>,
    depth: usize,
    budget: &mut UnpackBudget,
) -> Result<Vec<Member<'a>>, ImportErrorKind> {
    let has_signature = |signature: &&[u8]| file.bytes.starts_with(signature);
    let contents = if depth > MAX_CONTAINER_DEPTH {
        return Err(ImportErrorKind::Unsupported(
            "the archives are nested too deeply: unpack the file first",
        ));
    } else if has_signature(&GZIP_SIGNATURE) {
        vec![Member { name: String::new(), bytes: budget.read(MultiGzDecoder::new(&file.bytes[..]))?.into() }]
    } else if ZIP_SIGNATURES.iter().any(has_signature) {
        read_zip(&file.bytes, budget)?
    } else if depth == 0 && OTHER_ARCHIVE_SIGNATURES.iter().any(has_signature) {
        return Err(ImportErrorKind::Unsupported("the archive is neither gzip nor zip: unpack it first"));
    } else if depth == 0 && has_signature(&COMPOUND_FILE_SIGNATURE) {
        return Err(ImportErrorKind::Unsupported(
            "the workbook is in the older xls format or has a password: save it as xlsx or CSV",
        ));
    } else {
        return Ok(vec![file]);
    };
    let mut members = Vec::new();
    for mut content in contents {
        content.name = [&*file.name, &content.name].join("/").trim_matches('/').to_owned();
        members.extend(unpack_member(content, depth + 1, budget)?);
    }
    Ok(members)
}

/// Returns the sheets of a workbook, or the files of any other zip archive apart from the auxiliary ones.
fn read_zip(bytes: &[u8], budget: &mut UnpackBudget) -> Result<Vec<Member<'static>>, ImportErrorKind> {
    let archive = Archive::open(bytes)?;
    if archive.contains(workbook::WORKBOOK_PATH) {
        return workbook::read_sheets(&archive, budget);
    }
    if archive.contains("mimetype") || archive.contains("[Content_Types].xml") {
        return Err(ImportErrorKind::Unsupported(
            "the document is not an Excel workbook: save it as xlsx or CSV",
        ));
    }
    let is_auxiliary = |path: &str| {
        let name = path.rsplit('/').next().unwrap_or(path).to_ascii_lowercase();
        AUXILIARY_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
    };
    let paths = archive.list_paths().filter(|path| !is_auxiliary(path));
    paths
        .map(|path| Ok(Member { name: path.to_owned(), bytes: archive.read(path, budget)?.into() }))
        .collect()
}
