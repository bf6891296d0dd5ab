//! The Blender add-on.

use crate::support::*;
use std::io::Read;

#[test]
fn the_zip_has_every_file_of_the_add_on_and_names_the_binary_that_wrote_it() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.json("blender")["path"], "plumb64-blender.zip");
    let mut zip = zip::ZipArchive::new(std::fs::File::open(sandbox.path("plumb64-blender.zip")).unwrap()).unwrap();
    let mut unpacked = |name: &str| {
        let mut text = String::new();
        zip.by_name(&format!("plumb64_blender/{name}")).expect(name).read_to_string(&mut text).unwrap();
        text
    };
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/blender/plumb64_blender")).unwrap().flatten() {
        if entry.path().is_file() {
            assert_eq!(unpacked(&entry.file_name().to_string_lossy()), std::fs::read_to_string(entry.path()).unwrap());
        }
    }
    let version = env!("CARGO_PKG_VERSION").replace('.', ", ");
    assert!(unpacked("__init__.py").contains(&format!("\"version\": ({version})")));
    let made_by: serde_json::Value = serde_json::from_str(&unpacked("made_by.json")).unwrap();
    assert!(same_file::is_same_file(made_by["binary"].as_str().unwrap(), PROGRAM).unwrap());
}

#[test]
#[ignore = "needs Blender"]
fn it_installs_in_blender_and_works_against_the_demo() {
    let sandbox = Sandbox::new();
    let mut game = sandbox.stand_in("");
    // He would run off from where he is warped to.
    game.order("pause");
    let ran = ran(&mut blender::running("against_the_demo.py", &sandbox, &game));
    assert!(ran.code == 0 && ran.err.contains("\nOK"), "{}\n{}", ran.out, ran.err);
    game.order("resume");
    game.run_frames(3);
    game.assert_unharmed();
}
