//! Pixels as the escape sequences that terminals show as pictures.

mod indexed;
mod sixel;

use super::ink::Rgb;
use base64::prelude::{BASE64_STANDARD, Engine};
use indexed::Indexed;
use std::io::{self, Write};

/// kitty takes a picture in pieces of at most this many characters.
const KITTY_PIECE: usize = 4096;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Protocol {
    Sixel,
    Kitty,
    Iterm2,
}

/// A picture that covers whole cells.
pub struct Tile<'a> {
    /// Row by row.
    pub pixels: &'a [Rgb],
    pub width: usize,
    pub columns: u16,
    pub rows: u16,
    /// In kitty, it replaces the picture that had this number, which is not 0.
    pub number: u32,
}

impl Protocol {
    /// Shows a tile with its top left corner at the cursor.
    pub fn show(self, tile: &Tile, out: &mut impl Write) -> io::Result<()> {
        let (picture, Tile { columns, rows, number, .. }) = (Indexed::of(tile.pixels, tile.width), tile);
        match self {
            Self::Sixel => sixel::write(&picture, out),
            Self::Kitty => {
                let encoded = BASE64_STANDARD.encode(png(&picture)?);
                let mut head = format!("a=T,f=100,i={number},p=1,c={columns},r={rows},C=1,");
                let mut pieces = encoded.as_bytes().chunks(KITTY_PIECE).peekable();
                while let Some(piece) = pieces.next() {
                    write!(out, "\x1b_G{}q=2,m={};", std::mem::take(&mut head), u8::from(pieces.peek().is_some()))?;
                    out.write_all(piece)?;
                    out.write_all(b"\x1b\\")?;
                }
                Ok(())
            }
            Self::Iterm2 => {
                let png = png(&picture)?;
                let (size, encoded) = (png.len(), BASE64_STANDARD.encode(png));
                let place = format!("width={columns};height={rows};preserveAspectRatio=0");
                write!(out, "\x1b]1337;File=inline=1;size={size};{place}:{encoded}\x07")
            }
        }
    }

    /// Only kitty's pictures outlast text that is written over them.
    pub fn remove(self, number: u32, out: &mut impl Write) -> io::Result<()> {
        if self == Self::Kitty { write!(out, "\x1b_Ga=d,d=I,i={number},q=2\x1b\\") } else { Ok(()) }
    }
}

fn png(picture: &Indexed) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, picture.width as u32, picture.height() as u32);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(picture.palette.as_flattened());
    encoder.set_compression(png::Compression::Fastest);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&picture.indices)?;
    writer.finish()?;
    Ok(bytes)
}
