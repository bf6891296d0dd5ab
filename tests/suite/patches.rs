//! A patch changes what it names and nothing else, whatever else has been done to the scene's surfaces.

use crate::support::*;
use plumb64::formats::patch_file::PatchFile;
use plumb64::patch::Edit;
use plumb64::{Choice, Engine, Mesh, Surface};
use serde_json::json;
use std::path::Path;

/// Its triangles 0 to 29 share surface type 0, 30 and 31 share type 1, and 58 and 59 share type 3.
fn courtyard() -> Mesh {
    plumb64::read_mesh(golden("scenes/courtyard.zscene"), &Choice::default()).unwrap()
}

fn set(mesh: &Mesh, triangles: &[usize], assignment: &str) -> Mesh {
    let edit = Edit::Surface { triangles: triangles.to_vec(), assignments: vec![assignment.parse().unwrap()] };
    edit.apply(mesh, Engine::Oot).unwrap().mesh
}

/// What the game makes of each triangle, however the surface types are numbered.
fn behaviour(mesh: &Mesh) -> Vec<(Option<Surface>, [u16; 3])> {
    (0..mesh.triangles.len()).map(|i| (mesh.surface(i), mesh.triangles[i].words)).collect()
}

fn stored(name: &str) -> String {
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored").join(name)).unwrap()
}

/// Applies the patch, and makes sure that applying it again changes nothing.
#[track_caller]
fn applied(patch: &str, mesh: &Mesh) -> Mesh {
    let patch = PatchFile::parse(patch).unwrap();
    let once = patch.apply(mesh).unwrap();
    assert!(patch.apply(&once).unwrap() == once, "applying it twice changed the mesh");
    once
}

fn refusal(patch: &str, mesh: &Mesh) -> Option<String> {
    PatchFile::parse(patch).and_then(|patch| patch.apply(mesh)).err().map(|why| why.to_string())
}

#[test]
fn apply_leaves_an_edit_to_another_triangle_alone() {
    let sandbox = Sandbox::new();
    sandbox.ok("set 5 --surface floor-property=12 --file @oot-courtyard.ram.gz --output void.gz");
    sandbox.ok("export void.patch --file void.gz");
    sandbox.ok("set 13 --surface hookshot=1 --file @oot-courtyard.ram.gz --output hookshot.gz");
    assert_eq!(sandbox.json("apply void.patch --file hookshot.gz --output both.gz")["changed"], json!([5]));
    let listed = sandbox.json("list 5,13 --file both.gz");
    assert_eq!(listed[0]["surface_words"], json!([12 << 26, 8]));
    assert_eq!(listed[1]["surface_words"], json!([0, 1 << 17 | 8]));
    assert_eq!(sandbox.json("apply void.patch --dry-run --file both.gz")["changed"], json!([]));
}

#[test]
fn a_type_that_was_changed_in_place_follows_its_triangles_and_not_its_number() {
    let patch = PatchFile::between(&courtyard(), &set(&courtyard(), &[58, 59], "material=ice")).to_text();
    let mut shared = courtyard();
    shared.triangles[30].surface = 3;
    let moved_off = set(&courtyard(), &[59], "hookshot=1");
    let mut renumbered = courtyard();
    renumbered.surfaces.reverse();
    renumbered.triangles.iter_mut().for_each(|triangle| triangle.surface = 8 - triangle.surface);
    for here in [shared, moved_off, renumbered] {
        assert_eq!(behaviour(&applied(&patch, &here)), behaviour(&set(&here, &[58, 59], "material=ice")));
    }
}

#[test]
fn a_named_triangle_keeps_the_fields_and_flags_that_the_patch_does_not_set() {
    let edits = |mesh: &Mesh| set(&set(mesh, &[5], "floor-property=12"), &[5], "ignore-camera=1");
    let mut rebuilt = courtyard();
    for assignment in ["floor-property=3", "material=wood", "ignore-actors=1"] {
        rebuilt = set(&rebuilt, &[4, 5], assignment);
    }
    let replayed = PatchFile::between(&courtyard(), &edits(&courtyard())).apply(&rebuilt).unwrap();
    assert_eq!(behaviour(&replayed), behaviour(&edits(&rebuilt)));
}

#[test]
fn a_patch_does_to_any_edited_scene_what_its_edits_would_do() {
    // The courtyard has none of these values, so each assignment is a change.
    const THEIRS: [&str; 4] = ["floor-property=5", "material=ice", "echo=9", "ignore-camera=1"];
    const OURS: [&str; 5] = ["floor-property=2", "material=ice", "material=dirt", "hookshot=1", "conveyor=1"];
    let mut random = fastrand::Rng::with_seed(6);
    let mut some_edits = |assignments: &[&'static str]| -> Vec<(Vec<usize>, &str)> {
        let edit = |_| (random.choose_multiple([5, 13, 30, 31, 58, 59], 3), *random.choice(assignments).unwrap());
        (0..3).map(edit).collect()
    };
    let after = |mesh: &Mesh, edits: &[(Vec<usize>, &str)]| {
        edits.iter().fold(mesh.clone(), |mesh, (triangles, assignment)| set(&mesh, triangles, assignment))
    };
    let fresh = courtyard();
    for _ in 0..300 {
        let theirs = some_edits(&THEIRS);
        let here = after(&fresh, &some_edits(&OURS));
        let patch = PatchFile::between(&fresh, &after(&fresh, &theirs)).to_text();
        assert!(applied(&patch, &fresh) == after(&fresh, &theirs), "{patch}");
        assert_eq!(behaviour(&applied(&patch, &here)), behaviour(&after(&here, &theirs)), "{patch}");
    }
}

