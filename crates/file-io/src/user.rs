//! Where the front ends meet a user's files: text that may be compressed or in UTF-16, and the cache's folder.

use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytesBuilder;
use etcetera::BaseStrategy;
use flate2::read::MultiGzDecoder;

const BUFFER_BYTES: usize = 64 << 10;

/// Returns `FGH_CACHE`, or `fgh` in the platform's cache directory. A user without a home has neither.
pub fn cache_folder() -> Option<PathBuf> {
    // An empty variable counts as unset, as a script or a container's settings often leave it.
    if let Some(folder) = std::env::var_os("FGH_CACHE").filter(|folder| !folder.is_empty()) {
        return Some(folder.into());
    }
    Some(etcetera::base_strategy::choose_native_strategy().ok()?.cache_dir().join("fgh"))
}

/// Opens a file as UTF-8.
///
/// # Errors
///
/// Those of the system, with the path in the message.
pub fn open(path: &Path) -> io::Result<impl BufRead + Send + use<>> {
    Ok(as_text(decompressed(Box::new(fs_err::File::open(path)?))))
}

/// Turns UTF-16 with a byte-order mark into UTF-8.
pub fn as_text(bytes: Box<dyn Read + Send>) -> impl BufRead + Send {
    // Bytes that are not UTF-8 pass through, so that a parser can name the line that they are on.
    let text = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes);
    BufReader::with_capacity(BUFFER_BYTES, text)
}

/// Undoes gzip, if the bytes begin as that does.
pub fn decompressed(bytes: Box<dyn Read + Send>) -> Box<dyn Read + Send> {
    Box::new(Decompressed { bytes, has_begun: false })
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
