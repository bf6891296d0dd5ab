//! The fuzz targets, in one program so that it builds once. `TARGET` in the environment chooses; see `fuzz/run`.
#![no_main]

use plumb64::formats::c::CFile;
use plumb64::formats::image::{self, Image, ImageKind};
use plumb64::formats::patch_file::PatchFile;
use plumb64::formats::rom::Rom;
use plumb64::formats::{ByteOrder, Document, encoding, obj, points, yaz0};
use plumb64::game::{AttachedGame, Profiles};
use plumb64::patch::Edit;
use plumb64::playtest::Summary;
use plumb64::{Choice, Engine, Mesh};
use std::sync::LazyLock;

static TARGET: LazyLock<String> = LazyLock::new(|| std::env::var("TARGET").expect("TARGET names a target"));
static RAM: LazyLock<Vec<u8>> =
    LazyLock::new(|| image::gunzip(include_bytes!("../tests/golden/oot-courtyard.ram.gz")).unwrap());
static BROKEN: LazyLock<Mesh> = LazyLock::new(|| {
    let scene = include_bytes!("../tests/golden/scenes/courtyard-broken.zscene");
    Document::parse("scene".as_ref(), scene.to_vec()).and_then(|file| file.mesh(&Choice::default())).unwrap().mesh
});

/// Whatever reads as a mesh is checked and fixed too.
fn fixed(mesh: &Mesh) -> plumb64::Result<Mesh> {
    if mesh.triangles.len() < 100 {
        plumb64::check_mesh(mesh, Engine::Oot, None)?;
    }
    Ok(Edit::FixAll.apply(mesh, Engine::Oot)?.mesh)
}

/// Each six bytes overwrite one word of a structure that discovery reads.
fn damaged_rdram(damage: &[u8]) -> plumb64::Result<()> {
    const PLACES: [usize; 12] = [
        0, 0x12_0C38, 0x1C_84A0, 0x1C_8C60, 0x1C_A030, 0x1D_AA00, 0x1D_B4C0, 0x2A_6DB0, 0x2A_A9BC, 0x2B_3160,
        0x3A_E960, 0x3A_F100,
    ];
    let mut bytes = RAM.clone();
    for poke in damage.chunks_exact(6) {
        let at = PLACES[usize::from(poke[0]) % PLACES.len()] + 4 * usize::from(poke[1]);
        bytes[at..at + 4].copy_from_slice(&poke[2..]);
    }
    let attached = AttachedGame::of_image(
        &Image { bytes, order: ByteOrder::Big, size: 4 << 20, kind: ImageKind::Dump },
        &Profiles::default(),
    )?;
    let scene = attached.collision()?;
    let (pools, player) = attached.actors(&scene)?;
    scene.world().floor(player.map_or([0.0; 3], |player| player.position), &pools.moving);
    player.map(|player| player.actors(&attached.ram.view())).transpose()?;
    if scene.mesh.triangles.len() < 100 {
        attached.scene_of(&scene).rule_findings();
    }
    attached.heap(&attached.ram.view()).map(drop)
}

fn run(data: &[u8]) -> plumb64::Result<()> {
    match &TARGET[..] {
        "c" => {
            let file = CFile::parse("missing/fuzz.c".as_ref(), data, &[])?;
            file.rewrite(None, &fixed(&file.read(None)?.mesh)?).map(drop)
        }
        // The other text formats: OBJ, tables of points and patches.
        "text" => {
            let text = encoding::clean(data);
            let _ = (points::read(&text), PatchFile::parse(&text).and_then(|patch| patch.apply(&BROKEN)));
            fixed(&obj::read(&text, "fuzz", 1.0, plumb64::collision::Game::Oot)?.mesh).map(drop)
        }
        // Scenes, objects, the headers of save states, and their wrappings.
        "binary" => {
            let (file, choice) = (Document::parse("missing/fuzz".as_ref(), data.to_vec())?, Choice::default());
            file.rewrite(&[(choice.clone(), fixed(&file.mesh(&choice)?.mesh)?)]).map(drop)
        }
        "rom" => {
            let _ = yaz0::unpack(data, 1 << 20);
            let rom = Rom::parse(data.to_vec(), ByteOrder::Big)?;
            let id = rom.scene_ids().first().copied();
            rom.rewrite(&[(id, &Edit::FixAll.apply(&rom.read(id, None, true)?.mesh, Engine::Oot)?.mesh)], None)
                .map(drop)
        }
        // As it is, and with each line packed, since a mutation seldom survives the checksum.
        "log" => {
            let packed: Vec<u8> = data.split(|&byte| byte == b'\n').take(12).flat_map(image::gzip).collect();
            let mut summary = Summary::default();
            let _ = (summary.add("raw", data), summary.add("packed", &packed));
            plumb64::render::page::html(&summary, &[]).unwrap();
            Ok(())
        }
        "rdram" => damaged_rdram(data),
        other => panic!("no target `{other}`"),
    }
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| drop(run(data)));
