//! Telling an output from the files that must not be overwritten.

use crate::support::served::Served;
use crate::support::*;
use plumb64::formats::Document;
use plumb64::playtest::log::is_log;
use serde_json::Value;
use std::path::{Path, PathBuf};

const SCENE: &str = "--file @scenes/courtyard.zscene";

/// Each kind of output, by the name of its fixture, and the command that writes it to `OUT`.
const OUTPUTS: [(&str, &str); 13] = [
    ("add-on.zip", "blender OUT"),
    ("map.svg", "map OUT --no-explore --file one.c"),
    ("report.html", "report fall.plog --output OUT"),
    ("dump.ram", "dump OUT --file fixed.ram"),
    ("baseline.json", "check one.c --write-baseline OUT"),
    ("edits.patch", "export OUT --format patch --file fixed.ram"),
    ("export.c", "export OUT --format c --file one.c"),
    ("export.obj", "export OUT --format obj --file one.c"),
    ("export.zscene", "export OUT --format zscene --file one.c"),
    ("gameshark.gs", "export OUT --format gameshark --file fixed.ram"),
    ("project64.cht", "export OUT --format project64 --file fixed.ram"),
    ("legacy.cht", "export OUT --format project64-legacy --file fixed.ram"),
    ("mupencheat.txt", "export OUT --format mupen64plus --file fixed.ram"),
];

fn stored(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored").join(name)
}

/// With the inputs of [`OUTPUTS`].
fn with_inputs() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("one.c", C);
    sandbox.write("fall.plog", std::fs::read(stored("v2/fall.plog")).unwrap());
    sandbox.ok("fix 44 --file @oot-courtyard-broken.ram.gz --output fixed.ram");
    sandbox
}

#[track_caller]
fn assert_spared(sandbox: &Sandbox, command: &str, name: &str, cause: &str) {
    let before = sandbox.read(name);
    sandbox.refuses(&command.replace("OUT", name), cause);
    assert!(sandbox.read(name) == before, "`{command}` has changed {name}");
}

#[test]
fn no_output_replaces_an_authors_file_unless_forced() {
    let sandbox = with_inputs();
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    zip.start_file("my_add_on/__init__.py", zip::write::SimpleFileOptions::default()).unwrap();
    let files: [(&str, Vec<u8>); 12] = [
        ("mine.c", C.into()),
        ("mine.obj", "v 0 0 0\nv 0 0 9\nv 9 0 0\nf 1 2 3\n".into()),
        ("mine.zscene", std::fs::read(golden("scenes/courtyard.zscene")).unwrap()),
        ("hack.z64", [&[0x80, 0x37, 0x12, 0x40][..], &[0; 4092]].concat()),
        ("mine.svg", "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 9 9\"></svg>".into()),
        ("mine.html", "<!DOCTYPE html><title>Playtest report</title>".into()),
        ("mine.zip", zip.finish().unwrap().into_inner()),
        ("mine.gs", "8111A604 03E7\n".into()),
        ("mine.cht", "[EC7011B7-7616D72B-C:45]\nName=Mine\n\n$Rupees\n8111A604 03E7\n".into()),
        ("mine.json", "{\"version\": 1}".into()),
        ("plumb64.patch", "--- a/z_player.c\n".into()),
        ("yard.blend", "BLENDER-v402\0\0\0\0".into()),
    ];
    for (name, bytes) in &files {
        sandbox.write(name, bytes);
    }
    for (_, command) in OUTPUTS {
        for (name, _) in &files {
            assert_spared(&sandbox, command, name, "--force");
        }
        sandbox.write("forced", "mine");
        sandbox.ok(&format!("{} --force", command.replace("OUT", "forced")));
        assert_ne!(sandbox.read("forced"), b"mine", "{command}");
    }
}

#[test]
fn an_output_replaces_an_empty_file_and_its_own_kind_but_no_other() {
    let sandbox = with_inputs();
    for (name, command) in OUTPUTS {
        sandbox.write(name, "");
        sandbox.ok(&command.replace("OUT", name));
        sandbox.ok(&command.replace("OUT", name));
    }
    for (own, command) in OUTPUTS {
        for (name, _) in OUTPUTS.into_iter().filter(|(name, _)| *name != own) {
            assert_spared(&sandbox, command, name, "--force");
        }
    }
}

#[test]
fn the_outputs_of_release_0_1_0_are_replaced() {
    let sandbox = with_inputs();
    for (name, command) in OUTPUTS {
        let packed = std::fs::read(stored(&format!("outputs-0.1.0/{name}.gz"))).unwrap();
        sandbox.write(name, plumb64::formats::image::gunzip(&packed).unwrap());
        sandbox.ok(&command.replace("OUT", name));
    }
}

#[test]
fn an_export_that_its_author_has_added_to_is_his() {
    let sandbox = with_inputs();
    let additions = [
        ("export.c", "BgCamInfo cameras[] = {\n    { 1, 0, NULL },\n};\n"),
        ("export.obj", "g Bridge\nf 3 2 1\n"),
        ("gameshark.gs", "8111A604 03E7\n"),
        ("project64.cht", "\n$Rupees\n8111A604 03E7\n"),
        ("legacy.cht", "Cheat1=\"Rupees\",8111A604 03E7\n"),
        ("mupencheat.txt", " cn Rupees\n  8111A604 03E7\n"),
    ];
    for (name, addition) in additions {
        let (_, command) = OUTPUTS.into_iter().find(|(output, _)| *output == name).unwrap();
        sandbox.ok(&command.replace("OUT", name));
        // Git on Windows changes line endings, and that is no addition.
        sandbox.write(name, sandbox.text(name).replace('\n', "\r\n"));
        sandbox.ok(&command.replace("OUT", name));
        sandbox.write(name, sandbox.text(name) + addition);
        assert_spared(&sandbox, command, name, "--force");
    }
}

