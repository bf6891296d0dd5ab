//! Adding faces to the end of an OBJ, and taking those off again.

use super::face::rounded;
use super::lines;
use super::read::Model;
use super::write::tags_of;
use crate::Result;
use crate::collision::{Mesh, Vertex};
use crate::text;
use rustc_hash::FxHashMap;

const HEADING: &str = "# Added by plumb64";

/// The lines that give the triangles of `wanted` which the model lacks. `ending` is that of the file's lines.
pub fn new_faces(text: &[u8], model: &Model, wanted: &Mesh, scale: f64) -> Result<Vec<u8>> {
    let mut numbers: FxHashMap<Vertex, usize> = FxHashMap::default();
    for position in model.faces[..model.first_door].iter().flat_map(|face| face.corners) {
        numbers.entry(rounded(model.positions[position])).or_insert(position + 1);
    }
    let (mut lines, mut count, mut last_group) = (vec![HEADING.to_owned()], model.position_lines.len(), None);
    let last_face = lines::split(text).nth(model.faces[model.faces.len() - 1].line - 1);
    let rest_of_corner = last_face.and_then(|line| lines::texture_and_normal(line.text)).unwrap_or_default();
    for (index, _, corners) in wanted.whole().skip(model.faces.len()) {
        for corner in corners {
            if let std::collections::hash_map::Entry::Vacant(number) = numbers.entry(corner) {
                let values: Option<Vec<String>> =
                    corner.iter().map(|&value| lines::coordinate(value, scale, 0)).collect();
                let values = values.ok_or_else(|| error!("at this --scale, a new vertex cannot be written exactly"))?;
                lines.push(format!("v {}", values.join(" ")));
                count += 1;
                number.insert(count);
            }
        }
        let group = group_for(model, wanted, index);
        if last_group.as_ref() != Some(&group) {
            lines.push(format!("g {group}").trim_end().to_owned());
            last_group = Some(group);
        }
        lines.push(format!(
            "f {}",
            text::join(corners.map(|corner| format!("{}{rest_of_corner}", numbers[&corner])), " ")
        ));
    }
    let ending = lines::split(text).next().map(|line| line.ending).filter(|ending| !ending.is_empty()).unwrap_or(b"\n");
    let mut added = if text.ends_with(b"\n") || text.ends_with(b"\r") { Vec::new() } else { ending.to_vec() };
    lines.iter().for_each(|line| added.extend([line.as_bytes(), ending].concat()));
    Ok(added)
}

/// That of a neighbour with the same surface, which a SharpOcarina project may know more of than the OBJ does.
fn group_for(model: &Model, wanted: &Mesh, triangle: usize) -> String {
    let (tags, corners) = (tags_of(wanted, triangle), wanted.corners(triangle).unwrap_or_default());
    let is_beside =
        |other: usize| wanted.corners(other).is_some_and(|own| own.iter().any(|corner| corners.contains(corner)));
    let has_plain_name = |other: usize| {
        model.faces[other].is_tagged == model.faces[other].group.contains('#') && model.faces[other].group.is_ascii()
    };
    let neighbour = (0..model.first_door)
        .find(|&other| is_beside(other) && has_plain_name(other) && tags_of(wanted, other) == tags);
    neighbour.map_or(format!("Mended{triangle}{tags}"), |other| model.faces[other].group.to_string())
}

/// The text without the faces that were last added, if they are exactly `count`.
pub fn without_new_faces<'a>(text: &'a [u8], model: &Model, count: usize) -> Option<&'a [u8]> {
    memchr::memmem::rfind_iter(text, HEADING).map(|start| &text[..start]).find(|kept| {
        let lines_kept = lines::split(kept).count();
        model.faces.iter().filter(|face| face.line > lines_kept).count() == count
    })
}
