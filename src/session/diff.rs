//! `diff`: what a file changes in the source's collision.

use super::differences::{DiffDocument, Difference, DifferenceKind, TriangleDiff};
use super::subject::{OtherFile, Subject};
use super::workspace::Workspace;
use crate::Result;
use crate::collision::diff::Diff;
use crate::collision::{Mesh, centre};
use crate::formats::FileKind;
use crate::patch::untagged::keep_surfaces;
use std::path::Path;

/// How many triangles of each kind of difference are described.
const EXAMPLES: usize = 20;

pub fn diff(workspace: &mut Workspace, path: &Path) -> Result<DiffDocument> {
    let subject = Subject::open(workspace)?;
    let mut file = OtherFile::read(workspace, path, subject.as_counterpart())?.file;
    file.notes.extend(keep_surfaces(&mut file.mesh, &file.untagged, subject.mesh()));
    file.notes.iter().for_each(|words| workspace.note(words));
    let (old, new) = (subject.mesh(), &file.mesh);
    let diff = Diff::between(old, new);

    let difference = |mesh: &Mesh, triangle: usize, kind: DifferenceKind| Difference {
        triangle,
        centre: mesh.corners(triangle).map(centre),
        kind,
    };
    let mut examples = Vec::new();
    for &(i, in_file) in diff.changed.iter().take(EXAMPLES) {
        let (before, after) = (&old.triangles[i], &new.triangles[in_file]);
        let kind = DifferenceKind::Changed {
            in_file,
            old_plane: before.plane,
            new_plane: after.plane,
            surface: old.surface(i) != new.surface(in_file),
            flags: before.flag_bits() != after.flag_bits(),
        };
        examples.push(difference(old, i, kind));
    }
    examples.extend(diff.removed.iter().take(EXAMPLES).map(|&i| difference(old, i, DifferenceKind::Removed)));
    examples.extend(diff.added.iter().take(EXAMPLES).map(|&i| difference(new, i, DifferenceKind::Added)));

    // An OBJ holds neither bounds nor water.
    let has_obj = file.kind == FileKind::Obj || matches!(&subject, Subject::File(own) if own.kind == FileKind::Obj);
    Ok(DiffDocument {
        triangles: TriangleDiff::of(&diff),
        bounds_differ: !has_obj && old.bounds != new.bounds,
        water_differs: !has_obj && old.water_boxes != new.water_boxes,
        examples,
    })
}
