//! The incidents of a report, gathered under their causes.

use super::mended;
use super::summary::{LoggedIncident, Summary};
use crate::check::{is_same_cause, is_same_place};
use crate::explore::Diagnosis;
use std::cmp::Reverse;
use std::collections::BTreeSet;

/// An incident is compared with so many of the latest groups, and with the first incidents of each.
const GROUPS_TRIED: usize = 500;
const MEMBERS_TRIED: usize = 20;

/// The incidents in one build of a scene that have one cause, or that have none and are at one place.
pub struct IncidentGroup<'a> {
    /// An index into [`Summary::scenes`].
    pub scene: usize,
    pub members: Vec<&'a LoggedIncident>,
    /// The later build in which its cause is probably mended, as an index too.
    pub mended_in: Option<usize>,
}

impl<'a> IncidentGroup<'a> {
    /// That of a crash, if there is one, as it says the most.
    pub fn diagnosis(&self) -> Option<&'a Diagnosis> {
        let crash = self.members.iter().find(|logged| logged.incident.kind == super::IncidentKind::Crash);
        crash.unwrap_or(&self.members[0]).incident.diagnosis.as_ref()
    }

    /// Indices into [`Summary::testers`].
    pub fn testers(&self) -> BTreeSet<usize> {
        self.members.iter().map(|logged| logged.tester).collect()
    }
}

fn belong_together(a: &LoggedIncident, b: &LoggedIncident) -> bool {
    match (&a.incident.diagnosis, &b.incident.diagnosis) {
        (None, None) => is_same_place(a.incident.position, b.incident.position),
        (Some(a), Some(b)) => is_same_cause(a, b),
        _ => false,
    }
}

/// Those with a cause come first, by how many testers met them and then by how often. Mended ones come last.
pub fn ranked(summary: &Summary) -> Vec<IncidentGroup<'_>> {
    let mut ranked = Vec::new();
    for (scene, played) in summary.scenes.iter().enumerate() {
        let mut groups: Vec<IncidentGroup> = Vec::new();
        for logged in &played.incidents {
            let takes_it = |group: &&mut IncidentGroup| {
                group.members.iter().take(MEMBERS_TRIED).any(|m| belong_together(m, logged))
            };
            match groups.iter_mut().rev().take(GROUPS_TRIED).find(takes_it) {
                Some(group) => group.members.push(logged),
                None => groups.push(IncidentGroup { scene, members: vec![logged], mended_in: None }),
            }
        }
        ranked.extend(groups);
    }
    ranked.iter_mut().for_each(|group| group.mended_in = mended::in_later_build(summary, group));
    ranked.sort_by_cached_key(|group| {
        Reverse((group.mended_in.is_none(), group.diagnosis().is_some(), group.testers().len(), group.members.len()))
    });
    ranked
}
