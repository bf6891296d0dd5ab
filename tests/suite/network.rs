//! `--retroarch` and `--gdb` against servers that misbehave as the real ones can.

use crate::support::*;
use plumb64::formats::ByteOrder;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, UdpSocket};
use std::sync::{Arc, Mutex};
use std::time::Duration;

#[derive(Default)]
struct Game {
    /// Big-endian.
    ram: Vec<u8>,
    paused: bool,
    frozen: bool,
    /// Requests that the real server would have mishandled.
    abuses: Vec<String>,
    /// Put back at each frame, as run-ahead or a dirty cache line does.
    reverts: Option<(usize, Vec<u8>)>,
    /// The debug server hangs up instead of taking more writes than this.
    writes_left: Option<usize>,
}

type Shared = Arc<Mutex<Game>>;

fn tick(game: &mut Game, counter: usize) {
    let frames = u32::from_be_bytes(game.ram[counter..counter + 4].try_into().unwrap());
    poke(&mut game.ram, counter, &(frames + u32::from(!game.paused && !game.frozen)).to_be_bytes());
    game.reverts.iter().for_each(|(at, bytes)| poke(&mut game.ram, *at, bytes));
}

fn running(name: &str) -> Shared {
    let game = Arc::new(Mutex::new(Game { ram: ram(name), ..Game::default() }));
    let (weak, counter) = (Arc::downgrade(&game), offset(&index()[name]["frame_counters"][0]));
    std::thread::spawn(move || {
        while let Some(game) = weak.upgrade() {
            tick(&mut game.lock().unwrap(), counter);
            std::thread::sleep(Duration::from_millis(20));
        }
    });
    game
}

fn hex(text: &str) -> usize {
    usize::from_str_radix(text, 16).unwrap()
}

fn retroarch_reply(game: &mut Game, line: &str, mapped: bool) -> Option<String> {
    let words: Vec<&str> = line.split(' ').collect();
    if words[0] == "GET_STATUS" {
        return Some(format!("GET_STATUS {} n64,game,crc32=0\n", if game.paused { "PAUSED" } else { "PLAYING" }));
    }
    let (head, at) = (format!("{} {}", words[0], words[1]), hex(words[1]) & 0xFF_FFFF);
    if words[0].ends_with("MEMORY") && !mapped {
        return Some(format!("{head} -1 no memory map defined\n"));
    }
    if words[0].starts_with("READ") {
        let bytes = ByteOrder::WordSwapped.swapped(&game.ram[at..at + words[2].parse::<usize>().unwrap()]);
        return Some(format!("{head}{}\n", bytes.iter().map(|byte| format!(" {byte:02X}")).collect::<String>()));
    }
    if words.len() < 3 || words[2..].iter().any(|word| word.len() != 2) || !words[0].starts_with("WRITE_CORE") {
        game.abuses.push(line.into());
        return None;
    }
    words[2..].iter().zip(at..).for_each(|(byte, at)| game.ram[at ^ 3] = hex(byte) as u8);
    mapped.then(|| format!("{head} {}\n", words.len() - 2))
}

/// One reply in `lossiness` is dropped, and as many come late, after others or in the next exchange.
fn retroarch(game: &Shared, mapped: bool, lossiness: u32) -> String {
    let (socket, game, mut random) =
        (UdpSocket::bind("127.0.0.1:0").unwrap(), Arc::downgrade(game), fastrand::Rng::with_seed(9));
    let source = format!("--retroarch={}", socket.local_addr().unwrap());
    std::thread::spawn(move || {
        let (mut request, mut late) = ([0; 4096], Vec::new());
        while let (Ok((length, client)), Some(game)) = (socket.recv_from(&mut request), game.upgrade()) {
            let (text, game) = (std::str::from_utf8(&request[..length]).unwrap(), &mut *game.lock().unwrap());
            game.abuses.extend((length >= 1000 || !text.ends_with('\n')).then(|| text.to_owned()));
            for reply in text.lines().filter_map(|line| retroarch_reply(game, line, mapped)) {
                match random.u32(..lossiness) {
                    0 => {}
                    1 => late.push((reply, client)),
                    _ => [(reply, client)]
                        .into_iter()
                        .chain(late.pop())
                        .for_each(|(reply, to)| drop(socket.send_to(reply.as_bytes(), to))),
                }
            }
        }
    });
    source
}

