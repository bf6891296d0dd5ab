//! The findings as workflow commands, which GitHub shows on the lines of their files.

use super::{groups, summary};
use crate::check::{CheckDocument, FindingRow};
use crate::text;
use std::path::Path;

/// GitHub shows only the first few of a step, so the worst come first here too.
pub fn annotations(document: &CheckDocument, full: bool) -> String {
    let mut lines = String::new();
    for failure in &document.unreadable {
        lines += &format!("::error title=plumb64::{}\n", message(failure));
    }
    for group in groups::worst_first(document, full) {
        lines.extend(group.iter().map(|finding| annotation(document, finding)));
    }
    // The runner also obeys an older form of command, anywhere in a line that is no command itself.
    lines + &summary::lines(document, full).replace("##[", "## [")
}

/// A leak with a cause is shown on the line of that, which is the one to change.
fn annotation(document: &CheckDocument, finding: &FindingRow) -> String {
    let (scene, mut properties) = (&document.scenes[finding.scene], Vec::new());
    if let Some(in_file) = &document.cause_of(finding).unwrap_or(finding).in_file {
        properties.push(format!("file={}", property(&from_workspace(&in_file.file))));
        properties.extend(in_file.line.map(|line| format!("line={line}")));
    }
    properties.push(format!("title=plumb64 {}", finding.rule.name()));
    // The log shows only the message, so it names the file again.
    let words = format!("{}: {}. {}", scene.title(), groups::whereabouts(finding).join(" "), finding.message);
    format!("::{} {}::{}\n", finding.severity.name(), properties.join(","), message(&words))
}

/// GitHub wants a path from the root of the repository, whichever folder the step runs in.
fn from_workspace(file: &str) -> String {
    let inside = || {
        let root = std::fs::canonicalize(std::env::var_os("GITHUB_WORKSPACE")?).ok()?;
        Some(std::fs::canonicalize(file).ok()?.strip_prefix(root).ok()?.to_owned())
    };
    let path = inside().unwrap_or_else(|| Path::new(file).strip_prefix(".").unwrap_or(Path::new(file)).to_owned());
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

fn message(words: &str) -> String {
    text::printable(&words.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A"))
}

fn property(words: &str) -> String {
    message(words).replace(':', "%3A").replace(',', "%2C")
}
