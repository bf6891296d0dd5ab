//! Whether two findings are the same. Exporters renumber triangles, so a finding is known by its rule and its place.

use super::extent::{self, KnownPlace};
use crate::collision::{Finding, Mesh, Rule, Severity, Vertex};
use glam::Vec3;
use rustc_hash::FxHashMap;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct FindingIdentity {
    pub rule: Rule,
    pub severity: Severity,
    /// Of each triangle's corners, or else of its position; sorted. Baselines store these, so they never change.
    pub hashes: Vec<u32>,
}

impl FindingIdentity {
    pub fn of(mesh: &Mesh, finding: &Finding) -> Self {
        let mut hashes = Vec::new();
        if is_of_whole_scene(finding.rule) {
            hashes.push(hash(&[]));
        } else if let Some(in_moving) = &finding.in_moving {
            // Wherever the actor is, and whichever slot it has.
            let actor = [in_moving.actor_id.unwrap_or_default() as i16; 3];
            hashes.extend(in_moving.in_model.iter().map(|&[a, b, c]| hash(&[actor, a, b, c])));
            hashes.extend(in_moving.in_model.is_empty().then(|| hash(&[actor])));
        } else if finding.triangles.is_empty() {
            hashes.push(hash(&[finding.position.map(|value| value.round() as i16)]));
        }
        hashes.extend(finding.triangles.iter().filter_map(|&index| hash_of_triangle(mesh, index)));
        hashes.sort_unstable();
        Self { rule: finding.rule, severity: finding.severity, hashes }
    }
}

/// Such a finding's position moves with any edit, and says nothing of which scene it is in.
pub(super) fn is_of_whole_scene(rule: Rule) -> bool {
    matches!(rule, Rule::NodeBudget | Rule::PoolBudget | Rule::NotWalked)
}

/// Of the corners that exist.
pub(super) fn hash_of_triangle(mesh: &Mesh, triangle: usize) -> Option<u32> {
    let corner = |index: u16| mesh.vertices.get(usize::from(index)).copied();
    let mut corners: Vec<_> = mesh.triangles.get(triangle)?.indices().into_iter().filter_map(corner).collect();
    corners.sort_unstable();
    Some(hash(&corners))
}

pub(super) fn triangles_by_hash(mesh: &Mesh) -> FxHashMap<u32, [Vertex; 3]> {
    mesh.whole().filter_map(|(index, _, corners)| Some((hash_of_triangle(mesh, index)?, corners))).collect()
}

fn hash(points: &[[i16; 3]]) -> u32 {
    let bytes: Vec<u8> = points.as_flattened().iter().flat_map(|value| value.to_be_bytes()).collect();
    crc32fast::hash(&bytes)
}

/// Findings, and the mesh whose triangles they name.
#[derive(Clone, Copy)]
pub struct FindingsOn<'a> {
    pub mesh: &'a Mesh,
    pub findings: &'a [Finding],
}

#[derive(Default)]
pub struct FindingChanges {
    /// With the new mesh's indices.
    pub brought: Vec<Finding>,
    /// With the old mesh's indices.
    pub removed: Vec<Finding>,
}

impl FindingChanges {
    /// For the findings of the rules, which have exact places.
    pub fn between(old: FindingsOn, new: FindingsOn) -> Self {
        Self { brought: new.without(old), removed: old.without(new) }
    }
}

impl FindingsOn<'_> {
    /// Each of the other's findings cancels one of these.
    fn without(self, other: FindingsOn) -> Vec<Finding> {
        let mut unmatched: FxHashMap<FindingIdentity, usize> = FxHashMap::default();
        for finding in other.findings {
            *unmatched.entry(FindingIdentity::of(other.mesh, finding)).or_default() += 1;
        }
        let mut rest = Vec::new();
        for finding in self.findings {
            match unmatched.get_mut(&FindingIdentity::of(self.mesh, finding)) {
                Some(count) if *count > 0 => *count -= 1,
                _ => rest.push(finding.clone()),
            }
        }
        rest
    }
}

/// Where a finding that the user had chosen is in a newer list: of the same rule, and in the same place or on the same
/// triangles, since he may be moving its corners.
pub fn find_again(wanted: &Finding, findings: &[Finding]) -> Option<usize> {
    if wanted.is_walked() {
        return find_walked_again(wanted, findings);
    }
    let distance = |finding: &Finding| Vec3::from(finding.position).distance(wanted.position.into());
    let is_like = |finding: &Finding| {
        let has_same_triangles = !finding.triangles.is_empty() && finding.triangles == wanted.triangles;
        let is_same_moving = wanted.in_moving.is_some() && finding.listing.id == wanted.listing.id;
        finding.rule == wanted.rule && (is_same_moving || has_same_triangles || distance(finding) <= 0.5)
    };
    let alike = findings.iter().enumerate().filter(|(_, finding)| is_like(finding));
    alike.min_by(|(_, a), (_, b)| distance(a).total_cmp(&distance(b))).map(|(index, _)| index)
}

/// The one that has most of it. A neighbour that shares only a corner with it is another finding.
fn find_walked_again(wanted: &Finding, findings: &[Finding]) -> Option<usize> {
    let known = KnownPlace::of(wanted);
    let likeness = |finding: &Finding| {
        let shared = finding.extent().len() - extent::new_points(finding, [&known.extent]).len();
        let is_mostly_shared = 2 * shared >= finding.extent().len().min(wanted.extent().len());
        let has_its_id = finding.listing.id == wanted.listing.id;
        (is_mostly_shared || (has_its_id && shared > 0)).then_some((has_its_id, shared))
    };
    let alike = findings.iter().enumerate().filter(|(_, one)| one.rule == wanted.rule || known.may_stand_for(one));
    alike.filter_map(|(index, one)| Some((likeness(one)?, index))).max().map(|(_, index)| index)
}
