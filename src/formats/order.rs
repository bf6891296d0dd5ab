//! The orders in which emulators and dumpers store the console's big-endian bytes.

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::IntoStaticStr, serde::Serialize, serde::Deserialize)]
#[strum(serialize_all = "kebab-case")]
pub enum ByteOrder {
    #[strum(serialize = "big-endian")]
    Big,
    /// Each aligned group of four is reversed.
    WordSwapped,
    /// Each aligned pair is reversed, as in a `.v64`.
    PairSwapped,
}

impl ByteOrder {
    pub const ALL: [Self; 3] = [Self::Big, Self::WordSwapped, Self::PairSwapped];

    /// Converts to big-endian, or back. `bytes` must start on a word boundary.
    pub fn swap(self, bytes: &mut [u8]) {
        match self {
            Self::Big => {}
            Self::WordSwapped => {
                bytes.as_chunks_mut().0.iter_mut().for_each(|word| *word = u32::from_le_bytes(*word).to_be_bytes());
            }
            Self::PairSwapped => bytes.as_chunks_mut::<2>().0.iter_mut().for_each(|pair| pair.reverse()),
        }
    }

    pub fn swapped(self, bytes: &[u8]) -> Vec<u8> {
        let mut copy = bytes.to_vec();
        self.swap(&mut copy);
        copy
    }

    pub fn name(self) -> &'static str {
        self.into()
    }
}
