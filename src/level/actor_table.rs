//! The games' own actors and objects, from `profiles/actors`. A hack may use an id for another actor.

use super::actor_facts::ActorFacts;
use crate::collision::Game;
use crate::text;
use rustc_hash::FxHashMap;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::sync::LazyLock;

static OOT: LazyLock<ActorTable> = LazyLock::new(|| ActorTable::parse(include_str!("../../profiles/actors/oot.toml")));
static MM: LazyLock<ActorTable> = LazyLock::new(|| ActorTable::parse(include_str!("../../profiles/actors/mm.toml")));

/// The other bits of an actor's id are flags.
pub const ACTOR_ID: u16 = 0x1FFF;

pub struct ActorTable {
    actors: BTreeMap<u16, ActorFacts>,
    ids_by_constant: FxHashMap<String, u16>,
    objects: BTreeMap<u16, String>,
}

#[derive(Deserialize)]
struct TableFile {
    actors: BTreeMap<String, ActorFacts>,
    objects: BTreeMap<String, String>,
}

fn by_id<T>(rows: BTreeMap<String, T>) -> BTreeMap<u16, T> {
    rows.into_iter().map(|(id, row)| (text::number(&id).expect("a built-in id is a number"), row)).collect()
}

impl ActorTable {
    pub fn of(game: Game) -> &'static Self {
        match game {
            Game::Oot => &OOT,
            Game::Mm => &MM,
        }
    }

    fn parse(text: &str) -> Self {
        let file: TableFile = toml::from_str(text).expect("a built-in table of actors is valid");
        let actors = by_id(file.actors);
        let constant = |facts: &ActorFacts| {
            let usual = || format!("ACTOR_{}", facts.name.as_deref().unwrap_or_default().to_uppercase());
            facts.constant.clone().unwrap_or_else(usual)
        };
        let ids_by_constant = actors.iter().map(|(&id, facts)| (constant(facts), id)).collect();
        Self { actors, ids_by_constant, objects: by_id(file.objects) }
    }

    pub fn id_of(&self, constant: &str) -> Option<u16> {
        self.ids_by_constant.get(constant).copied()
    }

    pub fn actor(&self, id: u16) -> Option<&ActorFacts> {
        self.actors.get(&id)
    }

    pub fn named(&self, name: &str) -> Option<&ActorFacts> {
        self.actors.values().find(|facts| facts.name.as_deref() == Some(name))
    }

    /// Its name in C, or its number in hex if the game has no such object.
    pub fn object_name(&self, id: u16) -> String {
        self.objects.get(&id).cloned().unwrap_or_else(|| format!("{id:#06X}"))
    }

    pub fn has_object(&self, name: &str) -> bool {
        self.objects.values().any(|known| known == name)
    }
}
