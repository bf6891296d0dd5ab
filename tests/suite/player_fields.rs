//! Finding the player's fields, and warping him, in builds that have moved them.

use crate::engine::engine_index;
use crate::support::*;
use fastrand::Rng;
use plumb64::formats::records::{Fields, floats, words};
use plumb64::game::{AttachedGame, LiveCollision, Player};
use plumb64::memory::Addr;
use plumb64::patch::warp::{self, WarpPlan};
use serde_json::Value;
use std::collections::BTreeMap;

/// A point above a floor of the park, and lower than the spawn.
const TARGET: [f32; 3] = [-276.0, -140.5, 979.0];

fn hex(number: &Value) -> usize {
    usize::from_str_radix(number.as_str().unwrap().trim_start_matches("0x"), 16).unwrap()
}

/// The length of each field that a warp may write. `velocity` includes the actor's speed.
fn writable_length(field: &str) -> usize {
    match field {
        "home.pos" | "world.pos" | "prevPos" => 12,
        "velocity" => 16,
        "floorPoly" | "speedXZ" => 4,
        "bgCheckFlags" | "fallStartHeight" => 2,
        "floorBgId" => 1,
        _ => 0,
    }
}

/// The bytes of a Player, and where his fields truly are.
#[derive(Clone)]
struct Build {
    bytes: Vec<u8>,
    truth: BTreeMap<&'static str, usize>,
}

impl Build {
    fn set(&mut self, field: &str, further: usize, bytes: &[u8]) {
        poke(&mut self.bytes, self.truth[field] + further, bytes);
    }

    /// Adds bytes as a hack's new field would.
    fn insert(&mut self, at: usize, bytes: &[u8]) {
        self.bytes.splice(at..at, bytes.iter().copied());
        for offset in self.truth.values_mut().filter(|offset| **offset >= at) {
            *offset += bytes.len();
        }
    }

    fn splits_a_vector(&self, at: usize) -> bool {
        let vectors = ["home.pos", "world.pos", "velocity", "prevPos"];
        vectors.iter().any(|field| (self.truth[field] + 1..self.truth[field] + writable_length(field)).contains(&at))
    }

    fn place(&mut self, position: [f32; 3], velocity: [f32; 3], speed: f32) {
        // The game moves an actor by one and a half times its velocity.
        let mut previous = [0, 1, 2].map(|k| position[k] - 1.5 * velocity[k]);
        if velocity[1] == -4.0 {
            previous[1] = position[1];
            self.set("floorPoly", 8, &floats(&[position[1]]));
            self.set("fallStartHeight", 0, &(position[1] as i16).to_be_bytes());
        } else {
            self.set("bgCheckFlags", 0, &[0, 0]);
        }
        self.set("home.pos", 0, &floats(&position));
        self.set("world.pos", 0, &floats(&position));
        self.set("prevPos", 0, &floats(&previous));
        self.set("velocity", 0, &floats(&[velocity[0], velocity[1], velocity[2], speed]));
        self.set("speedXZ", 0, &floats(&[speed]));
    }

    fn turn(&mut self, heading: i16, facing: i16) {
        self.set("world.pos", 14, &heading.to_be_bytes());
        self.set("speedXZ", 4, &heading.to_be_bytes());
        self.set("shape.rot.y", 0, &facing.to_be_bytes());
    }

    fn hold_stick(&mut self, angle: u8, direction: u8) {
        self.set("speedXZ", 0x0F, &[[angle; 4], [direction; 4]].concat());
    }

    fn fall(&mut self, start: i16, distance: i16) {
        self.set("fallStartHeight", 0, &[start.to_be_bytes(), distance.to_be_bytes()].concat());
    }
}

struct Situation {
    name: &'static str,
    arrange: fn(&mut Build),
}

