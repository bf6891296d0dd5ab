//! C, OBJ, scene and object files, save states and tables of points.

use crate::support::*;
use plumb64::formats::records::words;
use plumb64::formats::{ByteOrder, image};
use plumb64::{Mesh, Surface};
use serde_json::json;
use std::io::Write;

const OBJ: &str = "# Blender\no Ledge\nv 0 20 0\nv 0 20 100\nv 100 20 0\ns off\nf 1 2 3\n";

fn utf16(text: &str) -> Vec<u8> {
    "\u{FEFF}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect()
}

#[test]
fn text_reads_the_same_however_it_was_saved_or_named() {
    let sandbox = Sandbox::new();
    for text in [C, OBJ] {
        let latin = [if text == C { &b"// caf\xE9\n"[..] } else { b"# caf\xE9\n" }, text.as_bytes()].concat();
        let respaced = [
            text.replace('\n', "\r\n"),
            text.replace('\n', "\r"),
            text.replace(' ', "\t"),
            format!("\u{FEFF}{}", text.trim()),
        ];
        for bytes in
            respaced.map(String::into_bytes).into_iter().chain([utf16(text), latin, image::gzip(text.as_bytes())])
        {
            sandbox.write("MESH.TXT", bytes);
            assert_eq!(sandbox.mesh("MESH.TXT"), mesh_of(&[LEDGE]));
        }
    }
}

#[test]
fn c_takes_expressions_defines_conditions_and_other_data_around() {
    let sandbox = Sandbox::new();
    let around = "#include \"ultra64.h\"\n#include \"own.h\"\nextern CollisionHeader h;\nu64 tex[] = {\n#include \"missing.inc.c\"\n};\n\
        SceneCmd cmds[] = { SCENE_CMD_COL_HEADER(&h), \"}\" };\nvoid f(Vec3s* at) { Vec3s v = { at->x }; }\nVec3s cam[] = { { CAM_X, 1, 2 } };\n";
    let body = C
        .replace(
            "{ 0, 20, 100 }",
            "\n#if HIGH > 10 && defined(HALF)\n{ 1 ? 0 : 9, HIGH, (s16)(25.0f * 4) }\n#else\n{ 7, 7, 7 }\n#endif\n",
        )
        .replace("ARRAY_COUNT(p), p", "sizeof(p) / sizeof(p[0]), &p[0]")
        .replace("32767, 0, -20", "(1 << 15) - 1, ~-1, -024");
    sandbox.write(
        "own.h",
        "#ifndef OWN_H\n#define OWN_H\n#define HALF 10 // units\n#define HIGH (HALF + \\\n HALF)\n#endif\n",
    );
    sandbox.write("scene.c", format!("{around}{body}"));
    assert_eq!(sandbox.mesh("scene.c"), mesh_of(&[LEDGE]));
    assert_eq!(sandbox.ok("info --file scene.c").err, "");
    sandbox.write("guess.c", C.replace("-20 }", "\n#if OOT_DEBUG\n-21\n#else\n-20\n#endif\n}"));
    assert!(sandbox.ok("info --file guess.c").err.contains("guess.c:5: `#if OOT_DEBUG` depends on the build"));
}

#[test]
fn c_errors_name_the_line_and_the_cause() {
    let sandbox = Sandbox::new();
    for (old, new, cause) in [
        ("32767, 0, -20", "32767, -20", "bad.c:4: a CollisionPoly has 8 values, and this has 7"),
        ("32767, 0", "32767 0", "bad.c:4: expected `,` or `}`, found `0`"),
        ("{ 0, 0 }", "{ MY_SURFACE, 0 }", "bad.c:2: `MY_SURFACE` has no value here"),
        ("{ 0, 20, 100 }", "{ 0, 40000, 100 }", "bad.c:1: 40000 does not fit"),
        ("-20", "1 / 0", "divides by zero"),
        ("ARRAY_COUNT(v), v", "4, v", "bad.c:6: the header counts 4 of Vec3s, but the array has 3"),
        ("p, s,", "p, t,", "`t` is not defined"),
        ("NULL };", "", "bad.c:6: the file ends inside"),
        ("CollisionHeader", "int", "neither a CollisionHeader"),
    ] {
        sandbox.write("bad.c", C.replacen(old, new, 1));
        sandbox.refuses("list --file bad.c", cause);
    }
}

#[test]
fn several_headers_are_listed_and_chosen_by_name() {
    let sandbox = Sandbox::new();
    sandbox.write("two.c", format!("{C}CollisionHeader empty = {{ 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0 }};"));
    sandbox.refuses("info --file two.c", "--name: h, empty");
    assert_eq!(sandbox.json("info --file two.c --name h")["triangles"], 1);

    // An object: two copies of the scene's data, in segment 6 and with no commands.
    let mut object = vec![0xAB; 0x100];
    for _ in 0..2 {
        let header = plumb64::formats::records::Header::append(&mesh_of(&[LEDGE]), &mut object, 0x0600_0000, [0; 3]);
        object.extend(plumb64::formats::records::encode(&[header]));
    }
    sandbox.write("door.zobj", object);
    sandbox.refuses("info --file door.zobj", "0x06000130, 0x06000190");
    assert_eq!(sandbox.json("list --file door.zobj --name 0x06000190")[0]["dist"], -20);
}

