//! A table of points for `probe`: the first three columns, under optional headings.

use crate::Result;

fn cells(line: &str) -> Vec<&str> {
    // With tabs or semicolons between the cells, a comma can only be a decimal one, which then fails to parse.
    match ['\t', ';', ','].into_iter().find(|&separator| line.trim().contains(separator)) {
        Some(separator) => line.split(separator).map(|cell| cell.trim().trim_matches('"').trim()).collect(),
        None => line.split_whitespace().collect(),
    }
}

pub fn read(text: &str) -> Result<Vec<[f32; 3]>> {
    let mut points = Vec::new();
    for (line, number) in text.lines().zip(1..) {
        let all = cells(line);
        let first = &all[..all.len().min(3)];
        let values: Vec<f32> =
            first.iter().filter_map(|cell| cell.parse().ok().filter(|v: &f32| v.is_finite())).collect();
        let is_heading =
            points.is_empty() && !line.trim_start_matches([' ', '"', '-']).starts_with(|c: char| c.is_ascii_digit());
        let column = |name: &str| all.iter().position(|cell| cell.eq_ignore_ascii_case(name));
        match values[..] {
            [x, y, z] => points.push([x, y, z]),
            _ if line.trim_start().starts_with("# ") || all.iter().all(|cell| cell.is_empty()) => {}
            [] if is_heading
                && matches!(["x", "y", "z"].map(column), [Some(x), Some(y), Some(z)] if [x, y, z] != [0, 1, 2]) =>
            {
                bail!("line {number}: x, y and z must be the first three columns, in that order");
            }
            [] if is_heading => {}
            _ => bail!("line {number}: `{}` is not three numbers x, y, z; decimals take a point", first.join(" ")),
        }
    }
    if points.is_empty() {
        bail!("it has no row that starts with three numbers x, y, z");
    }
    Ok(points)
}
