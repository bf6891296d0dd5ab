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
    assert_eq!(sandbox.ok(&format!("check --file {source}")).out.trim(), "0 errors, 0 warnings in 2 triangles");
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