fn fix_and_undo(sandbox: &Sandbox, game: &Shared, source: &str) {
    let now = || game.lock().unwrap().ram.clone();
    sandbox.ok(&format!("fix --all {source}"));
    assert_same_collision(&now(), &ram("oot-courtyard"));
    sandbox.ok(&format!("undo {source}"));
    assert!(scene_of(&now()) == scene_of(&ram("oot-courtyard-broken")));
    assert_eq!(game.lock().unwrap().abuses, [""; 0]);
}

#[test]
fn retroarch_fixes_and_undoes_through_lost_and_late_replies() {
    for mapped in [true, false] {
        let (sandbox, game) = (Sandbox::new(), running("oot-courtyard-broken"));
        let source = retroarch(&game, mapped, 12);
        assert_eq!(sandbox.json(&format!("info {source}"))["source"]["kind"], "retroarch");
        fix_and_undo(&sandbox, &game, &source);
    }
}

#[test]
fn over_retroarch_a_hack_is_found_and_a_long_edit_asks_for_a_pause() {
    let (sandbox, game) = (Sandbox::new(), running("hackeroot-courtyard"));
    let load = format!("load @scenes/courtyard-grown.zscene {}", retroarch(&game, true, u32::MAX));
    sandbox.refuses(&load, "Pause the emulator");
    assert!(scene_of(&game.lock().unwrap().ram) == scene_of(&ram("hackeroot-courtyard")));
    game.lock().unwrap().paused = true;
    sandbox.ok(&load);
    assert_same_collision(&game.lock().unwrap().ram, &ram("oot-courtyard-grown"));
}

#[test]
fn an_edit_that_does_not_hold_is_reported_and_taken_out() {
    let (sandbox, game, original) = (Sandbox::new(), running("oot-courtyard-broken"), ram("oot-courtyard-broken"));
    let (source, at) = (retroarch(&game, true, u32::MAX), scene_of(&original).triangle_address(44).offset());
    game.lock().unwrap().reverts = Some((at, original[at..at + 16].to_vec()));
    sandbox.refuses(&format!("fix {source}"), "taken out");
    assert!(scene_of(&game.lock().unwrap().ram) == scene_of(&original));
}

#[test]
fn a_freeze_is_recorded_and_a_pause_is_not() {
    for (frozen, expected) in [(true, "\"freeze\""), (false, "null")] {
        let (sandbox, game) = (Sandbox::new(), running("oot-courtyard"));
        let source = retroarch(&game, true, u32::MAX);
        *game.lock().unwrap() = Game { ram: ram("oot-courtyard"), paused: !frozen, frozen, ..Game::default() };
        let incident = &sandbox.json(&format!("record log --seconds 5 {source}"))["incidents"][0];
        assert_eq!(incident["kind"].to_string(), expected);
        assert!(!frozen || incident["triangles"][0] == 58);
    }
}

#[test]
fn a_server_that_is_not_there_is_named() {
    let (sandbox, silent) = (Sandbox::new(), UdpSocket::bind("127.0.0.1:0").unwrap());
    sandbox.refuses(&format!("info --retroarch={}", silent.local_addr().unwrap()), "Network Commands");
    sandbox.refuses("info --retroarch=nonsense", "HOST:PORT");
    let rude = TcpListener::bind("127.0.0.1:0").unwrap();
    let source = format!("info --gdb={}", rude.local_addr().unwrap());
    std::thread::spawn(move || drop(rude.accept()));
    sandbox.refuses(&source, "stopped answering");
}

