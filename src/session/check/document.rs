//! What `check` and `explore` give back. Its JSON fields may be added to, but never renamed or removed.

use crate::collision::{Finding, Harm};
use crate::explore::Body;
use crate::level::FileLine;
use crate::session::file_scene::MeshSource;
use crate::{Result, text};
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Default, Serialize)]
pub struct CheckDocument {
    #[serde(flatten, serialize_with = "as_findings_and_walks")]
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
    /// `None` for a running game.
    pub source: Option<MeshSource>,
    pub findings: Vec<LocatedFinding>,
    /// How its walk went, or why there was none. `None` if none was tried.
    pub explored: Option<Result<Explored>>,
    /// The parts of its level that the source tells.
    pub(super) known_parts: Vec<&'static str>,
    pub(super) identity: MeshIdentity,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Explored {
    pub body: Body,
    pub starts: usize,
    pub places: usize,
    /// A part of the floor's area, from 0 to 1.
    pub floor_reached: f64,
    pub cut_short: bool,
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
    pub place: Option<FileLine>,
    /// The OBJ group or C array of its first triangle.
    pub group: Option<Arc<str>>,
    pub blender_position: [f32; 3],
    /// For an inline mesh: its triangles as they were sent.
    pub sent_triangles: Option<Vec<usize>>,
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
    #[serde(skip_serializing_if = "Option::is_none")]
    sent_triangles: Option<&'a [usize]>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    route: &'a [[f32; 3]],
}

#[derive(Serialize)]
struct WalkRow<'a> {
    file: Option<&'a str>,
    scene_id: Option<u16>,
    name: Option<&'a str>,
    #[serde(flatten)]
    explored: &'a Explored,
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

    pub fn explored(&self) -> impl Iterator<Item = (&CheckedMesh, &Explored)> {
        self.meshes.iter().filter_map(|mesh| Some((mesh, mesh.walk()?)))
    }
}

impl CheckedMesh {
    pub fn title(&self) -> String {
        self.title_as(self.file.as_deref())
    }

    /// With this name for its file.
    pub fn title_as(&self, file: Option<&str>) -> String {
        let header = self.name.as_deref().filter(|_| self.is_one_of_several);
        let names = [
            file.map(text::one_line),
            self.scene_id.map(|id| format!("scene {id:#04X}")),
            header.map(|name| format!("header {}", text::one_line(name))),
            self.is_actor.then(|| "an actor's collision".to_owned()),
        ];
        text::join(names.into_iter().flatten(), ", ")
    }

    pub(super) fn walk(&self) -> Option<&Explored> {
        self.explored.as_ref()?.as_ref().ok()
    }

    fn rows(&self) -> impl Iterator<Item = FindingRow<'_>> {
        self.findings.iter().map(
            |LocatedFinding { finding, harm, place, group, blender_position, sent_triangles, .. }| FindingRow {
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
                sent_triangles: sent_triangles.as_deref(),
                route: &finding.route,
            },
        )
    }
}

fn as_findings_and_walks<S: Serializer>(meshes: &[CheckedMesh], out: S) -> std::result::Result<S::Ok, S::Error> {
    let mut walks = Vec::new();
    for mesh in meshes {
        let (file, name) = (mesh.file.as_deref(), mesh.name.as_deref());
        walks.extend(mesh.walk().map(|explored| WalkRow { file, scene_id: mesh.scene_id, name, explored }));
    }
    let mut fields = out.serialize_map(None)?;
    fields.serialize_entry("findings", &meshes.iter().flat_map(CheckedMesh::rows).collect::<Vec<_>>())?;
    fields.serialize_entry("explored", &walks)?;
    fields.end()
}
