//! From the place where he left the floor, or the triangle that he passed through, to a cause and its remedy.

use super::diagnosis::{Cause, Diagnosis, to_a_tenth};
use super::opening;
use super::surroundings::Surroundings;
use crate::collision::geometry::height_at;
use crate::collision::queries::{Face, LineTest, Moving, Point, Touch, World};
use crate::collision::{Finding, Flag, Remedy, Repair, Rule, Severity, Vertex, cross, lint};
use crate::explore::terrain::{level, moved, nearest_on};
use crate::level::Scene;
use glam::{Vec2, Vec3};
use rustc_hash::FxHashSet;

/// He is wider than this, so he was never meant to get between two faces that are no further apart.
const THICKEST_THIN_WALL: f32 = 30.0;

pub struct FallClassifier<'a> {
    pub(super) scene: &'a Scene,
    world: &'a World,
    /// Those of the rules.
    findings: &'a [Finding],
    bad_floors: Vec<BadFloor>,
}

/// A triangle that lies as floors do, and that faces down or has a plane which does not fit it.
struct BadFloor {
    triangle: usize,
    /// The rules find fault with it. Any other may be the underside of something.
    is_faulty: bool,
}

/// How he passed the end of the last floor that was below him.
#[derive(Clone, Copy)]
pub(in crate::explore) struct Departure {
    /// The first point with no floor, at the height of that floor.
    pub rim: Point,
    /// Where he sank below that height.
    pub inside: Point,
    /// The height at which he met walls there.
    pub chest: f32,
    pub heading: Vec2,
    pub floor: Option<Touch>,
    pub was_swimming: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::explore) enum FallKind {
    ThroughFloor,
    BehindWall,
    OverWall,
    BesideWall,
    OpenEdge,
    EndOfWater,
    /// He came from neither a floor nor water.
    NoFloor,
}

/// What stands at a rim. This is cheap enough for each of a walk's thousands of falls.
#[derive(Clone, Copy)]
pub(in crate::explore) struct Blame {
    pub kind: FallKind,
    pub triangle: Option<usize>,
    /// The side to which he leaves the floor.
    pub outward: Vec2,
}

pub(in crate::explore) struct Explanation {
    pub cause: Cause,
    /// Those to mend, or those around what is missing.
    pub triangles: Vec<usize>,
    pub width: Option<f32>,
    /// Words that follow "he goes", such as "over a wall".
    pub how: String,
    pub remedy: Remedy,
    /// The rule that finds the same fault, and a triangle of its finding.
    pub finding: Option<(Rule, usize)>,
}

impl Explanation {
    /// For what no command mends.
    pub fn new(cause: Cause, triangles: impl IntoIterator<Item = usize>, how: impl Into<String>, advice: &str) -> Self {
        Self {
            cause,
            triangles: Vec::from_iter(triangles),
            width: None,
            how: how.into(),
            remedy: Remedy::advice(advice),
            finding: None,
        }
    }

    fn of_finding(cause: Cause, how: String, finding: &Finding) -> Self {
        let Finding { rule, triangles, remedy, .. } = finding.clone();
        Self {
            cause,
            finding: triangles.first().map(|&triangle| (rule, triangle)),
            triangles,
            width: None,
            how,
            remedy,
        }
    }

    pub(super) fn with_no_floor() -> Self {
        let advice = "Put a floor or a void plane below this place, or keep him from getting to it.";
        Self::new(Cause::MissingFloor, None, "down from a place with no floor below it", advice)
    }

    pub(super) fn pinned_at(self, pin: Point) -> Diagnosis {
        let diagnosis = Diagnosis::new(self.cause, pin, self.triangles, format!("He went {}.", self.how), self.remedy);
        Diagnosis { width: self.width.map(to_a_tenth), ..diagnosis }
    }
}

impl<'a> FallClassifier<'a> {
    /// `findings` are those of the rules in this scene.
    pub fn new(scene: &'a Scene, world: &'a World, findings: &'a [Finding]) -> Self {
        let is_bad = |face: &Face| {
            let fits = face.normal[1] > 0.0 && face.corners.iter().all(|&corner| face.distance(corner).abs() < 10.0);
            !face.is_skipped && !fits && lies_as_a_floor(face)
        };
        let flips = findings.iter().filter(|finding| finding.rule == Rule::Flipped);
        let flipped: FxHashSet<usize> = flips.flat_map(|finding| finding.triangles.iter().copied()).collect();
        let is_faulty = |triangle| flipped.contains(&triangle) || lint::is_error(&scene.mesh, triangle, scene.engine());
        let bad_floors = (0..world.faces.len())
            .filter(|&triangle| is_bad(&world.faces[triangle]))
            .map(|triangle| BadFloor { triangle, is_faulty: is_faulty(triangle) })
            .collect();
        Self { scene, world, findings, bad_floors }
    }

