//! Where the room that is loaded is not the one that belongs there: `wrong-room`, and `bad-water` for a water box.
//!
//! Nothing in a scene says which floor is which room's, so each finding rests on two things that disagree: two ways to
//! one place, or the way to a place and the room of the door, the actor or the water that is there.

use super::landmarks::{places_at, spots_around};
use super::off_mesh::{DOOR_REACH, LinkKind, OffMeshLink};
use super::outcome::Outcome;
use super::outlands::Outlands;
use super::points::{middle, thinned};
use super::rooms::Doorway;
use super::routes::{Access, LinkId, Routes};
use super::runner::Stance;
use super::terrain::{apart, level, rounded};
use super::walk_state::{PlaceId, WalkState};
use crate::collision::queries::Point;
use crate::collision::{Finding, Move, Remedy, Rule, Walked, WaterBox};
use crate::level::{Actor, ActorKind, Level, middle_of, offset, place_of_room};
use crate::text;
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};

/// This near to where a plane acts, the room depends on where he has come from.
const AT_A_PLANE: f32 = 24.0;
/// A door or a plane that is further than this from a place is not to blame for it.
const FURTHEST_BLAMED: f32 = 800.0;
/// An actor this near to a way between two rooms may be listed in either.
const BY_A_DOORWAY: f32 = 250.0;
const SWAP: &str = "Swap its rooms, or turn it round.";
const CLOSE: &str = "Close the way beside or through it with a wall.";

pub(super) struct WrongRooms<'a> {
    walk: &'a WalkState<'a>,
    routes: &'a Routes<'a>,
    outlands: &'a Outlands,
    actors: &'a [Actor],
    findings: Vec<Finding>,
    /// The rooms that a finding has shown to be loaded where they do not belong, or not where they do.
    in_doubt: BTreeSet<u8>,
}

/// The rooms that no spawn and no door of any header names. An actor that is not known may load any.
pub(super) fn never_loaded(level: &Level) -> Vec<(u8, Point)> {
    let mut loaded = BTreeSet::new();
    for header in &level.headers {
        let (Some(spawns), Some(doors), Some(actors)) = (&header.spawns, &header.doors, &header.actors) else {
            return Vec::new();
        };
        let is_past_the_list = |room: u8| header.rooms.is_some_and(|rooms| usize::from(room) >= rooms);
        let named =
            spawns.iter().map(|spawn| spawn.room).chain(doors.iter().flat_map(|door| [door.room(0), door.room(1)]));
        loaded.extend(named.flatten());
        if actors.iter().any(|actor| actor.what.kind() == ActorKind::Unknown)
            || loaded.iter().copied().any(is_past_the_list)
        {
            return Vec::new();
        }
    }
    let Some(main) = level.headers.first() else { return Vec::new() };
    let rooms = (0..=u8::MAX).take(main.rooms.unwrap_or(0)).filter(|room| !loaded.contains(room));
    rooms.map(|room| (room, place_of_room(main, Some(room)))).collect()
}

impl<'a> WrongRooms<'a> {
    pub fn findings(
        walk: &'a WalkState<'a>,
        routes: &'a Routes<'a>,
        outlands: &'a Outlands,
        actors: &'a [Actor],
        never_loaded: &[(u8, Point)],
        of_the_rules: &[Finding],
    ) -> Vec<Finding> {
        let mut judge = Self { walk, routes, outlands, actors, findings: Vec::new(), in_doubt: BTreeSet::new() };
        judge.rooms_that_nothing_loads(never_loaded);
        judge.swapped_planes();
        judge.ways_round();
        judge.doors();
        judge.actors();
        // What names a room that the scene lacks has its finding already.
        let is_reported = |at: Point| {
            of_the_rules
                .iter()
                .any(|found| matches!(found.rule, Rule::BadReference | Rule::BadWater) && found.position == at)
        };
        let water_boxes = walk.terrain.world.mesh.water_boxes.iter().enumerate();
        water_boxes
            .filter(|(_, water)| !is_reported(middle_of(water)))
            .for_each(|(index, water)| judge.water(index, water));
        judge.findings.retain(|finding| !is_reported(finding.position));
        judge.findings
    }

