//! From a picture's file to its samples. The declared size is checked before the file is held.

use std::io::{BufRead, Cursor, Read};

use image::codecs::png::PngDecoder;
use image::codecs::pnm::{PnmDecoder, PnmSubtype, SampleEncoding};
use image::{ImageDecoder, Limits};

use crate::model::allocation::try_filled;
use crate::model::grid::MAX_SIDE;
use crate::read::error::Cause;

/// The most bytes of headers, comments and metadata, and what the PNG decoder may take for them.
const MAX_METADATA_BYTES: u64 = 16 << 20;
/// Three decimal samples of 16 bits, with their spaces.
const MAX_BYTES_PER_PIXEL: u64 = 20;
/// Deflate shrinks data at most 1,032 times.
const MAX_PNG_PIXELS_PER_BYTE: usize = 8 * 1032;

/// Decoded samples, row by row. A palette has been looked up, and fewer than 8 bits widened.
pub(super) struct Picture {
    /// One byte each, or two if `white` needs them, with the most significant first.
    pub(super) samples: Vec<u8>,
    pub(super) width: usize,
    /// Grey, grey and alpha, RGB, or RGB and alpha.
    pub(super) channels: usize,
    /// The highest level of a sample.
    pub(super) white: u32,
}

pub(super) fn bad(reason: impl ToString) -> Cause {
    Cause::BadPicture(reason.to_string())
}

/// Reads a file of a declared size, which must be long enough for that size.
fn read_file(
    source: impl Read,
    size: (u32, u32),
    pixels_per_byte: usize,
) -> Result<Vec<u8>, Cause> {
    if size.0.max(size.1) > MAX_SIDE {
        return Err(Cause::TooLarge);
    }
    let pixels = u64::from(size.0 * size.1);
    let mut file = Vec::new();
    source.take(pixels * MAX_BYTES_PER_PIXEL + MAX_METADATA_BYTES).read_to_end(&mut file)?;
    match pixels as usize {
        0 => Err(Cause::Empty),
        pixels if pixels > file.len() * pixels_per_byte => Err(bad("the file is too short")),
        _ => Ok(file),
    }
}

impl Picture {
    pub(super) fn sample_bytes(&self) -> usize {
        if self.white > 255 { 2 } else { 1 }
    }

    fn decode(decoder: impl ImageDecoder) -> Result<Self, Cause> {
        let width = decoder.dimensions().0 as usize;
        let colour = decoder.color_type();
        let has_16_bits = colour.bytes_per_pixel() > colour.channel_count();
        let mut samples = try_filled(0, decoder.total_bytes() as usize)?;
        decoder.read_image(&mut samples).map_err(bad)?;
        if has_16_bits {
            for sample in samples.as_chunks_mut().0 {
                *sample = u16::from_ne_bytes(*sample).to_be_bytes();
            }
        }
        let white = if has_16_bits { 65_535 } else { 255 };
        Ok(Self { samples, width, channels: colour.channel_count().into(), white })
    }

    pub(super) fn from_png(mut source: impl BufRead) -> Result<Self, Cause> {
        // The signature and the start of the first chunk, which ends with the width and the height.
        let mut start = [0; 24];
        source.read_exact(&mut start)?;
        let [.., w0, w1, w2, w3, h0, h1, h2, h3] = start;
        let size = (u32::from_be_bytes([w0, w1, w2, w3]), u32::from_be_bytes([h0, h1, h2, h3]));
        let file = read_file(start.chain(source), size, MAX_PNG_PIXELS_PER_BYTE)?;
        let mut limits = Limits::default();
        limits.max_alloc = Some(MAX_METADATA_BYTES);
        Self::decode(PngDecoder::with_limits(Cursor::new(file), limits).map_err(bad)?)
    }

    /// The `image` crate decodes only bitmaps, since it would rescale and clamp other samples.
    pub(super) fn from_pnm(source: impl BufRead) -> Result<Self, Cause> {
        let decoder = PnmDecoder::new(source.take(MAX_METADATA_BYTES)).map_err(bad)?;
        let size = decoder.dimensions();
        let channels = usize::from(decoder.color_type().channel_count());
        let (source, header) = decoder.into_inner();
        let mut samples = read_file(source.into_inner(), size, 8)?;
        if let PnmSubtype::Bitmap(_) = header.subtype() {
            let mut start = Vec::new();
            header.write(&mut start)?;
            return Self::decode(PnmDecoder::new(start.chain(&samples[..])).map_err(bad)?);
        }
        let white = header.maximal_sample();
        let mut picture = Self { samples: Vec::new(), width: size.0 as usize, channels, white };
        let bytes = picture.width * size.1 as usize * channels * picture.sample_bytes();
        if header.subtype().sample_encoding() == SampleEncoding::Ascii {
            let text = std::mem::take(&mut samples);
            let words = str::from_utf8(&text).map_err(bad)?.split_ascii_whitespace();
            samples.try_reserve(bytes.min(text.len() + 1)).map_err(|_| Cause::OutOfMemory)?;
            for word in words.take(bytes / picture.sample_bytes()) {
                let level = word.parse::<u16>().ok().filter(|&level| u32::from(level) <= white);
                let level =
                    level.ok_or_else(|| Cause::syntax("a sample up to the maximum", word))?;
                samples.extend(&level.to_be_bytes()[2 - picture.sample_bytes()..]);
            }
        }
        if samples.len() < bytes {
            return Err(bad("the file is too short"));
        }
        samples.truncate(bytes);
        picture.samples = samples;
        Ok(picture)
    }
}
