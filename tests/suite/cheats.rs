//! The cheat files of Project64's versions.

use crate::support::*;

const KEY: &str = "[00000000-00000000-C:45]";

/// `fixed.gz` after an edit, its codes in `fix.gs`, and `game.z64` with this name in its header.
fn edited(edit: &str, rom_name: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("{edit} --file @oot-courtyard-broken.ram.gz --output fixed.gz"));
    sandbox.ok("export fix.gs --file fixed.gz");
    let mut rom = cartridge::cartridge("oot-courtyard", 0);
    poke(&mut rom, 0x20, format!("{rom_name:20}").as_bytes());
    sandbox.write("game.z64", rom);
    sandbox
}

#[test]
fn a_hack_with_the_retail_name_is_filed_under_the_shared_key_too() {
    let sandbox = edited("fix 58", "THE LEGEND OF ZELDA");
    let notes = sandbox.ok("export fix.cht --rom game.z64 --file fixed.gz").err;
    assert!(notes.contains("Config\\Cheats-User") && notes.contains("hides the stock cheats"), "{notes}");
    let cheat =
        format!("Name=THE LEGEND OF ZELDA\n\n$Collision\\fix\nNote=Made by plumb64\n{}", sandbox.text("fix.gs"));
    assert_eq!(sandbox.text("fix.cht"), format!("{KEY}\n{cheat}\n[11223344-55667788-C:45]\n{cheat}"));
}

#[test]
fn the_legacy_format_has_the_codes_on_one_line_and_keeps_names_as_text() {
    let sandbox = edited("fix 58", "A\"B//C\n[D]");
    sandbox.ok("export fix.cht --format project64-legacy --rom game.z64 --file fixed.gz");
    let codes = sandbox.text("fix.gs").trim().replace('\n', ",");
    let expected = format!("{KEY}\nName=A B  C [D]\nCheat0=\"Collision\\fix\",{codes}\nCheat0_N=Made by plumb64\n");
    assert_eq!(sandbox.text("fix.cht"), expected);
}

#[test]
fn a_fix_that_project64_1_6_would_cut_short_is_refused() {
    let sandbox = edited("flip 0-20", "HACK");
    sandbox.refuses("export fix.cht --format project64-legacy --rom game.z64 --file fixed.gz", "after the first 100");
    assert!(!sandbox.path("fix.cht").exists());
}
