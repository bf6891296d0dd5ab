//! Text files as editors save them: with a byte order mark, in UTF-16, with any line ending.

use crate::Result;
use std::borrow::Cow;
use std::path::Path;

pub const TEXT_LIMIT: usize = 32 * crate::files::MIB;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Encoding {
    /// UTF-8, or any code page that keeps ASCII.
    Plain,
    Utf8Marked,
    Utf16 {
        little: bool,
    },
}

impl Encoding {
    /// The text's bytes with no mark, and UTF-16 made UTF-8.
    pub fn decode(bytes: &[u8]) -> (Self, Cow<'_, [u8]>) {
        match bytes {
            [0xEF, 0xBB, 0xBF, rest @ ..] => (Self::Utf8Marked, rest.into()),
            [first @ 0xFF, 0xFE, rest @ ..] | [first @ 0xFE, 0xFF, rest @ ..] => {
                let little = *first == 0xFF;
                let unit = |pair: &[u8; 2]| if little { u16::from_le_bytes(*pair) } else { u16::from_be_bytes(*pair) };
                let units: Vec<u16> = rest.as_chunks().0.iter().map(unit).collect();
                (Self::Utf16 { little }, String::from_utf16_lossy(&units).into_bytes().into())
            }
            _ => (Self::Plain, bytes.into()),
        }
    }

    pub fn encode(self, text: Vec<u8>) -> Vec<u8> {
        match self {
            Self::Plain => text,
            Self::Utf8Marked => [&[0xEF, 0xBB, 0xBF], &text[..]].concat(),
            Self::Utf16 { little } => {
                let text = String::from_utf8_lossy(&text);
                let units = std::iter::once(0xFEFF).chain(text.encode_utf16());
                units.flat_map(|unit| if little { unit.to_le_bytes() } else { unit.to_be_bytes() }).collect()
            }
        }
    }
}

/// Text with every line ending made `\n`.
pub fn clean(bytes: &[u8]) -> String {
    let text = String::from_utf8_lossy(&Encoding::decode(bytes).1).into_owned();
    if text.contains('\r') { text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n") } else { text }
}

pub fn read(path: &Path) -> Result<String> {
    Ok(clean(&crate::files::read(path, TEXT_LIMIT)?))
}

/// Parses TOML, with the line of a failure.
pub fn from_toml<T: serde::de::DeserializeOwned>(text: &str) -> Result<T> {
    toml::from_str(text).map_err(|failure| {
        let before = failure.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
        error!("line {}: {}", before.matches('\n').count() + 1, failure.message())
    })
}
