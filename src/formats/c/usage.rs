//! Whether a file hands a collision header to a scene or to an actor.

use super::lexer::TokenKind;
use crate::collision::lint::Owner;
use rustc_hash::FxHashMap;

const MOST_ARGUMENTS: usize = 4096;

/// Follows the tokens of function bodies and command lists, and keeps the names that such calls are given.
#[derive(Default)]
pub struct Usage {
    owners: FxHashMap<Vec<u8>, Owner>,
    /// Set from the name of such a call to its closing bracket.
    call: Option<Owner>,
    open_brackets: usize,
}

fn owner_of_call(name: &[u8]) -> Option<Owner> {
    // Many actors wrap the call in a function of their own, such as `ObjLift_InitDynaPoly`.
    let suffix = &name[name.len().saturating_sub(b"DynaPoly".len())..];
    match name {
        b"SCENE_CMD_COL_HEADER" => Some(Owner::Scene),
        b"CollisionHeader_GetVirtual" | b"DynaPoly_SetBgActor" | b"DynaPolyActor_LoadMesh" => Some(Owner::Actor),
        _ if suffix.eq_ignore_ascii_case(b"DynaPoly") => Some(Owner::Actor),
        _ => None,
    }
}

impl Usage {
    pub fn see(&mut self, kind: TokenKind, text: &[u8]) {
        match (self.call, text) {
            (Some(_), b"(") => self.open_brackets += 1,
            (Some(_), b")" | b";") if self.open_brackets <= 1 || text == b";" => {
                self.call = None;
                self.open_brackets = 0;
            }
            (Some(_), b")") => self.open_brackets -= 1,
            (Some(owner), _) if self.open_brackets > 0 => {
                if kind == TokenKind::Name
                    && self.owners.len() < MOST_ARGUMENTS
                    && self.owner_of(text) != Some(Owner::Scene)
                {
                    self.owners.insert(text.to_vec(), owner);
                }
            }
            _ => self.call = owner_of_call(text),
        }
    }

    /// A header that both use is the scene's, which asks more of it.
    pub fn owner_of(&self, header: &[u8]) -> Option<Owner> {
        self.owners.get(header).copied()
    }
}
