use crate::support::*;
use std::process::Command;

#[test]
#[ignore = "needs Wine, and PLUMB64_EXE set to the Windows build"]
fn the_windows_and_linux_builds_both_fix_the_windows_stand_in() {
    let exe = std::env::var("PLUMB64_EXE").expect("PLUMB64_EXE");
    for layout in ["project64", "mupen64plus", "cen64"] {
        let sandbox = Sandbox::new();
        let windows = |line: &str| -> Command {
            let mut command = sandbox.tool("wine");
            command.arg(&exe).args(words(line)).env("PLUMB64_STATE_DIR", "state").env("PLUMB64_CONFIG_DIR", "config");
            command
        };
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
        let watcher = Owned(
            windows(&format!("load mesh.c --watch {source}")).stdout(std::process::Stdio::null()).spawn().unwrap(),
        );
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
