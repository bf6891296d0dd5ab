//! A whole exploration: where it starts, how long it may go on, and what it has found.

use super::bins::{Bins, OpenSide};
use super::body::Body;
use super::coverage::Coverage;
use super::equipment::Equipment;
use super::footholds::Footholds;
use super::hookshot;
use super::judge::{Judge, Verdict};
use super::landmarks::Landmark;
use super::lifts::Lift;
use super::off_mesh::OffMeshLink;
use super::pad::Pad;
use super::probes::Edges;
use super::rooms::Doorway;
use super::runner::{Ending, Runner, Stance};
use super::terrain::{Terrain, direction, moved};
use super::trail::{Recall, Trail};
use super::traps::{Trap, Traps};
use super::walk_state::WalkState;
use crate::Result;
use crate::collision::queries::{Point, World};
use crate::collision::surface::HOOKSHOT;
use crate::collision::{Finding, Item, Move, Rule};
use crate::level::{Actor, ActorKind, Door, Scene, playable};
use std::sync::Arc;

/// The walk is cut short at this many places, which take about 200 MB.
pub const MOST_PLACES: usize = 1_200_000;
/// Or after this many frames of play, which is what bounds its time.
const MOST_FRAMES: u64 = 150_000_000;
/// From a start he has landed, or come up in the water, within so many frames.
const LONGEST_ARRIVAL: usize = 1500;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Start {
    pub position: Point,
    pub yaw: i16,
    /// If it is not known, the water of every room counts.
    pub room: Option<u8>,
}

/// What to explore, and how.
#[derive(Debug, Clone)]
pub struct Walk {
    pub scene: Scene,
    pub starts: Vec<Start>,
    /// He starts here only once all else is done, and only if that has not brought him here. So where a running game's
    /// player happens to stand changes no finding.
    pub last_start: Option<Start>,
    /// Each with its number in its header.
    pub doors: Vec<(usize, Door)>,
    /// `None` if they are not known.
    pub actors: Option<Vec<Actor>>,
    pub lifts: Vec<Lift>,
    /// Items, each with whether he has it. The last word on each counts.
    pub items: Vec<(Item, bool)>,
    pub indoor_rooms: Vec<u8>,
    /// The starts are all that the scene has, so the walk goes on to the doors and actors that they do not lead to, and
    /// can say which findings of the rules he never comes near.
    pub has_every_start: bool,
    pub body: Body,
    /// A speed to try besides the body's own.
    pub speed: Option<f32>,
    pub most_places: usize,
    /// The game's own lists and small bins everywhere, for the benchmark to compare with.
    pub is_plain: bool,
    /// The result has its trail, for the next walk.
    pub keeps_trail: bool,
    /// That of an earlier walk of this scene. It is used only by a walk that keeps its own.
    pub earlier: Option<Arc<Trail>>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct WalkResult {
    pub body: Body,
    /// What he has had with him.
    pub items: Vec<Item>,
    pub findings: Vec<Finding>,
    /// The floor that he has stood on, or swum over.
    pub coverage: Coverage,
    pub chests: Chests,
    /// Empty unless it has kept its trail.
    pub footholds: Footholds,
    /// What the rules find in the scene, which the walk needs.
    pub of_the_rules: Vec<Finding>,
    /// The rule and position of each finding of the rules that he never comes near.
    pub out_of_reach: Vec<(Rule, Point)>,
    /// How many starts he came to rest from.
    pub starts: usize,
    /// At how many doors and actors he started besides, having found no way to them.
    pub assumed_starts: usize,
    pub places: usize,
    pub frames: u64,
    /// Those of them that it took from the earlier trail, and did not play.
    pub frames_recalled: u64,
    pub trail: Option<Arc<Trail>>,
    /// The budget ran out, so there may be more leaks and clips, and traps and exits were not judged.
    pub is_cut_short: bool,
}

/// How many chests there are, how many he has stood before, and to how many of those he found a way from a spawn.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Serialize, schemars::JsonSchema)]
pub struct Chests {
    pub placed: usize,
    pub reached: usize,
    pub from_a_spawn: usize,
}

fn add_once<T: PartialEq>(all: &mut Vec<T>, one: T) {
    if !all.contains(&one) {
        all.push(one);
    }
}

impl Walk {
    /// From the spawns of the headers in which the player is free to move, with the doors and actors of those.
    pub fn new(scene: Scene, body: Body) -> Self {
        let (mut starts, mut doors, mut actors, mut lifts) = (Vec::new(), Vec::new(), None, Vec::new());
        for header in playable(&scene.level, scene.engine()) {
            for (_, spawn) in header.placed_spawns() {
                add_once(
                    &mut starts,
                    Start { position: spawn.position.map(f32::from), yaw: spawn.yaw, room: spawn.room },
                );
            }
            header.doors.iter().flatten().cloned().enumerate().for_each(|door| add_once(&mut doors, door));
            if let Some(placed) = &header.actors {
                let all: &mut Vec<Actor> = actors.get_or_insert_default();
                let new: Vec<Actor> = placed.iter().filter(|actor| !all.contains(actor)).cloned().collect();
                lifts.extend(new.iter().filter_map(|actor| Lift::of(actor, header)));
                all.extend(new);
            }
        }
        // A room that is indoors in only some headers is walked as the faster one.
        let mut indoor_rooms: Vec<u8> = (0..=u8::MAX).filter(|_| !starts.is_empty()).collect();
        for header in playable(&scene.level, scene.engine()) {
            indoor_rooms.retain(|room| header.indoor_rooms.contains(room));
        }
        let (last_start, has_every_start, speed, items) = Default::default();
        Self {
            scene,
            starts,
            last_start,
            doors,
            actors,
            lifts,
            items,
            indoor_rooms,
            has_every_start,
            body,
            speed,
            most_places: MOST_PLACES,
            is_plain: false,
            keeps_trail: false,
            earlier: None,
        }
    }

