//! One mesh, from its findings to what is reported of it. Every mesh of every source comes through [`examine`], a
//! file's on any thread.

use super::coverage;
use super::document::{CheckedMesh, LocatedFinding, MeshIdentity};
use super::explored::{WalkProgress, walk};
use super::options::CheckOptions;
use super::project::Project;
use super::search::{Origin, Target};
use crate::collision::lint::Owner;
use crate::collision::{Finding, Mesh};
use crate::formats::{Choice, baseline};
use crate::level::FileKind;
use crate::session::file_scene::MeshSource;
use crate::session::subject::Subject;
use std::hash::{DefaultHasher, Hash, Hasher};

/// The game's units in one of Blender's, unless the author has changed fast64's "OOT Scene Scale".
const FAST64_SCALE: f64 = 10.0;

/// How the meshes of one source are checked.
pub struct Job<'a> {
    pub options: &'a CheckOptions,
    pub project: &'a Project,
    /// `None` for a running game.
    pub target: Option<&'a Target>,
    /// The command line's, with the project's settings where that says nothing.
    pub choice: Choice,
}

impl<'a> Job<'a> {
    pub fn new(options: &'a CheckOptions, given: &Choice, project: &'a Project, target: Option<&'a Target>) -> Self {
        let settings = &project.settings;
        let name_of = |define: &str| define.split('=').next().unwrap_or_default().to_owned();
        let mut defines = settings.defines.clone();
        defines.retain(|define| given.defines.iter().all(|other| name_of(other) != name_of(define)));
        defines.extend(given.defines.iter().cloned());
        let choice = Choice {
            engine: given.engine.or(settings.engine()),
            scale: given.scale.or(target.and_then(|target| target.scale)).or(settings.scale),
            defines,
            ..given.clone()
        };
        Self { options, project, target, choice }
    }
}

/// `findings` are those of the rules on triangles and on the level.
pub fn examine(job: &Job, subject: &Subject, mut findings: Vec<Finding>, progress: WalkProgress) -> CheckedMesh {
    let file = if let Subject::File(file) = subject { Some(file) } else { None };
    let is_actor = file.is_some_and(|file| file.owner == Owner::Actor);
    let explored = if is_actor { None } else { walk(job.options, &job.choice, subject, &mut findings, progress) };

    let real_path = job.target.map(|target| target.real_path.as_path());
    let scene_id = subject.scene_id().or(job.choice.scene);
    findings.retain(|finding| {
        let is_allowed_by_flag = job.options.allowed.iter().any(|rule| rule == finding.rule.name());
        !is_allowed_by_flag && !job.project.allows(finding.rule, real_path, scene_id)
    });

    let mesh = subject.mesh();
    // An OBJ has Blender's own numbers, which only a scale that was given multiplies.
    let is_obj = file.is_some_and(|file| file.source.kind == FileKind::Obj);
    let scale = job.choice.scale.unwrap_or(if is_obj { 1.0 } else { FAST64_SCALE });
    let locate = |finding: Finding| {
        let first = file.zip(finding.triangles.first().copied());
        LocatedFinding {
            harm: finding.harm(),
            place: first.and_then(|(file, triangle)| file.source.lines.get(triangle).cloned()),
            group: first
                .and_then(|(file, triangle)| file.source.groups.get(triangle).cloned())
                .filter(|name| !name.is_empty()),
            blender_position: in_blender(finding.position, scale),
            sent_triangles: file
                .filter(|file| !file.source.sent_triangles.is_empty())
                .map(|file| finding.triangles.iter().map(|&i| file.source.sent_triangles[i]).collect()),
            hashes: baseline::hashes(mesh, &finding),
            finding,
        }
    };
    CheckedMesh {
        file: job.target.map(|target| target.path.display().to_string()),
        scene_id: subject.scene_id(),
        name: file.and_then(|file| file.source.name.clone()),
        is_one_of_several: false,
        is_actor,
        is_copy: false,
        triangles: mesh.triangles.len(),
        source: job.target.map(|target| MeshSource {
            path: target.path.clone(),
            choice: job.choice.clone(),
            engine: file.map_or(Some(subject.engine()), |file| file.engine),
            owner: file.map_or(Owner::Scene, |file| file.owner),
        }),
        findings: findings.into_iter().map(locate).collect(),
        explored,
        known_parts: coverage::known_parts(&subject.level()),
        identity: MeshIdentity {
            real_path: real_path.map(ToOwned::to_owned),
            baseline: job.project.baseline(),
            shape: shape_of(mesh),
            was_found_by_search: job.target.is_some_and(|target| target.origin == Origin::Found),
            has_lines: file.is_some_and(|file| !file.source.lines.is_empty()),
        },
    }
}

/// Blender has z up, and its y runs against the game's z.
fn in_blender([x, y, z]: [f32; 3], scale: f64) -> [f32; 3] {
    // Adding zero turns -0 into 0.
    [x, -z, y].map(|value| (f64::from(value) / scale + 0.0) as f32)
}

fn shape_of(mesh: &Mesh) -> u64 {
    let hash_of = |triangle: usize| {
        let mut hasher = DefaultHasher::new();
        mesh.place(triangle).hash(&mut hasher);
        hasher.finish()
    };
    (0..mesh.triangles.len()).map(hash_of).fold(0, u64::wrapping_add)
}
