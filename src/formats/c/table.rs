//! The arrays of a level in C. They are full of the build's own names, so a value that is not known is no failure.

use super::expression::Parser;
use super::lexer::{SourceSpan, Token, TokenKind};
use super::unit::{Declaration, Unit};

/// No list of a scene is counted by more than a byte.
const MOST_ITEMS: usize = 4096;

/// An array's initialiser, a record in it, or one value.
#[derive(Clone, Copy)]
pub struct Item<'a> {
    unit: &'a Unit,
    tokens: &'a [Token],
}

impl<'a> Item<'a> {
    pub fn of(unit: &'a Unit, table: &'a Declaration) -> Self {
        Self { unit, tokens: &table.body }
    }

    fn text(&self, token: &Token) -> &'a [u8] {
        self.unit.sources.text(token.text())
    }

    /// False if a part is in a file that was not found, depends on the build, or is placed by a designator.
    pub fn is_complete(&self) -> bool {
        self.tokens.iter().all(|token| token.kind != TokenKind::Missing && self.text(token) != b"=")
    }

    /// What the commas separate within its first pair of brackets: a list's items, or a macro's arguments.
    pub fn parts(&self) -> Vec<Self> {
        let mut parts = Vec::new();
        let mut depth = 0;
        let mut start = 0;
        for (at, token) in self.tokens.iter().enumerate() {
            let text = self.text(token);
            let closes = matches!(text, b"}" | b")" | b"]");
            if depth == 1 && (closes || text == b"," || token.kind == TokenKind::Missing) {
                if start < at && parts.len() < MOST_ITEMS {
                    parts.push(Self { tokens: &self.tokens[start..at], ..*self });
                }
                start = at + 1;
            }
            if closes && depth <= 1 {
                break;
            } else if closes {
                depth -= 1;
            } else if matches!(text, b"{" | b"(" | b"[") {
                depth += 1;
                start = if depth == 1 { at + 1 } else { start };
            }
        }
        parts
    }

    /// Its records with their braces flattened, if each has `width` values.
    pub fn records(&self, width: usize) -> Option<Vec<Vec<Self>>> {
        let records: Vec<Vec<Self>> = self.parts().iter().map(|record| record.values(0)).collect();
        (self.is_complete() && records.iter().all(|record| record.len() == width)).then_some(records)
    }

    fn values(&self, depth: usize) -> Vec<Self> {
        const DEEPEST: usize = 4;
        if self.first() != b"{" || depth == DEEPEST {
            return vec![*self];
        }
        self.parts().iter().flat_map(|part| part.values(depth + 1)).collect()
    }

    /// The text of its first token, such as a macro's name.
    pub fn first(&self) -> &'a [u8] {
        self.tokens.first().map_or(&[], |token| self.text(token))
    }

    /// The array that it points to, past any cast.
    pub fn pointee(&self) -> Option<&'a [u8]> {
        let name = self.tokens.iter().rfind(|token| token.kind == TokenKind::Name)?;
        Some(self.text(name))
    }

    pub fn number(&self) -> Option<i64> {
        Parser::constant(self.unit, self.tokens)
    }

    /// How the author wrote it, unless that is a number.
    pub fn name(&self) -> Option<String> {
        const MOST_TOKENS: usize = 16;
        let words = self.tokens.iter().take(MOST_TOKENS).map(|token| self.unit.sources.quote(token.text()));
        self.number().is_none().then(|| words.collect())
    }
}

/// The `4` of `name[4]`, which may be more than the initialiser has.
pub fn stated_length(unit: &Unit, array: &Declaration) -> Option<usize> {
    length_after(unit, array.name).map(|(_, length)| length)
}

/// The same after any use of a name, and where it stands.
pub fn length_after(unit: &Unit, name: SourceSpan) -> Option<(SourceSpan, usize)> {
    let end = unit.sources.files[usize::from(name.source)].bytes.len() as u32;
    let mut rest = SourceSpan { start: name.end, end, ..name };
    let mut next = || unit.sources.next(&mut rest).ok().flatten();
    let [open, length, close] = [next()?, next()?, next()?];
    if unit.sources.text(open.text()) != b"[" || unit.sources.text(close.text()) != b"]" {
        return None;
    }
    Some((length.text(), usize::try_from(Parser::constant(unit, &[length])?).ok()?))
}
