//! A ROM's file table and scene table, found by structure.

use super::records::Fields;
use crate::Result;
use crate::collision::Engine;
use rustc_hash::FxHashMap;

const ROW: usize = 16;
const MOST_FILES: usize = 16384;
/// A decompilation's scene table is as long as its author likes. No hack comes near this.
const MOST_SCENES: usize = 1024;
const Z64ROM_ROWS: usize = 256;

/// A row of the file table.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct File {
    /// Where the row is in the ROM.
    pub row: usize,
    pub start: u32,
    pub end: u32,
    pub stored: u32,
    /// Zero if the file is stored plain.
    pub stored_end: u32,
}

impl File {
    fn parse(rom: &[u8], row: usize) -> Self {
        let [start, end, stored, stored_end] = [0, 4, 8, 12].map(|k| rom.u32_at(row + k));
        Self { row, start, end, stored, stored_end }
    }

    pub fn size(&self) -> usize {
        (self.end - self.start) as usize
    }

    /// Where its bytes lie in the ROM.
    pub fn span(&self) -> std::ops::Range<usize> {
        let start = self.stored as usize;
        start..if self.stored_end == 0 { start + self.size() } else { self.stored_end as usize }
    }
}

/// The files that are present. The third is the table itself.
pub fn files(rom: &[u8]) -> Result<Vec<File>> {
    let is_table = |&at: &usize| {
        let (first, third) = (File::parse(rom, at), File::parse(rom, at + 2 * ROW));
        first.start == 0 && first.stored == 0 && first.end > 0 && third.stored as usize == at && third.end > third.start
    };
    let Some(table) = (0x40..rom.len().saturating_sub(3 * ROW)).step_by(4).find(is_table) else {
        bail!("this ROM has no Zelda 64 file table; it may be another game");
    };
    let rows = (table..=rom.len() - ROW).step_by(ROW).take(MOST_FILES).map(|row| File::parse(rom, row));
    Ok(rows.take_while(|file| file.end != 0).filter(|file| file.end > file.start && file.stored != u32::MAX).collect())
}

pub struct SceneTable {
    pub engine: Engine,
    pub scenes: Vec<SceneRow>,
}

#[derive(Clone, Copy)]
pub struct SceneRow {
    pub id: u16,
    pub file: File,
}

/// The longest table in `bytes` whose rows open with the range of a scene file.
/// `file_table` is the ROM offset of `bytes`, if they are the file table's own file.
pub fn scene_table(bytes: &[u8], scenes: &FxHashMap<u32, File>, file_table: Option<usize>) -> Option<SceneTable> {
    let row = |at: usize| {
        let file = scenes.get(&bytes.get(at..at + 8)?.u32_at(0))?;
        let is_file_row = file_table.is_some_and(|table| table + at == file.row);
        (file.end == bytes.u32_at(at + 4) && !is_file_row).then_some(*file)
    };
    let blank = |at: usize| bytes.get(at..at + 8).is_some_and(|pair| pair == [0; 8]);
    let most_rows = if file_table.is_some() { Z64ROM_ROWS } else { MOST_SCENES };
    let run = |first: usize, stride: usize| {
        // A hack may leave a few rows that name files which are gone.
        let mut strays = 0;
        let rows = (0..most_rows).map(|id| (id as u16, first + id * stride)).take_while(|&(_, at)| {
            strays = if row(at).is_some() { 0 } else { strays + usize::from(!blank(at)) };
            strays <= 8
        });
        (rows.filter_map(|(id, at)| Some(SceneRow { id, file: row(at)? })).collect::<Vec<_>>(), stride, first)
    };
    let starts = (0..bytes.len()).step_by(4).filter(|&at| row(at).is_some()).take(4 * MOST_SCENES);
    // At the wrong stride every fourth or fifth row fits too; the right one has more, and is denser.
    let runs = starts.flat_map(|at| [run(at, 0x14), run(at, 0x10)]);
    let (mut found, stride, first) =
        runs.min_by_key(|(found, ..)| (std::cmp::Reverse(found.len()), found[found.len() - 1].id))?;
    if file_table.is_none() || stride != 0x14 {
        return Some(SceneTable { engine: if stride == 0x10 { Engine::Mm } else { Engine::Oot }, scenes: found });
    }
    // z64rom's first rows may be blank, so ids count back from the end of its 256 rows, where another table starts.
    let after = first + (usize::from(found[found.len() - 1].id) + 1) * stride;
    let end = (after..).step_by(stride).find(|&at| !blank(at))?;
    let skipped = (Z64ROM_ROWS * stride).saturating_sub(end - first) / stride;
    if (1..=skipped).all(|back| first.checked_sub(back * stride).is_some_and(blank)) {
        found.iter_mut().for_each(|scene| scene.id += skipped as u16);
    }
    Some(SceneTable { engine: Engine::Z64rom, scenes: found })
}