    /// The room at a place that he gets to from a spawn, unless a plane is about to change it.
    fn sure_room(&self, id: PlaceId) -> Option<u8> {
        let place = &self.walk.places[id as usize];
        let is_at_a_plane =
            || self.walk.terrain.planes.iter().any(|plane| plane.place_in_plane(place.position, AT_A_PLANE).is_some());
        place.room.filter(|_| self.is_sure(id) && !is_at_a_plane())
    }

    /// Not if it takes another start, a breach, or a guess at where a lift goes.
    fn is_sure(&self, id: PlaceId) -> bool {
        self.routes.access(id) != Access::Assumed
            && self.outlands.number(id).is_none()
            && self.walk.places[id as usize].stance != Stance::Air
    }

    fn report(
        &mut self,
        rule: Rule,
        position: Point,
        place: Option<PlaceId>,
        effect: &str,
        advice: &str,
    ) -> &mut Finding {
        let (route, moves) = place.map(|place| self.routes.to(place).finish(&[])).unwrap_or_default();
        let finding = Finding::at(rounded(position), rule, effect, Remedy::advice(advice));
        self.findings.push_mut(Finding { route, walked: Walked { moves, ..Walked::default() }, ..finding })
    }

    fn rooms_that_nothing_loads(&mut self, rooms: &[(u8, Point)]) {
        let Some(&(_, position)) = rooms.first() else { return };
        let numbers = text::join(rooms.iter().map(|(room, _)| room), ", ");
        let (which, it) = if rooms.len() == 1 { ("room", "it is") } else { ("rooms", "they are") };
        let effect = format!(
            "No spawn, door or loading plane names {which} {numbers}, so {it} never drawn, and the actors there never appear."
        );
        let distance = |&place: &PlaceId| apart(self.walk.position(place), position) as u32;
        let nearest = (0..self.walk.places.len() as PlaceId)
            .filter(|&place| self.sure_room(place).is_some())
            .min_by_key(distance);
        self.report(Rule::WrongRoom, position, nearest, &effect, "Put a door or a loading plane on the way in.");
        self.in_doubt.extend(rooms.iter().map(|&(room, _)| room));
    }

    /// The room that he brings along a link, if that is not the one of the place where it ends.
    fn other_room_by(&self, link: LinkId) -> Option<[u8; 2]> {
        let (walk, [from, to]) = (self.walk, self.walk.ends(link));
        let [left, there] = [from, to].map(|place| walk.places[place as usize].room);
        if left == there || !self.is_sure(from) {
            return None;
        }
        let brought = match walk.feat(link).map(|feat| feat.attempt) {
            Some(attempt) if attempt.kind == Move::Door || self.is_at_a_door(attempt.from, [left?, there?]) => {
                return None;
            }
            Some(attempt) => match attempt.outcome(walk.terrain) {
                Outcome::Reached(runner) => runner.room,
                _ => None,
            },
            None => walk.terrain.room_after(walk.position(from), walk.position(to), left),
        };
        Some([brought?, self.sure_room(to)?]).filter(|[brought, there]| brought != there)
    }

    /// The wall that an exporter puts into a doorway is low, and a leap over it is no fault of the rooms.
    fn is_at_a_door(&self, p: Point, rooms: [u8; 2]) -> bool {
        self.between(rooms).any(|doorway| doorway.door.opens() && apart(doorway.origin, p) < BY_A_DOORWAY)
    }

