//! The stand-in's rooms, and its judge of what they draw, against hooks that are made here word by word.

use crate::support::drawn::{drawn_in_image, shape_pointer};
use crate::support::*;
use plumb64::demo::{Console, DemoRoom, DemoRoomShape, EmulatorMemory, GameBuild, HostLayout, Pass, Passage, garden};
use plumb64::formats::records::words as bytes_of;
use plumb64::game::{BlockOwner, Heap, Tag};
use plumb64::memory::Addr;

const BLOCK: Addr = Addr(0x8037_E000);
const BLOCK_SIZE: usize = 0x2000;
const SHAPE: u32 = BLOCK.0 + 0x40;
const VERTICES: u32 = BLOCK.0 + 0x80;
const LIST: u32 = BLOCK.0 + 0x400;
const ENTRIES: u32 = BLOCK.0 + 0x1000;

const WAIT: [u32; 2] = [0xE700_0000, 0];
const RETURN: [u32; 2] = [0xDF00_0000, 0];
const SET_UP: [[u32; 2]; 5] =
    [WAIT, [0xD700_0000, 0], [0xD900_0000, 0x20_0405], [0xFCFF_FFFF, 0xFFFE_793C], [0xEF08_2C10, 0x0050_49D8]];
const RESTORE: [[u32; 2]; 5] = [
    WAIT,
    [0xD700_0002, 0xFFFF_FFFF],
    [0xFC12_7E03, 0xFF0F_F3FF],
    [0xEF18_2C10, 0xC811_2078],
    [0xD900_0000, 0x23_0405],
];
const LOAD: [u32; 2] = [0x0100_3006, VERTICES];
const TRIANGLE: [u32; 2] = [0x0500_0204, 0];

fn call(list: u32) -> [u32; 2] {
    [0xDE00_0000, list]
}

/// A list that has `commands` between the setting and the restoring of the modes.
fn list_of(commands: &[[u32; 2]]) -> Vec<u32> {
    [&SET_UP, commands, &RESTORE, &[RETURN]].concat().concat()
}

/// The stand-in's game in this process, with a block that has one triangle and a list that draws it.
struct Bench {
    console: Console,
    _memory: EmulatorMemory,
}

impl Bench {
    fn new(layout: GameBuild, shape: DemoRoomShape) -> Self {
        let memory = EmulatorMemory::new(HostLayout::Ares).unwrap();
        let console = Console::of_build(memory.ram.clone(), garden(), layout).unwrap();
        let mut bench = Self { console, _memory: memory };
        bench.pass(Passage::Door(Some(shape)));
        bench.change_heap(|heap| heap.take(BLOCK, BLOCK_SIZE).unwrap());
        let tag = Tag { at: BLOCK, owner: BlockOwner::Unknown(99), taken_at: Some(1) };
        bench.console.ram.write([(BLOCK, &tag.to_bytes()[..])]).unwrap();
        bench.poke(VERTICES, &[20, 0, 0, 0xFF00_0080, 20, 100 << 16, 0, 0x00FF_0080, 100 << 16 | 20, 0, 0, 0xFF80]);
        bench.poke(LIST, &list_of(&[LOAD, TRIANGLE]));
        bench
    }

    fn hooked(shape: DemoRoomShape) -> Self {
        let mut bench = Self::new(GameBuild::Oot, shape);
        bench.hook();
        bench.assert_sound();
        bench
    }

    fn poke(&self, at: u32, words: &[u32]) {
        self.console.ram.write([(Addr(at), &bytes_of(words)[..])]).unwrap();
    }

    fn word(&self, at: Addr) -> u32 {
        self.console.ram.view().word(at).unwrap()
    }

    fn rooms(&self) -> [DemoRoom; 2] {
        self.console.rooms.read(&self.console.ram).unwrap()
    }

    fn change_heap(&self, change: impl FnOnce(&mut Heap)) {
        let view = self.console.ram.view();
        let found = Heap::around(&view, self.console.settled_heap().unwrap().0.nodes[0].at + 0x30).unwrap();
        let mut heap = found.clone();
        change(&mut heap);
        for write in heap.writes_since(&found, &view).unwrap() {
            self.console.ram.write([(write.at, &write.bytes[..])]).unwrap();
        }
    }

