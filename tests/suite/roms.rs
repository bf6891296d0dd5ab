//! ROMs, built here with the games' tables around the golden scenes.

use crate::support::*;
use ipl3checksum::CICKind;
use plumb64::formats::records::words;
use plumb64::formats::{ByteOrder, image, yaz0};
use serde_json::json;

#[derive(Clone, Copy, PartialEq)]
pub enum Table {
    Oot,
    Mm,
    Z64rom,
}

type Codec = fn(&[u8]) -> Option<Vec<u8>>;
const PLAIN: Codec = |_| None;
pub const YAZ0: Codec = |plain| Some(yaz0::pack(plain));

/// The healthy scene, the broken one and the grown one, with the ids 0, 1, 2 (MM: 0, 7, 8; z64rom: 5, 6, 9).
pub fn rom(table: Table, scenes: [&str; 3], codec: Codec) -> Vec<u8> {
    let ids = if table == Table::Mm { [0, 7, 8] } else { [0, 1, 2] };
    rom_with_ids(table, scenes, codec, ids, [0, 0])
}

/// The game's own table has the scenes at `ids`, and `stub` in the rows between. An id past its rows is in none.
fn rom_with_ids(table: Table, scenes: [&str; 3], codec: Codec, ids: [usize; 3], stub: [u32; 2]) -> Vec<u8> {
    const FILES: usize = 0x7430;
    let scenes = scenes.map(|name| std::fs::read(golden(&format!("scenes/{name}.zscene"))).unwrap());
    let range =
        |k: usize| [0x200_0000 + 0x1_0000 * k as u32, 0x200_0000 + 0x1_0000 * k as u32 + scenes[k].len() as u32];
    let scene_table = |stride: usize, ids: [usize; 3], rows: usize| {
        let mut bytes = vec![0; stride * rows];
        (0..rows).for_each(|id| poke(&mut bytes, id * stride, &words(&stub)));
        for (k, id) in ids.into_iter().enumerate().filter(|&(_, id)| id < rows) {
            poke(&mut bytes, id * stride, &words(&range(k)));
        }
        [&[0x33; 0x20][..], &bytes, &[0x44; 0x20]].concat()
    };
    let code = if table == Table::Mm { scene_table(0x10, ids, 113) } else { scene_table(0x14, ids, 101) };
    let mut rom = vec![0; 0x11_0000];
    fastrand::Rng::with_seed(1).fill(&mut rom[0x40..FILES]);
    poke(&mut rom, 0, &[0x80, 0x37, 0x12, 0x40]);
    let mut rows =
        vec![0, 0x1060, 0, 0, 0x1060, FILES as u32, 0x1060, 0, FILES as u32, FILES as u32 + 0x2000, FILES as u32, 0];
    for (start, plain) in [(0x100_0000, &code)].into_iter().chain((0..3).map(|k| (range(k)[0], &scenes[k]))) {
        let (at, packed) = (rom.len() as u32, codec(plain));
        rom.extend(packed.as_ref().unwrap_or(plain));
        rom.resize(rom.len().next_multiple_of(16), 0);
        rows.extend([start, start + plain.len() as u32, at, packed.map_or(0, |_| rom.len() as u32)]);
    }
    if table == Table::Z64rom {
        rows.extend([u32::MAX; 8]);
        poke(&mut rom, FILES + 0x200, &scene_table(0x14, [5, 6, 9], 256));
    }
    poke(&mut rom, FILES, &words(&rows));
    let (first, second) = CICKind::CIC_X105.calculate_checksum(&rom).unwrap();
    poke(&mut rom, 0x10, &words(&[first, second]));
    rom
}

const SCENES: [&str; 3] = ["courtyard", "courtyard-broken", "courtyard-grown"];
/// Each has an exit on its floor, and no list of exits.
const NO_EXIT_LIST: &str = "--allow bad-exit";

#[test]
fn every_scene_is_checked_and_fixed_in_each_table_codec_and_byte_order() {
    let (gzip, deflate): (Codec, Codec) =
        (|plain| Some(image::gzip(plain)), |plain| Some(image::gzip(plain)[10..].to_vec()));
    let cases = [
        (Table::Oot, PLAIN, 1),
        (Table::Oot, YAZ0, 1),
        (Table::Mm, YAZ0, 7),
        (Table::Z64rom, YAZ0, 6),
        (Table::Oot, gzip, 1),
        (Table::Oot, deflate, 1),
    ];
    for ((table, codec, broken), order) in cases.into_iter().zip(ByteOrder::ALL.into_iter().cycle()) {
        let sandbox = Sandbox::new();
        sandbox.write("hack.z64", order.swapped(&rom(table, SCENES, codec)));
        let ran = sandbox.run("check --file hack.z64");
        assert!(ran.code == 1 && ran.err.contains("checked 3 of 3 scenes"), "{ran:?}");
        let findings = sandbox.json(&format!("check --file hack.z64 {NO_EXIT_LIST}"))["findings"].clone();
        assert_eq!(
            findings.as_array().unwrap().iter().map(|finding| &finding["scene_id"]).collect::<Vec<_>>(),
            [broken; 6]
        );
        sandbox.refuses("list --file hack.z64", "--scene");
        assert_eq!(sandbox.json("fix --all --file hack.z64 --output fixed.z64")["changed"], json!([4, 18, 44, 48, 58]));
        sandbox.ok(&format!("check --strict --file fixed.z64 {NO_EXIT_LIST}"));
        sandbox.ok(&format!("diff @scenes/courtyard.zscene --file fixed.z64 --scene {broken:#x}"));
        let fixed = order.swapped(&sandbox.read("fixed.z64"));
        let (first, second) = CICKind::CIC_X105.calculate_checksum(&fixed).unwrap();
        assert_eq!(fixed[0x10..0x18], words(&[first, second]));
        sandbox.ok("fix --all --file fixed.z64 --output again.z64");
        assert!(sandbox.read("again.z64") == sandbox.read("fixed.z64"));
    }
}

