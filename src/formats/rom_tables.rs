//! A ROM's file table and scene table, found by structure.

use super::records::Fields;
use crate::Result;
use crate::collision::Engine;
use rustc_hash::{FxHashMap, FxHashSet};

const ROW: usize = 16;
const MOST_FILES: usize = 16384;
/// A decompilation's scene table is as long as its author likes. No hack comes near this.
const MOST_SCENES: usize = 1024;
const Z64ROM_ROWS: usize = 256;
const OOT_STRIDE: usize = 0x14;
const MM_STRIDE: usize = 0x10;
/// After more strays than this in a row, the table has probably ended.
const MOST_STRAYS: usize = 8;
/// Majora's Mask has six blank rows after its first.
const MOST_LEADING_BLANKS: usize = 6;
/// Where a file can lie: after the boot code, and within the console's window on the cartridge.
const FILE_ADDRESSES: std::ops::Range<u32> = 0x1060..0x1000_0000;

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
    pub scenes: Vec<SceneTableRow>,
}

#[derive(Clone, Copy)]
pub struct SceneTableRow {
    pub id: u16,
    pub file: File,
}

/// What eight bytes would be as the start of a row of the scene table.
#[derive(Clone, Copy, PartialEq)]
enum RowStart {
    Scene(File),
    Blank,
    /// The range of a file that is gone, empty or no scene, as a hack leaves where it has removed one.
    Stub,
    Stray,
}

/// A file that may hold the scene table.
struct TableSearch<'a> {
    bytes: &'a [u8],
    scenes: &'a FxHashMap<u32, File>,
    /// The ROM offset of `bytes`, if they are the file table's own file.
    file_table: Option<usize>,
}

/// The scenes at one stride from a first one, with ids that count from it.
struct SceneRun {
    first: usize,
    stride: usize,
    scenes: Vec<SceneTableRow>,
    last_id: u16,
    /// How many lie between its scenes.
    strays: usize,
}

/// The longest table in `bytes` whose rows open with the range of a scene file.
/// `file_table` is the ROM offset of `bytes`, if they are the file table's own file.
pub fn scene_table(bytes: &[u8], scenes: &FxHashMap<u32, File>, file_table: Option<usize>) -> Option<SceneTable> {
    let search = TableSearch { bytes, scenes, file_table };
    let starts = (0..bytes.len()).step_by(4).filter(|&at| search.scene_at(at).is_some()).take(4 * MOST_SCENES);
    // At the wrong stride every fourth or fifth row fits too; the right one has more, and is tidier and denser.
    let runs = starts.flat_map(|at| [search.run(at, OOT_STRIDE), search.run(at, MM_STRIDE)]);
    let mut run = runs.min_by_key(|run| (std::cmp::Reverse(run.scenes.len()), run.strays, run.last_id))?;
    let engine = match run.stride {
        MM_STRIDE => Engine::Mm,
        _ if file_table.is_some() => Engine::Z64rom,
        _ => Engine::Oot,
    };
    let first_id = if engine == Engine::Z64rom { search.z64rom_rows_before(&run) } else { search.stubs_before(&run) };
    run.scenes.iter_mut().for_each(|scene| scene.id += first_id as u16);
    Some(SceneTable { engine, scenes: run.scenes })
}

impl TableSearch<'_> {
    fn scene_at(&self, at: usize) -> Option<File> {
        let range = self.bytes.get(at..at + 8)?;
        let file = self.scenes.get(&range.u32_at(0))?;
        let is_file_row = self.file_table.is_some_and(|table| table + at == file.row);
        (file.end == range.u32_at(4) && !is_file_row).then_some(*file)
    }

    fn row(&self, at: usize) -> RowStart {
        if let Some(file) = self.scene_at(at) {
            return RowStart::Scene(file);
        }
        let Some(range) = self.bytes.get(at..at + 8) else { return RowStart::Stray };
        match (range.u32_at(0), range.u32_at(4)) {
            (0, 0) => RowStart::Blank,
            (start, end)
                if start % 16 == 0 && FILE_ADDRESSES.contains(&start) && (start..FILE_ADDRESSES.end).contains(&end) =>
            {
                RowStart::Stub
            }
            _ => RowStart::Stray,
        }
    }

    fn run(&self, first: usize, stride: usize) -> SceneRun {
        let most_rows = if self.file_table.is_some() { Z64ROM_ROWS } else { MOST_SCENES };
        let mut run = SceneRun { first, stride, scenes: Vec::new(), last_id: 0, strays: 0 };
        let mut named = FxHashSet::default();
        let mut strays_since_scene = 0;
        for (at, id) in (first..self.bytes.len()).step_by(stride).take(most_rows).zip(0..) {
            match self.row(at) {
                RowStart::Scene(file) => {
                    // Past the table's likely end, a scene that it has named already is in some other table.
                    let is_new = named.insert(file.start);
                    if is_new || strays_since_scene <= MOST_STRAYS {
                        run.scenes.push(SceneTableRow { id, file });
                        run.last_id = id;
                        run.strays += std::mem::take(&mut strays_since_scene);
                    }
                }
                RowStart::Stray => strays_since_scene += 1,
                RowStart::Blank | RowStart::Stub => {}
            }
        }
        run
    }

    /// The rows before a run, the nearest first.
    fn rows_before(&self, run: &SceneRun) -> impl Iterator<Item = RowStart> {
        (1..=run.first / run.stride).map(|back| self.row(run.first - back * run.stride))
    }

    /// How many rows the table has before its first scene. Blanks alone cannot be told from padding.
    fn stubs_before(&self, run: &SceneRun) -> usize {
        let mut rows = 0;
        for (row, back) in self.rows_before(run).take(MOST_SCENES).zip(1..) {
            match row {
                RowStart::Stub => rows = back,
                RowStart::Blank if back - rows <= MOST_LEADING_BLANKS => {}
                _ => break,
            }
        }
        rows
    }

    /// z64rom's first rows may be blank, so ids count back from the end of its 256 rows, where another table starts.
    fn z64rom_rows_before(&self, run: &SceneRun) -> usize {
        let is_unused = |row: &RowStart| matches!(row, RowStart::Blank | RowStart::Stub);
        let unused_before = self.rows_before(run).take(Z64ROM_ROWS).take_while(is_unused).count();
        // The next table's rows look like stubs too, so the end is the first place that leaves room for all 256.
        let could_end = |rows: &usize| self.row(run.first + rows * run.stride) != RowStart::Blank;
        let earliest = Z64ROM_ROWS.saturating_sub(unused_before).max(usize::from(run.last_id) + 1);
        (earliest..Z64ROM_ROWS).find(could_end).map_or(0, |rows| Z64ROM_ROWS - rows)
    }
}