const SITUATIONS: [Situation; 9] = [
    Situation { name: "as in the image", arrange: |_| () },
    Situation { name: "at the origin", arrange: |build| build.place([0.0; 3], [0.0, -4.0, 0.0], 0.0) },
    Situation { name: "on a ledge", arrange: |build| build.place([-350.0, 50.0, -400.0], [0.0, -4.0, 0.0], 0.0) },
    Situation {
        name: "running",
        arrange: |build| {
            build.place([200.0, 0.0, 300.0], [0.0, -4.0, 6.0], 6.0);
            build.turn(0, 0);
            build.hold_stick(16, 0);
        },
    },
    Situation {
        name: "running with the stick at angle 0",
        arrange: |build| {
            build.place([200.0, 30.0, 300.0], [6.0, -4.0, 0.0], 6.0);
            build.turn(0x4000, 0x4000);
            build.hold_stick(0, 0);
        },
    },
    Situation {
        name: "accelerating",
        arrange: |build| {
            build.place([10.0, 0.0, 20.0], [0.0, -4.0, 2.0], 2.0);
            build.set("speedXZ", 0, &floats(&[4.0]));
            build.set("speedXZ", 0x0F, &[16, 16, 0xFF, 0xFF, 0, 0, 0xFF, 0xFF]);
        },
    },
    Situation {
        name: "sidestepping",
        arrange: |build| {
            build.place([150.0, 0.0, 100.0], [-8.5, -4.0, 0.0], 8.5);
            build.turn(-0x4000, 0);
            build.hold_stick(112, 3);
        },
    },
    Situation {
        name: "jumping",
        arrange: |build| {
            build.place([-900.0, 24.6, 800.0], [0.0, 3.5, 6.0], 6.0);
            build.fall(0, -24);
        },
    },
    Situation {
        name: "falling with no floor",
        arrange: |build| {
            build.place([3000.0, -519.0, 40.0], [-1.0, -20.0, 0.0], 1.0);
            build.set("floorPoly", 0, &[0; 4]);
            build.set("floorPoly", 8, &floats(&[-32000.0]));
            build.fall(70, 589);
        },
    },
];

/// An image in memory, whose player can be replaced.
struct Bench {
    game: AttachedGame,
    scene: LiveCollision,
    player: Addr,
    node: Addr,
    original: Build,
}

impl Bench {
    /// `shift` is how much later than in Ocarina of Time the actor has its velocity.
    fn new(image: &str, shift: usize, size: usize, [state, speed, fall_start]: [usize; 3]) -> Self {
        let game = game_of(&ram(image));
        let scene = game.collision().unwrap();
        let player = game.actors(&scene).unwrap().1.unwrap().at;
        let node = player - game.heap(&game.ram.view()).unwrap().header;
        let truth = BTreeMap::from([
            ("home.pos", 0x08),
            ("world.pos", 0x24),
            ("velocity", 0x5C + shift),
            ("floorPoly", 0x78 + shift),
            ("floorBgId", 0x7D + shift),
            ("bgCheckFlags", 0x88 + shift),
            ("shape.rot.y", 0xB6 + shift),
            ("prevPos", 0x100 + shift),
            ("stateFlags", state),
            ("speedXZ", speed),
            ("fallStartHeight", fall_start),
        ]);
        let original = Build { bytes: game.ram.read(player, size).unwrap(), truth };
        Self { game, scene, player, node, original }
    }

    fn of_engine(name: &str) -> Self {
        let layout = &engine_index()[name]["player_layout"];
        let own = ["stateFlags1", "speedXZ", "fallStartHeight"].map(|field| hex(&layout[field]));
        let shift = if engine_index()[name]["game"] == "mm" { 8 } else { 0 };
        Self::new(&format!("engine/{name}"), shift, hex(&layout["size"]), own)
    }

    fn all() -> Vec<Self> {
        engine_index().keys().map(|name| Self::of_engine(name)).collect()
    }

    /// Puts a build's player in the image. His block grows over its neighbours, which nothing here needs.
    fn install(&self, build: &Build) -> Option<Player> {
        let mut bytes = build.bytes.clone();
        bytes.resize(bytes.len().next_multiple_of(16), 0);
        let size_and_next = words(&[bytes.len() as u32, 0]);
        self.game.ram.write([(self.node + 4, &size_and_next[..]), (self.player, &bytes[..])]).unwrap();
        self.game.actors(&self.scene).unwrap().1
    }

    fn plan(&self) -> plumb64::Result<WarpPlan> {
        warp::plan(&self.game, &self.scene, TARGET)
    }

    /// The build's bytes after the plan. Each write must change something, within one true field.
    #[track_caller]
    fn apply(&self, plan: &WarpPlan, build: &Build, case: &str) -> Vec<u8> {
        let mut bytes = build.bytes.clone();
        for write in &plan.writes {
            let start = write.at.since(self.player);
            let end = start + write.bytes.len();
            let is_inside = build.truth.iter().any(|(field, &at)| at <= start && end <= at + writable_length(field));
            assert!(is_inside, "{case}: +{start:#X} is in none of {:X?}", build.truth);
            assert_ne!(bytes[start..end], write.bytes, "{case}: +{start:#X} needed no change");
            poke(&mut bytes, start, &write.bytes);
        }
        bytes
    }
}

