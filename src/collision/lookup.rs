//! The lists as the game stores them: heads in a cell table, and numbered nodes.

use super::Lists;
use crate::Result;

/// Ends a list.
pub const END: u16 = 0xFFFF;
pub const MAX_NODES: usize = END as usize;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Node {
    pub triangle: u16,
    pub next: u16,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Lookup {
    /// The first node of each list, numbered as in [`Lists`].
    pub heads: Vec<u16>,
    /// The nodes in use.
    pub nodes: Vec<Node>,
}

/// Whether [`Lookup::spliced`] closes the holes that removed entries leave.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Packing {
    /// As many nodes as a fresh load uses.
    Tight,
    /// As few changes as will do.
    Loose,
}

impl Lookup {
    /// The game's own numbering: by triangle, then by cell. `lists` must fit in [`MAX_NODES`].
    pub fn fresh(lists: &Lists) -> Self {
        let mut order: Vec<(u16, u32, u32)> = Vec::with_capacity(lists.entries());
        for (number, list) in lists.0.iter().enumerate() {
            order.extend(list.iter().enumerate().map(|(place, &triangle)| (triangle, number as u32, place as u32)));
        }
        order.sort_by_key(|entry| entry.0);
        let mut chains: Vec<Vec<u16>> = lists.0.iter().map(|list| vec![END; list.len()]).collect();
        for (node, &(_, number, place)) in order.iter().enumerate() {
            chains[number as usize][place as usize] = node as u16;
        }
        Self::linked(lists, &chains, vec![Node { triangle: 0, next: END }; order.len()])
    }

    /// A lookup for `lists` in which every entry that is already here keeps its node, so that an edit rewrites
    /// little. `self` must have passed [`Self::lists`], and `lists` must fit in [`MAX_NODES`].
    pub fn spliced(&self, lists: &Lists, packing: Packing) -> Self {
        let size = if packing == Packing::Tight { lists.entries() } else { lists.entries().max(self.nodes.len()) };
        let mut taken = vec![false; size];
        let mut node_of = vec![END; 1 << 16];
        let mut chains: Vec<Vec<u16>> = Vec::with_capacity(lists.0.len());
        for (cell, own) in lists.0.chunks(3).enumerate() {
            let triangle = |node: u16| usize::from(self.nodes[usize::from(node)].triangle);
            let old = || (3 * cell..3 * cell + 3).flat_map(|list| self.chain(list));
            old().filter(|&node| usize::from(node) < size).for_each(|node| node_of[triangle(node)] = node);
            chains.extend(own.iter().map(|list| list.iter().map(|&i| node_of[usize::from(i)]).collect()));
            old().for_each(|node| node_of[triangle(node)] = END);
        }
        chains.iter().flatten().filter(|&&node| node != END).for_each(|&node| taken[usize::from(node)] = true);
        let spare = (0..size).filter(|&node| !taken[node]);
        for (entry, node) in chains.iter_mut().flatten().filter(|entry| **entry == END).zip(spare) {
            *entry = node as u16;
        }
        let mut nodes = self.nodes.clone();
        nodes.resize(size, Node { triangle: 0, next: END });
        Self::linked(lists, &chains, nodes)
    }

    fn linked(lists: &Lists, chains: &[Vec<u16>], mut nodes: Vec<Node>) -> Self {
        let link = |(list, chain): (&Vec<u16>, &Vec<u16>)| {
            list.iter().zip(chain).rev().fold(END, |next, (&triangle, &node)| {
                nodes[usize::from(node)] = Node { triangle, next };
                node
            })
        };
        let heads = lists.0.iter().zip(chains).map(link).collect();
        Self { heads, nodes }
    }

    /// The nodes of one list. It ends only if the lookup has passed [`Self::lists`].
    pub fn chain(&self, list: usize) -> impl Iterator<Item = u16> {
        let real = |node: u16| (node != END).then_some(node);
        std::iter::successors(real(self.heads[list]), move |&node| real(self.nodes.get(usize::from(node))?.next))
    }

    /// Walks every list, refusing one that loops or leaves the arrays.
    pub fn lists(&self, triangles: usize) -> Result<Lists> {
        let mut seen = vec![false; self.nodes.len()];
        let mut lists = vec![Vec::new(); self.heads.len()];
        for (number, list) in lists.iter_mut().enumerate() {
            let name = || format!("the {} list of cell {}", super::Class::ALL[number % 3], number / 3);
            for node in self.chain(number).map(usize::from) {
                let Some(&Node { triangle, .. }) = self.nodes.get(node) else {
                    bail!("{} leads to node {node}, but only {} are in use", name(), self.nodes.len());
                };
                if std::mem::replace(&mut seen[node], true) {
                    bail!("{} loops, or runs into another list, at node {node}", name());
                }
                if usize::from(triangle) >= triangles {
                    bail!("{} names triangle {triangle}, but there are only {triangles}", name());
                }
                list.push(triangle);
            }
        }
        Ok(Lists(lists))
    }
}
