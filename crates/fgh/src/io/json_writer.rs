//! The one way out for JSON, which escapes the same characters as text for a terminal does.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};

use super::console::needs_escape;

/// Writes a value as compact JSON, with no line end.
pub(crate) fn write_json(writer: impl Write, value: &impl Serialize) -> io::Result<()> {
    // The conversion unwraps a writer's error, so that a closed pipe is still recognised.
    Ok(value.serialize(&mut Serializer::with_formatter(writer, EscapingControls))?)
}

/// `serde_json` escapes only what JSON requires: quotes, backslashes and the C0 controls.
struct EscapingControls;

impl Formatter for EscapingControls {
    #[inline]
    fn write_string_fragment<W: Write + ?Sized>(
        &mut self,
        writer: &mut W,
        fragment: &str,
    ) -> io::Result<()> {
        const DELETE: u8 = 0x7f;
        if fragment.bytes().all(|byte| byte < DELETE) {
            return writer.write_all(fragment.as_bytes());
        }
        for character in fragment.chars() {
            if needs_escape(character) {
                // None of these characters needs a surrogate pair.
                write!(writer, "\\u{:04x}", u32::from(character))?;
            } else {
                writer.write_all(character.encode_utf8(&mut [0; 4]).as_bytes())?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_character_is_read_back_unchanged() {
        let text = String::from_iter('\0'..=char::MAX);
        let mut json = Vec::new();
        write_json(&mut json, &text).unwrap();
        assert!(serde_json::from_slice::<String>(&json).unwrap() == text);
    }
}