#[test]
fn a_warp_in_hackeroot_leaves_his_function_pointer_alone() {
    let name = "engine-hackeroot-standing";
    let bench = Bench::of_engine(name);
    let pointer = bench.player + hex(&engine_index()[name]["player_layout"]["upperActionFunc"]);
    let before = bench.game.ram.read(pointer, 4).unwrap();
    let plan = bench.plan().unwrap();
    let after = bench.apply(&plan, &bench.original, name);
    assert_eq!(after.f32s_at(0x24), TARGET);
    assert_eq!(after[pointer.since(bench.player)..][..4], before);
}

#[test]
fn his_state_flags_are_read_with_and_without_a_fairy() {
    for (name, facts) in engine_index() {
        let bench = Bench::of_engine(&name);
        let state = [0, 1].map(|k| hex(&facts["player_state"][k]) as u32);
        let mut build = bench.original.clone();
        assert_eq!(bench.install(&build).unwrap().state, state, "{name}");
        build.set("stateFlags", 0x10, &[0; 4]);
        assert_eq!(bench.install(&build).unwrap().state, state, "{name}, with no fairy");
    }
}

#[test]
fn every_field_is_found_and_warped_whatever_he_is_doing() {
    for bench in Bench::all() {
        for Situation { name, arrange } in SITUATIONS {
            let mut build = bench.original.clone();
            arrange(&mut build);
            let player = bench.install(&build).unwrap();
            for (field, offset) in player.fields.named() {
                assert_eq!(offset, Some(build.truth[field]), "{name}: {field}");
            }
            assert_eq!(player.triangle_pointers(player.at)[1], player.at + build.truth["floorPoly"], "{name}");

            let plan = bench.plan().unwrap();
            assert_eq!(plan.notes, [""; 0], "{name}");
            let after = bench.apply(&plan, &build, name);
            let at = |field: &str| build.truth[field];
            assert_eq!(["home.pos", "world.pos", "prevPos"].map(|field| after.f32s_at(at(field))), [TARGET; 3]);
            assert_eq!(after.f32s_at(at("velocity")), [0.0; 3], "{name}");
            assert_eq!([after.u32_at(at("velocity") + 12), after.u32_at(at("speedXZ"))], [0; 2], "{name}");
            assert_eq!(after.u16_at(at("fallStartHeight")) as i16, -140, "{name}");
            assert_eq!(after.u16_at(at("bgCheckFlags")) & 1, 0, "{name}");

            // A paused game can be warped again, and the same warp then has nothing to do.
            bench.install(&Build { bytes: after, ..build });
            assert_eq!(bench.plan().unwrap().writes, [], "{name}");
        }
    }
}

/// What a hack's new fields might hold.
fn new_fields(random: &mut Rng, build: &Build) -> Vec<u8> {
    let count = random.choice([1, 1, 1, 2, 2, 3, 4, 5, 7, 16]).unwrap();
    let kind = random.u8(..7);
    let word = |k: usize| match kind {
        0 | 1 => 0,
        2 => random.u32(..),
        3 => 0x8010_0000 + 4 * random.u32(..0x1_0000),
        4 => random.choice([1.0, -1.0, 0.5, 6.0, 100.0f32]).unwrap().to_bits(),
        5 => random.choice([1, 50, 0x0101_0000, u32::MAX]).unwrap(),
        _ => build.bytes.u32_at(build.truth["world.pos"] + 4 * (k % 3)),
    };
    words(&(0..count).map(word).collect::<Vec<u32>>())
}

#[test]
fn fields_added_anywhere_never_lead_to_a_wrong_write() {
    const BUILDS: u64 = 4000;
    let mut times_found: BTreeMap<&str, u64> = BTreeMap::new();
    let (mut tried, mut warped) = (0, 0);
    for (number, bench) in Bench::all().iter().enumerate() {
        for seed in 0..BUILDS {
            let mut random = Rng::with_seed(seed);
            let situation = &SITUATIONS[random.usize(..SITUATIONS.len())];
            let mut build = bench.original.clone();
            (situation.arrange)(&mut build);
            let mut case = format!("image {number}, seed {seed}, {}", situation.name);
            for _ in 0..random.u8(1..=3) {
                // Half of the additions go right beside a field, where they are the most likely to mislead.
                let field = *random.choice(build.truth.values()).unwrap();
                let anywhere = random.usize(4..build.bytes.len());
                let beside = random.usize(field.saturating_sub(16).max(4)..field + 24);
                let at = if random.bool() { anywhere } else { beside } / 4 * 4;
                if !build.splits_a_vector(at) {
                    let bytes = new_fields(&mut random, &build);
                    case += &format!(", {bytes:02X?} at {at:#X}");
                    build.insert(at, &bytes);
                }
            }
            tried += 1;
            let Some(player) = bench.install(&build) else { continue };
            for field in player.fields.known() {
                *times_found.entry(field).or_default() += 1;
            }
            match bench.plan() {
                Ok(plan) => {
                    let after = bench.apply(&plan, &build, &case);
                    assert_eq!(after.f32s_at(build.truth["world.pos"]), TARGET, "{case}");
                    warped += 1;
                }
                Err(refusal) => assert!(refusal.to_string().contains("he was not moved"), "{case}: {refusal}"),
            }
        }
    }
    // Giving up would be safe too, so it must be the exception.
    println!("{warped} of {tried} warped; {times_found:?}");
    assert!(warped * 100 > tried * 90, "{warped} of {tried}");
    for field in Bench::of_engine("engine-mm-standing").original.truth.keys() {
        assert!(times_found[field] * 100 > tried * 60, "{field}: {times_found:?} of {tried}");
    }
}

