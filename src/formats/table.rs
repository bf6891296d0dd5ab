//! Rows of cells, as people and spreadsheets write them: parted by tabs, semicolons, commas or spaces.

use super::{encoding, image};
use crate::error::{Context, Result};
use crate::files;
use csv::StringRecord;
use std::path::Path;

/// A row with none of these in it is split at its spaces.
const DELIMITERS: [u8; 3] = *b"\t;,";
/// How far down a table a known row is looked for, to learn the delimiter.
const ROWS_SAMPLED: usize = 100;
const MOST_LINES: usize = 1 << 20;
/// Of one line.
const MOST_BYTES: usize = 1 << 16;

pub const NUMBER_ADVICE: &str = "decimals take a point, and thousands no separator";

/// What one kind of table makes of its rows.
pub trait Table: Default {
    /// Whether a row's cells show that it was split at the right delimiter.
    fn is_well_split(cells: &[&str]) -> bool;

    /// Whether the words of a line look like a row of data.
    fn looks_like_data(words: &[&str]) -> bool;

    /// Takes each row that has something in it.
    fn add_row(&mut self, cells: &[&str]) -> Result<()>;
}

/// The text of a table's file, which may be gzipped.
pub fn text_of(path: &Path) -> Result<String> {
    let mut bytes = files::read(path, encoding::TEXT_LIMIT)?;
    if image::is_gzip(&bytes) {
        let unpacker = flate2::read::MultiGzDecoder::new(&bytes[..]);
        bytes = files::read_all(unpacker, 0, encoding::TEXT_LIMIT).context(path.display())?;
    }
    encoding::clean_within_limit(path, &bytes)
}

/// A failure names its line.
pub fn read<T: Table>(text: &str) -> Result<T> {
    if text.lines().nth(MOST_LINES).is_some() {
        bail!("it has more than {MOST_LINES} lines; split it");
    }
    if let Some(index) = text.lines().position(|line| line.len() > MOST_BYTES) {
        bail!("line {} is longer than {MOST_BYTES} bytes, which no row of a table is", index + 1);
    }
    // Comments become empty lines, since a quote in one would open a cell. `#N/A` is a cell.
    let lines: Vec<&str> =
        text.lines().map(|line| if line.trim_start().starts_with("# ") { "" } else { line }).collect();
    let text = lines.join("\n");
    let mut table = T::default();
    for record in records(&text, delimiter_of::<T>(&text)) {
        let record = record.map_err(|why| error!("{why}"))?;
        if let Err(why) = add_row(&mut table, &cells(&record)) {
            bail!("line {}: {why}", line_of(&record, &text));
        }
    }
    Ok(table)
}

pub fn number(cell: &str) -> Option<f32> {
    cell.parse().ok().filter(|value: &f32| value.is_finite())
}

fn add_row<T: Table>(table: &mut T, cells: &[&str]) -> Result<()> {
    let is_data = |line: &str| {
        let words: Vec<&str> = line.split(['\t', ';', ',', ' ', '"']).filter(|word| !word.is_empty()).collect();
        T::looks_like_data(&words)
    };
    if cells.iter().flat_map(|cell| cell.lines().skip(1)).any(is_data) {
        bail!("a quote opens here and takes in the rows below; close it");
    }
    if cells.iter().all(|cell| cell.is_empty()) { Ok(()) } else { table.add_row(cells) }
}

fn records(text: &str, delimiter: u8) -> impl Iterator<Item = csv::Result<StringRecord>> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true);
    builder.from_reader(text.as_bytes()).into_records()
}

/// The delimiter under which a row is well split. If there is none, the likeliest, for the sake of the message.
fn delimiter_of<T: Table>(text: &str) -> u8 {
    let splits_well = |&delimiter: &u8| {
        let mut rows = records(text, delimiter).take(ROWS_SAMPLED).flatten();
        rows.any(|record| record.len() >= 3 && T::is_well_split(&cells(&record)))
    };
    let is_used = |&delimiter: &u8| text.lines().any(|line| line.trim().as_bytes().contains(&delimiter));
    let mut candidates = DELIMITERS.into_iter();
    candidates.clone().find(splits_well).or_else(|| candidates.find(is_used)).unwrap_or(b',')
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
