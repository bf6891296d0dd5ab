//! Telling an output from the files that must not be overwritten.

use crate::support::*;
use plumb64::formats::Document;
use plumb64::playtest::log::is_log;
use std::path::Path;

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
