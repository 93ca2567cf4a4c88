//! PNG and PNM pictures, in which each pixel is a cell.

mod decode;
mod shades;

pub(super) use shades::read;
