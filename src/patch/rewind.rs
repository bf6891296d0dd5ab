//! Getting a lookup back node for node, so that an undo restores every byte.

use crate::Result;
use crate::collision::{Lookup, Node};
use crate::formats::records::{encode_lookup, parse_all};
use crate::game::{AttachedGame, Scene};
use serde::{Deserialize, Serialize};

/// A lookup with the whole of its node array, leftovers included.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Table {
    pub heads: Vec<u16>,
    pub nodes: Vec<Node>,
    pub used: usize,
}

/// The old values of what an edit changed in a [`Table`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rewind {
    /// The digest of the lookup that this applies to.
    from: u32,
    used: usize,
    /// List number and head.
    heads: Vec<(usize, u16)>,
    /// Node number, triangle and next.
    nodes: Vec<(usize, u16, u16)>,
}

pub fn digest(lookup: &Lookup) -> u32 {
    let mut crc = flate2::Crc::new();
    encode_lookup(lookup).iter().for_each(|bytes| crc.update(bytes));
    crc.sum()
}

impl Table {
    pub fn read(game: &AttachedGame, scene: &Scene) -> Result<Self> {
        let (used, capacity) = (scene.lookup.nodes.len(), usize::from(scene.context.capacity));
        let leftovers: Vec<Node> = parse_all(&game.ram.read(scene.context.nodes + 4 * used, 4 * (capacity - used))?);
        Ok(Self { heads: scene.lookup.heads.clone(), nodes: [&scene.lookup.nodes[..], &leftovers].concat(), used })
    }

    /// This table once `lookup`, which must fit, has been written over it.
    pub fn with(&self, lookup: Lookup) -> Self {
        let used = lookup.nodes.len();
        Self { heads: lookup.heads, nodes: [&lookup.nodes[..], &self.nodes[used..]].concat(), used }
    }

    pub fn lookup(&self) -> Lookup {
        Lookup { heads: self.heads.clone(), nodes: self.nodes[..self.used].to_vec() }
    }

    pub fn digest(&self) -> u32 {
        digest(&self.lookup())
    }
}

impl Rewind {
    pub fn between(old: &Table, new: &Table) -> Self {
        let heads = (0..old.heads.len()).filter(|&k| old.heads[k] != new.heads[k]).map(|k| (k, old.heads[k]));
        let nodes = old.nodes.iter().enumerate().filter(|(k, node)| **node != new.nodes[*k]);
        let nodes = nodes.map(|(k, node)| (k, node.triangle, node.next));
        Self { from: new.digest(), used: old.used, heads: heads.collect(), nodes: nodes.collect() }
    }

    /// `None` if `table` is not the one that the edit left, as after a reload.
    pub fn apply(&self, mut table: Table) -> Option<Table> {
        if table.digest() != self.from || self.used > table.nodes.len() {
            return None;
        }
        for &(list, head) in &self.heads {
            *table.heads.get_mut(list)? = head;
        }
        for &(node, triangle, next) in &self.nodes {
            *table.nodes.get_mut(node)? = Node { triangle, next };
        }
        Some(Table { used: self.used, ..table })
    }
}
