//! Finding RDRAM however an emulator keeps it, and the faults of attaching that people have met with other tools.

use crate::support::*;
use clap::ValueEnum;
use plumb64::Kind;
use plumb64::demo::HostLayout;
use plumb64::formats::ByteOrder;
use plumb64::game::attach::GameSearch;
use plumb64::game::{AttachedGame, Profiles, Source};
use plumb64::os::{Hold, Host, ProcessInfo, Region};
use plumb64::session::Connection;
use std::io;
use std::ops::Range;
use std::rc::Rc;

#[test]
fn every_emulators_layout_is_found_fixed_and_undone() {
    for layout in HostLayout::value_variants() {
        let (sandbox, name) = (Sandbox::new(), layout.to_possible_value().unwrap().get_name().to_owned());
        let mut game = sandbox.stand_in(&format!("--layout {name} --fps 400 --reserve 2"));
        let order = if name == "cen64" { "big-endian" } else { "word-swapped" };
        assert_eq!(
            sandbox.json("info")["source"],
            serde_json::json!({"kind": "process", "pid": game.pid, "emulator": "demo", "byte_order": order, "path": null, "format": null})
        );
        sandbox.ok(&format!("fix {}", game.source));
        until(&name, || game.count("laps") > 0);
        sandbox.ok(&format!("undo {}", game.source));
        assert_eq!(sandbox.findings(&game.source).len(), 4);
        game.assert_unharmed();
    }
}

#[test]
fn a_paused_game_is_told_from_its_copies_by_its_place() {
    for layout in ["mupen64plus", "gopher64", "retroarch", "mirrored"].into_iter().take(if cfg!(target_os = "linux") {
        4
    } else {
        3
    }) {
        let sandbox = Sandbox::new();
        sandbox.write(
            "config/emulators/own.toml",
            format!("version = 1\nname = \"own\"\nprocesses = [\"Plumb64.exe\"]\naligned = {}", layout != "mirrored"),
        );
        let mut game = sandbox.stand_in(&format!("--layout {layout} --fps 400"));
        game.order("pause");
        sandbox.ok(&format!("fix {}", game.source));
        game.order("resume");
        until(layout, || game.count("laps") > 0);
    }
}

#[test]
fn fault_14_a_stale_decoy_loses_to_the_live_copy_or_is_called_ambiguous() {
    let sandbox = Sandbox::new();
    let mut game = sandbox.stand_in("--layout cen64");
    game.order("next");
    assert_eq!(sandbox.json("info")["scene_id"], 0xD1);
    game.order("pause");
    sandbox.refuses(&format!("fix {}", game.source), "ambiguous");
    let doctor = sandbox.json("doctor")["steps"].to_string();
    assert!(doctor.contains("scene 0xD0 is in play") && doctor.contains("2 candidates left"), "{doctor}");
}

/// A process whose memory is one region, with an unreadable page at its start.
struct Fake(Vec<u8>, Option<io::ErrorKind>);

const START: u64 = 0x7000_0000;

impl Host for Fake {
    fn regions(&self) -> io::Result<Vec<Region>> {
        Ok(vec![Region { span: START..START + self.0.len() as u64, shared: None }])
    }

    fn touched(&self, span: &Range<u64>) -> Vec<Range<u64>> {
        vec![span.clone()]
    }

    fn read(&self, at: u64, buffer: &mut [u8]) -> io::Result<()> {
        let bytes = self
            .0
            .get((at - START) as usize..)
            .and_then(|rest| rest.get(..buffer.len()))
            .filter(|_| at >= START + 4096);
        self.1.map_or(Ok(()), Err)?;
        bytes.map(|bytes| buffer.copy_from_slice(bytes)).ok_or(io::ErrorKind::UnexpectedEof.into())
    }

    fn write(&self, _: u64, _: &[u8]) -> io::Result<()> {
        panic!("nothing may be written")
    }

    fn hold(&self) -> Option<Box<dyn Hold + '_>> {
        None
    }
}

fn attach_to(fakes: Vec<Fake>) -> plumb64::Result<AttachedGame> {
    let profiles = Profiles::with_folder(None).unwrap();
    let mut search = GameSearch::new(&profiles);
    for (fake, pid) in fakes.into_iter().zip(u32::MAX - 9..) {
        search.examine(&ProcessInfo { pid, name: "mupen64plus".into(), ..ProcessInfo::default() }, Ok(Rc::new(fake)));
    }
    search.choose(None)
}

