//! RDRAM through RetroArch's network commands, which are served between frames and whose replies may be lost.

use super::{Port, Rdram};
use crate::error::{Context, Result};
use crate::text;
use std::cell::{Cell, RefCell};
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs, UdpSocket};
use std::time::{Duration, Instant};

pub const DEFAULT: &str = "127.0.0.1:55355";
/// The reply then fits in the 9,216 bytes that macOS allows a datagram.
const READ: usize = 2048;
/// RetroArch cuts a request at 1,023 bytes or more, and a cut write can wipe RAM.
const DATAGRAM: usize = 990;
/// The bytes of one write line, which leaves room in a datagram for the receipt.
const WRITE: usize = 288;
const PATIENCE: Duration = Duration::from_millis(200);
const ATTEMPTS: usize = 12;

struct RetroArch {
    server: SocketAddr,
    socket: RefCell<UdpSocket>,
    /// Datagrams in flight at once.
    window: usize,
    /// The core has a memory map. Without one the `_RAM` commands are used, which check no bounds.
    mapped: bool,
    receipts: Cell<usize>,
}

/// A datagram, and how the reply that settles it starts and how many bytes it carries.
struct Datagram {
    text: String,
    reply: String,
    length: usize,
}

impl Datagram {
    fn is_answered_by(&self, line: &str) -> bool {
        line.get(..self.reply.len()).is_some_and(|start| start.eq_ignore_ascii_case(&self.reply))
    }
}

pub fn connect(address: &str) -> Result<Rdram> {
    let server = address.to_socket_addrs().context("expected HOST:PORT")?.min_by_key(SocketAddr::is_ipv6);
    let server = server.ok_or_else(|| error!("the host has no address"))?;
    let socket = bind(server)?;
    let room = socket2::SockRef::from(&socket).recv_buffer_size().unwrap_or(0);
    let window = (room / (6 * READ)).clamp(4, 32);
    let mut port = RetroArch { server, socket: RefCell::new(socket), window, mapped: true, receipts: Cell::new(0) };
    match port.read(0, &mut [0; 4]) {
        Err(failure) if failure.kind() == crate::error::Kind::NoRom => port.mapped = false,
        Err(_) => {
            bail!(NoEmulator, "nothing answers. Start RetroArch, and turn on Settings > Network > Network Commands")
        }
        Ok(()) => {}
    }
    Rdram::remote(Box::new(port))
}

fn bind(server: SocketAddr) -> Result<UdpSocket> {
    let local: SocketAddr = match server {
        _ if server.ip().is_loopback() => (server.ip(), 0).into(),
        SocketAddr::V4(_) => (Ipv4Addr::UNSPECIFIED, 0).into(),
        SocketAddr::V6(_) => (Ipv6Addr::UNSPECIFIED, 0).into(),
    };
    let socket =
        UdpSocket::bind(local).and_then(|socket| socket.connect(server).map(|()| socket)).context("no socket")?;
    let _ = socket2::SockRef::from(&socket).set_recv_buffer_size(1 << 20);
    Ok(socket)
}

impl RetroArch {
    fn head(&self, verb: &str, offset: usize) -> String {
        if self.mapped {
            format!("{verb}_CORE_MEMORY {:x}", 0x8000_0000 + offset)
        } else {
            format!("{verb}_CORE_RAM {offset:x}")
        }
    }

    fn read_request(&self, offset: usize, length: usize) -> Datagram {
        let head = self.head("READ", offset);
        Datagram { text: format!("{head} {length}\n"), reply: format!("{head} "), length }
    }

