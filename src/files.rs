//! Writing a file so that nobody ever sees half of it.

use std::io::{self, Write};
use std::path::Path;

use anyhow::Context;

/// Replaces `path` atomically with a file that only its owner can read.
///
/// A symbolic link is followed. A device or a pipe, such as `/dev/stdout`, is simply written to.
pub(crate) fn write_private(path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    write(path, bytes).with_context(|| {
        format!(
            "cannot write {}; check that its folder exists, is writable and has room",
            path.display()
        )
    })
}

fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
        return std::fs::write(path, bytes);
    }
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().unwrap_or(&path);
    // The temporary name is of no use to the user, so only the kind of its error is kept.
    let file = tempfile::Builder::new().prefix(".passdown-").tempfile_in(folder);
    let mut file = file.map_err(|error| io::Error::from(error.kind()))?;
    file.as_file_mut().write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist(&path).map(drop).map_err(|error| error.error)
}
