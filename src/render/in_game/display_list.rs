//! Faces as a display list of the games' microcodes, F3DZEX2 and F3DEX3.
//!
//! The graphics processor may be reading the list while it is rewritten, so its form never changes. It is a row of
//! batches, each of which loads the vertices of three faces from a fixed place and calls one of three patterns. Only
//! the vertices, the choice of pattern and the end of the row differ, each of them in single words.

use super::face::{self, DrawnFace, FACE, Finish};
use crate::formats::records::words;
use crate::game::overlay_block::{CALL_LIST, END_LIST};
use crate::memory::Addr;
use rustc_hash::{FxBuildHasher, FxHashMap};

const COMMAND: usize = 8;
/// One load takes at most 32 vertices.
const FACES_PER_BATCH: usize = 3;
/// Beside its capacity, a list has a batch for each of two marks, and one as two layers may each end in a short one.
const EXTRA_BATCHES: usize = 3;

const PIPE_SYNC: [u32; 2] = [0xE700_0000, 0];
const END: [u32; 2] = [END_LIST, 0];
const SET_UP: [[u32; 2]; 4] = [
    PIPE_SYNC,
    // No texture.
    [0xD700_0000, 0],
    // Depth and vertex colours, and only fronts are drawn.
    [0xD900_0000, 0x0020_0405],
    // Colour and alpha come from the vertices.
    [0xFCFF_FFFF, 0xFFFE_793C],
];
/// The state that the game sets before a room's lists.
const RESTORE: [[u32; 2]; 5] = [
    PIPE_SYNC,
    [0xD700_0002, 0xFFFF_FFFF],
    [0xFC12_7E03, 0xFF0F_F3FF],
    [0xEF18_2C10, 0xC811_2078],
    [0xD900_0000, 0x0023_0405],
];
const ONE_CYCLE: u32 = 0xEF08_2C10;
/// In the order of [`Finish`].
const RENDER_MODES: [u32; 3] = [0x0055_2078, 0x0050_49D8, 0x0050_4240];
const LOAD_BATCH: u32 = {
    let count = (FACES_PER_BATCH * face::VERTICES) as u32;
    0x0100_0000 | count << 12 | count << 1
};
const TWO_TRIANGLES: u32 = 0x0600_0000;

const PATTERNS_AT: usize = (SET_UP.len() + 1 + RESTORE.len() + 1) * COMMAND;
const PATTERN: usize = (2 + FACES_PER_BATCH * face::TRIANGLES.len() / 2 + 1) * COMMAND;
const BATCHES_AT: usize = PATTERNS_AT + RENDER_MODES.len() * PATTERN;

fn batches(capacity: usize) -> usize {
    capacity.div_ceil(FACES_PER_BATCH) + EXTRA_BATCHES
}

fn vertices_at(capacity: usize) -> usize {
    BATCHES_AT + (2 * batches(capacity) + 1) * COMMAND
}

pub fn size(capacity: usize) -> usize {
    vertices_at(capacity) + batches(capacity) * FACES_PER_BATCH * FACE
}

/// The list for the address `at`, where `old` now is. Each layer has one finish, and is drawn after those before it.
pub fn write(layers: &[Vec<DrawnFace>], at: Addr, capacity: usize, old: &[u8]) -> Vec<u8> {
    let (mut finishes, mut vertices) = (Vec::new(), Vec::new());
    for layer in layers.iter().filter(|layer| !layer.is_empty()) {
        let count = layer.len().div_ceil(FACES_PER_BATCH);
        let before = old.get(vertices_at(capacity) + vertices.len()..).unwrap_or_default();
        vertices.extend(in_their_places(layer, count * FACES_PER_BATCH, before));
        finishes.extend(std::iter::repeat_n(layer[0].finish, count));
    }

    let mut commands = [&SET_UP[..], &[[CALL_LIST, (at + BATCHES_AT).0]], &RESTORE, &[END]].concat();
    commands.extend(RENDER_MODES.into_iter().flat_map(pattern));
    for batch in 0..batches(capacity) {
        let finish = finishes.get(batch).copied();
        let its_vertices = at + vertices_at(capacity) + batch * FACES_PER_BATCH * FACE;
        commands.push([if finish.is_some() { LOAD_BATCH } else { END_LIST }, its_vertices.0]);
        commands.push([CALL_LIST, (at + PATTERNS_AT + finish.unwrap_or(Finish::Translucent) as usize * PATTERN).0]);
    }
    commands.push(END);
    let mut bytes = [words(commands.as_flattened()), vertices].concat();
    bytes.resize(size(capacity), 0);
    bytes
}

/// Sets a render mode, and draws the faces of one batch.
fn pattern(render_mode: u32) -> Vec<[u32; 2]> {
    let mut triangles = Vec::new();
    for first in (0..).step_by(face::VERTICES).take(FACES_PER_BATCH) {
        for corners in face::TRIANGLES {
            let [a, b, c] = corners.map(|corner| 2 * (first + corner));
            triangles.push(u32::from_be_bytes([0, a, b, c]));
        }
    }
    let pairs = triangles.chunks_exact(2).map(|pair| [TWO_TRIANGLES | pair[0], pair[1]]);
    [PIPE_SYNC, [ONE_CYCLE, render_mode]].into_iter().chain(pairs).chain([END]).collect()
}

/// The faces' vertices in so many places. One that is already there stays where it is, so that a frame which is drawn
/// during the write shows it once, and so that little is written.
fn in_their_places(faces: &[DrawnFace], places: usize, before: &[u8]) -> Vec<u8> {
    let mut old_places: FxHashMap<&[u8], Vec<usize>> = FxHashMap::with_capacity_and_hasher(places, FxBuildHasher);
    for (place, bytes) in before.chunks_exact(FACE).take(places).enumerate().rev() {
        old_places.entry(bytes).or_default().push(place);
    }
    let (mut placed, mut newcomers): (Vec<Option<[u8; FACE]>>, Vec<[u8; FACE]>) = (vec![None; places], Vec::new());
    for bytes in faces.iter().map(DrawnFace::vertices) {
        match old_places.get_mut(&bytes[..]).and_then(Vec::pop) {
            Some(place) => placed[place] = Some(bytes),
            None => newcomers.push(bytes),
        }
    }
    let mut newcomers = newcomers.into_iter();
    let filled: Vec<[u8; FACE]> =
        placed.into_iter().map(|bytes| bytes.or_else(|| newcomers.next()).unwrap_or([0; FACE])).collect();
    filled.into_flattened()
}
