//! A C file with its includes, reduced to the declarations of collision and of the level.

use super::lexer::{SourceSpan, Sources, Token, TokenKind};
use super::usage::Usage;
use crate::error::Error;
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

pub type Names = BTreeSet<Vec<u8>>;

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::IntoStaticStr)]
pub enum RecordType {
    #[strum(serialize = "Vec3s")]
    Vertex,
    #[strum(serialize = "CollisionPoly")]
    Triangle,
    #[strum(serialize = "SurfaceType")]
    Surface,
    #[strum(serialize = "WaterBox")]
    Water,
    #[strum(serialize = "CollisionHeader")]
    Header,
}

impl RecordType {
    pub const ALL: [Self; 5] = [Self::Vertex, Self::Triangle, Self::Surface, Self::Water, Self::Header];

    pub fn named(text: &[u8]) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.name().as_bytes() == text)
    }

    pub fn name(self) -> &'static str {
        self.into()
    }

    /// The values in one record, with its braces flattened.
    pub fn width(self) -> usize {
        match self {
            Self::Vertex => 3,
            Self::Triangle => 8,
            Self::Surface => 2,
            Self::Water => 6,
            Self::Header => 14,
        }
    }

    pub fn size(self) -> usize {
        match self {
            Self::Vertex => 6,
            Self::Triangle | Self::Water => 16,
            Self::Surface => 8,
            Self::Header => 0x2C,
        }
    }
}

/// Whether an array of this type and name may be one that a scene's or a room's commands lead to.
pub fn is_level_table(type_name: &[u8], name: &[u8]) -> bool {
    let name_has = |word: &[u8]| name.windows(word.len()).any(|part| part.eq_ignore_ascii_case(word));
    match type_name {
        b"SceneCmd"
        | b"SCmdBase"
        | b"RomFile"
        | b"ActorEntry"
        | b"TransitionActorEntry"
        | b"Spawn"
        | b"Path"
        | b"EntranceEntry"
        | b"BgCamInfo"
        | b"CamData" => true,
        // Most arrays of plain numbers are textures and animations.
        b"s16" | b"u16" => name_has(b"exit") || name_has(b"object"),
        b"u32" => name_has(b"alternateHeaders"),
        _ => false,
    }
}

pub struct Declaration {
    pub kind: RecordType,
    pub name: SourceSpan,
    pub is_static: bool,
    /// The initialiser, with its outer braces.
    pub body: Vec<Token>,
    /// The braced items in it.
    pub records: usize,
}

/// A declaration in a branch that is not taken.
pub struct LeftOut {
    pub kind: RecordType,
    pub name: SourceSpan,
    /// The directive that leaves it out.
    pub condition: SourceSpan,
}

#[derive(Default)]
pub struct Unit {
    pub sources: Sources,
    pub declarations: Vec<Declaration>,
    /// The first declaration of each name.
    named: FxHashMap<Vec<u8>, usize>,
    /// The arrays of the level. Their `kind` means nothing.
    pub tables: Vec<Declaration>,
    named_tables: FxHashMap<Vec<u8>, usize>,
    pub left_out: Vec<LeftOut>,
    pub usage: Usage,
    pub notes: Vec<String>,
    /// How much of the limits on tokens and on text its files have used.
    pub tokens: usize,
    pub bytes: usize,
}

impl Unit {
    pub fn find(&self, name: SourceSpan) -> Option<&Declaration> {
        self.find_named(self.sources.text(name))
    }

    pub fn find_named(&self, name: &[u8]) -> Option<&Declaration> {
        self.named.get(name).map(|&k| &self.declarations[k])
    }

    /// A unit for a second file, so that the two together stay within the limits.
    pub fn empty_with_same_budget(&self) -> Self {
        Self { tokens: self.tokens, bytes: self.bytes, ..Self::default() }
    }

    pub fn headers(&self) -> impl Iterator<Item = &Declaration> {
        self.declarations.iter().filter(|declaration| declaration.kind == RecordType::Header)
    }

    pub fn find_left_out(&self, name: &[u8]) -> Option<&LeftOut> {
        self.left_out.iter().find(|left_out| self.sources.text(left_out.name) == name)
    }

    /// The first name that a directive tests. `#if 0` has none.
    pub fn tested_name(&self, directive: SourceSpan) -> Option<String> {
        let mut rest = SourceSpan { start: directive.start + 1, ..directive };
        let tokens = std::iter::from_fn(|| self.sources.next(&mut rest).ok().flatten());
        let names = tokens.skip(1).filter(|token| token.kind == TokenKind::Name);
        names.map(|token| self.sources.quote(token.text())).find(|name| name != "defined")
    }

    /// Names the condition, and how to meet it.
    pub fn explain(&self, left_out: &LeftOut) -> Error {
        let name = self.sources.quote(left_out.name);
        let condition = self.sources.quote(left_out.condition);
        let remedy = match self.tested_name(left_out.condition) {
            Some(tested) => format!("define what your build does, with -D {tested} or -D {tested}=VALUE"),
            None => "change that line to have it read".to_owned(),
        };
        self.sources.fail(left_out.condition, format!("`{name}` is left out by `{condition}`; {remedy}"))
    }

    pub fn find_table(&self, name: &[u8]) -> Option<&Declaration> {
        self.named_tables.get(name).map(|&k| &self.tables[k])
    }

    pub fn declare_table(&mut self, table: Declaration) {
        let name = self.sources.text(table.name).to_vec();
        self.named_tables.entry(name).or_insert(self.tables.len());
        self.tables.push(table);
    }

    pub fn declare(&mut self, declaration: Declaration) {
        let name = self.sources.text(declaration.name).to_vec();
        self.named.entry(name).or_insert(self.declarations.len());
        self.declarations.push(declaration);
    }
}
