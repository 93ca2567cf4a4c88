//! The elements and text of an XML document, within limits. No entity of its own is expanded.

use std::borrow::Cow;
use std::io::{self, BufRead, Read};

use encoding_rs::{Encoding, UTF_8};
use file_io::{AtLine, excerpt};
use quick_xml::events::{BytesStart, Event};

use crate::read::error::{Cause, ReadError};
use crate::read::names::copy;

/// The parser holds one tag or run of text at a time, and the name of each open element.
pub(super) const MAX_PIECE_BYTES: usize = 16 << 20;
pub(super) const PIECE_LIMIT: Cause = Cause::Limit("16 MiB for one XML tag or text");
const MAX_NAME_BYTES: usize = 1024;
const MAX_DEPTH: usize = 256;
/// The parser is given this much at a time, so that a limit is noticed in time.
const CHUNK_BYTES: usize = 64 << 10;

/// What is done with a document.
pub(super) trait Visitor {
    fn open(&mut self, tag: &Tag<'_>, line: u64) -> Result<(), Cause>;
    fn text(&mut self, text: &str) -> Result<(), Cause>;
    fn close(&mut self, name: &[u8], line: u64) -> Result<(), Cause>;
}

pub(super) struct Tag<'a>(BytesStart<'a>, &'static Encoding);

impl Tag<'_> {
    /// Returns the name without a namespace.
    pub(super) fn name(&self) -> &[u8] {
        self.0.local_name().into_inner()
    }

    pub(super) fn attribute(&self, name: &str) -> Result<Option<String>, Cause> {
        // The check for repeated attributes takes quadratic time.
        for attribute in self.0.attributes().with_checks(false) {
            let attribute = attribute.map_err(damaged)?;
            if attribute.key.as_ref() == name.as_bytes() {
                let value = decode(&attribute.value, self.1)?;
                let value = quick_xml::escape::unescape(&value).map_err(damaged)?;
                return Ok(Some(copy(value.trim())?));
            }
        }
        Ok(None)
    }
}

fn decode<'a>(bytes: &'a [u8], encoding: &'static Encoding) -> Result<Cow<'a, str>, Cause> {
    encoding.decode_without_bom_handling_and_without_replacement(bytes).ok_or(Cause::Encoding)
}

fn damaged(error: impl ToString) -> Cause {
    Cause::Xml(excerpt(error.to_string()))
}

/// Counts lines, and ends the text early if the parser would have to hold too much of it.
struct Metered<R> {
    source: R,
    line: u64,
    piece_bytes: usize,
    refusal: Option<Cause>,
}

impl<R: BufRead> Read for Metered<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.fill_buf()?.read(buffer)?;
        self.consume(read);
        Ok(read)
    }
}

impl<R: BufRead> BufRead for Metered<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.piece_bytes > MAX_PIECE_BYTES {
            self.refusal = Some(PIECE_LIMIT);
        } else if self.piece_bytes > CHUNK_BYTES {
            // The parser would abort if its buffer could not double, so see whether it can.
            let mut probe = Vec::<u8>::new();
            self.refusal = probe.try_reserve_exact(3 * self.piece_bytes).err().map(Cause::from);
            std::hint::black_box(&probe);
        }
        if self.refusal.is_some() {
            return Err(io::ErrorKind::OutOfMemory.into());
        }
        let available = self.source.fill_buf()?;
        Ok(&available[..available.len().min(CHUNK_BYTES)])
    }

    fn consume(&mut self, bytes: usize) {
        // These bytes are in the buffer already, so nothing is read and nothing can fail.
        if bytes > 0
            && let Ok(available) = self.source.fill_buf()
        {
            self.line += available[..bytes].iter().filter(|&&byte| byte == b'\n').count() as u64;
        }
        self.piece_bytes += bytes;
        self.source.consume(bytes);
    }
}

pub(super) fn visit(source: impl BufRead, visitor: &mut impl Visitor) -> Result<(), ReadError> {
    let metered = Metered { source, line: 1, piece_bytes: 0, refusal: None };
    let mut parser = quick_xml::Reader::from_reader(metered);
    parser.config_mut().expand_empty_elements = true;
    let mut buffer = Vec::new();
    let mut depth = 0;
    let mut encoding = UTF_8;
    loop {
        buffer.clear();
        let event = parser.read_event_into(&mut buffer);
        let metered = parser.get_mut();
        metered.piece_bytes = 0;
        let line = metered.line;
        let visited = match event {
            Ok(Event::Eof) if depth == 0 => return Ok(()),
            Ok(Event::Decl(declaration)) => {
                let label = declaration.encoding().and_then(Result::ok);
                // Text that can be parsed this far is no longer the UTF-16 that it may declare.
                let declared = label.and_then(|label| Encoding::for_label(&label));
                encoding = declared.map_or(UTF_8, Encoding::output_encoding);
                Ok(())
            }
            Ok(event) => pass_on(event, encoding, line, &mut depth, visitor),
            Err(quick_xml::Error::Io(error)) => {
                Err(metered.refusal.take().unwrap_or_else(|| Cause::Io(io::Error::other(error))))
            }
            Err(error) => Err(damaged(error)),
        };
        visited.map_err(|cause| cause.at(line))?;
    }
}

fn pass_on(
    event: Event<'_>,
    encoding: &'static Encoding,
    line: u64,
    depth: &mut usize,
    visitor: &mut impl Visitor,
) -> Result<(), Cause> {
    match event {
        Event::Start(tag) => {
            *depth += 1;
            if *depth > MAX_DEPTH || tag.name().as_ref().len() > MAX_NAME_BYTES {
                return Err(Cause::Limit("256 nested XML elements, with names of 1,024 bytes"));
            }
            visitor.open(&Tag(tag, encoding), line)
        }
        Event::End(tag) => {
            *depth -= 1;
            visitor.close(tag.local_name().into_inner(), line)
        }
        Event::Text(text) => visitor.text(&decode(&text, encoding)?),
        Event::CData(text) => visitor.text(&decode(&text, encoding)?),
        Event::GeneralRef(name) => {
            let reference = format!("&{};", excerpt(&*name));
            visitor.text(&quick_xml::escape::unescape(&reference).map_err(damaged)?)
        }
        Event::Eof => Err(damaged("the file ends within an element")),
        _ => Ok(()),
    }
}