#[test]
fn a_scene_reads_through_an_alternate_header_and_in_any_byte_order() {
    let sandbox = Sandbox::new();
    let mut scene = plumb64::formats::zscene::write(&mesh_of(&[LEDGE]));
    let (end, commands) = (0x0200_0000 + scene.len() as u32, scene[..16].to_vec());
    scene.extend([words(&[0, 0, 0, end + 16]), commands].concat());
    poke(&mut scene, 0, &words(&[0x1800_0000, end]));
    for order in ByteOrder::ALL {
        sandbox.write("scene.bin", order.swapped(&scene));
        assert_eq!(sandbox.mesh("scene.bin"), mesh_of(&[LEDGE]));
    }
    sandbox.write("cut.zscene", &std::fs::read(golden("scenes/courtyard.zscene")).unwrap()[..0x700]);
    sandbox.refuses("info --file cut.zscene", "cut short");
}

fn area(mesh: &Mesh) -> f64 {
    (0..mesh.triangles.len()).map(|i| plumb64::collision::cross(mesh.corners(i).unwrap()).length() / 2.0).sum()
}

#[test]
fn obj_takes_polygons_negative_indices_and_a_scale() {
    let sandbox = Sandbox::new();
    // An L, started at a corner from which a fan would cover its notch.
    sandbox.write(
        "l.obj",
        "v 2 0 0\nv 0 0 0\nv 0 0 2\nv 1 0 2\nv 1 0 1\nv 2 0 1\nv 99999 0 0\nf -7 -6//1 3/1 4/1/1 \\\n 5 6 # an L\n",
    );
    sandbox.ok("export l.zscene --file l.obj --scale 100");
    let mesh = sandbox.mesh("l.zscene");
    assert_eq!((mesh.vertices.len(), mesh.triangles.len(), area(&mesh)), (6, 4, 30000.0));
    assert!(mesh.triangles.iter().all(|triangle| triangle.plane.normal == [0, 32767, 0]));
    sandbox.refuses("info --file l.obj --scale 20000", "l.obj:9: vertex -7 comes to [40000, 0, 0]");
    for (old, new, cause) in [
        ("f 1 2 3", "f 1 2 4", "bad.obj:7: the face names vertex 4"),
        ("0 20 100", "0 20,5 100", "bad.obj:4: `20,5`"),
        ("f 1 2 3", "", "no faces"),
    ] {
        sandbox.write("bad.obj", OBJ.replace(old, new));
        sandbox.refuses("info --file bad.obj", cause);
    }
}

#[test]
fn obj_tags_set_surfaces_and_flags() {
    let sandbox = Sandbox::new();
    let groups = [
        "a#Stone#hookshot#IgnoreCamera",
        "bTAG_Lava#Exit01",
        "c#NoCollision",
        "d#Speed2#Direction10#Camera3",
        "e#Raw0000000100000002#Door",
    ];
    sandbox.write(
        "tags.obj",
        format!(
            "{}{}",
            OBJ.replace("f 1 2 3\n", ""),
            groups.map(|group| format!("g {group}\nf 1/1 2/1 3/1\n")).concat()
        ),
    );
    let mesh = sandbox.mesh("tags.obj");
    let surfaces = [[0, 0x2_0002], [0x6200, 7], [3, 0x208_0000], [1, 2], [1, 2]].map(|words| Some(Surface(words)));
    assert_eq!((0..mesh.triangles.len()).map(|i| mesh.surface(i)).collect::<Vec<_>>(), surfaces);
    assert_eq!([0, 2, 4].map(|i| mesh.triangles[i].words), [[0x2000, 1, 2], [0, 0x2001, 2], [8, 7, 6]]);
}

#[test]
fn a_finding_in_a_text_file_has_its_line() {
    let sandbox = Sandbox::new();
    sandbox.write("flat.obj", format!("{OBJ}f 1 1 2\n"));
    sandbox.write("zero.c", C.replace("32767", "0"));
    let findings = sandbox.json("check --file flat.obj --file zero.c")["findings"].clone();
    let places =
        [0, 1].map(|k| json!([findings[k]["file"], findings[k]["line"], findings[k]["rule"], findings[k]["scene_id"]]));
    assert_eq!(places, [json!(["flat.obj", 8, "zero-area", null]), json!(["zero.c", 4, "zero-normal", null])]);
}

