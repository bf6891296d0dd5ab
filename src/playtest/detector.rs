//! Telling a fall through the world from everything else that a player does.

use super::breach::{Breach, Vicinity};
use super::crash::{self, ExitTouch};
use super::incident::{LEAD_UP, fault_underfoot};
use super::stuck::StuckWatch;
use super::through_moving::FallThroughMoving;
use super::{Incident, IncidentKind};
use crate::check::CheckedScene;
use crate::collision::Rule;
use crate::collision::geometry::widen;
use crate::collision::queries::Point;
use crate::collision::surface::EXIT;
use crate::game::{GameSnapshot, Halt, Player};
use std::collections::{HashSet, VecDeque};

/// Nothing moves him this far in one frame; it is a warp.
const STRIDE: f64 = 200.0;
const LONGEST_FALL_STEP: f64 = 40.0;
/// Across a few missed frames he is taken to have gone straight if he has gone no further than this. Walls keep him 18 away,
/// so he cannot get round a corner that such a line would cut.
const STRAIGHT: f64 = 64.0;
const FEW_FRAMES: u32 = 6;
/// The screen has faded and the next scene has loaded within so many frames of an exit.
const LEAVING: u32 = 100;
/// A jump across a bottomless pit has no floor either; a fall goes on.
pub const FALL: f32 = 200.0;

#[derive(Clone, Copy)]
struct SeenFrame {
    frame: u32,
    player: Player,
}

/// A breach counts once he has stayed in it for another frame.
struct Suspect {
    breach: Breach,
    incident: Incident,
}

#[derive(Default)]
pub struct Detector {
    recent: VecDeque<SeenFrame>,
    suspect: Option<Suspect>,
    /// He was under a floor in the last frame, so being under one now is no news.
    was_under_a_floor: bool,
    /// An incident has been reported, and he has not been safe on the ground since.
    adrift: bool,
    /// He has passed through the front of a wall since he was last warped or carried. Which side he is on by now is
    /// not known, as a sharp corner can push him in and out again within one frame.
    has_clipped: bool,
    last_ground: Option<Player>,
    /// He was in the air when he was first seen, and has neither landed nor been put anywhere since.
    pub(super) is_in_unseen_fall: bool,
    /// His height when he last stood, or was put somewhere.
    fall_start: f32,
    stood_on: HashSet<usize>,
    vicinity: Vicinity,
    stuck: StuckWatch,
    /// With the frame in which he last touched it.
    exit: Option<(ExitTouch, u32)>,
}

impl Detector {
    /// An incident at the last frame seen. With no `triangles`, it has the last ones that he touched.
    pub fn incident(
        &self,
        checked: &CheckedScene,
        kind: IncidentKind,
        triangles: Option<Vec<usize>>,
    ) -> Option<Incident> {
        let &SeenFrame { frame, player } = self.recent.back()?;
        let latest_first = || self.recent.iter().rev().map(|seen| &seen.player);
        let touched = |pick: fn(&Player) -> Option<usize>| latest_first().take(20).find_map(pick);
        let last_floor = touched(|p| p.floor?.scene()).or_else(|| self.last_ground?.floor?.scene());
        let triangles =
            triangles.unwrap_or_else(|| last_floor.into_iter().chain(touched(|p| p.wall?.scene())).collect());
        let blamed = checked.findings.iter().filter(|finding| finding.triangles.iter().any(|i| triangles.contains(i)));
        let harmless = [Rule::Duplicate, Rule::ZeroArea];
        let cause = blamed
            .filter(|finding| !harmless.contains(&finding.rule))
            .map(|finding| format!("{}: {}", finding.rule.name(), finding.message))
            .next();
        let grounded = latest_first().filter(|player| player.on_ground).take(10).last();
        let [x, y, z] = grounded.or(self.last_ground.as_ref()).unwrap_or(&self.recent[0].player).position;
        let rounded = |p: Point| p.map(|v| (v * 10.0).round() / 10.0);
        Some(Incident {
            kind,
            game: checked.scene.engine().game(),
            scene_id: checked.scene.id.unwrap_or_default(),
            frame,
            position: rounded(player.position),
            triangles,
            cause,
            note: None,
            before: rounded([x, y + 1.0, z]),
            path: self.recent.iter().map(|seen| rounded(seen.player.position)).collect(),
            time: None,
            diagnosis: None,
        })
    }

