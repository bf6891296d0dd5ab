//! Findings as JSON, and what `check` and `explore` give back. Fields may be added, but never renamed or removed.

use super::causes::OUT_OF_REACH;
use super::identity::{FindingChanges, FindingsOn};
use super::judged::Judged;
use super::unmatched::UnmatchedEntry;
use super::{FileToRead, Findings, WalkStatus};
use crate::collision::Item;
use crate::collision::lint::Owner;
use crate::collision::{Finding, FindingId, Harm, Listing, Mesh, Remedy, Rule, Severity, Step};
use crate::explore::{Body, Chests};
use crate::formats::baseline::BaselineEntry;
use crate::level::{FileKind, Scene};
use crate::text;
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;

/// The game's units in one of Blender's, unless the author has changed fast64's "OOT Scene Scale".
const FAST64_SCALE: f64 = 10.0;

#[derive(Default, Serialize, JsonSchema)]
pub struct CheckDocument {
    /// File by file, and the worst of each first.
    pub findings: Vec<FindingRow>,
    pub explored: Vec<WalkRow>,
    /// Why each file, scene or header that could not be read was passed over.
    pub unreadable: Vec<String>,
    /// The files that were checked.
    pub files: Vec<String>,
    /// The files with collision that a search passed over because git ignores them.
    pub ignored: Vec<String>,
    /// What the readers assumed about the files that a search found, and which files it passed over.
    pub notes: Vec<String>,
    /// How many findings are left out because a baseline has them.
    pub in_baseline: usize,
    pub baseline_written: Option<String>,
    /// The entries of baselines and of `plumb64.toml` that this run has judged, and that match nothing.
    pub unmatched_entries: Vec<UnmatchedEntry>,
    /// The scenes that were not walked because `plumb64.toml` says that they are never played.
    pub never_played: Vec<String>,
    pub looked_at: Vec<String>,
    pub not_looked_at: Vec<String>,
    #[serde(skip)]
    pub scenes: Vec<SceneRow>,
    /// The findings that are not listed because another file with the same triangles has them.
    #[serde(skip)]
    pub(super) in_copies: Vec<FindingRow>,
    /// What the readers assumed about the files that the user named, which he is always told.
    #[serde(skip)]
    pub notes_on_named_files: Vec<String>,
    /// With `--write-baseline`: the text to write.
    #[serde(skip)]
    pub new_baseline: String,
    /// Some of the ignored files are outside the folders that a build fills.
    #[serde(skip)]
    pub has_ignored_own_scenes: bool,
    #[serde(skip)]
    pub strict: bool,
    #[serde(skip)]
    pub fails: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct FindingRow {
    /// It lasts as long as this is the same finding, and no other in the document has it.
    pub id: String,
    pub rule: Rule,
    pub severity: Severity,
    pub triangles: Vec<usize>,
    /// If it is in a moving mesh, whose triangles those are then: the first slot that has that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub slot: Option<usize>,
    pub position: [f32; 3],
    /// What the player would experience, and how to mend it.
    pub message: String,
    pub remedy: Remedy,
    #[serde(flatten)]
    pub in_file: Option<FindingInFile>,
    /// The OBJ group or C array of its first triangle.
    pub group: Option<String>,
    /// With z up. Outside an OBJ it is measured from fast64's Scene object, not from the world's origin.
    pub blender_position: [f32; 3],
    /// No player notices it.
    pub housekeeping: bool,
    /// For an inline mesh: its triangles as they were sent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sent_triangles: Option<Vec<usize>>,
    /// For a walked finding: points from a start to it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub route: Option<Vec<[f32; 3]>>,
    #[serde(flatten)]
    pub walked: Option<WalkedRow>,
    /// The ids of the leaks that this is the cause of. A list for people shows it only with those.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub leads_to: Vec<String>,
    #[serde(skip)]
    pub harm: Harm,
    /// Its place among the document's scenes.
    #[serde(skip)]
    pub scene: usize,
    /// What a baseline would have of it. Only the rows of a `CheckDocument` have that.
    #[serde(skip)]
    pub(super) entry: BaselineEntry,
    #[serde(skip)]
    pub(super) extent: Vec<[f32; 3]>,
    #[serde(skip)]
    pub(super) listing: Listing,
    #[serde(skip)]
    pub(super) is_accepted: bool,
}

/// What only a walked finding has.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct WalkedRow {
    /// The steps of its route.
    pub moves: Vec<Step>,
    /// The items that its route takes.
    pub needs: Vec<Item>,
    /// The lifts, teleporters and barriers on its route.
    pub actors: Vec<String>,
    /// The door or the actor at which its route starts, if that is not at a spawn.
    pub start: Option<String>,
    /// For a trap or an unreachable exit that is only housekeeping: the actor or the item that may be the way.
    pub explained_by: Option<String>,
    /// How many other findings the player meets only by way of this one. They are not listed.
    pub consequences: usize,
    /// It does not happen if he starts a little aside, or heads a little askew.
    pub needs_exact_aim: bool,
    /// The id of the rule's finding that he gets out through, if that is listed.
    pub cause: Option<String>,
    /// If the baseline has a part of it: a point of the part that is new.
    pub new_part: Option<[f32; 3]>,
}