    pub(in crate::explore) fn blame(&self, departure: &Departure) -> Blame {
        let floor = departure.floor.map(|floor| self.world.face(floor, &self.scene.moving));
        let outward = floor.map_or(departure.heading, |floor| nearest_side(&floor, level(departure.rim)));
        let (kind, triangle) = match (self.bad_floor_at(departure), self.wall_at(departure, outward)) {
            (Some(bad_floor), _) => (FallKind::ThroughFloor, Some(bad_floor)),
            // Whatever wall is there is one that he has climbed, and it lets nobody out.
            (None, wall) if floor.is_none() && !departure.was_swimming => {
                (FallKind::NoFloor, wall.map(|(_, wall)| wall))
            }
            (None, Some((kind, wall))) => (kind, Some(wall)),
            (None, None) if departure.was_swimming => (FallKind::EndOfWater, None),
            (None, None) => (FallKind::OpenEdge, departure.floor.and_then(|floor| floor.scene())),
        };
        Blame { kind, triangle, outward }
    }

    /// This measures the opening, which takes a pass over the mesh.
    pub(in crate::explore) fn explain(&self, departure: &Departure, blame: Blame) -> Explanation {
        let open_wall = |how: &str, advice: &str| Explanation::new(Cause::OpenWall, blame.triangle, how, advice);
        match (blame.kind, blame.triangle) {
            (FallKind::ThroughFloor, Some(floor)) => self.explain_floor(floor),
            (FallKind::BehindWall, Some(wall)) => self.explain_face(wall, true),
            (FallKind::OverWall, _) => open_wall("over a wall", "Raise it, or put a floor or a void plane beyond it."),
            (FallKind::BesideWall, _) => self.measure(departure).unwrap_or_else(|| {
                open_wall("through a gap beside or under a wall", "Close the gap, and weld the wall to its neighbours.")
            }),
            (FallKind::OpenEdge, _) => self.measure(departure).unwrap_or_else(|| {
                open_wall("off an open edge", "Add the missing wall or floor, or a void plane below.")
            }),
            (FallKind::EndOfWater, _) => {
                open_wall("where the water ends", "Put a wall around the water, or a void plane below.")
            }
            _ => Explanation::with_no_floor(),
        }
    }

    /// Why a triangle that he passed through did not stop him. Where the rules find it at fault, the remedy is
    /// theirs. A sound one is not to be turned round, as that would open its other side.
    pub(in crate::explore) fn explain_face(&self, triangle: usize, is_from_behind: bool) -> Explanation {
        let (mesh, is_floor) = (&self.scene.mesh, lies_as_a_floor(&self.world.faces[triangle]));
        let what = if is_floor { "floor" } else { "wall" };
        // A plane that is only slightly off is not why he got through its back.
        let plane_fault = lint::plane_fault(mesh, triangle, self.scene.engine())
            .filter(|fault| fault.severity == Severity::Error || !is_from_behind);
        if let Some(fault) = plane_fault {
            return Explanation::of_finding(Cause::BadTriangle, format!("through a {what} with a wrong plane"), &fault);
        }
        if Flag::IGNORE_ACTORS.on(&mesh.triangles[triangle]) {
            let repair = Repair::ClearFlag(Flag::IGNORE_ACTORS, vec![triangle]);
            let advice = format!("If it is meant to stop him, `{}` clears the flag.", repair.words().join(" "));
            let how = format!("through a {what} that has the flag ignore-actors");
            let remedy = Remedy { command: Some(repair), advice };
            return Explanation { remedy, ..Explanation::new(Cause::BadTriangle, [triangle], how, "") };
        }
        if is_from_behind {
            return self.explain_back(triangle, is_floor);
        }
        if let Some(finding) = self.finding_on(triangle, &[Rule::OutsideBounds, Rule::StaleLookup]) {
            let how = format!("through a {what} that the game's lookup does not find ({})", finding.rule.name());
            return Explanation::of_finding(Cause::BadTriangle, how, finding);
        }
        let advice = "Cut off any corner here that is sharper than 45 degrees, and look for an actor that pushes him.";
        Explanation::new(Cause::Clip, [triangle], format!("through the front of a sound {what}"), advice)
    }

    /// For a triangle that he came down through.
    pub(super) fn explain_floor(&self, triangle: usize) -> Explanation {
        self.explain_face(triangle, self.scene.mesh.triangles[triangle].plane.normal[1] < 0)
    }

    fn explain_back(&self, triangle: usize, is_floor: bool) -> Explanation {
        let how = if is_floor { "through a floor that faces down" } else { "through a wall that faces away from him" };
        if let Some(finding) = self.finding_on(triangle, &[Rule::Flipped]) {
            return Explanation::of_finding(Cause::FlippedFace, how.into(), finding);
        }
        if self.is_covered(triangle) {
            let triangles = &self.scene.mesh.triangles;
            let in_its_plane = (0..triangles.len()).filter(|&i| triangles[i].plane == triangles[triangle].plane);
            let side: Vec<usize> = in_its_plane.filter(|&i| self.is_covered(i)).collect();
            let remedy = Remedy::of_flipped(&self.scene.mesh, &side, self.scene.owner);
            return Explanation { remedy, ..Explanation::new(Cause::FlippedFace, side, how, "") };
        }
        let (how, advice) = if is_floor {
            ("through the back of a ceiling, which holds only from below", "If it should hold him, add a floor on top.")
        } else {
            let advice = "If it should stop him from this side too, add a wall that faces the other way.";
            ("through the back of a wall, which holds only from its front", advice)
        };
        Explanation::new(Cause::OneSided, [triangle], how, advice)
    }