    pub fn crash(&self, checked: &CheckedScene, halt: Halt) -> Option<Incident> {
        let incident = self.incident(checked, IncidentKind::Crash, None)?;
        let exit = self.exit.filter(|(_, frame)| incident.frame.wrapping_sub(*frame) < LEAVING).map(|(exit, _)| exit);
        let diagnosis = crash::diagnose(checked, halt, exit, incident.position, &incident.triangles);
        Some(Incident { diagnosis: Some(diagnosis), ..incident })
    }

    /// Drops what it knows by the numbers of triangles, as the mesh has been edited.
    pub fn forget_the_mesh(&mut self) {
        (self.vicinity, self.stuck, self.exit) = Default::default();
    }

    fn note_exit(&mut self, checked: &CheckedScene, frame: u32, now: &Player) {
        let touched = [now.floor, now.wall].into_iter().filter_map(|touch| touch?.scene());
        let mut exits = touched.filter_map(|i| Some((i, EXIT.get(checked.scene.mesh.surface(i)?) as u8)));
        if let Some((triangle, exit)) = exits.find(|&(_, exit)| exit != 0) {
            let first = self.exit.filter(|(first, last)| first.exit == exit && frame.wrapping_sub(*last) < LEAVING);
            self.exit = Some((first.map_or(ExitTouch { exit, triangle, at: now.position }, |(first, _)| first), frame));
        }
    }

    /// Takes the next frame that was seen. Falls through actors' collision are looked for if `actors` is given.
    pub fn judge(
        &mut self,
        checked: &CheckedScene,
        frame: u32,
        now: Player,
        actors: Option<&GameSnapshot>,
    ) -> Option<Incident> {
        let last = self.recent.back().copied();
        let frame_before = last.filter(|last| frame == last.frame.wrapping_add(1)).map(|last| last.player);
        let from = frame_before.map_or(now.previous.unwrap_or(now.position), |before| before.position);
        // The game's own previous position is where he was, unless something has put him elsewhere.
        let was_placed = frame_before.is_some_and(|before| {
            now.previous != before.previous && now.previous.is_some_and(|p| widen(p).distance(widen(from)) > 1.0)
        });
        let elapsed = last.map_or(1, |last| frame.wrapping_sub(last.frame));
        let last_seen = last.map_or(from, |last| last.player.position);
        let unseen_way = widen(last_seen).distance(widen(from));
        let was_placed_unseen = unseen_way > LONGEST_FALL_STEP * f64::from(elapsed);
        let has_warped = was_placed || was_placed_unseen || widen(from).distance(widen(now.position)) > STRIDE;
        if has_warped {
            // A reading that the game tore looks like a short warp, and must not make one fall into two.
            self.adrift &=
                !was_placed_unseen && now.previous.is_some_and(|p| widen(p).distance(widen(from)) < LONGEST_FALL_STEP);
            self.recent.clear();
        }
        self.recent.drain(..(self.recent.len() + 1).saturating_sub(LEAD_UP));
        self.recent.push_back(SeenFrame { frame, player: now });
        self.note_exit(checked, frame, &now);

        self.is_in_unseen_fall = !now.on_ground && (last.is_none() || (self.is_in_unseen_fall && !has_warped));
        let suspect = self.suspect.take();
        if has_warped || now.is_carried() || last.is_none_or(|last| last.player.is_carried()) {
            self.last_ground = None;
            self.fall_start = now.position[1];
            self.was_under_a_floor = false;
            self.has_clipped = false;
            self.stuck = StuckWatch::default();
            return None;
        }
        let confirmed = suspect.filter(|suspect| suspect.breach.lasts(&now));
        let confirmed = confirmed.filter(|suspect| !self.is_his_way_back(checked, &suspect.breach));
        self.has_clipped |= confirmed.as_ref().is_some_and(|suspect| suspect.breach.is_front_of_wall());
        let confirmed = confirmed.map(|suspect| suspect.incident);
        let last_seen = if elapsed <= FEW_FRAMES { last_seen } else { from };
        let new_suspect = self.new_suspect(checked, from, last_seen, &now);
        self.suspect = new_suspect.filter(|_| confirmed.is_none());

        let incident = confirmed.or_else(|| self.through_moving(actors?, from, last_seen, &now));
        let incident = incident.or_else(|| self.stranded(checked, &now)).or_else(|| self.on_finding(checked, &now));
        let incident = incident.or_else(|| {
            let diagnosis = self.stuck.judge(checked, &last?.player, &now, elapsed.min(10))?;
            Some(Incident { diagnosis: Some(diagnosis), ..self.incident(checked, IncidentKind::Stuck, None)? })
        });
        self.adrift |= incident.as_ref().is_some_and(|incident| incident.kind.is_a_fall());
        if now.on_ground && incident.is_none() && checked.grid.reaches(now.position) {
            self.adrift = false;
            self.last_ground = Some(now);
            self.fall_start = now.position[1];
        }
        incident
    }

