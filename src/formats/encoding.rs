//! Text files as editors save them: with a byte order mark, in UTF-16, with any line ending.

use crate::Result;
use encoding_rs::{Encoding, UTF_8, UTF_16LE};
use std::borrow::Cow;
use std::path::Path;

pub const TEXT_LIMIT: usize = 32 * crate::files::MIB;

/// How a file is stored, as far as its byte order mark says.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ByteOrderMark(Option<&'static Encoding>);

/// The text of a file that may be written back.
pub struct Unmarked<'a> {
    pub mark: ByteOrderMark,
    /// UTF-16 has become UTF-8. Anything else is byte for byte as it was, so that any code page survives an edit.
    pub bytes: Cow<'a, [u8]>,
    /// Some of it was not UTF-16 after all, and cannot be written back as it was.
    pub is_lossy: bool,
}

pub fn unmark(file: &[u8]) -> Unmarked<'_> {
    let Some((encoding, mark_length)) = Encoding::for_bom(file) else {
        return Unmarked { mark: ByteOrderMark(None), bytes: file.into(), is_lossy: false };
    };
    let mark = ByteOrderMark(Some(encoding));
    let body = &file[mark_length..];
    if encoding == UTF_8 {
        return Unmarked { mark, bytes: body.into(), is_lossy: false };
    }
    let (text, is_lossy) = encoding.decode_without_bom_handling(body);
    Unmarked { mark, bytes: text.into_owned().into_bytes().into(), is_lossy }
}

impl ByteOrderMark {
    /// The reverse of [`unmark`]. `encoding_rs` does not write UTF-16.
    pub fn restore(self, bytes: Vec<u8>) -> Vec<u8> {
        let Some(encoding) = self.0 else { return bytes };
        let marked = ["\u{FEFF}".as_bytes(), &bytes].concat();
        if encoding == UTF_8 {
            return marked;
        }
        let to_bytes = if encoding == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
        String::from_utf8_lossy(&marked).encode_utf16().flat_map(to_bytes).collect()
    }
}

/// Text with every line ending made `\n`.
pub fn clean(bytes: &[u8]) -> String {
    with_plain_line_ends(UTF_8.decode(bytes).0)
}

/// [`clean`] for a whole file, whose text can be three times its size where it is not UTF-8.
pub fn clean_within_limit(path: &Path, bytes: &[u8]) -> Result<String> {
    let (text, ..) = UTF_8.decode(bytes);
    if text.len() > TEXT_LIMIT {
        bail!("{}: as UTF-8 its text is past the limit of {} MiB", path.display(), TEXT_LIMIT / crate::files::MIB);
    }
    Ok(with_plain_line_ends(text))
}

fn with_plain_line_ends(text: Cow<str>) -> String {
    if !text.contains('\r') {
        return text.into_owned();
    }
    text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n")
}

pub fn read(path: &Path) -> Result<String> {
    clean_within_limit(path, &crate::files::read(path, TEXT_LIMIT)?)
}

/// Parses TOML, with the line of a failure.
pub fn from_toml<T: serde::de::DeserializeOwned>(text: &str) -> Result<T> {
    make_sure_toml_fits(text)?;
    toml::from_str(text).map_err(|failure| {
        let before = failure.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
        error!("line {}: {}", before.matches('\n').count() + 1, failure.message())
    })
}

/// The TOML parser builds a tree of up to some hundred times the text's size, and aborts if memory runs out.
pub fn make_sure_toml_fits(text: &str) -> Result<()> {
    /// A patch that replaces all of the largest mesh has fewer.
    const MOST_ITEMS: usize = 1 << 21;
    let count = |marks: &[u8]| text.bytes().filter(|byte| marks.contains(byte)).count();
    let (values, tables) = (count(b",=\n"), count(b"[{."));
    if values + tables > MOST_ITEMS {
        bail!("it is past the limit of {MOST_ITEMS} lines, keys and values");
    }
    let needed = text.len() * 100 + values * 400 + tables * 1600;
    let mut trial = Vec::<u8>::new();
    trial.try_reserve_exact(needed).map_err(|_| crate::files::out_of_memory(needed))?;
    // Unused, the allocation would be optimised away.
    std::hint::black_box(&trial);
    Ok(())
}

/// Fails unless a TOML file states this version of its format.
pub fn require_version(text: &str, version: i64) -> Result<()> {
    #[derive(serde::Deserialize)]
    struct VersionOnly {
        version: Option<i64>,
    }
    match from_toml::<VersionOnly>(text)?.version {
        Some(found) if found == version => Ok(()),
        Some(other) => bail!("it has version {other}, and this plumb64 reads version {version}; update plumb64"),
        None => bail!("it must start with `version = {version}`"),
    }
}
