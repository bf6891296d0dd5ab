//! A table of moves for `probe`: in each row one frame of the player's check and one line test, in columns of any order.

use super::table::{self, NUMBER_ADVICE, Table};
use crate::collision::queries::{LineTest, Motion, Point, Shape};
use crate::{Result, text};

#[rustfmt::skip]
const COLUMNS: [&str; 16] = [
    "prev_x", "prev_y", "prev_z", "next_x", "next_y", "next_z", "radius", "check_height", "ceiling_height",
    "on_ground", "velocity_y", "to_x", "to_y", "to_z", "lists", "one_sided",
];
/// Far outside any scene, and far from where the games' arithmetic overflows.
const LARGEST: f32 = 1_000_000.0;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Move {
    pub shape: Shape,
    pub motion: Motion,
    /// The line starts where the motion does.
    pub line_end: Point,
    pub line_test: LineTest,
}

pub fn read(text: &str) -> Result<Vec<Move>> {
    let MoveTable { headings, moves } = table::read(text)?;
    if headings.is_none() {
        bail!("it has no row of headings; a table of moves has the columns {}", COLUMNS.join(", "));
    }
    if moves.is_empty() {
        bail!("it has no row below its headings");
    }
    Ok(moves)
}

#[derive(Default)]
struct MoveTable {
    /// In lower case.
    headings: Option<Vec<String>>,
    moves: Vec<Move>,
}

impl Table for MoveTable {
    fn is_well_split(cells: &[&str]) -> bool {
        is_heading(cells)
    }

    fn looks_like_data(words: &[&str]) -> bool {
        words.iter().filter_map(|word| table::number(word)).count() >= COLUMNS.len() / 2
    }

    fn add_row(&mut self, cells: &[&str]) -> Result<()> {
        match &self.headings {
            // Tables that were joined end to end have headings more than once.
            _ if is_heading(cells) => self.headings = Some(headings(cells)?),
            Some(headings) => self.moves.push(MoveCells { headings, cells }.to_move()?),
            None if Self::looks_like_data(cells) => {
                bail!("this row has no headings above it; a table of moves has the columns {}", COLUMNS.join(", "))
            }
            None => {}
        }
        Ok(())
    }
}

/// A title may have one of the names in it by chance, but hardly three.
fn is_heading(cells: &[&str]) -> bool {
    cells.iter().filter(|cell| COLUMNS.iter().any(|name| cell.eq_ignore_ascii_case(name))).count() >= 3
}

fn headings(cells: &[&str]) -> Result<Vec<String>> {
    let headings: Vec<String> = cells.iter().map(|cell| cell.to_ascii_lowercase()).collect();
    let uses = |name: &str| headings.iter().filter(|heading| *heading == name).count();
    let missing: Vec<&str> = COLUMNS.into_iter().filter(|name| uses(name) == 0).collect();
    if !missing.is_empty() {
        bail!("the headings lack {}", missing.join(", "));
    }
    if let Some(name) = COLUMNS.into_iter().find(|name| uses(name) > 1) {
        bail!("more than one column is headed {name}; keep one");
    }
    Ok(headings)
}

struct MoveCells<'a> {
    headings: &'a [String],
    cells: &'a [&'a str],
}

impl MoveCells<'_> {
    fn to_move(&self) -> Result<Move> {
        if self.cells.iter().skip(self.headings.len()).any(|cell| !cell.is_empty()) {
            bail!("it has more cells than there are headings; {NUMBER_ADVICE}");
        }
        Ok(Move {
            motion: Motion {
                from: self.point(["prev_x", "prev_y", "prev_z"])?,
                to: self.point(["next_x", "next_y", "next_z"])?,
                velocity_y: self.number("velocity_y")?,
                was_on_ground: self.yes_or_no("on_ground")?,
                room: Some(0),
            },
            shape: Shape {
                radius: self.length("radius")?,
                check_height: self.length("check_height")?,
                ceiling_height: self.length("ceiling_height")?,
            },
            line_end: self.point(["to_x", "to_y", "to_z"])?,
            line_test: self.line_test()?,
        })
    }

    fn cell(&self, name: &str) -> Result<&str> {
        let column = self.headings.iter().position(|heading| heading == name);
        let cell = column.and_then(|column| self.cells.get(column)).filter(|cell| !cell.is_empty());
        cell.copied().ok_or_else(|| error!("it has no value for {name}"))
    }

    fn number(&self, name: &str) -> Result<f32> {
        self.number_from(-LARGEST, name)
    }

    fn length(&self, name: &str) -> Result<f32> {
        self.number_from(0.0, name)
    }

    fn number_from(&self, least: f32, name: &str) -> Result<f32> {
        let cell = self.cell(name)?;
        match cell.parse::<f32>() {
            Ok(value) if (least..=LARGEST).contains(&value) => Ok(value),
            Ok(_) => bail!("{name} is `{cell}`, and must be a number from {least} to {LARGEST}"),
            Err(_) => bail!("{name} is `{}`, which is not a number; {NUMBER_ADVICE}", text::one_line(cell)),
        }
    }

    fn point(&self, [x, y, z]: [&str; 3]) -> Result<Point> {
        Ok([self.number(x)?, self.number(y)?, self.number(z)?])
    }

    fn yes_or_no(&self, name: &str) -> Result<bool> {
        let cell = self.cell(name)?;
        match table::number(cell) {
            Some(0.0) => Ok(false),
            Some(1.0) => Ok(true),
            _ => cell.to_ascii_lowercase().parse().map_err(|_| error!("{name} is `{cell}`, and must be 0 or 1")),
        }
    }

    fn line_test(&self) -> Result<LineTest> {
        let cell = self.cell("lists")?;
        let lists = cell.to_ascii_lowercase();
        if !lists.chars().all(|list| "fwc".contains(list)) {
            bail!("lists is `{cell}`, and must be some of the letters f, w and c, for floors, walls and ceilings");
        }
        let [floors, walls, ceilings] = ['f', 'w', 'c'].map(|list| lists.contains(list));
        Ok(LineTest { floors, walls, ceilings, one_sided: self.yes_or_no("one_sided")? })
    }
}
