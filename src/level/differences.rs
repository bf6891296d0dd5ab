//! What differs between the spawns, exits, doors and actors of two versions of a scene's header.

use super::actors::{Actor, ActorType, Door};
use super::contents::{Exit, SceneHeader, Spawn};
use crate::collision::changes::{Changes, FieldChange, Pair, Unpaired, Value};
use crate::collision::{Game, Vertex};

/// One entry that has changed, come or gone. One that has only changed its number has no changes.
#[derive(Debug, Clone, PartialEq)]
pub struct EntryDifference {
    pub pair: Pair,
    pub changes: Vec<FieldChange>,
    /// An actor's, and where the entry is, in the old version if that has it.
    pub name: Option<String>,
    pub position: Option<Vertex>,
}

/// A list that either side does not tell has none.
#[derive(Debug, Default)]
pub struct HeaderDifferences {
    pub spawns: Vec<EntryDifference>,
    pub exits: Vec<EntryDifference>,
    pub doors: Vec<EntryDifference>,
    pub actors: Vec<EntryDifference>,
}

impl HeaderDifferences {
    pub fn between(old: &SceneHeader, new: &SceneHeader, game: Game) -> Self {
        fn of_both<T>(
            lists: [&Option<Vec<T>>; 2],
            differences: impl Fn(&[T], &[T]) -> Vec<EntryDifference>,
        ) -> Vec<EntryDifference> {
            lists[0].as_deref().zip(lists[1].as_deref()).map_or(Vec::new(), |(old, new)| differences(old, new))
        }
        Self {
            spawns: of_both([&old.spawns, &new.spawns], spawns),
            exits: of_both([&old.exits, &new.exits], exits),
            doors: of_both([&old.doors, &new.doors], |old, new| doors(old, new, game)),
            actors: of_both([&old.actors, &new.actors], |old, new| actors(old, new, game)),
        }
    }
}

/// `place` gives an entry's name and position.
fn describe<T>(
    [old, new]: [&[T]; 2],
    pairs: Vec<Pair>,
    compare: impl Fn(&mut Changes, [&T; 2]),
    place: impl Fn(&T) -> (Option<String>, Option<Vertex>),
) -> Vec<EntryDifference> {
    let difference = |pair: Pair| {
        let (before, after, mut changes) = (pair.old.map(|k| &old[k]), pair.new.map(|k| &new[k]), Changes::default());
        if let Some((before, after)) = before.zip(after) {
            compare(&mut changes, [before, after]);
        }
        let (name, position) = before.or(after).map(&place).unwrap_or_default();
        EntryDifference { pair, changes: changes.0, name, position }
    };
    pairs.into_iter().map(difference).collect()
}

fn compare_place(changes: &mut Changes, positions: [Vertex; 2], yaws: [i16; 2]) {
    changes.compare("position", positions, |position| Value::Numbers(position.into()));
    changes.compare("yaw", yaws, |yaw| Value::Numbers(vec![yaw]));
}

/// An entrance names a spawn by its number, so one that has only changed that counts.
fn spawns(old: &[Spawn], new: &[Spawn]) -> Vec<EntryDifference> {
    let key = |spawn: &Spawn| (spawn.position, spawn.yaw, spawn.room, spawn.camera);
    let mut unpaired = Unpaired::of(old, new);
    unpaired.pair_by(|index, spawn| (index, key(spawn)));
    let mut pairs = unpaired.pair_by(|_, spawn| key(spawn));
    pairs.extend(unpaired.pair_by(|index, _| index));
    let compare = |changes: &mut Changes, spawns: [&Spawn; 2]| {
        compare_place(changes, spawns.map(|spawn| spawn.position), spawns.map(|spawn| spawn.yaw));
        changes.compare_known("room", spawns.map(|spawn| spawn.room));
        changes.compare("camera", spawns, |spawn| Value::Number(spawn.camera.unwrap_or(u8::MAX).into()));
    };
    describe([old, new], unpaired.with_the_rest(pairs), compare, |spawn| (None, Some(spawn.position)))
}

