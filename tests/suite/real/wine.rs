use crate::support::*;
use std::process::{Command, Stdio};

fn windows_build(sandbox: &Sandbox, line: &str) -> Command {
    let mut command = sandbox.tool("wine");
    command.arg(std::env::var("PLUMB64_EXE").expect("PLUMB64_EXE")).args(words(line));
    command.env("PLUMB64_STATE_DIR", "state").env("PLUMB64_CONFIG_DIR", "config");
    command
}

#[test]
#[ignore = "needs Wine, and PLUMB64_EXE set to the Windows build"]
fn the_windows_and_linux_builds_both_fix_the_windows_stand_in() {
    for layout in ["project64", "mupen64plus", "cen64"] {
        let sandbox = Sandbox::new();
        let windows = |line: &str| windows_build(&sandbox, line);
        let ok = |line: &str| {
            Some(ran(&mut windows(line)))
                .filter(|ran| ran.code == 0)
                .unwrap_or_else(|| panic!("{line}: {:?}", ran(&mut windows(line))))
        };
        let mut game = StandIn::start(windows(&format!(
            "demo --headless --with-parent --fps 100 --layout {layout} --label {}",
            sandbox.label()
        )));
        let (source, free) = (game.source.clone(), game.count("heap_free"));
        assert!(ok("info").out.contains(&format!("pid {},", game.pid)));
        ok(&format!("fix {source}"));
        until("the player to walk round", || game.count("laps") > 0);

        sandbox.save("mesh.c", &hills(4));
        let watcher = Owned(windows(&format!("load mesh.c --watch {source}")).stdout(Stdio::null()).spawn().unwrap());
        until("the first load", || sandbox.json("info")["triangles"] == 32);
        sandbox.save("mesh.c", &hills(5));
        until("the second load", || sandbox.json("info")["triangles"] == 50);
        drop(watcher);
        ok(&format!("undo --all {source}"));
        assert_eq!(game.count("heap_free"), free);

        // To Linux it is an ordinary process, with another pid.
        let native = format!("--pid {}", sandbox.json("info")["source"]["pid"]);
        assert_eq!(native, format!("--pid {}", game.child.0.id()));
        assert_eq!(sandbox.findings(&native).len(), 4);
        sandbox.ok(&format!("fix {native}"));
        ok(&format!("check --strict {source}"));
        game.assert_unharmed();
    }
}

#[test]
#[ignore = "needs Wine, MinGW, and PLUMB64_EXE set to the Windows build"]
fn two_views_of_one_section_are_one_paused_game_and_two_sections_are_not() {
    let sandbox = Sandbox::new();
    sandbox.write("ram.bin", ram("oot-courtyard-broken"));
    sandbox.write("two_views.c", include_str!("two_views.c"));
    assert_eq!(ran(sandbox.tool("x86_64-w64-mingw32-gcc").args(["two_views.c", "-o", "two_views.exe"])).code, 0);
    for (arguments, status, words) in [(&[][..], 0, "changed triangle"), (&["apart"], 2, "ambiguous")] {
        let mut command = sandbox.tool("wine");
        command.arg("two_views.exe").args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut emulator = Owned(command.spawn().unwrap());
        let pid = Lines::of(emulator.0.stdout.take().unwrap()).next();
        let fixed = ran(&mut windows_build(&sandbox, &format!("fix --pid {}", pid.trim())));
        assert!(fixed.code == status && format!("{}{}", fixed.out, fixed.err).contains(words), "{fixed:?}");
    }
}

#[test]
#[ignore = "needs MinGW, and PLUMB64_EXE set to the Windows build"]
fn the_windows_build_needs_only_the_libraries_of_windows_itself() {
    const OWN: [&str; 15] = [
        "advapi32",
        "api-ms-win-core-",
        "bcrypt",
        "combase",
        "kernel32",
        "msvcrt",
        "ntdll",
        "rpcrt4",
        "ole",
        "pdh",
        "powrprof",
        "psapi",
        "shell32",
        "user",
        "ws2_32",
    ];
    let exe = std::env::var("PLUMB64_EXE").expect("PLUMB64_EXE");
    let headers = ran(Command::new("x86_64-w64-mingw32-objdump").args(["-p", &exe])).out.to_lowercase();
    let mut needed: Vec<&str> = headers.lines().filter_map(|line| line.trim().strip_prefix("dll name: ")).collect();
    assert!(needed.contains(&"kernel32.dll"));
    needed.retain(|name| !OWN.iter().any(|own| name.starts_with(own)));
    assert_eq!(needed, [""; 0]);
}