    /// One finding for each two rooms between which he gets without their being changed.
    fn ways_round(&mut self) {
        let links =
            (0..self.walk.link_count()).into_par_iter().filter_map(|link| Some((self.other_room_by(link)?, link)));
        let mut by_rooms: BTreeMap<[u8; 2], Vec<LinkId>> = BTreeMap::new();
        for ([one, other], link) in links.collect::<Vec<_>>() {
            by_rooms.entry([one.min(other), one.max(other)]).or_default().push(link);
        }
        let mut by_rooms: Vec<_> = by_rooms.into_iter().collect();
        let effort =
            |link: &LinkId| self.walk.ends(*link).map(|place| self.routes.effort(place) as u32).into_iter().max();
        by_rooms.iter_mut().for_each(|(_, links)| links.sort_by_key(effort));
        by_rooms.sort_by_key(|(_, links)| effort(&links[0]));
        // A room that he has brought to the wrong place goes on to clash with that place's neighbours.
        for (rooms, links) in by_rooms {
            if !rooms.iter().any(|room| self.in_doubt.contains(room)) && !self.may_be_meant(rooms, links[0]) {
                self.way_round(rooms, &links);
            }
            self.in_doubt.extend(rooms);
        }
    }

    /// Two rooms with spawns of their own and no door between them are two states of one place. And an actor that is not
    /// known may close the way or load the room.
    fn may_be_meant(&self, rooms: [u8; 2], link: LinkId) -> bool {
        let walk = self.walk;
        let has_a_spawn = |room: u8| {
            walk.starts.iter().any(|&start| self.is_sure(start) && walk.places[start as usize].room == Some(room))
        };
        let is_by_the_way = |actor: &Actor| {
            walk.ends(link).iter().any(|&end| apart(actor.position.map(f32::from), walk.position(end)) < BY_A_DOORWAY)
        };
        (rooms.into_iter().all(has_a_spawn) && self.between(rooms).next().is_none())
            || self.actors.iter().any(|actor| actor.what.kind() == ActorKind::Unknown && is_by_the_way(actor))
    }

    fn between(&self, rooms: [u8; 2]) -> impl Iterator<Item = &'a Doorway> + use<'a> {
        self.walk.terrain.doorways.iter().filter(move |doorway| rooms.iter().all(|&room| doorway.exists_in(room)))
    }

    fn way_round(&mut self, [one, other]: [u8; 2], links: &[LinkId]) {
        let (walk, place) = (self.walk, self.walk.ends(links[0])[1]);
        let at = walk.position(place);
        let nearest = self.between([one, other]).min_by(|a, b| apart(a.origin, at).total_cmp(&apart(b.origin, at)));
        let (cause, advice) = match nearest.filter(|doorway| apart(doorway.origin, at) < FURTHEST_BLAMED) {
            Some(plane) if plane.plane.is_some() => (
                format!("He can get round {}", plane.title().to_lowercase()),
                "Add planes until they span the whole way, or make the way narrower.",
            ),
            Some(door) => (format!("He can get past {} without opening it", door.title().to_lowercase()), CLOSE),
            None => (
                "He gets from one to the other by no door or plane".to_owned(),
                "Put a loading plane on that way, or close it.",
            ),
        };
        let effect = format!(
            "Link can stand here with room {one} or with room {other} loaded, and in one of them sees nothing of this place. {cause}."
        );
        let extent = thinned(links.iter().map(|&link| walk.position(walk.ends(link)[1])));
        let mut route = self.routes.to(walk.ends(links[0])[0]);
        route.follow(links[0]);
        let finding = self.report(Rule::WrongRoom, at, None, &effect, advice);
        ((finding.route, finding.walked.moves), finding.walked.extent) = (route.finish(&[]), extent);
    }