    /// Whether a move comes to the same in both, wherever their triangles are the same.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        let [one, another] = [self, other].map(|walk| {
            let Self { scene, doors, actors, lifts, items, indoor_rooms, body, speed, is_plain, .. } = walk;
            let of_the_scene = (scene.engine(), scene.known_id(), &scene.moving, &scene.mesh.water_boxes);
            (of_the_scene, doors, actors, lifts, items, indoor_rooms, body, speed, is_plain)
        });
        one == another
    }

    /// `goes_on` is told the number of places so far, many times a second. If it says no, the result is `None`.
    pub fn explore(self, goes_on: &mut dyn FnMut(usize) -> bool) -> Result<Option<WalkResult>> {
        if self.starts.is_empty() && self.last_start.is_none() {
            bail!("it has no spawn to start from");
        }
        let (world, of_the_rules) = rayon::join(
            || if self.is_plain { self.scene.world() } else { self.scene.world().tiled() },
            || self.scene.rule_findings(),
        );
        let (terrain, actors) = (self.terrain(&world), self.actors.as_deref().unwrap_or_default());
        let landmarks = Landmark::all(&terrain, actors, &of_the_rules);
        let spots: Vec<Point> =
            landmarks.iter().flat_map(|landmark| &landmark.spots).map(|spot| spot.position).collect();
        let open_sides = OpenSide::all(&terrain);
        let bins = if self.is_plain { Bins::small() } else { Bins::fitted_to(&terrain, &open_sides, &spots) };
        let edges = Edges::along(&open_sides, &bins);
        let is_stale = of_the_rules.iter().any(|finding| finding.rule == Rule::StaleLookup);
        let recall = self.keeps_trail.then(|| Recall::new(&self, &terrain, self.earlier.as_deref(), is_stale));
        let mut walk = WalkState::new(&terrain, bins, edges, OffMeshLink::aids(&terrain, actors));
        walk.recall = recall.as_ref();
        let arrivals: Vec<Runner> = self.starts.iter().filter_map(|start| arrive(&terrain, start)).collect();
        let last_arrival = self.last_start.and_then(|start| arrive(&terrain, &start));
        let starts = arrivals.len() + usize::from(last_arrival.is_some());
        let to_start_at = if self.has_every_start { &landmarks[..] } else { &[] };
        if starts == 0 && to_start_at.is_empty() {
            bail!("there is no floor or water below any start");
        }
        arrivals.iter().for_each(|runner| walk.start_at(runner, None));
        let Some(traps) = self.go_everywhere(&mut walk, to_start_at, last_arrival, goes_on) else { return Ok(None) };

        let judge = Judge {
            walk: &walk,
            plan: &self,
            landmarks: &landmarks,
            of_the_rules: &of_the_rules,
            traps: traps.as_deref(),
        };
        let Verdict { findings, out_of_reach, coverage, chests, footholds } = judge.verdict();
        let result = WalkResult {
            body: self.body,
            items: terrain.equipment.items.clone(),
            findings,
            coverage,
            chests,
            footholds,
            of_the_rules,
            out_of_reach,
            starts,
            assumed_starts: walk.assumed_starts.len(),
            places: walk.places.len(),
            frames: walk.frames,
            frames_recalled: walk.frames_recalled,
            trail: None,
            is_cut_short: traps.is_none(),
        };
        Ok(Some(WalkResult { trail: recall.map(|recall| Arc::new(recall.into_trail(&self))), ..result }))
    }

    pub fn terrain<'a>(&'a self, world: &'a World) -> Terrain<'a> {
        let (mesh, actors) = (&self.scene.mesh, self.actors.as_deref().unwrap_or_default());
        let has_hooks = actors.iter().any(|actor| actor.what.kind() == ActorKind::Target)
            || (0..mesh.triangles.len())
                .any(|index| mesh.surface(index).is_some_and(|surface| HOOKSHOT.get(surface) != 0));
        let doorways: Vec<Doorway> = self.doors.iter().map(|(index, door)| Doorway::new(*index, door)).collect();
        let terrain = Terrain {
            scene: self.scene.known_id(),
            planes: doorways.iter().filter(|doorway| doorway.acts_by_itself()).cloned().collect(),
            doorways,
            targets: hookshot::targets(actors),
            lifts: &self.lifts,
            equipment: Equipment::new(&self.items, has_hooks, self.body),
            indoor_rooms: &self.indoor_rooms,
            sprint: self.speed,
            ..Terrain::new(world, &self.scene.moving, self.body)
        };
        let stops = self.lifts.iter().enumerate().flat_map(|(number, lift)| lift.stops(&terrain, number)).collect();
        Terrain { stops, ..terrain }
    }

    /// `None` if it is told to stop. Else the traps, which are `None` if it was cut short.
    fn go_everywhere(
        &self,
        walk: &mut WalkState,
        landmarks: &[Landmark],
        mut last_arrival: Option<Runner>,
        goes_on: &mut dyn FnMut(usize) -> bool,
    ) -> Option<Option<Vec<Trap>>> {
        let (mut landmarks, mut may_start_at_landmarks) = (landmarks.iter().enumerate(), false);
        loop {
            // What he finds as he tries to get out of traps comes first, as it is by way of a spawn.
            let has_gone_on = walk.next_batch() || (may_start_at_landmarks && start_at_next(walk, &mut landmarks));
            if !has_gone_on {
                let traps = Traps::of(walk);
                if !walk.try_to_escape(&traps.is_free, traps.tight_places()) {
                    may_start_at_landmarks = true;
                    if !start_at_next(walk, &mut landmarks) {
                        match last_arrival.take() {
                            Some(runner) if !walk.has_reached(runner.position) => walk.start_at(&runner, None),
                            _ => return Some(Some(traps.merged(walk))),
                        }
                    }
                }
            }
            if !goes_on(walk.places.len()) {
                return None;
            }
            if walk.places.len() > self.most_places || walk.frames > MOST_FRAMES {
                return Some(None);
            }
        }
    }
}

