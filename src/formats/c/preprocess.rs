//! Includes, conditions and defines, and picking the collision's declarations out of everything else.

use super::defines::Define;
use super::expression::Parser;
use super::includes::resolve;
use super::lexer::{SourceSpan, Token, TokenKind};
use super::names;
use super::unit::{Declaration, LeftOut, Names, RecordType, Unit, is_level_table};
use crate::formats::encoding::{self, TEXT_LIMIT};
use crate::{Result, files};
use rustc_hash::FxHashMap;
use std::path::{Path, PathBuf};

const INCLUDE_DEPTH: usize = 16;
const MOST_INCLUDES: usize = 1024;
const MOST_NOTES: usize = 10;
const MOST_LEFT_OUT: usize = 256;
/// Of `#define`s, and of declarations of collision.
const MOST_NAMES: usize = 1 << 17;
const MOST_IN_CONDITION: usize = 4096;
const MACRO_DEPTH: usize = 32;
/// Tokens kept or expanded. The largest mesh in the wordiest dialect has two and a half million.
const MOST_TOKENS: usize = 4 << 20;

/// An open `#if`.
struct Condition {
    /// The directive that decides the present branch.
    line: SourceSpan,
    live: bool,
    /// An earlier branch was taken, or the whole is inside a dead one.
    spent: bool,
    /// The directive, if it tests a name that only the build defines.
    guess: Option<SourceSpan>,
}

/// What has been met of `Type name =` since the last declaration ended.
#[derive(Clone, Copy, Default)]
struct Head {
    kind: Option<RecordType>,
    name: Option<SourceSpan>,
    has_equals: bool,
    is_static: bool,
    /// Its type is `u32`.
    is_words: bool,
    /// The last two names before any `[`, whatever the type is.
    type_name: Option<SourceSpan>,
    last_name: Option<SourceSpan>,
    has_bracket: bool,
}

#[derive(Clone, Copy)]
pub struct PreprocessOptions<'a> {
    pub defines: &'a [Define],
    /// The `u32` arrays that hold surface types, as fast64 wrote them in 2021. Any other is a texture or the like.
    pub word_arrays: &'a Names,
    /// If set, no other declaration is kept.
    pub only: Option<&'a Names>,
    /// Whether the arrays of the level are kept too.
    pub with_level: bool,
}

struct Preprocessor<'a> {
    unit: &'a mut Unit,
    options: PreprocessOptions<'a>,
    /// The sources before this one belong to another `.c` file.
    first_source: usize,
    defines: FxHashMap<Vec<u8>, SourceSpan>,
    conditions: Vec<Condition>,
    depth: usize,
    head: Head,
    open: Option<Declaration>,
    /// The open declaration is one of the level.
    is_table: bool,
    includes: usize,
}

/// Adds the declarations of one `.c` file to `unit`.
pub fn run(unit: &mut Unit, path: &Path, text: Vec<u8>, options: PreprocessOptions) -> Result<()> {
    unit.bytes += text.len();
    let whole = unit.sources.add(path.to_owned(), text, None);
    let mut state = Preprocessor {
        unit,
        options,
        first_source: whole.source.into(),
        defines: FxHashMap::default(),
        conditions: Vec::new(),
        depth: 0,
        head: Head::default(),
        open: None,
        is_table: false,
        includes: 0,
    };
    for Define { name, value } in options.defines {
        let value = state.unit.sources.add(PathBuf::new(), value.clone().into_bytes(), None);
        state.defines.insert(name.clone().into_bytes(), value);
    }
    if state.unit.bytes > TEXT_LIMIT {
        bail!("{}: with this file the text is past the limit of {} MiB", path.display(), TEXT_LIMIT >> 20);
    }
    state.file(whole, 0)?;
    match state.open {
        Some(open) => Err(state.unit.sources.fail(open.name, "the file ends inside this initialiser")),
        None => Ok(()),
    }
}

