//! The formats that are known by how they begin.

use super::error::Cause;
use super::text::Line;

/// Enough bytes to detect every binary format.
pub(super) const SIGNATURE_BYTES: u64 = 16;

/// A format that is not text.
pub(super) enum Binary {
    Png,
    Pnm,
    /// One that is not read, with the refusal.
    Other(Cause),
}

impl Binary {
    pub(super) fn of(start: &[u8]) -> Option<Self> {
        let other = |format, remedy| Self::Other(Cause::OtherFormat { format, remedy });
        let picture = |format| other(format, "save the map as PNG");
        let table = |format| other(format, "save the map as CSV");
        Some(match start {
            [0x89, b'P', b'N', b'G', ..] => Self::Png,
            [b'P', b'1'..=b'7', next, ..] if next.is_ascii_whitespace() => Self::Pnm,
            [0xff, 0xd8, 0xff, ..] => picture("a JPEG picture"),
            [b'G', b'I', b'F', b'8', _, b'a', ..] => picture("a GIF picture"),
            [b'B', b'M', _, _, _, _, 0, 0, 0, 0, ..] => picture("a BMP picture"),
            [b'I', b'I', 42, 0, ..] | [b'M', b'M', 0, 42, ..] => picture("a TIFF picture"),
            [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', ..] => picture("a WebP picture"),
            [0x93, b'N', b'U', b'M', b'P', b'Y', ..] => table("a NumPy array"),
            [b'P', b'K', 3, 4, ..] => table("a workbook or a ZIP archive"),
            _ => return None,
        })
    }
}

/// Returns the refusal for a text in a format that is not read.
pub(super) fn other_text_format(sample: &[Line]) -> Option<Cause> {
    let has_line = |start| sample.iter().any(|line| line.text.trim_start().starts_with(start));
    let (format, remedy) = if has_line("image:") && has_line("resolution:") {
        ("the YAML file of a ROS map", "give the picture that its `image` line names")
    } else if has_line("<?xml") || has_line("<svg") {
        ("XML, such as SVG or Tiled's TMX", "export the map as CSV or PNG")
    } else {
        return None;
    };
    Some(Cause::OtherFormat { format, remedy })
}

/// Returns whether a file's first 16 bytes are those of a picture or another format that is not
/// text. A program that converts encodings or line ends must hand such a file over untouched.
pub fn is_binary(start: &[u8]) -> bool {
    Binary::of(start).is_some()
}
