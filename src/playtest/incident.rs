//! Something that went wrong in a playtest, with its evidence.

use crate::check::CheckedScene;
use crate::collision::surface::EXIT;
use crate::collision::{Finding, Game, Rule, Severity};
use crate::explore::{Cause, Diagnosis, FallClassifier};
use crate::text;
use serde::{Deserialize, Serialize};

/// The frames before an incident that are kept with it: five seconds, if none was missed.
pub const LEAD_UP: usize = 100;
/// In frames: it may take so long to find a scene that has loaded.
const JUST_BEGUN: usize = 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema, strum::IntoStaticStr)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum IncidentKind {
    FellThrough,
    WallClip,
    NoFloor,
    OutOfBounds,
    OnFinding,
    Freeze,
    Mark,
    Crash,
    Stuck,
}

impl IncidentKind {
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn is_a_fall(self) -> bool {
        matches!(self, Self::FellThrough | Self::WallClip | Self::NoFloor | Self::OutOfBounds)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Incident {
    pub kind: IncidentKind,
    pub game: Game,
    pub scene_id: u16,
    pub frame: u32,
    /// Where he was when it was noticed.
    pub position: [f32; 3],
    pub triangles: Vec<usize>,
    /// The finding of `check` that most likely explains it.
    pub cause: Option<String>,
    pub note: Option<String>,
    /// Where he stood shortly before.
    pub before: [f32; 3],
    /// His positions in the seconds before, the oldest first.
    pub path: Vec<[f32; 3]>,
    /// Seconds since 1970. Logs have it from version 3, as they have the next.
    pub time: Option<u64>,
    pub diagnosis: Option<Diagnosis>,
}

/// The finding on a floor for which standing on it is an incident.
pub(super) fn fault_underfoot(checked: &CheckedScene, floor: usize) -> Option<&Finding> {
    checked.findings_on(floor).find(|finding| finding.severity == Severity::Error || finding.rule == Rule::OffPlane)
}

impl Incident {
    /// `None` for a mark, which has no cause, and for a crash or a trap, which is judged as it happens.
    pub fn diagnose(&self, checked: &CheckedScene) -> Option<Diagnosis> {
        let classifier = FallClassifier::new(&checked.scene, &checked.world, &checked.findings);
        let path = &self.path[self.path.len().saturating_sub(LEAD_UP)..];
        let triangle = self.triangles.first().copied();
        match self.kind {
            IncidentKind::FellThrough => classifier.under_a_floor(triangle?, self.position),
            IncidentKind::WallClip => {
                let from = path.iter().rev().nth(1).unwrap_or(&self.before);
                classifier.through_a_wall(triangle?, *from, self.position)
            }
            IncidentKind::NoFloor | IncidentKind::OutOfBounds => Some(classifier.off_the_floor(path, self.position)),
            IncidentKind::OnFinding => self.on_a_finding(checked, triangle?),
            IncidentKind::Freeze | IncidentKind::Mark | IncidentKind::Crash | IncidentKind::Stuck => None,
        }
    }

    fn on_a_finding(&self, checked: &CheckedScene, floor: usize) -> Option<Diagnosis> {
        let finding = fault_underfoot(checked, floor)?;
        let effect = finding.effect();
        let diagnosis =
            |cause, triangles| Diagnosis::new(cause, self.position, triangles, effect, finding.remedy.clone());
        if finding.rule != Rule::BadExit {
            return Some(diagnosis(Cause::BadTriangle, vec![floor]));
        }
        let exit = checked.scene.mesh.surface(floor).map(|surface| EXIT.get(surface) as u8);
        Some(Diagnosis { exit, ..diagnosis(Cause::BadExit, finding.triangles.clone()) })
    }

    /// For a fall that was under way when he was first seen. Its cause stands only if he was seen to drop past it.
    pub(super) fn drop_unseen_cause(&mut self) {
        // A scene that has only just begun has put him in the air itself.
        let was_seen_from_the_start = (self.frame as usize) < self.path.len() + JUST_BEGUN;
        let was_seen_above = self.path.first().is_some_and(|first| first[1] > self.pin()[1] + 1.0);
        // A slit is blamed only at a point of his path that lies in it.
        let was_seen_in_it = self.diagnosis.as_ref().is_some_and(|diagnosis| diagnosis.cause == Cause::Slit);
        let was_seen_to_drop = self.kind != IncidentKind::WallClip && (was_seen_above || was_seen_in_it);
        if self.kind.is_a_fall() && !was_seen_from_the_start && !was_seen_to_drop {
            (self.diagnosis, self.cause) = (None, None);
        }
    }

    /// Where it began, if that is known, and otherwise where it was noticed.
    pub fn pin(&self) -> [f32; 3] {
        self.diagnosis.as_ref().map_or(self.position, |diagnosis| diagnosis.pin)
    }

    /// The triangles to mend, if they are known, and otherwise those that he last touched.
    pub fn blamed(&self) -> &[usize] {
        self.diagnosis.as_ref().map_or(&self.triangles, |diagnosis| &diagnosis.triangles)
    }

    pub fn summary(&self) -> String {
        let diagnosed = self.diagnosis.as_ref().map(|found| format!("{}: {}", found.cause.name(), found.words()));
        let triangles =
            if self.blamed().is_empty() { String::new() } else { format!(", {}", text::triangles(self.blamed())) };
        let why = self
            .note
            .as_ref()
            .or(diagnosed.as_ref())
            .or(self.cause.as_ref())
            .map_or(String::new(), |why| format!(": {}", text::one_line(why)));
        format!("{} at {}{triangles}{why}", self.kind.name(), text::point(self.pin().map(f32::round)))
    }

    pub fn warp_command(&self) -> String {
        format!("plumb64 warp {}", text::point(self.before))
    }
}
