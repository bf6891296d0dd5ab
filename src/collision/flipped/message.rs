//! What a `flipped` finding says.

use super::faces::Face;
use crate::text;

/// A command with more runs of triangles than this is too long to print.
const MOST_RUNS: usize = 8;

pub fn describe(faces: &[&Face], triangles: &[usize], is_opposed: &dyn Fn(usize) -> bool) -> String {
    format!("{} {}", effect(faces), remedy(triangles, is_opposed))
}

/// The worst that the player meets there.
fn effect(faces: &[&Face]) -> &'static str {
    if faces.iter().any(|face| face.normal.y < -0.5) {
        "This floor faces down, against the surface around it, so the player drops through it."
    } else if faces.iter().any(|face| face.normal.y < 0.8) {
        "This wall faces backwards, against the surface around it, so the player passes through it."
    } else {
        "This ceiling faces up, against the surface around it, so it does not stop the player from below."
    }
}

/// `flip` reverses the winding, which is already right in a triangle whose plane alone is turned.
fn remedy(triangles: &[usize], is_opposed: &dyn Fn(usize) -> bool) -> String {
    let (opposed, wound): (Vec<usize>, Vec<usize>) = triangles.iter().partition(|&&i| is_opposed(i));
    if opposed.is_empty() {
        format!("{} mends it, as does Flip Normals in Blender.", command("flip", &wound))
    } else if wound.is_empty() {
        format!("Only the stored plane is turned, and {} mends it.", command("fix", &opposed))
    } else {
        format!("{} and {} mend it.", command("flip", &wound), command("fix", &opposed))
    }
}

/// Such as `flip 3,7,20-25`.
fn command(name: &str, triangles: &[usize]) -> String {
    let runs: Vec<&[usize]> = triangles.chunk_by(|a, b| a + 1 == *b).collect();
    if runs.len() > MOST_RUNS {
        return format!("`{name}` on {}", text::count(triangles.len(), "triangle"));
    }
    let range = |run: &[usize]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => text::join(run, ""),
    };
    format!("`{name} {}`", text::join(runs.into_iter().map(range), ","))
}
