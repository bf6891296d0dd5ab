//! What `check` gives back. Its JSON fields may be added to, but never renamed or removed.

use super::harm::Harm;
use crate::collision::lint::Finding;
use crate::formats::Place;
use serde::{Serialize, Serializer};
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Default, Serialize)]
pub struct CheckDocument {
    #[serde(rename = "findings", serialize_with = "as_one_list")]
    pub meshes: Vec<CheckedMesh>,
    /// Why each file, scene or header that could not be read was passed over.
    pub unreadable: Vec<String>,
    /// The files that were checked.
    pub files: Vec<String>,
    /// What the readers assumed about the files that a search found, and which files it passed over.
    pub notes: Vec<String>,
    /// How many findings are left out because a baseline has them.
    pub in_baseline: usize,
    pub baseline_written: Option<String>,
    pub looked_at: Vec<String>,
    pub not_looked_at: Vec<String>,
    #[serde(skip)]
    pub strict: bool,
    #[serde(skip)]
    pub fails: bool,
}

pub struct CheckedMesh {
    pub file: Option<String>,
    pub scene_id: Option<u16>,
    /// Its header, as `--name` takes it.
    pub name: Option<String>,
    /// Its file or scene has other headers.
    pub is_one_of_several: bool,
    pub is_actor: bool,
    /// Another file has the same triangles. Only the findings that it lacks are kept here.
    pub is_copy: bool,
    pub triangles: usize,
    pub findings: Vec<LocatedFinding>,
    /// Lines of summary about this mesh, which are shown whether or not it has findings.
    pub summary: Vec<String>,
    /// The parts of its level that the source tells.
    pub(super) known_parts: Vec<&'static str>,
    pub(super) identity: MeshIdentity,
}

/// What baselines and copies are matched by.
pub(super) struct MeshIdentity {
    pub real_path: Option<PathBuf>,
    /// Its project's.
    pub baseline: Option<PathBuf>,
    /// A hash of its triangles' corners, in any order.
    pub shape: u64,
    pub was_found_by_search: bool,
    pub has_lines: bool,
}

pub struct LocatedFinding {
    pub finding: Finding,
    pub harm: Harm,
    /// Where a text file has its first triangle.
    pub place: Option<Place>,
    /// The OBJ group or C array of its first triangle.
    pub group: Option<Arc<str>>,
    pub blender_position: [f32; 3],
    /// What it is known by when triangles are renumbered.
    pub(super) hashes: Vec<String>,
}

#[derive(Serialize)]
struct FindingRow<'a> {
    rule: &'static str,
    severity: &'static str,
    triangles: &'a [usize],
    position: [f32; 3],
    message: &'a str,
    #[serde(flatten)]
    in_file: Option<FindingInFile<'a>>,
    group: Option<&'a str>,
    blender_position: [f32; 3],
    housekeeping: bool,
}

#[derive(Serialize)]
struct FindingInFile<'a> {
    file: &'a str,
    line: Option<usize>,
    scene_id: Option<u16>,
    name: Option<&'a str>,
}

impl CheckDocument {
    pub fn findings(&self) -> impl Iterator<Item = &LocatedFinding> {
        self.meshes.iter().flat_map(|mesh| &mesh.findings)
    }
}

impl CheckedMesh {
    fn rows(&self) -> impl Iterator<Item = FindingRow<'_>> {
        self.findings.iter().map(|LocatedFinding { finding, harm, place, group, blender_position, .. }| FindingRow {
            rule: finding.rule.name(),
            severity: finding.severity.name(),
            triangles: &finding.triangles,
            position: finding.position,
            message: &finding.message,
            in_file: self.file.as_deref().map(|file| FindingInFile {
                file: place.as_ref().map_or(file, |place| &place.file),
                line: place.as_ref().map(|place| place.line),
                scene_id: self.scene_id,
                name: self.name.as_deref(),
            }),
            group: group.as_deref(),
            blender_position: *blender_position,
            housekeeping: *harm == Harm::Housekeeping,
        })
    }
}

fn as_one_list<S: Serializer>(meshes: &[CheckedMesh], out: S) -> Result<S::Ok, S::Error> {
    out.collect_seq(meshes.iter().flat_map(CheckedMesh::rows))
}
