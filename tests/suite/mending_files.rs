//! A file gains a mend's triangles, and keeps the rest of its text.

use crate::mending::{wall_with_a_gap, yard};
use crate::support::*;

/// Whether all lines of `old` are in `new`, in their order, but for at most `changed`.
fn keeps_lines(old: &str, new: &str, changed: usize) -> bool {
    let mut rest = new.split_inclusive('\n');
    let lost = old.split_inclusive('\n').filter(|&line| match rest.clone().position(|other| other == line) {
        Some(at) => rest.nth(at).is_none(),
        None => true,
    });
    lost.count() <= changed
}

#[test]
fn each_format_gains_the_triangles_and_undo_takes_them_out() {
    let (sandbox, mesh) = (Sandbox::new(), yard(false, wall_with_a_gap));
    for (ending, line_end) in [("c", "\n"), ("c", "\r\n"), ("obj", "\n"), ("obj", "\r\n"), ("zscene", "")] {
        let [old, new, again, undone] =
            ["old", "new", "again", "undone"].map(|name| format!("{name}{}.{ending}", line_end.len()));
        sandbox.save(&old, &mesh);
        if !line_end.is_empty() {
            let comment = if ending == "c" { "// mine\n" } else { "# mine\n" };
            sandbox.write(&old, (sandbox.text(&old) + comment).replace('\n', line_end));
        }
        sandbox.ok(&format!("mend --from -200 0 200 --file {old} --output {new}"));
        assert_eq!(sandbox.mesh(&new).triangles.len(), mesh.triangles.len() + 4, "{new}");
        assert_eq!(
            sandbox.json(&format!("explore {new} --from -200 0 200"))["findings"],
            serde_json::json!([]),
            "{new}"
        );
        if !line_end.is_empty() {
            let text = sandbox.text(&new);
            assert!(keeps_lines(&sandbox.text(&old), &text, 4), "{text}");
            assert_eq!(text.matches('\n').count(), text.matches(line_end).count());
        }
        sandbox.ok(&format!("mend --from -200 0 200 --file {new} --output {again}"));
        assert!(sandbox.read(&again) == sandbox.read(&new), "{again}");
        sandbox.ok(&format!("undo --file {new} --output {undone}"));
        assert!(sandbox.mesh(&undone) == sandbox.mesh(&old), "{undone}");
    }
}

#[test]
fn a_fast64_export_is_mended_where_it_stands() {
    let sandbox = Sandbox::new();
    sandbox.copy_case("yard-faulty", "yard");
    let (old, from) = ("yard/yard_scene_col.c", "--from 100 -120 100");
    let result = sandbox.json(&format!("mend {from} --file {old} --output yard/mended.c"));
    assert_eq!(result["not_mended"], serde_json::json!([]));
    let findings = sandbox.json(&format!("explore yard/mended.c {from}"))["findings"].clone();
    assert!(findings.as_array().unwrap().iter().all(|finding| finding["rule"] != "leak"), "{findings}");
    let changed = result["changed"].as_array().unwrap().len();
    assert!(keeps_lines(&sandbox.text(old), &sandbox.text("yard/mended.c"), changed + 6));
}

#[test]
fn a_scene_file_does_not_hold_its_triangles_twice_unless_another_header_has_the_old_ones() {
    let (sandbox, mesh) = (Sandbox::new(), yard(false, wall_with_a_gap));
    sandbox.save("one.zscene", &mesh);
    let mut file = sandbox.read("one.zscene");
    sandbox.ok("mend --from -200 0 200 --file one.zscene --output small.zscene");
    assert!(sandbox.read("small.zscene").len() - file.len() < 16 * mesh.triangles.len());

    // Two copies of the header, a table of alternate headers, and the list of one.
    let (header, end) = (file[0x10..0x40].to_vec(), 0x0200_0000 + file.len() as u32);
    let words = plumb64::formats::records::words;
    file.extend([header.clone(), header, words(&[end + 0x68, 1, 3 << 24, end + 0x30, 0x14 << 24, 0])].concat());
    poke(&mut file, 0, &words(&[0x18 << 24, end + 0x60, 3 << 24, end, 0x14 << 24, 0]));
    sandbox.write("two.zscene", file);
    sandbox.ok("mend --from -200 0 200 --file two.zscene --output both.zscene");
    let alternate = |name: &str| sandbox.json(&format!("list --file {name} --name {:#X}", end + 0x30));
    assert_eq!(alternate("both.zscene"), alternate("two.zscene"));
    assert!(sandbox.mesh("both.zscene") == sandbox.mesh("small.zscene"));
}