#[test]
fn an_edit_replaces_a_file_of_its_inputs_kind_and_export_spares_the_edited_copy() {
    let sandbox = with_inputs();
    sandbox.write("mine.c", C);
    sandbox.write("player.c", "int health = 3;\n");
    sandbox.write("mine.zscene", std::fs::read(golden("scenes/hills.zscene")).unwrap());
    sandbox.ok("flip 0 --file one.c --output mine.c");
    sandbox.ok(&format!("flip 0 {SCENE} --output mine.zscene"));
    sandbox.ok("flip 0 --file @oot-courtyard.ram.gz --output fixed.ram");
    for name in ["player.c", "mine.zscene", "fixed.ram"] {
        assert_spared(&sandbox, "flip 0 --file one.c --output OUT", name, "input's kind");
    }
    for command in ["flip 0 --file fixed.ram --output OUT", "overlay off --file fixed.ram --output OUT"] {
        assert_spared(&sandbox, command, "mine.zscene", "input's kind");
    }
    for name in ["mine.c", "mine.zscene"] {
        assert_spared(&sandbox, "export OUT --file one.c", name, "--force");
    }
    sandbox.ok("flip 0 --file one.c --output player.c --force");
    assert_eq!(sandbox.text("player.c"), sandbox.text("mine.c"));
}

#[test]
fn force_replaces_neither_an_input_nor_a_log() {
    let sandbox = with_inputs();
    sandbox.write("copy.plog", sandbox.read("fall.plog"));
    for (_, command) in OUTPUTS {
        assert_spared(&sandbox, &format!("{command} --force"), "copy.plog", "playtest log");
    }
    sandbox.write("hack/scene.c", format!("#include \"scene.h\"\n{C}"));
    sandbox.write("hack/scene.h", "#define ROOMS 1\n");
    for command in [
        "map OUT --file hack/scene.c",
        "export OUT --format c --file hack/scene.c",
        "flip 0 --file hack/scene.c --output OUT",
        "load hack/scene.c --file fixed.ram --output OUT",
        "check hack --write-baseline OUT",
    ] {
        for name in ["hack/scene.c", "hack/scene.h"] {
            assert_spared(&sandbox, &format!("{command} --force"), name, "is the input");
        }
    }
    assert_spared(&sandbox, "dump OUT --file fixed.ram --force", "fixed.ram", "is the input");
}

#[test]
fn record_and_serve_follow_the_rule_and_force_lasts_for_one_request() {
    let sandbox = Sandbox::new();
    let game = sandbox.stand_in("");
    let record = format!("record OUT --seconds 1 {}", game.source);
    sandbox.write("notes.txt", "mine");
    assert_spared(&sandbox, &record, "notes.txt", "--force");
    sandbox.ok(&format!("{} --force", record.replace("OUT", "notes.txt")));
    assert_spared(&sandbox, &format!("{record} --force"), "notes.txt", "playtest log");

    let mut served = Served::start(&sandbox, &game.source);
    sandbox.write("first.c", C);
    sandbox.write("second.c", C);
    served.result("export first.c --force", &Value::Null);
    for request in ["export second.c", "dump second.c", "record second.c", "blender second.c"] {
        served.refuses(request, &Value::Null, "--force");
    }
    assert!(sandbox.text("first.c") != C && sandbox.text("second.c") == C);
}

#[test]
fn a_hard_link_to_the_input_is_refused_as_the_output() {
    let sandbox = Sandbox::new();
    sandbox.write("scene.c", C);
    std::fs::hard_link(sandbox.path("scene.c"), sandbox.path("twin.c")).unwrap();
    sandbox.refuses("flip 0 --file scene.c --output twin.c", "is the input");
    assert_eq!(sandbox.text("twin.c"), C);
}

#[test]
fn a_document_names_the_includes_that_hold_no_collision_too() {
    let sandbox = Sandbox::new();
    let includes = "#include \"common.h\"\n#if 0\n#include \"old.c\"\n#endif\n#include \"absent.h\"\n\
        u64 texture[] = {\n  #  include \"texture.inc.c\"\n};\n";
    sandbox.write("scenes/scene.c", format!("{includes}{C}"));
    sandbox.write("common.h", "#include \"common.h\"\r\n#include \"scenes\\deep.h\"\r\n");
    for name in ["old.c", "texture.inc.c", "deep.h", "unrelated.c"] {
        sandbox.write(&format!("scenes/{name}"), "0,\n");
    }
    let paths = Document::open(&sandbox.path("scenes/scene.c")).unwrap().paths();
    let names: Vec<_> = paths.iter().map(|path| path.file_name().unwrap()).collect();
    assert_eq!(names, ["scene.c", "common.h", "old.c", "texture.inc.c", "deep.h"]);
}

#[test]
fn a_playtest_log_is_told_by_its_content() {
    let sandbox = Sandbox::new();
    let log = std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored/v1/fall.plog")).unwrap();
    let newer = br#"{"start": {"format": "plumb64-playtest", "version": 9, "tester": "Ann"}}"#;
    sandbox.write("renamed.html", &log);
    sandbox.write("cut.plog", &log[..log.len() / 2]);
    sandbox.write("newer.plog", plumb64::formats::image::gzip(newer));
    for name in ["renamed.html", "cut.plog", "newer.plog"] {
        assert!(is_log(&sandbox.path(name)), "{name}");
    }
    sandbox.write("page.plog", "<html>plumb64-playtest</html>");
    for path in [sandbox.path("page.plog"), sandbox.path("absent"), sandbox.path(""), golden("oot-courtyard.ram.gz")] {
        assert!(!is_log(&path), "{path:?}");
    }
}
