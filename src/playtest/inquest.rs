//! Working out a fall's cause from the mesh and the player's path alone, so that a log of any age gets one.

use super::diagnosis::{Cause, Diagnosis};
use super::incident::{Incident, IncidentKind, LEAD_UP};
use super::opening::{self, Rim};
use super::surroundings::{CHEST, Piece, Surroundings, on_plan};
use crate::collision::geometry::height_at;
use crate::collision::queries::Point;
use crate::collision::surface::EXIT;
use crate::collision::{Finding, Flag, Mesh, Rule, lint};
use crate::text;
use glam::Vec3;

/// A wall that he passed further than this from where he fell may have nothing to do with it.
const FURTHEST_WALL: f32 = 400.0;

struct Inquest<'a> {
    mesh: &'a Mesh,
    findings: &'a [Finding],
    incident: &'a Incident,
    path: &'a [Point],
    surroundings: Surroundings,
}

/// `findings` are those of `check` on the mesh. A mark has no cause, and a crash or a trap is judged as it happens.
pub fn diagnose(mesh: &Mesh, findings: &[Finding], incident: &Incident) -> Option<Diagnosis> {
    let path = &incident.path[incident.path.len().saturating_sub(LEAD_UP)..];
    let surroundings = Surroundings::of(mesh, incident.game, incident.position);
    let inquest = Inquest { mesh, findings, incident, path, surroundings };
    match incident.kind {
        IncidentKind::FellThrough => inquest.through_a_floor(),
        IncidentKind::WallClip => inquest.through_a_wall(),
        IncidentKind::NoFloor | IncidentKind::OutOfBounds => Some(inquest.off_the_floor()),
        IncidentKind::OnFinding => inquest.on_a_finding(),
        _ => None,
    }
}

/// The last point between two that `holds`, which the first does and the second does not.
fn last_that(from: Point, to: Point, holds: impl Fn(Point) -> bool) -> Point {
    let (mut from, mut to) = (Vec3::from(from), Vec3::from(to));
    for _ in 0..12 {
        let middle = from.midpoint(to);
        if holds(middle.into()) { from = middle } else { to = middle }
    }
    from.into()
}

/// A step as the line that his chest follows.
fn at_chest(from: Point, to: Point) -> [Point; 2] {
    [from, to].map(|[x, _, z]| [x, to[1] + CHEST, z])
}

