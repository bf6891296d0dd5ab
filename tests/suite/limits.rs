//! Input past the stated limits, and output that must not harm the terminal.

use crate::support::*;

#[cfg(target_os = "linux")]
#[test]
fn past_a_limit_a_file_is_refused_within_300_mb() {
    let sandbox = Sandbox::new();
    for (name, cause) in hostile::files(&sandbox) {
        let capped =
            ran(sandbox.tool("sh").args(["-c", &format!("ulimit -v 300000; exec '{PROGRAM}' check --file {name}")]));
        assert!(capped.code == 2 && capped.err.contains(cause), "{name}: {capped:?}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_that_swells_as_it_is_read_is_refused_within_300_mb() {
    let sandbox = Sandbox::new();
    let refuses = |command: &str, bytes: &[u8], cause: &str| {
        sandbox.write("input", bytes);
        let capped =
            ran(sandbox.tool("sh").args(["-c", &format!("ulimit -v 300000; exec '{PROGRAM}' {command} input")]));
        assert!(capped.code == 2 && capped.err.contains(cause), "{cause}: {capped:?}");
    };
    let check = "check --file";
    refuses(check, &vec![b'\n'; 32 << 20], "neither a CollisionHeader");
    refuses(check, "Vec3s a={};".repeat(2 << 20).as_bytes(), "131072 #defines or arrays");
    refuses(check, format!("#ifdef {}", ",".repeat(20 << 20)).as_bytes(), "4096 tokens");
    refuses(check, C.replacen("{ 0, 20, 0 },", &"0,".repeat(1_500_000), 1).as_bytes(), "1048576 values");
    let mut scene = std::fs::read(golden("scenes/courtyard.zscene")).unwrap();
    scene.resize(128 << 20, 0);
    refuses(check, &scene, "limit of 16 MiB");

    sandbox.write("scene.c", C);
    let apply = "--file scene.c apply --dry-run";
    let probe = "--file scene.c probe --points";
    refuses(probe, &vec![b'\n'; 31 << 20], "1048576 lines");
    refuses(probe, &vec![b','; 31 << 20], "65536 bytes");
    refuses(check, format!("v 0 0 0\ng {}", "#a".repeat(15 << 20)).as_bytes(), "4096 bytes");
    let patch = |item: &str, times| format!("format = \"plumb64-patch\"\nx = [{}]", item.repeat(times));
    refuses(apply, &vec![0xFF; 31 << 20], "limit of 32 MiB");
    refuses(apply, patch("]", 7 << 20).as_bytes(), "MiB of memory");
    refuses(apply, patch("1,", 8 << 20).as_bytes(), "lines, keys and values");
    refuses(apply, patch("{a=1},", 600_000).as_bytes(), "MiB of memory");
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let sandbox = Sandbox::new();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let errors = std::fs::File::create(sandbox.path("errors")).unwrap();
    let mut list = sandbox.command("list --file @scenes/hills.zscene");
    let mut list = Owned(list.stdout(writer).stderr(errors).spawn().unwrap());
    assert_eq!(list.exit_code(), 0);
    assert_eq!(sandbox.text("errors"), "");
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
