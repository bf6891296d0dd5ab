//! A plan: the writes that give a game another mesh, ordered so that every state between them is safe.

use super::rehouse::Move;
use super::rewind::{Rewind, Table};
use super::snapshot::{Snapshot, Write};
use crate::Result;
use crate::collision::{END, Grid, Lists, Lookup, Mesh, Packing};
use crate::formats::records::{encode, encode_lookup};
use crate::game::{AttachedGame, CollisionContext, Scene};
use crate::memory::Addr;

#[derive(Default)]
pub struct Plan {
    /// What must be as it was when the plan was made. The game never changes these in play.
    pub guards: Vec<(Addr, Vec<u8>)>,
    pub writes: Vec<Write>,
    /// Set if the collision goes to other memory.
    pub relocation: Option<Move>,
    /// The digest of the lookup afterwards.
    pub digest: u32,
    /// How to get the old lookup back, node for node.
    pub rewind: Option<Rewind>,
}

/// The grid and lists that a fresh load of `mesh` would give this scene.
pub fn fresh(scene: &Scene, mesh: &Mesh) -> (Grid, Lists) {
    let running = scene.context.grid;
    let grid = if mesh.bounds == scene.mesh.bounds { running } else { Grid::new(mesh.bounds, running.cells) };
    (grid, Lists::build(mesh, &grid, scene.engine()))
}

pub fn context_bytes(scene: &Scene, context: CollisionContext) -> Vec<u8> {
    context.to_bytes()[..scene.chain.layout.head()].to_vec()
}

pub fn bounds_bytes(mesh: &Mesh) -> Vec<u8> {
    encode(&[mesh.bounds.min, mesh.bounds.max])
}

impl Plan {
    pub fn guarding(scene: &Scene) -> Self {
        let ([heads, nodes], context) = (encode_lookup(&scene.lookup), scene.context);
        let guards = vec![
            (scene.chain.context, context_bytes(scene, context)),
            (context.header, bounds_bytes(&scene.mesh)),
            (Addr(scene.header.vertices), encode(&scene.mesh.vertices)),
            (context.cells, heads),
            (context.nodes, nodes),
        ];
        Self { guards, ..Self::default() }
    }

    pub fn bytes(&self) -> usize {
        let block = self.relocation.as_ref().and_then(|relocation| relocation.block.as_ref());
        self.writes.iter().map(|write| write.new.len()).sum::<usize>() + block.map_or(0, |block| block.bytes.len())
    }

    /// Writes `mesh` over the scene's own arrays. Only the lists that it touches are re-linked: they are emptied
    /// first and filled last. `exact` is the lookup to end with, where an undo knows it.
    pub fn in_place(
        game: &AttachedGame,
        scene: &Scene,
        mesh: &Mesh,
        grid: Grid,
        lists: &Lists,
        exact: Option<Table>,
    ) -> Result<Self> {
        let (old, context) = (Table::read(game, scene)?, scene.context);
        let new = match exact {
            Some(table) => table,
            None if lists.entries() <= old.nodes.len() => old.with(scene.lookup.spliced(lists, Packing::Tight)),
            None => bail!(
                "the edit needs {} lookup nodes, and the scene has room for {}; a real load would overrun them",
                lists.entries(),
                context.capacity
            ),
        };
        let lookup = new.lookup();
        let emptied = encode(&emptied(scene, mesh, &lookup));
        let ([old_heads, _], [new_heads, _]) = (encode_lookup(&scene.lookup), encode_lookup(&lookup));
        let with_used = |used: usize| context_bytes(scene, CollisionContext { grid, used: used as u16, ..context });
        let widest = with_used(old.used.max(new.used));

        let mut changes = vec![(context.cells, old_heads, emptied.clone())];
        let arrays = scene.header.arrays(&scene.mesh).into_iter().zip(scene.header.arrays(mesh));
        changes.extend(arrays.map(|((at, old), (_, new))| (Addr(at), old, new)));
        changes.extend([
            (context.header, bounds_bytes(&scene.mesh), bounds_bytes(mesh)),
            (scene.chain.context, context_bytes(scene, context), widest.clone()),
            (context.nodes, encode(&old.nodes), encode(&new.nodes)),
            (context.cells, emptied, new_heads),
            (scene.chain.context, widest, with_used(new.used)),
        ]);
        changes.retain(|(_, old, new)| old != new);
        let mut draft = Snapshot::read(&game.ram, changes.iter().map(|(at, old, _)| (*at, old.len())))?;
        let mut writes = Vec::new();
        for (at, old, new) in &changes {
            let found = draft.at(*at, old.len());
            if old.iter().zip(new).zip(found).any(|((old, new), found)| old != new && old != found) {
                bail!(Changed, "the collision changed while the edit was planned; nothing was written");
            }
            // A context with half a grid could not be found again, and so not be rolled back.
            let change = if *at == scene.chain.context { Snapshot::change_at_once } else { Snapshot::change };
            writes.extend(change(&mut draft, *at, old, new));
        }
        Ok(Self { writes, digest: new.digest(), rewind: Some(Rewind::between(&old, &new)), ..Self::guarding(scene) })
    }
}

/// The scene's heads, with every list emptied whose nodes or triangles are about to change.
fn emptied(scene: &Scene, mesh: &Mesh, new: &Lookup) -> Vec<u16> {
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