/// They count from 1. A number cannot be compared with a name whose value is not known.
fn exits(old: &[Exit], new: &[Exit]) -> Vec<EntryDifference> {
    let mut differences = Vec::new();
    for index in 0..old.len().max(new.len()) {
        let mut changes = Changes::default();
        match [old.get(index), new.get(index)] {
            [Some(before), Some(after)] => {
                changes.compare_known("entrance", [before.entrance, after.entrance]);
                if let Some(names) = before.name.clone().zip(after.name.clone()) {
                    changes.compare("entrance", names.into(), Value::Name);
                }
                if changes.0.is_empty() {
                    continue;
                }
            }
            sides if sides.into_iter().flatten().all(|exit| exit.may_be_padding) => continue,
            _ => {}
        }
        let number = |exits: &[Exit]| (index < exits.len()).then_some(index + 1);
        let pair = Pair { old: number(old), new: number(new) };
        differences.push(EntryDifference { pair, changes: changes.0, name: None, position: None });
    }
    differences
}

/// It is the same whether a file names the actor by its id or by its constant.
fn identity(what: &ActorType, game: Game) -> (Option<u16>, Option<String>) {
    let id = what.stock_id(game);
    (id, what.constant.clone().filter(|_| id.is_none()))
}

fn compare_type(changes: &mut Changes, types: [&ActorType; 2], game: Game) {
    let [old, new] = types.map(|what| identity(what, game));
    if old != new && old.0.is_some() == new.0.is_some() {
        changes.compare("actor", types, |what| Value::Name(what.title()));
    }
    changes.compare_known("parameters", types.map(|what| what.parameters));
}

/// Nothing names a door or an actor by its number, so their order does not count.
fn without_the_unchanged(mut differences: Vec<EntryDifference>) -> Vec<EntryDifference> {
    differences.retain(|one| !one.changes.is_empty() || one.pair.old.is_none() || one.pair.new.is_none());
    differences
}

fn doors(old: &[Door], new: &[Door], game: Game) -> Vec<EntryDifference> {
    let mut unpaired = Unpaired::of(old, new);
    let mut pairs = unpaired.pair_by(|_, door| (door.position, door.rooms));
    pairs.extend(unpaired.pair_by(|_, door| door.position));
    pairs.extend(unpaired.pair_by(|_, door| door.rooms));
    let compare = |changes: &mut Changes, doors: [&Door; 2]| {
        compare_type(changes, doors.map(|door| &door.what), game);
        compare_place(changes, doors.map(|door| door.position), doors.map(|door| door.yaw));
        changes.compare("rooms", doors, |door| Value::Numbers(door.rooms.map(i16::from).into()));
        changes.compare("cameras", doors, |door| Value::Numbers(door.cameras.map(i16::from).into()));
    };
    without_the_unchanged(describe([old, new], unpaired.with_the_rest(pairs), compare, |door| {
        (None, Some(door.position))
    }))
}

fn actors(old: &[Actor], new: &[Actor], game: Game) -> Vec<EntryDifference> {
    let mut unpaired = Unpaired::of(old, new);
    let mut pairs = unpaired.pair_by(|_, actor| (actor.position, identity(&actor.what, game), actor.what.parameters));
    pairs.extend(unpaired.pair_by(|_, actor| actor.position));
    pairs.extend(unpaired.pair_by(|_, actor| (identity(&actor.what, game), actor.room)));
    let compare = |changes: &mut Changes, actors: [&Actor; 2]| {
        compare_type(changes, actors.map(|actor| &actor.what), game);
        compare_place(changes, actors.map(|actor| actor.position), actors.map(|actor| actor.yaw));
        changes.compare_known("room", actors.map(|actor| actor.room));
    };
    let place = |actor: &Actor| (Some(actor.what.title()), Some(actor.position));
    without_the_unchanged(describe([old, new], unpaired.with_the_rest(pairs), compare, place))
}