    /// Whether another face that looks the same way lies just in front of all of this one, as when one side of a thin
    /// wall is flipped. The rules cannot tell which of the two is wrong, and turning this one round opens nothing.
    fn is_covered(&self, triangle: usize) -> bool {
        let face = &self.world.faces[triangle];
        let (normal, corners) = (Vec3::from(face.normal), face.corners.map(Vec3::from));
        let middle = corners.iter().sum::<Vec3>() / 3.0;
        corners.map(|corner| corner.lerp(middle, 0.1)).into_iter().chain([middle]).all(|p| {
            let test = LineTest { ceilings: true, ..LineTest::WALLS_AND_FLOORS };
            let [from, to] = [THICKEST_THIN_WALL, 1.0].map(|ahead| (p + normal * ahead).into());
            let cover = self.world.line(from, to, test, &Moving::default()).and_then(|hit| hit.touch.scene());
            cover.is_some_and(|cover| cover != triangle && normal.dot(self.world.faces[cover].normal.into()) > 0.99)
        })
    }

    fn measure(&self, departure: &Departure) -> Option<Explanation> {
        let around = Surroundings::of(self.scene, departure.rim);
        match around.floor_at(departure.inside, false).or_else(|| around.floor_at(departure.rim, false)) {
            Some(holds_nobody) => Some(self.explain_floor(holds_nobody.triangle)),
            None => opening::measure(&around, departure),
        }
    }

    fn finding_on(&self, triangle: usize, rules: &[Rule]) -> Option<&Finding> {
        self.findings.iter().find(|finding| rules.contains(&finding.rule) && finding.triangles.contains(&triangle))
    }

    /// The highest that should have caught him. He may come to a faulty floor from a ledge above it or a pit beside it.
    fn bad_floor_at(&self, &Departure { rim, chest, .. }: &Departure) -> Option<usize> {
        let height_if_met = |floor: &BadFloor| {
            let face = &self.world.faces[floor.triangle];
            if !face.spans(0, rim) || !face.spans(2, rim) {
                return None;
            }
            let y = height_at(whole_corners(face), rim)?;
            ((y - rim[1]).abs() < 20.0 || (floor.is_faulty && y < chest)).then_some((floor.triangle, y))
        };
        let met = self.bad_floors.iter().filter_map(height_if_met);
        met.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(triangle, _)| triangle)
    }

    /// The wall that stands where he leaves the floor, and how he gets by it.
    fn wall_at(&self, &Departure { rim, chest, .. }: &Departure, outward: Vec2) -> Option<(FallKind, usize)> {
        let across = |aside: f32, y: f32| {
            let middle = moved([rim[0], y, rim[2]], outward.perp() * aside, 0.0);
            let [from, to] = [4.0, -30.0].map(|out| moved(middle, outward * out, 0.0));
            self.world.line(from, to, LineTest::WALLS_FROM_EITHER_SIDE, &Moving::default())?.touch.scene()
        };
        let faces_out = |wall: usize| level(self.world.faces[wall].normal).dot(outward) > 0.0;
        if let Some(wall) = across(0.0, chest).filter(|&wall| faces_out(wall) && chest > rim[1] + 1.0) {
            return Some((FallKind::BehindWall, wall));
        }
        if let Some(wall) = across(0.0, rim[1] + 15.0).filter(|&wall| !faces_out(wall)) {
            let is_under = self.world.faces[wall].max[1] > chest;
            return Some((if is_under { FallKind::BesideWall } else { FallKind::OverWall }, wall));
        }
        let beside = [8.0, -8.0, 24.0, -24.0].into_iter().find_map(|aside| across(aside, chest));
        beside.map(|wall| (FallKind::BesideWall, wall))
    }
}

/// The outward normal of the side of a floor that is nearest to `p`.
fn nearest_side(floor: &Face, p: Vec2) -> Vec2 {
    let corners = floor.corners.map(level);
    let side = |k: usize| {
        let (a, b) = (corners[k], corners[(k + 1) % 3]);
        let normal = (b - a).perp().normalize_or_zero();
        (nearest_on([a, b], p).distance(p), normal * -normal.dot(corners[(k + 2) % 3] - a).signum())
    };
    (0..3).map(side).min_by(|a, b| a.0.total_cmp(&b.0)).map_or(Vec2::Y, |(_, outward)| outward)
}

fn whole_corners(face: &Face) -> [Vertex; 3] {
    face.corners.map(|corner| corner.map(|v| v as i16))
}

fn lies_as_a_floor(face: &Face) -> bool {
    cross(whole_corners(face)).normalize_or_zero().y.abs() > 0.5
}
