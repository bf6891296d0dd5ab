//! What a game's Rooms draw, by the stand-in's judge.

use super::{StandIn, game_of};
use plumb64::demo::DrawnRoom;
use plumb64::game::AttachedGame;
use plumb64::memory::Addr;

/// Where each build's PlayState has the current Room's shape. The file's address is the next word.
const SHAPE_OFFSETS: [usize; 3] = [0x11CC4, 0x11CE8, 0x186E8];

/// Where the current Room has its shape pointer, in the stand-in or an image of `golden/engine`.
pub fn shape_pointer(game: &AttachedGame) -> Addr {
    let view = game.ram.view();
    let is_set = |at: &Addr| view.is_pointer(view.word(*at).unwrap());
    SHAPE_OFFSETS.map(|offset| game.chain.play + offset).into_iter().find(is_set).expect("a Room")
}

/// What the current Room draws, or why the game would trip.
pub fn try_drawn(game: &AttachedGame) -> plumb64::Result<DrawnRoom> {
    let (view, at) = (game.ram.view(), shape_pointer(game));
    let (shape, file) = (Addr(view.word(at)?), Addr(view.word(at + 4)?));
    plumb64::demo::drawn(&view, &game.heap(&view)?, shape, file)
}

#[track_caller]
pub fn drawn_in_image(ram: &[u8]) -> DrawnRoom {
    try_drawn(&game_of(ram)).unwrap()
}

impl StandIn {
    /// Gives an order about the rooms, and waits until they have changed and been shown.
    pub fn pass(&mut self, order: &str) {
        self.order(order);
        super::until("the rooms to change", || self.order("status")["changing_rooms"] == false);
        self.run_frames(1);
    }
}
