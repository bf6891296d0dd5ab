//! The stand-in's actors that have collision.

use super::{Sandbox, StandIn, until};
use plumb64::Mesh;
use plumb64::demo::Builder;
use plumb64::game::{BlockOwner, SlotTable};

/// The deck has slot 0. These are the first room's, in the order in which they spawn.
pub const CRATE: usize = 1;
pub const OTHER_CRATE: usize = 2;
pub const LIFT: usize = 3;

impl Sandbox {
    pub fn furnished(&self, options: &str) -> StandIn {
        let mut game = self.stand_in(options);
        game.settle("furnish");
        game
    }
}

impl StandIn {
    /// Gives an order, and waits until rooms and actors are as it leaves them.
    pub fn settle(&mut self, order: &str) {
        self.order(order);
        until("rooms and actors to settle", || {
            let status = self.order("status");
            status["changing_rooms"] == false && status["changing_actors"] == false
        });
    }

    /// Each slot's count of triangles.
    pub fn slot_sizes(&self) -> Vec<u16> {
        let game = self.attach();
        let table = SlotTable::read(&game.ram.view(), &game.chain).unwrap();
        table.slots.iter().map(|slot| slot.header.triangle_count).collect()
    }

    pub fn moving_blocks(&self) -> usize {
        let game = self.attach();
        let mut tags = None;
        // The game changes its heap meanwhile.
        until("a whole heap", || {
            let view = game.ram.view();
            tags = game.heap(&view).and_then(|heap| heap.tags(&view)).ok();
            tags.is_some()
        });
        tags.unwrap().iter().filter(|tag| matches!(tag.owner, BlockOwner::MovingMesh { .. })).count()
    }
}

/// A level strip of `tiles` squares along x from the origin, each 50 wide at the stand-in's actors' scale.
pub fn strip(tiles: i16) -> Mesh {
    let mut builder = Builder::default();
    for tile in 0..tiles {
        builder.floor(
            [500 * (tile % 50), 500 * (tile / 50) - 250],
            [500 * (tile % 50 + 1), 500 * (tile / 50) + 250],
            0,
        );
    }
    builder.finish()
}
