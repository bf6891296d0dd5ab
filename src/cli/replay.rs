//! The table of `replay`.

use crate::session::Verdict;
use crate::session::replays::{ReplayDocument, ReplayRow};
use crate::text;

pub fn table(document: &ReplayDocument) -> String {
    if document.replays.is_empty() {
        return "the scene has no leak or clip to replay".into();
    }
    let place = |row: &ReplayRow| text::point(row.finding.position.map(f32::round));
    let width = document.replays.iter().map(|row| place(row).len()).max().unwrap_or(0);
    let mut lines = format!("id      rule  {:<width$}  tries  verdict\n", "at");
    for row in &document.replays {
        let mended = if row.mended { " since it was mended" } else { "" };
        let (id, rule, verdict) = (&row.finding.id, row.finding.rule.name(), row.verdict.words());
        lines +=
            &format!("{id}  {rule}  {:<width$}  {:>5}  {verdict}{mended}: {}\n", place(row), row.tries, row.reason);
    }
    let counts =
        [Verdict::Happened, Verdict::DidNotHappen, Verdict::NotTried].map(|verdict| (document.count(verdict), verdict));
    let counts = counts.into_iter().filter(|&(count, _)| count > 0);
    lines + &text::join(counts.map(|(count, verdict)| format!("{count} {}", verdict.words())), ", ")
}
