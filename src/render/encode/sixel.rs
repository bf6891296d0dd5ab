//! Sixel: bands of six rows, each painted once for every colour in it.

use super::indexed::Indexed;
use std::io::{self, Write};

pub fn write(picture: &Indexed, out: &mut impl Write) -> io::Result<()> {
    let width = picture.width;
    let mut bytes = Vec::with_capacity(picture.indices.len() / 2);
    // Pixels are square, and those of the last band that lie past the picture are left as they are.
    write!(bytes, "\x1bP9;1q\"1;1;{width};{}", picture.height())?;
    for (number, rgb) in picture.palette.iter().enumerate() {
        push_number(b'#', number, &mut bytes);
        bytes.extend(b";2");
        rgb.iter().for_each(|&channel| push_number(b';', (usize::from(channel) * 100 + 127) / 255, &mut bytes));
    }
    // For each colour, the six bits of each column, and the columns that have any.
    let mut sixels = vec![0u8; picture.palette.len() * width];
    let mut spans = vec![(width, 0); picture.palette.len()];
    for (number, band) in picture.indices.chunks(6 * width).enumerate() {
        bytes.extend((number > 0).then_some(b'-'));
        for (bit, row) in band.chunks(width).enumerate() {
            let mut start = 0;
            for run in row.chunk_by(|a, b| a == b) {
                let (colour, end) = (usize::from(run[0]), start + run.len());
                sixels[colour * width..][start..end].iter_mut().for_each(|sixel| *sixel |= 1 << bit);
                spans[colour] = (spans[colour].0.min(start), spans[colour].1.max(end));
                start = end;
            }
        }
        for (colour, span) in spans.iter_mut().enumerate().filter(|(_, span)| span.1 > 0) {
            let (start, end) = std::mem::replace(span, (width, 0));
            let used = &mut sixels[colour * width..][start..end];
            push_number(b'#', colour, &mut bytes);
            push_run(0, start, &mut bytes);
            used.chunk_by(|a, b| a == b).for_each(|run| push_run(run[0], run.len(), &mut bytes));
            bytes.push(b'$');
            used.fill(0);
        }
    }
    bytes.extend(b"\x1b\\");
    out.write_all(&bytes)
}

fn push_run(sixel: u8, length: usize, bytes: &mut Vec<u8>) {
    if length > 3 {
        push_number(b'!', length, bytes);
        bytes.push(b'?' + sixel);
    } else {
        (0..length).for_each(|_| bytes.push(b'?' + sixel));
    }
}

fn push_number(sign: u8, number: usize, bytes: &mut Vec<u8>) {
    bytes.push(sign);
    bytes.extend(itoa::Buffer::new().format(number).as_bytes());
}
