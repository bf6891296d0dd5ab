//! The table of `replay`.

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
        let (id, rule) = (&row.finding.id, row.finding.rule.name());
        lines += &format!("{id}  {rule}  {:<width$}  {:>5}  {}\n", place(row), row.tries, row.words());
    }
    lines + &document.summary()
}
