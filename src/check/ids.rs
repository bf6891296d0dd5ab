//! The short ids by which a user names findings.

use super::identity::FindingIdentity;
use super::{CheckDocument, SceneRow};
use crate::collision::{Finding, FindingId, Mesh, Vertex};
use crate::text;
use glam::Vec3;
use rustc_hash::{FxHashMap, FxHashSet};
use std::ffi::OsStr;

/// The ends of an extent are taken in this direction, which hardly a wall is at right angles to.
const ASKEW: Vec3 = Vec3::new(0.866, 0.1, 0.49);
/// Vertices that are this much further from a point than the nearest one count as just as near.
const AS_NEAR: f32 = 64.0;
/// Vertices in one cube of this size count as one.
const CUBE: i16 = 128;
/// Those that follow an id's hyphen.
const SCENE_DIGITS: usize = 4;

/// Gives each of a scene's findings an id of its own.
pub(super) fn assign(mesh: &Mesh, findings: &mut [Finding]) {
    let keys: Vec<Vec<u8>> = findings.iter().map(|finding| key(mesh, finding)).collect();
    let mut counts: FxHashMap<FindingId, usize> = FxHashMap::default();
    keys.iter().for_each(|key| *counts.entry(id_of(key)).or_default() += 1);
    let mut taken: FxHashSet<FindingId> = counts.keys().copied().collect();
    let mut twins: FxHashMap<Vec<u8>, usize> = FxHashMap::default();
    for (finding, mut key) in findings.iter_mut().zip(keys) {
        finding.listing.id = id_of(&key);
        // None of those that would share an id keeps it, so that it cannot pass from one to another.
        if counts[&finding.listing.id] > 1 {
            key.extend(bytes(finding.position.map(|value| (value / AS_NEAR).floor() as i16)));
            let attempt = twins.entry(key.clone()).or_default();
            while !taken.insert(finding.listing.id) {
                *attempt += 1;
                finding.listing.id = id_of(&[&key[..], &(*attempt as u32).to_be_bytes()].concat());
            }
        }
    }
}

fn id_of(key: &[u8]) -> FindingId {
    FindingId::from_hash(crc32fast::hash(key))
}

fn bytes(vertex: Vertex) -> impl Iterator<Item = u8> {
    vertex.into_iter().flat_map(i16::to_be_bytes)
}

/// A walk never gives quite the same points twice, but the vertices at the two ends of a finding stay the same.
fn key(mesh: &Mesh, finding: &Finding) -> Vec<u8> {
    let mut key = finding.rule.name().as_bytes().to_vec();
    if finding.is_walked() {
        for direction in [ASKEW, -ASKEW] {
            let end = furthest(finding.extent().iter().map(|&point| point.into()), direction);
            key.extend(bytes(vertex_at(mesh, end, direction).map(|value| value.div_euclid(CUBE))));
        }
    } else {
        key.extend(FindingIdentity::of(mesh, finding).hashes.into_iter().flat_map(u32::to_be_bytes));
    }
    key
}

fn furthest(points: impl Iterator<Item = Vec3>, direction: Vec3) -> Vec3 {
    points.max_by(|a, b| a.dot(direction).total_cmp(&b.dot(direction))).unwrap_or_default()
}

/// Both sides of a slit are about as near, so the choice between them goes by the direction alone.
fn vertex_at(mesh: &Mesh, point: Vec3, direction: Vec3) -> Vertex {
    let vertices = || mesh.vertices.iter().map(|vertex| Vec3::from(vertex.map(f32::from)));
    let nearest = vertices().map(|vertex| vertex.distance(point)).fold(f32::MAX, f32::min);
    let near = vertices().filter(|vertex| vertex.distance(point) <= nearest + AS_NEAR);
    furthest(near, direction).to_array().map(|value| value as i16)
}

impl CheckDocument {
    /// Where several scenes have one id, each gets its scene's ending. The links between findings follow.
    pub(super) fn make_ids_unique(&mut self) {
        let mut counts: FxHashMap<FindingId, usize> = FxHashMap::default();
        self.findings.iter().for_each(|row| *counts.entry(row.listing.id).or_default() += 1);
        let mut endings: FxHashMap<usize, u16> = FxHashMap::default();
        let mut taken = FxHashSet::default();
        for row in self.findings.iter_mut().filter(|row| counts[&row.listing.id] > 1) {
            let mut ending = *endings.entry(row.scene).or_insert_with(|| self.scenes[row.scene].id_ending());
            for _ in 0..u16::MAX {
                if taken.insert((row.listing.id, ending)) {
                    break;
                }
                ending = ending.wrapping_add(1);
            }
            row.id = with_ending(row.listing.id, ending);
        }
        self.link_causes();
    }

    /// A leak's cause may be listed with another file that has the same triangles.
    fn link_causes(&mut self) {
        let mut rows: FxHashMap<(u64, FindingId), Vec<usize>> = FxHashMap::default();
        for (index, row) in self.findings.iter_mut().enumerate() {
            rows.entry((self.scenes[row.scene].shape, row.listing.id)).or_default().push(index);
            row.leads_to.clear();
        }
        for leak in 0..self.findings.len() {
            let (scene, wanted) = (self.findings[leak].scene, self.findings[leak].listing.cause);
            let alike = wanted.and_then(|id| rows.get(&(self.scenes[scene].shape, id))).into_iter().flatten().copied();
            let listed = alike.filter(|&row| !self.findings[row].is_accepted);
            let cause = listed.min_by_key(|&row| self.findings[row].scene != scene);
            let (leak_id, cause_id) = (self.findings[leak].id.clone(), cause.map(|row| self.findings[row].id.clone()));
            if let Some(walked) = &mut self.findings[leak].walked {
                walked.cause = cause_id;
            }
            if let Some(cause) = cause {
                self.findings[cause].leads_to.push(leak_id);
            }
        }
    }
}

impl SceneRow {
    /// Of its path only the file's and the folder's names count, so that it is the same in every clone of a project.
    pub(super) fn id_ending(&self) -> u16 {
        let file = self.real_path.as_deref().map(|file| text::join(file.iter().rev().take(2).map(OsStr::display), "/"));
        crc32fast::hash(self.title_as(file).as_bytes()) as u16
    }
}

/// Among those of one scene, where the ending that tells scenes apart means nothing.
pub fn finding_with_id<'a>(findings: &'a [Finding], id: &str) -> crate::Result<&'a Finding> {
    let own = id.split('-').next().unwrap_or(id);
    let found = findings.iter().find(|finding| finding.listing.id.to_string().eq_ignore_ascii_case(own));
    found.ok_or_else(|| error!("this scene has no finding {}; `explore` lists those that it has", text::one_line(id)))
}

/// Whether a word has the form of one.
pub fn is_an_id(word: &str) -> bool {
    let is_hex = |part: &str, digits: usize| part.len() == digits && part.bytes().all(|byte| byte.is_ascii_hexdigit());
    match word.split_once('-') {
        Some((id, ending)) => is_hex(id, FindingId::DIGITS) && is_hex(ending, SCENE_DIGITS),
        None => is_hex(word, FindingId::DIGITS),
    }
}

pub(super) fn with_ending(id: FindingId, ending: u16) -> String {
    format!("{id}-{ending:0SCENE_DIGITS$x}")
}
