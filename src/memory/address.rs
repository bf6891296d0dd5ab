//! An address as the game sees it.

use serde::{Deserialize, Serialize};
use std::fmt;
use std::ops::{Add, Sub};

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Addr(pub u32);

impl Addr {
    /// The first byte of RDRAM.
    pub const BASE: Self = Self(0x8000_0000);

    /// The distance from `start`; huge if `self` lies before it.
    pub fn since(self, start: Self) -> usize {
        self.0.wrapping_sub(start.0) as usize
    }

    pub fn offset(self) -> usize {
        self.since(Self::BASE)
    }
}

impl Add<usize> for Addr {
    type Output = Self;
    fn add(self, bytes: usize) -> Self {
        Self(self.0.wrapping_add(bytes as u32))
    }
}

impl Sub<usize> for Addr {
    type Output = Self;
    fn sub(self, bytes: usize) -> Self {
        Self(self.0.wrapping_sub(bytes as u32))
    }
}

impl fmt::Display for Addr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#010X}", self.0)
    }
}

impl fmt::Debug for Addr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
