//! The names that `-D NAME[=VALUE]` defines, as a build does for its compiler.

use crate::Result;

const MOST_DEFINES: usize = 256;

#[derive(Debug, Clone)]
pub struct Define {
    pub name: String,
    pub value: String,
}

impl Define {
    /// A name with no value is 1.
    pub fn parse(text: &str) -> Result<Self> {
        let (name, value) = text.split_once('=').unwrap_or((text, "1"));
        let starts_well = name.starts_with(|c: char| !c.is_ascii_digit());
        if !starts_well || !name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
            bail!("`{text}` is not NAME or NAME=VALUE, such as PLATFORM_N64=1");
        }
        Ok(Self { name: name.to_owned(), value: value.to_owned() })
    }

    pub fn parse_all(texts: &[String]) -> Result<Vec<Self>> {
        if texts.len() > MOST_DEFINES {
            bail!("-D is given more than {MOST_DEFINES} times; give only the names that the file tests");
        }
        texts.iter().map(|text| Self::parse(text)).collect()
    }
}
