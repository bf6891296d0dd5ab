//! `accept`: which findings are meant, and what is to be written where.

use super::writing::{self, Addition};
use crate::check::project::{BaselinePlace, Project};
use crate::check::{CheckDocument, FindingRow, ids};
use crate::collision::Rule;
use crate::formats::baseline::BaselineEntry;
use crate::{Result, text};
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// In characters.
const LONGEST_REASON: usize = 1000;

#[derive(Debug, Clone)]
pub struct AcceptOptions {
    ids: Vec<String>,
    reason: Option<String>,
    /// In place of each project's own.
    baseline: Option<PathBuf>,
}

#[derive(Default, Serialize, JsonSchema)]
pub struct AcceptDocument {
    /// Those that were named, and the causes of their leaks.
    pub accepted: Vec<AcceptedRow>,
    pub notes: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct AcceptedRow {
    pub id: String,
    pub rule: Rule,
    pub position: [f32; 3],
    pub file: Option<String>,
    pub scene_id: Option<u16>,
    /// The file that now has it.
    pub baseline: String,
}

/// The new text of each file.
pub struct Acceptance {
    pub baselines: Vec<(PathBuf, String)>,
    /// Each `plumb64.toml` that is to name its baseline, which it did not.
    pub settings: Vec<(PathBuf, String)>,
    pub document: AcceptDocument,
}

impl AcceptOptions {
    pub fn new(ids: &[String], reason: Option<&str>, baseline: Option<PathBuf>) -> Result<Self> {
        if ids.is_empty() {
            bail!("name a finding by its id, such as 3fa2c1; `check` and `explore` print them");
        }
        let reason = reason.map(|words| text::one_line(words.trim())).filter(|words| !words.is_empty());
        if reason.as_ref().is_some_and(|words| words.chars().count() > LONGEST_REASON) {
            bail!("the reason is past the limit of {LONGEST_REASON} characters");
        }
        Ok(Self { ids: ids.iter().map(|id| id.to_lowercase()).collect(), reason, baseline })
    }

    pub fn are_all_in(&self, document: &CheckDocument) -> bool {
        self.ids.iter().all(|id| !rows_called(document, id).is_empty())
    }

    /// The findings that are named, and the causes of their leaks; each with whether it was named.
    fn chosen<'a>(&self, document: &'a CheckDocument) -> Result<Vec<(&'a FindingRow, bool)>> {
        let mut chosen: Vec<(&FindingRow, bool)> = Vec::new();
        for id in &self.ids {
            chosen.push((only_row_called(document, id)?, true));
        }
        let causes: Vec<_> = chosen.iter().filter_map(|(leak, _)| Some((document.cause_of(leak)?, false))).collect();
        chosen.extend(causes);
        Ok(chosen)
    }

    /// For an editor that keeps the baseline in its own file: the new text of that, which has `old` now.
    pub fn added_to(&self, old: Vec<BaselineEntry>, document: &CheckDocument) -> Result<String> {
        let mut additions = Vec::new();
        for (named, replaces_reason) in self.chosen(document)? {
            let (rows, scene) = (same_findings(document, named), &document.scenes[named.scene]);
            additions.extend(rows.map(|row| Addition { entry: &row.entry, scene, replaces_reason }));
        }
        writing::adding_to(old, Path::new(""), &additions, self.reason.as_deref())
    }

    /// `document` must list the accepted findings too.
    pub fn plan(&self, document: &CheckDocument) -> Result<Acceptance> {
        let mut additions: BTreeMap<BaselinePlace, Vec<Addition>> = BTreeMap::new();
        let (mut outcome, mut added) = (AcceptDocument::default(), Vec::<&FindingRow>::new());
        for (named, replaces_reason) in self.chosen(document)? {
            for row in same_findings(document, named) {
                if added.iter().any(|&earlier| std::ptr::eq(earlier, row)) {
                    continue;
                }
                added.push(row);
                let scene = &document.scenes[row.scene];
                let place = self.place_for(scene.real_path.as_deref())?;
                if row.scene == named.scene {
                    outcome.accepted.push(AcceptedRow {
                        id: row.id.clone(),
                        rule: row.rule,
                        position: row.position,
                        file: scene.file.as_ref().map(|file| file.name()).or(scene.real_path.as_deref().map(shown)),
                        scene_id: scene.scene_id,
                        baseline: shown(&place.path),
                    });
                }
                additions.entry(place).or_default().push(Addition { entry: &row.entry, scene, replaces_reason });
            }
        }

        // Several projects may share a baseline.
        let (mut by_path, mut settings) = (BTreeMap::<PathBuf, Vec<Addition>>::new(), Vec::new());
        for (place, additions) in additions {
            by_path.entry(place.path).or_default().extend(additions);
            settings.extend(place.new_settings);
        }
        let with_text = |(path, additions): (PathBuf, Vec<Addition>)| {
            writing::adding(&path, &additions, self.reason.as_deref()).map(|text| (path, text))
        };
        Ok(Acceptance {
            baselines: by_path.into_iter().map(with_text).collect::<Result<_>>()?,
            settings,
            document: outcome,
        })
    }

    fn place_for(&self, file: Option<&Path>) -> Result<BaselinePlace> {
        match &self.baseline {
            Some(path) => Ok(BaselinePlace { path: path.clone(), new_settings: None }),
            None => Project::baseline_place(file),
        }
    }
}

/// From the current folder, if it lies in that.
pub fn shown(path: &Path) -> String {
    path.strip_prefix(crate::files::real_path(Path::new("."))).unwrap_or(path).display().to_string()
}

/// An id may be given with or without its scene's ending, whichever the run that printed it needed.
fn rows_called<'a>(document: &'a CheckDocument, id: &str) -> Vec<&'a FindingRow> {
    let mut rows: Vec<&FindingRow> = document.findings.iter().collect();
    rows.retain(|row| id.starts_with(&row.listing.id.to_string()));
    if let Some(&exact) = rows.iter().find(|row| row.id == id) {
        return vec![exact];
    }
    rows.retain(|row| {
        !id.contains('-') || ids::with_ending(row.listing.id, document.scenes[row.scene].id_ending()) == id
    });
    rows
}

fn only_row_called<'a>(document: &'a CheckDocument, id: &str) -> Result<&'a FindingRow> {
    match rows_called(document, id)[..] {
        [row] => Ok(row),
        [] => bail!(
            "no finding has the id {id} now, so nothing was accepted. Give `accept` the same paths and options as the \
             command that printed it{}",
            document
                .unreadable
                .first()
                .map_or(String::new(), |why| format!(". Not all could be read: {}", text::one_line(why)))
        ),
        ref several => {
            let name = |row: &&FindingRow| format!("{} in {}", row.id, document.scenes[row.scene].title());
            bail!(
                "several scenes have a finding {id}; name one of {}",
                text::join(several.iter().take(8).map(name), "; ")
            )
        }
    }
}

/// A finding, those that a baseline cannot tell from it, and the same in the files that are copies of its own, since
/// any of those may be checked alone.
fn same_findings<'a>(document: &'a CheckDocument, row: &'a FindingRow) -> impl Iterator<Item = &'a FindingRow> {
    let shape = |row: &FindingRow| document.scenes[row.scene].shape;
    let twins = document.findings.iter().filter(|other| other.scene == row.scene && other.entry == row.entry);
    let is_a_copy = move |other: &&FindingRow| {
        shape(other) == shape(row) && (other.listing.id == row.listing.id || other.entry == row.entry)
    };
    twins.chain(document.in_copies.iter().filter(is_a_copy))
}
