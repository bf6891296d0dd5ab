//! Which findings a load has brought into a game's scene, and which it has removed.

use super::differences::{FindingNews, NewsRow};
use super::subject::Subject;
use super::workspace::Workspace;
use crate::collision::finding_changes::{Checked, FindingChanges};
use crate::collision::{Finding, Harm};
use crate::game::{AttachedGame, LiveCollision};

/// Checks both scenes, and so is for after the game has its mesh. `None` if the scene has been left since.
pub fn since(workspace: &Workspace, game: &AttachedGame, before: LiveCollision) -> Option<FindingNews> {
    let after = game.collision().ok()?;
    let [old, new] = [before, after].map(|scene| Subject::Game(game.clone(), Box::new(scene)));
    let changes = FindingChanges::between(
        Checked { mesh: old.mesh(), findings: &old.findings(workspace) },
        Checked { mesh: new.mesh(), findings: &new.findings(workspace) },
    );
    let housekeeping = |findings: &[Finding]| findings.iter().filter(|finding| is_housekeeping(finding)).count();
    Some(FindingNews {
        housekeeping_brought: housekeeping(&changes.brought),
        housekeeping_removed: housekeeping(&changes.removed),
        brought: rows(changes.brought),
        removed: rows(changes.removed),
    })
}

fn is_housekeeping(finding: &Finding) -> bool {
    finding.harm() == Harm::Housekeeping
}

fn rows(findings: Vec<Finding>) -> Vec<NewsRow> {
    let row = |finding: Finding| NewsRow {
        rule: finding.rule.name(),
        severity: finding.severity.name(),
        triangles: finding.triangles,
        position: finding.position,
        message: finding.message,
    };
    findings.into_iter().filter(|finding| !is_housekeeping(finding)).map(row).collect()
}
