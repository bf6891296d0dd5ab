//! A mesh as an OBJ that SharpOcarina imports.

use super::tags::FLAG_TAGS;
use crate::collision::{Mesh, Surface, Triangle};
use crate::{Result, text};
use std::fmt::Write;

/// An OBJ that keeps corners, order, surfaces and flags. It has no place for planes or water.
pub fn write(mesh: &Mesh) -> Result<String> {
    let mut out = String::from("# Collision exported by plumb64. Scale 1, y is up.\n");
    out.extend(mesh.vertices.iter().map(|vertex| format!("v {}\n", text::join(vertex, " "))));
    out += "vt 0 0\nvn 0 1 0\n";
    let mut last = String::new();
    for (i, triangle) in mesh.triangles.iter().enumerate() {
        if mesh.corners(i).is_none() {
            bail!("triangle {i} has a vertex index past the array, which an OBJ cannot hold");
        }
        let tags = tags_of(mesh, i);
        if tags != last {
            let _ = writeln!(out, "g Collision{i}{tags}");
            last = tags;
        }
        let _ = writeln!(out, "f {}", text::join(triangle.indices().map(|v| format!("{}/1/1", v + 1)), " "));
    }
    Ok(out)
}

/// The tags that give a triangle its surface and flags.
pub fn tags_of(mesh: &Mesh, triangle: usize) -> String {
    tags(mesh.surface(triangle).unwrap_or_default(), &mesh.triangles[triangle])
}

pub fn tags(Surface([first, second]): Surface, record: &Triangle) -> String {
    let set = FLAG_TAGS.iter().filter(|(_, flag)| flag.on(record));
    let flags: String = set.map(|(tag, _)| format!("#{tag}")).collect();
    format!("#Raw{first:08X}{second:08X}{flags}")
}
