//! plumb64's answers against those that the games' own routines gave.

use crate::support::*;
use plumb64::collision::{Budget, Grid, Lists, Lookup};
use plumb64::formats::ByteOrder;
use plumb64::formats::records::encode_lookup;

#[test]
fn info_agrees_with_the_index() {
    let sandbox = Sandbox::new();
    for (name, facts) in index() {
        let info = sandbox.json(&format!("info --file @{name}.ram.gz"));
        let shared: Vec<_> = facts.as_object().unwrap().iter().filter(|(field, _)| info.get(field).is_some()).collect();
        assert_eq!(shared.len(), 17, "{name}");
        shared.into_iter().for_each(|(field, value)| assert_eq!(&info[field], value, "{name}: {field}"));
    }
    let info = sandbox.json("info --file @oot-courtyard.ram.gz");
    assert_eq!((&info["profile"], &info["scene_name"]), (&"oot-ntsc-1.0".into(), &"Kokiri Forest".into()));
    assert!(sandbox.json("info --file @hack-hills.ram.gz")["profile"].is_null());
}

#[test]
fn probe_gives_every_floor() {
    let sandbox = Sandbox::new();
    for name in index().keys() {
        let mut wrong = sandbox.wrong_floors(name, &format!("--file @{name}.ram.gz"));
        if name.starts_with("z64rom") {
            // On a shared edge either triangle is right: the game's must be there too, at the same height.
            let mesh = scene_of(&ram(name)).mesh;
            wrong.retain(|(row, answer)| {
                let cells: Vec<f32> = row.split('\t').map(|cell| cell.parse().unwrap()).collect();
                let theirs = plumb64::collision::geometry::height_at(
                    mesh.corners(cells[4] as usize).unwrap(),
                    [cells[0], 0.0, cells[2]],
                );
                theirs.map(f64::from) != answer["floor_y"].as_f64()
            });
        }
        assert_eq!(wrong, [], "{name}");
    }
}

#[test]
fn a_rebuilt_lookup_is_the_games_own_byte_for_byte() {
    for name in index().keys() {
        let (ram, scene) = (ram(name), scene_of(&ram(name)));
        let grid = Grid::new(scene.mesh.bounds, scene.context.grid.cells);
        assert_eq!(grid, scene.context.grid, "{name}");
        let [heads, nodes] = encode_lookup(&Lookup::fresh(&Lists::build(&scene.mesh, &grid, scene.engine())));
        assert_eq!(nodes.len(), 4 * usize::from(scene.context.used), "{name}");
        assert!(
            ram[scene.context.cells.offset()..].starts_with(&heads)
                && ram[scene.context.nodes.offset()..].starts_with(&nodes),
            "{name}"
        );
    }
}

#[test]
fn budgets_are_the_games_own() {
    for (name, fixed_camera) in [
        ("oot-courtyard", false),
        ("oot-gc-room", true),
        ("oot-jumble", false),
        ("mm-courtyard", false),
        ("mm-hills", false),
    ] {
        let scene = scene_of(&ram(name));
        let budget = Budget::of(scene.engine(), Some(scene.chain.scene_id), fixed_camera, scene.mesh.triangles.len());
        assert_eq!(budget, Budget { cells: scene.context.grid.cells, nodes: scene.context.capacity.into() }, "{name}");
    }
}

#[test]
fn check_finds_the_planted_faults_and_no_others() {
    let sandbox = Sandbox::new();
    let expected = [
        "error zero-normal [18]",
        "error not-unit [48]",
        "error off-plane [44]",
        "error off-plane [58]",
        "warning flipped [4]",
        "warning opposed [4]",
    ];
    assert_eq!(sandbox.findings("--file @oot-courtyard-broken.ram.gz"), expected);
    assert_eq!(sandbox.run("check --file @oot-courtyard-broken.ram.gz").code, 1);
    for name in ["oot-courtyard", "mm-hills", "hack-hills", "z64rom-courtyard"] {
        sandbox.ok(&format!("check --strict --file @{name}.ram.gz"));
    }
    sandbox.ok("check --file @oot-jumble.ram.gz");
    assert_eq!(sandbox.run("check --strict --file @oot-jumble.ram.gz").code, 1);
    sandbox.ok("check --strict --allow lowest-corner --allow bad-spawn --file @oot-jumble.ram.gz");
    let folded = sandbox.run("check --file @oot-courtyard-blank.ram.gz --file @scenes/courtyard-broken.zscene").out;
    assert!(
        folded.contains("and 83 more") && folded.contains("93 errors, 2 warnings in 176 triangles of 2 meshes\n"),
        "{folded}"
    );
}

