//! Faults in meshes that people have met with other tools. Those of attaching are in `hosts`.

use crate::support::*;
use plumb64::{Class, Mesh, NoPlane, Plane};
use serde_json::json;

fn checked(mesh: &Mesh) -> (Sandbox, Vec<String>) {
    let sandbox = Sandbox::new();
    sandbox.save("m.zscene", mesh);
    let findings = sandbox.findings("--file m.zscene");
    (sandbox, findings)
}

fn with_normal(corners: [[i16; 3]; 3], normal: [i16; 3], dist: i16) -> Mesh {
    let mut mesh = mesh_of(&[corners]);
    mesh.triangles[0].plane = Plane { normal, dist };
    mesh
}

#[test]
fn fault_01_a_sliver_with_a_zero_normal_is_an_error_that_fix_skips() {
    let (sandbox, findings) = checked(&mesh_of(&[[[0, 0, 0], [50, 0, 0], [100, 0, 0]]]));
    assert_eq!(findings, ["error zero-normal [0]"]);
    assert_eq!(sandbox.json("check --file m.zscene")["findings"][0]["position"], json!([50.0, 0.0, 0.0]));
    let fixed = sandbox.json("fix --file m.zscene --output out");
    assert_eq!(
        (&fixed["changed"], &fixed["skipped"]),
        (&json!([]), &json!([{"triangle": 0, "reason": "it has no area, so it has no plane"}]))
    );
    assert_eq!(sandbox.read("out"), sandbox.read("m.zscene"));
}

#[test]
fn fault_02_a_repeated_corner_is_flagged_by_index_or_by_position() {
    let mut mesh = mesh_of(&[LEDGE, [[5, 20, 5], [5, 20, 5], [9, 20, 0]]]);
    mesh.triangles[0].words = [0, 0, 1];
    assert_eq!(checked(&mesh).1, ["error zero-normal [1]", "warning zero-area [0]"]);
}

#[test]
fn fault_03_a_normal_of_minus_32768_is_sound_and_can_be_turned() {
    let (sandbox, findings) = checked(&with_normal([[0, 0, 0], [0, 0, 100], [0, 100, 0]], [-32768, 0, 0], 0));
    assert_eq!(findings, ["warning no-ground []"], "the mesh is one wall");
    sandbox.ok("flip 0 --file m.zscene --output out");
    assert_eq!(sandbox.mesh("out").triangles[0].plane.normal, [32767, 0, 0]);
}

#[test]
fn fault_04_a_floor_wound_backwards_is_reported_and_left() {
    let (sandbox, findings) = checked(&with_normal([[0, 20, 0], [100, 20, 0], [0, 20, 100]], [0, 32767, 0], -20));
    assert_eq!(findings, ["warning opposed [0]"]);
    assert_eq!(sandbox.json("fix --dry-run --file m.zscene")["changed"], json!([]));
}

#[test]
fn fault_05_a_level_triangle_whose_first_corner_is_not_lowest_warns_in_oot() {
    let (sandbox, findings) = checked(&mesh_of(&[[[0, 4, 0], [0, 0, 1000], [1000, 4, 0]]]));
    assert_eq!(findings, ["warning lowest-corner [0]"]);
    assert_eq!(sandbox.findings("--file m.zscene --game mm"), [""; 0]);
}

#[test]
fn fault_06_vertex_8192_is_refused_and_not_masked() {
    let sandbox = Sandbox::new();
    let long = C.replace("{ 100, 20, 0 } }", &format!("{}}}", "{ 100, 20, 0 },".repeat(8191)));
    sandbox.write("macro.c", long.replace("0, 0, 1, 2,", "0, 0, 1, COLPOLY_VTX_INDEX(8192),"));
    sandbox.refuses("check --file macro.c", "vertex index 8192 does not fit");
    sandbox.write("plain.c", long.replace("0, 0, 1, 2,", "0, 0, 1, 0x2000,"));
    sandbox.refuses("load plain.c --dry-run --file @oot-courtyard.ram.gz", "8193 vertices");
    sandbox.write(
        "big.obj",
        (0..2731).map(|x| format!("v {x} 0 0\nv {x} 0 9\nv {x} 9 0\nf -3 -2 -1\n")).collect::<String>(),
    );
    sandbox.refuses("check --file big.obj", "8193 vertices");
}

