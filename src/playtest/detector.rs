//! Telling a fall through the world from everything else that a player does.

use super::{Incident, IncidentKind};
use crate::collision::geometry::{crossing, widen};
use crate::collision::lint::{Rule, Severity, is_opposed};
use crate::collision::surface::{Special, is_crawlspace};
use crate::collision::{Bounds, Flag, cross, vector};
use crate::game::player::{CRAWLING, IN_DOOR, VOIDING};
use crate::game::{CheckedScene, Player};
use std::collections::{HashSet, VecDeque};

/// The frames before an incident that are kept with it: five seconds.
const LEAD_UP: usize = 100;
/// stateFlags1 in which the game places the player by itself: leaving, dead, on a ledge, a ladder or a horse.
const CARRIED: u32 = 1 | 1 << 7 | 1 << 13 | 1 << 14 | 1 << 21 | 1 << 23 | IN_DOOR | VOIDING;
/// Nothing moves him this far in one frame; it is a warp.
const STRIDE: f64 = 200.0;
/// Floors are crossed by a point this far above the feet, as he stands slightly in a soft one; walls, by the game's own height.
const FEET: f32 = 4.0;
const CHEST: f32 = 26.0;
/// A jump across a bottomless pit has no floor either; a fall goes on.
const FALL: f32 = 200.0;

/// A triangle that he has passed through. It counts once he has stayed behind it for another frame.
struct Suspect {
    incident: Incident,
    /// The triangle's corner A, the direction that he came from, and the height of the point that crossed.
    plane: (glam::DVec3, glam::DVec3, f32),
}

#[derive(Default)]
pub struct Detector {
    recent: VecDeque<(u32, Player)>,
    suspect: Option<Suspect>,
    /// An incident has been reported, and he has not been safe on the ground since.
    adrift: bool,
    last_ground: Option<Player>,
    stood_on: HashSet<usize>,
    /// The box of each triangle, and the mesh that they are of.
    boxes: (String, Vec<Bounds>),
}

fn is_carried(player: &Player) -> bool {
    player.state[0] & CARRIED != 0 || player.state[1] & CRAWLING != 0
}

fn lifted([x, y, z]: [f32; 3], by: f32) -> [f32; 3] {
    [x, y + by, z]
}

impl Detector {
    /// Forgets the last frames, as after a scene change or a loaded state.
    pub fn reset(&mut self) {
        *self = Self { boxes: std::mem::take(&mut self.boxes), ..Self::default() };
    }

    /// An incident at the last frame seen. With no `triangles`, it has the last ones that he touched.
    pub fn incident(
        &self,
        checked: &CheckedScene,
        kind: IncidentKind,
        triangles: Option<Vec<usize>>,
    ) -> Option<Incident> {
        let &(frame, player) = self.recent.back()?;
        let touched =
            |pick: fn(&Player) -> Option<usize>| self.recent.iter().rev().take(20).find_map(|seen| pick(&seen.1));
        let last_floor = touched(|p| p.floor?.scene()).or_else(|| self.last_ground?.floor?.scene());
        let triangles =
            triangles.unwrap_or_else(|| last_floor.into_iter().chain(touched(|p| p.wall?.scene())).collect());
        let blamed = checked.findings.iter().filter(|finding| finding.triangles.iter().any(|i| triangles.contains(i)));
        let harmless = [Rule::Duplicate, Rule::ZeroArea];
        let cause = blamed
            .filter(|finding| !harmless.contains(&finding.rule))
            .map(|f| format!("{}: {}", f.rule.name(), f.message))
            .next();
        let grounded = || self.recent.iter().rev().map(|seen| &seen.1).filter(|player| player.on_ground);
        let before = grounded().take(10).last().or(self.last_ground.as_ref()).unwrap_or(&self.recent[0].1).position;
        let rounded = |p: [f32; 3]| p.map(|v| (v * 10.0).round() / 10.0);
        Some(Incident {
            kind,
            game: checked.scene.engine().game(),
            scene_id: checked.scene.chain.scene_id,
            frame,
            position: rounded(player.position),
            triangles,
            cause,
            note: None,
            before: rounded(lifted(before, 1.0)),
            path: self.recent.iter().map(|seen| rounded(seen.1.position)).collect(),
        })
    }