#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct FindingInFile {
    pub file: String,
    /// Where a text file has its first triangle.
    pub line: Option<usize>,
    pub scene_id: Option<u16>,
    /// The collision header, as `--name` takes it.
    pub name: Option<String>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct WalkRow {
    pub file: Option<String>,
    pub scene_id: Option<u16>,
    pub name: Option<String>,
    pub body: Body,
    pub items: Vec<Item>,
    pub starts: usize,
    /// At how many doors and actors he started besides, having found no way to them.
    pub extra_starts: usize,
    pub places: usize,
    /// A part of the floor's area, from 0 to 1.
    pub floor_reached: f64,
    /// The part that takes no item, no actor and no start but a spawn.
    pub floor_reached_unaided: f64,
    pub chests: Chests,
    pub cut_short: bool,
    /// Its place among the document's scenes.
    #[serde(skip)]
    pub scene: usize,
}

/// What is kept of a scene that has been checked.
pub struct SceneRow {
    /// `None` for a running game and an inline mesh.
    pub file: Option<FileToRead>,
    pub kind: FileKind,
    pub scene_id: Option<u16>,
    /// Its header, if its file or scene has several.
    pub header: Option<String>,
    pub is_actor: bool,
    /// Another file has the same triangles. Only the findings that it lacks are kept for this one.
    pub is_copy: bool,
    pub triangles: usize,
    /// How many actors' meshes were judged with it.
    pub(super) moving_meshes: usize,
    pub(super) real_path: Option<PathBuf>,
    /// A hash of its triangles' corners, in any order.
    pub(super) shape: u64,
    /// The parts of its level that the source tells.
    pub(super) known_parts: Vec<&'static str>,
    pub(super) judged: Judged,
}