fn holding(image: &[u8], at: usize) -> Fake {
    Fake([&vec![0x11; at], image, &[0x22; 5000]].concat(), None)
}

#[test]
fn fault_15_the_base_is_exact_at_any_alignment_and_one_off_by_two_is_rejected() {
    let mut swapped = ByteOrder::WordSwapped.swapped(&ram("oot-courtyard"));
    // A cheat device has replaced the first vector.
    swapped[..16].fill(0xEE);
    for at in [0x1001, 0x3_FFF2, 0x4_0000 - 0x8C, 0x5_0000] {
        assert_eq!(attach_to(vec![holding(&swapped, at)]).unwrap().origin.base, Some(START + at as u64));
    }
    let sandbox = Sandbox::new();
    sandbox.write("off.ram", [&swapped[2..], &[0, 0]].concat());
    sandbox.refuses("fix --all --file off.ram --output out.ram", "lacks the console's exception vectors");
}

#[test]
fn the_rom_is_found_on_any_page_outside_rdram() {
    let mut header = vec![0; 0x40];
    poke(&mut header, 0, &[0x80, 0x37, 0x12, 0x40]);
    let mut image = ram("oot-courtyard");
    poke(&mut image, 0x3F_0000, &header);
    poke(&mut header, 0x10, &[1, 2, 3, 4, 5, 6, 7, 8]);
    for at in [0x3000, 0x4_0000, 0x4_1000] {
        let mut process = holding(&ByteOrder::WordSwapped.swapped(&image), 0x5_0000);
        poke(&mut process.0, at, &ByteOrder::WordSwapped.swapped(&header));
        assert_eq!(attach_to(vec![process]).unwrap().origin.rom.unwrap().key, "01020304-05060708-C:0");
    }
}

#[test]
fn what_macos_and_editors_leave_beside_a_profile_is_passed_over() {
    let sandbox = Sandbox::new();
    for name in ["games/._hack.toml", "emulators/._fork.toml", "games/.#hack.toml"] {
        sandbox.write(&format!("config/{name}"), b"\0\x05\x16\x07\0\x02\0\0Mac OS X");
    }
    sandbox.ok("info --file @oot-courtyard.ram.gz");
    sandbox.write("config/games/hack.toml", "not a profile");
    sandbox.refuses("info --file @oot-courtyard.ram.gz", "hack.toml");
}

#[test]
fn fault_16_both_byte_orders_read_alike_and_writing_ny_leaves_nx() {
    let sandbox = Sandbox::new();
    let results = [ByteOrder::Big, ByteOrder::WordSwapped].map(|order| {
        let mut ram = ram("oot-courtyard");
        let ny = scene_of(&ram).triangle_address(58).offset() + 10;
        poke(&mut ram, ny, &[0x70, 0]);
        sandbox.write("in.ram", order.swapped(&ram));
        sandbox.ok("fix 58 --file in.ram --output out.ram");
        // Each edit starts a history of its own, and so leaves another stamp.
        let mut fixed = order.swapped(&sandbox.read("out.ram"));
        let header = scene_of(&fixed).context.header.offset();
        plumb64::game::Stamp::default().write_into(&mut fixed[header..]);
        (sandbox.json("list --file in.ram"), fixed)
    });
    assert!(results[0] == results[1]);
    assert_same_collision(&results[0].1, &ram("oot-courtyard"));
}

#[test]
fn fault_17_a_refusal_is_named_with_its_remedy() {
    let failure = attach_to(vec![Fake(vec![0; 8 << 20], Some(io::ErrorKind::PermissionDenied))]).err().unwrap();
    assert!(failure.kind() == Kind::Denied && failure.to_string().contains("permission"), "{failure}");
    assert!(!cfg!(target_os = "linux") || failure.to_string().contains("plumb64 run --"), "{failure}");
}

#[test]
fn fault_18_every_process_of_the_name_is_tried() {
    let wrapper = || Fake(vec![0; 8 << 20], None);
    assert_eq!(
        attach_to(vec![wrapper(), holding(&ram("mm-courtyard"), 0x1_0000)]).unwrap().origin.pid,
        Some(u32::MAX - 8)
    );
    assert_eq!(attach_to(vec![wrapper()]).err().unwrap().kind(), Kind::NoRom);
}

