//! A table of points for `probe`: the first three columns, under optional headings.

use crate::Result;

pub fn read(text: &str) -> Result<Vec<[f32; 3]>> {
    let mut points = Vec::new();
    for (line, number) in text.lines().zip(1..) {
        // With tabs or semicolons between the cells, a comma can only be a decimal one, which is refused below.
        let cells: Vec<&str> = match ['\t', ';', ','].into_iter().find(|&separator| line.trim().contains(separator)) {
            Some(separator) => line.trim().split(separator).collect(),
            None => line.split_whitespace().collect(),
        };
        let cells: Vec<&str> = cells.iter().map(|cell| cell.trim().trim_matches('"').trim()).take(3).collect();
        let values: Vec<f32> =
            cells.iter().filter_map(|cell| cell.parse().ok().filter(|v: &f32| v.is_finite())).collect();
        let is_heading = points.is_empty()
            && !cells.first().is_some_and(|cell| cell.starts_with(|c: char| c.is_ascii_digit() || c == '-'));
        match values[..] {
            [x, y, z] => points.push([x, y, z]),
            _ if line.trim_start().starts_with('#') || cells.iter().all(|cell| cell.is_empty()) => {}
            [] if is_heading => {}
            _ => bail!("line {number}: `{}` is not three numbers x, y, z; decimals take a point", cells.join(" ")),
        }
    }
    if points.is_empty() {
        bail!("it has no row that starts with three numbers x, y, z");
    }
    Ok(points)
}
