//! RDRAM through ares's debug server, which sees through the CPU's data cache.

use super::{Port, Rdram};
use crate::error::{Context, Result};
use crate::os::Hold;
use std::cell::RefCell;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpStream, ToSocketAddrs};
use std::time::{Duration, Instant};

/// ares listens on IPv6 unless told otherwise.
const DEFAULTS: [&str; 2] = ["[::1]:9123", "127.0.0.1:9123"];
const PIECE: usize = 4096;
const PATIENCE: Duration = Duration::from_secs(3);

struct Server(RefCell<BufReader<TcpStream>>);

/// An empty `address` stands for ares's default.
pub fn connect(address: &str) -> Result<Rdram> {
    let mut places = Vec::new();
    for address in if address.is_empty() { DEFAULTS.to_vec() } else { vec![address] } {
        places.extend(address.to_socket_addrs().context("expected HOST:PORT")?);
    }
    let Some(stream) = first_listener(&places) else {
        bail!(
            NoEmulator,
            "nothing listens. In ares, turn on the debug server under Settings > Debug, and load the ROM"
        );
    };
    let timeouts = stream.set_read_timeout(Some(PATIENCE)).and(stream.set_write_timeout(Some(PATIENCE)));
    timeouts.and(stream.set_nodelay(true)).context("no socket")?;
    Rdram::remote(Box::new(Server(RefCell::new(BufReader::new(stream)))))
}

/// ares stops listening for a moment after each client, so this tries for a second.
fn first_listener(places: &[SocketAddr]) -> Option<TcpStream> {
    let start = Instant::now();
    while start.elapsed() < Duration::from_secs(1) {
        if let Some(stream) = places.iter().find_map(|place| TcpStream::connect_timeout(place, PATIENCE).ok()) {
            return Some(stream);
        }
        std::thread::sleep(Duration::from_millis(20));
    }
    None
}

fn lost(cause: impl std::fmt::Display) -> crate::Error {
    error!(Lost, "the debug server has stopped answering ({cause}); it serves one client at a time")
}

impl Server {
    fn send(&self, body: &str) -> Result<()> {
        let sum = body.bytes().fold(0u8, u8::wrapping_add);
        // ares hangs up unless the first byte is `+`, which also acknowledges the last reply.
        self.0.borrow_mut().get_mut().write_all(format!("+${body}#{sum:02x}").as_bytes()).map_err(lost)
    }

    fn ask(&self, body: &str) -> Result<Vec<u8>> {
        self.send(body)?;
        // A stop that somebody else caused is announced at any time, and is no answer.
        for _ in 0..8 {
            let mut stream = self.0.borrow_mut();
            let mut packet = Vec::new();
            stream.by_ref().take(4 * PIECE as u64).read_until(b'#', &mut packet).map_err(lost)?;
            stream.read_exact(&mut [0; 2]).map_err(lost)?;
            let start = packet.iter().position(|&byte| byte == b'$').filter(|_| packet.ends_with(b"#"));
            let reply = &packet[start.ok_or_else(|| lost("its reply is not a packet"))? + 1..packet.len() - 1];
            if body == "?" || !matches!(reply.first(), Some(b'S' | b'T')) {
                return Ok(reply.to_vec());
            }
        }
        Err(lost("it only announces stops"))
    }

    /// A piece of 8 bytes would be one CPU access, which ares rounds down to a multiple of 8.
    fn piece_length(left: usize, most: usize) -> usize {
        if left == 8 { 4 } else { left.min(most) }
    }

    fn write_in(&self, mut offset: usize, mut bytes: &[u8], most: usize) -> Result<()> {
        while !bytes.is_empty() {
            let (piece, rest) = bytes.split_at(Self::piece_length(bytes.len(), most));
            if self.ask(&format!("M{:x},{:x}:{}", 0x8000_0000 + offset, piece.len(), hex::encode(piece)))? != b"OK" {
                bail!("the debug server refused a write at {:#X}", 0x8000_0000 + offset);
            }
            (offset, bytes) = (offset + piece.len(), rest);
        }
        Ok(())
    }
}

impl Port for Server {
    fn read(&self, mut offset: usize, mut buffer: &mut [u8]) -> Result<()> {
        while !buffer.is_empty() {
            let (piece, rest) = buffer.split_at_mut(Self::piece_length(buffer.len(), PIECE));
            let reply = hex::decode(self.ask(&format!("m{:x},{:x}", 0x8000_0000 + offset, piece.len()))?).ok();
            let Some(bytes) = reply.filter(|bytes| bytes.len() == piece.len()) else {
                bail!(NoRom, "the debug server cannot read RDRAM. Load an N64 ROM, and let it start");
            };
            piece.copy_from_slice(&bytes);
            (offset, buffer) = (offset + bytes.len(), rest);
        }
        Ok(())
    }

    fn write(&self, writes: &[(usize, Vec<u8>)]) -> Result<()> {
        for (offset, bytes) in writes {
            self.write_in(*offset, bytes, PIECE)?;
            // ares v134 mishandles long writes, and answers OK.
            let mut landed = bytes.clone();
            if bytes.len() > 8 {
                self.read(*offset, &mut landed)?;
            }
            if landed != *bytes {
                self.write_in(*offset, bytes, 4)?;
            }
        }
        Ok(())
    }

    fn hold(&self) -> Option<Box<dyn Hold + '_>> {
        self.ask("?").ok().map(|_| Box::new(HaltedServer(self)) as Box<dyn Hold>)
    }
}

/// Closing the connection ends a halt too.
struct HaltedServer<'a>(&'a Server);

impl Hold for HaltedServer<'_> {}

impl Drop for HaltedServer<'_> {
    fn drop(&mut self) {
        let _ = self.0.send("c");
    }
}
