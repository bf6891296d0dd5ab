//! What the player carries on a walk, and the games' numbers for each item.

use super::body::Body;
use crate::collision::{Game, Item};

/// How deep his feet get in a dive.
const DIVES: [(Item, f32); 2] = [(Item::GoldenScale, 360.0), (Item::SilverScale, 240.0)];

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Equipment {
    /// In order.
    pub items: Vec<Item>,
    /// Nobody has said whether he has the longshot, so what it would reach is no fault.
    pub may_have_the_longshot: bool,
}

impl Equipment {
    /// `chosen` has items with whether he has them, and the last word on each counts. Unless it says otherwise, he has
    /// the hookshot if the scene `has_hooks`. He has only what his body can use.
    pub fn new(chosen: &[(Item, bool)], has_hooks: bool, body: Body) -> Self {
        let choice = |item: Item| chosen.iter().rfind(|&&(named, _)| named == item).map(|&(_, has_it)| has_it);
        let has = |item: Item| choice(item).unwrap_or(item == Item::Hookshot && has_hooks) && body.can_use(item);
        let items: Vec<Item> = Item::ALL.into_iter().filter(|&item| has(item)).collect();
        let is_open = choice(Item::Longshot).is_none() && body.can_use(Item::Longshot);
        Self { may_have_the_longshot: is_open && items.contains(&Item::Hookshot), items }
    }

    pub(super) fn has(&self, item: Item) -> bool {
        self.items.contains(&item)
    }

    pub(super) fn longest_hookshot(&self) -> Option<Item> {
        [Item::Longshot, Item::Hookshot].into_iter().find(|&item| self.has(item))
    }

    pub(super) fn scales(&self) -> impl Iterator<Item = Item> {
        DIVES.into_iter().map(|(scale, _)| scale).filter(|&scale| self.has(scale))
    }
}

impl Body {
    pub fn can_use(self, item: Item) -> bool {
        match item {
            Item::Hookshot => matches!(self, Self::Adult | Self::Human),
            Item::Longshot | Item::HoverBoots | Item::IronBoots => self == Self::Adult,
            Item::SilverScale | Item::GoldenScale => matches!(self, Self::Adult | Self::Child),
        }
    }
}

/// How far from his shoulder it takes hold in a level shot. It is 0 for any other item.
pub(super) fn chain_length(item: Item, game: Game) -> f32 {
    match (item, game) {
        (Item::Hookshot, Game::Oot) => 401.0,
        (Item::Hookshot, Game::Mm) => 778.0,
        (Item::Longshot, _) => 791.0,
        _ => 0.0,
    }
}

pub(super) fn dive_depth(item: Item) -> Option<f32> {
    DIVES.into_iter().find(|&(scale, _)| scale == item).map(|(_, depth)| depth)
}
