//! HackerOoT's animated materials, of which the surface swap writes into triangles by their index.

use super::Chain;
use crate::collision::{Game, MAX_TRIANGLES};
use crate::formats::commands;
use crate::formats::records::{Fields, parse_all};
use crate::memory::View;

/// The scene command's id depends on how the build is configured.
const COMMAND_IDS: [u8; 2] = [0x1A, 0x1B];
const MATERIAL_SIZE: usize = 0x10;
const MOST_MATERIALS: usize = 64;
const LAST_TYPE: u32 = 14;
const SURFACE_SWAP: u32 = 12;
/// Where a surface swap's parameters have the triangles, which end at 0xFFFF.
const TRIANGLES_AT: u32 = 0x14;

/// The triangles that a surface swap of any of the scene's headers names, in order.
pub fn triangles(view: &View, chain: &Chain) -> Vec<usize> {
    if chain.layout.engine.game() != Game::Oot {
        return Vec::new();
    }
    let fetch = |pointer: u32, length: usize| {
        chain.resolve(view, pointer).and_then(|at| view.up_to(at, length)).unwrap_or_default()
    };
    let mut triangles = Vec::new();
    for list in COMMAND_IDS.into_iter().flat_map(|id| commands::pointers_of(id, chain.scene_base.0, &fetch)) {
        for parameters in surface_swaps(&fetch(list, MOST_MATERIALS * MATERIAL_SIZE)) {
            let indices: Vec<u16> = parse_all(&fetch(parameters.wrapping_add(TRIANGLES_AT), 2 * MAX_TRIANGLES));
            triangles.extend(indices.into_iter().take_while(|&index| index != 0xFFFF).map(usize::from));
        }
    }
    triangles.sort_unstable();
    triangles.dedup();
    triangles
}

/// The parameters of each surface swap; none if these bytes are no list of materials. A negative segment ends it.
fn surface_swaps(list: &[u8]) -> Vec<u32> {
    let mut swaps = Vec::new();
    for material in list.chunks_exact(MATERIAL_SIZE) {
        let (segment, kind) = (material[0] as i8, material.u32_at(4));
        if segment == 0 || kind > LAST_TYPE {
            break;
        }
        if kind == SURFACE_SWAP {
            swaps.push(material.u32_at(8));
        }
        if segment < 0 {
            return swaps;
        }
    }
    Vec::new()
}