#[test]
fn a_scene_that_packs_larger_moves_and_spares_its_neighbours() {
    let (sandbox, original) = (Sandbox::new(), rom(Table::Oot, SCENES, YAZ0));
    sandbox.write("hack.z64", &original);
    sandbox.ok("move-vertex 40 261 33 -27 --file hack.z64 --scene 0 --output out.z64");
    let moved = sandbox.read("out.z64");
    assert!(moved.len() > original.len() && moved[0x1_0000..original.len()] == original[0x1_0000..]);
    assert!(sandbox.ok("list --file out.z64 --scene 0").out.contains("v40=261,33,-27"));
    sandbox.refuses("set 3 --surface exit=9 --file hack.z64 --scene 0 --output out.z64", "would grow");
    let mut unknown = original;
    unknown[0x10] ^= 1;
    sandbox.write("unknown.z64", unknown);
    sandbox.refuses("move-vertex 40 261 33 -27 --file unknown.z64 --scene 0 --output out.z64", "might not boot");
}

#[test]
fn scenes_beyond_any_number_of_stubs_keep_their_ids() {
    let (gone, empty, overwritten) = ([0x300_0000, 0x300_1000], [0x300_0000; 2], [u32::MAX; 2]);
    for table in [Table::Oot, Table::Mm] {
        for (ids, stub) in [([0, 10, 99], gone), ([0, 41, 42], empty), ([0, 33, 70], overwritten), ([12, 31, 32], gone)]
        {
            let sandbox = Sandbox::new();
            sandbox.write("hack.z64", rom_with_ids(table, SCENES, PLAIN, ids, stub));
            let ran = sandbox.run("check --file hack.z64");
            assert!(ran.err.contains("checked 3 of 3 scenes") && !ran.err.contains("no row"), "{ids:?}: {ran:?}");
            let checked = sandbox.json(&format!("check --file hack.z64 {NO_EXIT_LIST}"));
            assert_eq!(checked["findings"][0]["scene_id"], ids[1]);
        }
    }
}

#[test]
fn a_scene_in_no_row_gets_one_note() {
    let sandbox = Sandbox::new();
    sandbox.write("hack.z64", rom_with_ids(Table::Oot, SCENES, PLAIN, [0, 1, 999], [0, 0]));
    let ran = sandbox.run("check --file hack.z64");
    let note = "skipped 1 file shaped like a scene but in no row of the scene table, the first at 0x2020000";
    assert_eq!(ran.err.matches(note).count(), 1, "{ran:?}");
}

#[test]
fn fixing_a_whole_rom_gives_every_field_of_an_edit() {
    let sandbox = Sandbox::new();
    sandbox.write("hack.z64", rom(Table::Oot, SCENES, PLAIN));
    for (options, dry_run) in [("--dry-run", true), ("--output fixed.z64", false)] {
        let fixed = sandbox.json(&format!("fix --all --file hack.z64 {options}"));
        assert_eq!(fixed["scenes"][0]["scene_id"], 1);
        for edit in [&fixed, &fixed["scenes"][0]] {
            assert_eq!(edit["changed"], json!([4, 18, 44, 48, 58]));
            assert!(edit["skipped"].is_array() && edit["notes"].is_array() && edit["dry_run"] == dry_run, "{edit}");
            assert_eq!(edit["bytes_written"].as_u64().unwrap() == 0, dry_run);
        }
    }
}

#[test]
fn another_codec_is_refused_by_name() {
    let sandbox = Sandbox::new();
    sandbox.write("lzo.z64", rom(Table::Oot, SCENES, |plain| Some([b"LZO0", plain].concat())));
    sandbox.refuses("check --file lzo.z64", "LZO, which plumb64 does not unpack; use the uncompressed build");
    sandbox.write("other.z64", cartridge::cartridge("oot-gc-room", 0xA5));
    sandbox.refuses("check --file other.z64", "another game");
}

#[test]
fn yaz0_follows_the_format_and_refuses_damage() {
    let packed = [&b"Yaz0\0\0\0\x06\0\0\0\0\0\0\0\0"[..], &[0x80, 0x41, 0x30, 0x00]].concat();
    assert_eq!(yaz0::unpack(&packed, 99).unwrap(), b"AAAAAA");
    assert!(yaz0::pack(b"AAAAAA").starts_with(&packed));
    assert!(yaz0::unpack(&packed[..19], 99).is_err() && yaz0::unpack(&[&packed[..19], &[1]].concat(), 99).is_err());
}
