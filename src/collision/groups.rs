//! Joining numbered items into groups.

use std::collections::BTreeMap;

/// Each item leads to an earlier one of its group, and the first to itself.
pub struct Groups(Vec<usize>);

impl Groups {
    /// Each of `count` items is in a group of its own.
    pub fn new(count: usize) -> Self {
        Self((0..count).collect())
    }

    /// The first item of this one's group.
    pub fn first(&mut self, mut item: usize) -> usize {
        while self.0[item] != item {
            self.0[item] = self.0[self.0[item]];
            item = self.0[item];
        }
        item
    }

    pub fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.first(a), self.first(b));
        self.0[a.max(b)] = a.min(b);
    }

    /// The members of each group that has any of `items`, in order.
    pub fn members(&mut self, items: impl Iterator<Item = usize>) -> Vec<Vec<usize>> {
        let mut members: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        items.for_each(|item| members.entry(self.first(item)).or_default().push(item));
        members.into_values().collect()
    }

    /// The same for `things`, of which there is one for each item.
    pub fn split<T>(mut self, things: Vec<T>) -> Vec<Vec<T>> {
        let mut members: BTreeMap<usize, Vec<T>> = BTreeMap::new();
        for (item, thing) in things.into_iter().enumerate() {
            members.entry(self.first(item)).or_default().push(thing);
        }
        members.into_values().collect()
    }
}
