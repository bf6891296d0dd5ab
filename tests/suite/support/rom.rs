//! A ROM of any number of scenes.

use super::{golden, poke};
use ipl3checksum::CICKind;
use plumb64::formats::records::words;
use plumb64::{Choice, Format};

/// Each scene is the broken courtyard with bounds of its own, so that no two are the same mesh.
pub fn of_broken_scenes(count: usize) -> Vec<u8> {
    const FILE_TABLE: u32 = 0x7430;
    const CODE: u32 = 0x100_0000;
    let broken = plumb64::read_mesh(golden("scenes/courtyard-broken.zscene"), &Choice::default()).unwrap();
    let (mut scenes, mut scene_table) = (Vec::new(), vec![0x33; 0x20]);
    for number in 0..count {
        let mut mesh = broken.clone();
        mesh.bounds.max[1] += number as i16;
        let (start, file) =
            (0x200_0000 + 0x1_0000 * number as u32, plumb64::write_mesh(&mesh, Format::Zscene, "").unwrap());
        scene_table.extend(words(&[start, start + file.len() as u32, 0, 0, 0]));
        scenes.push((start, file));
    }
    scene_table.extend([0x44; 0x20]);

    let mut rom = vec![0; 0x11_0000];
    fastrand::Rng::with_seed(1).fill(&mut rom[0x40..FILE_TABLE as usize]);
    poke(&mut rom, 0, &[0x80, 0x37, 0x12, 0x40]);
    let mut rows = vec![0, 0x1060, 0, 0, 0x1060, FILE_TABLE, 0x1060, 0, FILE_TABLE, FILE_TABLE + 0x2000, FILE_TABLE, 0];
    for (start, file) in std::iter::once((CODE, scene_table)).chain(scenes) {
        rows.extend([start, start + file.len() as u32, rom.len() as u32, 0]);
        rom.extend(file);
        rom.resize(rom.len().next_multiple_of(16), 0);
    }
    poke(&mut rom, FILE_TABLE as usize, &words(&rows));
    let (first, second) = CICKind::CIC_X105.calculate_checksum(&rom).unwrap();
    poke(&mut rom, 0x10, &words(&[first, second]));
    rom
}