#[test]
fn fault_07_the_gauge_shows_an_overflowing_vertex_pool() {
    let mut ram = ram("oot-courtyard");
    poke(&mut ram, 0x31_CA60 + 0xC, &513u16.to_be_bytes());
    let screen = crate::screens::Screen::of_image(&ram, (80, 24)).press("7").text();
    assert!(screen.contains("513/512 OVER"), "{screen}");
}

#[test]
fn fault_08_one_node_past_the_limit_is_refused_before_writing() {
    let (sandbox, mut ram) = (Sandbox::new(), ram("oot-courtyard"));
    for (capacity, fits) in [(1574u16, true), (1573, false)] {
        poke(&mut ram, 0x1C_8C60 + 0x44, &capacity.to_be_bytes());
        sandbox.write("tight.ram", &ram);
        assert_eq!(sandbox.findings("--file tight.ram"), ["warning node-budget []"]);
        let edit = format!("move-vertex 40 260 0 -20 --file tight.ram --output {capacity}.ram");
        if fits {
            drop(sandbox.ok(&edit))
        } else {
            sandbox.refuses(&edit, "needs 1574 lookup nodes, and the scene has room for 1573")
        }
        assert_eq!(sandbox.path(&format!("{capacity}.ram")).exists(), fits);
    }
    // A load brings its own nodes, and says what a real build would do.
    let loaded = sandbox.ok("load @scenes/courtyard-grown.zscene --dry-run --file tight.ram");
    assert!(loaded.err.contains("needs 1891 lookup nodes, and a real build gives this scene about 1542"), "{loaded:?}");
}

#[test]
fn fault_09_bounds_may_be_too_large_but_not_too_small() {
    let mut mesh = mesh_of(&[LEDGE]);
    (mesh.bounds.min, mesh.bounds.max) = ([-1000; 3], [1000; 3]);
    assert_eq!(checked(&mesh).1, [""; 0]);
    mesh.bounds.max[0] = 99;
    assert_eq!(checked(&mesh).1, ["warning outside-bounds [0]"]);
    mesh.bounds.min[2] = 150;
    let (sandbox, findings) = checked(&mesh);
    assert_eq!(findings, ["error outside-bounds [0]"]);
    sandbox.refuses("load m.zscene --dry-run --file @oot-courtyard.ram.gz", "outside the lookup grid");
}

#[test]
fn fault_10_a_shared_surface_is_copied_and_the_others_counted() {
    let (sandbox, _) = checked(&mesh_of(&[LEDGE, LEDGE.map(|[x, y, z]| [x + 2000, y, z])]));
    assert!(
        sandbox
            .ok("set 1 --surface wall-type=1 --file m.zscene --output out")
            .err
            .contains("shared with 1 other triangle")
    );
    let list = sandbox.json("list --file out");
    assert_eq!([&list[0]["surface_words"], &list[1]["surface_words"]], [&json!([0, 0]), &json!([1 << 21, 0])]);
}

#[test]
fn fault_11_a_preview_shows_a_mesh_ten_times_too_large() {
    let sandbox = Sandbox::new();
    sandbox.ok("export yard.obj --file @oot-courtyard.ram.gz");
    let preview = sandbox.ok("load yard.obj --scale 10 --dry-run --file @oot-courtyard.ram.gz");
    assert!(
        preview.out.contains("bounds: -800 -120 -800 to 800 400 800 -> -8000 -1200 -8000 to 8000 4000 8000"),
        "{preview:?}"
    );
    assert!(preview.err.contains("another scale"), "{preview:?}");
}

#[test]
fn fault_12_a_room_tiled_50_times_reports_its_nodes_and_fullest_cells() {
    let mut mesh = scene_of(&ram("oot-courtyard")).mesh;
    mesh.triangles = mesh.triangles.repeat(50);
    let (sandbox, findings) = checked(&mesh);
    assert!(findings.contains(&"warning node-budget []".into()));
    let finding = &sandbox.json("check --game oot --file m.zscene")["findings"][0];
    let message = finding["message"].as_str().unwrap();
    assert!(
        finding["severity"] == "error"
            && message.contains("needs 76600 nodes of 21683 (Ocarina of Time's default budget"),
        "{finding}"
    );
    assert!(message.contains("Fullest cells: 750 at -425 105 -425"), "{message}");
}

