//! What an edit did.

use crate::collision::diff::Diff;
use crate::text;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Report {
    pub changed: Vec<usize>,
    pub skipped: Vec<(usize, String)>,
    pub bytes_written: usize,
    pub notes: Vec<String>,
    /// Set where triangles were matched by geometry, as their indices mean nothing across a load.
    pub diff: Option<Diff>,
}

impl Report {
    /// One line on what was done, or with `dry_run` would be.
    pub fn summary(&self, dry_run: bool) -> String {
        let what = match &self.diff {
            _ if self.changed.is_empty() && self.bytes_written == 0 && self.diff.iter().all(Diff::is_empty) => {
                "nothing to do".into()
            }
            Some(diff) => diff.summary(),
            None if self.changed.is_empty() => "no triangle changed".into(),
            None => format!("{} {}", if dry_run { "would change" } else { "changed" }, text::triangles(&self.changed)),
        };
        let skipped = if self.skipped.is_empty() { String::new() } else { format!(", skipped {}", self.skipped.len()) };
        let verb = if dry_run { "would be written" } else { "written" };
        let bytes = if self.bytes_written == 0 {
            String::new()
        } else {
            format!("; {} {verb}", text::count(self.bytes_written, "byte"))
        };
        format!("{what}{skipped}{bytes}")
    }
}
