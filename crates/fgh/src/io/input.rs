//! The one way in for text: files and standard input, compressed or not, in UTF-8 or UTF-16.

use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

use anyhow::Result;
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;

const MAX_LINE_MIB: usize = 64;
const BUFFER_BYTES: usize = 64 << 10;

pub(crate) fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

/// Returns what messages call the input.
pub(crate) fn name(path: &Path) -> String {
    if is_stdin(path) { "standard input".to_owned() } else { path.display().to_string() }
}

/// Opens a file, or standard input for `-`, as UTF-8 whose lines end in a line feed alone.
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
    let lines = LineNormaliser { text, line_length: 0, after_carriage_return: false };
    BufReader::with_capacity(BUFFER_BYTES, lines)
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

/// Ends every line with a line feed alone, and refuses one past the limit before it is stored.
struct LineNormaliser<R> {
    text: R,
    /// The bytes since the last line feed.
    line_length: usize,
    /// Kept between reads, since one may end between the CR and the LF of a pair.
    after_carriage_return: bool,
}

impl<R> LineNormaliser<R> {
    /// Turns CR LF, and CR alone, into LF in place. Returns how many bytes are left.
    fn normalise(&mut self, bytes: &mut [u8]) -> usize {
        if !self.after_carriage_return && memchr::memchr(b'\r', bytes).is_none() {
            return bytes.len();
        }
        let mut kept = 0;
        for index in 0..bytes.len() {
            let byte = bytes[index];
            let completes_pair = self.after_carriage_return && byte == b'\n';
            self.after_carriage_return = byte == b'\r';
            if !completes_pair {
                bytes[kept] = if byte == b'\r' { b'\n' } else { byte };
                kept += 1;
            }
        }
        kept
    }

    /// Measures the line that runs into `bytes`. One that lies within them is shorter than a
    /// buffer, and so than the limit.
    fn check_line_length(&mut self, bytes: &[u8]) -> io::Result<()> {
        let rest_of_line = memchr::memchr(b'\n', bytes).unwrap_or(bytes.len());
        if self.line_length + rest_of_line > MAX_LINE_MIB << 20 {
            let message = format!("a line is longer than the limit of {MAX_LINE_MIB} MiB");
            return Err(io::Error::other(message));
        }
        match memchr::memrchr(b'\n', bytes) {
            Some(line_feed) => self.line_length = bytes.len() - line_feed - 1,
            None => self.line_length += bytes.len(),
        }
        Ok(())
    }
}

impl<R: Read> Read for LineNormaliser<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.text.read(buffer)?;
        let kept = self.normalise(&mut buffer[..read]);
        if kept == 0 && read > 0 {
            // Only the LF of a pair came, and to return 0 would announce the end of the text.
            return self.read(buffer);
        }
        self.check_line_length(&buffer[..kept])?;
        Ok(kept)
    }
}
