//! The small files of `tests/cases`, each modelled on one that an author really has, and others of their kind.

use crate::support::*;

/// A sandbox with all the cases in it, side by side.
fn with_cases() -> Sandbox {
    let sandbox = Sandbox::new();
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases")).unwrap().flatten() {
        if entry.path().is_file() {
            sandbox.write(entry.file_name().to_str().unwrap(), std::fs::read(entry.path()).unwrap());
        }
    }
    sandbox
}

#[track_caller]
fn assert_is_the_square_floor(sandbox: &Sandbox, source: &str) {
    let rows = sandbox.json(&format!("list --file {source}"));
    assert_eq!(rows.as_array().unwrap().len(), 2);
    assert_eq!(rows[1]["corners"], serde_json::json!([[-200, 0, -200], [200, 0, 200], [200, 0, -200]]));
    assert!(sandbox.ok(&format!("check --file {source}")).out.starts_with("0 errors, 0 warnings in 2 triangles\n"));
}

#[test]
fn a_ports_header_has_a_camera_count() {
    let sandbox = with_cases();
    assert_is_the_square_floor(&sandbox, "port-extra-field.c");
    sandbox.write("more.c", C.replace("0, NULL }", "0, NULL, 1, 2 }"));
    sandbox.refuses("info --file more.c", "has 14 values, and here are 16");
}

#[test]
fn a_header_inside_a_condition_is_named_and_found_with_a_define() {
    let sandbox = with_cases();
    sandbox.refuses("check --file build-condition.c", "build-condition.c:1: `t_col` is left out by `#if PLATFORM_N64`");
    sandbox.refuses("check --file build-condition.c", "-D PLATFORM_N64");
    sandbox.refuses("check --file build-condition.c -D PLATFORM_N64=0", "is left out");
    sandbox.refuses("check --file build-condition.c -D 64=1", "NAME or NAME=VALUE");
    assert_is_the_square_floor(&sandbox, "build-condition.c -D OTHER -DPLATFORM_N64");
}

#[test]
fn defines_give_values_and_hold_through_an_edit() {
    let sandbox = Sandbox::new();
    let text = format!("#if VERSION >= 2\n{}#endif\n", C.replace("{ 0, 0 }", "{ 0, SOUND }"));
    sandbox.write("broken.c", text.replace("32767", "0"));
    let source = "--file broken.c -D VERSION=1+1 -D SOUND=0x0A";
    assert_eq!(sandbox.json(&format!("list {source}"))[0]["surface_words"][1], 10);
    sandbox.ok(&format!("fix {source} --output fixed.c"));
    assert_eq!(sandbox.text("fixed.c"), text);
}

#[test]
fn a_second_header_that_is_left_out_gets_a_note() {
    let sandbox = Sandbox::new();
    sandbox.write("a.c", format!("{C}#ifndef DEBUG\n#else\nCollisionHeader debug_col = {{ 0 }};\n#endif\n"));
    assert!(sandbox.ok("check --file a.c").err.contains("`debug_col` is left out by `#ifndef DEBUG`"));
    sandbox.refuses("info --file a.c --name debug_col", "-D DEBUG");
}

#[test]
fn surfaces_may_be_a_flat_array_of_words() {
    let sandbox = with_cases();
    assert_is_the_square_floor(&sandbox, "u32-surfaces.c");
    let texture = "u32 texture[] = {\n#include \"missing.inc.c\"\n};\n";
    let with_surface =
        |words| format!("{texture}{}", sandbox.text("u32-surfaces.c").replace("0x00000000, 0x00000000", words));
    sandbox.write("old.c", with_surface("0x00000100, 0x00000002"));
    sandbox.ok("set 0,1 --surface material=sand --file old.c --output new.c");
    assert_eq!(sandbox.text("new.c"), with_surface("0x00000100, 0x00000001"));
}

#[test]
fn an_array_is_found_in_the_neighbour_that_links_with_the_file() {
    let sandbox = with_cases();
    let other = "Vec3s t_vertices[] = { { 1, 1, 1 }, { 2, 2, 2 }, { 3, 3, 3 }, { 4, 4, 4 } };";
    sandbox.write("a-private.c", format!("static {other}"));
    sandbox.write("a-whole-scene.c", format!("{other}\nCollisionPoly t_polygons[] = {{ 0 }};"));
    assert_is_the_square_floor(&sandbox, "vertices-elsewhere.c");
    assert!(sandbox.ok("info --file vertices-elsewhere.c").err.contains("is read from vertices-elsewhere-too.c"));

    sandbox.write("rival.c", other);
    sandbox.refuses("info --file vertices-elsewhere.c", "both rival.c and vertices-elsewhere-too.c");
    sandbox.write("alone/scene.c", sandbox.read("vertices-elsewhere.c"));
    sandbox.refuses("info --file alone/scene.c", "`t_vertices` is not defined in this file or in a .c file beside it");
}

