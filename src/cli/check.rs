//! The findings of `check` as a report that people can read.

use crate::collision::lint::Severity;
use crate::session::documents::{CheckDocument, CheckedMesh, LocatedFinding};
use crate::text;

/// Findings of one rule that are shown before the rest are folded.
const UNFOLDED: usize = 5;
const WIDTH: usize = 80;
const INDENT: &str = "      ";

pub fn report(document: &CheckDocument, full: bool) -> String {
    let meshes = &document.meshes;
    let mut report: String =
        meshes.iter().filter(|mesh| !mesh.findings.is_empty()).map(|mesh| mesh_report(mesh, full)).collect();
    let count = |severity: Severity| {
        meshes.iter().flat_map(|mesh| &mesh.findings).filter(|located| located.finding.severity == severity).count()
    };
    let errors = text::count(count(Severity::Error), "error");
    let warnings = text::count(count(Severity::Warning), "warning");
    let triangles = text::count(meshes.iter().map(|mesh| mesh.triangles).sum(), "triangle");
    report += &format!("{errors}, {warnings} in {triangles}");
    if meshes.len() > 1 {
        report += &format!(" of {} meshes", meshes.len());
    }
    report
}

fn mesh_report(mesh: &CheckedMesh, full: bool) -> String {
    let names = [
        mesh.file.as_deref().map(text::one_line),
        mesh.scene_id.map(|id| format!("scene {id:#04X}")),
        mesh.name.as_deref().filter(|_| mesh.is_one_of_several).map(|name| format!("header {}", text::one_line(name))),
        mesh.is_actor.then(|| "an actor's collision".to_owned()),
    ];
    let mut out = format!("{}\n", text::join(names.into_iter().flatten(), ", "));
    let kind = |located: &LocatedFinding| (located.finding.severity, located.finding.rule);
    for group in mesh.findings.chunk_by(|a, b| kind(a) == kind(b)) {
        let (severity, rule) = kind(&group[0]);
        out += &format!("  {}: {} ({})\n", severity.name(), rule.name(), group.len());
        let shown = if full { group } else { &group[..group.len().min(UNFOLDED)] };
        // Findings that say the same share their message.
        for alike in shown.chunk_by(|a, b| a.finding.message == b.finding.message) {
            out.extend(alike.iter().map(finding_line));
            let options = textwrap::Options::new(WIDTH).initial_indent(INDENT).subsequent_indent(INDENT);
            let options = options.word_splitter(textwrap::WordSplitter::NoHyphenation);
            out += &format!("{}\n", textwrap::fill(&alike[0].finding.message, options));
        }
        if shown.len() < group.len() {
            let more = group.len() - shown.len();
            out += &format!("    and {more} more; --full lists them, --allow {} hides them\n", rule.name());
        }
    }
    out + "\n"
}

fn finding_line(LocatedFinding { finding, place }: &LocatedFinding) -> String {
    let place =
        place.as_ref().map_or(String::new(), |place| format!("{}:{}: ", text::one_line(&place.file), place.line));
    let triangles = if finding.triangles.is_empty() { "the mesh".into() } else { text::triangles(&finding.triangles) };
    format!("    {place}{triangles} at {}\n", text::point(finding.position))
}