impl FindingRow {
    /// `scale` is what `--scale` or the project gives.
    pub fn new(scene: &Scene, finding: &Finding, scale: Option<f64>) -> Self {
        let (source, first) = (&scene.source, finding.triangles.first());
        // An OBJ has Blender's own numbers, which only a scale that was given multiplies.
        let scale = scale.unwrap_or(if source.kind == FileKind::Obj { 1.0 } else { FAST64_SCALE });
        let [x, y, z] = finding.position;
        let group = first.and_then(|&triangle| source.groups.get(triangle)).filter(|name| !name.is_empty());
        let sent_triangles = || finding.triangles.iter().map(|&triangle| source.sent_triangles[triangle]).collect();
        Self {
            id: finding.listing.id.to_string(),
            rule: finding.rule,
            severity: finding.severity,
            triangles: finding.own_triangles().to_vec(),
            slot: finding.in_moving.as_ref().map(|in_moving| in_moving.slot),
            position: finding.position,
            message: finding.message.clone(),
            remedy: finding.remedy.clone(),
            in_file: None,
            group: group.map(ToString::to_string),
            // Adding zero turns -0 into 0.
            blender_position: [x, -z, y].map(|value| (f64::from(value) / scale + 0.0) as f32),
            housekeeping: finding.is_housekeeping(),
            sent_triangles: (!source.sent_triangles.is_empty()).then(sent_triangles),
            route: (!finding.route.is_empty()).then(|| finding.route.clone()),
            walked: finding.is_walked().then(|| WalkedRow {
                moves: finding.walked.moves.clone(),
                needs: finding.walked.needs.clone(),
                actors: finding.walked.actors.clone(),
                start: finding.walked.start.clone(),
                explained_by: finding.walked.explained_by.clone(),
                consequences: finding.walked.consequences,
                needs_exact_aim: finding.walked.needs_exact_aim,
                cause: finding.listing.cause.map(|id| id.to_string()),
                new_part: finding.listing.new_part,
            }),
            leads_to: finding.listing.leads_to.iter().map(FindingId::to_string).collect(),
            harm: finding.harm(),
            scene: 0,
            entry: BaselineEntry::default(),
            extent: finding.extent().to_vec(),
            listing: finding.listing.clone(),
            is_accepted: false,
        }
    }

    pub fn needs_exact_aim(&self) -> bool {
        self.walked.as_ref().is_some_and(|walked| walked.needs_exact_aim)
    }

    /// In an event of `serve`, a finding with no route has an empty one.
    pub fn with_any_route(self) -> Self {
        Self { route: Some(self.route.unwrap_or_default()), ..self }
    }
}

impl SceneRow {
    pub fn title(&self) -> String {
        self.title_as(self.file.as_ref().map(FileToRead::name))
    }

    /// With this name for its file.
    pub fn title_as(&self, file: Option<String>) -> String {
        let names = [
            file.map(|file| text::one_line(&file)),
            self.scene_id.map(|id| format!("scene {id:#04X}")),
            self.header.as_ref().map(|name| format!("header {}", text::one_line(name))),
            self.is_actor.then(|| "an actor's collision".to_owned()),
        ];
        text::join(names.into_iter().flatten(), ", ")
    }
}

impl CheckDocument {
    /// The findings as people count them: a leak and its cause are one.
    pub fn items(&self) -> impl Iterator<Item = &FindingRow> {
        self.findings.iter().filter(|row| row.leads_to.is_empty())
    }

    pub fn cause_of(&self, leak: &FindingRow) -> Option<&FindingRow> {
        let id = leak.walked.as_ref()?.cause.as_ref()?;
        self.findings.iter().find(|row| row.id == *id)
    }

    /// Of the scene that a session follows, with its accepted findings still in it.
    pub fn of_shown_scene(scene: &Scene, findings: &Findings) -> Self {
        Self::of_scene(scene, findings, None, None, Judged::default())
    }

    /// With its accepted findings still in it.
    pub(super) fn of_scene(
        scene: &Scene,
        findings: &Findings,
        file: Option<&FileToRead>,
        scale: Option<f64>,
        judged: Judged,
    ) -> Self {
        let (mut document, name) = (Self::default(), &scene.source.name);
        let with_causes = findings.with_causes();
        let listed = with_causes.iter().map(|finding| (finding, false));
        for (finding, is_accepted) in listed.chain(findings.accepted.iter().map(|finding| (finding, true))) {
            let line = finding.triangles.first().and_then(|&triangle| scene.source.lines.get(triangle));
            let in_file = file.map(|file| FindingInFile {
                file: line.map_or_else(|| file.name(), |line| line.file.to_string()),
                line: line.map(|line| line.line),
                scene_id: scene.id,
                name: name.clone(),
            });
            let entry = super::baseline::entry_of(&scene.mesh, finding, findings.walk.result().map(|walk| walk.body));
            document.findings.push(FindingRow {
                in_file,
                is_accepted,
                entry,
                ..FindingRow::new(scene, finding, scale)
            });
        }
        if let WalkStatus::Finished(result) = &findings.walk {
            document.explored.push(WalkRow {
                file: file.map(FileToRead::name),
                scene_id: scene.id,
                name: name.clone(),
                body: result.body,
                items: result.items.clone(),
                starts: result.starts,
                extra_starts: result.assumed_starts,
                floor_reached_unaided: result.coverage.unaided_share(),
                chests: result.chests,
                places: result.places,
                floor_reached: result.coverage.share,
                cut_short: result.is_cut_short,
                scene: 0,
            });
        }
        document.scenes.push(SceneRow {
            file: file.cloned(),
            kind: scene.source.kind,
            scene_id: scene.id,
            header: name.clone(),
            is_actor: scene.owner == Owner::Actor,
            is_copy: false,
            triangles: scene.mesh.triangles.len(),
            moving_meshes: scene.actor_meshes.meshes.len(),
            real_path: scene.source.path.clone(),
            shape: shape_of(&scene.mesh),
            known_parts: super::coverage::known_parts(scene),
            judged,
        });
        document.notes.clone_from(&scene.source.notes);
        document
    }

