//! RetroArch's network commands and ares's debug server, over a golden image whose frame counter ticks.

use super::*;
use plumb64::formats::ByteOrder;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, UdpSocket};
use std::sync::{Arc, Mutex};
use std::time::Duration;

#[derive(Default)]
pub struct Game {
    /// Big-endian.
    pub ram: Vec<u8>,
    pub paused: bool,
    pub frozen: bool,
    /// Requests that the real server would have mishandled.
    pub abuses: Vec<String>,
    /// Put back at each frame, as run-ahead or a dirty cache line does.
    pub reverts: Option<(usize, Vec<u8>)>,
    /// The debug server hangs up instead of taking more writes than this.
    pub writes_left: Option<usize>,
}

pub type Shared = Arc<Mutex<Game>>;

fn tick(game: &mut Game, counter: usize) {
    let frames = u32::from_be_bytes(game.ram[counter..counter + 4].try_into().unwrap());
    poke(&mut game.ram, counter, &(frames + u32::from(!game.paused && !game.frozen)).to_be_bytes());
    game.reverts.iter().for_each(|(at, bytes)| poke(&mut game.ram, *at, bytes));
}

pub fn running(name: &str) -> Shared {
    let ram = ram(name);
    let counter = game_of(&ram).chain.frames_at().offset();
    let game = Arc::new(Mutex::new(Game { ram, ..Game::default() }));
    let weak = Arc::downgrade(&game);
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
pub fn retroarch(game: &Shared, mapped: bool, lossiness: u32) -> String {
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

/// Like ares; with `old`, like the version that mishandles long writes.
pub fn debug_server(game: &Shared, old: bool) -> String {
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
                    "m" => hex::encode(&game.ram[span().0..][..span().1]),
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