    /// Whoever has clipped out comes back in through the back of a wall, which says nothing against that wall.
    fn is_his_way_back(&self, checked: &CheckedScene, breach: &Breach) -> bool {
        let is_flipped = checked.findings_on(breach.triangle).any(|finding| finding.rule == Rule::Flipped);
        self.has_clipped && breach.is_back_of_wall && !is_flipped
    }

    fn new_suspect(&mut self, checked: &CheckedScene, from: Point, last_seen: Point, now: &Player) -> Option<Suspect> {
        self.vicinity.follow(checked, now.position);
        let floor = Breach::of_floor(checked, &self.vicinity, from, now);
        let was_under_a_floor = std::mem::replace(&mut self.was_under_a_floor, floor.is_some());
        // Whoever has fallen out of the world drifts through the backs of its walls.
        let went_straight = widen(last_seen).distance(widen(now.position)) < STRAIGHT;
        let from = if went_straight { last_seen } else { from };
        let wall = Breach::of_wall(checked, &self.vicinity, from, now).filter(|_| !self.adrift);
        let breach = wall.or(floor.filter(|_| !was_under_a_floor))?;
        Some(Suspect { incident: self.incident(checked, breach.kind, Some(vec![breach.triangle]))?, breach })
    }

    /// Once he is through the top of a crate he falls through its bottom too, which is no news.
    fn through_moving(&self, snapshot: &GameSnapshot, from: Point, last_seen: Point, now: &Player) -> Option<Incident> {
        let went_straight = widen(last_seen).distance(widen(now.position)) < STRAIGHT;
        let fall =
            FallThroughMoving::between(&snapshot.pools, if went_straight { last_seen } else { from }, now.position);
        let diagnosis = fall.filter(|_| !self.adrift)?.diagnosis(snapshot)?;
        let incident = self.incident(&snapshot.checked, IncidentKind::FellThrough, Some(Vec::new()))?;
        Some(Incident { diagnosis: Some(diagnosis), ..incident })
    }

    fn stranded(&self, checked: &CheckedScene, now: &Player) -> Option<Incident> {
        if self.adrift || self.suspect.is_some() {
            return None;
        }
        let (grid, [x, y, z]) = (&checked.grid, now.position);
        // Above the grid the game still finds floors, and whoever is below it has fallen.
        if self.last_ground.is_some() && !grid.reaches([x, grid.min[1], z]) {
            return self.incident(checked, IncidentKind::OutOfBounds, None);
        }
        if !now.has_floor && y < self.fall_start - FALL {
            return self.incident(checked, IncidentKind::NoFloor, None);
        }
        None
    }

    fn on_finding(&mut self, checked: &CheckedScene, now: &Player) -> Option<Incident> {
        let floor = now.floor?.scene().filter(|&floor| now.on_ground && self.stood_on.insert(floor))?;
        fault_underfoot(checked, floor)?;
        self.incident(checked, IncidentKind::OnFinding, Some(vec![floor]))
    }
}
