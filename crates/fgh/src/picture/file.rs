//! The option `--svg`, and the rules that keep a picture from destroying another file.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use clap::Args;
use clap::builder::{PathBufValueParser, TypedValueParser};
use file_io::write::Destination;
use svg::Document;
use svg::parser::{Event, Parser};

use super::svg::{Figure, page};
use crate::io::{console, interrupt};

/// A file is taken for an SVG if its root element begins within so many bytes.
const MAX_PROLOG_BYTES: u64 = 64 << 10;

#[derive(Args)]
pub(crate) struct Picture {
    /// Also draw the answer, in this file, which must be new, empty or an SVG
    #[arg(long, value_name = "FILE", value_parser = PathBufValueParser::new().try_map(no_dash))]
    svg: Option<PathBuf>,
}

fn no_dash(path: PathBuf) -> Result<PathBuf, &'static str> {
    if path.as_os_str() == "-" {
        return Err("standard output holds the answer, so the picture needs a file's name");
    }
    Ok(path)
}

impl Picture {
    pub(crate) fn is_wanted(&self) -> bool {
        self.svg.is_some()
    }

    /// Fails now if the picture could not be written later. `kept` is a checkpoint or hierarchy
    /// that this run may create.
    ///
    /// From here on, the run does not end when the reader of standard output leaves. The caller
    /// must write the picture even if printing fails.
    pub(crate) fn prepare(&self, kept: Option<&Path>) -> Result<()> {
        let Some(path) = &self.svg else { return Ok(()) };
        interrupt::outlive_reader();
        check(path, kept).map_err(|error| failure(path, &error))
    }

    /// Writes the figure under a heading, if a picture is wanted.
    pub(crate) fn write(&self, heading: &str, figure: Figure) -> Result<()> {
        let Some(path) = &self.svg else { return Ok(()) };
        // The picture may go where the answer goes, as with `/dev/stdout`, and then comes second.
        console::flush_if_possible();
        save(path, &page(heading, figure)).map_err(|error| failure(path, &error))
    }
}

/// Keeps only the words of the cause. Otherwise a closed pipe for the picture would be mistaken for a
/// closed standard output, which is not reported.
fn failure(path: &Path, cause: &anyhow::Error) -> anyhow::Error {
    anyhow!("cannot write the picture {}: {cause}", path.display())
}

fn check(path: &Path, kept: Option<&Path>) -> Result<()> {
    if platform::is_stream(path) {
        return Ok(());
    }
    let destination = replaceable(path)?;
    let kept = kept.and_then(|kept| Destination::locate(kept).ok());
    ensure!(
        kept.as_ref() != Some(&destination),
        "--svg would overwrite a file that this run keeps; give the picture another name"
    );
    Ok(destination.check_writable()?)
}

fn save(path: &Path, document: &Document) -> Result<()> {
    let write = |file: &mut File| {
        let mut buffered = BufWriter::new(file);
        writeln!(buffered, "{document}")?;
        buffered.flush()
    };
    if platform::is_stream(path) {
        return Ok(write(&mut File::options().write(true).open(path)?)?);
    }
    // The file is checked again, since a search can take hours.
    Ok(replaceable(path)?.replace(write)?)
}

/// Fails unless the file is missing, empty or an SVG.
fn replaceable(path: &Path) -> Result<Destination> {
    let destination = Destination::locate(path)?;
    if let Ok(metadata) = fs::metadata(destination.path()) {
        ensure!(
            !platform::is_standard_output(&metadata),
            "--svg would overwrite the answer on standard output; give the picture another name"
        );
        ensure!(
            metadata.len() == 0 || is_svg(destination.path())?,
            "--svg would overwrite a file that is not an SVG; give the picture another name"
        );
        ensure!(!metadata.permissions().readonly(), "the file is read-only");
    }
    Ok(destination)
}

/// Looks at the root element alone, since other XML, such as yEd's GraphML, can embed an SVG.
fn is_svg(path: &Path) -> io::Result<bool> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_PROLOG_BYTES).read_to_end(&mut bytes)?;
    let text = String::from_utf8_lossy(&bytes);
    let root = Parser::new(text.trim_start_matches('\u{feff}')).find(|event| {
        !matches!(event, Event::Instruction(_) | Event::Declaration(_) | Event::Comment(_))
    });
    Ok(matches!(root, Some(Event::Tag("svg", ..))))
}

#[cfg(unix)]
mod platform {
    use std::fs::{File, Metadata};
    use std::os::fd::AsFd;
    use std::os::unix::fs::{FileTypeExt, MetadataExt};
    use std::path::Path;

    /// Returns whether this is a pipe, or a device such as a terminal, which has no content to lose.
    pub(super) fn is_stream(path: &Path) -> bool {
        let kind = path.metadata().map(|metadata| metadata.file_type());
        kind.is_ok_and(|kind| kind.is_fifo() || kind.is_char_device())
    }

    pub(super) fn is_standard_output(file: &Metadata) -> bool {
        let stdout = std::io::stdout().as_fd().try_clone_to_owned();
        let stdout = stdout.and_then(|descriptor| File::from(descriptor).metadata());
        stdout.is_ok_and(|stdout| stdout.dev() == file.dev() && stdout.ino() == file.ino())
    }
}

#[cfg(not(unix))]
mod platform {
    pub(super) fn is_stream(_path: &std::path::Path) -> bool {
        false
    }

    pub(super) fn is_standard_output(_file: &std::fs::Metadata) -> bool {
        false
    }
}