#[test]
fn fault_19_an_unknown_name_is_reached_by_pid_or_the_picker() {
    let sandbox = Sandbox::new();
    let program = sandbox.path(&format!("forked-emu{}", std::env::consts::EXE_SUFFIX));
    std::fs::hard_link(PROGRAM, &program).or_else(|_| std::fs::copy(PROGRAM, &program).map(drop)).unwrap();
    let mut command = sandbox.tool(program);
    command.args(["demo", "--headless", "--with-parent"]);
    let game = StandIn::start(command);
    sandbox.refuses("info", "--pid");
    assert_eq!(sandbox.json(&format!("info {}", game.source))["source"]["emulator"], "forked-emu");
    let mut terminal = terminal::Terminal::open(&sandbox, "", (80, 24), &[]);
    terminal.shows("Waiting for an emulator").press("p").shows("Type to filter").press(&game.pid.to_string());
    terminal.shows(&format!(">{:>8}", game.pid)).press("\r").shows("Broken Garden");
}

#[test]
fn fault_20_rdram_that_moves_is_found_again_and_the_old_place_is_left() {
    for order in ["remap", "remap-and-keep"] {
        let sandbox = Sandbox::new();
        let mut game = sandbox.stand_in("--fps 100");
        let mut connection = Connection::new(Source::Pid(game.pid), Profiles::default().into());
        sandbox.ok(&format!("fix {}", game.source));
        connection.poll().unwrap();
        let old = connection.game().unwrap().clone();
        let before = old.collision().unwrap();
        game.order(order);
        until("the new place", || {
            connection.poll().is_ok() && connection.game().unwrap().origin.base != old.origin.base
        });
        assert_eq!(sandbox.json(&format!("undo {}", game.source))["bytes_written"], 0);
        assert_eq!(old.collision().ok(), (order != "remap").then_some(before));
    }
}

#[test]
fn profiles_know_emulators_under_wrappers_and_short_names() {
    let profiles = Profiles::with_folder(None).unwrap();
    for (name, executable, arguments, expected) in [
        ("Project64.exe", "C:\\Games\\Project64.exe", "", Some("project64")),
        ("main", "/usr/lib/wine/wine64", "Z:\\pj\\PROJECT64.EXE|ares", Some("project64")),
        ("Project64d.exe", "", "", Some("project64")),
        ("Project64 1.6.exe", "C:\\N64\\Project64 1.6.exe", "", Some("project64")),
        ("notepad.exe", "C:\\Project64\\notepad.exe", "notepad.exe|Project64.cht", None),
        ("mupen64plus-ui-", "", "", Some("mupen64plus")),
        ("mupen64-x86-sse2-release.exe", "", "", Some("mupen64-rr")),
        ("mono", "/usr/bin/mono-sgen", "mono|EmuHawk.exe", Some("bizhawk")),
        ("AppRun.wrapped", "/tmp/.mount_x/usr/bin/RMG", "", Some("rmg")),
        ("bwrap", "/usr/bin/bwrap", "bwrap|--args|40|simple64-gui", Some("simple64")),
        ("gopher64-linux-", "", "", Some("gopher64")),
        ("parallel-launch", "", "", Some("parallel-launcher")),
        ("ld-linux-x86-64", "", "/lib/ld-linux-x86-64.so.2|--library-path|x|/opt/ares-simd", Some("ares")),
        ("cen64", "", "", Some("cen64")),
        ("RetroArch", "", "", Some("retroarch")),
        ("vim", "/usr/bin/vim", "vim|retroarch", None),
        ("plumb64", "", "plumb64|demo", None),
    ] {
        let arguments = arguments.split('|').map(String::from).collect();
        let process =
            ProcessInfo { name: name.into(), executable: executable.into(), arguments, ..ProcessInfo::default() };
        assert_eq!(profiles.emulator(&process).map(|emulator| &emulator.name[..]), expected, "{name}");
    }
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/profiles/emulators")).unwrap().count();
    assert_eq!(profiles.emulator_names().len() + 1, files, "a profile is not embedded");
}

#[cfg(target_os = "linux")]
#[test]
fn in_wsl_the_advice_is_to_run_the_windows_build() {
    let doctor = ran(Sandbox::new().command("doctor").env("WSL_DISTRO_NAME", "Ubuntu"));
    assert!(doctor.code == 2 && doctor.out.contains("plumb64.exe"), "{doctor:?}");
}