#[test]
fn a_neighbour_is_an_input_and_is_never_edited() {
    let sandbox = with_cases();
    let source = "--file vertices-elsewhere.c";
    sandbox.refuses(&format!("export vertices-elsewhere-too.c {source}"), "is the input");
    sandbox.refuses(&format!("move-vertex 0 -200 5 -200 {source} --output out.c"), "in vertices-elsewhere-too.c");
    sandbox.ok(&format!("flip 0 {source} --output out.c"));
    let flipped = sandbox.text("vertices-elsewhere.c").replace("0, 1, 2, 0, 32767", "0, 2, 1, 0, -32767");
    assert_eq!(sandbox.text("out.c"), flipped);
}

#[test]
fn an_actors_collision_is_not_judged_by_its_planes_or_bounds() {
    let sandbox = with_cases();
    assert!(sandbox.findings("--file actor-moved-corners.c").is_empty());
    assert!(sandbox.findings("--file actor-moved-corners.c --no-actor").contains(&"error off-plane [0]".into()));
    sandbox.ok("fix --file actor-moved-corners.c --output out.c");
    assert_eq!(sandbox.text("out.c"), sandbox.text("actor-moved-corners.c"));
    assert_eq!(sandbox.json("fix --all --file actor-moved-corners.c --dry-run")["changed"], serde_json::json!([0, 1]));
}

#[test]
fn the_files_own_use_of_a_header_tells_whose_it_is() {
    let sandbox = Sandbox::new();
    for (usage, status) in [
        ("", 1),
        ("void f(void) { CollisionHeader_GetVirtual(&h, &out); }", 0),
        ("void f(void) { id = DynaPoly_SetBgActor(play, &(play->colCtx.dyna), actor, &h); }", 0),
        ("void f(void) { ObjLift_InitDynaPoly(this, play, &h, 0); }", 0),
        ("void f(void) { CollisionHeader_GetVirtual(&other, &out); g(&h); }", 1),
        ("// CollisionHeader_GetVirtual(&h, &out);", 1),
        ("SceneCmd c[] = { SCENE_CMD_COL_HEADER(&h) }; void f(void) { CollisionHeader_GetVirtual(&h, &out); }", 1),
    ] {
        sandbox.write("a.c", C.replace("32767", "0") + usage);
        assert_eq!(sandbox.run("check --file a.c").code, status, "{usage}");
        sandbox.ok("check --file a.c --actor");
    }
    sandbox.refuses("check --actor", "go with --file");
}

#[test]
fn an_actor_can_still_have_a_bad_index_no_area_or_a_duplicate() {
    let sandbox = Sandbox::new();
    let more = "{ 0, 0, 1, 2 , 0, 0, 0, 0 }, { 0, 0, 2, 1, 0, 32767, 0, -20 }, { 0, 0, 0, 1, 0, 0, 0, 0 }, { 0, 0, 1, 9, 0, 0, 0, 0 },";
    sandbox.write("a.c", C.replace("-20 },", &format!("-20 }}, {more}")));
    let expected = ["error bad-index [4]", "warning zero-area [3]", "warning duplicate [0,1]"];
    assert_eq!(sandbox.findings("--file a.c --actor"), expected);
    assert_eq!(sandbox.json("fix --file a.c --actor --dry-run")["skipped"][0]["triangle"], 4);
}

#[test]
fn check_covers_every_header_and_names_it() {
    let sandbox = with_cases();
    assert!(
        sandbox.ok("check --file two-headers.c").out.starts_with("0 errors, 0 warnings in 4 triangles of 2 meshes\n")
    );
    sandbox.refuses("list --file two-headers.c", "--name: lid_col, base_col");
    sandbox.refuses("fix --file two-headers.c --dry-run", "--name");

    let broken = sandbox.text("two-headers.c").replace("0, 1, 2, 0, 32767", "0, 1, 2, 0, 0");
    sandbox.write("broken.c", format!("{broken}void f(void) {{ CollisionHeader_GetVirtual(&lid_col, &out); }}"));
    assert_eq!(sandbox.findings("--file broken.c"), ["error zero-normal [0]"]);
    assert_eq!(sandbox.json("check --file broken.c")["findings"][0]["name"], "base_col");
    assert!(sandbox.run("check --file broken.c").out.starts_with("broken.c, header base_col\n"));
    sandbox.ok("check --file broken.c --name lid_col");
}

