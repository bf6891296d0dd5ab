//! A table of points for `probe`: the first three columns, under optional headings.

use super::table::{self, NUMBER_ADVICE, Table, number};
use crate::Result;

pub fn read(text: &str) -> Result<Vec<[f32; 3]>> {
    let PointTable { points, .. } = table::read(text)?;
    if points.is_empty() {
        bail!("it has no row that starts with three numbers x, y, z");
    }
    Ok(points)
}

#[derive(Default)]
struct PointTable {
    points: Vec<[f32; 3]>,
    /// How many columns the headings name, if x, y and z are among them.
    columns: Option<usize>,
}

impl Table for PointTable {
    fn is_well_split(cells: &[&str]) -> bool {
        point(cells).is_some()
    }

    fn looks_like_data(words: &[&str]) -> bool {
        point(words).is_some()
    }

    fn add_row(&mut self, cells: &[&str]) -> Result<()> {
        let unheaded = self.columns.and_then(|columns| cells.get(columns..)).unwrap_or_default();
        match point(cells) {
            Some(_) if unheaded.first().is_some_and(|cell| number(cell).is_some()) => {
                bail!("it has more numbers than there are headings; write numbers with no commas in them")
            }
            Some(point) => self.points.push(point),
            None if self.points.is_empty() && is_heading(cells) => self.take_headings(cells)?,
            None => bail!("`{}` is not three numbers x, y, z; {NUMBER_ADVICE}", cells[..cells.len().min(3)].join(" ")),
        }
        Ok(())
    }
}

impl PointTable {
    fn take_headings(&mut self, cells: &[&str]) -> Result<()> {
        let column = |name: &str| cells.iter().position(|cell| cell.eq_ignore_ascii_case(name));
        match ["x", "y", "z"].map(column) {
            [Some(0), Some(1), Some(2)] => self.columns = Some(cells.len()),
            [Some(_), Some(_), Some(_)] => bail!("x, y and z must be the first three columns, in that order"),
            _ => {}
        }
        Ok(())
    }
}

fn point(cells: &[&str]) -> Option<[f32; 3]> {
    let [x, y, z, ..] = cells else { return None };
    Some([number(x)?, number(y)?, number(z)?])
}

fn is_heading(cells: &[&str]) -> bool {
    let starts_with_digit = cells[0].trim_start_matches(['"', '-', '+', '−']).starts_with(|c: char| c.is_ascii_digit());
    !starts_with_digit && cells.iter().take(3).all(|cell| number(cell).is_none())
}
