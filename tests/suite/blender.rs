//! The Blender add-on.

use crate::support::*;
use std::io::Read;

fn unpacked(sandbox: &Sandbox, name: &str) -> Vec<u8> {
    let mut zip = zip::ZipArchive::new(std::fs::File::open(sandbox.path("plumb64-blender.zip")).unwrap()).unwrap();
    let mut bytes = Vec::new();
    zip.by_name(&format!("plumb64_blender/{name}")).expect(name).read_to_end(&mut bytes).unwrap();
    bytes
}

fn manifest(sandbox: &Sandbox) -> toml::Table {
    toml::from_slice(&unpacked(sandbox, "blender_manifest.toml")).unwrap()
}

#[test]
fn the_zip_has_every_file_of_the_add_on_and_the_program_that_wrote_it() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.json("blender")["path"], "plumb64-blender.zip");
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/blender/plumb64_blender")).unwrap().flatten() {
        if entry.path().is_file() {
            let name = entry.file_name().to_string_lossy().into_owned();
            assert!(unpacked(&sandbox, &name).ends_with(&std::fs::read(entry.path()).unwrap()), "{name}");
        }
    }
    let version = env!("CARGO_PKG_VERSION");
    let start = String::from_utf8(unpacked(&sandbox, "__init__.py")).unwrap();
    assert!(start.contains(&format!("\"version\": ({})", version.replace('.', ", "))));
    assert_eq!(manifest(&sandbox)["version"].as_str(), Some(version));
    let program = unpacked(&sandbox, &format!("bin/plumb64{}", std::env::consts::EXE_SUFFIX));
    assert!(program == std::fs::read(PROGRAM).unwrap());
}

#[test]
fn a_zip_for_windows_holds_the_program_that_it_is_given() {
    let sandbox = Sandbox::new();
    sandbox.write("built.exe", "MZ and the rest");
    sandbox.ok("blender --for-windows built.exe");
    assert_eq!(unpacked(&sandbox, "bin/plumb64.exe"), b"MZ and the rest");
    assert_eq!(manifest(&sandbox)["platforms"][0].as_str(), Some("windows-x64"));
    sandbox.refuses("blender other.zip --for-windows plumb64-blender.zip", "is not a Windows program");
    sandbox.refuses("blender built.exe --force --for-windows built.exe", "built.exe");
    assert_eq!(sandbox.text("built.exe"), "MZ and the rest");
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