    fn point(&self, room: usize, shape: u32) {
        self.poke(self.console.rooms.build.shape_at(room).0, &[shape]);
    }

    /// Points the current Room at a shape that draws its own lists and then the triangle.
    fn hook(&self) {
        let [DemoRoom { shape: own, file, .. }, _] = self.rooms();
        let mut shape: Vec<u32> = (0..8).map(|k| self.word(own + 4 * k)).collect();
        let [kind, count, ..] = shape[0].to_be_bytes();
        let own_entries = file.unwrap() + (shape[1] & 0xFF_FFFF) as usize;
        let size = if kind == 2 { 16 } else { 8 };
        let entry = |k: usize| [8, 4].map(|back| self.word(own_entries + size * (k + 1) - back));
        if kind == 1 {
            let [opaque, translucent] = entry(0);
            self.poke(ENTRIES, &[opaque, ENTRIES + 8]);
            self.poke(ENTRIES + 8, &[call(translucent), [0xDE01_0000, LIST]].concat());
        } else {
            let entries: Vec<[u32; 2]> = (0..count.into()).map(entry).chain([[0, LIST]]).collect();
            self.poke(ENTRIES, &entries.concat());
            shape[0] = u32::from(count.wrapping_add(1)) << 16;
        }
        shape[1] = ENTRIES;
        self.poke(SHAPE, &shape);
        self.point(0, SHAPE);
    }

    fn run(&mut self, frames: usize) {
        (0..frames).for_each(|_| self.console.frame().unwrap());
    }

    fn pass(&mut self, passage: Passage) {
        self.console.rooms.pass(passage);
        while self.console.rooms.is_changing() {
            self.run(1);
        }
    }

    #[track_caller]
    fn assert_sound(&mut self) {
        self.run(3);
        assert_eq!(self.console.first_trip, None);
    }

    #[track_caller]
    fn assert_trips(&mut self, cause: &str) {
        self.run(3);
        let found = &self.console.first_trip;
        assert!(found.as_ref().is_some_and(|found| found.contains(cause)), "expected `{cause}`, got {found:?}");
    }
}

#[test]
fn a_sound_hook_is_drawn_one_frame_later_in_every_layout_and_shape() {
    for layout in [GameBuild::Oot, GameBuild::F3dex3, GameBuild::Mm] {
        for shape in DemoRoomShape::ALL.into_iter().filter(|&shape| shape != DemoRoomShape::FullPlain) {
            let mut bench = Bench::new(layout, shape);
            bench.hook();
            bench.run(1);
            assert_eq!(bench.console.screen.foreign_triangles(), 0);
            bench.run(1);
            assert_eq!(bench.console.screen.foreign_triangles(), 1, "{layout:?} {shape:?}");
            assert!(bench.console.screen.shows_own_model(), "{layout:?} {shape:?}");
            let triangle = bench.console.screen.shown[0].triangles[0];
            assert_eq!(triangle.corners, LEDGE);
            assert_eq!(triangle.colours, [[255, 0, 0, 128], [0, 255, 0, 128], [0, 0, 255, 128]]);
            assert_eq!((triangle.render_mode, triangle.pass), (0x0050_49D8, Pass::Translucent));
            assert!(triangle.shows_front() && !triangle.shows_back());
            bench.assert_sound();
        }
    }
}

#[test]
fn a_missing_model_and_a_triangle_behind_a_picture_show_without_a_trip() {
    let mut bench = Bench::hooked(DemoRoomShape::Plain);
    bench.poke(ENTRIES, &[0]);
    bench.assert_sound();
    assert!(!bench.console.screen.shows_own_model());

    let mut bench = Bench::hooked(DemoRoomShape::Picture);
    bench.poke(ENTRIES, &[LIST, 0]);
    bench.assert_sound();
    assert_eq!((bench.console.screen.shown[0].triangles.len(), bench.console.screen.foreign_triangles()), (1, 0));
}