    /// The only maker of write lines. Each byte brings its own leading space and two digits, a line has at least one
    /// byte and fits its datagram, so no line can end in a space, hold other text, or be cut.
    fn datagrams<'a>(&self, writes: impl Iterator<Item = (usize, &'a [u8])>) -> Vec<String> {
        const RECEIPT: usize = 32;
        let mut datagrams: Vec<String> = Vec::new();
        for (piece, offset) in writes.flat_map(|(offset, bytes)| bytes.chunks(WRITE).zip((offset..).step_by(WRITE))) {
            let line = format!(
                "{}{}\n",
                self.head("WRITE", offset),
                piece.iter().map(|byte| format!(" {byte:02x}")).collect::<String>()
            );
            match datagrams.last_mut().filter(|last| last.len() + line.len() + RECEIPT <= DATAGRAM) {
                Some(last) => *last += &line,
                None => datagrams.push(line),
            }
        }
        datagrams
    }

    /// Only loopback keeps a burst whole and in order.
    fn burst(&self) -> usize {
        if self.server.ip().is_loopback() { 32 } else { 1 }
    }

    /// The next reply within `deadline`.
    fn receive(&self, deadline: Instant) -> Result<Option<String>> {
        let (socket, mut buffer) = (self.socket.borrow(), [0; 4 * READ]);
        let left = deadline.saturating_duration_since(Instant::now());
        if left.is_zero() {
            return Ok(None);
        }
        match socket.set_read_timeout(Some(left)).and_then(|()| socket.recv(&mut buffer)) {
            Ok(length) => Ok(Some(String::from_utf8_lossy(&buffer[..length]).into_owned())),
            Err(failure)
                if matches!(
                    failure.kind(),
                    std::io::ErrorKind::ConnectionRefused | std::io::ErrorKind::ConnectionReset
                ) =>
            {
                bail!(Lost, "RetroArch has closed")
            }
            Err(_) => Ok(None),
        }
    }

    /// Sends until each request has its reply. With `in_order`, a request is never sent again without those after it.
    fn exchange(&self, requests: &[Datagram], in_order: bool) -> Result<Vec<Vec<u8>>> {
        let mut answers: Vec<Option<Vec<u8>>> = vec![None; requests.len()];
        let mut fruitless = 0;
        while let Some(first) = answers.iter().position(Option::is_none) {
            if fruitless == ATTEMPTS {
                bail!(Lost, "RetroArch has stopped answering");
            }
            // Replies carry no id. From a new port, a late reply to an earlier request cannot pass for this one's.
            self.socket.replace(bind(self.server)?);
            for (request, answer) in requests.iter().zip(&answers).skip(first) {
                if in_order || answer.is_none() {
                    self.socket
                        .borrow()
                        .send(request.text.as_bytes())
                        .map_err(|_| error!(Lost, "RetroArch has closed"))?;
                }
            }
            fruitless += 1;
            let mut deadline = Instant::now() + PATIENCE;
            while answers.iter().any(Option::is_none)
                && let Some(datagram) = self.receive(deadline)?
            {
                for line in datagram.lines() {
                    let words = line.split_ascii_whitespace().skip(2);
                    if words.clone().next() == Some("-1") {
                        let why = text::join(words.skip(1), " ");
                        bail!(
                            NoRom,
                            "RetroArch refused ({why}). Load a ROM in an N64 core, and turn off hardcore mode"
                        );
                    }
                    let Some(k) = requests.iter().position(|request| request.is_answered_by(line)) else { continue };
                    let bytes: Option<Vec<u8>> = words.map(|word| u8::from_str_radix(word, 16).ok()).collect();
                    if answers[k].is_none() && bytes.as_ref().is_some_and(|bytes| bytes.len() == requests[k].length) {
                        answers[k] = bytes;
                        fruitless = 0;
                        deadline = Instant::now() + PATIENCE / 4;
                    }
                }
            }
        }
        Ok(answers.into_iter().flatten().collect())
    }
}

impl Port for RetroArch {
    fn read(&self, offset: usize, buffer: &mut [u8]) -> Result<()> {
        let step = READ * self.window;
        for (batch, offset) in buffer.chunks_mut(step).zip((offset..).step_by(step)) {
            let pieces = batch.chunks(READ).zip((offset..).step_by(READ));
            let requests: Vec<Datagram> =
                pieces.map(|(piece, offset)| self.read_request(offset, piece.len())).collect();
            batch.copy_from_slice(&self.exchange(&requests, false)?.concat());
        }
        Ok(())
    }

    fn write(&self, writes: &[(usize, Vec<u8>)]) -> Result<()> {
        for burst in self.datagrams(writes.iter().map(|(offset, bytes)| (*offset, &bytes[..]))).chunks(self.burst()) {
            // A `_RAM` write has no reply, so each datagram ends with a read at an address of its own, as a receipt.
            let with_receipt = |lines: &String| {
                let number = self.receipts.get();
                self.receipts.set(number + 1);
                let receipt = self.read_request(4 * (number % 1024), 4);
                Datagram { text: format!("{lines}{}", receipt.text), ..receipt }
            };
            self.exchange(&burst.iter().map(with_receipt).collect::<Vec<_>>(), true)?;
        }
        Ok(())
    }

    fn fits_between_frames(&self, lengths: &[usize]) -> bool {
        let blank = vec![0; lengths.iter().copied().max().unwrap_or(0)];
        self.datagrams(lengths.iter().map(|&length| (0x40_0000, &blank[..length]))).len() <= self.burst()
    }

    fn is_playing(&self) -> Option<bool> {
        self.socket.borrow().send(b"GET_STATUS\n").ok()?;
        let deadline = Instant::now() + PATIENCE;
        let mut replies = std::iter::from_fn(|| self.receive(deadline).ok()?);
        replies.find_map(|reply| Some(reply.strip_prefix("GET_STATUS ")?.starts_with("PLAYING")))
    }
}
