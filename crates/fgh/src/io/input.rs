//! The one way in for text: files and standard input, compressed or not, in UTF-8 or UTF-16.

use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

use anyhow::Result;
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;

const BUFFER_BYTES: usize = 64 << 10;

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

fn as_text(bytes: Box<dyn Read + Send>) -> impl BufRead + Send {
    // Bytes that are not UTF-8 pass through, so that a parser can name the line that they are on.
    let text = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes);
    BufReader::with_capacity(BUFFER_BYTES, text)
}

fn open_bytes(path: &Path) -> Result<Box<dyn Read + Send>> {
    let bytes: Box<dyn Read + Send> =
        if is_stdin(path) { Box::new(io::stdin()) } else { Box::new(fs_err::File::open(path)?) };
    Ok(Box::new(Decompressed { bytes, has_begun: false }))
}

/// Decompresses its bytes if they begin as gzip does. It looks only at the first read, so that
/// opening a pipe does not wait for the writer.
struct Decompressed {
    bytes: Box<dyn Read + Send>,
    has_begun: bool,
}

impl Decompressed {
    fn begin(&mut self) -> io::Result<()> {
        const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];
        let mut rest = std::mem::replace(&mut self.bytes, Box::new(io::empty()));
        let mut first = Vec::new();
        rest.by_ref().take(GZIP_MAGIC.len() as u64).read_to_end(&mut first)?;
        self.bytes = if first == GZIP_MAGIC {
            Box::new(Gzip(MultiGzDecoder::new(Cursor::new(first).chain(rest))))
        } else if first.len() == GZIP_MAGIC.len() {
            Box::new(Cursor::new(first).chain(rest))
        } else {
            // The input has ended, and a terminal that is asked again would wait.
            Box::new(Cursor::new(first))
        };
        Ok(())
    }
}

impl Read for Decompressed {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if !self.has_begun {
            self.has_begun = true;
            self.begin()?;
        }
        self.bytes.read(buffer)
    }
}

/// Says that an error is the compression's, which the decoder's own words do not.
struct Gzip<R>(R);

impl<R: Read> Read for Gzip<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).map_err(|cause| {
            io::Error::other(format!("the gzip data is cut off or damaged ({cause})"))
        })
    }
}
