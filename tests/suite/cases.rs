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