    pub(super) fn append(&mut self, other: Self) {
        let first = self.scenes.len();
        self.findings.extend(other.findings.into_iter().map(|row| FindingRow { scene: first + row.scene, ..row }));
        self.explored.extend(other.explored.into_iter().map(|row| WalkRow { scene: first + row.scene, ..row }));
        self.scenes.extend(other.scenes);
        self.unreadable.extend(other.unreadable);
        self.notes.extend(other.notes);
    }

    /// A project often has one mesh in several files: as a source, as what is built from it, and as a backup. This leaves
    /// each finding only with the first that has it: a named file, else one that has lines to point at.
    pub(super) fn fold_copies(&mut self) {
        let was_found = |scene: &SceneRow| scene.file.as_ref().is_some_and(|file| file.was_found_by_search);
        let has_lines = |scene: &SceneRow| matches!(scene.kind, FileKind::C | FileKind::Obj);
        let mut in_order: Vec<usize> = (0..self.scenes.len()).collect();
        in_order.sort_by_key(|&index| (was_found(&self.scenes[index]), !has_lines(&self.scenes[index])));

        let (mut first_files, mut turns) = (HashMap::new(), vec![0; in_order.len()]);
        for (turn, index) in in_order.into_iter().enumerate() {
            let scene = &mut self.scenes[index];
            let first_file = first_files.entry(scene.shape).or_insert_with(|| scene.real_path.clone());
            scene.is_copy = was_found(scene) && *first_file != scene.real_path;
            turns[index] = turn;
        }

        let scenes = &self.scenes;
        let never_played = scenes.iter().filter(|scene| scene.judged.is_never_played);
        let walked = self.explored.iter().map(|walk| &scenes[walk.scene]);
        let settled_shapes: HashSet<u64> = walked.chain(never_played).map(|scene| scene.shape).collect();
        self.findings.retain(|row| {
            let is_bare_mesh = row.rule == Rule::NotWalked && row.severity == Severity::Warning;
            !(is_bare_mesh && settled_shapes.contains(&scenes[row.scene].shape))
        });
        self.share_what_is_out_of_reach();
        let scenes = &self.scenes;
        let what_it_is = |row: &FindingRow| (row.severity, row.rule, row.listing.id);
        self.in_copies = drop_repeats(&mut self.findings, scenes, &turns, |row| (row.scene, what_it_is(row)));
        drop_repeats(&mut self.explored, scenes, &turns, |walk| (walk.scene, (walk.starts, walk.places)));
    }

    /// A source with no spawns is not walked, but the scene that is built from it is.
    fn share_what_is_out_of_reach(&mut self) {
        let walked: HashSet<usize> = self.explored.iter().map(|walk| walk.scene).collect();
        let key = |row: &FindingRow| (self.scenes[row.scene].shape, row.rule, row.listing.id);
        let mut is_unmet = HashMap::new();
        for row in self.findings.iter().filter(|row| walked.contains(&row.scene)) {
            *is_unmet.entry(key(row)).or_insert(true) &= row.housekeeping;
        }
        for row in self.findings.iter_mut().filter(|row| row.severity == Severity::Warning && !row.housekeeping) {
            if is_unmet.get(&key(row)) == Some(&true) {
                (row.housekeeping, row.harm) = (true, Harm::Housekeeping);
                row.message += OUT_OF_REACH;
            }
        }
    }
}

