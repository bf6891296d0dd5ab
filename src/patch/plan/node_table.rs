//! Getting a lookup back node for node, so that an undo restores every byte.

use crate::Result;
use crate::collision::{Lookup, Node};
use crate::formats::records::{encode_lookup, parse_all};
use crate::game::LiveCollision;
use crate::memory::View;
use serde::{Deserialize, Serialize};

/// A lookup with the whole of its node array, leftovers included.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct NodeTable {
    pub heads: Vec<u16>,
    pub nodes: Vec<Node>,
    pub used: usize,
}

/// The old values of what an edit changed in a [`NodeTable`]. Journals store it, so the rows stay bare numbers.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct LookupUndo {
    /// The digest of the lookup that this applies to.
    from: u32,
    used: usize,
    /// List number and head.
    heads: Vec<(usize, u16)>,
    /// Node number, triangle and next.
    nodes: Vec<(usize, u16, u16)>,
}

pub fn digest(lookup: &Lookup) -> u32 {
    crc32fast::hash(&encode_lookup(lookup).concat())
}

impl NodeTable {
    pub fn read(view: &View, scene: &LiveCollision) -> Result<Self> {
        let (used, capacity) = (scene.lookup.nodes.len(), usize::from(scene.context.capacity));
        let leftovers: Vec<Node> = parse_all(&view.bytes(scene.context.nodes + 4 * used, 4 * (capacity - used))?);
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
}

impl LookupUndo {
    pub fn between(old: &NodeTable, new: &NodeTable) -> Self {
        let lists = (0..old.heads.len()).filter(|&list| old.heads[list] != new.heads[list]);
        let numbers = (0..old.nodes.len()).filter(|&number| old.nodes[number] != new.nodes[number]);
        Self {
            from: digest(&new.lookup()),
            used: old.used,
            heads: lists.map(|list| (list, old.heads[list])).collect(),
            nodes: numbers.map(|number| (number, old.nodes[number].triangle, old.nodes[number].next)).collect(),
        }
    }

    /// `None` if `table` is not the one that the edit left, as after a reload.
    pub fn apply(&self, mut table: NodeTable) -> Option<NodeTable> {
        if digest(&table.lookup()) != self.from || self.used > table.nodes.len() {
            return None;
        }
        for &(list, head) in &self.heads {
            *table.heads.get_mut(list)? = head;
        }
        for &(node, triangle, next) in &self.nodes {
            *table.nodes.get_mut(node)? = Node { triangle, next };
        }
        Some(NodeTable { used: self.used, ..table })
    }
}
