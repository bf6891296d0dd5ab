//! Writing a mesh over the arrays of the one that it was edited from.

use super::memory_copy::{MemoryCopy, Write};
use super::node_table::{LookupUndo, NodeTable};
use super::target::FreshLoad;
use crate::Result;
use crate::collision::{END, Lookup, Mesh, Packing};
use crate::formats::records::encode;
use crate::game::{CollisionContext, LiveCollision};
use crate::memory::{Addr, View};

/// The writes of an edit in place, but for those to the context. Only the lists that it touches are re-linked.
pub struct InPlace {
    /// First, so that no list leads to a node or a triangle that is half changed.
    pub empty_lists: Vec<Write>,
    pub change_arrays: Vec<Write>,
    pub fill_lists: Vec<Write>,
    /// The scene afterwards.
    pub result: LiveCollision,
    pub lookup_undo: LookupUndo,
}

/// An array as it is and as it will be.
struct Rewrite {
    at: Addr,
    old: Vec<u8>,
    new: Vec<u8>,
}

/// `None` if the mesh or its lookup is larger than the scene has room for.
pub fn plan(
    view: &View,
    scene: &LiveCollision,
    target: &FreshLoad,
    lookup_undos: Option<&[LookupUndo]>,
) -> Result<Option<InPlace>> {
    let mesh = &target.mesh;
    if !scene.header.has_room(&scene.mesh, mesh) {
        return Ok(None);
    }
    let old = NodeTable::read(view, scene)?;
    let restored = lookup_undos.and_then(|undos| undos.iter().try_fold(old.clone(), |table, undo| undo.apply(table)));
    let new = match restored.filter(|table| table.lookup().lists(mesh.triangles.len()).is_ok()) {
        Some(table) => table,
        None if target.lists.entries() > old.nodes.len() => return Ok(None),
        None => old.with(scene.lookup.spliced(&target.lists, Packing::Tight)),
    };
    let (lookup, context) = (new.lookup(), scene.context);
    let emptied = encode(&emptied_heads(scene, mesh, &lookup));
    let bounds = |mesh: &Mesh| encode(&[mesh.bounds.min, mesh.bounds.max]);

    let emptying = Rewrite { at: context.cells, old: encode(&old.heads), new: emptied.clone() };
    let filling = Rewrite { at: context.cells, old: emptied, new: encode(&new.heads) };
    let mut arrays = vec![Rewrite { at: context.nodes, old: encode(&old.nodes), new: encode(&new.nodes) }];
    for ((at, old), (_, new)) in scene.header.arrays(&scene.mesh).into_iter().zip(scene.header.arrays(mesh)) {
        arrays.push(Rewrite { at: Addr(at), old, new });
    }
    // Last, as the context's grid has to follow at once.
    arrays.push(Rewrite { at: context.header, old: bounds(&scene.mesh), new: bounds(mesh) });
    arrays.retain(|array| array.old != array.new);

    let spans = arrays.iter().chain([&emptying]).map(|array| (array.at, array.old.len()));
    let mut memory = MemoryCopy::read(view.ram, spans)?;
    let empty_lists = emptying.writes(&mut memory)?;
    let mut change_arrays = Vec::new();
    for array in &arrays {
        change_arrays.extend(array.writes(&mut memory)?);
    }
    let fill_lists = filling.writes(&mut memory)?;

    let result = LiveCollision {
        context: CollisionContext { grid: target.grid, used: new.used as u16, ..context },
        header: crate::formats::records::Header { bounds: mesh.bounds, ..scene.header },
        mesh: mesh.clone(),
        lists: lookup.lists(mesh.triangles.len())?,
        lookup,
        ..*scene
    };
    Ok(Some(InPlace { empty_lists, change_arrays, fill_lists, result, lookup_undo: LookupUndo::between(&old, &new) }))
}

impl InPlace {
    pub fn changes_nothing(&self) -> bool {
        self.empty_lists.is_empty() && self.change_arrays.is_empty() && self.fill_lists.is_empty()
    }
}

impl Rewrite {
    fn writes(&self, memory: &mut MemoryCopy) -> Result<Vec<Write>> {
        let found = memory.at(self.at, self.old.len());
        if self.old.iter().zip(&self.new).zip(found).any(|((old, new), found)| old != new && old != found) {
            bail!(Changed, "the collision changed while the edit was planned; nothing was written");
        }
        Ok(memory.change(self.at, &self.old, &self.new))
    }
}

/// The scene's heads, with every list emptied whose nodes or triangles are about to change.
fn emptied_heads(scene: &LiveCollision, mesh: &Mesh, new: &Lookup) -> Vec<u16> {
    let shape = |mesh: &Mesh, i: usize| (mesh.triangles[i].plane, mesh.corners(i));
    let moved: Vec<bool> = (0..mesh.triangles.len()).map(|i| shape(&scene.mesh, i) != shape(mesh, i)).collect();
    let old = &scene.lookup;
    let stays = |node: u16| {
        let entry = old.nodes[usize::from(node)];
        new.nodes.get(usize::from(node)) == Some(&entry) && !moved[usize::from(entry.triangle)]
    };
    let head = |list: usize| {
        if old.heads[list] == new.heads[list] && old.chain(list).all(stays) { old.heads[list] } else { END }
    };
    (0..old.heads.len()).map(head).collect()
}
