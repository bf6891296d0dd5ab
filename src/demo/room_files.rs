//! The stand-in's room files: a command list, a shape, and the small display lists that the shape names.

use crate::formats::records::{halves, words};

/// What a room's shape is like. Each has two rooms, numbered in this order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum DemoRoomShape {
    /// Type 0.
    Plain,
    /// Type 1, with one picture.
    Picture,
    /// Type 1, with several.
    Pictures,
    /// Type 2.
    Culled,
    /// Type 3, which only Majora's Mask has.
    Empty,
    /// Type 0, with as many entries as its count can hold.
    FullPlain,
    /// Type 2, with as many entries as Ocarina of Time can sort.
    FullCulled,
}

const SEGMENT: u32 = 0x0300_0000;
const SHAPE: usize = 0x40;
const PICTURES: usize = 0x80;
const VERTICES: usize = 0xC0;
const ENTRIES: usize = 0x100;
/// Each list has this much space, and starts at a place in it that only its own room uses.
const LIST_SPACE: usize = 0x80;

impl DemoRoomShape {
    pub const ALL: [Self; 7] =
        [Self::Plain, Self::Picture, Self::Pictures, Self::Culled, Self::Empty, Self::FullPlain, Self::FullCulled];

    pub(super) fn of_room(number: u8) -> Self {
        Self::ALL[usize::from(number / 2)]
    }

    /// A room with this shape other than the one that the player is in.
    pub(super) fn room_besides(self, current: u8) -> u8 {
        let first = 2 * self as u8;
        if current == first { first + 1 } else { first }
    }

    fn entry_count(self, room: u8) -> u8 {
        match self {
            Self::Plain | Self::Culled => 3 + room % 2,
            Self::Picture | Self::Pictures => 1,
            Self::Empty => 0,
            Self::FullPlain => 255,
            Self::FullCulled => 64,
        }
    }
}

fn segmented(offset: usize) -> u32 {
    SEGMENT + offset as u32
}

fn place(file: &mut Vec<u8>, at: usize, bytes: &[u8]) {
    file.resize(file.len().max(at + bytes.len()).next_multiple_of(16), 0);
    file[at..at + bytes.len()].copy_from_slice(bytes);
}

/// The file of a room, and the offset of its shape.
pub fn build(room: u8) -> (Vec<u8>, usize) {
    let (shape, mut file) = (DemoRoomShape::of_room(room), Vec::new());
    let commands = [0x1600_0000, 0, 0x0800_0000, 0, 0x0A00_0000, segmented(SHAPE), 0x1400_0000, 0];
    place(&mut file, 0, &words(&commands));
    for (k, [x, z]) in [[0, 0], [0, 100], [100, 0]].into_iter().enumerate() {
        place(&mut file, VERTICES + 16 * k, &Vec::from_iter(halves(&[x, room.into(), z, 0, 0, 0, -1, -1])));
    }

    let count = shape.entry_count(room);
    let is_culled = matches!(shape, DemoRoomShape::Culled | DemoRoomShape::FullCulled);
    let first_list = (ENTRIES + 16 * usize::from(count)).next_multiple_of(LIST_SPACE) + 8 * usize::from(room);
    let mut entries = Vec::new();
    for k in 0..usize::from(count) {
        if is_culled {
            entries.extend(halves(&[100 * k as i16, 0, 0, 500]));
        }
        // An entry has both lists, only the opaque one, or only the translucent one.
        for (pass, has_list) in [k % 3 != 2, k % 3 != 1].into_iter().enumerate() {
            let at = first_list + (2 * k + pass) * LIST_SPACE;
            if has_list {
                place(&mut file, at, &words(&[0x0100_3006, segmented(VERTICES), 0x0500_0204, 0, 0xDF00_0000, 0]));
            }
            entries.extend(words(&[if has_list { segmented(at) } else { 0 }]));
        }
    }
    place(&mut file, ENTRIES, &entries);

    let (start, end) = (segmented(ENTRIES), segmented(ENTRIES + entries.len()));
    let picture = [segmented(VERTICES), 0, 0, 2 << 16 | u32::from(room), 0x0002_0000, 0];
    let fields = match shape {
        DemoRoomShape::Plain | DemoRoomShape::FullPlain => vec![u32::from(count) << 16, start, end],
        DemoRoomShape::Culled | DemoRoomShape::FullCulled => vec![2 << 24 | u32::from(count) << 16, start, end],
        DemoRoomShape::Picture => [&[0x0101_0000, start][..], &picture].concat(),
        DemoRoomShape::Pictures => {
            for camera in 0..2 {
                let record = [&[0x0082_0000 | (camera as u32) << 8][..], &picture].concat();
                place(&mut file, PICTURES + 0x1C * camera, &words(&record));
            }
            vec![0x0102_0000, start, 2 << 24, segmented(PICTURES)]
        }
        DemoRoomShape::Empty => vec![3 << 24],
    };
    place(&mut file, SHAPE, &words(&fields));
    (file, SHAPE)
}
