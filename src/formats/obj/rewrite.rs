//! Writing flips, moved vertices and new faces into an OBJ, with every other byte kept.

use super::face::{ObjFace, rounded};
use super::read::{Model, read_model};
use super::{append, lines};
use crate::Result;
use crate::collision::{Game, Mesh, Vertex, triangulate};
use crate::formats::encoding;
use std::collections::BTreeMap;
use std::ops::Range;

const ONLY_SHAPE: &str =
    "only `flip`, `move-vertex` and `mend` write into an OBJ. Change the model, or `export` it as C or a scene";

/// An OBJ with an edit in it.
pub struct Rewritten {
    pub bytes: Vec<u8>,
    /// As it now reads. Its bounds are tight, and vertices that have met are one.
    pub mesh: Mesh,
}

/// What is to become of a line.
enum LineEdit {
    Vertex {
        from: Vertex,
        to: Vertex,
    },
    /// One face for each list, which names the line's corners by their order in it.
    Faces(Vec<Vec<usize>>),
}

pub fn rewrite(file: &[u8], scale: f64, game: Game, wanted: &Mesh) -> Result<Rewritten> {
    let unmarked = encoding::unmark(file);
    if unmarked.is_lossy {
        bail!("some of it is not valid UTF-16, and would not be kept; save it again as UTF-8");
    }
    let model = read_model(&encoding::clean(file), "the OBJ", scale, game)?;
    let (has, wants) = (model.faces.len(), wanted.triangles.len());
    if wants > has {
        let mut own = Mesh { triangles: wanted.triangles[..has].to_vec(), ..wanted.clone() };
        own.vertices.truncate(model.file.mesh.vertices.len());
        return with_new_faces(&rewrite(file, scale, game, &own)?.bytes, scale, game, wanted);
    }
    if let Some(shorter) = append::without_new_faces(&unmarked.bytes, &model, has - wants).filter(|_| wants < has) {
        return rewrite(&unmarked.mark.restore(shorter.to_vec()), scale, game, wanted);
    }
    refuse_what_an_obj_lacks(&model.file.mesh, wanted)?;
    let moves = moved_positions(&model, wanted)?;
    let mut edits = BTreeMap::new();
    for (&position, &to) in &moves {
        edits.insert(model.position_lines[position], LineEdit::Vertex { from: rounded(model.positions[position]), to });
    }
    let vertex_at = |position: usize| moves.get(&position).copied().unwrap_or(rounded(model.positions[position]));
    for triangles in polygons(&model) {
        let faces = &model.faces[triangles.clone()];
        let wanted = shapes(wanted, triangles.clone());
        if triangles.start >= model.first_door {
            if wanted != shapes(&model.file.mesh, triangles) {
                return Err(door_refusal(&faces[0]));
            }
        } else if let Some(rings) = rings(faces, &vertex_at, &wanted)? {
            edits.insert(faces[0].line, LineEdit::Faces(rings));
        }
    }

    let bytes = unmarked.mark.restore(edit_lines(&unmarked.bytes, &edits, scale)?);
    let mesh = read_model(&encoding::clean(&bytes), "the edited OBJ", scale, game)?.file.mesh;
    let reads_back = |triangles: Range<usize>| shapes(&mesh, triangles.clone()) == shapes(wanted, triangles);
    if mesh.triangles.len() != wanted.triangles.len() || !polygons(&model).into_iter().all(reads_back) {
        bail!("the edited OBJ would not read back as the edited mesh; make this change in the model");
    }
    Ok(Rewritten { bytes, mesh })
}

/// `file` has all of `wanted` but its last triangles.
fn with_new_faces(file: &[u8], scale: f64, game: Game, wanted: &Mesh) -> Result<Rewritten> {
    let (unmarked, model) = (encoding::unmark(file), read_model(&encoding::clean(file), "the OBJ", scale, game)?);
    let added = append::new_faces(&unmarked.bytes, &model, wanted, scale)?;
    let bytes = unmarked.mark.restore([&unmarked.bytes[..], &added].concat());
    let mesh = read_model(&encoding::clean(&bytes), "the edited OBJ", scale, game)?.file.mesh;
    // The walls of doors come last in any case.
    if shapes(&mesh, 0..mesh.triangles.len()) != shapes(wanted, 0..wanted.triangles.len()) {
        bail!("the OBJ would not read back with its new faces; make this change in the model");
    }
    Ok(Rewritten { bytes, mesh })
}

fn refuse_what_an_obj_lacks(old: &Mesh, wanted: &Mesh) -> Result<()> {
    if old.triangles.len() != wanted.triangles.len() || !wanted.water_boxes.is_empty() {
        bail!("this would remove triangles or add water, and {ONLY_SHAPE}");
    }
    for (i, (before, after)) in old.triangles.iter().zip(&wanted.triangles).enumerate() {
        if old.surface(i) != wanted.surface(i) || before.flag_bits() != after.flag_bits() {
            bail!("an OBJ has surfaces and flags in the names of its groups, and {ONLY_SHAPE}");
        }
        if before.plane != after.plane && wanted.computed_plane(i).is_ok_and(|plane| plane != after.plane) {
            bail!("an OBJ stores no planes to edit, and {ONLY_SHAPE}");
        }
    }
    Ok(())
}

