//! The dashboard on files, with no emulator.

use crate::screens::Screen;
use crate::support::terminal::Terminal;
use crate::support::*;
use plumb64::session::{Command, Event, Input, Session, SessionSettings};
use plumb64::tui::{Palette, Settings};

fn with_yards() -> Sandbox {
    let sandbox = Sandbox::new();
    for yard in ["yard-faulty", "yard-good"] {
        sandbox.copy_case(yard, &format!("hack/{yard}"));
    }
    sandbox
}

#[test]
fn the_screens_of_a_project_at_both_sizes() {
    let sandbox = with_yards();
    for size in [(80, 24), (160, 48)] {
        let settings = SessionSettings::of(Input::Files(vec![sandbox.path("hack")]));
        let (sender, events) = std::sync::mpsc::channel();
        let mut session = Session::new(settings, move |event| sender.send(event).unwrap()).unwrap();
        let mut after = |screen: Screen, command: Command| {
            session.execute(command).unwrap();
            session.poll();
            events
                .try_iter()
                .filter(|event| matches!(event, Event::Scenes(_) | Event::Scene(_)))
                .fold(screen, Screen::tell)
        };
        let name = |screen: &str| format!("{screen}-{}x{}", size.0, size.1);
        let screen = Screen::new(Settings { palette: Palette::None, is_on_files: true, ..Settings::default() }, size);
        let screen = after(screen, Command::OpenFiles);
        insta::assert_snapshot!(name("scenes"), screen.text().replace('\\', "/"));
        let screen = after(screen.press("\n"), Command::OpenScene(0));
        assert!(matches!(screen.commands[..], [Command::OpenScene(0)]));
        insta::assert_snapshot!(name("file"), screen.text().replace('\\', "/"));
        insta::assert_snapshot!(name("file-chain"), screen.press("7").text().replace('\\', "/"));
    }
}

#[test]
fn a_scene_is_picked_walked_edited_and_saved_as_a_copy() {
    let sandbox = with_yards();
    let input = sandbox.read("hack/yard-faulty/yard_scene_col.c");
    let mut terminal = Terminal::open(&sandbox, "--file hack", (100, 30), &[]);
    terminal.shows("Pick a scene").press("faulty\r").shows("No spawn is above a floor");
    terminal.press("/floor\r").press("jjjjjjjjjjw").shows("Walking from").press("4").shows("leak");
    terminal.press("/flipped\r").shows("Finding").press("x\r").shows("E saves a copy").shows("UNSAVED");
    terminal.press("o").shows("needs a running game");
    terminal.press("p").shows("Pick a scene").press("good\r").shows("yard-good").shows("0 found");
    terminal.press("q").shows("The edits to 1 scene are not saved");
    terminal.press("p").shows("Pick a scene").press("faulty\r").shows("yard-faulty").press("5").shows("flip triangle");
    terminal.press("u").shows("undo: changed triangle").press("U").shows("redo: changed triangle");
    terminal.press("E\x15hack/yard-faulty/yard_scene_col.c\r").shows("overwrites nothing");
    terminal.press("E\x15flip.patch\r").shows("Wrote flip.patch").press("E\r").shows("Wrote yard_scene_col-edited.c");
    terminal.press("q").ends_cleanly();

    assert!(sandbox.read("hack/yard-faulty/yard_scene_col.c") == input);
    sandbox.ok("apply flip.patch --file hack/yard-faulty/yard_scene_col.c --output patched.c");
    assert!(sandbox.read("patched.c") == sandbox.read("yard_scene_col-edited.c") && sandbox.read("patched.c") != input);
}

#[test]
fn a_copy_of_a_rom_has_the_edits_of_all_its_scenes() {
    let sandbox = Sandbox::new();
    sandbox.write("hack.z64", rom::of_broken_scenes(3));
    let mut terminal = Terminal::open(&sandbox, "--file hack.z64", (100, 30), &[]);
    terminal.shows("hack.z64, scene 0x02").press("\r").shows("Press f").press("f").shows("E saves a copy");
    terminal.press("p").shows("Pick a scene").press("0x02\r").shows("Press f").press("f").shows("2 warn");
    terminal.press("E\r").shows("Wrote hack-edited.z64").press("q").ends_cleanly();
    let codes = [0, 1, 2].map(|scene| sandbox.run(&format!("check --file hack-edited.z64 --scene {scene}")).code);
    assert_eq!(codes, [0, 1, 0]);
}

