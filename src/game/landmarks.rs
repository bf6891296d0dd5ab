//! The values in a Player that can be recognised on their own, whatever he is doing.
//!
//! The bytes are untrusted, and a search asks about offsets on both sides of them. Outside them, no test holds.

use crate::formats::records::Fields;
use crate::memory::{Addr, View};

/// The player's heap block.
pub struct PlayerBytes<'a> {
    view: &'a View<'a>,
    start: Addr,
    bytes: &'a [u8],
}

/// Whether a number is one that the game could have computed, and not a pointer or an integer read as a float.
pub fn is_ordinary(value: f32) -> bool {
    value == 0.0 || (1e-7..1e6).contains(&value.abs())
}

impl<'a> PlayerBytes<'a> {
    pub fn new(view: &'a View<'a>, start: Addr, bytes: &'a [u8]) -> Self {
        Self { view, start, bytes }
    }

    pub fn size(&self) -> usize {
        self.bytes.len()
    }

    pub fn array<const N: usize>(&self, at: usize) -> Option<[u8; N]> {
        self.bytes.get(at..)?.first_chunk().copied()
    }

    pub fn half(&self, at: usize) -> Option<i16> {
        self.array(at).map(i16::from_be_bytes)
    }

    pub fn word(&self, at: usize) -> Option<u32> {
        self.array(at).map(u32::from_be_bytes)
    }

    pub fn float(&self, at: usize) -> Option<f32> {
        self.word(at).map(f32::from_bits)
    }

    /// Three floats that could be a position or a velocity.
    pub fn vector(&self, at: usize) -> Option<[f32; 3]> {
        let vector = self.array::<12>(at)?.f32s_at(0);
        // Rounding leaves tiny values in a coordinate, so only the upper limit is tested.
        vector.iter().all(|value| value.abs() < 1e6).then_some(vector)
    }

    fn float_within(&self, at: usize, least: f32, most: f32) -> bool {
        self.float(at).is_some_and(|value| (least..=most).contains(&value))
    }

    pub fn is_null(&self, at: usize) -> bool {
        self.word(at) == Some(0)
    }

    /// Whether the word points to something other than the player: code, constants or another actor.
    pub fn is_pointer(&self, at: usize) -> bool {
        self.word(at).is_some_and(|word| {
            word.is_multiple_of(4) && self.view.is_pointer(word) && Addr(word).since(self.start) >= self.size()
        })
    }

    /// His model is drawn at about a hundredth of its size.
    pub fn is_scale(&self, at: usize) -> bool {
        [0, 4, 8].iter().all(|axis| self.float_within(at + axis, 0.0005, 0.2))
    }

    /// His gravity is about -1, and he falls by at most about 20 in a frame.
    pub fn is_gravity(&self, at: usize) -> bool {
        self.float_within(at, -6.0, -0.1) && self.float_within(at + 4, -30.0, -15.0)
    }

    pub fn is_shadow(&self, at: usize) -> bool {
        self.is_pointer(at) && self.float_within(at + 4, 1.0, 500.0)
    }

    /// Every actor starts with this culling volume, and the player keeps it.
    pub fn is_culling_volume(&self, at: usize) -> bool {
        self.vector(at) == Some([1000.0, 350.0, 700.0])
    }

    /// `init` is cleared once it has run, and `draw` while he is hidden.
    pub fn is_actor_functions(&self, at: usize) -> bool {
        let [init, destroy, update, draw] = [at, at + 4, at + 8, at + 12];
        self.is_null(init)
            && self.is_pointer(destroy)
            && self.is_pointer(update)
            && (self.is_pointer(draw) || self.is_null(draw))
    }

    /// His action function and the properties of his age both lie in his overlay, so they are close together.
    pub fn is_overlay_pair(&self, first: usize, second: usize) -> bool {
        const LARGEST_OVERLAY: u32 = 0x8_0000;
        let (Some(a), Some(b)) = (self.word(first), self.word(second)) else { return false };
        self.is_pointer(first) && self.is_pointer(second) && a.abs_diff(b) < LARGEST_OVERLAY
    }

    /// The function of his upper body is followed by the weight of its animation.
    pub fn is_upper_action(&self, at: usize) -> bool {
        self.is_pointer(at) && (self.is_null(at + 4) || self.float_within(at + 4, 1e-7, 1.0))
    }

    /// The last four readings of the stick: an index, four angles and four directions. A stick at rest gives -1 for
    /// both. An angle of 0 is possible, but zeroes are too common to count as evidence.
    pub fn is_stick_history(&self, at: usize) -> bool {
        let Some(history) = self.array::<9>(at) else { return false };
        let (index, angles, directions) = (history[0], &history[1..5], &history[5..]);
        let is_reading =
            |(&angle, &direction): (&u8, &u8)| matches!((angle, direction), (0xFF, 0xFF) | (1..=127, 0..=3));
        index < 4 && angles.iter().zip(directions).all(is_reading)
    }

    /// A matrix that scales, turns and moves has 0, 0, 0 and 1 in its last row.
    pub fn is_matrix(&self, at: usize) -> bool {
        let last_row = [0x0C, 0x1C, 0x2C, 0x3C].map(|cell| self.float(at + cell));
        let has_axis = |column: usize| self.vector(at + column).is_some_and(|axis| axis != [0.0; 3]);
        last_row == [0.0, 0.0, 0.0, 1.0].map(Some) && [0x00, 0x10, 0x20].into_iter().all(has_axis)
    }
}
