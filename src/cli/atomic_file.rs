//! Replaces a file atomically, so that a failed write or a crash leaves its earlier content.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

/// Has `write_content` fill a temporary file beside `path`, and then renames that to `path`.
///
/// `prepare` is called on the file before the rename. The returned handle is positioned at its end. An existing
/// file keeps its permissions, and a symbolic link to one is followed.
pub(super) fn replace_file(
    path: &Path,
    write_content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    prepare: impl FnOnce(&File) -> io::Result<()>,
) -> io::Result<File> {
    let (temporary, target) = create_temporary_file(path)?;
    let mut writer = BufWriter::new(temporary.as_file());
    write_content(&mut writer)?;
    let file = writer.into_inner()?;
    file.sync_all()?;
    prepare(file)?;
    Ok(temporary.persist(&target)?)
}

/// Fails if [`replace_file`] could not write to `path`. It changes nothing.
pub(super) fn check_replaceable(path: &Path) -> io::Result<()> {
    create_temporary_file(path).map(drop)
}

/// Returns a temporary file that can replace `path`, and the absolute path of the file that it would replace.
fn create_temporary_file(path: &Path) -> io::Result<(NamedTempFile, PathBuf)> {
    let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let directory = target.parent().ok_or(io::ErrorKind::IsADirectory)?;
    // Unlike the library's default, `create_new` gives the permissions of an ordinary new file.
    let temporary = tempfile::Builder::new().make_in(directory, |path| File::create_new(path))?;
    if let Ok(metadata) = fs::metadata(&target) {
        if metadata.is_dir() {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        if metadata.permissions().readonly() {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        temporary.as_file().set_permissions(metadata.permissions())?;
    }
    Ok((temporary, target))
}