#[test]
fn a_changed_file_is_read_again_unless_it_has_edits() {
    let sandbox = Sandbox::new();
    sandbox.save("hills.obj", &hills(3));
    let mut terminal = Terminal::open(&sandbox, "--file hills.obj", (100, 30), &[]);
    terminal.shows("hills.obj").press("3").shows("Triangles: 18");
    sandbox.save("hills.obj", &hills(4));
    terminal.shows("Triangles: 32").press("x\r").shows("UNSAVED");
    sandbox.save("hills.obj", &hills(5));
    terminal.shows("is not read again").shows("Triangles: 32").press("q").shows("not saved").press("q").ends_cleanly();
}

#[test]
fn a_dump_opens_and_what_has_no_collision_is_refused() {
    let sandbox = Sandbox::new();
    Terminal::open(&sandbox, "--file @oot-courtyard-broken.ram.gz --no-explore", (80, 24), &[]).shows("4 errors");
    sandbox.write("empty/notes.txt", "nothing");
    for (line, cause) in [
        ("--file empty", "found no collision"),
        ("--file missing.c", "missing.c"),
        ("--file empty --overlay", "need a running game"),
    ] {
        let mut terminal = Terminal::open(&sandbox, line, (120, 24), &[]);
        assert_eq!(terminal.shows(cause).child.wait().unwrap().exit_code(), 2, "{line}");
    }
}

fn with_an_unsaved_flip(sandbox: &Sandbox) -> Terminal {
    let mut terminal = Terminal::open(sandbox, "--file hills.obj --no-explore", (100, 30), &[]);
    terminal.shows("hills.obj").press("3").shows("Triangles: 18").press("x\r").shows("UNSAVED");
    terminal
}

#[test]
fn ctrl_c_warns_of_unsaved_edits_even_in_a_prompt_and_a_second_gives_them_up() {
    let sandbox = Sandbox::new();
    sandbox.save("hills.obj", &hills(3));
    with_an_unsaved_flip(&sandbox).press("E\x03").shows("are not saved").press("\x03").ends_cleanly();
    assert!(sandbox.files_named("state", ".patch").is_empty());
}

#[cfg(unix)]
#[test]
fn unsaved_edits_outlast_a_signal_and_are_offered_until_they_are_saved() {
    for signal in ["TERM", "HUP", "KILL"] {
        let sandbox = Sandbox::new();
        sandbox.save("hills.obj", &hills(3));
        let mut terminal = with_an_unsaved_flip(&sandbox);
        let kill = format!("kill -{signal} {}", terminal.child.process_id().unwrap());
        assert_eq!(ran(sandbox.tool("sh").args(["-c", &kill])).code, 0);
        if signal != "KILL" {
            terminal.shows("the unsaved edits to hills.obj are kept").ends_cleanly();
        }

        let open = || Terminal::open(&sandbox, "--file hills.obj --no-explore", (100, 30), &[]);
        open().shows("U brings them back").press("q").ends_cleanly();
        let mut terminal = open();
        terminal.shows("U brings them back").shows("hills.obj").press("U").shows("UNSAVED");
        terminal.press("E\r").shows("Wrote hills-edited.obj").press("q").ends_cleanly();
        sandbox.ok("flip 0 --file hills.obj --output flipped.obj");
        assert_eq!(sandbox.text("hills-edited.obj"), sandbox.text("flipped.obj"));
        assert!(sandbox.files_named("state", ".patch").is_empty());
    }
}

#[test]
fn a_key_that_comes_while_the_edits_are_given_up_does_not_stop_the_quit() {
    let sandbox = Sandbox::new();
    sandbox.save("hills.obj", &hills(3));
    with_an_unsaved_flip(&sandbox).answer("qq\r").ends_cleanly();
}