fn door_refusal(wall: &ObjFace) -> crate::Error {
    error!(
        "this would change a wall of the #Door on line {}, whose two walls are made from that one face; change the \
         door in the model",
        wall.line
    )
}

/// The new place of each `v` line that collision uses and that has moved. Several may give one vertex.
fn moved_positions(model: &Model, wanted: &Mesh) -> Result<BTreeMap<usize, Vertex>> {
    let old = &model.file.mesh;
    // Only an undo that parts two vertices again changes their number.
    let keeps_numbers = old.vertices.len() == wanted.vertices.len();
    let mut moves = BTreeMap::new();
    for (i, face) in model.faces[..model.first_door].iter().enumerate() {
        let [a, b, c] = wanted.triangles[i].indices();
        let is_unmoved = |(position, index): &(usize, u16)| {
            wanted.vertices.get(usize::from(*index)) == Some(&rounded(model.positions[*position]))
        };
        let unmoved = |indices: &[u16; 3]| face.corners.into_iter().zip(*indices).filter(is_unmoved).count();
        // It may be flipped as well.
        let indices = if keeps_numbers {
            old.triangles[i].indices()
        } else {
            std::cmp::max_by_key([a, c, b], [a, b, c], unmoved)
        };
        for (position, index) in face.corners.into_iter().zip(indices) {
            let Some(&to) = wanted.vertices.get(usize::from(index)) else {
                bail!("triangle {i} has a vertex index past the array, which an OBJ cannot hold");
            };
            if to != rounded(model.positions[position]) {
                moves.insert(position, to);
            }
        }
    }
    match model.doors.iter().find(|door| door.corners.iter().any(|position| moves.contains_key(position))) {
        Some(door) => Err(door_refusal(door)),
        None => Ok(moves),
    }
}

/// The triangles of each `f` line.
fn polygons(model: &Model) -> Vec<Range<usize>> {
    let mut polygons = Vec::new();
    let mut start = 0;
    for faces in model.faces.chunk_by(|a, b| a.line == b.line) {
        polygons.push(start..start + faces.len());
        start += faces.len();
    }
    polygons
}

/// A triangle's corners and winding, whichever corner comes first.
fn shape([a, b, c]: [Vertex; 3]) -> [Vertex; 3] {
    [a, b, c].min([b, c, a]).min([c, a, b])
}

fn sorted_shapes(triangles: impl Iterator<Item = [Vertex; 3]>) -> Vec<[Vertex; 3]> {
    let mut shapes: Vec<_> = triangles.map(shape).collect();
    shapes.sort_unstable();
    shapes
}

fn shapes(mesh: &Mesh, triangles: Range<usize>) -> Vec<[Vertex; 3]> {
    sorted_shapes(triangles.filter_map(|i| mesh.corners(i)))
}

/// The faces that a polygon's line must become to give the `wanted` shapes; `None` if it gives them as it is.
fn rings(
    faces: &[ObjFace],
    vertex_at: &dyn Fn(usize) -> Vertex,
    wanted: &[[Vertex; 3]],
) -> Result<Option<Vec<Vec<usize>>>> {
    let count = faces.len() + 2;
    let mut corners = vec![Vertex::default(); count];
    for face in faces {
        for (slot, position) in face.slots.into_iter().zip(face.corners) {
            corners[slot] = vertex_at(position);
        }
    }
    let gives_wanted = |ring: &[usize]| {
        let ring: Vec<Vertex> = ring.iter().map(|&slot| corners[slot]).collect();
        sorted_shapes(triangulate(&ring).into_iter().map(|triangle| triangle.map(|k| ring[k]))) == wanted
    };
    if gives_wanted(&Vec::from_iter(0..count)) {
        return Ok(None);
    }
    // Both keep the diagonals. A quad that begins at its third corner also keeps the order of its triangles.
    let reversed = if count == 4 { vec![2, 1, 0, 3] } else { std::iter::once(0).chain((1..count).rev()).collect() };
    if gives_wanted(&reversed) {
        return Ok(Some(vec![reversed]));
    }
    let mut triangles = Vec::new();
    for face in faces {
        let [a, b, c] = face.slots;
        let is_wanted = |slots: &[usize; 3]| wanted.contains(&shape(slots.map(|slot| corners[slot])));
        let Some(slots) = [[a, b, c], [a, c, b]].into_iter().find(is_wanted) else {
            bail!("the face on line {} would need other corners, and {ONLY_SHAPE}", face.line);
        };
        triangles.push(slots.to_vec());
    }
    Ok(Some(triangles))
}

fn edit_lines(text: &[u8], edits: &BTreeMap<usize, LineEdit>, scale: f64) -> Result<Vec<u8>> {
    let mut out = Vec::with_capacity(text.len());
    // The last line may have no ending of its own.
    let mut ending: &[u8] = b"\n";
    for (line, number) in lines::split(text).zip(1..) {
        if !line.ending.is_empty() {
            ending = line.ending;
        }
        let edited = match edits.get(&number) {
            None => Some(line.text.to_vec()),
            Some(LineEdit::Vertex { from, to }) => lines::move_vertex(line.text, *from, *to, scale),
            Some(LineEdit::Faces(rings)) => lines::reorder_face(line.text, rings, ending),
        };
        let Some(edited) = edited else {
            bail!("line {number} cannot be rewritten; put it on one line, with plain spaces between its values");
        };
        out.extend(edited);
        out.extend(line.ending);
    }
    Ok(out)
}