/// `false` if he has been at all that are left.
fn start_at_next<'a>(walk: &mut WalkState, landmarks: &mut impl Iterator<Item = (usize, &'a Landmark)>) -> bool {
    let next = landmarks.find(|(_, landmark)| landmark.places(walk).is_empty());
    next.inspect(|&(number, landmark)| walk.start_at(&landmark.spots[0], Some(number))).is_some()
}

/// Him where he lands below a start. A spawn often lies on the exit that leads back, and the game walks him off that.
fn arrive(terrain: &Terrain, start: &Start) -> Option<Runner> {
    let pad = Pad::of(Move::Wait, direction(start.yaw), false);
    (0..20).find_map(|steps| {
        let position = moved(start.position, pad.heading * (steps as f32 * 15.0), 0.0);
        let mut runner = Runner::new(terrain, position, Stance::Air, start.room);
        for _ in 0..LONGEST_ARRIVAL {
            let (height, ending) = (runner.position[1], runner.frame(terrain, &pad));
            let is_afloat = runner.stance == Stance::Water && (runner.position[1] - height).abs() < 0.5;
            match ending {
                Some(Ending::Exit(_)) => return None,
                Some(_) => break,
                None if is_afloat || runner.stance == Stance::Ground => return Some(Some(runner)),
                None => {}
            }
        }
        Some(None)
    })?
}