#[test]
fn fault_13_every_dialect_gives_the_same_bytes_and_a_missing_include_is_named() {
    let snormal = "COLPOLY_SNORMAL(0.0), COLPOLY_SNORMAL(1.0), COLPOLY_SNORMAL(-2.5e-08)";
    let dialects = [
        "{ 0x0000, 0x0000, 0x0001, 0x0002, 0x0000, 0x7fff, 0x0000, 0xffec },".into(),
        format!("{{ 0x0000, 0x0000, 0x0001, 0x0002, {snormal}, 0xffec }},"),
        format!(
            "{{ 0, COLPOLY_VTX(0, COLPOLY_IGNORE_NONE), COLPOLY_VTX(1, COLPOLY_IGNORE_NONE), COLPOLY_VTX_INDEX(2), {{ {snormal} }}, -20 }},"
        ),
        format!(
            "{{ 0, (((0 & 7) << 13) | (0 & 0x1FFF)), (((0 & 7) << 13) | (1 & 0x1FFF)), 2 & 0x1FFF, {{ {snormal} }}, -20 }},"
        ),
        "{0x0000, 0x0000, 0x0001, 0x0002, 0x0000, 0x7FFF, 0x0000, 0xFFEC},".into(),
        "#include \"assets/pad/Polys.inc.c\"".into(),
    ];
    let sandbox = Sandbox::new();
    let body = format!(
        "{{ 0, {{ COLPOLY_VTX(0, 0), COLPOLY_VTX(1, 0), COLPOLY_VTX(2, 0), }}, {{ {snormal}, }}, -20, }}, // 0\n"
    );
    sandbox.write("extracted/ntsc-1.0/assets/pad/Polys.inc.c", body);
    for dialect in dialects {
        sandbox.write("assets/pad/pad.c", C.replace("{ 0, 0, 1, 2, 0, 32767, 0, -20 },", &dialect));
        let bytes = plumb64::formats::records::encode(&sandbox.mesh("assets/pad/pad.c").triangles);
        assert_eq!(bytes, [0, 0, 0, 0, 0, 1, 0, 2, 0, 0, 0x7F, 0xFF, 0, 0, 0xFF, 0xEC], "{dialect}");
    }
    std::fs::remove_dir_all(sandbox.path("extracted")).unwrap();
    sandbox.refuses(
        "info --file assets/pad/pad.c",
        "pad.c:4: cannot find the file of `#include \"assets/pad/Polys.inc.c\"`",
    );
}

#[test]
fn the_class_changes_between_a_rise_of_173_and_174() {
    let class = |rise| Plane::through([[0, 0, 0], [0, 0, 100], [100, rise, 0]]).unwrap().class();
    assert_eq!([class(173), class(174)], [Class::Floor, Class::Wall]);
}

#[test]
fn a_dist_that_does_not_fit_is_reported_and_never_wrapped() {
    let corners = [[30000, 0, 30000], [30000, 100, 30000], [30100, 0, 29900]];
    assert_eq!(Plane::through(corners), Err(NoPlane::DistOverflow(42426)));
    let (sandbox, findings) = checked(&with_normal(corners, [-23170, 0, -23170], -23110));
    assert_eq!(findings, ["error dist-overflow [0]"]);
    assert_eq!(sandbox.json("fix --all --dry-run --file m.zscene")["skipped"][0]["triangle"], 0);
    sandbox.refuses("flip 0 --dry-run --file m.zscene", "-42426");
}

#[test]
fn a_bad_index_gives_a_null_corner_and_a_far_surface_index_no_finding() {
    let mut mesh = mesh_of(&[LEDGE, LEDGE]);
    (mesh.triangles[0].words[1], mesh.triangles[1].surface) = (6, 0x0D0D);
    let (sandbox, findings) = checked(&mesh);
    assert_eq!(findings, ["error bad-index [0]"]);
    let list = sandbox.json("list --file m.zscene");
    assert!(list[0]["corners"][1].is_null() && list[1]["surface_words"].is_null());
}
