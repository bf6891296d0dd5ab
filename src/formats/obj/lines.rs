//! Changing the values on one line of an OBJ, as bytes, so that its spacing, comment and code page stay.

use crate::collision::Vertex;
use std::ops::Range;

/// Those that the reader takes for the end of one line, the longest first.
const ENDINGS: [&[u8]; 5] = [b"\r\r\r\n", b"\r\r\n", b"\r\n", b"\r", b"\n"];
const MOST_DECIMALS: usize = 20;

pub struct ObjLine<'a> {
    pub text: &'a [u8],
    pub ending: &'a [u8],
}

pub fn split(mut rest: &[u8]) -> impl Iterator<Item = ObjLine<'_>> {
    std::iter::from_fn(move || {
        if rest.is_empty() {
            return None;
        }
        let (text, after) = rest.split_at(memchr::memchr2(b'\r', b'\n', rest).unwrap_or(rest.len()));
        let ending = ENDINGS.into_iter().find(|ending| after.starts_with(ending)).unwrap_or_default();
        rest = &after[ending.len()..];
        Some(ObjLine { text, ending })
    })
}

/// Where the values after `keyword` are; `None` if the line does not begin with it.
fn values(line: &[u8], keyword: &[u8]) -> Option<Vec<Range<usize>>> {
    let before_comment = &line[..memchr::memchr(b'#', line).unwrap_or(line.len())];
    let mut words = Vec::new();
    let mut start = 0;
    for word in before_comment.split(u8::is_ascii_whitespace) {
        if !word.is_empty() {
            words.push(start..start + word.len());
        }
        start += word.len() + 1;
    }
    let (first, values) = words.split_first()?;
    line[first.clone()].eq_ignore_ascii_case(keyword).then(|| values.to_vec())
}

/// A `v` line with the coordinates that differ written anew.
pub fn move_vertex(line: &[u8], from: Vertex, to: Vertex, scale: f64) -> Option<Vec<u8>> {
    let values = values(line, b"v")?;
    let mut edited = line.to_vec();
    for axis in (0..3).rev().filter(|&axis| from[axis] != to[axis]) {
        let place = values.get(axis)?.clone();
        let decimals = line[place.clone()].iter().skip_while(|&&byte| byte != b'.').skip(1).count();
        edited.splice(place, coordinate(to[axis], scale, decimals)?.into_bytes());
    }
    Some(edited)
}

/// With as many decimals as the old value had, or as many more as the scale needs.
pub fn coordinate(value: i16, scale: f64, decimals: usize) -> Option<String> {
    let value = f64::from(value);
    let is_exact = |text: &String| text.parse::<f64>().is_ok_and(|read| (read * scale - value).abs() < 0.01);
    (decimals.min(MOST_DECIMALS)..=MOST_DECIMALS).map(|decimals| format!("{:.decimals$}", value / scale)).find(is_exact)
}

/// What follows the vertex in the first corner of an `f` line, such as `/4/2`.
pub fn texture_and_normal(line: &[u8]) -> Option<String> {
    let corner = &line[values(line, b"f")?.first()?.clone()];
    Some(String::from_utf8_lossy(&corner[memchr::memchr(b'/', corner)?..]).into_owned())
}

/// An `f` line for each of `rings`, which name this line's corners by their order. Each corner keeps its `vt` and
/// `vn`, and the last line has the comment.
pub fn reorder_face(line: &[u8], rings: &[Vec<usize>], ending: &[u8]) -> Option<Vec<u8>> {
    let corners = values(line, b"f")?;
    let mut edited = Vec::new();
    for ring in rings {
        if !edited.is_empty() {
            edited.extend(ending);
        }
        let mut spacing_from = 0;
        for (place, &corner) in corners.iter().zip(ring) {
            edited.extend(&line[spacing_from..place.start]);
            edited.extend(&line[corners.get(corner)?.clone()]);
            spacing_from = place.end;
        }
    }
    edited.extend(&line[corners.last()?.end..]);
    Some(edited)
}
