//! Yaz0, the compression of most Zelda 64 ROMs.

use super::records::Fields;
use crate::Result;

const WINDOW: usize = 0x1000;
const LONGEST: usize = 0xFF + 0x12;

/// Unpacks the first `wanted` bytes, or all if there are fewer.
pub fn unpack(packed: &[u8], wanted: usize) -> Result<Vec<u8>> {
    if packed.len() < 16 || !packed.starts_with(b"Yaz0") {
        bail!("the Yaz0 header is missing");
    }
    let size = wanted.min(packed.u32_at(4) as usize);
    let mut input = packed[16..].iter();
    let mut next = || input.next().map(|&byte| usize::from(byte)).ok_or_else(|| error!("the Yaz0 data is cut short"));
    let mut out = Vec::new();
    let mut flags = 0;
    for item in 0usize.. {
        if out.len() >= size {
            break;
        }
        flags = if item % 8 == 0 { next()? } else { flags << 1 };
        if flags & 0x80 != 0 {
            out.push(next()? as u8);
            continue;
        }
        let pair = next()? << 8 | next()?;
        let length = if pair >> 12 == 0 { next()? + 0x12 } else { (pair >> 12) + 2 };
        let Some(from) = out.len().checked_sub((pair & 0xFFF) + 1) else {
            bail!("the Yaz0 data refers to bytes before its start");
        };
        (from..from + length.min(size - out.len())).for_each(|at| out.push(out[at]));
    }
    Ok(out)
}

pub fn pack(plain: &[u8]) -> Vec<u8> {
    let mut out = [&b"Yaz0"[..], &(plain.len() as u32).to_be_bytes(), &[0; 8]].concat();
    let (mut at, mut flags_at) = (0, 0);
    for item in 0usize.. {
        if at == plain.len() {
            break;
        }
        if item % 8 == 0 {
            flags_at = out.len();
            out.push(0);
        }
        let Match { from, length } = longest_match(plain, at);
        // A literal now is worth it if it opens a much longer match.
        if length < 3 || longest_match(plain, at + 1).length > length + 1 {
            out[flags_at] |= 0x80 >> (item % 8);
            out.push(plain[at]);
            at += 1;
            continue;
        }
        let short = if length < 0x12 { length - 2 } else { 0 };
        out.extend(((short << 12 | (at - from - 1)) as u16).to_be_bytes());
        if short == 0 {
            out.push((length - 0x12) as u8);
        }
        at += length;
    }
    out.resize(out.len().next_multiple_of(16), 0);
    out
}

/// Earlier bytes that the next ones repeat.
struct Match {
    from: usize,
    length: usize,
}

fn longest_match(plain: &[u8], at: usize) -> Match {
    let ahead = &plain[at..plain.len().min(at + LONGEST)];
    let mut best = Match { from: 0, length: 0 };
    let mut from = at.saturating_sub(WINDOW);
    // Each search asks for one byte more than the best so far.
    while let Some(wanted) = ahead.get(..best.length.max(2) + 1) {
        let Some(found) = memchr::memmem::find(&plain[from..at + wanted.len() - 1], wanted) else { break };
        let start = from + found;
        let length = ahead.iter().zip(&plain[start..]).take_while(|(a, b)| a == b).count();
        best = Match { from: start, length };
        from = start + 1;
    }
    best
}
