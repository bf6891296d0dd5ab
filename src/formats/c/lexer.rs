//! Source files and their tokens.

use crate::Result;
use crate::error::Error;
use crate::level::FileLine;
use std::path::PathBuf;
use std::sync::Arc;

/// Lines are counted by blocks, since a table of every line could be four times the size of the text.
const LINE_BLOCK: usize = 256;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TokenKind {
    Name,
    Number,
    /// An operator, a bracket, a string, or anything else.
    Mark,
    /// A whole preprocessor line.
    Directive,
    /// An include that was not found, or a condition in a level's array that only the build can decide. It
    /// matters only if its contents are needed.
    Missing,
}

/// A range of bytes in one source.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct SourceSpan {
    pub source: u16,
    pub start: u32,
    pub end: u32,
}

/// There are millions of these, so it is packed.
#[derive(Debug, Clone, Copy)]
pub struct Token {
    pub kind: TokenKind,
    source: u16,
    start: u32,
    end: u32,
    /// For a token from the body of a `#define`: which of [`Sources::uses`] put it here, counting from 1.
    pub expansion: u32,
}

impl Token {
    pub fn new(kind: TokenKind, SourceSpan { source, start, end }: SourceSpan) -> Self {
        Self { kind, source, start, end, expansion: 0 }
    }

    pub fn text(&self) -> SourceSpan {
        SourceSpan { source: self.source, start: self.start, end: self.end }
    }
}

pub struct SourceFile {
    pub path: PathBuf,
    pub name: Arc<str>,
    pub bytes: Vec<u8>,
    /// The directive that included it.
    pub included_at: Option<SourceSpan>,
    line_ending: u8,
    /// How many lines end before each block of [`LINE_BLOCK`] bytes.
    lines_before: Vec<u32>,
}

#[derive(Default)]
pub struct Sources {
    pub files: Vec<SourceFile>,
    /// Each place where a `#define` was used.
    pub uses: Vec<SourceSpan>,
}

impl Sources {
    /// Adds a source and returns the span of all of it.
    pub fn add(&mut self, path: PathBuf, bytes: Vec<u8>, included_at: Option<SourceSpan>) -> SourceSpan {
        let line_ending = if bytes.contains(&b'\n') { b'\n' } else { b'\r' };
        let mut lines_before = vec![0];
        let mut lines = 0;
        for block in bytes.chunks(LINE_BLOCK) {
            lines += memchr::memchr_iter(line_ending, block).count() as u32;
            lines_before.push(lines);
        }
        let span = SourceSpan { source: self.files.len() as u16, start: 0, end: bytes.len() as u32 };
        self.files.push(SourceFile {
            name: path.display().to_string().into(),
            path,
            bytes,
            included_at,
            line_ending,
            lines_before,
        });
        span
    }

    pub fn text(&self, span: SourceSpan) -> &[u8] {
        &self.files[usize::from(span.source)].bytes[span.start as usize..span.end as usize]
    }

    /// Where a token is used, which for the body of a `#define` is not where its text is.
    pub fn site(&self, token: &Token) -> SourceSpan {
        token.expansion.checked_sub(1).map_or(token.text(), |k| self.uses[k as usize])
    }

    /// The text for a message: short, and on one line.
    pub fn quote(&self, span: SourceSpan) -> String {
        String::from_utf8_lossy(self.text(span)).trim().chars().take(120).filter(|c| !c.is_control()).collect()
    }

    pub fn place(&self, span: SourceSpan) -> FileLine {
        let source = &self.files[usize::from(span.source)];
        let block = span.start as usize / LINE_BLOCK;
        let in_block = memchr::memchr_iter(source.line_ending, &source.bytes[block * LINE_BLOCK..span.start as usize]);
        FileLine { file: source.name.clone(), line: source.lines_before[block] as usize + in_block.count() + 1 }
    }

    pub fn fail(&self, span: SourceSpan, why: impl std::fmt::Display) -> Error {
        let place = self.place(span);
        error!("{}:{}: {why}", place.file, place.line)
    }

    /// Takes the next token off the front of `rest`.
    #[inline(always)]
    pub fn next(&self, rest: &mut SourceSpan) -> Result<Option<Token>> {
        loop {
            let text = self.text(*rest);
            let until = |end: Option<usize>| end.unwrap_or(text.len());
            let (kind, length) = match text {
                [] => return Ok(None),
                [..=b' ', ..] => (None, until(text.iter().position(|&byte| byte > b' '))),
                [b'\\', b'\r' | b'\n', ..] => (None, 1),
                // A no-break space, as pasted from a web page.
                [0xC2, 0xA0, ..] => (None, 2),
                [b'/', b'/', ..] => (None, memchr::memchr2(b'\n', b'\r', text).unwrap_or(text.len())),
                [b'/', b'*', ..] => (None, comment(text).ok_or_else(|| self.fail(*rest, "this comment never ends"))?),
                [b'#', ..] => (Some(TokenKind::Directive), directive(text)),
                [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (Some(TokenKind::Number), number(text)),
                [b'a'..=b'z' | b'A'..=b'Z' | b'_' | 0x80.., ..] => {
                    (Some(TokenKind::Name), until(text.iter().position(|&byte| !IN_NAME[usize::from(byte)])))
                }
                [b'"' | b'\'', ..] => (Some(TokenKind::Mark), quoted(text)),
                [b'<', b'<' | b'=', ..] | [b'>', b'>' | b'=', ..] | [b'=' | b'!', b'=', ..] => {
                    (Some(TokenKind::Mark), 2)
                }
                [b'&', b'&', ..] | [b'|', b'|', ..] => (Some(TokenKind::Mark), 2),
                _ => (Some(TokenKind::Mark), 1),
            };
            let span = SourceSpan { end: rest.start + length as u32, ..*rest };
            rest.start = span.end;
            if let Some(kind) = kind {
                return Ok(Some(Token::new(kind, span)));
            }
        }
    }
}

const IN_NAME: [bool; 256] = {
    let (mut table, mut byte) = ([true; 256], 0u8);
    while byte < 0x80 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
        byte += 1;
    }
    table
};

fn comment(text: &[u8]) -> Option<usize> {
    memchr::memmem::find(&text[2..], b"*/").map(|at| at + 4)
}

/// To the end of the line, through comments and continued lines.
fn directive(text: &[u8]) -> usize {
    let mut at = 0;
    loop {
        at += match &text[at..] {
            [] | [b'\n' | b'\r', ..] => return at,
            [b'\\', b'\r', b'\n', ..] => 3,
            [b'\\', b'\n' | b'\r', ..] => 2,
            rest @ [b'/', b'/', ..] => memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()),
            rest @ [b'/', b'*', ..] => comment(rest).unwrap_or(rest.len()),
            _ => 1,
        };
    }
}

fn number(text: &[u8]) -> usize {
    let hex = matches!(text, [b'0', b'x' | b'X', ..]);
    let is_sign = |at: usize| !hex && matches!(text[at - 1..=at], [b'e' | b'E', b'+' | b'-']);
    (1..text.len())
        .find(|&at| !(text[at].is_ascii_alphanumeric() || text[at] == b'.' || is_sign(at)))
        .unwrap_or(text.len())
}

/// To the closing quote, or the end of the line if there is none.
fn quoted(text: &[u8]) -> usize {
    let mut at = 1;
    while at < text.len() && text[at] != text[0] && !matches!(text[at], b'\n' | b'\r') {
        at += if text[at] == b'\\' { 2 } else { 1 };
    }
    text.len().min(at + 1)
}