impl Inquest<'_> {
    fn blamed(&self) -> Option<&Piece> {
        self.surroundings.piece(*self.incident.triangles.first()?)
    }

    fn finding_on(&self, triangle: usize, rules: &[Rule]) -> Option<&Finding> {
        self.findings.iter().find(|finding| rules.contains(&finding.rule) && finding.triangles.contains(&triangle))
    }

    fn through_a_floor(&self) -> Option<Diagnosis> {
        let floor = self.blamed()?;
        let [x, y, z] = self.incident.position;
        let pin = [x, height_at(floor.corners, [x, y, z]).unwrap_or(y), z];
        Some(self.of_face(floor, pin, floor.front.y < 0.0))
    }

    fn through_a_wall(&self) -> Option<Diagnosis> {
        let (wall, to) = (self.blamed()?, self.incident.position);
        let from = self.path.iter().rev().nth(1).copied().unwrap_or(self.incident.before);
        Some(self.of_crossing(wall, from, to))
    }

    fn of_crossing(&self, wall: &Piece, from: Point, to: Point) -> Diagnosis {
        let [a, b, c] = wall.corners.map(|corner| Vec3::from(corner.map(f32::from)));
        let side = |p: Point| (b - a).cross(c - a).dot(Vec3::from(p) + Vec3::Y * CHEST - a) > 0.0;
        let [x, _, z] = last_that(from, to, |p| side(p) != side(to));
        self.of_face(wall, [x, from[1], z], wall.front.dot(Vec3::from(to) - Vec3::from(from)) > 0.0)
    }

    /// Why a triangle that he passed through did not stop him.
    fn of_face(&self, face: &Piece, pin: Point, is_from_behind: bool) -> Diagnosis {
        let (triangle, what) = (face.triangle, if face.is_wall { "wall" } else { "floor" });
        let bad_triangle = |message: String, remedy: String| {
            let message = format!("He passed through this {what}. {message}");
            Diagnosis::new(Cause::BadTriangle, pin, vec![triangle], message, remedy)
        };
        if let Some(fault) = lint::plane_fault(self.mesh, triangle, self.incident.game.engine()) {
            return bad_triangle(fault.message, String::new());
        }
        if Flag::IGNORE_ACTORS.on(&self.mesh.triangles[triangle]) {
            return bad_triangle("It has the flag ignore-actors.".into(), "Clear the flag.".into());
        }
        if is_from_behind {
            let patch = self.finding_on(triangle, &[Rule::Flipped]);
            let triangles = patch.map_or(vec![triangle], |finding| finding.triangles.clone());
            let message = match face.is_wall {
                true => "This wall faces away from him, so he passed through its back.",
                false => "This floor faces down, so he dropped through it.",
            };
            let remedy = match triangles.len() {
                ..=8 => format!("`flip {}` mends it, as does Flip Normals in Blender.", text::join(&triangles, ",")),
                _ => "`flip` these triangles, or use Flip Normals in Blender.".into(),
            };
            return Diagnosis::new(Cause::FlippedFace, pin, triangles, message, remedy);
        }
        if let Some(finding) = self.finding_on(triangle, &[Rule::OutsideBounds, Rule::StaleLookup]) {
            return bad_triangle(finding.message.clone(), String::new());
        }
        let message = format!("This {what} is sound, but he was pushed or carried through it.");
        let remedy = "Cut off any corner here that is sharper than 45 degrees, and look for an actor that pushes him.";
        Diagnosis::new(Cause::Clip, pin, vec![triangle], message, remedy)
    }

    fn on_a_finding(&self) -> Option<Diagnosis> {
        let (triangle, pin) = (*self.incident.triangles.first()?, self.incident.position);
        let (rule, message) = self.incident.cause.as_ref()?.split_once(": ")?;
        if rule != Rule::BadExit.name() {
            return Some(Diagnosis::new(Cause::BadTriangle, pin, vec![triangle], message, ""));
        }
        let exit = self.mesh.surface(triangle).map(|surface| EXIT.get(surface) as u8);
        let triangles = self.finding_on(triangle, &[Rule::BadExit]).map_or(vec![triangle], |f| f.triangles.clone());
        Some(Diagnosis { exit, ..Diagnosis::new(Cause::BadExit, pin, triangles, message, "") })
    }

    fn off_the_floor(&self) -> Diagnosis {
        let (around, path) = (&self.surroundings, self.path);
        let mut latest_first = path.iter().enumerate().rev();
        let Some((last, (floor, _))) = latest_first.find_map(|(k, &p)| Some((k, around.floor_below(p)?))) else {
            return self.with_no_floor_at_all();
        };
        let Some(&next) = path.get(last + 1) else {
            let message = "This floor reaches past the scene's bounds, where the game finds no collision.";
            let remedy = "Export the scene again, so that the bounds hold all of it.";
            return Diagnosis::new(Cause::BadTriangle, path[last], vec![floor.triangle], message, remedy);
        };
        let step = [next[0], path[last][1].max(next[1]), next[2]];
        let edge = last_that(path[last], step, |p| around.floor_below(p).is_some());
        let (floor, height) = around.floor_below(edge).unwrap_or((floor, edge[1]));
        let heading = (on_plan(next) - on_plan(path[last])).normalize_or_zero();
        let rim = Rim { at: [edge[0], height, edge[2]], floor: floor.triangle, heading };
        // He dips below the rim for a frame before he jumps.
        let sunk = path.iter().rposition(|p| p[1] > height - 2.0).map_or(0, |k| k + 1).clamp(last + 1, path.len() - 1);
        let inside = [path[sunk][0], height, path[sunk][2]];

        if let Some(diagnosis) = self.wall_on_the_way(&path[..=sunk], rim.at) {
            return diagnosis;
        }
        match around.floor_at(inside, false).or_else(|| around.floor_at([next[0], height, next[2]], false)) {
            Some(bad_floor) => self.of_face(bad_floor, rim.at, true),
            None => opening::diagnose(around, rim, inside),
        }
    }

    /// Ground often goes on outside the walls, so he may fall well past the one that let him out.
    fn wall_on_the_way(&self, path: &[Point], rim: Point) -> Option<Diagnosis> {
        let steps = path.windows(2).rev().take_while(|step| on_plan(step[1]).distance(on_plan(rim)) < FURTHEST_WALL);
        steps.into_iter().find_map(|step| {
            let [from, to] = at_chest(step[0], step[1]);
            Some(self.of_crossing(self.surroundings.wall_between(from, to)?, step[0], step[1]))
        })
    }

    fn with_no_floor_at_all(&self) -> Diagnosis {
        let start = self.path.first().copied().unwrap_or(self.incident.position);
        // He stood on an actor, or was put in the air. Either way a floor may lie in his way that does not hold.
        if let Some((floor, &p)) = self.path.iter().find_map(|p| Some((self.surroundings.floor_at(*p, false)?, p))) {
            return self.of_face(floor, [p[0], height_at(floor.corners, p).unwrap_or(p[1]), p[2]], true);
        }
        if let Some(slit) = self.path.iter().find_map(|&p| opening::slit_at(&self.surroundings, p)) {
            return slit;
        }
        let message = "He was put here, or left an actor here, with no floor below him.";
        let remedy = "Add a floor or a void plane, or move the spawn.";
        Diagnosis::new(Cause::MissingFloor, start, Vec::new(), message, remedy)
    }
}
