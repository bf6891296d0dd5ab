//! The faces that each mode has for a scene, wherever the player is.

use super::face::{Back, DrawnFace, Finish};
use super::marks;
use crate::collision::diff::Diff;
use crate::collision::{Finding, Game, Mesh, Rule, Vertex, WaterBox};
use crate::game::overlay_block::OverlayMode;
use crate::render::ink::{self, Colouring, Ink};
use glam::Vec3;
use rustc_hash::{FxHashMap, FxHashSet};

pub struct ScenerySources<'a> {
    pub mesh: &'a Mesh,
    /// The scene's own collision, which only `changes` looks at.
    pub own_mesh: &'a Mesh,
    pub game: Game,
    pub findings: &'a [Finding],
    pub colouring: Colouring,
}

pub struct Scenery {
    pub(super) mode: OverlayMode,
    pub(super) faces: Vec<DrawnFace>,
}

impl Scenery {
    pub fn new(mode: OverlayMode, sources: &ScenerySources) -> Self {
        let faces = match mode {
            OverlayMode::Faults => faults(sources),
            OverlayMode::Changes => changes(sources),
            OverlayMode::All => whole_scene(sources, Finish::Translucent),
            OverlayMode::Solid => whole_scene(sources, Finish::Solid),
        };
        Self { mode, faces }
    }

    pub fn with_route(mut self, route: &[[f32; 3]]) -> Self {
        self.faces.extend(marks::last_stretch(route));
        self
    }
}

impl ScenerySources<'_> {
    /// The faces of some triangles, in the dashboard's colours.
    fn faces(&self, triangles: impl Iterator<Item = usize>, finish: Finish) -> Vec<DrawnFace> {
        let inks: Vec<Ink> = self.colouring.inks(self.mesh, self.game, self.findings);
        let mut at_place: FxHashMap<Option<[Vertex; 3]>, Vec<DrawnFace>> = FxHashMap::default();
        let mut places = Vec::new();
        let flipped = self.findings.iter().filter(|finding| finding.rule == Rule::Flipped);
        let flipped: FxHashSet<usize> = flipped.flat_map(|finding| finding.triangles.iter().copied()).collect();
        for i in triangles {
            let together = at_place.entry(self.mesh.place(i)).or_default();
            places.extend(together.is_empty().then_some(self.mesh.place(i)));
            let back = if finish == Finish::Solid || flipped.contains(&i) { Back::Marked } else { Back::Faint };
            together.extend(
                DrawnFace::of(self.mesh, i, inks[i].rgb, finish).map(|face| DrawnFace { back, ..face.shaded() }),
            );
        }
        let mut faces = Vec::new();
        for together in places.iter().filter_map(|place| at_place.remove(place)) {
            // A two-sided wall has no wrong side.
            let is_two_sided = together.iter().any(|face| face.normal().dot(together[0].normal()) < 0.0);
            faces.extend(
                together.iter().map(|&face| if is_two_sided { DrawnFace { back: Back::Hidden, ..face } } else { face }),
            );
        }
        faces
    }
}

fn whole_scene(sources: &ScenerySources, finish: Finish) -> Vec<DrawnFace> {
    let mut faces = sources.faces(0..sources.mesh.triangles.len(), finish);
    // With no model to stand out from, lifted faces would only part at their edges.
    if finish == Finish::Solid {
        faces.iter_mut().for_each(|face| face.lift = 0.0);
    }
    faces.extend(sources.mesh.water_boxes.iter().filter(|water| !water.is_switched_off()).flat_map(water_surface));
    faces
}

fn water_surface(water: &WaterBox) -> [DrawnFace; 2] {
    let [width, depth] = water.size.map(f32::from);
    let corner = |x: f32, z: f32| Vec3::from(water.corner.map(f32::from)) + Vec3::new(x, 0.0, z);
    let [a, b, c, d] = [corner(0.0, 0.0), corner(0.0, depth), corner(width, depth), corner(width, 0.0)];
    [[a, b, c], [a, c, d]].map(|corners| DrawnFace {
        back: Back::LikeFront,
        ..DrawnFace::new(corners, ink::WATER.rgb, Finish::Translucent)
    })
}

/// What is new is solid. What has gone is still in the room's model, and gets a tint there.
fn changes(sources: &ScenerySources) -> Vec<DrawnFace> {
    let (own, diff) = (sources.own_mesh, Diff::between(sources.own_mesh, sources.mesh));
    let new = diff.added.iter().copied().chain(diff.changed.iter().map(|&(_, new)| new));
    let mut faces = sources.faces(new, Finish::Solid);
    let gone = diff.removed.iter().filter_map(|&i| DrawnFace::of(own, i, ink::GONE.rgb, Finish::Translucent));
    faces.extend(gone.map(|face| DrawnFace { back: Back::Hidden, ..face }));
    faces.extend(
        sources.mesh.water_boxes.iter().filter(|water| !own.water_boxes.contains(water)).flat_map(water_surface),
    );
    faces
}

fn faults(sources: &ScenerySources) -> Vec<DrawnFace> {
    let (mut faces, mut is_drawn) = (Vec::new(), vec![false; sources.mesh.triangles.len()]);
    for finding in sources.findings {
        let colour = ink::of_severity(finding.severity).rgb;
        // The triangles around a hole are sound, and may be whole floors.
        let is_at_a_place =
            matches!(finding.rule, Rule::Leak | Rule::Trap | Rule::Gap | Rule::BadSpawn | Rule::BadWater);
        if is_at_a_place || finding.rule == Rule::Clip {
            faces.extend(marks::pin(finding.position.into(), colour));
        }
        if matches!(finding.rule, Rule::Leak | Rule::Clip) {
            faces.extend(marks::last_stretch(&finding.route));
        }
        for &i in finding.triangles.iter().filter(|_| !is_at_a_place) {
            if !std::mem::replace(&mut is_drawn[i], true) {
                faces.extend(DrawnFace::of(sources.mesh, i, colour, Finish::ThroughWalls));
            }
        }
    }
    faces
}