/// Takes out each row of a copy that a scene of the same shape has too, if that one's turn comes earlier.
fn drop_repeats<Row, Key: Hash + Eq>(
    rows: &mut Vec<Row>,
    scenes: &[SceneRow],
    turns: &[usize],
    scene_and_key: impl Fn(&Row) -> (usize, Key),
) -> Vec<Row> {
    let mut first_turns: HashMap<(u64, Key), usize> = HashMap::new();
    for (scene, key) in rows.iter().map(&scene_and_key) {
        let first = first_turns.entry((scenes[scene].shape, key)).or_insert(turns[scene]);
        *first = turns[scene].min(*first);
    }
    let is_a_repeat = |row: &mut Row| {
        let (scene, key) = scene_and_key(row);
        scenes[scene].is_copy && first_turns[&(scenes[scene].shape, key)] != turns[scene]
    };
    rows.extract_if(.., is_a_repeat).collect()
}

fn shape_of(mesh: &Mesh) -> u64 {
    let hash_of = |triangle: usize| {
        let mut hasher = DefaultHasher::new();
        mesh.place(triangle).hash(&mut hasher);
        hasher.finish()
    };
    (0..mesh.triangles.len()).map(hash_of).fold(0, u64::wrapping_add)
}

/// What a load has done to the scene's findings. Housekeeping is only counted.
#[derive(Serialize, JsonSchema)]
pub struct FindingNews {
    pub brought: Vec<FindingRow>,
    /// Their triangles are those of the mesh that was replaced.
    pub removed: Vec<FindingRow>,
    pub housekeeping_brought: usize,
    pub housekeeping_removed: usize,
}

impl FindingNews {
    pub fn between(old: &Scene, new: &Scene, filter: &super::FindingFilter, scale: Option<f64>) -> Self {
        let [before, after] = [old, new].map(|scene| Findings::of_scene(scene, WalkStatus::Off, filter).listed);
        let changes = FindingChanges::between(
            FindingsOn { mesh: &old.mesh, findings: &before },
            FindingsOn { mesh: &new.mesh, findings: &after },
        );
        let rows = |scene: &Scene, findings: &[Finding]| -> Vec<FindingRow> {
            let noticed = findings.iter().filter(|finding| !finding.is_housekeeping());
            noticed.map(|finding| FindingRow::new(scene, finding, scale)).collect()
        };
        let (brought, removed) = (rows(new, &changes.brought), rows(old, &changes.removed));
        Self {
            housekeeping_brought: changes.brought.len() - brought.len(),
            housekeeping_removed: changes.removed.len() - removed.len(),
            brought,
            removed,
        }
    }

    /// Such as `brought 2 findings (flipped, gap) and 1 housekeeping finding, removed 1 finding (gap)`; `None` if they
    /// are as they were.
    pub fn summary(&self) -> Option<String> {
        let mut parts = Vec::new();
        for (verb, rows, housekeeping) in [
            ("brought", &self.brought, self.housekeeping_brought),
            ("removed", &self.removed, self.housekeeping_removed),
        ] {
            let mut rules: Vec<&str> = rows.iter().map(|row| row.rule.name()).collect();
            rules.dedup();
            let mut counts = Vec::new();
            if !rows.is_empty() {
                counts.push(format!("{} ({})", text::count(rows.len(), "finding"), rules.join(", ")));
            }
            if housekeeping > 0 {
                counts.push(text::count(housekeeping, "housekeeping finding"));
            }
            if !counts.is_empty() {
                parts.push(format!("{verb} {}", counts.join(" and ")));
            }
        }
        (!parts.is_empty()).then(|| parts.join(", "))
    }
}
