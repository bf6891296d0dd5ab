//! Input past the stated limits, and output that must not harm the terminal.

use crate::readers::C;
use crate::support::*;
use plumb64::formats::image;

/// Each file with the cause that its refusal names.
pub fn hostile_files(sandbox: &Sandbox) -> Vec<(&'static str, &'static str)> {
    std::fs::File::create(sandbox.path("huge")).unwrap().set_len(1 << 30).unwrap();
    let doubling: String = (0..30).map(|n| format!("#define M{n} M{0}, M{0}\n", n + 1)).collect();
    let files: [(&str, Vec<u8>, &str); 9] = [
        ("bomb.gz", image::gzip(&[0; 1 << 20]).repeat(1024), "limit of 128 MiB"),
        ("long.c", vec![b' '; 33 << 20], "limit of 32 MiB"),
        ("brackets.c", C.replace("-20", &"(".repeat(100_000)).into(), "nests more than 64"),
        (
            "braces.c",
            C.replace("-20", &format!("{}0{}", "{".repeat(100_000), "}".repeat(100_000))).into(),
            "nests more than 64",
        ),
        ("self.c", "Vec3s v[] = {\n#include \"self.c\"\n};".into(), "includes nest more than 16"),
        ("macros.c", format!("{doubling}{}", C.replace("-20", "M0")).into(), "past the limit"),
        ("faces.obj", format!("v 0 0 0\nv 0 0 1\nv 1 0 0\n{}", "f 1 2 3\n".repeat(1 << 20)).into(), "32767 triangles"),
        ("ring.obj", format!("v 0 0 0\nf{}", " 1".repeat(1 << 20)).into(), "3 to 256 corners"),
        ("empty", Vec::new(), "is empty"),
    ];
    files.iter().for_each(|(name, bytes, _)| sandbox.write(name, bytes));
    files
        .iter()
        .map(|&(name, _, cause)| (name, cause))
        .chain([("huge", "limit of 128 MiB"), (".", "not a regular file")])
        .collect()
}

#[cfg(target_os = "linux")]
#[test]
fn past_a_limit_a_file_is_refused_within_512_mb() {
    let sandbox = Sandbox::new();
    for (name, cause) in hostile_files(&sandbox) {
        let capped =
            ran(sandbox.tool("sh").args(["-c", &format!("ulimit -v 500000; exec '{PROGRAM}' check --file {name}")]));
        assert!(capped.code == 2 && capped.err.contains(cause), "{name}: {capped:?}");
    }
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let sandbox = Sandbox::new();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let ended = ran(sandbox.command("list --file @scenes/hills.zscene").stdout(writer));
    assert_eq!((ended.code, &ended.err[..]), (0, ""));
}

#[cfg(unix)]
#[test]
fn names_cannot_put_control_codes_on_the_terminal() {
    let (sandbox, name) = (Sandbox::new(), "a\x1b]0;x\x07\u{9b}2J.c");
    sandbox.write(name, C.replace("32767", "0"));
    sandbox.write("quoted.obj", "v 0 0 0\nf 1 \x1b[2J 1\n");
    for line in [
        format!("check --file {name}"),
        format!("check --json --file {name}"),
        format!("info --file {name}x"),
        format!("--{name}"),
        "info --file quoted.obj".into(),
    ] {
        let ran = sandbox.run(&line);
        let shown = ran.out + &ran.err;
        assert!(!shown.is_empty() && !shown.contains(|c: char| c.is_control() && c != '\n'), "{shown:?}");
    }
    assert_eq!(sandbox.json(&format!("check --file {name}"))["findings"][0]["file"], name);
}
