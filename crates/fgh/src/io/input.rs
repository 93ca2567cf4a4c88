//! The one way in for text: files and standard input, compressed or not, in UTF-8 or UTF-16.

use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

use anyhow::Result;
use file_io::user::{as_text, decompressed};

pub(crate) fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

/// Returns what messages call the input.
pub(crate) fn name(path: &Path) -> String {
    if is_stdin(path) { "standard input".to_owned() } else { path.display().to_string() }
}

/// Opens a file, or standard input for `-`, as UTF-8.
pub(crate) fn open(path: &Path) -> Result<impl BufRead + Send + use<>> {
    Ok(as_text(open_bytes(path)?))
}

/// Like [`open`], but leaves the bytes as they are if `is_binary` says so of the first few.
pub(crate) fn open_text_or_binary(
    path: &Path,
    is_binary: fn(&[u8]) -> bool,
) -> Result<Box<dyn BufRead + Send>> {
    const SIGNATURE_BYTES: u64 = 16;
    let mut rest = open_bytes(path)?;
    let mut first = Vec::new();
    let read = rest.by_ref().take(SIGNATURE_BYTES).read_to_end(&mut first);
    read.map_err(|error| anyhow::anyhow!("{}: {error}", name(path)))?;
    let is_binary = is_binary(&first);
    let bytes = Box::new(Cursor::new(first).chain(rest));
    Ok(if is_binary { Box::new(BufReader::new(bytes)) } else { Box::new(as_text(bytes)) })
}

fn open_bytes(path: &Path) -> Result<Box<dyn Read + Send>> {
    let bytes: Box<dyn Read + Send> =
        if is_stdin(path) { Box::new(io::stdin()) } else { Box::new(fs_err::File::open(path)?) };
    Ok(decompressed(bytes))
}