#[test]
fn a_header_that_cannot_be_read_does_not_hide_the_others() {
    let sandbox = with_cases();
    let text = sandbox.text("two-headers.c").replace("32767", "0");
    sandbox.write("one.c", text.replace("lid_surfaces, ", "missing, "));
    let document = sandbox.json("check --file one.c");
    assert!(document["unreadable"][0].as_str().unwrap().contains("`missing` is not defined"));
    assert_eq!(document["findings"][0]["name"], "base_col");
    sandbox.write("both.c", text.replace("_surfaces, ", "_missing, "));
    sandbox.refuses("check --file both.c", "`lid_missing` is not defined");
}

#[test]
fn check_covers_a_scenes_alternate_collision() {
    use plumb64::formats::records::{Header, encode, words};
    let sandbox = Sandbox::new();
    let mut broken = mesh_of(&[LEDGE]);
    broken.triangles[0].plane.normal = [0; 3];
    // The main commands, a table of one alternate, and its commands.
    let mut scene =
        words(&[0x1800_0000, 0x0200_0018, 0x0300_0000, 0, 0x1400_0000, 0, 0x0200_001C, 0x0300_0000, 0, 0x1400_0000, 0]);
    let mut name = String::new();
    for (pointer_at, mesh) in [(0x0C, mesh_of(&[LEDGE])), (0x20, broken)] {
        let header = Header::append(&mesh, &mut scene, 0x0200_0000, [0; 3]);
        let address = 0x0200_0000 + scene.len() as u32;
        scene.extend(encode(&[header]));
        poke(&mut scene, pointer_at, &address.to_be_bytes());
        name = format!("{address:#010X}");
    }
    sandbox.write("a.zscene", scene);
    assert_eq!(sandbox.findings("--file a.zscene"), ["error zero-normal [0]"]);
    assert_eq!(sandbox.json("check --file a.zscene")["findings"][0]["name"], name);
    assert_eq!(sandbox.run("check --file a.zscene").err, "");
    assert!(sandbox.ok("info --file a.zscene").err.contains(&name));
}

#[test]
fn an_object_may_open_with_any_bytes() {
    let sandbox = with_cases();
    assert_is_the_square_floor(&sandbox, "texture-first.zobj");
    let openings: [&[u8]; 10] = [
        &[b' '; 4000],
        b"v 0 0 0\n",
        b"\xFF\xFE",
        b"\x03\0\0\0\x02\0\0\x10\x14\0\0\0\0\0\0\0",
        b"\x1F\x8B\x08",
        b"PK\x03\x04",
        b"\x80\x37\x12\x40",
        b"\xC8\xA6\xD8\x23",
        b"M64+SAVE",
        b"glTF",
    ];
    for opening in openings {
        let mut object = sandbox.read("texture-first.zobj");
        poke(&mut object, 0, opening);
        sandbox.write("a.zobj", object);
        assert_is_the_square_floor(&sandbox, "a.zobj");
        sandbox.ok("flip 0 --file a.zobj --output b.zobj");
        assert!(sandbox.read("b.zobj").starts_with(opening));
    }
}

#[test]
fn an_objects_collision_is_an_actors() {
    let sandbox = with_cases();
    sandbox.ok("set 0 --normal 0 1 0 --dist 500 --file texture-first.zobj --output moved.zobj");
    assert!(sandbox.findings("--file moved.zobj").is_empty());
    assert_eq!(sandbox.findings("--file moved.zobj --no-actor"), ["error off-plane [0]"]);
}

#[test]
fn other_formats_are_refused_by_name() {
    let sandbox = with_cases();
    sandbox.write("a.glb", b"glTF\x02\0\0\0");
    sandbox.write("a.dae", "\u{FEFF}<?xml version=\"1.0\"?>\r\n<COLLADA version=\"1.4.1\"></COLLADA>");
    sandbox.write("binary.fbx", b"Kaydara FBX Binary  \0\x1A\0");
    sandbox.write("text.fbx", "; FBX 7.4.0 project file\n");
    sandbox.write("other.xml", "<Root><File Name=\"object_box\"/></Root>");
    for (file, format) in [
        ("floor.gltf", "is glTF"),
        ("a.glb", "is binary glTF (GLB)"),
        ("a.dae", "is COLLADA (DAE)"),
        ("binary.fbx", "is FBX"),
        ("text.fbx", "is FBX"),
        ("port-collision.xml", "is the collision XML of Ship of Harkinian"),
        ("other.xml", "is XML"),
    ] {
        sandbox.refuses(&format!("check --file {file}"), format);
        sandbox.refuses(&format!("info --file {file}"), "as C with fast64");
    }
}
