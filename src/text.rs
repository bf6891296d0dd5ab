//! Small pieces of wording and parsing that every layer shares.

use std::fmt::Display;

/// `text` with whatever could steer a terminal replaced. Line breaks stay.
pub fn printable(text: &str) -> String {
    let steers =
        |c: char| (c.is_control() && c != '\n') || matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
    text.chars().map(|c| if steers(c) { '\u{FFFD}' } else { c }).collect()
}

/// `text` as one printable line.
pub fn one_line(text: &str) -> String {
    printable(text).replace('\n', " ")
}

/// "1 triangle", "2 triangles".
pub fn count(n: usize, noun: &str) -> String {
    match (n, noun) {
        (1, _) => format!("1 {noun}"),
        (_, "vertex") => format!("{n} vertices"),
        (_, "water box" | "process") => format!("{n} {noun}es"),
        _ => format!("{n} {noun}s"),
    }
}

pub fn join<T: Display>(items: impl IntoIterator<Item = T>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}

/// "triangle 4", or "triangles 4, 18, 44" with a long list cut short.
pub fn triangles(indices: &[usize]) -> String {
    const SHOWN: usize = 8;
    let head = join(indices.iter().take(SHOWN), ", ");
    match indices.len() {
        1 => format!("triangle {head}"),
        n if n > SHOWN => format!("triangles {head} and {} more", n - SHOWN),
        _ => format!("triangles {head}"),
    }
}

/// A point as the three arguments that `probe` and `warp` take.
pub fn point(p: [f32; 3]) -> String {
    join(p.map(|v| (f64::from(v) * 100.0).round() / 100.0 + 0.0), " ")
}

/// Rounded down, so that 100% means all of it.
pub fn percent(part: f64) -> String {
    format!("{}%", (part * 100.0 + 1e-9).floor())
}

/// A decimal or `0x` hex number.
pub fn number<T: TryFrom<u64>>(text: &str) -> Result<T, String> {
    let text = text.trim();
    let parsed = match text.strip_prefix("0x").or_else(|| text.strip_prefix("0X")) {
        Some(hex) => u64::from_str_radix(hex, 16),
        None => text.parse(),
    };
    let value = parsed.map_err(|_| format!("`{text}` is not a decimal or 0x hex number"))?;
    T::try_from(value).map_err(|_| format!("{text} is too large"))
}

/// `text` as the content of an HTML or SVG element or attribute.
pub fn markup(text: &str) -> String {
    let entities = [('&', "&amp;"), ('<', "&lt;"), ('>', "&gt;"), ('"', "&quot;"), ('\'', "&#39;")];
    entities.iter().fold(printable(text), |text, (c, entity)| text.replace(*c, entity))
}

/// An angle in the games' units, with 65536 to a turn, or as degrees with `deg`.
pub fn yaw(text: &str) -> Result<i16, String> {
    let units = match (text.strip_suffix("deg"), text.strip_prefix('-')) {
        (Some(degrees), _) => degrees
            .parse::<f64>()
            .ok()
            .filter(|degrees| degrees.abs() <= 360.0)
            .map(|degrees| (degrees * 65536.0 / 360.0).round() as i32),
        (None, Some(negated)) => number::<u16>(negated).ok().map(|units| -i32::from(units)),
        (None, None) => number::<u16>(text).ok().map(i32::from),
    };
    units.map(|units| units as i16).ok_or_else(|| format!("`{text}` is no angle, such as 0x4000, -8192 or 90deg"))
}
