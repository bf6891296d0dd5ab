use crate::support::cartridge::{Mupen, cartridge};
use crate::support::engines::{HACKEROOT, OOT};
use crate::support::terminal::Terminal;
use crate::support::*;
use plumb64::formats::records::Fields;
use plumb64::memory::Addr;

/// RDRAM with the frame counters put back to where the image has them.
fn unticked(sandbox: &Sandbox, game: &Mupen, name: &str) -> Vec<u8> {
    let (mut now, image) = (sandbox.dump(&game.source), ram(name));
    index()[name]["frame_counters"]
        .as_array()
        .unwrap()
        .iter()
        .map(offset)
        .for_each(|at| poke(&mut now, at, &image[at..at + 4]));
    now
}

#[test]
#[ignore = "needs mupen64plus"]
fn edits_give_the_golden_twin_and_undo_restores_every_byte() {
    let sandbox = Sandbox::new();
    for (from, edit, twin) in [
        ("oot-courtyard-broken", "fix --all", "oot-courtyard"),
        ("oot-courtyard-blank", "fix --all", "oot-courtyard"),
        ("oot-courtyard", "move-vertex 40 260 0 -20", "oot-courtyard-moved"),
    ] {
        let game = Mupen::boot(&sandbox, from, &[], "");
        sandbox.ok(&format!("{edit} {}", game.source));
        assert_same_collision(&sandbox.dump(&game.source), &ram(twin));
        assert_eq!(sandbox.wrong_floors(twin, &game.source), []);
        sandbox.ok(&format!("undo --all {}", game.source));
        assert!(unticked(&sandbox, &game, from) == ram(from), "{from}");
    }
}

#[test]
#[ignore = "needs mupen64plus"]
fn hacks_attach_and_the_dashboard_shows_what_is_underfoot() {
    for (name, underfoot) in [
        ("hack-hills", "#3941"),
        ("hackeroot-courtyard", "#58"),
        ("z64rom-courtyard", "#58"),
        ("mm-hills", "#1563"),
        ("mm-courtyard", "#1 of slot 0, Door_Spiral"),
    ] {
        let sandbox = Sandbox::new();
        let game = Mupen::boot(&sandbox, name, &[], "");
        let info = sandbox.json("info");
        assert_eq!(info["source"]["pid"], game.pid);
        ["segment_table", "collision_context", "header", "player_floor"]
            .iter()
            .for_each(|&field| assert_eq!(info[field], index()[name][field]));
        Terminal::open(&sandbox, "--read-only", (80, 24), &[]).shows(&format!("Floor {underfoot}"));
    }
}

#[test]
#[ignore = "needs mupen64plus"]
fn loads_give_a_fresh_loads_floors_and_undo_gives_back_the_heap() {
    let grown = ram("oot-courtyard-grown");
    for name in ["oot-courtyard", "hackeroot-courtyard", "z64rom-courtyard"] {
        let sandbox = Sandbox::new();
        let game = Mupen::boot(&sandbox, name, &[], "");
        sandbox.ok(&format!("load @scenes/courtyard-grown.zscene {}", game.source));
        let loaded = sandbox.dump(&game.source);
        if name == "z64rom-courtyard" {
            assert!(scene_of(&loaded).mesh == scene_of(&grown).mesh && scene_of(&loaded).context.grid.cells == [16; 3]);
            sandbox.ok(&format!("check {}", game.source));
        } else {
            assert_same_collision(&loaded, &grown);
            assert_eq!(sandbox.wrong_floors("oot-courtyard-grown", &game.source), []);
            sandbox.ok(&format!("load @scenes/hills.zscene {}", game.source));
            let wrong = sandbox.wrong_floors("hack-hills", &game.source);
            assert!(wrong.len() == 2 && wrong.iter().all(|(_, answer)| answer["triangle"] == "dynamic"), "{wrong:?}");
        }
        assert!(heap_of(&sandbox.dump(&game.source)).is_tidy());
        sandbox.ok(&format!("undo --all {}", game.source));
        let back = sandbox.dump(&game.source);
        assert!(scene_of(&back) == scene_of(&ram(name)) && heap_of(&back) == heap_of(&ram(name)), "{name}");
    }
}

#[test]
#[ignore = "needs mupen64plus"]
fn the_overlay_outlasts_two_loads_and_gives_back_the_rooms_shape_and_the_heap() {
    for engine in [OOT, HACKEROOT] {
        let sandbox = Sandbox::new();
        let game = Mupen::boot(&sandbox, engine.name, &[], "");
        let shape = |ram: &[u8]| ram.u32_at(Addr(engine.shape_pointer).offset());
        let first = ram(engine.name);
        for command in ["overlay all --once", "load @engine/stairs.zscene", "load @engine/park.zscene"] {
            sandbox.ok(&format!("{command} {}", game.source));
            let now = sandbox.dump(&game.source);
            let heap = heap_of(&now);
            let is_in_a_block =
                heap.nodes.iter().any(|node| !node.free && heap.span(node).contains(&Addr(shape(&now))));
            assert!(shape(&now) != shape(&first) && is_in_a_block && heap.is_tidy(), "{}: {command}", engine.name);
        }
        sandbox.ok(&format!("overlay off {}", game.source));
        sandbox.ok(&format!("undo --all {}", game.source));
        let back = sandbox.dump(&game.source);
        assert_eq!(shape(&back), shape(&first), "{}", engine.name);
        assert_eq!(heap_of(&back), heap_of(&first), "{}", engine.name);
        assert_same_collision(&back, &first);
    }
}

#[test]
#[ignore = "needs mupen64plus"]
fn its_own_cheat_engine_mends_the_scene_with_exported_codes() {
    let sandbox = Sandbox::new();
    let game = Mupen::boot(&sandbox, "oot-courtyard-broken", &[], "");
    sandbox.ok(&format!("fix --all {}", game.source));
    std::fs::create_dir(sandbox.path("data")).unwrap();
    assert!(!sandbox.ok(&format!("export data/mupencheat.txt {}", game.source)).err.contains("--rom"));
    drop(game);
    let game = Mupen::boot(&sandbox, "oot-courtyard-broken", &["--datadir", "data", "--cheats", "all"], "");
    // It holds cheats back for the first second.
    until("the cheat", || sandbox.findings(&game.source).is_empty());
    let (cheated, healthy) = (scene_of(&sandbox.dump(&game.source)), scene_of(&ram("oot-courtyard")));
    assert!(cheated.mesh == healthy.mesh && cheated.lists == healthy.lists);
}

#[test]
#[ignore = "needs mupen64plus and python3"]
fn a_state_that_it_saved_opens() {
    let sandbox = Sandbox::new();
    sandbox.write("game.z64", cartridge("mm-courtyard", 0xA5));
    let mut saver = sandbox.tool("python3");
    saver
        .args(["-c", include_str!("save_state.py")])
        .envs(["XDG_DATA_HOME", "XDG_CACHE_HOME"].map(|name| (name, sandbox.path(""))));
    let saved = ran(&mut saver);
    assert_eq!(saved.code, 0, "{saved:?}");
    assert_same_collision(&sandbox.dump("--file game.st"), &ram("mm-courtyard"));
}