impl Preprocessor<'_> {
    fn live(&self) -> bool {
        self.conditions.last().is_none_or(|condition| condition.live)
    }

    fn file(&mut self, mut rest: SourceSpan, nesting: usize) -> Result<()> {
        let mut expanded = Vec::new();
        while let Some(token) = self.unit.sources.next(&mut rest)? {
            // Nearly every token is a plain one within an initialiser.
            let is_plain = match token.kind {
                TokenKind::Name => self.defines.is_empty(),
                TokenKind::Mark => !matches!(self.unit.sources.text(token.text()), b"{" | b"}"),
                kind => kind == TokenKind::Number,
            };
            if let Some(open) = &mut self.open
                && is_plain
                && !self.is_table
                && self.conditions.is_empty()
                && self.unit.tokens < MOST_TOKENS
            {
                self.unit.tokens += 1;
                open.body.push(token);
            } else if token.kind == TokenKind::Directive {
                self.directive(token.text(), nesting)?;
            } else if self.live() && self.open.is_some() {
                self.expand(token, 0, &mut expanded)?;
                expanded.drain(..).for_each(|token| self.take(token));
            } else if self.live() {
                self.take(token);
            } else {
                self.pass_over(token, rest);
            }
            if self.defines.len().max(self.unit.declarations.len()).max(self.unit.tables.len()) > MOST_NAMES {
                let why = format!(
                    "past the limit of {MOST_NAMES} #defines or arrays; put the collision in a file of its own"
                );
                return Err(self.unit.sources.fail(token.text(), why));
            }
        }
        Ok(())
    }

    /// Remembers a `Type name =` or `Type name[...] =` in a branch that is not taken, so that a message can explain it.
    fn pass_over(&mut self, token: Token, mut rest: SourceSpan) {
        const LONGEST_HEAD: usize = 8;
        let sources = &self.unit.sources;
        let Some(kind) = RecordType::named(sources.text(token.text())) else { return };
        let Some(condition) = self.conditions.iter().find(|condition| !condition.live) else { return };
        let mut head = std::iter::from_fn(|| sources.next(&mut rest).ok().flatten()).take(LONGEST_HEAD);
        let Some(name) = head.next().filter(|name| name.kind == TokenKind::Name) else { return };
        let end = head.map(|token| sources.text(token.text())).find(|text| matches!(*text, b"=" | b";" | b"("));
        if end == Some(b"=") && self.depth == 0 && self.unit.left_out.len() < MOST_LEFT_OUT {
            self.unit.left_out.push(LeftOut { kind, name: name.text(), condition: condition.line });
        }
    }

    fn expand(&mut self, token: Token, nesting: usize, out: &mut Vec<Token>) -> Result<()> {
        self.unit.tokens += 1;
        if self.unit.tokens > MOST_TOKENS || nesting > MACRO_DEPTH {
            let why = format!("past the limit of {MOST_TOKENS} tokens, or of {MACRO_DEPTH} macros within each other");
            return Err(self.unit.sources.fail(self.unit.sources.site(&token), why));
        }
        let text = self.unit.sources.text(token.text());
        let may_be_defined = token.kind == TokenKind::Name && !self.defines.is_empty();
        let body = if may_be_defined { self.defines.get(text) } else { None };
        let Some(mut body) = body.copied() else {
            out.push(token);
            return Ok(());
        };
        let mut expansion = token.expansion;
        if expansion == 0 {
            self.unit.sources.uses.push(token.text());
            expansion = self.unit.sources.uses.len() as u32;
        }
        while let Some(mut inner) = self.unit.sources.next(&mut body)? {
            inner.expansion = expansion;
            self.expand(inner, nesting + 1, out)?;
        }
        Ok(())
    }

    fn take(&mut self, token: Token) {
        let text = self.unit.sources.text(token.text());
        if self.depth > 0 && (self.open.is_none() || self.is_table) {
            self.unit.usage.see(token.kind, text);
        }
        if self.depth == 0 {
            self.head.has_bracket |= text == b"[";
            if token.kind == TokenKind::Name && text != b"const" && !self.head.has_bracket {
                self.head.type_name = self.head.last_name.replace(token.text());
            }
        }
        match (text, self.depth) {
            (b"{", _) => {
                if self.depth == 0
                    && let Head { kind: Some(kind), name: Some(name), has_equals: true, is_static, is_words, .. } =
                        self.head
                    && (!is_words || self.options.word_arrays.contains(self.unit.sources.text(name)))
                    && self.options.only.is_none_or(|only| only.contains(self.unit.sources.text(name)))
                {
                    self.open = Some(Declaration { kind, name, is_static, body: Vec::new(), records: 0 });
                    self.is_table = false;
                } else if self.depth == 0
                    && self.options.with_level
                    && let Head { type_name: Some(type_name), last_name: Some(name), has_equals: true, .. } = self.head
                    && is_level_table(self.unit.sources.text(type_name), self.unit.sources.text(name))
                {
                    let kind = RecordType::Header;
                    self.open = Some(Declaration { kind, name, is_static: false, body: Vec::new(), records: 0 });
                    self.is_table = true;
                }
                if self.depth == 1
                    && let Some(open) = &mut self.open
                {
                    open.records += 1;
                }
                self.depth += 1;
            }
            (b"}", 0 | 1) => {
                self.depth = 0;
                self.head = Head::default();
            }
            (b"}", _) => self.depth -= 1,
            (_, 1..) => {}
            (b";", _) => self.head = Head::default(),
            (b"*", _) => self.head = Head { last_name: self.head.last_name, ..Head::default() },
            (b"=", _) => self.head.has_equals = true,
            (b"static", _) => self.head = Head { is_static: true, ..Head::default() },
            (b"u32" | b"uint32_t", _) if self.head.kind.is_none() => {
                self.head = Head { kind: Some(RecordType::Surface), name: None, is_words: true, ..self.head };
            }
            _ => match RecordType::named(text) {
                Some(kind) => self.head = Head { kind: Some(kind), is_static: self.head.is_static, ..Head::default() },
                None if token.kind == TokenKind::Name && text != b"const" => {
                    self.head.name.get_or_insert(token.text());
                }
                None => {}
            },
        }
        let Some(open) = &mut self.open else { return };
        open.body.push(token);
        if !self.is_table
            && let Some(guess) = self.conditions.iter_mut().find_map(|condition| condition.guess.take())
        {
            self.note_guess(guess);
        }
        if self.depth == 0
            && let Some(declaration) = self.open.take()
        {
            if self.is_table {
                self.unit.declare_table(declaration);
            } else {
                self.unit.declare(declaration);
            }
            self.head = Head::default();
        }
    }

    fn note_guess(&mut self, line: SourceSpan) {
        if self.unit.notes.len() == MOST_NOTES {
            return;
        }
        let why = format!(
            "`{}` depends on the build; names count as undefined unless the file or -D defines them",
            self.unit.sources.quote(line)
        );
        self.unit.notes.push(self.unit.sources.fail(line, why).to_string());
    }

    fn directive(&mut self, line: SourceSpan, nesting: usize) -> Result<()> {
        let mut rest = SourceSpan { start: line.start + 1, ..line };
        let Some(word) = self.unit.sources.next(&mut rest)? else { return Ok(()) };
        let word = self.unit.sources.text(word.text()).to_vec();
        match &word[..] {
            b"if" | b"ifdef" | b"ifndef" | b"elif" | b"else" => {
                if word.starts_with(b"if") {
                    if self.conditions.len() >= MACRO_DEPTH {
                        return Err(self
                            .unit
                            .sources
                            .fail(line, format!("conditions nest more than {MACRO_DEPTH} deep")));
                    }
                    self.conditions.push(Condition { line, live: false, spent: !self.live(), guess: None });
                }
                let Some(mut condition) = self.conditions.pop() else { return Ok(()) };
                let (holds, guessed) = if condition.spent { (false, false) } else { self.test(&word, rest)? };
                if !condition.spent && word != b"else" {
                    condition.line = line;
                }
                condition.live = holds;
                condition.spent |= holds;
                if guessed
                    && self.is_table
                    && let Some(table) = &mut self.open
                {
                    table.body.push(Token::new(TokenKind::Missing, line));
                } else if guessed && self.open.is_some() {
                    self.note_guess(line);
                } else if guessed && word != b"ifndef" {
                    condition.guess = Some(line);
                }
                self.conditions.push(condition);
            }
            b"endif" => drop(self.conditions.pop()),
            b"define" | b"undef" if self.live() => {
                let Some(name) = self.unit.sources.next(&mut rest)? else { return Ok(()) };
                let name = self.unit.sources.text(name.text()).to_vec();
                let takes_arguments = self.unit.sources.text(rest).starts_with(b"(");
                self.defines.remove(&name);
                if word == b"define" && !takes_arguments && names::constant(&name).is_none() {
                    self.defines.insert(name, rest);
                }
            }
            b"include" if self.live() => self.include(line, rest, nesting)?,
            _ => {}
        }
        Ok(())
    }

    /// Whether a branch is taken, and whether that rests on a name that is not defined here.
    fn test(&mut self, word: &[u8], mut rest: SourceSpan) -> Result<(bool, bool)> {
        let mut tokens = Vec::new();
        let mut asking = word.ends_with(b"def");
        while let Some(token) = self.unit.sources.next(&mut rest)? {
            let is_defined = self.unit.sources.text(token.text()) == b"defined";
            if asking {
                tokens.push(token)
            } else {
                self.expand(token, 0, &mut tokens)?
            }
            if tokens.len() > MOST_IN_CONDITION {
                let why = format!("this condition is past the limit of {MOST_IN_CONDITION} tokens");
                return Err(self.unit.sources.fail(token.text(), why));
            }
            asking = is_defined || (asking && token.kind != TokenKind::Name);
        }
        let defined = |name: &[u8]| self.defines.contains_key(name);
        let named = tokens.first().is_some_and(|token| defined(self.unit.sources.text(token.text())));
        Ok(match word {
            b"else" => (true, false),
            b"ifdef" => (named, !named),
            b"ifndef" => (!named, !named),
            _ => Parser::condition(self.unit, &tokens, &defined),
        })
    }

    fn include(&mut self, line: SourceSpan, mut rest: SourceSpan, nesting: usize) -> Result<()> {
        let sources = &self.unit.sources;
        let quoted =
            sources.next(&mut rest)?.map(|token| String::from_utf8_lossy(sources.text(token.text())).into_owned());
        let name = quoted
            .as_deref()
            .and_then(|name| name.strip_prefix('"')?.strip_suffix('"'))
            .map(|name| name.replace('\\', "/"));
        let from = &sources.files[usize::from(line.source)].path;
        self.includes += usize::from(self.open.is_some() || self.depth == 0);
        if nesting >= INCLUDE_DEPTH || self.includes > MOST_INCLUDES {
            let why = format!("includes nest more than {INCLUDE_DEPTH} deep, or number more than {MOST_INCLUDES}");
            return Err(sources.fail(line, why));
        }
        // Outside an initialiser only the author's own files matter, and the game's headers are left unread.
        let found = match (&name, &self.open) {
            (Some(name), Some(_)) => resolve(from, name, true),
            (Some(name), None) if self.depth == 0 => resolve(from, name, !name.ends_with(".h")),
            _ => Ok(None),
        };
        let Some(path) = found.map_err(|why| sources.fail(line, why))? else {
            if let Some(open) = &mut self.open {
                open.body.push(Token::new(TokenKind::Missing, line));
            }
            return Ok(());
        };
        if self.open.is_none() && sources.files[self.first_source..].iter().any(|source| source.path == path) {
            return Ok(());
        }
        let bytes = files::read(&path, TEXT_LIMIT).map_err(|why| sources.fail(line, why))?;
        self.unit.bytes += bytes.len();
        if self.unit.bytes > TEXT_LIMIT {
            return Err(
                sources.fail(line, format!("with its includes the text is past the limit of {} MiB", TEXT_LIMIT >> 20))
            );
        }
        let whole = self.unit.sources.add(path, encoding::unmark(&bytes).bytes.into_owned(), Some(line));
        self.file(whole, nesting + 1)
    }
}