#[test]
fn a_field_that_two_places_could_be_is_unknown() {
    let bench = Bench::of_engine("engine-oot-standing");
    let mut build = bench.original.clone();
    build.set("speedXZ", 0, &floats(&[3.0]));
    let speed = build.truth["speedXZ"];
    let twin = build.bytes[speed - 12..speed + 24].to_vec();
    build.insert(speed - 12, &twin);
    assert_eq!(bench.install(&build).unwrap().fields.unknown(), ["speedXZ"]);
    let plan = bench.plan().unwrap();
    assert!(plan.notes.len() == 1 && plan.notes[0].contains("may keep his speed"), "{plan:?}");
    assert_eq!(bench.apply(&plan, &build, "twins").u32_at(build.truth["speedXZ"]), 3f32.to_bits());
}

#[test]
fn the_actors_are_listed_after_a_hack_has_moved_their_links() {
    let bench = Bench::of_engine("engine-hackeroot-door");
    let view = bench.game.ram.view();
    let actors = Player::read(&view, &bench.scene).unwrap().unwrap().actors(&view).unwrap();
    assert!(actors.len() == 14 && actors.contains(&bench.player), "{actors:?}");
    // Every actor gets four bytes before its links, in the place of the last of its functions.
    for &actor in &actors {
        let moved = [&[0; 4][..], &bench.game.ram.read(actor + 0x118, 0x20).unwrap()].concat();
        bench.game.ram.write([(actor + 0x118, &moved[..])]).unwrap();
    }
    let view = bench.game.ram.view();
    assert_eq!(Player::read(&view, &bench.scene).unwrap().unwrap().actors(&view).unwrap(), actors);
}

#[test]
fn a_player_with_only_his_collision_fields_is_still_warped() {
    for (name, facts) in index() {
        let shift = if facts["game"] == "mm" { 8 } else { 0 };
        let bench = Bench::new(&name, shift, 0xA90, [0x66C, 0x828, 0x884]);
        let mut build = bench.original.clone();
        build.set("velocity", 0, &floats(&[1.0, 2.0, 3.0, 4.0]));
        let player = bench.install(&build).unwrap();
        assert_eq!(player.fields.unknown(), ["stateFlags", "speedXZ", "fallStartHeight"], "{name}");
        let plan = bench.plan().unwrap();
        assert_eq!(plan.notes.len(), 2, "{name}");
        let after = bench.apply(&plan, &build, &name);
        let points = ["home.pos", "world.pos", "prevPos", "velocity"].map(|field| after.f32s_at(build.truth[field]));
        assert_eq!(points, [TARGET, TARGET, TARGET, [0.0; 3]], "{name}");
    }
}

#[test]
fn a_damaged_player_is_not_warped() {
    let bench = Bench::of_engine("engine-oot-door");
    for seed in 0..300 {
        let mut random = Rng::with_seed(seed);
        let mut build = bench.original.clone();
        if seed % 2 == 0 {
            random.fill(&mut build.bytes[4..]);
        } else {
            build.bytes.truncate(random.usize(4..0x50));
        }
        bench.install(&build);
        assert!(bench.plan().is_err(), "seed {seed}");
    }
}

#[test]
fn doctor_says_which_fields_are_known() {
    let sandbox = Sandbox::new();
    let whole = sandbox.ok("doctor --file @engine/engine-hackeroot-standing.ram.gz").out;
    assert!(whole.contains("stateFlags +0x670, speedXZ +0x834, fallStartHeight +0x890\n"), "{whole}");
    let partial = sandbox.ok("doctor --file @oot-courtyard.ram.gz").out;
    assert!(partial.contains("not found, and never written: stateFlags, speedXZ, fallStartHeight"), "{partial}");

    let game = sandbox.stand_in_with_spawns("");
    let stand_in = sandbox.ok(&format!("doctor {}", game.source)).out;
    assert!(stand_in.contains("fallStartHeight +0x884") && !stand_in.contains("not found"), "{stand_in}");
}
