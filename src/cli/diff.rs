//! The words of `diff`.

use crate::session::differences::{DiffDocument, Difference, DifferenceKind};
use crate::text;

pub fn report(diff: &DiffDocument) -> String {
    let mut lines: String = diff.examples.iter().map(difference_line).collect();
    if diff.bounds_differ {
        lines += "~ the bounds differ\n";
    }
    if diff.water_differs {
        lines += "~ the water boxes differ\n";
    }
    lines + if diff.differs() { &diff.triangles.summary } else { "the same collision" }
}

fn difference_line(difference: &Difference) -> String {
    let triangle = difference.triangle;
    let at = difference.centre.map_or("nowhere".into(), |centre| text::point(centre.map(f32::round)));
    match difference.kind {
        DifferenceKind::Removed => format!("- triangle {triangle} at {at} is not in the file\n"),
        DifferenceKind::Added => format!("+ the file's triangle {triangle} at {at} is new\n"),
        DifferenceKind::Changed { in_file, old_plane, new_plane, surface, flags } => {
            let mut parts = Vec::new();
            if old_plane != new_plane {
                parts.push(format!("plane {old_plane} -> {new_plane}"));
            }
            if surface {
                parts.push("surface".into());
            }
            if flags {
                parts.push("flags".into());
            }
            let what = if parts.is_empty() { "winding".into() } else { parts.join(", ") };
            format!("~ triangle {triangle} (the file's {in_file}) at {at}: {what}\n")
        }
    }
}
