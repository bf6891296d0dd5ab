//! What a walk has found that the one before it had not, in words.

use super::background_walk::FinishedWalk;
use crate::check::{FindingChanges, FindingFilter, FindingsOn};
use crate::collision::{Finding, Rule};
use crate::text;

const MOST_NAMED: usize = 3;

/// Why a scene's collision is not as it was.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ChangedBy {
    Save,
    /// A command of this plumb64 or of another.
    Edit,
    Reload,
    /// An editor has sent its mesh again.
    Editor,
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
    /// `causes` are all that has happened since the walk `before`. What `filter` leaves out is no news.
    pub(super) fn of(
        walk: &FinishedWalk,
        before: Option<&FinishedWalk>,
        causes: &[ChangedBy],
        filter: &FindingFilter,
    ) -> Self {
        let listed = filter.listed_among(&walk.checked.scene, walk.result.findings.clone());
        // What an earlier walk did not get to may have been there all along.
        let mut news = match before.filter(|old| !old.result.is_cut_short && old.options.player == walk.options.player)
        {
            Some(before) => Self::since(changes(before, walk, filter), listed.len(), causes),
            None => Self::first(&listed),
        };
        if walk.result.is_cut_short {
            news.words += "; the walk was cut short, so there may be more, and traps and exits were not judged";
            news.is_all_quiet = false;
        }
        news
    }

    /// What a whole walk has found otherwise than the `quick` one of the same scene, which is seldom anything.
    pub(super) fn of_confirming(walk: &FinishedWalk, quick: &FinishedWalk, filter: &FindingFilter) -> Option<Self> {
        let FindingChanges { brought, removed } =
            FindingChanges::between_extents(&quick.result.findings, &walk.result.findings);
        let [brought, removed] = [brought, removed].map(|findings| filter.listed_among(&walk.checked.scene, findings));
        let deeds = [("also found", &brought, false), ("did not confirm", &removed, true)];
        let deeds = deeds.into_iter().filter(|(_, findings, _)| !findings.is_empty());
        let words = text::join(
            deeds.map(|(verb, findings, are_known)| format!("{verb} {}", named(findings, are_known))),
            ", and ",
        );
        let has_news = !words.is_empty() && !walk.result.is_cut_short;
        has_news.then(|| Self {
            words: format!("the whole walk {words}"),
            is_all_quiet: false,
            is_bad: !brought.is_empty(),
        })
    }

    fn first(findings: &[Finding]) -> Self {
        let found = if findings.is_empty() { "nothing".into() } else { named(findings, false) };
        let words = format!("walking the scene found {found}");
        Self { words, is_all_quiet: findings.is_empty(), is_bad: !findings.is_empty() }
    }

    /// `left` is how many findings the walk has now.
    fn since(FindingChanges { brought, removed }: FindingChanges, left: usize, causes: &[ChangedBy]) -> Self {
        let is_a_way_out = |finding: &Finding| matches!(finding.rule, Rule::Leak | Rule::Clip | Rule::Trap);
        let (opened, cut_off): (Vec<_>, Vec<_>) = brought.iter().cloned().partition(is_a_way_out);
        let (closed, mended): (Vec<_>, Vec<_>) = removed.into_iter().partition(is_a_way_out);
        let deeds =
            [("opened", opened, false), ("left", cut_off, false), ("closed", closed, true), ("mended", mended, true)];
        let deeds: Vec<String> = deeds
            .iter()
            .filter(|(_, findings, _)| !findings.is_empty())
            .map(|(verb, findings, are_known)| format!("{verb} {}", named(findings, *are_known)))
            .collect();
        let words = match (deeds.is_empty(), left) {
            (false, _) => deeds.join(", and "),
            (true, 0) => "opened no leak".into(),
            (true, left) => format!("opened no leak; the walk still has {}", text::count(left, "finding")),
        };
        let words = format!("{} {words}", subject(causes));
        Self { words, is_all_quiet: deeds.is_empty(), is_bad: !brought.is_empty() }
    }
}

fn changes(before: &FinishedWalk, walk: &FinishedWalk, filter: &FindingFilter) -> FindingChanges {
    let [old, new] =
        [before, walk].map(|walk| FindingsOn { mesh: &walk.checked.scene.mesh, findings: &walk.result.findings });
    let FindingChanges { brought, mut removed } = FindingChanges::between_walks(old, new);
    if walk.result.is_cut_short {
        removed.clear();
    }
    FindingChanges {
        brought: filter.listed_among(&walk.checked.scene, brought),
        removed: filter.listed_among(&before.checked.scene, removed),
    }
}

/// Where walks were dropped, nothing tells which of the changes did it.
fn subject(causes: &[ChangedBy]) -> String {
    let noun = match causes.first().filter(|&first| causes.iter().all(|cause| cause == first)) {
        Some(ChangedBy::Save) => "save",
        Some(ChangedBy::Edit) => "edit",
        Some(ChangedBy::Reload) => "reload",
        Some(ChangedBy::Editor | ChangedBy::Unknown) | None => "change",
    };
    if causes.len() > 1 { format!("the last {}", text::count(causes.len(), noun)) } else { format!("this {noun}") }
}

fn named(findings: &[Finding], are_known: bool) -> String {
    let name = |finding: &Finding| {
        let (article, noun) = match finding.rule {
            Rule::UnreachableExit => ("an", "unreachable exit"),
            Rule::UnreachableActor => ("an", "unreachable actor"),
            Rule::WrongRoom => ("a", "wrong room"),
            Rule::BadWater => ("a", "dry pool"),
            rule => ("a", rule.name()),
        };
        let article = match (are_known, finding.listing.new_part) {
            (true, Some(_)) => "a part of the",
            (true, None) => "the",
            (false, _) => article,
        };
        format!("{article} {noun} at {}", text::point(finding.listing.new_part.unwrap_or(finding.position)))
    };
    let first = text::join(findings.iter().take(MOST_NAMED).map(name), ", ");
    match findings.len().saturating_sub(MOST_NAMED) {
        0 => first,
        more => format!("{first} and {more} more"),
    }
}
