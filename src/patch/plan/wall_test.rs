//! Keeping a wall test safe that has begun on the old collision and will finish on the new.
//!
//! Of the game's list walks only this one can crash: it divides by the length of a triangle's nx and nz. It keeps a
//! cell, the triangle array and its place in the list. It reads the node table's address again for each node, and the
//! cell's head again, unchecked, for its second pass. So whatever an old wall node's number leads to afterwards must
//! have some nx or nz, in the old triangle array and in the new.

use crate::collision::{Class, END, Lookup, MAX_NODES, Mesh, Node, Triangle};
use crate::game::LiveCollision;

/// The game takes a length under 0.008 for zero.
const SHORTEST: f32 = 0.008 * 32767.0;

fn is_level(triangle: &Triangle) -> bool {
    let [x, _, z] = triangle.plane.normal.map(f32::from);
    x.hypot(z) < SHORTEST
}

fn wall_lists(lookup: &Lookup) -> impl Iterator<Item = usize> + use<> {
    (Class::Wall as usize..lookup.heads.len()).step_by(Class::ALL.len())
}

fn wall_nodes(lookup: &Lookup) -> Vec<bool> {
    let mut is_wall = vec![false; lookup.nodes.len()];
    for node in wall_lists(lookup).flat_map(|list| lookup.chain(list)) {
        is_wall[usize::from(node)] = true;
    }
    is_wall
}

/// Whether a wall test that is under way survives `mesh` and `lookup` being written over the scene's own.
pub fn survives_in_place(scene: &LiveCollision, mesh: &Mesh, lookup: &Lookup) -> bool {
    let (old, is_wall_node) = (&scene.lookup, wall_nodes(lookup));
    let triangle_of = |node: u16| usize::from(old.nodes[usize::from(node)].triangle);
    wall_lists(old).all(|list| {
        let was_deadly = old.chain(list).any(|node| is_level(&scene.mesh.triangles[triangle_of(node)]));
        let stays_a_wall = |node: u16| {
            is_wall_node.get(usize::from(node)) == Some(&true) && !is_level(&mesh.triangles[triangle_of(node)])
        };
        let keeps_a_head = old.heads[list] == END || lookup.heads[list] != END;
        was_deadly || (keeps_a_head && old.chain(list).all(stays_a_wall))
    })
}

/// Renumbers `fresh`, the lookup of `mesh`, around the wall nodes of `in_use`. Each of those becomes the end of a list,
/// with a triangle that is harmless in both meshes. `None` if there is no such triangle, or too few numbers.
pub fn renumber_around(in_use: &LiveCollision, mesh: &Mesh, fresh: &Lookup) -> Option<Lookup> {
    let reserved = wall_nodes(&in_use.lookup);
    let Some(last_reserved) = reserved.iter().rposition(|&is_wall| is_wall) else {
        return Some(fresh.clone());
    };
    let is_harmless = |i: usize| !is_level(&in_use.mesh.triangles[i]) && !mesh.triangles.get(i).is_some_and(is_level);
    let harmless = (0..in_use.mesh.triangles.len()).find(|&i| is_harmless(i))?;

    let spare = (0..MAX_NODES).filter(|&number| reserved.get(number) != Some(&true));
    let numbers: Vec<usize> = spare.take(fresh.nodes.len()).collect();
    if numbers.len() < fresh.nodes.len() {
        return None;
    }
    let renumber = |node: u16| if node == END { END } else { numbers[usize::from(node)] as u16 };
    let count = numbers.last().map_or(last_reserved, |&last| last.max(last_reserved)) + 1;
    let mut nodes = vec![Node { triangle: harmless as u16, next: END }; count];
    for (node, &number) in fresh.nodes.iter().zip(&numbers) {
        nodes[number] = Node { triangle: node.triangle, next: renumber(node.next) };
    }
    let heads = fresh.heads.iter().map(|&head| renumber(head)).collect();
    Some(Lookup { heads, nodes })
}