#[test]
fn a_door_carries_the_hook_to_the_previous_room_and_then_drops_it() {
    let mut bench = Bench::hooked(DemoRoomShape::Plain);
    let [before, _] = bench.rooms();
    bench.console.rooms.pass(Passage::Door(Some(DemoRoomShape::Culled)));
    bench.run(1);
    assert_eq!(bench.rooms(), [DemoRoom { number: 6, shape: Addr(SHAPE), file: None }, before]);
    let loading = bench.console.save().unwrap();

    for _ in 0..2 {
        bench.run(4);
        let [current, previous] = bench.rooms();
        assert_eq!((current.shape, previous), (current.file.unwrap() + 0x40, before));
        assert_eq!((bench.console.screen.shown.len(), bench.console.screen.foreign_triangles()), (2, 1));
        bench.run(5);
        assert_eq!(bench.rooms(), [current, DemoRoom { number: -1, shape: Addr(SHAPE), file: None }]);
        assert_eq!((bench.console.screen.shown.len(), bench.console.screen.foreign_triangles()), (1, 0));
        bench.console.restore(&loading).unwrap();
    }

    bench.console.reload().unwrap();
    bench.assert_sound();
    assert_eq!(bench.rooms().map(|room| room.number), [0, -1]);
}

#[test]
fn turning_back_in_a_hall_makes_the_hooked_room_current_again() {
    let mut bench = Bench::hooked(DemoRoomShape::Plain);
    let [hooked, _] = bench.rooms();
    bench.pass(Passage::Hall(None));
    bench.run(20);
    let [other, _] = bench.rooms();
    bench.pass(Passage::TurnBack);
    assert_eq!(bench.rooms(), [hooked, other]);
    bench.pass(Passage::LeaveHall);
    bench.pass(Passage::Door(None));
    assert_eq!(bench.rooms()[0].file, other.file);
    bench.assert_sound();
}

#[test]
fn each_bad_list_trips() {
    let chain_of_calls: Vec<u32> = (1..=10).flat_map(|k| [call(LIST + 16 * k), RETURN]).flatten().collect();
    let cases = [
        (list_of(&[[0xEEEE_EEEE; 2]]), "unknown command"),
        (list_of(&[[0x0102_1042, VERTICES]]), "do not fit the 32 slots"),
        (list_of(&[LOAD, [0x0600_0204, 0x0000_0206]]), "slot 3, which was not loaded"),
        (list_of(&[[LOAD[0], VERTICES + 4]]), "not on a multiple of 8"),
        (list_of(&[[LOAD[0], BLOCK.0 - 0x1000]]), "is in free memory"),
        (list_of(&[[LOAD[0], 0x8080_0000]]), "outside RDRAM"),
        (list_of(&[[LOAD[0], 0x8070_0000]]), "nor in a block with plumb64's tag"),
        (list_of(&[[LOAD[0], (BLOCK + BLOCK_SIZE - 16).0]]), "past the end of its block"),
        (list_of(&[call(LIST + 4)]), "not on a multiple of 8"),
        (list_of(&[call(BLOCK.0 - 0x1000)]), "is in free memory"),
        (list_of(&[call(0x0600_0000)]), "outside RDRAM"),
        (list_of(&[[0xDE01_0000, LIST]]), "never ends"),
        (chain_of_calls, "more than 10 deep"),
        (list_of(&[LOAD, TRIANGLE, SET_UP[4]]), "no wait for the pipeline"),
        (list_of(&[RESTORE[4], LOAD]), "lighting"),
        (list_of(&[RESTORE[1], LOAD, TRIANGLE]), "the game's texture"),
        (list_of(&[RETURN]), "was not restored"),
        ([&SET_UP, &RESTORE[..4], &[RETURN]].concat().concat(), "was not restored"),
    ];
    for (list, cause) in cases {
        let mut bench = Bench::hooked(DemoRoomShape::Plain);
        bench.poke(LIST, &list);
        bench.assert_trips(cause);
    }

    let mut bench = Bench::hooked(DemoRoomShape::Plain);
    bench.poke(LIST, &list_of(&[call(bench.word(Addr(ENTRIES)))]));
    bench.assert_trips("was not restored");
}

