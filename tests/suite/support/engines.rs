//! The images of the whole engines in which the player stands still, and where their Rooms are.

#[derive(Clone, Copy)]
pub struct EngineImage {
    pub name: &'static str,
    /// The current Room's pointer to its shape. The address of the room's file follows it.
    pub shape_pointer: u32,
}

pub const OOT: EngineImage = EngineImage { name: "engine/engine-oot-standing", shape_pointer: 0x8017_F364 };
pub const HACKEROOT: EngineImage = EngineImage { name: "engine/engine-hackeroot-standing", shape_pointer: 0x8021_49F8 };
