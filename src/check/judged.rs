//! What a run has really looked for in a scene. Only there does finding nothing mean that nothing is left.

use super::baseline::way_from;
use super::{FindingFilter, SceneRow};
use crate::collision::{Rule, Stage};
use crate::explore::Body;
use crate::formats::baseline::BaselineEntry;
use std::collections::HashMap;
use std::path::Path;

#[derive(Default)]
pub(super) struct Judged {
    /// Other headers of its file or scene were left out, or could not be read.
    pub is_one_header_of_several: bool,
    /// If it was walked from all its spawns, and to the end.
    pub walked_whole_as: Option<Body>,
    /// A walk was asked for, but its project says that it is never played.
    pub is_never_played: bool,
    pub filter: FindingFilter,
    /// The rules whose findings are left out, and those of them that had any.
    pub allowed: Vec<Rule>,
    pub left_out: Vec<Rule>,
    /// Those of the filter's baseline that have met a finding.
    pub entries_in_use: Vec<usize>,
}

impl Judged {
    /// `body` is the one that a walk must have had, if not the game's usual one.
    pub fn has_looked_for(&self, rule: Rule, body: Option<&str>) -> bool {
        let is_that_body = |walked: Body| walked.name() == body.unwrap_or(Body::usual(walked.game()).name());
        !self.is_one_header_of_several
            && ((rule.facts().stage != Stage::Walk && body.is_none()) || self.walked_whole_as.is_some_and(is_that_body))
    }
}

/// The scenes of a run, as the baseline in one folder names them.
pub(super) struct JudgedScenes<'a>(HashMap<(Option<String>, Option<u16>), Vec<&'a Judged>>);

impl<'a> JudgedScenes<'a> {
    pub fn of(scenes: impl IntoIterator<Item = &'a SceneRow>, folder: &Path) -> Self {
        let mut by_name: HashMap<_, Vec<_>> = HashMap::new();
        for scene in scenes {
            let file = scene.real_path.as_deref().map(|file| way_from(folder, file));
            by_name.entry((file, scene.scene_id)).or_default().push(&scene.judged);
        }
        Self(by_name)
    }

    /// A baseline does not tell a file's headers apart, so an entry counts as judged only if it was in all of them.
    pub fn has_judged(&self, entry: &BaselineEntry) -> bool {
        let (Some(headers), Ok(rule)) = (self.0.get(&(entry.file.clone(), entry.scene_id)), entry.rule.parse()) else {
            return false;
        };
        headers.iter().all(|one| one.has_looked_for(rule, entry.body.as_deref()) && !one.allowed.contains(&rule))
    }
}
