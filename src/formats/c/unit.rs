//! A C file with its includes, reduced to the declarations of collision.

use super::lexer::{Sources, Span, Token};
use rustc_hash::FxHashMap;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RecordType {
    Vertex,
    Triangle,
    Surface,
    Water,
    Header,
}

impl RecordType {
    pub const ALL: [Self; 5] = [Self::Vertex, Self::Triangle, Self::Surface, Self::Water, Self::Header];

    pub fn name(self) -> &'static str {
        ["Vec3s", "CollisionPoly", "SurfaceType", "WaterBox", "CollisionHeader"][self as usize]
    }

    /// The values in one record, with its braces flattened.
    pub fn width(self) -> usize {
        [3, 8, 2, 6, 14][self as usize]
    }

    pub fn size(self) -> usize {
        [6, 16, 8, 16, 0x2C][self as usize]
    }
}

pub struct Declaration {
    pub kind: RecordType,
    pub name: Span,
    /// The initialiser, with its outer braces.
    pub body: Vec<Token>,
    /// The braced items in it.
    pub records: usize,
}

#[derive(Default)]
pub struct Unit {
    pub sources: Sources,
    pub declarations: Vec<Declaration>,
    /// The first declaration of each name.
    named: FxHashMap<Vec<u8>, usize>,
    pub notes: Vec<String>,
}

impl Unit {
    pub fn find(&self, name: Span) -> Option<&Declaration> {
        self.named.get(self.sources.text(name)).map(|&k| &self.declarations[k])
    }

    pub fn declare(&mut self, declaration: Declaration) {
        let name = self.sources.text(declaration.name).to_vec();
        self.named.entry(name).or_insert(self.declarations.len());
        self.declarations.push(declaration);
    }
}
