//! A table of points for `probe`: the first three columns, under optional headings.

use crate::Result;
use csv::StringRecord;

/// A row with none of these in it is split at its spaces.
const DELIMITERS: [u8; 3] = *b"\t;,";
/// How far down a table its first point is looked for, to learn the delimiter.
const ROWS_SAMPLED: usize = 100;
const MOST_LINES: usize = 1 << 20;
/// Of one line.
const MOST_BYTES: usize = 1 << 16;

pub fn read(text: &str) -> Result<Vec<[f32; 3]>> {
    if text.lines().nth(MOST_LINES).is_some() {
        bail!("it has more than {MOST_LINES} lines; split it");
    }
    if let Some(index) = text.lines().position(|line| line.len() > MOST_BYTES) {
        bail!("line {} is longer than {MOST_BYTES} bytes, which no row of points is", index + 1);
    }
    // Comments become empty lines, since a quote in one would open a cell. `#N/A` is a cell.
    let lines: Vec<&str> =
        text.lines().map(|line| if line.trim_start().starts_with("# ") { "" } else { line }).collect();
    let text = lines.join("\n");
    let mut table = PointTable::default();
    for record in records(&text, delimiter_of(&text)) {
        let record = record.map_err(|why| error!("{why}"))?;
        if let Err(why) = table.add_row(&cells(&record)) {
            bail!("line {}: {why}", line_of(&record, &text));
        }
    }
    if table.points.is_empty() {
        bail!("it has no row that starts with three numbers x, y, z");
    }
    Ok(table.points)
}

#[derive(Default)]
struct PointTable {
    points: Vec<[f32; 3]>,
    /// How many columns the headings name, if x, y and z are among them.
    columns: Option<usize>,
}

impl PointTable {
    fn add_row(&mut self, cells: &[&str]) -> Result<()> {
        if cells.iter().flat_map(|cell| cell.lines().skip(1)).any(looks_like_a_point) {
            bail!("a quote opens here and takes in the rows below; close it");
        }
        let unheaded = self.columns.and_then(|columns| cells.get(columns..)).unwrap_or_default();
        match point(cells) {
            Some(_) if unheaded.first().is_some_and(|cell| number(cell).is_some()) => {
                bail!("it has more numbers than there are headings; write numbers with no commas in them")
            }
            Some(point) => self.points.push(point),
            None if cells.iter().all(|cell| cell.is_empty()) => {}
            None if self.points.is_empty() && is_heading(cells) => self.take_headings(cells)?,
            None => bail!(
                "`{}` is not three numbers x, y, z; decimals take a point, and thousands no separator",
                cells[..cells.len().min(3)].join(" ")
            ),
        }
        Ok(())
    }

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

fn records(text: &str, delimiter: u8) -> impl Iterator<Item = csv::Result<StringRecord>> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true);
    builder.from_reader(text.as_bytes()).into_records()
}

/// The delimiter under which a row is a point. If there is none, the likeliest, for the sake of the message.
fn delimiter_of(text: &str) -> u8 {
    let gives_point = |&delimiter: &u8| {
        let mut rows = records(text, delimiter).take(ROWS_SAMPLED).flatten();
        rows.any(|record| record.len() >= 3 && point(&cells(&record)).is_some())
    };
    let is_used = |&delimiter: &u8| text.lines().any(|line| line.trim().as_bytes().contains(&delimiter));
    let mut candidates = DELIMITERS.into_iter();
    candidates.clone().find(gives_point).or_else(|| candidates.find(is_used)).unwrap_or(b',')
}

fn cells(record: &StringRecord) -> Vec<&str> {
    if record.len() == 1 && !record[0].contains('\n') {
        return record[0].split_whitespace().collect();
    }
    record.iter().map(|cell| unquoted(cell.trim())).collect()
}

/// To `csv`, a quote after a space is part of the cell.
fn unquoted(cell: &str) -> &str {
    cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).map_or(cell, str::trim)
}

/// A record's position is that of the empty lines before it.
fn line_of(record: &StringRecord, text: &str) -> usize {
    let start = record.position().map_or(0, |position| position.byte() as usize);
    let (before, after) = text.as_bytes().split_at(start);
    let empty_lines = after.iter().take_while(|&&byte| byte == b'\n').count();
    memchr::memchr_iter(b'\n', before).count() + empty_lines + 1
}

fn number(cell: &str) -> Option<f32> {
    cell.parse().ok().filter(|value: &f32| value.is_finite())
}

fn point(cells: &[&str]) -> Option<[f32; 3]> {
    let [x, y, z, ..] = cells else { return None };
    Some([number(x)?, number(y)?, number(z)?])
}

fn looks_like_a_point(line: &str) -> bool {
    let words: Vec<&str> = line.split(['\t', ';', ',', ' ', '"']).filter(|word| !word.is_empty()).collect();
    point(&words).is_some()
}

fn is_heading(cells: &[&str]) -> bool {
    let starts_with_digit = cells[0].trim_start_matches(['"', '-', '+', '−']).starts_with(|c: char| c.is_ascii_digit());
    !starts_with_digit && cells.iter().take(3).all(|cell| number(cell).is_none())
}