#[test]
fn a_patch_that_replaces_triangles_gives_them_whole_surfaces_and_keeps_the_edits_of_the_rest() {
    let mut loaded = courtyard();
    loaded.surfaces.push(Surface([7, 7]));
    loaded.triangles[6] = loaded.triangles[40];
    loaded.triangles.push(plumb64::Triangle { surface: 9, ..loaded.triangles[41] });
    let here = set(&set(&courtyard(), &[6, 13], "hookshot=1"), &[6], "ignore-camera=1");
    let patched = applied(&PatchFile::between(&courtyard(), &loaded).to_text(), &here);
    assert_eq!(behaviour(&patched), behaviour(&set(&loaded, &[13], "hookshot=1")));
}

#[test]
fn a_patch_that_is_cut_off_anywhere_is_refused() {
    let edited = set(&set(&courtyard(), &[5], "floor-property=12"), &[58, 59], "material=ice");
    let flipped = Edit::Flip(vec![7]).apply(&edited, Engine::Oot).unwrap().mesh;
    for result in [courtyard(), edited, flipped] {
        let patch = PatchFile::between(&courtyard(), &result).to_text();
        for mesh in [courtyard(), result] {
            assert_eq!(refusal(patch.trim_end(), &mesh), None);
            for length in 0..patch.trim_end().len() {
                assert!(refusal(&patch[..length], &mesh).is_some(), "accepted:\n{}", &patch[..length]);
            }
        }
    }
}

#[test]
fn a_changed_number_is_refused_and_harmless_editing_is_not() {
    let edited = set(&courtyard(), &[5], "floor-property=12");
    let patch = PatchFile::between(&courtyard(), &edited).to_text();
    let changed = refusal(&patch.replace("index = 5", "index = 6"), &courtyard());
    assert!(changed.is_some_and(|why| why.contains("was edited")));

    let sandbox = Sandbox::new();
    let spaced = patch.replace(" = ", "\t=  ").replace('\n', "  # seen\n\n").replace("805306368", "0x3000_0000");
    let utf16: Vec<u8> = format!("\u{FEFF}{patch}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let windows = format!("\u{FEFF}{}", patch.replace('\n', "\r\n"));
    for variant in [spaced.into_bytes(), utf16, windows.into_bytes()] {
        sandbox.write("void.patch", variant);
        sandbox.ok("apply void.patch --file @scenes/courtyard.zscene --output void.zscene");
        assert!(sandbox.mesh("void.zscene") == edited);
    }
}

fn edits_of_the_stored_patch(mesh: &Mesh) -> Mesh {
    set(&set(mesh, &[5], "floor-property=12"), &[58, 59], "material=ice")
}

#[test]
fn a_patch_of_version_1_does_not_take_over_a_type_that_was_made_here() {
    let patch = stored("v1/surfaces.patch");
    assert!(applied(&patch, &courtyard()) == edits_of_the_stored_patch(&courtyard()));
    let one_edit = set(&courtyard(), &[13], "hookshot=1");
    for here in [set(&one_edit, &[14], "echo=3"), one_edit] {
        assert_eq!(behaviour(&applied(&patch, &here)), behaviour(&edits_of_the_stored_patch(&here)));
    }
}

#[test]
fn a_patch_of_version_1_that_was_cut_off_before_its_surfaces_is_refused() {
    let patch = stored("v1/surfaces.patch");
    for mesh in [courtyard(), set(&courtyard(), &[13], "hookshot=1"), edits_of_the_stored_patch(&courtyard())] {
        for cut in (0..patch.trim_end().len()).map(|length| &patch[..length]) {
            // This one is, byte for byte, the patch that was exported with no edits applied.
            if cut.trim_end().ends_with("[changes]") {
                assert!(applied(cut, &mesh) == mesh);
            } else {
                assert!(refusal(cut, &mesh).is_some(), "accepted:\n{cut}");
            }
        }
    }
}

#[test]
fn a_patch_of_version_1_is_refused_where_it_cannot_say_whose_type_it_changes() {
    // As a `load` left it: triangle 5 takes the old type 1, and type 9 is new.
    let patch = stored("v1/surfaces.patch")
        .replace("{ index = 5, surface = 9 },", "{ index = 5, surface = 1 }, { index = 6, surface = 9 },");
    assert_eq!(applied(&patch, &courtyard()).surface(5), courtyard().surface(30));
    let here = set(&courtyard(), &[13], "hookshot=1");
    assert!(refusal(&patch, &here).is_some_and(|why| why.contains("triangle 13")));
}

#[test]
fn a_stored_patch_of_version_2_opens() {
    let edits = |mesh: &Mesh| {
        let flipped = Edit::Flip(vec![7]).apply(&edits_of_the_stored_patch(mesh), Engine::Oot).unwrap().mesh;
        set(&flipped, &[7], "ignore-camera=1")
    };
    let patch = stored("v2/edits.patch");
    assert!(applied(&patch, &courtyard()) == edits(&courtyard()));
    let here = set(&courtyard(), &[13, 59], "hookshot=1");
    assert_eq!(behaviour(&applied(&patch, &here)), behaviour(&edits(&here)));
}