/// As in a real game: noise, an earlier scene with its dead PlayState, a practice ROM's copy, and pointers on a stack.
#[test]
fn a_hack_is_found_among_clutter() {
    let sandbox = Sandbox::new();
    for name in ["hack-hills", "hackeroot-courtyard", "mm-courtyard"] {
        let (clean, facts) = (ram(name), index()[name].clone());
        let (mut cluttered, mut random) = (clean.clone(), fastrand::Rng::with_seed(7));
        random.fill(&mut cluttered[0x400..0x10_0000]);
        let (play, scene, table) =
            (offset(&facts["play_state"]), offset(&facts["scene_base"]), offset(&facts["segment_table"]));
        for (at, running) in [(0x2_0000, 0), (0x4_0000, 1)] {
            poke(&mut cluttered, at, &clean[play..play + 0x2400]);
            cluttered[at + 0x9B] = running;
        }
        poke(&mut cluttered, 0x6_0000, &clean[scene..scene + 0x1000]);
        poke(&mut cluttered, 0x7_0000, &clean[table..table + 12]);
        sandbox.write("cluttered.ram", ByteOrder::WordSwapped.swapped(&cluttered));
        let info = sandbox.json("info --file cluttered.ram");
        for field in ["segment_table", "play_state", "collision_context", "header", "scene_id", "player_floor"] {
            assert_eq!(info[field], facts[field], "{name}: {field}");
        }
    }
}

#[test]
fn pointers_that_are_still_segmented_are_followed() {
    let (mut ram, facts) = (ram("oot-courtyard"), index()["oot-courtyard"].clone());
    let wanted = scene_of(&ram).mesh;
    for field in [0x10, 0x18, 0x1C, 0x20, 0x28].map(|field| offset(&facts["header"]) + field) {
        let pointer = u32::from_be_bytes(ram[field..field + 4].try_into().unwrap());
        poke(&mut ram, field, &(pointer - 0x803A_E960 + 0x0200_0000).to_be_bytes());
    }
    assert_eq!(scene_of(&ram).mesh, wanted);
}

#[test]
fn bad_states_get_a_plain_message_and_no_write() {
    let (sandbox, clean) = (Sandbox::new(), ram("oot-courtyard"));
    let scene = scene_of(&clean);
    let (play, context, header) =
        (scene.chain.play.offset(), scene.chain.context.offset(), scene.context.header.offset());
    let first = scene.lookup.heads.iter().copied().find(|&head| head != 0xFFFF).unwrap();
    type Poke<'a> = (usize, &'a [u8]);
    let cases: [(&[Poke], &str); 10] = [
        (&[(0, &[0; 0x200])], "exception vectors"),
        (&[(context, &[0; 0x50])], "no scene yet"),
        (&[(context, &[0; 0x50]), (0x67F0, &[0; 8])], "another game"),
        (&[(play + 0x98, &[0; 4]), (play + 0x74, &[0; 16])], "in a menu"),
        (&[(play + 0x9C, &[0; 4])], "still loading"),
        (&[(header + 0x18, &[0x80, 0x3F, 0xFF, 0xF0])], "88 triangles at 0x803FFFF0 lie outside RDRAM"),
        (&[(header + 0x14, &[0xFF, 0xFF])], "65535 triangles"),
        (&[(context + 0x48, &[0x90, 0, 0, 0])], "outside RDRAM"),
        (&[(context + 0x46, &[0xF0, 0])], "had room for 8681"),
        (&[(scene.context.nodes.offset() + 4 * usize::from(first) + 2, &first.to_be_bytes())], "loops"),
    ];
    for (pokes, cause) in cases {
        let mut ram = clean.clone();
        pokes.iter().for_each(|(at, bytes)| poke(&mut ram, *at, bytes));
        sandbox.write("bad.ram", ram);
        sandbox.refuses("info --file bad.ram", cause);
        sandbox.refuses("fix --all --file bad.ram --output out.ram", cause);
        assert!(!sandbox.path("out.ram").exists());
        let doctor = sandbox.run("doctor --file bad.ram");
        assert!(doctor.code == 2 && doctor.out.contains(cause), "{doctor:?}");
    }
}

#[test]
fn a_users_profile_names_a_hack() {
    let sandbox = Sandbox::new();
    let profile = "\u{FEFF}version = 1\r\ngame = \"oot\"\r\n[[release]]\r\nname = \"hills\"\r\nsegment_table = 0x80171A48\r\n[scenes]\r\n110 = \"Downs\"\r\n";
    sandbox.write("config/games/hills.toml", profile);
    let info = sandbox.json("info --file @hack-hills.ram.gz");
    assert_eq!((&info["profile"], &info["scene_name"]), (&"hills".into(), &"Downs".into()));
    sandbox.write("config/games/hills.toml", profile.replace("name", "nmae"));
    sandbox.refuses("info --file @hack-hills.ram.gz", "hills.toml: line 4: unknown field `nmae`");
    sandbox.write("config/games/hills.toml", profile.replace("= 1", "= 2"));
    sandbox.refuses("info --file @hack-hills.ram.gz", "version 2");
}

#[test]
fn the_map_has_a_legend_and_marks_the_findings() {
    let sandbox = Sandbox::new();
    sandbox.write("a&b.ram", ram("oot-courtyard-broken"));
    // Two of the six faults are shown as the causes of leaks.
    sandbox.ok("map walked.svg --file a&b.ram");
    let explored = sandbox.json("explore --file a&b.ram")["findings"].as_array().unwrap().len();
    assert_eq!(sandbox.text("walked.svg").matches(">y ").count(), explored - 2);
    sandbox.ok("map map.svg --no-explore --colour special --file a&b.ram");
    let svg = sandbox.text("map.svg");
    assert_eq!(svg.matches(">y ").count(), 6);
    assert!(
        ["a&amp;b.ram", "Legend: special", ">exit<", ">void<", "zero-normal, triangle 18"]
            .iter()
            .all(|part| svg.contains(part))
    );
}
