//! The `flipped` rule: triangles that face against the surface that they are part of.
//!
//! Neighbours that face the same way are joined into patches. Where two patches meet and disagree, the one that is
//! smaller, or has its back to the player, is the flipped one.

mod backs;
mod faces;
mod ground;
mod patches;
mod seams;

use super::Remedy;
use super::lint::Owner;
use super::queries::World;
use super::{Class, Finding, Mesh, Plane, Rule, Severity, cross, vector};
use backs::Backs;
use faces::OrientedFace;
use ground::Ground;
use patches::Patch;

/// What a patch's area counts for by itself, where all of it facing the player counts for 1.
const WEIGHT_OF_AREA: f64 = 0.25;
/// The share of its outline along which a patch must disagree, if nothing else speaks against it.
const SURROUNDED: f64 = 0.6;
/// The share of its outline below which a patch merely touches the other.
const TOUCHING: f64 = 0.07;
/// The support below which a patch has its back to the player.
const FACES_AWAY: f64 = -0.5;
/// Rounding its corners can turn a sliver over that is narrower than this, and nobody falls through one.
const NARROWEST: f64 = 1.0;

/// `sound` are the triangles whose planes fit their corners.
pub fn in_scene(mesh: &Mesh, sound: &[usize], world: Option<&World>) -> Vec<Finding> {
    let faces = faces::of(mesh, sound, |i| vector(mesh.triangles[i].plane.normal));
    findings(mesh, &faces, Ground::new(world), Owner::Scene)
}

/// The game computes an actor's planes from its winding.
pub fn in_actor(mesh: &Mesh, sound: &[usize]) -> Vec<Finding> {
    let faces = faces::of(mesh, sound, |i| mesh.corners(i).map(cross).unwrap_or_default());
    findings(mesh, &faces, Ground::new(None), Owner::Actor)
}

/// The mesh with its flipped floors facing up again; `None` if it has none.
pub fn with_floors_turned_up(mesh: &Mesh, flipped: &[Finding]) -> Option<Mesh> {
    let mut mended = None;
    for &i in flipped.iter().flat_map(|finding| &finding.triangles) {
        let plane = mesh.triangles[i].plane;
        let turned = Plane { normal: plane.normal.map(i16::saturating_neg), dist: plane.dist.saturating_neg() };
        if turned.class() == Class::Floor {
            mended.get_or_insert_with(|| mesh.clone()).triangles[i].plane = turned;
        }
    }
    mended
}

fn findings(mesh: &Mesh, faces: &[OrientedFace], mut ground: Ground, owner: Owner) -> Vec<Finding> {
    let patches = patches::in_dispute(faces, &seams::find(faces));
    let supports: Vec<f64> = patches.iter().map(|patch| ground.support(patch, faces)).collect();
    let finding = |patch: &Patch| {
        let own: Vec<&OrientedFace> = patch.faces.iter().map(|&face| &faces[face]).collect();
        let mut triangles: Vec<usize> = own.iter().map(|face| face.triangle).collect();
        triangles.extend(own.iter().flat_map(|face| &face.copies));
        triangles.sort_unstable();
        let remedy = Remedy::of_flipped(mesh, &triangles, owner);
        Finding::new(mesh, Rule::Flipped, Severity::Warning, triangles, effect(&own), remedy)
    };
    let (mut flipped, mut backs) = (flipped_patches(&patches, &supports), Backs::among(faces));
    flipped.retain(|patch| !ground.is_a_base(patch, faces) && !backs.is_two_sided(patch));
    flipped.into_iter().map(finding).collect()
}

/// The worst that the player meets there.
fn effect(faces: &[&OrientedFace]) -> &'static str {
    if faces.iter().any(|face| face.normal.y < -0.5) {
        "This floor faces down, against the surface around it, so Link drops through it."
    } else if faces.iter().any(|face| face.normal.y < 0.8) {
        "This wall faces backwards, against the surface around it, so Link passes through it."
    } else {
        "This ceiling faces up, against the surface around it, so it does not stop Link from below."
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    Open,
    Right,
    Flipped,
}

/// Judges the most credible patches first, and each later one against those. So a sound island in a flipped ring
/// is not blamed for disagreeing with the ring.
fn flipped_patches<'a>(patches: &'a [Patch], supports: &[f64]) -> Vec<&'a Patch> {
    let credit = |patch: usize| patches[patch].area * (supports[patch] + WEIGHT_OF_AREA);
    let mut order: Vec<usize> = (0..patches.len()).collect();
    order.sort_by(|&a, &b| credit(b).total_cmp(&credit(a)));
    let mut verdicts = vec![Verdict::Open; patches.len()];
    let mut flipped = Vec::new();
    for index in order {
        let patch = &patches[index];
        if is_flipped(patch, supports[index], &verdicts) {
            verdicts[index] = Verdict::Flipped;
            flipped.push(patch);
        } else {
            verdicts[index] = Verdict::Right;
        }
    }
    flipped.retain(|patch| patch.width() >= NARROWEST);
    flipped
}

/// Separate things also touch and disagree, as a crate does whose back is flush with the floor's edge. So there must
/// be a second sign.
fn is_flipped(patch: &Patch, support: f64, verdicts: &[Verdict]) -> bool {
    let borders = |verdict: Verdict| patch.borders.iter().filter(move |border| verdicts[border.other] == verdict);
    let length = |verdict: Verdict| borders(verdict).map(|border| border.length).sum::<f64>();
    if length(Verdict::Right) <= length(Verdict::Flipped) {
        return false;
    }
    let share = length(Verdict::Right) / patch.outline;
    let is_smooth = borders(Verdict::Right).any(|border| border.is_smooth);
    let has_second_sign = is_smooth || support < FACES_AWAY;
    share >= SURROUNDED || (has_second_sign && share >= TOUCHING)
}
