//! The PlayState's two Room records, and the change of rooms, step by step as the games make it.

use super::GameBuild;
use super::room_files::{self, DemoRoomShape};
use super::setup::{PLAY, ROOM_BUFFER, SEGMENTS, put};
use crate::Result;
use crate::formats::records::{Fields, words};
use crate::memory::{Addr, Rdram};

/// The frames that a room file takes to arrive, and those for which the previous room then stays.
const LOADING_FRAMES: u32 = 3;
const DOOR_FRAMES: u32 = 5;

impl GameBuild {
    /// The address of the current Room (0) or the previous one (1). The room buffer's fields follow as 2.
    fn record(self, index: usize) -> Addr {
        PLAY + self.facts().rooms + index * self.facts().room_size
    }

    /// Where a Room has its shape. The file's address is the next word.
    pub fn shape_at(self, index: usize) -> Addr {
        self.record(index) + self.facts().room_size - 0xC
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct DemoRoom {
    pub number: i8,
    pub shape: Addr,
    /// `None` if the room is not drawn.
    pub file: Option<Addr>,
}

/// What the player does about the rooms.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Passage {
    /// He goes through a door, which closes behind him. `None` leads to a room with the same kind of shape.
    Door(Option<DemoRoomShape>),
    /// He stops in a hall, from which both rooms are seen.
    Hall(Option<DemoRoomShape>),
    /// He turns round in the hall, so that the two Rooms change places.
    TurnBack,
    LeaveHall,
}

#[derive(Debug, Clone, Copy)]
enum RoomChange {
    Loading { file: Addr, frames_left: u32, is_door: bool },
    Closing { frames_left: u32 },
}

#[derive(Debug, Clone)]
pub struct Rooms {
    pub build: GameBuild,
    /// The end of the room buffer that the next file goes to.
    page: u8,
    change: Option<RoomChange>,
    /// What the next frame begins, unless a file is on its way.
    wanted: Option<Passage>,
}

impl Rooms {
    pub fn new(build: GameBuild) -> Self {
        Self { build, page: 0, change: None, wanted: None }
    }

    /// Loads the first room of a scene.
    pub fn enter(&mut self, ram: &Rdram) -> Result<()> {
        *self = Self::new(self.build);
        put(ram, self.build.record(2), &words(&[ROOM_BUFFER.start.0, ROOM_BUFFER.end.0]))?;
        put(ram, self.build.record(0), &[0xFF])?;
        let file = self.request(ram, 0)?;
        self.arrive(ram, file)
    }

    /// The current Room and the previous one.
    pub fn read(&self, ram: &Rdram) -> Result<[DemoRoom; 2]> {
        let first = self.build.record(0);
        let bytes = ram.read(first, 2 * self.build.facts().room_size)?;
        Ok([0, 1].map(|index| {
            let shape_at = self.build.shape_at(index).since(first);
            DemoRoom {
                number: bytes[index * self.build.facts().room_size] as i8,
                shape: Addr(bytes.u32_at(shape_at)),
                file: Some(Addr(bytes.u32_at(shape_at + 4))).filter(|file| file.0 != 0),
            }
        }))
    }

    pub fn pass(&mut self, passage: Passage) {
        self.wanted = Some(passage);
    }

    pub fn is_changing(&self) -> bool {
        self.change.is_some() || self.wanted.is_some()
    }

    /// One frame of the change of rooms.
    pub fn step(&mut self, ram: &Rdram) -> Result<()> {
        if !matches!(self.change, Some(RoomChange::Loading { .. }))
            && let Some(passage) = self.wanted.take()
        {
            return self.begin(ram, passage);
        }
        self.change = match self.change {
            None => None,
            Some(RoomChange::Loading { file, frames_left: 1, is_door }) => {
                self.arrive(ram, file)?;
                is_door.then_some(RoomChange::Closing { frames_left: DOOR_FRAMES })
            }
            Some(RoomChange::Loading { file, frames_left, is_door }) => {
                Some(RoomChange::Loading { file, frames_left: frames_left - 1, is_door })
            }
            Some(RoomChange::Closing { frames_left: 1 }) => self.drop_previous(ram).map(|()| None)?,
            Some(RoomChange::Closing { frames_left }) => Some(RoomChange::Closing { frames_left: frames_left - 1 }),
        };
        Ok(())
    }

    fn begin(&mut self, ram: &Rdram, passage: Passage) -> Result<()> {
        let [current, previous] = self.read(ram)?;
        match passage {
            Passage::Door(shape) | Passage::Hall(shape) => {
                let current = current.number as u8;
                let file = self.request(ram, shape.unwrap_or(DemoRoomShape::of_room(current)).room_besides(current))?;
                let is_door = matches!(passage, Passage::Door(_));
                self.change = Some(RoomChange::Loading { file, frames_left: LOADING_FRAMES, is_door });
            }
            // As En_Holl does.
            Passage::TurnBack if previous.file.is_some() => {
                let mut both = ram.read(self.build.record(0), 2 * self.build.facts().room_size)?;
                both.rotate_left(self.build.facts().room_size);
                put(ram, self.build.record(0), &both)?;
                self.turn_page(ram)?;
            }
            Passage::TurnBack => {}
            Passage::LeaveHall => self.change = Some(RoomChange::Closing { frames_left: 1 }),
        }
        Ok(())
    }

    /// `Room_RequestNewRoom`. The first half of the file lands at once, over whatever room was there.
    fn request(&mut self, ram: &Rdram, number: u8) -> Result<Addr> {
        put(ram, self.build.record(1), &ram.read(self.build.record(0), self.build.facts().room_size)?)?;
        put(ram, self.build.record(0), &[number])?;
        put(ram, self.build.shape_at(0) + 4, &words(&[0]))?;
        let (bytes, _) = room_files::build(number);
        let file = if self.page == 0 { ROOM_BUFFER.start } else { ROOM_BUFFER.end - bytes.len() };
        put(ram, self.build.record(2) + 9, &[1])?;
        put(ram, self.build.record(2) + 0xC, &words(&[file.0]))?;
        put(ram, file, &bytes[..bytes.len() / 2])?;
        self.turn_page(ram).map(|()| file)
    }

    fn turn_page(&mut self, ram: &Rdram) -> Result<()> {
        self.page ^= 1;
        put(ram, self.build.record(2) + 8, &[self.page])
    }

    /// `Room_ProcessRoomRequest`, and the file's command 0A.
    fn arrive(&self, ram: &Rdram, file: Addr) -> Result<()> {
        let [current, _] = self.read(ram)?;
        let (bytes, shape) = room_files::build(current.number as u8);
        put(ram, file, &bytes)?;
        put(ram, self.build.record(2) + 9, &[0])?;
        put(ram, self.build.shape_at(0) + 4, &words(&[file.0]))?;
        set_segment(ram, file)?;
        put(ram, self.build.shape_at(0), &words(&[(file + shape).0]))
    }

    /// `Room_FinishRoomChange`, which leaves the shape pointer as it is.
    fn drop_previous(&self, ram: &Rdram) -> Result<()> {
        put(ram, self.build.record(1), &[0xFF])?;
        put(ram, self.build.shape_at(1) + 4, &words(&[0]))
    }
}

/// Makes segment 3 name a room's file.
pub fn set_segment(ram: &Rdram, file: Addr) -> Result<()> {
    put(ram, SEGMENTS + 3 * 4, &words(&[file.offset() as u32]))
}
