//! A picture with a palette. Flat faces have few colours, so nothing is dithered.

use crate::render::ink::Rgb;
use rustc_hash::FxHashMap;

pub struct Indexed {
    pub width: usize,
    pub palette: Vec<Rgb>,
    pub indices: Vec<u8>,
}

impl Indexed {
    /// Colours that differ only in their lowest bits are one, with as few bits dropped as leaves 256 colours.
    pub fn of(pixels: &[Rgb], width: usize) -> Self {
        let fitting = (2..8).find_map(|bits| Self::without_bits(pixels, width, bits));
        fitting.expect("one bit for each channel leaves eight colours")
    }

    fn without_bits(pixels: &[Rgb], width: usize, bits: u8) -> Option<Self> {
        let (mut palette, mut indices) = (Vec::new(), Vec::with_capacity(pixels.len()));
        let mut known = FxHashMap::default();
        for run in pixels.chunk_by(|a, b| a == b) {
            let [r, g, b] = run[0].map(|channel| channel >> bits);
            let index = *known.entry(u32::from_le_bytes([r, g, b, 0])).or_insert_with(|| {
                palette.push(run[0]);
                palette.len() - 1
            });
            indices.resize(indices.len() + run.len(), u8::try_from(index).ok()?);
        }
        Some(Self { width, palette, indices })
    }

    pub fn height(&self) -> usize {
        self.indices.len() / self.width
    }
}