    /// Takes the next frame that was seen.
    pub fn judge(&mut self, checked: &CheckedScene, frame: u32, now: Player) -> Option<Incident> {
        let last = self.recent.back().copied();
        let follows = last.is_some_and(|(last_frame, _)| frame == last_frame.wrapping_add(1));
        // The game's own previous position is where he was, unless something has put him elsewhere.
        let from = last.filter(|_| follows).map_or(now.previous.unwrap_or(now.position), |last| last.1.position);
        let placed = follows
            && last.is_some_and(|(_, last)| {
                now.previous != last.previous && now.previous.is_some_and(|p| widen(p).distance(widen(from)) > 1.0)
            });
        let jumped = placed || widen(from).distance(widen(now.position)) > STRIDE;
        if jumped {
            (self.last_ground, self.adrift) = (None, false);
            self.recent.clear();
        }
        self.recent.drain(..(self.recent.len() + 1).saturating_sub(LEAD_UP));
        self.recent.push_back((frame, now));
        let suspect = self.suspect.take();
        if jumped || last.is_none() || is_carried(&now) || last.is_some_and(|last| is_carried(&last.1)) {
            self.last_ground = self.last_ground.filter(|_| !is_carried(&now));
            return None;
        }
        let is_behind = |suspect: &Suspect| {
            suspect.plane.1.dot(widen(lifted(now.position, suspect.plane.2)) - suspect.plane.0) <= 0.0
        };
        let confirmed = suspect.filter(is_behind).map(|suspect| suspect.incident);
        self.suspect = if confirmed.is_none() { self.crossed(checked, from, &now) } else { None };
        let incident = confirmed.or_else(|| self.stranded(checked, &now)).or_else(|| self.on_finding(checked, &now));
        self.adrift |= incident.as_ref().is_some_and(|incident| incident.kind != IncidentKind::OnFinding);
        if now.on_ground && incident.is_none() && checked.scene.context.grid.reaches(now.position) {
            (self.adrift, self.last_ground) = (false, Some(now));
        }
        incident
    }

    /// The triangle that the move passes through, by its corners: neither the stored plane nor the lists are trusted.
    fn crossed(&mut self, checked: &CheckedScene, from: [f32; 3], now: &Player) -> Option<Suspect> {
        let (mesh, game) = (&checked.scene.mesh, checked.scene.engine().game());
        if self.boxes.0 != checked.fingerprint {
            let boxes = (0..mesh.triangles.len()).map(|i| Bounds::around(mesh.corners(i).into_iter().flatten()));
            self.boxes = (checked.fingerprint.clone(), boxes.collect());
        }
        let swept = Bounds::around(
            [from, now.position].into_iter().flat_map(|p| [p.map(|v| v as i16), lifted(p, CHEST).map(|v| v as i16)]),
        );
        let near = |b: &Bounds| {
            (0..3).all(|k| b.min[k].saturating_sub(2) <= swept.max[k] && swept.min[k] <= b.max[k].saturating_add(2))
        };
        (0..mesh.triangles.len()).filter(|&i| near(&self.boxes.1[i])).find_map(|i| {
            let (corners, triangle, surface) =
                (mesh.corners(i)?, &mesh.triangles[i], mesh.surface(i).unwrap_or_default());
            let normal = cross(corners).try_normalize()?;
            let is_level = normal.y.abs() > 0.5;
            let (kind, height) =
                if is_level { (IncidentKind::FellThrough, FEET) } else { (IncidentKind::WallClip, CHEST) };
            let from_front = crossing(corners, lifted(from, height), lifted(now.position, height))?;
            let side = if from_front { normal } else { -normal };
            // Where plane and winding disagree, either side may be the one that was meant to be solid.
            let is_solid_side = (from_front || is_opposed(&triangle.plane, corners)) && (!is_level || side.y > 0.0);
            let lets_through = Flag::IGNORE_ACTORS.on(triangle)
                || Special::of(surface, game) == Some(Special::Void)
                || is_crawlspace(surface, game)
                || (now.on_ground && now.floor.and_then(|floor| floor.scene()) == Some(i));
            let incident = (is_solid_side && !lets_through).then(|| self.incident(checked, kind, Some(vec![i])))??;
            Some(Suspect { incident, plane: (vector(corners[0]), side, height) })
        })
    }

    fn stranded(&self, checked: &CheckedScene, now: &Player) -> Option<Incident> {
        let ground = self.last_ground.filter(|_| !self.adrift && self.suspect.is_none())?;
        let (grid, [x, y, z]) = (&checked.scene.context.grid, now.position);
        // Above the grid the game still finds floors, and whoever is below it has fallen.
        if !grid.reaches([x, grid.min[1], z]) {
            return self.incident(checked, IncidentKind::OutOfBounds, None);
        }
        (!now.has_floor && y < ground.position[1] - FALL)
            .then(|| self.incident(checked, IncidentKind::NoFloor, None))?
    }

    fn on_finding(&mut self, checked: &CheckedScene, now: &Player) -> Option<Incident> {
        let floor = now.floor?.scene().filter(|&floor| now.on_ground && self.stood_on.insert(floor))?;
        let faults = checked
            .findings
            .iter()
            .filter(|finding| finding.severity == Severity::Error || finding.rule == Rule::OffPlane);
        faults.into_iter().find(|finding| finding.triangles.contains(&floor))?;
        self.incident(checked, IncidentKind::OnFinding, Some(vec![floor]))
    }
}
