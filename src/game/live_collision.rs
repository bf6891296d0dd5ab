//! The scene's collision as it stands in memory.

use super::{Chain, CollisionBlock, CollisionContext, Stamp, Tag};
use crate::collision::queries::World;
use crate::collision::{Engine, Lists, Lookup, Mesh};
use crate::error::{Context as _, Result};
use crate::formats::records::{self, HEADER, Header, Record, TRIANGLE};
use crate::memory::{Addr, View};

#[derive(Debug, Clone, PartialEq)]
pub struct LiveCollision {
    pub chain: Chain,
    pub context: CollisionContext,
    /// With its pointers resolved.
    pub header: Header,
    pub mesh: Mesh,
    pub lookup: Lookup,
    pub lists: Lists,
    /// Set if the collision lies in a block that plumb64 took.
    pub block: Option<CollisionBlock>,
    pub stamp: Stamp,
}

/// A collision header with its pointers resolved.
pub fn read_header(view: &View, chain: &Chain, at: Addr) -> Result<Header> {
    let mut header = Header::parse(&view.bytes(at, HEADER).context("the collision header")?);
    for pointer in [&mut header.vertices, &mut header.triangles, &mut header.surfaces, &mut header.water_boxes] {
        *pointer = chain.resolve(view, *pointer)?.0;
    }
    Ok(header)
}

impl LiveCollision {
    pub fn read(view: &View, chain: &Chain) -> Result<Self> {
        Self::read_through(view, chain, Self::read_context(view, chain)?)
    }

    /// In a build with no `polyCheckTbl`, that pointer is null.
    pub fn read_context(view: &View, chain: &Chain) -> Result<CollisionContext> {
        let mut bytes = view.bytes(chain.context, chain.layout.head())?;
        bytes.resize(CollisionContext::SIZE, 0);
        Ok(CollisionContext::parse(&bytes))
    }

    /// The scene file's own collision, which a block leaves as it was.
    pub fn in_scene_file(&self, view: &View) -> Result<Self> {
        if let Some(block) = self.block {
            return Self::read_through(view, &self.chain, block.scene_file);
        }
        let check_table = Tag::original_check_table(view, self.context.check_table)?;
        Ok(Self { context: CollisionContext { check_table, ..self.context }, ..self.clone() })
    }

    pub fn read_through(view: &View, chain: &Chain, context: CollisionContext) -> Result<Self> {
        const REMEDY: &str = "The game's collision is damaged; leave the scene and enter it again";
        let damaged = |failure: crate::Error| match failure.kind() {
            crate::error::Kind::Other => error!("{failure}. {REMEDY}"),
            _ => failure,
        };
        let read = || {
            let header = read_header(view, chain, context.header)?;
            if !context.grid.is_consistent() || context.grid.min != header.bounds.min.map(f32::from) {
                bail!("the context's grid does not start at the bounds of its header at {}", context.header);
            }
            if context.used > context.capacity {
                bail!("the load took {} lookup nodes, and had room for {}", context.used, context.capacity);
            }
            if !view.ram.holds(context.nodes, 4 * usize::from(context.capacity)) || !context.nodes.0.is_multiple_of(2) {
                bail!("the {} lookup nodes at {} lie outside RDRAM", context.capacity, context.nodes);
            }
            let mesh = header.mesh("RDRAM", &|at, length| view.up_to(Addr(at), length))?;
            let lookup = Lookup {
                heads: records::parse_all(
                    &view.bytes(context.cells, 6 * context.grid.count()).context("the cell table")?,
                ),
                nodes: records::parse_all(&view.bytes(context.nodes, 4 * usize::from(context.used))?),
            };
            let lists = lookup.lists(mesh.triangles.len())?;
            let block = CollisionBlock::around(view, context.header)?;
            let stamp = Stamp::of_header(view, context.header)?;
            Ok(Self { chain: *chain, context, header, mesh, lookup, lists, block, stamp })
        };
        read().map_err(damaged)
    }

    pub fn engine(&self) -> Engine {
        self.chain.layout.engine
    }

    pub fn world(&self) -> World {
        World::new(&self.mesh, &self.context.grid, &self.lists, self.engine())
    }

    pub fn triangle_address(&self, index: usize) -> Addr {
        Addr(self.header.triangles) + index * TRIANGLE
    }

    /// The triangle that a pointer is to, if it is exactly to one.
    pub fn triangle_at(&self, pointer: Addr) -> Option<usize> {
        let offset = pointer.since(Addr(self.header.triangles));
        Some(offset / TRIANGLE).filter(|&index| offset.is_multiple_of(TRIANGLE) && index < self.mesh.triangles.len())
    }
}