    /// Those that he first comes to with the room of their far side loaded.
    fn swapped_planes(&mut self) {
        const JUST_OUTSIDE: f32 = 4.0 * AT_A_PLANE;
        let walk = self.walk;
        let first_approach = |doorway: &'a Doorway| {
            let plane = doorway.plane.filter(|plane| !plane.only_down)?;
            let reach = plane.radius.unwrap_or(plane.half_width) + plane.loads[1] + JUST_OUTSIDE;
            let near = walk.places_near(doorway.origin, reach).filter_map(|place| {
                let (side, _) = doorway.place_in_plane(walk.position(place), JUST_OUTSIDE)?;
                let room = self.sure_room(place)?;
                let is_before_it = walk.terrain.is_clear(walk.position(place), doorway.origin);
                is_before_it.then(|| (self.routes.effort(place) as u32, place, side, room))
            });
            Some((near.min()?, doorway))
        };
        let mut approaches: Vec<_> = walk.terrain.planes.iter().filter_map(first_approach).collect();
        approaches.sort_by_key(|&(approach, _)| approach);
        for ((_, place, side, room), doorway) in approaches {
            let Some(named) = doorway.door.room(side).filter(|&named| named != room) else { continue };
            if doorway.exists_in(room) && !self.in_doubt.contains(&room) {
                let effect = format!(
                    "{} has its rooms the wrong way round, so it loads the room that he is in, and he walks into darkness.",
                    doorway.title()
                );
                self.report(Rule::WrongRoom, doorway.origin, Some(place), &effect, SWAP);
                self.in_doubt.extend([room, named]);
            }
        }
    }

    fn doors(&mut self) {
        let mut sides: Vec<(usize, usize, PlaceId, u8)> = Vec::new();
        for link in OffMeshLink::doors(self.walk.terrain) {
            let LinkKind::Door { doorway, side } = link.kind else { continue };
            let mut before_it = link.approaches(self.walk, |_| true).into_iter().flatten();
            sides.extend(before_it.find_map(|place| Some((doorway, side, place, self.sure_room(place)?))));
        }
        sides.sort_by_key(|&(_, _, place, _)| self.routes.effort(place) as u32);
        let mut judged = BTreeSet::new();
        for (number, side, place, room) in sides {
            let (doorway, is_first_side) = (&self.walk.terrain.doorways[number], judged.insert(number));
            let Some(named) = doorway.door.room(side).filter(|&named| named != room) else { continue };
            let was_in_doubt = self.in_doubt.contains(&room);
            self.in_doubt.extend([room, named]);
            let (fault, advice) = match (is_first_side, doorway.exists_in(room)) {
                _ if was_in_doubt => continue,
                (true, true) => (
                    "has its rooms the wrong way round, so it loads the room that he is in, and he walks into darkness"
                        .to_owned(),
                    SWAP.to_owned(),
                ),
                (true, false) => (
                    format!(
                        "names room {named} for a side that he gets to with room {room} loaded, so it is not there"
                    ),
                    format!("Give that side room {room}, or put a loading plane on his way there."),
                ),
                (false, true) if !doorway.door.loads() => (
                    format!("is of a type that loads no room, so room {named} stays dark behind it"),
                    "Give it another type.".to_owned(),
                ),
                (false, true) if self.stands_open(doorway) => (
                    format!(
                        "stands in an open way, so he can get past it without opening it, and room {named} stays dark"
                    ),
                    CLOSE.to_owned(),
                ),
                // Only its far side is wrong, and he has got there by some other way.
                (false, _) => continue,
            };
            let effect = format!("{} {fault}.", doorway.title());
            self.report(Rule::WrongRoom, doorway.origin, Some(place), &effect, &advice);
        }
    }

    /// Whether there is no wall beside it. The door itself may be what closes its doorway.
    fn stands_open(&self, doorway: &Doorway) -> bool {
        const BESIDE: f32 = 100.0;
        let point = |aside: f32, ahead: f32| offset(doorway.door.position, doorway.door.yaw, [aside, 0.0, ahead]);
        let is_clear = |from: Point, to: Point| self.walk.terrain.is_clear(from, to);
        [-BESIDE, BESIDE].into_iter().any(|aside| {
            let way =
                [point(0.0, -DOOR_REACH), point(aside, -DOOR_REACH), point(aside, DOOR_REACH), point(0.0, DOOR_REACH)];
            way.windows(2).all(|leg| is_clear(leg[0], leg[1]))
        })
    }

    fn actors(&mut self) {
        const LOWEST_FLOOR: f32 = 40.0;
        let (walk, mut strays) = (self.walk, BTreeMap::<[u8; 2], Vec<(&Actor, PlaceId)>>::new());
        let stands = |actor: &&Actor| actor.what.kind() == ActorKind::Chest || actor.what.needs_ground();
        for (actor, listed) in self.actors.iter().filter(stands).filter_map(|actor| Some((actor, actor.room?))) {
            let at = actor.position.map(f32::from);
            let is_by_its_room = walk.places_near(at, BY_A_DOORWAY).any(|place| {
                walk.places[place as usize].room.is_none_or(|room| room == listed)
                    && walk.terrain.is_clear(walk.position(place), at)
            });
            if is_by_its_room || self.in_doubt.contains(&listed) {
                continue;
            }
            let spots = spots_around(walk.terrain, actor, LOWEST_FLOOR);
            let loaded = spots
                .iter()
                .flat_map(|spot| places_at(walk, spot))
                .find_map(|place| Some((place, self.sure_room(place)?)));
            if let Some((place, room)) = loaded.filter(|(_, room)| *room != listed && !self.in_doubt.contains(room)) {
                strays.entry([listed, room]).or_default().push((actor, place));
            }
        }
        for ([listed, room], strays) in strays {
            let (first, place) = strays[0];
            let others = (strays.len() > 1)
                .then(|| format!(" The same goes for {}.", text::count(strays.len() - 1, "more actor")));
            let effect = format!(
                "{} is listed in room {listed}, but stands where room {room} is loaded, so Link never meets it.{}",
                first.what.title(),
                others.unwrap_or_default()
            );
            self.report(
                Rule::WrongRoom,
                first.position.map(f32::from),
                Some(place),
                &effect,
                &format!("List it in room {room}."),
            );
        }
    }

    /// A box has no bottom and may reach over other rooms, so it is wrong only if its own room is nowhere in it.
    fn water(&mut self, index: usize, water: &WaterBox) {
        let Some(named) = water.room().filter(|room| !self.in_doubt.contains(room)) else { return };
        let (walk, centre, half) = (self.walk, middle_of(water), glam::Vec2::from(water.size.map(f32::from)) / 2.0);
        let is_inside = |&place: &PlaceId| (level(walk.position(place)) - level(centre)).abs().cmplt(half).all();
        let inside: Vec<PlaceId> = walk.places_near(centre, half.length()).filter(is_inside).collect();
        if inside.iter().any(|&place| walk.places[place as usize].room.is_none_or(|room| room == named)) {
            return;
        }
        let is_dry = |&place: &PlaceId| {
            let runner = walk.places[place as usize].runner(walk.terrain);
            runner.stance == Stance::Ground
                && runner.position[1] < centre[1]
                && runner.water.is_none()
                && walk.terrain.is_clear(runner.position, [runner.position[0], centre[1], runner.position[2]])
        };
        let dry: Vec<(PlaceId, u8)> =
            inside.iter().copied().filter(is_dry).filter_map(|place| Some((place, self.sure_room(place)?))).collect();
        let points = || dry.iter().map(|&(place, _)| walk.position(place));
        let Some(&(place, room)) = dry.iter().min_by_key(|(place, _)| self.routes.effort(*place) as u32) else {
            return;
        };
        // Else it only reaches over a corner of this room.
        let is_mostly_here = 3 * dry.len() >= inside.len();
        if is_mostly_here && !self.in_doubt.contains(&room) {
            let effect = format!(
                "Water box {index} names room {named}, but lies where room {room} is loaded, so Link finds no water in it."
            );
            let (position, extent) = (middle(points()), thinned(points()));
            self.report(
                Rule::BadWater,
                [position[0], centre[1], position[2]],
                Some(place),
                &effect,
                &format!("Give it room {room}, or 63 for every room."),
            )
            .walked
            .extent = extent;
        }
    }
}
