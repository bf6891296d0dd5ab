//! `flip` and `move-vertex` written into an OBJ.

use crate::support::*;

const SQUARE: &str = "v 0 0 0\nv 0 0 100\nv 100 0 100\nv 100 0 0\n";

#[track_caller]
fn edited(obj: impl AsRef<[u8]>, command: &str) -> Vec<u8> {
    let sandbox = Sandbox::new();
    sandbox.write("in.obj", &obj);
    sandbox.ok(&format!("{command} --file in.obj --output out.obj"));
    assert_eq!(sandbox.read("in.obj"), obj.as_ref());
    sandbox.read("out.obj")
}

#[track_caller]
fn edited_text(obj: &str, command: &str) -> String {
    String::from_utf8(edited(obj, command)).unwrap()
}

#[test]
fn a_flip_changes_one_line_in_any_encoding() {
    let obj = "\u{FEFF}# yard\r\nv 0 0 0\r\nv 0 0 9\rv 9 0 0\nvt 0 0\r\nf 1 2 3\r\r\n  f\t1/1/1  2//1 -1/1 # top\r\n";
    let flipped = obj.replace("2//1 -1/1", "-1/1 2//1");
    assert_eq!(edited_text(obj, "flip 1"), flipped);
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    assert_eq!(edited(utf16(obj), "flip 1"), utf16(&flipped));
    let latin = |face: &str| [b"# caf\xE9\n", SQUARE.as_bytes(), face.as_bytes()].concat();
    assert_eq!(edited(latin("f 1 2 3"), "flip 0"), latin("f 1 3 2"));
}

#[test]
fn a_polygon_stays_whole_unless_only_part_of_it_is_flipped() {
    let with = |faces: &str| format!("{SQUARE}v 50 0 -50\n{faces}");
    assert_eq!(edited_text(&with("f 1 2 3 4"), "flip 0-1"), with("f 3 2 1 4"));
    assert_eq!(edited_text(&with("f 1 2 3 4 5"), "flip 0-2"), with("f 1 5 4 3 2"));
    assert_eq!(edited_text(&with("f 1 2 3 4 # tile"), "flip 1"), with("f 1 2 3\nf 1 4 3 # tile"));
}

#[test]
fn a_move_rewrites_the_changed_coordinates_of_each_line_that_gives_the_vertex() {
    let obj = "v 0.001 0.000 0.0 1 0 0\nv 0 0 1\nv 1 0 0\nv 0 0 0 # twin\nv -1 0 0\nv 0 0 0\nf 1 2 3\nf 4 5 2\n";
    let moved = obj.replace("0.001 0.000", "0.001 0.250").replace("0 0 0 # twin", "0 0.25 0 # twin");
    assert_eq!(edited_text(obj, "move-vertex 0 0 25 0 --scale 100"), moved);
}

#[test]
fn a_quad_that_a_move_would_cut_the_other_way_is_split() {
    let moved = edited_text(&format!("{SQUARE}f 1 2 3 4\n"), "move-vertex 1 60 0 40");
    assert_eq!(moved, SQUARE.replace("v 0 0 100", "v 60 0 40") + "f 1 2 3\nf 1 3 4\n");
}

#[test]
fn undo_gives_the_file_back() {
    let sandbox = Sandbox::new();
    let obj = format!("{SQUARE}v 50 0 -50\nv 105 0 0\nv 105 0 100\nv 200 0 0\nf 1 2 3 4 5\nf 6 7 8\nf 1 2 3 4\n");
    sandbox.write("in.obj", &obj);
    for command in ["flip 3", "flip 0-2", "flip 4-5", "move-vertex 7 150 0 0", "move-vertex 5 100 0 0"] {
        sandbox.ok(&format!("{command} --file in.obj --output out.obj"));
        assert_ne!(sandbox.text("out.obj"), obj);
        sandbox.ok("undo --file out.obj --output back.obj");
        assert_eq!(sandbox.text("back.obj"), obj, "{command}");
    }
}

#[test]
fn what_cannot_be_written_rightly_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("in.obj", format!("{SQUARE}v 0 90 0\nf 1 2 3\nf 1 3 \\\n4\ng Gate#Door\nf 1 4 5\n"));
    let refusals = [
        ("flip 1", "put it on one line"),
        ("flip 2", "#Door on line 10"),
        ("move-vertex 0 0 5 0", "#Door on line 10"),
        ("move-vertex 4 0 5 0", "#Door on line 10"),
        ("set 0 --normal 1 1 0", "stores no planes"),
        ("set 0 --surface material=stone", "names of its groups"),
    ];
    for (command, cause) in refusals {
        sandbox.refuses(&format!("{command} --file in.obj --output out.obj"), cause);
        assert!(!sandbox.path("out.obj").exists());
    }
}