/// Like ares; with `old`, like the version that mishandles long writes.
fn debug_server(game: &Shared, old: bool) -> String {
    let (listener, game) = (TcpListener::bind("127.0.0.1:0").unwrap(), game.clone());
    let source = format!("--gdb={}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut client in listener.incoming().flatten() {
            let (mut input, mut packet) = (BufReader::new(client.try_clone().unwrap()), Vec::new());
            while input.read_until(b'#', &mut packet).is_ok() && input.read_exact(&mut [0; 2]).is_ok() {
                let (text, game) =
                    (String::from_utf8(std::mem::take(&mut packet)).unwrap(), &mut *game.lock().unwrap());
                let body = text.strip_prefix("+$").unwrap().trim_end_matches('#');
                let fields: Vec<&str> = body[1..].split([',', ':']).collect();
                let span = || (hex(fields[0]) & 0xFF_FFFF & if hex(fields[1]) == 8 { !7 } else { !0 }, hex(fields[1]));
                let reply = match &body[..1] {
                    "m" => game.ram[span().0..][..span().1].iter().map(|byte| format!("{byte:02x}")).collect(),
                    "M" if game.writes_left == Some(0) => break,
                    "M" => {
                        game.writes_left = game.writes_left.map(|left| left - 1);
                        game.abuses.extend((!game.paused).then(|| "a write with no halt".into()));
                        (0..if old && span().1 > 8 { 1 } else { span().1 })
                            .for_each(|k| game.ram[span().0 + k] = hex(&fields[2][2 * k..][..2]) as u8);
                        "OK".into()
                    }
                    halt => {
                        game.paused = halt == "?";
                        if game.paused { "T05".to_owned() } else { continue }
                    }
                };
                let _ = client.write_all(format!("+${reply}#00").as_bytes());
            }
            game.lock().unwrap().paused = false;
        }
    });
    source
}

#[test]
fn the_debug_server_is_halted_for_a_fix_and_an_undo() {
    for old in [false, true] {
        let game = running("oot-courtyard-broken");
        let source = debug_server(&game, old);
        fix_and_undo(&Sandbox::new(), &game, &source);
    }
}

/// A kill seldom lands between two writes, so here the connection is cut after each in turn.
#[test]
fn an_edit_cut_off_after_any_write_is_safe_and_the_next_run_makes_it_whole() {
    let mut rolled_back = 0;
    for edit in ["flip 13,58", "move-vertex 40 2600 0 -20", "load small.zscene", "undo"] {
        for cut in 0.. {
            let (sandbox, game) = (Sandbox::new(), running("oot-gc-room"));
            let (source, now) = (debug_server(&game, false), || game.lock().unwrap().ram.clone());
            sandbox.save("small.zscene", &hills(3));
            if edit.starts_with("load") || edit == "undo" {
                sandbox.ok(&format!("load @scenes/courtyard-grown.zscene {source}"));
            }
            game.lock().unwrap().writes_left = Some(cut);
            let finished = sandbox.run(&format!("{edit} {source}")).code == 0;
            game.lock().unwrap().writes_left = None;
            // Only between the header's bounds and the context's grid is there no scene to read, and the lists are empty.
            if let Ok(scene) = game_of(&now()).scene() {
                let walls = (0..8).flat_map(|cell| scene.lists.get(cell, plumb64::Class::Wall));
                assert!(
                    walls
                        .into_iter()
                        .all(|&i| scene.mesh.triangles[usize::from(i)].plane.class() == plumb64::Class::Wall),
                    "{edit}: {cut}"
                );
            } else {
                assert!(edit.starts_with("move-vertex"), "{edit}: {cut}");
            }
            rolled_back += usize::from(sandbox.ok(&format!("undo --all {source}")).err.contains("rolled back"));
            let original = ram("oot-gc-room");
            assert!(scene_of(&now()) == scene_of(&original), "{edit}: {cut}");
            assert_eq!(crate::loading::heap_of(&now()), crate::loading::heap_of(&original), "{edit}: {cut}");
            if finished {
                break;
            }
        }
    }
    println!("{rolled_back} cuts were rolled back");
    assert!(rolled_back > 10);
}
