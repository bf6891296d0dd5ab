//! What a walk has found that the one before it had not, in words.

use super::walk::SceneWalk;
use crate::collision::finding_changes::{Checked, FindingChanges};
use crate::collision::{Finding, Rule};
use crate::text;

const MOST_NAMED: usize = 3;

/// Why a scene's collision is not as it was.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cause {
    Save,
    /// A command of this plumb64 or of another.
    Edit,
    Reload,
    /// The game itself, or another tool.
    Unknown,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct WalkNews {
    /// One sentence, with no capital or full stop.
    pub words: String,
    /// It says only that there is nothing to tell.
    pub is_all_quiet: bool,
    /// It names a finding that the user has not been told of.
    pub is_bad: bool,
}

impl WalkNews {
    /// `causes` are all that has happened since the walk `before`.
    pub(super) fn of(walk: &SceneWalk, before: Option<&SceneWalk>, causes: &[Cause]) -> Self {
        // What an earlier walk did not get to may have been there all along.
        let before = before.filter(|old| !old.exploration.is_cut_short && old.player_start == walk.player_start);
        let mut news = before.map_or_else(|| Self::first(walk), |before| Self::since(before, walk, causes));
        if walk.exploration.is_cut_short {
            news.words += "; the walk was cut short, so there may be more, and traps and exits were not judged";
            news.is_all_quiet = false;
        }
        news
    }

    fn first(walk: &SceneWalk) -> Self {
        let findings = &walk.exploration.findings;
        let found = if findings.is_empty() { "nothing".into() } else { named(findings, false) };
        let words = format!("walking the scene found {found}");
        Self { words, is_all_quiet: findings.is_empty(), is_bad: !findings.is_empty() }
    }

    fn since(before: &SceneWalk, walk: &SceneWalk, causes: &[Cause]) -> Self {
        let [old, new] =
            [before, walk].map(|walk| Checked { mesh: &walk.checked.scene.mesh, findings: &walk.exploration.findings });
        let FindingChanges { brought, mut removed } = FindingChanges::between_walks(old, new);
        if walk.exploration.is_cut_short {
            removed.clear();
        }
        let is_exit = |finding: &Finding| finding.rule == Rule::UnreachableExit;
        let (cut_off, opened): (Vec<_>, Vec<_>) = brought.iter().cloned().partition(is_exit);
        let (mended, closed): (Vec<_>, Vec<_>) = removed.into_iter().partition(is_exit);
        let deeds =
            [("opened", opened, false), ("left", cut_off, false), ("closed", closed, true), ("mended", mended, true)];
        let deeds: Vec<String> = deeds
            .iter()
            .filter(|(_, findings, _)| !findings.is_empty())
            .map(|(verb, findings, are_known)| format!("{verb} {}", named(findings, *are_known)))
            .collect();
        let words = match (deeds.is_empty(), new.findings.len()) {
            (false, _) => deeds.join(", and "),
            (true, 0) => "opened no leak".into(),
            (true, left) => format!("opened no leak; the walk still has {}", text::count(left, "finding")),
        };
        let words = format!("{} {words}", subject(causes));
        Self { words, is_all_quiet: deeds.is_empty(), is_bad: !brought.is_empty() }
    }
}

/// Where walks were dropped, nothing tells which of the changes did it.
fn subject(causes: &[Cause]) -> String {
    let noun = match causes.first().filter(|&first| causes.iter().all(|cause| cause == first)) {
        Some(Cause::Save) => "save",
        Some(Cause::Edit) => "edit",
        Some(Cause::Reload) => "reload",
        Some(Cause::Unknown) | None => "change",
    };
    if causes.len() > 1 { format!("the last {}", text::count(causes.len(), noun)) } else { format!("this {noun}") }
}

fn named(findings: &[Finding], are_known: bool) -> String {
    let name = |finding: &Finding| {
        let (article, noun) = match finding.rule {
            Rule::UnreachableExit => ("an", "unreachable exit"),
            rule => ("a", rule.name()),
        };
        format!("{} {noun} at {}", if are_known { "the" } else { article }, text::point(finding.position))
    };
    let first = text::join(findings.iter().take(MOST_NAMED).map(name), ", ");
    match findings.len().saturating_sub(MOST_NAMED) {
        0 => first,
        more => format!("{first} and {more} more"),
    }
}
