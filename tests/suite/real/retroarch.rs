use crate::support::*;
use plumb64::formats::ByteOrder;
use std::process::Stdio;

const SETTINGS: &str = "video_driver = \"null\"\naudio_driver = \"null\"\ninput_driver = \"null\"\ninput_joypad_driver = \"null\"\n\
    network_cmd_enable = \"true\"\nvrr_runloop_enable = \"true\"\npause_nonactive = \"false\"\ngamemode_enable = \"false\"\n\
    config_save_on_exit = \"false\"\n";

/// RetroArch listens on every interface, so it gets a network of its own, and a pid namespace that ends with the test.
#[test]
#[ignore = "needs RetroArch, a C compiler, and the right to make namespaces"]
fn attach_fix_and_undo_with_and_without_a_memory_map() {
    for mapped in [1, 0] {
        let (sandbox, broken) = (Sandbox::new(), ram("oot-courtyard-broken"));
        sandbox.write("core.c", include_str!("stub_core.c"));
        sandbox.write("ra.cfg", SETTINGS);
        sandbox.write("game.z64", ByteOrder::WordSwapped.swapped(&broken));
        let built = ran(sandbox
            .tool("cc")
            .args(words(&format!("-shared -fPIC -DMAPPED={mapped} -DFRAMES=0x1C853C core.c -o stub_libretro.so"))));
        assert_eq!(built.code, 0, "{built:?}");
        let mut command = sandbox.tool("unshare");
        command.args(words("--net --pid --fork --kill-child sh -c"));
        command.arg("ip link set lo up && touch isolated && exec dbus-run-session -- retroarch -c ra.cfg -L ./stub_libretro.so game.z64");
        let retroarch =
            Owned(command.env("HOME", sandbox.path("")).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
        until("the namespace", || sandbox.path("isolated").exists());
        let inside = |line: &str| {
            ran(sandbox
                .tool("nsenter")
                .args(words(&format!("--net --target {} {PROGRAM} {line} --retroarch", retroarch.0.id()))))
        };
        until("RetroArch", || inside("doctor").out.contains(", running\n"));
        for (line, twin) in [("fix --all", ram("oot-courtyard")), ("undo", broken)] {
            let done = inside(line);
            assert!(done.code == 0 && inside("dump now.ram").code == 0, "{line}: {done:?}");
            assert_same_collision(&sandbox.read("now.ram"), &twin);
        }
    }
}