#[test]
fn each_bad_shape_trips() {
    let pointer = GameBuild::Oot.shape_at(0).0;
    let cases = [
        (DemoRoomShape::Plain, pointer, BLOCK.0 - 0x1000, "is in free memory"),
        (DemoRoomShape::Plain, pointer, 0, "outside RDRAM"),
        (DemoRoomShape::Plain, pointer, SHAPE + 2, "not on a multiple of 4"),
        (DemoRoomShape::Plain, SHAPE, 0x0400_0000, "unknown type"),
        (DemoRoomShape::Plain, SHAPE, 0x0300_0000, "only Majora's Mask"),
        (DemoRoomShape::Plain, SHAPE, 0x0101_0000, "type changed from 0 to 1"),
        (DemoRoomShape::Plain, SHAPE + 4, BLOCK.0 - 0x1000, "is in free memory"),
        (DemoRoomShape::Plain, SHAPE + 4, 0x0300_0100, "another room's entries"),
        (DemoRoomShape::Picture, SHAPE, 0x0001_0000, "type changed from 1 to 0"),
        (DemoRoomShape::Picture, SHAPE, 0x0103_0000, "unknown form"),
        (DemoRoomShape::Picture, SHAPE + 0x14, 0, "own pictures"),
        (DemoRoomShape::Pictures, SHAPE + 8, 0, "own pictures"),
        (DemoRoomShape::FullCulled, SHAPE, 0x0241_0000, "overran the stack"),
    ];
    for (shape, at, word, cause) in cases {
        let mut bench = Bench::hooked(shape);
        bench.poke(at, &[word]);
        bench.assert_trips(cause);
    }
}

#[test]
fn one_rooms_hook_trips_on_every_other_room() {
    for shape in DemoRoomShape::ALL {
        let mut bench = Bench::hooked(DemoRoomShape::Plain);
        bench.pass(Passage::Door(Some(shape)));
        bench.point(0, SHAPE);
        let is_backdrop = matches!(shape, DemoRoomShape::Picture | DemoRoomShape::Pictures);
        bench.assert_trips(if is_backdrop { "type changed" } else { "another room's entries" });
    }
}

#[test]
fn a_block_may_be_freed_two_frames_after_its_last_pointer_has_gone() {
    for (frames, trip) in [(0, Some("is in free memory")), (1, Some("had not finished")), (2, None)] {
        let mut bench = Bench::hooked(DemoRoomShape::Plain);
        bench.point(0, bench.rooms()[0].file.unwrap().0 + 0x40);
        bench.run(frames);
        bench.change_heap(|heap| heap.free(BLOCK));
        match trip {
            Some(cause) => bench.assert_trips(cause),
            None => bench.assert_sound(),
        }
    }
}

#[test]
fn the_camera_reads_the_shape_of_a_room_that_is_loading() {
    let mut bench = Bench::hooked(DemoRoomShape::Plain);
    let own = bench.rooms()[0].file.unwrap() + 0x40;
    bench.console.rooms.pass(Passage::Door(None));
    bench.run(1);
    bench.point(1, own.0);
    bench.point(0, BLOCK.0 - 0x1000);
    bench.assert_trips("the camera");
}

#[test]
fn the_engines_own_rooms_pass() {
    for name in crate::engine::engine_index().keys() {
        let image = ram(&format!("engine/{name}"));
        let game = game_of(&image);
        let offset = match name.split('-').nth(1) {
            Some("hackeroot") => 0x11CE8,
            Some("mm") => 0x186E8,
            _ => 0x11CC4,
        };
        assert_eq!(shape_pointer(&game), game.chain.play + offset);
        let drawn = drawn_in_image(&image);
        assert!(!drawn.is_hooked && drawn.has_own_model && drawn.triangles.is_empty(), "{name}");
    }
}

#[test]
fn the_status_follows_the_orders() {
    let sandbox = Sandbox::new();
    let mut game = sandbox.stand_in("--fps 200 --build f3dex3");
    for (order, room, rooms_drawn) in
        [("door", 1, 1), ("hall full-culled", 12, 2), ("turn-back", 1, 2), ("leave-hall", 1, 1), ("next", 0, 1)]
    {
        game.pass(order);
        game.run_frames(1);
        let status = game.order("status");
        assert!(status["room"] == room && status["rooms_drawn"] == rooms_drawn, "{order}: {status}");
        assert!(status["own_model"] == true && status["foreign_triangles"] == 0 && status["rooms_hooked"] == 0);
    }
    game.assert_unharmed();
}