#[test]
fn save_states_open_in_each_layout_and_wrapping() {
    let (sandbox, swapped) = (Sandbox::new(), ByteOrder::WordSwapped.swapped(&ram("oot-courtyard")));
    let state = |start: &[u8], at: usize, tail: usize| {
        [start, &vec![0x55; at - start.len()], &swapped, &vec![0; tail]].concat()
    };
    let project64 = |magic: [u8; 4], at: usize| state(&[magic, 0x40_0000u32.to_le_bytes()].concat(), at, 0x2000);
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes) in [("a.dat", vec![1; 99]), ("a.pj", project64([0xAC, 0x3F, 0xEF, 0x25], 0xA60))] {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(&bytes).unwrap();
    }
    let states = [
        image::gzip(&state(b"M64+SAVE", 0x1BC, 12 << 20)),
        image::gzip(&state(b"0123456789ABCDEF", 0x1B0, 5 << 20)),
        project64([0xC8, 0xA6, 0xD8, 0x23], 0x75C),
        project64([0xAC, 0x3F, 0xEF, 0x25], 0xA5C),
        zip.finish().unwrap().into_inner(),
    ];
    for state in states {
        sandbox.write("state.bin", &state);
        assert!(sandbox.dump("--file state.bin") == ram("oot-courtyard"));
        sandbox.refuses("fix --file state.bin --output out", "`dump` its RDRAM");
        sandbox.write("state.bin", &state[..state.len() / 2]);
        assert_eq!(sandbox.run("info --file state.bin").code, 2);
    }
}

#[test]
fn points_come_from_any_table_and_a_bad_row_is_named() {
    let read = plumb64::formats::points::read;
    for table in [
        "x\ty\tz\n1\t2.5\t-3\textra\n",
        "Floors\n\n\"x\",\"y\",\"z\"\n\"1\",\"2.5\",\"-3\"\n,,\n",
        "1;2.5;-3",
        " 1  2.5 -3\n# end",
    ] {
        assert_eq!(read(table), Ok(vec![[1.0, 2.5, -3.0]]), "{table}");
    }
    assert!(read("1;2;3\n1;2,5;3").unwrap_err().to_string().starts_with("line 2"));
    for misleading in ["x y z\n1 2", "1 2 nan", "\t1\t2\t3", "1\t2\t3\n#N/A\t2\t3", "id\tx\ty\tz\n7\t1\t2\t3"] {
        assert!(read(misleading).is_err(), "{misleading}");
    }
}

#[test]
fn an_edit_to_c_keeps_every_other_byte_in_any_encoding() {
    let sandbox = Sandbox::new();
    let savers: [fn(&str) -> Vec<u8>; 5] = [
        |text| [b"// caf\xE9\n", text.as_bytes()].concat(),
        // Shift JIS, where the second byte of a character may be a backslash.
        |text| [b"/* \x95\x5C\x8E\xA6 */\r\n", text.as_bytes()].concat(),
        |text| [b"\xEF\xBB\xBF// not UTF-8: \xFF\n", text.as_bytes()].concat(),
        |text| utf16(&format!("// 床 🧱\n{text}")),
        |text| ByteOrder::PairSwapped.swapped(&utf16(text)),
    ];
    let broken = C.replace("32767", "0");
    for save in savers {
        sandbox.write("broken.c", save(&broken));
        sandbox.ok("fix --file broken.c --output fixed.c");
        assert_eq!(sandbox.read("fixed.c"), save(C));
    }
    let half_a_pair = vec![0x00, 0xD8, b'\n', 0];
    sandbox.write("broken.c", [utf16(&format!("{broken}// ")), half_a_pair].concat());
    sandbox.refuses("fix --file broken.c --output fixed.c", "UTF-16 is damaged");
}

#[test]
fn a_comma_or_a_quote_within_a_cell_never_moves_a_point() {
    let read = |table| plumb64::formats::points::read(table).map_err(|why| why.to_string());
    for table in
        ["1,2.5,-3,\"a; b,\tc\"", "1,2.5,-3,\"two\nlines\"", "# a,\"b\n1, \"2.5\", -3", "Floors; north\n1 2.5 -3"]
    {
        assert_eq!(read(table), Ok(vec![[1.0, 2.5, -3.0]]), "{table}");
    }
    for (table, cause) in [
        (include_str!("../cases/points-quoted.csv"), "line 2: `1,000.5 500 20` is not three numbers"),
        ("1,2,3\n\n# note\n\"-200,5\",300,\"-550,25\"\n", "line 4: `-200,5 300 -550,25`"),
        ("1, \"1,000.5\", 3", "line 1"),
        ("x,y,z\n1,000.5,500,20\n", "line 2: it has more numbers than there are headings"),
        ("1,2,3,\"open\n4,5,6\n", "line 1: a quote opens here"),
    ] {
        assert!(read(table).is_err_and(|why| why.starts_with(cause)), "{table}: {:?}", read(table));
    }
}
